"""CSV for spreadsheets, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sim.errors import printable
from sim.files.writing import write_file

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def as_text(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers pass."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell).replace("\n", " ").replace("\t", " ")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def header_of(table: bytes) -> list[str]:
    """The headings in what may be a CSV file; there is always one."""
    first = table[:100_000].decode("utf-8-sig", errors="replace").splitlines()[:1]
    return next(csv.reader(first), None) or [""]


def write_csv(path: str | Path, rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    written = text.getvalue()
    # Without a byte-order mark, Excel misreads names beyond ASCII.
    write_file(path, written if written.isascii() else f"\ufeff{written}")
