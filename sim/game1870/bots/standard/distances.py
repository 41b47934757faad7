"""Rough distances over the track that lies and the track that could be laid."""

import itertools

from routes.jit.bits import contains, excluding, lowest_bit, set_of
from routes.jit.compiling import rule
from routes.jit.records import Ints
from sim.game1870.board import Board
from sim.game1870.bots.memory import POINTS, Atlas, BotMemory
from sim.game1870.components import (
    BROWN,
    CITY,
    DOUBLE_TOWN,
    HEX_COUNT,
    HEXES,
    NONE,
    OFFBOARD,
    PLAIN,
)
from sim.game1870.map.layout import can_pass, has_station, printed_value, stop_exits
from sim.game1870.rules.legal_moves import successors
from sim.game1870.rules.operating.reach import edge_of, facing, hex_of, onward_edges, point_at
from sim.game1870.rules.operating.track import rotation_refusal
from sim.game1870.rules.powers import river_is_closed
from sim.game1870.rules.rounds import new_state
from sim.game1870.state import State

FAR = 1000
# Effort, in which a yellow tile is 4.
LAY_EFFORT, UPGRADE_EFFORT = 4, 10


def fill_atlas(board: Board, atlas: Atlas) -> None:
    spots = [(ord(name[0]), int(name[1:])) for name in HEXES]
    empty = new_state(board)
    for hex_index, (row, column) in enumerate(spots):
        for other, (other_row, other_column) in enumerate(spots):
            rows, columns = abs(row - other_row), abs(column - other_column)
            atlas.distance[hex_index, other] = rows + max(0, columns - rows) // 2
        atlas.first_tiles[hex_index] = successors(board, empty, hex_index)
        if board.hexes[hex_index].kind in (CITY, OFFBOARD):
            atlas.cities[atlas.city_count] = hex_index
            atlas.city_count += 1
    inland = next(n for n, land in enumerate(board.hexes) if land.open_edges == 0b111111)
    for old, tile in enumerate(board.tiles):
        for turned, new in itertools.product(range(6), range(len(board.tiles))):
            empty.layout.tile[inland], empty.layout.rotation[inland] = old, turned
            for rotation in range(board.tiles[new].turns if contains(tile.upgrades, new) else 0):
                if not rotation_refusal(board, empty, inland, new, rotation):
                    atlas.fits[old, turned, new] |= set_of(rotation)


@rule
def stop_effort(kind: int) -> int:
    """Any stop calls for a longer train, but a city pays for it."""
    return 0 if kind == PLAIN else 1 if kind == CITY else 4


@rule
def city_value(board: Board, state: State, hex_index: int) -> float:
    """What a city or off-board pays, or soon will."""
    return (
        max(20.0, printed_value(board, state.layout, hex_index))
        + 8.0 * board.hexes[hex_index].p_city
    )


@rule
def count_stops(
    board: Board, state: State, memory: BotMemory, corporation: int, source: int, stops: Ints
) -> None:
    """The fewest stops behind a train at each edge or, from one `source`, their least effort."""
    layout, queue, queued = state.layout, memory.survey.queue, 0
    for point in range(POINTS):
        stops[point] = FAR
    for index in range(memory.atlas.city_count):
        hex_index = memory.atlas.cities[index]
        if hex_index == source or (source == NONE and has_station(layout, corporation, hex_index)):
            edges = stop_exits(board, layout, hex_index, 0)
            while edges:
                queue[queued] = point = facing(board, point_at(hex_index, lowest_bit(edges)))
                stops[point] = 1
                queued += 1
                edges &= edges - 1
    done = 0
    while done < queued < len(queue) - 6:
        point = queue[done]
        done += 1
        hex_index = hex_of(point)
        kind = board.hexes[hex_index].kind
        count = stops[point] + (min(1, stop_effort(kind)) if source == NONE else stop_effort(kind))
        edges = onward_edges(board, layout, corporation, hex_index, edge_of(point))
        while edges:
            onward = facing(board, point_at(hex_index, lowest_bit(edges)))
            edges &= edges - 1
            if count < stops[onward]:
                stops[onward], queue[queued] = count, onward
                queued += 1


@rule
def _efforts(
    board: Board, state: State, corporation: int, hex_index: int, edge: int
) -> tuple[int, int]:
    """The edges already joined to this one, and the effort of joining any other."""
    layout, land = state.layout, board.hexes[hex_index]
    if layout.tile[hex_index] == NONE:
        effort = LAY_EFFORT + land.cost // 25 + 4 * (land.kind == DOUBLE_TOWN)
        return 0, effort + 3 * (land.banks[0] != 0 and river_is_closed(board, state))
    tile = board.tiles[layout.tile[hex_index]]
    joined = onward_edges(board, layout, corporation, hex_index, edge)
    if tile.color >= BROWN or tile.kind == DOUBLE_TOWN:
        return joined, FAR
    waits = tile.color >= board.phases[layout.phase].color
    effort = UPGRADE_EFFORT + 10 * waits
    # A plain upgrade must keep the old track, so it fits less often.
    return joined, effort + 5 * tile.color * (tile.kind == PLAIN)


@rule
def measure_destination(board: Board, state: State, memory: BotMemory, corporation: int) -> None:
    """The effort from each edge to the destination. Needs `from_home`."""
    survey, layout = memory.survey, state.layout
    effort, queue, queued = survey.to_destination, survey.queue, 0
    home, target = board.charters[corporation].home, board.charters[corporation].destination
    for point in range(POINTS):
        effort[point] = FAR
    exits = stop_exits(board, layout, target, 0)
    for edge in range(6):
        if contains(board.hexes[target].open_edges, edge):
            missing = LAY_EFFORT if exits == 0 else UPGRADE_EFFORT
            effort[point_at(target, edge)] = 0 if contains(exits, edge) else missing
            queue[queued] = point_at(target, edge)
            queued += 1
    detour = memory.atlas.distance[home, target] + 4
    best, done = FAR, 0
    while done < queued < len(queue) - 6:
        point = queue[done]
        done += 1
        so_far = effort[point]
        best = min(best, so_far + survey.from_home[point])
        back = facing(board, point)
        hex_index, land = hex_of(back), board.hexes[hex_of(back)]
        if so_far >= best or hex_index == target or hex_index == home or land.kind == OFFBOARD:
            continue
        if (
            memory.atlas.distance[home, hex_index] + memory.atlas.distance[hex_index, target]
            > detour
        ):
            continue
        if not can_pass(board, layout, corporation, hex_index):
            continue
        joined, extra = _efforts(board, state, corporation, hex_index, edge_of(back))
        so_far += stop_effort(land.kind)
        edges = excluding(land.open_edges, edge_of(back))
        while edges:
            edge = lowest_bit(edges)
            edges &= edges - 1
            total = so_far if contains(joined, edge) else so_far + extra
            if total < effort[point_at(hex_index, edge)]:
                queue[queued] = point_at(hex_index, edge)
                effort[queue[queued]] = total
                queued += 1
    for edge in range(6):
        if contains(board.hexes[home].open_edges, edge):
            extra = LAY_EFFORT if layout.tile[home] == NONE else UPGRADE_EFFORT
            best = min(
                best, effort[facing(board, point_at(home, edge))] + extra + stop_effort(CITY)
            )
    survey.best_effort = best


@rule
def is_reached(
    board: Board, state: State, memory: BotMemory, corporation: int, hex_index: int
) -> bool:
    exits = stop_exits(board, state.layout, hex_index, 0)
    if memory.scratch.reach.arrivals[hex_index] & exits:
        return True
    return has_station(state.layout, corporation, hex_index)


@rule
def _lays_to(board: Board, state: State, memory: BotMemory, hex_index: int, city: int) -> float:
    """About how many tiles would join a hex to a city."""
    layout, land = state.layout, board.hexes[city]
    exits = stop_exits(board, layout, city, 0)
    lays = float(memory.atlas.distance[hex_index, city])
    if exits == 0:
        return lays + 1.0 + land.cost / 80
    can_upgrade = land.kind == CITY and board.tiles[layout.tile[city]].upgrades != 0
    if can_upgrade and board.tiles[layout.tile[city]].color < board.phases[layout.phase].color:
        lays += 1.5
    else:
        lays += 6.0
    while exits:
        outside = land.neighbor[lowest_bit(exits)]
        exits &= exits - 1
        if layout.tile[outside] == NONE:
            lays = min(lays, memory.atlas.distance[hex_index, outside] + 1.0)
    return lays


@rule
def pull(board: Board, state: State, memory: BotMemory, corporation: int, hex_index: int) -> float:
    """How much track into this hex promises, by the nearest good city not yet reached."""
    if memory.survey.pull[hex_index] < 0:
        best = 0.0
        for index in range(memory.atlas.city_count):
            city = memory.atlas.cities[index]
            if memory.atlas.distance[hex_index, city] > 4:
                continue
            if not is_reached(board, state, memory, corporation, city):
                lays = _lays_to(board, state, memory, hex_index, city)
                best = max(best, city_value(board, state, city) / (1.0 + 0.3 * lays * lays))
        memory.survey.pull[hex_index] = best
    return memory.survey.pull[hex_index]


@rule
def forget_pulls(memory: BotMemory) -> None:
    for hex_index in range(HEX_COUNT):
        memory.survey.pull[hex_index] = -1.0
