"""A player's turn in a stock round: what he may buy and sell, and when he must sell."""

from routes.jit.bits import contains, excluding, including
from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import BROWN_ZONE, COLUMNS, CORPORATION_COUNT, NONE, PRESIDENTS_SHARES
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
from sim.game1870.state import (
    BOUGHT_IPO,
    BOUGHT_POOL,
    BOUGHT_PRIVATE,
    PURCHASES,
    SOLD,
    STARTED,
    State,
    has_done,
)

PAR_COUNT = 6


@rule
def par_price(board: Board, index: int) -> int:
    """The pars, from the highest."""
    return board.price[index * COLUMNS + PAR_COLUMN]


@rule
def highest_par(board: Board) -> int:
    return par_price(board, 0)


@rule
def lowest_par(board: Board) -> int:
    return par_price(board, PAR_COUNT - 1)


@rule
def note_action(state: State, action_taken: int) -> None:
    state.turn.actions_taken |= action_taken
    state.turn.bought_last = 1 if action_taken & PURCHASES else 0


@rule
def certificate_room(board: Board, state: State) -> int:
    return certificate_limit(board, state) - certificates(board, state, state.seat, True)


@rule
def presidency_cost(par: int) -> int:
    return PRESIDENTS_SHARES * par


@rule
def can_be_started(state: State, corporation: int) -> bool:
    railway = state.corporations[corporation]
    return railway.cell == NONE and not railway.closed


@rule
def par_refusal(board: Board, state: State, corporation: int, par: int) -> int:
    railway = state.corporations[corporation]
    if not can_be_started(state, corporation):
        return why.CLOSED_CORPORATION if railway.closed else why.HAS_PAR
    if has_done(state, PURCHASES):
        return why.ONE_PURCHASE
    if par_cell(board, par) == NONE:
        return why.NOT_A_PAR
    if state.players[state.seat].cash < presidency_cost(par):
        return why.PLAYER_CASH
    return why.LEGAL if certificate_room(board, state) > 0 else why.CERTIFICATE_LIMIT


@rule
def set_par(board: Board, state: State, corporation: int, par: int) -> None:
    cost = presidency_cost(par)
    tell(state, happenings.CORPORATION_STARTED, state.seat, corporation, par, cost)
    state.players[state.seat].cash -= cost
    state.bank += cost
    start_corporation(board, state, state.seat, corporation, par)
    note_action(state, STARTED)


@rule
def _may_buy_again(board: Board, state: State, corporation: int, source: int) -> bool:
    """Several shares of one brown stock may be bought from the pool."""
    if source != POOL or board.zone[state.corporations[corporation].cell] != BROWN_ZONE:
        return False
    other_stocks = excluding(state.turn.bought, corporation)
    if other_stocks or has_done(state, BOUGHT_IPO | STARTED):
        return False
    if board.rules.brown_buys_any_time:
        return True
    return state.turn.bought_last == 1 and not has_done(state, BOUGHT_PRIVATE)


@rule
def sold_this_round(state: State, seat: int, corporation: int) -> bool:
    return contains(state.players[seat].sold, corporation)


@rule
def _supply_refusal(state: State, corporation: int, source: int) -> int:
    railway = state.corporations[corporation]
    if railway.cell == NONE:
        return why.CLOSED_CORPORATION if railway.closed else why.NO_PAR
    if (railway.ipo if source == IPO else railway.pool) == 0:
        return why.NO_SHARE_THERE
    return why.SOLD_THIS_ROUND if sold_this_round(state, state.seat, corporation) else why.LEGAL


@rule
def _means_refusal(board: Board, state: State, corporation: int, source: int, cash: int) -> int:
    if cash < share_cost(board, state, corporation, source):
        return why.PLAYER_CASH
    if state.players[state.seat].shares[corporation] >= HOLDING_LIMIT:
        if not allows_over_60(board, state.corporations[corporation].cell):
            return why.HOLDING_LIMIT
    return why.LEGAL


@rule
def _room_refusal(board: Board, state: State, corporation: int, room: int) -> int:
    counts = counts_as_certificate(board, state.corporations[corporation].cell)
    return why.CERTIFICATE_LIMIT if counts and room <= 0 else why.LEGAL


@rule
def could_buy(
    board: Board, state: State, corporation: int, source: int, cash: int, room: int
) -> bool:
    """Whether the player could buy the share on a new turn, with this cash and certificate room."""
    return not (
        _supply_refusal(state, corporation, source)
        or _means_refusal(board, state, corporation, source, cash)
        or _room_refusal(board, state, corporation, room)
    )


@rule
def buy_refusal(board: Board, state: State, corporation: int, source: int) -> int:
    reason = _supply_refusal(state, corporation, source)
    if reason:
        return reason
    if has_done(state, PURCHASES) and not _may_buy_again(board, state, corporation, source):
        return why.ONE_PURCHASE
    reason = _means_refusal(board, state, corporation, source, state.players[state.seat].cash)
    return reason or _room_refusal(board, state, corporation, certificate_room(board, state))


@rule
def buy(board: Board, state: State, corporation: int, source: int) -> None:
    buy_shares(board, state, state.seat, corporation, source, 1)
    state.turn.bought = including(state.turn.bought, corporation)
    note_action(state, BOUGHT_IPO if source == IPO else BOUGHT_POOL)


@rule
def _timing_refusal(state: State) -> int:
    """A turn is sell then buy, or buy then sell, but never sell, buy, sell."""
    if state.stock_rounds == 1:
        return why.FIRST_ROUND_SALE
    if not state.turn.bought_last:
        return why.LEGAL
    sold_first = has_done(state, SOLD)
    if has_done(state, BOUGHT_PRIVATE) and has_done(state, BOUGHT_POOL):
        # Only 18xx.games allows both in a turn, and it then has this rule the other way round.
        return why.LEGAL if sold_first else why.SALE_ORDER
    return why.SALE_ORDER if sold_first else why.LEGAL


@rule
def sell_refusal(board: Board, state: State, corporation: int, shares: int) -> int:
    return _timing_refusal(state) or block_refusal(board, state, state.seat, corporation, shares)


@rule
def sell(board: Board, state: State, corporation: int, shares: int) -> None:
    sell_block(board, state, state.seat, corporation, shares)
    player = state.players[state.seat]
    player.sold = including(player.sold, corporation)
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
            if par_refusal(board, state, corporation, lowest_par(board)) == why.LEGAL:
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
    if board.rules.may_keep_over_60 or not contains(player.bought_over_60, corporation):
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
