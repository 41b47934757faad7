"""`trunkline run` on an 1870 position, state or game."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from analysis.game1870.run.run_answer import RunAnswer
from analysis.game1870.run.what_ifs import fixed_routes, with_changes, with_trains
from analysis.games.run_question import RunQuestion
from analysis.output.answers import Answer
from analysis.output.pictures import save_figure
from sim.errors import InputError
from sim.files.documents import Document
from sim.files.fields import Faults
from sim.game1870.components import CORPORATION_COUNT
from sim.game1870.files.loading import open_position
from sim.game1870.files.position_file import Position
from sim.game1870.notation.names import corporation_number

Fixed = Sequence[tuple[str, Sequence[str]]]


def best_runs(question: RunQuestion, document: Document) -> Iterator[Answer]:
    position, game = open_position(document, question.at, question.before)
    faults = Faults(document)
    corporations = _chosen(question, position, faults, in_game=game is not None)
    on_sale = (question.trains or "").strip().casefold() == "sale"
    if question.trains is not None and not on_sale:
        position = with_trains(position, corporations, question.trains, faults)
    unchanged, changed = position, list[int]()
    if question.lays or question.station is not None:
        builder = position.operating if question.every else corporations[0]
        position, changed = with_changes(position, builder, question, faults)
    fixed = fixed_routes(question, faults)
    faults.check()
    if question.build or on_sale:
        from analysis.game1870.run.builds import build_answers

        yield from build_answers(question, document, position, game, corporations)
        return
    answers, moment = [], game.round if game else ""
    for corporation in corporations:
        try:
            answer = _answer(position, corporation, fixed, question.time_limit)
        except InputError as error:
            raise InputError(document.fault("--fix" if fixed else "run", str(error))) from None
        if changed and not answer.interrupted:
            before = _without_changes(unchanged, corporation, fixed, question.time_limit)
            answer = replace(answer, unchanged=before.run, interrupted=before.interrupted)
        answers.append(replace(answer, changed=changed, moment=moment, one_of_many=question.every))
        yield answers[-1]
        if answer.interrupted and len(corporations) > 1:
            raise KeyboardInterrupt
    if question.picture:
        from analysis.game1870.drawing.pictures import draw_runs

        save_figure(draw_runs(answers), question.picture)


def _chosen(question: RunQuestion, position: Position, faults: Faults, in_game: bool) -> list[int]:
    """The corporations to run: at least one, or InputError."""
    chosen = []
    if question.every:
        layout, placed = position.layout, 0
        for mask in (*layout.stations.tolist(), *layout.destination_tokens.tolist()):
            placed |= mask
        chosen = [number for number in range(CORPORATION_COUNT) if placed >> number & 1]
        if not chosen:
            faults.add("--all", "no corporation has a station")
    elif question.corporation is not None:
        with faults.at("--corporation"):
            chosen = [corporation_number(question.corporation)]
    elif position.operating is not None:
        chosen = [position.operating]
    elif in_game:
        faults.add("run", "no corporation has floated yet, so none can run")
    else:
        faults.add("operating", 'missing; add operating = "MKT", or use --corporation or --all')
    faults.check()
    return chosen


def _answer(position: Position, corporation: int, fixed: Fixed, limit: float | None) -> RunAnswer:
    started = time.perf_counter()
    run = position.best_run(corporation, fixed, limit)
    # The search answers Ctrl-C as it does the time limit, with the best run so far.
    interrupted = not run.optimal and (limit is None or time.perf_counter() - started < limit)
    return RunAnswer(position, corporation, run, fixed=len(fixed), interrupted=interrupted)


def _without_changes(
    position: Position, corporation: int, fixed: Fixed, limit: float | None
) -> RunAnswer:
    try:
        return _answer(position, corporation, fixed, limit)
    except InputError:  # a fixed route, or the connection, needs the change
        return _answer(replace(position, connection_run=False), corporation, (), limit)
