"""The compiled game loop."""

from routes.jit.bits import copy_into
from routes.jit.compiling import kernel, rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.choosing import (
    Foresight,
    clear_foresight,
    expert_bid,
    expert_turn,
    note_state,
)
from sim.chicago_express.bots.memory import BotMemory, clear_memory
from sim.chicago_express.bots.roster import (
    BOTS,
    GREEDY_POLICY,
    RANDOM_POLICY,
    SEARCH_POLICY,
    STANDARD_BOT,
    Bot,
    Roster,
)
from sim.chicago_express.bots.search import Tree, search_move
from sim.chicago_express.bots.simple import greedy_move, random_move
from sim.chicago_express.bots.standard.bidding import bid_up_to
from sim.chicago_express.bots.standard.turn import standard_move, weigh_turn
from sim.chicago_express.components import (
    COMPANY_COUNT,
    DIAL_COUNT,
    MAX_DIAL,
    MAX_PLAN_MOVES,
    MAX_PLAYERS,
    MAX_ROUNDS,
    NONE,
    OPENING,
    OPENING_SHARES,
    OVER,
)
from sim.chicago_express.moves import (
    DEVELOP,
    EXPAND,
    SALE,
    company_of,
    kind_of,
    make_move,
    value_of,
)
from sim.chicago_express.rules.dividends import ending
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.turns import acting_seat, apply_move, check_move
from sim.chicago_express.state import Company, State, round_number
from sim.learning.judging import Judge, ValueNetworks, begin_game
from sim.randomness import stream_key

MAX_TRIALS = 256
IN_PYTHON = -1  # in place of a bot: the loop stops for this seat, and Python supplies its move
FIRST_NETWORK = len(BOTS)  # a learned bot is this, plus its network's number
_MAX_LOG = MAX_ROUNDS * DIAL_COUNT * MAX_DIAL + COMPANY_COUNT


class FlatTrial(Record):
    """One game to play. NONE stands for whatever was not asked."""

    stream: int
    bots: Ints = ints(MAX_PLAYERS)
    owners: Ints = ints(OPENING_SHARES)
    prices: Ints = ints(OPENING_SHARES)
    first_move: int
    plan_seat: int
    plan_limits: Ints = ints(OPENING_SHARES)
    plan_moves: Ints = ints(MAX_PLAN_MOVES + 1)


class Result(Record):
    refused: int  # an illegal move that stopped the game, or NONE
    end: int
    rounds: int
    moves: int
    plan_step: int
    carried_out: int
    owners: Ints = ints(OPENING_SHARES)
    prices: Ints = ints(OPENING_SHARES)
    cash: Ints = ints(MAX_ROUNDS, MAX_PLAYERS)  # after each round's dividend
    companies: list[Company] = records(Company, COMPANY_COUNT)


class Loop(Record):
    """All that the loop reads and writes while it plays some games, one after another."""

    seed: int
    count: int
    waiting: int  # 1 while a game is stopped for a user's bot; it is then the only trial
    choice: int  # that bot's answer; with `only_choose`, the move that a built-in bot chose
    only_choose: int  # stop with the next move chosen but not played
    start: State
    state: State
    memory: BotMemory
    tree: Tree
    foresight: Foresight
    log: Ints = ints(_MAX_LOG)  # the last game's record
    trials: list[FlatTrial] = records(FlatTrial, MAX_TRIALS)
    results: list[Result] = records(Result, MAX_TRIALS)


@kernel("Chicago Express")
def play_on(
    board: Board, roster: Roster, networks: ValueNetworks, judge: Judge, loop: Loop
) -> None:
    state = loop.state
    for index in range(loop.count):
        trial, result = loop.trials[index], loop.results[index]
        if not loop.waiting:
            _begin(loop, trial, result)
            begin_game(judge, loop.memory.key, board.players)
        while state.stage != OVER:
            move = _next_move(board, roster, networks, judge, loop, trial, result)
            loop.waiting = int(move == NONE)
            if loop.waiting:
                return
            if loop.only_choose:
                loop.choice = move
                return
            if check_move(board, state, move) != LEGAL:
                result.refused = move
                return
            _play(board, loop, trial, result, move)
            if judge.noting:
                note_state(board, state, networks.each[judge.learner], judge, loop.foresight)
        _note_round(board, state, result, round_number(state))
        result.end = ending(board, state)
        for company in range(COMPANY_COUNT):
            copy_into(result.companies[company], state.companies[company])
        if trial.plan_moves[result.plan_step] != NONE:
            result.carried_out = 0


@rule
def _begin(loop: Loop, trial: FlatTrial, result: Result) -> None:
    copy_into(loop.state, loop.start)
    clear_memory(loop.memory, stream_key(loop.seed, trial.stream))
    clear_foresight(loop.foresight)
    result.refused = NONE
    result.moves = result.plan_step = 0
    result.carried_out = 1
    for company in range(OPENING_SHARES):
        result.owners[company] = NONE


@rule
def _next_move(
    board: Board,
    roster: Roster,
    networks: ValueNetworks,
    judge: Judge,
    loop: Loop,
    trial: FlatTrial,
    result: Result,
) -> int:
    """NONE if a user's bot must be asked."""
    state, seat, on_sale = loop.state, acting_seat(loop.state), loop.state.auction.company
    if loop.waiting:
        return loop.choice
    if trial.first_move != NONE:
        move, trial.first_move = trial.first_move, NONE
        return move
    if state.stage == OPENING:
        if trial.owners[on_sale] != NONE:
            return make_move(SALE, on_sale, trial.prices[on_sale], trial.owners[on_sale], NONE)
        if seat == trial.plan_seat and trial.plan_limits[on_sale] != NONE:
            return bid_up_to(board, state, trial.plan_limits[on_sale])
    elif seat == trial.plan_seat and on_sale == NONE and trial.plan_moves[result.plan_step] != NONE:
        wish = trial.plan_moves[result.plan_step]
        if value_of(wish, 0) != NONE or (kind_of(wish) != EXPAND and kind_of(wish) != DEVELOP):
            move = wish if check_move(board, state, wish) == LEGAL else NONE
        elif trial.bots[seat] >= FIRST_NETWORK:
            move = _learned_move(board, roster, networks, judge, loop, trial.bots[seat], wish)
        else:
            # The simple bots and a user's cannot rank moves, so `standard` fills in for them.
            bot = roster.bots[max(trial.bots[seat], STANDARD_BOT)]
            move = _planned_move(board, state, bot, loop.memory, wish)
        result.plan_step += 1
        if move != NONE:
            return move
        result.carried_out = 0
    if trial.bots[seat] == IN_PYTHON:
        return NONE
    if trial.bots[seat] >= FIRST_NETWORK:
        return _learned_move(board, roster, networks, judge, loop, trial.bots[seat], NONE)
    return _bot_move(board, state, roster.bots[trial.bots[seat]], loop.memory, loop.tree)


@rule
def _learned_move(
    board: Board,
    roster: Roster,
    networks: ValueNetworks,
    judge: Judge,
    loop: Loop,
    bot: int,
    wish: int,
) -> int:
    state, network = loop.state, networks.each[bot - FIRST_NETWORK]
    if state.auction.company != NONE:
        return expert_bid(board, state, network, judge, loop.foresight)
    weights = roster.bots[STANDARD_BOT].weights
    return expert_turn(board, state, network, judge, loop.foresight, weights, loop.memory, wish)


@rule
def _bot_move(board: Board, state: State, bot: Bot, memory: BotMemory, tree: Tree) -> int:
    if bot.policy == RANDOM_POLICY:
        return random_move(board, state, memory)
    if bot.policy == GREEDY_POLICY:
        return greedy_move(board, state, bot.weights, memory)
    if bot.policy == SEARCH_POLICY:
        return search_move(board, state, bot, memory, tree)
    return standard_move(board, state, bot.weights, memory)


@rule
def _planned_move(board: Board, state: State, bot: Bot, memory: BotMemory, wish: int) -> int:
    """The plan's move, with the bot's choice for what it leaves open; NONE if there is none."""
    kind = kind_of(wish)
    weigh_turn(board, state, bot.weights, memory)
    best = NONE
    for index in range(memory.count):
        move = memory.moves[index]
        fits = company_of(wish) == NONE or company_of(wish) == company_of(move)
        if (
            kind_of(move) == kind
            and fits
            and (best == NONE or memory.values[index] > memory.values[best])
        ):
            best = index
    return NONE if best == NONE else memory.moves[best]


@rule
def _play(board: Board, loop: Loop, trial: FlatTrial, result: Result, move: int) -> None:
    state = loop.state
    stage, number = state.stage, round_number(state)
    kept = apply_move(board, state, move)
    if kept == NONE:
        return
    loop.log[result.moves] = kept
    result.moves += 1
    if stage == OPENING:
        company, buyer = company_of(kept), value_of(kept, 1)
        result.owners[company], result.prices[company] = buyer, value_of(kept, 0)
        if trial.plan_limits[company] > 0 and buyer != trial.plan_seat:
            result.carried_out = 0
    elif round_number(state) != number:
        _note_round(board, state, result, number)


@rule
def _note_round(board: Board, state: State, result: Result, number: int) -> None:
    result.rounds = number
    for seat in range(board.players):
        result.cash[number - 1, seat] = state.players[seat].cash
