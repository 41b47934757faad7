"""A corporation's dealings in its own shares: redemption and reissue."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import COLUMNS, CORPORATION_COUNT, PRESIDENTS_SHARES, SHARES
from sim.game1870.moves import POOL
from sim.game1870.rules import reasons as why
from sim.game1870.rules.stock.buying_and_selling import note_action
from sim.game1870.rules.stock.shares import give_up, own_shares, rival_holding
from sim.game1870.state import FOR_CORPORATION, State

IN_PUBLIC_HANDS = 6
REISSUE_CAP = 200
TIES_FALL_FROM = 200  # of two pars as near, the printed table takes the lower from this price on


@rule
def redeem_refusal(board: Board, state: State, corporation: int, source: int) -> int:
    railway = state.corporations[corporation]
    if railway.president != state.seat:
        return why.NOT_PRESIDENT
    if state.turn.actions_taken:
        return why.WHOLE_TURN
    if not railway.operated:
        return why.NOT_OPERATED
    if railway.redeemed:
        return why.ONE_REDEMPTION
    if SHARES - own_shares(state, corporation) <= IN_PUBLIC_HANDS:
        return why.SIX_REMAIN
    if railway.cash < board.price[railway.cell]:
        return why.CORPORATION_CASH
    if not board.rules.redeem_with_new_cash and railway.round_cash < board.price[railway.cell]:
        return why.ROUND_CASH
    if source == POOL:
        return why.LEGAL if railway.pool else why.NO_SHARE_THERE
    if railway.pool:
        return why.POOL_FIRST
    left = state.players[source].shares[corporation] - 1
    if left < 0:
        return why.NO_SHARE_THERE
    needed = max(PRESIDENTS_SHARES, rival_holding(board, state, corporation, source))
    if source == state.seat and left < needed:
        return why.STAYS_PRESIDENT
    return why.LEGAL


@rule
def redeem(board: Board, state: State, corporation: int, source: int) -> None:
    railway = state.corporations[corporation]
    cost = board.price[railway.cell]
    tell(state, happenings.SHARE_REDEEMED, corporation, source, cost)
    railway.cash -= cost
    railway.treasury += 1
    railway.redeemed = 1
    if source == POOL:
        railway.pool -= 1
        state.bank += cost
    else:
        state.players[source].cash += cost
        give_up(board, state, source, corporation, 1)
    note_action(state, FOR_CORPORATION)


@rule
def reissue_refusal(board: Board, state: State, corporation: int) -> int:
    railway = state.corporations[corporation]
    if railway.president != state.seat:
        return why.NOT_PRESIDENT
    if state.turn.actions_taken and not board.rules.reissue_after_trading:
        return why.WHOLE_TURN
    if railway.reissue_used:
        return why.ONE_REISSUE
    if railway.ipo:
        return why.IPO_NOT_EMPTY
    return why.LEGAL if railway.treasury else why.NONE_REDEEMED


@rule
def reissue_par(board: Board, state: State, corporation: int) -> int:
    """The top-row price nearest three quarters of market."""
    railway = state.corporations[corporation]
    market = board.price[railway.cell]
    added = 1 if board.rules.reissue_rounds_up or market < TIES_FALL_FROM else 0
    aim = 0.75 * market + added
    nearest = board.price[0]
    for cell in range(1, COLUMNS):
        if abs(board.price[cell] - aim) < abs(nearest - aim):
            nearest = board.price[cell]
    if board.rules.max_reissue_200:
        nearest = min(nearest, REISSUE_CAP)
    return max(nearest, railway.par)


@rule
def reissue(board: Board, state: State, corporation: int) -> None:
    railway = state.corporations[corporation]
    railway.par = reissue_par(board, state, corporation)
    railway.ipo, railway.treasury = railway.treasury, 0
    railway.reissued = 1
    railway.reissue_used = 0 if board.rules.reissue_repeatedly else 1
    note_action(state, FOR_CORPORATION)


@rule
def can_redeem_or_reissue(board: Board, state: State) -> bool:
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].president != state.seat:
            continue
        if reissue_refusal(board, state, corporation) == why.LEGAL:
            return True
        if redeem_refusal(board, state, corporation, POOL) == why.LEGAL:
            return True
        for holder in range(board.players):
            if redeem_refusal(board, state, corporation, holder) == why.LEGAL:
                return True
    return False
