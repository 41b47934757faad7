"""What goes wrong with a user's input, said in the user's terms."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. Each fault is one line that names the file, the place and the cause."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(self.faults)


class IllegalAction(InputError):
    """An action that the rules refuse. The game is unchanged."""


class InputWarning(UserWarning):
    """Input that is unusual but usable."""


def unknown(what: str, word: object, valid: Iterable[str]) -> str:
    """A fault for a word that is not valid, with the nearest one that is."""
    choices = {choice.casefold(): choice for choice in valid}
    text = str(word)[:40]
    nearest = difflib.get_close_matches(text.casefold(), choices, n=1, cutoff=0.3)
    if nearest:
        return f"unknown {what} {text!r}; did you mean {choices[nearest[0]]!r}?"
    listed = list(choices.values())
    return f"unknown {what} {text!r}; try {', '.join(listed[:12])}{', ...' * (len(listed) > 12)}"
