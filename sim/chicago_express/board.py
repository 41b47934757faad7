"""All that is fixed during a game: map, companies, dials and supplies."""

from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.components import COMPANY_COUNT, DIAL_COUNT, HEX_COUNT, MAX_ROUNDS, WORDS


class Hex(Record):
    kind: int
    cost: int
    steps: int  # how often it can be developed
    distance: int  # hexes from here to Chicago on an empty map
    word: int  # its place in a set of hexes
    bit: int
    sides: int  # how many neighbors it has
    neighbor: Ints = ints(6)
    best_one: int  # the most income that one further hex can ever add
    best_two: int  # likewise for a line of two
    around: Ints = ints(WORDS)  # the set of its neighbors
    income: Ints = ints(MAX_ROUNDS)  # by the number of developments


class Charter(Record):
    home: int
    shares: int
    locomotives: int
    income: int
    minimum_bid: int


class Board(Record):
    players: int
    starting_cash: int  # each player's
    houses: int
    forest_grant: int
    dials: Ints = ints(DIAL_COUNT)  # the step at which each turns red
    developable: Ints = ints(WORDS)
    charters: list[Charter] = records(Charter, COMPANY_COUNT)
    hexes: list[Hex] = records(Hex, HEX_COUNT)
