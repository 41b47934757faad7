"""Answering another player's offer. Every bot judges these, even `random`."""

from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.forecast import value_shares
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.bots.standard.bidding import holding_value
from sim.game1870.bots.standard.trains import train_gain
from sim.game1870.map.layout import train_count
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.rules.stock.market import price
from sim.game1870.state import State


@rule
def is_good_offer(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    offer = state.offer
    if offer.kind == move.BUY_PRIVATE:
        return offer.price >= holding_value(board, state, weights, offer.what)
    if offer.kind == move.REDEEM:
        value_shares(board, state, memory, weights)
        return price(board, state, offer.what) > memory.value[offer.what]
    seller, kind = offer.which, offer.what
    loss = -train_gain(board, state, memory, seller, kind, -1)
    if memory.rounds_left < 2:  # cash in a corporation is about to be worthless
        return False
    if train_count(state.layout, seller) == 1:
        return offer.price >= board.trains[next_train(state)].price + 2 * loss
    rounds = min(memory.life[kind], memory.rounds_left)
    return offer.price >= max(loss * rounds, board.trains[kind].price * min(1.0, rounds / 3))
