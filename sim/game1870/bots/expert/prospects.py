"""What the map offers each corporation, kept up to date for as little work as will do.

The operating corporation's prospects are always exact. Another's are found anew in each stock
round and when its trains change; until then they only add up what was built in its way.
"""

from routes.jit.bits import contains, including, lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870.board import Board
from sim.game1870.bots.memory import BotMemory
from sim.game1870.bots.standard.distances import FAR, count_stops, measure_destination
from sim.game1870.bots.standard.forecast import best_train
from sim.game1870.components import (
    CITY,
    CORPORATION_COUNT,
    HEX_COUNT,
    NONE,
    OFFBOARD,
    TRAIN_6,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import can_pass, has_station, printed_value, stop_exits
from sim.game1870.map.revenue import best_revenue, can_connect
from sim.game1870.rules.operating.reach import find_reach, point_at, reaches_stop
from sim.game1870.rules.operating.stations import slot_refusal
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.state import OPERATING_ROUND, State, operating

_SEARCH_BUDGET = 20_000  # a fifth of a millisecond: a judgement needs a good run, not a proof


class Prospect(Record):
    trains: int  # a digest of those for which the runs were found
    is_stale: int
    revenue: int
    later_revenue: int  # with its best train and a longer one
    effort: int  # to reach its destination
    is_joined: int
    connects: int
    connects_later: int
    reached: int  # a set of cities, by their place in the atlas
    city_value: int
    free_slots: int
    best_slot: int  # the value of the best city in which it could place a station
    upgrades: int  # cities that this phase's tiles could improve
    open_ends: int
    near_cities: int  # the value of those one tile beyond its track
    # Since the rest was found.
    station_gift: int
    route_gift: int
    blocked: int


class Prospects(Record):
    each: list[Prospect] = records(Prospect, CORPORATION_COUNT)
    # The game as they saw it last.
    moment: int
    tokens: int
    stock_round: int
    hexes: Ints = ints(HEX_COUNT)
    values: Ints = ints(HEX_COUNT)
    passable: Ints = ints(HEX_COUNT)
    own_trains: Ints = ints(TRAIN_KINDS)


@rule
def clear_prospects(prospects: Prospects) -> None:
    prospects.moment = prospects.stock_round = NONE
    for corporation in range(CORPORATION_COUNT):
        prospects.each[corporation].reached = 0
    for hex_index in range(HEX_COUNT):
        prospects.hexes[hex_index] = NONE


@rule
def update_prospects(board: Board, state: State, memory: BotMemory, prospects: Prospects) -> None:
    layout, work = state.layout, memory.scratch.routes
    acting = NONE
    if state.round == OPERATING_ROUND and state.order_index < state.order_length:
        acting = operating(state)
    _follow_the_map(board, state, memory, prospects)
    is_new_round = prospects.stock_round != state.stock_rounds
    is_new_game = prospects.moment == NONE
    tokens = (layout.cattle_hex * 256 + layout.port_hex) * 256 + layout.new_token_hex
    tokens = tokens * 4 + layout.port_open * 2 + layout.new_token_open
    has_new_tokens = prospects.tokens != tokens
    prospects.moment, prospects.stock_round = layout.phase, state.stock_rounds
    prospects.tokens = tokens
    budget, work.budget = work.budget, _SEARCH_BUDGET
    for corporation in range(CORPORATION_COUNT):
        prospect, trains = prospects.each[corporation], 0
        for kind in range(TRAIN_KINDS):
            trains = trains * 32 + layout.trains[corporation, kind]
        trains = trains * 2 + state.corporations[corporation].connected
        is_due = prospect.is_stale and (is_new_round or corporation == acting)
        if is_due or is_new_game:
            _survey(board, state, memory, prospects, corporation)
        elif trains != prospect.trains or (has_new_tokens and prospect.revenue):
            _find_runs(board, state, memory, prospects, corporation)
        prospect.trains = trains
    work.budget = budget


@rule
def _follow_the_map(board: Board, state: State, memory: BotMemory, prospects: Prospects) -> None:
    layout, changed = state.layout, prospects.moment != state.layout.phase
    for hex_index in range(HEX_COUNT):
        stations = layout.stations[hex_index] << 12 | layout.destination_tokens[hex_index] << 24
        digest = (layout.tile[hex_index] + 1) * 8 + layout.rotation[hex_index] | stations
        changed |= digest != prospects.hexes[hex_index]
        prospects.hexes[hex_index] = digest
    if not changed:
        return
    for corporation in range(CORPORATION_COUNT):
        prospects.each[corporation].is_stale = 1
    for city in range(memory.atlas.city_count):
        hex_index = memory.atlas.cities[city]
        value, stations = printed_value(board, layout, hex_index), prospects.hexes[hex_index] >> 12
        gain, prospects.values[city] = value - prospects.values[city], value
        if gain == 0 and stations == 0:
            prospects.passable[city] = NONE
            continue
        passable = NONE if can_pass(board, layout, CORPORATION_COUNT, hex_index) else 0
        opened, prospects.passable[city] = prospects.passable[city] - passable, passable
        for corporation in range(CORPORATION_COUNT if gain or opened else 0):
            prospect = prospects.each[corporation]
            if has_station(layout, corporation, hex_index):
                prospect.station_gift += gain
            elif contains(prospect.reached, city):
                prospect.route_gift += gain
                prospect.blocked -= opened * value


@rule
def _survey(
    board: Board, state: State, memory: BotMemory, prospects: Prospects, corporation: int
) -> None:
    """A corporation that has yet to operate is surveyed as if its home station stood."""
    layout, prospect = state.layout, prospects.each[corporation]
    railway, home = state.corporations[corporation], board.charters[corporation].home
    stations = layout.stations[home]
    if not railway.stations_placed and not railway.closed:
        layout.stations[home] = including(stations, corporation)
    _look_around(board, state, memory, prospect, corporation)
    prospect.effort = prospect.is_joined = 0
    if not railway.connected:
        target, survey = board.charters[corporation].destination, memory.survey
        count_stops(board, state, memory, corporation, home, survey.from_home)
        measure_destination(board, state, memory, corporation)
        prospect.effort = survey.best_effort
        edges = stop_exits(board, layout, target, 0)
        while edges:
            prospect.is_joined |= survey.from_home[point_at(target, lowest_bit(edges))] < FAR
            edges &= edges - 1
    _find_runs(board, state, memory, prospects, corporation)
    layout.stations[home] = stations
    prospect.is_stale = 0


@rule
def _look_around(
    board: Board, state: State, memory: BotMemory, prospect: Prospect, corporation: int
) -> None:
    layout, reach = state.layout, memory.scratch.spare
    find_reach(board, layout, reach, corporation, NONE, NONE)
    prospect.reached = prospect.city_value = prospect.free_slots = prospect.best_slot = 0
    prospect.upgrades = prospect.open_ends = prospect.near_cities = 0
    for index in range(reach.count):
        prospect.open_ends += layout.tile[reach.hexes[index]] == NONE
    for city in range(memory.atlas.city_count):
        hex_index = memory.atlas.cities[city]
        land, tile = board.hexes[hex_index], layout.tile[hex_index]
        value = printed_value(board, layout, hex_index)
        if has_station(layout, corporation, hex_index) or reaches_stop(
            board, layout, reach, hex_index
        ):
            prospect.reached = including(prospect.reached, city)
            prospect.city_value += value
            if land.kind == CITY and tile != NONE and board.tiles[tile].upgrades:
                prospect.upgrades += board.tiles[tile].color < board.phases[layout.phase].color
            if not slot_refusal(board, state, corporation, hex_index):
                prospect.free_slots += 1
                prospect.best_slot = max(prospect.best_slot, value + 10 * land.p_city)
        elif reach.arrivals[hex_index]:
            prospect.near_cities += 30 if tile == NONE else 15
        else:
            for edge in range(6):
                outside = land.neighbor[edge]
                if outside != NONE and reach.arrivals[outside] and layout.tile[outside] == NONE:
                    if land.kind == OFFBOARD or contains(
                        stop_exits(board, layout, hex_index, 0), edge
                    ):
                        prospect.near_cities += value
                    elif tile == NONE:
                        prospect.near_cities += 10
                    break


@rule
def _find_runs(
    board: Board, state: State, memory: BotMemory, prospects: Prospects, corporation: int
) -> None:
    layout, work, prospect = state.layout, memory.scratch.routes, prospects.each[corporation]
    may_connect = prospect.is_joined and not state.corporations[corporation].connected
    prospect.revenue = prospect.later_revenue = best_revenue(board, layout, work, corporation, 0)
    prospect.connects = may_connect and can_connect(board, layout, work, corporation)
    prospect.connects_later = prospect.connects
    prospect.station_gift = prospect.route_gift = prospect.blocked = 0
    best = best_train(state, corporation)
    if (
        best >= TRAIN_6
    ):  # longer trains see no further that matters, and their runs are slow to find
        return
    for kind in range(TRAIN_KINDS):
        prospects.own_trains[kind] = layout.trains[corporation, kind]
        layout.trains[corporation, kind] = kind == best
    layout.trains[corporation, min(TRAIN_6, max(next_train(state), best + 1))] += 1
    prospect.later_revenue = best_revenue(board, layout, work, corporation, 0)
    if may_connect and not prospect.connects:
        prospect.connects_later = can_connect(board, layout, work, corporation)
    for kind in range(TRAIN_KINDS):
        layout.trains[corporation, kind] = prospects.own_trains[kind]
