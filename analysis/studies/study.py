"""The flags that every simulating command shares, checked and turned into things to play."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from analysis.output.progress import ProgressBar, tell
from analysis.studies.familiarity import cautions
from analysis.studies.variant_files import Variant, read_variant
from sim.errors import Fault, InputError, quoted, unknown, warn
from sim.experiments.batches import Scenario, program_version, state_text
from sim.experiments.result_folder import holds_whole_run, stored_lineups, stored_variant
from sim.experiments.runner import MAX_GAMES, Progress, Runner
from sim.experiments.user_bots import is_user_bot, load_bot_class, plays_in_python, read_bot
from sim.files.documents import Document, read_document
from sim.files.writing import expanded
from sim.game import Game, Setup
from sim.learning.curriculum import is_model_file
from sim.loading import replay
from sim.randomness import MAX_SEED
from sim.title import Title, find_title, idle_sentences, make_setup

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
            if re.search(r"[./\\]|^-$", str(self.game)) or Path(self.game).is_file():
                return True
            raise
        return False

    @functools.cached_property
    def document(self) -> Document:
        """The game's file, which may be standard input and so is read only once."""
        return read_document(self.game)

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
        pace, curriculum = title.pace, title.curriculum
        if curriculum and any(map(curriculum.is_learned, self._bots_or_default(title))):
            pace = curriculum.pace
        return self.games or min(pace * seconds, most)

    def player_counts(self, usual: int | None = None) -> list[int]:
        if self.players is None:
            bots = self._bot_names()
            return [usual or (len(bots) if len(bots) > 1 else USUAL_PLAYERS)]
        words = _LIST.split(str(self.players).strip())
        if not all(re.fullmatch("[0-9]{1,3}", word) for word in words):
            raise InputError(f"--players: expected a number of players, not {quoted(self.players)}")
        return list(dict.fromkeys(map(int, words)))

    @functools.cached_property
    def _variant(self) -> Variant:
        named = None if self.is_file else find_title(self.game)
        if named and not self.variant:
            return Variant(named)
        return read_variant(self.variant or self.game, named, self.player_counts()[0])

    @property
    def variant_name(self) -> str | None:
        """Once `setups` has read it. A game under way has none."""
        return self._variant.name if "_variant" in vars(self) else None

    def with_setting(self, key: str, value: object) -> "Study":
        return replace(self, settings={**self._settings_over({}), key: value})

    def setups(self) -> tuple[Title, list[Setup]]:
        """A new game's setup for each player count. A file in place of the title is a variant."""
        if self.at is not None or self.before is not None:
            raise InputError("--at and --before need a game file, not a title")
        if self.is_file and self.variant:
            raise InputError(f"{self.game}: expected a title, since --variant names the file")
        variant = self._variant
        title, rules = variant.title, self.rules or variant.rules
        options = [*variant.options, *self.options]
        settings = self._settings_over(variant.settings)
        counts = self.player_counts(variant.players)
        usual = [count for count in title.player_counts if count not in title.unofficial_counts]
        for count in set(counts) - set(usual):
            raise InputError(f"{title.name} takes {usual[0]} to {usual[-1]} players, not {count}")
        return title, [
            make_setup(title, count, rules, options, settings, self._on_idle) for count in counts
        ]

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

    def _on_idle(self, key: str, sentence: str) -> None:
        """A setting with no effect is refused, unless it is a variant file's or the folder's."""
        is_typed = key.casefold() in (word.strip().casefold() for word in self._settings_over({}))
        if is_typed and not (self.out and key in stored_variant(Path(self.out))):
            raise InputError(Fault(sentence, key))
        warn(Fault(sentence, key))

    def _settings_over(self, base: Mapping[str, Any]) -> dict[str, Any]:
        """`base`, with the `--set` values in place of its own."""
        pairs = list(base.items())
        if isinstance(self.settings, Mapping):
            pairs += self.settings.items()
        else:
            for text in self.settings:
                key, equals, value = text.partition("=")
                if not equals:
                    raise InputError(f"--set: expected KEY=VALUE, not {quoted(text)}")
                pairs.append((key, value))
        return dict({key.strip().casefold(): (key, value) for key, value in pairs}.values())

    def _bot_names(self) -> list[str]:
        if isinstance(self.bots, str):
            return _LIST.split(self.bots.strip())
        return list(self.bots or ())

    def stored_lineups(self, title: Title) -> list[list[str]]:
        """Those of the run in `out`, which goes on with them whatever the default has become.

        A folder may be anyone's, so the files that it names as bots are never taken up unasked.
        """
        lineups = stored_lineups(Path(self.out).expanduser()) if self.out else []
        return lineups if all(bot in title.bots for each in lineups for bot in each) else []

    def _bots_or_default(self, title: Title) -> list[str]:
        if names := self._bot_names():
            return [checked_bot(title, name) for name in names]
        stored = next(iter(self.stored_lineups(title)), [title.styles[0]])
        return stored[:1] if len(set(stored)) == 1 else stored

    def seated_bots(self, title: Title, players: int) -> tuple[str, ...]:
        names = self._bots_or_default(title)
        if len(names) not in (1, players):
            cause = f"give one name for all seats or one for each of {players}, not {len(names)}"
            raise InputError(f"--bots: {cause}")
        return tuple(names * (players // len(names)))

    def scenario(
        self, title: Title, setup: Setup, bots: Sequence[str], start: Game | None = None
    ) -> Scenario:
        if start is None:
            for key, sentence in idle_sentences(title, setup, bots).items():
                if key not in title.idle_settings(setup):  # `setups` has dealt with those
                    self._on_idle(key, sentence)
        code = {bot: read_bot(bot) for bot in bots if is_user_bot(bot)}
        deciding = [*bots, *title.styles[: any(map(plays_in_python, bots))]]
        learned = filter(title.curriculum.is_learned, deciding) if title.curriculum else ()
        models = {bot: _model_file(title, bot) for bot in dict.fromkeys(learned)}
        return Scenario(title, setup, self.seed, state_text(start) if start else None, code, models)

    source = scenario  # its name in release 1.0.0

    @contextlib.contextmanager
    def runner(
        self,
        command: str,
        source: Scenario,
        bots: Sequence[str],
        notes: Mapping[str, Any] | None = None,
        **design: Any,
    ) -> Iterator[Runner]:
        """`design` holds whatever else decides the rows, and `notes` what only a report needs."""
        notes = {"variant_name": self.variant_name, **(notes or {})}
        notes["cautions"] = notes.get("cautions") or cautions([source])
        warn(*map(Fault, notes["cautions"]))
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
        if notes := {key: value for key, value in notes.items() if value}:
            experiment["notes"] = notes
        if source.model_files:
            experiment["models"] = {bot: digest(data) for bot, data in source.model_files.items()}
        out, export = (Path(path) if path else None for path in (self.out, self.export))
        how = self.jobs, self.scheduler, self.only or 1
        with (
            ProgressBar("games") as bar,
            Runner(experiment, out, export, *how, self.progress or bar) as runner,
        ):
            if runner.results.games and not self.progress:
                tell(f"{out} already holds {runner.results.games:,} games; going on from there.")
            yield runner


def digest(data: bytes | str | None) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else str(data).encode()).hexdigest()[:16]


def _model_file(title: Title, bot: str) -> bytes:
    from sim.learning.model_file import bot_model_bytes, read_model

    if not title.curriculum:
        raise InputError(f"--bots: {title.name} has no learned bots, so cannot seat {bot}")
    data = bot_model_bytes(title.curriculum, bot)
    read_model(title.curriculum, bot, data)
    return data


def checked_bot(title: Title, name: str, flag: str = "--bots") -> str:
    if is_user_bot(name) or is_model_file(name):
        if is_user_bot(name):
            load_bot_class(name)
        else:
            _model_file(title, name)
        # The name goes into CSV files, where these would start a formula.
        return f"./{name}" if name.startswith(tuple("=+-@")) else name
    for bot in title.bots:
        if bot.casefold() == name.casefold().replace("_", "-") or bot == name.casefold():
            return bot
    raise InputError(f"{flag}: {unknown('bot', name, title.bots)}")
