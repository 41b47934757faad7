"""Drive the compiled searches from Python: their turns, a time limit, Ctrl-C, and the routes."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from routes.search.stages import (
    DONE,
    NEW,
    Search,
    advance,
    has_long_train,
    heed_best,
    upper_bound,
)

if TYPE_CHECKING:
    from routes.search.linear.cutting import Cutting

_SLICE = 100_000  # work between two looks at the clock: a millisecond or two
_reused = threading.local()

Watch = Callable[[int, int], object]  # hears the best revenue so far and the bound


# In work. The head start is far more than an ordinary position needs, and ends just before the
# sweep would begin, whose preparation cannot pause.
_HEAD_START = 800_000
_TURN = 1_000_000


class Path(NamedTuple):
    """A route in the network's numbers. Stretch i joins stops i and i + 1."""

    train: int
    stops: list[int]
    stretches: list[int]


class Outcome(NamedTuple):
    revenue: int  # -1 where a required connection was not found
    optimal: bool
    bound: int
    seconds: float
    paths: list[Path]


def never() -> bool:
    return False


def ready_search() -> Search:
    """This thread's workspace, with the kernel loaded or compiled, so that no clock counts that."""
    if not hasattr(_reused, "search"):
        search = Search()
        search.stage = DONE
        advance(search, 0)
        _reused.search = search
    return _reused.search


def _ready_cutting(search: Search) -> "Cutting":
    """Likewise for branch and cut, which most users never need and so never wait for."""
    from routes.search.linear.cutting import PROVEN, Cutting, go_on_cutting

    if not hasattr(_reused, "cutting"):
        cutting = Cutting()
        cutting.stage = PROVEN
        go_on_cutting(search.network, search.arcs, cutting, search.best.copy(), 0)
        _reused.cutting = cutting
    return _reused.cutting


def solve(
    search: Search,
    time_limit: float | None = None,
    cancelled: Callable[[], bool] = never,
    watch: Watch | None = None,
) -> Outcome:
    """Search the filled network. The time limit, Ctrl-C or `cancelled` ends it with the best
    run so far. `cancelled` and `watch` are called every few milliseconds."""
    search.stage = NEW
    limit = math.inf if time_limit is None else time_limit
    started = time.perf_counter()
    try:
        for waited in _slices(search):
            started += waited
            if watch:
                watch(search.best.revenue, upper_bound(search))
            if time.perf_counter() - started >= limit or cancelled():
                break
    except KeyboardInterrupt:
        if search.stage in (NEW, DONE):
            raise  # no result would show the interruption, so the caller must hear of it
    seconds = time.perf_counter() - started
    bound = upper_bound(search)
    return Outcome(
        search.best.revenue,
        search.best.revenue == bound,
        bound,
        seconds,
        best_paths(search),
    )


def _slices(search: Search) -> Iterator[float]:
    """Search until the best is proven. After each slice, gives the seconds spent on compiling.

    Turns are counted in work, so that the clock has no say in which of equal runs is found.
    """
    network, best = search.network, search.best
    if advance(search, min(_SLICE, _HEAD_START)):
        return
    yield 0.0
    yield from _stages_turn(search, _HEAD_START)
    if search.stage == DONE:
        return
    before = time.perf_counter()
    cutting = _ready_cutting(search)
    from routes.search.linear.cutting import CUTTING, PROVEN, UNSTARTED, go_on_cutting

    yield time.perf_counter() - before
    lp = cutting.program.lp
    turn = 4 * _TURN if has_long_train(network) else _TURN // 2
    cutting.stage, lp.work = UNSTARTED, 0
    while search.stage != DONE:
        until = lp.work + turn
        while cutting.stage in (UNSTARTED, CUTTING) and lp.work < until:
            go_on_cutting(network, search.arcs, cutting, best, min(_SLICE, until - lp.work))
            if cutting.stage == PROVEN:
                search.stage = DONE
                return
            yield 0.0
        heed_best(search)
        yield from _stages_turn(search, best.work + _TURN)


def _stages_turn(search: Search, until: int) -> Iterator[float]:
    best = search.best
    while best.work < until and not advance(search, min(_SLICE, until - best.work)):
        yield 0.0


def best_paths(search: Search) -> list[Path]:
    """The routes of the best run that the search has found so far."""
    best, ends = search.best, search.network.ends
    by_train = defaultdict(list)
    for index in range(best.size):
        by_train[best.train[index]].append(best.stretch[index])
    paths = []
    for train, stretches in sorted(by_train.items()):
        stops, order = line_up([(ends[each, 0], ends[each, 1]) for each in stretches])
        paths.append(Path(train, stops, [stretches[index] for index in order]))
    return paths


def line_up(pairs: Iterable[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Follow pairs of stops from one loose end, as far as they go: the stops and pairs met."""
    touching = defaultdict(list)
    for index, (one, other) in enumerate(pairs):
        touching[one].append((index, other))
        touching[other].append((index, one))
    stops, order = [min(touching, key=lambda stop: len(touching[stop]))], []
    while onward := [step for step in touching[stops[-1]] if step[0] not in order]:
        order.append(onward[0][0])
        stops.append(onward[0][1])
    return stops, order
