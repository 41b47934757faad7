"""Output for people. Users' names are only ever text: no markup, no control characters."""

import io
import re
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console, JustifyMethod, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from sim.errors import printable
from sim.game import Table

_LONGEST_WORD = 12
_NUMBER = re.compile(r"[-+\u2212]?\$?[-+]?[\d,.]+%?( .*)?|-?")


def plain(text: object) -> str:
    return printable(text)


def line(text: object, style: str = "") -> Text:
    return Text(plain(text), style=style)


def grid(table: Table) -> RichTable:
    """A table with its columns of numbers set right."""
    shown = RichTable(
        title=line(table.title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        collapse_padding=True,
    )
    for index, column in enumerate(table.columns):
        numbers = all(_NUMBER.fullmatch(str(row[index])) for row in table.rows)
        # On a narrow screen only the columns with several words to a cell give way.
        cells = [str(cell) for cell in (column, *(row[index] for row in table.rows))]
        single = all(" " not in cell and len(cell) <= _LONGEST_WORD for cell in cells)
        side: JustifyMethod = "right" if numbers else "left"
        shown.add_column(line(column), justify=side, overflow="fold", no_wrap=single)
    for row in table.rows:
        shown.add_row(*map(line, row))
    return shown


def show(parts: Iterable[RenderableType]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors != "replace":
        sys.stdout.reconfigure(errors="replace")  # a name may be beyond the terminal's encoding
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200  # a pipe or a file has no edge to wrap at
    for part in parts:
        text = line(part) if isinstance(part, str) else part
        if console.is_terminal:
            console.print(text)
        elif isinstance(text, Text):
            print(text.plain, flush=True)
        else:
            rows = ("".join(piece.text for piece in row) for row in console.render_lines(text))
            print("\n".join(row.rstrip() for row in rows), flush=True)
