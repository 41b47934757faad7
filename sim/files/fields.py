"""Reading a document's values leniently, and collecting all its faults before giving up."""

import contextlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from sim.errors import Fault, InputError, Place, nearest, quoted, warn
from sim.files.documents import Document

MAX_FAULTS = 50

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Faults:
    """What is wrong with one document, or with a call that has none, and what is only unusual."""

    def __init__(self, document: Document | None = None, give_up: bool = True) -> None:
        """With `give_up`, one fault too many raises them all; without, it is left out."""
        self.give_up = give_up
        self.file = document.name if document else ""
        self.found: list[Fault] = []
        self.warnings = list(document.warnings if document else ())

    def add(self, place: Place, cause: str, hexes: Iterable[str] = ()) -> None:
        if len(self.found) < MAX_FAULTS:
            self.found.append(Fault(cause, _short(place), self.file, tuple(hexes)))
        elif self.give_up:
            raise InputError(*self.found, Fault("and more; mend these first", file=self.file))

    def warn(self, place: Place, cause: str, hexes: Iterable[str] = ()) -> None:
        if len(self.warnings) < MAX_FAULTS:
            self.warnings.append(Fault(cause, _short(place), self.file, tuple(hexes)))

    def warn_of_setting(self, key: str, cause: str) -> None:
        self.warn(f"settings.{key}", cause)

    def warn_of(self, unusual: Iterable[Fault]) -> None:
        for each in unusual:
            self.warn(each.place, each.cause, each.hexes)

    @contextlib.contextmanager
    def at(self, place: Place, hexes: Collection[str] = ()) -> Iterator[None]:
        """Note an InputError raised in the block as a fault of this place, and go on."""
        try:
            yield
        except InputError as error:
            if len(self.found) == MAX_FAULTS and error.details[0] == self.found[0]:
                raise
            for fault in error.details:
                self.add(place, str(fault), fault.hexes or hexes)

    def refuse(self) -> None:
        """Raise all the faults at once, if there are any."""
        if self.found:
            raise InputError(*self.found)

    def check(self) -> None:
        """Raise all the faults at once or, with none, give the warnings."""
        self.refuse()
        warn(*self.warnings)
        self.warnings = []

    def entries(self, place: str, value: object) -> Collection[tuple[str, Any]]:
        """Those of a table whose keys the user chooses."""
        if isinstance(value, dict):
            return value.items()
        if value != []:
            self.add(place, f"expected a table of names and values, not {quoted(value)}")
        return ()

    def table(
        self,
        place: str,
        value: object,
        keys: Collection[str],
        synonyms: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """A table under its keys' plain spellings, less the nulls.

        A key that resembles a valid one is a fault, since leaving it out would change the result.
        """
        if not isinstance(value, dict):
            self.add(place, f"expected a table with {', '.join(keys)}, not {quoted(value)}")
            return {}
        table = {}
        for word, item in value.items():
            key = word if word in keys else "_".join(words(word))
            key = key if key in keys else (synonyms or {}).get(key, key)
            if key in keys and key not in table:
                table[key] = item
                continue
            where = f"{place}.{word}".removeprefix(".")
            if key in table:
                self.add(where, "this key is given twice")
            elif len(self.warnings) == MAX_FAULTS:
                self.add(where, "unknown key")
            elif guess := nearest(key, keys, 0.7):
                self.add(where, f"unknown key; did you mean {guess!r}?")
            else:
                self.warn(where, f"unknown key, ignored; the keys here are {', '.join(keys)}")
        return {key: item for key, item in table.items() if item is not None}


def _short(place: Place) -> Place:
    return place[:80].replace("\n", " ") if isinstance(place, str) else place


def text(value: object) -> str:
    """A word or a number as text: 5, 5.0 and "5" are the same."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"expected a word or a number, not {quoted(value)}")
    return unicodedata.normalize("NFKC", str(value)[:400]).strip()


def words(value: object) -> list[str]:
    """The runs of letters and digits in a value, in lower case."""
    return re.findall(r"[^\W_]+", text(value).casefold())


def whole_number(value: object, low: int, high: int) -> int:
    """From 1200, 1200.0, "1200" or "$1,200"."""
    digits = re.fullmatch(r"\$? ?(-?(?:[0-9]{1,19}|[0-9]{1,3}(?:,[0-9]{3})+))(\.00?)?", text(value))
    if not digits or not low <= (number := int(digits[1].replace(",", ""))) <= high:
        raise InputError(f"expected a whole number from {low} to {high}, not {quoted(value)}")
    return number


def flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if (found := _FLAGS.get("".join(words(value)))) is None:
        raise InputError(f"expected true or false, not {quoted(value)}")
    return found


def listed(value: object, most: int = 100) -> list[Any]:
    """A list; also one item alone, or text with commas between its items."""
    if isinstance(value, str):
        value = [part for part in re.split("[,;]", value) if part.strip()]
    items = value if isinstance(value, list) else [value]
    if len(items) > most:
        raise InputError(f"{len(items)} entries, but {most} is the limit")
    return items
