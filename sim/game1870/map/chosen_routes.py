"""Check and price the routes that someone chose, from a record or as typed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from routes.search.solving import line_up
from sim.errors import IllegalAction, unknown
from sim.game1870.board import Board, opposite
from sim.game1870.components import CORPORATIONS, HEXES, NONE, OFFBOARD, PLAIN, TRAINS
from sim.game1870.map.layout import Layout, can_pass, has_station, stop_exits
from sim.game1870.map.pricing import PricedRun, Stretch, hexside_name, in_running_order, price_route
from sim.game1870.map.tracer import hexside_at
from sim.game1870.map.track_graph import all_stretches

_PLACES = {name: hex_index for hex_index, name in enumerate(HEXES)}

Legs = list[list[Stretch]]  # for each step from stop to stop, the stretches that could be meant


@dataclass(frozen=True)
class PlayedRoute:
    """A train with `connections` as 18xx.games lists them, or with the hexes of its `stops`.

    The hexes of a connection settle which town it meets, so `nodes` adds nothing to them.
    """

    train: str
    connections: Sequence[Sequence[str]] = ()
    nodes: Sequence[str] | None = None
    stops: Sequence[str] | None = None


def check_run(
    board: Board,
    layout: Layout,
    corporation: int,
    routes: Sequence[PlayedRoute],
    connection: bool = False,
) -> PricedRun:
    """Price the routes, or raise IllegalAction with the rule that one of them breaks.

    Nothing is searched, so the run's `optimal` is False and its `bound` is only its own revenue.
    """
    plans = plan_routes(board, layout, corporation, routes)
    if connection and not any(connects(board, corporation, legs) for legs in plans):
        charter = board.charters[corporation]
        raise IllegalAction(
            f"in a connection run one train must have {HEXES[charter.home]} and "
            f"{HEXES[charter.destination]} as its two ends"
        )
    priced = [
        price_route(board, layout, corporation, route.train, stretches)
        for route, stretches in zip(routes, choose_stretches(board, plans), strict=True)
    ]
    revenue = sum(route.revenue for route in priced)
    return PricedRun(revenue, False, revenue, 0.0, priced)


def plan_routes(
    board: Board, layout: Layout, corporation: int, routes: Sequence[PlayedRoute]
) -> list[Legs]:
    """Each route's legs, checked by every rule but that no track or stop is used twice."""
    for train, count in Counter(route.train for route in routes).items():
        if train not in TRAINS:
            raise IllegalAction(unknown("train", train, TRAINS))
        if count > (owned := layout.trains[corporation, TRAINS.index(train)]):
            raise IllegalAction(
                f"{CORPORATIONS[corporation]} has {f'only {owned}' if owned else 'no'} "
                f"{train}-train{'s' * (owned > 1)} to run"
            )
    typed = any(route.stops is not None for route in routes)
    stretches = all_stretches(board, layout) if typed else []
    plans = []
    for route in routes:
        try:
            if route.stops is None:
                legs = _recorded_legs(board, layout, route.connections)
            else:
                legs = _typed_legs(board, stretches, route.stops)
            _check_stops(board, layout, corporation, route.train, _hex_indexes(legs))
        except IllegalAction as error:
            raise IllegalAction(f"the {route.train}-train's route: {error}") from None
        plans.append(legs)
    return plans


def connects(board: Board, corporation: int, legs: Legs) -> bool:
    charter, hex_indexes = board.charters[corporation], _hex_indexes(legs)
    return {hex_indexes[0], hex_indexes[-1]} == {charter.home, charter.destination}


def choose_stretches(
    board: Board, plans: Sequence[Legs], avoid: frozenset[int] = frozenset()
) -> list[list[Stretch]]:
    """A stretch for each leg, such that no route meets a stop twice and no hexside is shared.

    The hexsides in `avoid` count as used already. Raises IllegalAction where no choice will do.
    """
    steps = [(route, leg) for route, legs in enumerate(plans) for leg in legs]
    chosen: list[list[Stretch]] = [[] for _ in plans]
    # What each step can still collide with: a dead end is known again by that alone.
    ahead = [frozenset[int]()]
    for _, leg in reversed(steps):
        ahead.insert(0, ahead[0].union(*(stretch.hexsides for stretch in leg)))
    dead_ends = set()
    faults: dict[int, str] = {}

    def extend(step: int, used: frozenset[int]) -> bool:
        if step == len(steps):
            return True
        route, leg = steps[step]
        so_far = chosen[route]
        map_stops = [*(stretch.start for stretch in so_far), *(last.end for last in so_far[-1:])]
        state = (step, used & ahead[step], tuple(map_stops))
        if state in dead_ends:
            return False
        for stretch in leg:
            if map_stops and stretch.start != map_stops[-1]:
                name = HEXES[stretch.start >> 1]
                faults.setdefault(step, f"a route cannot jump between the two towns of {name}")
            elif stretch.end in map_stops:
                faults[step] = f"a route cannot visit {HEXES[stretch.end >> 1]} twice"
            elif shared := used.intersection(stretch.hexsides):
                name = hexside_name(board, min(shared))
                faults[step] = f"the track across the hexside {name} cannot be used twice in a run"
            else:
                so_far.append(stretch)
                if extend(step + 1, used.union(stretch.hexsides)):
                    return True
                so_far.pop()
        dead_ends.add(state)
        return False

    if not extend(0, avoid):
        raise IllegalAction(faults[max(faults)])
    return chosen


def _hex_indexes(legs: Legs) -> list[int]:
    return [legs[0][0].start >> 1, *(leg[0].end >> 1 for leg in legs)]


def _numbered(names: Sequence[str]) -> list[int]:
    for name in names:
        if name not in _PLACES:
            raise IllegalAction(unknown("hex", name, HEXES))
    if len(names) < 2:
        raise IllegalAction("it needs at least two stops")
    return [_PLACES[name] for name in names]


def _typed_legs(board: Board, stretches: Sequence[Stretch], stops: Sequence[str]) -> Legs:
    hex_indexes = _numbered(stops)
    between = defaultdict(list)
    for stretch in sorted(stretches, key=lambda stretch: len(stretch.hexsides)):
        for map_stop in (stretch.start, stretch.end):
            turned = stretch.leaving(map_stop)
            between[turned.start >> 1, turned.end >> 1].append(turned)
    for hex_index in hex_indexes:
        if board.hexes[hex_index].kind == PLAIN:
            raise IllegalAction(f"{HEXES[hex_index]} is no city, town or off-board")
    for start, end in pairwise(hex_indexes):
        if start == end and not between[start, end]:
            raise IllegalAction(f"it cannot visit {HEXES[start]} twice")
        if not between[start, end]:
            raise IllegalAction(
                f"no track leads from {HEXES[start]} to {HEXES[end]} without reversing or passing "
                "another stop, and no stop may be skipped"
            )
    return [between[pair] for pair in pairwise(hex_indexes)]


def _recorded_legs(board: Board, layout: Layout, connections: Sequence[Sequence[str]]) -> Legs:
    if not connections:
        raise IllegalAction("it needs at least two stops")
    stretches = [_walk(board, layout, _numbered(hexes)) for hexes in connections]
    map_stops, order = line_up((stretch.start, stretch.end) for stretch in stretches)
    for map_stop, visits in Counter(map_stops).items():
        if visits > 1:
            raise IllegalAction(f"it cannot visit {HEXES[map_stop >> 1]} twice")
    if len(order) < len(stretches):
        raise IllegalAction("its track must form one continuous line, with no branch")
    return [[each] for each in in_running_order(map_stops, [stretches[index] for index in order])]


def _walk(board: Board, layout: Layout, hex_indexes: Sequence[int]) -> Stretch:
    edges = []
    for hex_index, following in pairwise(hex_indexes):
        neighbors = board.hexes[hex_index].neighbor.tolist()
        if following not in neighbors:
            raise IllegalAction(f"no track can lead from {HEXES[hex_index]} to {HEXES[following]}")
        edges.append(neighbors.index(following))
    for index, (before, edge) in enumerate(pairwise(edges), 1):
        hex_index = hex_indexes[index]
        if board.hexes[hex_index].kind != PLAIN:
            raise IllegalAction(f"it cannot skip the stop in {HEXES[hex_index]}")
        tile, rotation = layout.tile[hex_index], layout.rotation[hex_index]
        if tile == NONE or not board.tiles[tile].links[rotation, opposite(before)] >> edge & 1:
            raise IllegalAction(
                f"no track in {HEXES[hex_index]} joins {HEXES[hex_indexes[index - 1]]} to "
                f"{HEXES[hex_indexes[index + 1]]}; a train cannot reverse or change track there"
            )
    hexsides = tuple(hexside_at(board, *step) for step in zip(hex_indexes, edges, strict=False))
    if len(set(hexsides)) < len(hexsides):
        raise IllegalAction("it cannot use the track across a hexside twice")
    start = _map_stop(board, layout, hex_indexes[0], edges[0])
    return Stretch(start, _map_stop(board, layout, hex_indexes[-1], opposite(edges[-1])), hexsides)


def _map_stop(board: Board, layout: Layout, hex_index: int, edge: int) -> int:
    for index in range(2):
        if stop_exits(board, layout, hex_index, index) >> edge & 1:
            return 2 * hex_index + index
    raise IllegalAction(f"its track meets no stop in {HEXES[hex_index]}")


def _check_stops(
    board: Board, layout: Layout, corporation: int, train: str, hex_indexes: Sequence[int]
) -> None:
    length = board.trains[TRAINS.index(train)].stops
    if len(hex_indexes) > length:
        raise IllegalAction(
            f"it has {len(hex_indexes)} stops, and the train can count only {length}"
        )
    if not any(has_station(layout, corporation, hex_index) for hex_index in hex_indexes):
        raise IllegalAction(f"none of its stops holds a station of {CORPORATIONS[corporation]}")
    for hex_index in hex_indexes[1:-1]:
        if not can_pass(board, layout, corporation, hex_index):
            what = "an off-board" if board.hexes[hex_index].kind == OFFBOARD else "a full city"
            raise IllegalAction(f"{HEXES[hex_index]} is {what}, so it can only be an end")
