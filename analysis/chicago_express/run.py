"""`trunkline run` for Chicago Express: each company's best expansion and its way to Chicago."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from analysis.games.run_question import RunRequest
from analysis.output.pictures import save_figure
from sim.chicago_express.components import COMPANIES
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.map.routing import (
    TrackPlan,
    best_expansion,
    in_reach_after,
    track_graph,
    ways_to_chicago,
)
from sim.chicago_express.notation.actions import read_company
from sim.errors import InputError
from sim.files.documents import Document
from sim.loading import replay, unwrapped

if TYPE_CHECKING:
    from rich.console import RenderableType


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


@dataclass(frozen=True)
class CompanyRoutes:
    company: str
    cash: int
    income: int
    locomotives: int
    expansion: TrackPlan
    ways: list[TrackPlan]
    seconds: float
    # Only where the best expansion would put Chicago out of reach: the best that does not.
    keeping_chicago: TrackPlan | None = None

    @property
    def cheapest(self) -> TrackPlan | None:
        """The cheapest way to Chicago for which the company has the locomotives."""
        return next((way for way in self.ways[::-1] if len(way.hexes) <= self.locomotives), None)

    def _route_json(self, route: TrackPlan) -> dict[str, Any]:
        return {
            "hexes": list(route.hexes),
            "cost": route.cost,
            "locomotives": len(route.hexes),
            "actions": route.actions,
            "income": route.income,
            "affordable": route.cost <= self.cash,
        }

    def to_json(self) -> dict[str, Any]:
        revenue, expansion = self.income + self.expansion.income, self.expansion
        run = {"train": None, "revenue": expansion.income, "stops": [], "hexes": [*expansion.hexes]}
        return {
            "corporation": self.company,
            "revenue": revenue,
            "optimal": True,
            "bound": revenue,
            "seconds": self.seconds,
            "routes": [run] if expansion.hexes else [],
            "cash": self.cash,
            "income": self.income,
            "locomotives": self.locomotives,
            "expansion": self._route_json(expansion),
            "expansion_loses_chicago": self.keeping_chicago is not None,
            "expansion_keeping_chicago": self.keeping_chicago
            and self._route_json(self.keeping_chicago),
            "chicago": self.cheapest and self._route_json(self.cheapest),
            "ways_to_chicago": [self._route_json(way) for way in self.ways],
        }

    def _expansion_words(self, plan: TrackPlan) -> str:
        return (
            f"expand {self.company} {' '.join(plan.hexes)}: costs ${plan.cost}, "
            f"income ${self.income} to ${self.income + plan.income}"
        )

    def _best_words(self) -> str:
        if not self.expansion.hexes:
            return "nothing that it can build now adds income"
        loses = "; it leaves too few locomotives to reach Chicago" * bool(self.keeping_chicago)
        return self._expansion_words(self.expansion) + loses

    def _keeping_words(self) -> list[str]:
        if not self.keeping_chicago:
            return []
        if not self.keeping_chicago.hexes:
            return ["no expansion that adds income leaves Chicago in reach"]
        return [self._expansion_words(self.keeping_chicago)]

    def _way_words(self, way: TrackPlan) -> str:
        short = f" (${way.cost - self.cash} more than it has)" * (way.cost > self.cash)
        needs = f"{_count(len(way.hexes), 'locomotive')}, {_count(way.actions, 'action')}"
        return f"${way.cost}{short}, {needs}, income +${way.income}"

    def _chicago_words(self) -> str:
        if not self.ways:
            return "cut off by the other companies' track"
        if self.cheapest is None:
            needed = _count(len(self.ways[0].hexes), "locomotive")
            return f"out of reach: the shortest way takes {needed}, and it has {self.locomotives}"
        return self._way_words(self.cheapest) if self.cheapest.hexes else "already there"

    def sentences(self) -> list[str]:
        keeping = [f"Keeping Chicago: {words}." for words in self._keeping_words()]
        best, way = self._best_words(), self._chicago_words()
        return [f"Best expansion: {best}.", *keeping, f"To Chicago: {way}."]

    def brief(self) -> str:
        keeping = "".join(f"; keeping Chicago: {words}" for words in self._keeping_words())
        return f"{self.company}: {self._best_words()}{keeping}; Chicago: {self._chicago_words()}"

    def render(self) -> Iterable["RenderableType"]:
        from analysis.output.terminal import line

        stock = _count(self.locomotives, "locomotive")
        yield line(f"{self.company}: treasury ${self.cash}, income ${self.income}, {stock}", "bold")
        yield f"  Best expansion   {self._best_words()}"
        yield from (f"  Keeping Chicago  {words}" for words in self._keeping_words())
        yield f"  To Chicago       {self._chicago_words()}"
        if self.cheapest and self.cheapest.hexes:
            yield f"                   {' '.join(self.cheapest.hexes)}"
            if self.ways[0] != self.cheapest:
                yield f"  Shortest way     {self._way_words(self.ways[0])}"
                yield f"                   {' '.join(self.ways[0].hexes)}"


def company_routes(game: ChicagoExpress, company: int) -> CompanyRoutes:
    graph, railway = track_graph(game, company), game.state.companies[company]
    started = time.perf_counter()
    expansion, ways = best_expansion(graph), ways_to_chicago(graph)
    loses = in_reach_after(graph, ()) and not in_reach_after(graph, expansion.hexes)
    keeping = best_expansion(graph, keep_chicago=True) if loses else None
    seconds = time.perf_counter() - started
    facts = railway.cash, railway.income, railway.locomotives
    return CompanyRoutes(COMPANIES[company], *facts, expansion, ways, seconds, keeping)


def best_runs(request: RunRequest, document: Document) -> Iterator[CompanyRoutes]:
    """For the company asked about or, since none is operating in this game, for every open one."""
    foreign = {
        "--trains": request.trains is not None,
        "--lay": request.lays,
        "--station": request.station is not None,
        "--fix": request.fixed,
        "--build": request.build,
        "--save": request.save,
    }
    if given := [flag for flag, value in foreign.items() if value]:
        cause = "only for 1870; in Chicago Express, `run` always gives the best expansion"
        raise InputError(*(document.fault(flag, cause) for flag in given))
    game, _ = replay(unwrapped(document), request.at, request.before)
    assert isinstance(game, ChicagoExpress)
    companies = [number for number, company in enumerate(game.state.companies) if company.open]
    if request.corporation is not None:
        try:
            company = read_company(request.corporation)
        except InputError as error:
            raise InputError(f"--corporation: {error}") from None
        if company not in companies:
            raise InputError(document.fault("--corporation", "the Wabash is not open yet"))
        companies = [company]
    answers = {company: company_routes(game, company) for company in companies}
    if request.picture:
        from analysis.chicago_express.drawing.pictures import draw_routes

        routes = {number: (found.expansion, found.cheapest) for number, found in answers.items()}
        save_figure(draw_routes(game, routes), request.picture)
    yield from answers.values()
