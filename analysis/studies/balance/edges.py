"""Each item's edge as a curve in its price, fitted to dealt games. Pure functions.

Given the rest of a deal, an item is as likely to lie with one seat that can pay for it as with
another. So its owner's result, less the average of the rivals who could have paid, has the edge
as its mean, however the items interact. That gap is fitted to the price by least squares.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.studies.statistics import UNKNOWN, Estimate, around, critical
from sim.trials import Item

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

FEWEST_BLOCKS = 10
# At each of these counts the curve gains a degree, so that its misfit stays below its interval.
_BLOCKS_FOR_A_BEND = (60, 1_500, 8_000, 25_000)
_NARROWER = 40  # times as many blocks, where all the prices lie near the fair bids
_BLOCKS_FOR_MORE_BENDS = 200
_MOST_TERMS = 9
_BLOCKS_TO_ADJUST = 100
# What a term must explain, in variances. A step may stand at any price, so it must explain more.
_COST_OF_A_BEND, _COST_OF_A_STEP = 6, 12
_RIVAL_STEPS = 7.35  # a step that fits no worse than this may be the true one (Hansen, 2000)


class DealtGames(NamedTuple):
    """One row a game, in order of their blocks."""

    blocks: Integers
    owners: Integers  # by item: a seat, from 0
    prices: Integers  # by item
    results: Floats  # by seat

    def only(self, chosen: NDArray[np.bool_]) -> "DealtGames":
        columns: list[Any] = [column[chosen] for column in self]
        return DealtGames(*columns)


class Effect(NamedTuple):
    """An estimate, with how far each block moves it; effects from shared blocks can be paired."""

    value: float
    blocks: Integers
    pulls: Floats

    def estimate(self, comparisons: int = 1) -> Estimate:
        error, units = float(np.linalg.norm(self.pulls)), len(self.blocks)
        return around(self.value, error, units, comparisons)

    def minus(self, other: "Effect", times: float = 1.0) -> "Effect":
        blocks = np.union1d(self.blocks, other.blocks)
        pulls = np.zeros(len(blocks))
        pulls[np.searchsorted(blocks, self.blocks)] += self.pulls
        pulls[np.searchsorted(blocks, other.blocks)] -= times * other.pulls
        return Effect(self.value - times * other.value, blocks, pulls)


class Step(NamedTuple):
    """An edge that jumps from above zero at one price to below zero at the next."""

    prices: tuple[int, int]
    win_edges: tuple[Estimate, Estimate]


class FairPrice(NamedTuple):
    estimate: Estimate  # None for whatever lies outside the tried range
    side: int = 0  # 1 or -1 where the best guess lies above or below that range
    surely_outside: bool = False
    step: Step | None = None


class Shape(NamedTuple):
    """A polynomial over the tried prices, and perhaps a step between two neighbours among them."""

    tried: tuple[int, int]
    size: int  # of the polynomial, in terms
    step: tuple[int, int] | None = None
    step_within: tuple[int, int] | None = None

    def terms(self, prices: NDArray[np.number], origin: int) -> Floats:
        """Shifted so that at the origin only the first is left. The second is a line."""
        (low, high), all_prices = self.tried, np.append(prices, origin)
        scaled = 2 * (all_prices - low) / max(high - low, 1) - 1
        terms = np.polynomial.chebyshev.chebvander(scaled, self.size - 1)
        if self.step:
            terms = np.column_stack([terms, np.interp(all_prices, self.step, (0, 1))])
        terms[:, 1:] -= terms[-1, 1:]
        return np.asarray(terms[:-1], dtype=float)


@dataclass(frozen=True)
class Curve:
    """One item's edge: its owner's result, less the same seat's when a rival owns it."""

    origin: int
    shape: Shape
    coefficients: Floats
    blocks: Integers
    pulls: Floats  # by block and coefficient
    narrowing: float  # the interval's width, as a part of its width without pairing
    cross: Floats  # by item: what a dollar more for it does to this edge, and that figure's error

    @property
    def at_origin(self) -> Effect:
        return Effect(float(self.coefficients[0]), self.blocks, self.pulls[:, 0])

    @property
    def slope(self) -> Effect:
        """For a dollar, from end to end."""
        low, high = self.shape.tried
        across = np.diff(self.shape.terms(np.array([low, high]), self.origin), axis=0)[0]
        across /= max(high - low, 1)
        return Effect(float(across @ self.coefficients), self.blocks, self.pulls @ across)

    def moved(self, level: Effect, tilt: float) -> "Curve":
        """With another edge at the origin, and with `tilt` more for each dollar."""
        coefficients = self.coefficients.copy()
        coefficients[0] = level.value
        coefficients[1:2] += tilt * (self.shape.tried[1] - self.shape.tried[0]) / 2
        pulls = np.zeros((len(level.blocks), len(coefficients)))
        pulls[np.searchsorted(level.blocks, self.blocks)] = self.pulls
        pulls[:, 0] = level.pulls
        return replace(self, coefficients=coefficients, blocks=level.blocks, pulls=pulls)

    def band(self) -> tuple[Integers, Floats, Floats]:
        """Each dollar of the tried range, the edge at it, and its interval's half width."""
        prices = np.arange(self.shape.tried[0], self.shape.tried[1] + 1)
        terms = self.shape.terms(prices, self.origin)
        variances = ((terms @ (self.pulls.T @ self.pulls)) * terms).sum(axis=1)
        reach = critical(len(self.blocks)) * np.sqrt(np.maximum(variances, 0))
        return prices, terms @ self.coefficients, reach

    def fair_price(self) -> FairPrice:
        """Where the edge falls through zero, between the prices known to be cheap and dear."""
        prices, edges, reach = self.band()
        cheap, dear = prices[edges > reach], prices[edges < -reach]
        if len(cheap) and len(dear) and cheap.max() > dear.min():
            return FairPrice(UNKNOWN)  # the edge rises with the price
        if len(cheap) and cheap.max() == prices[-1]:
            return FairPrice(UNKNOWN, 1, True)
        if len(dear) and dear.min() == prices[0]:
            return FairPrice(UNKNOWN, -1, True)
        low = float(cheap.max()) if len(cheap) else None
        high = float(dear.min()) if len(dear) else None
        step, within = self.shape.step, self.shape.step_within
        if step and within and low is not None and high is not None:
            if step[0] <= low and high <= step[1]:
                at = np.array(step) - prices[0]
                before, after = np.column_stack([edges, edges - reach, edges + reach])[at].tolist()
                jump = Step(step, (Estimate(*before), Estimate(*after)))
                return FairPrice(Estimate(*map(float, (step[0], *within))), step=jump)
            if low <= step[1] and step[0] <= high:
                low, high = min(low, float(within[0])), max(high, float(within[1]))
        for index in np.flatnonzero((edges[:-1] > 0) & (edges[1:] <= 0)):
            root = float(np.interp(0, edges[[index + 1, index]], prices[[index + 1, index]]))
            if (low is None or low <= root) and (high is None or root <= high):
                is_free = low is None and prices[0] == 0  # no bid is lower
                return FairPrice(Estimate(root, 0.0 if is_free else low, high))
        side = int(edges.min() > 0 or low is not None) - int(edges.max() < 0 or high is not None)
        return FairPrice(Estimate(None, low, high), side)


def fit_curve(
    games: DealtGames,
    items: Sequence[Item],
    cash: int,
    index: int,
    center: Sequence[int] | None = None,
) -> Curve | None:
    """The curve of `items[index]`, or None if too few deals could have gone another way.

    With a `center`, the other items cost what it says. Without, they cost what they were dealt at.
    """
    weights = rival_weights(games, items, cash, index)
    usable = weights.any(axis=1)
    weights, owners, prices = weights[usable], games.owners[usable], games.prices[usable]
    blocks, starts, sizes = np.unique(games.blocks[usable], return_index=True, return_counts=True)
    own, origin = prices[:, index], center[index] if center else items[index].face
    if len(blocks) < FEWEST_BLOCKS or not (center or own.min() <= origin <= own.max()):
        return None
    if center and len(blocks) - np.bincount(own[starts]).max() < FEWEST_BLOCKS:
        return None  # a slope through a few prices would pass for certain
    gaps = (weights * games.results[usable]).sum(axis=1)
    shape = _shape(own[starts], np.add.reduceat(gaps, starts) / sizes, _NARROWER if center else 1)
    terms = [shape.terms(own, origin)]
    count, is_adjusted = terms[0].shape[1], len(blocks) >= _BLOCKS_TO_ADJUST
    crossing = [n for n in range(len(items)) if center and is_adjusted and n != index]
    if is_adjusted:
        terms.append((prices - np.array(center or 0))[:, crossing] / cash)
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
    pulls = influence * (np.add.reduceat(misses, starts) / freedom)[:, None]

    by_game = misses * influence[:, 0].repeat(sizes)
    paired, unpaired = (np.add.reduceat(by_game, starts) ** 2).sum(), (by_game**2).sum()
    narrowing = float(np.sqrt(paired / unpaired)) if unpaired else 1.0
    cross, theirs = np.zeros((2, len(items))), slice(count, count + len(crossing))
    cross[:, crossing] = coefficients[theirs], np.linalg.norm(pulls[:, theirs], axis=0)
    own_part = coefficients[:count], blocks, pulls[:, :count]
    return Curve(origin, shape, *own_part, narrowing, cross / cash)


def _shape(prices: Integers, gaps: Floats, patience: int) -> Shape:
    """More terms for more blocks, and a further bend or a step where the games clearly show one."""
    levels, level, counts = np.unique(prices, return_inverse=True, return_counts=True)
    tried = int(levels[0]), int(levels[-1])
    bends = sum(len(prices) >= patience * enough for enough in _BLOCKS_FOR_A_BEND)
    least = Shape(tried, min(2 + bends, len(levels)))
    if len(prices) < _BLOCKS_FOR_MORE_BENDS or len(levels) <= least.size:
        return least
    means, roots = np.bincount(level, gaps) / counts, np.sqrt(counts)
    noise = max(float(np.mean((gaps - means[level]) ** 2)), 1e-12)

    steps = list(itertools.pairwise(levels.tolist()))
    above = np.tri(len(levels), len(steps), -1)  # by level and step
    weighted = np.column_stack([means, above]) * roots[:, None] / math.sqrt(noise)
    costs = {}
    for size in range(least.size, min(_MOST_TERMS, len(levels)) + 1):
        basis = np.linalg.qr(Shape(tried, size).terms(levels, tried[0]) * roots[:, None])[0]
        # What the polynomial leaves of the gaps, and of each step.
        left, *stairs = (weighted - basis @ (basis.T @ weighted)).T
        costs[Shape(tried, size)] = cost = left @ left + _COST_OF_A_BEND * size
        for step, stair in zip(steps, stairs, strict=True) if size <= least.size + 1 else ():
            if (fall := left @ stair) < -1e-9:
                costs[Shape(tried, size, step)] = cost + _COST_OF_A_STEP - fall**2 / (stair @ stair)
    best = min(costs, key=costs.__getitem__)
    if not best.step:
        return best
    rivals = [s.step for s in costs if s.step and costs[s] <= costs[best] + _RIVAL_STEPS]
    return best._replace(step_within=(min(rivals)[0], max(rivals)[1]))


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
