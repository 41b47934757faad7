"""What `best_run` demands of its arguments. Every fault is reported at once."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from numbers import Real
from typing import Any

MAX_VALUE = 10**9


def train_length(train: Any) -> int | None:
    """The stops that a train may count, or None if it is no train."""
    if isinstance(train, str):
        word = train.strip().upper()
        train = math.inf if word == "D" else int(word) if word.isdecimal() else None
    if train == math.inf:
        return MAX_VALUE
    if _is_whole(train, 2, math.inf):
        return min(int(train), MAX_VALUE)
    return None


def check_graph(graph: Any) -> None:
    import networkx as nx

    if not isinstance(graph, nx.Graph) or graph.is_directed():
        raise TypeError(f"graph must be a networkx MultiGraph or Graph, not {type(graph).__name__}")


def listed(name: str, items: Any) -> list[Any]:
    if not _is_collection(items):
        raise TypeError(f"{name} must be a list, not {items!r}")
    return list(items)


def faults(
    graph: Any,
    trains: Sequence[object],
    connection: Sequence[object] | None,
    time_limit: object,
) -> Iterator[str]:
    for stop, data in graph.nodes(data=True):
        if "value" not in data:
            yield f"stop {stop!r} has no 'value'"
        for key in ("value", "end_bonus"):
            if not _is_whole(data.get(key, 0), 0, MAX_VALUE):
                yield (
                    f"stop {stop!r}: {key!r} must be a whole number from 0 to {MAX_VALUE:,}, "
                    f"not {data[key]!r}"
                )
        for key in ("station", "passable"):
            if data.get(key, True) not in (True, False):
                yield f"stop {stop!r}: {key!r} must be True or False, not {data[key]!r}"
    for one, other, hexsides in graph.edges(data="hexsides", default=()):
        named = _is_collection(hexsides) and not isinstance(hexsides, Iterator)
        if not named or not all(isinstance(hexside, Hashable) for hexside in hexsides):
            yield (
                f"stretch {one!r} to {other!r}: 'hexsides' must be a list or set of names, "
                f"not {hexsides!r}"
            )
    for train in trains:
        if train_length(train) is None:
            yield f"train {train!r} must be a whole number of stops from 2 up, or 'D' for no limit"
    if connection is not None:
        if len(connection) != 2 or connection[0] == connection[1]:
            yield f"connection must be two different stops, not {connection!r}"
        yield from (f"connection: no stop {end!r}" for end in connection if end not in graph)
    if time_limit is not None and not (isinstance(time_limit, Real) and float(time_limit) >= 0):
        yield f"time_limit must be a number of seconds from 0 up, not {time_limit!r}"


def _is_whole(number: Any, low: int, high: float) -> bool:
    if isinstance(number, bool) or not isinstance(number, Real):
        return False
    return not number < low and number <= high and number % 1 == 0


def _is_collection(items: object) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, str | bytes)
