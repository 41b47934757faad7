"""The games of the opening book: a survey of every way to open, and a final for the best few."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from analysis.studies.openings.edges import against_the_others, scores, start_rows
from analysis.studies.openings.lines import BASELINE
from sim.experiments.batches import Scenario
from sim.experiments.result_folder import ResultFolder
from sim.experiments.starts import BookStage, Entry, by_choice
from sim.trials import Deal, Start

NO_LINE = -1  # in the column `line`, for the book's games
_CHOICES = 3  # in an item's final, where the best of them also plays a second par
_SURVEY = 0.5  # of the book's games
_AUCTIONS = 200
# An item's own figure for a choice counts as much as all the items' once it has so many games.
_OWN_GAMES = 60


def book_stages(
    scenario: Scenario, bots: tuple[str, ...], results: ResultFolder, race: pd.DataFrame, last: int
) -> Iterator[tuple[BookStage, int, str]]:
    """Each with the number of its last game and a label. Play one before asking for the next.

    `race` holds the games before them. The auctions are those of its last line, the baseline.
    """
    title, setup, first = scenario.title, scenario.setup, len(race) + 1
    names = [item.id for item in title.items(setup)]
    sales = results.read("items", ["game", "item", "seat", "price"], len(race))
    sales = sales[sales["game"].isin(race["game"][race["line"] == race["line"].max()])]
    owners, paid = (
        sales.pivot(index="game", columns="item", values=column).reindex(columns=names).dropna()
        for column in ("seat", "price")
    )
    if paid.empty:  # in an extreme variant, no auction sold everything
        return
    auctions = [
        Deal(tuple(seats), tuple(prices))
        for seats, prices in zip(
            (owners - 1).astype(int).to_numpy().tolist(),
            paid.astype(int).to_numpy().tolist(),
            strict=True,
        )
    ]
    prices = {name: int(paid[name].quantile(0.5, "lower")) for name in names}
    offered = {name: title.starts(setup, {name: price}) for name, price in prices.items()}
    entries = [Entry(name, starts) for name in names for starts in _surveyed(offered[name])]
    labels = {"line": NO_LINE, "stage": int(race["stage"].max()) + 1, "final": 0}
    cash = title.starting_cash(setup)
    survey = BookStage(scenario, bots, cash, auctions[:_AUCTIONS], prices, entries, first, labels)
    surveyed = len(race) + math.ceil(_SURVEY * (last - len(race)))
    yield survey, surveyed, "The book's survey"

    entries = [
        Entry(name, [start], place)
        for name, starts in shortlists(start_rows(results, surveyed), offered).items()
        for place, start in enumerate([*starts, Start(BASELINE, 0, {})], 1)
    ]
    labels = labels | {"stage": labels["stage"] + 1, "final": 1}
    final = replace(survey, entries=entries, first=surveyed + 1, labels=labels)
    yield final, last, "The book's final"


def _surveyed(starts: Sequence[Start]) -> list[list[Start]]:
    """Each choice takes its pars in turn, unless there is only the par to choose."""
    choices = list(by_choice(starts).values())
    return choices if len(choices) > 1 else [[start] for start in starts]


def shortlists(
    survey: pd.DataFrame, offered: Mapping[str, Sequence[Start]]
) -> dict[str, list[Start]]:
    """For each item, the best first. It has few games of a choice, so the others' lend weight."""
    gaps = against_the_others(survey.assign(score=scores(survey)), ["score"])
    # The median, since one item may make a choice that is poor with all the others.
    usual = gaps.groupby(["choice", "holds"])["score"].mean().groupby("choice").median().to_dict()
    found = {}
    for item, starts in offered.items():
        own = gaps[gaps["holds"] == item]
        merit = _merits(
            own["score"], own["choice"], {s.choice: usual.get(s.choice, 0) for s in starts}
        )
        rest = own["score"] - own["choice"].map(merit)
        by_par = _merits(rest, own["par"], {start.par: 0 for start in starts})
        ranked = sorted(starts, key=lambda start: (-merit[start.choice], -by_par[start.par]))
        best, *others = list(by_choice(ranked).values())[:_CHOICES]
        found[item] = [best[0], *(pars[0] for pars in others), *best[1:]][: _CHOICES + 1]
    return found


def _merits(
    score: "pd.Series[float]", keys: "pd.Series[Any]", expected: Mapping[Any, float]
) -> dict[Any, float]:
    """Each key's average score, drawn toward what was expected of it."""
    return {
        key: (score[keys == key].sum() + _OWN_GAMES * usual) / ((keys == key).sum() + _OWN_GAMES)
        for key, usual in expected.items()
    }
