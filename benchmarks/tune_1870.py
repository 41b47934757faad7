"""Tune the weights of the 1870 `standard` bot by self-play.

    python -m benchmarks.tune_1870 --rounds 40 --games 400 --write

An evolution strategy: each seat of each game plays with its own random scaling of the weights,
every game is played again with the scalings reversed, and the weights move toward those that did
better. The other styles are multiples of the result.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
import numpy as np

from sim.experiments.trials import Trial
from sim.game1870.bots import roster
from sim.game1870.simulation.simulator import Simulator1870
from sim.title import find_title, make_setup

SPREAD = 0.3  # of the logarithm of a weight
# Variety is not a strength, so play would tune it away. Strength hardly changes with the next
# three over a wide range, where they would only drift; they are set as people tend to play.
# Left free, the last two halve the pace of the early trains, which no real game does and which
# would flatter every private.
FIXED = ("noise", "destination", "treasury", "thrift", "pace", "nest_egg")
# The result is far more sensitive to these than to the others.
NARROW = {"growth": 0.5, "protection": 0.5, "attached_share": 0.5, "private_resale": 0.7}
PLAYER_COUNTS = (4, 4, 3, 4, 5)


def slopes(weights: dict[str, float], names: list[str], seed: int, games: int) -> np.ndarray:
    """How a seat's standing changes with each weight's scaling, by paired games."""
    players = PLAYER_COUNTS[seed % len(PLAYER_COUNTS)]
    simulator = Simulator1870(make_setup(find_title("1870"), players), seed)
    spreads = np.array([SPREAD * NARROW.get(name, 1) for name in names])
    steps = np.random.default_rng(seed).choice([-1, 1], (games // 2, players, len(names)))
    trials = []
    for stream, game in enumerate(steps):
        for sign in (1, -1):
            bots = tuple(f"{stream} {sign} {seat}" for seat in range(players))
            for bot, step in zip(bots, game, strict=True):
                scales = dict(zip(names, np.exp(sign * step * spreads), strict=True))
                simulator.add_style(bot, {k: v * scales.get(k, 1) for k, v in weights.items()})
            trials.append(Trial(len(trials), stream, bots))
    worths = np.reshape(simulator.play(trials, details=False)["players"]["worth"], (-1, 2, players))
    standing = worths / worths.mean(axis=2, keepdims=True)
    # Worth against the field varies less than winning does; the second term leans it toward first.
    nearly_first = np.exp(6 * standing) / np.exp(6 * standing).sum(axis=2, keepdims=True)
    score = standing + 0.4 * nearly_first
    return np.einsum("gs,gsw->w", score[:, 0] - score[:, 1], steps) / (2 * len(steps) * players)


@click.command(help=__doc__)
@click.option("--rounds", default=40)
@click.option("--games", default=400, help="In each round.")
@click.option("--rate", default=4.0, help="The step, for each unit of slope.")
@click.option("--seed", default=1)
@click.option("--jobs", default=2)
@click.option("--write", is_flag=True, help="Save the result in weights.json.")
def main(rounds: int, games: int, rate: float, seed: int, jobs: int, write: bool) -> None:
    weights = dict(roster.weights_of("standard"))
    names = [name for name in weights if name not in FIXED]
    narrow = np.array([NARROW.get(name, 1) for name in names])
    path = [np.log([weights[name] for name in names])]
    with ProcessPoolExecutor(jobs) as pool:
        for done in range(rounds):
            now = weights | dict(zip(names, np.exp(path[-1]).tolist(), strict=True))
            seeds = [(seed * 1000 + done) * jobs + job for job in range(jobs)]
            parts = [pool.submit(slopes, now, names, each, games // jobs) for each in seeds]
            slope = np.mean([part.result() for part in parts], axis=0)
            path.append(path[-1] + np.clip(rate * slope, -0.3, 0.3) * narrow)
            # The last third of the path, averaged, is steadier than its end.
            settled = np.exp(np.mean(path[-max(1, len(path) // 3) :], axis=0))
            weights |= {k: float(f"{v:.3g}") for k, v in zip(names, settled, strict=True)}
            click.echo(f"round {done + 1}: {json.dumps(weights)}")
    if write:
        file = Path(roster.__file__).with_name("weights.json")
        file.write_text(json.dumps(roster.WEIGHTS | {"standard": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main()
