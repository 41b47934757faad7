"""Buying and discarding trains, and the phases that they start."""

from routes.jit.bits import contains, including, lowest_bit
from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    DIESEL,
    NONE,
    PHASE_5,
    PRIVATE_COUNT,
    TRAIN_4,
    TRAIN_5,
    TRAIN_6,
    TRAIN_KINDS,
    UNLIMITED,
)
from sim.game1870.map.layout import clear_tokens, train_count
from sim.game1870.moves import BANK, POOL, is_bank_or_pool
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.reach import has_route
from sim.game1870.rules.powers import TOKENS_LEAVE_IN
from sim.game1870.rules.privates import has_closed_by
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import CLOSED, State, operating

DIESELS_FROM = PHASE_5
TRADED_IN = (TRAIN_4, TRAIN_5, TRAIN_6)  # what can be given for a diesel


@rule
def phase_of(kind: int) -> int:
    """The phase that the first train of this kind starts; they are numbered alike."""
    return kind


@rule
def first_train_of(phase: int) -> int:
    return phase


@rule
def rusted_by(board: Board, kind: int) -> int:
    """The kind of train whose first purchase rusts this one, or NONE."""
    phase = board.trains[kind].rusts_in
    return NONE if phase == NONE else first_train_of(phase)


@rule
def starts_phase(state: State, kind: int) -> bool:
    return phase_of(kind) > state.layout.phase


@rule
def closes_private(board: Board, state: State, kind: int, private: int) -> bool:
    """Whether buying a train of this kind now would close the private."""
    return starts_phase(state, kind) and has_closed_by(board, private, phase_of(kind))


@rule
def has_rusted_by(board: Board, kind: int, phase: int) -> bool:
    rusts_in = board.trains[kind].rusts_in
    return rusts_in != NONE and rusts_in <= phase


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
    if kind == DIESEL and state.layout.phase >= DIESELS_FROM:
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
    if not is_bank_or_pool(source):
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
    from_president = max(0, price - railway.cash)
    tell(state, happenings.TRAIN_BOUGHT, kind, source, price, from_president)
    state.players[railway.president].cash -= from_president
    railway.cash -= price - from_president
    layout.trains[corporation, kind] += 1
    if not is_bank_or_pool(source):
        layout.trains[source, kind] -= 1
        state.corporations[source].cash += price
        return
    state.bank += price
    if source == POOL:
        state.pool_trains[kind] -= 1
    elif state.bank_trains[kind] != UNLIMITED:
        state.bank_trains[kind] -= 1
    if starts_phase(state, kind):
        start_phase(board, state, phase_of(kind))


@rule
def trade_in_price(board: Board) -> int:
    return max(0, board.trains[DIESEL].price - board.trade_in_discount)


@rule
def trade_in_refusal(board: Board, state: State, kind: int, source: int) -> int:
    corporation = operating(state)
    if not (kind in TRADED_IN and on_sale(state, DIESEL, source)):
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
def start_phase(board: Board, state: State, phase: int) -> None:
    layout = state.layout
    tell(state, happenings.PHASE_BEGINS, phase)
    layout.phase = phase
    for kind in range(TRAIN_KINDS):
        if board.trains[kind].rusts_in == phase:
            tell(state, happenings.TRAINS_RUST, kind)
            state.bank_trains[kind] = state.pool_trains[kind] = 0
            for corporation in range(CORPORATION_COUNT):
                layout.trains[corporation, kind] = 0
    for private in range(PRIVATE_COUNT):
        if has_closed_by(board, private, phase):
            tell(state, happenings.PRIVATE_CLOSES, private)
            state.private_owner[private] = CLOSED
    if phase == TOKENS_LEAVE_IN:
        tell(state, happenings.TOKENS_LEAVE)
        clear_tokens(layout)
    find_over_train_limit(board, state)


@rule
def find_over_train_limit(board: Board, state: State) -> None:
    state.over_train_limit = 0
    for corporation in range(CORPORATION_COUNT):
        if train_count(state.layout, corporation) > board.phases[state.layout.phase].train_limit:
            state.over_train_limit = including(state.over_train_limit, corporation)


@rule
def discarding(state: State) -> int:
    """The corporation that is asked to discard; the others may go before it."""
    return lowest_bit(state.over_train_limit)


@rule
def discard_refusal(state: State, kind: int, corporation: int) -> int:
    if not contains(state.over_train_limit, corporation):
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
    if board.rules.diesels:
        for kind in TRADED_IN:
            if trade_in_refusal(board, state, kind, BANK) == why.LEGAL:
                return True
    return must_buy_train(board, state, scratch)
