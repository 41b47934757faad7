"""A record's typed actions: a list, or one text with an action on each line and perhaps notes."""

import re
from collections.abc import Sequence
from typing import Any

from sim.errors import InputError
from sim.files.documents import Document
from sim.files.fields import words

_NOTE = re.compile(r"(?:^\s*#|\s#(?:\s|$)).*")  # `lay B11 #57` holds none


def actions_key(document: Document, usual: str) -> str:
    """The key of the actions, as the file spells it."""
    keys = [key for key in document.content if words(key) in (["actions"], ["moves"])]
    if len(keys) > 1:
        raise InputError(document.fault(keys[1], f"means the same as `{keys[0]}`; give one"))
    return keys[0] if keys else usual


def actions_in(text: str) -> list[str]:
    return [action for line in text.splitlines() if (action := _NOTE.sub("", line).strip())]


def edited_actions(stored: object, old: Sequence[Any], new: Sequence[Any]) -> str | list[Any]:
    """What the file stores, which reads as `old`, changed to read as `new`.

    It keeps its form, its notes, and the spelling of the actions that stay.
    """
    pairs = enumerate(zip(old, new, strict=False))
    kept = next((n for n, (was, now) in pairs if was != now), min(len(old), len(new)))
    added = list(new[kept:])
    if not isinstance(stored, str):
        return [*(stored if isinstance(stored, list) else old)[:kept], *added]
    lines, seen = [], 0
    for line in stored.rstrip().splitlines():
        seen += (is_action := bool(actions_in(line)))
        if seen <= kept or not is_action:
            lines.append(line)
        elif note := _NOTE.search(line):
            lines.append(note[0].strip())
    if actions_in("\n".join(added)) != added:  # a player's name would read as a note
        raise InputError("write the actions as a list, since a name here holds a #")
    return "".join(f"{line}\n" for line in (*lines, *added))
