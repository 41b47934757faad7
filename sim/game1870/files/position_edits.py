"""A changed position in the words of the file that it came from, so that little of it changes."""

import contextlib
import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sim.errors import InputError
from sim.files.documents import Document
from sim.files.fields import listed, words
from sim.game1870.components import HEX_COUNT
from sim.game1870.files.position_file import SYNONYMS, Position, inspect_position
from sim.game1870.notation import names
from sim.loading import unwrapped

Table = dict[str, Any]
Meaning = Callable[[str], object]  # the same for every spelling of one word

_ITEMS: dict[str, Meaning] = {
    "trains": names.train_number,
    "stations": names.hex_number,
    "privates": names.private_number,
}


def edited_content(document: Document, position: Position) -> Table:
    """The document's content, changed just enough to be read as this position."""
    if (inner := unwrapped(document)) is not document:
        word = _key_in(document.content, "position", _plain_key)
        return document.content | {word: edited_content(inner, position)}
    content, first = copy.deepcopy(document.content), inspect_position(document)
    known = {fault.place for fault in first.faults}  # left for the user to mend
    position, inspected = replace(position, layout=position.layout.copy()), first
    # One change can bring another, such as a new reading of a missing `operating` or `phase`.
    for attempt in range(6):
        read, wanted = inspected.position.to_content(), position.to_content()
        if read == wanted and all(fault.place in known for fault in inspected.faults):
            return content
        if attempt == 2:  # the lines lay track that is no longer wanted: their tiles replace them
            content.pop(_key_in(content, "lines", _plain_key), None)
        else:
            _edit_top(content, read, wanted)
        inspected = inspect_position(Document(document.name, content))
        # A station that was left out for lack of room comes in once it has room.
        now, before = inspected.position.layout.stations, first.position.layout.stations
        for hex_index in range(HEX_COUNT if known else 0):
            position.layout.stations[hex_index] |= now[hex_index] & ~before[hex_index]
    if known:
        raise InputError("This change would lose an entry that cannot be read.", *first.faults)
    return wanted


def _plain_key(word: str) -> str:
    key = "_".join(words(word))
    return SYNONYMS.get(key, key)


def _key_in(table: Table, key: str, meaning: Meaning) -> str:
    """The key as the user spelled it, if it is there."""
    for word in table:
        with contextlib.suppress(InputError):
            if meaning(word) == meaning(key):
                return word
    return key


def _table_in(table: Table, word: str) -> Table:
    if not isinstance(table.get(word), dict):
        table[word] = {}
    return table[word]


def _changed(read: Table, wanted: Table) -> list[str]:
    return [key for key in wanted | read if read.get(key) != wanted.get(key)]


def _set(table: Table, word: str, value: object) -> None:
    if value is None:
        table.pop(word, None)
    else:
        table[word] = value


def _edit_top(content: Table, read: Table, wanted: Table) -> None:
    for key in _changed(read, wanted):
        word = _key_in(content, key, _plain_key)
        if key == "tiles":
            tiles = _table_in(content, word)
            for name in _changed(read[key], wanted[key]):
                _set(tiles, _key_in(tiles, name, names.hex_number), wanted[key].get(name))
        elif key == "corporations":
            _edit_corporations(_table_in(content, word), read[key], wanted[key])
        else:
            _set(content, word, wanted.get(key))


def _edit_corporations(tables: Table, read: Table, wanted: Table) -> None:
    for name in _changed(read, wanted):
        word = _key_in(tables, name, names.corporation_number)
        table, had = _table_in(tables, word), read.get(name, {})
        has = wanted.get(name, {"trains": [], "stations": []})
        for key in _changed(had, has):
            spelled, value = _key_in(table, key, _plain_key), has.get(key)
            if key in _ITEMS:
                value = _respelled(table.get(spelled), had.get(key, []), value or [], _ITEMS[key])
            _set(table, spelled, value)
        if name not in wanted and not any(table.values()):
            del tables[word]


def _respelled(given: object, read: list[str], wanted: list[str], meaning: Meaning) -> list[Any]:
    """The items that stay, in the user's spelling and order, and then the new ones.

    What was given but not read stays too.
    """
    given = [] if given is None else listed(given)
    if len(given) < len(read):  # a text such as "4 4 3"
        given = []
    new, gone, kept = list(wanted), list(read), []

    def take(word: Any, items: list[str]) -> bool:
        with contextlib.suppress(InputError, StopIteration):
            items.remove(next(item for item in items if meaning(item) == meaning(word)))
            return True
        return False

    for word in given:
        was_read, is_wanted = take(word, gone), take(word, new)
        if is_wanted or not was_read:
            kept.append(word)
    if all(isinstance(word, int) for word in kept):
        return kept + [int(item) if item.isdigit() else item for item in new]
    return kept + new
