"""Users' words for the parts of 1870, turned into numbers.

Each function raises InputError with the nearest valid spelling; the caller adds the place.
"""

import re
from collections.abc import Mapping, Sequence

from sim.errors import InputError, nearest, quoted, unknown
from sim.files.fields import text, words
from sim.game1870.components import (
    CORPORATIONS,
    DATA,
    EDGES,
    HEXES,
    NONE,
    OPTIONS,
    PHASES,
    PRIVATES,
    RULE_SETS,
    TILES,
    TRAINS,
)

CITY_NAMES = {
    hex_index: data["name"]
    for hex_index, data in enumerate(DATA["hexes"].values())
    if "name" in data
}


def _spellings(names: Sequence[str], *others: Mapping[str, str]) -> dict[str, int]:
    """Numbers by name as it stands, and by the bare letters and digits of each way to say it."""
    found = {name: number for number, name in enumerate(names)}
    for synonyms in ({name: name for name in names}, *others):
        found |= {"".join(words(word)): names.index(name) for word, name in synonyms.items()}
    return found


def _full_names(group: str) -> dict[str, str]:
    return {data["name"]: key for key, data in DATA[group].items() if "name" in data}


_HEXES = _spellings(
    HEXES, _full_names("hexes"), {"KC": "B11", "Saint Louis": "C18", "Ft Worth": "J3", "OKC": "F5"}
)
_CORPORATIONS = _spellings(
    CORPORATIONS,
    _full_names("corporations"),
    {"Santa Fe": "ATSF", "Cotton Belt": "SSW", "Frisco": "SLSF", "MoPac": "MP", "Katy": "MKT"},
)
_PRIVATES = _spellings(
    PRIVATES,
    _full_names("privates"),
    {"bridge": "MRBC", "cattle": "SCC", "port": "GSC", "gulf": "GSC"},
    {"Frisco": "SLSF", "Katy": "MKT"},
)
_TRAINS = _spellings(
    TRAINS, {"diesel": "D"}, *({name + end: name for name in TRAINS} for end in ("T", "train"))
)
_PHASES = _spellings(PHASES, {"diesel": "D"}, {f"phase {name}": name for name in PHASES})
_TILES = _spellings(TILES, {"170P": "170", "171": "171K", "172": "172L"})
_OPTIONS = _spellings(OPTIONS, {"diesel": "diesels"})
_RULE_SETS = _spellings(RULE_SETS)
_COMPASS = ("southwest", "west", "northwest", "northeast", "east", "southeast")
EDGE_NAMES = _spellings(EDGES, dict(zip(_COMPASS, EDGES, strict=True)))


def _find(word: object, spellings: Mapping[str, int]) -> int | None:
    if isinstance(word, str) and word in spellings:
        return spellings[word]
    if re.search(r"^-|[0-9][^\w][0-9]|[0-9] +[0-9]", text(word)):  # "1.2" is no 12, "-5" no 5
        return None
    return spellings.get("".join(words(word)))


def _number(what: str, word: object, spellings: Mapping[str, int], names: Sequence[str]) -> int:
    if (number := _find(word, spellings)) is None:
        raise InputError(unknown(what, word, names))
    return number


def corporation_number(word: object) -> int:
    return _number("corporation", word, _CORPORATIONS, CORPORATIONS)


def private_number(word: object) -> int:
    return _number("private", word, _PRIVATES, PRIVATES)


def train_number(word: object) -> int:
    return _counted("train", word, _TRAINS, TRAINS)


def phase_number(word: object) -> int:
    return _counted("phase", word, _PHASES, PHASES)


def tile_number(word: object) -> int:
    return _counted("tile", word, _TILES, TILES)


def option_name(word: object) -> str:
    return OPTIONS[_number("option", word, _OPTIONS, OPTIONS)]


def rule_set_name(word: object) -> str:
    return RULE_SETS[_number("rule set", word, _RULE_SETS, RULE_SETS)]


def _counted(what: str, word: object, spellings: Mapping[str, int], names: Sequence[str]) -> int:
    """For names that are mostly numbers, where the nearest in value beats the nearest in looks."""
    if (number := _find(word, spellings)) is not None:
        return number
    guess = nearest(word, names, 0.5)
    if not guess and (digits := re.match("[0-9]{1,9}", text(word))):
        guess = min(filter(str.isdigit, names), key=lambda name: abs(int(name) - int(digits[0])))
    choices = f" The {what}s are {', '.join(names)}" if len(names) < 12 or not guess else ""
    hint = f"; did you mean {guess!r}?" if guess else "."
    raise InputError(f"unknown {what} {quoted(word)}{hint}{choices}")


def hex_number(word: object) -> int:
    """A hex by its coordinates or its city's name, in any case."""
    if (hex_index := _find(word, _HEXES)) is not None:
        return hex_index
    bare = "".join(words(word))
    if coordinates := re.fullmatch("([a-z])([0-9]{1,3})", bare):
        row, column = ord(coordinates[1].upper()), int(coordinates[2])
        guess = min(HEXES, key=lambda h: 3 * abs(ord(h[0]) - row) + abs(int(h[1:]) - column))
        raise InputError(f"unknown hex {quoted(word)}; did you mean {guess!r}?")
    alike = [
        hex_index
        for hex_index, name in CITY_NAMES.items()
        if len(bare) > 3 and "".join(words(name)).startswith(bare)
    ]
    if len(alike) > 1:
        choices = " or ".join(map(hex_label, alike))
        raise InputError(f"{quoted(word)} could be {choices}; say which")
    raise InputError(unknown("hex", word, [*CITY_NAMES.values(), *HEXES]))


def hex_label(hex_index: int) -> str:
    """As in messages: "Kansas City (B11)", or "B13"."""
    return (
        f"{CITY_NAMES[hex_index]} ({HEXES[hex_index]})"
        if hex_index in CITY_NAMES
        else HEXES[hex_index]
    )


def some_of(names: Sequence[str], most: int = 6) -> str:
    return ", ".join(names[:most]) + ", ..." * (len(names) > most)


def hex_numbers(value: object) -> list[int]:
    """The hexes named in one text, such as "Kansas City, B9 - Springfield, MO"."""
    rest, hex_indexes = words(value), []
    while rest:
        count, hex_index = leading_hex(rest)
        hex_indexes.append(hex_number(rest[0]) if hex_index == NONE else hex_index)
        del rest[:count]
    return hex_indexes


def leading_hex(rest: Sequence[str]) -> tuple[int, int]:
    """How many of these words name a hex, and the hex."""
    for count in (3, 2, 1):
        if count <= len(rest) and (hex_index := _HEXES.get("".join(rest[:count]))) is not None:
            return count, hex_index
    return 1, NONE
