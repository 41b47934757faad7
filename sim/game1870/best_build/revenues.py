"""The best revenue on many maps that differ little, each distinct network searched once."""

import math
import time
from collections.abc import Callable
from typing import Any

from routes.search.solving import never, ready_search, solve
from sim.game1870.board import Board
from sim.game1870.components import NONE
from sim.game1870.map.layout import Layout
from sim.game1870.map.tracer import FROM_STATIONS, Tracer, list_trains, trace
from sim.game1870.map.track_graph import require_whole


class SearchStopped(Exception):
    """The time limit, Ctrl-C or a cancellation came before a revenue was proven."""


class RevenueFinder:
    def __init__(
        self, board: Board, time_limit: float | None = None, cancelled: Callable[[], bool] = never
    ) -> None:
        self.board, self.tracer, self.search = board, Tracer(), ready_search()
        self.interrupted, self.cancelled = False, cancelled
        self._known: dict[bytes, int] = {}
        self.deadline = time.perf_counter() + (math.inf if time_limit is None else time_limit)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.perf_counter()

    def must_stop(self) -> bool:
        return self.seconds_left < 0 or self.cancelled()

    def stop(self) -> None:
        """Hurry all that follows. With time left, it was the user who stopped the search."""
        self.interrupted |= self.seconds_left > 0
        self.deadline = -math.inf

    def survey(self, layout: Layout, corporation: int) -> bytes:
        """Trace what the trains can reach. Maps with equal results have the same best run."""
        tracer: Any = self.tracer
        network: Any = self.search.network
        network.connection = 0
        list_trains(self.board, layout, network, corporation)
        if not network.trains:
            return b""
        trace(self.board, layout, tracer, network, corporation, FROM_STATIONS)
        require_whole(tracer)
        stops, stretches = network.stops, network.stretches
        crossings = network.first_crossing[stretches]
        return b"".join(
            (
                b"%d %d %d " % (network.trains, stops, stretches),
                network.length[: network.trains],
                tracer.map_stop[:stops],
                network.value[:stops],
                network.end_bonus[:stops],
                network.station[:stops],
                network.passable[:stops],
                network.ends[:stretches],
                network.first_crossing[: stretches + 1],
                network.hexside[:crossings],
            )
        )

    def surveyed_hexes(self) -> set[int]:
        """Those of the stops in the last survey of a corporation with trains."""
        return {self.tracer.map_stop[stop] >> 1 for stop in range(self.search.network.stops)}

    def reaches_destination(self) -> bool:
        """In the last survey of a corporation with trains."""
        return self.search.network.destination != NONE

    def revenue(self, layout: Layout, corporation: int, connection: bool = False) -> int:
        """Of a connection run, -1 where no train can make one."""
        if not (key := self.survey(layout, corporation)):
            return -connection
        network = self.search.network
        if connection:
            if NONE in (network.home, network.destination):
                return -1
            network.connection, key = 1, b"%d to %d " % (network.home, network.destination) + key
        if key not in self._known:
            found = solve(self.search, self.seconds_left, self.cancelled)
            if not found.optimal:
                self.stop()
                raise SearchStopped
            self._known[key] = found.revenue
        return self._known[key]
