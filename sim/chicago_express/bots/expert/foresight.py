"""The expert's working memory, and how it has a state judged."""

from routes.jit.bits import contains, copy_into
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.candidates import Proposals
from sim.chicago_express.bots.expert.inputs import UNIT
from sim.chicago_express.bots.expert.survey import Survey, update_survey
from sim.chicago_express.bots.expert.view import fill_view
from sim.chicago_express.bots.memory import BotMemory
from sim.chicago_express.components import MAX_PLAYERS, NONE, OVER
from sim.chicago_express.rules.turns import apply_move
from sim.chicago_express.state import State
from sim.learning.judging import Judge, Verdict, add_to_verdict, judge_view, note_step
from sim.learning.network import ValueNetwork, Values, share_the_win

PRICES = 32  # how far above the next bid it follows an auction
SETS = 1 << MAX_PLAYERS  # of seats
_ENOUGH_MERIT = 3  # of one rival, or of all together, to be taken for equals


class Sales(Record):
    """Those that a network has judged so far in one auction."""

    moment: int
    network: int
    weak: int  # the set of seats with a handicap
    prices: Ints = ints(PRICES)  # each in the slot price % PRICES
    buyers: Ints = ints(PRICES)  # sets of seats
    values: list[Values] = records(Values, PRICES * MAX_PLAYERS)


class Foresight(Record):
    survey: Survey
    proposals: Proposals
    after: State
    supposed: State  # after a candidate that gets a second look
    replies: Proposals
    replying: BotMemory
    strangers: int  # the set of learned bots' seats that have no copy at the table
    merits: Ints = ints(MAX_PLAYERS, MAX_PLAYERS)  # by watcher and seat: good moves, less slips
    sales: Sales
    # How an auction ends, at seat * SETS + the bidders who are still in...
    leading: list[Values] = records(Values, MAX_PLAYERS * SETS)  # ...with this seat in the lead
    raising: list[Values] = records(Values, MAX_PLAYERS * SETS)  # ...once it has made its best bid
    bids: Ints = ints(MAX_PLAYERS * SETS)  # that bid, or NONE
    passing: Values


@rule
def clear_foresight(foresight: Foresight, strangers: int) -> None:
    foresight.survey.locomotives, foresight.strangers = NONE, strangers
    forget_sales(foresight)
    for watcher in range(MAX_PLAYERS):
        for seat in range(MAX_PLAYERS):
            foresight.merits[watcher, seat] = 0


@rule
def forget_sales(foresight: Foresight) -> None:
    foresight.sales.moment = NONE


@rule
def size_up_rivals(judge: Judge, foresight: Foresight, own_seat: int) -> None:
    """Give the rivals the handicaps that this seat supposes. With NONE, all are equal."""
    is_weak, total = own_seat != NONE and contains(foresight.strangers, own_seat), 0
    for seat in range(judge.players if is_weak else 0):
        total += foresight.merits[own_seat, seat]
        is_weak &= foresight.merits[own_seat, seat] < _ENOUGH_MERIT
    for seat in range(0 if judge.is_told else judge.players):
        judge.handicaps[seat] = is_weak and total < _ENOUGH_MERIT and seat != own_seat


@rule
def judge_move(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight, move: int
) -> None:
    copy_into(foresight.after, state)
    apply_move(board, foresight.after, move)
    judge_after(board, network, judge, foresight)


@rule
def judge_after(board: Board, network: ValueNetwork, judge: Judge, foresight: Foresight) -> None:
    after = foresight.after
    if after.stage != OVER:
        fill_view(board, after, foresight.survey, judge)
        judge_view(judge, network)
        return
    for seat in range(board.players):
        judge.values.worth[seat] = after.players[seat].cash / UNIT
    share_the_win(judge.values, board.players)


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
    size_up_rivals(judge, foresight, NONE)
    update_survey(board, state, foresight.survey)
    fill_view(board, state, foresight.survey, judge)
    judge_view(judge, network)
    add_to_verdict(judge, verdict, 1.0)


@rule
def note_state(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> None:
    """For training."""
    if can_judge(state):
        size_up_rivals(judge, foresight, judge.learner_seat)
        update_survey(board, state, foresight.survey)
        fill_view(board, state, foresight.survey, judge)
        note_step(judge, network)
