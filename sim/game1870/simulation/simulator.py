"""Trials in, tables out: the checked boundary of the compiled game loop."""

import contextlib
import functools
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from routes.jit.bits import copy_into
from sim.errors import InputError
from sim.experiments.plan_files import steps_by_seat, with_failures
from sim.experiments.search_bot import SearchBot
from sim.experiments.trials import Deal, GameFailed, Lot, Sale, Tables, Trial, check_time
from sim.experiments.user_bots import UserBot, plays_in_python
from sim.game import Setup
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.deciding import GREEDY, RANDOM, STANDARD
from sim.game1870.bots.expert.curriculum import CURRICULUM
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.bots.roster import BOTS, weights_of
from sim.game1870.bots.simple import fill_odds
from sim.game1870.bots.standard.distances import fill_atlas
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.files.export import CompiledRules, record_content
from sim.game1870.game import Game1870, PlayedMove
from sim.game1870.moves import Move
from sim.game1870.notation.actions import spell
from sim.game1870.rules.auction import award
from sim.game1870.rules.reasons import SENTENCES
from sim.game1870.simulation import game_loop, lots, sequels
from sim.game1870.simulation.candidates import candidate_moves, club_moves
from sim.game1870.simulation.game_loop import IN_PYTHON, MAX_MOVES, Loop, Result, play_on
from sim.game1870.simulation.plan_words import failure
from sim.game1870.simulation.plans import set_line
from sim.game1870.simulation.tables import result_tables
from sim.game1870.state import STALLED_ENDING, STEPS, UNSOLD
from sim.learning.judging import Judge, ValueNetworks
from sim.learning.learning_simulator import LearningSimulator
from sim.randomness import stream_key

_POLICIES = {"random": RANDOM, "greedy": GREEDY}
# What `greedy` leaves out of the reasoning that it shares with `standard`.
_SHORT_SIGHT = {"destination": 0, "expansion": 0.3, "blocking": 0, "foresight": 0.01, "horizon": 3}


_MOVES_BETWEEN_LOOKS = 16  # at the clock, under a time limit
_idle = threading.local()


@contextlib.contextmanager
def _borrowed_loop(board: Board) -> Iterator[Loop]:
    """A loop's record is large, so each thread keeps its own. A search's playouts need a second."""
    spare = _idle.__dict__.setdefault("loops", [])
    if not spare:
        spare.append(Loop())
        fill_atlas(board, spare[0].memory.atlas)
        fill_odds(spare[0].memory)
    loop = spare.pop()
    try:
        yield loop
    finally:
        spare.append(loop)


class Simulator1870(LearningSimulator):
    start: Game1870
    curriculum, steps = CURRICULUM, STEPS
    # What a tile or a station brings lies mostly beyond a short playout.
    search_steps = ("bid", "first_par", "shares", "protection", "dividend", "trains")
    search_playouts = 32

    def __init__(self, setup: Setup, seed: int, start: Game1870 | None = None) -> None:
        super().__init__(setup, seed, start, [*BOTS, *CURRICULUM.shipped])
        self.start = Game1870(setup, self.players, start.settled().state.copy() if start else None)
        self._weights_of: dict[str, Weights] = {}
        self._first_moves: dict[str, list[PlayedMove]] = {}

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        self.check(trials)
        results, causes = np.zeros(len(trials), Result.dtype), []
        with _borrowed_loop(self.start.board) as loop:
            if not trials:
                self._own_choice(loop, "standard")
            for index, trial in enumerate(trials):
                self._play(loop, trial)
                results[index], seat = loop.result.raw, trial.plan_seat
                line, tally = loop.plans[seat], loop.result.tally
                causes.append(failure(trial.plan.steps, line, tally, seat) if trial.plan else None)
        if self.horizon is None:
            tables = result_tables(self.start.board, trials, results, details)
            return with_failures(tables, trials, causes)
        seat, tables = self._actor, result_tables(self.start.board, trials, results, False)
        if not details:
            return self.with_verdicts(tables, results["verdict"])
        return self.with_verdicts(
            tables,
            results["verdict"],
            events=sequels.events(self.start, results, seat),
            holdings=sequels.holdings(self.start, results, seat),
        )

    @functools.cached_property
    def _actor(self) -> int:
        return self.start.acting or 0

    def lot(self, action: str) -> Lot | None:
        return lots.lot(self.start, self._first_action(action)[0].move)

    def record(self, trial: Trial) -> dict[str, Any]:
        self.check([trial])
        with _borrowed_loop(self.start.board) as loop:
            given = self._play(loop, trial)
            rows = loop.raw["log"][: loop.logged].tolist()
            log = [given.get(index, PlayedMove(Move(*row))) for index, row in enumerate(rows)]
            self._fill(loop, trial)
            play = functools.partial(_play_one, self.start.board, self.networks, self.judge, loop)
            return record_content(
                self._dealt(trial.deal), log, CompiledRules(loop.result.state, play)
            )

    def built_in_candidates(self, bot: str) -> list[str]:
        start = self.start
        with _borrowed_loop(start.board) as loop:
            own = self._own_choice(loop, bot)
            if self.curriculum.is_learned(bot):
                self._own_choice(loop, "standard")  # whose reasoning orders the other moves
            moves = candidate_moves(start, loop.memory, loop.weights[start.acting or 0], own)
        if self.curriculum.is_learned(bot):
            moves += club_moves(start)
        return [spell(chosen, start.players) for chosen in moves]

    def choice(self, bot: str) -> str:
        if self.curriculum.is_learned(bot):
            with _borrowed_loop(self.start.board) as loop:
                return spell(self._own_choice(loop, bot), self.start.players)
        return super().choice(bot)

    def _own_choice(self, loop: Loop, bot: str) -> Move:
        self._fill(loop, self.trial_of(bot))
        loop.only_choose, loop.last_round, self.judge.daring = 1, 0, 0.0
        play_on(self.start.board, self.networks, self.judge, loop)
        return _chosen(loop.memory)

    def _play(self, loop: Loop, trial: Trial) -> dict[int, PlayedMove]:
        """Play one game. Returns the moves that Python chose, by their place in the log."""
        start, memory = self.start, loop.memory
        self._fill(loop, trial)
        first = trial.first_action
        waiting = list(self._first_action(first)) if first and isinstance(first, str) else []
        given: dict[int, PlayedMove] = {}
        seated = self.python_bots(trial, functools.partial(stream_key, memory.key))
        while True:
            if waiting:
                given[loop.logged] = entry = waiting.pop(0)
                choice = memory.choice
                choice.kind, choice.what, choice.which, choice.price = entry.move
                loop.given = 1
            loop.only_choose = 1 if waiting else 0
            outcome = _play_in_time(start.board, self.networks, self.judge, loop)
            if loop.result.state.ending == STALLED_ENDING:
                rounds = loop.result.state.stock_rounds
                raise GameFailed(f"game {trial.number}: not over after {rounds} stock rounds")
            if outcome == game_loop.FINISHED:
                return given
            if outcome == game_loop.ENDLESS:
                raise GameFailed(f"game {trial.number}: not over after {MAX_MOVES:,} actions")
            if outcome == game_loop.ILLEGAL:
                words, bot = spell(_chosen(memory), start.players), trial.bots[memory.seat]
                cause = SENTENCES[loop.reason]
                raise GameFailed(f"game {trial.number}: {bot} chose {words!r}, but {cause}")
            if not waiting:
                waiting = self._ask(loop, seated(memory.seat))

    def _ask(self, loop: Loop, bot: UserBot | SearchBot) -> list[PlayedMove]:
        """The choice of a seat that plays in Python, if any."""
        start, state = self.start, loop.result.state
        game = Game1870(start.setup, start.players, state.copy(), start.board)
        if bot.act(game) is None:  # forget `standard`'s thoughts, so that it leaves no trace
            memory, notes, loop.is_declined = loop.memory, loop.before_asking, 1
            memory.draws, memory.idle = notes.draws, notes.idle
            copy_into(memory.outlook, notes.outlook)
        return _priced(game)

    def _first_action(self, action: str) -> list[PlayedMove]:
        if action not in self._first_moves:
            game = self.start.copy()
            game.apply(action)
            self._first_moves[action] = _priced(game)
        return self._first_moves[action]

    def _fill(self, loop: Loop, trial: Trial) -> None:
        start, memory = self.start, loop.memory
        for seat, bot in enumerate(trial.bots):
            copy_into(loop.weights[seat], self._weights(bot))
            loop.policies[seat] = self._policy(bot)
            if plays_in_python(bot):
                loop.asks[seat], loop.stand_in = self.asks(bot), self._policy(self.default_bot)
        copy_into(loop.result, _NO_RESULT)
        state, tally = loop.result.state, loop.result.tally
        copy_into(state, self._dealt(trial.deal).state)
        if isinstance(trial.first_action, Sale):
            copy_into(state, lots.after_sale(start, trial.first_action).state)
        tally.rounds_seen = state.operating_rounds
        if state.stock_rounds:
            for corporation, railway in enumerate(state.corporations):
                tally.first_par[corporation] = railway.par
        loop.raw["plans"].view(np.int64).fill(0)
        if trial.plan:
            for seat, steps in steps_by_seat(trial.plan, trial.plan_seat, len(trial.bots)).items():
                set_line(loop.plans[seat], steps)
        loop.given = loop.only_choose = loop.pause_at = loop.logged = 0
        loop.is_declined = loop.last_round = 0
        if self.horizon is not None:
            self.ready_for_verdicts(trial.bots)
            rounds = start.state.stock_rounds + start.state.operating_rounds + 1
            loop.last_round = rounds + self.horizon
            loop.first_seat = NONE if self.horizon else self._actor
        memory.key = stream_key(self.seed, trial.stream)
        memory.draws = memory.idle = memory.outlook.moment = memory.outlook.home_moment = 0

    def _policy(self, bot: str) -> int:
        if self.curriculum.is_learned(bot):
            return game_loop.FIRST_NETWORK + self.network_number(bot)
        return IN_PYTHON if plays_in_python(bot) else _POLICIES.get(bot, STANDARD)

    def _weights(self, bot: str) -> Weights:
        if bot not in self._weights_of:
            self._weights_of[bot] = Weights()
            for key, value in {
                **weights_of(bot),
                **(_SHORT_SIGHT if bot == "greedy" else {}),
            }.items():
                setattr(self._weights_of[bot], key, float(value))
        return self._weights_of[bot]

    def _dealt(self, deal: Deal | None) -> Game1870:
        """The start, or the start with the privates dealt in place of the auction."""
        start = self.start
        if deal is None:
            return start
        board, state = start.board, start.state.copy()
        privates = [p for p in range(PRIVATE_COUNT) if not board.privates[p].removed]
        if any(state.private_owner[private] != UNSOLD for private in privates):
            raise InputError("privates can be dealt only at the start of a game")
        if not len(privates) == len(deal.owners) == len(deal.prices):
            raise InputError(f"a deal needs a seat and a price for {len(privates)} privates")
        for private, seat, price in zip(privates, *deal, strict=True):
            if not (0 <= seat < board.players and 0 <= price <= state.players[seat].cash):
                raise InputError("a deal gives a private to a seat that cannot pay for it")
            award(board, state, int(seat), private, int(price))
        return Game1870(start.setup, start.players, state, board)


_NO_RESULT = Result()


def _play_in_time(board: Board, networks: ValueNetworks, judge: Judge, loop: Loop) -> int:
    while True:
        loop.pause_at = loop.logged + _MOVES_BETWEEN_LOOKS if check_time() else 0
        if (outcome := play_on(board, networks, judge, loop)) != game_loop.PAUSED:
            return outcome


def _play_one(
    board: Board, networks: ValueNetworks, judge: Judge, loop: Loop, chosen: Move
) -> bool:
    choice = loop.memory.choice
    choice.kind, choice.what, choice.which, choice.price = chosen
    loop.given, loop.pause_at = 1, loop.logged + 1
    play_on(board, networks, judge, loop)
    return loop.logged == loop.pause_at


def _chosen(memory: BotMemory) -> Move:
    choice = memory.choice
    return Move(choice.kind, choice.what, choice.which, choice.price)


def _priced(game: Game1870) -> list[PlayedMove]:
    """The moves of a game's one action: without checks, and a run with its revenue."""
    return [
        PlayedMove(chosen._replace(price=game.runs[-1].run.revenue), routes)
        if chosen.kind == move.RUN
        else PlayedMove(chosen)
        for chosen, routes in game.log
        if chosen.kind != move.CHECK
    ]
