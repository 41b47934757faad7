"""Sharing out a run's revenue."""

from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.moves import HALF, PAYOUT, WITHHOLD
from sim.game1870.rules.stock.markers import move_marker
from sim.game1870.rules.stock.market import cell_after_payout, cell_after_withholding
from sim.game1870.state import State, from_bank, operating


@rule
def withheld(board: Board, revenue: int, choice: int) -> int:
    if choice == HALF:
        return (revenue if board.rules.half_rounds_down else revenue + 19) // 20 * 10
    return 0 if choice == PAYOUT else revenue


@rule
def share_out(board: Board, state: State, corporation: int, revenue: int, choice: int) -> None:
    """A variant's odd bonus can leave cents on a share: each holder's total is rounded down."""
    railway = state.corporations[corporation]
    kept = withheld(board, revenue, choice)
    paid = revenue - kept
    railway.cash += from_bank(state, kept + paid * (railway.ipo + railway.treasury) // 10)
    for seat in range(board.players):
        player = state.players[seat]
        player.cash += from_bank(state, paid * player.shares[corporation] // 10)
    if choice == PAYOUT:
        move_marker(board, state, corporation, cell_after_payout(board, railway.cell))


@rule
def pay_dividend(board: Board, state: State, choice: int) -> None:
    corporation = operating(state)
    railway = state.corporations[corporation]
    railway.operated = 1
    share_out(board, state, corporation, railway.revenue, choice)
    if choice == WITHHOLD:
        move_marker(board, state, corporation, cell_after_withholding(board, railway.cell))
