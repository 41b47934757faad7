"""From the step of the game to its candidates; and the notes that training learns from."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870 import state as steps
from sim.game1870.board import Board
from sim.game1870.bots.deciding import STANDARD, decide
from sim.game1870.bots.expert.auction import raise_or_pass, weigh_bids, weigh_first_pars
from sim.game1870.bots.expert.building import goes_on_building, turn_number, weigh_builds
from sim.game1870.bots.expert.features import fill_features
from sim.game1870.bots.expert.operating_turn import list_timely_moves, weigh_listed_moves
from sim.game1870.bots.expert.practice import first_round_learned, forced_start
from sim.game1870.bots.expert.prospects import clear_prospects, update_prospects
from sim.game1870.bots.expert.stock_turn import weigh_stock_turn
from sim.game1870.bots.expert.trying import ExpertScratch
from sim.game1870.bots.forecast import look_ahead
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.components import CORPORATION_COUNT, NONE
from sim.game1870.rules.auction import contested
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.state import State, current_step
from sim.learning.judging import (
    Judge,
    ValueEstimate,
    begin_choice,
    fill_estimate,
    has_weighed,
    judge_features,
)
from sim.learning.network import ValueNetwork
from sim.learning.training_log import (
    TrainingLog,
    forget_step,
    log_comparison,
    log_regret,
    log_step,
)

# No game between sound players has this many. From here `standard` plays, and brings it to an end.
_LAST_STOCK_ROUND = 30
# Every game starts alike, and there the network is least sure, so it varies its openings more.
_OPENING_TOLERANCE = 10
_APPRENTICE = 1.0  # above this trust, `standard` is asked for its own move at every decision


@rule
def clear_scratch(scratch: ExpertScratch, is_training: int) -> None:
    scratch.is_training = is_training
    clear_prospects(scratch.prospects)
    scratch.idle = scratch.noted_turn = 0
    scratch.noted_contest = scratch.build_turn = scratch.forced_start = NONE


@rule
def _point(state: State, seat: int) -> int:
    """A place in the game, which is the same however the play before it has differed."""
    if state.round == steps.OPERATING_ROUND:
        detail = deciding_corporation(state) * 4 + state.turn.lays
    else:
        detail = 0
        for corporation in range(CORPORATION_COUNT):
            detail += state.players[seat].shares[corporation]
    return ((state.stock_rounds + state.operating_rounds) * 32 + current_step(state)) * 128 + detail


@rule
def _look(
    board: Board, state: State, memory: BotMemory, weights: Weights, scratch: ExpertScratch
) -> None:
    look_ahead(board, state, memory, weights)
    update_prospects(board, state, memory, scratch.prospects, False)
    scratch.bank = state.bank


@rule
def expert_decide(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """Leave the move of `memory.seat` in `memory.choice`. `weights` are `standard`'s."""
    step = current_step(state)
    begin_choice(judge, network, memory.seat, _point(state, memory.seat))
    if state.operating_rounds == 0:
        judge.tolerance = max(judge.tolerance, _OPENING_TOLERANCE * network.policy.tolerance)
    is_check = step == steps.OPENING_CHECK or step == steps.CLOSING_CHECK
    is_left = not _is_its_part(state, scratch, judge)
    scratch.is_advised = network.policy.trust > _APPRENTICE
    if is_check or is_left or scratch.is_advised:
        decide(board, state, memory, weights, STANDARD)
        copy_into(scratch.advised, memory.choice)
        if is_check or is_left:
            return
    if step == steps.TRACK_STEP:
        if goes_on_building(board, state, memory, scratch):
            return
    elif step > steps.SHARES_STEP and not list_timely_moves(board, state, memory):
        return
    _look(board, state, memory, weights, scratch)
    if scratch.is_training:
        scratch.forced_start = forced_start(board, state, scratch.prospects, judge.key, memory.seat)
    if step == steps.BID_STEP and contested(board, state) != NONE:
        if not scratch.is_advised:
            raise_or_pass(board, state, memory, scratch, network, judge)
    elif step == steps.BID_STEP:
        weigh_bids(board, state, memory, scratch, network, judge)
    elif step == steps.FIRST_PAR_STEP:
        weigh_first_pars(board, state, memory, scratch, network, judge)
    elif step == steps.SHARES_STEP:
        weigh_stock_turn(board, state, memory, scratch, network, judge)
    elif step == steps.TRACK_STEP:
        weigh_builds(board, state, memory, scratch, network, judge)
    else:
        weigh_listed_moves(board, state, memory, scratch, network, judge)


@rule
def _is_its_part(state: State, scratch: ExpertScratch, judge: Judge) -> bool:
    """Of the game. `standard` plays the rest."""
    first = first_round_learned(judge.key) if scratch.is_training else 0
    return first <= state.stock_rounds <= _LAST_STOCK_ROUND


@rule
def can_judge(state: State) -> bool:
    """Whether the network can be trusted with the state. It makes too little of an unusual bid,
    so an auction is played out first."""
    step = current_step(state)
    if step == steps.SHARES_STEP:
        return state.turn.actions_taken == 0
    return steps.is_corporations_step(step)


@rule
def estimate_value(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    estimate: ValueEstimate,
) -> None:
    _show(board, state, memory, weights, scratch, judge)
    judge_features(judge, network)
    fill_estimate(judge, estimate)


@rule
def _show(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    scratch: ExpertScratch,
    judge: Judge,
) -> None:
    _look(board, state, memory, weights, scratch)
    fill_features(
        board,
        state,
        memory,
        scratch.prospects,
        scratch.tallies,
        state.bank,
        scratch.inputs,
        judge.features,
    )


@rule
def log_choice(
    board: Board,
    state: State,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    log: TrainingLog,
) -> bool:
    """For training: note the state for which a network has just chosen its move, if any.

    Returns False at the auction, where that state lay far ahead and the real one is still to note.
    """
    step, turn, has_chosen = current_step(state), 0, has_weighed(judge)
    log_regret(log, judge)
    if state.round == steps.AUCTION_ROUND:
        return False
    if step == steps.SHARES_STEP:
        turn = -1 - state.seat
    elif step == steps.TRAINS_STEP or step == steps.PRIVATES_STEP:
        turn = 1 + turn_number(state)
    goes_on = turn == scratch.noted_turn != 0 and (turn > 0 or state.turn.actions_taken != 0)
    if has_chosen and not judge.taken.is_final:
        if goes_on:
            forget_step(log)
        log_comparison(log, judge, network)
        copy_into(judge.features, judge.taken.features)
        log_step(log, judge, network)
        scratch.noted_turn = turn
    return True


@rule
def log_state(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    log: TrainingLog,
) -> None:
    """For training: note the state that another bot's move, or the auction, has led to."""
    log_regret(log, judge)
    step = current_step(state)
    if steps.is_ending(state) or step == steps.FIRST_PAR_STEP:
        return
    if not _is_its_part(state, scratch, judge):
        return
    if step == steps.BID_STEP and contested(board, state) != NONE:
        if scratch.noted_contest == contested(board, state):
            return  # its start is all that the network is ever asked about
        scratch.noted_contest = contested(board, state)
    if state.round == steps.STOCK_ROUND and state.turn.actions_taken and step == steps.SHARES_STEP:
        return  # it would be shown as a turn that is over
    _show(board, state, memory, weights, scratch, judge)
    log_step(log, judge, network)
    scratch.noted_turn = 0
