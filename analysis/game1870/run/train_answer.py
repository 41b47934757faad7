"""What each train on sale would add to an 1870 run, as JSON and for people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from analysis.game1870.run.run_answer import RunAnswer
from sim.game import Table
from sim.game1870.best_build.purchases import Purchase
from sim.game1870.components import CORPORATIONS, NONE, PHASES, TRAINS
from sim.game1870.moves import BANK, POOL

if TYPE_CHECKING:
    from rich.console import RenderableType


def signed(dollars: int) -> str:
    return f"{'-' if dollars < 0 else '+'}${abs(dollars)}"


@dataclass(frozen=True)
class TrainsAnswer:
    run: RunAnswer
    purchases: Sequence[Purchase]
    interrupted: bool = False
    is_proven: bool = True  # whether the run is the best on its own map

    def to_json(self) -> dict[str, Any]:
        return self.run.to_json() | {"trains": [self._json(each) for each in self.purchases]}

    def _json(self, purchase: Purchase) -> dict[str, Any]:
        return {
            "train": TRAINS[purchase.train],
            "from": _sellers(purchase),
            "price": purchase.price,
            "trade_in": None if purchase.traded == NONE else TRAINS[purchase.traded],
            "revenue": purchase.revenue,
            "gain": self._gain(purchase),
            "loses": [TRAINS[kind] for kind in purchase.loses],
            "has_room": purchase.has_room,
            "phase": PHASES[purchase.phase],
        }

    def _gain(self, purchase: Purchase) -> int | None:
        if purchase.revenue is None or not self.is_proven:
            return None
        return purchase.revenue - self.run.run.revenue

    def brief(self) -> str:
        gains = [
            f"{TRAINS[each.train]}-train from {', '.join(_sellers(each))} {signed(gain)}"
            + " (no room)" * (not each.has_room)
            for each in self.purchases
            if (gain := self._gain(each)) is not None
        ]
        return "; ".join([self.run.brief(), *gains])

    def render(self) -> Iterator["RenderableType"]:
        if self.run.one_of_many:
            yield self.brief()
            return
        yield from self.run.render()
        yield ""
        yield self.table("Trains on sale")

    def table(self, title: str) -> "RenderableType":
        from analysis.output.terminal import grid

        columns = ("Train", "From", "Price", "Run", "Gain", "Notes")
        return grid(Table(title, columns, [self._row(each) for each in self.purchases]))

    def _row(self, purchase: Purchase) -> list[str]:
        gain, notes = self._gain(purchase), []
        if not purchase.has_room:
            notes.append("cannot buy at the train limit")
        if purchase.traded != NONE:
            notes.append("a trade-in")
        if purchase.phase != self.run.position.layout.phase:
            notes.append(f"starts phase {PHASES[purchase.phase]}")
        if purchase.loses:
            notes.append(f"without its {', '.join(TRAINS[kind] for kind in purchase.loses)}")
        if gain is None:
            notes.append("the search was stopped")
        return [
            f"{TRAINS[purchase.train]}-train",
            ", ".join(_sellers(purchase)),
            "agreed" if purchase.price is None else f"${purchase.price}",
            "-" if purchase.revenue is None else f"${purchase.revenue}",
            "-" if gain is None else signed(gain),
            "; ".join(notes),
        ]


def _sellers(purchase: Purchase) -> list[str]:
    names = {BANK: "bank", POOL: "pool"}
    return [names.get(source) or CORPORATIONS[source] for source in purchase.sources]
