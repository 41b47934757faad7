"""The candidates of a turn, each played on a copy and judged."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.auctions import judge_auction
from sim.chicago_express.bots.expert.bidding import expert_bid
from sim.chicago_express.bots.expert.candidates import propose_turn
from sim.chicago_express.bots.expert.scratch import (
    ExpertScratch,
    judge_after,
    judge_move,
)
from sim.chicago_express.bots.expert.survey import update_survey
from sim.chicago_express.bots.memory import NOISE, PLAYOUTS, BotMemory, chance, clear_memory, moment
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.turn import standard_move
from sim.chicago_express.components import NONE, OVER
from sim.chicago_express.moves import company_of, kind_of
from sim.chicago_express.rules.turns import apply_move
from sim.chicago_express.state import State, round_number
from sim.learning.judging import Judge, begin_choice, prefers, score, score_for
from sim.learning.network import ValueNetwork

# So many moves of a turn, if they score this near to the best, are judged again after the replies.
_SECOND_LOOKS, _NEAR = 3, 0.12
_SHARP_WEIGHT, _PLAIN_WEIGHT = 0.5, 0.2  # of what follows by the network, and by rules of thumb
_PLAIN_REPLIES = 3
_UNWANTED = -1e30
# In training, this part of the first round's turns may give up this much, so that openings vary.
_ODD_OPENINGS, _ODD_TOLERANCE = 0.12, 0.5


@rule
def expert_move(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    weights: Weights,
    memory: BotMemory,
    wish: int,
) -> int:
    """With a `wish`, the best move of its kind and company, or NONE if there is none."""
    if state.auction.company != NONE:
        return expert_bid(board, state, network, judge, scratch)
    update_survey(board, state, scratch.survey)
    proposals, chosen = scratch.proposals, NONE
    propose_turn(board, state, weights, memory, scratch.survey, proposals)
    begin_choice(judge, network, state.turn, moment(state) * 256)
    is_varied = scratch.is_training and round_number(state) == 1
    if is_varied and chance(memory, state, NOISE, 0) < _ODD_OPENINGS:
        judge.tolerance = _ODD_TOLERANCE
    for index in range(proposals.count):
        move, proposals.scores[index] = proposals.moves[index], _UNWANTED
        if wish != NONE and kind_of(move) != kind_of(wish):
            continue
        if wish == NONE or company_of(wish) == NONE or company_of(wish) == company_of(move):
            judge_move(board, state, network, judge, scratch, move)
            proposals.scores[index] = score(judge, network)
            if prefers(judge, network, move, 0.0, 0.0):
                chosen = move
    if chosen == NONE or scratch.is_training:
        return chosen  # a network learns what its own first look leads to
    return _look_again(board, state, network, judge, scratch, weights, memory)


@rule
def _look_again(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    weights: Weights,
    memory: BotMemory,
) -> int:
    proposals, supposed, chosen, top = scratch.proposals, scratch.supposed, NONE, _UNWANTED
    # Fresh numbers: the game's own would tell the bot what its rivals are going to do.
    key = int(chance(memory, state, PLAYOUTS, 0) * 2**32)
    best = _best(scratch)
    least = proposals.scores[best] - _NEAR
    for look in range(_SECOND_LOOKS):
        move, first, proposals.scores[best] = (
            proposals.moves[best],
            proposals.scores[best],
            _UNWANTED,
        )
        best = _best(scratch)
        is_last = proposals.scores[best] < least
        if is_last and look == 0:
            return move
        copy_into(supposed, state)
        apply_move(board, supposed, move)
        liking = first + judge.tolerance * chance(memory, state, NOISE, look)
        if supposed.stage != OVER:
            clear_memory(scratch.replying, key)
            sharp = _after_sharp_reply(board, network, judge, scratch, weights)
            plain = _after_plain_replies(board, network, judge, scratch, weights)
            liking += _SHARP_WEIGHT * (sharp - first) + _PLAIN_WEIGHT * (plain - first)
        if liking > top:
            chosen, top = move, liking
        if is_last:
            break
    return chosen


@rule
def _best(scratch: ExpertScratch) -> int:
    proposals, best = scratch.proposals, 0
    for index in range(proposals.count):
        if proposals.scores[index] > proposals.scores[best]:
            best = index
    return best


@rule
def _after_sharp_reply(
    board: Board, network: ValueNetwork, judge: Judge, scratch: ExpertScratch, weights: Weights
) -> float:
    """The score once the auction is over, or the next player has made the network's move."""
    state, replies = scratch.supposed, scratch.replies
    if state.auction.company != NONE:
        judge_auction(board, state, network, judge, scratch)
        return score(judge, network)
    propose_turn(board, state, weights, scratch.replying, scratch.survey, replies)
    own = top = _UNWANTED
    for index in range(replies.count):
        judge_move(board, state, network, judge, scratch, replies.moves[index])
        liking = score_for(judge, network, judge.values, state.turn)
        if liking > top:
            own, top = score(judge, network), liking
    return own


@rule
def _after_plain_replies(
    board: Board, network: ValueNetwork, judge: Judge, scratch: ExpertScratch, weights: Weights
) -> float:
    """The score after some turns of `standard`, which cost next to nothing."""
    after, replies = scratch.after, 0
    copy_into(after, scratch.supposed)
    while after.stage != OVER:
        if after.auction.company == NONE:
            if replies == _PLAIN_REPLIES or after.turn == judge.seat:
                break
            replies += 1
        apply_move(board, after, standard_move(board, after, weights, scratch.replying))
    judge_after(board, network, judge, scratch)
    return score(judge, network)
