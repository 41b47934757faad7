"""`trunkline review`: every run of a game against the best one, or else its decisions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from analysis.output.answers import Answer
from analysis.titles import title_analysis
from sim.errors import InputError
from sim.files.documents import read_document
from sim.files.replacing import check_output
from sim.files.writing import write_file
from sim.loading import title_name


def review_game(
    file: Path,
    at: int | str | None = None,
    before: int | None = None,
    html: Path | None = None,
    line_by_line: bool = False,
    force: bool = False,
    decisions: bool = False,
    player: str | None = None,
    **playing: Any,
) -> Iterable[Answer]:
    """An answer for each run or decision up to that point, or one for them all.

    `playing` holds a `Study`'s bots, seed, jobs and scheduler.
    """
    if html:
        from analysis.output.pages import is_our_page

        check_output(html, is_our_page, file, force)
    document = read_document(file)
    title = title_name(document)
    review = None if decisions else title_analysis(title).review_runs(document, at, before)
    if review is None:
        from analysis.studies.decisions.page import review_page
        from analysis.studies.decisions.reviewing import review_decisions
        from analysis.studies.study import Study

        study = Study(file, at=at, before=before, **playing)
        vars(study)["document"] = document  # standard input is read only once
        turns = review_decisions(study, player, story=bool(html) or not line_by_line)
        if html:
            write_file(html, review_page(turns, title, Path(document.name).name))
        return turns.turns if line_by_line else [turns]
    if player is not None or playing.get("bots"):
        raise InputError(f"--{'bots' if player is None else 'player'} goes with --decisions")
    if html:
        write_file(html, title_analysis(title).review_page(review, Path(file).name))
    return review.runs if line_by_line else [review]
