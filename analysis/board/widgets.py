"""What a page's panel is made of. The page draws these, and knows nothing of any game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sim.game import Action, Table

Command = dict[str, Any]  # its name under "do", and its arguments


def do(name: str, /, **arguments: object) -> Command:
    """With `closes=True`, the page also closes the hex's menu."""
    return {"do": name, **arguments}


@dataclass(frozen=True)
class Button:
    """It is disabled without a `command`, an `overlay` to switch on and off, or a `hex` to open."""

    label: str
    command: Command | None = None
    note: str | None = None
    name: str | None = None  # for a screen reader, where the label says too little
    picture: str | None = None
    color: str | None = None
    pressed: bool | None = None
    primary: bool | None = None
    key: str | None = None
    prices: tuple[int, int] | None = None  # asks for one, and adds it to the command as `price`
    overlay: str | None = None
    hex: str | None = None
    repeats: bool | None = None  # whether two quick taps both count


@dataclass(frozen=True)
class Text:
    text: str
    # So that nothing below them moves, those from "headline" on have a fixed height.
    # A "lead" begins an answer that was asked for, and is scrolled into view.
    style: Literal[
        "plain",
        "heading",
        "note",
        "warning",
        "lines",
        "faint lines",
        "lead",
        "headline",
        "subline",
        "alert",
        "prompt",
        "latest",
    ] = "plain"
    kind: str = field(default="text", init=False)


@dataclass(frozen=True)
class Buttons:
    buttons: "Sequence[Button | Choice]"
    label: str | None = None
    style: Literal[
        "wrap", "even", "five", "list", "row", "tiles", "line", "fitted", "card", "sentence"
    ] = "wrap"
    kind: str = field(default="buttons", init=False)


@dataclass(frozen=True)
class Choice:
    label: str
    options: Sequence[Button]
    kind: str = field(default="choice", init=False)


@dataclass(frozen=True)
class Entry:
    """A line to type, which the pressed button's command takes as `text`."""

    label: str
    example: str
    buttons: Sequence[Button]
    kind: str = field(default="entry", init=False)


@dataclass(frozen=True)
class Grid:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    kind: str = field(default="grid", init=False)

    @classmethod
    def of(cls, table: Table) -> "Grid":
        return cls(table.title, table.columns, [list(map(str, row)) for row in table.rows])


@dataclass(frozen=True)
class Picture:
    svg: str
    kind: str = field(default="picture", init=False)


@dataclass(frozen=True)
class Progress:
    label: str
    part: float  # from 0 to 1
    kind: str = field(default="progress", init=False)


@dataclass(frozen=True)
class Columns:
    """Side by side, with their blocks level. Each has as many as the first."""

    columns: "Sequence[Sequence[Block]]"
    kind: str = field(default="columns", init=False)


Block = Text | Buttons | Choice | Entry | Grid | Picture | Progress | Columns


def action_button(action: Action, label: str, **looks: Any) -> Button:
    """Plays a legal action, asking for its price where there is a choice."""
    if action.prices and action.prices[0] < action.prices[1]:
        looks["note"] = "${} to ${}".format(*action.prices)
        command = do("play", actions=[action.words], closes=True)
        return Button(label, command, prices=action.prices, **looks)
    if action.prices:
        looks["note"] = f"${action.prices[0]}"
    return Button(label, do("play", actions=[str(action)], closes=True), **looks)
