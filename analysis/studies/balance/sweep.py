"""How the edges, the seats and the length of a game move with one setting."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from analysis.output import charts
from analysis.studies.balance.card import price_in_words
from analysis.studies.balance.comparisons import difference
from analysis.studies.balance.groups import Group
from analysis.studies.findings import Chart, Findings, Sheet, Shown, number, points
from analysis.studies.statistics import UNKNOWN, Estimate, around

Series = Mapping[str, Sequence[Estimate]]  # by name: one for each value


def sweep_series(groups: Sequence[Group]) -> dict[str, tuple[Series, float]]:
    """By the label of its axis, with the scale at which it is drawn."""
    edges = [{each.item.id: each.win_edge() for each in group.items} for group in groups]
    names = dict.fromkeys(name for found in edges for name in found)
    seats = range(groups[0].players)
    return {
        "Win edge, points": ({n: [found.get(n, UNKNOWN) for found in edges] for n in names}, 100),
        "Seat's edge, points": (
            {f"Seat {n + 1}": [group.seats[n].win_edge() for group in groups] for n in seats},
            100,
        ),
        "Operating rounds": ({"Operating rounds": [group.length for group in groups]}, 1),
    }


def add_sweep(findings: Findings, groups: Sequence[Group], key: str, values: Sequence[Any]) -> None:
    """In place of each group's own tables and figures."""
    series, labels = sweep_series(groups), [str(value) for value in values]
    findings.data["sweep"] = {"key": key, "values": values}
    bids = [{each.item.id: price_in_words(each) for each in group.items} for group in groups]
    rows = [[item, *(found.get(item) for found in bids)] for item in findings.names]
    findings.headlines = _headlines(groups, key, labels)
    findings.sheets = [Sheet("sweep-bids", f"Fair bids, by {key}", ["", *labels], rows)]
    titles = ("Win edges at face value, points", "Seats' edges, points", "Length of a game")
    for name, title, (lines, scale) in zip(
        ("edges", "seats", "length"), titles, series.values(), strict=True
    ):
        unit = points if scale == 100 else number
        rows = [[line, *(Shown(each, unit) for each in row)] for line, row in lines.items()]
        findings.sheets.append(Sheet(f"sweep-{name}", f"{title}, by {key}", ["", *labels], rows))
    draw = partial(charts.sweep, series, labels, key)
    findings.charts = [Chart(f"How the game moves with {key}, with 95% intervals.", draw)]


def _headlines(groups: Sequence[Group], key: str, labels: Sequence[str]) -> list[str]:
    first, last = (
        {each.item.id: each for each in group.items} for group in (groups[0], groups[-1])
    )
    moved, comparisons = [], len(first) + 1
    for name, one in first.items():
        if (two := last.get(name)) and (change := difference(two.at_face.wins, one.at_face.wins)):
            if change.estimate(comparisons).sign:
                moved.append(f"the edge of the {name} by {Shown(change.estimate(), points)} points")
    (early, *_), (late, *_) = lengths = groups[0].length, groups[-1].length
    if early is not None and late is not None:
        error = sum((each.reach / 1.96) ** 2 for each in lengths) ** 0.5
        longer = partial(around, late - early, error, min(g.auctioned for g in groups))
        if longer(comparisons).sign:
            moved.append(f"the length by {Shown(longer(), lambda n: f'{n:+.2f}')} operating rounds")
    span = f"From {labels[0]} to {labels[-1]}, {key}"
    if not moved:
        return [f"{span} is not shown to move any item's edge, nor the length of a game."]
    return [f"{span} moves {each}." for each in moved]
