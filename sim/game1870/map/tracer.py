"""Turn the tiles on the map into stops and stretches, for the search and for the track graph.

A map stop numbers a stop on the whole map: twice its hex, plus 1 for a double town's second town.
"""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import kernel, rule
from routes.jit.records import Ints, Record, ints
from routes.search.network import MAX_CROSSINGS, MAX_STRETCHES, MAX_TRAINS, Network
from sim.game1870.board import Board
from sim.game1870.components import HEX_COUNT, NONE, PLAIN, TRAIN_KINDS
from sim.game1870.map.layout import Layout, can_pass, end_bonus, has_station, stop_exits, stop_value

MAP_STOPS, HEXSIDES = 2 * HEX_COUNT, 3 * HEX_COUNT
FROM_STATIONS, FROM_HOME, WHOLE_MAP = range(3)
MAX_STEPS = 2_000_000  # a mesh of junction tiles holds more ways round than can be followed


class Tracer(Record):
    overflowed: int  # whether the map has more track than was traced
    steps: int
    map_stop: Ints = ints(MAP_STOPS)  # by stop
    stop: Ints = ints(MAP_STOPS)  # by site; it counts only where `site` points back
    distance: Ints = ints(MAP_STOPS)  # by stop: the fewest stops on a route to it
    followed: Ints = ints(MAP_STOPS)  # by stop
    crossed: Ints = ints(HEXSIDES)
    # The stretch being followed, hex by hex.
    hex_index: Ints = ints(HEXSIDES + 1)
    untried: Ints = ints(HEXSIDES + 1)
    hexside: Ints = ints(HEXSIDES + 1)


@rule
def hexside_at(board: Board, hex_index: int, edge: int) -> int:
    """The same number from either side."""
    return (
        3 * hex_index + edge if edge < 3 else 3 * board.hexes[hex_index].neighbor[edge] + edge - 3
    )


@rule
def list_trains(board: Board, layout: Layout, network: Network, corporation: int) -> None:
    """Put the corporation's trains in the network, as many of the longest as it holds."""
    network.trains = 0
    for kind in range(TRAIN_KINDS - 1, -1, -1):
        for _ in range(min(layout.trains[corporation, kind], MAX_TRAINS - network.trains)):
            network.length[network.trains] = board.trains[kind].stops
            network.trains += 1


@kernel("the track tracer")
def trace(
    board: Board, layout: Layout, tracer: Tracer, network: Network, corporation: int, scope: int
) -> None:
    """Fill the network with the whole map, or with what its longest train can reach."""
    network.stops = network.stretches = tracer.overflowed = tracer.steps = 0
    charter = board.charters[corporation]
    for hex_index in range(HEX_COUNT):
        if scope == WHOLE_MAP:
            count = 2
        elif scope == FROM_HOME:
            count = 1 if hex_index == charter.home else 0
        else:
            count = 1 if has_station(layout, corporation, hex_index) else 0
        for index in range(count):
            if stop_exits(board, layout, hex_index, index):
                tracer.distance[_add_stop(tracer, network, 2 * hex_index + index)] = 1
    stop = 0
    while stop < network.stops:
        hex_index = tracer.map_stop[stop] >> 1
        network.value[stop] = stop_value(board, layout, corporation, hex_index)
        network.end_bonus[stop] = end_bonus(board, layout, corporation, hex_index)
        network.station[stop] = 1 if has_station(layout, corporation, hex_index) else 0
        network.passable[stop] = 1 if can_pass(board, layout, corporation, hex_index) else 0
        distance = tracer.distance[stop]
        if distance == 1 or (network.passable[stop] and distance < network.length[0]):
            _follow(board, layout, tracer, network, stop)
        stop += 1
    network.home = _stop_at(tracer, network, 2 * charter.home)
    network.destination = _stop_at(tracer, network, 2 * charter.destination)


@rule
def _stop_at(tracer: Tracer, network: Network, map_stop: int) -> int:
    stop = tracer.stop[map_stop]
    return stop if stop < network.stops and tracer.map_stop[stop] == map_stop else NONE


@rule
def _add_stop(tracer: Tracer, network: Network, map_stop: int) -> int:
    stop = network.stops
    network.stops += 1
    tracer.map_stop[stop], tracer.stop[map_stop], tracer.followed[stop] = map_stop, stop, 0
    return stop


@rule
def _follow(board: Board, layout: Layout, tracer: Tracer, network: Network, stop: int) -> None:
    """Add every stretch from this stop to one whose stretches are not in yet."""
    tracer.followed[stop] = 1
    map_stop = tracer.map_stop[stop]
    tracer.hex_index[0] = map_stop >> 1
    tracer.untried[0] = stop_exits(board, layout, map_stop >> 1, map_stop & 1)
    depth = 0
    while True:
        untried = tracer.untried[depth]
        if untried == 0 or tracer.overflowed:
            if depth == 0:
                return
            depth -= 1
            tracer.crossed[tracer.hexside[depth]] = 0
            continue
        tracer.untried[depth] = untried & (untried - 1)
        edge = lowest_bit(untried)
        hex_index = board.hexes[tracer.hex_index[depth]].neighbor[edge]
        if hex_index == NONE:
            continue
        hexside = hexside_at(board, tracer.hex_index[depth], edge)
        if tracer.crossed[hexside]:
            continue
        tracer.hexside[depth] = hexside
        entry = edge + 3 if edge < 3 else edge - 3
        if board.hexes[hex_index].kind != PLAIN:
            for index in range(2):
                if stop_exits(board, layout, hex_index, index) >> entry & 1:
                    _add_stretch(tracer, network, stop, 2 * hex_index + index, depth + 1)
        elif layout.tile[hex_index] != NONE:
            tracer.crossed[hexside] = 1
            depth += 1
            tracer.hex_index[depth] = hex_index
            tile = board.tiles[layout.tile[hex_index]]
            tracer.untried[depth] = tile.links[layout.rotation[hex_index], entry]
            tracer.steps += 1
            if tracer.steps > MAX_STEPS:
                tracer.overflowed = 1


@rule
def _add_stretch(tracer: Tracer, network: Network, start: int, map_stop: int, size: int) -> None:
    end = _stop_at(tracer, network, map_stop)
    if end == NONE:
        end = _add_stop(tracer, network, map_stop)
        tracer.distance[end] = tracer.distance[start] + 1
    if tracer.followed[end]:
        return
    stretch = network.stretches
    first = network.first_crossing[stretch]
    if stretch == MAX_STRETCHES or first + size > MAX_CROSSINGS:
        tracer.overflowed = 1
        return
    network.ends[stretch, 0], network.ends[stretch, 1], network.taken[stretch] = start, end, 0
    for index in range(size):
        network.hexside[first + index] = tracer.hexside[index]
    network.first_crossing[stretch + 1] = first + size
    network.stretches += 1
