"""A state file while it is being read: its sections, and their plain values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sim.errors import InputError, quoted, unknown
from sim.files.fields import Faults, flag, listed, whole_number, words
from sim.files.players import find_seat
from sim.game1870.board import Board
from sim.game1870.components import CORPORATIONS
from sim.game1870.notation.names import corporation_number
from sim.game1870.state import State

MOST_MONEY = 10_000_000

Value = TypeVar("Value")


@dataclass(frozen=True)
class Section:
    """One table of the file. A value that cannot be read is a fault, and gives the default."""

    place: str
    table: Mapping[str, Any]
    faults: Faults

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def where(self, key: str) -> str:
        return f"{self.place}.{key}".strip(".")

    def fault(self, key: str, cause: str) -> None:
        self.faults.add(self.where(key), cause)

    def warn(self, key: str, cause: str) -> None:
        self.faults.warn(self.where(key), cause)

    def read(self, key: str, reader: Callable[[Any], Value], default: Value) -> Value:
        if key in self.table:
            with self.faults.at(self.where(key)):
                return reader(self.table[key])
        return default

    def number(self, key: str, default: int = 0, high: int = MOST_MONEY, low: int = 0) -> int:
        return self.read(key, lambda value: whole_number(value, low, high), default)

    def flag(self, key: str, default: object = False) -> int:
        return int(self.read(key, flag, bool(default)))

    def each(self, key: str, reader: Callable[[Any], int]) -> list[int]:
        """A list of names as their numbers."""

        def numbers(value: object) -> list[int]:
            found = [reader(item) for item in listed(value)]
            if len(set(found)) < len(found):
                raise InputError("one of these is given twice")
            return found

        return self.read(key, numbers, [])

    def bits(self, key: str, reader: Callable[[Any], int] = corporation_number) -> int:
        return sum(1 << number for number in self.each(key, reader))

    def entries(self, key: str, reader: Callable[[Any], int]) -> Iterator[tuple[int, str, Any]]:
        """A table by name: each name's number, its place and its value."""
        value, seen = self.table.get(key) or {}, set()
        if not isinstance(value, dict):
            self.fault(key, f"expected a table of names and numbers, not {quoted(value)}")
            return
        for word, item in value.items():
            place, number = self.where(f"{key}.{word}"), None
            with self.faults.at(place):
                number = reader(word)
            if number in seen:
                self.faults.add(place, "this is given twice")
            elif number is not None and item is not None:
                seen.add(number)
                yield number, place, item

    def inner(self, key: str, keys: Sequence[str]) -> "Section":
        table = self.faults.table(self.where(key), self.table.get(key) or {}, keys)
        return Section(self.where(key), table, self.faults)


class StateFile:
    """Its sections, and the state that is being filled in from them."""

    def __init__(
        self,
        board: Board,
        state: State,
        faults: Faults,
        names: Sequence[str],
        top: Mapping[str, Any],
        players: Sequence[Mapping[str, Any]],
        corporations: Mapping[int, Mapping[str, Any]],
    ) -> None:
        self.board, self.state, self.faults, self.names = board, state, faults, names
        self.top = Section("", top, faults)
        self.players = [
            Section(f"players.{name}", table, faults)
            for name, table in zip(names, players, strict=True)
        ]
        self.corporations = [
            Section(f"corporations.{name}", corporations.get(number, {}), faults)
            for number, name in enumerate(CORPORATIONS)
        ]
        self.listed = list(corporations)  # in the file's order

    def seat(self, word: object) -> int:
        return find_seat(word, self.names)


def choice(what: str, names: Sequence[str]) -> Callable[[object], int]:
    """A reader of one of these words, which gives its index."""

    def read(word: object) -> int:
        if (plain := "_".join(words(word))) not in names or not plain:
            raise InputError(unknown(what, word, filter(None, names)))
        return names.index(plain)

    return read
