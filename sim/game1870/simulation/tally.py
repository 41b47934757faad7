"""What is counted while a simulated game is played."""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.memory import BotMemory
from sim.game1870.components import (
    CORPORATION_COUNT,
    DIESEL,
    MAX_PLAYERS,
    NONE,
    PRIVATE_COUNT,
    TRAIN_KINDS,
)
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import TOKEN_PRIVATES, set_token, token_of
from sim.game1870.rules.engine import consenting_seat, deciding_corporation
from sim.game1870.rules.operating.track import lay_cost
from sim.game1870.rules.powers import next_bridge
from sim.game1870.rules.stock.shares import worth
from sim.game1870.state import (
    AUCTION_ROUND,
    UNSOLD,
    State,
    is_player,
)

ROUNDS_KEPT = 40


class Tally(Record):
    moves: int
    kinds: Ints = ints(move.KIND_COUNT)
    runs_cut_short: int
    half_dividends: int
    withholdings: int
    transfers: int  # trains sold between corporations
    # By private.
    winner: Ints = ints(PRIVATE_COUNT)  # a seat + 1
    income: Ints = ints(PRIVATE_COUNT)
    sale: Ints = ints(PRIVATE_COUNT)
    power: Ints = ints(PRIVATE_COUNT)  # in tenths of a dollar
    # By corporation.
    founder: Ints = ints(CORPORATION_COUNT)  # a seat + 1
    first_par: Ints = ints(CORPORATION_COUNT)
    started_in: Ints = ints(CORPORATION_COUNT)
    revenue: Ints = ints(CORPORATION_COUNT)
    # By kind of train: the operating round of the first, or NONE if that was before the start.
    first_bought: Ints = ints(TRAIN_KINDS)
    rounds_seen: int
    rounds: int
    worths: Ints = ints(ROUNDS_KEPT, MAX_PLAYERS)


@rule
def _count_power(
    board: Board, state: State, memory: BotMemory, tally: Tally, corporation: int, revenue: int
) -> None:
    """The share of a run's bonus that falls to whoever won the private."""
    layout = state.layout
    for private in TOKEN_PRIVATES:
        hex_index, owner, is_open = token_of(layout, private)
        if owner == corporation and tally.winner[private]:
            set_token(layout, private, NONE, owner, is_open)
            connection = min(1, state.connecting_count)
            without = best_revenue(board, layout, memory.scratch.routes, corporation, connection)
            set_token(layout, private, hex_index, owner, is_open)
            shares = state.players[tally.winner[private] - 1].shares[corporation]
            tally.power[private] += (revenue - without) * shares


@rule
def count_move(
    board: Board,
    state: State,
    memory: BotMemory,
    tally: Tally,
    kind: int,
    what: int,
    which: int,
    price: int,
) -> None:
    """Call before the move is played."""
    tally.moves += 1
    if kind == move.ACCEPT:
        kind, what, which = state.offer.kind, state.offer.what, state.offer.which
        price = state.offer.price
    elif consenting_seat(board, state, kind, what, which) != NONE:
        return
    tally.kinds[kind] += 1
    if kind == move.RUN:
        corporation = deciding_corporation(state)
        tally.revenue[corporation] += price
        _count_power(board, state, memory, tally, corporation, price)
    elif kind == move.DIVIDEND:
        tally.half_dividends += what == move.HALF
        tally.withholdings += what == move.WITHHOLD
    elif kind == move.BUY_TRAIN or kind == move.TRADE_IN:
        tally.transfers += kind == move.BUY_TRAIN and which >= 0
        train = what if kind == move.BUY_TRAIN else DIESEL
        if tally.first_bought[train] == 0:
            tally.first_bought[train] = state.operating_rounds
    elif kind == move.BUY_PRIVATE:
        if state.private_owner[what] == tally.winner[what] - 1:
            tally.sale[what] += price
    elif kind == move.BRIDGE_LAY and tally.winner[next_bridge(state)]:
        bridge = next_bridge(state)
        saved = lay_cost(board, state, what, False) - lay_cost(board, state, what, True)
        shares = state.players[tally.winner[bridge] - 1].shares[deciding_corporation(state)]
        tally.power[bridge] += saved * shares
    elif kind == move.PAR:
        tally.first_par[what], tally.started_in[what] = price, state.stock_rounds
        tally.founder[what] = memory.seat + 1
        if state.round == AUCTION_ROUND:
            tally.started_in[what] = 1


@rule
def count_state(board: Board, state: State, tally: Tally) -> None:
    """Call after each move."""
    if state.stock_rounds <= 1:
        for private in range(PRIVATE_COUNT):
            if tally.winner[private] == 0 and is_player(state.private_owner[private]):
                tally.winner[private] = state.private_owner[private] + 1
    if state.operating_rounds > tally.rounds_seen:
        for private in range(PRIVATE_COUNT):
            if state.private_owner[private] == tally.winner[private] - 1 != UNSOLD:
                begun = state.operating_rounds - tally.rounds_seen
                tally.income[private] += begun * board.privates[private].revenue
        tally.rounds_seen = state.operating_rounds
        if tally.rounds < ROUNDS_KEPT:
            for seat in range(board.players):
                tally.worths[tally.rounds, seat] = worth(board, state, seat)
            tally.rounds += 1
