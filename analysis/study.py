"""The flags that every simulating command shares, checked and turned into things to play."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim.batches import Source, program_version, state_text
from sim.documents import Document, read_document
from sim.errors import InputError, quoted, unknown
from sim.game import Game, Setup
from sim.loading import load_game
from sim.randomness import MAX_SEED
from sim.results import holds_whole_run
from sim.runner import MAX_GAMES, Runner
from sim.title import Title, find_title, make_setup
from sim.userbots import is_user_bot, load_bot_class, read_bot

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
    variant: Path | None = None
    at: int | str | None = None
    before: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    export: Path | None = None
    only: int | None = None

    def __post_init__(self) -> None:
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
            if re.search(r"[./\\]|^-$", str(self.game)) or Path(self.game).is_file():
                return True
            raise
        return False

    def whole(self) -> "Study":
        """The run that `only` picks one game from, in `out` if that is where it lies."""
        if self.only is None:
            return self
        return replace(self, only=None, export=None, out=self.out if self.has_whole_run else None)

    @property
    def has_whole_run(self) -> bool:
        return self.out is not None and holds_whole_run(Path(self.out))

    def games_or(self, title: Title, seconds: int, most: int) -> int:
        """The number asked for, or about as many as one core plays in that time."""
        return self.games or min(title.pace * seconds, most)

    def player_counts(self, title: Title) -> list[int]:
        if self.players is None:
            bots = self._bot_names()
            usual = (
                USUAL_PLAYERS if USUAL_PLAYERS in title.player_counts else title.player_counts[0]
            )
            return [len(bots) if len(bots) > 1 else usual]
        words = _LIST.split(str(self.players).strip())
        if not all(re.fullmatch("[0-9]{1,3}", word) for word in words):
            raise InputError(f"--players: expected a number of players, not {quoted(self.players)}")
        return list(dict.fromkeys(map(int, words)))

    def setups(self) -> tuple[Title, list[Setup]]:
        """A new game's setup for each player count. A file in place of the title is a variant."""
        if self.at is not None or self.before is not None:
            raise InputError("--at and --before need a game file, not a title")
        if self.is_file and self.variant:
            raise InputError(f"{self.game}: expected a title, since --variant names the file")
        path = self.game if self.is_file else self.variant
        variant = _Variant(read_document(path)) if path else None
        if variant:
            title = variant.title(None if self.is_file else find_title(self.game))
        else:
            title = find_title(self.game)
        study = variant.under(self, title) if variant else self
        return title, [
            make_setup(title, count, study.rules, study.options, study.typed_settings())
            for count in study.player_counts(title)
        ]

    def setup(self) -> tuple[Title, Setup]:
        title, setups = self.setups()
        if len(setups) > 1:
            raise InputError("--players: only `balance` takes several player counts")
        return title, setups[0]

    def state(self) -> tuple[Title, Game]:
        """The game in the file, which fixes its own players and rules."""
        game = load_game(self.game, self.at, self.before)
        setup, title = game.setup, find_title(game.setup.title)
        count = setup.players if self.players is None else self.player_counts(title)[0]
        rules, options = self.rules or setup.rules, [*setup.options, *self.options]
        settings = {**setup.settings, **self.typed_settings()}
        changes = self.players or self.rules or self.options or self.settings
        if self.variant or (
            changes and make_setup(title, count, rules, options, settings) != setup
        ):
            raise InputError(
                f"{self.game}: a game under way keeps its own players, rules and settings; "
                "leave out --players, --rules, --option, --set and --variant"
            )
        return title, game

    def typed_settings(self) -> dict[str, Any]:
        if isinstance(self.settings, Mapping):
            return dict(self.settings)
        settings = {}
        for text in self.settings:
            key, equals, value = text.partition("=")
            if not equals:
                raise InputError(f"--set: expected KEY=VALUE, not {quoted(text)}")
            settings[key.strip()] = value
        return settings

    def _bot_names(self) -> list[str]:
        if isinstance(self.bots, str):
            return _LIST.split(self.bots.strip())
        return list(self.bots or ())

    def seated_bots(self, title: Title, players: int) -> tuple[str, ...]:
        names = [_bot(title, name) for name in self._bot_names()] or [title.styles[0]]
        if len(names) not in (1, players):
            cause = f"give one name for all seats or one for each of {players}, not {len(names)}"
            raise InputError(f"--bots: {cause}")
        return tuple(names * (players // len(names)))

    def source(
        self, title: Title, setup: Setup, bots: Sequence[str], start: Game | None = None
    ) -> Source:
        code = {bot: read_bot(bot) for bot in bots if is_user_bot(bot)}
        return Source(title, setup, self.seed, state_text(start) if start else None, code)

    def runner(self, command: str, source: Source, bots: Sequence[str], **design: Any) -> Runner:
        """`design` holds whatever else decides the rows, or a report will need."""
        experiment = {
            "program_version": program_version(),
            "command": command,
            "game": source.setup.title,
            "rules": source.setup.rules,
            "rules_version": source.title.rules_version,
            "options": source.setup.options,
            "variant": dict(source.setup.settings),
            "players": source.setup.players,
            "bots": bots,
            "seed": self.seed,
            "bot_files": {path: digest(code) for path, code in source.bot_code.items()},
            "only": self.only,
            **design,
        }
        out, export = (Path(path) if path else None for path in (self.out, self.export))
        return Runner(experiment, out, export, self.jobs, self.scheduler, self.only or 1)


def digest(data: bytes | str | None) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else str(data).encode()).hexdigest()[:16]


def _bot(title: Title, name: str) -> str:
    if is_user_bot(name):
        load_bot_class(name)
        # The name goes into CSV files, where these would start a formula.
        return f"./{name}" if name.startswith(tuple("=+-@")) else name
    for bot in title.bots:
        if bot.casefold() == name.casefold().replace("_", "-") or bot == name.casefold():
            return bot
    raise InputError(f"--bots: {unknown('bot', name, title.bots)}")


@dataclass(frozen=True)
class _Variant:
    """A file of `--set` keys, flat or nested, with perhaps a game, rules, options and players."""

    document: Document

    def title(self, named: Title | None) -> Title:
        name = self.document.get("game")
        try:
            title = named if name is None else find_title(name)
        except InputError as error:
            raise InputError(self.document.fault("game", str(error))) from None
        if title is None:
            raise InputError(self.document.fault("game", "missing; say which game this varies"))
        if named and title.name != named.name:
            raise InputError(self.document.fault("game", f"is {title.name}, not {named.name}"))
        return title

    def under(self, study: Study, title: Title) -> Study:
        """The study with the file's values, wherever no flag gives another."""
        get = self.document.get
        options, players = get("options") or [], get("players")
        if not isinstance(options, list):
            options = _LIST.split(str(options).strip())
        if not isinstance(players, int | str | None):
            cause = "expected a number; this should be a variant file, not a game under way"
            raise InputError(self.document.fault("players", cause))
        values = dict(self._settings())
        rules = str(get("rules")) if get("rules") else None
        merged = replace(
            study,
            players=players if study.players is None else study.players,
            rules=study.rules or rules,
            options=[*options, *study.options],
            settings={**values, **study.typed_settings()},
        )
        count = merged.player_counts(title)[0]
        try:  # the file's own values first, so that their faults can name it
            make_setup(title, count, rules, options, values)
        except InputError as error:
            raise InputError(*(f"{self.document.name}: {f}" for f in error.faults[:5])) from None
        return merged

    def _settings(self) -> Iterator[tuple[str, Any]]:
        for key, value in self.document.content.items():
            word = key.strip().lower()
            if word in ("settings", "set", "variant") and isinstance(value, dict):
                yield from _flattened("", value)
            elif word not in ("format_version", "game", "name", "rules", "options", "players"):
                yield from _flattened("", {key: value})


def _flattened(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(f"{prefix}{key.strip()}.", value)
        else:
            yield f"{prefix}{key.strip()}", value
