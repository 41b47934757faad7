"""The privates' powers: the bridge, the cattle and the port.

A variant's new private can be a second of any of them, so each rule names the private.
"""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import BRIDGE, CATTLE, MP, NEW_PRIVATE, NONE, PHASE_5, PORT, SSW
from sim.game1870.map.layout import TOKEN_PRIVATES, set_token, token_of
from sim.game1870.moves import WITH_NEW
from sim.game1870.rules import reasons as why
from sim.game1870.state import CLOSED, CORPORATION_OWNER, State, is_player, operating

TOKENS_LEAVE_IN = PHASE_5
BRIDGE_PRIVATES = (BRIDGE, NEW_PRIVATE)


@rule
def operator_owns(state: State, private: int) -> bool:
    return state.private_owner[private] == CORPORATION_OWNER + operating(state)


@rule
def is_river_corporation(corporation: int) -> bool:
    return corporation == MP or corporation == SSW


@rule
def is_bridge(board: Board, private: int) -> bool:
    return board.privates[private].power == BRIDGE


@rule
def river_is_closed(board: Board, state: State) -> bool:
    """No track crosses the Mississippi while a player owns a bridge."""
    for private in BRIDGE_PRIVATES:
        if is_player(state.private_owner[private]) and is_bridge(board, private):
            return True
    return False


@rule
def is_unused_bridge(board: Board, state: State, private: int) -> bool:
    used = state.bridge_used if private == BRIDGE else state.new_bridge_used
    return is_bridge(board, private) and not used


@rule
def bridge_refusal(board: Board, state: State) -> int:
    """Whether the operating corporation has a bridge's lay left."""
    reason = why.NOT_THE_OWNER
    for private in BRIDGE_PRIVATES:
        if operator_owns(state, private) and is_bridge(board, private):
            if is_unused_bridge(board, state, private):
                return why.LEGAL
            reason = why.POWER_USED
    return reason


@rule
def next_bridge(state: State) -> int:
    """The private that a legal lay with a bridge uses."""
    return BRIDGE if operator_owns(state, BRIDGE) and not state.bridge_used else NEW_PRIVATE


@rule
def use_bridge(state: State) -> None:
    if next_bridge(state) == BRIDGE:
        state.bridge_used = 1
    else:
        state.new_bridge_used = 1


@rule
def private_used(power: int, which: int) -> int:
    """The private whose token a move places or closes."""
    return NEW_PRIVATE if which == WITH_NEW else power


@rule
def which_token(private: int) -> int:
    """The `which` of a move with this private's token."""
    return WITH_NEW if private == NEW_PRIVATE else 0


@rule
def _holds(board: Board, state: State, private: int, power: int) -> bool:
    return operator_owns(state, private) and board.privates[private].power == power


@rule
def _token_refusal(board: Board, state: State, private: int, power: int) -> int:
    if not _holds(board, state, private, power):
        return why.NOT_THE_OWNER
    if state.layout.phase >= TOKENS_LEAVE_IN:
        return why.TOKENS_GONE
    hex_index, _, _ = token_of(state.layout, private)
    return why.LEGAL if hex_index == NONE else why.POWER_USED


@rule
def can_place_token(board: Board, state: State, private: int) -> bool:
    power = board.privates[private].power
    return (power == CATTLE or power == PORT) and not _token_refusal(board, state, private, power)


@rule
def takes_token(board: Board, hex_index: int, power: int) -> bool:
    return (board.hexes[hex_index].port if power == PORT else board.hexes[hex_index].cattle) != 0


@rule
def token_refusal(board: Board, state: State, power: int, which: int, hex_index: int) -> int:
    reason = _token_refusal(board, state, private_used(power, which), power)
    if reason or takes_token(board, hex_index, power):
        return reason
    return why.NOT_A_PORT_HEX if power == PORT else why.NOT_A_CATTLE_HEX


@rule
def place_token(state: State, power: int, which: int, hex_index: int) -> None:
    """A port is placed open; closing it is a move of its own, which may follow at once."""
    is_open = 1 if power == PORT else 0
    set_token(state.layout, private_used(power, which), hex_index, operating(state), is_open)


@rule
def close_port_refusal(board: Board, state: State, private: int) -> int:
    if not _holds(board, state, private, PORT):
        return why.NOT_THE_OWNER
    _, _, is_open = token_of(state.layout, private)
    return why.LEGAL if is_open else why.PORT_NOT_OPEN


@rule
def close_port(state: State, private: int) -> None:
    hex_index, owner, _ = token_of(state.layout, private)
    set_token(state.layout, private, hex_index, owner, 0)
    tell(state, happenings.PRIVATE_CLOSES, private)
    state.private_owner[private] = CLOSED


@rule
def can_use_any_token(board: Board, state: State) -> bool:
    for private in TOKEN_PRIVATES:
        if operator_owns(state, private):
            if can_place_token(board, state, private) or not close_port_refusal(
                board, state, private
            ):
                return True
    return False
