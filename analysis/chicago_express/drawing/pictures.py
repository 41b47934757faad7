"""A game of Chicago Express as a picture: the map, its key, and the figures below it."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from analysis.chicago_express.drawing import board_map
from analysis.chicago_express.drawing.board_map import (
    COMPANY_COLORS,
    HEIGHT,
    INK,
    PAPER,
    TERRAIN_COLORS,
)
from sim.chicago_express import components
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.map.routing import TrackPlan
from sim.game import Game, Table

_TOP, _MAP_BOTTOM, _LINE = 3.4, -11 * HEIGHT, 0.62
_TERRAIN = (
    components.PLAIN,
    components.FOREST,
    components.MOUNTAIN,
    components.CITY,
    components.INDUSTRIAL,
)
_SHORT_HEADINGS = {"minimum bid": "min. bid", "hexes to Chicago": "to Chicago"}


def draw_game(game: Game) -> Figure:
    assert isinstance(game, ChicagoExpress)
    return draw_routes(game, {})


def draw_routes(
    game: ChicagoExpress, routes: Mapping[int, tuple[TrackPlan, TrackPlan | None]]
) -> Figure:
    """The game with, for some companies, the best expansion and the way to Chicago."""
    players, companies, _ = game.tables()
    bottom = _MAP_BOTTOM - _LINE * (max(len(players.rows), len(companies.rows)) + 1.5)
    figure = Figure(figsize=(13, 13 * (_TOP - bottom) / 30), facecolor=PAPER)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-1.5, 28.5), ylim=(bottom, _TOP))
    axes.set_axis_off()
    board_map.draw_terrain(axes, game.board, game.state)
    for company, railway in enumerate(game.state.companies):
        if railway.open:
            board_map.draw_track(axes, game.board, game.state, company)
    for company, (expansion, way) in routes.items():
        board_map.draw_proposal(axes, game.state, company, way.hexes if way else (), now=False)
        board_map.draw_proposal(axes, game.state, company, expansion.hexes, now=True)
    _draw_heading(axes, game)
    _draw_key(axes, bool(routes))
    _draw_table(axes, companies, -0.4, 2.0, 1.85)
    _draw_table(axes, players, 15.4, 3.2, 1.45)
    for row in range(len(companies.rows)):
        axes.plot(-0.8, _MAP_BOTTOM - _LINE * (row + 1.5), "o", ms=9, color=COMPANY_COLORS[row])
    return figure


def _draw_heading(axes: Axes, game: ChicagoExpress) -> None:
    board, state = game.board, game.state
    axes.text(-1, 2.55, f"Chicago Express, {game.round}", size=16, weight="bold", color=INK)
    axes.text(-1, 1.85, game.prompt(), size=10.5, color=INK, clip_on=True)
    for dial, name in enumerate(components.DIALS):
        y, steps = 0.7 - 0.65 * dial, board.dials[dial]
        axes.text(10.6, y, name, size=10, color=INK, ha="right", va="center")
        taken = COMPANY_COLORS[components.PRR] if state.dials[dial] == steps else INK
        for step in range(steps):
            fill = taken if step < state.dials[dial] else "white"
            axes.plot(11.1 + step * min(0.5, 3 / steps), y, "o", ms=9, mfc=fill, mec=INK, mew=0.8)
    board_map.draw_house(axes, 11.1, -1.25)
    axes.text(11.5, -1.25, f"{state.houses} left", size=10, color=INK, va="center")


def _draw_key(axes: Axes, proposals: bool) -> None:
    key: list[Patch | Line2D] = [
        Patch(color=TERRAIN_COLORS[kind], label=components.KINDS[kind]) for kind in _TERRAIN
    ]
    key.append(Patch(color="none", label="$cost +income"))
    if proposals:
        key += [
            Line2D([], [], color=INK, marker="D", mfc="white", mew=1.6, label="best expansion"),
            Line2D([], [], color=INK, linestyle="dotted", lw=2, label="cheapest to Chicago"),
        ]
    corner = (-1.2, _MAP_BOTTOM + 0.7)
    legend = axes.legend(handles=key, loc="lower left", ncols=2, frameon=False, fontsize=9.5)
    legend.set_bbox_to_anchor(corner, axes.transData)


def _draw_table(axes: Axes, table: Table, left: float, first: float, width: float) -> None:
    headings = [_SHORT_HEADINGS.get(column, column) for column in table.columns]
    for row, cells in enumerate([headings, *table.rows]):
        for column, cell in enumerate(cells):
            words = str(cell) if len(str(cell)) <= 14 else f"{str(cell)[:13]}…"
            x = left + (first + width * (column - 0.6) if column else 0)
            text = axes.text(x, _MAP_BOTTOM - _LINE * (row + 0.5), words, va="center")
            text.set(size=10 if row else 8.5, color=INK if row else board_map.FAINT_INK)
            text.set_horizontalalignment("right" if column else "left")
