"""The one interface behind which each game stands, and the list of games."""

import importlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, cast

from sim.curriculum import Curriculum
from sim.error_model import ErrorModel
from sim.errors import InputError, unknown
from sim.files.documents import Document
from sim.game import Game, Recording, Setup
from sim.settings import chosen, read_settings
from sim.trials import Counted, Item, Plan, Simulator, Start

# Imported on first use, so that one game never loads or compiles another.
TITLES = {"1870": ".game1870.title", "chicago-express": ".chicago_express.title"}


class Title(ABC):
    name: str
    rules_version: int  # raised when a change of rules or bots changes simulated games
    learned_version = 1  # raised instead when only the learned bots' use of their models changes
    player_counts: range
    unofficial_counts: Sequence[int] = ()  # of those: read from files, but not simulated anew
    rule_sets: Sequence[str]  # the default first
    options: Sequence[str]
    bots: Sequence[str]
    styles: Sequence[str]  # bots of similar strength, the default first
    opening_rounds: Sequence[str] = ()  # those of a real game from which `openings` can start
    pace: int = 50  # roughly how many games of `standard` one core plays in a second
    curriculum: Curriculum | None = None  # for a title whose bots can learn
    error_model = ErrorModel()
    # For `balance` to solve by, such as "price": the key with {} for an item's id, and its step.
    balancing_keys: ClassVar[Mapping[str, tuple[str, int]]] = {}
    horizon = 3  # of a short playout: it stops as the so-manyth round from now begins
    search_horizon = 2  # the same, for the `search` bot
    thoroughness = 1  # how many times the usual number of short playouts it can afford

    def has_learned(self, bots: Sequence[str]) -> bool:
        """Whether they are all learned bots, whose network can judge a game that is stopped."""
        return bool(self.curriculum and all(map(self.curriculum.is_learned, bots)))

    @abstractmethod
    def settings(self) -> Mapping[str, Any]:
        """The key of every setting, with its standard value."""

    def usual_settings(self, setup: Setup) -> Mapping[str, Any]:
        """The same, where a value follows from the players, the options or another setting."""
        return self.settings()

    def choices(self, key: str) -> Sequence[str]:
        """The words that a setting takes, if it is no number."""
        return ()

    def spelled(self, key: str, word: str) -> str:
        """Such a word in its plain spelling. Raises ValueError."""
        return chosen(word, self.choices(key))

    def idle_settings(self, setup: Setup, bots: Sequence[str] | None = None) -> dict[str, str]:
        """Each setting of a checked setup that can have no effect, with the cause."""
        return {}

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

    def with_actions(self, document: Document, actions: Sequence[str]) -> dict[str, Any]:
        """The file's content after these typed actions. Raises InputError."""
        recording = self.open(document)
        for index in range(len(recording.numbers)):
            recording.play(index)
        for action in actions:
            recording.add(action)
        return recording.to_content()

    @abstractmethod
    def without_last_action(self, document: Document) -> dict[str, Any]: ...

    @abstractmethod
    def simulator(self, setup: Setup, seed: int, start: Game | None = None) -> Simulator: ...

    def count_recorded(self, recording: Recording) -> Counted:
        """Play a whole recording from the game's start. Raises InputError."""
        raise InputError(f"recorded games of {self.name} cannot be counted")

    @abstractmethod
    def starting_cash(self, setup: Setup) -> int: ...

    @abstractmethod
    def items(self, setup: Setup) -> list[Item]: ...

    def items_with_powers(self, setup: Setup) -> list[str]:
        """The ids of those whose use shows in the items table, as `from_power`."""
        return []

    @abstractmethod
    def plans(self, setup: Setup, document: Document | None) -> list[Plan]:
        """The lines of a plan file or, with none, the title's default openings."""

    def plans_from(self, start: Game, seat: int, document: Document | None) -> list[Plan]:
        """The same for a seat (from 0) of a game that is in one of the `opening_rounds`."""
        return []

    def starts(self, setup: Setup, won: Mapping[str, int]) -> list[Start]:
        """The ways to open for a seat that won these items at these prices, lowest par first."""
        return []

    def plan_in_words(self, plan: Plan) -> list[str]:
        """All that a line does, part by part."""
        return []

    def plan_obstacle(self, setup: Setup, plan: Plan) -> str | None:
        """Why a line can never be played, where that is plain without playing."""
        return None


def seat_names(setup: Setup) -> list[str]:
    return [f"Player {seat + 1}" for seat in range(setup.players)]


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
    on_idle: Callable[[str, str], object] | None = None,
) -> Setup:
    """A checked setup in its plain spelling. Values may be text, as a user types them.

    A setting with no effect is refused. A stored one must still open, so its reader passes
    `on_idle`, which is then called with the key and a sentence.
    """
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
    in_use = sorted({spelled("option", str(option), title.options) for option in options})
    given = read_settings(title.settings(), title.spelled, settings or {}, faults)
    if faults:
        raise InputError(*faults)
    setup = Setup(title.name, players, rules, tuple(in_use), given)
    usual = title.usual_settings(setup) if given else {}
    setup = replace(setup, settings={k: value for k, value in given.items() if value != usual[k]})
    if faults := title.check(setup):
        raise InputError(*faults)
    idle = idle_sentences(title, setup)
    if on_idle:
        for key, sentence in idle.items():
            on_idle(key, sentence)
    elif idle:
        raise InputError(*(f"{key}: {sentence}" for key, sentence in idle.items()))
    return setup


def idle_sentences(title: Title, setup: Setup, bots: Sequence[str] | None = None) -> dict[str, str]:
    """What to say of each setting that has no effect."""
    causes = title.idle_settings(setup, bots) if setup.settings else {}
    return {key: f"has no effect, since {cause}" for key, cause in causes.items()}
