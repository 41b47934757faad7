"""Trials in, tables out: the checked boundary of the compiled game loop."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from routes.jit.bits import copy_into
from sim.errors import InputError, unknown
from sim.experiments.trials import Deal, GameFailed, Simulator, Tables, Trial
from sim.experiments.user_bots import UserBot, is_user_bot, load_bot_class
from sim.game import Setup
from sim.game1870 import moves as move
from sim.game1870.bots.deciding import GREEDY, RANDOM, STANDARD
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.bots.roster import BOTS, weights_of
from sim.game1870.bots.simple import fill_odds
from sim.game1870.bots.standard.distances import fill_atlas
from sim.game1870.components import PRIVATE_COUNT
from sim.game1870.files import game_record
from sim.game1870.game import Game1870, Logged
from sim.game1870.moves import Move
from sim.game1870.notation.actions import spell
from sim.game1870.rules.auction import award
from sim.game1870.rules.reasons import SENTENCES
from sim.game1870.simulation import game_loop
from sim.game1870.simulation.candidates import candidate_moves
from sim.game1870.simulation.game_loop import MAX_MOVES, Result, Table, play_on
from sim.game1870.simulation.plans import set_line
from sim.game1870.simulation.search_bot import SearchBot
from sim.game1870.simulation.tables import result_tables
from sim.game1870.state import STALLED_ENDING, UNSOLD
from sim.randomness import MAX_SEED, stream_key

_SORTS = {"random": RANDOM, "greedy": GREEDY, "search": game_loop.IN_PYTHON}
# What `greedy` leaves out of the reasoning that it shares with `standard`.
_SHORT_SIGHT = {"destination": 0, "expansion": 0.3, "blocking": 0, "foresight": 0.01, "horizon": 3}


class _Workplace:
    """The large records of one game in play. A search's playouts need a second one."""

    idle = threading.local()

    def __init__(self, game: Game1870) -> None:
        self.table, self.memory = Table(), BotMemory()
        fill_atlas(game.board, self.memory.atlas)
        fill_odds(self.memory)

    @classmethod
    @contextlib.contextmanager
    def borrowed(cls, game: Game1870) -> Iterator["_Workplace"]:
        spare = cls.idle.__dict__.setdefault("spare", [])
        hex_index = spare.pop() if spare else cls(game)
        try:
            yield hex_index
        finally:
            spare.append(hex_index)


class Simulator1870(Simulator):
    def __init__(self, setup: Setup, seed: int, start: Game1870 | None = None) -> None:
        if not 0 <= seed <= MAX_SEED:
            raise InputError(f"the seed must lie between 0 and {MAX_SEED}")
        if start and len(start.players) != setup.players:
            raise InputError(f"the game has {len(start.players)} players, not {setup.players}")
        names = start.players if start else [f"Player {n + 1}" for n in range(setup.players)]
        self.seed = seed
        self.start = Game1870(setup, names, start.settled().state.copy() if start else None)
        self.styles: dict[str, Weights] = {}
        self._first_moves: dict[str, list[Logged]] = {}

    def add_style(self, name: str, weights: Mapping[str, float]) -> None:
        """A bot that reasons as `standard` does, with these weights."""
        self.styles[name] = Weights()
        for key, value in weights.items():
            setattr(self.styles[name], key, float(value))

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        results = np.zeros(len(trials), Result.dtype)
        with _Workplace.borrowed(self.start) as hex_index:
            if not trials:
                self._choose(hex_index, "standard")
            for index, trial in enumerate(trials):
                self._play(hex_index, trial)
                results[index] = hex_index.table.result.raw
        return result_tables(self.start.board, trials, results, details)

    def record(self, trial: Trial) -> dict[str, Any]:
        with _Workplace.borrowed(self.start) as hex_index:
            given = self._play(hex_index, trial)
            rows = hex_index.table.raw["log"][: hex_index.table.logged].tolist()
        log = [given.get(index, Logged(Move(*row))) for index, row in enumerate(rows)]
        return game_record.record_content(self._dealt(trial.deal), log)

    def candidates(self, bot: str) -> list[str]:
        start = self.start
        if start.acting is None:
            return []
        with _Workplace.borrowed(start) as hex_index:
            own = self._choose(
                hex_index, "standard" if is_user_bot(bot) or bot == "search" else bot
            )
            moves = candidate_moves(
                start, hex_index.memory, hex_index.table.weights[start.acting], own
            )
        words = [spell(chosen, start.players) for chosen in moves]
        if is_user_bot(bot):
            words.insert(0, UserBot(bot, stream_key(self.seed, 0), 0).act(start.copy()))
        return list(dict.fromkeys(words))

    def _choose(self, hex_index: _Workplace, bot: str) -> Move:
        self._set_table(hex_index, Trial(0, 0, (bot,) * self.start.setup.players))
        hex_index.table.only_choose = 1
        play_on(self.start.board, hex_index.table, hex_index.memory)
        return _chosen(hex_index.memory)

    def _play(self, hex_index: _Workplace, trial: Trial) -> dict[int, Logged]:
        """Play one game. Returns the moves that Python chose, by their place in the log."""
        start, table, memory = self.start, hex_index.table, hex_index.memory
        self._set_table(hex_index, trial)
        waiting = list(self._first(trial.first_action)) if trial.first_action else []
        given: dict[int, Logged] = {}
        deciders: dict[int, UserBot | SearchBot] = {}
        while True:
            if waiting:
                given[table.logged] = entry = waiting.pop(0)
                choice = memory.choice
                choice.kind, choice.what, choice.which, choice.price = entry.move
                table.given = 1
            table.only_choose = 1 if waiting else 0
            outcome = play_on(start.board, table, memory)
            if table.result.state.ending == STALLED_ENDING:
                rounds = table.result.state.stock_rounds
                raise GameFailed(f"game {trial.number}: not over after {rounds} stock rounds")
            if outcome == game_loop.FINISHED:
                return given
            if outcome == game_loop.ENDLESS:
                raise GameFailed(f"game {trial.number}: not over after {MAX_MOVES:,} actions")
            if outcome == game_loop.ILLEGAL:
                words, bot = spell(_chosen(memory), start.players), trial.bots[memory.seat]
                cause = SENTENCES[table.reason]
                raise GameFailed(f"game {trial.number}: {bot} chose {words!r}, but {cause}")
            if not waiting:
                waiting = self._ask(hex_index, trial, deciders)

    def _ask(
        self, hex_index: _Workplace, trial: Trial, deciders: dict[int, UserBot | SearchBot]
    ) -> list[Logged]:
        start, memory = self.start, hex_index.memory
        seat, bot = memory.seat, trial.bots[memory.seat]
        if seat not in deciders:
            key = stream_key(memory.key, seat)
            deciders[seat] = SearchBot(key) if bot == "search" else UserBot(bot, key, trial.number)
        decider, state = deciders[seat], hex_index.table.result.state
        if isinstance(decider, SearchBot) and not decider.takes_up(
            start.board, state, _chosen(memory)
        ):
            return [Logged(_chosen(memory))]
        game = Game1870(start.setup, start.players, state.copy(), start.board)
        decider.act(game)
        return _priced(game)

    def _first(self, action: str) -> list[Logged]:
        if action not in self._first_moves:
            game = self.start.copy()
            game.apply(action)
            self._first_moves[action] = _priced(game)
        return self._first_moves[action]

    def _set_table(self, hex_index: _Workplace, trial: Trial) -> None:
        table, memory, start = hex_index.table, hex_index.memory, self.start
        if len(trial.bots) != start.setup.players:
            raise InputError(f"{len(trial.bots)} bots for {start.setup.players} seats")
        if not 0 <= trial.stream <= MAX_SEED:
            raise InputError(f"a game's number must lie between 0 and {MAX_SEED}")
        for seat, bot in enumerate(trial.bots):
            copy_into(table.weights[seat], self._weights(bot))
            table.sorts[seat] = (
                game_loop.IN_PYTHON if is_user_bot(bot) else _SORTS.get(bot, STANDARD)
            )
        copy_into(table.result, _NO_RESULT)
        state, tally = table.result.state, table.result.tally
        copy_into(state, self._dealt(trial.deal).state)
        tally.rounds_seen = state.operating_rounds
        if state.stock_rounds:
            for corporation, railway in enumerate(state.corporations):
                tally.first_par[corporation] = railway.par
        set_line(table.line, trial.plan, trial.plan_seat, start.setup.players)
        table.given = table.only_choose = table.logged = 0
        memory.key = stream_key(self.seed, trial.stream)
        memory.draws = memory.idle = memory.outlook.moment = memory.outlook.home_moment = 0

    def _weights(self, bot: str) -> Weights:
        if bot not in self.styles:
            if is_user_bot(bot):
                load_bot_class(bot)
            elif bot not in BOTS:
                raise InputError(unknown("bot", bot, BOTS))
            self.add_style(bot, {**weights_of(bot), **(_SHORT_SIGHT if bot == "greedy" else {})})
        return self.styles[bot]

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


def _chosen(memory: BotMemory) -> Move:
    choice = memory.choice
    return Move(choice.kind, choice.what, choice.which, choice.price)


def _priced(game: Game1870) -> list[Logged]:
    """The moves of a game's one action: without checks, and a run with its revenue."""
    return [
        Logged(chosen._replace(price=game.runs[-1].run.revenue), routes)
        if chosen.kind == move.RUN
        else Logged(chosen)
        for chosen, routes in game.log
        if chosen.kind != move.CHECK
    ]
