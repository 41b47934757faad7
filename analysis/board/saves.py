"""The board's own folder: uploads, new games, branches, and what to open next time."""

import contextlib
import itertools
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import platformdirs

from sim.errors import InputError, quoted
from sim.files.writing import expanded, write_file, writing_to

_NOTES = ".board.json"
_ENDINGS = (".toml", ".json", ".json.gz")


class Saves:
    def __init__(self, folder: Path | None = None) -> None:
        usual = os.environ.get("TRUNKLINE_SAVES") or platformdirs.user_data_path("trunkline", False)
        self.folder = expanded(folder or usual).absolute()

    def listed(self) -> list[Path]:
        """The latest changed first."""
        found = []
        for path in self.folder.glob("[!.]*"):
            if path.name.endswith(_ENDINGS) and path.is_file() and not path.is_symlink():
                with contextlib.suppress(OSError):
                    found.append((-path.stat().st_mtime_ns, path))
        return [path for _, path in sorted(found)]

    def named(self, name: str) -> Path:
        """A page can name only what is listed here."""
        for path in self.listed():
            if path.name == name:
                return path
        raise InputError(f"{self.folder} holds no {quoted(name)}")

    def new_path(self, name: str) -> Path:
        """An unused path here, as like the name as is safe on every system."""
        name = re.split(r"[/\\]", name)[-1]
        ending = next((each for each in _ENDINGS if name.lower().endswith(each)), "")
        stem = re.sub(r"\W+", "-", name[: len(name) - len(ending)][:40]).strip("-") or "game"
        stem += "-file" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem))
        self._make_folder()
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        paths = (self.folder / f"{each}{ending or '.json'}" for each in names)
        return next(path for path in paths if not os.path.lexists(path))

    @property
    def last_opened(self) -> Path | None:
        name = self._notes().get("last")
        return next((path for path in self.listed() if path.name == name), None)

    def note_opened(self, path: Path) -> None:
        if path.parent == self.folder:
            self._note("last", path.name)

    def seats(self, path: Path) -> list[str]:
        """Who played each seat of this game last time."""
        seats = self._notes().get(str(path))
        return list(map(str, seats)) if isinstance(seats, list) else []

    def note_seats(self, path: Path, seats: Sequence[str]) -> None:
        self._note(str(path), list(seats))

    def _notes(self) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError):
            if isinstance(notes := json.loads((self.folder / _NOTES).read_bytes()), dict):
                return notes
        return {}

    def _note(self, key: str, value: object) -> None:
        self._make_folder()
        write_file(self.folder / _NOTES, json.dumps(self._notes() | {key: value}))

    def _make_folder(self) -> None:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
