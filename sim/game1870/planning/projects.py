"""The lines that a corporation could build, with what each would pay and what it still needs.

A project leads from a city that the corporation reaches to another city or an off-board, or from
its home to its destination. All get a guess, and the likeliest are priced by the route search.
"""

from routes.jit.bits import contains, copy_into, count_bits, including
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870.board import Board, opposite
from sim.game1870.components import CITY, NONE, PLAIN, TRAIN_4, TRAIN_5, TRAIN_6, TRAIN_KINDS
from sim.game1870.map.layout import (
    TOKEN_PRIVATES,
    Layout,
    can_pass,
    has_station,
    stop_exits,
    stop_value,
    train_count,
)
from sim.game1870.map.revenue import best_revenue
from sim.game1870.moves import rotation_of, tile_of
from sim.game1870.planning.atlas import (
    EDGES,
    STOP,
    Atlas,
    joined_by,
    joined_on,
    lays_on,
)
from sim.game1870.planning.tokens import best_token_city, token_in_hand, token_worth
from sim.game1870.planning.ways import (
    FAR,
    Ways,
    begin_search,
    effort_to,
    is_laid,
    search,
    start_at,
    way_to_destination,
)
from sim.game1870.rules.operating.reach import edge_of, find_reach, hex_of, point_at, reaches_stop
from sim.game1870.rules.operating.track import LAYS
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.rules.powers import takes_token
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import State

MAX_PROJECTS, _MAX_PIECES, _MAX_ORIGINS = 16, 14, 32
HORIZON = 6.0  # operating rounds over which track is expected to pay
_EFFORT_FROM_STATION, _EFFORT_FROM_CITY = 24, 16  # how far it searches
# Parts of a city's value, if routes can have it already.
_OWN_CITY, _REACHED_CITY, _SECOND_WAY = 0.6, 0.4, 0.5
_OPEN_CITY, _TOWN = 6.0, 4.0  # dollars a run
_UNPRICED, _BESIDE_PRICE = 0.5, 0.15  # the parts of a guess that count


class Project(Record):
    target: int
    # The pieces of track that it lacks, from the target back: each joins two edges, or one to STOP.
    count: int
    hexes: Ints = ints(_MAX_PIECES)
    entries: Ints = ints(_MAX_PIECES)
    exits: Ints = ints(_MAX_PIECES)
    lays: int  # an upgrade takes two
    cost: int
    waits: int  # for a phase or a bridge
    stops: int  # after the city from which it starts
    cities: int  # the set of those on the way, by their place in the atlas
    guess: float  # of its gain
    gain: float  # in dollars a run
    rate: float  # what each of its lays is worth, in the same


class Aims(Record):
    """What a bot wants of its track."""

    rounds_left: float
    destination: float  # the worth of a lay toward it, in dollars a run
    expansion: float  # a factor for the other projects
    terrain: float  # a factor for its cost
    priced: int  # projects


class Planner(Record):
    aims: Aims
    atlas: Atlas
    ways: Ways
    count: int
    projects: list[Project] = records(Project, MAX_PROJECTS + 1)  # the best first, and one spare
    trial: Project
    origin_count: int
    origins: Ints = ints(_MAX_ORIGINS)
    behind: Ints = ints(_MAX_ORIGINS)  # the stops from a station to each, itself included
    layout: Layout
    fleets: Ints = ints(2, TRAIN_KINDS)  # today's trains, and the next ones
    fleet_count: int
    lengths: Ints = ints(2)  # of each fleet's longest


@rule
def trace_way(
    board: Board, state: State, atlas: Atlas, ways: Ways, point: int, project: Project
) -> bool:
    """The pieces of the way that ends at this edge of a city. False if it cannot be built."""
    project.target, leaving = hex_of(point), STOP
    project.count = project.lays = project.cost = project.waits = project.stops = project.cities = 0
    while True:
        hex_index, entry = (-1 - point, STOP) if point < 0 else (hex_of(point), edge_of(point))
        if not contains(joined_on(board, state.layout, hex_index, entry), leaving):
            at = project.count
            if at == _MAX_PIECES or piece_on(project, hex_index) != NONE:
                return False
            project.hexes[at], project.entries[at], project.exits[at] = hex_index, entry, leaving
            project.count += 1
            is_bare = state.layout.tile[hex_index] == NONE
            project.lays += 1 if is_bare else LAYS
            project.cost += board.hexes[hex_index].cost * is_bare
        if point < 0:
            return True
        project.stops += board.hexes[hex_index].kind != PLAIN
        project.cities |= (board.hexes[hex_index].kind == CITY) << atlas.city_at[hex_index]
        point, leaving = ways.before[point], opposite(entry)


@rule
def piece_on(project: Project, hex_index: int) -> int:
    for piece in range(project.count):
        if project.hexes[piece] == hex_index:
            return piece
    return NONE


@rule
def lays_piece(board: Board, project: Project, piece: int, turned: int) -> bool:
    joined = joined_by(board.tiles[tile_of(turned)], rotation_of(turned), project.entries[piece])
    return contains(joined, project.exits[piece])


@rule
def city_value(board: Board, layout: Layout, corporation: int, hex_index: int) -> float:
    """What a city or off-board pays, or soon will."""
    value = stop_value(board, layout, corporation, hex_index)
    return max(20.0, value) + 8.0 * board.hexes[hex_index].p_city


@rule
def find_projects(
    board: Board, state: State, scratch: Scratch, planner: Planner, corporation: int
) -> None:
    """Its home station must stand. Leaves its reach in `scratch.reach`."""
    layout, atlas = state.layout, planner.atlas
    find_reach(board, layout, scratch.reach, corporation, NONE, NONE)
    _choose_fleets(board, state, planner, corporation)
    planner.count = planner.origin_count = 0
    for city in range(atlas.city_count):
        if has_station(layout, corporation, atlas.cities[city]):
            _add_origin(planner, atlas.cities[city], 1)
    origin = 0
    while origin < planner.origin_count:
        _search_from(board, state, scratch, planner, corporation, origin)
        origin += 1
    _price_projects(board, state, scratch, planner, corporation)
    if planner.aims.destination > 0 and not state.corporations[corporation].connected:
        _, point = way_to_destination(board, state, atlas, planner.ways, corporation)
        project = planner.trial
        is_found = point != NONE and trace_way(board, state, atlas, planner.ways, point, project)
        if is_found and project.lays:
            is_in_time = project.lays < LAYS * planner.aims.rounds_left + 3
            project.rate = planner.aims.destination * is_in_time
            project.guess, project.gain = 0.0, 0.0
            _keep(planner, project)


@rule
def _choose_fleets(board: Board, state: State, planner: Planner, corporation: int) -> None:
    """Trains longer than a 6 see no further that matters, and their runs are slow to find."""
    fleets, best, coming = planner.fleets, next_train(state), next_train(state)
    for kind in range(TRAIN_KINDS):
        fleets[0, kind], fleets[1, kind] = state.layout.trains[corporation, kind], 0
        best = kind if fleets[0, kind] else best
    if train_count(state.layout, corporation) == 0:
        best = min(best, TRAIN_6)
        fleets[0, best] = 2 if best < TRAIN_4 else 1
    longer = max(best, min(TRAIN_6, max(coming, best + 1)))
    fleets[1, best] += 1
    fleets[1, longer] += 1
    planner.fleet_count = 1 if best >= TRAIN_5 else 2
    planner.lengths[0], planner.lengths[1] = board.trains[best].stops, board.trains[longer].stops


@rule
def _add_origin(planner: Planner, city: int, behind: int) -> None:
    for origin in range(planner.origin_count):
        if planner.origins[origin] == city:
            return
    planner.origins[planner.origin_count], planner.behind[planner.origin_count] = city, behind
    planner.origin_count += 1


@rule
def _search_from(
    board: Board, state: State, scratch: Scratch, planner: Planner, corporation: int, origin: int
) -> None:
    layout, atlas, ways, project = state.layout, planner.atlas, planner.ways, planner.trial
    start, behind, edges = planner.origins[origin], planner.behind[origin], EDGES
    arrivals = scratch.reach.arrivals[start] & stop_exits(board, layout, start, 0)
    if behind > 1 and count_bits(arrivals) == 1:
        edges &= ~arrivals  # a train cannot turn back
    begin_search(ways, _EFFORT_FROM_STATION if behind == 1 else _EFFORT_FROM_CITY)
    start_at(board, state, atlas, ways, start, edges)
    search(board, state, atlas, ways, corporation, NONE, False)
    for city in range(atlas.city_count):
        target, least, nearest, is_joined = atlas.cities[city], ways.limit + 6, NONE, False
        for point in range(point_at(target, 0), point_at(target + 1, 0)):
            if ways.label[point] - ways.base >= FAR or target == start:
                continue
            if is_laid(board, state, ways, point):
                is_joined = trace_way(board, state, atlas, ways, point, project)
                if behind + project.stops < planner.lengths[1]:
                    if can_pass(board, layout, corporation, target):
                        _add_origin(planner, target, behind + project.stops)
            elif effort_to(board, state, atlas, ways, point) < least:
                least, nearest = effort_to(board, state, atlas, ways, point), point
        if nearest != NONE and trace_way(board, state, atlas, ways, nearest, project):
            _guess(board, state, scratch, planner, corporation, nearest, behind)
            project.guess *= _SECOND_WAY if is_joined else 1.0
            _rate(planner, project, project.guess)
            _keep(planner, project)


@rule
def _guess(
    board: Board,
    state: State,
    scratch: Scratch,
    planner: Planner,
    corporation: int,
    point: int,
    behind: int,
) -> None:
    """For the way just traced: its stops that a train could add to a route."""
    layout, project, total = state.layout, planner.trial, 0.0
    while point >= 0:
        hex_index, kind = hex_of(point), board.hexes[hex_of(point)].kind
        if kind >= CITY:
            value = city_value(board, layout, corporation, hex_index)
            if has_station(layout, corporation, hex_index):
                value *= _OWN_CITY
            elif reaches_stop(board, layout, scratch.reach, hex_index):
                value *= _REACHED_CITY
            elif can_pass(board, layout, corporation, hex_index):
                value += _OPEN_CITY
            total += value
        elif kind != PLAIN:
            total += _TOWN
        point = planner.ways.before[point]
    too_long = max(0, behind + project.stops - planner.lengths[0])
    if behind == 1 and stop_exits(board, layout, -1 - point, 0) == 0:
        total += 20.0
    project.guess = total / (1.0 + too_long * too_long / 5)
    for piece in range(project.count):
        lays = lays_on(board, state, planner.atlas, project.hexes[piece])
        project.waits |= not contains(lays.now[project.entries[piece]], project.exits[piece])


@rule
def _rate(planner: Planner, project: Project, gain: float) -> None:
    """A project pays only once it is done, and a rival may spoil it before then."""
    aims, later = planner.aims, max(0, project.lays - LAYS) / LAYS + 1.5 * project.waits
    rounds = min(HORIZON, aims.rounds_left + 1)
    paying = max(0.0, min(HORIZON, aims.rounds_left + 1 - later))
    worth = gain * paying / (1.0 + later / 4) - aims.terrain * project.cost
    project.gain, project.rate = gain, aims.expansion * worth / rounds / project.lays


@rule
def _keep(planner: Planner, project: Project) -> None:
    at = planner.count
    if project.rate > 0:
        while at and planner.projects[at - 1].rate < project.rate:
            copy_into(planner.projects[at], planner.projects[at - 1])
            at -= 1
        copy_into(planner.projects[at], project)
        planner.count = min(MAX_PROJECTS, planner.count + 1)


@rule
def _price_projects(
    board: Board, state: State, scratch: Scratch, planner: Planner, corporation: int
) -> None:
    count, planner.count, before = planner.count, 0, 0.0
    if count and planner.aims.priced:
        copy_into(planner.layout, state.layout)
        before = _earnings(board, scratch, planner, corporation)
    for index in range(count):
        project = planner.trial
        copy_into(project, planner.projects[index])
        gain = _UNPRICED * project.guess
        if index < planner.aims.priced:
            _build_on_paper(board, state, planner, project)
            gain = _earnings(board, scratch, planner, corporation) - before
            gain += _BESIDE_PRICE * project.guess
        for private in TOKEN_PRIVATES:
            power = board.privates[private].power
            if token_in_hand(board, state, corporation, private):
                city, _ = best_token_city(board, state, scratch.reach, corporation, private)
                if city == NONE and takes_token(board, project.target, power):
                    gain += token_worth(board, private)
        _rate(planner, project, gain)
        _keep(planner, project)


@rule
def _build_on_paper(board: Board, state: State, planner: Planner, project: Project) -> None:
    copy_into(planner.layout, state.layout)
    for piece in range(project.count):
        hex_index = project.hexes[piece]
        lays = lays_on(board, state, planner.atlas, hex_index)
        for at in range(lays.count):
            if lays_piece(board, project, piece, lays.turned[at]):
                planner.layout.tile[hex_index] = tile_of(lays.turned[at])
                planner.layout.rotation[hex_index] = rotation_of(lays.turned[at])
                break


@rule
def _earnings(board: Board, scratch: Scratch, planner: Planner, corporation: int) -> float:
    """On `planner.layout`: the average of the fleets' best runs."""
    total = 0
    for fleet in range(planner.fleet_count):
        for kind in range(TRAIN_KINDS):
            planner.layout.trains[corporation, kind] = planner.fleets[fleet, kind]
        total += best_revenue(board, planner.layout, scratch.routes, corporation, 0)
    return total / planner.fleet_count


@rule
def with_home_station(board: Board, state: State, corporation: int) -> int:
    """Place it for now, if the corporation has yet to operate. Returns the stations before."""
    home, railway = board.charters[corporation].home, state.corporations[corporation]
    stations = state.layout.stations[home]
    if not railway.stations_placed and not railway.closed:
        state.layout.stations[home] = including(stations, corporation)
    return stations
