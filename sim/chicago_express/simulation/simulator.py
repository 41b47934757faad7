"""Trials in, tables out: the checked boundary of the compiled game loop."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from routes.jit.bits import copy_into
from sim.chicago_express.bots.candidates import Candidates, find_candidates, same_move
from sim.chicago_express.bots.expert.curriculum import CURRICULUM
from sim.chicago_express.bots.memory import BotMemory, clear_memory
from sim.chicago_express.bots.roster import BOTS, STANDARD_BOT, make_roster
from sim.chicago_express.components import NONE, OPENING_SHARES
from sim.chicago_express.game import ChicagoExpress, setup_content
from sim.chicago_express.moves import MAX_VALUE, SALE, kind_of
from sim.chicago_express.notation.actions import spell_move
from sim.chicago_express.notation.refusals import refusal
from sim.chicago_express.rules.turns import check_move
from sim.chicago_express.simulation import lots, sequels
from sim.chicago_express.simulation.game_loop import (
    FIRST_NETWORK,
    IN_PYTHON,
    MAX_TRIALS,
    Loop,
    Result,
    play_on,
)
from sim.chicago_express.simulation.plans import failure, set_line
from sim.chicago_express.simulation.tables import result_tables
from sim.chicago_express.state import round_number
from sim.chicago_express.variants import setting
from sim.errors import InputError
from sim.experiments.plan_files import steps_by_seat, with_failures
from sim.experiments.search_bot import SearchBot
from sim.experiments.trials import GameFailed, Lot, Sale, Tables, Trial, check_time
from sim.experiments.user_bots import SEARCH, UserBot, is_user_bot, plays_in_python
from sim.game import Setup
from sim.learning.learning_simulator import LearningSimulator
from sim.randomness import stream_key


def _ask(bot: UserBot | SearchBot, game: ChicagoExpress) -> int:
    if (words := bot.act(game.copy())) is None:
        return NONE
    move = game.checked(words)
    if kind_of(move) == SALE and isinstance(bot, UserBot):
        cause = f"{words!r} would skip the other players' bids; offer the share, then bid"
        raise GameFailed(f"game {bot.number}: {bot.path} chose badly: {cause}")
    return move


class ExpressSimulator(LearningSimulator):
    start: ChicagoExpress
    curriculum, steps = CURRICULUM, ("action", "bid")
    search_steps = steps

    def __init__(self, setup: Setup, seed: int, start: ChicagoExpress | None = None) -> None:
        super().__init__(setup, seed, start, [*BOTS, SEARCH, *CURRICULUM.shipped])
        self.start = ChicagoExpress(setup, self.players, start.state.copy() if start else None)
        for company in self.start.state.companies:
            company.dividends = company.chicago_dividend = 0
        self.roster = make_roster(setup.players)
        self.search_playouts = setting(setup, "search.playouts")
        self._seats_of: dict[tuple[str, ...], list[int]] = {}
        self._first_moves: dict[str | Sale | None, int] = {None: NONE}

    @functools.cached_property
    def _loop(self) -> Loop:
        loop = Loop()
        loop.seed = self.seed
        copy_into(loop.start, self.start.state)
        return loop

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        self.check(trials)
        bots = {bot for lineup in {trial.bots for trial in trials} for bot in lineup}
        size = 1 if any(map(plays_in_python, bots)) else MAX_TRIALS
        results = np.empty(len(trials), Result.dtype)
        for at in range(0, max(1, len(trials)), size):
            check_time()
            results[at : at + size] = self._play(trials[at : at + size])
        start, is_whole = self.start, self.horizon is None
        first_round, seat = round_number(start.state), start.acting or 0
        tables = result_tables(
            trials, results, len(self.players), first_round, details and is_whole
        )
        if is_whole:
            causes = [
                failure(trial.plan.steps, results[index], trial.plan_seat) if trial.plan else None
                for index, trial in enumerate(trials)
            ]
            return with_failures(tables, trials, causes)
        if not details:
            return self.with_verdicts(tables, results["verdict"])
        return self.with_verdicts(
            tables,
            results["verdict"],
            events=sequels.events(start, results, seat),
            holdings=sequels.holdings(start, results, seat),
        )

    def lot(self, action: str) -> Lot | None:
        return lots.lot(self.start, self.start.checked(action))

    def record(self, trial: Trial) -> dict[str, Any]:
        self.check([trial])
        count = self._play([trial])["moves"][0]
        start = self.start
        moves = [spell_move(move, start.players) for move in self._loop.log.tolist()[:count]]
        if start.state == ChicagoExpress(start.setup, start.players).state:
            return setup_content(start.setup) | {"players": list(start.players), "moves": moves}
        return start.to_content() | {"moves": moves}

    def built_in_candidates(self, bot: str) -> list[str]:
        start, own = self.start, self._own_choice(bot)
        memory, found = BotMemory(), Candidates()
        clear_memory(memory, stream_key(self.seed, 0))
        weights = self.roster.bots[max(BOTS.index(bot) if bot in BOTS else 0, STANDARD_BOT)].weights
        find_candidates(start.board, start.state, weights, memory, found)
        others = [move for move in found.moves.tolist()[: found.count] if not same_move(move, own)]
        return [spell_move(move, start.players) for move in (own, *others)]

    def _own_choice(self, bot: str) -> int:
        loop = self._loop
        self._fill([self.trial_of(bot)])
        loop.only_choose, self.judge.daring = 1, 0.0
        try:
            self._play_on()
        finally:
            loop.only_choose = 0
        return loop.choice

    def _play(self, trials: Sequence[Trial]) -> Any:
        loop, start = self._loop, self.start
        self._fill(trials)
        self._play_on()
        if loop.waiting:
            self._play_with_python(trials[0])
        results = loop.raw["results"][: len(trials)]
        for index in np.flatnonzero(results["refused"] != NONE)[:1]:
            move = int(results["refused"][index])
            reason = check_move(start.board, loop.state, move)
            cause = refusal(start.board, loop.state, start.players, move, reason)
            words = spell_move(move, start.players)
            raise GameFailed(f"game {trials[index].number}: {words!r} is illegal: {cause}")
        return results

    def _play_with_python(self, trial: Trial) -> None:
        loop, start, key = self._loop, self.start, stream_key(self.seed, trial.stream)
        seated = self.python_bots(trial, lambda seat: key + seat)
        for seat, bot in enumerate(trial.bots):
            if is_user_bot(bot):
                seated(seat)
        while loop.waiting:
            check_time()
            game = ChicagoExpress(start.setup, start.players, loop.state)
            loop.choice = _ask(seated(game.acting or 0), game)
            self._play_on()

    def _fill(self, trials: Sequence[Trial]) -> None:
        loop, players = self._loop, self.start.setup.players
        loop.count, loop.waiting = len(trials), 0
        if not trials:
            return
        flat = loop.raw["trials"][: len(trials)]
        flat.view(np.int64).fill(NONE)
        flat["stream"] = [trial.stream for trial in trials]
        flat["bots"][:, :players] = [self._seats(trial.bots) for trial in trials]
        flat["first_move"] = [self._first_move(trial.first_action) for trial in trials]
        if deals := {index: trial.deal for index, trial in enumerate(trials) if trial.deal}:
            dealt = list(deals.values())
            if not all(self._is_deal(*deal) for deal in dealt):
                raise InputError(f"a deal needs a seat and a price for {OPENING_SHARES} shares")
            flat["owners"][list(deals)] = [deal.owners for deal in dealt]
            flat["prices"][list(deals)] = [deal.prices for deal in dealt]
        for index, trial in enumerate(trials):
            if trial.plan:
                for seat, steps in steps_by_seat(trial.plan, trial.plan_seat, players).items():
                    set_line(flat["lines"][index, seat], steps)
        for seat, bot in enumerate(trials[0].bots):  # a game with such a bot is played alone
            if plays_in_python(bot):
                loop.asks[seat], loop.stand_in = self.asks(bot), self._seat(self.default_bot)
        loop.last_round = 0
        if self.horizon is not None:
            self.ready_for_verdicts(trials[0].bots)
            loop.last_round = round_number(self.start.state) + self.horizon

    def _is_deal(self, owners: Sequence[int], prices: Sequence[int]) -> bool:
        return (
            len(owners) == len(prices) == OPENING_SHARES
            and 0 <= min(owners) <= max(owners) < self.start.setup.players
            and 0 <= min(prices) <= max(prices) <= MAX_VALUE
        )

    def _first_move(self, action: str | Sale | None) -> int:
        if isinstance(action, Sale):
            return lots.sale_move(self.start, action)
        if action not in self._first_moves:
            self._first_moves[action] = self.start.checked(str(action))
        return self._first_moves[action]

    def _seats(self, bots: tuple[str, ...]) -> list[int]:
        if bots not in self._seats_of:
            self._seats_of[bots] = [self._seat(bot) for bot in bots]
        return self._seats_of[bots]

    def _seat(self, bot: str) -> int:
        if self.curriculum.is_learned(bot):
            return FIRST_NETWORK + self.network_number(bot)
        return BOTS.index(bot) if bot in BOTS else IN_PYTHON

    def _play_on(self) -> None:
        play_on(self.start.board, self.roster, self.networks, self.judge, self._loop)
