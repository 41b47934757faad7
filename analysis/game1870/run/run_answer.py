"""An 1870 run, as JSON and for people."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sim.game import Table
from sim.game1870.components import CORPORATIONS, HEX_COUNT, TRAINS
from sim.game1870.files.position_file import Position
from sim.game1870.map.layout import has_station
from sim.game1870.map.pricing import PricedRoute, PricedRun
from sim.game1870.notation.names import CITY_NAMES, hex_label, hex_number

if TYPE_CHECKING:
    from rich.console import RenderableType


def route_text(route: PricedRoute, values: bool = False) -> str:
    """As in "Topeka (B9) $30 - B7 $10"."""
    stops = [hex_label(hex_number(stop.hex)) + f" ${stop.value}" * values for stop in route.stops]
    return " - ".join(stops)


def routes_json(run: PricedRun) -> list[dict[str, Any]]:
    return [
        {
            "train": route.train,
            "revenue": route.revenue,
            "stops": [stop.hex for stop in route.stops],
            "values": [stop.value for stop in route.stops],
            "hexes": route.hexes,
        }
        for route in run.routes
    ]


@dataclass(frozen=True)
class ConnectionRun:
    """One that is due."""

    revenue: int | None  # None if the search was stopped

    def __str__(self) -> str:
        if self.revenue is None:
            return "the search was stopped before it priced the connection run"
        return f"the connection run pays ${self.revenue}"


def connection_run_json(due: ConnectionRun | None) -> dict[str, Any]:
    return {"connects": due is not None, "connection_revenue": due and due.revenue}


@dataclass(frozen=True)
class RunAnswer:
    position: Position
    corporation: int
    run: PricedRun
    moment: str = ""  # the round, in a game
    in_game: bool = False
    fixed: int = 0  # how many of the first routes the user chose
    changed: Sequence[int] = ()  # the hexes of the what-if tiles and station
    unchanged: PricedRun | None = None  # the best run without them
    connection: ConnectionRun | None = None  # the one that is due with them
    interrupted: bool = False
    one_of_many: bool = False

    def to_json(self) -> dict[str, Any]:
        run = self.run
        content = {
            "corporation": CORPORATIONS[self.corporation],
            "revenue": run.revenue,
            "optimal": run.optimal,
            "bound": run.bound,
            "seconds": run.seconds,
            "routes": routes_json(run),
        }
        if self.is_connection:
            content["connection_run"] = True
        if self.unchanged:
            content["gain"] = run.revenue - self.unchanged.revenue
            content |= connection_run_json(self.connection)
        if not self.in_game:
            content["absent"] = self.absent
        return content

    @property
    def absent(self) -> list[str]:
        """The corporations that a bare position is taken to have no station for. A game knows."""
        present = range(len(CORPORATIONS)) if self.in_game else self.position.present()
        return [name for number, name in enumerate(CORPORATIONS) if number not in present]

    @property
    def is_connection(self) -> bool:
        return self.position.connection_run and self.corporation == self.position.operating

    def headline(self) -> str:
        name = CORPORATIONS[self.corporation]
        verb = "makes its connection run for" if self.is_connection else "runs for"
        return f"{self.moment}: " * bool(self.moment) + f"{name} {verb} ${self.run.revenue}"

    def verdict(self) -> str:
        if not self.run.optimal:
            return f"not proven best: the search was stopped; no run pays over ${self.run.bound}"
        return "proven best" + " beside the fixed routes" * bool(self.fixed)

    def brief(self) -> str:
        """The whole answer on one line."""
        routes = [
            f"{route.train}:{'-'.join(stop.hex for stop in route.stops)} ${route.revenue}"
            for route in self.run.routes
        ]
        parts = [f"{self.headline()}, {self.verdict()}", *self._gain(), *self._connects(), *routes]
        return "; ".join(parts)

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid, line

        if self.one_of_many:
            yield self.brief()
            return
        if self.run.routes:
            rows = [row for n, route in enumerate(self.run.routes) for row in self._rows(n, route)]
            yield grid(Table(self.headline(), ("Train", "Hex", "Stop", "Pays", "Route"), rows[1:]))
        else:
            yield line(self.headline(), "bold")
        yield from self._idle()
        if self.absent:
            yield f"Taken to be absent, with no station on the map: {', '.join(self.absent)}."
        yield line(f"Total ${self.run.revenue}, {self.verdict()}.", "bold")
        yield from (f"{gain.capitalize()}." for gain in self._gain())
        yield from (f"{each[0].upper()}{each[1:]}." for each in self._connects())

    def _connects(self) -> list[str]:
        if not self.connection:
            return []
        destination = hex_label(self.position.board.charters[self.corporation].destination)
        return [f"with the change it connects to {destination}, and {self.connection}"]

    def _rows(self, index: int, route: PricedRoute) -> list[list[str]]:
        """A gap, then a row for each stop."""
        rows = [
            ["", stop.hex, CITY_NAMES.get(hex_number(stop.hex), "town"), f"${stop.value}", ""]
            for stop in route.stops
        ]
        rows[0][0] = f"{route.train}-train" + " (fixed)" * (index < self.fixed)
        rows[-1][-1] = f"${route.revenue}"
        return [[""] * 5, *rows]

    def _gain(self) -> list[str]:
        if not self.unchanged:
            return []
        gain = self.run.revenue - self.unchanged.revenue
        change = f"a {'loss' if gain < 0 else 'gain'} of ${abs(gain)}" if gain else "no gain"
        doubt = "" if self.unchanged.optimal else ", which is not proven best"
        return [f"{change} from ${self.unchanged.revenue} without the change{doubt}"]

    def _idle(self) -> list[str]:
        layout, corporation = self.position.layout, self.corporation
        owned = Counter({name: layout.trains[corporation, n] for n, name in enumerate(TRAINS)})
        if not owned.total():
            return ["It has no train; try some with --trains."]
        if not any(has_station(layout, corporation, hex_index) for hex_index in range(HEX_COUNT)):
            return ["It has no station; try one with --station."]
        idle = owned - Counter(route.train for route in self.run.routes)
        if self.run.optimal and not self.run.routes:
            return ["It has no legal route."]
        return [f"Idle: {', '.join(f'{name}-train' for name in idle.elements())}."] * bool(idle)
