"""The expert's working memory, and how it has a state judged."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.candidates import Proposals
from sim.chicago_express.bots.expert.features import fill_features
from sim.chicago_express.bots.expert.inputs import UNIT, Inputs
from sim.chicago_express.bots.expert.survey import Survey, update_survey
from sim.chicago_express.bots.memory import BotMemory
from sim.chicago_express.components import MAX_PLAYERS, NONE, OVER
from sim.chicago_express.rules.turns import apply_move
from sim.chicago_express.state import State
from sim.learning.judging import Judge, ValueEstimate, fill_estimate, judge_features, judge_result
from sim.learning.network import ValueNetwork, Values
from sim.learning.training_log import TrainingLog, log_regret, log_step

PRICES = 32  # how far above the next bid it follows an auction
SETS = 1 << MAX_PLAYERS  # of seats


class Sales(Record):
    """Those that a network has judged so far in one auction."""

    moment: int
    network: int
    prices: Ints = ints(PRICES)  # each in the slot price % PRICES
    buyers: Ints = ints(PRICES)  # sets of seats
    each: list[Values] = records(Values, PRICES * MAX_PLAYERS)


class Endings(Record):
    """How an auction ends, by price, seat and the set of bidders who are still in."""

    network: int
    top: int  # the price from which it was worked out, down to the next bid
    leading: list[Values] = records(Values, PRICES * MAX_PLAYERS * SETS)  # once it has bid that
    bids: Ints = ints(PRICES * MAX_PLAYERS * SETS)  # its best bid of that price or more
    passing: Values  # if the acting seat passes


class ExpertScratch(Record):
    survey: Survey
    proposals: Proposals
    after: State
    supposed: State  # after a candidate that gets a second look
    replies: Proposals
    replying: BotMemory
    inputs: Inputs
    is_training: int
    sales: list[Sales] = records(Sales, MAX_PLAYERS)  # one for each network at the table
    foreseen: Sales  # of an auction that a candidate would start
    endings: Endings


@rule
def clear_scratch(scratch: ExpertScratch, is_training: int) -> None:
    scratch.survey.track, scratch.is_training = NONE, is_training
    for slot in range(MAX_PLAYERS):
        scratch.sales[slot].moment = NONE


@rule
def judge_move(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    move: int,
) -> None:
    copy_into(scratch.after, state)
    apply_move(board, scratch.after, move)
    judge_after(board, network, judge, scratch)


@rule
def judge_after(board: Board, network: ValueNetwork, judge: Judge, scratch: ExpertScratch) -> None:
    after = scratch.after
    if after.stage != OVER:
        fill_features(board, after, scratch.survey, scratch.inputs, judge.features)
        judge_features(judge, network)
        return
    for seat in range(board.players):
        judge.values.worth[seat] = after.players[seat].cash / UNIT
    judge_result(judge)


@rule
def can_judge(state: State) -> bool:
    """The network is never asked about an auction whose bidding has begun."""
    return state.stage != OVER and state.auction.leader == NONE and not state.auction.passed


@rule
def estimate_value(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    estimate: ValueEstimate,
) -> None:
    update_survey(board, state, scratch.survey)
    fill_features(board, state, scratch.survey, scratch.inputs, judge.features)
    judge_features(judge, network)
    fill_estimate(judge, estimate)


@rule
def log_state(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    log: TrainingLog,
) -> None:
    """For training, after each move."""
    log_regret(log, judge)
    if can_judge(state):
        update_survey(board, state, scratch.survey)
        fill_features(board, state, scratch.survey, scratch.inputs, judge.features)
        log_step(log, judge, network)
