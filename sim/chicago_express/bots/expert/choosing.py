"""The candidates of a turn or a bid, each played on a copy and judged."""

from routes.jit.bits import contains, copy_into
from routes.jit.compiling import rule
from routes.jit.records import Record
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.candidates import Proposals, propose_turn
from sim.chicago_express.bots.expert.inputs import UNIT
from sim.chicago_express.bots.expert.survey import Survey, update_survey
from sim.chicago_express.bots.expert.view import fill_view
from sim.chicago_express.bots.memory import NOISE, PLAYOUTS, BotMemory, chance, clear_memory, moment
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.turn import standard_move
from sim.chicago_express.components import NONE, OPENING, OVER
from sim.chicago_express.moves import BID, PASS, SALE, company_of, kind_of, make_move, plain_move
from sim.chicago_express.rules.auction import lowest_bid
from sim.chicago_express.rules.turns import apply_move
from sim.chicago_express.state import State
from sim.learning.judging import (
    Judge,
    Verdict,
    add_to_verdict,
    begin_choice,
    end_choice,
    judge_view,
    keenness,
    note_step,
    prefers,
    score,
)
from sim.learning.network import ValueNetwork, share_the_win

# The best few moves of a turn are judged again after the rivals' likely replies.
_SECOND_LOOKS, _REPLIES, _SECOND_WEIGHT = 4, 3, 0.25
_UNWANTED = -1e30


class Foresight(Record):
    """The expert's working memory."""

    survey: Survey
    proposals: Proposals
    after: State
    replying: BotMemory


@rule
def clear_foresight(foresight: Foresight) -> None:
    foresight.survey.locomotives = NONE


@rule
def _judge_move(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight, move: int
) -> None:
    copy_into(foresight.after, state)
    apply_move(board, foresight.after, move)
    _judge_after(board, network, judge, foresight)


@rule
def _judge_after(board: Board, network: ValueNetwork, judge: Judge, foresight: Foresight) -> None:
    after = foresight.after
    if after.stage != OVER:
        fill_view(board, after, foresight.survey, judge.seat, judge.inputs)
        judge_view(judge, network)
        return
    for seat in range(board.players):
        judge.values.worth[seat] = after.players[seat].cash / UNIT
    share_the_win(judge.values, board.players)


@rule
def expert_turn(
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
    proposals, chosen = foresight.proposals, NONE
    update_survey(board, state, foresight.survey)
    propose_turn(board, state, weights, memory, foresight.survey, proposals)
    begin_choice(judge, network, state.turn)
    for index in range(proposals.count):
        move, proposals.scores[index] = proposals.moves[index], _UNWANTED
        if wish != NONE and kind_of(move) != kind_of(wish):
            continue
        if wish == NONE or company_of(wish) == NONE or company_of(wish) == company_of(move):
            _judge_move(board, state, network, judge, foresight, move)
            proposals.scores[index] = score(judge, network)
            if prefers(judge, network, 0.0):
                chosen = move
    end_choice(judge)
    if chosen == NONE or (judge.noting and network.identity == judge.learner + 1):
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
    """The replies are `standard`'s, which cost next to nothing, and so they count only in part."""
    proposals, after, chosen, top = foresight.proposals, foresight.after, NONE, _UNWANTED
    # Fresh numbers: the game's own would tell the bot what its rivals are going to do.
    key = int(chance(memory, state, PLAYOUTS, 0) * 2**32)
    for look in range(_SECOND_LOOKS):
        best = 0
        for index in range(proposals.count):
            if proposals.scores[index] > proposals.scores[best]:
                best = index
        first, proposals.scores[best] = proposals.scores[best], _UNWANTED
        if first == _UNWANTED:
            break
        copy_into(after, state)
        apply_move(board, after, proposals.moves[best])
        clear_memory(foresight.replying, key)
        replies = 0
        while after.stage != OVER:
            if after.auction.company == NONE:
                if replies == _REPLIES or after.turn == judge.seat:
                    break
                replies += 1
            apply_move(board, after, standard_move(board, after, weights, foresight.replying))
        _judge_after(board, network, judge, foresight)
        liking = first + _SECOND_WEIGHT * (score(judge, network) - first)
        liking += judge.tolerance * chance(memory, state, NOISE, look)
        if liking > top:
            chosen, top = proposals.moves[best], liking
    return chosen


@rule
def _sale_score(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    price: int,
    buyer: int,
) -> float:
    sale = make_move(SALE, state.auction.company, price, buyer, NONE)
    _judge_move(board, state, network, judge, foresight, sale)
    return score(judge, network)


@rule
def _score_for(judge: Judge, network: ValueNetwork, seat: int) -> float:
    """How another seat likes the state judged last."""
    own, judge.seat = judge.seat, seat
    liking = score(judge, network)
    judge.seat = own
    return liking


@rule
def expert_bid(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> int:
    """It bids while it would rather have the share at that price than see it go where it would."""
    auction, price = state.auction, lowest_bid(board, state)
    seat, rival, rival_cash = auction.bidder, NONE, NONE
    if price > state.players[seat].cash:
        return plain_move(PASS, NONE)
    for other in range(board.players):
        if other != seat and not contains(auction.passed, other):
            if state.players[other].cash > rival_cash:
                rival, rival_cash = other, state.players[other].cash
    update_survey(board, state, foresight.survey)
    judge.seat = seat
    buyer = state.turn if auction.leader == NONE and state.stage == OPENING else auction.leader
    passing = _sale_score(board, state, network, judge, foresight, auction.bid, buyer)
    if auction.leader == NONE and rival_cash >= price:
        unsold = _score_for(judge, network, rival)
        taken = _sale_score(board, state, network, judge, foresight, price, rival)
        if _score_for(judge, network, rival) > unsold:
            passing = taken
    passing -= keenness(judge, network, moment(state))
    # A bid of all that the richest rival has cannot be answered, while one dollar less can.
    if price + 1 == rival_cash <= state.players[seat].cash:
        if _sale_score(board, state, network, judge, foresight, rival_cash, seat) > passing:
            return plain_move(BID, rival_cash)
    if _sale_score(board, state, network, judge, foresight, price, seat) > passing:
        return plain_move(BID, price)
    return plain_move(PASS, NONE)


@rule
def can_judge(state: State) -> bool:
    """The network is never asked about an auction whose bidding has begun."""
    return state.stage != OVER and state.auction.leader == NONE and not state.auction.passed


@rule
def give_verdict(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    verdict: Verdict,
) -> None:
    """From every seat alike, since each thinks well of its own play."""
    update_survey(board, state, foresight.survey)
    for seat in range(board.players):
        fill_view(board, state, foresight.survey, seat, judge.inputs)
        judge_view(judge, network)
        add_to_verdict(judge, verdict, 1.0 / board.players)


@rule
def note_state(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> None:
    """For training."""
    if can_judge(state):
        update_survey(board, state, foresight.survey)
        fill_view(board, state, foresight.survey, judge.learner_seat, judge.inputs)
        note_step(judge, network)
