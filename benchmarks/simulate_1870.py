"""The 1870 bots on one core: speed, strength, and likeness to a real game.

python -m benchmarks.simulate_1870 --games 2000 --real ../shared/1870/real/bank.json
"""

import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy.stats import binom

from analysis.studies.statistics import share
from sim import load_game
from sim.game1870 import moves as move
from sim.game1870.bots.roster import WEIGHTS
from sim.game1870.game import Game1870
from sim.game1870.title import TITLE
from sim.title import make_setup
from sim.trials import Simulator, Trial

AIMS = {
    "operating_rounds": "14 to 20",
    "winner's worth": "7,500 to 13,000",
    "corporations": "8 to 10",
    "connection_runs": "6 to 10",
    "phase": "7 or 8",
    "protections": "1 or more",
    "redemptions": "1 or more",
    "half_dividends": "1 or more",
}


def play(simulator: Simulator, bots: list[str], games: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    trials = [Trial(n, n, tuple(np.roll(bots, n).tolist())) for n in range(1, games + 1)]
    tables = simulator.play(trials, details=False)
    return pd.DataFrame(tables["games"]), pd.DataFrame(tables["players"])


def percent(successes: float, count: int) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(*share(successes, count))


def median(values: "pd.Series[int]") -> str:
    """With the order statistics that make a 95% interval."""
    ordered = np.sort(values)
    skip = max(0, int(binom.ppf(0.025, len(ordered), 0.5)) - 1)
    return f"{np.median(ordered):,.0f} ({ordered[skip]:,} to {ordered[-1 - skip]:,})"


def real_figures(path: Path) -> dict[str, int]:
    game = load_game(path)
    assert isinstance(game, Game1870)
    moves, state = [entry.move for entry in game.log], game.state
    kinds = [chosen.kind for chosen in moves]
    return {
        "operating_rounds": state.operating_rounds,
        "winner's worth": max(game.worths()),
        "corporations": kinds.count(move.PAR),
        "connection_runs": kinds.count(move.DESTINATION),
        "phase": state.layout.phase + 1,
        "protections": kinds.count(move.PROTECT),
        "redemptions": kinds.count(move.REDEEM),
        "half_dividends": moves.count(move.Move(move.DIVIDEND, move.HALF)),
    }


@click.command(help=__doc__)
@click.option("--games", default=2000, help="For each figure.")
@click.option("--seed", default=1)
@click.option("--real", type=click.Path(exists=True, path_type=Path), help="A game to compare.")
@click.option("--rivals/--no-rivals", default=True, help="Also play against the other bots.")
def main(games: int, seed: int, real: Path | None, rivals: bool) -> None:
    simulator = TITLE.simulator(make_setup(TITLE, 4), seed)
    simulator.play([])
    began = time.process_time()
    table, players = play(simulator, ["standard"] * 4, games)
    print(f"{games / (time.process_time() - began):.0f} games a second, four `standard` bots")
    print(f"{table.cut_short.sum()} of {table.searches.sum():,} runs not proven best")
    broke = table.end == "bank"
    print(f"of {games:,} games, the bank broke in {percent(broke.sum(), games)}; aim: 80% or more")
    table["winner's worth"] = players.groupby("game").worth.max().to_numpy()
    table["phase"] = table.phase.astype(int)
    seen = real_figures(real) if real else {}
    for name, aim in AIMS.items():
        values = table[name][broke] if name == "operating_rounds" else table[name]
        print(f"  {name:18} {median(values):26} aim: {aim:16} real: {seen.get(name, '-')}")
    for rival in ("random", "greedy") if rivals else ():
        _, players = play(simulator, ["standard", *[rival] * 3], games)
        wins = players.win[players.bot == "standard"].sum()
        print(f"standard against three {rival}: {percent(wins, games)} of {games:,} games")
    if rivals:
        _, players = play(simulator, list(WEIGHTS), games)
        for style, wins in players.groupby("bot").win.sum().items():
            print(f"{style} among the four styles: {percent(wins, games)} of {games:,} games")


if __name__ == "__main__":
    main()
