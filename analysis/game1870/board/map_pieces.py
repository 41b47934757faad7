"""The 1870 map in pieces, so that a page redraws only the hexes that change."""

import itertools
from collections.abc import Iterable, Sequence

from analysis.board.views import MARK_COLOR, SCALE, MapView, Pieces, piece
from analysis.game1870.drawing import board_map
from analysis.game1870.drawing.geometry import CENTERS, CORNERS
from analysis.game1870.drawing.turns import TurnChanges, draw_trades, traded_in
from analysis.output.shapes import (
    CHANGE_COLOR,
    INK,
    Area,
    Canvas,
    Disc,
    Label,
    Line,
    Shape,
    dashes,
    rectangle,
    to_svg,
)
from sim.game1870.board import Board
from sim.game1870.components import HEX_COUNT, HEXES
from sim.game1870.game import Game1870
from sim.game1870.map.layout import Layout
from sim.game1870.map.pricing import PricedRoute

_LEVELS = ("ground", "track", "top")
_MOST_REMEMBERED = 20_000
_FAULT_COLOR = "#b3261e"
_MARKET_CORNER = 1.6 + 4j

# With the board itself, so that its id is not used again.
_drawn: dict[tuple[int, ...], tuple[Board, list[str]]] = {}


def map_view(board: Board, layout: Layout, routes: str = "", marks: str = "") -> MapView:
    frame, hexes = board_map.draw_frame(), [_levels(board, layout, n) for n in range(HEX_COUNT)]
    ground, track, top = (
        {f"{name} {level}": levels[index] for name, levels in zip(HEXES, hexes, strict=True)}
        for index, level in enumerate(_LEVELS)
    )
    pieces = {"frame": piece(frame), **ground, **track, "routes": routes, **top}
    pieces |= {"marks": marks, "market": ""}
    return MapView.of(frame, dict(zip(HEXES, CENTERS, strict=True)), CORNERS, pieces)


def hex_pieces(board: Board, layout: Layout, hexes: Iterable[int]) -> Pieces:
    return {
        f"{HEXES[hex_index]} {level}": svg
        for hex_index in hexes
        for level, svg in zip(_LEVELS, _levels(board, layout, hex_index), strict=True)
    }


def _levels(board: Board, layout: Layout, hex_index: int) -> list[str]:
    key = (id(board), hex_index, layout.phase, *contents(layout, hex_index))
    if not (known := _drawn.get(key)):
        if len(_drawn) > _MOST_REMEMBERED:
            _drawn.clear()
        levels = [piece(shapes) for shapes in board_map.draw_hex(board, layout, hex_index)]
        known = _drawn[key] = board, levels
    return known[1]


def contents(layout: Layout, hex_index: int) -> tuple[int, ...]:
    """All that lies on a hex."""
    return (
        layout.tile[hex_index],
        layout.rotation[hex_index],
        layout.stations[hex_index],
        layout.destination_tokens[hex_index],
        layout.cattle_hex == hex_index and layout.cattle_owner + 2,
        layout.port_hex == hex_index and 2 * (layout.port_owner + 2) + layout.port_open,
    )


def changed_hexes(before: Layout, after: Layout) -> list[int]:
    return [n for n in range(HEX_COUNT) if contents(before, n) != contents(after, n)]


def turn_pieces(game: Game1870, turn: Sequence[str]) -> Pieces:
    """A turn that trades or moves a price has the market in the map's place."""
    changes = TurnChanges(game, turn)
    if not changes.is_on_map and (traded := traded_in([changes])):
        frame = board_map.draw_frame()
        cover = Area(rectangle(frame.top_left, frame.size), "white")
        market = draw_trades(changes, traded, frame.top_left + _MARKET_CORNER)
        return {"market": piece([cover, *market.painted()])}
    layout = changes.after.state.layout
    pieces = hex_pieces(game.board, layout, changed_hexes(game.state.layout, layout))
    routes = routes_piece(layout, changes.routes())
    return pieces | {"routes": routes, "marks": change_marks(changes.hexes)}


def routes_piece(layout: Layout, routes: Sequence[PricedRoute], first: int = 0) -> str:
    canvas = Canvas(0j, 0j)
    board_map.draw_routes(canvas, layout, routes, first)
    return piece(canvas)


def way_piece(hexes: Sequence[int]) -> str:
    """A dotted line through these hexes."""
    points = [CENTERS[hex_index] for hex_index in hexes]
    dots = [
        dash
        for start, end in itertools.pairwise(points)
        for dash in dashes(start, end, CHANGE_COLOR, 0.16)
    ]
    return piece([Line(points, "white", 0.24, True), *dots])


def change_marks(hexes: Iterable[int]) -> str:
    canvas = Canvas(0j, 0j)
    for hex_index in hexes:
        board_map.draw_outline(canvas, hex_index)
    return piece(canvas)


def number_marks(numbers: dict[int, list[int]]) -> str:
    """The builds that touch each hex."""
    shapes: list[Shape] = []
    for hex_index, listed in numbers.items():
        for index, number in enumerate(listed):
            spot = CENTERS[hex_index] - 0.85j + 0.62 * (index - (len(listed) - 1) / 2)
            shapes.append(Disc(spot, 0.36, CHANGE_COLOR, "white", 0.05))
            shapes.append(Label(spot, str(number), 0.5, "white", bold=True))
    return piece(shapes)


def fault_marks(hexes: Iterable[str]) -> str:
    shapes: list[Shape] = []
    for center in (CENTERS[HEXES.index(name)] for name in hexes):
        sign = [center + corner for corner in (-0.9 + 0.62j, -0.52 - 0.06j, -0.14 + 0.62j)]
        shapes.append(Area([center + 0.93 * c for c in CORNERS], "none", _FAULT_COLOR, 0.08))
        shapes.append(Area(sign, "white", _FAULT_COLOR, 0.07))
        shapes.append(Label(center - 0.52 + 0.38j, "!", 0.44, INK, bold=True))
    return piece(shapes)


def move_marks(hexes: Iterable[int]) -> str:
    """Where a move can be made."""
    rings = ([CENTERS[n] + 0.88 * corner for corner in CORNERS] for n in hexes)
    return piece([Area(ring, "none", MARK_COLOR, 0.09) for ring in rings])


def tile_picture(board: Board, hex_index: int, tile: int, rotation: int) -> str:
    return to_svg(board_map.draw_tile(board, hex_index, tile, rotation), "", SCALE)


def train_picture(train: str, index: int) -> str:
    canvas = Canvas(-0.22 - 0.22j, 0.22 + 0.22j)
    board_map.draw_train(canvas, 0j, train, index)
    return to_svg(canvas, "", SCALE)
