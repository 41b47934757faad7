"""`trunkline review`: every run of a game against the best one."""

from collections.abc import Iterable
from pathlib import Path

from analysis.answers import Answer
from analysis.titles import title_module
from sim.documents import read_document
from sim.errors import InputError
from sim.files import check_output, write_file
from sim.loading import replay, title_name


def review_game(
    file: Path,
    at: int | str | None = None,
    before: int | None = None,
    html: Path | None = None,
    each_run: bool = False,
) -> Iterable[Answer]:
    """An answer for each run played up to that point, or one for them all."""
    if html:
        check_output(html, file)
    document = read_document(file)
    title = title_name(document)
    if not (reviewing := title_module(title, "review")):
        raise InputError(document.fault("game", f"{title} has no runs to review; try `history`"))
    review = reviewing.review_runs(replay(document, at, before)[0])
    if html:
        write_file(html, review.page(Path(file).name))
    return review.runs if each_run else [review]
