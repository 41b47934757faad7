"""A president who must pay for a train: forced sales and bankruptcy."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.trains import cheapest_price, must_buy_train
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock.market import price
from sim.game1870.rules.stock.protection import let_fall
from sim.game1870.rules.stock.shares import POOL_LIMIT, block_refusal, rival_holding, sell_block
from sim.game1870.state import BANKRUPT_ENDING, PROTECTION_STEP, State, end_game, operating


@rule
def shortfall(board: Board, state: State, scratch: Scratch) -> int:
    """What the president must still raise for a compulsory train."""
    railway = state.corporations[operating(state)]
    missing = cheapest_price(board, state) - railway.cash - state.players[railway.president].cash
    return missing if missing > 0 and must_buy_train(board, state, scratch) else 0


@rule
def forced_sale_refusal(
    board: Board, state: State, missing: int, corporation: int, shares: int
) -> int:
    if missing == 0:
        return why.NO_EMERGENCY
    seat = state.corporations[operating(state)].president
    reason = block_refusal(board, state, seat, corporation, shares)
    if reason:
        return reason
    left = state.players[seat].shares[corporation] - shares
    if corporation == operating(state) and left < rival_holding(board, state, corporation, seat):
        return why.KEEP_PRESIDENCY
    if (shares - 1) * price(board, state, corporation) >= missing:
        if block_refusal(board, state, seat, corporation, shares - 1) != why.SELL_DOWN:
            return why.MORE_THAN_NEEDED
    return why.LEGAL


@rule
def largest_forced_sale(board: Board, state: State, missing: int, corporation: int) -> int:
    for shares in range(POOL_LIMIT, 0, -1):
        if forced_sale_refusal(board, state, missing, corporation, shares) == why.LEGAL:
            return shares
    return 0


@rule
def cash_from_forced_sales(board: Board, state: State, missing: int) -> int:
    raised = 0
    for corporation in range(CORPORATION_COUNT):
        shares = largest_forced_sale(board, state, missing, corporation)
        raised += shares * price(board, state, corporation)
    return raised


@rule
def is_bankrupt(board: Board, state: State, missing: int) -> bool:
    return cash_from_forced_sales(board, state, missing) < missing


@rule
def go_bankrupt(board: Board, state: State, missing: int) -> None:
    seat = state.corporations[operating(state)].president
    for corporation in range(CORPORATION_COUNT):
        shares = largest_forced_sale(board, state, missing, corporation)
        if shares:
            sell_block(board, state, seat, corporation, shares)
    tell(state, happenings.CASH_FORFEITED, seat, state.players[seat].cash)
    state.bank += state.players[seat].cash
    state.players[seat].cash = 0
    if not board.rules.bankruptcy_ends_at_once:  # his sales may still be protected
        state.turn.step, state.turn.ending = PROTECTION_STEP, BANKRUPT_ENDING
        return
    while state.sales_count and not board.rules.bankrupt_keeps_prices:
        let_fall(board, state)
    end_game(state, BANKRUPT_ENDING)
