"""The map of Chicago Express: terrain, houses, track and proposed routes."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from sim.chicago_express import components
from sim.chicago_express.board import Board
from sim.chicago_express.components import COMPANIES, HEX_COUNT, HEXES, PLACE_NAMES
from sim.chicago_express.rules.legal_moves import occupied
from sim.chicago_express.state import State, hex_income
from sim.chicago_express.variants import neighbors

Point = tuple[float, float]

COMPANY_COLORS = ("#C8281E", "#1F62B8", "#F0B400", "#14783C", "#1E1E1E")
INK, FAINT_INK, PAPER = "#2B2620", "#5C5447", "#FBF8F0"
TERRAIN_COLORS = {
    components.PLAIN: "#EFE6C4",
    components.FOREST: "#BFD6A4",
    components.MOUNTAIN: "#CDB59A",
    components.CITY: "#F3CFC0",
    components.INDUSTRIAL: "#C5BFD9",
    components.START: "#FFFFFF",
    components.TERMINUS: "#F6B98A",
}
HEIGHT = math.sqrt(3)
_HOUSE = [(-1, -1), (1, -1), (1, 0.3), (0, 1.3), (-1, 0.3), (-1, -1)]
_LANE = 0.24  # how far each company's track keeps from the centre, so that shared hexes stay clear


def center(hex_index: int) -> Point:
    column, row = components.column_and_row(hex_index)
    return 1.5 * column, -HEIGHT * (row + column % 2 / 2)


def _corners(hex_index: int, size: float = 1.0) -> list[Point]:
    x, y = center(hex_index)
    angles = (corner * math.pi / 3 for corner in range(6))
    return [(x + size * math.cos(angle), y + size * math.sin(angle)) for angle in angles]


def _stop(hex_index: int, company: int) -> Point:
    x, y = center(hex_index)
    angle = math.tau * company / len(COMPANIES) + 0.9
    return x + _LANE * math.cos(angle), y + _LANE * math.sin(angle)


def draw_terrain(axes: Axes, board: Board, state: State) -> None:
    fills = [TERRAIN_COLORS[land.kind] for land in board.hexes]
    shapes = [_corners(hex_index) for hex_index in range(HEX_COUNT)]
    axes.add_collection(PolyCollection(shapes, facecolors=fills, edgecolors=PAPER, linewidths=1.4))
    homes = {charter.home: company for company, charter in enumerate(board.charters)}
    for hex_index, land in enumerate(board.hexes):
        x, y = center(hex_index)
        fill = TERRAIN_COLORS[land.kind]
        if hex_index in PLACE_NAMES:
            _label(
                axes,
                x,
                y + 0.66,
                f"{HEXES[hex_index]} {PLACE_NAMES[hex_index]}",
                "white",
                7.5,
                bold=True,
            )
        else:
            _label(axes, x, y + 0.63, HEXES[hex_index], fill, 6.5, bold=False)
        if land.kind == components.START:
            _label(axes, x, y - 0.58, COMPANIES[homes[hex_index]], fill, 8, bold=True)
        else:
            income = hex_income(board, state, hex_index)
            price = f"${land.cost}" + f" +{income}" * (income > 0)
            _label(axes, x, y - 0.64, price, fill, 7, bold=income > 0)
        if hex_index in homes:
            color = COMPANY_COLORS[homes[hex_index]]
            ring = PolyCollection([_corners(hex_index, 0.93)], facecolors="none", edgecolors=color)
            ring.set_linewidth(2)
            axes.add_collection(ring)
        if state.developed[hex_index] and land.kind != components.INDUSTRIAL:
            draw_house(axes, x + 0.64, y)


def _label(axes: Axes, x: float, y: float, words: str, fill: str, size: float, bold: bool) -> None:
    """On a patch of the hex's colour, so that track passes behind it."""
    patch = {"boxstyle": "round,pad=0.15", "facecolor": fill, "edgecolor": "none", "alpha": 0.85}
    text = axes.text(x, y, words, ha="center", va="center", size=size, bbox=patch, zorder=4.5)
    text.set(color=INK if bold else FAINT_INK, weight="bold" if bold else "normal")


def draw_house(axes: Axes, x: float, y: float) -> None:
    axes.plot(x, y, marker=_HOUSE, ms=11, mfc="white", mec=INK, mew=1.1, zorder=7)


def _links(joined: Sequence[int], hexes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """One link to each of these hexes. The rules have none: they only show what is connected."""
    reached, waiting = list(joined), list(hexes)
    for hex_index in reached:
        for other in [other for other in waiting if other in neighbors(hex_index)]:
            waiting.remove(other)
            reached.append(other)
            yield hex_index, other


def _draw_line(
    axes: Axes, company: int, links: Sequence[tuple[int, int]], width: float, style: str, z: float
) -> None:
    segments = [(_stop(start, company), _stop(end, company)) for start, end in links]
    color = COMPANY_COLORS[company]
    axes.add_collection(LineCollection(segments, colors=PAPER, linewidths=width + 1.6, zorder=z))
    line = LineCollection(segments, colors=color, linewidths=width, linestyles=style, zorder=z)
    axes.add_collection(line)


def _draw_stops(axes: Axes, company: int, hexes: Sequence[int], **style: object) -> None:
    points = [_stop(hex_index, company) for hex_index in hexes]
    (line,) = axes.plot([x for x, _ in points], [y for _, y in points], linestyle="none")
    line.set(**style)


def draw_track(axes: Axes, board: Board, state: State, company: int) -> None:
    home, hexes = board.charters[company].home, occupied(state, company)
    _draw_line(axes, company, [*_links([home], [h for h in hexes if h != home])], 3, "solid", 4)
    color = COMPANY_COLORS[company]
    _draw_stops(axes, company, hexes, marker="o", ms=8.5, mfc=color, mec=PAPER, zorder=6)


def draw_proposal(axes: Axes, state: State, company: int, hexes: Sequence[str], now: bool) -> None:
    """An expansion to make `now`, with diamonds, or a way to Chicago, dotted."""
    hex_indexes, links = [HEXES.index(name) for name in hexes], []
    for index, hex_index in enumerate(hex_indexes):
        earlier = [*hex_indexes[:index][::-1], *occupied(state, company)]
        links.append((next(other for other in earlier if other in neighbors(hex_index)), hex_index))
    color = COMPANY_COLORS[company]
    _draw_line(axes, company, links, 2.4, "solid" if now else "dotted", 3.5 if now else 3)
    marker, size = ("D", 8) if now else ("o", 5)
    style = {"marker": marker, "ms": size, "mfc": "white", "mec": color, "mew": 2 if now else 1.3}
    _draw_stops(axes, company, hex_indexes, zorder=5.5 if now else 5, **style)
