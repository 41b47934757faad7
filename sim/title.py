"""The one interface behind which each game stands, and the list of games."""

import importlib
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, cast

from sim.errors import InputError, unknown
from sim.experiments.trials import Item, Plan, Simulator
from sim.files.documents import Document
from sim.game import Game, Recording, Setup

# Imported on first use, so that one game never loads or compiles another.
TITLES = {"1870": ".game1870.title", "chicago-express": ".chicago_express.title"}


class Title(ABC):
    name: str
    rules_version: int  # raised when a change of rules or bots changes simulated games
    player_counts: range
    unofficial_counts: Sequence[int] = ()  # of those: read from files, but not simulated anew
    rule_sets: Sequence[str]  # the default first
    options: Sequence[str]
    bots: Sequence[str]
    styles: Sequence[str]  # bots of similar strength, `standard` first
    pace: int = 50  # roughly how many games one core plays in a second; sizes the default runs

    @abstractmethod
    def settings(self) -> Mapping[str, Any]:
        """The key of every setting, with its standard value."""

    @abstractmethod
    def check(self, setup: Setup) -> list[str]:
        """What is wrong with the values of a setup whose keys and types are right."""

    @abstractmethod
    def template(self, players: Sequence[str] | None) -> str:
        """A commented TOML file to edit; with players, a game at its start."""

    @abstractmethod
    def new_game(self, setup: Setup, players: Sequence[str]) -> Game: ...

    @abstractmethod
    def open(self, document: Document) -> Recording: ...

    @abstractmethod
    def with_actions(self, document: Document, actions: Sequence[str]) -> dict[str, Any]:
        """The file's content after these typed actions. Raises InputError."""

    @abstractmethod
    def without_last_action(self, document: Document) -> dict[str, Any]: ...

    @abstractmethod
    def simulator(self, setup: Setup, seed: int, start: Game | None = None) -> Simulator: ...

    @abstractmethod
    def starting_cash(self, setup: Setup) -> int: ...

    @abstractmethod
    def items(self, setup: Setup) -> list[Item]: ...

    @abstractmethod
    def plans(self, setup: Setup, document: Document | None) -> list[Plan]:
        """The lines of a plan file or, with none, the title's default openings."""


def find_title(name: object) -> Title:
    """A title by its name, in any case and with any separators."""
    plain = re.sub(r"[\W_]+", "-", str(name).strip().lower())
    if plain not in TITLES:
        raise InputError(unknown("game", name, TITLES))
    return cast(Title, importlib.import_module(TITLES[plain], __package__).TITLE)


def make_setup(
    title: Title,
    players: int,
    rules: str | None = None,
    options: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
) -> Setup:
    """A checked setup in its plain spelling. Values may be text, as a user types them."""
    faults: list[str] = []

    def spelled(what: str, word: str, valid: Sequence[str]) -> str:
        for choice in valid:
            if choice.casefold() == str(word).strip().casefold().replace("-", "_"):
                return choice
        faults.append(unknown(what, word, valid) if valid else f"{title.name} has no {what}s")
        return word

    counts = title.player_counts
    if players not in counts:
        faults.append(f"{title.name} takes {counts[0]} to {counts[-1]} players, not {players}")
    rules = spelled("rule set", rules, title.rule_sets) if rules else title.rule_sets[0]
    chosen = sorted({spelled("option", str(option), title.options) for option in options})
    changed = _changed_settings(title.settings(), settings or {}, faults)
    setup = Setup(title.name, players, rules, tuple(chosen), changed)
    if faults := faults or title.check(setup):
        raise InputError(*faults)
    return setup


def _changed_settings(
    standard: Mapping[str, Any], given: Mapping[str, Any], faults: list[str]
) -> dict[str, Any]:
    keys = {key.casefold(): key for key in standard}
    changed = {}
    for word, value in given.items():
        key = keys.get(str(word).strip().casefold())
        if key is None:
            faults.append(f"{unknown('setting', word, standard)} Valid keys: {_listed(standard)}")
            continue
        try:
            value = _typed(value, standard[key])
        except ValueError as error:
            faults.append(f"{key}: {error}")
            continue
        if value != standard[key]:
            changed[key] = value
    return dict(sorted(changed.items()))


def _listed(keys: Mapping[str, Any]) -> str:
    """All the keys, with those that differ in their middle part folded into one."""
    names: dict[str, dict[str, None]] = {}
    fields: dict[str, dict[str, None]] = {}
    for key in keys:
        if key.count(".") == 2:
            group, name, last = key.split(".")
            names.setdefault(group, {})[name] = fields.setdefault(group, {})[last] = None
    many = {group for group in names if len(names[group]) > 12}
    folded = [f"{group}.<id>.{last}" for group in sorted(many) for last in fields[group]]
    return ", ".join([key for key in keys if key.split(".")[0] not in many] + folded)


def _typed(value: Any, like: Any) -> Any:
    text = str(value).strip().lower()
    if isinstance(like, bool):
        if text not in ("true", "false", "yes", "no", "1", "0"):
            raise ValueError(f"expected true or false, not {text[:40]!r}")
        return text in ("true", "yes", "1")
    if isinstance(like, int):
        if not (number := re.fullmatch(r"\$?(-?[0-9]{1,9}|[0-9]{1,3},[0-9]{3})(\.0+)?", text)):
            raise ValueError(f"expected a whole number, not {text[:40]!r}")
        return int(number[1].replace(",", ""))
    return text
