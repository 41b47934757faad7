"""A study with its files read and its flags checked, which is all that the commands pass down."""

import contextlib
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from analysis.output.progress import ProgressBar, tell
from analysis.studies.familiarity import cautions
from analysis.studies.stalls import folder_stalls
from analysis.studies.study import Study
from sim.curriculum import is_model_file
from sim.errors import Fault, InputError, unknown, warn
from sim.experiments.batches import Scenario, program_version, state_text
from sim.experiments.result_folder import holds_whole_run, stored_lineups
from sim.experiments.runner import Runner, open_workers
from sim.experiments.user_bots import is_user_bot, load_bot_class, plays_in_python, read_bot
from sim.experiments.workers import Workers
from sim.game import Game, Setup
from sim.title import Title, idle_sentences


@dataclass(frozen=True)
class CheckedStudy:
    flags: Study  # for how to play: the number of games, the workers and the folders
    title: Title
    setups: Sequence[Setup]
    lineups: Sequence[Sequence[str]]  # each with one bot for all seats, or one for each
    bot_code: Mapping[str, bytes]
    model_files: Mapping[str, bytes]
    variant_name: str | None = None

    @classmethod
    def of(cls, study: Study, title: Title, setups: Sequence[Setup], styles: bool = False) -> Self:
        """With `styles`, there is a lineup for each of the title's."""
        lineups = _lineups(study, title, styles)
        for lineup in lineups:
            for count in (setup.players for setup in setups if len(lineup) > 1):
                if count != len(lineup):
                    cause = f"give one name for all seats or one for each of {count}"
                    raise InputError(f"--bots: {cause}, not {len(lineup)}")
        bots = [bot for lineup in lineups for bot in lineup]
        code = {bot: read_bot(bot) for bot in bots if is_user_bot(bot)}
        deciding = [*bots, *title.styles[: any(map(plays_in_python, bots))]]
        learned = [bot for bot in dict.fromkeys(deciding) if title.has_learned([bot])]
        return cls(study, title, setups, lineups, code, {b: _model_file(title, b) for b in learned})

    @classmethod
    def of_new_games(cls, study: Study, setups: Sequence[Setup] = (), styles: bool = False) -> Self:
        """For these setups, or else for the study's only one."""
        checked = cls.of(study, study.variant_file.title, setups or [study.setup()[1]], styles)
        title, bots = checked.title, [bot for lineup in checked.lineups for bot in lineup]
        for setup in checked.setups:
            for key, sentence in idle_sentences(title, setup, bots).items():
                if key not in title.idle_settings(setup):  # `Study.setups` has dealt with those
                    study.on_idle(key, sentence)
        return replace(checked, variant_name=study.variant_file.name)

    @classmethod
    def of_game_in_file(cls, study: Study) -> tuple[Self, Game]:
        title, game = study.state()
        return cls.of(study, title, [game.setup]), game

    @property
    def setup(self) -> Setup:
        return self.setups[0]

    @property
    def bots(self) -> tuple[str, ...]:
        return seated(self.lineups[0], self.setup)

    def games_or(self, seconds: int, most: int) -> int:
        """The number asked for, or about as many as one core plays in that time."""
        pace, curriculum = self.title.pace, self.title.curriculum
        if curriculum and any(map(curriculum.is_learned, self.lineups[0])):
            pace = curriculum.pace
        return self.flags.games or min(pace * seconds, most)

    def scenario(self, start: Game | None = None, setup: Setup | None = None) -> Scenario:
        state, seed = state_text(start) if start else None, self.flags.seed
        return Scenario(
            self.title, setup or self.setup, seed, state, self.bot_code, self.model_files
        )

    def whole(self) -> Self:
        """The run that `only` picks one game from, in `out` if that is where it lies."""
        if self.flags.only is None:
            return self
        out = self.flags.out if self._has_whole_run else None
        return replace(self, flags=replace(self.flags, only=None, export=None, out=out))

    def alone(self, setup: Setup, bots: Sequence[str]) -> Self:
        """The game that `only` picks, which leaves a whole run in `out` as it is."""
        flags = replace(self.flags, jobs=1, out=None if self._has_whole_run else self.flags.out)
        return replace(self, flags=flags, setups=[setup], lineups=[bots])

    @property
    def _has_whole_run(self) -> bool:
        return self.flags.out is not None and holds_whole_run(self.flags.out)

    def workers(self) -> contextlib.closing[Workers]:
        return contextlib.closing(open_workers(self.flags.jobs, self.flags.scheduler))

    @contextlib.contextmanager
    def runner(
        self, command: str, notes: Mapping[str, Any] | None = None, **design: Any
    ) -> Iterator[Runner]:
        """`design` holds whatever else decides the rows, and `notes` what only a report needs."""
        flags, setup = self.flags, self.setup
        unfamiliar = cautions(self.scenario(setup=each) for each in self.setups)
        warn(*map(Fault, unfamiliar))
        notes = {"variant_name": self.variant_name, "cautions": unfamiliar, **(notes or {})}
        experiment = {
            "program_version": program_version(),
            "command": command,
            "game": setup.title,
            "rules": setup.rules,
            "rules_version": self.title.rules_version,
            "options": setup.options,
            "variant": dict(setup.settings),
            "players": setup.players,
            "bots": self.bots,
            "seed": flags.seed,
            "bot_files": {path: digest(code) for path, code in self.bot_code.items()},
            "only": flags.only,
            **design,
        }
        if notes := {key: value for key, value in notes.items() if value}:
            experiment["notes"] = notes
        if self.model_files:
            experiment["models"] = {bot: digest(data) for bot, data in self.model_files.items()}
            experiment["learned_version"] = self.title.learned_version
        how = flags.out, flags.export, flags.jobs, flags.scheduler, flags.only or 1
        with ProgressBar("games") as bar, Runner(experiment, *how, flags.progress or bar) as runner:
            if (held := runner.results.games) and not flags.progress:
                tell(f"{flags.out} already holds {held:,} games; going on from there.")
            yield runner
            warn(*folder_stalls(runner.results))


def seated(lineup: Sequence[str], setup: Setup) -> tuple[str, ...]:
    return tuple(lineup) * (setup.players // len(lineup))


def digest(data: bytes | str | None) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else str(data).encode()).hexdigest()[:16]


def _lineups(study: Study, title: Title, styles: bool) -> list[list[str]]:
    """Unless it names others, the run in `out` goes on with its own bots.

    A folder may be anyone's, so the files that it names as bots are never taken up unasked.
    """
    if study.bot_names:
        return [[checked_bot(title, name) for name in study.bot_names]]
    stored = stored_lineups(study.out) if study.out else []
    if not stored or any(bot not in title.bots for lineup in stored for bot in lineup):
        stored = [[title.styles[0]]]
    if styles:
        firsts = dict.fromkeys(lineup[0] for lineup in stored)
        return [[bot] for bot in (firsts if len(firsts) > 1 else title.styles)]
    return [stored[0][:1] if len(set(stored[0])) == 1 else stored[0]]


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
