"""What is open, shared by every page. One thread does everything to it, so nothing needs a lock."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from analysis.board import new_files
from analysis.board.game_view import GameView
from analysis.board.saves import Saves
from analysis.board.server.broadcast import Broadcast
from analysis.board.server.searching import Search
from analysis.board.server.threads import Threads
from analysis.board.stores import FileStore
from analysis.board.views import Back, NewFile, Outcome, View, argument
from analysis.board.widgets import Command, Text
from analysis.titles import title_analysis
from sim.errors import InputError
from sim.files.documents import stored_bytes, write_document
from sim.files.writing import expanded, write_file
from sim.loading import is_game, title_name

Result = TypeVar("Result")

_PATIENCE = 0.06  # seconds for which a new screen waits, to have the search's answer on it
_WATCH_SECONDS = 0.5
_SEARCH_THREADS = 3  # one can be held up by a compile, and one can still be giving up


class Desk:
    def __init__(self, file: Path | None, saves: Saves) -> None:
        """Raises InputError for a file that cannot be opened."""
        self.saves, self.given = saves, file and expanded(file).absolute()
        self.broadcast, self._closed = Broadcast(), threading.Event()
        self.opened, self.notice = 0, ""
        self.is_still_working = False  # after `close`, in a compile that nothing can stop
        self._views: list[View] = []  # the file's own, and perhaps a what-if on top of it
        self._was_ended = False  # whether the screen shows the search as over
        self._search: Search | None = None
        self._searched: tuple[View, int] | None = None
        self._unreadable: bytes | None = None  # what the file holds, if that cannot be opened
        self._open_first(file)
        self._own_thread, self._search_threads = Threads(1), Threads(_SEARCH_THREADS)

    def _open_first(self, file: Path | None) -> None:
        if self.given:
            if str(file) == "-":
                raise InputError("board saves every change, so it needs a file of its own")
            if not self.given.exists():
                write_document(self.given, new_files.new_position().content)
            return self._open(self.given)
        if last := self.saves.last_opened:
            try:
                return self._open(last)
            except InputError as error:
                self._take(new_files.new_position())
                self.notice = f"The last file cannot be opened, so this is a new one. {error}"
                return None
        return self._take(new_files.new_position())

    def start(self) -> None:
        self._refresh()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self._search:
            self._search.cancelled.set()
        ended = [self._own_thread.close(1), self._search_threads.close(0.2)]
        self.is_still_working = not all(ended)

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        return self._own_thread.submit(task)

    def _soon(self, task: Callable[[], None]) -> Future[None]:
        """For a task that no request waits for, and whose failure nobody would hear of."""

        def logged() -> None:
            try:
                task()
            except Exception:
                logging.getLogger(__name__).exception("The page could not be brought up to date.")

        return self.submit(logged)

    @property
    def view(self) -> View:
        return self._views[-1]

    def command(self, command: Command) -> None:
        self._look_at_file()
        if command.get("opened") != self.opened:
            raise InputError("Another file or view had been opened, so that was not done.")
        self._take(self._outcome(command))
        if self._unreadable is None:
            self.notice = " ".join(map(str, self.store.warnings))
            self.store.warnings.clear()
        self._refresh()

    def _outcome(self, command: Command) -> Outcome:
        match command.get("do"):
            case "new position":
                return new_files.new_position()
            case "new game":
                return new_files.new_table_game(command)
            case "practise":
                return new_files.new_practice(command)
            case "copy":
                self._adopt(self.store.path.name, self.store.data)
            case "open":
                name = argument(command, "name", str)
                self._open(self.given if self.given and not name else self.saves.named(name))
            case _:
                return self.view.command(command)
        return None

    def upload(self, name: str, data: bytes) -> None:
        self._adopt(name, data)
        self._refresh()

    def _adopt(self, name: str, data: bytes) -> None:
        path = self.saves.new_path(name)
        write_file(path, data)
        self._open_new(path)

    def _open_new(self, path: Path) -> None:
        try:
            self._open(path)
        except InputError as error:
            path.unlink()
            raise InputError(str(error).replace(str(path), path.name)) from None

    def _take(self, outcome: Outcome) -> None:
        if isinstance(outcome, NewFile):
            path = self.saves.new_path(outcome.name)
            write_document(path, outcome.content)
            self.saves.note_seats(path, outcome.seats)
            self._open_new(path)
        elif isinstance(outcome, View | Back):
            self._views = [*self._views, outcome] if isinstance(outcome, View) else self._views[:-1]
            self.opened += 1

    def _open(self, path: Path) -> None:
        store = FileStore(path)
        analysis = title_analysis(title_name(store.document))
        view = None if is_game(store.document) else analysis.position_view(store)
        self._views = [view or GameView(store, self.saves)]
        self.store, self._unreadable, self.notice = store, None, ""
        self.opened += 1
        self.saves.note_opened(path)

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            self._soon(self._look_at_file).result()

    def _look_at_file(self) -> None:
        data, name = stored_bytes(self.store.path), self.store.path.name
        if data == (self.store.data if self._unreadable is None else self._unreadable):
            return
        try:
            self._open(self.store.path)
            self.notice = f"{name} was changed from outside, and has been read again."
        except InputError as error:
            self._unreadable = data
            self.notice = f"{name} was changed from outside. Nothing is saved until it can be "
            self.notice += f"read; Files can save a copy of what you see. {error}"
        self._refresh()

    def _refresh(self) -> None:
        """Ask the view's new question, if it has one, and publish what is known."""
        if self._searched != (self.view, self.view.revision):
            if self._search:
                self._search.cancelled.set()
            self._searched = self.view, self.view.revision
            self._search = Search(self.view.work(), lambda: self._soon(self._hear_news))
            self._search_threads.submit(self._search.run)
            self._search.ended.wait(_PATIENCE)
        assert self._search
        self._was_ended = self._search.ended.is_set()
        try:
            while self._search.findings:
                self._search.findings.popleft()()
        except (InputError, OSError) as error:
            self.notice = str(error)
        if self._searched != (self.view, self.view.revision):  # a bot has moved
            self._search.cancelled.set()
            self._was_ended = False
            self._soon(self._refresh)
        self._publish(self._search.failure)

    def _hear_news(self) -> None:
        search = self._search
        if search and (search.findings or search.ended.is_set() != self._was_ended):
            self._refresh()

    def _publish(self, failure: str) -> None:
        page, path = self.view.page(), self.store.path
        page.saving = page.saving or f"Saved in {path.name}"
        page.headline += [Text(each, "warning") for each in (self.notice, failure) if each]
        files = list(new_files.file_blocks(self.saves, self.given, path))
        status = "" if self._was_ended else self.view.busy_with()
        self.broadcast.publish({"opened": self.opened, "page": page, "files": files}, status)
