"""A game of any title: stepping through it, playing on, branching off, and the bots' turns."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from analysis.board import game_blocks
from analysis.board.coach import Coach
from analysis.board.saves import Saves
from analysis.board.stores import FileStore
from analysis.board.timeline import Timeline
from analysis.board.views import (
    Cancelled,
    Menu,
    Moment,
    NewFile,
    Outcome,
    Page,
    Play,
    View,
    Work,
    argument,
    texts,
)
from analysis.board.widgets import Block, Button, Buttons, Command, Entry, Text, do
from analysis.titles import title_analysis
from sim.bot_seats import PERSON, bot_actions, is_bots_turn
from sim.errors import InputError, unknown
from sim.loading import title_name, title_of

_BOT_SECONDS = 0.4  # of thinking, after which the bots' moves so far are shown
_TIMELINES_KEPT = 20


class GameView(View):
    def __init__(self, store: FileStore, saves: Saves) -> None:
        self.store, self.saves, document = store, saves, store.document
        self.analysis = title_analysis(title_name(document))
        self.is_download = self.analysis.is_download(document)
        self.title_view = self.analysis.moment_view()
        self.timelines = [Timeline.of(document)]  # the present one last, after those to undo to
        # Only the title's own bots: a page must not be able to run a file.
        self.bots = list(title_of(document).bots)
        seats, count = saves.seats(store.path), len(self.timeline.steps[0].game.players)
        is_known = len(seats) == count and set(seats) <= {PERSON, *self.bots}
        self.seats = seats if is_known else [PERSON] * count
        self.is_paused, self.coach = False, Coach(self.timeline)
        self._go(self.timeline.last)

    @property
    def timeline(self) -> Timeline:
        return self.timelines[-1]

    @property
    def is_live(self) -> bool:
        """Whether a move made now goes into the file."""
        is_at_end = self.index == self.timeline.last and not self.game.is_over
        return is_at_end and not self.is_download and not self.timeline.fault

    @property
    def is_playing(self) -> bool:
        return self.is_live and not is_bots_turn(self.game, self.seats)

    @property
    def bots_are_playing(self) -> bool:
        return self.is_live and not self.is_playing and not self.is_paused

    def busy_with(self) -> str:
        if self.bots_are_playing:
            return "The bots are playing…"
        return self.coach.busy_with(self.index) or super().busy_with()

    def _go(self, index: int) -> None:
        steps = self.timeline.steps
        self.index = min(max(index, 0), self.timeline.last)
        self.game = steps[self.index].game
        if self.coach.timeline is not self.timeline:
            self.coach = Coach(self.timeline)
        self.title_view.turn_to(Moment(self.game, steps[-1].game, self.is_playing))
        self.revision += 1
        self.turned = time.time_ns()

    def command(self, command: Command) -> Outcome:
        match argument(command, "do", str):
            case "step":
                self._go(self.index + argument(command, "by", int))
            case "step round":
                self._step_round(argument(command, "by", int))
            case "go":
                number = argument(command, "number", int)
                self._go(sum(step.number <= number for step in self.timeline.steps) - 1)
            case "play":
                self._play_for_person(command, _actions(command))
            case "undo" | "redo" as way:
                self._undo() if way == "undo" else self._redo()
            case "seat":
                self._seat(argument(command, "seat", int), argument(command, "bot", str))
            case "pause":
                self.is_paused = argument(command, "on", bool)
                self.revision += 1
            case "advise" if not self.game.is_over:
                self.coach.asked, self.revision = self.index, self.revision + 1
            case "review":
                self.coach.wants_review, self.revision = True, self.revision + 1
            case "branch":
                return self._branch()
            case _:
                before, outcome = self.title_view.revision, self.title_view.command(command)
                self.revision += self.title_view.revision - before
                if not isinstance(outcome, Play):
                    return outcome
                self._play_for_person(command, outcome.actions)
        return None

    def _step_round(self, by: int) -> None:
        starts = [*self.timeline.round_starts().values(), self.timeline.last]
        if by < 0:
            self._go(max((start for start in starts if start < self.index), default=0))
        else:
            self._go(min((start for start in starts if start > self.index), default=self.index))

    def _play_for_person(self, command: Command, actions: Sequence[str]) -> None:
        if command.get("seen") != str(self.turned):
            raise InputError("The game had moved on, so that was not played. Look again.")
        if not self.is_playing:
            raise InputError("No person is to act here. Branch off to play from this moment.")
        trial = self.game.copy()
        for action in actions:
            trial.apply(action)  # for a message without the file's name
        self._play(actions, by_person=True)

    def _play(self, actions: Sequence[str], by_person: bool) -> None:
        timeline = self.timeline.with_actions(actions)
        self.store.save(timeline.document.content, is_step=by_person or self.store.can_redo)
        self.timelines = [*self.timelines[-_TIMELINES_KEPT:], timeline]
        self.is_paused = False
        self._go(timeline.last)

    def _last_by_person(self) -> int | None:
        steps = reversed(list(enumerate(self.timeline.steps)))
        seated = zip(self.game.players, self.seats, strict=True)
        people = [player for player, name in seated if name == PERSON]
        return next(
            (n for n, step in steps if step.decision and step.decision.player in people), None
        )

    def _undo(self) -> None:
        if self.is_download:
            raise InputError("A download is never changed. Branch off to try something else.")
        if self.store.can_undo:
            self.store.undo()
        elif self.timeline.fault:
            self.store.go_back_to(self.timeline.content_at(self.timeline.last))
        elif index := self._last_by_person():
            self.store.go_back_to(self.timeline.content_at(index - 1))
        self._follow_store()

    def _redo(self) -> None:
        self.store.redo()
        self._follow_store()

    def _follow_store(self) -> None:
        document = self.store.document
        known = (each for each in self.timelines if each.document.content == document.content)
        self.timelines.append(next(known, None) or Timeline.of(document))
        self.is_paused = True  # or a bot would at once play again what was taken back
        self._go(self.timeline.last)

    def _seat(self, seat: int, name: str) -> None:
        if name not in (PERSON, *self.bots):
            raise InputError(unknown("bot", name, [PERSON, *self.bots]))
        seats = [name if number == seat else old for number, old in enumerate(self.seats)]
        self.saves.note_seats(self.store.path, seats)
        self.seats, self.is_paused = seats, False
        self._go(self.index)

    def _branch(self) -> NewFile:
        content = (
            self.game.to_content() if self.is_download else self.timeline.content_at(self.index)
        )
        stem = Path(self.store.path.name.removesuffix(".gz")).stem[:24]
        return NewFile(
            f"{stem}-from-{self.timeline.steps[self.index].number}.toml", content, self.seats
        )

    def work(self) -> Work:
        title_work, game, seats, played = self.title_view.work(), self.game, self.seats, self.index
        if not self.bots_are_playing:
            coach_work = self.coach.work(self.index)
            return lambda cancelled: chain(title_work(cancelled), coach_work(cancelled))

        def let_bots_play(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            yield from title_work(cancelled)
            actions, started = [], time.monotonic()
            for action in bot_actions(game, seats, played):
                actions.append(action)
                if cancelled() or time.monotonic() - started > _BOT_SECONDS:
                    break
            yield partial(self._play, actions, by_person=False)

        return let_bots_play

    def menu(self, hex_id: str, memo: object) -> Menu:
        return self.title_view.menu(hex_id, memo)

    def page(self) -> Page:
        page, timeline = self.title_view.page(), self.timeline
        page.title += f", {self.game.round}"
        page.moment = str(self.turned)
        # Above the prompt, whose length would move the buttons from under a finger.
        stepping = game_blocks.stepping(timeline, self.index)
        page.headline = [*stepping * (not self.is_live), Text(self.game.prompt(), "headline")]
        page.tabs["Move"] = [*self._standing(), *page.tabs["Move"]]
        if self.is_playing:
            play = Button("Play", do("play", actions=[]))
            page.tabs["Move"].append(Entry("Or type an action", "pass", [play]))
        page.tabs["Move"] += [Text(each, "warning") for each in timeline.warnings]
        if threats := game_blocks.threats(self.analysis.threats(self.game)):
            page.tabs["Threats"] = threats
        if advice := self.coach.blocks(self.index, self.is_playing):
            page.tabs["Advice"] = advice
        page.tabs["Log"] = [
            *stepping * self.is_live,
            game_blocks.log(timeline, self.index, self.title_view.told),
        ]
        if self.is_download:
            page.saving = f"Read only: {self.store.path.name}"
        else:
            page.tabs["Seats"] = game_blocks.seats(self.game.players, self.seats, self.bots)
            page.can_undo = self.store.can_undo or bool(timeline.fault or self._last_by_person())
            page.can_redo = self.store.can_redo
        return page

    def _standing(self) -> Iterator[Block]:
        """What has just happened, and how to go on where no move is offered."""
        if self.timeline.fault:
            yield Text(f"The record ends early. {self.timeline.fault}", "warning")
        yield game_blocks.latest(self.timeline, self.index, self.title_view.told)
        if not self.is_live:
            if not self.game.is_over:
                note = "play on from here, in a new file"
                yield Buttons([Button("Branch off", do("branch"), note)], style="list")
        elif not self.is_playing:
            label = "Let the bots play" if self.is_paused else "Stop the bots"
            yield Buttons([Button(label, do("pause", on=not self.is_paused))])


def _actions(command: Command) -> list[str]:
    actions = [argument(command, "text", str)] if "text" in command else texts(command, "actions")
    if not actions:
        raise InputError("actions: none is given")
    if "price" in command:
        actions[-1] += f" {argument(command, 'price', int)}"
    return actions
