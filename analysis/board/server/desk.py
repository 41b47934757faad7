"""The open file and the pages that show it. One thread does everything to them."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from analysis.board import new_files
from analysis.board.game_view import BOTS_PLAYING
from analysis.board.review.reviewed_view import ReviewedView
from analysis.board.review.shared_review import SharedReview
from analysis.board.saves import Saves
from analysis.board.server.broadcast import Broadcast
from analysis.board.server.searching import Searcher
from analysis.board.server.threads import Threads
from analysis.board.server.visit import Visit
from analysis.board.shared_game import SharedGame
from analysis.board.stores import FileStore
from analysis.board.views import Back, Menu, NewFile, Notice, Outcome, View, argument
from analysis.board.widgets import Command
from analysis.titles import title_analysis
from sim.errors import InputError
from sim.files.documents import refuse_site_address, stored_bytes, write_document
from sim.files.writing import expanded, write_file
from sim.loading import is_game, title_name

Result = TypeVar("Result")

_WATCH_SECONDS = 0.5
_SEARCH_THREADS = 8  # so that one page's long search, or a compile, holds up no other page
_MOST_VISITS = 40


class Desk:
    store: FileStore
    game: SharedGame | None  # None for a position
    review: SharedReview | None  # likewise

    def __init__(self, file: Path | None, saves: Saves) -> None:
        """Raises InputError for a file that cannot be opened."""
        self.saves, self.given = saves, file and expanded(file).absolute()
        self.on_open: Callable[[Path], None] = lambda _: None
        self.is_still_working = False  # after `close`, in a compile that nothing can stop
        self._closed, self._lock = threading.Event(), threading.Lock()
        self._visits: dict[str, Visit] = {}  # changed only under the lock
        self._compiling: list[str] = []
        self._unreadable: bytes | None = None  # what the file holds, if that cannot be opened
        self._trouble = ""  # stays on every page
        self._greeting: Notice | None = None
        self._open_first(file)
        self._own_thread, self._search_threads = Threads(1), Threads(_SEARCH_THREADS)
        self._bots = Searcher(self._search_threads, lambda: self._soon(self._hear_bots))
        self._reviewer = Searcher(self._search_threads, lambda: self._soon(self._hear_review))
        self._review_shown: object = None

    def _open_first(self, file: Path | None) -> None:
        if self.given:
            if str(file) == "-":
                raise InputError("board saves every change, so it needs a file of its own")
            refuse_site_address(str(file))
            if not self.given.exists():
                write_document(self.given, new_files.new_position().content)
            return self._open(self.given)
        if last := self.saves.last_opened:
            try:
                return self._open(last)
            except InputError as error:
                cause = f"The last file cannot be opened, so this is a new one. {error}"
                self._greeting = Notice(cause)
        return self._open_new(self._written(new_files.new_position()))

    def start(self) -> None:
        self._soon(self._spread)
        threading.Thread(target=self._watch, daemon=True).start()

    def hang_up(self) -> None:
        """Ends every page's waiting request."""
        self._closed.set()
        for visit in self._everyone():
            visit.broadcast.close()

    def close(self) -> None:
        self.hang_up()
        for searcher in (self._bots, self._reviewer, *(each.searcher for each in self._everyone())):
            searcher.cancel()
        ended = [self._own_thread.close(1), self._search_threads.close(0.2)]
        self.is_still_working = not all(ended)
        if not self.is_still_working:
            self.store.history.close()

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

    def visit(self, page: str) -> Visit:
        """For any thread, at each of a page's requests."""
        with self._lock:
            if not (visit := self._visits.get(page)):
                if len(self._visits) == _MOST_VISITS:
                    oldest = min(self._visits.values(), key=lambda each: each.heard)
                    self._soon(self._visits.pop(oldest.page).searcher.cancel)
                searcher = Searcher(self._search_threads, partial(self._tell_news, page))
                visit = self._visits[page] = Visit(page, searcher, Broadcast(self._compiling))
                visit.notice = self._greeting
        visit.heard = time.monotonic()
        if self._closed.is_set():
            visit.broadcast.close()
        elif visit.is_behind:
            self._soon(partial(self._catch_up, visit))
        return visit

    def hear_of_compile(self, label: str, is_over: bool) -> None:
        """For any thread, as the desk's own may be the one that waits."""
        with self._lock:
            others = [each for each in self._compiling if each != label]
            self._compiling[:] = others if is_over else [*others, label]
        for visit in self._everyone():
            visit.broadcast.wake()

    def _everyone(self) -> list[Visit]:
        with self._lock:
            return list(self._visits.values())

    def menu(self, visit: Visit, request: Command) -> Menu:
        self._seat(visit)
        return visit.view.menu(argument(request, "hex", str), request.get("memo"))

    def log(self, visit: Visit) -> list[tuple[int, str, str]]:
        self._seat(visit)
        return [(event.action, event.kind, event.line) for event in visit.view.log()]

    def command(self, visit: Visit, tap: str, command: Command) -> None:
        if tap and tap == visit.tap:  # a browser repeats a request whose connection broke
            return
        self._look_at_file()
        self._seat(visit)
        if command.get("opened") != visit.opened:
            raise InputError("Another file or view had been opened, so that was not done.")
        self._carry_out(visit, tap, lambda: self._outcome(visit, command))

    def upload(self, visit: Visit, tap: str, name: str, data: bytes) -> None:
        def adopt() -> None:
            write_file(path := self.saves.new_path(name), data)
            self._open_new(path)

        self._carry_out(visit, tap, adopt)

    def _carry_out(self, visit: Visit, tap: str, deed: Callable[[], Outcome]) -> None:
        store, before = self.store, self._shared()
        try:
            visit.notice = self._take(visit, deed())
        except (InputError, OSError):
            if self._shared() != before:
                self._spread()
            raise
        if warnings := " ".join(map(str, self.store.warnings)):
            text = f"{visit.notice.text} {warnings}" if visit.notice else warnings
            visit.notice = Notice(text, "undo")
            self.store.warnings.clear()
        has_changed = self._shared() != before
        self._seat(visit)
        visit.tap = tap or visit.tap
        self.store.note(lambda history: history.note_tap(visit.page, visit.tap))
        if self.store is not store:
            self._tell(f"Another page opened {self.store.path.name}.", but=visit)
        elif visit.notice and visit.notice.reverse and has_changed:
            self._tell(f"On another page: {visit.notice.text}", but=visit)
        elif self.game and has_changed:
            self._tell("", but=visit)  # a note on an earlier move would pass for one on this
        if has_changed:
            self._spread(but=visit)
        self._hear_review(but=visit)
        self._refresh(visit)

    def _shared(self) -> object:
        """Changes with anything that every page shows."""
        store = self.store
        return store, store.revision, store.has_failed, self.game and self.game.revision

    def _outcome(self, visit: Visit, command: Command) -> Outcome:
        match command.get("do"):
            case "new position":
                return new_files.new_position()
            case "new game":
                return new_files.new_table_game(command)
            case "practise":
                return new_files.new_practice(command)
            case "copy":
                write_file(
                    path := self.saves.new_path(self.store.path.name, "copy"), self.store.data
                )
                self.saves.note_seats(path, self.game.seats if self.game else ())
                return self._copied(path)
            case "open":
                name = argument(command, "name", str)
                self._open(self.given if self.given and not name else self.saves.named(name))
                return None
        return visit.view.command(command)

    def _take(self, visit: Visit, outcome: Outcome) -> Notice | None:
        match outcome:
            case NewFile():
                self._open_new(self._written(outcome))
            case View():
                visit.show([*visit.views, outcome])
            case Back(notice, copy):
                notice = self._copied(self._written(copy)) if copy else notice
                visit.show(visit.views[:-1])
                return notice
            case Notice():
                return outcome
        return None

    def _copied(self, path: Path) -> Notice:
        self._spread()  # for the list of files
        return Notice(
            f"Saved as {path.name}, under Files. You are still in {self.store.path.name}."
        )

    def _written(self, file: NewFile) -> Path:
        write_document(path := self.saves.new_path(file.name), file.content)
        self.saves.note_seats(path, file.seats)
        return path

    def _open_new(self, path: Path) -> None:
        try:
            self._open(path)
        except InputError as error:
            path.unlink()
            raise InputError(str(error).replace(str(path), path.name)) from None

    def _open(self, path: Path) -> None:
        store, old = FileStore(path), getattr(self, "store", None)
        analysis = title_analysis(title_name(store.document))
        is_position = not is_game(store.document) and analysis.position_view(store, "")
        seats, note_seats = self.saves.seats(path), partial(self.saves.note_seats, path)
        game = None if is_position else SharedGame(store, seats, note_seats)
        self.saves.note_opened(path)
        self._unreadable, self._trouble = None, ""
        if old and old.path == path and not (game or self.game):
            return old.take_over(store)
        if old:
            old.history.close()
        if not (game and game.is_download):
            store.keep_history_in(partial(self.saves.history_path, path))
        self.store, self.game = store, game
        self.review = SharedReview(game, self.saves, path) if game else None
        for visit in self._everyone():
            visit.views = []
        return self.on_open(path)

    def _seat(self, visit: Visit) -> None:
        """Gives a page its view of the open file, as that now stands."""
        if visit.views:
            return visit.follow()
        is_alone = len(self._visits) == 1
        self.store.note(lambda history: history.welcome(visit.page, is_alone))
        visit.tap = visit.tap or self.store.history.last_tap(visit.page)
        if self.review:
            return visit.show([ReviewedView(self.review, visit.page)])
        view = title_analysis(title_name(self.store.document)).position_view(self.store, visit.page)
        assert view
        return visit.show([view])

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            self._soon(self._look_at_file).result()
            self._soon(self._hear_review)

    def _look_at_file(self) -> None:
        data, name = stored_bytes(self.store.path), self.store.path.name
        if data == (self.store.data if self._unreadable is None else self._unreadable):
            return
        try:
            self._open(self.store.path)
            self._tell(f"{name} was changed from outside, and has been read again.")
        except InputError as error:
            self._unreadable = data
            self._trouble = f"{name} was changed from outside. Nothing is saved until it can be "
            self._trouble += f"read; Files can save a copy of what you see. {error}"
        self._spread()

    def _tell(self, text: str, but: Visit | None = None) -> None:
        for visit in self._everyone():
            if visit is not but:
                visit.notice = Notice(text) if text else None

    def _spread(self, but: Visit | None = None) -> None:
        """After a change that all pages share. One that is asleep catches up when it wakes."""
        if self.game and self.review:
            self._bots.ask((self.game, self.game.revision), self.game.bots_work)
            self._reviewer.ask(self.review.next_run(), self.review.work)
            self._review_shown = self.review.revision
        else:
            self._bots.cancel()
            self._reviewer.cancel()
        for visit in self._everyone():
            visit.is_behind = True
            if visit.is_asleep:
                visit.searcher.cancel()
            elif visit is not but:
                self._soon(partial(self._catch_up, visit))

    def _hear_bots(self) -> None:
        if not (self.game and self._bots.has_news):
            return
        before = self._shared()
        try:
            failure = self._bots.take_findings()
        except (InputError, OSError) as error:
            failure = str(error)
        if failure:
            self.game.pause(True)
            self._tell(f"The bots have stopped. {failure}")
        if self._shared() != before:
            self._spread()

    def _hear_review(self, but: Visit | None = None) -> None:
        if self.review:
            if failure := self._reviewer.take_findings():
                self.review.let_grow(False, f"The review has stopped. {failure}")
            if self.review.revision != self._review_shown:
                self._spread(but)

    def _tell_news(self, page: str) -> None:
        def hear() -> None:
            if (visit := self._visits.get(page)) and visit.searcher.has_news:
                self._refresh(visit)

        self._soon(hear)

    def _catch_up(self, visit: Visit) -> None:
        if visit.is_behind:
            self._refresh(visit)

    def _refresh(self, visit: Visit) -> None:
        self._seat(visit)
        (page, status, failure), path = visit.drawn(), self.store.path
        if self._unreadable is not None:
            page.unsaved = f"Not saving: {path.name} cannot be read"
        elif not (page.saving or page.unsaved) and (
            self.store.has_failed or not os.access(path, os.W_OK)
        ):
            page.unsaved = f"Not saving: {path.name} cannot be written"
        page.saving = page.unsaved or page.saving or f"Saved in {path.name}"
        if self.game and self.game.bots_are_playing:
            status = BOTS_PLAYING
        fields = {
            "file": path.name,
            "opened": visit.opened,
            "resume": [command for view in visit.views for command in view.resume()],
            "tap": visit.tap,
            "notice": visit.notice,
            "trouble": self._trouble or failure,
            "page": page,
            "files": list(new_files.file_blocks(self.saves, self.given, path)),
        }
        visit.broadcast.publish(fields, status)
        visit.is_behind = False
