"""Choosing where stations, the cattle and the port go."""

from routes.jit.bits import contains, copy_into, including
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.forecast import private_life
from sim.game1870.bots.memory import BotMemory, Weights, choose
from sim.game1870.bots.standard.track import imagined_revenue
from sim.game1870.components import CORPORATION_COUNT, NONE, PORT
from sim.game1870.map.layout import TOKEN_PRIVATES, free_slots, has_station, token_of
from sim.game1870.planning.projects import city_value
from sim.game1870.planning.tokens import best_token_city
from sim.game1870.planning.ways import way_to_destination
from sim.game1870.rules import powers
from sim.game1870.rules.operating import stations, track
from sim.game1870.rules.operating.reach import hex_of
from sim.game1870.rules.operating.trains import cheapest_price
from sim.game1870.state import State, operating


@rule
def _cities_on_the_way(board: Board, state: State, memory: BotMemory) -> int:
    """To its destination, as a set of places in the atlas."""
    atlas, ways, cities = memory.builder.planner.atlas, memory.builder.planner.ways, 0
    _, point = way_to_destination(board, state, atlas, ways, operating(state))
    while point >= 0:
        cities, point = including(cities, atlas.city_at[hex_of(point)]), ways.before[point]
    return cities


@rule
def choose_station(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    layout, corporation, after = state.layout, operating(state), memory.builder.state
    railway, atlas = state.corporations[corporation], memory.builder.planner.atlas
    cost = stations.station_cost(board, state, corporation)
    rounds = min(memory.rounds_left + 1.0, weights.horizon)
    # Early on, a station kept may yet find a better city.
    best, chosen = weights.station * (cost + 7.0 * memory.rounds_left), NONE
    if railway.cash >= cheapest_price(board, state) > railway.cash - cost:
        best += cost
    track.survey(board, state, memory.scratch)
    is_connecting = weights.destination > 0 and not railway.connected
    on_the_way = _cities_on_the_way(board, state, memory) if is_connecting else 0
    copy_into(after, state)
    before = imagined_revenue(board, memory, weights, after)
    for city in range(atlas.city_count):
        hex_index = atlas.cities[city]
        if stations.station_refusal(board, state, memory.scratch, hex_index):
            continue
        if on_the_way and hex_index == board.charters[corporation].destination:
            continue  # it would cost the token that doubles this city
        promise = weights.blocking * (city_value(board, layout, corporation, hex_index) - 15.0) / 2
        promise += weights.destination * 30.0 * contains(on_the_way, city)
        promise *= 1.0 if free_slots(board, layout, hex_index) == 1 else 0.5
        copy_into(after, state)
        stations.place_station(board, after, hex_index)
        worth = (imagined_revenue(board, memory, weights, after) - before + promise) * rounds
        if worth > best:
            best, chosen = worth, hex_index
    return chosen != NONE and choose(memory, move.STATION, chosen, 0, 0)


@rule
def use_powers(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    for private in TOKEN_PRIVATES:
        if not powers.operator_owns(state, private):
            continue
        power, which = board.privates[private].power, powers.which_token(private)
        hurry = private_life(board, state, weights, private) < 1.5
        if powers.can_place_token(board, state, private):
            track.survey(board, state, memory.scratch)
            reach = memory.scratch.reach
            hex_index, _ = best_token_city(board, state, reach, operating(state), private)
            if hex_index != NONE:
                kind = move.PLACE_PORT if power == PORT else move.PLACE_CATTLE
                return choose(memory, kind, hex_index, which, 0)
        elif not powers.close_port_refusal(board, state, private):
            income = 0 if hurry else board.privates[private].revenue
            if _rivals_gain(board, state, memory, private) > income:
                return choose(memory, move.CLOSE_PORT, 0, which, 0)
    return False


@rule
def _rivals_gain(board: Board, state: State, memory: BotMemory, private: int) -> int:
    """About what an open port pays other players' corporations in a round."""
    hex_index, _, _ = token_of(state.layout, private)
    gain = 0
    for other in range(CORPORATION_COUNT):
        if state.corporations[other].president != memory.seat:
            gain += 2 * board.open_port_bonus * has_station(state.layout, other, hex_index)
    return gain
