"""Each item's edge as a curve in its price, fitted to dealt games. Pure functions.

Given the rest of a deal, an item is as likely to lie with one seat that can pay for it as with
another. So its owner's result, less the average of the rivals who could have paid, has the edge
as its mean, however the items interact. That gap is fitted to the price by least squares.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.studies.statistics import Estimate, around, critical
from sim.trials import Item

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

FEWEST_BLOCKS = 10
# At each of these counts the curve gains a degree, so that its misfit stays below its interval.
_BLOCKS_FOR_A_BEND = (60, 1_500, 8_000, 25_000)
_BLOCKS_FOR_MORE_BENDS = 500
_MOST_TERMS = 9
_BLOCKS_TO_ADJUST = 100


class DealtGames(NamedTuple):
    """One row a game, in order of their blocks."""

    blocks: Integers
    owners: Integers  # by item: a seat, from 0
    prices: Integers  # by item
    results: Floats  # by seat


class Effect(NamedTuple):
    """An estimate, with how far each block moves it; effects from shared blocks can be paired."""

    value: float
    blocks: Integers
    pulls: Floats

    def estimate(self, comparisons: int = 1) -> Estimate:
        return around(self.value, float(np.linalg.norm(self.pulls)), len(self.blocks), comparisons)

    def minus(self, other: "Effect") -> "Effect":
        blocks = np.union1d(self.blocks, other.blocks)
        pulls = np.zeros(len(blocks))
        pulls[np.searchsorted(blocks, self.blocks)] += self.pulls
        pulls[np.searchsorted(blocks, other.blocks)] -= other.pulls
        return Effect(self.value - other.value, blocks, pulls)


class FairPrice(NamedTuple):
    estimate: Estimate  # None for whatever lies outside the tried range
    side: int  # 1 or -1 where the best guess lies above or below that range
    surely_outside: bool


@dataclass(frozen=True)
class Curve:
    """One item's edge: its owner's result, less the same seat's when a rival owns it."""

    face: int
    tried: tuple[int, int]
    coefficients: Floats
    blocks: Integers
    pulls: Floats  # by block and coefficient
    narrowing: float  # the interval's width, as a part of its width without pairing

    @property
    def at_face(self) -> Effect:
        return Effect(float(self.coefficients[0]), self.blocks, self.pulls[:, 0])

    def band(self) -> tuple[Floats, Floats, Floats]:
        """Prices across the tried range, the edge at each, and its interval's half width."""
        prices = np.linspace(self.tried[0], self.tried[1], 401)
        terms = _terms(prices, self.face, self.tried, len(self.coefficients))
        variances = ((terms @ (self.pulls.T @ self.pulls)) * terms).sum(axis=1)
        reach = critical(len(self.blocks)) * np.sqrt(np.maximum(variances, 0))
        return prices, terms @ self.coefficients, reach

    def fair_price(self) -> FairPrice:
        """Where the edge falls through zero, between the prices known to be cheap and dear."""
        prices, edges, reach = self.band()
        cheap, dear = prices[edges > reach], prices[edges < -reach]
        nothing = Estimate(None, None, None)
        if len(cheap) and len(dear) and cheap.max() > dear.min():
            return FairPrice(nothing, 0, False)  # the edge rises with the price
        if len(cheap) and cheap.max() == prices[-1]:
            return FairPrice(nothing, 1, True)
        if len(dear) and dear.min() == prices[0]:
            return FairPrice(nothing, -1, True)
        low = float(cheap.max()) if len(cheap) else None
        high = float(dear.min()) if len(dear) else None
        for at in np.flatnonzero((edges[:-1] > 0) & (edges[1:] <= 0)):
            root = float(np.interp(0, edges[[at + 1, at]], prices[[at + 1, at]]))
            if (low is None or low <= root) and (high is None or root <= high):
                return FairPrice(Estimate(root, low, high), 0, False)
        side = int(edges.min() > 0 or low is not None) - int(edges.max() < 0 or high is not None)
        return FairPrice(Estimate(None, low, high), side, False)


def _terms(prices: NDArray[np.number], face: int, tried: tuple[int, int], count: int) -> Floats:
    """Chebyshev terms, shifted so that at the face value only the first is left."""
    scaled = 2 * (np.append(prices, face) - tried[0]) / max(tried[1] - tried[0], 1) - 1
    terms = np.polynomial.chebyshev.chebvander(scaled, count - 1)
    terms[:, 1:] -= terms[-1, 1:]
    return np.asarray(terms[:-1], dtype=float)


def fit_curve(games: DealtGames, items: Sequence[Item], cash: int, index: int) -> Curve | None:
    """The curve of `items[index]`, or None if too few deals could have gone another way."""
    weights = rival_weights(games, items, cash, index)
    usable = weights.any(axis=1)
    weights, owners, prices = weights[usable], games.owners[usable], games.prices[usable]
    blocks, starts, sizes = np.unique(games.blocks[usable], return_index=True, return_counts=True)
    own, face = prices[:, index], items[index].face
    if len(blocks) < FEWEST_BLOCKS or not own.min() <= face <= own.max():
        return None
    tried = int(own.min()), int(own.max())
    gaps = (weights * games.results[usable]).sum(axis=1)
    count = _term_count(own[starts], np.add.reduceat(gaps, starts) / sizes)
    terms = [_terms(own, face, tried, count)]
    if len(blocks) >= _BLOCKS_TO_ADJUST:
        # The luck of who holds the other items averages zero, so allowing for it only cuts noise.
        held = np.take_along_axis(weights, owners, axis=1)
        dearness = (prices - prices.mean(axis=0)) / (prices.std(axis=0) + 1)
        terms += [np.delete(term, index, axis=1) for term in (held, held * dearness)]
    x = np.concatenate(terms, axis=1)

    # Least squares on the blocks' means, weighted by their games. It is written with einsum
    # because large products start BLAS's threads, which crawl on busy cores.
    means = np.add.reduceat(x, starts) / sizes[:, None]
    inverse = np.linalg.pinv(np.einsum("bk,bj,b->kj", means, means, sizes), 1e-11)
    influence = np.einsum("bk,kj->bj", means, inverse)
    coefficients = np.einsum("bk,b->k", influence, np.add.reduceat(gaps, starts))
    misses = gaps - np.einsum("gk,k->g", x, coefficients)
    # What leaving out each block would change (the jackknife) keeps short runs' intervals honest.
    freedom = np.maximum(1 - sizes * (influence * means).sum(axis=1), 1e-6)
    pulls = influence[:, :count] * (np.add.reduceat(misses, starts) / freedom)[:, None]

    by_game = misses * influence[:, 0].repeat(sizes)
    paired, unpaired = (np.add.reduceat(by_game, starts) ** 2).sum(), (by_game**2).sum()
    narrowing = float(np.sqrt(paired / unpaired)) if unpaired else 1.0
    return Curve(face, tried, coefficients[:count], blocks, pulls, narrowing)


def _term_count(prices: Integers, gaps: Floats) -> int:
    """More terms for more blocks, and more still while each is worth two standard errors."""
    levels, level, counts = np.unique(prices, return_inverse=True, return_counts=True)
    least = min(2 + sum(len(prices) >= enough for enough in _BLOCKS_FOR_A_BEND), len(levels))
    if len(prices) < _BLOCKS_FOR_MORE_BENDS:
        return least
    means = np.bincount(level, gaps) / counts
    noise = np.mean((gaps - means[level]) ** 2)

    def cost(count: int) -> float:
        curve = np.polynomial.Chebyshev.fit(levels, means, count - 1, w=np.sqrt(counts))
        return float((counts * (means - curve(levels)) ** 2).sum() + 4 * noise * count)

    counts_tried = range(least, min(_MOST_TERMS, len(levels)) + 1)
    return min(counts_tried, key=cost) if len(counts_tried) > 1 else least


def rival_weights(games: DealtGames, items: Sequence[Item], cash: int, index: int) -> Floats:
    """By game and seat: 1 for the owner, and -1 shared among the rivals who could have paid."""
    rows = np.arange(len(games.blocks))
    costs = games.prices + np.array([item.reserve for item in items], dtype=int)
    owed = np.zeros(games.results.shape)
    for owners, cost in zip(games.owners.T, costs.T, strict=True):
        owed[rows, owners] += cost
    rivals = owed + costs[:, [index]] <= cash
    rivals[rows, games.owners[:, index]] = False
    weights = rivals / -np.maximum(rivals.sum(axis=1, keepdims=True), 1)
    weights[rows, games.owners[:, index]] = rivals.any(axis=1)
    return np.asarray(weights)
