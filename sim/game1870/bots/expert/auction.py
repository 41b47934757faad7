"""Bidding for the privates.

Each choice is judged by how the auction would end. The network knows such states from games with
dealt privates. A state with bids in it would mislead: in training, mostly weaker bots made them.
"""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.trying import (
    ExpertScratch,
    judge_after,
    settle_first_pars,
    try_move,
    weigh_after,
)
from sim.game1870.bots.memory import BotMemory, choose
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.rules import auction
from sim.game1870.rules.rounds import advance
from sim.game1870.rules.stock.buying_and_selling import PAR_COUNT, par_price
from sim.game1870.state import State
from sim.learning.judging import Judge, keenness, score
from sim.learning.network import ValueNetwork

_PATIENCE = 3  # rounds of passes, after which it buys the cheapest private so that the game starts
_MOOD, _MOOD_IN_TRAINING = 5.0, 0.2  # its limit varies by a raise or two; exploring adds its own


@rule
def _can_bid(board: Board, state: State, memory: BotMemory, private: int, price: int) -> bool:
    if auction.bid_refusal(board, state, private, price):
        return False
    return price <= auction.free_cash(state, memory.seat, private) - memory.budget


@rule
def _finish_auction(board: Board, after: State, memory: BotMemory) -> None:
    """As if nobody bid again: high bids win, and each in turn buys the cheapest private left."""
    for _ in range(2 * PRIVATE_COUNT * board.players):
        settle_first_pars(board, after)
        private = auction.cheapest(board, after, True)
        if private == NONE:
            break
        price = auction.lowest_bid(board, after, private)
        if auction.bidders(board, after, private) or auction.bid_refusal(
            board, after, private, price
        ):
            auction.pass_bid(board, after)
        else:
            auction.bid(board, after, private, price)
    settle_first_pars(board, after)
    advance(board, after, memory.scratch)


@rule
def _weigh(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    kind: int,
    what: int,
    price: int,
) -> None:
    try_move(board, state, memory, scratch, kind, what, 0, price)
    _finish_auction(board, scratch.after, memory)
    weigh_after(board, memory, scratch, network, judge, kind, what, 0, price, 0.0)


@rule
def weigh_bids(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """A turn between contests. The lowest bid is enough to take part in a private's contest."""
    cheapest = auction.cheapest(board, state, True)
    price = auction.lowest_bid(board, state, cheapest)
    if scratch.idle > _PATIENCE * board.players and not auction.bid_refusal(
        board, state, cheapest, price
    ):
        _weigh(board, state, memory, scratch, network, judge, move.BID, cheapest, price)
    else:
        _weigh(board, state, memory, scratch, network, judge, move.PASS, 0, 0)
        for private in range(PRIVATE_COUNT):
            price = auction.lowest_bid(board, state, private)
            if not state.players[memory.seat].bids[private]:
                if _can_bid(board, state, memory, private, price):
                    _weigh(board, state, memory, scratch, network, judge, move.BID, private, price)
    scratch.idle = scratch.idle + 1 if memory.choice.kind == move.PASS else 0


@rule
def weigh_first_pars(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    corporation = auction.first_par_corporation(board, state)
    for index in range(PAR_COUNT):
        par = par_price(board, index)
        _weigh(board, state, memory, scratch, network, judge, move.PAR, corporation, par)


@rule
def _score_of_award(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    seat: int,
    price: int,
) -> float:
    after, private = scratch.after, auction.contested(board, state)
    copy_into(after, state)
    for other in range(board.players):
        after.players[other].bids[private] = 0
    after.players[seat].bids[private] = price
    auction.award_unopposed(board, after)
    _finish_auction(board, after, memory)
    judge_after(board, memory, scratch, network, judge)
    return score(judge, network)


@rule
def raise_or_pass(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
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
    losing = _score_of_award(board, state, memory, scratch, network, judge, leader, high)
    winning = _score_of_award(board, state, memory, scratch, network, judge, memory.seat, price)
    mood = keenness(judge, network, private) * (
        _MOOD_IN_TRAINING if judge.exploration_rate else _MOOD
    )
    if winning + mood > losing:
        choose(memory, move.BID, private, 0, price)
