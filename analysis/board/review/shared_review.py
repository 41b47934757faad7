"""The part of a review that all pages share: what was found, and the work on the rest."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from analysis.board.review.kept import Kept, ReviewFiles
from analysis.board.saves import Saves
from analysis.board.shared_game import SharedGame
from analysis.board.timeline import Timeline
from analysis.board.views import Cancelled, GivenUp, Work
from analysis.studies.decisions.cards import ShownReview
from sim.errors import InputError

_SAVE_SECONDS = 5


@dataclass(eq=False)
class Run:
    timeline: Timeline
    percent: int = 0  # the reviewing thread sets it


class SharedReview:
    """Once it is asked for, it follows the game until it is stopped."""

    def __init__(self, game: SharedGame, saves: Saves, path: Path) -> None:
        self.game, self._files = game, ReviewFiles(saves, path, game.timeline)
        self._kept, self.trouble = Kept(), ""
        self.run: Run | None = None
        self._work: dict[str, Any] | None = None  # read when it is first needed
        self._revision = 0
        with self._using_files():
            self._kept = self._files.read(game.timeline)

    @property
    def revision(self) -> object:
        return self._revision, self.run and self.run.percent

    @property
    def is_behind(self) -> bool:
        return self.game.timeline.actions != self._kept.actions

    @property
    def grows(self) -> bool:
        return self._kept.grows

    @property
    def covered(self) -> int:
        """How many of the game's actions have been reviewed."""
        return self.game.timeline.shares(self._kept.actions)

    def found(self) -> ShownReview:
        """Without what rests on moves that have been taken back."""
        review, last = self._kept.review, self.game.timeline.steps[self.covered].number
        if self.covered == len(self._kept.actions):
            return review
        cards = [card for card in review.cards if card.action <= last]
        return ShownReview(cards=cards, basis=review.basis)

    def let_grow(self, grows: bool, trouble: str = "") -> None:
        self.trouble, self.run = trouble, self.run if grows else None
        self._keep(self._kept._replace(grows=grows))

    def next_run(self) -> Run | None:
        """One that has begun is finished first, or quick play would never let any end."""
        is_due = self.is_behind and self.game.timeline.last and not self.game.bots_are_playing
        if self.grows and is_due and not self.run:
            self.run = Run(self.game.timeline)
        return self.run

    def work(self) -> Work:
        run = self.run

        def review(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            if run:
                with contextlib.suppress(GivenUp):
                    yield partial(self._finish, run, self._review(run, cancelled))

        return review

    def _review(self, run: Run, cancelled: Cancelled) -> ShownReview:
        from analysis.board.opinions import find_review

        work, saved = self._work or {}, time.monotonic()
        if not work:
            with self._using_files():
                work = self._files.read_work()
        self._work = work

        def save() -> None:
            with self._using_files():
                self._files.write_work(dict(work))

        def note(_: str, done: int, total: int) -> None:
            nonlocal saved
            if cancelled():
                raise GivenUp
            run.percent = 100 * done // total
            if time.monotonic() - saved > _SAVE_SECONDS:
                saved = time.monotonic()
                save()

        try:
            return find_review(run.timeline, note, work)
        finally:
            save()

    def _finish(self, run: Run, review: ShownReview) -> None:
        self.run = None
        self._keep(Kept(review, run.timeline.actions, True))

    def _keep(self, kept: Kept) -> None:
        self._kept, self._revision = kept, self._revision + 1
        with self._using_files():
            self._files.write(kept)

    @contextlib.contextmanager
    def _using_files(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.trouble = f"The review will not outlast this start. {error}"
