"""All that changes during a game, as one flat record."""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    COMPANY_COUNT,
    DETROIT,
    DIAL_COUNT,
    HEX_COUNT,
    MAX_PLAYERS,
    WORDS,
)


class Player(Record):
    cash: int
    shares: Ints = ints(COMPANY_COUNT)


class Company(Record):
    open: int
    cash: int
    income: int
    held: int  # shares in players' hands
    locomotives: int  # in stock
    distance: int  # of its nearest hex from Chicago
    hexes: Ints = ints(WORDS)
    reach: Ints = ints(WORDS)  # its hexes and their neighbors
    # What one share has earned. No rule reads these, and files do not keep them.
    dividends: int
    chicago_dividend: int


class Auction(Record):
    company: int  # NONE between auctions
    bidder: int  # who must bid or pass now
    leader: int  # NONE before the first bid
    bid: int
    passed: int  # a set of seats


class State(Record):
    stage: int
    turn: int  # the active player, who also opens any auction
    houses: int
    dials: Ints = ints(DIAL_COUNT)
    auction: Auction
    players: list[Player] = records(Player, MAX_PLAYERS)
    companies: list[Company] = records(Company, COMPANY_COUNT)
    track: Ints = ints(HEX_COUNT)  # a set of companies
    developed: Ints = ints(HEX_COUNT)  # 1 for a house; an industrial city's step


@rule
def round_number(state: State) -> int:
    """Detroit grows once a round, so it counts them."""
    return state.developed[DETROIT] + 1


@rule
def unsold(board: Board, state: State, company: int) -> int:
    return board.charters[company].shares - state.companies[company].held


@rule
def has_track(state: State, company: int, hex_index: int) -> bool:
    return contains(state.track[hex_index], company)


@rule
def hex_income(board: Board, state: State, hex_index: int) -> int:
    return board.hexes[hex_index].income[state.developed[hex_index]]


@rule
def divide_up(amount: int, parts: int) -> int:
    return (amount + parts - 1) // parts


@rule
def next_seat(board: Board, seat: int) -> int:
    return seat + 1 if seat + 1 < board.players else 0
