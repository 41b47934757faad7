"""Sharing out a run's revenue."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import SHARES
from sim.game1870.moves import HALF, PAYOUT, WITHHOLD
from sim.game1870.rules import reasons as why
from sim.game1870.rules.stock.markers import move_marker
from sim.game1870.rules.stock.market import cell_after_payout, cell_after_withholding
from sim.game1870.rules.stock.shares import own_shares
from sim.game1870.state import State, from_bank, operating

HALF_STEP = 10  # a half dividend splits into multiples of $10


@rule
def dividend_refusal(choice: int, is_connection: bool) -> int:
    return why.NO_HALF if is_connection and choice == HALF else why.LEGAL


@rule
def withheld(board: Board, revenue: int, choice: int) -> int:
    if choice != HALF:
        return 0 if choice == PAYOUT else revenue
    rounded_down = revenue // (2 * HALF_STEP) * HALF_STEP
    if board.rules.half_rounds_down or 2 * rounded_down == revenue:
        return rounded_down
    return rounded_down + HALF_STEP


@rule
def to_holder(board: Board, revenue: int, choice: int, shares: int) -> int:
    """A variant's odd bonus can leave cents on a share: each holder's total is rounded down."""
    return (revenue - withheld(board, revenue, choice)) * shares // SHARES


@rule
def to_treasury(board: Board, state: State, corporation: int, revenue: int, choice: int) -> int:
    """What it withholds, and the dividend on its own shares. Pool shares pay no one."""
    own = to_holder(board, revenue, choice, own_shares(state, corporation))
    return withheld(board, revenue, choice) + own


@rule
def cell_after_dividend(board: Board, cell: int, choice: int, is_connection: bool) -> int:
    """The marker stays for a half dividend, and for a connection run that is withheld."""
    if choice == PAYOUT:
        return cell_after_payout(board, cell)
    if choice == WITHHOLD and not is_connection:
        return cell_after_withholding(board, cell)
    return cell


@rule
def share_out(
    board: Board, state: State, corporation: int, revenue: int, choice: int, is_connection: bool
) -> None:
    railway = state.corporations[corporation]
    tell(state, happenings.REVENUE_SHARED, corporation, revenue, choice)
    railway.cash += from_bank(state, to_treasury(board, state, corporation, revenue, choice))
    for seat in range(board.players):
        player = state.players[seat]
        player.cash += from_bank(
            state, to_holder(board, revenue, choice, player.shares[corporation])
        )
    cell = cell_after_dividend(board, railway.cell, choice, is_connection)
    move_marker(board, state, corporation, cell)


@rule
def pay_dividend(board: Board, state: State, choice: int) -> None:
    corporation = operating(state)
    railway = state.corporations[corporation]
    railway.operated = 1
    share_out(board, state, corporation, railway.revenue, choice, False)
