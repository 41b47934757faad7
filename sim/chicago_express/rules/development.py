"""Developing: houses, forests and the industrial cities."""

from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.components import COMPANY_COUNT, DETROIT, FOREST, INDUSTRIAL
from sim.chicago_express.rules import reasons
from sim.chicago_express.state import State, hex_income


@rule
def check_development(board: Board, state: State, hex_index: int) -> int:
    land = board.hexes[hex_index]
    if land.steps == 0 or hex_index == DETROIT:
        return reasons.NOT_DEVELOPABLE
    if state.track[hex_index] == 0:
        return reasons.NO_TRACK
    if state.developed[hex_index] == land.steps:
        return reasons.FULLY_DEVELOPED
    return reasons.NO_HOUSE if land.kind != INDUSTRIAL and state.houses == 0 else reasons.LEGAL


@rule
def development_gain(board: Board, state: State, hex_index: int) -> int:
    """The income that the hex's next step adds to each company there."""
    return board.hexes[hex_index].income[state.developed[hex_index] + 1] - hex_income(
        board, state, hex_index
    )


@rule
def develop(board: Board, state: State, hex_index: int) -> None:
    kind = board.hexes[hex_index].kind
    gain = development_gain(board, state, hex_index)
    state.developed[hex_index] += 1
    if kind != INDUSTRIAL:
        state.houses -= 1
    for company in range(COMPANY_COUNT):
        if state.track[hex_index] >> company & 1:
            state.companies[company].income += gain
            if kind == FOREST:
                state.companies[company].cash += board.forest_grant
