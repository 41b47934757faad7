"""Tune the weights of Chicago Express's `standard` bot by self-play.

    python -m benchmarks.tune_chicago_express [--players N] [--steps N]

Each step nudges every weight up or down at random, seats that bot with its mirror image, and moves
toward the one that did better (SPSA). Earlier versions fill the other seats: tuned against itself
alone, the bot drifts into habits that they punish. Rewrites one column of weights.json.
"""

import argparse
import json
import math
from pathlib import Path

import numpy as np

from sim.chicago_express.bots.roster import BOTS, STANDARD_POLICY, named_weights
from sim.chicago_express.simulation.simulator import ExpressSimulator
from sim.experiments.trials import Trial
from sim.files.formatting import json_text
from sim.title import find_title, make_setup

WEIGHTS = Path(__file__).parent.parent / "sim/chicago_express/bots/weights.json"
# Noise only loses games, so tuning would remove the variety that it is there for.
FIXED = ("noise", "bid_noise", "route_noise")
# These may take either sign, and move by this much. The rest move in proportion.
SIGNED = {
    "foothold": 0.2,
    "majority": 0.3,
    "first_turn": 5.0,
    "locomotive": 0.5,
    "haste": 1.0,
    "deny_track": 0.3,
    "deny_shares": 0.1,
    "auction_bias": 3.0,
    "expand_bias": 3.0,
}
# These set the bids, where a small change is already a large one.
DELICATE = ("opening", "bidding", "ripening", "auction_pace", "spare_shares", "dilution", "thrift")
# Places in the roster, borrowed for the two trial bots and for the earlier versions.
SEATS = ("builder", "investor", "standard", "greedy", "random", "standard")
GAMES_A_STEP, NUDGE = 32, 0.2
CLOSE_GAME = 10  # a lead of this many dollars counts as three quarters of a win
PULL = 0.001  # toward the starting weights, so that one which hardly matters does not wander


def moved(weights: dict[str, float], steps: dict[str, float]) -> dict[str, float]:
    changed = dict(weights)
    for name, step in steps.items():
        if name in SIGNED:
            changed[name] += step * SIGNED[name]
        else:
            changed[name] *= math.exp(step / 4 if name in DELICATE else step)
    return changed


def tune(players: int, steps: int, rate: float, seed: int) -> dict[str, float]:
    title, random = find_title("chicago-express"), np.random.default_rng(seed)
    simulator = ExpressSimulator(make_setup(title, players), seed)
    start = named_weights("standard", players)
    names = [name for name in start if name not in FIXED]
    history = [np.zeros(len(names))]
    for step in range(steps):
        position = history[-1]
        nudge = random.choice((-NUDGE, NUDGE), len(names))
        earlier = [history[index] for index in random.integers(len(history), size=3)]
        for seat, at in zip(SEATS, (position + nudge, position - nudge, *earlier), strict=False):
            bot = simulator.roster.bots[BOTS.index(seat)]
            bot.policy = STANDARD_POLICY
            for name, value in moved(start, dict(zip(names, at.tolist(), strict=True))).items():
                setattr(bot.weights, name, value)
        edge = trial_edge(simulator, players, step, random)
        history.append(position + rate * (edge * nudge - PULL * position))
    return moved(start, dict(zip(names, np.mean(history[steps // 2 :], axis=0), strict=True)))


def trial_edge(
    simulator: ExpressSimulator, players: int, step: int, random: np.random.Generator
) -> float:
    """The first trial bot's results less the second's. The two play each game from both seats."""
    seats = random.permuted(np.tile(np.arange(players), (GAMES_A_STEP // 2, 1)), axis=1)
    seats = np.stack([seats, np.where(seats < 2, 1 - seats, seats)], axis=1).reshape(-1, players)
    trials = [
        Trial(n, step * GAMES_A_STEP + n // 2, tuple(SEATS[seat] for seat in row))
        for n, row in enumerate(seats.tolist())
    ]
    worth = simulator.play(trials, details=False)["players"]["worth"].reshape(-1, players)
    second, first = np.sort(worth, axis=1)[:, -2:].T[:, :, None]
    lead = worth - np.where(worth == first, second, first)
    score = lead / (abs(lead) + CLOSE_GAME) / 2
    return float(score[seats == 0].mean() - score[seats == 1].mean())


def save(weights: dict[str, float], players: int) -> None:
    data = json.loads(WEIGHTS.read_text())
    for name, value in weights.items():
        data["standard"][name][data["players"].index(players)] = round(value, 3)
    WEIGHTS.write_text(json_text(data))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=4, choices=range(2, 7))
    parser.add_argument("--steps", type=int, default=10_000, help=f"of {GAMES_A_STEP} games each")
    parser.add_argument("--rate", type=float, default=0.25)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    tuned = tune(**vars(arguments))
    save(tuned, arguments.players)
