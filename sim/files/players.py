"""Who plays, as every game's files and calls give it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from sim.errors import InputError, printable, quoted, unknown
from sim.files.fields import Faults, listed, text, whole_number

FEWEST_PLAYERS = 2
MAX_NAME = 300
_USUAL_NAME = 40


def folded(words: str) -> str:
    """Text without the differences that nobody means: case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", words).casefold().split())


def numbered_players(count: int) -> list[str]:
    return [f"Player {seat + 1}" for seat in range(count)]


def look_alikes(names: Sequence[str]) -> list[str]:
    """The names that, folded, repeat an earlier one."""
    plain = [folded(name) for name in names]
    return [name for seat, name in enumerate(names) if plain[seat] in plain[:seat]]


def check_names(names: Sequence[str]) -> list[str]:
    """Raise InputError for names that cannot be used; give what is only unusual about them."""
    faults = [
        f"a name is text of 1 to {MAX_NAME} characters, not {quoted(name)}"
        for name in names
        if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME
    ]
    twice = [name for seat, name in enumerate(names) if name in names[:seat]]
    if faults := faults + [f"two players are called {quoted(name)}" for name in twice]:
        raise InputError(*faults)
    return [
        f"{quoted(name)} is hard to tell from another player's name; "
        f"in an action, write seat {names.index(name) + 1} for it"
        for name in look_alikes(names)
    ] + [
        f"{quoted(name)} is not 1 to {_USUAL_NAME} printable characters, and may not show in full"
        for name in names
        if not _is_usual(name)
    ]


def find_seat(given: object, names: Sequence[str]) -> int:
    """From an exact name, from "seat 2", or from a name in any case if that leaves no doubt."""
    word = _name(given)
    if word in names:
        return names.index(word)
    if number := re.fullmatch(f"seat ([1-{len(names)}])", folded(word)):
        return int(number[1]) - 1
    seats = [seat for seat, name in enumerate(names) if folded(name) == folded(word)]
    if len(seats) > 1:
        choices = " or ".join(f"seat {seat + 1}" for seat in seats)
        raise InputError(f"{quoted(word)} could be more than one player; write {choices}")
    if not seats:
        raise InputError(unknown("player", word, names))
    return seats[0]


def seat_words(seat: int, names: Sequence[str]) -> str:
    """A player in an action's words: by name, unless that would not read back for certain."""
    name = names[seat]
    alone = [*map(folded, names)].count(folded(name)) == 1
    is_plain = _is_usual(name) and "#" not in name  # which would start a note
    number = f"seat {seat + 1}"
    return name if (alone and is_plain) or number in names else number


def _is_usual(name: str) -> bool:
    return len(name) <= _USUAL_NAME and printable(name) == name and "\n" not in name


def read_players(value: object, title: str, most: int, faults: Faults) -> dict[str, Any]:
    """Each name in seat order, with its table of cash and shares or None; nobody after a fault."""
    with faults.at("players"):
        if value is None:
            raise InputError('missing; list them in seat order, as in ["Ann", "Bo", "Cy"]')
        if isinstance(value, int | float):
            value = numbered_players(whole_number(value, FEWEST_PLAYERS, most))
        if isinstance(value, str):
            value = [name.strip() for name in listed(value)]
        seats = list(value.items()) if isinstance(value, dict) else [*map(_seat, listed(value))]
        if not FEWEST_PLAYERS <= len(seats) <= most:
            raise InputError(f"{title} takes {FEWEST_PLAYERS} to {most} players, not {len(seats)}")
        for cause in check_names([name for name, _ in seats]):
            faults.warn("players", cause)
        return dict(seats)
    return {}


def _seat(entry: object) -> tuple[str, Any]:
    if not isinstance(entry, dict):
        return _name(entry), None
    table = {key.strip().lower(): value for key, value in entry.items()}
    if "name" not in table:
        raise InputError("each player in a list needs a `name`")
    return _name(table.pop("name")), table or None


def _name(value: object) -> str:
    return value if isinstance(value, str) else text(value)
