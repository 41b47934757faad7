"""Output for people. Users' names are only ever text: no markup, no control characters."""

import re
from collections.abc import Iterable

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from sim.game import Table

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+\u2212]?\$?[-+]?[\d,.]+%?( .*)?|-?")


def plain(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def line(text: object, style: str = "") -> Text:
    return Text(plain(text), style=style)


def grid(table: Table) -> RichTable:
    """A table with its columns of numbers set right."""
    shown = RichTable(title=line(table.title, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for index, column in enumerate(table.columns):
        numbers = all(_NUMBER.fullmatch(str(row[index])) for row in table.rows)
        shown.add_column(line(column), justify="right" if numbers else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*map(line, row))
    return shown


def show(parts: Iterable[RenderableType]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200  # a pipe or a file has no edge to wrap at
    for part in parts:
        console.print(line(part) if isinstance(part, str) else part)
