"""The best builds of an 1870 turn, as JSON and for people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from analysis.game1870.run.connection_answer import connection_json, connection_sentences, lay_text
from analysis.game1870.run.run_answer import ConnectionRun, RunAnswer, connection_run_json
from analysis.game1870.run.train_answer import TrainsAnswer, signed
from sim.game import Table
from sim.game1870.best_build.connection import ConnectionPlan
from sim.game1870.best_build.search import Build
from sim.game1870.best_build.turn import BuildingTurn
from sim.game1870.components import CORPORATIONS, HEXES
from sim.game1870.map.layout import train_count
from sim.game1870.moves import BRIDGE_LAY, PLACE_CATTLE, PLACE_PORT, STATION
from sim.game1870.notation.actions import spell
from sim.game1870.state import RUN_STEP, STATION_STEP, State

if TYPE_CHECKING:
    from rich.console import RenderableType

_ON_A_HEX = {"station": STATION, "bridge": BRIDGE_LAY, "cattle": PLACE_CATTLE, "port": PLACE_PORT}


class RivalRun(NamedTuple):
    corporation: int
    before: int
    after: int


class ListedBuild(NamedTuple):
    build: Build
    state: State  # after it
    rivals: list[RivalRun] | None  # those whose best run changes; None if the time ran out
    connection: ConnectionRun | None  # the one that is due after it

    @property
    def actions(self) -> list[str]:
        return [spell(move, ()) for move in self.build.moves]

    @property
    def text(self) -> str:
        return ", ".join(self.actions) or "build nothing"

    @property
    def rivals_text(self) -> str:
        if self.rivals is None:
            return "not worked out"
        changes = (
            f"{CORPORATIONS[r.corporation]} {signed(r.after - r.before)}" for r in self.rivals
        )
        return ", ".join(changes) or "no change"


@dataclass(frozen=True)
class BuildAnswer:
    run: RunAnswer  # after the best build; proven only if every build was tried
    turn: BuildingTurn
    unbuilt: int  # the revenue with no build
    builds: Sequence[ListedBuild]
    connection: ConnectionPlan | None
    trains: TrainsAnswer
    interrupted: bool = False

    def to_json(self) -> dict[str, Any]:
        return self.trains.to_json() | {
            "gain": self.run.run.revenue - self.unbuilt,
            "builds": [self._build_json(each) for each in self.builds],
            "connection": connection_json(self.connection),
            "assumed": self.turn.assumed,
        }

    def _build_json(self, listed: ListedBuild) -> dict[str, Any]:
        build = listed.build
        hex_indexes = {name: build.hex_of(kind) for name, kind in _ON_A_HEX.items()}
        return {
            "lays": [lay_text(lay) for lay in build.lays],
            **{
                name: None if hex_index is None else HEXES[hex_index]
                for name, hex_index in hex_indexes.items()
            },
            "cost": build.cost,
            "revenue": build.revenue,
            "gain": build.revenue - self.unbuilt,
            "actions": listed.actions,
            **connection_run_json(listed.connection),
            "rivals": listed.rivals
            and [
                {"corporation": CORPORATIONS[rival], "before": before, "after": after}
                for rival, before, after in listed.rivals
            ],
        }

    def figures(self, listed: ListedBuild) -> str:
        build = listed.build
        return f"costs ${build.cost}, gain {signed(build.revenue - self.unbuilt)}"

    def brief(self) -> str:
        best = self.builds[0]
        figures = f" ({self.figures(best)})" * bool(best.build.moves)
        text = f"{best.text}{figures}; {self.run.brief()}"
        for _, listed in self._best_connecting()[:1]:
            start = f"{listed.text} connects" if listed.actions else "it connects with no build"
            text += f"; {start}, and {listed.connection}"
        return text

    def _best_connecting(self) -> list[tuple[int, ListedBuild]]:
        """With their numbers in the table."""
        merits = {
            number: (listed.build.revenue, listed.connection.revenue or 0)
            for number, listed in enumerate(self.builds, 1)
            if listed.connection
        }
        best = max(merits.values(), default=None)
        return [(number, self.builds[number - 1]) for number in merits if merits[number] == best]

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid

        if self.run.one_of_many:
            yield self.brief()
            return
        yield from self.turn.assumed
        yield from [""] * bool(self.turn.assumed)
        if any(listed.build.moves for listed in self.builds):
            name = CORPORATIONS[self.turn.corporation]
            title = f"{name}'s best builds, against ${self.unbuilt} with none"
            columns = ("", "Actions", "Cost", "Run", "Gain", "Rivals' runs")
            yield grid(Table(title, columns, list(self._rows())))
        if self.builds[0].build.moves:
            moment = ", ".join(filter(None, (self.run.moment, "after build 1")))
            yield from replace(self.run, moment=moment[0].upper() + moment[1:]).render()
        else:
            yield from (self.why_nothing(), "")
            yield from self.run.render()
        yield ""
        for number, listed in self._best_connecting():
            start = f"Build {number} connects" if listed.actions else "It connects with no build"
            yield f"{start}, and {listed.connection}."
        yield from connection_sentences(self.turn, self.connection)
        yield ""
        yield self.trains.table("Trains on sale" + ", after build 1" * bool(self.builds[0].actions))

    def _rows(self) -> Iterator[list[str]]:
        for number, listed in enumerate(self.builds, 1):
            build = listed.build
            yield [
                str(number),
                listed.text + " (connects)" * bool(listed.connection),
                f"${build.cost}",
                f"${build.revenue}",
                signed(build.revenue - self.unbuilt),
                listed.rivals_text,
            ]

    def why_nothing(self) -> str:
        state = self.turn.state
        if not self.run.run.optimal:
            return "The search was stopped before it found a build that adds to the run."
        if not train_count(state.layout, self.turn.corporation):
            return "No build can add to a run without a train."
        return {
            RUN_STEP: "The track and station steps of this turn are over.",
            STATION_STEP: "The track step of this turn is over, and no station adds to the run.",
        }.get(state.turn.step, "No build that is left in this turn adds to the run.")
