"""The yardsticks: `random` plays anything legal, `greedy` looks only at the next dividend."""

from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.memory import (
    BID_NOISE,
    NOISE,
    RANDOM_CHOICE,
    BotMemory,
    add_option,
    best_option,
    chance,
)
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.bidding import bid_up_to
from sim.chicago_express.bots.standard.track import expansion_income, plan_expansion, route_salt
from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANY_COUNT,
    DEVELOP_DIAL,
    DIAL_COUNT,
    EXPAND_DIAL,
    HEX_COUNT,
    MAX_BUILD,
    NONE,
    OPENING,
)
from sim.chicago_express.moves import (
    BID,
    DECLINE,
    DEVELOP,
    EXPAND,
    PASS,
    hex_count,
    make_move,
    offer_move,
    plain_move,
    with_hex,
)
from sim.chicago_express.rules.auction import lowest_bid, minimum_bid
from sim.chicago_express.rules.development import development_gain
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.turns import check_move, is_red
from sim.chicago_express.state import State, has_track


@rule
def _add_if_legal(board: Board, state: State, memory: BotMemory, move: int) -> None:
    if check_move(board, state, move) == LEGAL:
        add_option(memory, move, 0.0)


@rule
def _any_option(state: State, memory: BotMemory, draw: int, otherwise: int) -> int:
    """One of the options, which are then cleared."""
    count, memory.count = memory.count, 0
    return (
        memory.moves[int(chance(memory, state, RANDOM_CHOICE, draw) * count)]
        if count
        else otherwise
    )


@rule
def random_move(board: Board, state: State, memory: BotMemory) -> int:
    """An even choice of action, then of company or hex. It declines one time in ten."""
    if state.auction.company != NONE:
        low, high = lowest_bid(board, state), state.players[state.auction.bidder].cash
        roll = chance(memory, state, RANDOM_CHOICE, 256 * low + state.auction.bidder)
        if low > high or roll >= 0.5:
            return plain_move(PASS, NONE)
        return plain_move(BID, low + int(2 * roll * (high - low + 1)))
    memory.count = 0
    for dial in range(DIAL_COUNT):
        _add_if_legal(board, state, memory, plain_move(DECLINE, dial))
    decline = _any_option(state, memory, 0, NONE)
    if chance(memory, state, RANDOM_CHOICE, 1) < 0.1:
        return decline
    if decline == plain_move(DECLINE, AUCTION_DIAL):
        for company in range(COMPANY_COUNT):
            _add_if_legal(board, state, memory, offer_move(company))
    elif decline == plain_move(DECLINE, DEVELOP_DIAL):
        for hex_index in range(HEX_COUNT):
            if state.track[hex_index]:
                _add_if_legal(board, state, memory, plain_move(DEVELOP, hex_index))
    else:
        return _random_expansion(board, state, memory, decline)
    return _any_option(state, memory, 2, decline)


@rule
def _random_expansion(board: Board, state: State, memory: BotMemory, decline: int) -> int:
    for company in range(COMPANY_COUNT):
        _add_if_legal(board, state, memory, make_move(EXPAND, company, NONE, NONE, NONE))
    move = _any_option(state, memory, 2, NONE)
    if move == NONE:
        return decline
    for step in range(1 + int(chance(memory, state, RANDOM_CHOICE, 3) * MAX_BUILD)):
        for hex_index in range(HEX_COUNT):
            _add_if_legal(board, state, memory, with_hex(move, hex_index))
        move = _any_option(state, memory, 4 + step, move)
    return move if hex_count(move) else decline


@rule
def _own_part(state: State, company: int) -> float:
    return state.players[state.turn].shares[company] / max(1, state.companies[company].held)


@rule
def greedy_move(board: Board, state: State, w: Weights, memory: BotMemory) -> int:
    """Whatever adds most to its own next dividend. It pays a few dividends for a share."""
    if state.auction.company != NONE:
        dividends = w.opening if state.stage == OPENING else w.bidding
        dividends *= 1 + w.bid_noise * (
            2 * chance(memory, state, BID_NOISE, state.auction.bidder) - 1
        )
        limit = int(dividends * minimum_bid(board, state, state.auction.company))
        return bid_up_to(board, state, limit)
    memory.count = 0
    for dial in range(DIAL_COUNT):
        if not is_red(board, state, dial):
            add_option(memory, plain_move(DECLINE, dial), 0.0)
    for company in range(COMPANY_COUNT):
        part, price = _own_part(state, company), minimum_bid(board, state, company)
        affordable = state.players[state.turn].cash >= price * w.bidding
        if affordable and check_move(board, state, offer_move(company)) == LEGAL:
            add_option(memory, offer_move(company), price * (1 - part))
        if part > 0 and not is_red(board, state, EXPAND_DIAL):
            move = plan_expansion(board, state, w, company, w.progress, route_salt(memory, company))
            if move != NONE:
                add_option(memory, move, part * (expansion_income(board, state, move) + w.progress))
    for hex_index in range(HEX_COUNT):
        if (
            state.track[hex_index]
            and check_move(board, state, plain_move(DEVELOP, hex_index)) == LEGAL
        ):
            part = 0.0
            for company in range(COMPANY_COUNT):
                part += _own_part(state, company) * has_track(state, company, hex_index)
            add_option(
                memory,
                plain_move(DEVELOP, hex_index),
                part * development_gain(board, state, hex_index),
            )
    for index in range(memory.count):
        memory.values[index] += w.noise * chance(memory, state, NOISE, index)
    return memory.moves[best_option(memory)]
