"""The compiled game loop, which `sim/simulation/driver.py` drives."""

from routes.jit.compiling import kernel, rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.deciding import STANDARD, decide
from sim.game1870.bots.expert.choosing import (
    can_judge,
    clear_scratch,
    estimate_value,
    expert_decide,
    log_choice,
    log_state,
)
from sim.game1870.bots.expert.inputs import UNIT
from sim.game1870.bots.expert.trying import ExpertScratch
from sim.game1870.bots.memory import BotMemory, Weights, choose
from sim.game1870.bots.plan_following import PlanLine, follow
from sim.game1870.components import MAX_PLAYERS
from sim.game1870.map.best_run import best_revenue
from sim.game1870.rules import engine
from sim.game1870.rules.stock.shares import worth
from sim.game1870.simulation.tally import Tally, count_move, count_state
from sim.game1870.state import (
    CLOSING_CHECK,
    GAME_OVER,
    OPENING_CHECK,
    STALLED_ENDING,
    State,
    current_step,
    end_game,
)
from sim.learning.judging import Judge, ValueEstimate, ValueNetworks, begin_game
from sim.learning.training_log import TrainingLog
from sim.randomness import stream_key
from sim.simulation.control import (
    ASKING,
    CHOOSE,
    FINISHED,
    FIRST_NETWORK,
    ILLEGAL,
    PAUSED,
    START,
    Control,
    follows_plan,
    has_queued,
    is_asked,
    put,
    take,
)

MAX_MOVES = 60_000  # a game that is still not over has stalled
# Far above what any run needs, but it keeps a freak position from holding up a batch.
SEARCH_BUDGET = 50_000_000


class Result(Record):
    tally: Tally
    worths: Ints = ints(MAX_PLAYERS)
    estimate: ValueEstimate
    state: State


class Loop(Record):
    """All that the loop reads and writes while it plays one game."""

    control: Control
    weights: list[Weights] = records(Weights, FIRST_NETWORK)  # by built-in bot
    plans: list[PlanLine] = records(PlanLine, MAX_PLAYERS)
    first_seat: int  # the horizon waits for the end of this seat's turn
    result: Result
    log: Ints = ints(MAX_MOVES, 4)
    memory: BotMemory
    scratch: ExpertScratch


@rule
def round_number(state: State) -> int:
    return state.stock_rounds + state.operating_rounds


@kernel("the 1870 simulator (a minute or two)")
def play_on(
    order: int, board: Board, networks: ValueNetworks, judge: Judge, log: TrainingLog, loop: Loop
) -> int:
    control, result, memory, scratch = loop.control, loop.result, loop.memory, loop.scratch
    state, choice, standard = result.state, memory.choice, loop.weights[STANDARD]
    estimator = networks.each[judge.estimator]
    if order == CHOOSE:
        _decide(board, networks, judge, loop)
        for number in (choice.kind, choice.what, choice.which, choice.price):
            put(control, number)
        return PAUSED
    if order == START:
        _start(board, judge, log, loop)
    while state.round != GAME_OVER:
        seat = memory.seat = engine.acting_seat(board, state)
        step, is_logged, memory.budget = current_step(state), False, 0
        if control.played >= control.pause_at:
            return PAUSED
        if control.played == MAX_MOVES:
            end_game(state, STALLED_ENDING)
            break
        is_check = step == OPENING_CHECK or step == CLOSING_CHECK
        if has_queued(control) and (not is_check or control.queue[control.taken] == move.CHECK):
            choose(memory, take(control), take(control), take(control), take(control))
        elif is_check:
            choose(memory, move.CHECK, move.EVERYONE, 0, 0)
        elif (
            round_number(state) >= control.last_round
            and seat != loop.first_seat
            and can_judge(state)
        ):
            estimate_value(
                board, state, memory, standard, scratch, estimator, judge, result.estimate
            )
            break
        elif not (follows_plan(control, seat) and follow(board, state, memory, loop.plans[seat])):
            if is_asked(control, seat, step):
                return ASKING
            _decide(board, networks, judge, loop)
            if log.is_kept and control.seats.bots[seat] >= FIRST_NETWORK:
                is_logged = log_choice(board, state, scratch, estimator, judge, log)
        kind = choice.kind
        if not _play(board, loop):
            return ILLEGAL
        if log.is_kept and not is_logged and kind != move.CHECK and kind != move.RUN:
            log_state(board, state, memory, standard, scratch, estimator, judge, log)
    for seat in range(board.players):
        result.worths[seat] = worth(board, state, seat)
    return FINISHED


@rule
def _start(board: Board, judge: Judge, log: TrainingLog, loop: Loop) -> None:
    memory = loop.memory
    memory.key = stream_key(loop.control.seed, loop.control.stream)
    memory.draws = memory.idle = memory.outlook.moment = memory.outlook.home_moment = 0
    memory.scratch.routes.budget = SEARCH_BUDGET
    begin_game(judge, memory.key, board.players)
    judge.usual_total = 3 * board.bank / UNIT
    clear_scratch(loop.scratch, log.is_kept)
    count_state(board, loop.result.state, loop.result.tally)


@rule
def _decide(board: Board, networks: ValueNetworks, judge: Judge, loop: Loop) -> None:
    state, memory = loop.result.state, loop.memory
    bot = loop.control.seats.bots[memory.seat]
    if bot < FIRST_NETWORK:
        decide(board, state, memory, loop.weights[bot], min(bot, STANDARD))
    else:
        network, weights = networks.each[bot - FIRST_NETWORK], loop.weights[STANDARD]
        expert_decide(board, state, memory, weights, loop.scratch, network, judge)


@rule
def _play(board: Board, loop: Loop) -> bool:
    """The move in `memory.choice`, if it is legal."""
    state, tally = loop.result.state, loop.result.tally
    memory, choice = loop.memory, loop.memory.choice
    kind, what, which, price = choice.kind, choice.what, choice.which, choice.price
    if engine.refusal(board, state, memory.scratch, kind, what, which, price):
        return False
    if kind == move.RUN and price == move.BEST:
        work, corporation = memory.scratch.routes, engine.deciding_corporation(state)
        cut_short = work.cut_short
        price = best_revenue(board, state.layout, work, corporation, min(1, state.connecting_count))
        tally.runs_cut_short += work.cut_short - cut_short
    log, row = loop.log, loop.control.played
    log[row, 0], log[row, 1], log[row, 2], log[row, 3] = kind, what, which, price
    loop.control.played += 1
    count_move(board, state, memory, tally, kind, what, which, price)
    engine.play(board, state, memory.scratch, kind, what, which, price)
    count_state(board, state, tally)
    return True
