"""Bidding for the privates."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.weighing import Foresight, judge_after, settle_first_pars, weigh
from sim.game1870.bots.memory import BotMemory, choose
from sim.game1870.components import PRIVATE_COUNT
from sim.game1870.rules import auction
from sim.game1870.state import State
from sim.learning.judging import Judge, keenness, score
from sim.learning.network import ValueNetwork

_PATIENCE = 3  # rounds of passes, after which it buys the cheapest private so that the game starts


@rule
def _can_bid(board: Board, state: State, memory: BotMemory, private: int, price: int) -> bool:
    if auction.bid_refusal(board, state, private, price):
        return False
    return price <= auction.free_cash(state, memory.seat, private) - memory.budget


@rule
def weigh_bids(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """A turn between contests. The lowest bid is enough to take part in a private's contest."""
    cheapest = auction.cheapest(board, state, True)
    price = auction.lowest_bid(board, state, cheapest)
    if foresight.idle > _PATIENCE * board.players and not auction.bid_refusal(
        board, state, cheapest, price
    ):
        weigh(board, state, memory, foresight, network, judge, move.BID, cheapest, 0, price)
    else:
        weigh(board, state, memory, foresight, network, judge, move.PASS, 0, 0, 0)
        for private in range(PRIVATE_COUNT):
            price = auction.lowest_bid(board, state, private)
            if not state.players[memory.seat].bids[private]:
                if _can_bid(board, state, memory, private, price):
                    weigh(
                        board, state, memory, foresight, network, judge, move.BID, private, 0, price
                    )
    foresight.idle = foresight.idle + 1 if memory.choice.kind == move.PASS else 0


@rule
def _score_of_award(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
    seat: int,
    price: int,
) -> float:
    after, private = foresight.after, auction.contested(board, state)
    copy_into(after, state)
    for other in range(board.players):
        after.players[other].bids[private] = 0
    after.players[seat].bids[private] = price
    auction.award_unopposed(board, after)
    settle_first_pars(board, after)
    judge_after(board, memory, foresight, network, judge)
    return score(judge, network)


@rule
def raise_or_pass(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """In a contest it raises while it would rather win at that price than let the leader win."""
    private, leader = auction.contested(board, state), 0
    price = auction.lowest_bid(board, state, private)
    choose(memory, move.PASS, 0, 0, 0)
    if not _can_bid(board, state, memory, private, price):
        return
    for seat in range(board.players):
        if state.players[seat].bids[private] > state.players[leader].bids[private]:
            leader = seat
    high = state.players[leader].bids[private]
    losing = _score_of_award(board, state, memory, foresight, network, judge, leader, high)
    winning = _score_of_award(board, state, memory, foresight, network, judge, memory.seat, price)
    if winning + 0.2 * keenness(judge, network, private) > losing:
        choose(memory, move.BID, private, 0, price)
