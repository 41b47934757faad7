"""What `run` is asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sim.errors import Argument, Fault, InputError


class Cancelled(Exception):
    """Whoever asked no longer wants the answer."""


@dataclass(frozen=True, kw_only=True)
class RunQuestion:
    """What to find in a position, in the user's own spelling."""

    corporation: str | None = None
    every: bool = False
    trains: str | None = None
    lays: Sequence[str] = ()
    station: str | None = None
    fixed: Sequence[str] = ()
    build: bool = False
    time_limit: float | None = None

    @property
    def ranks_trains(self) -> bool:
        return (self.trains or "").strip().casefold() == "sale"


@dataclass(frozen=True, kw_only=True)
class RunRequest(RunQuestion):
    """A question, with the file that holds its position and the files to write."""

    file: Path
    at: int | str | None = None
    before: int | None = None
    picture: Path | None = None
    save: Path | None = None
    force: bool = False


def check_question(question: RunQuestion) -> None:
    """Refuse what no position could answer."""
    every = Argument("every")
    if question.every and question.corporation:
        raise InputError(f"give {Argument('corporation')} or {every}, not both")
    if question.every and question.fixed:
        cause = f"keeps one corporation's route, so it cannot go with {every}"
        raise InputError(f"{Argument('fixed')} {cause}")
    if question.time_limit is not None and not 0 <= question.time_limit < math.inf:
        cause = f"expected seconds, from 0 up, not {question.time_limit}"
        raise InputError(Fault(cause, Argument("time_limit")))
