"""The part of a game that all pages share: its record, its seats and the bots' turns."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from analysis.board.stores import Store
from analysis.board.timeline import Timeline
from analysis.board.views import Cancelled, Notice, Work
from analysis.titles import title_analysis
from sim.bot_seats import PERSON, bot_actions, is_bots_turn
from sim.errors import InputError, unknown
from sim.events import Event
from sim.files.documents import Document
from sim.game import Game
from sim.loading import title_name, title_of

_BOT_SECONDS = 0.4  # of thinking, after which the bots' moves so far are shown
_TIMELINES_KEPT = 20


class LastMove(NamedTuple):
    after: int  # the step before it
    words: str


class SharedGame:
    def __init__(
        self, store: Store, seats: Sequence[str], note_seats: Callable[[list[str]], object] = list
    ) -> None:
        self.store, self.note_seats, document = store, note_seats, store.document
        self.analysis = title_analysis(title_name(document))
        self.is_download = self.analysis.is_download(document)
        self._timelines = [Timeline.of(document)]  # the present one last, after those to undo to
        # Only the title's own bots: a page must not be able to run a file.
        self.bots, self.opponent = list(title_of(document).bots), title_of(document).styles[0]
        count = len(self.game.players)
        is_known = len(seats) == count and set(seats) <= {PERSON, *self.bots}
        self.seats = list(seats) if is_known else [PERSON] * count
        self.is_paused, self.revision = False, 0

    @property
    def timeline(self) -> Timeline:
        return self._timelines[-1]

    @property
    def game(self) -> Game:
        return self.timeline.steps[-1].game

    @property
    def goes_on(self) -> bool:
        """Whether moves can be added to the file."""
        return not (self.game.is_over or self.is_download or self.timeline.fault)

    @property
    def waits_for_bots(self) -> bool:
        return self.goes_on and is_bots_turn(self.game, self.seats)

    @property
    def bots_are_playing(self) -> bool:
        return self.waits_for_bots and not self.is_paused

    def play(self, actions: Sequence[str], page: str | None, words: str = "") -> None:
        timeline = self.timeline.with_actions(actions)
        self.store.save(timeline.document.content, page, words)
        self._turn_to(timeline, is_paused=False)

    def reverse(self, page: str, way: str) -> Notice:
        said = self.store.reverse(page, way, _only_if_unchanged)
        self._follow_store()
        return said

    def last_move(self) -> LastMove | None:
        """The last in which a person had a say, as in an auction that a bot opened."""
        steps = self.timeline.steps
        if self.timeline.fault:
            return LastMove(self.timeline.last, "the actions that cannot be played")
        for index in range(self.timeline.last, 0, -1) if PERSON in self.seats else ():
            before, step = steps[index - 1].game, steps[index]
            if any(not is_bots_turn(game, self.seats) for game, _ in before.decisions(step.words)):
                return LastMove(index - 1, move_words(step.events))
        return None

    def take_back(self, page: str) -> Notice:
        if not (move := self.last_move()):
            raise InputError("There is no move to take back.")
        self.store.go_back_to(self.timeline.content_at(move.after), page, move.words)
        self._follow_store()
        return Notice(f"Took back “{move.words}”.", "redo")

    def seat(self, seat: int, name: str) -> None:
        if name not in (PERSON, *self.bots):
            raise InputError(unknown("bot", name, [PERSON, *self.bots]))
        seats = [name if number == seat else old for number, old in enumerate(self.seats)]
        self.note_seats(seats)
        self.seats = seats
        self.pause(False)

    def pause(self, is_paused: bool) -> None:
        self.is_paused, self.revision = is_paused, self.revision + 1

    def bots_work(self) -> Work:
        game, seats, played = self.game, self.seats, self.timeline.last
        are_playing = self.bots_are_playing

        def let_bots_play(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            actions, started = [], time.monotonic()
            for action in bot_actions(game, seats, played) if are_playing else ():
                actions.append(action)
                if cancelled() or time.monotonic() - started > _BOT_SECONDS:
                    break
            if actions:
                yield partial(self.play, actions, None)

        return let_bots_play

    def _follow_store(self) -> None:
        document = self.store.document
        known = (each for each in self._timelines if each.document.content == document.content)
        # Paused, or a bot would at once play again what was taken back.
        self._turn_to(next(known, None) or Timeline.of(document), is_paused=True)

    def _turn_to(self, timeline: Timeline, is_paused: bool) -> None:
        self._timelines = [*self._timelines[-_TIMELINES_KEPT:], timeline]
        self.pause(is_paused)


def move_words(events: Sequence[Event]) -> str:
    """What was done, without all that followed."""
    deeds = [event for event in events if event.player] or events[:1]
    return " ".join(event.text for event in deeds).removesuffix(".")


def _only_if_unchanged(start: Document, end: Document, now: Document) -> dict[str, Any]:
    if start.content != now.content:
        raise InputError("Another page has played on since, and must take its move back first.")
    return end.content
