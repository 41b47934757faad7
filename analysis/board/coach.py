"""The bot's opinions on a game's page: advice at any moment, and the mistakes of the record."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from analysis.board.timeline import Timeline
from analysis.board.views import Cancelled, Work
from analysis.board.widgets import Block, Button, Buttons, Text, do
from sim.experiments.batches import Scenario
from sim.experiments.workers import ThisProcess
from sim.loading import title_of
from sim.turns import turn_played

if TYPE_CHECKING:
    from analysis.studies.decisions.lessons import DecisionReview, JudgedTurn
    from analysis.studies.findings import Findings

ADVICE_SECONDS = 5.0
_ACTIONS_SHOWN = 5


class _GivenUp(Exception):
    """The page has moved on. What is done so far is kept for the next try."""


class Coach:
    """For one record. Nothing is worked out until the player asks."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.title = timeline, title_of(timeline.document)
        self.asked: int | None = None  # the step at which advice is wanted
        self.advice: dict[int, Findings] = {}
        self.wants_review = False
        self.review: DecisionReview | None = None
        self._done: dict[str, Any] = {}

    def busy_with(self, index: int) -> str:
        if self.asked == index and index not in self.advice:
            return "Weighing the moves…"
        return "Reviewing the decisions…" if self.wants_review and not self.review else ""

    def work(self, index: int) -> Work:
        wants_advice = self.asked == index and index not in self.advice
        wants_review = self.wants_review and not self.review

        def think(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            if wants_advice:
                yield partial(self.advice.__setitem__, index, self._advise(index))
            if wants_review:
                with contextlib.suppress(_GivenUp):
                    yield partial(setattr, self, "review", self._review(cancelled))

        return think

    def _table(self) -> tuple[Scenario, tuple[str, ...]]:
        setup = self.timeline.steps[0].game.setup
        return Scenario(self.title, setup, 1), (self.title.styles[0],) * setup.players

    def _advise(self, index: int) -> "Findings":
        from analysis.studies.moments.advice import weigh_actions
        from analysis.studies.moments.advice_findings import Asked

        (scenario, bots), step = self._table(), self.timeline.steps[index]
        played = turn_played(self.timeline.document, step.game, step.number)
        asked = Asked(step.game.copy(), bots, scenario.seed, played=played)
        return weigh_actions(ThisProcess(), scenario, asked, ADVICE_SECONDS, None)

    def _review(self, cancelled: Cancelled) -> "DecisionReview":
        from analysis.studies.decisions.reviewing import weigh_record

        def look_up(*_: object) -> None:
            if cancelled():
                raise _GivenUp

        (scenario, bots), last = self._table(), self.timeline.steps[-1].number
        document = self.timeline.document
        return weigh_record(
            ThisProcess(), scenario, bots, document, last, None, look_up, self._done
        )

    def blocks(self, index: int, is_playing: bool) -> list[Block]:
        blocks: list[Block] = []
        if advice := self.advice.get(index):
            blocks += _advice_blocks(advice, is_playing)
        elif not self.timeline.steps[index].game.is_over:
            ask = None if self.asked == index else do("advise")
            blocks.append(Buttons([Button("Ask for advice", ask, "takes 5 seconds")], style="list"))
        if self.review:
            blocks += self._review_blocks(self.review, index)
        elif self.timeline.last:
            ask, note = None if self.wants_review else do("review"), "takes a minute or two"
            blocks.append(Buttons([Button("Find the mistakes", ask, note)], style="list"))
        return blocks

    def _review_blocks(self, review: "DecisionReview", index: int) -> Iterator[Block]:
        lessons = review.lessons
        steps = self.timeline.steps
        coming = steps[index + 1].number if index < self.timeline.last else None
        later = [each for each in lessons if coming is None or each.turn.action > coming]
        yield Text("The costliest decisions", "heading")
        yield Buttons([Button("Next mistake", _go_before(later[0]) if later else None, key="n")])
        for lesson in lessons:
            if lesson.turn.action == coming:
                yield Text(
                    f"{lesson.turn.player} is about to play this. {lesson.heading}", "warning"
                )
                yield Text(f"{lesson.loss} {' '.join(lesson.reasons)}".strip())
        yield Buttons(list(_lesson_buttons(lessons, coming)), style="list")
        yield Text(review.basis, "note")


def _go_before(lesson: "JudgedTurn") -> dict[str, Any]:
    return do("go", number=lesson.turn.action - 1)


def _lesson_buttons(lessons: Sequence["JudgedTurn"], coming: int | None) -> Iterator[Button]:
    for each in lessons:
        note = f"{each.turn.round}, {each.standing}: {100 * (each.win_loss.value or 0):.1f} points"
        yield Button(each.deed, _go_before(each), note, pressed=each.turn.action == coming)


def _advice_blocks(advice: "Findings", is_playing: bool) -> Iterator[Block]:
    yield from (Text(sentence) for sentence in advice.headlines if sentence)
    buttons: list[Button] = []
    for action, row in zip(advice.data["actions"], advice.sheets[0].rows, strict=True):
        if len(buttons) < _ACTIONS_SHOWN or action["played"]:
            command = do("play", actions=list(action["turn"])) if is_playing else None
            buttons.append(Button(str(row[0]), command, f"{row[1]}, {action['standing']}"))
    yield Buttons(buttons, "Chance to win", style="list")
    yield Text(advice.basis, "note")
