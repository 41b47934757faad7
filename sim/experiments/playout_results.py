"""Playouts from many states at once, and what came of each."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sim.error_model import ErrorModel
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.workers import Task, Workers
from sim.trials import STALLED, Sale, Tables, Trial

Values = NDArray[np.float64]


@dataclass(frozen=True)
class PlayoutResults:
    """One row a playout. Row n of any two that are compared had the same random numbers."""

    chances: Values  # by seat
    worths: Values  # likewise, at the end
    stalled: NDArray[np.bool_]
    events: dict[str, Values] = field(default_factory=dict)  # for the player who was to act
    holdings: dict[str, Values] = field(default_factory=dict)

    @classmethod
    def of(cls, tables: Tables, error_model: ErrorModel) -> Self:
        chances = error_model.chances(tables["games"], tables["players"])
        worths = np.asarray(tables["players"]["worth"], dtype=float).reshape(chances.shape)
        events, holdings = (
            {k: np.asarray(v, dtype=float) for k, v in tables.get(name, {}).items() if k != "game"}
            for name in ("events", "holdings")
        )
        return cls(chances, worths, np.asarray(tables["games"]["end"]) == STALLED, events, holdings)

    def __len__(self) -> int:
        return len(self.chances)

    def __getitem__(self, rows: slice) -> Self:
        events, holdings = (
            {name: values[rows] for name, values in part.items()}
            for part in (self.events, self.holdings)
        )
        return type(self)(
            self.chances[rows], self.worths[rows], self.stalled[rows], events, holdings
        )

    def __add__(self, later: Self) -> Self:
        events, holdings = (
            {name: np.append(ours[name], theirs[name]) for name in ours}
            for ours, theirs in ((self.events, later.events), (self.holdings, later.holdings))
        )
        chances = np.vstack([self.chances, later.chances])
        worths = np.vstack([self.worths, later.worths])
        return type(self)(chances, worths, np.append(self.stalled, later.stalled), events, holdings)

    def lead(self, seat: int) -> Values:
        """The seat's final worth, less that of its average rival."""
        return np.asarray(self.worths[:, seat] - np.delete(self.worths, seat, axis=1).mean(axis=1))


class Question(NamedTuple):
    """What follows each of some first actions in one state. None leaves it to the bot."""

    scenario: Scenario
    bots: tuple[str, ...]
    actions: Sequence[str | Sale | None]
    streams: range
    details: bool = False


def answer(question: Question) -> list[PlayoutResults]:
    """One for each action."""
    scenario, bots, actions, streams, details = question
    trials = [
        Trial(row * len(streams) + step + 1, stream, bots, first_action=action)
        for row, action in enumerate(actions)
        for step, stream in enumerate(streams)
    ]
    played = PlayoutResults.of(play_trials(scenario, trials, details), scenario.title.error_model)
    return [played[at : at + len(streams)] for at in range(0, len(trials), len(streams))]


def answers(workers: Workers, questions: Iterable[Question]) -> Iterator[list[PlayoutResults]]:
    tasks = (Task([n], functools.partial(answer, each)) for n, each in enumerate(questions, 1))
    return workers.in_order(tasks)
