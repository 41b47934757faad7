"""The track graph of a position, as people and `routes.best_run` take it."""

from typing import TYPE_CHECKING

from routes.search.network import MAX_STRETCHES, Network
from sim.errors import InputError
from sim.game1870.board import Board
from sim.game1870.components import DATA, HEXES
from sim.game1870.map.layout import Layout
from sim.game1870.map.pricing import Stretch, hexside_name, stop_name, traced_stretch, track_of
from sim.game1870.map.tracer import WHOLE_MAP, Tracer, trace

if TYPE_CHECKING:
    import networkx as nx


def track_graph(board: Board, layout: Layout, corporation: int) -> "nx.MultiGraph[str]":
    """Every stop that has track and every stretch between two, as this corporation sees them.

    A node is named "hex-index", such as "B11-0". Beside what `routes.best_run` reads, it has `hex`
    and `name`; an edge has `hexes`, from one of its ends to the other.
    """
    import networkx as nx

    tracer, network = _trace_map(board, layout, corporation)
    graph: nx.MultiGraph[str] = nx.MultiGraph()
    for stop in range(network.stops):
        hex_index = HEXES[tracer.map_stop[stop] >> 1]
        graph.add_node(
            stop_name(tracer.map_stop[stop]),
            value=network.value[stop],
            end_bonus=network.end_bonus[stop],
            station=bool(network.station[stop]),
            passable=bool(network.passable[stop]),
            hex=hex_index,
            name=DATA["hexes"][hex_index].get("name", hex_index),
        )
    for stretch in _stretches(tracer, network):
        graph.add_edge(
            stop_name(stretch.start),
            stop_name(stretch.end),
            hexsides=[hexside_name(board, hexside) for hexside in stretch.hexsides],
            hexes=[piece[0] for piece in track_of(board, stretch)],
        )
    return graph


def all_stretches(board: Board, layout: Layout) -> list[Stretch]:
    return _stretches(*_trace_map(board, layout, 0))


def require_whole(tracer: Tracer) -> None:
    if tracer.overflowed:
        raise InputError(
            "the junction tiles form too fine a mesh: there are more ways from stop to stop than "
            f"can be traced (at most {MAX_STRETCHES:,})"
        )


def _trace_map(board: Board, layout: Layout, corporation: int) -> tuple[Tracer, Network]:
    tracer, network = Tracer(), Network()
    trace(board, layout, tracer, network, corporation, WHOLE_MAP)
    require_whole(tracer)
    return tracer, network


def _stretches(tracer: Tracer, network: Network) -> list[Stretch]:
    return [traced_stretch(tracer, network, stretch) for stretch in range(network.stretches)]
