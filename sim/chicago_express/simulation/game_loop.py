"""The compiled game loop."""

from routes.jit.bits import contains, copy_into, including
from routes.jit.compiling import kernel, rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.choosing import expert_move
from sim.chicago_express.bots.expert.foresight import (
    Foresight,
    can_judge,
    clear_foresight,
    give_verdict,
    note_state,
)
from sim.chicago_express.bots.expert.watching import watch_move
from sim.chicago_express.bots.memory import BotMemory, clear_memory
from sim.chicago_express.bots.roster import (
    BOTS,
    GREEDY_POLICY,
    RANDOM_POLICY,
    STANDARD_BOT,
    Bot,
    Roster,
)
from sim.chicago_express.bots.simple import greedy_move, random_move
from sim.chicago_express.bots.standard.bidding import bid_up_to
from sim.chicago_express.bots.standard.turn import standard_move, weigh_turn
from sim.chicago_express.components import (
    COMPANY_COUNT,
    DIAL_COUNT,
    MAX_DIAL,
    MAX_PLAN_CASES,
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
from sim.chicago_express.state import Company, Player, State, round_number
from sim.learning.judging import Judge, ValueNetworks, Verdict, begin_game
from sim.randomness import stream_key

MAX_TRIALS = 256
IN_PYTHON = -1  # in place of a bot: the loop stops for this seat, and Python supplies its move
FIRST_NETWORK = len(BOTS)  # a learned bot is this, plus its network's number
TURN_STEP, BID_STEP = range(2)
_MAX_LOG = MAX_ROUNDS * DIAL_COUNT * MAX_DIAL + COMPANY_COUNT


class PlanCase(Record):
    """A line's first moves, if the opening auctions went a certain way."""

    if_won: int  # sets of companies; NONE where there is no such case
    if_lost: int
    moves: Ints = ints(MAX_PLAN_MOVES + 1)


class PlanLine(Record):
    """One seat's line of opening play."""

    limits: Ints = ints(OPENING_SHARES)
    cases: list[PlanCase] = records(PlanCase, MAX_PLAN_CASES)


class PlanProgress(Record):
    case: int  # NONE until its first turn, and where none fits
    step: int
    missed: int  # the first step that could not be played, or NONE


class FlatTrial(Record):
    """One game to play. NONE stands for whatever was not asked."""

    stream: int
    bots: Ints = ints(MAX_PLAYERS)
    owners: Ints = ints(OPENING_SHARES)
    prices: Ints = ints(OPENING_SHARES)
    first_move: int
    lines: list[PlanLine] = records(PlanLine, MAX_PLAYERS)


class Result(Record):
    refused: int  # an illegal move that stopped the game, or NONE
    end: int
    rounds: int
    moves: int
    plans: list[PlanProgress] = records(PlanProgress, MAX_PLAYERS)
    owners: Ints = ints(OPENING_SHARES)
    prices: Ints = ints(OPENING_SHARES)
    cash: Ints = ints(MAX_ROUNDS, MAX_PLAYERS)  # after each round's dividend
    companies: list[Company] = records(Company, COMPANY_COUNT)
    players: list[Player] = records(Player, MAX_PLAYERS)
    verdict: Verdict


class Loop(Record):
    """All that the loop reads and writes while it plays some games, one after another."""

    seed: int
    count: int
    waiting: int  # 1 while a game is stopped for a user's bot; it is then the only trial
    choice: int  # that bot's answer; with `only_choose`, the move that a built-in bot chose
    only_choose: int  # stop with the next move chosen but not played
    asks: Ints = ints(MAX_PLAYERS)  # by seat: the set of steps at which a user's bot decides
    stand_in: int  # the bot at the others, and when `choice` is NONE
    last_round: int  # stop for a verdict in this round, once the first move is played; 0 for never
    no_verdict: Verdict
    start: State
    state: State
    memory: BotMemory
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
            _begin(board, loop, trial, result)
            begin_game(judge, loop.memory.key, board.players)
        while state.stage != OVER:
            if 0 < loop.last_round <= round_number(state) and result.moves and can_judge(state):
                network = networks.each[judge.learner]
                give_verdict(board, state, network, judge, loop.foresight, result.verdict)
                break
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
            _watch(board, roster, networks, judge, loop, trial, move)
            _play(board, loop, result, move)
            if judge.noting:
                note_state(board, state, networks.each[judge.learner], judge, loop.foresight)
        _note_round(board, state, result, round_number(state))
        result.end = ending(board, state)
        for company in range(COMPANY_COUNT):
            copy_into(result.companies[company], state.companies[company])
        for seat in range(board.players):
            copy_into(result.players[seat], state.players[seat])


@rule
def _begin(board: Board, loop: Loop, trial: FlatTrial, result: Result) -> None:
    copy_into(loop.state, loop.start)
    clear_memory(loop.memory, stream_key(loop.seed, trial.stream))
    clear_foresight(loop.foresight, _strangers(board, loop, trial))
    result.refused = NONE
    result.moves = 0
    copy_into(result.verdict, loop.no_verdict)
    for seat in range(MAX_PLAYERS):
        progress = result.plans[seat]
        progress.case, progress.step, progress.missed = NONE, 0, NONE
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
    line, progress, bot = trial.lines[seat], result.plans[seat], trial.bots[seat]
    if loop.waiting and loop.choice != NONE:
        return loop.choice
    if trial.first_move != NONE:
        move, trial.first_move = trial.first_move, NONE
        return move
    if state.stage == OPENING:
        if trial.owners[on_sale] != NONE:
            return make_move(SALE, on_sale, trial.prices[on_sale], trial.owners[on_sale], NONE)
        if line.limits[on_sale] != NONE:
            return bid_up_to(board, state, line.limits[on_sale])
    elif on_sale == NONE and not loop.waiting and _has_wish(line, result, seat):
        wish = line.cases[progress.case].moves[progress.step]
        if value_of(wish, 0) != NONE or (kind_of(wish) != EXPAND and kind_of(wish) != DEVELOP):
            move = wish if check_move(board, state, wish) == LEGAL else NONE
        elif bot >= FIRST_NETWORK:
            move = _learned_move(board, roster, networks, judge, loop, bot, wish)
        else:
            # The simple bots and a user's cannot rank moves, so `standard` fills in for them.
            ranking = roster.bots[max(bot, STANDARD_BOT)]
            move = _planned_move(board, state, ranking, loop.memory, wish)
        progress.step += 1
        if move != NONE:
            return move
        if progress.missed == NONE:
            progress.missed = progress.step - 1
    if bot == IN_PYTHON:
        step = TURN_STEP if on_sale == NONE else BID_STEP
        if contains(loop.asks[seat], step) and not loop.waiting:
            return NONE
        bot = loop.stand_in
    if bot >= FIRST_NETWORK:
        return _learned_move(board, roster, networks, judge, loop, bot, NONE)
    return _bot_move(board, state, roster.bots[bot], loop.memory)


@rule
def _has_wish(line: PlanLine, result: Result, seat: int) -> bool:
    """Whether the seat's line has a move left, in the first of its cases that came true."""
    progress, won = result.plans[seat], 0
    if line.cases[0].if_won == NONE:
        return False
    for company in range(OPENING_SHARES):
        if result.owners[company] == seat:
            won = including(won, company)
    for index in range(MAX_PLAN_CASES):
        case = line.cases[index]
        if case.if_won != NONE and not (case.if_won & ~won or case.if_lost & won):
            progress.case = index
            return case.moves[progress.step] != NONE
    return False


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
    weights = roster.bots[STANDARD_BOT].weights
    return expert_move(board, state, network, judge, loop.foresight, weights, loop.memory, wish)


@rule
def _playing(loop: Loop, trial: FlatTrial, seat: int) -> int:
    return loop.stand_in if trial.bots[seat] == IN_PYTHON else trial.bots[seat]


@rule
def _strangers(board: Board, loop: Loop, trial: FlatTrial) -> int:
    strangers = 0
    for seat in range(board.players):
        bot, copies = _playing(loop, trial, seat), 0
        for other in range(board.players):
            copies += _playing(loop, trial, other) == bot
        if bot >= FIRST_NETWORK and copies == 1:
            strangers = including(strangers, seat)
    return strangers


@rule
def _watch(
    board: Board,
    roster: Roster,
    networks: ValueNetworks,
    judge: Judge,
    loop: Loop,
    trial: FlatTrial,
    move: int,
) -> None:
    state, weights = loop.state, roster.bots[STANDARD_BOT].weights
    for watcher in range(0 if judge.is_told or kind_of(move) == SALE else board.players):
        if contains(loop.foresight.strangers, watcher) and watcher != acting_seat(state):
            network = networks.each[_playing(loop, trial, watcher) - FIRST_NETWORK]
            watch_move(board, state, network, judge, loop.foresight, weights, watcher, move)


@rule
def _bot_move(board: Board, state: State, bot: Bot, memory: BotMemory) -> int:
    if bot.policy == RANDOM_POLICY:
        return random_move(board, state, memory)
    if bot.policy == GREEDY_POLICY:
        return greedy_move(board, state, bot.weights, memory)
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
def _play(board: Board, loop: Loop, result: Result, move: int) -> None:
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
    elif round_number(state) != number:
        _note_round(board, state, result, number)


@rule
def _note_round(board: Board, state: State, result: Result, number: int) -> None:
    result.rounds = number
    for seat in range(board.players):
        result.cash[number - 1, seat] = state.players[seat].cash
