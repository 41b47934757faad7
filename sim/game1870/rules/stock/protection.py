"""Price protection: each block sold in a turn is bought by the president, or its price falls."""

from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.moves import POOL
from sim.game1870.rules.stock.buying_and_selling import sold_this_round
from sim.game1870.rules.stock.markers import move_marker
from sim.game1870.rules.stock.market import cell_after_sale, counts_as_certificate, reorder_waiting
from sim.game1870.rules.stock.shares import buy_shares, certificate_limit, certificates
from sim.game1870.state import OPERATING_ROUND, State


@rule
def can_protect(board: Board, state: State) -> bool:
    sale = state.sales[0]
    player, cell = state.players[sale.president], state.corporations[sale.corporation].cell
    if board.rules.can_protect_if_sold:
        if sale.seller == sale.president:
            return False
    elif sold_this_round(state, sale.president, sale.corporation):
        return False
    elif sale.seller == sale.president and not board.rules.protect_own_forced_sale:
        return False
    if player.cash < sale.shares * board.price[cell]:
        return False
    if not counts_as_certificate(board, cell):
        return True
    held = certificates(board, state, sale.president, False)
    return held + sale.shares <= certificate_limit(board, state)


@rule
def protect(board: Board, state: State) -> None:
    sale = state.sales[0]
    buy_shares(board, state, sale.president, sale.corporation, POOL, sale.shares)
    state.turn.protector = sale.president + 1
    _next_sale(state)


@rule
def let_fall(board: Board, state: State) -> None:
    corporation, shares = state.sales[0].corporation, state.sales[0].shares
    _next_sale(state)
    cell = cell_after_sale(board, state.corporations[corporation].cell, shares)
    move_marker(board, state, corporation, cell)
    if state.round == OPERATING_ROUND:
        reorder_waiting(board, state)


@rule
def _next_sale(state: State) -> None:
    for index in range(state.sales_count):
        sale, after = state.sales[index], state.sales[index + 1]
        sale.corporation, sale.shares = after.corporation, after.shares
        sale.seller, sale.president = after.seller, after.president
    state.sales_count -= 1
