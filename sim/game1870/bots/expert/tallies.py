"""Sums over a state that several parts of the network's view need."""

from routes.jit.compiling import rule
from routes.jit.records import Record, records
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
from sim.game1870.rules.operating.trains import cheapest_price
from sim.game1870.rules.stock.market import cell_after_sale
from sim.game1870.rules.stock.shares import certificates, worth
from sim.game1870.state import DIVIDEND_STEP, OPERATING_ROUND, State


class SeatTally(Record):
    worth: int  # once the prices of this turn's sales have fallen
    certificates: int
    shares: int
    presidencies: int
    income: int  # in a round in which everyone pays out
    income_due: int  # in the rest of this round
    bills: int  # what its corporations without a train lack for one
    # Of the corporations that it presides over.
    treasuries: int
    trains: int
    lasting_trains: int


class CorporationTally(Record):
    cell: int  # after any fall
    place: int  # among those yet to run in this round, or NONE
    trains: int
    lasting_trains: int


class Tallies(Record):
    floated: int
    cash: int
    revenue: int
    revenue_due: int
    train_price: int  # of the cheapest
    seats: list[SeatTally] = records(SeatTally, MAX_PLAYERS)
    corporations: list[CorporationTally] = records(CorporationTally, CORPORATION_COUNT)


@rule
def take_tallies(board: Board, state: State, prospects: Prospects, tallies: Tallies) -> None:
    tallies.floated = tallies.cash = tallies.revenue = tallies.revenue_due = 0
    tallies.train_price = cheapest_price(board, state)
    for seat in range(board.players):
        own = tallies.seats[seat]
        own.worth = worth(board, state, seat)
        own.certificates = certificates(board, state, seat, True)
        own.shares = own.presidencies = own.income = own.income_due = own.bills = 0
        own.treasuries = own.trains = own.lasting_trains = 0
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
    for seat in range(board.players):
        own, held = tallies.seats[seat], state.players[seat].shares[corporation]
        own.shares += held
        own.income += held * revenue // SHARES
        own.income_due += held * due // SHARES
    if railway.floated:
        own = tallies.seats[railway.president]
        own.presidencies += 1
        own.treasuries += railway.cash
        own.trains += tally.trains
        own.lasting_trains += tally.lasting_trains
        own.bills += 0 if tally.trains else max(0, tallies.train_price - railway.cash)
        tallies.floated += 1
        tallies.cash += railway.cash
        tallies.revenue += revenue
        tallies.revenue_due += due
