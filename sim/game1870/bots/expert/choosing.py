"""From the step of the game to its candidates; and the notes that training learns from."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870 import state as steps
from sim.game1870.board import Board
from sim.game1870.bots.deciding import STANDARD, decide
from sim.game1870.bots.expert.auction import raise_or_pass, weigh_bids, weigh_first_pars
from sim.game1870.bots.expert.operating_turn import (
    weigh_early_privates,
    weigh_listed_moves,
    weigh_tiles,
)
from sim.game1870.bots.expert.prospects import clear_prospects, update_prospects
from sim.game1870.bots.expert.stock_turn import weigh_stock_turn
from sim.game1870.bots.expert.view import fill_view
from sim.game1870.bots.expert.weighing import Foresight
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.bots.standard.forecast import look_ahead
from sim.game1870.components import NONE
from sim.game1870.rules.auction import contested
from sim.game1870.state import State, current_step
from sim.learning.judging import (
    Judge,
    Verdict,
    add_to_verdict,
    begin_choice,
    end_choice,
    forget_step,
    has_weighed,
    judge_view,
    note_step,
)
from sim.learning.network import ValueNetwork

# No game between sound players has this many. From here `standard` plays, and brings it to an end.
_LAST_STOCK_ROUND = 30
# Every game starts alike, and there the network is least sure, so it varies its openings more.
_OPENING_TOLERANCE = 10
_APPRENTICE = 1.0  # above this trust, `standard` is asked for its own move at every decision


@rule
def clear_foresight(foresight: Foresight) -> None:
    clear_prospects(foresight.prospects)
    foresight.idle = foresight.noted_turn = 0
    foresight.noted_contest = NONE


@rule
def _look(
    board: Board, state: State, memory: BotMemory, weights: Weights, foresight: Foresight
) -> None:
    look_ahead(board, state, memory, weights)
    update_prospects(board, state, memory, foresight.prospects)
    foresight.bank = state.bank


@rule
def expert_decide(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """Leave the move of `memory.seat` in `memory.choice`. `weights` are `standard`'s."""
    step = current_step(state)
    begin_choice(judge, network, memory.seat)
    if state.operating_rounds == 0:
        judge.tolerance = max(judge.tolerance, _OPENING_TOLERANCE * network.temperament.tolerance)
    is_check = step == steps.OPENING_CHECK or step == steps.CLOSING_CHECK
    is_stalling = state.stock_rounds > _LAST_STOCK_ROUND
    foresight.is_advised = network.temperament.trust > _APPRENTICE
    if is_check or is_stalling or foresight.is_advised:
        decide(board, state, memory, weights, STANDARD)
        copy_into(foresight.advised, memory.choice)
        if is_check or is_stalling:
            return
    _look(board, state, memory, weights, foresight)
    if step == steps.BID_STEP and contested(board, state) != NONE:
        if not foresight.is_advised:
            raise_or_pass(board, state, memory, foresight, network, judge)
    elif step == steps.BID_STEP:
        weigh_bids(board, state, memory, foresight, network, judge)
    elif step == steps.FIRST_PAR_STEP:
        weigh_first_pars(board, state, memory, foresight, network, judge)
    elif step == steps.SHARES_STEP:
        weigh_stock_turn(board, state, memory, foresight, network, judge)
    elif step != steps.TRACK_STEP:
        weigh_listed_moves(board, state, memory, foresight, network, judge)
    elif state.turn.lays or not weigh_early_privates(
        board, state, memory, foresight, network, judge
    ):
        begin_choice(judge, network, memory.seat)
        weigh_tiles(board, state, memory, weights, foresight, network, judge)
    end_choice(judge)


@rule
def can_judge(state: State) -> bool:
    """Whether the network can be trusted with the state. It makes too little of an unusual bid,
    so an auction is played out first."""
    step = current_step(state)
    if step == steps.SHARES_STEP:
        return state.turn.actions_taken == 0
    return steps.is_corporations_step(step)


@rule
def give_verdict(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
    verdict: Verdict,
) -> None:
    _show(board, state, memory, weights, foresight, judge)
    judge_view(judge, network)
    add_to_verdict(judge, verdict, 1.0)


@rule
def _show(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    foresight: Foresight,
    judge: Judge,
) -> None:
    _look(board, state, memory, weights, foresight)
    fill_view(board, state, memory, foresight.prospects, foresight.tallies, state.bank, judge)


@rule
def note_choice(
    board: Board, state: State, foresight: Foresight, network: ValueNetwork, judge: Judge
) -> bool:
    """For training: note the state for which the learner has just chosen its move, if any.

    Returns False at the auction, where that state lay far ahead and the real one is still to note.
    """
    step, turn = current_step(state), 0
    if state.round == steps.AUCTION_ROUND:
        return False
    if step == steps.SHARES_STEP:
        turn = -1 - state.seat
    elif step == steps.TRAINS_STEP or step == steps.PRIVATES_STEP:
        turn = 1 + state.operating_rounds * 16 + state.order_index
    goes_on = turn == foresight.noted_turn != 0 and (turn > 0 or state.turn.actions_taken != 0)
    if has_weighed(judge) and not foresight.ends_game:
        if goes_on:
            forget_step(judge)
        copy_into(judge.inputs, judge.taken_inputs)
        note_step(judge, network)
        foresight.noted_turn = turn
    return True


@rule
def note_state(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """For training: note the state that another bot's move, or the auction, has led to."""
    step = current_step(state)
    if state.round == steps.GAME_OVER or step == steps.FIRST_PAR_STEP:
        return
    if step == steps.BID_STEP and contested(board, state) != NONE:
        if foresight.noted_contest == contested(board, state):
            return  # its start is all that the network is ever asked about
        foresight.noted_contest = contested(board, state)
    if state.round == steps.STOCK_ROUND and state.turn.actions_taken and step == steps.SHARES_STEP:
        return  # it would be shown as a turn that is over
    _show(board, state, memory, weights, foresight, judge)
    note_step(judge, network)
    foresight.noted_turn = 0
