"""The best run of a corporation: `find_run` for Python, `best_revenue` for compiled code."""

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from routes.search.network import MAX_TRAINS
from routes.search.solving import Watch, never, ready_search, solve
from sim.errors import IllegalAction, InputError
from sim.game1870.board import Board
from sim.game1870.components import CORPORATIONS, HEXES, NONE, TRAIN_KINDS, TRAINS
from sim.game1870.map.chosen_routes import (
    Legs,
    PlayedRoute,
    choose_stretches,
    connects,
    plan_routes,
)
from sim.game1870.map.layout import Layout
from sim.game1870.map.pricing import (
    PricedRoute,
    PricedRun,
    Stop,
    Stretch,
    in_running_order,
    price_route,
    traced_stretch,
)
from sim.game1870.map.revenue import Workspace, best_revenue, can_connect
from sim.game1870.map.tracer import FROM_STATIONS, Tracer, trace
from sim.game1870.map.track_graph import require_whole

__all__ = [
    "PricedRoute",
    "PricedRun",
    "Stop",
    "Workspace",
    "best_revenue",
    "can_connect",
    "find_run",
]


def find_run(
    board: Board,
    layout: Layout,
    corporation: int,
    *,
    connection: bool = False,
    fixed: Sequence[tuple[str, Sequence[str]]] = (),
    time_limit: float | None = None,
    cancelled: Callable[[], bool] = never,
    watch: Watch | None = None,
) -> PricedRun:
    """The best run, or the best found by the time limit, Ctrl-C or `cancelled`.

    `fixed` holds routes to keep, each a train and the hexes of its stops. They come first in the
    result, then the other trains from the longest down. `watch` then hears only of those others,
    beside each way to lay the fixed routes in turn.
    """
    kept = [PlayedRoute(train, stops=stops) for train, stops in fixed]
    plans = plan_routes(board, layout, corporation, kept)
    trains = [
        TRAINS[kind]
        for kind in reversed(range(TRAIN_KINDS))
        for _ in range(layout.trains[corporation, kind])
    ]
    for route in kept:
        trains.remove(route.train)
    connection = connection and not any(connects(board, corporation, legs) for legs in plans)
    finder = _Finder(board, layout, corporation, trains, connection)
    finder.cancelled, finder.watch = cancelled, watch
    if time_limit is not None:
        finder.deadline = time.perf_counter() + time_limit
    run = finder.best_beside_fixed([each.train for each in kept], plans) if kept else finder.best()
    if run.revenue < 0:
        charter = board.charters[corporation]
        raise InputError(
            f"{CORPORATIONS[corporation]} "
            + ("has no train that can run" if run.optimal else "ran out of time to find a route")
            + f" from {HEXES[charter.home]} to {HEXES[charter.destination]}"
            + " beside the fixed routes" * bool(kept)
            + ", as a connection run needs"
        )
    return run


class _Finder:
    """One traced network, searched once for each way to lay the fixed routes on it."""

    def __init__(
        self, board: Board, layout: Layout, corporation: int, trains: list[str], connection: bool
    ) -> None:
        if len(trains) > MAX_TRAINS:
            raise InputError(f"at most {MAX_TRAINS} trains can be run at once, not {len(trains)}")
        self.board, self.layout, self.corporation, self.trains = board, layout, corporation, trains
        self.tracer, self.search = Tracer(), ready_search()
        self.network = network = self.search.network
        self.deadline, self.seconds = math.inf, 0.0
        self.cancelled: Callable[[], bool] = never
        self.crossed: set[int] = set()  # the hexsides of the last run found
        self.watch: Watch | None = None
        network.trains, network.connection = len(trains), int(connection)
        network.length[0] = 0
        for index, train in enumerate(trains):
            network.length[index] = board.trains[TRAINS.index(train)].stops
        trace(board, layout, self.tracer, network, corporation, FROM_STATIONS)
        require_whole(self.tracer)
        if connection and NONE in (network.home, network.destination):
            network.trains = 0

    def best(self) -> PricedRun:
        left = self.deadline - time.perf_counter()
        found = solve(self.search, left, self.cancelled, self.watch)
        self.seconds += found.seconds
        if not found.optimal:
            self.deadline = 0.0  # Ctrl-C ends the searches still to come as well
        routes = []
        self.crossed = set()
        for path in found.paths:
            map_stops = [self.tracer.map_stop[stop] for stop in path.stops]
            stretches = [traced_stretch(self.tracer, self.network, each) for each in path.stretches]
            self.crossed.update(*(stretch.hexsides for stretch in stretches))
            routes.append(
                self._price(self.trains[path.train], in_running_order(map_stops, stretches))
            )
        return PricedRun(found.revenue, found.optimal, found.bound, self.seconds, routes)

    def best_beside_fixed(self, trains: Sequence[str], plans: list[Legs]) -> PricedRun:
        """Search beside the track that the fixed routes cannot avoid. Where the result leaves them
        no way through, settle one of their legs each way in turn and search again."""
        chosen = choose_stretches(self.board, plans)
        best = self._best_beside([[[stretch] for stretch in stretches] for stretches in chosen])
        settled = all(len(leg) == 1 for legs in plans for leg in legs)
        waiting = [(best.bound if settled else math.inf, plans)]
        with contextlib.suppress(KeyboardInterrupt):
            while waiting:
                ceiling, plans = waiting[-1]
                if ceiling <= best.revenue:
                    waiting.pop()
                    continue
                if ceiling < math.inf and (time.perf_counter() > self.deadline or self.cancelled()):
                    break
                run = self._best_beside(plans)
                if run.revenue > best.revenue and (found := self._way(plans, self.crossed)):
                    best, chosen = run, found
                if not run.optimal:
                    waiting[-1] = (min(ceiling, run.bound), plans)
                    break
                narrower = self._split(plans) if run.revenue > best.revenue else []
                waiting[-1:] = [(run.revenue, each) for each in narrower]
        if any(ceiling == math.inf for ceiling, _ in waiting):
            raise KeyboardInterrupt
        bound = max([best.revenue, *(int(ceiling) for ceiling, _ in waiting)])
        if best.revenue < 0:
            return replace(best, optimal=not waiting)
        kept = [self._price(train, way) for train, way in zip(trains, chosen, strict=True)]
        paid = sum(route.revenue for route in kept)
        optimal = bound == best.revenue
        return PricedRun(
            best.revenue + paid, optimal, bound + paid, self.seconds, kept + best.routes
        )

    def _best_beside(self, plans: list[Legs]) -> PricedRun:
        """The best run off the hexsides that these routes use whichever way they go."""
        used: set[int] = set()
        for leg in itertools.chain(*plans):
            used |= set(leg[0].hexsides).intersection(*(other.hexsides for other in leg))
        for stretch in range(self.network.stretches):
            hexsides = traced_stretch(self.tracer, self.network, stretch).hexsides
            self.network.taken[stretch] = not used.isdisjoint(hexsides)
        return self.best()

    def _way(self, plans: list[Legs], avoid: Iterable[int] = ()) -> list[list[Stretch]] | None:
        try:
            return choose_stretches(self.board, plans, frozenset(avoid))
        except IllegalAction:
            return None

    def _split(self, plans: list[Legs]) -> list[list[Legs]]:
        """The plans with one open leg, which the last run may be in the way of, settled."""
        route, step = next(
            (route, step)
            for route, legs in enumerate(plans)
            for step, leg in enumerate(legs)
            if any(self.crossed.intersection(stretch.hexsides) for stretch in leg)
        )
        narrower = []
        for stretch in reversed(plans[route][step]):
            narrower.append([list(legs) for legs in plans])
            narrower[-1][route][step] = [stretch]
        return [each for each in narrower if self._way(each)]

    def _price(self, train: str, stretches: Sequence[Stretch]) -> PricedRoute:
        return price_route(self.board, self.layout, self.corporation, train, stretches)
