"""What every 1870 game file of ours starts with: who plays, and by which rules."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.errors import InputError, quoted
from sim.files.documents import Document
from sim.files.fields import Faults, listed, text, whole_number
from sim.game import Setup
from sim.game1870.components import MAX_PLAYERS, RULE_SETS
from sim.game1870.notation import names
from sim.title import find_title, make_setup

MAX_NAME = 300


def check_names(names: Sequence[str]) -> None:
    if not 2 <= len(names) <= MAX_PLAYERS:
        raise InputError(f"1870 takes 2 to {MAX_PLAYERS} players, not {len(names)}")
    faults = [
        f"a name is text of 1 to {MAX_NAME} characters, not {quoted(name)}"
        for name in names
        if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME
    ]
    twice = [name for seat, name in enumerate(names) if name in names[:seat]]
    if faults := faults + [f"two players are called {quoted(name)}" for name in twice]:
        raise InputError(*faults)


def read_players(value: object) -> dict[str, Any]:
    """Each name in seat order, with its table of cash and shares if it has one."""
    if value is None:
        raise InputError('missing; list them in seat order, as in ["Ann", "Bo", "Cy"]')
    if isinstance(value, int | float):
        value = [f"Player {seat + 1}" for seat in range(whole_number(value, 2, MAX_PLAYERS))]
    if isinstance(value, str):
        value = [name.strip() for name in listed(value)]
    seats = list(value.items()) if isinstance(value, dict) else [*map(_seat, listed(value))]
    check_names([name for name, _ in seats])
    return dict(seats)


def _seat(entry: object) -> tuple[str, Any]:
    if not isinstance(entry, dict):
        return _name(entry), None
    table = {key.strip().lower(): value for key, value in entry.items()}
    if "name" not in table:
        raise InputError("each player in a list needs a `name`")
    return _name(table.pop("name")), table or None


def _name(value: object) -> str:
    return value if isinstance(value, str) else text(value)


def read_setup(document: Document, players: int, faults: Faults) -> Setup:
    """After a fault, the standard setup, so that the rest of the file is still checked."""
    rules, options, settings = RULE_SETS[0], [], {}
    with faults.at("rules"):
        rules = names.rule_set_name(document.get("rules") or rules)
    with faults.at("options"):
        options = [*map(names.option_name, listed(document.get("options") or []))]
    if str(document.get("phase")).strip().lower() in ("d", "diesel", "phase d"):
        options.append("diesels")
    with faults.at("settings"):
        settings = dict(_dotted(document.get("settings") or {}))
        return make_setup(find_title("1870"), players, rules, options, settings)
    return Setup("1870", players, rules, tuple(sorted(set(options))))


def _dotted(settings: object) -> Iterator[tuple[str, Any]]:
    """TOML reads `privates.SCC.price = 60` as tables within tables."""
    if not isinstance(settings, dict):
        raise InputError(f"expected a table of keys and values, not {quoted(settings)}")
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", item) for inner, item in _dotted(value))
        else:
            yield key, value
