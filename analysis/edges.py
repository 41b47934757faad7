"""Each item's edge as a curve in its price, fitted to dealt games. Pure functions.

A seat's result, less the average of its game, is fitted by least squares to the items that it
owns, their prices and the seat itself. Fitting all items together keeps one from being credited
with another, even where a shortage of cash keeps dear items in different hands.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.statistics import Estimate, around, critical

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

FEWEST_BLOCKS = 10
# At each of these counts the curve gains a degree, so that its misfit stays below its interval.
_BLOCKS_FOR_A_BEND = (60, 1_500, 8_000, 25_000)
_BLOCKS_AT_ONCE = 1_000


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
        terms = _powers(prices, self.face, self.tried, len(self.coefficients))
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


def _powers(prices: NDArray[np.number], face: int, tried: tuple[int, int], count: int) -> Floats:
    distance = (prices.astype(float) - face) / max(tried[1] - tried[0], 1)
    return np.asarray(distance[:, None] ** np.arange(count))


def fit_curves(games: DealtGames, faces: Sequence[int]) -> list[Curve] | None:
    """A curve for each item, or None if the games are too few."""
    blocks = np.unique(games.blocks)
    if len(blocks) < FEWEST_BLOCKS:
        return None
    most = 2 + sum(len(blocks) >= enough for enough in _BLOCKS_FOR_A_BEND)
    sizes = [min(most, len(np.unique(prices))) for prices in games.prices.T]
    tried = [(int(prices.min()), int(prices.max())) for prices in games.prices.T]
    model = _Model(games, faces, tried, sizes)

    gram = sum(np.tensordot(x, x, axes=([0, 1, 2], [0, 1, 2])) for x, _ in model.pieces())
    moments = sum(np.tensordot(y, x, axes=3) for x, y in model.pieces())
    if np.linalg.matrix_rank(gram) < len(np.atleast_2d(gram)):
        return None
    inverse = np.linalg.inv(gram)
    coefficients = inverse @ moments

    pulls, paired, unpaired = [], np.zeros(len(inverse)), np.zeros(len(inverse))
    for x, y in model.pieces():
        scores = np.einsum("bgsk,bgs->bgk", x, y - x @ coefficients)
        by_game = scores @ inverse
        unpaired += (by_game**2).sum(axis=(0, 1))
        paired += (by_game.sum(axis=1) ** 2).sum(axis=0)
        # Leaving out each block in turn (the jackknife) keeps short runs' intervals wide enough.
        flat = x.reshape(len(x), -1, len(inverse))
        without = gram - flat.transpose(0, 2, 1) @ flat + 1e-9 * np.eye(len(inverse))
        pulls.append(np.linalg.solve(without, scores.sum(axis=1)[..., None])[..., 0])
    pull = np.concatenate(pulls)

    narrowing = np.sqrt(np.divide(paired, unpaired, out=np.ones_like(paired), where=unpaired > 0))
    curves, start = [], 0
    for face, span, size in zip(faces, tried, sizes, strict=True):
        own = slice(start, start + size)
        curves.append(Curve(face, span, coefficients[own], blocks, pull[:, own], narrowing[start]))
        start += size
    return curves


class _Model(NamedTuple):
    games: DealtGames
    faces: Sequence[int]
    tried: Sequence[tuple[int, int]]
    sizes: Sequence[int]

    def pieces(self) -> Iterator[tuple[Floats, Floats]]:
        """Terms and results by block, game and seat. A block cut short is filled with zeros."""
        _, starts, block = np.unique(self.games.blocks, return_index=True, return_inverse=True)
        turn = np.arange(len(block)) - starts[block]
        for first in range(0, len(starts), _BLOCKS_AT_ONCE):
            rows = slice(*np.searchsorted(block, [first, first + _BLOCKS_AT_ONCE]))
            terms, results = self._terms(rows), self.games.results[rows]
            shape = (block[rows][-1] - first + 1, turn.max() + 1)
            x, y = np.zeros(shape + terms.shape[1:]), np.zeros(shape + results.shape[1:])
            x[block[rows] - first, turn[rows]] = terms
            y[block[rows] - first, turn[rows]] = results - results.mean(axis=1, keepdims=True)
            yield x, y

    def _terms(self, rows: slice) -> Floats:
        seats = self.games.results.shape[1]
        centred = np.eye(seats) - 1 / seats
        owners, prices = self.games.owners[rows], self.games.prices[rows]
        terms = [
            centred[owners[:, item], :, None] * _powers(prices[:, item], *shape)[:, None, :]
            for item, shape in enumerate(zip(self.faces, self.tried, self.sizes, strict=True))
        ]
        by_seat = np.broadcast_to(centred[:, 1:], (len(owners), seats, seats - 1))
        return np.concatenate([*terms, by_seat], axis=2)
