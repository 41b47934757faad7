"""What a bot thinks with: its weights, its notes on this game, and the move that it settles on."""

from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from sim.game1870.components import CORPORATION_COUNT, TRAIN_KINDS
from sim.game1870.moves import KIND_COUNT, Moves
from sim.game1870.planning.builds import Builder
from sim.game1870.rules.scratch import Scratch
from sim.randomness import uniform

# Purposes of random numbers.
ANY_MOVE, ANY_PRICE, PRIVATE_NOISE, HOME_NOISE, SHARE_NOISE, TILE_NOISE, TRAIN_NOISE, PATIENCE = (
    range(8)
)


class Weights(Record):
    """A bot's judgement. The values are in weights.json."""

    noise: float  # how far chance moves a valuation
    pace: float  # trains that it expects the bank to sell in an operating round
    savings: float  # dollars that it expects all corporations to raise in one
    foresight: float  # operating rounds ahead at which a rusting train starts to matter
    rivalry: float  # how much a dollar for the average rival counts against it
    private_rounds: float  # rounds of income that it pays for at the auction
    private_resale: float  # the same, for each dollar of face value
    private_power: float  # the same, for each dollar of a power's bonus
    attached_share: float  # the same, for each dollar of shares
    float_cash: float  # what it gives up to keep enough cash to float a corporation alone
    horizon: float  # operating rounds over which it values a share
    growth: float  # of revenue over that horizon
    control: float  # what a dollar of a new corporation's capital is worth to its president
    alternative: float  # how much of the best share's yield a new corporation must beat
    presidency: float  # what a dollar in a running corporation is worth to its president
    burden: float  # how much the lasting train that a new corporation will need counts against it
    backers: float  # how much of the others' spare cash it expects to help float its corporation
    par_height: float  # what a higher par is worth in itself, for each dollar of capital
    caution: float  # how much of a coming train bill it takes off a stock's value
    reserve: float  # how much of that bill it keeps in cash
    swap: float  # the gain, for each dollar of price, at which it trades one stock for another
    protection: float  # what a protected share must return for each dollar
    redemption: float  # what a redeemed share must return for each dollar
    milking: float  # what a dollar moved out of its corporation is worth
    destination: float  # pull of track toward the destination
    expansion: float  # pull of track toward cities not yet reached
    terrain: float  # what a dollar of terrain costs in revenue a round
    station: float  # what a station must return for each dollar
    blocking: float  # worth of a slot in a busy city
    thrift: float  # what a train that will rust must return for each dollar of the nest egg
    nest_egg: float  # the part of a 6-train's price that a corporation tries to keep
    pooling: float  # worth of the train that two corporations can buy only together
    new_track: float  # how much of a usual run it expects a train to gain from track to come
    haste: float  # worth of each dollar of its privates in hurrying on phase 2
    rush: float  # worth of rusting rivals' trains
    treasury: float  # worth of a dollar kept for a train that is needed
    investment: float  # the same, for a train that would only add to the run
    impatience: float  # what cash in hand gains in each round left
    share_price: float  # worth of a dollar of share price against one of cash


class Choice(Record):
    kind: int
    what: int
    which: int
    price: int


class Outlook(Record):
    """Refreshed in each round and phase."""

    moment: int
    earnings: Ints = ints(CORPORATION_COUNT)
    home_moment: int
    home_value: Floats = floats(CORPORATION_COUNT)


class BotMemory(Record):
    key: int  # of this game's random numbers
    draws: int
    idle: int  # passes by bots at the auction since one of them bid
    seat: int
    rounds_left: float  # operating rounds in which every corporation will still run
    life: Floats = floats(TRAIN_KINDS)  # operating rounds until each train rusts
    budget: int  # the cash that it must keep through the auction
    odds: Floats = floats(KIND_COUNT)  # of each kind of move, for `random`
    kinds: Ints = ints(KIND_COUNT)  # how many of each are legal
    choice: Choice
    outlook: Outlook
    value: Floats = floats(CORPORATION_COUNT)  # of a share, at this decision
    bill: Floats = floats(CORPORATION_COUNT)  # what its president may have to find for a train
    builder: Builder
    moves: Moves
    scratch: Scratch


@rule
def choose(memory: BotMemory, kind: int, what: int, which: int, price: int) -> bool:
    """Returns True, so that a step of reasoning can end with it."""
    choice = memory.choice
    choice.kind, choice.what, choice.which, choice.price = kind, what, which, price
    return True


@rule
def noise(memory: BotMemory, weights: Weights, purpose: int, about: int) -> float:
    """A factor near 1. It depends on what is judged, not on when, so compared games share it."""
    return 1.0 + weights.noise * (2.0 * uniform(memory.key, purpose, about * 8 + memory.seat) - 1.0)
