"""Progress on standard error: a bar on a terminal, and in a log a line now and then."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_SECONDS = 15
_DRAW_SECONDS = 0.1
_QUIET_SECONDS = 2.0  # of a search


def tell(news: str) -> None:
    print(news, file=sys.stderr)


class ProgressBar:
    """Call it with a stage's label and how many of its `units` are done, first as it begins.

    Use it in a `with` block, which takes the bar away whatever happens.
    """

    def __init__(self, units: str) -> None:
        self.units = units
        self._bar: Progress | None = None
        self._began = self._shown = time.monotonic()
        self._had: int | None = None  # done before it began, as when a training is resumed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def __call__(self, label: str, done: int, total: int) -> None:
        now, on_terminal = time.monotonic(), sys.stderr.isatty()
        if self._had is None or done <= self._had or done >= total:
            self._clear()
            self._began, self._shown, self._had = now, now, done
        elif now - self._shown > (_DRAW_SECONDS if on_terminal else _LOG_SECONDS):
            self._shown = now
            rate = (done - self._had) / (now - self._began)
            minutes, seconds = divmod(round((total - done) / rate), 60)
            state = f"{done:,}/{total:,} {self.units}, {rate:,.1f} a second"
            state += f", {minutes}:{seconds:02} left"
            if on_terminal:
                self._draw(label, done, total, state)
            else:
                tell(f"{label}: {state}")

    def _draw(self, label: str, done: int, total: int, state: str) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        if self._bar is None:
            self._bar = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TextColumn("{task.fields[state]}", markup=False),
                console=Console(stderr=True, soft_wrap=True),
                transient=True,
                auto_refresh=False,  # its thread would be there when workers are forked
                redirect_stdout=sys.stdout.isatty(),  # answers then go above the bar
            )
            self._bar.add_task(label, total=total, completed=done, state=state)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, state=state, refresh=True)

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


class SearchProgress:
    """Call it with the best revenue so far and the bound. A terminal shows a slow search's.

    Use it in a `with` block, which takes the line away whatever happens.
    """

    def __init__(self, label: str) -> None:
        self.label = label
        self._due = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._draw("")

    def __call__(self, revenue: int, bound: int) -> None:
        if time.monotonic() >= self._due and sys.stderr.isatty():
            self._due = time.monotonic() + _DRAW_SECONDS
            found = f"${revenue:,} so far" if revenue >= 0 else "no connection yet"
            self._draw(f"{self.label}: {found}, at most ${bound:,}. Ctrl-C stops.")

    def _draw(self, line: str) -> None:
        self._width = max(self._width, len(line))
        print(f"\r{line:{self._width}}\r", end="", file=sys.stderr, flush=True)
