"""The candidates of a turn, each played on a copy and judged."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.bidding import expert_bid, judge_auction
from sim.chicago_express.bots.expert.candidates import propose_turn
from sim.chicago_express.bots.expert.foresight import (
    Foresight,
    forget_sales,
    judge_after,
    judge_move,
    size_up_rivals,
)
from sim.chicago_express.bots.expert.survey import update_survey
from sim.chicago_express.bots.memory import NOISE, PLAYOUTS, BotMemory, chance, clear_memory
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.turn import standard_move
from sim.chicago_express.components import NONE, OVER
from sim.chicago_express.moves import company_of, kind_of
from sim.chicago_express.rules.turns import acting_seat, apply_move
from sim.chicago_express.state import State
from sim.learning.judging import Judge, begin_choice, end_choice, prefers, score, score_for
from sim.learning.network import ValueNetwork

# So many moves of a turn, if they score this near to the best, are judged again after the replies.
_SECOND_LOOKS, _NEAR = 3, 0.12
_SHARP_WEIGHT, _PLAIN_WEIGHT = 0.5, 0.2  # of what follows by the network, and by rules of thumb
_PLAIN_REPLIES = 3
_UNWANTED = -1e30


@rule
def expert_move(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    weights: Weights,
    memory: BotMemory,
    wish: int,
) -> int:
    """With a `wish`, the best move of its kind and company, or NONE if there is none."""
    update_survey(board, state, foresight.survey)
    size_up_rivals(judge, foresight, acting_seat(state))
    if state.auction.company != NONE:
        return expert_bid(board, state, network, judge, foresight)
    proposals, chosen = foresight.proposals, NONE
    propose_turn(board, state, weights, memory, foresight.survey, proposals)
    begin_choice(judge, network, state.turn)
    for index in range(proposals.count):
        move, proposals.scores[index] = proposals.moves[index], _UNWANTED
        if wish != NONE and kind_of(move) != kind_of(wish):
            continue
        if wish == NONE or company_of(wish) == NONE or company_of(wish) == company_of(move):
            judge_move(board, state, network, judge, foresight, move)
            proposals.scores[index] = score(judge, network)
            if prefers(judge, network, 0.0):
                chosen = move
    end_choice(judge)
    is_learning = judge.noting and (judge.is_told or network.identity == judge.learner + 1)
    if chosen == NONE or is_learning:
        return chosen  # a network learns what its own first look leads to
    return _look_again(board, state, network, judge, foresight, weights, memory)


@rule
def _look_again(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    weights: Weights,
    memory: BotMemory,
) -> int:
    proposals, supposed, chosen, top = foresight.proposals, foresight.supposed, NONE, _UNWANTED
    # Fresh numbers: the game's own would tell the bot what its rivals are going to do.
    key = int(chance(memory, state, PLAYOUTS, 0) * 2**32)
    best = _best(foresight)
    least = proposals.scores[best] - _NEAR
    for look in range(_SECOND_LOOKS):
        move, first, proposals.scores[best] = (
            proposals.moves[best],
            proposals.scores[best],
            _UNWANTED,
        )
        best = _best(foresight)
        is_last = proposals.scores[best] < least
        if is_last and look == 0:
            return move
        copy_into(supposed, state)
        apply_move(board, supposed, move)
        liking = first + judge.tolerance * chance(memory, state, NOISE, look)
        if supposed.stage != OVER:
            clear_memory(foresight.replying, key)
            sharp = _after_sharp_reply(board, network, judge, foresight, weights)
            plain = _after_plain_replies(board, network, judge, foresight, weights)
            liking += _SHARP_WEIGHT * (sharp - first) + _PLAIN_WEIGHT * (plain - first)
        if liking > top:
            chosen, top = move, liking
        if is_last:
            break
    return chosen


@rule
def _best(foresight: Foresight) -> int:
    proposals, best = foresight.proposals, 0
    for index in range(proposals.count):
        if proposals.scores[index] > proposals.scores[best]:
            best = index
    return best


@rule
def _after_sharp_reply(
    board: Board, network: ValueNetwork, judge: Judge, foresight: Foresight, weights: Weights
) -> float:
    """The score once the auction is over, or the next player has made the network's move."""
    state, replies = foresight.supposed, foresight.replies
    if state.auction.company != NONE:
        forget_sales(foresight)  # two candidates can open the Wabash at the same moment
        judge_auction(board, state, network, judge, foresight)
        forget_sales(foresight)
        return score(judge, network)
    propose_turn(board, state, weights, foresight.replying, foresight.survey, replies)
    own = top = _UNWANTED
    for index in range(replies.count):
        judge_move(board, state, network, judge, foresight, replies.moves[index])
        liking = score_for(judge, network, judge.values, state.turn)
        if liking > top:
            own, top = score(judge, network), liking
    return own


@rule
def _after_plain_replies(
    board: Board, network: ValueNetwork, judge: Judge, foresight: Foresight, weights: Weights
) -> float:
    """The score after some turns of `standard`, which cost next to nothing."""
    after, replies = foresight.after, 0
    copy_into(after, foresight.supposed)
    while after.stage != OVER:
        if after.auction.company == NONE:
            if replies == _PLAIN_REPLIES or after.turn == judge.seat:
                break
            replies += 1
        apply_move(board, after, standard_move(board, after, weights, foresight.replying))
    judge_after(board, network, judge, foresight)
    return score(judge, network)
