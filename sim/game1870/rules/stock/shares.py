"""Holdings: the limits on them, presidencies, and shares changing hands."""

from routes.jit.bits import contains, excluding, including
from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    NONE,
    PRESIDENTS_SHARES,
    PRIVATE_COUNT,
    SHARES,
)
from sim.game1870.moves import IPO
from sim.game1870.rules import reasons as why
from sim.game1870.rules.stock.markers import move_marker
from sim.game1870.rules.stock.market import (
    allows_over_60,
    cell_after_sale,
    counts_as_certificate,
    par_cell,
    price,
)
from sim.game1870.state import State, from_bank

HOLDING_LIMIT, POOL_LIMIT = 6, 5  # 60% and 50%


@rule
def worth(board: Board, state: State, seat: int) -> int:
    total = state.players[seat].cash
    for corporation in range(CORPORATION_COUNT):
        total += state.players[seat].shares[corporation] * price(board, state, corporation)
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == seat:
            total += board.privates[private].price
    return total


@rule
def certificate_limit(board: Board, state: State) -> int:
    closed = 0
    for corporation in range(CORPORATION_COUNT):
        closed += state.corporations[corporation].closed
    return board.certificate_limits[min(closed, len(board.certificate_limits) - 1)]


@rule
def certificates(board: Board, state: State, seat: int, after_falls: bool) -> int:
    """With `after_falls`, a stock that this turn's sales would take into yellow does not count."""
    count = 0
    for corporation in range(CORPORATION_COUNT):
        held = state.players[seat].shares[corporation]
        if held == 0:
            continue
        cell = state.corporations[corporation].cell
        counts = counts_as_certificate(board, cell)
        for index in range(state.sales_count if after_falls and counts else 0):
            sale = state.sales[index]
            if sale.corporation == corporation:
                counts = counts_as_certificate(board, cell_after_sale(board, cell, sale.shares))
        if counts:
            is_president = state.corporations[corporation].president == seat
            count += held - 1 if is_president else held  # his two shares are one certificate
    for private in range(PRIVATE_COUNT):
        count += state.private_owner[private] == seat
    return count


@rule
def rival_holding(board: Board, state: State, corporation: int, seat: int) -> int:
    """The largest holding of any other player."""
    most = 0
    for other in range(board.players):
        if other != seat:
            most = max(most, state.players[other].shares[corporation])
    return most


@rule
def settle_presidency(board: Board, state: State, corporation: int) -> None:
    railway = state.corporations[corporation]
    president = railway.president
    for distance in range(1, board.players):
        seat = (president + distance) % board.players
        held = state.players[seat].shares[corporation]
        if held > state.players[railway.president].shares[corporation]:
            railway.president = seat
    if railway.president != president:
        tell(state, happenings.PRESIDENT_CHANGED, corporation, president)


@rule
def own_shares(state: State, corporation: int) -> int:
    """Those in its initial offering and those that it has redeemed, whose dividends it gets."""
    return state.corporations[corporation].ipo + state.corporations[corporation].treasury


@rule
def shares_to_float(board: Board, state: State, corporation: int) -> int:
    """How many more must leave the initial offering, the president's share among them."""
    railway = state.corporations[corporation]
    missing = board.charters[corporation].float_shares - (SHARES - railway.ipo)
    return max(missing, PRESIDENTS_SHARES) if railway.cell == NONE else missing


@rule
def starting_capital(par: int) -> int:
    return SHARES * par


@rule
def float_if_due(board: Board, state: State, corporation: int) -> None:
    railway = state.corporations[corporation]
    if not railway.floated and shares_to_float(board, state, corporation) <= 0:
        capital = starting_capital(railway.par)
        tell(state, happenings.CORPORATION_FLOATS, corporation, capital)
        railway.floated = 1
        railway.cash += from_bank(state, capital)


@rule
def start_corporation(board: Board, state: State, seat: int, corporation: int, par: int) -> None:
    """Set the par and hand over the president's share, which has been paid for."""
    railway = state.corporations[corporation]
    railway.par, railway.president = par, seat
    move_marker(board, state, corporation, par_cell(board, par))
    railway.ipo -= PRESIDENTS_SHARES
    state.players[seat].shares[corporation] += PRESIDENTS_SHARES
    float_if_due(board, state, corporation)


@rule
def share_cost(board: Board, state: State, corporation: int, source: int) -> int:
    railway = state.corporations[corporation]
    return railway.par if source == IPO else board.price[railway.cell]


@rule
def buy_shares(
    board: Board, state: State, seat: int, corporation: int, source: int, shares: int
) -> None:
    railway, player = state.corporations[corporation], state.players[seat]
    cost = shares * share_cost(board, state, corporation, source)
    to_treasury = source == IPO and railway.reissued != 0
    tell(state, happenings.SHARES_BOUGHT, seat, corporation, source, shares, cost, to_treasury)
    player.cash -= cost
    player.shares[corporation] += shares
    if player.shares[corporation] > HOLDING_LIMIT and allows_over_60(board, railway.cell):
        player.bought_over_60 = including(player.bought_over_60, corporation)
    if source == IPO:
        railway.ipo -= shares
    else:
        railway.pool -= shares
    if to_treasury:
        railway.cash += cost
    else:
        state.bank += cost
    settle_presidency(board, state, corporation)
    float_if_due(board, state, corporation)


@rule
def block_refusal(board: Board, state: State, seat: int, corporation: int, shares: int) -> int:
    """What holds for every sale, in a stock round or forced."""
    railway = state.corporations[corporation]
    left = state.players[seat].shares[corporation] - shares
    if shares < 1 or left < 0:
        return why.NOT_HELD
    if railway.cell == NONE:
        return why.NO_PAR
    if contains(state.turn.sold, corporation):
        return why.ONE_BLOCK
    if railway.pool + shares > POOL_LIMIT:
        return why.POOL_LIMIT
    if left > HOLDING_LIMIT and not allows_over_60(board, railway.cell):
        return why.SELL_DOWN
    if railway.president == seat and left < PRESIDENTS_SHARES:
        if rival_holding(board, state, corporation, seat) < PRESIDENTS_SHARES:
            return why.NO_SUCCESSOR
    return why.LEGAL


@rule
def sell_block(board: Board, state: State, seat: int, corporation: int, shares: int) -> None:
    """The price stays until the turn ends and the block has been offered for protection."""
    railway = state.corporations[corporation]
    proceeds = shares * board.price[railway.cell]
    tell(state, happenings.SHARES_SOLD, seat, corporation, shares, proceeds)
    sale = state.sales[state.sales_count]
    sale.corporation, sale.shares = corporation, shares
    sale.seller, sale.president = seat, railway.president
    state.sales_count += 1
    state.turn.sold = including(state.turn.sold, corporation)
    state.players[seat].cash += from_bank(state, proceeds)
    railway.pool += shares
    give_up(board, state, seat, corporation, shares)


@rule
def give_up(board: Board, state: State, seat: int, corporation: int, shares: int) -> None:
    player = state.players[seat]
    player.shares[corporation] -= shares
    if player.shares[corporation] <= HOLDING_LIMIT:
        player.bought_over_60 = excluding(player.bought_over_60, corporation)
    settle_presidency(board, state, corporation)
