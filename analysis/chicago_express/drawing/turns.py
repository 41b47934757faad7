"""What a turn of Chicago Express changes, on the map."""

from collections.abc import Sequence

from analysis.chicago_express.drawing import board_map
from analysis.chicago_express.drawing.board_map import CENTERS, COMPANY_COLORS, CORNERS
from analysis.output.shapes import CHANGE_COLOR, Area, Canvas, to_svg, window
from sim.chicago_express.components import NONE
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.moves import DEVELOP, EXPAND, hexes_of, kind_of, value_of
from sim.chicago_express.rules.legal_moves import occupied

_OUTLINES = 2  # a layer above the ground and below the track


class TurnChanges:
    def __init__(self, game: ChicagoExpress, turn: Sequence[str]) -> None:
        self.after, company = game.copy(), game.state.auction.company
        self.outlines: dict[int, str] = {}  # each hex's colour
        for action in turn:
            move = self.after.checked(action)
            self.after.apply(action)
            built = hexes_of(move) if kind_of(move) == EXPAND else []
            built += [value_of(move, 0)] * (kind_of(move) == DEVELOP)
            self.outlines |= dict.fromkeys(built, CHANGE_COLOR)
            company = self.after.state.auction.company if company == NONE else company
        if company != NONE and not self.outlines:  # the track of the company at auction
            self.outlines = dict.fromkeys(occupied(game.state, company), COMPANY_COLORS[company])

    def mark(self, canvas: Canvas) -> Canvas:
        for hex_index, color in self.outlines.items():
            ring = [CENTERS[hex_index] + 0.93 * corner for corner in CORNERS]
            canvas.add(_OUTLINES, Area(ring, "none", color, 0.14))
        return canvas


def draw_turns(game: ChicagoExpress, turns: Sequence[Sequence[str]]) -> list[str]:
    """None for two bids in one auction, which would look the same."""
    changes = [TurnChanges(game, turn) for turn in turns]
    centers = [CENTERS[hex_index] for each in changes for hex_index in each.outlines]
    pictures = []
    for each in changes if centers else ():
        canvas = each.mark(board_map.draw_board(game.board, each.after.state))
        canvas.top_left, canvas.bottom_right = window(centers, 1.6, 8 + 6j)
        pictures.append(to_svg(canvas, "The map after this turn"))
    return pictures if len(set(pictures)) == len(turns) else []
