"""The best runs of a position: the chosen corporation's on the map, the others' as totals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from analysis.board.views import Cancelled, Pieces
from analysis.board.widgets import Block, Button, Buttons, Grid, Text, do
from analysis.game1870.board.map_pieces import routes_piece, train_picture
from analysis.game1870.drawing.board_map import CORPORATION_COLORS
from analysis.game1870.run.run_answer import route_text
from routes.jit.bits import contains, including
from sim.errors import InputError
from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, CORPORATIONS, SHARES
from sim.game1870.files.position_file import Position
from sim.game1870.map.best_run import find_run
from sim.game1870.map.editing import put_trains
from sim.game1870.map.layout import Layout, train_count
from sim.game1870.map.pricing import PricedRun
from sim.game1870.moves import HALF, PAYOUT
from sim.game1870.notation.display import train_names
from sim.game1870.notation.names import hex_label
from sim.game1870.rules.operating.dividends import dividend_refusal, to_holder, withheld

_FIRST_LOOK = 0.02  # seconds for each corporation, before any search is seen through
_USUAL_MOST_SHARES = 6


class Runs:
    def __init__(self, position: Position, chosen: int, may_have_token: bool = False) -> None:
        """With `may_have_token`, the chosen one's destination token may be missing from the map."""
        self.position, self.chosen, self.name = position, chosen, CORPORATIONS[chosen]
        self.is_connection = position.connection_run and chosen == position.operating
        self.found: dict[int, PricedRun | str] = {}  # or why there can be none
        self.destination = city = position.board.charters[chosen].destination
        layout = position.layout.copy()
        self.lacks_token = not contains(
            layout.stations[city] | layout.destination_tokens[city], chosen
        )
        layout.destination_tokens[city] = including(layout.destination_tokens[city], chosen)
        self._with_token = replace(position, layout=layout)
        self._doubts_token = may_have_token and self.lacks_token
        self.can_connect = False  # known only where the token is in doubt
        self._run_with_token: PricedRun | None = None

    @property
    def run(self) -> PricedRun | None:
        return found if isinstance(found := self.found.get(self.chosen), PricedRun) else None

    def search(self, cancelled: Cancelled, others: bool = True) -> Iterator[Callable[[], None]]:
        numbers = [n for n in range(CORPORATION_COUNT) if others and self._has_trains(n)]
        found = {
            n: self._search(n, _FIRST_LOOK, cancelled)
            for n in dict.fromkeys([self.chosen, *numbers])
        }
        if self._doubts_token and self._connects(cancelled):
            yield partial(setattr, self, "can_connect", True)
            yield partial(self.found.update, found)
            run = self._with_token.best_run(self.chosen, cancelled=cancelled)
            yield partial(setattr, self, "_run_with_token", run)
        else:
            yield partial(self.found.update, found)
        for number, run_or_why in found.items():
            if isinstance(run_or_why, PricedRun) and not run_or_why.optimal:
                yield partial(self.found.update, {number: self._search(number, None, cancelled)})

    def _connects(self, cancelled: Cancelled) -> bool:
        """The longest train alone settles that."""
        board, layout = self.position.board, self.position.layout.copy()
        put_trains(layout, self.chosen, train_names(layout.trains.tolist()[self.chosen])[-1:])
        try:
            find_run(board, layout, self.chosen, connection=True, cancelled=cancelled)
        except InputError:
            return False
        return self._has_trains(self.chosen)

    def _search(self, number: int, limit: float | None, cancelled: Cancelled) -> PricedRun | str:
        counts_token = self._doubts_token and self.is_connection and number == self.chosen
        try:
            position = self._with_token if counts_token else self.position
            return position.best_run(number, time_limit=limit, cancelled=cancelled)
        except InputError as error:
            return self._search(number, None, cancelled) if limit else f"{error}."

    def _has_trains(self, number: int) -> bool:
        return train_count(self.position.layout, number) > 0

    def headline(self) -> Text:
        if not self._has_trains(self.chosen):
            return Text(f"{self.name} has no train", "headline")
        if isinstance(found := self.found.get(self.chosen), str):
            return Text(
                f"{self.name} cannot {'connect' if self.is_connection else 'run'}", "headline"
            )
        if not found:
            return Text(f"{self.name}: searching…", "headline")
        verb = "connects for" if self.is_connection else "runs for"
        if not found.optimal:
            return Text(f"{self.name} {verb} ${found.revenue} to ${found.bound}…", "headline")
        return Text(f"{self.name} {verb} ${found.revenue}, {a_share(found.revenue)}", "headline")

    def subline(self) -> Text:
        """What the figure hangs on."""
        run, other, place = self.run, self._run_with_token, hex_label(self.destination)
        if not run or not run.optimal or not run.revenue:
            return Text("", "subline")
        if self.is_connection and self._doubts_token:
            return Text(f"That counts its token on {place}.", "alert")
        if other and other.revenue != run.revenue:
            return Text(f"${other.revenue} once its token is on {place}.", "alert")
        if self.is_connection:
            return Text("A connection run has no half dividend.", "subline")
        kept = withheld(self.position.board, run.revenue, HALF)
        return Text(f"Half pays {a_share(run.revenue - kept)} and keeps ${kept}.", "subline")

    def dividends(self) -> list[Block]:
        if not (run := self.run) or not run.optimal or not run.revenue:
            return []
        return [dividend_table(self.position.board, run.revenue, self.is_connection)]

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
        if isinstance(why := self.found.get(self.chosen), str):
            return [Text(why, "note")]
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


def dividend_table(board: Board, revenue: int, is_connection: bool) -> Grid:
    """What each holding gets."""
    holdings = range(1, _USUAL_MOST_SHARES + 1)
    rows = [
        [name, *(f"${to_holder(board, revenue, choice, shares)}" for shares in holdings)]
        for name, choice in (("Full", PAYOUT), ("Half", HALF))
        if not dividend_refusal(choice, is_connection)
    ]
    return Grid("", ["Pays", *(f"{shares}0%" for shares in holdings)], rows)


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
