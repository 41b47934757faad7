"""The few different moves that are worth a closer look."""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.chicago_express.board import Board
from sim.chicago_express.bots.memory import BotMemory, best_option
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.bidding import bidding_limit
from sim.chicago_express.bots.standard.track import DASH, plan_expansion, route_salt
from sim.chicago_express.bots.standard.turn import standard_move
from sim.chicago_express.components import COMPANY_COUNT, EXPAND_DIAL, NONE
from sim.chicago_express.moves import (
    BID,
    DEVELOP,
    EXPAND,
    PASS,
    company_of,
    hex_count,
    kind_of,
    plain_move,
    value_of,
)
from sim.chicago_express.rules.auction import lowest_bid
from sim.chicago_express.rules.turns import is_red
from sim.chicago_express.state import State

MAX_CANDIDATES = 32
_DEVELOPMENTS = 3
_TAKEN = -1e9


class Candidates(Record):
    count: int
    moves: Ints = ints(MAX_CANDIDATES)


@rule
def same_move(move: int, other: int) -> bool:
    """The order of an expansion's hexes makes no difference."""
    if kind_of(move) != EXPAND or kind_of(other) != EXPAND:
        return move == other
    shared = 0
    for index in range(hex_count(move)):
        for position in range(hex_count(other)):
            shared += value_of(move, index) == value_of(other, position)
    return company_of(move) == company_of(other) and hex_count(move) == hex_count(other) == shared


@rule
def _add(found: Candidates, move: int) -> None:
    for index in range(found.count):
        if same_move(move, found.moves[index]):
            return
    if move != NONE and found.count < MAX_CANDIDATES:
        found.moves[found.count] = move
        found.count += 1


@rule
def find_candidates(
    board: Board, state: State, w: Weights, memory: BotMemory, found: Candidates
) -> None:
    """The standard bot's move, then the others in the order of its liking."""
    found.count = 0
    _add(found, standard_move(board, state, w, memory))
    if state.auction.company != NONE:
        low, cash = lowest_bid(board, state), state.players[state.auction.bidder].cash
        limit = bidding_limit(board, state, w, memory)
        _add(found, plain_move(PASS, NONE))
        for price in (low, limit * 3 // 4, limit, limit * 5 // 4):
            if low <= min(price, cash):
                _add(found, plain_move(BID, min(price, cash)))
        return
    developments = 0
    for _ in range(memory.count):
        index = best_option(memory)
        memory.values[index] = _TAKEN
        developments += kind_of(memory.moves[index]) == DEVELOP
        if kind_of(memory.moves[index]) != DEVELOP or developments <= _DEVELOPMENTS:
            _add(found, memory.moves[index])
    for company in range(COMPANY_COUNT):
        if state.players[state.turn].shares[company] and not is_red(board, state, EXPAND_DIAL):
            salt = route_salt(memory, company)
            for progress in (0.0, DASH):
                _add(found, plan_expansion(board, state, w, company, progress, salt))
