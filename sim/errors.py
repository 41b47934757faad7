"""What goes wrong with a user's input, said in the user's terms."""

import difflib
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

# What could move a terminal's cursor, recolour it or reverse the text around it.
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_ARGUMENT = re.compile(r"`([a-z_]+)=([^`\n]*)`")


@dataclass(frozen=True)
class Argument:
    """An argument of a library call, perhaps with its value. It reads `out=` or `at=12`.

    It can be a fault's place, or stand in any sentence: f"make one with {Argument('out')}".
    """

    name: str
    value: object = ""

    def __str__(self) -> str:
        value = re.sub("[`\n]", " ", str(self.value)[:70])
        return f"`{self.name}={value}`"


@dataclass(frozen=True)
class ActionNumber:
    """An action of a game record. `noun` is what that kind of record calls one."""

    number: int
    noun: str = "action"
    words: str | None = None

    def __str__(self) -> str:
        words = "" if self.words is None else f" ({quoted(self.words)})"
        return f"{self.noun} {self.number}{words}"


Place = str | ActionNumber | Argument  # text is a key of the file, such as "tiles.B11"


@dataclass(frozen=True)
class Fault:
    """Something wrong with the input or, as a warning, only unusual.

    `hexes` holds the ids of the hexes on which a map should mark it.
    """

    cause: str
    place: Place = ""
    file: str = ""
    hexes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ": ".join(str(part) for part in (self.file, self.place, self.cause) if part)

    def within(self, place: Place = "", file: str = "") -> "Fault":
        """The same fault as a caller sees it, who knows the wider place or the file."""
        if not place and not self.file:
            return replace(self, file=file)
        return Fault(str(self), place, file, self.hexes)


class InputError(ValueError):
    """Bad input. Each of `faults` is one line that names the file, the place and the cause.

    `details` holds the same faults as values.
    """

    def __init__(self, *faults: str | Fault) -> None:
        self.details = tuple(map(_as_fault, faults))
        self.faults = tuple(map(str, faults))
        super().__init__(*self.faults)

    def __str__(self) -> str:
        return printable("\n".join(self.faults))


class IllegalAction(InputError):
    """An action that the rules refuse. The game is unchanged."""


class InputWarning(UserWarning):
    """Input that is unusual but usable. `detail` holds it as a value."""

    def __init__(self, warning: str | Fault = "") -> None:
        self.detail = _as_fault(warning)
        super().__init__(printable(warning))


def _as_fault(fault: str | Fault) -> Fault:
    return fault if isinstance(fault, Fault) else Fault(fault)


def warn(*unusual: str | Fault) -> None:
    """Give each as an InputWarning."""
    for warning in unusual:
        warnings.warn(InputWarning(warning), stacklevel=3)


def respell_arguments(message: object, spellings: Mapping[str, str]) -> str:
    """A message with each `Argument` under the name by which its reader knows it."""

    def respell(found: re.Match[str]) -> str:
        name, value = found.groups()
        return f"{spellings[name]} {value}".rstrip() if name in spellings else found[0]

    return _ARGUMENT.sub(respell, str(message))


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def quoted(value: object, length: int = 40) -> str:
    """A user's value for a message: short, in quotes and on one line."""
    text = "null" if value is None else str(value)
    return repr(text if len(text) <= length else f"{text[:length]}...")


def nearest(word: object, valid: Iterable[str], likeness: float = 0.3) -> str | None:
    choices = {choice.casefold(): choice for choice in valid}
    found = difflib.get_close_matches(str(word)[:40].casefold(), choices, n=1, cutoff=likeness)
    return choices[found[0]] if found else None


def unknown(what: str, word: object, valid: Iterable[str]) -> str:
    """A fault for a word that is not valid, with the nearest one that is."""
    choices = list(valid)
    if guess := nearest(word, choices):
        return f"unknown {what} {quoted(word)}; did you mean {guess!r}?"
    listed = ", ".join(choices[:12]) + ", ..." * (len(choices) > 12)
    return f"unknown {what} {quoted(word)}; try {listed}"
