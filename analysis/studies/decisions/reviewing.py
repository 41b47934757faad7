"""Reviewing a record's decisions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from analysis.output.answers import Answer
from analysis.output.progress import ProgressBar
from analysis.studies.checked_study import CheckedStudy
from analysis.studies.decisions.lessons import DecisionLine, DecisionReview, PlayerReview
from analysis.studies.decisions.page import review_page
from analysis.studies.decisions.weighing import Weigher, record_decisions
from analysis.studies.moments.timeline import (
    Timeline,
    record_moments,
    round_starts,
)
from analysis.studies.stalls import playout_stalls
from analysis.studies.study import Study
from analysis.titles import title_analysis
from sim.errors import Argument, Fault, InputError, warn
from sim.experiments.batches import Scenario
from sim.experiments.runner import Progress
from sim.experiments.workers import Workers
from sim.files.documents import Document
from sim.files.players import find_seat
from sim.files.writing import write_file
from sim.game import Game
from sim.loading import open_recording, replay, title_of


def review_decisions(
    study: Study, document: Document, player: str | None, html: Path | None, each_decision: bool
) -> Iterable[Answer]:
    """An answer for each unforced decision up to `study.at`, or one for them all."""
    game, last = replay(document, study.at, study.before)
    if not open_recording(document).numbers:
        raise InputError(document.fault("actions", "there are none, so no decision to review"))
    title, seat = title_of(document), None if player is None else _seat(player, game)
    checked = CheckedStudy.of(study, title, [game.setup])
    bots = checked.bots
    if len(set(bots)) > 1 or not title.has_learned(bots):
        raise InputError("--bots: a review needs one learned bot, such as expert or MODEL.npz")
    scenario = checked.scenario(open_recording(document).game)
    with checked.workers() as workers, ProgressBar("decisions") as bar:
        workers.prepare([scenario])
        review = weigh_record(workers, scenario, bots, document, last, seat, study.progress or bar)
        if html:
            moments = [each for each in record_moments(document) if each.action <= last]
            points = Timeline(workers, scenario, bots).points(round_starts(moments))
            write_file(html, review_page(review, points, title.name, Path(document.name).name))
    return review.lines if each_decision else [review]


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
    done: dict[tuple[str, int], Any] | None = None,
) -> DecisionReview:
    """Up to action `last`, and for one seat or all. See `Weigher` for the rest."""
    analysis, recording = title_analysis(scenario.title.name), open_recording(document)
    everything = list(record_decisions(recording, last))
    names = recording.game.players if seat is None else [recording.game.players[seat]]
    exact = [
        loss for loss in analysis.exact_losses(everything, recording.game) if loss.player in names
    ]
    short_runs = {loss.action for loss in exact if loss.kind == "run"}
    decisions = [
        each
        for each in everything
        if seat in (None, each.seat)
        and (each.action in short_runs or not analysis.is_run(each.words))
    ]
    weigher = Weigher(workers, scenario, bots, progress, done)
    first_look = weigher.first_look(decisions)
    weighed = weigher.closer_look(first_look)
    players = [
        PlayerReview(
            name,
            [each for each in first_look if each.player == name],
            [each for each in weighed if each.player == name],
            [loss for loss in exact if loss.player == name],
        )
        for name in names
    ]
    lines = [
        DecisionLine(each, [loss for loss in exact if loss.action == each.played.action])
        for each in weighed
    ]
    warn(*playout_stalls(weigher.played))
    return DecisionReview(players, lines, bots, scenario.seed, sum(map(len, weigher.played)))
