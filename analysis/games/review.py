"""`trunkline review`: every run of a game against the best one."""

from collections.abc import Iterable
from pathlib import Path

from analysis.output.answers import Answer
from analysis.titles import title_analysis
from sim.errors import InputError
from sim.files.documents import read_document
from sim.files.outputs import check_output
from sim.files.writing import write_file
from sim.loading import title_name


def review_game(
    file: Path,
    at: int | str | None = None,
    before: int | None = None,
    html: Path | None = None,
    each_run: bool = False,
    force: bool = False,
) -> Iterable[Answer]:
    """An answer for each run played up to that point, or one for them all."""
    if html:
        check_output(html, file, force)
    document = read_document(file)
    title = title_name(document)
    if not (review := title_analysis(title).review_runs(document, at, before)):
        raise InputError(document.fault("game", f"{title} has no runs to review; try `history`"))
    if html:
        write_file(html, title_analysis(title).review_page(review, Path(file).name))
    return review.runs if each_run else [review]
