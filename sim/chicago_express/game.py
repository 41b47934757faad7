"""A game of Chicago Express, checked and in words, over the flat rules."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from routes.jit.bits import contains
from routes.jit.telling import heard_by, tell
from sim.chicago_express import happenings
from sim.chicago_express.components import COMPANIES, NAME, NONE, OVER
from sim.chicago_express.moves import SALE, company_of, kind_of, value_of
from sim.chicago_express.notation import display
from sim.chicago_express.notation.actions import read_move, spell_move
from sim.chicago_express.notation.log import ChicagoExpressLog
from sim.chicago_express.notation.refusals import refusal
from sim.chicago_express.rules.auction import lowest_bid
from sim.chicago_express.rules.legal_moves import turn_moves
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.turns import acting_seat, apply_move, check_move, starting_state
from sim.chicago_express.state import State
from sim.chicago_express.variants import make_board
from sim.errors import IllegalAction
from sim.events import Event
from sim.files.documents import FORMAT_VERSION
from sim.game import Action, Decision, Game, Setup, Table


class ChicagoExpress(Game):
    def __init__(self, setup: Setup, players: Sequence[str], state: State | None = None) -> None:
        self.setup, self.players = setup, list(players)
        self.board = make_board(setup)
        self.state = starting_state(self.board) if state is None else state

    @property
    def acting(self) -> int | None:
        return None if self.state.stage == OVER else acting_seat(self.state)

    @property
    def decision(self) -> Decision | None:
        if self.acting is None:
            return None
        step = "action" if self.state.auction.company == NONE else "bid"
        return Decision(self.players[self.acting], step)

    @property
    def round(self) -> str:
        return display.round_name(self.state)

    def legal_actions(self) -> list[Action]:
        if self.acting is None:
            return []
        if self.state.auction.company == NONE:
            moves = turn_moves(self.board, self.state)
            return [Action(spell_move(move, self.players)) for move in moves]
        low, high = lowest_bid(self.board, self.state), self.state.players[self.acting].cash
        return [Action("bid", (low, high))] * (low <= high) + [Action("pass")]

    def checked(self, action: Action | str) -> int:
        """The action as a move that is legal now."""
        move = read_move(str(action), self.players)
        reason = check_move(self.board, self.state, move)
        if reason != LEGAL:
            raise IllegalAction(refusal(self.board, self.state, self.players, move, reason))
        return move

    def apply(self, action: Action | str) -> str:
        return self.play(action)[0]

    def play(self, action: Action | str) -> tuple[str, str | None]:
        """The action's plain spelling, and what a record keeps of it: nothing until a sale."""
        move = self.checked(action)
        tell(self.state, happenings.MOVE_CHOSEN, move)
        kept = apply_move(self.board, self.state, move)
        words = spell_move(move, self.players)
        return words, None if kept == NONE else spell_move(kept, self.players)

    @contextlib.contextmanager
    def logging(self, action: int) -> Iterator[list[Event]]:
        log = ChicagoExpressLog(self.board, self.state, self.players, action)
        with heard_by(self.state, log.hear):
            yield log.events
        if self.is_over and log.events:
            log.write_end(self.prompt(), self.worths())

    def copy(self) -> Self:
        return type(self)(self.setup, self.players, self.state.copy())

    def decisions(self, words: str) -> list[tuple[Game, str]]:
        """A record keeps only an auction's outcome. That still shows the offer, the buyer's last
        bid, and that each of the others let it go at that price."""
        move, game = self.checked(words), self.copy()
        if kind_of(move) != SALE:
            return [(game, words)]
        price, buyer, found = value_of(move, 0), value_of(move, 1), list[tuple[Game, str]]()
        if game.state.auction.company == NONE:
            found.append((game.copy(), game.apply(f"auction {COMPANIES[company_of(move)]}")))
        cash, buyer = game.worths(), buyer if price > 0 else NONE
        seats = [s for s in range(len(cash)) if not contains(game.state.auction.passed, s)]
        for seat in seats:
            if seat != buyer:
                found.append((game._outbid(seat, buyer, price), "pass"))
                continue
            # Nobody need have bid a dollar less, but the richest rival could have.
            low = lowest_bid(self.board, game.state)
            rivals = [other for other in seats if other != seat and low < price <= cash[other] + 1]
            rival = max(rivals, key=cash.__getitem__, default=NONE)
            found.append((game._outbid(seat, rival, price - 1), f"bid {price}"))
        return found

    def _outbid(self, seat: int, leader: int, bid: int) -> Self:
        """The running auction, with only this seat and the leader left in it."""
        twin = self.copy()
        auction = twin.state.auction
        auction.bidder = seat
        if leader != NONE:
            auction.leader, auction.bid = leader, bid
        others = set(range(len(self.players))) - {seat, auction.leader}
        auction.passed = sum(1 << other for other in others)
        return twin

    @property
    def contest(self) -> str | None:
        company = self.state.auction.company
        return None if company == NONE else f"the {COMPANIES[company]} share"

    def fingerprint(self) -> bytes:
        return bytes(self.state.buffer)

    def packed(self) -> Callable[[], Game]:
        return functools.partial(ChicagoExpress, self.setup, self.players, self.state.copy())

    def worths(self) -> list[int]:
        return [self.state.players[seat].cash for seat in range(len(self.players))]

    def snapshot(self) -> dict[str, Any]:
        return display.snapshot(self.board, self.state, self.players)

    def figures(self) -> dict[str, dict[str, int]]:
        companies = {n: c for n, c in zip(COMPANIES, self.state.companies, strict=True) if c.open}
        return {
            "cash": dict(zip(self.players, self.worths(), strict=True)),
            "income": {name: company.income for name, company in companies.items()},
            "treasury": {name: company.cash for name, company in companies.items()},
        }

    def prompt(self) -> str:
        return display.prompt(self.board, self.state, self.players)

    def tables(self) -> list[Table]:
        return display.tables(self.board, self.state, self.players)

    def to_content(self) -> dict[str, Any]:
        return setup_content(self.setup) | self.snapshot()


def setup_content(setup: Setup) -> dict[str, Any]:
    """How every file of this game begins."""
    content: dict[str, Any] = {"game": NAME, "format_version": FORMAT_VERSION}
    return content | ({"settings": dict(setup.settings)} if setup.settings else {})
