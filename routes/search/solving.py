"""Drive the compiled search from Python: a time limit, Ctrl-C, and the routes read back."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from routes.search.stages import DONE, NEW, Search, advance, upper_bound

_SLICE = 100_000  # work between two looks at the clock: a millisecond or two
_reused = threading.local()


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


def solve(
    search: Search, time_limit: float | None = None, cancelled: Callable[[], bool] = never
) -> Outcome:
    """Search the filled network. The time limit, Ctrl-C or `cancelled` ends it with the best
    run so far."""
    search.stage = NEW
    limit = math.inf if time_limit is None else time_limit
    started = time.perf_counter()
    try:
        while not advance(search, _SLICE) and time.perf_counter() - started < limit:
            if cancelled():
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
