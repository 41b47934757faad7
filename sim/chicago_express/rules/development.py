"""Developing: houses, forests and the industrial cities."""

from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.components import COMPANY_COUNT, DETROIT, FOREST, INDUSTRIAL
from sim.chicago_express.rules import reasons
from sim.chicago_express.state import State, hex_income


@rule
def check_development(board: Board, state: State, place: int) -> int:
    site = board.hexes[place]
    if site.steps == 0 or place == DETROIT:
        return reasons.NOT_DEVELOPABLE
    if state.track[place] == 0:
        return reasons.NO_TRACK
    if state.developed[place] == site.steps:
        return reasons.FULLY_DEVELOPED
    return reasons.NO_HOUSE if site.kind != INDUSTRIAL and state.houses == 0 else reasons.LEGAL


@rule
def development_gain(board: Board, state: State, place: int) -> int:
    """The income that the hex's next step adds to each company there."""
    return board.hexes[place].income[state.developed[place] + 1] - hex_income(board, state, place)


@rule
def develop(board: Board, state: State, place: int) -> None:
    kind = board.hexes[place].kind
    gain = development_gain(board, state, place)
    state.developed[place] += 1
    if kind != INDUSTRIAL:
        state.houses -= 1
    for company in range(COMPANY_COUNT):
        if state.track[place] >> company & 1:
            state.companies[company].income += gain
            if kind == FOREST:
                state.companies[company].cash += board.forest_grant
