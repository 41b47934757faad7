"""Reviewing a record's turns: a quick look at all of them, and closer ones at the costliest."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from analysis.output.progress import ProgressBar
from analysis.studies.checked_study import CheckedStudy, digest
from analysis.studies.decisions import story
from analysis.studies.decisions.lessons import DecisionReview, JudgedTurn, PlayerReview, Remark
from analysis.studies.decisions.weighing import (
    Look,
    against,
    close_look,
    first_look,
    read_estimate,
)
from analysis.studies.findings import plain
from analysis.studies.moments.estimate import Estimator, players_in_words
from analysis.studies.moments.timeline import chart_point, record_moments, round_starts
from analysis.studies.stalls import playout_stalls
from analysis.studies.study import Study
from analysis.titles import title_analysis
from sim.errors import Argument, Fault, InputError, warn
from sim.experiments.batches import Scenario, program_version
from sim.experiments.runner import Progress
from sim.experiments.workers import Task, ThisProcess, Workers
from sim.files.documents import Document
from sim.files.players import find_seat
from sim.game import Game
from sim.learning.model_file import bot_model_bytes
from sim.loading import open_recording, replay, title_of
from sim.turns import Turn, record_turns

_VERSION = 1  # of the stored pieces
_FIRST, _SECOND, _CAUSE = 6, 24, 36  # playouts of each line, in these looks
_SUSPECTS, _CLOSE, _MOST_CLOSE, _MORE = 12, 3, 5, 2  # for each player
_SURELY = 0.03  # a loss that earns a close look beyond a player's first few
_LEAST_COST = 0.005
_CAUSES = 2  # turns that are measured for each swing
_STAGES = {  # with their parts of the time, in percent
    **{"Screening": 33, "Checking": 13, "Measuring": 38, "Measuring more": 8},
    **{"Charting": 5, "Explaining": 3},
}


def review_decisions(study: Study, player: str | None = None, story: bool = True) -> DecisionReview:
    """The turns of the record in `study.game`, up to `study.at`, for one player or all.

    Without `story` there are no chart, opening and falls, which saves a tenth of the time.
    """
    document = study.document
    game, last = replay(document, study.at, study.before)
    if not open_recording(document).numbers:
        raise InputError(document.fault("actions", "there are none, so no decision to review"))
    title, seat = title_of(document), None if player is None else _seat(player, game)
    checked = CheckedStudy.of(study, title, [game.setup])
    bots = checked.bots
    if len(set(bots)) > 1 or not title.has_learned(bots):
        raise InputError("--bots: a review needs one learned bot, such as expert or MODEL.npz")
    scenario = checked.scenario(open_recording(document).game)
    with checked.workers() as workers, ProgressBar("percent") as bar:
        workers.prepare([scenario])
        progress = study.progress or bar
        return weigh_record(workers, scenario, bots, document, last, seat, progress, None, story)


def _seat(player: str, game: Game) -> int:
    try:
        return find_seat(player, game.players)
    except InputError as error:
        raise InputError(Fault(str(error), Argument("player"))) from None


def weigh_record(
    workers: Workers,
    scenario: Scenario,
    bots: tuple[str, ...],
    document: Document,
    last: int,
    seat: int | None,
    progress: Progress,
    done: dict[str, Any] | None = None,
    with_story: bool = True,
) -> DecisionReview:
    """Up to action `last`, and for one seat or all. The workers are prepared for the scenario.

    `done` keeps each piece of work as plain JSON, under a digest of all that it depends on. So a
    review can go on after it was given up, and grows with its game. `progress` may raise.
    """
    recording = open_recording(document)
    turns = [turn for turn in record_turns(recording, last) if seat in (None, turn.seat)]
    reviewer = _Reviewer(workers, scenario, bots, progress, {} if done is None else done)
    judged = reviewer.judge(turns)
    game = recording.game
    players = [
        PlayerReview(name, [each for each in judged if each.turn.seat == number])
        for number, name in enumerate(game.players)
        if seat in (None, number)
    ]
    chart, opening, falls = list[dict[str, Any]](), list[Remark](), list[Remark]()
    if with_story:
        chart = reviewer.chart(document, last)
        swings = story.swings(chart, story.leader(game, chart))
        swings = [each for each in swings if each.change > 0 or seat in (None, each.seat)]
        measured = reviewer.causes(judged, swings)
        falls = [story.swing_remark(swing, measured, seat is None) for swing in swings]
        rise = falls.pop(0) if swings and swings[0].change > 0 else None
        opening = list(story.opening(game, chart, rise, players))
    progress("Done", 100, 100)
    warn(*playout_stalls(reviewer.stalled, reviewer.playouts))
    who = players_in_words(scenario.title, bots)
    return DecisionReview(
        players, judged, opening, falls, chart, who, scenario.seed, reviewer.playouts
    )


class _Piece(NamedTuple):
    """Work on one state. `work` takes its estimator, and then the rest."""

    game: Game
    work: Callable[..., Any]
    rest: tuple[Any, ...] = ()


class _Reviewer:
    def __init__(
        self,
        workers: Workers,
        scenario: Scenario,
        bots: tuple[str, ...],
        progress: Progress,
        done: dict[str, Any],
    ) -> None:
        self.workers, self.scenario, self.bots = workers, replace(scenario, start=None), bots
        self.progress, self.done, self.playouts, self.stalled = progress, done, 0, 0
        title = scenario.title
        assert title.curriculum
        self.unit, models = title.curriculum.unit, dict.fromkeys((*bots, *title.styles))
        files = [
            scenario.model_files.get(b) or bot_model_bytes(title.curriculum, b) for b in models
        ]
        versions = _VERSION, program_version(), title.rules_version, title.learned_version
        how = scenario.setup, scenario.seed, bots, title.error_model
        self.basis = repr([versions, how, *map(digest, files)])

    def judge(self, turns: Sequence[Turn]) -> list[JudgedTurn]:
        """Those that were not forced."""
        looks = self._looks("Screening", dict.fromkeys(turns, (first_look, _FIRST)))
        judged = {
            turn: JudgedTurn(turn, look, look.exact, self.unit)
            for turn, look in looks.items()
            if not look.is_forced
        }
        suspects = _costliest(judged.values(), _SUSPECTS)
        again = {e.turn: (against, e.look.other.turn, _SECOND) for e in suspects if e.look.other}
        judged |= self._rejudged(judged, self._looks("Checking", again))
        judged |= _counted_once(list(judged.values()), _standing_orders(turns))
        judged |= _each_chance_once([judged[turn] for turn in again])
        suspects = [judged[turn] for turn in again]
        closest = _costliest(suspects, _CLOSE)
        closest += [e for e in _costliest(suspects, _MOST_CLOSE) if (e.win_loss.low or 0) > _SURELY]
        for label in ("Measuring", "Measuring more"):
            close = {each.turn: (close_look, self._plan(each.turn, turns)) for each in closest}
            judged |= self._rejudged(judged, self._looks(label, close))
            suspects = [each for each in suspects if each.turn not in close]
            lessons = _costliest((each for each in judged.values() if each.is_lesson), _CLOSE)
            closest = [each for each in _costliest(suspects, _MORE) if _outranks(each, lessons)]
        judged |= _each_chance_once([each for each in judged.values() if each.is_lesson])
        return list(judged.values())

    def chart(self, document: Document, last: int) -> list[dict[str, Any]]:
        starts = round_starts(record_moments(document, last))
        pieces = [_Piece(each.game, chart_point) for each in starts]
        points = self._run("Charting", pieces, _read_point)
        self.playouts += sum(point["playouts"] for point in points)
        return [{"action": e.action, **point} for e, point in zip(starts, points, strict=True)]

    def causes(
        self, judged: Sequence[JudgedTurn], swings: Sequence[story.Swing]
    ) -> list[JudgedTurn]:
        """The lessons, and the other turns that seem to have moved these lines, measured anew."""
        others = {each.turn: each for each in judged if not each.reasons and not each.repeats}
        asked = {
            each.turn: (against, each.look.other.turn, _CAUSE, True)
            for swing in swings
            for each in sorted(others.values(), key=swing.part, reverse=True)[:_CAUSES]
            if swing.part(each) > 0 and each.look.other
        }
        measured = self._rejudged(others, self._looks("Explaining", asked)).values()
        # A player's own loss counts only as a lesson, which has passed all the checks.
        unharmed = [each for each in measured if each.look.gains[each.turn.seat].sign <= 0]
        return [*(each for each in judged if each.is_lesson), *unharmed]

    def _plan(self, turn: Turn, turns: Sequence[Turn]) -> list[Turn]:
        """The player's turns in the rest of this round and the next, but for runs and raises."""
        later = turns[turns.index(turn) + 1 :]
        rounds = list(dict.fromkeys([turn.round, *(each.round for each in later)]))[:2]
        is_run = title_analysis(self.scenario.title.name).is_run
        return [
            each
            for each in later
            if each.seat == turn.seat and each.round in rounds
            if not each.game.contest and not any(map(is_run, each.actions))
        ]

    @staticmethod
    def _rejudged(
        judged: dict[Turn, JudgedTurn], looks: dict[Turn, Look]
    ) -> dict[Turn, JudgedTurn]:
        return {turn: replace(judged[turn], look=look) for turn, look in looks.items()}

    def _looks(self, label: str, asked: dict[Turn, tuple[Any, ...]]) -> dict[Turn, Look]:
        """For each turn, the look to take and its further arguments."""
        pieces = [_Piece(turn.game, look, (turn, *rest)) for turn, (look, *rest) in asked.items()]
        looks = self._run(label, pieces, Look.read)
        self.playouts += sum(look.playouts for look in looks)
        self.stalled += sum(look.stalled for look in looks)
        return dict(zip(asked, looks, strict=True))

    def _run(self, label: str, pieces: Sequence[_Piece], read: Callable[[Any], Any]) -> list[Any]:
        keys, found = list(map(self._key, pieces)), {}
        for key in keys:
            with contextlib.suppress(KeyError, TypeError, ValueError):  # missing, or damaged
                found[key] = read(self.done[key])
        missing = {key: piece for key, piece in zip(keys, pieces, strict=True) if key not in found}
        before = sum(map(_STAGES.__getitem__, itertools.takewhile(label.__ne__, _STAGES)))

        def tell() -> None:
            self.progress(label, before + _STAGES[label] * len(found) // len(keys), 100)

        tick = tell if isinstance(self.workers, ThisProcess) else None
        tasks = (
            Task([number], functools.partial(_work, self.scenario, self.bots, piece, tick))
            for number, piece in enumerate(missing.values(), 1)
        )
        for key, result in zip(missing, self.workers.in_order(tasks), strict=True):
            self.done[key], found[key] = result, read(result)
            tell()
        return [found[key] for key in keys]

    def _key(self, piece: _Piece) -> str:
        def described(part: Any) -> Any:
            if isinstance(part, Turn):
                return part.action, part.actions
            return list(map(described, part)) if isinstance(part, list) else part

        about = self.basis, piece.game.players, piece.work.__name__, described(list(piece.rest))
        return digest(repr(about).encode() + piece.game.fingerprint())


def _work(scenario: Scenario, bots: tuple[str, ...], piece: _Piece, tick: Any) -> Any:
    return plain(piece.work(Estimator(scenario, bots, piece.game, tick=tick), *piece.rest))


def _read_point(stored: Any) -> dict[str, Any]:
    players = [
        {key: value if key == "name" else read_estimate(value) for key, value in dict(each).items()}
        for each in stored["players"]
    ]
    return {**stored, "playouts": int(stored["playouts"]), "players": players}


def _costliest(judged: Iterable[JudgedTurn], count: int) -> list[JudgedTurn]:
    """So many of each player's."""
    costly = sorted(judged, key=lambda each: (each.turn.seat, -each.cost))
    by_seat = itertools.groupby((e for e in costly if e.cost > _LEAST_COST), lambda e: e.turn.seat)
    return [each for _, own in by_seat for each in itertools.islice(own, count)]


def _outranks(suspect: JudgedTurn, lessons: Sequence[JudgedTurn]) -> bool:
    """Whether it would be one of its player's costliest, now that these are measured."""
    above = [e for e in lessons if e.turn.seat == suspect.turn.seat and e.cost > suspect.cost]
    return suspect.cost > _SURELY and len(above) < _CLOSE


def _standing_orders(turns: Sequence[Turn]) -> dict[Turn, Hashable]:
    """Each automatic turn's order: the player's run of such turns in one round."""
    orders: dict[Turn, Hashable] = {}
    last_own: dict[int, Turn] = {}
    for turn in turns:
        if turn.automatic:
            orders[turn] = turn.seat, turn.round, last_own.get(turn.seat)
        else:
            last_own[turn.seat] = turn
    return orders


def _each_chance_once(judged: Sequence[JudgedTurn]) -> Iterator[tuple[Turn, JudgedTurn]]:
    """Where a player lets the same better turn go by several times in a round."""
    chances: dict[Turn, Hashable] = {
        each.turn: (each.turn.seat, each.turn.round, each.turn.corporation, *sorted(better.turn))
        for each in judged
        if (better := each.better) and better.turn != ("pass",) and not each.turn.game.contest
    }
    return _counted_once(judged, chances)


def _counted_once(
    judged: Sequence[JudgedTurn], groups: dict[Turn, Hashable]
) -> Iterator[tuple[Turn, JudgedTurn]]:
    """In each group, the turns whose loss now counts under the costliest."""
    firsts: dict[Hashable, Turn] = {}
    for each in sorted(judged, key=lambda each: -each.cost):
        if each.turn in groups and each.better:
            if (first := firsts.setdefault(groups[each.turn], each.turn)) is not each.turn:
                yield each.turn, replace(each, repeats=first)
