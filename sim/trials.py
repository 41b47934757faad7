"""What a simulator is asked to play, and what it answers."""

import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

# Tables by name, each as columns by name; `pandas.DataFrame(tables["games"])` reads one.
#   games:    game, end, operating_rounds, phase, ...; one row a trial, in the order asked
#   players:  game, seat (from 1), bot, worth, win, ...; one row a seat, in seat order
#   items:    game, item, seat (from 1), price, and `from_*` for each source of the item's value
#   progress: game, round (from 1), seat, worth
#   failures: game, cause; one row for each game whose plan was not carried out
#   starts:   game, stream, seat, holds, choice, par, place; one row for each `Start` tried
# and the title's own, such as `corporations`. Each has a `game` column: the trial's number.
Tables = dict[str, dict[str, Any]]
STALLED = "stalled"  # the `end` of a game that was stopped because it was getting nowhere
UNFINISHED = "unfinished"  # the `end` of a recorded game that is still going on


class GameFailed(RuntimeError):
    """A simulated game broke a rule, or its bot failed. The message gives its number."""


class OutOfTime(Exception):
    """The games under way were given up at a `time_limit`."""


_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextlib.contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """After so long, every simulator that this thread uses in the block raises OutOfTime."""
    before = _deadline.set(_deadline.get() if seconds is None else time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(before)


def seconds_left() -> float | None:
    deadline = _deadline.get()
    return None if deadline is None else deadline - time.monotonic()


def check_time() -> bool:
    """For a simulator to call now and then. Returns whether there is a limit at all."""
    if (left := seconds_left()) is not None and left < 0:
        raise OutOfTime
    return left is not None


class Item(NamedTuple):
    """Something that the opening auction sells, and the prices at which to try it.

    A fair price is found only between `low` and `high`, so they should follow the settings.
    """

    id: str
    name: str
    face: int
    low: int
    high: int
    seen: tuple[int, int] | None = None  # the prices paid in real games
    reserve: int = 0  # cash that its owner must still have after paying for it


class Deal(NamedTuple):
    """In place of the opening auction: a seat (from 0) and a price for each item, in order."""

    owners: tuple[int, ...]
    prices: tuple[int, ...]


class Plan(NamedTuple):
    """A line of opening play. `steps` is checked plain JSON that only its title reads."""

    name: str
    steps: Mapping[str, Any]
    cell: tuple[str, str] | None = None  # its row and column in a heat map of default plans


class Start(NamedTuple):
    """One way for a seat to open once the auction is over. Its steps leave the auction alone."""

    choice: str  # a corporation, or a first move
    par: int  # 0 where there is none to set
    steps: Mapping[str, Any]
    needs: str | None = None  # the item without which nobody can choose it

    @property
    def name(self) -> str:
        return f"{self.choice} at ${self.par}" if self.par else self.choice


class Lot(NamedTuple):
    """What a bid is for."""

    item: str
    prices: range  # that the bidder could pay
    rival: int  # the seat that is likeliest to get it otherwise


class Sale(NamedTuple):
    """A lot knocked down at once: to the seat, at this price or the nearest that it could pay."""

    item: str
    seat: int
    price: int


class Trial(NamedTuple):
    """One game to play. Its result depends on these fields and the simulator's seed alone."""

    number: int
    stream: int  # trials with one stream share their random numbers
    bots: tuple[str, ...]  # by seat: a name, or the path of a user's bot
    deal: Deal | None = None
    plan: Plan | None = None  # adds `carried_out` to the games table
    plan_seat: int = 0
    # Played from the start state before the bots take over: one action, or several in order.
    first_action: str | tuple[str, ...] | Sale | None = None

    @property
    def first_actions(self) -> tuple[str, ...]:
        first = self.first_action
        if first is None or isinstance(first, Sale):
            return ()
        return (first,) if isinstance(first, str) else first


def recorded_trial(players: int) -> Trial:
    return Trial(0, 0, ("recorded",) * players)


class Counted(NamedTuple):
    """A recorded game's tables, and its moves in any form whose `repr` tells them apart."""

    tables: Tables
    moves: Sequence[object]


class Simulator(ABC):
    """Plays whole games of one setup, from its beginning or from one state."""

    # Learned bots' files, by the bot's name. They come with the work, as a worker may lack them.
    model_files: Mapping[str, bytes] = {}
    # With learned bots, stop each game as the so-manyth round from now begins, or for 0 once the
    # acting player's turn is over. `players` then holds the network's `win`, `worth` and
    # `standing`, and `games` its `spread`; the details are that player's `holdings`, and his
    # `events`, each 1 where it happened and is welcome to him, or -1 where it is not.
    horizon: int | None = None

    @abstractmethod
    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        """Without `details`, only `games` and `players`. An empty list just compiles.

        Raises GameFailed.
        """

    @abstractmethod
    def record(self, trial: Trial) -> dict[str, Any]:
        """The same game, as the content of a file that `show` and `history` load."""

    @abstractmethod
    def candidates(self, bot: str) -> list[str]:
        """The different actions worth trying in the start state, the bot's own choice first."""

    def lot(self, action: str) -> Lot | None:
        """What is at auction after this action of the start state's, or was before it."""
        return None

    def choice(self, bot: str) -> str:
        """The action that the bot takes in the start state of a game that is not over."""
        return self.candidates(bot)[0]
