"""Choosing trains, and the dividend that pays for them."""

from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.forecast import (
    best_train,
    stake,
    train_bill,
    trains_before,
    typical_revenue,
    value_shares,
    worst_train,
)
from sim.game1870.bots.memory import TRAIN_NOISE, BotMemory, Weights, choose, noise
from sim.game1870.bots.standard.bidding import sell_private
from sim.game1870.components import (
    CORPORATION_COUNT,
    DIESEL,
    NONE,
    PHASE_1,
    PHASE_D,
    PRIVATE_COUNT,
    SHARES,
    TRAIN_3,
    TRAIN_6,
    TRAIN_KINDS,
)
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import train_count
from sim.game1870.moves import BANK, HALF, PAYOUT, POOL, WITHHOLD
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.rules.operating import emergency, trains
from sim.game1870.rules.operating.connection import is_connectable
from sim.game1870.rules.operating.dividends import (
    cell_after_dividend,
    dividend_refusal,
    to_holder,
    to_treasury,
)
from sim.game1870.rules.stock.market import (
    closes_corporation,
    price,
)
from sim.game1870.state import State, operating


@rule
def train_gain(
    board: Board, state: State, memory: BotMemory, corporation: int, kind: int, by: int
) -> int:
    """The change in its run with one train of this kind more (`by` 1) or fewer (-1)."""
    layout = state.layout
    before = best_revenue(board, layout, memory.scratch.routes, corporation, 0)
    layout.trains[corporation, kind] += by
    after = best_revenue(board, layout, memory.scratch.routes, corporation, 0)
    layout.trains[corporation, kind] -= by
    return after - before


@rule
def _rusting_gain(
    board: Board, state: State, memory: BotMemory, weights: Weights, kind: int
) -> float:
    """What the seat gains on its rivals if a first train of this kind is bought now."""
    gain = 0.0
    for old in range(kind if trains.starts_phase(state, kind) else 0):
        if trains.rusted_by(board, old) != kind:
            continue
        for corporation in range(CORPORATION_COUNT):
            count = state.layout.trains[corporation, old]
            if count == 0:
                continue
            railway = state.corporations[corporation]
            share = stake(board, state, weights.rivalry, memory.seat, corporation) / 10
            gain -= count * typical_revenue(board, old) * share * min(2.0, memory.rounds_left + 0.5)
            if best_train(state, corporation) == old and corporation != operating(state):
                bill = max(0, board.trains[kind].price - railway.cash)
                gain += -bill if railway.president == memory.seat else bill / (board.players - 1)
    return gain


@rule
def train_value(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int, kind: int
) -> float:
    """The revenue that one more train of this kind brings over its life."""
    rounds = min(memory.life[kind], memory.rounds_left)
    gain = train_gain(board, state, memory, corporation, kind, 1)
    # The track will grow, and the trains that it has now will rust.
    later = 0.0
    if train_count(state.layout, corporation):
        later = max(0.0, rounds - memory.life[best_train(state, corporation)])
    typical = typical_revenue(board, kind)
    value = (rounds - later) * (0.85 * gain + weights.new_track * typical) + later * max(
        float(gain), typical
    )
    if not state.corporations[corporation].connected and kind > best_train(state, corporation):
        state.layout.trains[corporation, kind] += 1
        if is_connectable(board, state, memory.scratch, corporation):
            value += 2.0 * typical
        state.layout.trains[corporation, kind] -= 1
    return value


@rule
def _purchase_merit(
    board: Board, state: State, memory: BotMemory, weights: Weights, kind: int
) -> float:
    """A corporation's cash is worth only the trains that it buys, now or later."""
    corporation = operating(state)
    value = train_value(board, state, memory, weights, corporation, kind)
    value *= noise(memory, weights, TRAIN_NOISE, state.operating_rounds * 16 + corporation)
    trigger = max(kind, trains.first_train_of(min(state.layout.phase + 1, PHASE_D)))
    rusting = _rusting_gain(board, state, memory, weights, trigger)
    value += (
        weights.rush * 2.0 * rusting / (1 if trigger == kind else trains_before(state, trigger))
    )
    for private in range(PRIVATE_COUNT if state.layout.phase == PHASE_1 else 0):
        if state.private_owner[private] == memory.seat:
            value += weights.haste * board.privates[private].price / trains_before(state, TRAIN_3)
    best = max(kind, best_train(state, corporation))
    cost = board.trains[kind].price
    if memory.life[best] > memory.rounds_left:
        return value - 0.05 * cost
    # Only the cash that a lasting train would need is dear.
    left = state.corporations[corporation].cash - cost
    missed = min(float(cost), max(0.0, weights.nest_egg * board.trains[TRAIN_6].price - left))
    return value - weights.thrift * missed - 0.2 * (cost - missed)


@rule
def _buy_new(board: Board, state: State, memory: BotMemory, weights: Weights, needed: bool) -> bool:
    cash = state.corporations[operating(state)].cash
    best, found = -1e9 if needed else 0.0, False
    for kind in range(TRAIN_KINDS):
        cost = board.trains[kind].price
        for source in (POOL, BANK):
            if not trains.on_sale(state, kind, source) or (cost > cash and not needed):
                continue
            if trains.train_refusal(board, state, memory.scratch, kind, source, cost):
                continue
            merit = _purchase_merit(board, state, memory, weights, kind)
            if merit > best:
                best, found = merit, choose(memory, move.BUY_TRAIN, kind, source, cost)
    if found and trains.starts_phase(state, memory.choice.what):
        # First sell the privates that this train closes, with the cash that it leaves.
        railway, cost = state.corporations[operating(state)], memory.choice.price
        if railway.cash > cost and not needed:
            railway.cash -= cost
            sell_private(board, state, memory, weights, memory.choice.what)
            railway.cash += cost
    return found


@rule
def _trade_in(board: Board, state: State, memory: BotMemory) -> bool:
    corporation = operating(state)
    kind = worst_train(state, corporation)
    if kind == NONE or trains.trade_in_refusal(board, state, kind, BANK) or memory.rounds_left < 1:
        return False
    loss = -train_gain(board, state, memory, corporation, kind, -1)
    state.layout.trains[corporation, kind] -= 1
    gain = train_gain(board, state, memory, corporation, DIESEL, 1)
    state.layout.trains[corporation, kind] += 1
    return gain > loss and choose(memory, move.TRADE_IN, kind, BANK, 0)


@rule
def _buy_from_sister(
    board: Board, state: State, memory: BotMemory, weights: Weights, last: bool
) -> bool:
    """Move a train, and cash with it, between the president's corporations.

    With `last`, even a sister's only train is taken.
    """
    corporation, layout = operating(state), state.layout
    cash, count = state.corporations[corporation].cash, train_count(layout, corporation)
    new_price = board.trains[trains.next_train(state)].price
    for other in range(CORPORATION_COUNT):
        sister, kind = state.corporations[other], worst_train(state, other)
        if other == corporation or sister.president != memory.seat or kind == NONE:
            continue
        if trains.train_refusal(board, state, memory.scratch, kind, other, 1):
            continue
        lacking = new_price - sister.cash
        pooled = 0 < lacking <= cash and memory.rounds_left >= 2
        if train_count(layout, other) == 1:
            pays = memory.life[kind] < 1.0
            if pooled and cash < new_price and not pays and count:
                # The sister misses a run, and then there is one train more between them.
                gain = train_gain(board, state, memory, corporation, kind, 1)
                gain *= int(min(memory.life[kind], memory.rounds_left))
                pays = weights.pooling * gain > 2.0 * sister.revenue
            if last or (pooled and pays and cash < new_price):
                return choose(memory, move.BUY_TRAIN, kind, other, lacking if pooled else 1)
            continue
        if pooled and (count == 0 or train_gain(board, state, memory, corporation, kind, 1) > 0):
            return choose(memory, move.BUY_TRAIN, kind, other, lacking)
        if count == 0 or (lacking <= 0 and not trains.has_room(board, state, other)):
            return choose(memory, move.BUY_TRAIN, kind, other, 1)
        # A spare train that will last belongs with the corporation whose own will not.
        if kind > best_train(state, corporation):
            if train_bill(board, state, memory, weights, corporation) > 0:
                return choose(memory, move.BUY_TRAIN, kind, other, 1)
    return False


@rule
def raise_cash(
    board: Board, state: State, memory: BotMemory, weights: Weights, missing: int
) -> bool:
    """Sell the stock that will be missed least, or go bankrupt."""
    if emergency.is_bankrupt(board, state, missing):
        return choose(memory, move.BANKRUPT, 0, 0, 0)
    value_shares(board, state, memory, weights)
    least = 1e9
    for corporation in range(CORPORATION_COUNT):
        shares = emergency.largest_forced_sale(board, state, missing, corporation)
        if shares:
            loss = memory.value[corporation] / price(board, state, corporation)
            loss += 0.1 * (state.players[memory.seat].shares[corporation] - shares)
            if loss < least:
                least = loss
                choose(memory, move.SELL, corporation, shares, 0)
    return True


@rule
def choose_train(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    corporation = operating(state)
    cash = state.corporations[corporation].cash
    needed = trains.must_buy_train(board, state, memory.scratch)
    if needed and cash < trains.cheapest_price(board, state):
        missing = emergency.shortfall(board, state, memory.scratch)
        dear = trains.cheapest_price(board, state) - cash
        last = (
            dear > memory.rounds_left * 0.6 * typical_revenue(board, trains.next_train(state)) * 2
        )
        last = last or (missing > 0 and emergency.is_bankrupt(board, state, missing))
        if _buy_from_sister(board, state, memory, weights, last):
            return True
        if missing:
            return raise_cash(board, state, memory, weights, missing)
    if not needed and sell_private(board, state, memory, weights, NONE):
        return True
    if trains.has_room(board, state, corporation):
        if _buy_new(board, state, memory, weights, needed):
            return True
        if _buy_from_sister(board, state, memory, weights, False):
            return True
    return board.rules.diesels != 0 and _trade_in(board, state, memory)


@rule
def choose_dividend(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    corporation, is_connection = deciding_corporation(state), state.connecting_count > 0
    railway = state.corporations[corporation]
    revenue = state.connection_revenue if is_connection else railway.revenue
    share = stake(board, state, weights.rivalry, memory.seat, corporation)
    bill = train_bill(board, state, memory, weights, corporation)
    kind = trains.next_train(state)
    lacking = board.trains[kind].price - railway.cash
    # What another train would add to the seat's dividends, for each dollar still lacking.
    wanted = 0.0
    if 0 < lacking <= 2.5 * revenue and memory.rounds_left >= 2:
        if trains.has_room(board, state, corporation):
            # A guess will do here: a search for each dividend would cost a tenth of a game's time.
            wanted = 0.7 * typical_revenue(board, kind) * min(memory.life[kind], memory.rounds_left)
            wanted *= share / 10
            wanted *= min(1.0, memory.rounds_left / max(1.0, memory.life[kind]) + 0.5)
            wanted *= min(1.0, 0.15 * (state.layout.phase + 1))
    early = 1.0 + weights.impatience * memory.rounds_left  # cash in hand still buys shares that pay
    best = -1e9
    for choice in (PAYOUT, HALF, WITHHOLD):
        if dividend_refusal(choice, is_connection):
            continue
        paid = to_holder(board, revenue, choice, SHARES)
        gained = to_treasury(board, state, corporation, revenue, choice)
        cell = cell_after_dividend(board, railway.cell, choice, is_connection)
        # A step lost now is missed at the end, where steps are larger.
        steps = (board.price[cell] - board.price[railway.cell]) * (1.0 + 0.08 * memory.rounds_left)
        value = share * (paid / SHARES * early + weights.share_price * steps)
        value += weights.treasury * min(bill, float(gained))
        if wanted:
            value += (
                weights.investment * wanted * (1.0 if gained >= lacking else 0.6 * gained / lacking)
            )
        if not closes_corporation(board, cell) and value > best:
            best = value
            choose(memory, move.DIVIDEND, choice, 0, 0)
    return True
