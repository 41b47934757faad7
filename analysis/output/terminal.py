"""Output for people. Users' names are only ever text: no markup, no control characters."""

import codecs
import io
import re
import sys
import unicodedata
from collections.abc import Iterable

from rich import box
from rich.console import Console, JustifyMethod, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from sim.errors import printable
from sim.game import Table

_LONGEST_WORD = 12
_NUMBER = re.compile(r"[-+\u2212]?\$?[-+]?[\d,.]+%?( .*)?|-?")
_NEAREST = "trunkline-nearest"
_SIGNS = dict(
    zip("\u2212\u2013\u2014\u201c\u201d\u2018\u2019\u2192\xd7", "---\"\"''>x", strict=True)
)


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """One plain character for each, so that columns stay in line and a minus stays a minus."""
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    if latin := re.match(r"LATIN (CAPITAL|SMALL) LETTER (\w) WITH", unicodedata.name(sign, "")):
        return latin[2] if latin[1] == "CAPITAL" else latin[2].lower(), error.start + 1
    return _SIGNS.get(sign, "?"), error.start + 1


codecs.register_error(_NEAREST, _nearest)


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
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors != _NEAREST:
        sys.stdout.reconfigure(errors=_NEAREST)  # a name may be beyond the terminal's encoding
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
