"""The best revenue on many maps that differ little, each distinct network searched once."""

import math
import time
from typing import Any

from routes.search.solving import ready_search, solve
from sim.game1870.board import Board
from sim.game1870.map.layout import Layout
from sim.game1870.map.tracer import FROM_STATIONS, Tracer, list_trains, trace
from sim.game1870.map.track_graph import require_whole


class SearchStopped(Exception):
    """The time limit or Ctrl-C came before a revenue was proven."""


class RevenueFinder:
    def __init__(self, board: Board, time_limit: float | None = None) -> None:
        self.board, self.tracer, self.search = board, Tracer(), ready_search()
        self.interrupted = False
        self._known: dict[bytes, int] = {}
        self.deadline = time.perf_counter() + (math.inf if time_limit is None else time_limit)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.perf_counter()

    def stop(self) -> None:
        """Hurry all that follows. With time left, it was Ctrl-C that stopped the search."""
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

    def revenue(self, layout: Layout, corporation: int) -> int:
        network = self.survey(layout, corporation)
        if network and network not in self._known:
            found = solve(self.search, self.seconds_left)
            if not found.optimal:
                self.stop()
                raise SearchStopped
            self._known[network] = found.revenue
        return self._known.get(network, 0)
