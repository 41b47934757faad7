"""The prices at which all the items are fair together, from dealt games. Pure functions.

A rough search says where to deal next. The answer is then fitted afresh, with no assumption about
the slopes, to the games that were dealt near that guess.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.studies.balance.edges import Curve, DealtGames, fit_curve
from analysis.studies.balance.tuning import Dial, Surface, Tried
from sim.errors import InputError
from sim.experiments.designs import draw_deals, most_for, stray
from sim.trials import Item

# In both games, paying a quarter of the starting cash more costs roughly 30 points of edge.
_SCALE, _SLOPE = 0.25, -0.3
_LATEST_BLOCKS = 24
_WINDOW = 1.75  # how far a fitted game's prices may lie from the guess, against the usual stray


def stage_ends() -> Iterator[int]:
    """The numbers of blocks after which the bids are guessed anew."""
    return (int(24 * 1.5**stage) for stage in itertools.count())


def guess_bids(games: DealtGames, items: Sequence[Item], cash: int, step: int) -> tuple[int, ...]:
    """The next guess, from the wins of all the games so far."""
    faces = tuple(item.face for item in items)
    moved = games.only((games.prices != faces).any(axis=1))
    if not len(moved.blocks):
        return faces
    # Half of the latest prices are the last guess, so their median is that guess.
    latest = moved.prices[moved.blocks >= np.unique(moved.blocks)[-_LATEST_BLOCKS:][0]]
    dials = [Dial(i.id, "", i.face, i.low, most_for(i, cash), step) for i in items]
    last = tuple(map(Dial.nearest, dials, np.median(latest, axis=0)))
    spread = stray(cash, games.blocks[-1]) / (_SCALE * cash)
    tried = Tried.of(games, items, cash, games.prices)
    surface = Surface(dials, tried, last, spread, _SCALE * cash, _SLOPE)
    guess = surface.balanced(spread, near_printed=False)
    priced = tuple(i._replace(face=price, seen=None) for i, price in zip(items, guess, strict=True))
    try:
        draw_deals(priced, games.results.shape[1], cash, 0, 0)
    except InputError:
        return last
    return guess


def fit_bids(
    games: DealtGames, items: Sequence[Item], cash: int, step: int, guess: Sequence[int]
) -> list[Curve | None]:
    """Each item's edge by its price, while the others' prices follow so that they stay fair."""
    reach = _WINDOW * max(stray(cash, games.blocks.max(initial=0) // 2), 2 * step)
    near = games.only((np.abs(games.prices - guess) <= reach).all(axis=1))
    curves = [fit_curve(near, items, cash, index, guess) for index in range(len(items))]
    return _together(curves)


def _together(curves: Sequence[Curve | None]) -> list[Curve | None]:
    """An item whose own fair bid is not known stays at its guess."""
    fitted = {index: curve for index, curve in enumerate(curves) if curve}
    if not fitted:
        return list(curves)
    # Most of what one price seems to do to another's edge is noise, so only the rest is kept.
    cross, errors = np.array([curve.cross for curve in fitted.values()]).swapaxes(0, 1)
    slopes = np.zeros((len(curves), len(curves)))
    slopes[list(fitted)] = cross * max(0, 1 - (errors**2).sum() / ((cross**2).sum() or 1))
    for index, curve in fitted.items():
        slopes[index, index] = curve.slope.value
    known = [index for index, curve in fitted.items() if None not in curve.fair_price().estimate]
    joint = list(curves)
    for index, curve in fitted.items():
        others = [other for other in known if other != index]
        shares = np.linalg.solve(slopes[np.ix_(others, others)].T, slopes[index, others])
        level = curve.at_origin
        for other, share in zip(others, shares, strict=True):
            level = level.minus(fitted[other].at_origin, share)
        joint[index] = curve.moved(level, -float(shares @ slopes[others, index]))
    return joint
