"""Choosing where stations, the cattle and the port go."""

from routes.jit.bits import count_bits, excluding, including
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.memory import BotMemory, Weights, choose
from sim.game1870.bots.standard.distances import city_value, is_reached
from sim.game1870.bots.standard.forecast import private_life
from sim.game1870.bots.standard.track import (
    TRIED,
    imagine_trains,
    restore_trains,
    shortlist,
    survey_destination,
)
from sim.game1870.components import CORPORATION_COUNT, NONE, PORT
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import TOKEN_PRIVATES, free_slots, has_station, token_of
from sim.game1870.rules import powers
from sim.game1870.rules.operating import stations, track
from sim.game1870.rules.operating.reach import point_at
from sim.game1870.rules.operating.trains import cheapest_price
from sim.game1870.state import State, operating


@rule
def _is_on_the_way(memory: BotMemory, hex_index: int) -> bool:
    survey = memory.survey
    for point in range(point_at(hex_index, 0), point_at(hex_index + 1, 0)):
        effort = survey.from_home[point] + survey.to_destination[point]
        if effort <= survey.best_effort:
            return True
    return False


@rule
def choose_station(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    layout, corporation = state.layout, operating(state)
    railway = state.corporations[corporation]
    cost = stations.station_cost(board, state, corporation)
    rounds = min(memory.rounds_left + 1.0, weights.horizon)
    # Early on, a station kept may yet find a better city.
    best = weights.station * (cost + 7.0 * memory.rounds_left)
    if railway.cash >= cheapest_price(board, state) > railway.cash - cost:
        best += cost
    track.survey(board, state, memory.scratch)
    connecting = weights.destination > 0 and survey_destination(board, state, memory)
    memory.survey.count = 0
    for index in range(memory.atlas.city_count):
        hex_index = memory.atlas.cities[index]
        if stations.station_refusal(board, state, memory.scratch, hex_index):
            continue
        if connecting and hex_index == board.charters[corporation].destination:
            continue  # it would cost the token that doubles this city
        scarce = 1.0 if free_slots(board, layout, hex_index) == 1 else 0.5
        promise = weights.blocking * scarce * (city_value(board, state, hex_index) - 15.0) / 2
        if connecting and _is_on_the_way(memory, hex_index):
            promise += weights.destination * scarce * 30.0
        guess = city_value(board, state, hex_index) + 3.0 * count_bits(
            memory.scratch.reach.arrivals[hex_index]
        )
        shortlist(memory, move.STATION, hex_index, 0, guess + promise, promise)
    imagine_trains(board, state, memory, weights)
    before, chosen = best_revenue(board, layout, memory.scratch.routes, corporation, 0), NONE
    for index in range(min(memory.survey.count, TRIED)):
        hex_index = memory.survey.shortlist[index, 1]
        layout.stations[hex_index] = including(layout.stations[hex_index], corporation)
        gain = best_revenue(board, layout, memory.scratch.routes, corporation, 0) - before
        layout.stations[hex_index] = excluding(layout.stations[hex_index], corporation)
        if (gain + memory.survey.promise[index]) * rounds > best:
            best, chosen = (gain + memory.survey.promise[index]) * rounds, hex_index
    restore_trains(state, memory)
    return chosen != NONE and choose(memory, move.STATION, chosen, 0, 0)


@rule
def _best_bonus_hex(board: Board, state: State, memory: BotMemory, power: int, hurry: bool) -> int:
    """The allowed city that most of its routes will pass; in a hurry, even one not yet reached."""
    corporation, chosen, best = operating(state), NONE, -99.0 if hurry else 0.0
    home = board.charters[corporation].home
    for index in range(memory.atlas.city_count):
        hex_index = memory.atlas.cities[index]
        if powers.takes_token(board, hex_index, power):
            value = -float(memory.atlas.distance[home, hex_index])
            if is_reached(board, state, memory, corporation, hex_index):
                value += city_value(board, state, hex_index)
                value += 50.0 * has_station(state.layout, corporation, hex_index)
            if value > best:
                best, chosen = value, hex_index
    return chosen


@rule
def use_powers(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    for private in TOKEN_PRIVATES:
        if not powers.operator_owns(state, private):
            continue
        power, which = board.privates[private].power, powers.which_token(private)
        hurry = private_life(board, state, weights, private) < 1.5
        if powers.can_place_token(board, state, private):
            track.survey(board, state, memory.scratch)
            hex_index = _best_bonus_hex(board, state, memory, power, hurry)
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
