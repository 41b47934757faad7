"""A game with every moment kept, so that stepping through it replays nothing."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from analysis.board.views import new_moment
from sim.errors import InputError
from sim.events import Event
from sim.files.documents import Document
from sim.game import Game, PlayedAction, Recording
from sim.loading import open_recording, play_to, title_of


class Step(NamedTuple):
    """An action, and the game after it. The first step is the start, and has no action."""

    number: int
    words: str
    game: Game
    events: Sequence[Event] = ()
    lines: range = range(0)  # where those stand in the whole log

    def then(self, played: PlayedAction, game: Game) -> "Step":
        lines = range(self.lines.stop, self.lines.stop + len(played.events))
        return Step(played.number, played.all_words, game.copy(), played.events, lines)


@dataclass
class Timeline:
    document: Document
    steps: Sequence[Step]
    warnings: Sequence[str]
    fault: str  # the illegal action at which the steps end
    _recording: Recording | None  # played to its end, until a longer timeline takes it over
    name: str = field(default_factory=new_moment)

    @classmethod
    def of(cls, document: Document) -> "Timeline":
        recording, fault = open_recording(document), ""
        steps = [Step(0, "", recording.game.copy())]
        try:
            for index in range(len(recording.numbers)):
                steps.append(steps[-1].then(recording.logged(index), recording.game))
        except InputError as error:
            fault = str(error).removeprefix(f"{document.name}: ")
        warnings = [str(replace(warning, file="")) for warning in recording.warnings]
        return cls(document, steps, warnings, fault, recording)

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    @cached_property
    def actions(self) -> list[str]:
        return [f"{step.number} {step.words}" for step in self.steps[1:]]

    def shares(self, actions: Sequence[str]) -> int:
        """How many of another timeline's first actions are this one's too."""
        return len(list(takewhile(bool, map(operator.eq, self.actions, actions))))

    def index_at(self, number: int) -> int:
        """Of the step after the action with this number, or the last before it."""
        return max(0, sum(step.number <= number for step in self.steps) - 1)

    def events(self) -> list[Event]:
        return [event for step in self.steps for event in step.events]

    def with_actions(self, actions: Sequence[str]) -> "Timeline":
        recording, self._recording, steps = self._recording, None, list(self.steps)
        if not recording:
            play_to(self.document, recording := open_recording(self.document))
        for played in map(recording.add, actions):
            steps.append(steps[-1].then(played, recording.game))
        document = Document(self.document.name, recording.to_content())
        if len(open_recording(document).numbers) != self.last + len(actions):
            return Timeline.of(document)  # an auction's outcome has replaced its bids
        return Timeline(document, steps, self.warnings, "", recording)

    def content_at(self, index: int) -> dict[str, Any]:
        """The record up to a step. A download's own actions cannot be taken back."""
        document, title = self.document, title_of(self.document)
        while len(open_recording(document).numbers) > index:
            document = Document(document.name, title.without_last_action(document))
        return document.content

    def round_starts(self) -> dict[str, int]:
        starts: dict[str, int] = {}
        for index, step in enumerate(self.steps):
            starts.setdefault(step.game.round, index)
        return starts
