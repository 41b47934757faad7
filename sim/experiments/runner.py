"""Playing an experiment's games into a result folder, on any number of workers."""

import contextlib
import functools
import math
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from sim.errors import Argument, Fault, InputError
from sim.experiments.batches import Batch, Design, Scenario, play_batch, play_trials, record_batch
from sim.experiments.result_folder import FolderWriter, ResultFolder, make_folder
from sim.experiments.workers import Processes, Task, ThisProcess, Workers, all_cores
from sim.files.writing import write_file
from sim.trials import GameFailed, OutOfTime, Tables, Trial, seconds_left, time_limit

MAX_GAMES = 10_000_000
MAX_JOBS = 256
_BATCH_SECONDS = 0.3
_LARGEST_BATCH = 1_000

# Told a stage's label, how many of its games are done, and how many it has; first with none done.
Progress = Callable[[str, int, int], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what became of the games played."""


def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler:
        from sim.experiments.cluster.client import Cluster

        return Cluster(scheduler)
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(Fault(f"must lie between 1 and {MAX_JOBS}, not {jobs}", Argument("jobs")))
    count = jobs or all_cores()
    return Processes(count) if count > 1 else ThisProcess()


class Runner:
    """Plays games in order of their numbers, from `first`. Use it in a `with` block."""

    def __init__(
        self,
        experiment: Mapping[str, Any],
        out: Path | None = None,
        export: Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        first: int = 1,
        progress: Progress = lambda *_: None,
    ) -> None:
        self.out, self.export, self.first, self._progress = out, export, first, progress
        self.played, self.seconds = 0, 0.0
        self.exported, self.export_seconds = 0, 0.0
        self._reached = first - 1
        with contextlib.ExitStack() as stack:
            self._workers = open_workers(jobs, scheduler)
            stack.callback(self._workers.close)
            folder = out or stack.enter_context(tempfile.TemporaryDirectory(prefix="trunkline-"))
            self._writer = FolderWriter(Path(folder), experiment)
            stack.callback(self._writer.close)
            if export:  # now, so that a bad path is refused before the games and not after them
                make_folder(export, "export")
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def results(self) -> ResultFolder:
        return self._writer.results

    @property
    def games_per_second(self) -> float | None:
        """Of the games that this run played itself, compiling excluded."""
        return self.played / self.seconds if self.played else None

    @property
    def exports_per_second(self) -> float | None:
        """Of the records that this run wrote; their time is no part of `games_per_second`."""
        return self.exported / self.export_seconds if self.exported else None

    def refuse_more_than(self, games: int) -> None:
        if self.results.games > games:
            raise InputError(
                f"{self.out}: already holds {self.results.games:,} games, more than the "
                f"{games:,} asked for; ask for at least as many, or choose another folder"
            )

    def play(self, design: Design, last: int, label: str = "Playing", total: int = 0) -> None:
        """Have every game up to number `last` in the folder, and exported if that was asked.

        `total` is the size of the whole run, where more stages will follow.
        """
        missing = range(self.first + self.results.games, last + 1)
        try:
            if missing or (self.export and last):
                self._workers.prepare(design.scenarios)
            self._writer.expect(total or last - self.first + 1, bool(missing))
            if missing:
                self._play(design, missing, label)
            if self.export:
                self._export(design, range(self._reached + 1, last + 1), self.export)
        except KeyboardInterrupt:
            raise Interrupted(f"Stopped. {self._kept()}") from None
        except GameFailed as error:
            advice = f"The run failed. {Argument('only', 'N')} replays game N."
            raise GameFailed(f"{error}\n{advice}") from error
        except OSError as error:
            place = "" if error.errno is None else f"{error.filename or self.results.path}: "
            raise OSError(f"{place}{error.strerror or error}\n{self._kept()}") from error
        self._reached = last

    def play_part(self, design: Design, last: int, total: int) -> None:
        """The same for one of many short stages, whose progress is told as that of the whole."""
        tell, before = self._progress, self.played
        whole = before + total - self.results.games

        def as_one(label: str, done: int, count: int) -> None:
            tell(label, *((before + done, whole) if label == "Playing" else (done, count)))

        self._progress = as_one
        try:
            self.play(design, last, total=total)
        finally:
            self._progress = tell

    def _kept(self) -> str:
        if self.out is None:
            return f"Nothing was kept; with {Argument('out', 'DIR')} a run can be resumed."
        return f"{self._writer.saved:,} games are safe in {self.out}; the same command resumes."

    def _play(self, design: Design, numbers: range, label: str) -> None:
        began = time.perf_counter()
        leave_out = () if self.out else ("progress",)  # only a report reads it
        try:
            work = functools.partial(play_batch, design, leave_out)
            self._run(work, numbers, label, self._writer.append)
        except BaseException:
            with contextlib.suppress(OSError, InputError):
                self._writer.save(stopping=True)
            raise
        self._writer.save(stopping=True)
        self.played += len(numbers)
        self.seconds += time.perf_counter() - began

    def _export(self, design: Design, numbers: range, folder: Path) -> None:
        def file(number: int) -> Path:
            return folder / f"game-{number:06}.json"

        def write(batch: Batch) -> None:
            for number, record in zip(batch.numbers, batch.records, strict=True):
                if not file(number).exists():
                    write_file(file(number), record)
                elif file(number).read_bytes() != record:
                    advice = f"choose another folder for {Argument('export')}"
                    raise InputError(f"{file(number)}: holds another game; {advice}")

        work = functools.partial(record_batch, design)
        # Two of the files that are there show whether they come from this experiment.
        present = [number for number in numbers if file(number).exists()]
        self._run(work, sorted({*present[:1], *present[-1:]}), "Checking", write)
        missing, began = sorted(set(numbers) - set(present)), time.perf_counter()
        self._run(work, missing, "Exporting", write)
        self.exported += len(missing)
        self.export_seconds += time.perf_counter() - began

    def _run(
        self,
        work: Callable[[Sequence[int]], Batch],
        numbers: Sequence[int],
        label: str,
        take: Callable[[Batch], None],
    ) -> None:
        size = 1

        def tasks() -> Iterator[Task]:
            start = 0
            while left := len(numbers) - start:
                # Smaller toward the end, so that the workers finish together.
                part = numbers[start : start + min(size, math.ceil(left / self._workers.capacity))]
                yield Task(part, functools.partial(work, part))
                start += len(part)

        done = 0
        self._progress(label, done, len(numbers))
        for batch in self._workers.in_order(tasks()):
            take(batch)
            done += len(batch.numbers)
            self._progress(label, done, len(numbers))
            fits = int(_BATCH_SECONDS * len(batch.numbers) / max(batch.seconds, 1e-6))
            size = max(1, min(fits, 4 * size, _LARGEST_BATCH))


@dataclass(frozen=True)
class SharedOut:
    """Plays trials as a simulator does, shared out among prepared workers."""

    workers: Workers
    scenario: Scenario

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        size = math.ceil(len(trials) / (2 * self.workers.capacity))
        parts = [trials[start : start + size] for start in range(0, len(trials), size)]
        tasks = (
            Task(
                [trial.number for trial in part],
                functools.partial(_play_in_time, seconds_left(), self.scenario, part, details),
            )
            for part in parts
        )
        pieces: dict[str, list[dict[str, Any]]] = {}
        # Every part is awaited, so that the workers are free again even when time runs out.
        for tables in list(self.workers.in_order(tasks)):
            if tables is None:
                raise OutOfTime
            for name, table in tables.items():  # a part may have no rows for a table
                pieces.setdefault(name, []).append(table)
        return {
            name: {column: np.concatenate([t[column] for t in found]) for column in found[0]}
            for name, found in pieces.items()
        }


def _play_in_time(
    seconds: float | None, scenario: Scenario, trials: Sequence[Trial], details: bool
) -> Tables | None:
    with time_limit(seconds), contextlib.suppress(OutOfTime):
        return play_trials(scenario, trials, details)
    return None
