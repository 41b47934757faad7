"""`trunkline run` on an 1870 file: read it, answer, warn, and write what was asked for."""

from collections.abc import Iterator
from pathlib import Path

from analysis.game1870.run.answering import CorporationAnswer, answer_run
from analysis.game1870.run.run_answer import RunAnswer
from analysis.games.run_question import RunRequest
from analysis.output.answers import Answer
from analysis.output.pictures import save_figure
from analysis.output.progress import SearchProgress
from sim.errors import InputError, warn
from sim.files.documents import Document, read_document, rewrite_document, stored_bytes
from sim.files.replacing import POSITION, check_save, is_same_file, save_document
from sim.game1870.files.loading import open_position
from sim.game1870.files.position_edits import edited_content
from sim.loading import unwrapped


def best_runs(request: RunRequest, whole: Document) -> Iterator[Answer]:
    stored = None
    if request.save and is_same_file(request.save, request.file):
        # Read again after the bytes are taken, so that no change in between can be lost.
        stored, whole = stored_bytes(request.file), read_document(request.file)
    document = unwrapped(whole)
    position, game = open_position(document, request.at, request.before)
    in_place = stored is not None and not game
    if request.save and not in_place:
        check_save(request.save, POSITION, request.file, request.force)
    try:
        answered = answer_run(position, request, game, watching=SearchProgress)
    except InputError as error:
        raise InputError(*(fault.within(file=document.name) for fault in error.details)) from None
    warn(*(warning.within(file=document.name) for warning in answered.warnings))
    if request.save and game:
        save_document(request.save, answered.position.to_content(), request.file, request.force)
    elif request.save:
        content = edited_content(whole, answered.position)
        if in_place:
            rewrite_document(request.save, content, replacing=stored)
        else:
            save_document(request.save, content, request.file, request.force, is_edit=True)
    if request.picture and not answered.cut_off:
        _draw(answered.answers, request.picture)
    yield from answered.answers
    if answered.cut_off:
        raise KeyboardInterrupt


def _draw(answers: list[CorporationAnswer], picture: Path) -> None:
    from analysis.game1870.drawing.builds import draw_builds
    from analysis.game1870.drawing.pictures import draw_runs
    from analysis.game1870.run.build_answer import BuildAnswer

    if builds := [answer for answer in answers if isinstance(answer, BuildAnswer)]:
        save_figure(draw_builds(builds), picture)
    else:
        runs = [answer if isinstance(answer, RunAnswer) else answer.run for answer in answers]
        save_figure(draw_runs(runs), picture)
