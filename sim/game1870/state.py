"""All that changes during a game, as one flat record. Shares are counted in tenths.

A set is one number, which `contains`, `including` and `excluding` in routes/jit/bits.py handle.
"""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.components import (
    CORPORATION_COUNT,
    MAX_PLAYERS,
    PRIVATE_COUNT,
    TILE_COUNT,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import Layout

ROUNDS = ["auction", "stock", "operating", "end"]
AUCTION_ROUND, STOCK_ROUND, OPERATING_ROUND, GAME_OVER = range(4)

STEPS = [
    "bid",
    "first_par",
    "shares",
    "opening_check",
    "track",
    "station",
    "run",
    "dividend",
    "trains",
    "privates",
    "protection",
    "closing_check",
    "destination",
    "connection_run",
    "connection_dividend",
    "discard",
    "offer",
]
(
    BID_STEP,
    FIRST_PAR_STEP,
    SHARES_STEP,
    OPENING_CHECK,
    TRACK_STEP,
    STATION_STEP,
    RUN_STEP,
    DIVIDEND_STEP,
    TRAINS_STEP,
    PRIVATES_STEP,
    PROTECTION_STEP,
    CLOSING_CHECK,
    # These interrupt the turn, and so never stand in `Turn.step`.
    DESTINATION_STEP,
    CONNECTION_RUN_STEP,
    CONNECTION_DIVIDEND_STEP,
    DISCARD_STEP,
    OFFER_STEP,
) = range(len(STEPS))
TURN_OVER = CLOSING_CHECK + 1  # in `Turn.step`, only while the engine moves on

ENDINGS = ["", "bank", "bankrupt", "price", "agreed", "stalled"]
_, BANK_ENDING, BANKRUPT_ENDING, PRICE_ENDING, AGREED_ENDING, STALLED_ENDING = range(len(ENDINGS))

# A private's owner is a seat, CORPORATION_OWNER + a corporation, or one of these.
UNSOLD, CLOSED, CORPORATION_OWNER = -1, -2, 10

# What a player has done in this stock turn, as bits.
SOLD, BOUGHT_POOL, BOUGHT_IPO, STARTED, BOUGHT_PRIVATE, FOR_CORPORATION = (1 << n for n in range(6))
PURCHASES = BOUGHT_POOL | BOUGHT_IPO | STARTED | BOUGHT_PRIVATE

SALES_LIMIT = 2 * CORPORATION_COUNT


class Player(Record):
    cash: int
    shares: Ints = ints(CORPORATION_COUNT)
    sold: int  # the set of stocks sold in this stock round
    bought_over_60: int  # the set of stocks taken past 60% while green or brown
    bids: Ints = ints(PRIVATE_COUNT)


class Corporation(Record):
    president: int  # NONE without a par
    cash: int
    par: int
    cell: int  # NONE without a par
    arrived: int  # of two markers in a cell, the one with the lower number is on top
    ipo: int
    treasury: int
    pool: int
    floated: int
    operated: int
    closed: int
    reissued: int
    connected: int
    stations_placed: int
    spare_station: int  # the destination token, kept and not yet placed
    revenue: int  # of its last ordinary run
    round_cash: int  # when this stock round began
    redeemed: int  # in this stock round
    reissue_used: int  # its one reissue of this stock round, where the rules allow only one


class Sale(Record):
    """A block whose price has not yet been protected or has not yet fallen."""

    corporation: int
    shares: int
    seller: int
    president: int


class Offer(Record):
    """A move that waits for another player's consent."""

    to: int  # a seat + 1; 0 while there is no offer
    kind: int
    what: int
    which: int
    price: int


class Turn(Record):
    """What is forgotten when a turn ends."""

    step: int
    actions_taken: int  # SOLD, BOUGHT_POOL and the like, which `has_done` reads
    bought_last: int  # the last action was a purchase
    bought: int  # a set of stocks
    sold: int  # likewise
    lays: int
    bridged_home: int  # the bridge's extra lay was made
    refusals: int  # offers refused
    refused_by: int  # a set of seats
    protector: int  # the last one's seat + 1
    ending: int  # how the game ends once this turn is over, or 0


class State(Record):
    round: int
    stock_rounds: int  # begun so far
    operating_round: int  # within its set, from 1
    set_length: int
    operating_rounds: int  # begun so far
    ending: int
    bank: int
    broken: int
    seat: int  # whose turn it is in the auction or a stock round
    priority: int
    passes: int  # in a row
    discount: int  # on the cheapest private
    order: Ints = ints(CORPORATION_COUNT)  # of this operating round
    order_length: int
    order_index: int
    connecting: Ints = ints(CORPORATION_COUNT)  # connection runs that are due, the next first
    connecting_count: int
    connection_step: int
    connection_revenue: int
    sales: list[Sale] = records(Sale, SALES_LIMIT)
    sales_count: int
    arrivals: int  # marker moves so far
    over_train_limit: int  # the set of corporations that must discard
    turn: Turn
    offer: Offer
    players: list[Player] = records(Player, MAX_PLAYERS)
    corporations: list[Corporation] = records(Corporation, CORPORATION_COUNT)
    private_owner: Ints = ints(PRIVATE_COUNT)
    auction_prices: Ints = ints(PRIVATE_COUNT)
    bridge_used: int
    new_bridge_used: int  # the same, where a variant's new private is a second bridge
    bank_trains: Ints = ints(TRAIN_KINDS)
    pool_trains: Ints = ints(TRAIN_KINDS)
    supply: Ints = ints(TILE_COUNT)
    layout: Layout


@rule
def from_bank(state: State, amount: int) -> int:
    """Take money out of the bank, which goes on paying when it has none."""
    state.bank -= amount
    if state.bank < 0:
        tell(state, happenings.BANK_RUNS_OUT)
        state.broken = 1
    return amount


@rule
def operating(state: State) -> int:
    """The corporation whose turn it is, in an operating round."""
    return state.order[state.order_index]


@rule
def current_step(state: State) -> int:
    if state.offer.to:
        return OFFER_STEP
    if state.over_train_limit:
        return DISCARD_STEP
    return state.connection_step if state.connecting_count else state.turn.step


@rule
def is_corporations_step(step: int) -> bool:
    """Whether the step is part of the operating corporation's own turn."""
    return TRACK_STEP <= step <= PRIVATES_STEP


@rule
def has_done(state: State, actions: int) -> bool:
    """Whether the player has taken any of these actions in this stock turn."""
    return state.turn.actions_taken & actions != 0


@rule
def is_player(owner: int) -> bool:
    return 0 <= owner < CORPORATION_OWNER


@rule
def begin_turn(state: State, step: int) -> None:
    turn = state.turn
    turn.step = step
    turn.actions_taken = turn.bought_last = turn.bought = turn.sold = 0
    turn.lays = turn.bridged_home = turn.refusals = turn.refused_by = turn.protector = 0
    turn.ending = 0


@rule
def end_game(state: State, ending: int) -> None:
    state.round = GAME_OVER
    state.ending, state.turn.ending = ending, 0


@rule
def is_ending(state: State) -> bool:
    """Whether the game is over, or will be with this turn."""
    return state.round == GAME_OVER or state.turn.ending != 0
