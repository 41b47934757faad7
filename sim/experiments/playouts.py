"""Paired playouts from one state, and a race that gives most of them to the best lines."""

import contextlib
import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
from scipy.special import expit, stdtrit

from sim.error_model import ErrorModel
from sim.experiments.playout_results import PlayoutResults, Values
from sim.trials import STALLED, OutOfTime, Sale, Tables, Trial, check_time
from sim.turns import Actions

FIRST_ROUND = 6  # playouts for each line
_CONTENDERS = 4  # lines that get a round's playouts in full...
_OUTSIDERS_PART = 4  # ...and the others get one for every so many
_RISK = 0.05  # of calling any line worse than one that it equals
_LOOKS = 4  # rounds grow by half, so their many tests amount to about this many separate ones
_SOFTNESS = 0.4  # of the usual lead: a lead this large counts as 73% of a win

Lineups = Sequence[tuple[str, ...]]


class PlaysTrials(Protocol):
    """A simulator, or something that spreads its work."""

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables: ...


def leads(worths: Values, seat: int) -> Values:
    """For each row of worths, the seat's lead over its best rival, in average worths."""
    rival = np.delete(worths, seat, axis=1).max(axis=1)
    return (worths[:, seat] - rival) / np.maximum(np.abs(worths).mean(axis=1), 1)


def soft_wins(lead: Values, usual_lead: float) -> Values:
    """Like a win, but a near miss counts for more than a rout, so it varies less."""
    return np.asarray(expit(lead / max(_SOFTNESS * usual_lead, 1e-9)))


@dataclass
class Playouts:
    """Plays lines out. The streams take the lineups in turn."""

    simulator: PlaysTrials
    lineups: Lineups
    error_model: ErrorModel
    details: bool = False
    batch: int = 10_000  # playouts between two calls of `tick`
    tick: Callable[[], object] = lambda: None
    most: float = math.inf  # playouts in all; one more raises OutOfTime
    played: int = 0
    stalled: int = 0

    def play(
        self,
        asked: Sequence[tuple[Actions | Sale, range]],
        answers: Mapping[Any, Lineups] = {},
    ) -> list[PlayoutResults]:
        """Each line on its streams, of which it has at least one. `answers` are as a race's."""
        if not asked:
            return []
        pairs = [(line, stream) for line, streams in asked for stream in streams]
        if self.played + len(pairs) > self.most:
            raise OutOfTime
        trials = [
            Trial(number, stream, lineups[stream % len(lineups)], first_action=line)
            for number, (line, stream) in enumerate(pairs, self.played + 1)
            for lineups in [answers.get(line, self.lineups)]
        ]
        parts = []
        for first in range(0, len(trials), self.batch):
            self.tick()
            tables = self.simulator.play(trials[first : first + self.batch], self.details)
            parts.append(PlayoutResults.of(tables, self.error_model))
            self.played += len(parts[-1])
            self.stalled += int((np.asarray(tables["games"]["end"]) == STALLED).sum())
        ends = [0, *itertools.accumulate(len(streams) for _, streams in asked)]
        results = functools.reduce(operator.add, parts)
        return [results[first:last] for first, last in itertools.pairwise(ends)]


@dataclass(frozen=True)
class Race:
    """After one of its rounds. The leader has had the most playouts, and no line is ahead of it."""

    seat: int
    results: Mapping[Actions, PlayoutResults]
    leader: Actions
    # For some lines, the lineups whose rivals answer them best. They are played out with those.
    answers: Mapping[Actions, Lineups] = field(default_factory=dict)

    @property
    def depth(self) -> int:
        return len(self.results[self.leader])

    def gaps(self, line: Actions) -> Values:
        """To the leader."""
        return self.results[line].gains(self.results[self.leader], self.seat)

    def hope(self, line: Actions) -> float:
        """The most by which the line may yet prove better than the leader."""
        gaps = self.gaps(line)
        errors = stdtrit(len(gaps) - 1, 1 - _RISK / _LOOKS / len(self.results))
        return float(gaps.mean() + errors * gaps.std(ddof=1) / np.sqrt(len(gaps)))

    def ranking(self) -> list[Actions]:
        return sorted(self.results, key=lambda line: (line != self.leader, -self.gaps(line).mean()))

    def running(self) -> list[Actions]:
        """Those that are not behind beyond chance, the best first."""
        return [line for line in self.ranking() if self.hope(line) >= 0]


def race(
    playouts: Playouts,
    seat: int,
    lines: Sequence[Actions],
    answer: Callable[[Race], Lineups | None] = lambda _: None,
    first_round: int = FIRST_ROUND,
    first_stream: int = 0,
) -> Iterator[Race]:
    """Round after round, without end. The rounds never depend on when the caller stops.

    `answer` is asked after each. If it gives lineups, the leader is played anew with them.
    """

    def deepened(now: Race, depths: Mapping[Actions, int]) -> Race:
        had = {line: len(now.results.get(line, ())) for line in depths}
        short = [line for line in depths if had[line] < depths[line]]
        streams = [range(first_stream + had[e], first_stream + depths[e]) for e in short]
        played = playouts.play(list(zip(short, streams, strict=True)), now.answers)
        results = dict(now.results)
        for line, more in zip(short, played, strict=True):
            results[line] = results[line] + more if had[line] else more
        return replace(now, results=results)

    def settled(now: Race) -> Race:
        """A line that looks better than the leader catches up with it, or falls behind."""
        while now.gaps(best := max(lines, key=lambda e: now.gaps(e).mean())).mean() > 0:
            if (had := len(now.results[best])) == now.depth:
                now = replace(now, leader=best)
            else:
                now = deepened(now, {best: min(2 * had, now.depth)})
        return now

    now = settled(deepened(Race(seat, {}, lines[0]), dict.fromkeys(lines, first_round)))
    while True:
        yield now
        if lineups := answer(now):
            results = {**now.results, now.leader: now.results[now.leader][:0]}
            depths, answers = {now.leader: now.depth}, {**now.answers, now.leader: lineups}
            now = settled(deepened(replace(now, results=results, answers=answers), depths))
            continue
        depth, running = now.depth + max(min(now.depth, 12), now.depth // 2), now.running()
        depths = dict.fromkeys(running, depth // _OUTSIDERS_PART)
        now = settled(deepened(now, depths | dict.fromkeys(running[:_CONTENDERS], depth)))


def best_action(
    simulator: PlaysTrials,
    seat: int,
    bots: tuple[str, ...],
    actions: Sequence[str],
    playouts: int,
    error_model: ErrorModel,
    doubt: float = 1.0,
) -> str:
    """What `seat` should do, by at most `playouts`.

    The first action stands unless another beats it by `doubt` standard errors: in so few
    playouts, the leader of several is often just lucky.
    """
    lines = [(action,) for action in actions[: playouts // FIRST_ROUND]]
    if len(lines) < 2:
        return actions[0]
    budget = Playouts(simulator, [bots], error_model, most=playouts)
    rounds = race(budget, seat, lines, first_round=min(playouts // len(lines), 2 * FIRST_ROUND))
    last = next(rounds)
    with contextlib.suppress(OutOfTime):
        while len(last.running()) > 1:
            last = next(rounds)
    check_time()  # the limit may have been a caller's, whose own playout this race is part of
    gaps = last.gaps(lines[0])
    is_beaten = -gaps.mean() > doubt * gaps.std(ddof=1) / np.sqrt(len(gaps))
    return last.leader[0] if is_beaten else actions[0]
