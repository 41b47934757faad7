"""Connection runs: finding them, the destination token, and their dividend."""

from routes.jit.bits import contains, including
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, NONE
from sim.game1870.map.best_run import can_connect
from sim.game1870.map.layout import has_station, train_count
from sim.game1870.moves import EVERYONE, NO_ONE, ON_MAP, PAYOUT
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.dividends import share_out
from sim.game1870.rules.operating.reach import find_reach, reaches_stop
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock.market import reorder_waiting, sort_by_price
from sim.game1870.state import (
    CONNECTION_RUN_STEP,
    DESTINATION_STEP,
    OPENING_CHECK,
    State,
    operating,
)


@rule
def is_connectable(board: Board, state: State, scratch: Scratch, corporation: int) -> bool:
    layout, charter = state.layout, board.charters[corporation]
    if state.corporations[corporation].connected or train_count(layout, corporation) == 0:
        return False
    find_reach(board, layout, scratch.spare, corporation, charter.home, NONE)
    if not reaches_stop(board, layout, scratch.spare, charter.destination):
        return False
    if board.rules.connection_ignores_length:
        return True
    return can_connect(board, layout, scratch.routes, corporation)


@rule
def check_refusal(board: Board, state: State, scratch: Scratch, named: int) -> int:
    if named == EVERYONE:
        return why.LEGAL
    for corporation in range(CORPORATION_COUNT):
        if contains(named, corporation) and not is_connectable(board, state, scratch, corporation):
            return why.NOT_CONNECTED
    return why.LEGAL


@rule
def _queue_if_due(
    board: Board, state: State, scratch: Scratch, named: int, corporation: int
) -> None:
    if contains(named, corporation) and is_connectable(board, state, scratch, corporation):
        state.connecting[state.connecting_count] = corporation
        state.connecting_count += 1


@rule
def check_connections(board: Board, state: State, scratch: Scratch, named: int) -> None:
    """Queue the connection runs that are due, of everyone or of the corporations named."""
    if named == EVERYONE and state.turn.step == OPENING_CHECK and state.order_index:
        # The last turn ended with a check, unless its corporation closed.
        closed = state.corporations[state.order[state.order_index - 1]].closed
        named = EVERYONE if closed and not board.rules.waits_as_online else NO_ONE
    _queue_if_due(board, state, scratch, named, operating(state))
    for index in range(state.order_length):
        if index != state.order_index:
            _queue_if_due(board, state, scratch, named, state.order[index])
    if not board.rules.connection_compulsory:
        sort_by_price(board, state, state.connecting, 0, state.connecting_count)
    state.connection_step = DESTINATION_STEP
    state.turn.step += 1


@rule
def destination_refusal(board: Board, state: State, choice: int) -> int:
    corporation = state.connecting[0]
    there = has_station(state.layout, corporation, board.charters[corporation].destination)
    return why.MUST_KEEP_TOKEN if there and choice == ON_MAP else why.LEGAL


@rule
def use_destination_token(board: Board, state: State, choice: int) -> None:
    corporation = state.connecting[0]
    state.corporations[corporation].connected = 1
    if choice == ON_MAP:
        tokens, destination = (
            state.layout.destination_tokens,
            board.charters[corporation].destination,
        )
        tokens[destination] = including(tokens[destination], corporation)
    else:
        state.corporations[corporation].spare_station = 1
    state.connection_step = CONNECTION_RUN_STEP


@rule
def pay_connection_dividend(board: Board, state: State, choice: int) -> None:
    share_out(board, state, state.connecting[0], state.connection_revenue, choice, True)
    if choice == PAYOUT and not board.rules.connection_keeps_order:
        reorder_waiting(board, state)


@rule
def next_connection(board: Board, state: State, scratch: Scratch) -> None:
    """Under `station_wars` the token just placed can block a run that was due."""
    state.connection_step, state.connection_revenue = DESTINATION_STEP, 0
    kept = 0
    for index in range(1, state.connecting_count):
        if is_connectable(board, state, scratch, state.connecting[index]):
            state.connecting[kept] = state.connecting[index]
            kept += 1
    state.connecting_count = kept
