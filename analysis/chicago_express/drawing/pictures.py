"""A game of Chicago Express as a picture: the map, its key, and the figures below it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from analysis.chicago_express.drawing import board_map
from analysis.chicago_express.drawing.board_map import (
    COMPANY_COLORS,
    FAINT_INK,
    INK,
    TERRAIN_COLORS,
)
from analysis.output.shapes import (
    Area,
    Canvas,
    Disc,
    Label,
    Line,
    Point,
    dashes,
    rectangle,
    to_figure,
)
from sim.chicago_express import components
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.map.routing import TrackPlan
from sim.game import Game, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LINE, _TEXT = 0.62j, 0.32
_TERRAIN = (
    components.PLAIN,
    components.FOREST,
    components.MOUNTAIN,
    components.CITY,
    components.INDUSTRIAL,
)
_SHORT_HEADINGS = {"minimum bid": "min. bid", "hexes to Chicago": "to Chicago"}


def draw_game(game: Game) -> "Figure":
    assert isinstance(game, ChicagoExpress)
    return draw_routes(game, {})


def draw_routes(
    game: ChicagoExpress, routes: Mapping[int, tuple[TrackPlan, TrackPlan | None]]
) -> "Figure":
    """The game with, for some companies, the best expansion and the way to Chicago."""
    canvas = draw_map(game, routes)
    canvas.top_left -= 2.2j
    title = f"Chicago Express, {game.round}"
    canvas.add(0, Label(-1 - 2.75j, title, 0.51, INK, bold=True, align="left"))
    _write(canvas, -1 - 1.97j, game.prompt())
    players, companies, _ = game.tables()
    corner = (canvas.bottom_right.imag + 0.3) * 1j
    _draw_table(canvas, companies, corner - 0.4, 2.0, 1.85)
    _draw_table(canvas, players, corner + 15.4, 3.2, 1.45)
    for company in range(len(companies.rows)):
        board_map.draw_locomotive(canvas, corner - 0.8 + _LINE * (company + 1), company)
    canvas.bottom_right += _LINE * (max(len(players.rows), len(companies.rows)) + 1.5)
    return to_figure([canvas], inches=13 / 30)


def draw_map(
    game: ChicagoExpress, routes: Mapping[int, tuple[TrackPlan, TrackPlan | None]]
) -> Canvas:
    """The map alone, with the dials and the key in its empty corners."""
    canvas = board_map.draw_board(game.board, game.state)
    for company, (expansion, way) in routes.items():
        board_map.draw_proposal(canvas, game.state, company, way.hexes if way else (), now=False)
        board_map.draw_proposal(canvas, game.state, company, expansion.hexes, now=True)
    _draw_dials(canvas, game)
    _draw_key(canvas, bool(routes))
    return canvas


def _write(canvas: Canvas, left: Point, words: str) -> None:
    canvas.add(0, Label(left, words, _TEXT, INK, align="left"))


def _draw_dials(canvas: Canvas, game: ChicagoExpress) -> None:
    for dial, name in enumerate(components.DIALS):
        first, steps = complex(11.1, 0.65 * dial - 0.7), game.board.dials[dial]
        canvas.add(0, Label(first - 0.5, name, _TEXT, INK, align="right"))
        turned = game.state.dials[dial]
        taken = COMPANY_COLORS[components.PRR] if turned == steps else INK
        for step in range(steps):
            fill = taken if step < turned else "white"
            canvas.add(0, Disc(first + step * min(0.5, 3 / steps), 0.145, fill, INK, 0.026))
    board_map.draw_house(canvas, 11.1 + 1.25j)
    _write(canvas, 11.5 + 1.25j, f"{game.state.houses} left")


def _draw_key(canvas: Canvas, proposals: bool) -> None:
    first = complex(-0.6, canvas.bottom_right.imag - 2.6)
    spots = [first + 2.95 * column + 0.47j * row for column in range(2) for row in range(4)]
    for spot, kind in zip(spots, _TERRAIN, strict=False):
        canvas.add(0, Area(rectangle(spot - (0.32 + 0.11j), 0.64 + 0.22j), TERRAIN_COLORS[kind]))
        _write(canvas, spot + 0.55, components.KINDS[kind])
    price, expansion, way = spots[len(_TERRAIN) :]
    _write(canvas, price + 0.55, "$cost +income")
    if proposals:
        canvas.add(0, Line([expansion - 0.32, expansion + 0.32], INK, 0.05))
        board_map.draw_diamond(canvas, expansion, INK)
        _write(canvas, expansion + 0.55, "best expansion")
        canvas.add(0, *dashes(way - 0.36, way + 0.36, INK, 0.064))
        _write(canvas, way + 0.55, "cheapest to Chicago")


def _draw_table(canvas: Canvas, table: Table, corner: Point, first: float, width: float) -> None:
    headings = [_SHORT_HEADINGS.get(column, column) for column in table.columns]
    for row, cells in enumerate([headings, *table.rows]):
        size, ink = (_TEXT, INK) if row else (0.27, FAINT_INK)
        for column, cell in enumerate(cells):
            words = str(cell) if len(str(cell)) <= 14 else f"{str(cell)[:13]}…"
            spot = corner + _LINE * row + (first + width * (column - 0.6) if column else 0)
            canvas.add(0, Label(spot, words, size, ink, align="right" if column else "left"))
