"""The 1870 map as it looks on the table, with routes drawn over it."""

import math
from collections.abc import Sequence

from analysis.game1870.drawing import geometry
from analysis.game1870.drawing.geometry import APOTHEM, CENTERS, CORNERS, FACING, STOP_END
from analysis.output import shapes
from analysis.output.shapes import (
    CHANGE_COLOR,
    INK,
    Area,
    Canvas,
    Disc,
    Label,
    Line,
    Point,
    Shape,
    rectangle,
)
from sim.game1870.board import Board
from sim.game1870.components import (
    CITY,
    CORPORATIONS,
    DATA,
    DOUBLE_TOWN,
    HEXES,
    NONE,
    OFFBOARD,
    PLAIN,
    TILES,
    TOWN,
)
from sim.game1870.map.editing import corporations_in, slot_count
from sim.game1870.map.layout import Layout
from sim.game1870.map.pricing import PricedRoute
from sim.game1870.notation.names import CITY_NAMES
from sim.game1870.notation.tokens import PlacedToken, placed_tokens

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
ROUTE_COLORS = ("#0072B2", "#D55E00", "#CC79A7", "#56B4E9", "#009E73", "#E69F00", "#F0E442", "#777")
CORPORATION_COLORS = {
    "ATSF": "#3f6fb5",
    "SSW": "#1d1d8f",
    "SP": "#d9690f",
    "SLSF": "#c42020",
    "MP": "#5b4545",
    "MKT": "#0b7a63",
    "IC": "#7f7f12",
    "GMO": "#d92e6e",
    "FW": "#7a48a8",
    "TP": "#2b2c2e",
}
GRAY_TEXT, _SMALL_PRINT = "#66625a", "#403d36"
_TOKEN_SIGNS = {"cattle": "C", "port": "\N{ANCHOR}"}
_TILE_COLORS = ("#fbe65a", "#86c56a", "#cf9462", "#c3c6c9")
_LAND, _WATER, _OFFBOARD = "#f1ecda", "#79b8e0", "#e8776d"
_TERRAIN_COLORS = {"mountain": "#e6dcc0", "coast": "#dcebe9"}
_GROUND, _RIVER, _BORDERS, _TRACK, _CASING, _ROUTES, _STOPS, _TOKENS = range(8)
_SLOT = 0.28
# A variant can make one hex the destination of all ten corporations.
_FURTHER_TAGS = [0.76j, -0.47 + 0.74j, 0.47 + 0.74j, -0.47 - 0.72j, 0.47 - 0.72j]
_FURTHER_TAGS += [0.66 + 0.5j, -0.66 + 0.5j, 1j, -1j]
_SLOT_CENTERS = {1: [0j], 2: [0j - _SLOT, 0j + _SLOT], 3: [-_SLOT + 0.17j, _SLOT + 0.17j, -0.315j]}
_TOP_LEFT, _BOTTOM_RIGHT = complex(-0.7, -1.7), complex(24 * APOTHEM - 0.2, 22.7)


def draw_board(board: Board, layout: Layout, window: tuple[Point, Point] | None = None) -> Canvas:
    """The whole map with its coordinates, or only what shows in a window onto it."""
    canvas = Canvas(*window or (_TOP_LEFT, _BOTTOM_RIGHT))
    low, high = canvas.top_left - (1 + 1j), canvas.bottom_right + (1 + 1j)
    for hex_index, center in enumerate(CENTERS):
        if low.real < center.real < high.real and low.imag < center.imag < high.imag:
            _HexDrawing(canvas, board, layout, hex_index).draw()
    if not window:
        canvas.shapes += draw_frame().shapes
    return canvas


def draw_frame() -> Canvas:
    """The whole map's extent, with only its coordinates."""
    canvas = Canvas(_TOP_LEFT, _BOTTOM_RIGHT)
    for row in range(15):
        for x in (-0.35, _BOTTOM_RIGHT.real - 0.33):
            canvas.add(_TOKENS, Label(complex(x, row * 1.5), chr(65 + row), 0.3, GRAY_TEXT))
    for column in range(1, 23):
        for y in (-1.3, 22.3):
            canvas.add(_TOKENS, Label(complex(column * APOTHEM, y), str(column), 0.3, GRAY_TEXT))
    return canvas


def draw_hex(board: Board, layout: Layout, hex_index: int) -> list[list[Shape]]:
    """In three levels: its ground, its track, and what lies over the routes."""
    canvas = Canvas(0j, 0j)
    _HexDrawing(canvas, board, layout, hex_index).draw()
    levels = ((_GROUND, _RIVER), (_RIVER, _CASING), (_CASING, _TOKENS + 1))
    return [canvas.painted(range(*layers)) for layers in levels]


def draw_tile(board: Board, hex_index: int, tile: int, rotation: int) -> Canvas:
    """A tile by itself."""
    layout, half = Layout(), complex(APOTHEM + 0.03, 1.03)
    layout.tile[hex_index], layout.rotation[hex_index] = tile, rotation
    canvas = Canvas(CENTERS[hex_index] - half, CENTERS[hex_index] + half)
    _HexDrawing(canvas, board, layout, hex_index).draw_tile_alone()
    return canvas


def window_around(routes: Sequence[PricedRoute]) -> tuple[Point, Point]:
    centers = [CENTERS[HEXES.index(name)] for route in routes for name in route.hexes]
    return shapes.window(centers, 1.5, 9 + 6j)


def draw_routes(
    canvas: Canvas, layout: Layout, routes: Sequence[PricedRoute], first: int = 0
) -> None:
    """`first` is the first route's place in its run, which gives it its colour."""
    for index, route in enumerate(routes, first):
        color = ROUTE_COLORS[index % len(ROUTE_COLORS)]
        pieces = []
        for name, *ends in route.track:
            hex_index, (start, end) = HEXES.index(name), sorted(ends)
            if layout.tile[hex_index] == NONE:
                points = [FACING[start] * APOTHEM, FACING[start] * 0.6]
            else:
                points = geometry.tile_track(layout.tile[hex_index], layout.rotation[hex_index])[
                    start, end
                ]
            pieces.append([CENTERS[hex_index] + point for point in points])
        canvas.add(_CASING, *(Line(points, "white", 0.3, True) for points in pieces))
        canvas.add(_ROUTES, *(Line(points, color, 0.2, True) for points in pieces))
        # The train's name at both ends, so that colour is not all that tells routes apart.
        for points in (pieces[0], pieces[-1]):
            draw_train(canvas, points[0], route.train, index)


def draw_train(canvas: Canvas, center: Point, train: str, index: int) -> None:
    color = ROUTE_COLORS[index % len(ROUTE_COLORS)]
    canvas.add(_TOKENS, Disc(center, 0.19, color, "white", 0.04))
    canvas.add(_TOKENS, Label(center, train, 0.19, "white" if index < 2 else INK, bold=True))


def draw_outline(canvas: Canvas, hex_index: int) -> None:
    """Marks a hex that has changed."""
    corners = [CENTERS[hex_index] + 0.96 * corner for corner in CORNERS]
    canvas.add(_BORDERS, Area(corners, "none", CHANGE_COLOR, 0.11))


def draw_station(canvas: Canvas, center: Point, name: str, radius: float = _SLOT) -> None:
    canvas.add(_TOKENS, Disc(center, radius * 0.94, CORPORATION_COLORS[name], "white", 0.015))
    size = radius * {2: 0.8, 3: 0.64, 4: 0.56}[len(name)]
    canvas.add(_TOKENS, Label(center, name, size, "white", bold=True))


def draw_tag(canvas: Canvas, center: Point, name: str, filled: bool, size: float = 0.135) -> None:
    """A corporation's name on a small plate: a destination, or a marker on the market."""
    color = CORPORATION_COLORS[name]
    plate = complex(0.72 * len(name) + 0.7, 1.55) * size
    fill, ink = (color, "white") if filled else ("white", color)
    canvas.add(_TOKENS, Area(rectangle(center - plate / 2, plate), fill, ink))
    canvas.add(_TOKENS, Label(center, name, size, ink, bold=True))


class _HexDrawing:
    def __init__(self, canvas: Canvas, board: Board, layout: Layout, hex_index: int) -> None:
        self.canvas, self.board, self.layout, self.hex_index = canvas, board, layout, hex_index
        self.land, self.center, self.tile = (
            board.hexes[hex_index],
            CENTERS[hex_index],
            layout.tile[hex_index],
        )
        self.terrain = DATA["hexes"][HEXES[hex_index]].get("terrain")

    def draw(self) -> None:
        self._ground()
        if self.land.kind == OFFBOARD:
            self._offboard()
        elif self.tile == NONE:
            self._printed()
        else:
            self._tile()
        self._city()
        self._tokens()

    def draw_tile_alone(self) -> None:
        fill = _TILE_COLORS[self.board.tiles[self.tile].color]
        self.canvas.add(_GROUND, Area(self._at(CORNERS), fill, "#8d8672", 0.04))
        self._tile()
        self._slots()

    def _at(self, points: Sequence[Point]) -> list[Point]:
        return [self.center + point for point in points]

    def _label(self, offset: Point, text: object, size: float, color: str = INK) -> None:
        self.canvas.add(_TOKENS, Label(self.center + offset, str(text), size, color, color == INK))

    def _ground(self) -> None:
        land, fill = self.land, _TERRAIN_COLORS.get(self.terrain, _LAND)
        if land.kind == OFFBOARD:
            fill = _OFFBOARD
        elif self.tile != NONE:
            fill = _TILE_COLORS[self.board.tiles[self.tile].color]
        self.canvas.add(_GROUND, Area(self._at(CORNERS), fill, "#8d8672", 0.022))
        if land.mississippi:
            course = geometry.river_course(land.banks[0], land.kind != PLAIN)
            self.canvas.add(_RIVER, Line(self._at(course), _WATER, 0.14, True))
        for edge in range(6):
            across = self.center + 2 * APOTHEM * FACING[edge]
            barred = self.terrain == "coast" and land.neighbor[edge] == NONE
            if barred and any(abs(across - center) < 0.1 for center in CENTERS):
                side = self._at([CORNERS[edge - 1], CORNERS[edge]])
                self.canvas.add(_BORDERS, Line(side, "#2a6f9e", 0.11, True))
        self._label(
            -0.74j, HEXES[self.hex_index], 0.15, GRAY_TEXT if fill == _LAND else _SMALL_PRINT
        )

    def _offboard(self) -> None:
        for edge in range(6):
            if self.land.open_edges >> edge & 1:
                spike = [FACING[edge] * p for p in (APOTHEM + 0.08j, 0.52, APOTHEM - 0.08j)]
                self.canvas.add(_TRACK, Area(self._at(spike), INK))
        current = self.board.phases[self.layout.phase].offboard_step
        row = -0.47j if self.land.slots else -0.08j
        for step, fill in enumerate((_TILE_COLORS[0], *_TILE_COLORS[2:])):
            middle, now = row + 0.33 * (step - 1), step == current
            box = self._at(rectangle(middle - (0.165 + 0.135j), 0.33 + 0.27j))
            self.canvas.add(_STOPS + now, Area(box, fill, INK if now else "none", 0.035))
            self._label(middle, self.land.values[step], 0.18, INK if now else _SMALL_PRINT)

    def _printed(self) -> None:
        kind = self.land.kind
        towns = {TOWN: [0j], DOUBLE_TOWN: [-0.3 + 0j, 0.3 + 0j]}.get(kind, [])
        self.canvas.add(_STOPS, *(Disc(center, 0.11, INK) for center in self._at(towns)))
        if self.land.p_city:
            self._label(-0.55 + 0.05j, "P", 0.26)
        if not self.land.cost:
            return
        spot = {PLAIN: -0.1j, CITY: 0.58 - 0.33j}.get(kind, 0.36j)
        if self.terrain == "mountain":
            peak = [spot + point for point in (-0.2 + 0.1j, -0.17j, 0.2 + 0.1j)]
            self.canvas.add(_BORDERS, Area(self._at(peak), "#a5774a"))
        elif self.terrain not in (None, "mississippi"):
            wave = [spot + complex(n / 30, 0.05 * math.sin(n * math.pi / 3)) for n in range(-6, 7)]
            self.canvas.add(_BORDERS, Line(self._at(wave), "#3d8fc6", 0.045, True))
        self._label(spot + 0.24j, f"${self.land.cost}", 0.19, _SMALL_PRINT)

    def _tile(self) -> None:
        shape, rotation = self.board.tiles[self.tile], self.layout.rotation[self.hex_index]
        track = geometry.tile_track(self.tile, rotation)
        # Track that only crosses is outlined afresh, so that it shows as a bridge.
        ends = [end for pair in track for end in pair if end < STOP_END]
        crossing = shape.kind == PLAIN and len(ends) == len(set(ends))
        casings = [Line(self._at(points), "white", 0.17) for points in track.values()]
        rails = [Line(self._at(points), INK, 0.11) for points in track.values()]
        lines = [line for pair in zip(casings, rails, strict=True) for line in pair]
        self.canvas.add(_TRACK, *(lines if crossing else casings + rails))
        if shape.kind in (TOWN, DOUBLE_TOWN):
            for town in {end: points[-1] for (_, end), points in track.items()}.values():
                self.canvas.add(_STOPS, Disc(self.center + town, 0.16, INK, "white", 0.045))
        if shape.value:
            corner = 0.74 * geometry.UPPER_RIGHT
            self.canvas.add(_STOPS, Disc(self.center + corner, 0.18, "white", GRAY_TEXT, 0.012))
            self._label(corner, shape.value, 0.19)
        self._label(0.8j, TILES[self.tile] + " P" * shape.p_label, 0.12, _SMALL_PRINT)

    def _city(self) -> None:
        hex_index, slots = self.hex_index, slot_count(self.board, self.layout, self.hex_index)
        if hex_index in CITY_NAMES:
            spot = self.center + (0.5j if slots else 0.3j) + 0.12j * (slots == 3)
            self.canvas.add(
                _TOKENS, Label(spot, CITY_NAMES[hex_index], 0.19, bold=True, backing="white")
            )
        centers = self._slots()
        present = corporations_in(self.layout.stations[hex_index])
        for center, name in zip(centers, present, strict=False):
            draw_station(self.canvas, center, name)
        for name, charter in zip(CORPORATIONS, self.board.charters, strict=True):
            if charter.home == hex_index and name not in present and len(present) < slots:
                self._label(centers[-1] - self.center, name, 0.16, CORPORATION_COLORS[name])

    def _slots(self) -> list[Point]:
        count = slot_count(self.board, self.layout, self.hex_index)
        centers = self._at(_SLOT_CENTERS.get(count, []))
        if len(centers) > 1:
            for color, rim in ((INK, 0.07), ("white", 0.01)):
                self.canvas.add(_STOPS, Line([*centers, centers[0]], color, 2 * _SLOT + rim, True))
        self.canvas.add(_STOPS, *(Disc(center, _SLOT, "white", INK, 0.03) for center in centers))
        return centers

    def _tokens(self) -> None:
        layout, hex_index = self.layout, self.hex_index
        bound = [
            n for n, charter in enumerate(self.board.charters) if charter.destination == hex_index
        ]
        spots = [-0.5 - 0.45j, -0.62 + 0.27j]
        if self.land.kind == OFFBOARD:
            spots = [-0.58 - 0.13j, -0.58 + 0.13j] if self.land.slots else [-0.42j]
        for corporation, spot in zip(bound, spots + _FURTHER_TAGS, strict=False):
            placed = bool(layout.destination_tokens[hex_index] >> corporation & 1)
            draw_tag(self.canvas, self.center + spot, CORPORATIONS[corporation], placed)
        free = self._at([-0.6 - 0.39j] * (not bound) + [0.7 + 0.3j, 0.7 - 0.05j, -0.7 - 0.05j])
        for token in placed_tokens(self.board, layout):
            if token.hex_index == hex_index:
                draw_bonus(self.canvas, free.pop(0), token)


def draw_bonus(canvas: Canvas, center: Point, token: PlacedToken) -> None:
    """The cattle or the port, in its owner's colour. An open port is hollow."""
    color = GRAY_TEXT if token.owner == NONE else CORPORATION_COLORS[CORPORATIONS[token.owner]]
    fill, ink = ("white", color) if token.is_open else (color, "white")
    diamond = [center + 0.23 * corner for corner in (1, 1j, -1, -1j)]
    canvas.add(_TOKENS, Area(diamond, fill, ink, 0.025))
    canvas.add(_TOKENS, Label(center, _TOKEN_SIGNS[token.name], 0.22, ink, bold=True))
