"""The bid: a pass, the lowest or a jump, by how the auction would end after each."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.auctions import (
    begin_sales,
    best_bid,
    bidders_at,
    place,
    solve_auction,
)
from sim.chicago_express.bots.expert.scratch import ExpertScratch
from sim.chicago_express.bots.expert.survey import update_survey
from sim.chicago_express.bots.memory import moment
from sim.chicago_express.components import NONE, OPENING
from sim.chicago_express.moves import BID, PASS, plain_move
from sim.chicago_express.rules.auction import lowest_bid
from sim.chicago_express.state import State
from sim.learning.judging import Judge, begin_choice, prefers
from sim.learning.network import ValueNetwork

# Every game has the same opening, so steady bids there would lead to a few games only.
_OPENING_TOLERANCE, _TRAINING_TOLERANCE = 0.07, 0.14


@rule
def _sales_of(state: State, network: ValueNetwork, scratch: ExpertScratch) -> int:
    """Which of `scratch.sales` serves this network in this auction."""
    slot = 0
    while scratch.sales[slot].moment == moment(state):
        if scratch.sales[slot].network == network.identity:
            return slot
        slot += 1
    begin_sales(state, network, scratch, scratch.sales[slot])
    return slot


@rule
def expert_bid(
    board: Board, state: State, network: ValueNetwork, judge: Judge, scratch: ExpertScratch
) -> int:
    seat, low, chosen = state.auction.bidder, lowest_bid(board, state), plain_move(PASS, NONE)
    if low > state.players[seat].cash:
        return chosen
    update_survey(board, state, scratch.survey)
    sales = scratch.sales[_sales_of(state, network, scratch)]
    solve_auction(board, state, network, judge, scratch, sales)
    endings, bidders = scratch.endings, bidders_at(board, state, low)
    begin_choice(judge, network, seat, moment(state) * 256 + low)
    if state.stage == OPENING:
        least = _TRAINING_TOLERANCE if scratch.is_training else _OPENING_TOLERANCE
        judge.tolerance = max(judge.tolerance, least)
    copy_into(judge.values, endings.passing)
    prefers(judge, network, 0, 0.0, 0.0)
    copy_into(judge.values, endings.leading[place(low, seat, bidders)])
    if prefers(judge, network, 1, 0.0, 0.0):
        chosen = plain_move(BID, low)
    jump = best_bid(state, endings, low, seat, bidders)
    copy_into(judge.values, endings.leading[place(jump, seat, bidders)])
    if jump > low and prefers(judge, network, 2, 0.0, 0.0):
        chosen = plain_move(BID, jump)
    return chosen
