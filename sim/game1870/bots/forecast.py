"""What is likely to come: the game's length, the lives of trains, the returns of a share."""

from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.memory import SHARE_NOISE, BotMemory, Weights, noise
from sim.game1870.components import (
    CORPORATION_COUNT,
    DIESEL,
    NONE,
    SHARES,
    TRAIN_12,
    TRAIN_KINDS,
)
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import train_count
from sim.game1870.rules.operating.trains import (
    DIESELS_FROM,
    cheapest_price,
    first_train_of,
    has_room,
    next_train,
    rusted_by,
)
from sim.game1870.rules.stock.market import cell_above, cell_after_payout, cell_after_withholding
from sim.game1870.rules.stock.shares import own_shares, starting_capital
from sim.game1870.state import OPERATING_ROUND, State

FOR_EVER = 99.0
_LONGEST_GAME = 18


@rule
def _rounds_left(board: Board, state: State) -> float:
    """Operating rounds after this one, by running the bank down at a growing rate."""
    in_set = state.set_length - state.operating_round
    length = board.phases[state.layout.phase].operating_rounds
    if state.broken:
        return float(in_set if state.round == OPERATING_ROUND else length)
    drain = 0.0
    for corporation in range(CORPORATION_COUNT):
        drain += state.corporations[corporation].revenue
    bank, rounds = float(state.bank), 0
    if state.round == OPERATING_ROUND:
        bank -= drain * (1.0 - state.order_index / max(1, state.order_length))
    spending = board.trains[next_train(state)].price
    while (bank > 0 or in_set > 0 or rounds == 0) and rounds < _LONGEST_GAME:
        if in_set == 0:
            if bank <= 0 and state.round == OPERATING_ROUND:
                break
            in_set = length
            length = min(3, length + 1)
        drain = drain * 1.08 + 130.0
        bank += spending - drain
        in_set -= 1
        rounds += 1
    return float(rounds)


@rule
def _on_sale_with(kind: int) -> int:
    """The kind before which the bank must be sold out for this one to be bought."""
    return first_train_of(DIESELS_FROM) if kind == DIESEL else kind


@rule
def trains_before(state: State, kind: int) -> int:
    """Purchases from the bank up to the first train of this kind."""
    count = 1
    for earlier in range(_on_sale_with(kind)):
        count += state.bank_trains[earlier]
    return count


@rule
def look_ahead(board: Board, state: State, memory: BotMemory, weights: Weights) -> None:
    """How long the game and each train will last. Dear trains wait for money to buy them."""
    memory.rounds_left = _rounds_left(board, state)
    money = 0.0
    for corporation in range(CORPORATION_COUNT):
        railway = state.corporations[corporation]
        money += 0.7 * railway.cash if railway.floated else 250.0 * (1 - railway.closed)
    for kind in range(TRAIN_KINDS):
        trigger = rusted_by(board, kind)
        memory.life[kind] = FOR_EVER
        if trigger != NONE and state.bank_trains[trigger]:
            cost = board.trains[trigger].price
            for earlier in range(_on_sale_with(trigger)):
                cost += state.bank_trains[earlier] * board.trains[earlier].price
            rounds = trains_before(state, trigger) * (0.75 + 0.1 * trigger) / weights.pace
            memory.life[kind] = rounds + max(0.0, cost - money) / weights.savings


@rule
def private_life(board: Board, state: State, weights: Weights, private: int) -> float:
    """Operating rounds until it closes. One that never does lasts about until the last train."""
    phase = board.privates[private].closes_in
    return trains_before(state, TRAIN_12 if phase == NONE else first_train_of(phase)) / weights.pace


@rule
def typical_revenue(board: Board, kind: int) -> float:
    return min(board.trains[kind].stops, 13) * min(19.0 + 5.5 * kind, 45.0)


@rule
def best_train(state: State, corporation: int) -> int:
    for kind in range(TRAIN_KINDS - 1, -1, -1):
        if state.layout.trains[corporation, kind]:
            return kind
    return NONE


@rule
def worst_train(state: State, corporation: int) -> int:
    for kind in range(TRAIN_KINDS):
        if state.layout.trains[corporation, kind]:
            return kind
    return NONE


@rule
def train_bill(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int
) -> float:
    """The cash that it lacks for the next train that it must have, less the further off that is."""
    railway, kind = state.corporations[corporation], best_train(state, corporation)
    cash = railway.cash if railway.floated else starting_capital(railway.par)
    if kind == NONE:
        return max(0.0, cheapest_price(board, state) - cash)
    rounds = memory.life[kind]
    if rounds > memory.rounds_left:
        return 0.0
    sooner = board.trains[max(next_train(state), kind)].price
    price = 0.35 * sooner + 0.65 * board.trains[rusted_by(board, kind)].price
    saved = rounds * railway.revenue * own_shares(state, corporation) / SHARES
    return max(0.0, price - cash - saved) * max(0.0, min(1.0, 1.25 - rounds / weights.foresight))


@rule
def stake(board: Board, state: State, rivalry: float, seat: int, corporation: int) -> float:
    """The seat's shares, less those of the average rival: what it gains on the field."""
    rivals = 0
    for other in range(board.players):
        if other != seat:
            rivals += state.players[other].shares[corporation]
    return state.players[seat].shares[corporation] - rivalry * rivals / (board.players - 1)


@rule
def refresh_earnings(board: Board, state: State, memory: BotMemory) -> None:
    moment = (state.stock_rounds * 256 + state.operating_rounds) * 16 + state.layout.phase + 1
    if memory.outlook.moment != moment:
        memory.outlook.moment = moment
        for corporation in range(CORPORATION_COUNT):
            earnings = best_revenue(board, state.layout, memory.scratch.routes, corporation, 0)
            memory.outlook.earnings[corporation] = earnings


@rule
def price_after(board: Board, cell: int, payouts: float) -> float:
    while payouts >= 1.0:
        cell = cell_after_payout(board, cell)
        payouts -= 1.0
    step = board.price[cell_after_payout(board, cell)] - board.price[cell]
    return board.price[cell] + step * max(0.0, payouts)


@rule
def new_share_value(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    cell: int,
    cash: int,
    home: float,
) -> float:
    """For a corporation without a train: it misses a run, then earns what its cash can buy."""
    rounds = min(weights.horizon, memory.rounds_left) - 1.0
    kind = next_train(state)
    trains = max(1.0, min(1.7, cash / board.trains[kind].price))
    dividends = (
        max(0.0, rounds) * home * trains * typical_revenue(board, kind) * weights.growth / 10
    )
    return price_after(board, cell_after_withholding(board, cell), rounds) + dividends


@rule
def _share_value(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int
) -> float:
    """Its price at the horizon, and its dividends until then."""
    railway, layout = state.corporations[corporation], state.layout
    rounds, cell = min(weights.horizon, memory.rounds_left), railway.cell
    if railway.ipo + railway.pool <= 1:
        cell = cell_above(cell)
    loss = weights.caution * memory.bill[corporation] / 10
    count = train_count(layout, corporation)
    if count == 0:
        cash = railway.cash if railway.floated else starting_capital(railway.par)
        home = 1.0 if railway.operated else 0.8
        return new_share_value(board, state, memory, weights, cell, cash, home) - loss
    runs = 0.0
    for kind in range(TRAIN_KINDS):
        runs += layout.trains[corporation, kind] * min(rounds, memory.life[kind])
    runs /= count
    kind = next_train(state)
    revenue = memory.outlook.earnings[corporation] * runs * weights.growth
    affordable = min(1.0, railway.cash / board.trains[kind].price)
    revenue += (rounds - runs) * typical_revenue(board, kind) * (0.6 + 0.5 * affordable)
    if affordable == 1.0 and has_room(board, state, corporation):
        revenue += 0.6 * typical_revenue(board, kind) * max(0.0, runs - 1.0)
    payouts = rounds if memory.outlook.earnings[corporation] else rounds - 3.0
    if not railway.connected and rounds > 2:
        payouts += 0.4
    return price_after(board, cell, payouts) + revenue / 10 - loss


@rule
def value_shares(board: Board, state: State, memory: BotMemory, weights: Weights) -> None:
    refresh_earnings(board, state, memory)
    for corporation in range(CORPORATION_COUNT):
        memory.value[corporation] = memory.bill[corporation] = 0.0
        cell = state.corporations[corporation].cell
        if cell != NONE:
            memory.bill[corporation] = train_bill(board, state, memory, weights, corporation)
            gain = _share_value(board, state, memory, weights, corporation) - board.price[cell]
            gain *= noise(memory, weights, SHARE_NOISE, state.stock_rounds * 16 + corporation)
            memory.value[corporation] = board.price[cell] + gain


@rule
def own_bills(state: State, memory: BotMemory) -> float:
    """Needs `value_shares`."""
    total = 0.0
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].president == memory.seat:
            total += memory.bill[corporation]
    return total
