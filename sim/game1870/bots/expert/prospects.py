"""What the map offers each corporation, kept up to date for as little work as will do.

A corporation whose reach has changed is surveyed again in its own turn, in a new phase and in the
next stock round. Until then its runs are found again only if its trains change or it is shut out,
and its way to the destination if that was built on.
"""

from routes.jit.bits import contains, excluding, including, set_of
from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints, records
from sim.game1870.board import Board
from sim.game1870.bots.forecast import best_train
from sim.game1870.bots.memory import BotMemory
from sim.game1870.components import (
    CITY,
    CORPORATION_COUNT,
    HEX_COUNT,
    NONE,
    OFFBOARD,
    PRIVATE_COUNT,
    TRAIN_5,
    TRAIN_6,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import (
    TOKEN_PRIVATES,
    can_pass,
    has_station,
    printed_value,
    stop_exits,
)
from sim.game1870.map.revenue import best_revenue, can_connect
from sim.game1870.planning.atlas import EDGES
from sim.game1870.planning.projects import (
    Project,
    city_value,
    find_projects,
    piece_on,
    trace_way,
    with_home_station,
)
from sim.game1870.planning.tokens import best_token_city, token_worth
from sim.game1870.planning.ways import (
    FAR,
    begin_search,
    nearest_edge,
    search,
    start_at,
    way_to_destination,
)
from sim.game1870.rules.operating.reach import find_reach, reaches_stop
from sim.game1870.rules.operating.stations import slot_refusal
from sim.game1870.rules.operating.track import LAYS
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.state import OPERATING_ROUND, State, operating

SEARCH_BUDGET = 6_000  # a judgement needs a good run, not a proof
OPENING_TURNS = 3
_FURTHEST = 20  # the effort beyond which a city is no prospect
_EVERYONE = (1 << CORPORATION_COUNT) - 1


class Prospect(Record):
    trains: int  # a digest of those for which the runs were found
    revenue: int
    later_revenue: int  # with its best train and a longer one
    effort: int  # to reach its destination
    way: Project  # there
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
    token_city: Ints = ints(PRIVATE_COUNT)
    token_routes: Ints = ints(PRIVATE_COUNT)
    # Values that it has yet to reach, each for less the more effort it takes.
    projects: float
    best_project: float
    project_effort: int
    # The same for the off-boards, reached or not, in each of their three steps.
    offboards: Floats = floats(3)
    port_nearness: float
    # Until it has operated: what its best project of so many turns would earn, and its cost.
    opening: Floats = floats(OPENING_TURNS)
    opening_cost: int
    # Since the rest was found.
    station_gift: int
    route_gift: int


class Prospects(Record):
    each: list[Prospect] = records(Prospect, CORPORATION_COUNT)
    # Sets of corporations.
    stale: int
    shut_out: int
    built_on: int
    watchers: Ints = ints(HEX_COUNT)
    # The game as they saw it last.
    phase: int
    tokens: int
    stock_round: int
    hexes: Ints = ints(HEX_COUNT)
    own_trains: Ints = ints(TRAIN_KINDS)


@rule
def clear_prospects(prospects: Prospects) -> None:
    prospects.phase = prospects.stock_round = NONE


@rule
def update_prospects(
    board: Board, state: State, memory: BotMemory, prospects: Prospects, is_candidate: bool
) -> None:
    layout, work = state.layout, memory.scratch.routes
    acting = NONE
    if state.round == OPERATING_ROUND and state.order_index < state.order_length:
        acting = operating(state)
    prospects.shut_out = prospects.built_on = 0
    for hex_index in range(HEX_COUNT):
        stations = layout.stations[hex_index] << 12 | layout.destination_tokens[hex_index] << 24
        digest = (layout.tile[hex_index] + 1) * 8 + layout.rotation[hex_index] | stations
        if digest != prospects.hexes[hex_index]:
            if prospects.phase != NONE:
                _follow_hex(board, state, memory, prospects, hex_index)
            prospects.hexes[hex_index] = digest
    is_new_phase = prospects.phase != layout.phase
    if is_new_phase:
        prospects.stale = _EVERYONE
    is_new_round = prospects.stock_round != state.stock_rounds
    if is_new_round and not is_candidate:
        prospects.stale = _EVERYONE
    tokens = (layout.cattle_hex * 256 + layout.port_hex) * 256 + layout.new_token_hex
    tokens = tokens * 4 + layout.port_open * 2 + layout.new_token_open
    has_new_tokens = prospects.tokens != tokens
    prospects.phase, prospects.stock_round = layout.phase, state.stock_rounds
    prospects.tokens = tokens
    budget, work.budget = work.budget, SEARCH_BUDGET
    for corporation in range(CORPORATION_COUNT):
        railway, prospect, trains = state.corporations[corporation], prospects.each[corporation], 0
        for kind in range(TRAIN_KINDS):
            trains = trains * 32 + layout.trains[corporation, kind]
        trains = trains * 2 + railway.connected
        is_stale = contains(prospects.stale, corporation)
        is_running = railway.stations_placed > 0 and not is_candidate
        is_due = is_stale and (
            corporation == acting or is_new_round or (is_running and is_new_phase)
        )
        if not is_due and railway.stations_placed and contains(prospects.built_on, corporation):
            _find_way(board, state, memory, prospect, corporation)
            is_due = prospect.way.count == 0 and prospect.effort <= FAR and not prospect.is_joined
        if is_due:
            _survey(board, state, memory, prospects, corporation, is_candidate)
        elif trains != prospect.trains or (has_new_tokens and prospect.revenue):
            _find_runs(board, state, memory, prospects, corporation)
        elif contains(prospects.shut_out, corporation) and prospect.revenue:
            _find_runs(board, state, memory, prospects, corporation)
        prospect.trains = trains
    work.budget = budget


@rule
def tile_seen(prospects: Prospects, hex_index: int) -> int:
    return (prospects.hexes[hex_index] & 4095) // 8 - 1


@rule
def _follow_hex(
    board: Board, state: State, memory: BotMemory, prospects: Prospects, hex_index: int
) -> None:
    layout, old = state.layout, tile_seen(prospects, hex_index)
    gain = 0
    if board.hexes[hex_index].kind == CITY:
        gain = printed_value(board, layout, hex_index)
        gain -= 0 if old == NONE else board.tiles[old].value
    for corporation in range(CORPORATION_COUNT):
        prospect = prospects.each[corporation]
        is_shut = not can_pass(board, layout, corporation, hex_index)
        is_crossed = contains(prospect.way.cities, memory.builder.planner.atlas.city_at[hex_index])
        is_opened = prospect.effort > FAR and board.hexes[hex_index].kind == CITY
        if piece_on(prospect.way, hex_index) != NONE or (is_shut and is_crossed) or is_opened:
            prospects.built_on = including(prospects.built_on, corporation)
        if has_station(layout, corporation, hex_index):
            prospect.station_gift += gain
        elif contains(prospect.reached, memory.builder.planner.atlas.city_at[hex_index]):
            prospect.route_gift += gain
            prospects.shut_out |= set_of(corporation) if is_shut else 0
    prospects.stale |= prospects.watchers[hex_index] | prospects.built_on


@rule
def _survey(
    board: Board,
    state: State,
    memory: BotMemory,
    prospects: Prospects,
    corporation: int,
    is_candidate: bool,
) -> None:
    """A corporation that has yet to operate is surveyed as if its home station stood."""
    prospect, stations = prospects.each[corporation], with_home_station(board, state, corporation)
    _look_around(board, state, memory, prospect, corporation)
    for hex_index in range(HEX_COUNT):
        others = excluding(prospects.watchers[hex_index], corporation)
        prospects.watchers[hex_index] = (
            others | memory.scratch.spare.listed[hex_index] << corporation
        )
    if not is_candidate or contains(prospects.built_on, corporation) or prospect.is_joined:
        _find_way(board, state, memory, prospect, corporation)
    _look_further(board, state, memory, prospect, corporation)
    _find_opening(board, state, memory, prospect, corporation)
    _find_runs(board, state, memory, prospects, corporation)
    state.layout.stations[board.charters[corporation].home] = stations
    prospects.stale = excluding(prospects.stale, corporation)


@rule
def _look_around(
    board: Board, state: State, memory: BotMemory, prospect: Prospect, corporation: int
) -> None:
    layout, reach, atlas = state.layout, memory.scratch.spare, memory.builder.planner.atlas
    find_reach(board, layout, reach, corporation, NONE, NONE)
    prospect.reached = prospect.city_value = prospect.free_slots = prospect.best_slot = 0
    prospect.upgrades = prospect.open_ends = prospect.near_cities = 0
    prospect.is_joined = reaches_stop(board, layout, reach, board.charters[corporation].destination)
    for index in range(reach.count):
        prospect.open_ends += layout.tile[reach.hexes[index]] == NONE
    for private in TOKEN_PRIVATES:
        city, routes = NONE, 0
        if token_worth(board, private):
            city, routes = best_token_city(board, state, reach, corporation, private)
        prospect.token_city[private], prospect.token_routes[private] = city, routes
    for city in range(atlas.city_count):
        hex_index = atlas.cities[city]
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
def _find_way(
    board: Board, state: State, memory: BotMemory, prospect: Prospect, corporation: int
) -> None:
    planner = memory.builder.planner
    prospect.effort = prospect.way.count = prospect.way.cities = 0
    if not state.corporations[corporation].connected:
        effort, point = way_to_destination(board, state, planner.atlas, planner.ways, corporation)
        prospect.effort = effort + 1
        if point != NONE:
            trace_way(board, state, planner.atlas, planner.ways, point, prospect.way)


@rule
def _look_further(
    board: Board, state: State, memory: BotMemory, prospect: Prospect, corporation: int
) -> None:
    atlas, ways = memory.builder.planner.atlas, memory.builder.planner.ways
    begin_search(ways, _FURTHEST)
    for city in range(atlas.city_count):
        if has_station(state.layout, corporation, atlas.cities[city]):
            start_at(board, state, atlas, ways, atlas.cities[city], EDGES)
    search(board, state, atlas, ways, corporation, NONE, True)
    prospect.projects = prospect.best_project = prospect.port_nearness = 0.0
    prospect.offboards[0] = prospect.offboards[1] = prospect.offboards[2] = 0.0
    prospect.project_effort = 0
    for city in range(atlas.city_count):
        hex_index, effort = atlas.cities[city], 0
        if not has_station(state.layout, corporation, hex_index):
            effort, _ = nearest_edge(board, state, atlas, ways, hex_index)
        if effort == FAR:
            continue
        land, nearness = board.hexes[hex_index], 1.0 / (1.0 + 0.008 * effort * effort)
        for step in range(3):
            prospect.offboards[step] += nearness * land.values[step]
        prospect.port_nearness = max(prospect.port_nearness, nearness * land.port)
        if not contains(prospect.reached, city):
            value = nearness * city_value(board, state.layout, corporation, hex_index)
            prospect.projects += value
            if value > prospect.best_project:
                prospect.best_project, prospect.project_effort = value, effort


@rule
def _find_opening(
    board: Board, state: State, memory: BotMemory, prospect: Prospect, corporation: int
) -> None:
    planner, railway = memory.builder.planner, state.corporations[corporation]
    prospect.opening_cost = 0
    for turns in range(OPENING_TURNS):
        prospect.opening[turns] = 0.0
    if railway.stations_placed or railway.closed:
        return
    aims = planner.aims
    aims.rounds_left, aims.destination, aims.expansion, aims.terrain = 9.0, 0.0, 1.0, 0.3
    aims.priced = 5 if state.stock_rounds < 3 else 2
    find_projects(board, state, memory.scratch, planner, corporation)
    for index in range(planner.count):
        project = planner.projects[index]
        for turns in range((project.lays - 1) // LAYS + project.waits, OPENING_TURNS):
            if project.gain > prospect.opening[turns]:
                prospect.opening[turns] = project.gain
                prospect.opening_cost = project.cost if turns == 1 else prospect.opening_cost


@rule
def _find_runs(
    board: Board, state: State, memory: BotMemory, prospects: Prospects, corporation: int
) -> None:
    layout, work, prospect = state.layout, memory.scratch.routes, prospects.each[corporation]
    may_connect = prospect.is_joined and not state.corporations[corporation].connected
    prospect.revenue = prospect.later_revenue = best_revenue(board, layout, work, corporation, 0)
    prospect.connects = may_connect and can_connect(board, layout, work, corporation)
    prospect.connects_later = prospect.connects
    prospect.station_gift = prospect.route_gift = 0
    best = best_train(state, corporation)
    if best >= TRAIN_5:
        return  # longer trains see no further that matters, and their runs are slow to find
    for kind in range(TRAIN_KINDS):
        prospects.own_trains[kind] = layout.trains[corporation, kind]
        layout.trains[corporation, kind] = kind == best
    layout.trains[corporation, min(TRAIN_6, max(next_train(state), best + 1))] += 1
    prospect.later_revenue = best_revenue(board, layout, work, corporation, 0)
    if may_connect and not prospect.connects:
        prospect.connects_later = can_connect(board, layout, work, corporation)
    for kind in range(TRAIN_KINDS):
        layout.trains[corporation, kind] = prospects.own_trains[kind]
