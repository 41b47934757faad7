"""Where a document is kept. Each page undoes and redoes its own changes to it."""

import logging
import sqlite3
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit  # noqa: F401  # now, so that the first save does not wait for it

from analysis.board.history import History, Version
from analysis.board.views import Notice
from sim.errors import Fault, InputError
from sim.files.documents import Document, read_document, rewrite_document, stored_bytes
from sim.files.writing import write_file
from sim.loading import unwrapped

# The change from the first document to the second, made in the third. Raises InputError with
# what stands in its way.
Merge = Callable[[Document, Document, Document], dict[str, Any]]


class Store:
    """In memory only."""

    def __init__(self, document: Document, data: bytes = b"") -> None:
        self.document, self.data = document, data
        self.history = History(self._now)
        self.revision = 0  # raised by every change

    @property
    def _now(self) -> Version:
        return Version(self.document.content, self.data)

    def save(self, content: dict[str, Any], page: str | None, words: str = "") -> None:
        """What no page did, such as a bot's move, is undone together with the change before it."""
        if content == self.document.content:
            return
        before = self._now
        self._become(self._write(content))
        if page is None:
            self.note(lambda history: history.extend(before, self._now))
        else:
            self.note(lambda history: history.add(page, words, before, self._now))

    def go_back_to(self, content: dict[str, Any], page: str, words: str) -> None:
        """Undoes what is not this page's own change."""
        after = self._now
        self._become(self._write(content))
        self.note(lambda history: history.add_undone(page, words, self._now, after))

    def next_words(self, page: str, way: str) -> str:
        """What this page's "undo" or "redo" is about; nothing if it has none."""
        change = self.history.next_change(page, way == "redo")
        return change.words if change else ""

    def reverse(self, page: str, way: str, merge: Merge) -> Notice:
        """Undoes or redoes, and says what."""
        if not (change := self.history.next_change(page, way == "redo")):
            raise InputError(f"This page has no change of its own to {way}.")
        start, end = change.after, change.before
        if way == "redo":
            start, end = end, start
        if start.data == self.data and (self.data or start == self._now):
            self._become(self._restore(end))
        else:
            documents = (Document(self.document.name, each.content) for each in (start, end))
            try:
                content = merge(next(documents), next(documents), self.document)
            except InputError as error:
                raise InputError(f"Cannot {way} “{change.words}”. {error}") from None
            self._become(self._write(content))
        self.note(lambda history: history.mark(change, page, way == "undo", self._now))
        if way == "undo":
            return Notice(f"Took back “{change.words}”.", "redo")
        return Notice(f"Did again “{change.words}”.", "undo")

    def note(self, write: Callable[[History], None]) -> None:
        """A change is saved even if the history cannot be."""
        try:
            write(self.history)
        except sqlite3.Error as error:
            _warn_of_history(error)
            self.history.close()
            self.history = History(self._now)

    def _become(self, version: Version) -> None:
        self.document, self.data = Document(self.document.name, version.content), version.data
        self.revision += 1

    def _write(self, content: dict[str, Any]) -> Version:
        return Version(content)

    def _restore(self, version: Version) -> Version:
        return version


class FileStore(Store):
    """Saves every change at once, and never over a change that another program made."""

    def __init__(self, path: Path) -> None:
        data, self._whole = stored_bytes(path), read_document(path)
        super().__init__(unwrapped(self._whole), data)
        self.path = path
        self.warnings: list[Fault] = []  # of what a save could not keep
        self.has_failed = False  # the last time that it was written

    def take_over(self, other: "FileStore") -> None:
        """What another program wrote is a change like another page's."""
        self._whole, self.has_failed = other._whole, False
        self._become(other._now)
        self.note(lambda history: history.carry_on(self._now))

    def keep_history_in(self, place: Callable[[], Path]) -> None:
        try:
            try:
                history = History(self._now, place())
            except (sqlite3.DatabaseError, zlib.error):  # damaged
                place().unlink()
                history = History(self._now, place())
        except (InputError, OSError, sqlite3.Error) as error:
            _warn_of_history(error)
        else:
            self.history.close()
            self.history = history

    def _write(self, content: dict[str, Any]) -> Version:
        is_wrapped = unwrapped(self._whole) is not self._whole
        whole = self._whole.content | {"position": content} if is_wrapped else content
        self.has_failed = True
        data = rewrite_document(self.path, whole, self.data, self.warnings.append)
        self.has_failed = False
        return Version(content, data)

    def _restore(self, version: Version) -> Version:
        self.has_failed = True
        write_file(self.path, version.data, replacing=self.data)
        self.has_failed = False
        return version


def _warn_of_history(error: Exception) -> None:
    logging.getLogger(__name__).warning("Undo will not outlast this start: %s", error)
