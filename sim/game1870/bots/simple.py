"""The `random` and `greedy` bots."""

from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.memory import ANY_MOVE, ANY_PRICE, HOME_NOISE, BotMemory, Weights, choose
from sim.game1870.bots.standard.trains import raise_cash, train_gain
from sim.game1870.components import (
    CORPORATION_COUNT,
    NONE,
    PRESIDENTS_SHARES,
    PRIVATE_COUNT,
    SHARES,
    TRAIN_KINDS,
)
from sim.game1870.moves import BANK, IPO, POOL, Moves, add_move
from sim.game1870.rules import auction, privates
from sim.game1870.rules.legal_moves import list_moves
from sim.game1870.rules.operating import emergency, trains
from sim.game1870.rules.stock import buying_and_selling
from sim.game1870.rules.stock.buying_and_selling import can_be_started
from sim.game1870.rules.stock.market import cell_after_sale, closes_corporation
from sim.game1870.rules.stock.shares import share_cost, shares_to_float
from sim.game1870.state import STOCK_ROUND, State, operating
from sim.randomness import below, uniform

# Most legal moves are sales and pars. With every move as likely, the players ruin themselves
# before a corporation earns anything, and the bank never breaks.
_ODDS = {move.BUY: 12.0, move.LAY: 20.0, move.SELL: 0.04, move.PAR: 0.15, move.BUY_PRIVATE: 0.3}


def fill_odds(memory: BotMemory) -> None:
    for kind in range(move.KIND_COUNT):
        memory.odds[kind] = _ODDS.get(kind, 1.0)


@rule
def _drop_closing_sales(board: Board, state: State, moves: Moves) -> None:
    """18xx.games closes a corporation a moment later than we do, and could refuse the record."""
    count, moves.count, rows = moves.count, 0, moves.rows
    for row in range(count):
        kind, what, which = rows[row, 0], rows[row, 1], rows[row, 2]
        if kind == move.SELL and (moves.count or row < count - 1):
            if closes_corporation(
                board, cell_after_sale(board, state.corporations[what].cell, which)
            ):
                continue
        add_move(moves, kind, what, which, rows[row, 3], rows[row, 4])


@rule
def choose_at_random(board: Board, state: State, memory: BotMemory) -> bool:
    """A kind of move by its odds, then any legal move of that kind, at any legal price."""
    list_moves(board, state, memory.scratch, memory.moves)
    if board.rules.waits_as_online and state.round == STOCK_ROUND:
        _drop_closing_sales(board, state, memory.moves)
    rows, total = memory.moves.rows, 0.0
    for kind in range(move.KIND_COUNT):
        memory.kinds[kind] = 0
    for row in range(memory.moves.count):
        total += 0.0 if memory.kinds[rows[row, 0]] else memory.odds[rows[row, 0]]
        memory.kinds[rows[row, 0]] += 1
    memory.draws += 1
    left, row = total * uniform(memory.key, ANY_MOVE, memory.draws), 0
    while row < memory.moves.count - 1:
        left -= memory.odds[rows[row, 0]] / memory.kinds[rows[row, 0]]
        if left < 0:
            break
        row += 1
    price = rows[row, 3] + below(
        memory.key, ANY_PRICE, memory.draws, rows[row, 4] - rows[row, 3] + 1
    )
    return choose(memory, rows[row, 0], rows[row, 1], rows[row, 2], price)


@rule
def greedy_bid(board: Board, state: State, memory: BotMemory) -> bool:
    """Buy the cheapest private; never bid."""
    private = auction.cheapest(board, state, True)
    price = auction.listed_price(board, state, private)
    if auction.bid_refusal(board, state, private, price):
        return False
    return choose(memory, move.BID, private, 0, price)


@rule
def greedy_shares(board: Board, state: State, memory: BotMemory) -> bool:
    """Float a corporation whenever its cash can; else buy the best last dividend for the dollar."""
    cash, room = state.players[memory.seat].cash, buying_and_selling.certificate_room(board, state)
    best, found, is_busy, anything_started = -1.0, False, False, False
    for corporation in range(CORPORATION_COUNT):
        railway = state.corporations[corporation]
        is_mine = railway.president == memory.seat and not railway.floated
        is_busy = is_busy or is_mine
        anything_started = anything_started or railway.cell != NONE
        for source in (POOL, IPO):
            if not buying_and_selling.buy_refusal(board, state, corporation, source):
                value = railway.revenue / share_cost(board, state, corporation, source)
                value += 99.0 * is_mine + 0.01 * (SHARES - railway.ipo)
                if value > best:
                    best, found = value, choose(memory, move.BUY, corporation, source, 0)
    first = below(memory.key, HOME_NOISE, memory.seat, CORPORATION_COUNT)
    for step in range(0 if is_busy else CORPORATION_COUNT):
        corporation = (first + step) % CORPORATION_COUNT
        shares = (
            shares_to_float(board, state, corporation) if anything_started else PRESIDENTS_SHARES
        )
        for index in range(
            buying_and_selling.PAR_COUNT if can_be_started(state, corporation) else 0
        ):
            par = buying_and_selling.par_price(board, index)
            if shares * par <= cash and shares - 1 <= room:
                if not buying_and_selling.par_refusal(board, state, corporation, par):
                    return choose(memory, move.PAR, corporation, 0, par)
    return found


@rule
def greedy_private(board: Board, state: State, memory: BotMemory) -> bool:
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == memory.seat:
            if privates.can_buy_private(board, state, private):
                price = privates.highest_price(board, state, private)
                return choose(memory, move.BUY_PRIVATE, private, 0, price)
    return False


@rule
def greedy_train(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    """Buy any train that adds to the next run."""
    missing = emergency.shortfall(board, state, memory.scratch)
    if missing:
        return raise_cash(board, state, memory, weights, missing)
    corporation = operating(state)
    needed = trains.must_buy_train(board, state, memory.scratch)
    for kind in range(TRAIN_KINDS - 1, -1, -1):
        price = board.trains[kind].price
        for source in (POOL, BANK):
            if not trains.train_refusal(board, state, memory.scratch, kind, source, price):
                if needed or train_gain(board, state, memory, corporation, kind, 1) > 0:
                    return choose(memory, move.BUY_TRAIN, kind, source, price)
    return False
