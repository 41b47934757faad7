"""Routes as people see them: stops, hexes and pieces of track, with what each stop pays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from routes.search.network import Network
from sim.game1870.board import Board, opposite
from sim.game1870.components import HEXES
from sim.game1870.map.layout import Layout, end_bonus, stop_value
from sim.game1870.map.tracer import Tracer

STOP_END = 6  # in `PricedRoute.track`, an end is an edge, or this plus a stop's index


@dataclass(frozen=True)
class Stop:
    hex: str
    index: int  # 1 for the second town of a double town
    value: int  # with bonuses and doubling


@dataclass(frozen=True)
class PricedRoute:
    train: str
    revenue: int
    stops: list[Stop]
    hexes: list[str]  # every hex along the route, in order
    connections: list[list[str]]  # the hexes of each stretch, as 18xx.games lists them
    nodes: list[str]  # each stop as "hex-index"
    track: list[tuple[str, int, int]]  # a hex and the two ends of the piece that is used there


@dataclass(frozen=True)
class PricedRun:
    revenue: int
    optimal: bool  # whether it is proven best
    bound: int  # no run pays more
    seconds: float  # of search
    routes: list[PricedRoute]


class Stretch(NamedTuple):
    """The track from the stop at one site to the stop at another."""

    start: int
    end: int
    hexsides: tuple[int, ...]

    def leaving(self, map_stop: int) -> "Stretch":
        return (
            self if map_stop == self.start else Stretch(self.end, self.start, self.hexsides[::-1])
        )


def traced_stretch(tracer: Tracer, network: Network, stretch: int) -> Stretch:
    crossings = range(network.first_crossing[stretch], network.first_crossing[stretch + 1])
    return Stretch(
        tracer.map_stop[network.ends[stretch, 0]],
        tracer.map_stop[network.ends[stretch, 1]],
        tuple(network.hexside[crossing] for crossing in crossings),
    )


def stop_name(map_stop: int) -> str:
    return f"{HEXES[map_stop >> 1]}-{map_stop & 1}"


def hexside_name(board: Board, hexside: int) -> str:
    hex_index, edge = divmod(hexside, 3)
    return "/".join(
        HEXES[each] for each in sorted((hex_index, board.hexes[hex_index].neighbor[edge]))
    )


def track_of(board: Board, stretch: Stretch) -> list[tuple[str, int, int]]:
    track = []
    hex_index, entry = stretch.start >> 1, STOP_END + (stretch.start & 1)
    for hexside in stretch.hexsides:
        edge = hexside % 3 + (0 if hexside // 3 == hex_index else 3)
        track.append((HEXES[hex_index], entry, edge))
        hex_index, entry = board.hexes[hex_index].neighbor[edge], opposite(edge)
    return [*track, (HEXES[hex_index], entry, STOP_END + (stretch.end & 1))]


def price_route(
    board: Board, layout: Layout, corporation: int, train: str, stretches: Sequence[Stretch]
) -> PricedRoute:
    """The route along these stretches, each of which starts where the last one ends."""
    map_stops = [stretches[0].start, *(stretch.end for stretch in stretches)]
    stops = []
    for map_stop in map_stops:
        value = stop_value(board, layout, corporation, map_stop >> 1)
        if map_stop in (map_stops[0], map_stops[-1]):
            value += end_bonus(board, layout, corporation, map_stop >> 1)
        stops.append(Stop(HEXES[map_stop >> 1], map_stop & 1, value))
    tracks = [track_of(board, stretch) for stretch in stretches]
    connections = [[piece[0] for piece in track] for track in tracks]
    return PricedRoute(
        train=train,
        revenue=sum(stop.value for stop in stops),
        stops=stops,
        hexes=[stops[0].hex, *(name for hexes in connections for name in hexes[1:])],
        connections=connections,
        nodes=[stop_name(map_stop) for map_stop in map_stops],
        track=[piece for track in tracks for piece in track],
    )


def in_running_order(map_stops: Sequence[int], stretches: Sequence[Stretch]) -> list[Stretch]:
    """The stretches between these stops, all turned to run from the first stop to the last."""
    return [
        each.leaving(map_stop)
        for (map_stop, _), each in zip(pairwise(map_stops), stretches, strict=True)
    ]
