"""Which page changed a document, and how. A file's history is kept on disk, for the next start."""

import json
import sqlite3
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import InputError

FORMAT_VERSION = 1
_MOST_CHANGES = 500
_TABLES = f"""
    PRAGMA synchronous = OFF;
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE IF NOT EXISTS changes (
        number INTEGER PRIMARY KEY, page TEXT, words TEXT, before BLOB, after BLOB, undone INTEGER
    );
    CREATE TABLE IF NOT EXISTS pages (page TEXT PRIMARY KEY, tap TEXT);
    CREATE TABLE IF NOT EXISTS file (version BLOB);
"""


class Version(NamedTuple):
    content: dict[str, Any]
    data: bytes = b""  # of the file, so that undoing brings its comments back too

    def packed(self) -> bytes:
        return zlib.compress(
            json.dumps([self.content, self.data.decode("latin-1")], default=str).encode(), 1
        )

    @classmethod
    def unpacked(cls, packed: bytes) -> "Version":
        content, data = json.loads(zlib.decompress(packed))
        return cls(content, data.encode("latin-1"))


class Change(NamedTuple):
    number: int
    words: str
    before: Version
    after: Version


class History:
    def __init__(self, now: Version, path: Path | None = None) -> None:
        """It starts afresh if it does not end in this version. Raises sqlite3.DatabaseError."""
        self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        self._heir: str | None = None
        try:
            if self._value("PRAGMA user_version") > FORMAT_VERSION:
                raise InputError(f"{path}: was written by a newer Trunkline; upgrade it")
            self._db.executescript(_TABLES)
            last = self._value("SELECT version FROM file")
            if not last or Version.unpacked(last).data != now.data:
                self._write(now, "DELETE FROM changes")
        except Exception:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def add(self, page: str, words: str, before: Version, after: Version) -> None:
        self._db.execute(
            "DELETE FROM changes WHERE (page = ? OR ?) AND undone "
            "OR number <= (SELECT max(number) FROM changes) - ?",
            (page, page == self._heir, _MOST_CHANGES),
        )
        row = page, json.dumps(words), before.packed(), after.packed()
        self._write(after, "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, 0)", *row)

    def extend(self, before: Version, after: Version) -> None:
        """The change that led to `before` now leads on to `after`."""
        statement = "UPDATE changes SET after = ? WHERE after = ? AND NOT undone"
        self._write(after, statement, after.packed(), before.packed())

    def add_undone(self, page: str, words: str, before: Version, after: Version) -> None:
        """A change that this page took back without having made it, and may redo first."""
        self._db.execute("DELETE FROM changes WHERE after = ? AND NOT undone", (after.packed(),))
        number = (self._value("SELECT min(number) FROM changes") or 0) - 1
        row = number, page, json.dumps(words), before.packed(), after.packed()
        self._write(before, "INSERT INTO changes VALUES (?, ?, ?, ?, ?, 1)", *row)

    def mark(self, change: Change, page: str, is_undone: bool, now: Version) -> None:
        statement = "UPDATE changes SET page = ?, undone = ? WHERE number = ?"
        self._write(now, statement, page, is_undone, change.number)

    def carry_on(self, now: Version) -> None:
        """After a change that nobody can undo."""
        self._write(now, "")

    def next_change(self, page: str, is_undone: bool) -> Change | None:
        """The one that this page would redo, or undo."""
        query = "SELECT number, words, before, after FROM changes WHERE (page = ? OR ?) "
        query += f"AND undone = ? ORDER BY number {'ASC' if is_undone else 'DESC'} LIMIT 1"
        if row := self._db.execute(query, (page, page == self._heir, is_undone)).fetchone():
            return Change(row[0], json.loads(row[1]), *map(Version.unpacked, row[2:]))
        return None

    @property
    def has_changes(self) -> bool:
        return bool(self._value("SELECT 1 FROM changes WHERE NOT undone"))

    def welcome(self, page: str, is_alone: bool) -> None:
        """A new page can undo what was done before this start, until a second page comes."""
        is_new = not self._value("SELECT 1 FROM changes WHERE page = ?", page)
        self._heir = page if is_alone and (is_new or page == self._heir) else None

    def last_tap(self, page: str) -> str:
        return self._value("SELECT tap FROM pages WHERE page = ?", page) or ""

    def note_tap(self, page: str, tap: str) -> None:
        with self._db:
            self._db.execute("REPLACE INTO pages VALUES (?, ?)", (page, tap))

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _write(self, now: Version, statement: str, *values: object) -> None:
        with self._db:
            self._db.execute(statement, values)
            self._db.execute("REPLACE INTO file (rowid, version) VALUES (1, ?)", (now.packed(),))
