"""Speed and strength of Chicago Express's bots, on one core.

python -m benchmarks.simulate_chicago_express [--games N]
"""

import argparse
import time

import numpy as np

from analysis.studies.statistics import share
from sim.title import find_title, make_setup
from sim.trials import Simulator, Trial

MATCHES = (
    ("standard", "random"),
    ("standard", "greedy"),
    ("greedy", "random"),
    ("builder", "standard"),
    ("investor", "standard"),
)


def play(simulator: Simulator, bots: list[str], games: int) -> tuple[np.ndarray, float]:
    """The first bot's share of each game's win, with seats rotated, and games a CPU second."""
    seats = len(bots)
    trials = [Trial(n, n, tuple(np.roll(bots, n % seats).tolist())) for n in range(games)]
    started = time.process_time()
    wins = simulator.play(trials)["players"]["win"].reshape(games, seats)
    rate = games / (time.process_time() - started)
    return wins[np.arange(games), np.arange(games) % seats], rate


def main(players: int, games: int, seed: int) -> None:
    title = find_title("chicago-express")
    simulator = title.simulator(make_setup(title, players), seed)
    simulator.play([])
    rates = [play(simulator, ["standard"] * players, games)[1] for _ in range(3)]
    print(f"{players} standard bots: {np.median(rates):,.0f} games a second")
    for bot, rival in MATCHES:
        wins, rate = play(simulator, [bot] + [rival] * (players - 1), games)
        _, low, high = share(wins.sum(), games)
        print(
            f"{bot} against {players - 1} {rival}: wins {wins.mean():.2%} "
            f"({low:.2%} to {high:.2%}) of {games:,} games ({rate:,.1f} a second)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=4, choices=range(2, 7))
    parser.add_argument("--games", type=int, default=8_000)
    parser.add_argument("--seed", type=int, default=1)
    main(**vars(parser.parse_args()))
