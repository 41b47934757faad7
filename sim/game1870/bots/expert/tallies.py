"""Sums over a state that several parts of the network's view need."""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870.board import Board
from sim.game1870.bots.expert.prospects import Prospects
from sim.game1870.components import (
    CORPORATION_COUNT,
    MAX_PLAYERS,
    NONE,
    SHARES,
    TRAIN_5,
    TRAIN_KINDS,
)
from sim.game1870.rules.operating.trains import cheapest_price, next_train
from sim.game1870.rules.stock.market import cell_after_payout, cell_after_sale, sort_by_price
from sim.game1870.rules.stock.shares import certificates, worth
from sim.game1870.state import DIVIDEND_STEP, OPERATING_ROUND, TRAINS_STEP, State

_ROUNDS_COUNTED = 6.0


class SeatTally(Record):
    worth: int  # once the prices of this turn's sales have fallen
    certificates: int
    shares: int
    presidencies: int
    income: int  # in a round in which everyone pays out
    income_due: int  # in the rest of this round
    bills: int  # what its corporations without a train lack for one
    gains_to_come: float  # on its shares, if the game went on as it stands
    # Of the corporations that it presides over.
    treasuries: int
    trains: int
    lasting_trains: int


class CorporationTally(Record):
    cell: int  # after any fall
    place: int  # among those yet to run in this round, or NONE
    trains: int
    lasting_trains: int
    bill: int  # what it lacks for a train, if it has none
    coming: int  # the last kind of train that others can buy before it runs, or NONE
    next_kind: int  # the one on sale after that
    rise: int  # of its price, if it pays out to the end


class Tallies(Record):
    floated: int
    cash: int
    revenue: int
    revenue_due: int
    train_price: int  # of the cheapest
    rounds: float  # that are worth counting
    order: Ints = ints(CORPORATION_COUNT)
    seats: list[SeatTally] = records(SeatTally, MAX_PLAYERS)
    corporations: list[CorporationTally] = records(CorporationTally, CORPORATION_COUNT)


@rule
def take_tallies(
    board: Board, state: State, prospects: Prospects, rounds: float, tallies: Tallies
) -> None:
    tallies.rounds = min(rounds, _ROUNDS_COUNTED)
    tallies.floated = tallies.cash = tallies.revenue = tallies.revenue_due = 0
    tallies.train_price = cheapest_price(board, state)
    for seat in range(board.players):
        own = tallies.seats[seat]
        own.worth = worth(board, state, seat)
        own.certificates = certificates(board, state, seat, True)
        own.shares = own.presidencies = own.income = own.income_due = own.bills = 0
        own.treasuries = own.trains = own.lasting_trains = 0
        own.gains_to_come = 0.0
    for corporation in range(CORPORATION_COUNT):
        tally = tallies.corporations[corporation]
        tally.cell, tally.place = state.corporations[corporation].cell, NONE
    for index in range(state.sales_count):
        sale = state.sales[index]
        tally = tallies.corporations[sale.corporation]
        if tally.cell != NONE:
            before, tally.cell = tally.cell, cell_after_sale(board, tally.cell, sale.shares)
            for seat in range(board.players):
                held = state.players[seat].shares[sale.corporation]
                tallies.seats[seat].worth -= held * (board.price[before] - board.price[tally.cell])
    if state.round == OPERATING_ROUND:
        first = state.order_index + (state.turn.step > DIVIDEND_STEP)
        for index in range(first, state.order_length):
            tallies.corporations[state.order[index]].place = index - first
    for corporation in range(CORPORATION_COUNT):
        _tally_corporation(board, state, tallies, corporation, prospects.each[corporation].revenue)
    _foresee_trains(board, state, tallies)


@rule
def _foresee_trains(board: Board, state: State, tallies: Tallies) -> None:
    """If each corporation in turn bought all the trains that it has room and cash for."""
    count, order = 0, tallies.order
    for corporation in range(CORPORATION_COUNT):
        tallies.corporations[corporation].coming = NONE
        tallies.corporations[corporation].next_kind = next_train(state)
        if state.corporations[corporation].floated:
            order[count], count = corporation, count + 1
    if state.round == OPERATING_ROUND:
        count, first = state.order_length, state.order_index + (state.turn.step > TRAINS_STEP)
        for index in range(count):
            order[index] = state.order[(first + index) % count]
    else:
        sort_by_price(board, state, order, 0, count)
    kind, bought = next_train(state), NONE
    left = state.bank_trains[kind]
    for index in range(count):
        tally, cash = tallies.corporations[order[index]], state.corporations[order[index]].cash
        tally.coming, tally.next_kind = bought, kind
        room = board.phases[max(bought, state.layout.phase)].train_limit - tally.trains
        cash = cash if tally.trains else max(cash, board.trains[kind].price)
        while room > 0 and cash >= board.trains[kind].price:
            room, cash, left, bought = room - 1, cash - board.trains[kind].price, left - 1, kind
            while left == 0 and kind < TRAIN_KINDS - 1:
                kind += 1
                left = state.bank_trains[kind]
    if state.round == OPERATING_ROUND and count:
        if DIVIDEND_STEP < state.turn.step <= TRAINS_STEP:  # it buys first, and runs last
            tallies.corporations[order[0]].coming = bought


@rule
def _tally_corporation(
    board: Board, state: State, tallies: Tallies, corporation: int, revenue: int
) -> None:
    railway, tally = state.corporations[corporation], tallies.corporations[corporation]
    tally.trains = tally.lasting_trains = 0
    for kind in range(TRAIN_KINDS):
        tally.trains += state.layout.trains[corporation, kind]
        tally.lasting_trains += state.layout.trains[corporation, kind] * (kind >= TRAIN_5)
    due = 0 if tally.place == NONE else revenue
    runs, cell = (tallies.rounds + (tally.place != NONE)) * (revenue > 0), tally.cell
    for _ in range(int(runs)):
        cell = cell_after_payout(board, cell)
    tally.rise = board.price[cell] - board.price[tally.cell] if runs else 0
    tally.bill = 0 if tally.trains else max(0, tallies.train_price - railway.cash)
    gain = tally.rise + runs * revenue / SHARES
    for seat in range(board.players if railway.cell != NONE else 0):
        own, held = tallies.seats[seat], state.players[seat].shares[corporation]
        own.shares += held
        own.gains_to_come += held * gain
        own.income += held * revenue // SHARES
        own.income_due += held * due // SHARES
    if railway.floated:
        own = tallies.seats[railway.president]
        own.presidencies += 1
        own.treasuries += railway.cash
        own.trains += tally.trains
        own.lasting_trains += tally.lasting_trains
        own.bills += tally.bill
        tallies.floated += 1
        tallies.cash += railway.cash
        tallies.revenue += revenue
        tallies.revenue_due += due
