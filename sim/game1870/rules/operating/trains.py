"""Buying and discarding trains, and the phases that they start."""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    DIESEL,
    NONE,
    PHASE_3,
    PHASE_4,
    PHASE_5,
    PRIVATE_COUNT,
    TRAIN_KINDS,
    UNLIMITED,
)
from sim.game1870.map.layout import train_count
from sim.game1870.moves import BANK, POOL
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.reach import has_route
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import CLOSED, State, operating


@rule
def next_train(state: State) -> int:
    for kind in range(TRAIN_KINDS):
        if state.bank_trains[kind]:
            return kind
    return NONE


@rule
def on_sale(state: State, kind: int, source: int) -> bool:
    if source == POOL:
        return state.pool_trains[kind] > 0
    if source != BANK:
        return source != operating(state) and state.layout.trains[source, kind] > 0
    if kind == DIESEL and state.layout.phase >= PHASE_5:
        return state.bank_trains[DIESEL] > 0
    return kind == next_train(state)


@rule
def cheapest_price(board: Board, state: State) -> int:
    """Of the trains in the bank and the pool."""
    lowest = board.trains[next_train(state)].price
    for kind in range(TRAIN_KINDS):
        if state.pool_trains[kind] or (kind == DIESEL and on_sale(state, kind, BANK)):
            lowest = min(lowest, board.trains[kind].price)
    return lowest


@rule
def has_room(board: Board, state: State, corporation: int) -> bool:
    return train_count(state.layout, corporation) < board.phases[state.layout.phase].train_limit


@rule
def must_buy_train(board: Board, state: State, scratch: Scratch) -> bool:
    corporation = operating(state)
    if train_count(state.layout, corporation):
        return False
    return has_route(board, state.layout, scratch.spare, corporation)


@rule
def train_refusal(
    board: Board, state: State, scratch: Scratch, kind: int, source: int, price: int
) -> int:
    railway = state.corporations[operating(state)]
    if not on_sale(state, kind, source):
        return why.NOT_ON_SALE if source == BANK else why.NO_SUCH_TRAIN
    if not has_room(board, state, operating(state)):
        return why.TRAIN_LIMIT
    if source >= 0:
        if price < 1:
            return why.FROM_ONE_DOLLAR
        if state.turn.sold and train_count(state.layout, operating(state)) == 0:
            return why.SOLD_FOR_TRAIN
        return why.CORPORATION_CASH if price > railway.cash else why.LEGAL
    if price != board.trains[kind].price:
        return why.FACE_VALUE
    if price <= railway.cash:
        return why.LEGAL
    if not must_buy_train(board, state, scratch):
        return why.CORPORATION_CASH
    if price > cheapest_price(board, state):
        return why.CHEAPEST_TRAIN
    means = railway.cash + state.players[railway.president].cash
    return why.PLAYER_CASH if price > means else why.LEGAL


@rule
def buy_train(board: Board, state: State, kind: int, source: int, price: int) -> None:
    corporation, layout = operating(state), state.layout
    railway = state.corporations[corporation]
    state.players[railway.president].cash -= max(0, price - railway.cash)
    railway.cash = max(0, railway.cash - price)
    layout.trains[corporation, kind] += 1
    if source >= 0:
        layout.trains[source, kind] -= 1
        state.corporations[source].cash += price
        return
    state.bank += price
    if source == POOL:
        state.pool_trains[kind] -= 1
    elif state.bank_trains[kind] != UNLIMITED:
        state.bank_trains[kind] -= 1
    if kind > layout.phase:
        _start_phase(board, state, kind)


@rule
def trade_in_price(board: Board) -> int:
    return max(0, board.trains[DIESEL].price - board.trade_in_discount)


@rule
def trade_in_refusal(board: Board, state: State, kind: int, source: int) -> int:
    corporation = operating(state)
    if not (PHASE_3 <= kind <= PHASE_5 and on_sale(state, DIESEL, source)):
        return why.NO_TRADE_IN
    if state.layout.trains[corporation, kind] == 0:
        return why.NO_SUCH_TRAIN
    cash = state.corporations[corporation].cash
    return why.CORPORATION_CASH if trade_in_price(board) > cash else why.LEGAL


@rule
def trade_in(board: Board, state: State, kind: int, source: int) -> None:
    discard(board, state, kind, operating(state))
    buy_train(board, state, DIESEL, source, trade_in_price(board))


@rule
def _start_phase(board: Board, state: State, phase: int) -> None:
    layout = state.layout
    layout.phase = phase
    for kind in range(TRAIN_KINDS):
        if board.trains[kind].rusts_in == phase:
            state.pool_trains[kind] = 0
            for corporation in range(CORPORATION_COUNT):
                layout.trains[corporation, kind] = 0
    if phase == PHASE_4:
        for private in range(PRIVATE_COUNT):
            state.private_owner[private] = CLOSED
    if phase == PHASE_5:
        layout.cattle_hex = layout.cattle_owner = layout.port_hex = layout.port_owner = NONE
        layout.port_open = 0
    find_over_train_limit(board, state)


@rule
def find_over_train_limit(board: Board, state: State) -> None:
    state.over_train_limit = 0
    for corporation in range(CORPORATION_COUNT):
        if train_count(state.layout, corporation) > board.phases[state.layout.phase].train_limit:
            state.over_train_limit |= 1 << corporation


@rule
def discarding(state: State) -> int:
    """The corporation that is asked to discard; the others may go before it."""
    return lowest_bit(state.over_train_limit)


@rule
def discard_refusal(state: State, kind: int, corporation: int) -> int:
    if not state.over_train_limit >> corporation & 1:
        return why.WITHIN_TRAIN_LIMIT
    return why.LEGAL if state.layout.trains[corporation, kind] else why.NO_SUCH_TRAIN


@rule
def discard(board: Board, state: State, kind: int, corporation: int) -> None:
    state.layout.trains[corporation, kind] -= 1
    state.pool_trains[kind] += 1
    find_over_train_limit(board, state)


@rule
def trains_step_is_open(board: Board, state: State, scratch: Scratch) -> bool:
    corporation = operating(state)
    cash = state.corporations[corporation].cash
    if cash and has_room(board, state, corporation):
        if cash >= cheapest_price(board, state):
            return True
        for other in range(CORPORATION_COUNT):
            if other != corporation and train_count(state.layout, other):
                return True
    for kind in range(PHASE_3, PHASE_5 + 1 if board.rules.diesels else 0):
        if trade_in_refusal(board, state, kind, BANK) == why.LEGAL:
            return True
    return must_buy_train(board, state, scratch)
