"""Choosing between actions by paired playouts, dropping the clearly worse ones early."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from scipy.special import expit, stdtrit

from sim.error_model import ErrorModel
from sim.experiments.playout_results import PlayoutResults, Values
from sim.trials import OutOfTime, Tables, Trial, time_limit

_FIRST_ROUND = 4
_GRACE_SECONDS = 2.0  # how long past the deadline a round may take to finish
_LARGEST_ROUND = 4_000
_FEWEST_TO_DROP = 8
_LOOKS = 4  # rounds grow by half, so their many tests amount to about this many separate ones
_SOFTNESS = 0.4  # of the usual lead: a lead this large counts as 73% of a win
_FEWEST_FOR_A_BOT = 6


class PlaysTrials(Protocol):
    """A simulator, or something that spreads its work."""

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables: ...


@dataclass
class Candidate:
    """An action and its playouts. Playout n of every candidate uses the same random numbers."""

    action: str
    wins: Values = field(default_factory=lambda: np.zeros(0))
    worths: Values = field(default_factory=lambda: np.zeros(0))
    leads: Values = field(default_factory=lambda: np.zeros(0))
    chances: Values = field(default_factory=lambda: np.zeros(0))  # of a player who can err
    results: PlayoutResults | None = None
    dropped: bool = False


def leads(worths: Values, seat: int) -> Values:
    """For each row of worths, the seat's lead over its best rival, in average worths."""
    rival = np.delete(worths, seat, axis=1).max(axis=1)
    return (worths[:, seat] - rival) / np.maximum(np.abs(worths).mean(axis=1), 1)


def soft_wins(lead: Values, usual_lead: float) -> Values:
    """Like a win, but a near miss counts for more than a rout, so it varies less."""
    return np.asarray(expit(lead / max(_SOFTNESS * usual_lead, 1e-9)))


@dataclass
class Race:
    candidates: list[Candidate]
    risk: float  # of calling any candidate worse than one that it equals
    error_model: ErrorModel | None = None  # to score by those chances, and not by soft wins

    @property
    def playouts(self) -> int:
        return sum(len(candidate.wins) for candidate in self.candidates)

    @property
    def running(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not candidate.dropped]

    def score_gaps(self, one: Candidate, other: Candidate) -> Values:
        """How far `one` scores above `other` in each playout that both had."""
        count = min(len(one.leads), len(other.leads))
        if self.error_model:
            return one.chances[:count] - other.chances[:count]
        usual = np.sqrt(np.mean(np.concatenate([e.leads[:1000] for e in self.candidates]) ** 2))
        return soft_wins(one.leads[:count], usual) - soft_wins(other.leads[:count], usual)

    def gap(self, one: Candidate, other: Candidate) -> tuple[float, float]:
        """The mean of those gaps, and its error."""
        gaps = self.score_gaps(one, other)
        return float(gaps.mean()), float(gaps.std(ddof=1) / np.sqrt(len(gaps)))

    def leader(self) -> Candidate:
        running = self.running
        return max(running, key=lambda candidate: self.gap(candidate, running[0])[0])

    def ranking(self) -> list[Candidate]:
        """By the gap to the first, which may be one that an earlier leader had put out."""
        leader = self.leader()
        first = min([leader, *self.candidates], key=lambda e: self.gap(leader, e)[0])
        return sorted(self.candidates, key=lambda e: (e is not first, self.gap(first, e)[0]))

    def clearly_better(self, one: Candidate, other: Candidate) -> bool:
        count = min(len(one.leads), len(other.leads))
        if count < _FEWEST_TO_DROP or one is other:
            return False
        gap, error = self.gap(one, other)
        tests = _LOOKS * len(self.candidates)
        return bool(gap > stdtrit(count - 1, 1 - self.risk / tests) * error)


def race(
    simulator: PlaysTrials,
    seat: int,
    bots: tuple[str, ...],
    actions: Sequence[str],
    playouts: int | None = None,
    deadline: float | None = None,
    risk: float = 0.05,
    enough_alone: int = 0,
    error_model: ErrorModel | None = None,
    details: bool = False,
) -> Race:
    """Play out the candidates of `seat` (from 0) until `playouts` in all, or the deadline.

    The deadline is by `time.monotonic`. A round that goes on well past it is given up, so
    where playouts are very slow there may be none. Otherwise each candidate gets at least two.
    The race also ends once a single candidate is left and has had `enough_alone` playouts.
    """
    if playouts is None and deadline is None:
        raise ValueError("a race needs playouts or a deadline")
    result = Race([Candidate(action) for action in actions], risk, error_model)
    began = time.monotonic()
    while True:
        running = result.running
        done = len(running[0].wins)
        each = min(max(_FIRST_ROUND, done // 2), _LARGEST_ROUND // len(running))
        if playouts is not None:
            each = min(each, (playouts - result.playouts) // len(running))
        if deadline is not None and not done:
            each = 2  # nothing is known yet of how long they take
        elif deadline is not None:
            now = time.monotonic()
            rate = result.playouts / max(now - began, 1e-9)
            each = min(each, int((deadline - now) * rate / len(running)))
        if done and (each < 1 or (len(running) == 1 and done >= enough_alone)):
            return result
        last_moment = None if deadline is None else max(deadline, began) + _GRACE_SECONDS
        try:
            with time_limit(None if last_moment is None else last_moment - time.monotonic()):
                _play_round(simulator, seat, bots, result, each if done else max(each, 2), details)
        except OutOfTime:
            if deadline is None:  # the limit is a caller's, whose own playout this race is part of
                raise
            return result
        leader = result.leader()
        for candidate in running:
            candidate.dropped = result.clearly_better(leader, candidate)


def _play_round(
    simulator: PlaysTrials, seat: int, bots: tuple[str, ...], result: Race, each: int, details: bool
) -> None:
    running = result.running
    done, first = len(running[0].wins), result.playouts + 1
    trials = [
        Trial(first + row * each + step, done + step, bots, first_action=candidate.action)
        for row, candidate in enumerate(running)
        for step in range(each)
    ]
    tables = simulator.play(trials, details)
    players = tables["players"]
    shape = (len(running), each, len(bots))
    wins = np.asarray(players["win"], dtype=float).reshape(shape)
    worths = np.asarray(players["worth"], dtype=float).reshape(shape)
    for candidate, win, worth in zip(running, wins, worths, strict=True):
        candidate.wins = np.append(candidate.wins, win[:, seat])
        candidate.worths = np.append(candidate.worths, worth[:, seat])
        candidate.leads = np.append(candidate.leads, leads(worth, seat))
    if result.error_model:
        played = PlayoutResults.of(tables, result.error_model)
        for row, candidate in enumerate(running):
            own = played[row * each : (row + 1) * each]
            candidate.results = candidate.results + own if candidate.results else own
            candidate.chances = candidate.results.chances[:, seat]


def best_action(
    simulator: PlaysTrials,
    seat: int,
    bots: tuple[str, ...],
    actions: Sequence[str],
    playouts: int,
    error_model: ErrorModel | None = None,
    doubt: float = 1.0,
) -> str:
    """What `seat` should do, by at most `playouts`.

    The first action stands unless another beats it by `doubt` standard errors: in so few
    playouts, the leader of several is often just lucky.
    """
    actions = actions[: playouts // _FEWEST_FOR_A_BOT] or actions[:1]
    if len(actions) == 1:
        return actions[0]
    # A bot owes nobody a verdict, so it may drop candidates on much weaker evidence.
    result = race(simulator, seat, bots, actions, playouts, risk=1.0, error_model=error_model)
    leader, usual = result.leader(), result.candidates[0]
    gap, error = result.gap(leader, usual)
    return leader.action if gap > doubt * error else usual.action
