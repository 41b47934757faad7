"""A view's slow work, away from the thread that answers taps."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from analysis.board.views import Work
from sim.errors import InputError


class Search:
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
