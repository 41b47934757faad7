"""Privates after the auction: their income, their sale and their closing."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import BRIDGE, NONE, PHASE_1, PRIVATE_COUNT
from sim.game1870.rules import reasons as why
from sim.game1870.rules.powers import can_use_any_token, is_bridge, is_river_corporation
from sim.game1870.rules.stock.buying_and_selling import note_action
from sim.game1870.state import (
    BOUGHT_PRIVATE,
    CORPORATION_OWNER,
    PURCHASES,
    STOCK_ROUND,
    State,
    from_bank,
    has_done,
    is_player,
    operating,
)


@rule
def pay_income(board: Board, state: State) -> None:
    for private in range(PRIVATE_COUNT):
        owner, revenue = state.private_owner[private], board.privates[private].revenue
        if owner >= CORPORATION_OWNER:
            tell(state, happenings.PRIVATE_PAYS, private, revenue)
            state.corporations[owner - CORPORATION_OWNER].cash += from_bank(state, revenue)
        elif is_player(owner):
            tell(state, happenings.PRIVATE_PAYS, private, revenue)
            state.players[owner].cash += from_bank(state, revenue)


@rule
def lowest_price(board: Board, state: State, private: int) -> int:
    return 1 if state.round == STOCK_ROUND else board.privates[private].resale_low


@rule
def highest_price(board: Board, state: State, private: int) -> int:
    """The most that the rules and the buyer's cash allow."""
    if state.round == STOCK_ROUND:
        return state.players[state.seat].cash
    return min(price_cap(board, state, private), state.corporations[operating(state)].cash)


@rule
def price_cap(board: Board, state: State, private: int) -> int:
    """The most that a corporation may pay. For the bridge in phase 1 that is only face value."""
    data = board.privates[private]
    return min(data.price, data.resale_high) if state.layout.phase == PHASE_1 else data.resale_high


@rule
def private_refusal(board: Board, state: State, private: int, price: int) -> int:
    owner = state.private_owner[private]
    if not is_player(owner):
        return why.NOT_A_PLAYERS
    if state.round == STOCK_ROUND:
        if state.layout.phase == PHASE_1:
            return why.PRIVATES_PHASE
        if owner == state.seat:
            return why.OWN_PRIVATE
        if has_done(state, PURCHASES):
            return why.ONE_PURCHASE
        if price < 1:
            return why.FROM_ONE_DOLLAR
        return why.PLAYER_CASH if price > state.players[state.seat].cash else why.LEGAL
    corporation = operating(state)
    if state.layout.phase == PHASE_1 and not (
        is_bridge(board, private) and is_river_corporation(corporation)
    ):
        return why.PRIVATES_PHASE
    if not lowest_price(board, state, private) <= price <= price_cap(board, state, private):
        return why.PRIVATE_PRICE
    return why.CORPORATION_CASH if price > state.corporations[corporation].cash else why.LEGAL


@rule
def can_buy_private(board: Board, state: State, private: int) -> bool:
    return private_refusal(board, state, private, lowest_price(board, state, private)) == why.LEGAL


@rule
def can_buy_any_private(board: Board, state: State) -> bool:
    for private in range(PRIVATE_COUNT):
        if is_player(state.private_owner[private]) and can_buy_private(board, state, private):
            return True
    return False


@rule
def buy_private(state: State, private: int, price: int) -> None:
    tell(state, happenings.PRIVATE_BOUGHT, private, price)
    state.players[state.private_owner[private]].cash += price
    if state.round == STOCK_ROUND:
        state.players[state.seat].cash -= price
        state.private_owner[private] = state.seat
        note_action(state, BOUGHT_PRIVATE)
    else:
        state.corporations[operating(state)].cash -= price
        state.private_owner[private] = CORPORATION_OWNER + operating(state)


@rule
def has_closed_by(board: Board, private: int, phase: int) -> bool:
    closes_in = board.privates[private].closes_in
    return closes_in != NONE and closes_in <= phase


@rule
def privates_step_is_open(board: Board, state: State) -> bool:
    corporation = operating(state)
    if can_use_any_token(board, state):
        return True
    if board.rules.waits_as_online and state.layout.phase == PHASE_1:
        cash = state.corporations[corporation].cash
        if is_river_corporation(corporation) and cash >= lowest_price(board, state, BRIDGE):
            return True
    return can_buy_any_private(board, state)
