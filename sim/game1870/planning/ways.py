"""The cheapest ways from a city, over the track that lies and the track that could be laid.

This is Dijkstra's search over the edges at which a train comes into a hex. A way may want two
tiles on one hex, so it is an estimate; best_build/distance.py proves the shortest.
"""

from routes.jit.bits import contains, excluding, lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.game1870.board import Board
from sim.game1870.components import CITY, DOUBLE_TOWN, HEX_COUNT, NONE, OFFBOARD, PLAIN
from sim.game1870.map.layout import can_pass, has_station
from sim.game1870.planning.atlas import EDGES, STOP, Atlas, joined_on, lays_on
from sim.game1870.rules.operating.reach import edge_of, hex_of, point_at
from sim.game1870.state import State

# Effort weighs tiles, terrain, waiting and stops together.
LAY_EFFORT, FAR = 4, 100
_UPGRADE_EFFORT, _DOLLARS_AN_EFFORT = 10, 25
_LONGEST_DETOUR = 6  # hexes, on the way to a destination
_POINTS = 6 * HEX_COUNT
_QUEUE = 8 * _POINTS
_STEP = 256  # each search counts from this much lower, so that nothing needs clearing


class Ways(Record):
    base: int
    limit: int
    label: Ints = ints(_POINTS)  # `base` and the effort
    before: Ints = ints(_POINTS)  # the point before it, or -1 less the hex at which it starts
    is_new: Ints = ints(_POINTS)  # whether the way needs any tile
    opened: Ints = ints(HEX_COUNT)  # `base` and the edges to which new track was tried
    # The queue, as a linked list for each effort.
    first: Ints = ints(FAR + 1)
    queued: int
    point: Ints = ints(_QUEUE)
    following: Ints = ints(_QUEUE)


@rule
def _lay_effort(board: Board, state: State, hex_index: int, waits: bool) -> int:
    land, tile = board.hexes[hex_index], state.layout.tile[hex_index]
    if tile == NONE:
        effort = LAY_EFFORT + land.cost // _DOLLARS_AN_EFFORT + 2 * (land.kind == DOUBLE_TOWN)
        return effort - (land.kind == CITY) + 3 * waits
    return _UPGRADE_EFFORT - 2 * (land.kind == CITY) + 10 * waits


@rule
def _queue(
    board: Board, ways: Ways, hex_index: int, edges: int, effort: int, before: int, is_new: int
) -> None:
    while edges and effort <= ways.limit and ways.queued < _QUEUE - 1:
        edge = lowest_bit(edges)
        edges = excluding(edges, edge)
        point = point_at(board.hexes[hex_index].neighbor[edge], edge + 3 if edge < 3 else edge - 3)
        if ways.base + effort < ways.label[point]:
            ways.label[point], ways.before[point] = ways.base + effort, before
            ways.is_new[point] = is_new
            ways.queued += 1
            ways.point[ways.queued], ways.following[ways.queued] = point, ways.first[effort]
            ways.first[effort] = ways.queued


@rule
def _leave(
    board: Board, state: State, atlas: Atlas, ways: Ways, before: int, effort: int, edges: int
) -> None:
    """Go on from a point, or from a start, by any of these edges."""
    hex_index, entry = (-1 - before, STOP) if before < 0 else (hex_of(before), edge_of(before))
    laid = joined_on(board, state.layout, hex_index, entry)
    if laid & edges:
        is_new = 0 if before < 0 else ways.is_new[before]
        _queue(board, ways, hex_index, laid & edges, effort, before, is_new)
    opened = ways.opened[hex_index] - ways.base
    opened = opened if opened < _STEP else 0
    soon = effort + _lay_effort(board, state, hex_index, False)
    if soon <= ways.limit and opened != board.hexes[hex_index].open_edges:
        lays, edges = lays_on(board, state, atlas, hex_index), edges & ~laid & ~opened
        ways.opened[hex_index] = ways.base + (opened | lays.now[entry] & edges)
        if lays.now[entry] & edges:
            _queue(board, ways, hex_index, lays.now[entry] & edges, soon, before, 1)
        waiting = lays.ever[entry] & ~lays.now[entry] & edges
        if waiting:
            later = effort + _lay_effort(board, state, hex_index, True)
            _queue(board, ways, hex_index, waiting, later, before, 1)


@rule
def begin_search(ways: Ways, limit: int) -> None:
    ways.base, ways.limit, ways.queued = ways.base - _STEP, limit, 0


@rule
def start_at(board: Board, state: State, atlas: Atlas, ways: Ways, city: int, edges: int) -> None:
    _leave(board, state, atlas, ways, -1 - city, 0, edges)


@rule
def search(
    board: Board, state: State, atlas: Atlas, ways: Ways, corporation: int, goal: int, far: bool
) -> None:
    """It ends at a `goal`, unless that is NONE. Without `far`, track that lies is followed only as
    far as the next city."""
    for effort in range(ways.limit + 1):
        while ways.first[effort]:
            at = ways.first[effort]
            point, ways.first[effort] = ways.point[at], ways.following[at]
            if effort > ways.limit or ways.label[point] != ways.base + effort:
                continue
            hex_index, kind = hex_of(point), board.hexes[hex_of(point)].kind
            if hex_index == goal:
                ways.limit = min(ways.limit, effort_to(board, state, atlas, ways, point))
            elif goal != NONE and _detour(board, atlas, corporation, hex_index) > _LONGEST_DETOUR:
                continue
            elif kind == PLAIN:
                _leave(board, state, atlas, ways, point, effort, EDGES)
            elif kind != CITY and kind != OFFBOARD:  # a town uses up a stop, and pays little for it
                _leave(board, state, atlas, ways, point, effort + 3, EDGES)
            elif can_pass(board, state.layout, corporation, hex_index):
                if far or not (
                    has_station(state.layout, corporation, hex_index)
                    or is_laid(board, state, ways, point)
                ):
                    _leave(board, state, atlas, ways, point, effort + 1, EDGES)


@rule
def _detour(board: Board, atlas: Atlas, corporation: int, by: int) -> int:
    home, goal = board.charters[corporation].home, board.charters[corporation].destination
    return atlas.distance[home, by] + atlas.distance[goal, by] - atlas.distance[home, goal]


@rule
def is_laid(board: Board, state: State, ways: Ways, point: int) -> bool:
    """Whether the way to this edge of a city, and into it, needs no tile."""
    joined = joined_on(board, state.layout, hex_of(point), edge_of(point))
    return not ways.is_new[point] and contains(joined, STOP)


@rule
def effort_to(board: Board, state: State, atlas: Atlas, ways: Ways, point: int) -> int:
    """To the city or off-board by way of this edge of it; FAR if the search found none."""
    effort, hex_index, edge = ways.label[point] - ways.base, hex_of(point), edge_of(point)
    if effort >= FAR:
        return FAR
    if contains(joined_on(board, state.layout, hex_index, edge), STOP):
        return effort
    lays = lays_on(board, state, atlas, hex_index)
    if not contains(lays.ever[edge], STOP):
        return FAR
    waits = not contains(lays.now[edge], STOP)
    return min(FAR, effort + _lay_effort(board, state, hex_index, waits))


@rule
def nearest_edge(
    board: Board, state: State, atlas: Atlas, ways: Ways, city: int
) -> tuple[int, int]:
    """The least effort to a city, and the point by which that way comes in."""
    least, nearest = FAR, NONE
    for point in range(point_at(city, 0), point_at(city + 1, 0)):
        if ways.label[point] - ways.base < least:
            effort = effort_to(board, state, atlas, ways, point)
            if effort < least:
                least, nearest = effort, point
    return least, nearest


@rule
def way_to_destination(
    board: Board, state: State, atlas: Atlas, ways: Ways, corporation: int
) -> tuple[int, int]:
    """From its home, as `nearest_edge` gives it."""
    charter = board.charters[corporation]
    begin_search(ways, FAR - 1)
    start_at(board, state, atlas, ways, charter.home, EDGES)
    search(board, state, atlas, ways, corporation, charter.destination, True)
    return nearest_edge(board, state, atlas, ways, charter.destination)
