"""The flags that every simulating command shares, and the setups or the state that they name."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from analysis.studies.variant_files import Variant, read_variant
from sim.errors import Fault, InputError, quoted, warn
from sim.experiments.result_folder import stored_variant
from sim.experiments.runner import MAX_GAMES, Progress
from sim.files.documents import Document, document_of, read_document, refuse_site_address
from sim.files.writing import expanded
from sim.game import Game, Setup
from sim.loading import replay
from sim.randomness import MAX_SEED
from sim.title import Title, find_title, make_setup

USUAL_PLAYERS = 4
_LIST = re.compile(r"\s*[,;]\s*")


@dataclass(frozen=True)
class Study:
    """What to simulate and how. The fields are the commands' flags; `settings` is `--set`."""

    game: str | Path  # a title or a file
    games: int | None = None
    players: int | str | None = None
    seed: int = 1
    bots: str | Sequence[str] | None = None
    rules: str | None = None
    options: Sequence[str] = ()
    settings: Sequence[str] | Mapping[str, Any] = field(default=())
    variant: str | Path | Mapping[str, Any] | None = None
    at: int | str | None = None
    before: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    export: Path | None = None
    only: int | None = None
    progress: Progress | None = None  # told of the games played, in place of the bar

    def __post_init__(self) -> None:
        for name in ("out", "export"):
            if folder := getattr(self, name):
                object.__setattr__(self, name, expanded(folder))
        for flag, value, low, high in (
            ("games", self.games, 1, MAX_GAMES),
            ("only", self.only, 1, MAX_GAMES),
            ("seed", self.seed, 0, MAX_SEED),
        ):
            if value is not None and not low <= value <= high:
                raise InputError(f"--{flag}: must lie between {low} and {high:,}, not {value}")

    @property
    def is_file(self) -> bool:
        """A title's name wins over a file or folder that happens to have it."""
        try:
            find_title(self.game)
        except InputError:
            refuse_site_address(self.game)
            if re.search(r"[./\\]|^-$", str(self.game)) or Path(self.game).is_file():
                return True
            raise
        return False

    @functools.cached_property
    def document(self) -> Document:
        """The game's file, which may be standard input and so is read only once."""
        return read_document(self.game)

    @property
    def is_game_file(self) -> bool:
        """A variant file gives its players as a number, if at all."""
        return self.is_file and isinstance(self.document.get("players"), list | dict)

    def player_counts(self, usual: int | None = None) -> list[int]:
        if self.players is None:
            bots = self.bot_names
            return [usual or (len(bots) if len(bots) > 1 else USUAL_PLAYERS)]
        words = _LIST.split(str(self.players).strip())
        if not all(re.fullmatch("[0-9]{1,3}", word) for word in words):
            raise InputError(f"--players: expected a number of players, not {quoted(self.players)}")
        return list(dict.fromkeys(map(int, words)))

    @functools.cached_property
    def variant_file(self) -> Variant:
        named = None if self.is_file else find_title(self.game)
        if named and not self.variant:
            return Variant(named)
        document = document_of(self.variant, "variant") if self.variant else self.document
        return read_variant(document, named, self.player_counts()[0])

    def setups(self, changes: Mapping[str, object] = {}) -> tuple[Title, list[Setup]]:
        """A new game's setup for each player count. A file in place of the title is a variant.

        `changes` are further settings, which count as typed.
        """
        if self.at is not None or self.before is not None:
            raise InputError("--at and --before need a game file, not a title")
        if self.is_file and self.variant:
            raise InputError(f"{self.game}: expected a title, since --variant names the file")
        variant = self.variant_file
        title, rules = variant.title, self.rules or variant.rules
        options = [*variant.options, *self.options]
        settings = self._settings_over(variant.settings, changes)
        counts = self.player_counts(variant.players)
        usual = [count for count in title.player_counts if count not in title.unofficial_counts]
        for count in set(counts) - set(usual):
            raise InputError(f"{title.name} takes {usual[0]} to {usual[-1]} players, not {count}")
        on_idle = functools.partial(self.on_idle, changes=changes)
        return title, [make_setup(title, n, rules, options, settings, on_idle) for n in counts]

    def setup(self) -> tuple[Title, Setup]:
        title, setups = self.setups()
        if len(setups) > 1:
            raise InputError("--players: only `balance` takes several player counts")
        return title, setups[0]

    def state(self) -> tuple[Title, Game]:
        """The game in the file, which fixes its own players and rules."""
        game = replay(self.document, self.at, self.before)[0]
        setup, title = game.setup, find_title(game.setup.title)
        count = self.player_counts(setup.players)[0]
        rules, options = self.rules or setup.rules, [*setup.options, *self.options]
        settings = self._settings_over(setup.settings)
        changes = self.players or self.rules or self.options or self.settings
        if self.variant or (
            changes and make_setup(title, count, rules, options, settings, lambda *_: None) != setup
        ):
            raise InputError(
                f"{self.game}: a game under way keeps its own players, rules and settings; "
                "leave out --players, --rules, --option, --set and --variant"
            )
        return title, game

    def on_idle(self, key: str, sentence: str, changes: Mapping[str, object] = {}) -> None:
        """A setting with no effect is refused, unless it is a variant file's or the folder's."""
        typed = [word.strip().casefold() for word in self._settings_over({}, changes)]
        if key.casefold() in typed and not (self.out and key in stored_variant(self.out)):
            raise InputError(Fault(sentence, key))
        warn(Fault(sentence, key))

    def _settings_over(
        self, base: Mapping[str, Any], changes: Mapping[str, Any] = {}
    ) -> dict[str, Any]:
        """`base`, with the `--set` values and then the `changes` in place of its own."""
        pairs = list(base.items())
        if isinstance(self.settings, Mapping):
            pairs += self.settings.items()
        else:
            for text in self.settings:
                key, equals, value = text.partition("=")
                if not equals:
                    raise InputError(f"--set: expected KEY=VALUE, not {quoted(text)}")
                pairs.append((key, value))
        pairs += changes.items()
        return dict({key.strip().casefold(): (key, value) for key, value in pairs}.values())

    @property
    def bot_names(self) -> list[str]:
        if isinstance(self.bots, str):
            return _LIST.split(self.bots.strip())
        return list(self.bots or ())
