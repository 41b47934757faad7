"""The board's own folder: uploads, new games, branches, and what it remembers of each file."""

import contextlib
import hashlib
import itertools
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from sim.errors import InputError, quoted
from sim.files.writing import expanded, write_file, writing_to

FORMAT_VERSION = 1
_NOTES = ".board.json"
_PRIVATE = ".board"  # a folder that only its user can read
_ADDRESSES = f"{_PRIVATE}/addresses.json"
_ENDINGS = (".toml", ".json", ".json.gz")


class Address(NamedTuple):
    token: str
    port: int


class Saves:
    def __init__(self, folder: Path | None = None) -> None:
        usual = os.environ.get("TRUNKLINE_SAVES") or platformdirs.user_data_path("trunkline", False)
        self.folder = expanded(folder or usual).absolute()
        self.private = self.folder / _PRIVATE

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

    def new_path(self, name: str, tag: str = "") -> Path:
        """An unused path here, as like the name as is safe on every system."""
        name = re.split(r"[/\\]", name)[-1]
        ending = next((each for each in _ENDINGS if name.lower().endswith(each)), "")
        stem = re.sub(r"\W+", "-", name[: len(name) - len(ending)][:40]).strip("-") or "game"
        stem += "-file" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem))
        stem += f"-{tag}" * bool(tag)
        self._make_folder()
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        paths = (self.folder / f"{each}{ending or '.json'}" for each in names)
        return next(path for path in paths if not os.path.lexists(path))

    @property
    def last_opened(self) -> Path | None:
        name = self._read(_NOTES).get("last")
        return next((path for path in self.listed() if path.name == name), None)

    def note_opened(self, path: Path) -> None:
        if path.parent == self.folder:
            self._note("last", path.name)

    def seats(self, path: Path) -> list[str]:
        """Who played each seat of this game last time."""
        seats = self._read(_NOTES).get(str(path))
        return list(map(str, seats)) if isinstance(seats, list) else []

    def note_seats(self, path: Path, seats: Sequence[str]) -> None:
        if list(seats) != self.seats(path):
            self._note(str(path), list(seats))

    def address(self, path: Path) -> Address | None:
        """The one at which this file was last open."""
        match self._read(_ADDRESSES).get(os.path.realpath(path)):
            case [str(token), int(port)] if re.fullmatch("[-_0-9A-Za-z]{22,99}", token):
                return Address(token, port) if 0 < port < 1 << 16 else None
        return None

    def note_address(self, path: Path, address: Address) -> None:
        self._write_addresses(self._read(_ADDRESSES) | {os.path.realpath(path): address})

    def forget_address(self, address: Address) -> None:
        """For every file that was opened at it."""
        known = self._read(_ADDRESSES).items()
        self._write_addresses({path: at for path, at in known if address.token not in str(at)})

    def history_path(self, path: Path) -> Path:
        return self.make_private() / f"undo-{self.digest(path)}.sqlite"

    @staticmethod
    def digest(path: Path) -> str:
        """For the names of what is kept about that file."""
        return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]

    def _write_addresses(self, addresses: dict[str, Any]) -> None:
        self.make_private()
        self._write(_ADDRESSES, addresses)
        (self.folder / _ADDRESSES).chmod(0o600)

    def make_private(self) -> Path:
        self._make_folder()
        with writing_to(self.private):
            self.private.mkdir(0o700, exist_ok=True)
            self.private.chmod(0o700)
        return self.private

    def _read(self, name: str) -> dict[str, Any]:
        """Nothing if it is missing or damaged."""
        try:
            notes = json.loads((self.folder / name).read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        if not isinstance(notes, dict):
            return {}
        if isinstance(version := notes.get("format_version"), int) and version > FORMAT_VERSION:
            raise InputError(f"{self.folder / name}: was written by a newer Trunkline; upgrade it")
        return notes

    def _note(self, key: str, value: object) -> None:
        self._make_folder()
        self._write(_NOTES, self._read(_NOTES) | {key: value})

    def _write(self, name: str, notes: dict[str, Any]) -> None:
        write_file(self.folder / name, json.dumps(notes | {"format_version": FORMAT_VERSION}))

    def _make_folder(self) -> None:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
