"""`balance`'s search and intervals, on made-up games of 1870's size whose fair bids are known.

python -m benchmarks.fair_bids [--runs N] [--games N] [--seed N]
"""

import argparse
from types import SimpleNamespace

import numpy as np

from analysis.studies.balance.bids import fit_bids, guess_bids, stage_ends
from analysis.studies.balance.edges import DealtGames
from sim.experiments.designs import FOR_BIDS, Arm, Deals
from sim.trials import Item

SEATS, CASH, STEP = 4, 525, 5
LUCK = 170  # in dollars; it makes $5 cost a point of edge, which is about the least in 1870
ITEMS = tuple(Item(str(face), "", face, 0, CASH) for face in (20, 40, 50, 80, 140, 160))
FAIR = np.array([23, 47, 72, 76, 182, 198])
# What each item gives its owner, by how much too dear each item is.
CASES = {
    "smooth": lambda dear: -dear,
    "far from face": lambda dear: -dear,
    "bent": lambda dear: -100 * np.expm1(np.minimum(dear, 150) / 100),
    "interacting": lambda dear: -dear + 0.4 * np.roll(dear, 1, axis=1),
    "a small step": lambda dear: -dear - 15 * np.sign(dear) * (np.arange(6) == 4),
    "a large step": lambda dear: -dear - 50 * np.sign(dear) * (np.arange(6) == 4),
}


def fair_bids(gains, fair, games, seed):
    """Each item's FairPrice, after the stages that `balance` plays."""
    luck = np.random.default_rng(seed)
    arm = Arm(SimpleNamespace(seed=seed), "b" * SEATS, ITEMS, CASH)
    guess, rows, results = tuple(item.face for item in ITEMS), [], []
    played = 0
    for end in stage_ends():
        design = Deals([arm], FOR_BIDS, [guess], STEP)
        if not (numbers := range(played, min(end * SEATS, games))):
            break
        played, new = numbers.stop, [design.assign(number + 1) for number in numbers]
        rows += [(labels["block"], *trial.deal) for _, trial, labels in new if trial.deal]
        blocks, owners, prices = map(np.array, zip(*rows, strict=True))
        fresh = slice(len(results), None)
        held = owners[fresh, :, None] == np.arange(SEATS)
        worths = (held * gains(prices[fresh] - fair)[:, :, None]).sum(axis=1)
        results += list(np.eye(SEATS)[luck.normal(worths, LUCK).argmax(axis=1)])
        dealt = DealtGames(blocks, owners, prices, np.array(results))
        guess = guess_bids(dealt, ITEMS, CASH, STEP)
    return [curve and curve.fair_price() for curve in fit_bids(dealt, ITEMS, CASH, STEP, guess)]


def main(runs, games, seed):
    print("case: intervals that hold the truth (worst item); half width, median and 95th centile")
    for name, gains in CASES.items():
        fair = FAIR + np.array([250, 0, 0, -40, 0, 0]) if name == "far from face" else FAIR
        found = [fair_bids(gains, fair, games, seed + run) for run in range(runs)]
        ends = [[each.estimate[1:] if each else (None, None) for each in run] for run in found]
        low, high = np.moveaxis(np.array(ends, float), 2, 0)
        holds = ~(low > fair) & ~(high < fair)
        middle, wide = np.quantile(np.nan_to_num((high - low) / 2, nan=CASH), [0.5, 0.95])
        steps = sum(bool(each and each.step) for run in found for each in run)
        print(
            f"{name}: {holds.mean():.1%} ({holds.mean(axis=0).min():.0%}); "
            f"${middle:.1f} and ${wide:.1f}; {steps} steps in {runs} runs",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--games", type=int, default=7_700, help="without the corporations' games")
    parser.add_argument("--seed", type=int, default=1_000)
    main(**vars(parser.parse_args()))
