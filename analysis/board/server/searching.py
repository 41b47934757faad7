"""Slow work, away from the thread that answers taps."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from analysis.board.server.threads import Threads
from analysis.board.views import Work
from sim.errors import InputError


class _Search:
    def __init__(self, work: Work, on_news: Callable[[], object]) -> None:
        self.work, self.on_news = work, on_news
        self.cancelled, self.ended = threading.Event(), threading.Event()
        self.findings: deque[Callable[[], None]] = deque()
        self.failure = ""

    def run(self) -> None:
        try:
            for finding in () if self.cancelled.is_set() else self.work(self.cancelled.is_set):
                if self.cancelled.is_set():
                    break
                self.findings.append(finding)
                self.on_news()
        except InputError as error:
            self.failure = str(error)
        except Exception as error:
            if not self.cancelled.is_set():
                logging.getLogger(__name__).exception("A search failed.")
                self.failure = f"The search failed: {error}"
        self.ended.set()
        if not self.cancelled.is_set():
            self.on_news()


class Searcher:
    """Works on one question at a time. Only `on_news` is called from another thread."""

    def __init__(self, threads: Threads, on_news: Callable[[], object]) -> None:
        self.threads, self.on_news = threads, on_news
        self.is_done = True  # as far as its findings have been taken
        self._question: object = None
        self._search: _Search | None = None

    def ask(self, question: object, work: Callable[[], Work], patience: float = 0) -> None:
        """A new question cancels the old one, and is waited for so many seconds."""
        if question != self._question:
            self.cancel()
            self._question, self._search = question, _Search(work(), self.on_news)
            self.is_done = False
            self.threads.submit(self._search.run)
            self._search.ended.wait(patience)

    @property
    def has_news(self) -> bool:
        search = self._search
        return bool(search and (search.findings or search.ended.is_set() != self.is_done))

    def take_findings(self) -> str:
        """Gives the cause if the search has failed."""
        if not (search := self._search):
            return ""
        self.is_done = search.ended.is_set()
        while search.findings:
            search.findings.popleft()()
        return search.failure

    def cancel(self) -> None:
        if self._search:
            self._search.cancelled.set()
        self._question = self._search = None
        self.is_done = True
