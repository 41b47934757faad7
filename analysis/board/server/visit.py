"""All that belongs to one page: its views of the open file, their search, and its screen."""

import secrets
import time

from analysis.board.server.broadcast import Broadcast
from analysis.board.server.searching import Searcher
from analysis.board.views import Notice, Page, View

_PATIENCE = 0.06  # seconds for which a new screen waits, to have the search's answer on it
_ASLEEP_AFTER = 30  # seconds without a request


class Visit:
    def __init__(self, page: str, searcher: Searcher, broadcast: Broadcast) -> None:
        self.page, self.searcher, self.broadcast = page, searcher, broadcast
        self.views: list[View] = []  # the file's own, and perhaps a what-if on top of it
        self.opened = ""  # comes back with each command, so that one for another view is refused
        self.notice: Notice | None = None
        self.tap = ""  # the last one that was carried out
        self.heard, self.is_behind = time.monotonic(), True

    @property
    def is_asleep(self) -> bool:
        return time.monotonic() - self.heard > _ASLEEP_AFTER

    @property
    def view(self) -> View:
        return self.views[-1]

    def show(self, views: list[View]) -> None:
        self.views, self.opened = views, secrets.token_hex(6)

    def follow(self) -> None:
        for view in self.views:
            view.follow()

    def _ask(self, patience: float) -> None:
        self.follow()
        self.searcher.ask((self.view, self.view.revision), self.view.work, patience)

    def drawn(self) -> tuple[Page, str, str]:
        """Asks the view's new question, if it has one. Gives the page, its status and a failure."""
        self._ask(_PATIENCE)
        failure = self.searcher.take_findings()
        self._ask(0)  # a finding may be a bot's move
        return self.view.page(), "" if self.searcher.is_done else self.view.busy_with(), failure
