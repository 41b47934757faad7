"""Saving matplotlib figures, with no display and no pyplot."""

import io
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output.fonts import families_for
from analysis.output.plotting import own_settings
from sim.errors import InputError, InputWarning, printable
from sim.files.replacing import check_output
from sim.files.writing import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.text import Text

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")

# Without dates, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": "Trunkline"},
    "svg": {"Creator": "Trunkline", "Date": None},
    "pdf": {"Creator": "Trunkline", "CreationDate": None},
}
# A drawing program that saves the picture again moves or drops these marks.
_OUR_PICTURE = re.compile(
    rb"\x89PNG.{33}tEXtSoftware\0Trunkline"
    rb"|<\?xml[^>]*>\s<!DOCTYPE svg.{0,700}<dc:title>Trunkline<"
    rb"|%PDF.*/Creator \(Trunkline\).{0,50}/Producer \(Matplotlib(?:(?!%%EOF).)*%%EOF\s*\Z",
    re.DOTALL,
)


def check_picture_path(
    path: str | Path, force: bool = False, own_folder: str | Path | None = None
) -> None:
    """Call it before long work, so that a bad name fails at once."""
    _format_of(path)
    check_output(path, _OUR_PICTURE.match, force=force, own_folder=own_folder)


def _format_of(path: str | Path) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def save_figure(figure: "Figure", path: str | Path) -> None:
    write_file(path, _rendered(figure, _format_of(path)))


def figure_svg(figure: "Figure") -> str:
    """An <svg> element to put in a page."""
    document = _rendered(figure, "svg").decode()
    return document[document.index("<svg") :]


@own_settings()
def _rendered(figure: "Figure", kind: str) -> bytes:
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    for text in texts:
        text.set_text(printable(text.get_text()))
        text.set_parse_math(False)  # a $ is money, or part of a name
    if kind != "svg":  # which keeps its text as text, for the viewer's fonts
        _choose_fonts(texts)
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure.savefig(picture, format=kind, dpi=max(figure.dpi, 120), metadata=_METADATA[kind])
    return picture.getvalue()


def _choose_fonts(texts: Sequence["Text"]) -> None:
    families, missing = families_for(letter for text in texts for letter in text.get_text())
    for text in texts:
        if not text.get_text().isascii():
            text.set_fontfamily(families)
    if missing:
        letters = " ".join(sorted(missing)[:12])
        cause = f"no installed font has {letters}, so the picture shows boxes; a .svg keeps them"
        warnings.warn(cause, InputWarning, stacklevel=1)
