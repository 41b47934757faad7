"""The best run on a networkx graph. numba and networkx are imported on the first call."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from routes.checks import check_graph, faults, listed, train_length

if TYPE_CHECKING:
    import networkx as nx

    from routes.search.network import Network

Edge = tuple[Any, ...]  # as the graph names it: two stops, and a key in a MultiGraph
_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Route:
    train: int | float | str  # as it was given
    revenue: int
    stops: list[Any]
    edges: list[Edge]  # from each stop to the next


@dataclass(frozen=True)
class Run:
    revenue: int
    optimal: bool  # whether it is proven best
    bound: int  # no run pays more
    seconds: float  # of search
    routes: list[Route]  # longest train first; idle trains are left out


def best_run(
    graph: "nx.Graph[Any]",
    trains: Iterable[int | float | str],
    *,
    connection: tuple[Hashable, Hashable] | None = None,
    used: Iterable[Hashable] = (),
    time_limit: float | None = None,
) -> Run:
    """The routes that earn these trains the most, no two sharing an edge or a hexside.

    A node is a stop, with a `value`, and optionally an `end_bonus` paid where a route ends,
    `station` (every route needs one) and `passable` (True unless it can only be an end). An edge
    is a stretch of track, with the `hexsides` that it crosses under any names.

    A train is its number of stops, or "D" for no limit. One route must have the two stops of
    `connection` as its ends. No route crosses a hexside in `used`. After `time_limit` seconds, or
    on Ctrl-C, the best run so far is returned with `optimal` False.

    Raises TypeError or ValueError for bad arguments, and ValueError for a connection that no train
    can make.
    """
    from routes.search.solving import ready_search, solve

    check_graph(graph)
    fleet, taken = listed("trains", trains), set(listed("used", used))
    ends = None if connection is None else listed("connection", connection)
    if found := list(faults(graph, fleet, ends, time_limit)):
        more = [f"and {len(found) - _FAULTS_SHOWN} more"] * (len(found) > _FAULTS_SHOWN)
        raise ValueError("\n".join(found[:_FAULTS_SHOWN] + more))

    fleet.sort(key=lambda train: train_length(train) or 0, reverse=True)
    lengths = [train_length(train) or 0 for train in fleet]
    stops, edges = _within_reach(graph, max(lengths, default=0), taken)
    search = ready_search()
    _fill(search.network, graph, stops, edges, lengths, ends)
    outcome = solve(search, time_limit)
    if ends and outcome.revenue < 0:
        cause = "no train can run" if outcome.optimal else "there was no time to find a route"
        raise ValueError(f"connection: {cause} from {ends[0]!r} to {ends[1]!r}")

    routes = []
    for path in outcome.paths:
        visited = [stops[stop] for stop in path.stops]
        revenue = sum(int(graph.nodes[stop]["value"]) for stop in visited)
        revenue += sum(int(graph.nodes[visited[end]].get("end_bonus", 0)) for end in (0, -1))
        steps = [
            (visited[index], visited[index + 1], *edges[stretch][2:])
            for index, stretch in enumerate(path.stretches)
        ]
        routes.append(Route(fleet[path.train], revenue, visited, steps))
    return Run(outcome.revenue, outcome.optimal, outcome.bound, outcome.seconds, routes)


def _within_reach(graph: Any, length: int, taken: set[Hashable]) -> tuple[list[Any], list[Edge]]:
    """The stops and edges that a train of this length can get to, nearest first."""
    distance = {stop: 1 for stop, own in graph.nodes(data="station") if own}
    stops, edges, followed = list(distance), [], set()
    for stop in stops:
        passable = graph.nodes[stop].get("passable", True)
        if distance[stop] > 1 and not (passable and distance[stop] < length):
            continue
        followed.add(stop)
        for edge in (
            graph.edges([stop], keys=True) if graph.is_multigraph() else graph.edges([stop])
        ):
            if edge[1] not in followed and taken.isdisjoint(graph.edges[edge].get("hexsides", ())):
                edges.append(edge)
                if edge[1] not in distance:
                    distance[edge[1]] = distance[stop] + 1
                    stops.append(edge[1])
    return stops, edges


def _fill(
    network: "Network",
    graph: Any,
    stops: Sequence[Any],
    edges: Sequence[Edge],
    lengths: Sequence[int],
    ends: Sequence[Any] | None,
) -> None:
    from routes.search.network import (
        MAX_CROSSINGS,
        MAX_HEXSIDES,
        MAX_STOPS,
        MAX_STRETCHES,
        MAX_TRAINS,
    )

    crossed = [set(graph.edges[edge].get("hexsides", ())) for edge in edges]
    users = Counter(hexside for hexsides in crossed for hexside in hexsides)
    contested = {name: index for index, name in enumerate(h for h in users if users[h] > 1)}
    for what, count, most in (
        ("trains", len(lengths), MAX_TRAINS),
        ("stops within reach", len(stops), MAX_STOPS),
        ("stretches within reach", len(edges), MAX_STRETCHES),
        ("hexsides that stretches share", len(contested), MAX_HEXSIDES),
        ("crossings of shared hexsides", sum(users[name] for name in contested), MAX_CROSSINGS),
    ):
        if count > most:
            raise ValueError(f"the search holds at most {most:,} {what}, not {count:,}")

    number = {stop: index for index, stop in enumerate(stops)}
    network.stops, network.stretches, network.trains = len(stops), len(edges), len(lengths)
    for index, length in enumerate(lengths):
        network.length[index] = min(length, MAX_STOPS)
    for stop, index in number.items():
        data = graph.nodes[stop]
        network.value[index] = int(data["value"])
        network.end_bonus[index] = int(data.get("end_bonus", 0))
        network.station[index] = bool(data.get("station", False))
        network.passable[index] = bool(data.get("passable", True))
    crossings = 0
    for index, (edge, hexsides) in enumerate(zip(edges, crossed, strict=True)):
        network.ends[index, 0], network.ends[index, 1] = number[edge[0]], number[edge[1]]
        network.taken[index] = 0
        for hexside in hexsides & contested.keys():
            network.hexside[crossings] = contested[hexside]
            crossings += 1
        network.first_crossing[index + 1] = crossings
    network.connection = ends is not None
    if ends and all(end in number for end in ends):
        network.home, network.destination = number[ends[0]], number[ends[1]]
    elif ends:
        network.trains = 0  # out of reach, so the search finds no connection
