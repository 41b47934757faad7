"""A result folder: CSV tables that only grow, and a manifest that says how much of them counts.

Rows are appended and synced before the manifest is replaced, so whenever a run stops, the
manifest describes whole games. Only a run that was killed leaves rows beyond those, which the next
run cuts off. After any other, they are somebody's edit.
"""

import contextlib
import errno
import json
import os
import time
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from filelock import FileLock, Timeout

from sim.errors import Argument, InputError, quoted
from sim.experiments.batches import Batch
from sim.files.documents import read_document, stored_bytes
from sim.files.writing import when_free, write_file, writing_to
from sim.trials import GameFailed

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# These decide no row. A program that plays otherwise has another `rules_version` or model.
_BOOKKEEPING = ("games", "games_asked", "stopped", "tables", "checksum", "notes", "program_version")
_VERSIONS = ("rules_version", "learned_version", "race_version")
_SAVE_SECONDS = 1.0
_CHUNK_ROWS = 20_000


class ResultFolder:
    """A result folder, checked and open for reading."""

    def __init__(self, path: Path, manifest: dict[str, Any] | None = None) -> None:
        self.path = path
        self.manifest = manifest or _read_manifest(path)
        if manifest is None:
            for name in self.tables:
                self._check(name)

    @property
    def games(self) -> int:
        return int(self.manifest["games"])

    @property
    def tables(self) -> dict[str, dict[str, Any]]:
        return dict(self.manifest["tables"])

    @property
    def notes(self) -> dict[str, Any]:
        """What a report says of the experiment, though it decides no row."""
        return dict(self.manifest.get("notes", {}))

    def file(self, table: str) -> Path:
        return self.path / f"{table}.csv"

    def chunks(self, table: str, columns: list[str] | None = None) -> Iterator["pd.DataFrame"]:
        """The table in pieces of whole games."""
        import pandas as pd

        if table not in self.tables:
            return
        held = None
        with pd.read_csv(
            self.file(table),
            usecols=columns,
            nrows=self.tables[table]["rows"],
            chunksize=_CHUNK_ROWS,
            dtype=dict.fromkeys(self.tables[table]["text"], str),
            keep_default_na=False,
            na_values=["", "nan"],
        ) as reader:
            for chunk in reader:
                chunk = pd.concat([held, chunk]) if held is not None else chunk
                last = chunk["game"] == chunk["game"].iloc[-1]
                held = chunk[last]
                if not last.all():
                    yield chunk[~last]
        if held is not None:
            yield held

    def read(
        self, table: str, columns: list[str] | None = None, last: int | None = None
    ) -> "pd.DataFrame":
        """The whole table, or its rows up to game number `last`."""
        import pandas as pd

        parts = []
        for chunk in self.chunks(table, columns):
            parts.append(chunk if last is None else chunk[chunk["game"] <= last])
            if len(parts[-1]) < len(chunk):
                break
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)

    def _check(self, table: str) -> None:
        left, checksum = self.tables[table]["bytes"], 0
        try:
            with self.file(table).open("rb") as file:
                while left and (data := file.read(min(left, 1 << 20))):
                    left, checksum = left - len(data), zlib.crc32(data, checksum)
                is_longer = bool(file.read(1))
        except OSError as error:
            raise InputError(f"{self.file(table)}: cannot be read: {error.strerror}") from error
        if left or checksum != self.tables[table]["checksum"]:
            raise InputError(_changed(self.file(table)))
        # The manifest is read again, since a run may have begun to extend the folder just now.
        if is_longer and _is_at_rest(self.manifest) and _read_manifest(self.path) == self.manifest:
            raise InputError(_changed(self.file(table)))


def _is_at_rest(manifest: Mapping[str, Any]) -> bool:
    """Whether the last run finished or stopped in good order, and so left no further rows."""
    return bool(manifest.get("stopped") or manifest["games"] >= manifest["games_asked"])


def _changed(file: Path) -> str:
    return f"{file}: was changed after the run wrote it; restore it, or run again in a new folder"


def _checksum(manifest: Mapping[str, Any]) -> int:
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return zlib.crc32(json.dumps(content, sort_keys=True, default=str).encode())


def _read_manifest(folder: Path) -> dict[str, Any]:
    file = folder / MANIFEST
    if not file.is_file():
        advice = f"make one with {Argument('out')}"
        raise InputError(f"{folder}: is not a result folder (no {MANIFEST}); {advice}")
    manifest = read_document(file).content
    version = manifest.get("format_version")
    if version is None:
        raise InputError(f"{file}: format_version: missing, so Trunkline did not write this file")
    if isinstance(version, int) and version != FORMAT_VERSION:
        cause = f"is {version}, but this Trunkline reads version {FORMAT_VERSION}"
        raise InputError(f"{file}: format_version: {cause}")
    if manifest.get("checksum") != _checksum(manifest):
        raise InputError(_changed(file))
    return manifest


def stored_manifest(folder: Path) -> dict[str, Any]:
    """Empty for a folder that holds no run."""
    return _read_manifest(folder) if (folder / MANIFEST).exists() else {}


def holds_whole_run(folder: Path) -> bool:
    """Whether it holds an experiment, and not just one game replayed."""
    return stored_manifest(folder).get("only", 0) is None


def stored_variant(folder: Path) -> Mapping[str, Any]:
    """The settings of the run in this folder, if it holds one."""
    return dict(stored_manifest(folder).get("variant", {}))


def stored_lineups(folder: Path) -> list[list[str]]:
    """The bots at each table of the run in this folder, if it holds one."""
    manifest = stored_manifest(folder)
    return [arm["bots"] for arm in manifest.get("arms", [manifest])] if manifest else []


class FolderWriter:
    """The one writer of a result folder. `experiment` is all that decides its rows."""

    def __init__(self, path: Path, experiment: Mapping[str, Any]) -> None:
        experiment = json.loads(json.dumps({"format_version": FORMAT_VERSION, **experiment}))
        make_folder(path, "out")
        refuse_others(path, experiment)  # before the lock, which leaves a file behind
        self._lock = FileLock(path / ".lock")
        with writing_to(path):
            try:
                self._lock.acquire(timeout=1)
            except Timeout:
                raise InputError(f"{path}: another run is writing to this folder") from None
        try:
            refuse_others(path, experiment)
            fresh = {**experiment, "games": 0, "games_asked": 0, "tables": {}}
            self.results = ResultFolder(path, None if (path / MANIFEST).exists() else fresh)
            if "notes" in experiment:
                self.results.manifest["notes"] = experiment["notes"]
        except BaseException:
            self._lock.release()
            raise
        self.saved, self._saved_at = self.results.games, time.monotonic()

    def expect(self, games: int, is_adding: bool) -> None:
        """Before any rows are added, the manifest must say that a run is under way."""
        manifest = self.results.manifest
        if games > manifest["games_asked"] or not self.saved:
            manifest["games_asked"] = games
            self.save(stopping=not is_adding)
        elif is_adding and "stopped" in manifest:
            self.save()

    def append(self, batch: Batch) -> None:
        tables = self.results.tables
        for name, rows in batch.tables.items():
            header = rows.header.decode().strip().split(",")
            fresh = {"columns": header, "text": rows.text, "rows": 0, "bytes": 0, "checksum": 0}
            table = tables.get(name, fresh)
            if header != table["columns"]:
                raise GameFailed(f"game {batch.numbers[0]}: the columns of {name}.csv changed")
            if name not in tables:
                _refuse_foreign_table(self.results.file(name), rows.header)
            data = rows.body if table["bytes"] else rows.header + rows.body
            with _cut_back(self.results.file(name), table["bytes"]) as file:
                file.write(data)
            tables[name] = table | {
                "rows": table["rows"] + rows.length,
                "bytes": table["bytes"] + len(data),
                "checksum": zlib.crc32(data, table["checksum"]),
            }
        # One step, so that Ctrl-C cannot count a batch in part.
        self.results.manifest.update(games=self.results.games + len(batch.numbers), tables=tables)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def save(self, stopping: bool = False) -> None:
        """Cut the tables back to whole batches, and make them count."""
        manifest = self.results.manifest
        manifest.pop("stopped", None)
        if stopping and not _is_at_rest(manifest):
            manifest["stopped"] = True
        for name, table in self.results.tables.items():
            with _cut_back(self.results.file(name), table["bytes"]) as file:
                os.fsync(file.fileno())
        text = json.dumps(manifest | {"checksum": _checksum(manifest)}, indent=1) + "\n"
        write_file(self.results.path / MANIFEST, text)
        self.saved, self._saved_at = self.results.games, time.monotonic()

    def close(self) -> None:
        self._lock.release()


def make_folder(path: Path, argument: str) -> None:
    with writing_to(path):
        try:
            path.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise InputError(
                f"{path}: is a file, but {Argument(argument)} needs a folder"
            ) from None


@contextlib.contextmanager
def _cut_back(path: Path, size: int) -> Iterator[BinaryIO]:
    """A table, open for adding to its first `size` bytes."""
    with writing_to(path):
        if path.exists() and not os.access(path, os.W_OK):  # waiting would not help
            raise PermissionError(errno.EACCES, "")
        with when_free(path, lambda: path.open("ab")) as file:
            file.truncate(size)
            yield file


def _refuse_foreign_table(file: Path, header: bytes) -> None:
    """A killed run may have left rows of a table that the manifest does not list yet."""
    if not header.startswith(stored_bytes(file)[: len(header)]):
        raise InputError(f"{file}: is not this run's table, which needs its name; move it away")


def refuse_others(path: Path, experiment: Mapping[str, Any]) -> None:
    advice = f"choose another folder for {Argument('out')}"
    if not (path / MANIFEST).exists():
        if others := sorted([*path.glob("*.csv"), *path.glob("report.html")]):
            raise InputError(f"{path}: holds {others[0].name}, but no {MANIFEST}; {advice}")
        return
    held = {key: value for key, value in _read_manifest(path).items() if key not in _BOOKKEEPING}
    differing = [
        key
        for key in {**experiment, **held}
        if key not in _BOOKKEEPING and held.get(key) != experiment.get(key)
    ]
    if not {"command", "game", "bots"} & set(differing):
        if cause := why_outdated(held, experiment):
            raise InputError(f"{path}: {cause}. It still makes its report; for new games, {advice}")
    for key in differing:
        theirs, ours = (json.dumps(side.get(key)) for side in (held, experiment))
        detail = f"{theirs}, not {ours}" if len(theirs + ours) < 120 else "not the same"
        raise InputError(f"{path}: holds another experiment (its {key}: {detail}); {advice}")


def why_outdated(held: Mapping[str, Any], now: Mapping[str, Any]) -> str | None:
    """What to say of a stored manifest whose games would be played otherwise now."""
    models = now.get("models", {})
    replaced = [bot for bot, old in held.get("models", {}).items() if models.get(bot, old) != old]
    if any(held.get(key) != now[key] for key in _VERSIONS if key in now):
        cause = "the bots or the rules have changed since its games were played"
    elif "mix" in now and "mix" not in held:
        cause = "its games were dealt at random prices, and not near the fair bids"
    elif replaced:
        cause = f"its games were played by another model of {quoted(replaced[0])}"
    else:
        return None
    return f"cannot be extended, because {cause}"
