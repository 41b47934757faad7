"""From the step of the game to the reasoning that it needs."""

from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870 import state as steps
from sim.game1870.board import Board
from sim.game1870.bots import simple
from sim.game1870.bots.forecast import look_ahead, value_shares, worst_train
from sim.game1870.bots.memory import BotMemory, Weights, choose
from sim.game1870.bots.standard.bidding import choose_bid, sell_private
from sim.game1870.bots.standard.investing import choose_protection, choose_shares
from sim.game1870.bots.standard.offers import is_good_offer
from sim.game1870.bots.standard.selling import sell_as_required
from sim.game1870.bots.standard.tokens import choose_station, use_powers
from sim.game1870.bots.standard.track import choose_tile
from sim.game1870.bots.standard.trains import choose_dividend, choose_train
from sim.game1870.components import NONE
from sim.game1870.rules.auction import first_par_corporation
from sim.game1870.rules.operating.connection import destination_refusal
from sim.game1870.rules.operating.trains import discarding
from sim.game1870.rules.stock.buying_and_selling import highest_par, sale_duty
from sim.game1870.state import State, current_step

RANDOM, GREEDY, STANDARD = range(3)  # the methods by which a bot decides


@rule
def decide(board: Board, state: State, memory: BotMemory, weights: Weights, policy: int) -> None:
    """Leave the move of `memory.seat` in `memory.choice`."""
    step, greedy = current_step(state), policy == GREEDY
    if step == steps.OPENING_CHECK or step == steps.CLOSING_CHECK:
        choose(memory, move.CHECK, move.EVERYONE, 0, 0)
        return
    look_ahead(board, state, memory, weights)
    if step == steps.OFFER_STEP:
        found = choose(memory, move.REFUSE, 0, 0, 0)
        if is_good_offer(board, state, memory, weights):
            choose(memory, move.ACCEPT, 0, 0, 0)
    elif policy == RANDOM:
        found = simple.choose_at_random(board, state, memory)
    elif step == steps.SHARES_STEP and not greedy:
        found = choose_shares(board, state, memory, weights)
    elif step == steps.SHARES_STEP and sale_duty(board, state):
        value_shares(board, state, memory, weights)
        found = sell_as_required(board, state, memory, weights)
    elif step == steps.SHARES_STEP:
        found = simple.greedy_shares(board, state, memory)
    elif step == steps.TRACK_STEP:
        found = not greedy and sell_private(board, state, memory, weights, NONE)
        found = found or choose_tile(board, state, memory, weights)
    elif step == steps.STATION_STEP:
        found = choose_station(board, state, memory, weights)
    elif step == steps.RUN_STEP or step == steps.CONNECTION_RUN_STEP:
        found = step == steps.RUN_STEP and use_powers(board, state, memory, weights)
        found = found or choose(memory, move.RUN, 0, 0, move.BEST)
    elif step == steps.DIVIDEND_STEP or step == steps.CONNECTION_DIVIDEND_STEP:
        found = choose(memory, move.DIVIDEND, move.PAYOUT, 0, 0)
        if not greedy:
            choose_dividend(board, state, memory, weights)
    elif step == steps.TRAINS_STEP and greedy:
        found = simple.greedy_train(board, state, memory, weights)
    elif step == steps.TRAINS_STEP:
        found = choose_train(board, state, memory, weights)
    elif step == steps.PRIVATES_STEP and greedy:
        found = simple.greedy_private(board, state, memory)
    elif step == steps.PRIVATES_STEP:
        found = sell_private(board, state, memory, weights, NONE)
        found = found or use_powers(board, state, memory, weights)
    elif step == steps.BID_STEP and greedy:
        found = simple.greedy_bid(board, state, memory)
    elif step == steps.BID_STEP:
        found = choose_bid(board, state, memory, weights)
    elif step == steps.FIRST_PAR_STEP:  # the par costs its president nothing
        corporation = first_par_corporation(board, state)
        found = choose(memory, move.PAR, corporation, 0, highest_par(board))
    elif step == steps.PROTECTION_STEP:
        found = not greedy and choose_protection(board, state, memory, weights)
    elif step == steps.DISCARD_STEP:
        corporation = discarding(state)
        found = choose(memory, move.DISCARD, worst_train(state, corporation), corporation, 0)
    else:
        kept = destination_refusal(board, state, move.ON_MAP)
        found = choose(memory, move.DESTINATION, move.ON_CHARTER if kept else move.ON_MAP, 0, 0)
    if not found:
        choose(memory, move.PASS, 0, 0, 0)
