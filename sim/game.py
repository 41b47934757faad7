"""A game in progress and a game's record, as code outside a title's folder meets them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from sim.errors import Fault
from sim.files.documents import write_document


@dataclass(frozen=True)
class Setup:
    """What is fixed before a game starts. `settings` holds the changed `--set` values only."""

    title: str
    players: int
    rules: str
    options: tuple[str, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Action:
    """A legal action in the words that users type. A free price is its last word."""

    words: str
    prices: tuple[int, int] | None = None

    def at(self, price: int) -> str:
        return f"{self.words} {price}"

    def __str__(self) -> str:
        """Words that apply as they are: at the lowest price, where there is a range."""
        return self.at(self.prices[0]) if self.prices else self.words


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


class Decision(NamedTuple):
    """Who must act: for which corporation, if any, and at which step of the turn."""

    player: str
    step: str = ""
    corporation: str | None = None


@dataclass(frozen=True)
class PlayedAction:
    """An action just added to a record. `skips` tells what play then went past without asking."""

    number: int
    words: str
    round: str  # in which it was played
    decision: Decision
    skips: Sequence[str] = ()
    revenue: int | None = None  # of a run


class Game(ABC):
    """A state of play, and the rules that lead on from it."""

    setup: Setup
    players: Sequence[str]

    @property
    @abstractmethod
    def acting(self) -> int | None:
        """The seat, from 0, that must decide now; None once the game is over."""

    @property
    def is_over(self) -> bool:
        return self.acting is None

    @property
    def decision(self) -> Decision | None:
        """None once the game is over."""
        return None if (seat := self.acting) is None else Decision(self.players[seat])

    @property
    @abstractmethod
    def round(self) -> str: ...

    @abstractmethod
    def legal_actions(self) -> list[Action]: ...

    @abstractmethod
    def apply(self, action: Action | str) -> str:
        """Play an action and return its plain spelling, or raise IllegalAction and do nothing."""

    @abstractmethod
    def copy(self) -> Self: ...

    def decisions(self, words: str) -> list[tuple["Game", str]]:
        """The decisions within a record's next action: each a state, and what was done in it."""
        return [(self.copy(), words)]

    def packed(self) -> Callable[[], "Game"]:
        """What makes this state again, without its past, and is quick to send to a worker."""
        return self.copy().copy

    @abstractmethod
    def worths(self) -> list[int]:
        """Each seat's score if the game ended now."""

    @abstractmethod
    def snapshot(self) -> dict[str, Any]:
        """The state as JSON: at least a trace line's fields, less `action`."""

    @abstractmethod
    def figures(self) -> dict[str, dict[str, int]]:
        """What `history` follows, by measure and holder: {"cash": {"Ann": 40}, "price": ...}."""

    @abstractmethod
    def prompt(self) -> str:
        """One line on whose turn it is and what is being decided."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The state for people to read."""

    @abstractmethod
    def to_content(self) -> dict[str, Any]:
        """The whole state as the content of a file that every command loads."""

    def save(self, path: str | Path) -> None:
        write_document(path, self.to_content())


class Recording(ABC):
    """A file opened for replay: a first state and the actions after it, if any."""

    game: Game
    numbers: Sequence[int]
    warnings: Sequence[Fault] = ()  # what is unusual in the file, as far as it has been played

    @abstractmethod
    def play(self, index: int) -> str:
        """Apply action `numbers[index]` to `game` and return it in words. Call in order.

        Raises InputError with the file, the action's number and the rule.
        """

    def actor(self, index: int) -> Decision | None:
        """Who takes the action that is played next, which has this index."""
        return self.game.decision

    @abstractmethod
    def add(self, action: str) -> PlayedAction:
        """Play a new action, once all the file's own are played. Raises IllegalAction."""

    @abstractmethod
    def to_content(self) -> dict[str, Any]:
        """The file's content, with the actions that were added."""
