"""The moves that `expert` weighs in a turn: all offers and declines, every different
development, and for each of its companies a handful of expansions with different aims."""

from routes.jit.bits import copy_into, lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from sim.chicago_express.board import Board
from sim.chicago_express.bots.candidates import same_move
from sim.chicago_express.bots.expert.survey import Survey, update_prospects
from sim.chicago_express.bots.memory import BotMemory
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.track import DASH, plan_expansion, plan_waste, route_salt
from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANY_COUNT,
    DEVELOP_DIAL,
    DIAL_COUNT,
    EXPAND_DIAL,
    HEX_COUNT,
    MAX_BUILD,
    NONE,
    WORD_BITS,
    WORDS,
)
from sim.chicago_express.moves import (
    DECLINE,
    DEVELOP,
    EXPAND,
    make_move,
    offer_move,
    plain_move,
    value_of,
    with_hex,
)
from sim.chicago_express.rules.development import check_development, development_gain
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.turns import check_move, is_red
from sim.chicago_express.state import State

_MOST = HEX_COUNT + 16 * COMPANY_COUNT


class Proposals(Record):
    count: int
    moves: Ints = ints(_MOST)
    scores: Floats = floats(_MOST)
    tastes: Weights  # for planning an expansion


@rule
def _propose(board: Board, state: State, proposals: Proposals, move: int) -> None:
    if move == NONE or check_move(board, state, move) != LEGAL:
        return
    for index in range(proposals.count):
        if same_move(move, proposals.moves[index]):
            return
    proposals.moves[proposals.count] = move
    proposals.count += 1


@rule
def propose_turn(
    board: Board,
    state: State,
    weights: Weights,
    memory: BotMemory,
    survey: Survey,
    proposals: Proposals,
) -> None:
    """Dial by dial, since the network reads less anew between moves of one dial."""
    proposals.count = 0
    for dial in range(DIAL_COUNT):
        if is_red(board, state, dial):
            continue
        _propose(board, state, proposals, plain_move(DECLINE, dial))
        if dial == DEVELOP_DIAL:
            _propose_developments(board, state, proposals)
        for company in range(COMPANY_COUNT):
            if dial == AUCTION_DIAL:
                _propose(board, state, proposals, offer_move(company))
            elif dial == EXPAND_DIAL and state.players[state.turn].shares[company]:
                _propose_expansions(board, state, weights, memory, survey, proposals, company)


@rule
def _propose_developments(board: Board, state: State, proposals: Proposals) -> None:
    """One hex stands for all of its kind that pay the same companies the same."""
    first = proposals.count
    for word in range(WORDS):
        built = 0
        for company in range(COMPANY_COUNT):
            built |= state.companies[company].hexes[word]
        built &= board.developable[word]
        while built:
            hex_index = word * WORD_BITS + lowest_bit(built)
            built &= built - 1
            is_new = check_development(board, state, hex_index) == LEGAL
            for index in range(first, proposals.count if is_new else first):
                other = value_of(proposals.moves[index], 0)
                is_new &= (
                    state.track[other] != state.track[hex_index]
                    or board.hexes[other].kind != board.hexes[hex_index].kind
                    or development_gain(board, state, other)
                    != development_gain(board, state, hex_index)
                )
            if is_new:
                proposals.moves[proposals.count] = plain_move(DEVELOP, hex_index)
                proposals.count += 1


@rule
def _propose_expansions(
    board: Board,
    state: State,
    weights: Weights,
    memory: BotMemory,
    survey: Survey,
    proposals: Proposals,
    company: int,
) -> None:
    railway, tastes, salt = state.companies[company], proposals.tastes, route_salt(memory, company)
    if railway.locomotives == 0 or railway.cash == 0:
        return
    copy_into(tastes, weights)
    tastes.route_noise, tastes.locomotive = 0.2, 0.05
    in_range = 0 < railway.distance <= railway.locomotives
    # The most income whatever it costs; the most for the money; and two ways toward Chicago.
    for aim in range(4 if in_range else 2):
        tastes.dollar = 0.02 if aim == 0 else 0.45 if aim == 1 else 0.15
        progress = 0.0 if aim < 2 else 0.8 if aim == 2 else DASH
        move = plan_expansion(board, state, tastes, company, progress, salt)
        _propose(board, state, proposals, move)
    # The cheapest way. Stopping short on it can keep Chicago from another shareholder.
    update_prospects(board, state, survey, company)
    move, hex_index = (
        make_move(EXPAND, company, NONE, NONE, NONE),
        survey.prospects[company].next_hex,
    )
    for step in range(1, MAX_BUILD + 1):
        if hex_index != NONE and in_range:
            move, hex_index = with_hex(move, hex_index), survey.next_hex[hex_index]
            if step == MAX_BUILD or railway.distance <= 2 * MAX_BUILD:
                _propose(board, state, proposals, move)
    if state.players[state.turn].shares[company] < railway.held:
        _propose(board, state, proposals, plan_waste(board, state, tastes, company))
