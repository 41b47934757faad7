"""Trials in, tables out: the checked boundary of the compiled game loop."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from routes.jit.bits import copy_into
from sim.chicago_express.bots.candidates import Candidates, find_candidates, same_move
from sim.chicago_express.bots.memory import BotMemory, clear_memory
from sim.chicago_express.bots.roster import BOTS, STANDARD_BOT, make_roster
from sim.chicago_express.components import COMPANIES, MAX_PLAN_MOVES, NONE, OPENING_SHARES
from sim.chicago_express.game import ChicagoExpress, heading
from sim.chicago_express.moves import MAX_VALUE, SALE, kind_of
from sim.chicago_express.notation.actions import spell_move
from sim.chicago_express.notation.refusals import refusal
from sim.chicago_express.rules.turns import check_move
from sim.chicago_express.simulation.game_loop import BATCH_SIZE, USER, Batch, Result, play_batch
from sim.chicago_express.simulation.plans import plan_move
from sim.chicago_express.simulation.tables import result_tables
from sim.chicago_express.state import round_number
from sim.chicago_express.variants import setting
from sim.errors import InputError, unknown
from sim.experiments.trials import GameFailed, Plan, Simulator, Tables, Trial
from sim.experiments.user_bots import UserBot, is_user_bot, load_bot_class
from sim.game import Setup
from sim.randomness import MAX_SEED, stream_key

_plan_move = functools.lru_cache(maxsize=1024)(plan_move)


def _ask(user: UserBot, game: ChicagoExpress) -> int:
    words = user.act(game.copy())
    move = game.checked(words)
    if kind_of(move) == SALE:
        cause = f"{words!r} would skip the other players' bids; offer the share, then bid"
        raise GameFailed(f"game {user.number}: {user.path} chose badly: {cause}")
    return move


class ExpressSimulator(Simulator):
    def __init__(self, setup: Setup, seed: int, start: ChicagoExpress | None = None) -> None:
        if not 0 <= seed <= MAX_SEED:
            raise InputError(f"the seed must lie between 0 and {MAX_SEED}")
        names = start.players if start else [f"Player {n + 1}" for n in range(setup.players)]
        if len(names) != setup.players:
            raise InputError(f"the game has {len(names)} players, not {setup.players}")
        self.start = ChicagoExpress(setup, names, start.state.copy() if start else None)
        for company in self.start.state.companies:
            company.dividends = company.chicago_dividend = 0
        self.seed = seed
        self.roster = make_roster(setup.players, setting(setup, "search.playouts"))
        self._lineups: dict[tuple[str, ...], list[int]] = {}
        self._first_moves: dict[str | None, int] = {None: NONE}

    @functools.cached_property
    def _batch(self) -> Batch:
        batch = Batch()
        batch.seed = self.seed
        copy_into(batch.start, self.start.state)
        return batch

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        # A search takes long enough that Ctrl-C should get its chance after every game.
        bots = {bot for lineup in {trial.bots for trial in trials} for bot in lineup}
        size = 1 if any(bot == "search" or is_user_bot(bot) for bot in bots) else BATCH_SIZE
        results = np.empty(len(trials), Result.dtype)
        for at in range(0, max(1, len(trials)), size):
            results[at : at + size] = self._play(trials[at : at + size])
        first_round = round_number(self.start.state)
        return result_tables(trials, results, self.start.setup.players, first_round, details)

    def record(self, trial: Trial) -> dict[str, Any]:
        count = self._play([trial])["moves"][0]
        start = self.start
        moves = [spell_move(move, start.players) for move in self._batch.log.tolist()[:count]]
        if start.state == ChicagoExpress(start.setup, start.players).state:
            return heading(start.setup) | {"players": list(start.players), "moves": moves}
        return start.to_content() | {"moves": moves}

    def candidates(self, bot: str) -> list[str]:
        start = self.start
        if start.acting is None:
            return []
        own = self._own_choice(bot, start.acting)
        memory, found = BotMemory(), Candidates()
        clear_memory(memory, stream_key(self.seed, 0))
        weights = self.roster.bots[max(BOTS.index(bot) if bot in BOTS else 0, STANDARD_BOT)].weights
        find_candidates(start.board, start.state, weights, memory, found)
        others = [move for move in found.moves.tolist()[: found.count] if not same_move(move, own)]
        return [spell_move(move, start.players) for move in (own, *others)]

    def _own_choice(self, bot: str, seat: int) -> int:
        if is_user_bot(bot):
            user = UserBot(bot, stream_key(self.seed, seat), 0)
            return _ask(user, self.start)
        batch = self._batch
        self._fill([Trial(0, 0, (bot,) * self.start.setup.players)])
        batch.one_move = 1
        try:
            play_batch(self.start.board, self.roster, batch)
        finally:
            batch.one_move = 0
        return batch.user_move

    def _play(self, trials: Sequence[Trial]) -> Any:
        batch, start = self._batch, self.start
        self._fill(trials)
        play_batch(start.board, self.roster, batch)
        users: dict[int, UserBot] = {}
        while batch.waiting:
            game = ChicagoExpress(start.setup, start.players, batch.state)
            if not users:
                key = stream_key(self.seed, trials[0].stream)
                bots = enumerate(trials[0].bots)
                users = {
                    n: UserBot(b, key + n, trials[0].number) for n, b in bots if is_user_bot(b)
                }
            batch.user_move = _ask(users[game.acting or 0], game)
            play_batch(start.board, self.roster, batch)
        results = batch.raw["results"][: len(trials)]
        for index in np.flatnonzero(results["refused"] != NONE)[:1]:
            move = int(results["refused"][index])
            reason = check_move(start.board, batch.state, move)
            cause = refusal(start.board, batch.state, start.players, move, reason)
            words = spell_move(move, start.players)
            raise GameFailed(f"game {trials[index].number}: {words!r} is illegal: {cause}")
        return results

    def _fill(self, trials: Sequence[Trial]) -> None:
        batch, players = self._batch, self.start.setup.players
        batch.count, batch.waiting = len(trials), 0
        if not trials:
            return
        streams = [trial.stream for trial in trials]
        if min(streams) < 0 or max(streams) > MAX_SEED:
            raise InputError(f"a game's number must lie between 0 and {MAX_SEED}")
        orders = batch.raw["orders"][: len(trials)]
        orders.view(np.int64).fill(NONE)
        orders["stream"] = streams
        orders["bots"][:, :players] = [self._lineup(trial.bots) for trial in trials]
        orders["first_move"] = [self._first_move(trial.first_action) for trial in trials]
        if deals := {index: trial.deal for index, trial in enumerate(trials) if trial.deal}:
            dealt = list(deals.values())
            if not all(self._is_deal(*deal) for deal in dealt):
                raise InputError(f"a deal needs a seat and a price for {OPENING_SHARES} shares")
            orders["owners"][list(deals)] = [deal.owners for deal in dealt]
            orders["prices"][list(deals)] = [deal.prices for deal in dealt]
        for index, trial in enumerate(trials):
            if trial.plan:
                self._set_plan(index, trial.plan, trial.plan_seat)

    def _is_deal(self, owners: Sequence[int], prices: Sequence[int]) -> bool:
        return (
            len(owners) == len(prices) == OPENING_SHARES
            and 0 <= min(owners) <= max(owners) < self.start.setup.players
            and 0 <= min(prices) <= max(prices) <= MAX_VALUE
        )

    def _set_plan(self, index: int, plan: Plan, seat: int) -> None:
        order = self._batch.orders[index]
        order.plan_seat = seat
        for name, limit in plan.steps.get("bids", {}).items():
            order.plan_limits[COMPANIES.index(name)] = limit
        for step, words in enumerate(plan.steps.get("moves", [])[:MAX_PLAN_MOVES]):
            order.plan_moves[step] = _plan_move(words)

    def _first_move(self, action: str | None) -> int:
        if action not in self._first_moves:
            self._first_moves[action] = self.start.checked(str(action))
        return self._first_moves[action]

    def _lineup(self, bots: tuple[str, ...]) -> list[int]:
        if bots not in self._lineups:
            if len(bots) != self.start.setup.players:
                raise InputError(f"{len(bots)} bots for {self.start.setup.players} seats")
            for bot in bots:
                if is_user_bot(bot):
                    load_bot_class(bot)
                elif bot not in BOTS:
                    raise InputError(unknown("bot", bot, BOTS))
            self._lineups[bots] = [BOTS.index(bot) if bot in BOTS else USER for bot in bots]
        return self._lineups[bots]
