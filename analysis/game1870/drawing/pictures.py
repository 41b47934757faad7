"""Whole pictures of 1870: the map with a run and its legend, or with the market."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from analysis.game1870.drawing import board_map
from analysis.game1870.drawing.board_map import GRAY_TEXT, ROUTE_COLORS
from analysis.game1870.run.run_answer import RunAnswer, route_text
from analysis.output.shapes import (
    CHANGE_COLOR,
    Area,
    Canvas,
    Label,
    Line,
    Point,
    rectangle,
    to_figure,
)
from sim.game1870.board import Board
from sim.game1870.components import (
    BEYOND_LEDGE,
    COLUMNS,
    CORPORATIONS,
    HEXES,
    NONE,
    PHASES,
    ROWS,
    ZONES,
)
from sim.game1870.map.layout import Layout
from sim.game1870.notation.display import by_price
from sim.game1870.notation.tokens import placed_tokens

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.game1870.files.position_file import Position
    from sim.game1870.game import Game1870

_ZONE_COLORS = {
    "par": "#f9cfc9",
    "yellow": "#fbe65a",
    "green": "#a5d68f",
    "brown": "#cf9462",
    "closed": "#55524c",
}
CELL = 0.86 + 1.12j


def draw_runs(answers: Sequence[RunAnswer], captions: Sequence[str] = ()) -> "Figure":
    """One map for each corporation's run."""
    canvases = [_run_canvas(answer) for answer in answers]
    for canvas, caption in zip(canvases, captions, strict=False):
        lines = textwrap.wrap(caption, 100, max_lines=2)
        for row, line in enumerate(reversed(lines)):
            canvas.add(0, Label(canvas.top_left + 0.6 - 0.43j * row, line, 0.36, align="left"))
        canvas.top_left -= 1j
    if len(canvases) == 1:
        return to_figure(canvases)
    return to_figure(canvases, columns=2 if len(canvases) < 5 else 3, inches=0.42)


def draw_position(position: "Position") -> "Figure":
    phase = PHASES[position.layout.phase]
    return to_figure([_titled_map(position.board, position.layout, f"1870, phase {phase}")])


def draw_game(game: "Game1870") -> "Figure":
    layout, snapshot = game.state.layout, game.snapshot()
    canvas = _titled_map(game.board, layout, f"1870, {game.round}, phase {PHASES[layout.phase]}")
    corner = complex(canvas.bottom_right.real + 0.5, -1)
    canvas.bottom_right += COLUMNS * CELL.real + 1
    canvas.add(0, Label(corner - 1.15j, "Market", 0.5, bold=True, align="left"))
    canvas.shapes += draw_market(game, corner).shapes
    _draw_holdings(canvas, corner + (ROWS * CELL.imag + 0.9) * 1j, snapshot)
    return to_figure([canvas], inches=0.48)


def _titled_map(board: Board, layout: Layout, title: str) -> Canvas:
    canvas = board_map.draw_board(board, layout)
    canvas.top_left -= 1.1j
    canvas.add(0, Label(canvas.top_left + 0.6 + 0.65j, title, 0.5, bold=True, align="left"))
    _draw_key(canvas, board, layout)
    return canvas


def _run_canvas(answer: RunAnswer) -> Canvas:
    layout = answer.position.layout
    canvas = _titled_map(answer.position.board, layout, answer.headline())
    board_map.draw_routes(canvas, layout, answer.run.routes)
    for hex_index in answer.changed:
        board_map.draw_outline(canvas, hex_index)
    if answer.changed:
        note = f"with changes on {', '.join(dict.fromkeys(HEXES[n] for n in answer.changed))}"
        corner = complex(canvas.bottom_right.real - 0.4, canvas.top_left.imag + 0.7)
        canvas.add(0, Label(corner, note[:40], 0.28, CHANGE_COLOR, align="right"))
    for index, route in enumerate(answer.run.routes):
        spot = complex(0, canvas.bottom_right.imag + 0.2)
        canvas.add(0, Line([spot, spot + 1.1], ROUTE_COLORS[index], 0.2, True))
        board_map.draw_train(canvas, spot + 0.55, route.train, index)
        heading = f"{route.train}-train  ${route.revenue}"
        canvas.add(0, Label(spot + 1.5, heading, 0.32, bold=True, align="left"))
        stops = route_text(route, values=True).split(" - ")
        lines = textwrap.wrap(" - ".join(stop.replace(" ", "\xa0") for stop in stops), 96)
        for row, line in enumerate(lines):
            canvas.add(0, Label(spot + 4.7 + 0.42j * row, line, 0.29, align="left"))
        canvas.bottom_right += (0.42 * len(lines) + 0.2) * 1j
    canvas.bottom_right += 0.1j
    return canvas


def _draw_key(canvas: Canvas, board: Board, layout: Layout) -> None:
    """What the small signs mean, on one line under the map."""
    spot = complex(0.25, canvas.bottom_right.imag + 0.25)
    canvas.bottom_right += 0.8j

    def explain(meaning: str) -> None:
        nonlocal spot
        canvas.add(0, Label(spot + 0.38, meaning, 0.24, GRAY_TEXT, align="left"))
        spot += 1.1 + 0.125 * len(meaning)

    def owned(owner: int) -> str:
        return "no owner" if owner == NONE else CORPORATIONS[owner]

    board_map.draw_station(canvas, spot, "TP")
    explain("station")
    for placed, meaning in ((False, "destination"), (True, "destination token")):
        board_map.draw_tag(canvas, spot, "TP", placed)
        explain(meaning)
    for token in placed_tokens(board, layout):
        board_map.draw_bonus(canvas, spot, token)
        how = "" if token.name == "cattle" else "open " if token.is_open else "closed "
        explain(f"{how}{token.name}, {owned(token.owner)}")


def cell_corner(cell: int) -> Point:
    row, column = divmod(cell, COLUMNS)
    return complex(column * CELL.real, row * CELL.imag)


def draw_cells(board: Board, corner: Point) -> Canvas:
    """The market without its markers."""
    margin = 0.06 + 0.06j
    canvas = Canvas(corner - margin, corner + cell_corner(ROWS * COLUMNS - 1) + CELL + margin)
    for cell in range(ROWS * COLUMNS):
        if (zone := board.zone[cell]) == NONE:
            continue
        box = rectangle(corner + cell_corner(cell), CELL)
        canvas.add(0, Area(box, _ZONE_COLORS.get(ZONES[zone], "white"), "#8d8672"))
        if board.price[cell]:
            canvas.add(0, Label(box[0] + 0.07 + 0.19j, str(board.price[cell]), 0.25, align="left"))
        if zone == BEYOND_LEDGE:
            for neighbor, end in ((cell - 1, box[3]), (cell - COLUMNS, box[1])):
                if board.zone[neighbor] != BEYOND_LEDGE:
                    canvas.add(1, Line([box[0], end], "#7a1fa2", 0.1, True))
    return canvas


def draw_market(game: "Game1870", corner: Point = 0j) -> Canvas:
    canvas = draw_cells(game.board, corner)
    stacks: dict[int, list[str]] = {}
    # In operating order, so that the top marker of a stack is drawn on top.
    for number in by_price(game.board, game.state):
        stacks.setdefault(game.state.corporations[number].cell, []).append(CORPORATIONS[number])
    for cell, names in stacks.items():
        size, top = min(0.2, 0.48 / len(names)), corner + cell_corner(cell) + CELL.real / 2
        for index, name in enumerate(names):
            spot = top + (0.36 + 1.55 * size * (index + 0.5)) * 1j
            board_map.draw_tag(canvas, spot, name, True, size)
    return canvas


def _draw_holdings(canvas: Canvas, corner: Point, snapshot: dict[str, Any]) -> None:
    players = [
        (name[:26], f"${player['cash']}", f"${player['worth']}", _shares(player["shares"]))
        for name, player in snapshot["players"].items()
    ]
    corporations = [
        (
            f"{name}  {str(held['president'])[:20]}",
            f"${held['cash']}",
            f"${held['price']}",
            ", ".join(held["trains"]),
        )
        for name, held in snapshot["corporations"].items()
    ]
    for heading, rows in (
        (("Player", "Cash", "Worth", "Shares"), players),
        (("Corporation", "Cash", "Price", "Trains"), corporations),
    ):
        for row in [heading, *rows] * bool(rows):
            for text, x in zip(row, (0, 5.9, 7.5, 8), strict=True):
                label = Label(corner + x, text, 0.29, bold=row is heading, align="left")
                canvas.add(0, label._replace(align="right") if 0 < x < 8 else label)
            corner += 0.52j
        corner += 0.5j


def _shares(tenths: dict[str, int]) -> str:
    return "  ".join(f"{name} {count}" for name, count in tenths.items())
