"""What each decision of a record cost, against the best that the bot finds.

The network screens every decision: where its own choice is the move played, nothing is lost. The
others get a few playouts each. A player's costliest are then set against further candidates, and
the few that remain are measured on fresh random numbers, so that luck did not pick them.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from analysis.studies.moments.reasons import reason
from analysis.studies.statistics import Estimate, exactly, mean
from sim.errors import IllegalAction
from sim.experiments.batches import Scenario
from sim.experiments.playout_results import PlayoutResults, Question, Values, answer
from sim.experiments.runner import Progress
from sim.experiments.workers import Task, Workers
from sim.game import Game, Recording

_SCREENING, _CHECKING, _MEASURING = range(3)  # the title's `review_looks`
_SUSPECTS, _ALTERNATIVES, LESSONS = 8, 4, 4  # for each player
_WORTH_WEIGHT = 0.05  # of the usual gap in worth, so that a game already lost still has lessons
# The least loss in chance to win that each takes, and the least that its interval may allow.
_CLASSES = {"blunder": (0.10, 0.05), "mistake": (0.04, 0.02), "inaccuracy": (0.01, 0.0)}
AGREED, NO_WORSE, UNPROVEN = "the bot's choice", "no worse", "unproven"


class Played(NamedTuple):
    action: int
    game: Game  # before it
    words: str

    @property
    def seat(self) -> int:
        return self.game.acting or 0


@dataclass(frozen=True)
class Weighed:
    played: Played
    other: str | None = None  # the move that it was set against; None where the bot agrees
    wins: Values | None = None  # what that gains on it, playout by playout
    leads: Values | None = None  # likewise, in final worth against the average rival
    comparisons: int = 1  # among which it was picked for these very playouts
    reason: str | None = None
    is_lesson: bool = False

    @property
    def player(self) -> str:
        return self.played.game.players[self.played.seat]

    @property
    def better(self) -> str | None:
        if self.wins is None or self.leads is None:
            return None
        is_level = abs(self.wins.mean()) < 1e-4  # as in a game that is decided
        return self.other if (self.leads if is_level else self.wins).mean() > 0 else None

    @property
    def win_loss(self) -> Estimate:
        return exactly(0.0) if self.wins is None else mean(self.wins).within(0, 1)

    @property
    def worth_loss(self) -> Estimate:
        if self.leads is None:
            return exactly(0.0)
        return mean(self.leads) if self.better else mean(self.leads).within(0, 0)

    @property
    def standing(self) -> str:
        if self.wins is None or not self.better:
            return NO_WORSE if self.other else AGREED
        value, low, _ = mean(self.wins, self.comparisons)
        for name, (least, surely) in _CLASSES.items():
            if value is not None and low is not None and value >= least and low > surely:
                return name
        return UNPROVEN

    @property
    def is_classed(self) -> bool:
        return self.standing in _CLASSES


def record_decisions(recording: Recording, last: int) -> Iterator[Played]:
    """Up to the action with that number. The recording is fresh."""
    for index, number in enumerate(recording.numbers):
        if number > last:
            return
        before = recording.game.copy()
        for game, words in before.decisions(recording.play(index)):
            if not game.is_over:
                yield Played(number, game, words)


def _screened(question: Question, words: str) -> tuple[str, list[PlayoutResults]] | None:
    """The bot's own move and, if that is another, both moves' playouts. None for no decision."""
    simulator = question.scenario.simulator()
    assert callable(question.scenario.start)
    game = question.scenario.start()
    try:
        played = game.copy().apply(words)
    except IllegalAction:  # a download may hold what the site allowed at the time
        return None
    own = simulator.choice(question.bots[0])
    if own != played and (own := game.copy().apply(own)) != played:
        return own, answer(question._replace(actions=[played, own]))
    first, *others = game.legal_actions()
    return (own, []) if others or len(set(first.prices or ())) > 1 else None


def _against_others(question: Question, words: str) -> tuple[list[str], list[PlayoutResults]]:
    """`question` holds the bot's own move, which comes first among the others."""
    proposed = question.scenario.simulator().candidates(question.bots[0])[1:]
    others = [str(question.actions[0]), *(action for action in proposed if action != words)]
    others = list(dict.fromkeys(others))[:_ALTERNATIVES]
    return others, answer(question._replace(actions=[words, *others]))


def _weighed(played: Played, other: str, own: PlayoutResults, theirs: PlayoutResults) -> Weighed:
    wins = (theirs.chances - own.chances)[:, played.seat]
    return Weighed(played, other, wins, theirs.lead(played.seat) - own.lead(played.seat))


class Weigher:
    """`scenario` holds the learned `bots`, and the workers are prepared for it."""

    def __init__(
        self,
        workers: Workers,
        scenario: Scenario,
        bots: tuple[str, ...],
        progress: Progress,
        done: dict[tuple[str, int], Any] | None = None,
    ) -> None:
        """`done` keeps each piece of work, so that a review that was given up can go on."""
        self.workers, self.scenario, self.bots, self.progress = workers, scenario, bots, progress
        self.done = {} if done is None else done
        self.played: list[PlayoutResults] = []
        assert scenario.title.curriculum
        self._unit = scenario.title.curriculum.unit

    def first_look(self, decisions: Sequence[Played]) -> list[Weighed]:
        """Of those that were not forced."""
        calls = [
            functools.partial(_screened, self._question(each, _SCREENING), each.words)
            for each in decisions
        ]
        found = []
        for played, result in zip(decisions, self._run("Screening", calls), strict=True):
            if result:
                own, pair = result
                self.played += pair
                found.append(_weighed(played, own, *pair) if pair else Weighed(played))
        differing = sum(each.other is not None for each in found)
        return [replace(each, comparisons=differing) for each in found]

    def closer_look(self, weighed: Sequence[Weighed]) -> list[Weighed]:
        """The same decisions, with each player's costliest measured better."""
        found, best = list(weighed), dict[int, Weighed]()
        suspects = self._costliest(dict(enumerate(found)), _SUSPECTS)
        calls = [
            functools.partial(
                _against_others,
                self._question(each.played, _CHECKING)._replace(actions=[each.other]),
                each.played.words,
            )
            for each in map(found.__getitem__, suspects)
        ]
        results = self._run("Checking", calls)
        for place, (others, (own, *theirs)) in zip(suspects, results, strict=True):
            self.played += [own, *theirs]
            tried = [
                _weighed(found[place].played, other, own, after)
                for other, after in zip(others, theirs, strict=True)
            ]
            found[place] = replace(tried[0], comparisons=len(suspects))
            best[place] = max(tried, key=self._cost)
        lessons = self._costliest(best, LESSONS)
        questions = [
            self._question(each.played, _MEASURING)._replace(
                actions=[each.played.words, each.other], details=True
            )
            for each in map(best.__getitem__, lessons)
        ]
        results = self._run("Measuring", [functools.partial(answer, each) for each in questions])
        for place, (own, theirs) in zip(lessons, results, strict=True):
            self.played += [own, theirs]
            each = _weighed(best[place].played, str(best[place].other), own, theirs)
            why = reason(each.player, each.played.seat, own, theirs, str(each.other))
            found[place] = replace(each, reason=why, is_lesson=each.better is not None)
        return found

    def _question(self, played: Played, look: int) -> Question:
        (playouts, horizon), first = self.scenario.title.review_looks[look], look << 16
        scenario = replace(self.scenario, start=played.game.packed(), horizon=horizon)
        return Question(scenario, self.bots, (), range(first, first + playouts))

    def _cost(self, each: Weighed) -> float:
        if each.wins is None or each.leads is None:
            return 0.0
        return float(each.wins.mean() + _WORTH_WEIGHT * each.leads.mean() / self._unit)

    def _costliest(self, weighed: dict[int, Weighed], count: int) -> list[int]:
        by_seat: dict[int, list[int]] = {}
        for place in sorted(weighed, key=lambda place: -self._cost(weighed[place])):
            if self._cost(weighed[place]) > 0:
                by_seat.setdefault(weighed[place].played.seat, []).append(place)
        return sorted(place for places in by_seat.values() for place in places[:count])

    def _run(self, label: str, calls: Sequence[Callable[[], Any]]) -> list[Any]:
        missing = [place for place in range(len(calls)) if (label, place) not in self.done]
        self.progress(label, len(calls) - len(missing), len(calls))
        results = self.workers.in_order(Task([place + 1], calls[place]) for place in missing)
        for place, result in zip(missing, results, strict=True):
            self.done[label, place] = result
            self.progress(label, place + 1, len(calls))
        return [self.done[label, place] for place in range(len(calls))]
