"""What a turn of 1870 changes, on the map or on the market."""

from collections.abc import Sequence

from analysis.game1870.drawing import board_map
from analysis.game1870.drawing.geometry import CENTERS
from analysis.game1870.drawing.pictures import CELL, cell_corner, draw_cells
from analysis.output.shapes import (
    CHANGE_COLOR,
    Area,
    Canvas,
    Disc,
    Label,
    Line,
    Point,
    to_svg,
    window,
)
from sim.game1870 import moves as move
from sim.game1870.components import COLUMNS, CORPORATIONS, HEXES, NONE, ROWS
from sim.game1870.game import Game1870
from sim.game1870.map.best_run import find_run
from sim.game1870.map.pricing import PricedRoute
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.state import OPERATING_ROUND

_PLACING = (move.LAY, move.BRIDGE_LAY, move.STATION, move.PLACE_CATTLE, move.PLACE_PORT)
_FOR_THE_RUN = (*_PLACING, move.RUN, move.BUY_TRAIN, move.TRADE_IN, move.DISCARD)
_ARROWS, _HOLDINGS = 2, 8  # layers: below the markers, and above them
_RUN_SECONDS = 1.0


class TurnChanges:
    def __init__(self, game: Game1870, turn: Sequence[str]) -> None:
        self.before, self.after = game.settled(), game.settled().copy()
        for action in turn:
            self.after.apply(action)
        moves = [entry.move for entry in self.after.log[len(self.before.log) :]]
        self.hexes = list(dict.fromkeys(each.what for each in moves if each.kind in _PLACING))
        self.is_on_map = any(each.kind in _FOR_THE_RUN for each in moves)

    def routes(self) -> Sequence[PricedRoute]:
        """Those that were run in the turn, or else the corporation's best after it."""
        before, after = self.before, self.after
        if runs := after.runs[len(before.runs) :]:
            return runs[0].run.routes
        if before.state.round != OPERATING_ROUND:
            return []
        corporation = deciding_corporation(before.state)
        best = find_run(after.board, after.state.layout, corporation, time_limit=_RUN_SECONDS)
        return best.routes

    def cells(self, corporation: int) -> list[int]:
        """Its marker's, before and after."""
        return [game.state.corporations[corporation].cell for game in (self.before, self.after)]

    def bought(self, corporation: int) -> int:
        """In tenths, by the player whose turn it is; below 0 for a sale."""
        seat = self.before.acting or 0
        before, after = (game.state.players[seat].shares for game in (self.before, self.after))
        return after[corporation] - before[corporation]


def draw_turns(game: Game1870, turns: Sequence[Sequence[str]]) -> list[str]:
    changes = [TurnChanges(game, turn) for turn in turns]
    if any(each.is_on_map for each in changes):
        return [to_svg(canvas, "The map after this turn") for canvas in _maps(changes)]
    traded = traded_in(changes)
    cells = [cell for each in changes for number in traded for cell in each.cells(number)]
    if not (places := [divmod(cell, COLUMNS) for cell in cells if cell != NONE]):
        return []
    top, bottom = _span([row for row, _ in places], 3, ROWS)
    left, right = _span([column for _, column in places], 6, COLUMNS)
    markets = [draw_trades(each, traded) for each in changes]
    for canvas in markets:
        canvas.top_left = cell_corner(top * COLUMNS + left)
        canvas.bottom_right = cell_corner(bottom * COLUMNS + right) + CELL
    return [to_svg(canvas, "The market after this turn") for canvas in markets]


def _maps(changes: Sequence[TurnChanges]) -> list[Canvas]:
    """Around the builds, which a window around a long run would make too small to read."""
    runs = [each.routes() for each in changes]
    hexes = [hex_index for each in changes for hex_index in each.hexes]
    hexes = hexes or [HEXES.index(name) for run in runs for route in run for name in route.hexes]
    canvases = []
    for each, run in zip(changes, runs, strict=True) if hexes else ():
        part = window([CENTERS[hex_index] for hex_index in hexes], 1.6, 7.5 + 6j)
        canvas = board_map.draw_board(each.after.board, each.after.state.layout, part)
        board_map.draw_routes(canvas, each.after.state.layout, run)
        for hex_index in each.hexes:
            board_map.draw_outline(canvas, hex_index)
        canvases.append(canvas)
    return canvases


def traded_in(changes: Sequence[TurnChanges]) -> list[int]:
    """Those that the player buys or sells in any of these turns, or else those that move."""
    numbers = range(len(CORPORATIONS))
    traded = [n for n in numbers if any(each.bought(n) for each in changes)]
    return traded or [n for n in numbers if any(len(set(each.cells(n))) > 1 for each in changes)]


def draw_trades(changes: TurnChanges, corporations: Sequence[int], corner: Point = 0j) -> Canvas:
    """The market with only these markers, each with its move and the shares bought or sold."""
    canvas, taken = draw_cells(changes.after.board, corner), list[int]()
    for number in corporations:
        start, end = changes.cells(number)
        if end == NONE:
            continue
        spot = corner + _center(end) + 0.05j + 0.72j * taken.count(end)
        taken.append(end)
        if start not in (NONE, end):
            _draw_arrow(canvas, corner + _center(start) + 0.05j, spot)
        board_map.draw_tag(canvas, spot, CORPORATIONS[number], True, 0.24)
        if bought := changes.bought(number):
            words = f"{10 * bought:+}%".replace("-", "\N{MINUS SIGN}")
            label = Label(spot + 0.36j, words, 0.27, CHANGE_COLOR, bold=True, backing="white")
            canvas.add(_HOLDINGS, label)
    return canvas


def _center(cell: int) -> Point:
    return cell_corner(cell) + CELL / 2


def _draw_arrow(canvas: Canvas, start: Point, end: Point) -> None:
    """It stops short of the marker."""
    way = (end - start) / abs(end - start)
    tip = end - way * (0.2 + 0.2 * abs(way.real))
    head = [tip, tip - way * (0.22 + 0.14j), tip - way * (0.22 - 0.14j)]
    shaft = Line([start, tip - 0.2 * way], CHANGE_COLOR, 0.08)
    canvas.add(_ARROWS, shaft, Area(head, CHANGE_COLOR), Disc(start, 0.1, CHANGE_COLOR))


def _span(used: Sequence[int], least: int, count: int) -> tuple[int, int]:
    """The first and last row or column of a window. Half a cell would show half a price."""
    size = max(least, max(used) - min(used) + 1)
    first = min(max(0, (min(used) + max(used) - size + 1) // 2), count - size)
    return first, first + size - 1
