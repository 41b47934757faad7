"""What the board shows, and how it answers: the interface behind which each title stands."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from analysis.board.widgets import Block, Button, Command
from analysis.output.shapes import Canvas, Point, Shape, svg_groups, svg_point
from sim.errors import InputError, quoted
from sim.events import Event
from sim.game import Game

SCALE = 200  # whole numbers stay smooth at the closest zoom
MARK_COLOR = "#0b5a8a"  # of the hexes on which a move can be made

Pieces = dict[str, str]  # SVG by name, painted in order; a page redraws only those that change
Cancelled = Callable[[], bool]
# Slow work, for another thread. It touches no view, but yields what stores each finding in one.
Work = Callable[[Cancelled], Iterator[Callable[[], None]]]

Kind = TypeVar("Kind")


class GivenUp(Exception):
    """Ends slow work that has been cancelled, from within its report of progress."""


def piece(shapes: Canvas | Sequence[Shape]) -> str:
    return svg_groups(shapes.painted() if isinstance(shapes, Canvas) else shapes, SCALE)


@dataclass(frozen=True)
class MapView:
    box: Sequence[int]
    centers: Mapping[str, tuple[int, int]]
    corners: Sequence[tuple[int, int]]  # of a hex, from its centre
    pieces: Pieces

    @classmethod
    def of(
        cls, frame: Canvas, centers: Mapping[str, Point], corners: Sequence[Point], pieces: Pieces
    ) -> "MapView":
        return cls(
            [*svg_point(frame.top_left, SCALE), *svg_point(frame.size, SCALE)],
            {name: svg_point(center, SCALE) for name, center in centers.items()},
            [svg_point(corner, SCALE) for corner in corners],
            pieces,
        )


@dataclass(frozen=True)
class LogPlace:
    """The log's lines of the action shown, or the tapped one. The page asks for all lines apart."""

    timeline: str  # changes when they do
    start: int
    end: int
    picked: bool


@dataclass(frozen=True)
class Focus:
    """A page turns to this tab once, and shows its pressed line or else its top."""

    tab: str
    id: str = field(default_factory=partial(secrets.token_hex, 6))


@dataclass
class Page:
    title: str
    map: MapView
    headline: list[Block] = field(default_factory=list)  # stays in sight beside a hex's menu
    summary: list[Block] = field(default_factory=list)
    tabs: dict[str, list[Block]] = field(default_factory=dict)
    long_tabs: Sequence[str] = ()  # on a phone, these take the map's room
    focus: Focus | None = None
    # Each replaces some of the pieces. One named "TAB: ..." shows only together with that tab.
    overlays: dict[str, Pieces] = field(default_factory=dict)
    overlay: str | None = None  # a page turns to this one at each new moment
    draws: bool = False  # whether a drag through hexes means something
    lit: Sequence[str] = ()  # hexes
    log: LogPlace | None = None
    keys: Sequence[Button] = ()  # their keys work, whether or not they are shown
    undo: str = ""  # what it would take back, if anything
    redo: str = ""
    saving: str = ""  # where changes go
    unsaved: str = ""  # why they go nowhere
    moment: str = ""  # comes back as `seen`, so that a tap is taken as it was meant


@dataclass(frozen=True)
class Menu:
    """What a tap on a hex offers."""

    title: str
    blocks: Sequence[Block]
    memo: object = None  # comes back with the next request, for as long as a menu stays open
    again: Command | None = None  # what a second tap on the hex does
    pieces: Pieces = field(default_factory=dict)
    tools: Sequence[Block] = ()  # beside the title


class NewFile(NamedTuple):
    """To be saved among the board's own files, and opened."""

    name: str
    content: dict[str, Any]
    seats: Sequence[str] = ()


@dataclass(frozen=True)
class Notice:
    """Stands over the map until the next tap. The other pages hear of a change to the file too."""

    text: str
    reverse: Literal["undo", "redo"] | None = None  # for a change: the button beside it
    id: str = field(default_factory=partial(secrets.token_hex, 6))


class Back(NamedTuple):
    """To the view that opened this one."""

    notice: Notice | None = None
    copy: NewFile | None = None  # to be saved, but not opened


class View(ABC):
    """One page's own. One thread calls all of these methods, and none of them may search."""

    revision = 0  # raised whenever `work` has a new question, which cancels the old one

    @abstractmethod
    def page(self) -> Page: ...

    @abstractmethod
    def menu(self, hex_id: str, memo: object) -> Menu: ...

    @abstractmethod
    def command(self, command: Command) -> "Outcome":
        """Raises InputError, with nothing changed."""

    @abstractmethod
    def work(self) -> Work: ...

    def follow(self) -> None:
        """Takes in what other pages have changed. It is called before each of the others."""
        return

    def resume(self) -> list[Command]:
        """What brings this view back after a restart."""
        return []

    def log(self) -> Sequence[Event]:
        return []

    def busy_with(self) -> str:
        """What the page says until the work is done."""
        return "Searching…"


class Play(NamedTuple):
    """Actions for the game that a moment belongs to."""

    actions: Sequence[str]


Outcome = View | NewFile | Back | Play | Notice | None


class Moment(NamedTuple):
    """A point of a game, for its title to show."""

    game: Game
    last: Game  # at the end of the record
    is_playing: bool  # whether a person may act now


class MomentView(View):
    """A title's part of a game's page: the map, the moves and what it can work out.

    The tab "Move" comes first. A button may send the command "go", with an action's `number`.
    """

    @abstractmethod
    def turn_to(self, moment: Moment) -> None:
        """Called before anything else, and at every step."""


def argument(command: Command, name: str, kind: type[Kind]) -> Kind:
    """A page of ours sends no other, but a request can hold anything."""
    value = command.get(name)
    if type(value) is not kind:
        raise InputError(f"{name}: expected a {kind.__name__}, not {quoted(value)}")
    return value


def texts(command: Command, name: str) -> list[str]:
    return [argument({name: each}, name, str) for each in argument(command, name, list)]


def new_moment() -> str:
    return secrets.token_hex(6)


def not_here(command: Command) -> InputError:
    return InputError(f"{quoted(command.get('do'))} cannot be done here")
