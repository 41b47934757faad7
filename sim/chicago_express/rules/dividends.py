"""Dividends, and the four endings that are checked after them."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.chicago_express import happenings
from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    COMPANY_COUNT,
    DETROIT,
    DETROIT_GROWN,
    FEW_HOUSES_LEFT,
    NO_LOCOMOTIVES_LEFT,
    NO_SHARES_LEFT,
    NONE,
)
from sim.chicago_express.state import State, divide_up, unsold

COMPANIES_TO_END, LAST_HOUSES = 3, 3


@rule
def dividend(state: State, company: int) -> int:
    """What one share would get now."""
    railway = state.companies[company]
    return divide_up(railway.income, railway.held) if railway.held else 0


@rule
def pay_dividend(board: Board, state: State, company: int) -> int:
    each = dividend(state, company)
    tell(state, happenings.DIVIDEND_PAID, company, each)
    for seat in range(board.players):
        state.players[seat].cash += each * state.players[seat].shares[company]
    return each


@rule
def supply_ending(sold_out: int, houses: int) -> int:
    """The ending that comes with this many companies sold out and these houses left, or NONE."""
    if sold_out >= COMPANIES_TO_END:
        return NO_SHARES_LEFT
    return FEW_HOUSES_LEFT if houses <= LAST_HOUSES else NONE


@rule
def ending(board: Board, state: State) -> int:
    """The first condition that ends the game at the next dividend, or NONE."""
    built_out = sold_out = 0
    for company in range(COMPANY_COUNT):
        built_out += state.companies[company].locomotives == 0
        sold_out += unsold(board, state, company) == 0
    if built_out >= COMPANIES_TO_END:
        return NO_LOCOMOTIVES_LEFT
    found = supply_ending(sold_out, state.houses)
    if found != NONE:
        return found
    return DETROIT_GROWN if state.developed[DETROIT] == board.hexes[DETROIT].steps else NONE
