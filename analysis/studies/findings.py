"""What a simulation found, in one form that becomes JSON, terminal output, a page and CSV."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from analysis.output.terminal import grid, line
from analysis.studies.statistics import Estimate
from sim.experiments.result_folder import ResultFolder
from sim.game import Table
from sim.wording import series

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure
    from rich.console import RenderableType

Unit = Callable[[float], str]
_PHONE_LETTERS = 39


def percent(value: float) -> str:
    return f"{value:.1%}"


def chance(value: float, digits: int = 1) -> str:
    """Only a certainty reads as 0% or 100%."""
    step = 0.01 / 10**digits
    if 0 < value < step or 1 - step < value < 1:
        return f"<{step:.{digits}%}" if value < step else f">{1 - step:.{digits}%}"
    return f"{value:.{digits}%}"


def points(value: float) -> str:
    """A difference between two chances, in percentage points."""
    return f"{100 * value:+z.1f}"


def money(value: float) -> str:
    digits = 1 if abs(value) < 100 and not isinstance(value, int) else 0
    return f"{'-' * (round(value, digits) < 0)}${abs(value):,.{digits}f}"


def gain(value: float) -> str:
    text = money(value)
    return text if text.startswith("-") else f"+{text}"


def number(value: float) -> str:
    whole = isinstance(value, int) or abs(value) >= 100
    return f"{value:z,.{0 if whole else 1 if abs(value) >= 10 else 2}f}"


class Shown(NamedTuple):
    """A cell that holds an estimate."""

    estimate: Estimate
    unit: Unit
    instead: str | None = None  # words for people, where the numbers alone would not do

    def __str__(self) -> str:
        large = any(abs(part or 0) >= 100 for part in self.estimate)
        value, low, high = (
            "?" if part is None else self.unit(round(part) if large else part)
            for part in self.estimate
        )
        if self.instead or self.estimate.value is None:
            return self.instead or "-"
        return value if self.estimate.reach == 0 else f"{value} ({low} to {high})"


def average(dollars: Estimate) -> Shown:
    """With its error as a ±, which nobody takes for the range of single games."""
    value, reach = dollars.value, dollars.reach
    if value is None or not 0 < reach < math.inf:
        return Shown(dollars, money, None if value is None else money(value))
    error = math.ceil(reach) if abs(value) >= 100 else reach
    return Shown(dollars, money, f"{money(value)} ± {money(error)}")


class Sheet(NamedTuple):
    name: str  # of its CSV file
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""

    def table(self) -> Table:
        rows = [[_text(cell) for cell in row] for row in self.rows]
        return Table(self.title, self.columns, rows)

    @property
    def is_wide(self) -> bool:
        """Whether it overflows a phone's screen, with words whole and four lines to a cell."""

        def letters(cell: object) -> int:
            return 2 + max([len(str(cell)) // 4, *map(len, str(cell).split())])

        columns = zip(self.columns, *self.table().rows, strict=True)
        return sum(max(map(letters, cells)) for cells in columns) > _PHONE_LETTERS

    def numbers(self) -> Iterator[list[object]]:
        """For a spreadsheet: each estimate as three columns, with chances as fractions."""
        columns = zip(*self.rows, strict=True)
        wide = [any(isinstance(cell, Shown) for cell in cells) for cells in columns]
        yield [
            f"{column.removesuffix(', points')}{end}"
            for column, is_wide in zip(self.columns, wide, strict=True)
            for end in (("", " low", " high") if is_wide else ("",))
        ]
        for row in self.rows:
            cells: list[object] = []
            for cell, is_wide in zip(row, wide, strict=True):
                parts = cell.estimate if isinstance(cell, Shown) else [None] * 3
                cells += parts if is_wide else [cell]
            yield cells


def _text(cell: object) -> str:
    return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)


class Chart(NamedTuple):
    caption: str
    draw: Callable[[], "Figure"]  # called only for a page
    small: bool = False


@dataclass(repr=False)
class Findings:
    title: str
    headlines: list[str]
    basis: str  # how many games, and who played them
    sheets: list[Sheet]
    data: dict[str, Any]
    charts: list[Chart] = field(default_factory=list)
    method: list[str] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)  # in full, by a row's short heading

    @property
    def frames(self) -> dict[str, "pd.DataFrame"]:
        """Each table by name, with an estimate as three columns and chances as fractions."""
        import pandas as pd

        found = {}
        for sheet in self.sheets:
            if sheet.rows:
                columns, *rows = sheet.numbers()
                frame = pd.DataFrame([row[1:] for row in rows], columns=columns[1:])
                found[sheet.name] = frame.set_axis(
                    pd.Index([row[0] for row in rows], name=columns[0])
                )
        return found

    @property
    def figures(self) -> list["Figure"]:
        return [chart.draw() for chart in self.charts]

    def pictures(self) -> list[tuple[str, bool, list[str]]]:
        """For a page: neighbours with one caption make one figure."""
        from markupsafe import Markup

        from analysis.output.pictures import figure_svg

        groups = itertools.groupby(self.charts, lambda chart: (chart.caption, chart.small))
        # matplotlib escapes the text in its pictures.
        return [(*key, [Markup(figure_svg(c.draw())) for c in charts]) for key, charts in groups]

    def to_html(self) -> str:
        """The finding, its figures and its tables, to put inside a page."""
        from analysis.output.pages import render_page

        return render_page("studies/findings.html", findings=self)

    _repr_html_ = to_html  # for a notebook

    def __repr__(self) -> str:
        return "\n".join([self.title, *self.headlines, self.basis])

    def to_json(self) -> dict[str, Any]:
        return dict(plain(self.data))

    def render(self) -> Iterator["RenderableType"]:
        yield line(self.title, "bold")
        yield from self.headlines
        yield ""
        for sheet in self.sheets:
            if sheet.rows:
                yield line(sheet.title, "bold")  # not the table's own, which wraps at its width
                yield grid(sheet.table()._replace(title=""))
                if sheet.note:
                    yield line(f"{sheet.note}\n", "dim")
        yield self.basis


def plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    return value.item() if hasattr(value, "item") else value


def counted(count: int, thing: str, plural: str = "s") -> str:
    return f"{count:,} {thing}{plural * (count != 1)}"


def bots_in_words(bots: Sequence[str]) -> str:
    return series(counted(count, f"{bot} bot") for bot, count in Counter(bots).items())


def basis(games: int, who: str, seed: int, thing: str = "game") -> str:
    return (
        f"From {counted(games, thing)} by {who}, seed {seed}. Brackets hold 95% intervals. "
        "The figures describe these bots' play; people may play otherwise."
    )


def variant_title(results: ResultFolder) -> str:
    """To end a title with: the variant's name, or else what it changes."""
    if name := results.notes.get("variant_name"):
        return f", in “{name}”"
    swept = results.manifest.get("sweep", {}).get("key")
    changes = {key: value for key, value in results.manifest["variant"].items() if key != swept}
    return f" with {variant_in_words(changes)}" if changes else ""


def variant_in_words(settings: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in settings.items()
    )
