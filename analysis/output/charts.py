"""The figures of the reports. Each is narrow enough to read on a phone."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from analysis.output.pictures import PALETTE
from analysis.output.plotting import own_settings
from analysis.studies.statistics import Estimate
from sim.errors import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH = 5.2
_BACKING = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5}
_INK, _FAINT = "#444444", "#e4e4e4"


class Band(NamedTuple):
    x: ArrayLike
    middle: ArrayLike
    low: ArrayLike
    high: ArrayLike


class Spot(NamedTuple):
    """A labelled place on one of several bands."""

    series: str
    x: float
    label: str


def _canvas(height: float, width: float = _WIDTH) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def _short(name: object, width: int = 24) -> str:
    return textwrap.fill(printable(name), width, max_lines=2, placeholder="...")


def _legend(figure: "Figure", marks: Sequence[Any], names: Sequence[str]) -> None:
    if len(names) > 1:
        labels = [_short(name, 30) for name in names]
        figure.legend(marks, labels, loc="outside upper center", ncols=2, frameon=False)


@own_settings()
def intervals(
    series: Mapping[str, Mapping[str, Estimate]], axis: str, scale: float, mark: float | None
) -> "Figure":
    """A dot and its interval for each name in each series, with a line at `mark`."""
    names = list(dict.fromkeys(name for estimates in series.values() for name in estimates))
    figure, axes = _canvas(1 + len(names) * (0.26 + 0.09 * len(series)) + 0.12 * len(series))
    marks = []
    for index, estimates in enumerate(series.values()):
        values = np.array(list(estimates.values()), dtype=float) * scale
        shift = (index - (len(series) - 1) / 2) * 0.7 / len(series)
        rows = [names.index(name) + shift for name in estimates]
        colour = PALETTE[index % len(PALETTE)]
        axes.hlines(rows, values[:, 1], values[:, 2], color=colour, linewidth=2)
        marks += axes.plot(values[:, 0], rows, "osD^v"[index % 5], color=colour, markersize=5)
    if mark is not None:
        axes.axvline(mark * scale, color=_INK, linewidth=0.8)
    axes.set_yticks(range(len(names)), [_short(name) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=axis)
    axes.grid(axis="x", color=_FAINT)
    _legend(figure, marks, list(series))
    return figure


def _draw_band(axes: Any, band: Band, colour: str) -> Any:
    axes.fill_between(band.x, band.low, band.high, color=colour, alpha=0.18, linewidth=0)
    return axes.plot(band.x, band.middle, color=colour)[0]


@own_settings()
def price_curve(name: str, band: Band, face: int, seen: Sequence[int] | None) -> "Figure":
    figure, axes = _canvas(2.3, 3.4)
    if seen:
        axes.axvspan(seen[0] - 0.5, seen[1] + 0.5, color=PALETTE[4], alpha=0.25, linewidth=0)
    _draw_band(axes, band, PALETTE[0])
    axes.axhline(0, color=_INK, linewidth=0.8)
    axes.axvline(face, color=_INK, linewidth=0.8, linestyle="--")
    axes.set(title=_short(name, 34), xlabel="Price paid, $", ylabel="Win edge, points")
    axes.title.set_fontsize(10)
    return figure


@own_settings()
def bands(
    series: Mapping[str, Band],
    across: str,
    up: str,
    ticks: Mapping[int, str] | None = None,
    spots: Sequence[Spot] = (),
) -> "Figure":
    from matplotlib.ticker import MaxNLocator

    figure, axes = _canvas(3.6)
    marks = [
        _draw_band(axes, band, PALETTE[i % len(PALETTE)]) for i, band in enumerate(series.values())
    ]
    for index, (name, x, label) in enumerate(sorted(spots, key=lambda spot: spot.x)):
        band, colour = series[name], PALETTE[list(series).index(name) % len(PALETTE)]
        y = float(np.interp(x, np.asarray(band.x, float), np.asarray(band.middle, float)))
        axes.plot(x, y, "o", color=colour, markeredgecolor=_INK, markersize=6, clip_on=False)
        offset = (0, 7 if index % 2 or y < 12 else -13)
        axes.annotate(
            label, (x, y), offset, textcoords="offset points", ha="center", size=8, bbox=_BACKING
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if ticks:
        shown = list(ticks)[:: len(ticks) // 13 + 1]
        axes.set_xticks(shown, [ticks[x] for x in shown], rotation=45, ha="right")
    axes.set(xlabel=across, ylabel=up)
    axes.set_ylim(bottom=0)
    axes.margins(x=0)
    axes.grid(axis="y", color=_FAINT)
    _legend(figure, marks, list(series))
    return figure


@own_settings()
def sweep(
    panels: Mapping[str, tuple[Mapping[str, Sequence[Estimate]], float]],
    values: Sequence[str],
    across: str,
) -> "Figure":
    """Three panels by their labels: lines with an estimate for each value, and their scale."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(_WIDTH, 2.4 * len(panels)), layout="constrained")
    grid = figure.subplots(len(panels), sharex=True, height_ratios=[3, 2, 1.5])
    for axes, (label, (lines, scale)) in zip(grid, panels.items(), strict=True):
        for index, (name, estimates) in enumerate(lines.items()):
            middle, low, high = (np.array(estimates, dtype=float) * scale).T
            x = np.arange(len(values)) + (index - (len(lines) - 1) / 2) * 0.035
            colour = PALETTE[index % len(PALETTE)]
            axes.vlines(x, low, high, color=colour, linewidth=1)
            mark = "osD^v"[index % 5]
            axes.plot(x, middle, marker=mark, color=colour, markersize=4, label=_short(name, 12))
        if len(lines) > 1:
            axes.axhline(0, color=_INK, linewidth=0.8)
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_ylabel(label)
    grid[-1].set_xticks(range(len(values)), [_short(value, 8) for value in values])
    grid[-1].set_xlabel(printable(across))
    return figure


@own_settings()
def histogram(counts: Mapping[float, int], axis: str) -> "Figure":
    from matplotlib.ticker import MaxNLocator

    figure, axes = _canvas(2.6)
    axes.bar(list(counts), list(counts.values()), color=PALETTE[0])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=axis, ylabel="Games")
    return figure


@own_settings()
def heat_map(
    cells: Mapping[tuple[str, str], Estimate], strong: set[tuple[str, str]], even: float
) -> "Figure":
    """Chances by row and column, each over its interval. `strong` cells are framed."""
    from matplotlib.patches import Rectangle

    rows, columns = (list(dict.fromkeys(cell[side] for cell in cells)) for side in (0, 1))
    grid = np.full((len(rows), len(columns)), np.nan)
    figure, axes = _canvas(0.9 + 0.42 * len(rows))
    for (row, column), chance in cells.items():
        y, x = rows.index(row), columns.index(column)
        if chance.value is None:
            axes.text(x, y, "never\nplayed", ha="center", va="center", size=8, color=_INK)
            continue
        grid[y, x] = value = 100 * chance.value
        axes.text(x, y, f"{value:.0f}", ha="center", va="bottom", size=10)
        span = " to ".join(f"{100 * (bound or 0):.0f}" for bound in chance[1:])
        axes.text(x, y + 0.05, span, ha="center", va="top", size=8)
        if (row, column) in strong:
            axes.add_patch(Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, fill=False, linewidth=1.5))
    # Only the pale middle of the scale is used, so that the numbers stay legible.
    reach = 1.7 * np.nanmax(np.abs(grid - 100 * even), initial=5)
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    axes.pcolormesh(
        *edges, grid, cmap="RdBu", vmin=100 * even - reach, vmax=100 * even + reach, zorder=0
    )
    axes.invert_yaxis()
    axes.set_xticks(range(len(columns)), [_short(column, 10) for column in columns])
    axes.set_yticks(range(len(rows)), [_short(row) for row in rows])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    return figure
