"""What goes wrong with a user's input, said in the user's terms."""

import difflib
import re
from collections.abc import Iterable

# What could move a terminal's cursor, recolour it or reverse the text around it.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class InputError(ValueError):
    """Bad input. Each fault is one line that names the file, the place and the cause."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return printable("\n".join(self.faults))


class IllegalAction(InputError):
    """An action that the rules refuse. The game is unchanged."""


class InputWarning(UserWarning):
    """Input that is unusual but usable."""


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
