"""What a private is worth: at the auction, and when a corporation could buy it."""

from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.forecast import private_life, train_bill, trains_before
from sim.game1870.bots.memory import PATIENCE, PRIVATE_NOISE, BotMemory, Weights, choose, noise
from sim.game1870.components import (
    BRIDGE,
    CATTLE,
    CORPORATION_COUNT,
    NONE,
    PHASE_1,
    PHASE_2,
    PORT,
    PRESIDENTS_SHARES,
    PRIVATE_COUNT,
    TRAIN_5,
)
from sim.game1870.map.layout import train_count
from sim.game1870.rules import auction, privates
from sim.game1870.rules.operating import track
from sim.game1870.rules.operating.trains import cheapest_price, closes_private
from sim.game1870.rules.stock.buying_and_selling import (
    can_be_started,
    highest_par,
    lowest_par,
)
from sim.game1870.rules.stock.shares import HOLDING_LIMIT
from sim.game1870.state import TRACK_STEP, UNSOLD, State, operating
from sim.randomness import uniform


@rule
def power_value(board: Board, private: int) -> float:
    """Dollars a round, or a third of a saving that comes once."""
    power = board.privates[private].power
    if power == CATTLE:
        return float(board.cattle_bonus)
    if power == PORT:
        return 0.6 * board.port_bonus  # ports are fewer, and far from most homes
    return min(board.bridge_discount, 80) / 8 if power == BRIDGE else 0.0


@rule
def auction_value(
    board: Board, state: State, memory: BotMemory, weights: Weights, private: int
) -> float:
    data = board.privates[private]
    if data.presidency:  # it closes at once, so it neither pays nor can be sold
        value = weights.attached_share * PRESIDENTS_SHARES * highest_par(board)
    else:
        # The weights are for a private that the first 5-train closes, and that sells for double.
        usual_life = trains_before(state, TRAIN_5) / weights.pace
        rounds = weights.private_rounds * (
            private_life(board, state, weights, private) / usual_life
        )
        resale = data.resale_high if data.closes_in != PHASE_2 else 0
        value = rounds * data.revenue + weights.private_resale * resale / 2
        value += weights.private_power * power_value(board, private)
        if data.share != NONE:
            value += weights.attached_share * lowest_par(board) / 2
    return value * noise(memory, weights, PRIVATE_NOISE, private)


@rule
def _is_stuck(board: Board, state: State, memory: BotMemory, private: int) -> bool:
    """Somebody must buy even a bad private, or the game never starts. Usually it is the last to
    pass, but he may be unable or unwilling."""
    if private == auction.cheapest(board, state, False):
        return False  # it gets cheaper by itself
    if state.passes < board.players - 1:
        return memory.idle > 2 * board.players
    memory.draws += 1
    return uniform(memory.key, PATIENCE, memory.draws) < 0.7


@rule
def cash_to_float(board: Board, state: State) -> int:
    """The least with which a player could start a corporation and float it alone."""
    fewest = HOLDING_LIMIT
    for corporation in range(CORPORATION_COUNT):
        shares = board.charters[corporation].float_shares
        if shares < fewest and can_be_started(state, corporation):
            private = auction.founding_private(board, corporation)
            if private == NONE or board.privates[private].removed:
                fewest = shares
    return fewest * lowest_par(board)


@rule
def choose_bid(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    """The bid with the most value to spare. `memory.budget` is the cash that must be kept."""
    best, chosen = 0.0, NONE
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] != UNSOLD:
            continue
        price = auction.lowest_bid(board, state, private)
        if auction.bid_refusal(board, state, private, price):
            continue
        if state.players[memory.seat].bids[private] and auction.contested(board, state) == NONE:
            continue  # a first bid already buys a place in its auction
        if price > auction.free_cash(state, memory.seat, private) - memory.budget:
            continue
        spare = auction_value(board, state, memory, weights, private) - price
        free = auction.free_cash(state, memory.seat, private)
        if free >= cash_to_float(board, state) > free - price:
            spare -= weights.float_cash
        if auction.is_purchase(board, state, private) and _is_stuck(board, state, memory, private):
            spare = max(spare, 0.1)
        if spare > best:
            best, chosen = spare, private
    memory.idle = memory.idle + 1 if chosen == NONE else 0
    if chosen == NONE:
        return False
    return choose(memory, move.BID, chosen, 0, auction.lowest_bid(board, state, chosen))


@rule
def holding_value(board: Board, state: State, weights: Weights, private: int) -> float:
    """To the player who owns it: its income until it closes, and its sale to a corporation."""
    rounds, data = private_life(board, state, weights, private), board.privates[private]
    return rounds * data.revenue + min(float(data.resale_high), data.price * (1.0 + rounds / 2))


@rule
def sell_private(
    board: Board, state: State, memory: BotMemory, weights: Weights, train: int
) -> bool:
    """Have the corporation buy one of its president's privates, for as much as it can.

    If it is about to buy a `train`, only a private that this would close; NONE otherwise.
    """
    corporation = operating(state)
    railway = state.corporations[corporation]
    for private in range(PRIVATE_COUNT - 1, -1, -1):
        if state.private_owner[private] != memory.seat:
            continue
        closing = train != NONE
        if closing and not closes_private(board, state, train, private):
            continue
        if not privates.can_buy_private(board, state, private):
            continue
        data, price = board.privates[private], privates.highest_price(board, state, private)
        if data.closes_in == NONE and price < data.price:
            continue  # it counts at face value at the end
        if state.layout.phase == PHASE_1:
            home = board.charters[corporation].home
            if state.turn.step == TRACK_STEP and state.layout.tile[home] == NONE:
                if track.is_extra_lay(board, state, home):
                    return choose(memory, move.BUY_PRIVATE, private, 0, price)
            continue
        spare = railway.cash - price
        if train_count(state.layout, corporation) == 0 and spare < cheapest_price(board, state):
            continue
        if not (closing or private_life(board, state, weights, private) < 2.0):
            # Until the next stock round the cash is idle, and the income is the player's.
            is_early = state.operating_round < state.set_length and power_value(board, private) < 8
            if is_early or price < privates.price_cap(board, state, private):
                continue
            if state.turn.step == TRACK_STEP and power_value(board, private) < 8:
                continue
            railway.cash -= price
            bill = train_bill(board, state, memory, weights, corporation)
            railway.cash += price
            if min(bill, price) * weights.caution > price * weights.milking:
                continue
        elif state.turn.step == TRACK_STEP:
            continue
        return choose(memory, move.BUY_PRIVATE, private, 0, price)
    return False
