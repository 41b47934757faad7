"""The map of Chicago Express: terrain, houses, track and proposed routes."""

import cmath
import math
from collections.abc import Iterator, Sequence

from analysis.output.shapes import Area, Canvas, Disc, Label, Line, Point, dashes
from sim.chicago_express import components
from sim.chicago_express.board import Board
from sim.chicago_express.components import COMPANIES, HEX_COUNT, HEXES, PLACE_NAMES
from sim.chicago_express.rules.legal_moves import occupied
from sim.chicago_express.state import State, hex_income
from sim.chicago_express.variants import neighbors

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
CORNERS = [cmath.rect(1, corner * math.pi / 3) for corner in range(6)]
CENTERS = [
    complex(1.5 * column, HEIGHT * (row + column % 2 / 2))
    for column, row in map(components.column_and_row, range(HEX_COUNT))
]
_GROUND, _HOMES, _WAYS, _EXPANSIONS, _TRACK, _MARKS, _LOCOMOTIVES, _HOUSES = range(8)
_HOUSE = [-1 + 1j, 1 + 1j, 1 - 0.3j, -1.3j, -1 - 0.3j]
_LANE = 0.28  # how far each company's track keeps from the centre, so that shared hexes stay clear


def draw_board(board: Board, state: State) -> Canvas:
    canvas = Canvas(complex(-1.5, -1.2), complex(28.5, 11 * HEIGHT), paper=PAPER)
    for hex_index in range(HEX_COUNT):
        _draw_hex(canvas, board, state, hex_index)
    for company, railway in enumerate(state.companies):
        if railway.open:
            _draw_track(canvas, board, state, company)
    return canvas


def _draw_hex(canvas: Canvas, board: Board, state: State, hex_index: int) -> None:
    land, center, name = board.hexes[hex_index], CENTERS[hex_index], HEXES[hex_index]
    fill = TERRAIN_COLORS[land.kind]
    canvas.add(_GROUND, Area([center + corner for corner in CORNERS], fill, PAPER, 0.045))
    if hex_index in PLACE_NAMES:
        place = f"{name} {PLACE_NAMES[hex_index]}"
        canvas.add(_HOUSES, Label(center - 0.66j, place, 0.24, INK, True, backing="white"))
    else:
        canvas.add(_HOUSES, Label(center - 0.63j, name, 0.21, FAINT_INK, backing=fill))
    for company, charter in enumerate(board.charters):
        if charter.home == hex_index:
            ring = [center + 0.93 * corner for corner in CORNERS]
            canvas.add(_HOMES, Area(ring, "none", COMPANY_COLORS[company], 0.064))
            if land.kind == components.START:
                canvas.add(_HOUSES, Label(center + 0.6j, COMPANIES[company], 0.26, INK, True))
    if land.kind != components.START:
        income = hex_income(board, state, hex_index)
        price, ink = (f"${land.cost} +{income}", INK) if income else (f"${land.cost}", FAINT_INK)
        canvas.add(_HOUSES, Label(center + 0.64j, price, 0.225, ink, income > 0, backing=fill))
    if state.developed[hex_index] and land.kind != components.INDUSTRIAL:
        draw_house(canvas, center + 0.66)


def draw_house(canvas: Canvas, center: Point) -> None:
    canvas.add(_HOUSES, Area([center + 0.135 * point for point in _HOUSE], "white", INK, 0.035))


def draw_locomotive(canvas: Canvas, center: Point, company: int) -> None:
    """With the company's initial, so that colour is not all that tells companies apart."""
    ink = INK if COMPANIES[company] == "C&O" else "white"
    canvas.add(_LOCOMOTIVES, Disc(center, 0.17, COMPANY_COLORS[company], PAPER, 0.03))
    canvas.add(_LOCOMOTIVES, Label(center, COMPANIES[company][0], 0.2, ink, bold=True))


def draw_diamond(canvas: Canvas, center: Point, color: str) -> None:
    corners = [center + 0.18 * corner for corner in (1, 1j, -1, -1j)]
    canvas.add(_MARKS, Area(corners, "white", color, 0.064))


def _stop(hex_index: int, company: int) -> Point:
    return CENTERS[hex_index] + cmath.rect(_LANE, -math.tau * company / len(COMPANIES) - 0.9)


def _links(home: int, hexes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """One link to each of these hexes. The rules have none: they only show what is connected."""
    reached, waiting = [home], [hex_index for hex_index in hexes if hex_index != home]
    for hex_index in reached:
        for other in [other for other in waiting if other in neighbors(hex_index)]:
            waiting.remove(other)
            reached.append(other)
            yield hex_index, other


def _draw_track(canvas: Canvas, board: Board, state: State, company: int) -> None:
    hexes = occupied(state, company)
    links = _links(board.charters[company].home, hexes)
    lines = [[_stop(start, company), _stop(end, company)] for start, end in links]
    for color, width in ((PAPER, 0.15), (COMPANY_COLORS[company], 0.096)):
        canvas.add(_TRACK, *(Line(points, color, width) for points in lines))
    for hex_index in hexes:
        draw_locomotive(canvas, _stop(hex_index, company), company)


def draw_proposal(
    canvas: Canvas, state: State, company: int, hexes: Sequence[str], now: bool
) -> None:
    """An expansion to make `now`, with diamonds, or a way to Chicago, dotted."""
    color, layer = COMPANY_COLORS[company], _EXPANSIONS if now else _WAYS
    earlier = list(occupied(state, company))
    for hex_index in map(HEXES.index, hexes):
        joined = next(other for other in earlier if other in neighbors(hex_index))
        earlier.insert(0, hex_index)
        start, end = _stop(joined, company), _stop(hex_index, company)
        canvas.add(layer, Line([start, end], PAPER, 0.13))
        if now:
            canvas.add(layer, Line([start, end], color, 0.077))
            draw_diamond(canvas, end, color)
        else:
            if COMPANIES[company] == "C&O":  # its yellow alone is lost on the plains
                canvas.add(
                    layer, *(d._replace(width=0.12) for d in dashes(start, end, FAINT_INK, 0.077))
                )
            canvas.add(layer, *dashes(start, end, color, 0.077))
            canvas.add(_EXPANSIONS, Disc(end, 0.08, "white", color, 0.042))
