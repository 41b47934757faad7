"""Where a view keeps its document, with undo and redo."""

from pathlib import Path
from typing import Any, NamedTuple

import tomlkit  # noqa: F401  # now, so that the first save does not wait for it

from sim.errors import Fault
from sim.files.documents import Document, read_document, rewrite_document, stored_bytes
from sim.files.writing import write_file
from sim.loading import unwrapped

_MOST_UNDOS = 1000


class _Version(NamedTuple):
    document: Document
    data: bytes = b""  # of the file, so that undoing brings its comments back too


class Store:
    """In memory only."""

    def __init__(self, document: Document) -> None:
        self._now = _Version(document)
        self._past: list[_Version] = []
        self._future: list[_Version] = []

    @property
    def document(self) -> Document:
        return self._now.document

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def save(self, content: dict[str, Any], is_step: bool = True) -> None:
        """What is not a step is undone together with the step before it."""
        if content != self.document.content:
            before, self._now = self._now, self._write(content)
            if is_step:
                self._past, self._future = [*self._past[-_MOST_UNDOS:], before], []

    def undo(self) -> None:
        self._move(self._past, self._future)

    def redo(self) -> None:
        self._move(self._future, self._past)

    def go_back_to(self, content: dict[str, Any]) -> None:
        """Undo what was done before this store was opened."""
        before, self._now = self._now, self._write(content)
        self._future.append(before)

    def _move(self, source: list[_Version], target: list[_Version]) -> None:
        if source:
            self._restore(source[-1])
            target.append(self._now)
            self._now = source.pop()

    def _write(self, content: dict[str, Any]) -> _Version:
        return _Version(Document(self.document.name, content))

    def _restore(self, version: _Version) -> None:
        pass


class FileStore(Store):
    """Saves every change at once, and never over a change that another program made."""

    def __init__(self, path: Path) -> None:
        data, self._whole = stored_bytes(path), read_document(path)
        super().__init__(unwrapped(self._whole))
        self.path, self._now = path, self._now._replace(data=data)
        self.warnings: list[Fault] = []  # of what a save could not keep

    @property
    def data(self) -> bytes:
        return self._now.data

    def _write(self, content: dict[str, Any]) -> _Version:
        is_wrapped = unwrapped(self._whole) is not self._whole
        whole = self._whole.content | {"position": content} if is_wrapped else content
        data = rewrite_document(self.path, whole, self.data, self.warnings.append)
        return _Version(Document(self.document.name, content), data)

    def _restore(self, version: _Version) -> None:
        write_file(self.path, version.data, replacing=self.data)
