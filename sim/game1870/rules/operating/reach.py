"""Where a corporation's track leads, exactly: no reversing, and no hexside used twice.

A plain flood fill would go round a loop and back over the hexside that it came by. Seen as a
graph of hex edges, in which each edge is paired with the one that faces it, a legal line of track
is an alternating path, so Edmonds' blossom search finds them all in near-linear time.
"""

from routes.jit.bits import contains, excluding, lowest_bit, set_of
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.game1870.board import Board, opposite
from sim.game1870.components import HEX_COUNT, NONE, PLAIN
from sim.game1870.map.layout import Layout, can_pass, has_station, stop_exits

_ROOT = 6 * HEX_COUNT  # stands for the stations; every other point is an edge of a hex


class Reach(Record):
    count: int
    hexes: Ints = ints(HEX_COUNT)  # the first `count`: the stations, and the hexes arrived at
    listed: Ints = ints(HEX_COUNT)
    arrivals: Ints = ints(HEX_COUNT)  # the edges by which a train can come into the hex
    seen: Ints = ints(HEX_COUNT)  # those, and the edges by which one can leave
    queue: Ints = ints(_ROOT)
    queued: int
    parent: Ints = ints(_ROOT + 1)
    base: Ints = ints(_ROOT + 1)
    mark: Ints = ints(_ROOT + 1)
    stamp: int


@rule
def point_at(hex_index: int, edge: int) -> int:
    """An edge of a hex as one number."""
    return hex_index * 6 + edge


@rule
def hex_of(point: int) -> int:
    return point // 6


@rule
def edge_of(point: int) -> int:
    return point % 6


@rule
def facing(board: Board, point: int) -> int:
    """The same hexside, seen from the neighbor."""
    edge = edge_of(point)
    return point_at(board.hexes[hex_of(point)].neighbor[edge], opposite(edge))


@rule
def _list(reach: Reach, hex_index: int) -> None:
    if not reach.listed[hex_index]:
        reach.listed[hex_index] = 1
        reach.hexes[reach.count] = hex_index
        reach.count += 1


@rule
def _arrive(reach: Reach, point: int) -> None:
    reach.arrivals[hex_of(point)] |= set_of(edge_of(point))
    reach.queue[reach.queued] = point
    reach.queued += 1


@rule
def _base(reach: Reach, point: int) -> int:
    while reach.base[point] != point:
        point = reach.base[point]
    return point


@rule
def _close_loop(board: Board, reach: Reach, one: int, other: int) -> None:
    """Two lines meet head on, so all the track since they parted can be run both ways."""
    reach.stamp += 1
    at = one
    while at != _ROOT:
        reach.mark[at] = reach.stamp
        at = _base(reach, reach.parent[facing(board, at)])
    parting = other
    while parting != _ROOT and reach.mark[parting] != reach.stamp:
        parting = _base(reach, reach.parent[facing(board, parting)])
    for at in (one, other):
        while at != parting:
            back = facing(board, at)
            reach.base[at] = reach.base[back] = parting
            _arrive(reach, back)
            at = _base(reach, reach.parent[back])


@rule
def _leave(
    board: Board, reach: Reach, origin: int, hex_index: int, edges: int, banned: int
) -> None:
    while edges:
        edge = lowest_bit(edges)
        edges = excluding(edges, edge)
        point = point_at(hex_index, edge)
        if contains(reach.arrivals[hex_index], edge):
            one, other = _base(reach, origin), _base(reach, point)
            if one != other:
                _close_loop(board, reach, one, other)
        elif not contains(reach.seen[hex_index], edge):
            across = facing(board, point)
            if point != banned and across != banned:
                reach.seen[hex_index] |= set_of(edge)
                reach.seen[hex_of(across)] |= set_of(edge_of(across))
                reach.parent[point], reach.base[point], reach.base[across] = origin, point, across
                _list(reach, hex_of(across))
                _arrive(reach, across)


@rule
def onward_edges(board: Board, layout: Layout, corporation: int, hex_index: int, edge: int) -> int:
    """The edges by which a train that comes in by this one can go on."""
    if layout.tile[hex_index] == NONE:
        return 0
    tile, rotation = board.tiles[layout.tile[hex_index]], layout.rotation[hex_index]
    if tile.kind == PLAIN:
        return tile.links[rotation, edge]
    exits = tile.stop_exits[rotation, 0]
    if not contains(exits, edge):
        exits = tile.stop_exits[rotation, 1]
    if contains(exits, edge) and can_pass(board, layout, corporation, hex_index):
        return excluding(exits, edge)
    return 0


@rule
def find_reach(
    board: Board, layout: Layout, reach: Reach, corporation: int, source: int, banned: int
) -> None:
    """From the station on `source`, or all with NONE; never across the `banned` point."""
    for index in range(reach.count):
        hex_index = reach.hexes[index]
        reach.listed[hex_index] = reach.arrivals[hex_index] = reach.seen[hex_index] = 0
    reach.count = reach.queued = 0
    reach.base[_ROOT] = _ROOT
    first, last = (0, HEX_COUNT) if source == NONE else (source, source + 1)
    stations, tokens = layout.stations, layout.destination_tokens
    for hex_index in range(first, last):
        owners = stations[hex_index] | tokens[hex_index]
        if owners and contains(owners, corporation):
            _list(reach, hex_index)
            _leave(board, reach, _ROOT, hex_index, stop_exits(board, layout, hex_index, 0), banned)
    done = 0
    while done < reach.queued:
        point = reach.queue[done]
        done += 1
        hex_index = hex_of(point)
        edges = onward_edges(board, layout, corporation, hex_index, edge_of(point))
        _leave(board, reach, point, hex_index, edges, banned)


@rule
def reaches_stop(board: Board, layout: Layout, reach: Reach, hex_index: int) -> bool:
    exits = stop_exits(board, layout, hex_index, 0) | stop_exits(board, layout, hex_index, 1)
    return reach.arrivals[hex_index] & exits != 0


@rule
def has_route(board: Board, layout: Layout, reach: Reach, corporation: int) -> bool:
    for source in range(HEX_COUNT):
        if has_station(layout, corporation, source):
            find_reach(board, layout, reach, corporation, source, NONE)
            for index in range(1, reach.count):
                if reaches_stop(board, layout, reach, reach.hexes[index]):
                    return True
    return False
