"""Estimates with 95% intervals, as pure functions. The unit is always a game or a block of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

RISK = 0.05


class Estimate(NamedTuple):
    """None stands for what the games cannot say."""

    value: float | None
    low: float | None
    high: float | None

    def scaled(self, factor: float, shift: float = 0.0) -> "Estimate":
        return Estimate(*(None if part is None else part * factor + shift for part in self))

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(*(None if part is None else min(max(part, least), most) for part in self))

    @property
    def sign(self) -> int:
        """1 or -1 where the interval leaves out zero, and otherwise 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    @property
    def reach(self) -> float:
        """Half the interval's width."""
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2


UNKNOWN = Estimate(None, None, None)


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value)


def weighted_sum(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """Of estimates whose errors are independent."""
    if not estimates or any(each.value is None for each in estimates):
        return UNKNOWN
    parts = list(zip(estimates, weights, strict=True))
    value = sum((each.value or 0) * weight for each, weight in parts)
    reach = math.hypot(*(each.reach * weight for each, weight in parts))
    return (
        Estimate(value, value - reach, value + reach)
        if reach < math.inf
        else Estimate(value, None, None)
    )


def critical(units: float, comparisons: int = 1) -> float:
    """Standard errors to allow, so that all the comparisons hold together 95% of the time."""
    return float(stdtrit(units - 1, 1 - RISK / 2 / comparisons))


def around(value: float, error: float, units: float, comparisons: int = 1) -> Estimate:
    if units < 2:
        return Estimate(float(value), None, None)
    reach = critical(units, comparisons) * error
    return Estimate(float(value), float(value - reach), float(value + reach))


def mean_of_sums(count: float, total: float, squares: float, comparisons: int = 1) -> Estimate:
    if not count:
        return UNKNOWN
    variance = max(squares - total * total / count, 0.0) / max(count - 1, 1)
    return around(total / count, math.sqrt(variance / count), count, comparisons)


def mean(values: ArrayLike, comparisons: int = 1) -> Estimate:
    array = np.asarray(values, dtype=float)
    return mean_of_sums(len(array), array.sum(), (array * array).sum(), comparisons)


def amount_of_sums(count: float, total: float, squares: float) -> Estimate:
    """The mean of what cannot be negative, such as a price or a count."""
    return mean_of_sums(count, total, squares).within(0.0, math.inf)


def amount(values: ArrayLike) -> Estimate:
    return mean(values).within(0.0, math.inf)


def share(successes: float, count: float, comparisons: int = 1) -> Estimate:
    """Wilson's interval, which keeps its width at 0 and 1. Split wins only make it safer."""
    if not count:
        return UNKNOWN
    z = float(ndtri(1 - RISK / 2 / comparisons))
    rate, weight = min(float(successes / count), 1.0), z * z / float(count)
    middle = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * rate * (1 - rate) + weight * weight / 4) / (1 + weight)
    return Estimate(rate, max(0.0, min(middle - reach, rate)), min(1.0, max(middle + reach, rate)))


def paired_share(gaps: ArrayLike, comparisons: int = 1) -> Estimate:
    """The mean of paired differences between wins.

    One made-up pair each way (Bonett and Price) keeps a few games that happen to agree from
    passing for certainty.
    """
    array = np.asarray(gaps, dtype=float)
    if not len(array):
        return UNKNOWN
    value = float(array.mean())
    _, low, high = mean(np.append(array, [-1, 1]), comparisons)
    assert low is not None
    assert high is not None
    return Estimate(value, min(low, value), max(high, value)).within(-1, 1)


def precision_to_tell(edge: Estimate, margin: float) -> float:
    """The reach at which the interval would leave out zero or lie within the margin.

    It supposes that the estimate stays where it is.
    """
    size = abs(edge.value or 0.0)
    return max(size, margin - size)


def games_for_precision(games: int, reach: float, precision: float) -> int:
    """How many games to have before looking again; `games` itself once it is time to stop.

    This is Chow and Robbins's rule. It looks at the interval's width and never at where the
    interval lies, so stopping by it does not favour any finding.
    """
    if reach <= precision:
        return games
    return math.ceil(games * min(max(1.02 * (reach / precision) ** 2, 1.05), 8))
