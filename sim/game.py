"""A game in progress and a game's record, as code outside a title's folder meets them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from sim.errors import Fault
from sim.events import Event
from sim.files.replacing import save_again


@dataclass(frozen=True)
class Setup:
    """What is fixed before a game starts. `settings` holds the changed `--set` values only."""

    title: str
    players: int
    rules: str
    options: tuple[str, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    # A record of format version 1 keeps the rules that its actions were played by.
    is_version_1: bool = field(default=False, compare=False)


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
    """A record's action, with the events that it brought."""

    number: int
    words: str
    round: str  # in which it was played
    decision: Decision | None  # None for what nobody at the table did, such as a chat
    events: Sequence[Event] = ()
    automatic: Sequence[tuple[Decision, str]] = ()  # the site's actions that it set off
    revenue: int | None = None  # of a run
    notes: Sequence[str] = ()  # on how the record keeps it

    @property
    def skips(self) -> list[str]:
        """What play went past without asking."""
        return [*(event.text for event in self.events if event.kind == "skip"), *self.notes]

    @property
    def automatic_words(self) -> str:
        return "; ".join(f"{actor.player}: {words}" for actor, words in self.automatic)

    @property
    def all_words(self) -> str:
        """As `Recording.play` gives them."""
        return "; ".join([self.words, *(words for _, words in self.automatic)])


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

    @abstractmethod
    def logging(self, action: int) -> AbstractContextManager[list[Event]]:
        """Collects the events of all that is played within the block, under this number."""

    def events_of(self, actions: Iterable[Action | str]) -> list[Event]:
        """The events of these actions, numbered from 1, if they were played from here.

        The game stays as it is. Raises IllegalAction.
        """
        game, events = self.copy(), list[Event]()
        for number, action in enumerate(actions, 1):
            with game.logging(number) as brought:
                game.apply(action)
            events += brought
        return events

    def decisions(self, words: str) -> list[tuple["Game", str]]:
        """The decisions within a record's next action: each a state, and what was done in it."""
        return [(self.copy(), words)]

    def goes_on_with(self, start: Self) -> bool:
        """Whether the decision that is due belongs to the turn that was under way at `start`."""
        return False

    @property
    def contest(self) -> str | None:
        """What the players are now outbidding each other for, if anything."""
        return None

    def fingerprint(self) -> bytes:
        """The same for two games of one setup that are in the same state."""
        return json.dumps(self.to_content()).encode()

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

    def save(self, path: str | Path, force: bool = False) -> None:
        """Without `force` it replaces only a state of its title, which is kept as a backup."""
        save_again(path, self.to_content(), force)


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

    def logged(self, index: int) -> PlayedAction:
        """As `play`, with who acted and the events."""
        number, played_in, decision = self.numbers[index], self.game.round, self.actor(index)
        with self.game.logging(number) as events:
            words = self.play(index)
        return PlayedAction(number, words, played_in, decision, events)

    @abstractmethod
    def add(self, action: str) -> PlayedAction:
        """Play a new action, once all the file's own are played. Raises IllegalAction."""

    @abstractmethod
    def to_content(self) -> dict[str, Any]:
        """The file's content, with the actions that were added."""
