"""Privates after the auction: their income, their sale, the cattle and the port."""

from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.components import BRIDGE, CATTLE, MP, NONE, PHASE_1, PORT, PRIVATE_COUNT, SSW
from sim.game1870.rules import reasons as why
from sim.game1870.rules.stock.buying_and_selling import note_action
from sim.game1870.state import (
    BOUGHT_PRIVATE,
    CLOSED,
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
            state.corporations[owner - CORPORATION_OWNER].cash += from_bank(state, revenue)
        elif is_player(owner):
            state.players[owner].cash += from_bank(state, revenue)


@rule
def is_river_corporation(corporation: int) -> bool:
    return corporation == MP or corporation == SSW


@rule
def river_is_closed(state: State) -> bool:
    """No track crosses the Mississippi while a player owns the bridge."""
    return is_player(state.private_owner[BRIDGE])


@rule
def lowest_price(board: Board, state: State, private: int) -> int:
    """A player pays at least $1, and a corporation half of face value."""
    return 1 if state.round == STOCK_ROUND else (board.privates[private].price + 1) // 2


@rule
def highest_price(board: Board, state: State, private: int) -> int:
    """The most that the rules and the buyer's cash allow."""
    if state.round == STOCK_ROUND:
        return state.players[state.seat].cash
    return min(price_cap(board, state, private), state.corporations[operating(state)].cash)


@rule
def price_cap(board: Board, state: State, private: int) -> int:
    """A corporation pays up to twice face value, but for the bridge in phase 1 only face."""
    return board.privates[private].price * (1 if state.layout.phase == PHASE_1 else 2)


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
        private == BRIDGE and is_river_corporation(corporation)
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
    state.players[state.private_owner[private]].cash += price
    if state.round == STOCK_ROUND:
        state.players[state.seat].cash -= price
        state.private_owner[private] = state.seat
        note_action(state, BOUGHT_PRIVATE)
    else:
        state.corporations[operating(state)].cash -= price
        state.private_owner[private] = CORPORATION_OWNER + operating(state)


@rule
def operator_owns(state: State, private: int) -> bool:
    return state.private_owner[private] == CORPORATION_OWNER + operating(state)


@rule
def can_place_cattle(state: State) -> bool:
    return operator_owns(state, CATTLE) and state.layout.cattle_hex == NONE


@rule
def can_place_port(state: State) -> bool:
    return operator_owns(state, PORT) and state.layout.port_hex == NONE


@rule
def cattle_refusal(board: Board, state: State, hex_index: int) -> int:
    if not operator_owns(state, CATTLE):
        return why.NOT_THE_OWNER
    if state.layout.cattle_hex != NONE:
        return why.POWER_USED
    return why.LEGAL if board.hexes[hex_index].cattle else why.NOT_A_CATTLE_HEX


@rule
def place_cattle(state: State, hex_index: int) -> None:
    state.layout.cattle_hex, state.layout.cattle_owner = hex_index, operating(state)


@rule
def port_refusal(board: Board, state: State, hex_index: int) -> int:
    if not operator_owns(state, PORT):
        return why.NOT_THE_OWNER
    if state.layout.port_hex != NONE:
        return why.POWER_USED
    return why.LEGAL if board.hexes[hex_index].port else why.NOT_A_PORT_HEX


@rule
def place_port(state: State, hex_index: int) -> None:
    """A port is placed open; closing it is a move of its own, which may follow at once."""
    layout = state.layout
    layout.port_hex, layout.port_owner, layout.port_open = hex_index, operating(state), 1


@rule
def close_port_refusal(state: State) -> int:
    if not operator_owns(state, PORT):
        return why.NOT_THE_OWNER
    return why.LEGAL if state.layout.port_open else why.PORT_NOT_OPEN


@rule
def close_port(state: State) -> None:
    state.layout.port_open = 0
    state.private_owner[PORT] = CLOSED


@rule
def privates_step_is_open(board: Board, state: State) -> bool:
    corporation = operating(state)
    if operator_owns(state, PORT) or can_place_cattle(state):
        return True
    if board.rules.waits_as_online and state.layout.phase == PHASE_1:
        cash = state.corporations[corporation].cash
        return is_river_corporation(corporation) and cash >= lowest_price(board, state, BRIDGE)
    return can_buy_any_private(board, state)
