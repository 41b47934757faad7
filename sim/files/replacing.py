"""The one rule for every output: it replaces a file only if nothing of the user's is lost."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.errors import Argument, Fault, InputError, warn
from sim.files.documents import Document, document_bytes, is_batch, read_document, stored_bytes
from sim.files.fields import words
from sim.files.writing import expanded, keep_backup, unwritable, write_file, writing_to

IsOurs = Callable[[bytes], object]  # whether a file's bytes are an earlier output of one kind

POSITION = "a position"
_ACTION_KEYS = {"actions", "moves", "typed_actions"}
_POSITION_KEYS = {"phase", "lines", "operating"}

_last_saved: dict[Path, int] = {}


def check_output(
    path: str | Path,
    is_ours: IsOurs,
    source: str | Path | None = None,
    force: bool = False,
    own_folder: str | Path | None = None,
) -> None:
    """Ask before any long work. `own_folder` is the result folder that the command is updating."""
    if not check_place(path, source) or force:
        return
    folder = expanded(path).resolve().parent
    is_result = b'"rules_version"' in stored_bytes(folder / "manifest.json")
    if is_result and not (own_folder and is_same_file(folder, own_folder)):
        raise _refusal(path, "belongs to a result folder")
    if not is_ours(stored_bytes(path)):
        raise _refusal(path, "was not written by this command, or was edited since")


def check_save(path: str | Path, kind: str, source: str | Path | None, force: bool) -> bool:
    """Whether a state or a position would replace one of its kind, as `saved_kind` names it."""
    if not check_place(path, source) or force:
        return False
    try:
        held = None if is_batch(path) else saved_kind(read_document(path))
    except InputError:
        held = None
    if held != kind:
        raise _refusal(path, f"holds {held}, not {kind}" if held else f"does not hold {kind}")
    return True


def save_document(
    path: str | Path,
    content: dict[str, Any],
    source: str | Path | None,
    force: bool,
    is_edit: bool = False,
) -> None:
    """Write a state or a position, and keep the one that it replaces as a backup.

    `is_edit` says that it is a changed copy of `source`, whose comments it then keeps.
    """
    data = document_bytes(path, content, source if is_edit else None)
    kind = saved_kind(Document(str(path), content)) or POSITION
    if check_save(path, kind, source, force) and (old := stored_bytes(path)) != data:
        warn(Fault(f"the old file is kept as {keep_backup(path, old)}", file=str(path)))
    write_file(path, data)


def save_again(path: str | Path, content: dict[str, Any], force: bool) -> None:
    """For a program, which may save after every action: what it saved itself needs no backup."""
    place = expanded(path).resolve()
    is_own = _last_saved.get(place) == hash(stored_bytes(path))
    save_document(path, content, None, force or is_own)
    _last_saved[place] = hash(stored_bytes(path))


def saved_kind(document: Document) -> str | None:
    """None for a variant, for plans, and for whatever else is no game, state or position."""
    if isinstance(inner := document.get("position"), dict):
        document = Document(document.name, inner)
    content = {"_".join(words(key)): value for key, value in document.content.items()}
    title, players = content.get("game") or content.get("title"), content.get("players")
    if not title:
        return None
    if any(content.get(key) for key in _ACTION_KEYS) or "status" in content:  # as a download has
        return "a game's record"
    if players is None:
        tiles = content.get("tiles")  # a variant's are numbers of copies
        has_track = isinstance(tiles, dict) and all(isinstance(t, str) for t in tiles.values())
        return POSITION if has_track or _POSITION_KEYS & content.keys() else None
    if isinstance(players, dict) or (isinstance(players, list) and dict in map(type, players)):
        return f"a state of {'-'.join(words(title))}"
    return None if isinstance(players, int) else "a game's record"


def check_place(path: str | Path, source: str | Path | None = None) -> bool:
    """Refuse a place that cannot be written, and the file being read. Is there a file to lose?"""
    target = expanded(path)
    with writing_to(path):
        if target.is_dir():
            raise unwritable(path, errno.EISDIR)
        if not target.parent.is_dir():
            raise unwritable(path, errno.ENOENT)
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise unwritable(path, errno.EACCES)
        if source is not None and target.is_file() and is_same_file(path, source):
            raise InputError(Fault("is the file being read; write to another", file=str(path)))
        return target.is_file() and target.stat().st_size > 0


def is_same_file(one: str | Path, other: str | Path) -> bool:
    try:
        return expanded(one).samefile(expanded(other))
    except OSError:
        return False


def _refusal(path: str | Path, cause: str) -> InputError:
    advice = f"choose another name, or replace it with {Argument('force')}"
    return InputError(Fault(f"{cause}; {advice}", file=str(path)))
