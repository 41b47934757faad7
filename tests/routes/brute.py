"""A slow, plain search and a checker for track graphs. Neither shares code with the kernel."""

import math
from itertools import pairwise
from typing import NamedTuple


class Candidate(NamedTuple):
    revenue: int
    stops: tuple
    track: frozenset


def limit(train):
    return math.inf if train == "D" else int(train)


def best_total(candidates, trains, connection=None):
    """The best total of routes that share no track; None if the connection cannot be made."""
    ranked = sorted({route.track: route for route in candidates}.values(), key=lambda r: -r.revenue)
    if connection is None:
        return _best_of(ranked, trains)
    totals = [
        route.revenue + _best_of(_beside(route, ranked), trains[:index] + trains[index + 1 :])
        for route in ranked
        if {route.stops[0], route.stops[-1]} == set(connection)
        for index, train in enumerate(trains)
        if len(route.stops) <= limit(train)
    ]
    return max(totals, default=None)


def _beside(route, others):
    return [other for other in others if route.track.isdisjoint(other.track)]


def _best_of(ranked, trains):
    if not trains:
        return 0
    best = without = _best_of(ranked, trains[1:])
    for route in ranked:
        if route.revenue + without <= best:
            break
        if len(route.stops) <= limit(trains[0]):
            rest = _best_of(_beside(route, ranked), trains[1:]) if trains[1:] else 0
            best = max(best, route.revenue + rest)
    return best


def track_of(graph, one, other, key):
    return {frozenset([one, other, ("key", key)]), *graph[one][other][key]["hexsides"]}


def revenue_of(graph, stops):
    ends = sum(graph.nodes[stop]["end_bonus"] for stop in (stops[0], stops[-1]))
    return ends + sum(graph.nodes[stop]["value"] for stop in stops)


def every_route(graph, used=()):
    waiting = [((stop,), frozenset()) for stop in graph]
    while waiting:
        stops, track = waiting.pop()
        if len(stops) > 1:
            if stops[0] < stops[-1] and any(graph.nodes[stop]["station"] for stop in stops):
                yield Candidate(revenue_of(graph, stops), stops, track)
            if not graph.nodes[stops[-1]]["passable"]:
                continue
        for _, onward, key in graph.edges(stops[-1], keys=True):
            piece = track_of(graph, stops[-1], onward, key)
            if onward not in stops and piece.isdisjoint(track) and piece.isdisjoint(used):
                waiting.append(((*stops, onward), track | piece))


def assert_legal(graph, trains, run, connection=None, used=()):
    free, crossed = list(trains), set(used)
    for route in run.routes:
        free.remove(route.train)
        stops = route.stops
        assert 2 <= len(stops) == len(set(stops)) <= limit(route.train)
        assert any(graph.nodes[stop]["station"] for stop in stops)
        assert all(graph.nodes[stop]["passable"] for stop in stops[1:-1])
        assert route.revenue == revenue_of(graph, stops)
        assert [edge[:2] for edge in route.edges] == list(pairwise(stops))
        for edge in route.edges:
            assert crossed.isdisjoint(track_of(graph, *edge))
            crossed |= track_of(graph, *edge)
    assert run.revenue == sum(route.revenue for route in run.routes) <= run.bound
    if connection:
        assert set(connection) in [{route.stops[0], route.stops[-1]} for route in run.routes]
