"""Which two items are worth more or less in one hand than their bids say. Pure functions."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analysis.studies.balance.edges import DealtGames, Floats, Integers, rival_weights
from analysis.studies.statistics import Estimate, around, share
from sim.trials import Item

_FEWEST_BLOCKS = 100


class Pair(NamedTuple):
    items: tuple[str, str]
    extra_edge: Estimate  # of either for the other's owner, beyond its edge for any seat
    is_clear: bool  # even among so many pairs
    bought_together: Estimate  # the part of the real auctions in which one seat got both


def measure_pairs(
    games: DealtGames, buyers: Integers, items: Sequence[Item], cash: int
) -> Iterator[Pair]:
    """Those that one seat could hold in enough blocks. `buyers` are the real auctions' owners."""
    weights = [rival_weights(games, items, cash, index) for index in range(len(items))]
    pairs = list(itertools.combinations(range(len(items)), 2))
    for one, other in pairs:
        ways = [
            _extra_edges(weights[a], games.owners[:, b], games.results)
            for a, b in ((one, other), (other, one))
        ]
        usable = ~np.isnan(extras := np.concatenate(ways))
        blocks, block = np.unique(np.tile(games.blocks, 2)[usable], return_inverse=True)
        if len(blocks) >= _FEWEST_BLOCKS:
            value = float(extras[usable].mean())
            error = float(np.linalg.norm(np.bincount(block, extras[usable] - value))) / len(block)
            is_clear = bool(around(value, error, len(blocks), len(pairs)).sign)
            names = items[one].id, items[other].id
            both = (buyers[:, one] == buyers[:, other]) & (buyers[:, one] >= 0)
            together = share(both.sum(), len(both))
            yield Pair(names, around(value, error, len(blocks)), is_clear, together)


def _extra_edges(weights: Floats, seats: Integers, wins: Floats) -> Floats:
    """By game: an item's edge for one seat, less its edge for all that could have paid for it.

    Each of those was as likely to get it. Where the seat is not among them, there is no figure.
    """
    rows, able = np.arange(len(seats)), (weights != 0).sum(axis=1)
    own = weights[rows, seats]
    edge = able * own * (wins[rows, seats] - 1 / wins.shape[1])
    return np.where(own != 0, edge - (weights * wins).sum(axis=1), np.nan)
