"""Placing stations."""

from routes.jit.bits import including
from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, NONE
from sim.game1870.map.layout import free_slots, has_station
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.reach import reaches_stop
from sim.game1870.rules.operating.track import survey
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import State, operating

SPARE_STATION_COST = 100


@rule
def station_cost(board: Board, state: State, corporation: int) -> int:
    """The price of its next station, or NONE. A kept destination token is used last."""
    railway, charter = state.corporations[corporation], board.charters[corporation]
    if railway.stations_placed < charter.stations:
        return charter.station_costs[railway.stations_placed]
    return SPARE_STATION_COST if railway.spare_station else NONE


@rule
def _supply_refusal(board: Board, state: State) -> int:
    cost = station_cost(board, state, operating(state))
    if cost == NONE:
        return why.NO_STATION_LEFT
    return why.CORPORATION_CASH if cost > state.corporations[operating(state)].cash else why.LEGAL


@rule
def slot_refusal(board: Board, state: State, corporation: int, hex_index: int) -> int:
    if has_station(state.layout, corporation, hex_index):
        return why.HAS_STATION
    free = free_slots(board, state.layout, hex_index)
    if free <= 0:
        return why.NO_SLOT
    for other in range(CORPORATION_COUNT):
        railway = state.corporations[other]
        if board.charters[other].home == hex_index:
            if not (railway.stations_placed or railway.closed):
                free -= 1
    return why.LEGAL if free > 0 else why.RESERVED_SLOT


@rule
def station_refusal(board: Board, state: State, scratch: Scratch, hex_index: int) -> int:
    """Needs a `survey`."""
    reason = slot_refusal(board, state, operating(state), hex_index)
    reason = reason or _supply_refusal(board, state)
    if reason or reaches_stop(board, state.layout, scratch.reach, hex_index):
        return reason
    return why.CITY_NOT_REACHED


@rule
def place_station(board: Board, state: State, hex_index: int) -> None:
    corporation = operating(state)
    railway, cost = state.corporations[corporation], station_cost(board, state, corporation)
    tell(state, happenings.STATION_PLACED, hex_index, cost)
    railway.cash -= cost
    state.bank += cost
    if railway.stations_placed >= board.charters[corporation].stations:
        railway.spare_station = 0
    railway.stations_placed += 1
    state.layout.stations[hex_index] = including(state.layout.stations[hex_index], corporation)


@rule
def station_step_is_open(board: Board, state: State, scratch: Scratch) -> bool:
    if _supply_refusal(board, state):
        return False
    survey(board, state, scratch)
    for index in range(scratch.reach.count):
        if station_refusal(board, state, scratch, scratch.reach.hexes[index]) == why.LEGAL:
            return True
    return False
