"""Developing: houses, forests and the industrial cities."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.chicago_express import happenings
from sim.chicago_express.board import Board
from sim.chicago_express.components import COMPANY_COUNT, DETROIT, FOREST, INDUSTRIAL
from sim.chicago_express.rules import reasons
from sim.chicago_express.state import State, has_track, hex_income


@rule
def takes_house(board: Board, hex_index: int) -> bool:
    """An industrial city has a marker of its own."""
    return board.hexes[hex_index].kind != INDUSTRIAL


@rule
def development_grant(board: Board, hex_index: int) -> int:
    """What the bank pays the company whose forest is developed."""
    return board.forest_grant if board.hexes[hex_index].kind == FOREST else 0


@rule
def check_development(board: Board, state: State, hex_index: int) -> int:
    land = board.hexes[hex_index]
    if land.steps == 0 or hex_index == DETROIT:
        return reasons.NOT_DEVELOPABLE
    if state.track[hex_index] == 0:
        return reasons.NO_TRACK
    if state.developed[hex_index] == land.steps:
        return reasons.FULLY_DEVELOPED
    return (
        reasons.NO_HOUSE if takes_house(board, hex_index) and state.houses == 0 else reasons.LEGAL
    )


@rule
def development_gain(board: Board, state: State, hex_index: int) -> int:
    """The income that the hex's next step adds to each company there."""
    after = board.hexes[hex_index].income[state.developed[hex_index] + 1]
    return after - hex_income(board, state, hex_index)


@rule
def develop(board: Board, state: State, hex_index: int) -> None:
    gain = development_gain(board, state, hex_index)
    tell(state, happenings.HEX_DEVELOPS, hex_index, gain)
    state.developed[hex_index] += 1
    if takes_house(board, hex_index):
        state.houses -= 1
    for company in range(COMPANY_COUNT):
        if has_track(state, company, hex_index):
            state.companies[company].income += gain
            state.companies[company].cash += development_grant(board, hex_index)
