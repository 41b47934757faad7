"""Chicago Express's part of the simulator."""

from collections.abc import Mapping, Sequence
from typing import Any

from routes.jit.bits import copy_into
from sim.chicago_express.bots.candidates import Candidates, find_candidates, same_move
from sim.chicago_express.bots.memory import BotMemory, clear_memory
from sim.chicago_express.bots.roster import BOTS, STANDARD_BOT, make_roster
from sim.chicago_express.components import NONE, OPENING_SHARES
from sim.chicago_express.game import ChicagoExpress, setup_content
from sim.chicago_express.moves import MAX_VALUE, SALE, kind_of, make_move
from sim.chicago_express.notation.actions import spell_move
from sim.chicago_express.simulation import lots
from sim.chicago_express.simulation.game_loop import STEPS, Loop, Result, play_on
from sim.chicago_express.simulation.plans import failure, set_line
from sim.chicago_express.simulation.playout_details import events, holdings
from sim.chicago_express.simulation.tables import result_tables
from sim.chicago_express.state import round_number
from sim.chicago_express.variants import setting
from sim.errors import InputError
from sim.experiments.plan_files import Steps
from sim.experiments.search_bot import SearchBot
from sim.experiments.user_bots import UserBot
from sim.game import Setup
from sim.simulation.driver import Driver
from sim.simulation.workspace import Workspace
from sim.title import Title
from sim.trials import GameFailed, Lot, Sale, Tables, Trial


class ExpressSimulator(Driver[ChicagoExpress, Loop, int]):
    kernel = staticmethod(play_on)
    built_in, steps, search_steps, moves_between_looks = BOTS, STEPS, STEPS, 1_000

    def __init__(self, title: Title, setup: Setup, seed: int, game: ChicagoExpress) -> None:
        start = ChicagoExpress(setup, game.players, game.state.copy())
        super().__init__(title, seed, start, start.board, round_number(start.state))
        self.search_playouts = setting(setup, "search.playouts")
        self._roster, self._at_start = make_roster(setup.players), Result()
        for company in start.state.companies:
            company.dividends = company.chicago_dividend = 0
        copy_into(self._at_start.state, start.state)
        self._at_start.raw["owners"] = NONE

    def new_loop(self) -> Loop:
        return Loop()

    def set_up(self, loop: Loop, trial: Trial) -> Sequence[int]:
        copy_into(loop.roster, self._roster)
        copy_into(loop.result, self._at_start)
        if isinstance(trial.first_action, Sale):
            return [lots.sale_move(self.start, trial.first_action)]
        if not trial.deal:
            return ()
        owners, prices = trial.deal
        if not (
            len(owners) == len(prices) == OPENING_SHARES
            and 0 <= min(owners) <= max(owners) < len(trial.bots)
            and 0 <= min(prices) <= max(prices) <= MAX_VALUE
        ):
            raise InputError(f"a deal needs a seat and a price for {OPENING_SHARES} shares")
        return [make_move(SALE, n, prices[n], owners[n], NONE) for n in range(OPENING_SHARES)]

    def set_plan(self, loop: Loop, seat: int, steps: Steps) -> None:
        set_line(loop.plans[seat], steps)

    def plan_failure(self, loop: Loop, seat: int, steps: Steps) -> str | None:
        return failure(steps, loop.plans[seat], loop.result.owners, seat)

    def game_in(self, loop: Loop) -> ChicagoExpress:
        return ChicagoExpress(self.start.setup, self.start.players, loop.result.state.copy())

    def ask(self, bot: UserBot | SearchBot, game: ChicagoExpress) -> Sequence[int]:
        moves = super().ask(bot, game)
        if moves and kind_of(moves[0]) == SALE and isinstance(bot, UserBot):
            words = spell_move(moves[0], game.players)
            cause = f"{words!r} would skip the other players' bids; offer the share, then bid"
            raise GameFailed(f"game {bot.number}: {bot.path} chose badly: {cause}")
        return moves

    def moves_of(self, before: ChicagoExpress, words: str, after: ChicagoExpress) -> Sequence[int]:
        return [before.checked(words)]

    def numbers_of(self, move: int) -> Sequence[int]:
        return (move,)

    def last_choice(self, loop: Loop) -> str:
        return spell_move(loop.move, self.start.players)

    def other_candidates(self, space: Workspace, bot: str) -> list[str]:
        memory, found = BotMemory(), Candidates()
        clear_memory(memory, space.loop.memory.key)
        weights = self._roster.weights[max(BOTS.index(bot) if bot in BOTS else 0, STANDARD_BOT)]
        find_candidates(self.board, self.start.state, weights, memory, found)
        others = [
            m for m in found.moves.tolist()[: found.count] if not same_move(m, space.loop.move)
        ]
        return [spell_move(move, self.start.players) for move in others]

    def tables(self, trials: Sequence[Trial], results: Any, details: bool) -> Tables:
        return result_tables(trials, results, len(self.start.players), self.round, details)

    def playout_details(self, results: Any, seat: int) -> Mapping[str, Mapping[str, Any]]:
        start = self.start
        return {"events": events(start, results, seat), "holdings": holdings(start, results, seat)}

    def lot(self, action: str) -> Lot | None:
        return lots.lot(self.start, self.start.checked(action))

    def record(self, trial: Trial) -> dict[str, Any]:
        start = self.start
        with self.workspace([trial]) as space:
            self.play_one(space, trial)
            log = space.loop.log.tolist()[: space.loop.result.moves]
        moves = [spell_move(move, start.players) for move in log]
        if start.state == ChicagoExpress(start.setup, start.players).state:
            return setup_content(start.setup) | {"players": list(start.players), "moves": moves}
        return start.to_content() | {"moves": moves}
