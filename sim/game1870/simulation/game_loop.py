"""The compiled game loop."""

from routes.jit.bits import contains, copy_into
from routes.jit.compiling import kernel
from routes.jit.records import Ints, Record, ints, records
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.deciding import STANDARD, decide
from sim.game1870.bots.expert.choosing import (
    can_judge,
    clear_foresight,
    expert_decide,
    give_verdict,
    note_choice,
    note_state,
)
from sim.game1870.bots.expert.weighing import Foresight
from sim.game1870.bots.memory import BotMemory, Outlook, Weights
from sim.game1870.bots.plan_following import PlanLine, follow
from sim.game1870.components import MAX_PLAYERS
from sim.game1870.map.best_run import best_revenue
from sim.game1870.rules import engine
from sim.game1870.rules.stock.shares import worth
from sim.game1870.simulation.tally import Tally, count_move, count_state
from sim.game1870.state import GAME_OVER, State, current_step
from sim.learning.judging import Judge, ValueNetworks, Verdict, begin_game

IN_PYTHON = STANDARD + 1  # a user's bot or `search`, for which `standard` only suggests a move
FIRST_NETWORK = IN_PYTHON + 1  # a learned bot is this, plus its network's number
FINISHED, WAITING, ILLEGAL, ENDLESS, PAUSED = range(5)
MAX_MOVES = 60_000
# Far above what any run needs, but it keeps a freak position from stalling a batch.
SEARCH_BUDGET = 50_000_000


class Result(Record):
    tally: Tally
    worths: Ints = ints(MAX_PLAYERS)
    verdict: Verdict
    state: State


class Notes(Record):
    """What a bot's deciding leaves behind in the memory that all share."""

    draws: int
    idle: int
    outlook: Outlook


class Loop(Record):
    """All that the loop reads and writes while it plays one game."""

    policies: Ints = ints(MAX_PLAYERS)  # by seat: RANDOM, GREEDY, STANDARD, or one of the above
    weights: list[Weights] = records(Weights, MAX_PLAYERS)
    plans: list[PlanLine] = records(PlanLine, MAX_PLAYERS)
    asks: Ints = ints(MAX_PLAYERS)  # by seat: the set of steps at which Python decides
    stand_in: int  # the policy at the others
    is_declined: int  # Python has left this decision to that policy too
    before_asking: Notes
    last_round: int  # stop for a verdict in this round, where the auction is 1; 0 for never...
    first_seat: int  # ...but not while this seat is to act
    given: int  # the next move is already in `memory.choice`
    only_choose: int  # stop with the next move chosen but not played
    pause_at: int  # stop once so many moves are logged; 0 for never
    reason: int  # why a move was illegal
    result: Result
    logged: int
    log: Ints = ints(MAX_MOVES, 4)
    memory: BotMemory
    foresight: Foresight


@kernel("the 1870 simulator (a minute or two)")
def play_on(board: Board, networks: ValueNetworks, judge: Judge, loop: Loop) -> int:
    """Play until the game ends, fails, pauses, or waits for Python's move in `memory.choice`."""
    state, tally, memory = loop.result.state, loop.result.tally, loop.memory
    choice, work = memory.choice, memory.scratch.routes
    work.budget = SEARCH_BUDGET
    foresight, learner = loop.foresight, networks.each[judge.learner]
    if loop.logged == 0:
        begin_game(judge, memory.key, board.players)
        clear_foresight(foresight)
    count_state(board, state, tally)
    while state.round != GAME_OVER:
        if loop.logged == MAX_MOVES:
            return ENDLESS
        if 0 < loop.pause_at <= loop.logged:
            return PAUSED
        seat = memory.seat = engine.acting_seat(board, state)
        policy, memory.budget = loop.policies[seat], 0
        weights, is_noted = loop.weights[seat], False
        if not loop.given:
            if 0 < loop.last_round <= state.stock_rounds + state.operating_rounds + 1:
                if seat != loop.first_seat and can_judge(state):
                    verdict = loop.result.verdict
                    give_verdict(board, state, memory, weights, foresight, learner, judge, verdict)
                    break
            if policy == IN_PYTHON:
                if loop.is_declined or not contains(loop.asks[seat], current_step(state)):
                    policy, loop.is_declined = loop.stand_in, 0
                loop.before_asking.draws, loop.before_asking.idle = memory.draws, memory.idle
                copy_into(loop.before_asking.outlook, memory.outlook)
            line = loop.plans[seat]
            if not line.case_count or not follow(board, state, memory, line):
                if policy < FIRST_NETWORK:
                    decide(board, state, memory, weights, min(policy, STANDARD))
                else:
                    network = networks.each[policy - FIRST_NETWORK]
                    expert_decide(board, state, memory, weights, foresight, network, judge)
                    if judge.noting and policy - FIRST_NETWORK == judge.learner:
                        is_noted = note_choice(board, state, foresight, learner, judge)
                if choice.kind != move.CHECK:
                    if loop.only_choose or policy == IN_PYTHON:
                        return WAITING
        loop.given = 0
        kind, what, which, price = choice.kind, choice.what, choice.which, choice.price
        loop.reason = engine.refusal(board, state, memory.scratch, kind, what, which, price)
        if loop.reason:
            return ILLEGAL
        if kind == move.RUN and price == move.BEST:
            corporation, cut_short = engine.deciding_corporation(state), work.cut_short
            price = best_revenue(
                board, state.layout, work, corporation, min(1, state.connecting_count)
            )
            tally.runs_cut_short += work.cut_short - cut_short
        row, loop.logged = loop.logged, loop.logged + 1
        loop.log[row, 0], loop.log[row, 1], loop.log[row, 2], loop.log[row, 3] = (
            kind,
            what,
            which,
            price,
        )
        count_move(board, state, memory, tally, kind, what, which, price)
        engine.play(board, state, memory.scratch, kind, what, which, price)
        count_state(board, state, tally)
        if judge.noting and not is_noted and kind != move.CHECK and kind != move.RUN:
            note_state(board, state, memory, weights, foresight, learner, judge)
    for seat in range(board.players):
        loop.result.worths[seat] = worth(board, state, seat)
    return FINISHED
