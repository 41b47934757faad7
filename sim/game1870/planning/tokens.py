"""Where a corporation would put the cattle or the port, and what that would bring."""

from routes.jit.bits import count_bits
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.components import CATTLE, NONE, PORT
from sim.game1870.map.layout import has_station, printed_value, stop_exits, token_of, train_count
from sim.game1870.rules.operating.reach import Reach, reaches_stop
from sim.game1870.rules.powers import TOKENS_LEAVE_IN, takes_token
from sim.game1870.state import CORPORATION_OWNER, State, is_player


@rule
def token_worth(board: Board, private: int) -> int:
    power = board.privates[private].power
    return board.port_bonus if power == PORT else board.cattle_bonus if power == CATTLE else 0


@rule
def token_in_hand(board: Board, state: State, corporation: int, private: int) -> bool:
    """Whether it, or its president, has this private's token still to place."""
    owner, president = state.private_owner[private], state.corporations[corporation].president
    if owner != CORPORATION_OWNER + corporation and not (is_player(owner) and owner == president):
        return False
    is_placed = token_of(state.layout, private)[0] != NONE
    return (
        token_worth(board, private) > 0 and not is_placed and state.layout.phase < TOKENS_LEAVE_IN
    )


@rule
def best_token_city(
    board: Board, state: State, reach: Reach, corporation: int, private: int
) -> tuple[int, int]:
    """The city in its reach that most of its routes will pass, or NONE; and about how many."""
    layout, chosen, most, best = state.layout, NONE, 0, 0
    for index in range(reach.count):
        hex_index = reach.hexes[index]
        if takes_token(board, hex_index, board.privates[private].power):
            routes = 1 if reaches_stop(board, layout, reach, hex_index) else 0
            if has_station(layout, corporation, hex_index):
                exits = count_bits(stop_exits(board, layout, hex_index, 0))
                routes = min(max(2, exits), max(2, train_count(layout, corporation)))
            merit = routes * (100 + printed_value(board, layout, hex_index))
            if merit > best:
                chosen, most, best = hex_index, routes, merit
    return chosen, most
