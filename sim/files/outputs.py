"""Whether a command may write where it was told to. Ask before any long work."""

import errno
import os
import re
from pathlib import Path

from sim.errors import Argument, Fault, InputError
from sim.files.documents import read_document, read_start
from sim.files.fields import words
from sim.files.writing import expanded, unwritable, writing_to

_RECORD = "a game's record"
_STATE = "a state or a position"
_OTHER = "a game file"

_ACTION_KEYS = {"actions", "moves", "typed_actions"}
_STATE_KEYS = {"phase", "round", "tiles", "corporations", "companies", "operating", "position"}
_NAMES_A_GAME = re.compile(
    r"""(?:^|[{,])\W{0,9}(?:game|title)\W?\s*[=:]\W{0,9}(?:18|chicago)|"entity_type"\s*:""",
    re.IGNORECASE | re.MULTILINE,
)


def check_output(
    path: str | Path, source: str | Path | None = None, force: bool = False, state: bool = False
) -> None:
    """Refuse a place that cannot be written, the file being read, and another game's file.

    `state` says that the output is a state or a position, which may replace an earlier one.
    `force` replaces any file but the `source`.
    """
    target = expanded(path)
    with writing_to(path):
        _check_place(path, target)
        if not target.is_file():
            return
    if source is not None and is_same_file(path, source):
        raise InputError(Fault("is the file being read; write to another", file=str(path)))
    if not force and (held := _game_file_in(target)) and not (state and held == _STATE):
        cause = f"holds {held}; write to another file, or replace it with {Argument('force')}"
        raise InputError(Fault(cause, file=str(path)))


def is_same_file(one: str | Path, other: str | Path) -> bool:
    try:
        return expanded(one).samefile(expanded(other))
    except OSError:
        return False


def _check_place(path: str | Path, target: Path) -> None:
    if target.is_dir():
        raise unwritable(path, errno.EISDIR)
    if not target.parent.is_dir():
        raise unwritable(path, errno.ENOENT)
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise unwritable(path, errno.EACCES)


def _game_file_in(path: Path) -> str | None:
    """The kind of game file that this is, even one that a typing mistake keeps from loading."""
    try:
        document = read_document(path)
    except InputError:
        start = read_start(path)
        return _OTHER if start.lstrip()[:1] != "<" and _NAMES_A_GAME.search(start) else None
    content = {"_".join(words(key)): value for key, value in document.content.items()}
    if any(content.get(key) for key in _ACTION_KEYS):
        return _RECORD
    if _STATE_KEYS & content.keys() and "status" not in content:  # a download has a round too
        return _STATE
    if "players" in content and _ACTION_KEYS & content.keys():
        return _RECORD
    return _OTHER if {"game", "title", "plans"} & content.keys() else None
