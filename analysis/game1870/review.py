"""The runs of an 1870 game, each beside the best that could have been run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from analysis.game1870.run.run_answer import route_text, routes_json
from sim.game import Table
from sim.game1870.board import Board
from sim.game1870.components import CORPORATIONS
from sim.game1870.map.best_run import find_run
from sim.game1870.map.layout import Layout
from sim.game1870.map.pricing import PricedRun

if TYPE_CHECKING:
    from rich.console import RenderableType

    from sim.game1870.game import Game1870


@dataclass(frozen=True)
class ReviewedRun:
    action: int
    round: str
    corporation: str
    president: str
    connection: bool
    layout: Layout
    played: PricedRun
    best: PricedRun
    priced: int  # what our rules pay for the routes played; a download can record another revenue

    @property
    def missed(self) -> int:
        return self.best.revenue - self.priced

    @property
    def played_text(self) -> str:
        differs = self.priced != self.played.revenue
        return f"${self.played.revenue}" + f" (${self.priced} today)" * differs

    @property
    def runner(self) -> str:
        return self.corporation + " (connection)" * self.connection

    def to_json(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "round": self.round,
            "corporation": self.corporation,
            "played": self.played.revenue,
            "best": self.best.revenue,
            "optimal": self.best.optimal,
            "missed": self.missed,
            "priced": self.priced,
            "president": self.president,
            "connection_run": self.connection,
            "played_routes": routes_json(self.played),
            "best_routes": routes_json(self.best),
        }

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import line

        place = f"Action {self.action}, {self.round}: {self.runner}"
        yield line(f"{place} ran {self.played_text}; the best was ${self.best.revenue}", "bold")
        for name, run in (("played", self.played), ("best  ", self.best)):
            if not run.routes:
                yield f"  {name} no routes recorded"
            for route in run.routes:
                yield f"  {name} {route.train:>2}-train ${route.revenue}: {route_text(route)}"
        yield ""


@dataclass(frozen=True)
class Review:
    board: Board
    runs: Sequence[ReviewedRun]

    @property
    def missed_runs(self) -> list[ReviewedRun]:
        """The largest miss first."""
        return sorted((run for run in self.runs if run.missed), key=lambda run: -run.missed)

    def verdict(self) -> str:
        if not self.runs:
            return "No train has run yet."
        if not self.missed_runs:
            return f"Every run was the best one, {len(self.runs)} in all."
        missed, best = sum(r.missed for r in self.runs), sum(r.best.revenue for r in self.runs)
        return (
            f"{len(self.missed_runs)} of {len(self.runs)} runs fell short of the best, "
            f"by ${missed:,} in all: {missed / best:.1%} of the ${best:,} that could have been run."
        )

    def every_run(self) -> Table:
        columns = ("Action", "Round", "Corporation", "Missed", "Played", "Best", "President")
        rows = [
            (
                *(run.action, run.round, run.runner, f"${run.missed}" if run.missed else ""),
                *(run.played_text, f"${run.best.revenue}", run.president),
            )
            for run in sorted(self.runs, key=lambda run: -run.missed)
        ]
        return Table("Every run" + ", the misses first" * bool(self.missed_runs), columns, rows)

    def totals(self) -> list[Table]:
        return [
            self._missed_by("Corporation", lambda run: run.corporation),
            self._missed_by("Player", lambda run: run.president),
        ]

    def _missed_by(self, holder: str, name_of: Callable[[ReviewedRun], str]) -> Table:
        groups: dict[str, list[ReviewedRun]] = {}
        for run in self.runs:
            groups.setdefault(name_of(run), []).append(run)
        rows = [
            (
                name,
                f"${sum(run.missed for run in runs):,}",
                f"${sum(run.played.revenue for run in runs):,}",
                f"{sum(run.missed > 0 for run in runs)} of {len(runs)}",
            )
            for name, runs in sorted(groups.items(), key=lambda g: -sum(r.missed for r in g[1]))
        ]
        title = f"Missed by {holder.lower()}" + ", as president" * (holder == "Player")
        return Table(title, (holder, "Missed", "Played", "Short runs"), rows)

    def to_json(self) -> dict[str, Any]:
        return {"runs": [run.to_json() for run in self.runs]}

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid, line

        if self.runs:
            yield grid(self.every_run())
            for run in self.missed_runs:
                yield from run.render()
            yield from map(grid, self.totals())
        yield line(self.verdict(), "bold")
        if self.missed_runs:
            action = self.missed_runs[0].action
            yield f"To draw the largest miss: trunkline run FILE --before {action} --map run.png"


def review_runs(game: "Game1870") -> Review:
    runs = []
    for played in game.runs:
        best = find_run(game.board, played.layout, played.corporation, connection=played.connection)
        if not best.optimal:  # with no time limit, only Ctrl-C stops a search
            raise KeyboardInterrupt
        runs.append(
            ReviewedRun(
                played.action,
                played.round,
                CORPORATIONS[played.corporation],
                played.president,
                bool(played.connection),
                played.layout,
                played.run,
                best,
                played.priced,
            )
        )
    return Review(game.board, runs)
