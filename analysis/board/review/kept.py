"""A review's files in the board's own folder."""

import contextlib
import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from analysis.board.saves import Saves
from analysis.board.timeline import Timeline
from analysis.studies.decisions.cards import ShownReview
from sim.errors import InputError
from sim.experiments.batches import state_text
from sim.files.writing import write_file

FORMAT_VERSION = 1
_REVIEW, _WORK = ".review.json.gz", ".work.json.gz"


class Kept(NamedTuple):
    review: ShownReview = ShownReview()
    actions: Sequence[str] = ()  # that it covers, as `Timeline.actions` gives them
    grows: bool = False


class ReviewFiles:
    """Those of one game's file. Reading and writing raise InputError or OSError."""

    def __init__(self, saves: Saves, path: Path, timeline: Timeline) -> None:
        start = state_text(timeline.steps[0].game).encode()
        self.saves, self._start = saves, hashlib.sha256(start).hexdigest()[:16]
        self._name = self._read_from = f"{self._start}-{saves.digest(path)}"

    def read(self, timeline: Timeline) -> Kept:
        """A file without a review has that of the same game, longer or shorter: the one that it
        branched off, or last week's download."""
        others = {}
        for path in self.saves.private.glob(f"{self._start}-*{_REVIEW}"):
            with contextlib.suppress(KeyError, TypeError):
                stored, name = _read(path), path.name.removesuffix(_REVIEW)
                kept = Kept(ShownReview.read(stored["review"]), stored["actions"], stored["grows"])
                shared = timeline.shares(kept.actions)
                if name == self._name and (shared or not kept.actions):
                    return kept
                if shared and shared == min(len(kept.actions), timeline.last):
                    others[shared, -len(kept.actions), name] = kept
        if not others:
            return Kept()
        self._read_from = max(others)[-1]
        return others[max(others)]

    def write(self, kept: Kept) -> None:
        self._write(_REVIEW, kept._asdict() | {"review": asdict(kept.review)})

    def read_work(self) -> dict[str, Any]:
        """What has been worked out so far, as `weigh_record` keeps it."""
        return dict(_read(self.saves.private / f"{self._read_from}{_WORK}").get("work", {}))

    def write_work(self, work: dict[str, Any]) -> None:
        self._write(_WORK, {"work": work})

    def _write(self, ending: str, content: dict[str, Any]) -> None:
        path = self.saves.make_private() / f"{self._name}{ending}"
        _read(path)  # a newer release's stays
        text = json.dumps({"format_version": FORMAT_VERSION} | content)
        write_file(path, gzip.compress(text.encode(), 1))


def _read(path: Path) -> dict[str, Any]:
    """Nothing if it is missing or damaged, as a review can be made again."""
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
        if content["format_version"] <= FORMAT_VERSION:
            return dict(content)
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, RecursionError):
        return {}
    raise InputError(f"{path}: was written by a newer Trunkline; upgrade it")
