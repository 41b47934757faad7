"""A flat drawing in its own units, y downward, that becomes a figure or a small inline SVG.

A page can hold a hundred maps, for which matplotlib's own SVG is too slow and too large.
"""

import html
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from analysis.output.plotting import own_settings
from sim.errors import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Point = complex  # so that moving is adding, and turning is multiplying
INK = "#1c1c1c"
CHANGE_COLOR = "#b5179e"  # of what a move changes on a map
_SVG_SCALE = 50  # whole numbers are then fine enough


class Line(NamedTuple):
    points: Sequence[Point]
    color: str
    width: float
    round_ends: bool = False


class Area(NamedTuple):
    points: Sequence[Point]
    fill: str
    outline: str = "none"
    width: float = 0.02


class Disc(NamedTuple):
    center: Point
    radius: float
    fill: str
    outline: str = "none"
    width: float = 0.02


class Label(NamedTuple):
    center: Point
    text: str
    size: float
    color: str = INK
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"
    backing: str | None = None  # a colour behind it, to be read over track


Shape = Line | Area | Disc | Label


def rectangle(corner: Point, size: Point) -> list[Point]:
    return [corner, corner + size.real, corner + size, corner + size.imag * 1j]


def dashes(start: Point, end: Point, color: str, width: float) -> list[Line]:
    """A dotted line."""
    count = max(1, round(abs(end - start) / (2.7 * width)))
    step = (end - start) / count
    starts = (start + (index + 0.3) * step for index in range(count))
    return [Line([point, point + 0.4 * step], color, width) for point in starts]


@dataclass
class Canvas:
    """Shapes are painted by layer, then in the order added."""

    top_left: Point
    bottom_right: Point
    shapes: list[tuple[int, Shape]] = field(default_factory=list)
    paper: str = "white"

    @property
    def size(self) -> Point:
        return self.bottom_right - self.top_left

    def add(self, layer: int, *shapes: Shape) -> None:
        self.shapes += [(layer, shape) for shape in shapes]

    def painted(self, layers: range | None = None) -> list[Shape]:
        ordered = sorted(self.shapes, key=lambda item: item[0])
        return [shape for layer, shape in ordered if layers is None or layer in layers]


def window(centers: Sequence[Point], margin: float, least: Point) -> tuple[Point, Point]:
    """The corners of a part of a map that holds these places, no smaller than `least`."""
    xs, ys = [center.real for center in centers], [center.imag for center in centers]
    middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
    width, height = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    half = complex(max(width, least.real, 0.75 * height), max(height, least.imag)) / 2
    return middle - half, middle + half


@own_settings()
def to_figure(canvases: Sequence[Canvas], columns: int = 1, inches: float = 0.55) -> "Figure":
    """The canvases side by side, in rows, at so many inches a unit."""
    from matplotlib.figure import Figure

    rows = math.ceil(len(canvases) / columns)
    width = max(canvas.size.real for canvas in canvases)
    height = max(canvas.size.imag for canvas in canvases)
    figure = Figure((columns * width * inches, rows * height * inches), facecolor=canvases[0].paper)
    for index, canvas in enumerate(canvases):
        row, column = divmod(index, columns)
        axes = figure.add_axes((column / columns, 1 - (row + 1) / rows, 1 / columns, 1 / rows))
        left, top = canvas.top_left.real, canvas.top_left.imag
        axes.set(xlim=(left, left + width), ylim=(top + height, top))
        axes.set_axis_off()
        _paint(axes, canvas, 72 * inches)
    return figure


def _paint(axes: "Axes", canvas: Canvas, scale: float) -> None:
    """Neighbouring shapes of a kind go in one collection, which draws far faster."""
    from matplotlib.collections import LineCollection, PolyCollection

    shapes = canvas.painted()
    solid = [shape for shape in shapes if not isinstance(shape, Label)]
    groups = itertools.groupby(solid, lambda shape: getattr(shape, "round_ends", None))
    for order, (round_ends, members) in enumerate(groups):
        group = list(members)
        paths = [[(point.real, point.imag) for point in _outline(shape)] for shape in group]
        collection = (PolyCollection if round_ends is None else LineCollection)(
            paths,
            linewidths=[shape.width * scale for shape in group],
            edgecolors=[s.color if isinstance(s, Line) else s.outline for s in group],
            facecolors=[getattr(shape, "fill", "none") for shape in group],
            capstyle="round" if round_ends else "butt",
            joinstyle="round",
            zorder=order,
            snap=False,
        )
        axes.add_collection(collection, autolim=False)
    backing = {"boxstyle": "round,pad=0.14", "alpha": 0.88, "linewidth": 0}
    for label in shapes:
        if isinstance(label, Label):
            axes.text(
                label.center.real,
                label.center.imag + 0.36 * label.size,
                label.text,
                size=label.size * scale,
                color=label.color,
                weight="bold" if label.bold else "normal",
                ha=label.align,
                va="baseline",
                bbox=backing | {"facecolor": label.backing} if label.backing else None,
                parse_math=False,
                zorder=len(solid),
            )


_CIRCLE = [complex(math.cos(n * math.pi / 18), math.sin(n * math.pi / 18)) for n in range(36)]


def _outline(shape: Line | Area | Disc) -> Sequence[Point]:
    if isinstance(shape, Disc):
        return [shape.center + shape.radius * step for step in _CIRCLE]
    return shape.points


def to_svg(canvas: Canvas, title: str, scale: int = _SVG_SCALE) -> str:
    """An <svg> element that is safe to put in a page as it is."""
    box = " ".join(map(str, (*svg_point(canvas.top_left, scale), *svg_point(canvas.size, scale))))
    return (
        f'<svg viewBox="{box}" role="img" aria-label="{html.escape(title)}" '
        'stroke-linejoin="round" text-anchor="middle" font-family="DejaVu Sans,Verdana,sans-serif">'
        f"{svg_groups(canvas.painted(), scale)}</svg>"
    )


def svg_groups(shapes: Sequence[Shape], scale: int) -> str:
    """The shapes as SVG, with `scale` whole numbers to a unit. Labels lie on top."""
    elements = [_element(s, scale) for s in sorted(shapes, key=lambda s: isinstance(s, Label))]
    return "".join(
        f"<g {style}>{''.join(element for _, element in group)}</g>"
        for style, group in itertools.groupby(elements, lambda pair: pair[0])
    )


def svg_point(point: Point, scale: int) -> tuple[int, int]:
    return round(point.real * scale), round(point.imag * scale)


def _path(points: Sequence[Point], scale: int) -> str:
    """In steps from point to point, which take fewer digits."""
    whole = [svg_point(point, scale) for point in points]
    steps = [f"{x - a},{y - b}" for (a, b), (x, y) in itertools.pairwise(whole)]
    return f"M{whole[0][0]},{whole[0][1]}l{' '.join(steps)}".replace(",-", "-").replace(" -", "-")


def _element(shape: Shape, scale: int) -> tuple[str, str]:
    """A shape's style, which its neighbours may share, and its geometry."""
    if isinstance(shape, Label):
        anchor = {"left": "start", "center": "middle", "right": "end"}[shape.align]
        style = f'font-size="{shape.size * scale:.1f}" fill="{shape.color}"'
        style += f' text-anchor="{anchor}"' + ' font-weight="bold"' * shape.bold
        if shape.backing:
            style += f' stroke="{shape.backing}" stroke-width="{0.08 * scale:g}"'
            style += ' paint-order="stroke"'
        x, y = svg_point(shape.center + 0.36j * shape.size, scale)
        return style, f'<text x="{x}" y="{y}">{html.escape(printable(shape.text))}</text>'
    width = f'stroke-width="{shape.width * scale:.1f}"'
    if isinstance(shape, Line):
        style = f'fill="none" stroke="{shape.color}" {width}'
        style += ' stroke-linecap="round"' * shape.round_ends
        return style, f'<path d="{_path(shape.points, scale)}"/>'
    style = f'fill="{shape.fill}" stroke="{shape.outline}" {width}'
    if isinstance(shape, Area):
        return style, f'<path d="{_path(shape.points, scale)}z"/>'
    x, y = svg_point(shape.center, scale)
    return style, f'<circle cx="{x}" cy="{y}" r="{shape.radius * scale:.1f}"/>'
