"""From games at many different settings to the setting that balances every item. Pure functions.

Each item's edge is fitted as a curve in its own value and a line in each of the others', with the
games near the present guess counting most. The values are then moved one at a time until none
wants to move.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.studies.balance.edges import Floats, Integers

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
    """Every item's edge, near a centre."""

    def __init__(self, dials: Sequence[Dial], tried: Tried, center: Sequence[int], spread: float):
        self.dials, self._center = dials, np.array(center)
        self._scales = np.array([dial.scale for dial in dials])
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
        expected[2 + index] = _SLOPE
        is_slight = np.isin(expected, (_BEND, _CROSS))
        near = weights = 1 / (1 + (terms[:, 2 + index] / (1.5 * max(spread, _NARROWEST))) ** 4)
        for _ in range(2):
            # einsum, because large products start BLAS's threads, which crawl on busy cores.
            known = np.einsum("g,gj,gk->jk", weights, x, x) / _NOISE
            pull = np.einsum("g,gj->j", weights * gaps, x) / _NOISE
            fits = (_posterior(known, pull, expected * times**is_slight) for times in _WIDENINGS)
            _, coefficients, errors = max(fits, key=lambda fit: fit[0])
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

    def balanced(self, reach: float) -> tuple[int, ...]:
        """The nearest to the printed game, no further from the centre than the games can vouch."""
        values = self._center.tolist()
        for _ in range(_SWEEPS):
            for index in range(len(values)):
                values[index] = self._best_value(values, index, reach)
        return tuple(values)

    def _best_value(self, values: Sequence[int], index: int, reach: float) -> int:
        dial, (edges, errors) = self.dials[index], self.edges(values, index)
        options, sizes = np.array(dial.values), np.abs(edges)
        is_near = np.abs(options - self._center[index]) <= max(reach * dial.scale, dial.step)
        usual = dial.values.index(dial.nearest(dial.printed))
        if is_near[usual] and sizes[usual] <= max(LEFT_ALONE, _DOUBT * errors[usual]):
            return int(options[usual])
        # Where no value is fair, a large change is not worth a gain that noise could explain.
        least = sizes[is_near].min()
        will_do = is_near & (sizes <= (AIM if least <= AIM else least + AIM / 4))
        return int(min(options[will_do], key=lambda value: abs(value - dial.printed)))
