"""The best runs of a position: the chosen corporation's on the map, the others' as totals."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from analysis.board.views import Cancelled, Pieces
from analysis.board.widgets import Block, Button, Buttons, Text, do
from analysis.game1870.board.map_pieces import routes_piece, train_picture
from analysis.game1870.drawing.board_map import CORPORATION_COLORS
from analysis.game1870.run.run_answer import route_text
from sim.errors import InputError
from sim.game1870.components import CORPORATION_COUNT, CORPORATIONS, SHARES
from sim.game1870.files.position_file import Position
from sim.game1870.map.layout import Layout, train_count
from sim.game1870.map.pricing import PricedRun

_FIRST_LOOK = 0.02  # seconds for each corporation, before any search is seen through


class Runs:
    def __init__(self, position: Position, chosen: int) -> None:
        self.position, self.chosen, self.name = position, chosen, CORPORATIONS[chosen]
        self.found: dict[int, PricedRun | str] = {}  # or why there can be none

    @property
    def run(self) -> PricedRun | None:
        return found if isinstance(found := self.found.get(self.chosen), PricedRun) else None

    def search(self, cancelled: Cancelled, others: bool = True) -> Iterator[Callable[[], None]]:
        numbers = [n for n in range(CORPORATION_COUNT) if others and self._has_trains(n)]
        found = {
            n: self._search(n, _FIRST_LOOK, cancelled)
            for n in dict.fromkeys([self.chosen, *numbers])
        }
        yield partial(self.found.update, found)
        for number, run in found.items():
            if isinstance(run, PricedRun) and not run.optimal:
                yield partial(self.found.update, {number: self._search(number, None, cancelled)})

    def _search(self, number: int, limit: float | None, cancelled: Cancelled) -> PricedRun | str:
        try:
            return self.position.best_run(number, time_limit=limit, cancelled=cancelled)
        except InputError as error:
            return self._search(number, None, cancelled) if limit else f"{error}."

    def _has_trains(self, number: int) -> bool:
        return train_count(self.position.layout, number) > 0

    def headline(self) -> Text:
        if not self._has_trains(self.chosen):
            return Text(f"{self.name} has no train", "headline")
        if isinstance(found := self.found.get(self.chosen), str):
            return Text(found, "warning")
        if not found:
            return Text(f"{self.name}: searching…", "headline")
        is_connection = self.position.connection_run and self.chosen == self.position.operating
        verb = "connects for" if is_connection else "runs for"
        if not found.optimal:
            return Text(f"{self.name} {verb} ${found.revenue} to ${found.bound}…", "headline")
        return Text(f"{self.name} {verb} ${found.revenue}, {a_share(found.revenue)}", "headline")

    def corporations(self, numbers: Sequence[int] = range(CORPORATION_COUNT)) -> Buttons:
        place = list(numbers).index(self.chosen) if self.chosen in numbers else 0
        keys = (
            {numbers[place - 1]: "[", numbers[(place + 1) % len(numbers)]: "]"} if numbers else {}
        )
        buttons = [
            Button(
                CORPORATIONS[number],
                do("choose", corporation=CORPORATIONS[number]),
                note=self._total(number),
                name=f"Choose {CORPORATIONS[number]}",
                color=CORPORATION_COLORS[CORPORATIONS[number]],
                pressed=number == self.chosen,
                key=keys.get(number),
            )
            for number in numbers
        ]
        return Buttons(buttons, style="five")

    def _total(self, number: int) -> str:
        if not self._has_trains(number):
            return "no train"
        if not isinstance(run := self.found.get(number), PricedRun):
            return "none" if run else "…"
        return f"${run.revenue}" + "+" * (not run.optimal)

    def routes(self) -> list[Block]:
        if not (run := self.run) or not self._has_trains(self.chosen):
            return []
        if not run.routes:
            return [Text("It has no route yet. One needs a station and a second stop.", "note")]
        return [route_buttons(run, "route")]

    def drawn(self) -> str:
        return routes_piece(self.position.layout, self.run.routes) if self.run else ""

    def overlays(self) -> dict[str, Pieces]:
        return route_overlays(self.position.layout, self.run, "route") if self.run else {}


def a_share(revenue: int) -> str:
    dollars, rest = divmod(revenue, SHARES)
    return f"${revenue / SHARES:.2f} a share" if rest else f"${dollars} a share"


def route_buttons(run: PricedRun, prefix: str) -> Buttons:
    """Each shows its route alone."""
    buttons = [
        Button(
            f"{route.train}-train ${route.revenue}",
            note=route_text(route, values=True),
            picture=train_picture(route.train, index),
            overlay=f"{prefix} {index}",
        )
        for index, route in enumerate(run.routes)
    ]
    return Buttons(buttons, style="list")


def route_overlays(layout: Layout, run: PricedRun, prefix: str) -> dict[str, Pieces]:
    return {
        f"{prefix} {index}": {"routes": routes_piece(layout, [route], index)}
        for index, route in enumerate(run.routes)
    }
