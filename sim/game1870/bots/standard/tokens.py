"""Choosing where stations, the cattle and the port go."""

from routes.jit.bits import count_bits
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.memory import Mind, Weights, choose
from sim.game1870.bots.standard.distances import city_value, is_reached
from sim.game1870.bots.standard.forecast import privates_life
from sim.game1870.bots.standard.track import (
    TRIED,
    imagine_trains,
    restore_trains,
    shortlist,
    survey_destination,
)
from sim.game1870.components import CATTLE, CORPORATION_COUNT, NONE, PORT
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import free_slots, has_station
from sim.game1870.rules import privates
from sim.game1870.rules.operating import stations, track
from sim.game1870.rules.operating.trains import cheapest_price
from sim.game1870.state import State, operating


@rule
def _is_on_the_way(mind: Mind, place: int) -> bool:
    survey = mind.survey
    for point in range(place * 6, place * 6 + 6):
        effort = survey.from_home[point] + survey.to_destination[point]
        if effort <= survey.best_effort:
            return True
    return False


@rule
def choose_station(board: Board, state: State, mind: Mind, weights: Weights) -> bool:
    layout, corporation = state.layout, operating(state)
    company = state.corporations[corporation]
    cost = stations.station_cost(board, state, corporation)
    rounds = min(mind.rounds_left + 1.0, weights.horizon)
    # Early on, a station kept may yet find a better city.
    best = weights.station * (cost + 7.0 * mind.rounds_left)
    if company.cash >= cheapest_price(board, state) > company.cash - cost:
        best += cost
    track.survey(board, state, mind.scratch)
    connecting = weights.destination > 0 and survey_destination(board, state, mind)
    mind.survey.count = 0
    for index in range(mind.atlas.city_count):
        place = mind.atlas.cities[index]
        if stations.station_refusal(board, state, mind.scratch, place):
            continue
        if connecting and place == board.charters[corporation].destination:
            continue  # it would cost the token that doubles this city
        scarce = 1.0 if free_slots(board, layout, place) == 1 else 0.5
        promise = weights.blocking * scarce * (city_value(board, state, place) - 15.0) / 2
        if connecting and _is_on_the_way(mind, place):
            promise += weights.destination * scarce * 30.0
        guess = city_value(board, state, place) + 3.0 * count_bits(
            mind.scratch.reach.arrivals[place]
        )
        shortlist(mind, move.STATION, place, 0, guess + promise, promise)
    imagine_trains(board, state, mind, weights)
    before, chosen = best_revenue(board, layout, mind.scratch.routes, corporation, 0), NONE
    for index in range(min(mind.survey.count, TRIED)):
        place = mind.survey.shortlist[index, 1]
        layout.stations[place] ^= 1 << corporation
        gain = best_revenue(board, layout, mind.scratch.routes, corporation, 0) - before
        layout.stations[place] ^= 1 << corporation
        if (gain + mind.survey.promise[index]) * rounds > best:
            best, chosen = (gain + mind.survey.promise[index]) * rounds, place
    restore_trains(state, mind)
    return chosen != NONE and choose(mind, move.STATION, chosen, 0, 0)


@rule
def _best_bonus_hex(board: Board, state: State, mind: Mind, port: bool, hurry: bool) -> int:
    """The allowed city that most of its routes will pass; in a hurry, even one not yet reached."""
    corporation, chosen, best = operating(state), NONE, -99.0 if hurry else 0.0
    home = board.charters[corporation].home
    for index in range(mind.atlas.city_count):
        place = mind.atlas.cities[index]
        if board.hexes[place].port if port else board.hexes[place].cattle:
            value = -float(mind.atlas.distance[home, place])
            if is_reached(board, state, mind, corporation, place):
                value += city_value(board, state, place)
                value += 50.0 * has_station(state.layout, corporation, place)
            if value > best:
                best, chosen = value, place
    return chosen


@rule
def use_powers(board: Board, state: State, mind: Mind, weights: Weights) -> bool:
    layout = state.layout
    has_cattle = privates.operator_owns(state, CATTLE) and layout.cattle_hex == NONE
    if not (has_cattle or privates.operator_owns(state, PORT)):
        return False
    hurry = privates_life(state, weights) < 1.5
    if has_cattle or layout.port_hex == NONE:
        track.survey(board, state, mind.scratch)
        place = _best_bonus_hex(board, state, mind, False, hurry) if has_cattle else NONE
        if place != NONE:
            return choose(mind, move.PLACE_CATTLE, place, 0, 0)
        if privates.operator_owns(state, PORT) and layout.port_hex == NONE:
            place = _best_bonus_hex(board, state, mind, True, hurry)
            return place != NONE and choose(mind, move.PLACE_PORT, place, 0, 0)
    if privates.close_port_refusal(state):
        return False
    shared = 0
    for other in range(CORPORATION_COUNT):
        if state.corporations[other].president != mind.seat:
            shared += 2 * board.open_port_bonus * has_station(layout, other, layout.port_hex)
    income = 0 if hurry else board.privates[PORT].revenue
    return shared > income and choose(mind, move.CLOSE_PORT, 0, 0, 0)
