"""The compiled game loop, which `sim/simulation/driver.py` drives."""

from routes.jit.compiling import kernel, rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.choosing import expert_move
from sim.chicago_express.bots.expert.scratch import (
    ExpertScratch,
    can_judge,
    clear_scratch,
    estimate_value,
    log_state,
)
from sim.chicago_express.bots.memory import BotMemory, clear_memory
from sim.chicago_express.bots.plan_following import PlanLine, next_wish, pass_step
from sim.chicago_express.bots.roster import GREEDY_BOT, RANDOM_BOT, STANDARD_BOT, Roster
from sim.chicago_express.bots.simple import greedy_move, random_move
from sim.chicago_express.bots.standard.bidding import bid_up_to
from sim.chicago_express.bots.standard.turn import standard_move, wished_move
from sim.chicago_express.components import (
    COMPANY_COUNT,
    DIAL_COUNT,
    MAX_DIAL,
    MAX_PLAYERS,
    MAX_ROUNDS,
    NONE,
    OPENING,
    OPENING_SHARES,
    OVER,
)
from sim.chicago_express.moves import DEVELOP, EXPAND, company_of, kind_of, value_of
from sim.chicago_express.rules.dividends import ending
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.turns import acting_seat, apply_move, check_move
from sim.chicago_express.state import State, round_number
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

STEPS = ("action", "bid")
_MAX_LOG = MAX_ROUNDS * DIAL_COUNT * MAX_DIAL + COMPANY_COUNT


class Result(Record):
    end: int
    rounds: int
    moves: int  # as a record keeps them
    owners: Ints = ints(OPENING_SHARES)  # NONE for a share that was sold before the start
    prices: Ints = ints(OPENING_SHARES)
    cash: Ints = ints(MAX_ROUNDS, MAX_PLAYERS)  # after each round's dividend
    estimate: ValueEstimate
    state: State


class Loop(Record):
    """All that the loop reads and writes while it plays one game."""

    control: Control
    roster: Roster
    plans: list[PlanLine] = records(PlanLine, MAX_PLAYERS)
    move: int  # the last one chosen
    result: Result
    log: Ints = ints(_MAX_LOG)
    memory: BotMemory
    scratch: ExpertScratch


@kernel("Chicago Express")
def play_on(
    order: int, board: Board, networks: ValueNetworks, judge: Judge, log: TrainingLog, loop: Loop
) -> int:
    control, result, state = loop.control, loop.result, loop.result.state
    estimator = networks.each[judge.estimator]
    if order == CHOOSE:
        loop.move = _decide(board, networks, judge, loop, NONE)
        put(control, loop.move)
        return PAUSED
    if order == START:
        clear_memory(loop.memory, stream_key(control.seed, control.stream))
        begin_game(judge, loop.memory.key, board.players)
        clear_scratch(loop.scratch, log.is_kept)
    while state.stage != OVER:
        seat, loop.move = acting_seat(state), NONE
        if control.played >= control.pause_at:
            return PAUSED
        if has_queued(control):
            loop.move = take(control)
        elif round_number(state) >= control.last_round and result.moves and can_judge(state):
            estimate_value(board, state, estimator, judge, loop.scratch, result.estimate)
            break
        elif follows_plan(control, seat):
            loop.move = _planned(board, networks, judge, loop, loop.plans[seat])
        if loop.move == NONE:
            if is_asked(control, seat, int(state.auction.company != NONE)):
                return ASKING
            loop.move = _decide(board, networks, judge, loop, NONE)
        if check_move(board, state, loop.move) != LEGAL:
            return ILLEGAL
        play_move(board, loop)
        if log.is_kept:
            log_state(board, state, estimator, judge, loop.scratch, log)
    note_round(board, result, round_number(state))
    result.end = ending(board, state)
    return FINISHED


@rule
def _decide(board: Board, networks: ValueNetworks, judge: Judge, loop: Loop, wish: int) -> int:
    """With a `wish`, the best move of its kind and company, or NONE if there is none."""
    state, memory, weights = loop.result.state, loop.memory, loop.roster.weights
    bot = loop.control.seats.bots[acting_seat(state)]
    if bot >= FIRST_NETWORK:
        network, standard = networks.each[bot - FIRST_NETWORK], weights[STANDARD_BOT]
        return expert_move(board, state, network, judge, loop.scratch, standard, memory, wish)
    if wish != NONE:  # the simple bots cannot rank moves, so `standard` fills in for them
        return wished_move(board, state, weights[max(bot, STANDARD_BOT)], memory, wish)
    if bot == RANDOM_BOT:
        return random_move(board, state, memory)
    if bot == GREEDY_BOT:
        return greedy_move(board, state, weights[bot], memory)
    return standard_move(board, state, weights[bot], memory)


@rule
def _planned(
    board: Board, networks: ValueNetworks, judge: Judge, loop: Loop, line: PlanLine
) -> int:
    """The line's move, with the bot's choice for what it leaves open; NONE if it has none."""
    state, on_sale = loop.result.state, loop.result.state.auction.company
    if state.stage == OPENING and line.limits[on_sale] != NONE:
        return bid_up_to(board, state, line.limits[on_sale])
    move = next_wish(line, loop.result.owners, state.turn) if on_sale == NONE else NONE
    if move == NONE:
        return NONE
    if value_of(move, 0) == NONE and (kind_of(move) == EXPAND or kind_of(move) == DEVELOP):
        move = _decide(board, networks, judge, loop, move)
    elif check_move(board, state, move) != LEGAL:
        move = NONE
    pass_step(line, move)
    return move


@rule
def play_move(board: Board, loop: Loop) -> None:
    result, state = loop.result, loop.result.state
    stage, number = state.stage, round_number(state)
    kept = apply_move(board, state, loop.move)
    loop.control.played += 1
    if kept == NONE:
        return
    loop.log[result.moves] = kept
    result.moves += 1
    if stage == OPENING:
        company, buyer = company_of(kept), value_of(kept, 1)
        result.owners[company], result.prices[company] = buyer, value_of(kept, 0)
    elif round_number(state) != number:
        note_round(board, result, number)


@rule
def note_round(board: Board, result: Result, number: int) -> None:
    result.rounds = number
    for seat in range(board.players):
        result.cash[number - 1, seat] = result.state.players[seat].cash
