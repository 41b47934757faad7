"""Saving matplotlib figures, with no display and no pyplot."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.errors import InputError, printable
from sim.files.writing import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")

# Without dates, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def check_picture_path(path: str | Path) -> str:
    """The picture's format. Call it before long work, so that a bad name fails at once."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    if not Path(path).parent.is_dir():
        raise InputError(f"{path}: cannot be written: its folder does not exist")
    return kind


def save_figure(figure: "Figure", path: str | Path) -> None:
    write_file(path, _rendered(figure, check_picture_path(path)))


def figure_svg(figure: "Figure") -> str:
    """An <svg> element to put in a page."""
    document = _rendered(figure, "svg").decode()
    return document[document.index("<svg") :]


def _rendered(figure: "Figure", kind: str) -> bytes:
    import matplotlib
    from matplotlib.text import Text

    for text in figure.findobj(Text):
        text.set_parse_math(False)  # a $ is money, or part of a name
        text.set_text(printable(text.get_text()))
    settings: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "trunkline"}
    picture = io.BytesIO()
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(picture, format=kind, dpi=max(figure.dpi, 120), metadata=_METADATA[kind])
    return picture.getvalue()
