"""Laying and upgrading tiles, and the bridge's power."""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import NONE, PHASE_1, PLAIN
from sim.game1870.map.layout import Layout, has_station
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating import tiles
from sim.game1870.rules.operating.reach import find_reach, point_at
from sim.game1870.rules.powers import (
    BRIDGE_PRIVATES,
    bridge_refusal,
    is_river_corporation,
    is_unused_bridge,
    operator_owns,
    river_is_closed,
    use_bridge,
)
from sim.game1870.rules.privates import can_buy_private
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import State, operating

LAYS = 2  # an upgrade takes both


@rule
def survey(board: Board, state: State, scratch: Scratch) -> None:
    """Find the operating corporation's reach, which the checks of tiles and stations read."""
    find_reach(board, state.layout, scratch.reach, operating(state), NONE, NONE)


@rule
def tile_refusal(board: Board, state: State, hex_index: int, tile: int) -> int:
    """Whether the tile can go on the hex now, however it is turned."""
    reason = tiles.upgrade_refusal(board, state.layout, hex_index, tile)
    if reason:
        return reason
    if not tiles.is_in_phase(board, state.layout, tile):
        return why.TILE_PHASE
    reason = tiles.placement_refusal(board, hex_index, tile)
    if reason:
        return reason
    return why.LEGAL if state.supply[tile] > 0 else why.NONE_LEFT


@rule
def rotation_refusal(board: Board, state: State, hex_index: int, tile: int, rotation: int) -> int:
    if tiles.exits_off_the_map(board, hex_index, tile, rotation):
        return why.OFF_THE_MAP
    if not tiles.keeps_track(board, state.layout, hex_index, tile, rotation):
        return why.KEEP_TRACK
    if river_is_closed(board, state):
        if tiles.crosses_river(board, hex_index, tile, rotation):
            return why.RIVER
    return why.LEGAL


@rule
def can_use(
    board: Board,
    layout: Layout,
    scratch: Scratch,
    corporation: int,
    hex_index: int,
    tile: int,
    rotation: int,
) -> bool:
    """Any upgrade of a stop adds track to it or raises its value, so reaching it is enough."""
    new, arrivals = board.tiles[tile], scratch.reach.arrivals[hex_index]
    if new.kind != PLAIN:
        return arrivals & new.exits[rotation] != 0 or has_station(layout, corporation, hex_index)
    for edge in range(6):
        if not contains(arrivals, edge):
            continue
        added = new.links[rotation, edge]
        if layout.tile[hex_index] != NONE:
            added &= ~board.tiles[layout.tile[hex_index]].links[layout.rotation[hex_index], edge]
        if added & ~scratch.reach.seen[hex_index]:
            return True
        # The way here may have used the hexside by which the new track leaves.
        for onward in range(6):
            if contains(added, onward):
                find_reach(
                    board, layout, scratch.spare, corporation, NONE, point_at(hex_index, onward)
                )
                if contains(scratch.spare.arrivals[hex_index], edge):
                    return True
    return False


@rule
def is_extra_lay(board: Board, state: State, hex_index: int) -> bool:
    """Whether the bridge would lay this hex free and beside the turn's lays."""
    corporation = operating(state)
    if not is_river_corporation(corporation) or state.corporations[corporation].operated:
        return False
    return hex_index == board.charters[corporation].home and board.hexes[hex_index].mississippi != 0


@rule
def lay_cost(board: Board, state: State, hex_index: int, bridge: bool) -> int:
    if state.layout.tile[hex_index] != NONE or (bridge and is_extra_lay(board, state, hex_index)):
        return 0
    return max(0, board.hexes[hex_index].cost - (board.bridge_discount if bridge else 0))


@rule
def hex_refusal(board: Board, state: State, hex_index: int, bridge: bool) -> int:
    """Whether the corporation may build on the hex in this turn, whatever the tile."""
    corporation, lays = operating(state), state.turn.lays
    is_upgrade = state.layout.tile[hex_index] != NONE
    if bridge:
        reason = bridge_refusal(board, state)
        if reason:
            return reason
        if is_upgrade or not board.hexes[hex_index].mississippi:
            return why.BRIDGE_HEX
    if lays >= (1 if is_upgrade else LAYS) and not (bridge and board.rules.bridge_after_lays):
        return why.LAYS_USED
    if state.turn.bridged_home and hex_index == board.charters[corporation].home:
        return why.BRIDGED_HOME
    if lay_cost(board, state, hex_index, bridge) > state.corporations[corporation].cash:
        return why.CORPORATION_CASH
    return why.LEGAL


@rule
def lay_refusal(
    board: Board,
    state: State,
    scratch: Scratch,
    hex_index: int,
    tile: int,
    rotation: int,
    bridge: bool,
) -> int:
    """Needs a `survey`."""
    reason = (
        hex_refusal(board, state, hex_index, bridge)
        or tile_refusal(board, state, hex_index, tile)
        or rotation_refusal(board, state, hex_index, tile, rotation)
    )
    if reason or can_use(board, state.layout, scratch, operating(state), hex_index, tile, rotation):
        return reason
    return why.NOT_REACHED


@rule
def lay(board: Board, state: State, hex_index: int, tile: int, rotation: int, bridge: bool) -> None:
    layout, cost = state.layout, lay_cost(board, state, hex_index, bridge)
    tell(state, happenings.TILE_LAID, hex_index, tile, rotation, bridge, cost)
    state.corporations[operating(state)].cash -= cost
    state.bank += cost
    if bridge:
        use_bridge(state)
    if bridge and is_extra_lay(board, state, hex_index):
        state.turn.bridged_home = 1
    else:
        state.turn.lays += 1 if layout.tile[hex_index] == NONE else LAYS
    if layout.tile[hex_index] != NONE:
        state.supply[layout.tile[hex_index]] += 1
    state.supply[tile] -= 1
    layout.tile[hex_index], layout.rotation[hex_index] = tile, rotation


@rule
def track_step_is_open(board: Board, state: State) -> bool:
    if state.turn.lays < LAYS:
        return True
    if board.rules.bridge_after_lays:
        for private in BRIDGE_PRIVATES:
            if is_unused_bridge(board, state, private):
                can_buy = state.layout.phase != PHASE_1 and can_buy_private(board, state, private)
                if can_buy or operator_owns(state, private):
                    return True
    return False
