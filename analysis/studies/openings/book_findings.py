"""The opening book in words and tables: for each item, how its buyer should open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from analysis.output import charts
from analysis.studies.findings import Chart, Findings, Sheet, Shown, gain, percent, points
from analysis.studies.openings.edges import CorporationEdge, edges_of, start_rows
from analysis.studies.openings.lines import BASELINE, FEWEST_TO_NAME, OFTEN, Final, Line, as_good
from sim.experiments.result_folder import ResultFolder
from sim.trials import Start
from sim.wording import series

_FEWEST_TO_TRUST = 75  # games of a line, which give its win rate to about 10 points
_GAMES_AN_ITEM = 15 * FEWEST_TO_NAME  # a third are the final's, shared among five lines
_METHOD = (
    "For the book, one seat is dealt one item at the price that the bots usually pay. The other "
    "items go to its rivals much as they went at the bots' own auctions. The seat tries every way "
    "to open after the same deal. The best few then play new games, and only those give their "
    "figures. The first of them was named beforehand, and gives way only to one that clearly beats "
    "it, so its figure is not flattered by luck."
)


@dataclass(frozen=True)
class _Page:
    item: str
    name: str
    price: int | None  # that its seat paid
    starts: dict[str, Start]  # by the name of each line
    final: Final | None  # None until it has games

    @property
    def is_known(self) -> bool:
        return self.final is not None and len(self.final.best.final) >= FEWEST_TO_NAME

    @property
    def advice(self) -> str:
        assert self.final
        start = self.starts[self.final.best.name]
        is_sure = (self.final.best.rate("carried_out").value or 0) >= OFTEN
        words = f"open the {start.name}" if start.par else start.name
        return words if is_sure else f"{words} if you can"

    @property
    def verdict(self) -> str:
        if not (self.final and self.is_known):
            return f"There are too few games to say how to open with the {self.item}."
        rate = Shown(self.final.best.rate(), percent)
        first = f"With the {self.item}, {self.advice}: that wins {rate} of games."
        return " ".join([first, *self.final.comparisons(), *self.final.against_baseline()])

    def described(self, poor: Sequence[str]) -> dict[str, Any]:
        found = {"item": self.item, "name": self.name, "price": self.price, "verdict": self.verdict}
        if not (final := self.final):
            empty = {"as_good": [], "avoid": [], "lines": [], "games": 0}
            return found | {"best": None, "baseline": None} | empty
        lines = []
        for line in final.ranked:
            choice, par, *_ = self.starts[line.name]
            what = {"corporation": choice, "par": par} if par else {"move": choice}
            lines.append(line.described(final.best, final.baseline) | what)
        choices = {start.choice for start in self.starts.values()}
        assert final.baseline
        return found | {
            "best": final.best.name,
            "as_good": [line.name for line in final.as_good],
            "avoid": [choice for choice in poor if choice not in choices and len(choices) > 1],
            "lines": lines,
            "baseline": final.baseline.described(final.best, final.baseline),
            "games": len(final.best.final),
        }


def add_book(findings: Findings, results: ResultFolder, causes: pd.DataFrame) -> None:
    """In front of what the race found, if it has the games to say anything."""
    rows = start_rows(results).merge(causes, "left", on="game")
    pages = list(_pages(results, rows))
    edges = edges_of(rows[rows["place"] == 0])
    poor = [edge.id for edge in reversed(edges) if edge.win_edge(len(edges)).sign < 0]
    known = [page for page in pages if page.is_known]
    said = list(_headlines(pages, edges, poor))
    findings.data["book"] = [page.described(poor) for page in pages]
    findings.data["book_verdict"] = " ".join(said)
    findings.data["choices"] = [
        {"choice": e.id, "win_edge": e.win_edge(), "worth_edge": e.worth_edge, "games": e.games}
        for e in edges
    ]
    findings.names = {page.item: page.name for page in pages}
    findings.method.insert(0, _METHOD)
    if not known:
        findings.headlines += said
        return
    findings.headlines[:0] = said
    findings.sheets[:0] = _sheets(known, edges)
    wins = {"": {edge.id: edge.win_edge() for edge in edges if edge.games}}
    caption = "Each way to open against the others after the same deal, with 95% intervals."
    draw = partial(charts.intervals, wins, "Win edge, points", 100, 0)
    findings.charts[:0] = [Chart(caption, draw)] * bool(wins[""])


def _pages(results: ResultFolder, rows: pd.DataFrame) -> Iterator[_Page]:
    sales = results.read("items", ["game", "item", "price"]).astype({"game": int})
    for item, name in results.notes["book"].items():
        own, lines, starts = rows[rows["holds"] == item], [], {}
        prices = sales["price"][(sales["item"] == item) & sales["game"].isin(own["game"])]
        for _, games in own[own["place"] > 0].set_index("stream").groupby("place"):
            start = Start(games["choice"].iloc[0], int(games["par"].iloc[0]), {})
            if games["carried_out"].any():
                starts[start.name] = start
                lines.append(Line(start.name, games[:0], games))
        final = Final(lines[:-1], lines[-1]) if BASELINE in starts and len(lines) > 1 else None
        starts.pop(BASELINE, None)
        yield _Page(item, name, int(prices.iloc[0]) if len(prices) else None, starts, final)


def _headlines(
    pages: Sequence[_Page], edges: Sequence[CorporationEdge], poor: Sequence[str]
) -> Iterator[str]:
    by_advice: dict[str, list[str]] = {}
    finals = {page.item: page.final for page in pages if page.final and page.is_known}
    beaten = [item for item, final in finals.items() if final.against_bot < 0]
    for page in pages:
        if page.is_known and page.item not in beaten:
            by_advice.setdefault(page.advice, []).append(page.item)
    if by_advice:
        card = (f"With the {' or '.join(items)}, {how}." for how, items in by_advice.items())
        lead = "These are the best openings that the games found."
        if min(len(final.best.final) for final in finals.values()) < _FEWEST_TO_TRUST:
            lead = "These are only first guesses, from few games."
        yield " ".join([lead, *card])
    if level := [final for final in finals.values() if final.as_good]:
        which = "Each has" if len(level) == len(finals) else "Some have"
        yield f"{which} others that are {as_good(max(final.doubt for final in level))}"
    if beaten:
        yield f"With the {' or '.join(beaten)}, the bot's own choices beat the book's lines."
    good = [edge.id for edge in edges if edge.win_edge(len(edges)).sign > 0]
    kinds = [(good, "better"), (poor, "worse")]
    if parts := [f"{series(names)} {_do(names)} {how}" for names, how in kinds if names]:
        yield f"Over all the deals, {' and '.join(parts)} than the other ways to open."
    if unknown := [page.item for page in pages if not page.is_known]:
        yield (
            f"The book has too few games to say how to open with the {series(unknown)}. "
            f"It needs a run of at least {_GAMES_AN_ITEM * len(pages):,}."
        )


def _do(names: Sequence[str]) -> str:
    return "does" if len(names) == 1 else "do"


def _sheets(pages: Sequence[_Page], edges: Sequence[CorporationEdge]) -> Iterator[Sheet]:
    finals = {page.item: page.final for page in pages if page.final}
    rows: list[list[object]] = [
        [
            *(item, final.best.name, Shown(final.best.rate(), percent)),
            ", ".join(line.name for line in final.as_good) or None,
        ]
        for item, final in finals.items()
    ]
    columns = ["You won", "Open", "Win rate", "As good"]
    prices = series(f"${page.price} for the {page.item}" for page in pages)
    note = f"Each row is for a seat that won nothing else, and paid as the bots do: {prices}."
    yield Sheet("book", "The opening book", columns, rows, note)
    rows = [
        [
            *(f"{item}: {line.name}", Shown(line.rate(), percent)),
            Shown(line.behind(final.baseline)[0], points),
            *(Shown(line.rate("carried_out"), "{:.0%}".format), len(line.final)),
        ]
        for item, final in finals.items()
        for line in final.ranked
        if final.baseline
    ]
    columns = ["Line", "Win rate", "Against the baseline, points", "Carried out", "Games"]
    note = f"The baseline is {BASELINE}, which also takes over where a rival got there first."
    yield Sheet("book-lines", "The book's lines", columns, rows, note)
    rows = [[e.id, Shown(e.win_edge(), points), Shown(e.worth_edge, gain), e.games] for e in edges]
    columns = ["Opening", "Win edge, points", "Worth edge", "Games"]
    note = "Against the same seat's other ways to open after the same deal, whatever it won."
    yield Sheet("choices", "Every way to open", columns, rows, note)
