"""Speed and strength of Chicago Express's bots, on one core.

python -m benchmarks.simulate_chicago_express [--games N] [--search-games N]
"""

import argparse
import time

import numpy as np

from analysis.studies.statistics import share
from sim.experiments.trials import Simulator, Trial
from sim.title import find_title, make_setup

MATCHES = (
    ("standard", "random"),
    ("standard", "greedy"),
    ("greedy", "random"),
    ("builder", "standard"),
    ("investor", "standard"),
    ("search", "standard"),
)


def play(simulator: Simulator, bots: list[str], games: int) -> tuple[np.ndarray, float]:
    """The first bot's share of each game's win, with seats rotated, and games a CPU second."""
    seats = len(bots)
    trials = [Trial(n, n, tuple(np.roll(bots, n % seats).tolist())) for n in range(games)]
    started = time.process_time()
    wins = simulator.play(trials)["players"]["win"].reshape(games, seats)
    rate = games / (time.process_time() - started)
    return wins[np.arange(games), np.arange(games) % seats], rate


def main(players: int, games: int, search_games: int, playouts: int | None, seed: int) -> None:
    title = find_title("chicago-express")
    settings = {"search.playouts": playouts} if playouts else {}
    simulator = title.simulator(make_setup(title, players, settings=settings), seed)
    simulator.play([])
    rates = [play(simulator, ["standard"] * players, games)[1] for _ in range(3)]
    print(f"{players} standard bots: {np.median(rates):,.0f} games a second")
    for bot, rival in MATCHES:
        if count := search_games if bot == "search" else games:
            wins, rate = play(simulator, [bot] + [rival] * (players - 1), count)
            _, low, high = share(wins.sum(), count)
            print(
                f"{bot} against {players - 1} {rival}: wins {wins.mean():.2%} "
                f"({low:.2%} to {high:.2%}) of {count:,} games ({rate:,.1f} a second)"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=4, choices=range(2, 7))
    parser.add_argument("--games", type=int, default=8_000)
    parser.add_argument("--search-games", type=int, default=120)
    parser.add_argument("--playouts", type=int, help="the search bot's budget for each decision")
    parser.add_argument("--seed", type=int, default=1)
    main(**vars(parser.parse_args()))
