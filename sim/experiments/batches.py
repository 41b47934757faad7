"""The work that one process or one cluster worker does: play some games and return their rows."""

import csv
import functools
import importlib.metadata
import io
import json
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from json.encoder import encode_basestring_ascii as quote
from typing import Any, NamedTuple, Protocol

import numpy as np

from sim.errors import InputError, InputWarning
from sim.experiments.user_bots import bots_from, is_user_bot, load_bot_class
from sim.files.documents import Document
from sim.game import Game, Setup
from sim.title import Title
from sim.trials import GameFailed, OutOfTime, Simulator, Tables, Trial

_START = "the starting state"


@functools.cache
def program_version() -> str:
    return importlib.metadata.version("trunkline")


@dataclass(frozen=True)
class Scenario:
    """All that another process needs in order to make the same simulator."""

    title: Title
    setup: Setup
    seed: int
    start: str | Callable[[], Game] | None = None  # a state: as JSON, or from `Game.packed`
    bot_code: Mapping[str, bytes] = field(default_factory=dict)
    model_files: Mapping[str, bytes] = field(default_factory=dict)
    horizon: int | None = None

    def simulator(self) -> Simulator:
        if isinstance(self.start, str):
            start: Game | None = _opened(type(self.title), self.start).copy()
        else:
            start = self.start() if self.start else None
        simulator = self.title.simulator(self.setup, self.seed, start)
        simulator.model_files, simulator.horizon = self.model_files, self.horizon
        return simulator


def state_text(game: Game) -> str:
    """Its digest tells result folders apart, so it shows which rules play goes on by."""
    return json.dumps(
        game.to_content() | ({"format_version": 1} if game.setup.is_version_1 else {})
    )


@functools.lru_cache(maxsize=8)
def _opened(title: type[Title], state: str) -> Game:
    """By the title's class, since each task brings a new copy of the title itself."""
    # Whatever is unusual about the state was said when the user's own file was read.
    warnings.filterwarnings("ignore", _START, InputWarning)
    recording = title().open(Document(_START, json.loads(state)))
    for index in range(len(recording.numbers)):
        recording.play(index)
    return recording.game


class Assignment(NamedTuple):
    scenario: Scenario
    trial: Trial
    labels: Mapping[str, int]  # further columns of the games table


class Design(Protocol):
    """An experiment's games, each as a pure function of its number, from 1."""

    @property
    def scenarios(self) -> Sequence[Scenario]: ...

    def assign(self, number: int) -> Assignment: ...


class Rows(NamedTuple):
    """Part of one table, as CSV."""

    header: bytes
    body: bytes
    length: int
    text: list[str]  # the columns to read back as text, even where they look like numbers


class Batch(NamedTuple):
    numbers: Sequence[int]
    seconds: float
    tables: dict[str, Rows]
    records: Sequence[bytes] = ()


def warm_up(scenarios: Iterable[Scenario]) -> None:
    """Compile, or load what is compiled, and refuse a start that cannot be played from."""
    for scenario in scenarios:
        with bots_from(scenario.bot_code):
            scenario.simulator().play([])
            for path in filter(is_user_bot, scenario.bot_code):
                load_bot_class(path)


def play_trials(scenario: Scenario, trials: Sequence[Trial], details: bool) -> Tables:
    with bots_from(scenario.bot_code):
        simulator = scenario.simulator()
        try:
            return simulator.play(trials, details)
        except (GameFailed, InputError, OutOfTime):
            raise
        except Exception as error:
            if len(trials) == 1:
                raise _failure(trials[0].number, error) from error
            for trial in trials:  # only to learn which game it was
                play_trials(scenario, [trial], details)
            raise


def _failure(number: int, error: Exception) -> GameFailed:
    return GameFailed(f"game {number} failed: {type(error).__name__}: {error}")


def play_batch(design: Design, leave_out: Sequence[str], numbers: Sequence[int]) -> Batch:
    began = time.perf_counter()
    by_scenario: dict[int, list[Assignment]] = {}
    for assignment in map(design.assign, numbers):
        by_scenario.setdefault(id(assignment.scenario), []).append(assignment)
    parts = [_labelled_tables(assignments) for assignments in by_scenario.values()]
    names = dict.fromkeys(name for part in parts for name in part if name not in leave_out)
    tables = {name: rows_of([part[name] for part in parts if name in part]) for name in names}
    return Batch(numbers, time.perf_counter() - began, tables)


def record_batch(design: Design, numbers: Sequence[int]) -> Batch:
    began, records = time.perf_counter(), []
    for scenario, trial, _ in map(design.assign, numbers):
        with bots_from(scenario.bot_code):
            try:
                content = scenario.simulator().record(trial)
            except (GameFailed, InputError):
                raise
            except Exception as error:
                raise _failure(trial.number, error) from error
        records.append(record_text(content))
    return Batch(numbers, time.perf_counter() - began, {}, records)


def record_text(content: Mapping[str, Any]) -> bytes:
    """As `json.dumps` with an indent of 1, which takes as long as playing a game of 1870."""
    return (_indented(content, "\n") + "\n").encode()


def _indented(value: Any, margin: str) -> str:
    if type(value) is str:
        return quote(value)
    if type(value) is int:
        return str(value)
    inner = margin + " "
    if value and isinstance(value, dict):
        parts = [f"{quote(key)}: {_indented(item, inner)}" for key, item in value.items()]
        return "{" + inner + ("," + inner).join(parts) + margin + "}"
    if value and isinstance(value, list | tuple):
        parts = [quote(item) if type(item) is str else _indented(item, inner) for item in value]
        return "[" + inner + ("," + inner).join(parts) + margin + "]"
    return json.dumps(value)


def _labelled_tables(assignments: Sequence[Assignment]) -> Tables:
    scenario, trials = assignments[0].scenario, [assignment.trial for assignment in assignments]
    tables = play_trials(scenario, trials, True)
    games = tables["games"]
    numbers = [trial.number for trial in trials]
    if list(games["game"]) != numbers:
        raise GameFailed(f"games {numbers[0]} to {numbers[-1]}: some were not played")
    labels = {key: [each.labels[key] for each in assignments] for key in assignments[0].labels}
    tables["games"] = {"game": numbers, "seed": [scenario.seed] * len(trials), **games, **labels}
    return {name: table for name, table in tables.items() if len(table.get("game", ()))}


def rows_of(parts: Sequence[Mapping[str, Any]]) -> Rows:
    """The parts as one table, by game. A value's spelling never depends on its batch."""
    rows: list[tuple[Any, ...]] = []
    for part in parts:
        rows += zip(*(_plain(part[column]) for column in parts[0]), strict=True)
    game = list(parts[0]).index("game")
    rows.sort(key=lambda row: row[game])
    text = [name for name, value in zip(parts[0], rows[0], strict=True) if isinstance(value, str)]
    return Rows(_as_csv([tuple(parts[0])]), _as_csv(rows), len(rows), text)


def _plain(column: Any) -> list[Any]:
    if isinstance(column, np.ndarray):
        return list((column.astype(int) if column.dtype == bool else column).tolist())
    return [int(value) if isinstance(value, bool | np.bool_) else value for value in column]


def _as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="replace")
