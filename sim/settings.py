"""Reading and checking `--set` values, in the same way for every title."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.errors import nearest, quoted
from sim.game import Setup

NO_CHOICE, NEVER = "none", "never"
_NOTHING = (NO_CHOICE, NEVER, "no", "false")
_KEYS_LISTED = 20  # of one group; more are folded
_FAULTS_LISTED = 10  # finding the nearest key for each takes time


def read_settings(
    standard: Mapping[str, Any],
    spelled: Callable[[str, str], str],
    given: Mapping[str, Any],
    faults: list[str],
) -> dict[str, Any]:
    """The given settings in their plain spelling, each of the same type as its standard value."""
    keys = {key.casefold(): key for key in standard} if given else {}
    found = {}
    for number, (word, value) in enumerate(given.items()):
        if len(faults) >= _FAULTS_LISTED:
            faults.append(f"mend these first; {len(given) - number:,} more were not checked")
            break
        key = keys.get(str(word).strip().casefold())
        if key is None:
            guess = nearest(word, standard)
            hint = f"; did you mean {guess!r}?" if guess else "."
            listed = "" if any("Valid keys" in fault for fault in faults) else _listed(standard)
            faults.append(f"unknown setting {quoted(word)}{hint}{listed}")
            continue
        text, like = str(value).strip(), standard[key]
        try:
            found[key] = spelled(key, text) if isinstance(like, str) else _typed(text.lower(), like)
        except ValueError as error:
            faults.append(f"{key}: {error}")
    return dict(sorted(found.items()))


def _listed(keys: Mapping[str, Any]) -> str:
    """All the keys; in a large group, those that differ only in their middle part count as one."""
    groups = [key.split(".")[0] for key in keys]
    alike: dict[str, list[str]] = {}
    for key, group in zip(keys, groups, strict=True):
        is_folded = key.count(".") == 2 and groups.count(group) > _KEYS_LISTED
        alike.setdefault(re.sub(r"\..*\.", ".<id>.", key) if is_folded else key, []).append(key)
    forms = (form if len(own) > 2 else ", ".join(own) for form, own in alike.items())
    return f" Valid keys: {', '.join(forms)}"


def _typed(text: str, like: int) -> int:
    if isinstance(like, bool):
        if text not in ("true", "false", "yes", "no", "1", "0"):
            raise ValueError(f"expected true or false, not {quoted(text)}")
        return text in ("true", "yes", "1")
    if not (number := re.fullmatch(r"\$?(-?[0-9]{1,9}|[0-9]{1,3},[0-9]{3})(\.0+)?", text)):
        raise ValueError(f"expected a whole number, not {quoted(text)}")
    return int(number[1].replace(",", ""))


def chosen(word: str, choices: Sequence[str]) -> str:
    text = word.lower()
    for choice in choices:
        if choice.lower() == text or (choice in _NOTHING and text in _NOTHING):
            return choice
    raise ValueError(f"expected {', '.join(choices[:-1])} or {choices[-1]}, not {quoted(text)}")


def range_faults(settings: Mapping[str, Any], ranges: Mapping[str, tuple[int, int]]) -> list[str]:
    """A range stands under a key's first and last parts, or under its last alone."""
    faults = []
    for key, value in settings.items():
        if type(value) is int:
            first, last = key.partition(".")[0], key.rpartition(".")[2]
            low, high = ranges.get(f"{first}.{last}") or ranges[last]
            if not low <= value <= high:
                faults.append(f"{key}: must lie between {low} and {high}, not {value}")
    return faults


def idle_starting_cash(setup: Setup, standard: int) -> dict[str, str]:
    """The cash is shared in whole dollars, so a small change can be lost."""
    each = standard // setup.players
    if (
        "starting_cash" in setup.settings
        and setup.settings["starting_cash"] // setup.players == each
    ):
        return {"starting_cash": f"each of {setup.players} players still gets ${each}"}
    return {}
