"""The best run: the question, for one file or for each line of a batch."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.games.run_question import RunRequest, check_question
from analysis.output.answers import Answer
from analysis.output.pictures import check_picture_path
from analysis.titles import title_analysis
from sim.errors import InputError, InputWarning
from sim.files.documents import Document, count_lines, is_batch, read_batch, read_document
from sim.loading import title_name, unwrapped

if TYPE_CHECKING:
    from rich.console import RenderableType

_FAULTS_SHOWN, _WARNINGS_SHOWN = 200, 10


def best_runs(request: RunRequest) -> Iterator[Answer]:
    """One answer for each corporation asked about, in each position.

    A batch goes on past a bad line, and raises InputError for all of them at its end.
    """
    _check(request)
    if is_batch(request.file):
        yield from _batch(request)
    else:
        yield from _answers(request, read_document(request.file))


def _check(request: RunRequest) -> None:
    check_question(request)
    if request.save and is_batch(request.file):
        raise InputError("--save writes one position, so it cannot go with a batch")
    if request.picture:
        if is_batch(request.file):
            raise InputError("--map draws one position, so it cannot go with a batch")
        check_picture_path(request.picture, request.force)


def _answers(request: RunRequest, document: Document) -> Iterable[Answer]:
    return title_analysis(title_name(unwrapped(document))).best_runs(request, document)


@dataclass(frozen=True)
class _Line:
    """An answer with its line's number, so that a bad line cannot shift those after it."""

    number: int
    answer: Answer

    def to_json(self) -> dict[str, Any]:
        return self.answer.to_json() | {"line": self.number}

    def render(self) -> Iterable["RenderableType"]:
        brief = getattr(self.answer, "brief", None)
        if brief:
            return [f"line {self.number}: {brief()}"]
        return [f"line {self.number}:", *self.answer.render()]


def _batch(request: RunRequest) -> Iterator[Answer]:
    faults: list[str] = []
    lines = bad = warned = 0
    with _progress(request.file) as advance:
        try:
            for number, document in read_batch(request.file):
                lines += 1
                try:
                    if isinstance(document, InputError):
                        raise document
                    with warnings.catch_warnings(record=True) as caught:
                        answers = list(_answers(request, document))
                except InputError as error:
                    bad += 1
                    place = f"{request.file}: line {number}: "
                    shown = error.faults[: max(0, _FAULTS_SHOWN - len(faults))]
                    faults += [place + fault.removeprefix(place) for fault in shown]
                    continue
                for warning in caught[: max(0, _WARNINGS_SHOWN - warned)]:
                    warnings.warn(warning.message, stacklevel=2)
                warned += len(caught)
                yield from (_Line(number, answer) for answer in answers)
                if any(getattr(answer, "interrupted", False) for answer in answers):
                    raise KeyboardInterrupt
                advance(number)
        except InputError as error:
            raise InputError(*faults, *error.faults) from None
    if warned > _WARNINGS_SHOWN:
        more = f"{request.file}: and {warned - _WARNINGS_SHOWN} more warnings"
        warnings.warn(more, InputWarning, stacklevel=2)
    if bad:
        raise InputError(*faults, f"{request.file}: {bad} of {lines} lines could not be run")
    if not lines:
        raise InputError(f"{request.file}: is empty")


@contextlib.contextmanager
def _progress(file: Path) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, to be told the number of each finished line."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("Positions", total=count_lines(file))
        yield lambda number: bar.update(task, completed=number)
