"""A game of 1870 from Python: the checked way into the rules."""

import contextlib
import copy
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from routes.jit.bits import copy_into
from routes.jit.telling import heard_by, tell
from sim.errors import IllegalAction, InputError, quoted
from sim.events import Event
from sim.game import Action, Decision, Game, PlayedAction, Setup, Table
from sim.game1870 import happenings
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import NONE, PRIVATES
from sim.game1870.files.state_file.writing import state_content
from sim.game1870.map.best_run import can_connect, find_run
from sim.game1870.map.chosen_routes import PlayedRoute, check_run
from sim.game1870.map.layout import Layout
from sim.game1870.map.pricing import PricedRun
from sim.game1870.memory import MEMORY
from sim.game1870.moves import Move
from sim.game1870.notation import display
from sim.game1870.notation.actions import (
    has_free_price,
    read_words,
    spell,
    spell_closed_port,
    spell_run,
)
from sim.game1870.notation.log import Log1870
from sim.game1870.notation.refusals import refusal_sentence
from sim.game1870.rules import engine, reasons
from sim.game1870.rules.auction import contested
from sim.game1870.rules.legal_moves import list_moves
from sim.game1870.rules.rounds import advance, new_state
from sim.game1870.rules.stock.shares import worth
from sim.game1870.state import (
    BID_STEP,
    CLOSING_CHECK,
    CONNECTION_DIVIDEND_STEP,
    DISCARD_STEP,
    GAME_OVER,
    OFFER_STEP,
    OPENING_CHECK,
    OPERATING_ROUND,
    PRIVATES_STEP,
    RUN_STEP,
    SHARES_STEP,
    STATION_STEP,
    TRACK_STEP,
    TRAINS_STEP,
    State,
    current_step,
)
from sim.game1870.variants import make_board

# Typing one of these passes the track and station steps that stand before it.
_AFTER_BUILDING = (move.STATION, move.RUN, move.BUY_TRAIN, move.TRADE_IN)
# The steps of a corporation that are judged together: its build, its run, and its purchases.
_TURNS = ((TRACK_STEP, STATION_STEP), (RUN_STEP,), (TRAINS_STEP, DISCARD_STEP, PRIVATES_STEP))


class PlayedRun(NamedTuple):
    action: int
    round: str
    corporation: int
    president: str
    connection: bool
    layout: Layout  # as it stood for the run
    run: PricedRun  # without routes, where only a revenue was typed
    priced: int  # what our rules pay for it; a download can record another revenue


class PlayedMove(NamedTuple):
    """A move as `Game1870.play` takes it."""

    move: Move
    routes: Sequence[PlayedRoute] | None = None


class Game1870(Game):
    def __init__(
        self,
        setup: Setup,
        players: Sequence[str],
        state: State | None = None,
        board: Board | None = None,
    ) -> None:
        """A new game, or one that goes on from a state that has been checked."""
        self.setup, self.players = setup, tuple(players)
        self.board = board or make_board(setup)
        self.state = state or new_state(self.board)
        self.runs: list[PlayedRun] = []
        self.log: list[PlayedMove] = []
        self.action_number = 0  # of the action played last
        advance(self.board, self.state, MEMORY.scratch)

    @property
    def acting(self) -> int | None:
        seat = engine.acting_seat(self.board, self.settled().state)
        return None if seat == NONE else seat

    @property
    def decision(self) -> Decision | None:
        return display.decision(self.board, self.settled().state, self.players)

    @property
    def round(self) -> str:
        return display.round_name(self.state)

    @property
    def awaits_check(self) -> bool:
        """A download stops at each connection check, which nobody decides."""
        step = current_step(self.state)
        return self.state.round == OPERATING_ROUND and step in (OPENING_CHECK, CLOSING_CHECK)

    def settled(self) -> Self:
        """This game or, if a connection check is due, a copy in which it has been made."""
        if not self.awaits_check:
            return self
        twin = self.copy()
        twin.make_checks()
        return twin

    def make_checks(self) -> None:
        while self.awaits_check:
            self.play(Move(move.CHECK, move.EVERYONE))

    def legal_moves(self) -> list[tuple[Move, int]]:
        """Each legal move at its lowest price, with its highest."""
        moves = MEMORY.moves
        list_moves(self.board, self.settled().state, MEMORY.scratch, moves)
        rows = [[moves.rows[row, column] for column in range(5)] for row in range(moves.count)]
        return [(Move(*row[:4]), row[4]) for row in rows]

    def legal_actions(self) -> list[Action]:
        actions = []
        for chosen, high in self.legal_moves():
            words = spell(chosen, self.players)
            if has_free_price(chosen):
                actions.append(Action(words.rpartition(" ")[0], (chosen.price, high)))
            else:
                actions.append(Action(words))
        return actions

    def apply(self, action: Action | str) -> str:
        return self.play_words(str(action)).words

    def play_words(self, text: str) -> PlayedAction:
        """As `apply`, with who acted. Ctrl-C changes nothing."""
        before, runs, logged = self.state.copy(), len(self.runs), len(self.log)
        self.action_number += 1
        try:
            return self._play_words(text)
        except BaseException as error:
            copy_into(self.state, before)
            del self.runs[runs:], self.log[logged:]
            self.action_number -= 1
            if isinstance(error, InputError):
                raise IllegalAction(f"{quoted(text)}: {error}") from None
            raise

    def _play_words(self, text: str) -> PlayedAction:
        self.make_checks()
        moves, routes = read_words(text, self.board, self.state, self.players)
        first = moves[0]
        if first.kind in _AFTER_BUILDING and self.state.round == OPERATING_ROUND:
            self._pass_building(first)
        played_in, decision = self.round, self.decision
        spelled = [self.play(chosen, routes) for chosen in moves]
        assert decision
        self.make_checks()
        words = spell_closed_port(spelled[0]) if len(moves) > 1 else spelled[0]
        revenue = self.runs[-1].run.revenue if first.kind == move.RUN else None
        return PlayedAction(self.action_number, words, played_in, decision, revenue=revenue)

    def _pass_building(self, chosen: Move) -> None:
        last = TRACK_STEP if chosen.kind == move.STATION else STATION_STEP
        while TRACK_STEP <= current_step(self.state) <= last:
            tell(self.state, happenings.STEP_LEFT)
            self.play(Move(move.PASS))

    @contextlib.contextmanager
    def logging(self, action: int) -> Iterator[list[Event]]:
        log = Log1870(self.board, self.state, self.players, action)
        was_over = self.state.round == GAME_OVER
        with heard_by(self.state, log.hear):
            yield log.events
        if self.state.round == GAME_OVER and not was_over:
            log.write_end(self.prompt(), self.worths())

    def check(self, chosen: Move, excused: int = reasons.LEGAL) -> None:
        """Raise IllegalAction with the rule that the move breaks, unless that one is excused."""
        reason = engine.refusal(self.board, self.state, MEMORY.scratch, *chosen)
        if reason not in (reasons.LEGAL, excused):
            sentence = refusal_sentence(
                self.board, self.state, MEMORY.scratch, self.players, chosen, reason
            )
            if reason == reasons.NOT_NOW and not self.awaits_check:
                sentence += f". {self.prompt().removesuffix('.')}"
            raise IllegalAction(sentence)

    def play(
        self,
        chosen: Move,
        routes: Sequence[PlayedRoute] | None = None,
        excused: int = reasons.LEGAL,
        recorded: Sequence[int | None] = (),
    ) -> str:
        """Check and play one move, and return its words. Connection checks are left to come.

        `recorded` holds what a download says that each route paid.
        """
        self.check(chosen, excused)
        words, entry = spell(chosen, self.players), PlayedMove(chosen, routes)
        if chosen.kind == move.RUN:
            run = self._run(chosen.price, routes, recorded)
            chosen = chosen._replace(price=run.revenue)
            words = spell_run(run) if run.routes else spell(chosen, self.players)
            tell(self.state, happenings.RUN_CHOSEN, run)
        tell(self.state, happenings.MOVE_CHOSEN, chosen)
        engine.play(self.board, self.state, MEMORY.scratch, *chosen)
        self.log.append(entry)
        return words

    def _run(
        self, revenue: int, routes: Sequence[PlayedRoute] | None, recorded: Sequence[int | None]
    ) -> PricedRun:
        board, state = self.board, self.state
        corporation, connection = engine.deciding_corporation(state), state.connecting_count > 0
        if connection and not can_connect(board, state.layout, MEMORY.scratch.routes, corporation):
            run = PricedRun(0, True, 0, 0.0, [])  # announced in an older download
        elif routes is not None:
            run = check_run(board, state.layout, corporation, routes, connection)
        else:
            run = find_run(board, state.layout, corporation, connection=connection)
            if not run.optimal:  # with no time limit, only Ctrl-C stops a search
                raise KeyboardInterrupt
            if revenue != move.BEST:
                run = self._typed_revenue(revenue, run, connection)
        president = self.players[state.corporations[corporation].president]
        priced, run = run.revenue, _as_recorded(run, recorded)
        where = self.action_number, self.round, corporation, president, connection
        self.runs.append(PlayedRun(*where, state.layout.copy(), run, priced))
        return run

    def _typed_revenue(self, revenue: int, best: PricedRun, connection: bool) -> PricedRun:
        """A revenue without its routes can only be checked against the best."""
        board = self.board
        values = [board.cattle_bonus, board.port_bonus, board.open_port_bonus]
        values += [value for land in board.hexes for value in land.values.tolist()]
        if revenue > best.bound:
            raise IllegalAction(f"no legal run earns more than ${best.bound}")
        if revenue % 10 and not any(value % 10 for value in values):
            raise IllegalAction("a run earns a multiple of $10")
        if connection and not revenue:
            raise IllegalAction("in a connection run one train runs from home to destination")
        return PricedRun(revenue, False, revenue, 0.0, [])

    def about_to_run(self) -> tuple[int, bool]:
        """The corporation whose run comes next, and whether that is its connection run."""
        state = self.state
        if state.round == OPERATING_ROUND:
            waiting = state.connecting.tolist()[: state.connecting_count]
            if waiting := waiting[state.connection_step == CONNECTION_DIVIDEND_STEP :]:
                return waiting[0], True
            index = state.order_index + (state.turn.step > RUN_STEP)
            if index < state.order_length:
                return state.order[index], False
        for corporation in display.by_price(self.board, state):
            if state.corporations[corporation].floated:
                return corporation, False
        raise InputError(f"no corporation has floated yet ({self.round})")

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.state, twin.runs, twin.log = self.state.copy(), list(self.runs), list(self.log)
        return twin

    def decisions(self, words: str) -> list[tuple[Game, str]]:
        """A download's action may set off programmed ones, or be no move at all."""
        game, found = self.settled().copy(), list[tuple[Game, str]]()
        *earlier, last = words.split("; ")
        for part in earlier:
            before = game.copy()
            with contextlib.suppress(IllegalAction):
                found.append((before, game.apply(part)))
        with contextlib.suppress(InputError):
            read_words(last, game.board, game.state, game.players)
            found.append((game, last))
        return found

    def goes_on_with(self, start: Self) -> bool:
        state, began = self.settled().state, start.settled().state
        step, first = current_step(state), current_step(began)
        if step == OFFER_STEP:
            return True
        if self.acting != start.acting or self.round != start.round:
            return False
        if step == SHARES_STEP:
            return first == step and state.turn.actions_taken != 0
        is_same_turn = state.round == OPERATING_ROUND and state.order_index == began.order_index
        return is_same_turn and any(first in steps and step in steps for steps in _TURNS)

    @property
    def contest(self) -> str | None:
        is_bidding = current_step(self.state) == BID_STEP
        private = contested(self.board, self.state) if is_bidding else NONE
        return None if private == NONE else f"the {PRIVATES[private]}"

    def fingerprint(self) -> bytes:
        return bytes(self.settled().state.buffer)

    def packed(self) -> Callable[[], Game]:
        return functools.partial(Game1870, self.setup, self.players, self.state.copy(), self.board)

    @property
    def is_over(self) -> bool:
        return self.settled().state.round == GAME_OVER

    def worths(self) -> list[int]:
        return [worth(self.board, self.state, seat) for seat in range(len(self.players))]

    def snapshot(self) -> dict[str, Any]:
        return display.snapshot(self.board, self.state, self.players)

    def figures(self) -> dict[str, dict[str, int]]:
        return display.figures(self.board, self.state, self.players)

    def prompt(self) -> str:
        return display.prompt(self.board, self.settled().state, self.players)

    def tables(self) -> list[Table]:
        return display.tables(self.board, self.state, self.players)

    def to_content(self) -> dict[str, Any]:
        return state_content(self)


def _as_recorded(run: PricedRun, recorded: Sequence[int | None]) -> PricedRun:
    if not recorded or not run.routes:
        return run
    routes = [
        route if paid is None else replace(route, revenue=paid)
        for route, paid in zip(run.routes, recorded, strict=True)
    ]
    revenue = sum(route.revenue for route in routes)
    return replace(run, revenue=revenue, bound=revenue, routes=routes)
