"""1870's part of the simulator."""

from collections.abc import Mapping, Sequence
from typing import Any

from routes.jit.bits import copy_into
from sim.errors import InputError
from sim.experiments.plan_files import Steps
from sim.game import Setup
from sim.game1870 import moves as move
from sim.game1870.bots.deciding import STANDARD
from sim.game1870.bots.roster import BUILT_IN, weights_of
from sim.game1870.bots.simple import fill_odds
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.files.export import CompiledRules, record_content
from sim.game1870.game import Game1870, PlayedMove
from sim.game1870.moves import Move
from sim.game1870.notation.actions import spell
from sim.game1870.planning.atlas import fill_atlas
from sim.game1870.rules.auction import award
from sim.game1870.simulation import lots
from sim.game1870.simulation.candidates import candidate_moves, club_moves
from sim.game1870.simulation.game_loop import Loop, Result, play_on, round_number
from sim.game1870.simulation.plan_words import failure
from sim.game1870.simulation.plans import set_line
from sim.game1870.simulation.playout_details import events, holdings, prospects
from sim.game1870.simulation.tables import result_tables
from sim.game1870.state import STEPS, UNSOLD
from sim.simulation.control import CHOOSE, ILLEGAL, RESUME, START
from sim.simulation.driver import Driver
from sim.simulation.workspace import Workspace
from sim.title import Title
from sim.trials import Deal, Lot, Sale, Tables, Trial

_NO_RESULT = Result()


class Simulator1870(Driver[Game1870, Loop, PlayedMove]):
    kernel = staticmethod(play_on)
    built_in, steps, moves_between_looks = BUILT_IN, STEPS, 16
    # What a tile or a station brings lies mostly beyond a short playout.
    search_steps = ("bid", "first_par", "shares", "protection", "dividend", "trains")
    search_playouts = 32

    def __init__(self, title: Title, setup: Setup, seed: int, game: Game1870) -> None:
        board = game.board if game.setup == setup else None
        start = Game1870(setup, game.players, game.settled().state.copy(), board)
        super().__init__(title, seed, start, start.board, round_number(start.state))

    def new_loop(self) -> Loop:
        loop = Loop()
        fill_atlas(self.board, loop.memory.builder.planner.atlas)
        fill_odds(loop.memory)
        for bot, weights in zip(BUILT_IN, loop.weights, strict=False):
            for key, value in weights_of(bot).items():
                setattr(weights, key, float(value))
        return loop

    def set_up(self, loop: Loop, trial: Trial) -> Sequence[PlayedMove]:
        game = self._dealt(trial.deal)
        if isinstance(trial.first_action, Sale):
            game = lots.after_sale(self.start, trial.first_action)
        copy_into(loop.result, _NO_RESULT)
        state, tally = loop.result.state, loop.result.tally
        copy_into(state, game.state)
        tally.rounds_seen = state.operating_rounds
        if state.stock_rounds:
            for corporation, railway in enumerate(state.corporations):
                tally.first_par[corporation] = railway.par
            owned = state.layout.raw["trains"].any(axis=0)
            sold = state.raw["bank_trains"] < self.board.raw["trains"]["count"]
            tally.raw["first_bought"][owned | sold] = NONE
        loop.first_seat = self.first_seat if self.horizon == 0 else NONE
        return ()

    def set_plan(self, loop: Loop, seat: int, steps: Steps) -> None:
        loop.plans[seat].octets[:] = 0
        set_line(loop.plans[seat], steps)

    def plan_failure(self, loop: Loop, seat: int, steps: Steps) -> str | None:
        return failure(steps, loop.plans[seat], loop.result.tally, seat)

    def game_in(self, loop: Loop) -> Game1870:
        return Game1870(self.start.setup, self.start.players, loop.result.state.copy(), self.board)

    def moves_of(self, before: Game1870, words: str, after: Game1870) -> Sequence[PlayedMove]:
        """Without the checks, which the loop makes, and a run with its revenue."""
        return [
            PlayedMove(chosen._replace(price=after.runs[-1].run.revenue), routes)
            if chosen.kind == move.RUN
            else PlayedMove(chosen)
            for chosen, routes in after.log[len(before.log) :]
            if chosen.kind != move.CHECK
        ]

    def numbers_of(self, move: PlayedMove) -> Sequence[int]:
        return move.move

    def last_choice(self, loop: Loop) -> str:
        return spell(_chosen(loop), self.start.players)

    def other_candidates(self, space: Workspace, bot: str) -> list[str]:
        loop, own, is_learned = space.loop, _chosen(space.loop), bot not in BUILT_IN
        if is_learned:  # `standard`'s reasoning orders the other moves
            loop.control.seats.bots[self.first_seat] = STANDARD
            self.run(space, START, 0)
            self.run(space, CHOOSE)
        weights = loop.weights[loop.control.seats.bots[self.first_seat]]
        moves = candidate_moves(self.start, loop.memory, weights, own)
        moves += club_moves(self.start) if is_learned else []
        return [spell(chosen, self.start.players) for chosen in moves]

    def tables(self, trials: Sequence[Trial], results: Any, details: bool) -> Tables:
        return result_tables(self.board, trials, results, details)

    def playout_details(self, results: Any, seat: int) -> Mapping[str, Mapping[str, Any]]:
        parts = {"events": events, "holdings": holdings, "prospects": prospects}
        return {name: part(self.start, results, seat) for name, part in parts.items()}

    def lot(self, action: str) -> Lot | None:
        return lots.lot(self.start, self.first_moves(action)[0].move)

    def record(self, trial: Trial) -> dict[str, Any]:
        with self.workspace([trial]) as space:
            given, loop = self.play_one(space, trial), space.loop
            log = [
                PlayedMove(Move(*row)) for row in loop.raw["log"][: loop.control.played].tolist()
            ]
            for first, moves in given.items():  # a typed run has routes, which the log lacks
                places = (at for at in range(first, len(log)) if log[at].move.kind != move.CHECK)
                for typed, place in zip(moves, places, strict=False):
                    log[place] = typed

            def play(chosen: Move) -> bool:
                self.queue(space, [PlayedMove(chosen)])
                return self.run(space, RESUME, 1) != ILLEGAL

            self.begin(space, trial)
            self.run(space, START, 0)
            rules = CompiledRules(loop.result.state, play)
            return record_content(self._dealt(trial.deal), log, rules)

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


def _chosen(loop: Loop) -> Move:
    choice = loop.memory.choice
    return Move(choice.kind, choice.what, choice.which, choice.price)
