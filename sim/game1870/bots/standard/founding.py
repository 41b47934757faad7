"""Whether to start a corporation, which one, and at what par."""

from routes.jit.bits import including
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.forecast import new_share_value, own_bills, typical_revenue
from sim.game1870.bots.memory import HOME_NOISE, BotMemory, Weights, noise
from sim.game1870.bots.standard.bidding import power_value
from sim.game1870.components import (
    BRIDGE,
    CORPORATION_COUNT,
    NONE,
    PRIVATE_COUNT,
    SHARES,
    TRAIN_6,
)
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import stop_exits
from sim.game1870.planning.projects import city_value
from sim.game1870.rules.operating.trains import cheapest_price, next_train
from sim.game1870.rules.powers import is_river_corporation, takes_token
from sim.game1870.rules.stock.buying_and_selling import lowest_par
from sim.game1870.rules.stock.market import par_cell
from sim.game1870.rules.stock.shares import shares_to_float, starting_capital
from sim.game1870.state import State


@rule
def _value_homes(board: Board, state: State, memory: BotMemory) -> None:
    """Each unstarted corporation's prospects, with 1 for a typical running one."""
    if memory.outlook.home_moment == state.stock_rounds:
        return
    memory.outlook.home_moment = state.stock_rounds
    layout, kind, atlas = state.layout, next_train(state), memory.builder.planner.atlas
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].floated or state.corporations[corporation].closed:
            continue
        charter = board.charters[corporation]
        nearby = 0.0
        for index in range(atlas.city_count):
            city = atlas.cities[index]
            lays = atlas.distance[charter.home, city] + board.hexes[city].cost / 80
            nearby += city_value(board, layout, corporation, city) / (1.0 + 0.5 * lays * lays)
        value = 0.45 + nearby / (170.0 + 25.0 * layout.phase) + 0.03 * (charter.stations - 2)
        value -= 0.008 * atlas.distance[charter.home, charter.destination]
        if stop_exits(board, layout, charter.home, 0) and layout.tile[charter.home] != NONE:
            stations = layout.stations[charter.home]
            layout.stations[charter.home] = including(stations, corporation)
            layout.trains[corporation, kind] += 1
            revenue = best_revenue(board, layout, memory.scratch.routes, corporation, 0)
            layout.trains[corporation, kind] -= 1
            layout.stations[charter.home] = stations
            value += 0.3 * min(1.2, revenue / typical_revenue(board, kind))
        memory.outlook.home_value[corporation] = value


@rule
def home_value(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int
) -> float:
    _value_homes(board, state, memory)
    value = memory.outlook.home_value[corporation]
    home = board.charters[corporation].home
    for private in range(PRIVATE_COUNT):
        power = board.privates[private].power
        if state.private_owner[private] != memory.seat or power == NONE:
            continue
        if power == BRIDGE:
            value += (
                0.1 * board.hexes[home].mississippi if is_river_corporation(corporation) else 0.0
            )
        elif takes_token(board, home, power):
            value += power_value(board, private) / 100
    return value * noise(memory, weights, HOME_NOISE, corporation)


@rule
def founding_gain(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int, par: int
) -> float:
    """What floating it brings, before what the money could have earned elsewhere."""
    home = home_value(board, state, memory, weights, corporation)
    value = new_share_value(
        board, state, memory, weights, par_cell(board, par), starting_capital(par), home
    )
    shares = shares_to_float(board, state, corporation)
    held = state.players[memory.seat].shares[corporation]
    gain = shares * (value - par) + held * value
    train = cheapest_price(board, state)
    capital = (
        starting_capital(par) * weights.control * min(1.0, max(0.0, memory.rounds_left - 3.0) / 5)
    )
    gain += capital + weights.par_height * SHARES * (par - lowest_par(board))
    gain += weights.caution * min(own_bills(state, memory), 5.0 * par)
    if memory.life[next_train(state)] < memory.rounds_left:
        gain -= weights.burden * max(0, train + board.trains[TRAIN_6].price - starting_capital(par))
    return gain - max(0, train - starting_capital(par))
