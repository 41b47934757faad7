"""From games at many different settings to the setting that balances every item. Pure functions.

The settings are the prices paid, for the fair bids, or the printed values, for `--solve`.
Each item's edge is fitted as a curve in its own value and a line in each of the others', with the
games near the present guess counting most. The values are then moved one at a time until none
wants to move.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from analysis.studies.balance.edges import DealtGames, Floats, Integers, rival_weights
from sim.trials import Item

# The search's own error is about a point, so it aims well inside the margin of two.
AIM = 0.005  # of an edge that has to be moved
LEFT_ALONE = 0.01  # the printed value stays while its edge is no larger than this...
_DOUBT = 1.0  # ...or than so many standard errors
_NOISE = 0.33  # the variance of an owner's win less a rival's
# How large each term may be, before any game is played, for a change by the printed value.
_LEVEL, _SLOPE, _BEND, _CROSS, _LUCK = 0.3, 0.3, 0.06, 0.025, 0.15
_WIDENINGS = (1, 3, 9)  # of the bend and the cross terms, where the games show them to be larger
_NARROWEST, _STRAIGHT = 0.3, 0.08  # of the printed value, and in the edge: how near counts fully
_SWEEPS = 6


class Dial(NamedTuple):
    """The setting by which one item is balanced."""

    item: str
    key: str
    printed: int
    low: int
    high: int
    step: int

    @property
    def values(self) -> list[int]:
        """The printed one is among them if the bounds allow it, whatever the step."""
        steps = range(-(-self.low // self.step) * self.step, self.high + 1, self.step)
        return sorted(
            {*steps, *[self.printed] * (self.low <= self.printed <= self.high)} or {self.low}
        )

    @property
    def scale(self) -> int:
        return max(self.printed, 4 * self.step)

    def nearest(self, value: float) -> int:
        return min(self.values, key=lambda each: abs(each - value))


class Tried(NamedTuple):
    """One row a game, and one column an item."""

    values: Integers
    gaps: Floats  # the owner's win less his rivals'; NaN where no rival could have had it
    held: Floats  # by game, item and other item: the same weight for whoever has the other

    @classmethod
    def of(cls, games: DealtGames, items: Sequence[Item], cash: int, values: Integers) -> Self:
        weights = [rival_weights(games, items, cash, n) for n in range(len(items))]
        gaps = [np.where(w.any(axis=1), (w * games.results).sum(axis=1), np.nan) for w in weights]
        held = [np.take_along_axis(each, games.owners, axis=1) for each in weights]
        return cls(values, np.column_stack(gaps), np.stack(held, axis=1))


def scattered(
    dials: Sequence[Dial], center: Sequence[int], spread: float, count: int, chance: random.Random
) -> list[tuple[int, ...]]:
    """Settings around the centre. Each item's values cover its stretch evenly, in its own order."""
    columns = []
    for dial, middle in zip(dials, center, strict=True):
        reach = max(spread * dial.scale, dial.step)
        low, high = max(dial.low, middle - reach), min(dial.high, middle + reach)
        values = [dial.nearest(value) for value in np.linspace(low, high, count)]
        columns.append(sorted(values, key=lambda _: chance.random()))
    return list(zip(*columns, strict=True))


def _posterior(known: Floats, pull: Floats, expected: Floats) -> tuple[float, Floats, Floats]:
    """How well terms of these sizes explain the games; the terms; and their covariance."""
    errors: Floats = np.linalg.inv(known + np.diag(expected**-2.0)).astype(float)
    evidence = pull @ errors @ pull + np.linalg.slogdet(errors)[1] - 2 * np.log(expected).sum()
    return float(evidence), errors @ pull, errors


class Surface:
    """Every item's edge, near a centre. Distances are in each dial's scale, or else in `scale`.

    `slope` is what a change of that size is expected to do to an item's own edge.
    """

    def __init__(
        self,
        dials: Sequence[Dial],
        tried: Tried,
        center: Sequence[int],
        spread: float,
        scale: float | None = None,
        slope: float = 0.0,
    ) -> None:
        self.dials, self._center, self._slope = dials, np.array(center), slope
        self._scales = np.array([scale or dial.scale for dial in dials])
        self._fits = [self._fit(tried, index, spread) for index in range(len(dials))]

    def _terms(self, values: Integers, index: int) -> Floats:
        moved = (values - self._center) / self._scales
        return np.column_stack([np.ones(len(moved)), moved[:, index] ** 2, moved])

    def _fit(self, tried: Tried, index: int, spread: float) -> tuple[Floats, Floats]:
        usable = ~np.isnan(tried.gaps[:, index])
        terms = self._terms(tried.values[usable], index)
        x = np.column_stack([terms, np.delete(tried.held[usable, index], index, axis=1)])
        count, gaps = terms.shape[1], tried.gaps[usable, index]
        expected = np.full(x.shape[1], _LUCK)
        expected[:count] = [_LEVEL, _BEND, *[_CROSS] * len(self.dials)]
        expected[2 + index] = abs(self._slope) / 2 or _SLOPE
        supposed = self._slope * np.eye(x.shape[1])[2 + index]
        gaps = gaps - self._slope * x[:, 2 + index]
        is_slight = np.isin(expected, (_BEND, _CROSS))
        near = weights = 1 / (1 + (terms[:, 2 + index] / (1.5 * max(spread, _NARROWEST))) ** 4)
        for _ in range(2):
            # einsum, because large products start BLAS's threads, which crawl on busy cores.
            known = np.einsum("g,gj,gk->jk", weights, x, x) / _NOISE
            pull = np.einsum("g,gj->j", weights * gaps, x) / _NOISE
            fits = (_posterior(known, pull, expected * times**is_slight) for times in _WIDENINGS)
            _, coefficients, errors = max(fits, key=lambda fit: fit[0])
            coefficients = coefficients + supposed
            # Where the values move the edge a long way, a line no longer follows it.
            change = np.abs(terms[:, 2:] * coefficients[2:count]).sum(axis=1)
            weights = near / (1 + (change / _STRAIGHT) ** 4)
        return coefficients[:count], errors[:count, :count]

    def edges(self, values: Sequence[int], index: int) -> tuple[Floats, Floats]:
        """At each of one item's values, with the others as given: its edge, and the error."""
        rows = np.tile(np.array(values), (len(self.dials[index].values), 1))
        rows[:, index] = self.dials[index].values
        terms, (coefficients, errors) = self._terms(rows, index), self._fits[index]
        return terms @ coefficients, np.sqrt(((terms @ errors) * terms).sum(axis=1))

    def balanced(self, reach: float, near_printed: bool = True) -> tuple[int, ...]:
        """The nearest to the printed game, or else the fairest, that the games can vouch for."""
        values = self._center.tolist()
        for _ in range(_SWEEPS):
            for index in range(len(values)):
                values[index] = self._best_value(values, index, reach, near_printed)
        return tuple(values)

    def _best_value(
        self, values: Sequence[int], index: int, reach: float, near_printed: bool
    ) -> int:
        dial, (edges, errors) = self.dials[index], self.edges(values, index)
        options, sizes = np.array(dial.values), np.abs(edges)
        is_near = np.abs(options - self._center[index]) <= max(
            reach * self._scales[index], dial.step
        )
        if not near_printed:
            return int(options[is_near][sizes[is_near].argmin()])
        usual = dial.values.index(dial.nearest(dial.printed))
        if is_near[usual] and sizes[usual] <= max(LEFT_ALONE, _DOUBT * errors[usual]):
            return int(options[usual])
        # Where no value is fair, a large change is not worth a gain that noise could explain.
        least = sizes[is_near].min()
        will_do = is_near & (sizes <= (AIM if least <= AIM else least + AIM / 4))
        return int(min(options[will_do], key=lambda value: abs(value - dial.printed)))
