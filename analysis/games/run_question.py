"""What `run` is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RunQuestion:
    """The flags of `trunkline run`, in the user's own spelling."""

    file: Path
    at: int | str | None = None
    before: int | None = None
    corporation: str | None = None
    every: bool = False
    trains: str | None = None
    lays: Sequence[str] = ()
    station: str | None = None
    fixed: Sequence[str] = ()
    build: bool = False
    time_limit: float | None = None
    picture: Path | None = None
    force: bool = False
