"""A player's turn in a stock round: what he may buy and sell, and when he must sell."""

from routes.jit.bits import count_bits
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.components import BROWN_ZONE, COLUMNS, CORPORATION_COUNT, NONE
from sim.game1870.moves import IPO, POOL
from sim.game1870.rules import reasons as why
from sim.game1870.rules.stock.market import (
    PAR_COLUMN,
    allows_over_60,
    counts_as_certificate,
    par_cell,
)
from sim.game1870.rules.stock.shares import (
    HOLDING_LIMIT,
    block_refusal,
    buy_shares,
    certificate_limit,
    certificates,
    sell_block,
    share_cost,
    start_corporation,
)
from sim.game1870.state import BOUGHT_IPO, BOUGHT_POOL, PURCHASES, SOLD, STARTED, State

PAR_COUNT = 6


@rule
def par_price(board: Board, index: int) -> int:
    """The pars, from the highest."""
    return board.price[index * COLUMNS + PAR_COLUMN]


@rule
def note_action(state: State, action_taken: int) -> None:
    state.turn.actions_taken |= action_taken
    state.turn.bought_last = 1 if action_taken & PURCHASES else 0


@rule
def certificate_room(board: Board, state: State) -> int:
    return certificate_limit(board, state) - certificates(board, state, state.seat, True)


@rule
def par_refusal(board: Board, state: State, corporation: int, par: int) -> int:
    railway = state.corporations[corporation]
    if railway.closed:
        return why.CLOSED_CORPORATION
    if railway.cell != NONE:
        return why.HAS_PAR
    if state.turn.actions_taken & PURCHASES:
        return why.ONE_PURCHASE
    if par_cell(board, par) == NONE:
        return why.NOT_A_PAR
    if state.players[state.seat].cash < 2 * par:
        return why.PLAYER_CASH
    return why.LEGAL if certificate_room(board, state) > 0 else why.CERTIFICATE_LIMIT


@rule
def set_par(board: Board, state: State, corporation: int, par: int) -> None:
    state.players[state.seat].cash -= 2 * par
    state.bank += 2 * par
    start_corporation(board, state, state.seat, corporation, par)
    note_action(state, STARTED)


@rule
def _may_buy_again(board: Board, state: State, corporation: int, source: int) -> bool:
    turn = state.turn
    if source != POOL or board.zone[state.corporations[corporation].cell] != BROWN_ZONE:
        return False
    if turn.actions_taken & (BOUGHT_IPO | STARTED) or turn.bought & ~(1 << corporation):
        return False
    if board.rules.brown_buys_any_time:
        return True
    return turn.bought_last == 1 and turn.actions_taken & PURCHASES == BOUGHT_POOL


@rule
def buy_refusal(board: Board, state: State, corporation: int, source: int) -> int:
    railway, player = state.corporations[corporation], state.players[state.seat]
    if railway.cell == NONE:
        return why.CLOSED_CORPORATION if railway.closed else why.NO_PAR
    if (railway.ipo if source == IPO else railway.pool) == 0:
        return why.NO_SHARE_THERE
    if player.sold >> corporation & 1:
        return why.SOLD_THIS_ROUND
    if state.turn.actions_taken & PURCHASES and not _may_buy_again(
        board, state, corporation, source
    ):
        return why.ONE_PURCHASE
    if player.cash < share_cost(board, state, corporation, source):
        return why.PLAYER_CASH
    if player.shares[corporation] >= HOLDING_LIMIT and not allows_over_60(board, railway.cell):
        return why.HOLDING_LIMIT
    if counts_as_certificate(board, railway.cell) and certificate_room(board, state) <= 0:
        return why.CERTIFICATE_LIMIT
    return why.LEGAL


@rule
def buy(board: Board, state: State, corporation: int, source: int) -> None:
    buy_shares(board, state, state.seat, corporation, source, 1)
    state.turn.bought |= 1 << corporation
    note_action(state, BOUGHT_IPO if source == IPO else BOUGHT_POOL)


@rule
def _timing_refusal(state: State) -> int:
    if state.stock_rounds == 1:
        return why.FIRST_ROUND_SALE
    actions_taken = state.turn.actions_taken
    sorts = count_bits(actions_taken | BOUGHT_IPO | BOUGHT_POOL) - 2
    sorts += 1 if actions_taken & (BOUGHT_IPO | BOUGHT_POOL) else 0
    return why.SALE_ORDER if state.turn.bought_last and sorts == 2 else why.LEGAL


@rule
def sell_refusal(board: Board, state: State, corporation: int, shares: int) -> int:
    return _timing_refusal(state) or block_refusal(board, state, state.seat, corporation, shares)


@rule
def sell(board: Board, state: State, corporation: int, shares: int) -> None:
    sell_block(board, state, state.seat, corporation, shares)
    state.players[state.seat].sold |= 1 << corporation
    note_action(state, SOLD)


@rule
def _can_sell(board: Board, state: State, corporation: int) -> bool:
    for shares in range(1, state.players[state.seat].shares[corporation] + 1):
        if sell_refusal(board, state, corporation, shares) == why.LEGAL:
            return True
    return False


@rule
def can_sell_any(board: Board, state: State) -> bool:
    for corporation in range(CORPORATION_COUNT):
        if _can_sell(board, state, corporation):
            return True
    return False


@rule
def can_buy_any(board: Board, state: State) -> bool:
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].cell == NONE:
            if par_refusal(board, state, corporation, par_price(board, PAR_COUNT - 1)) == why.LEGAL:
                return True
        elif not buy_refusal(board, state, corporation, IPO):
            return True
        elif not buy_refusal(board, state, corporation, POOL):
            return True
    return False


@rule
def must_sell_down(board: Board, state: State, corporation: int) -> bool:
    """Shares gained above 60% by protection may be kept; those bought in green or brown not."""
    player = state.players[state.seat]
    if board.rules.may_keep_over_60 or not player.bought_over_60 >> corporation & 1:
        return False
    if player.shares[corporation] <= HOLDING_LIMIT:
        return False
    if allows_over_60(board, state.corporations[corporation].cell):
        return False
    return _can_sell(board, state, corporation)


@rule
def sale_duty(board: Board, state: State) -> int:
    """Why the player can do nothing but sell, if that is so."""
    if certificate_room(board, state) < 0 and can_sell_any(board, state):
        return why.MUST_SELL
    if state.players[state.seat].bought_over_60:
        for corporation in range(CORPORATION_COUNT):
            if must_sell_down(board, state, corporation):
                return why.MUST_SELL_DOWN
    return why.LEGAL
