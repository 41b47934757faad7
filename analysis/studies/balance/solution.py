"""What a search for a balanced set found, beside the game that it started from."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.output import charts
from analysis.studies.balance.edges import fit_curve
from analysis.studies.balance.groups import MARGIN, Rows, edge_of
from analysis.studies.balance.tuning import AIM, LEFT_ALONE, Dial, Surface, Tried
from analysis.studies.findings import (
    Chart,
    Findings,
    Sheet,
    Shown,
    basis,
    bots_in_words,
    money,
    points,
    variant_title,
)
from analysis.studies.statistics import UNKNOWN, Estimate
from sim.experiments.result_folder import ResultFolder
from sim.trials import Item
from sim.wording import series

SOLVED_FILE = "solved.toml"
SPREADS = (1.0, 0.5, 0.3, 0.15)  # how far each stage strays, as a part of the printed value
SEARCHING, PRINTED, CONFIRMING = range(3)  # in the games' column `part`

_METHOD = [
    "Every item is dealt to a random seat at its face value. The search plays many settings around "
    "its present guess, fits each item's edge to all the values together, and moves its guess. It "
    f"does that {len(SPREADS)} times, each time closer in.",
    f"A printed value stays while its edge is within {100 * LEFT_ALONE:.1f} points, or within its "
    f"own error. Any other moves only as far as brings its edge within {100 * AIM:.1f} points, "
    "which leaves room for the error of the search.",
    "The set that was found and the game that it started from then play new seeds, and the table "
    "gives only those games. Its 95% intervals hold one at a time. The verdicts and the headline "
    "use wider ones, which hold for all the items together.",
]


def value_column(dial: Dial) -> str:
    return f"value_{dial.item}"


def _part(rows: Rows, part: int) -> pd.DataFrame:
    return rows.games[rows.games["part"] == part]


def tried_games(rows: Rows) -> Tried:
    """Those of the search."""
    manifest = rows.folder.manifest
    games, items = _part(rows, SEARCHING), [Item(**item) for item in manifest["items"]]
    values = games[[value_column(Dial(**dial)) for dial in manifest["dials"]]].to_numpy(int)
    return Tried.of(rows.deals(games, items, manifest["players"]), items, manifest["cash"], values)


def _measured(rows: Rows, part: int) -> list[dict[str, Any]]:
    """Each item's value and edges in one part; nothing before that part has been played."""
    manifest = rows.folder.manifest
    games, items = _part(rows, part), [Item(**item) for item in manifest["items"]]
    if games.empty:
        return []
    wins, worths = (rows.deals(games, items, manifest["players"], c) for c in ("win", "worth"))
    items = [i._replace(face=int(price)) for i, price in zip(items, wins.prices[0], strict=True)]
    found = []
    for index, (item, dial) in enumerate(zip(items, manifest["dials"], strict=True)):
        win, worth = (fit_curve(each, items, manifest["cash"], index) for each in (wins, worths))
        found.append(
            {"id": item.id, "name": item.name, "face": item.face, "key": dial["key"]}
            | {
                "value": int(games[value_column(Dial(**dial))].iloc[0]),
                "win_edge": edge_of(win).within(-1, 1),
                "joint_win_edge": edge_of(win, len(items)).within(-1, 1),
                "worth_edge": edge_of(worth),
            }
        )
    return found


def solution_findings(results: ResultFolder) -> Findings:
    manifest, kind = results.manifest, results.manifest["solve"]
    dials = [Dial(**dial) for dial in manifest["dials"]]
    findings = Findings(
        f"{manifest['game']}: balancing by {kind} for {manifest['players']} players"
        + variant_title(results),
        [],
        basis(results.games, bots_in_words(manifest["bots"]), manifest["seed"]),
        [],
        {key: manifest[key] for key in ("game", "games", "seed", "players", "bots", "solve")},
        method=list(_METHOD),
        names={item["id"]: item["name"] for item in manifest["items"]},
    )
    played = Rows(results)
    before, items = (_measured(played, part) for part in (PRINTED, CONFIRMING))
    if not items:
        findings.headlines.append("The search has not ended, so there is no set yet.")
        return findings
    values = [item["value"] for item in items]
    surface = Surface(dials, tried_games(played), values, SPREADS[0])
    for index, (item, old) in enumerate(zip(items, before, strict=True)):
        verdict, obstacle = _verdict(item["joint_win_edge"], surface, values, index, kind)
        item |= {"printed": old["value"], "printed_win_edge": old["win_edge"]}
        item |= {"fair_price": UNKNOWN, "verdict": verdict, "obstacle": obstacle}
    is_balanced = all(item["verdict"].startswith("within") for item in items)
    findings.data |= {"balanced": is_balanced, "items": items, "seats": []}
    findings.headlines += _headlines(items, is_balanced, kind)
    rows = [
        [
            item["id"],
            *(item["printed"], Shown(item["printed_win_edge"], points)),
            *(item["value"], Shown(item["win_edge"], points), item["verdict"]),
        ]
        for item in items
    ]
    columns = ["Item", f"Printed {kind}, $", "Printed edge, points", f"Solved {kind}, $"]
    note = (
        "Owning it at face value, against a rival's owning it, on seeds that the search never saw."
    )
    columns += ["Solved edge, points", "Verdict"]
    findings.sheets.append(Sheet("solved", "The set beside the printed game", columns, rows, note))
    edges = {
        name: {item["id"]: item[key] for item in items}
        for name, key in (("printed", "printed_win_edge"), ("solved", "win_edge"))
    }
    draw = partial(charts.intervals, edges, "Win edge, points", 100, 0)
    findings.charts.append(Chart("Each item's edge before and after, with 95% intervals.", draw))
    return findings


def _verdict(
    edge: Estimate, surface: Surface, values: Sequence[int], index: int, kind: str
) -> tuple[str, str | None]:
    """With what stands in the way of an item that is surely out of balance."""
    within = f"within {100 * MARGIN:g} points"
    if edge.value is None or edge.reach > 2 * MARGIN:
        if edge.value is None or abs(edge.value) - edge.reach <= MARGIN:
            return "too few games to tell", None
    if abs(edge.value) <= MARGIN:
        return within + ", as far as measured" * (abs(edge.value) + edge.reach > MARGIN), None
    side, dial = "too cheap" if edge.value > 0 else "too dear", surface.dials[index]
    if abs(edge.value) - edge.reach <= MARGIN:
        return f"perhaps slightly {side}", None
    if dial.low == dial.high:
        return side, f"its {kind} is fixed at {money(dial.low)}"
    edges, _ = surface.edges(values, index)
    edges = edges - edges[dial.values.index(values[index])] + edge.value
    span = f"from {money(dial.values[0])} to {money(dial.values[-1])}"
    # The fitted curve can bend back to zero on the side that only makes matters worse.
    options, is_to_rise = np.array(dial.values), (edge.value > 0) == (kind == "price")
    mends = options >= values[index] if is_to_rise else options <= values[index]
    if (sizes := np.abs(edges[mends])).min() <= MARGIN:
        better = money(int(options[mends][sizes.argmin()]))
        return side, f"the search misjudged it; {better} may do, unless its edge jumps on the way"
    if edges[mends].min() < 0 < edges[mends].max():
        return side, f"one step of {money(dial.step)} moves its edge by more than the margin"
    if np.ptp(edges) < abs(edge.value) / 2:
        return side, f"{span}, its {kind} hardly moves its edge"
    return side, f"no {kind} {span} is enough; a wider --bound may be"


def _headlines(items: Sequence[dict[str, Any]], is_balanced: bool, kind: str) -> Iterator[str]:
    changes = [
        f"{item['id']} {money(item['value'])} (was {money(item['printed'])})"
        for item in items
        if item["value"] != item["printed"]
    ]
    changed = f"{kind}s: {series(changes)}" if changes else f"printed {kind}s"
    if is_balanced:
        reach = max(item["joint_win_edge"].reach for item in items)
        yield f"Balanced, with these {changed}."
        yield (
            f"On fresh seeds every edge measures within {100 * MARGIN:g} points of zero, give or "
            f"take {100 * reach:.1f}."
        )
        return
    yield f"No set was confirmed as balanced. The nearest has these {changed}."
    for item in items:
        if item["obstacle"]:
            edge = Shown(item["joint_win_edge"], points)
            yield f"The {item['name']} stands in the way, at {edge} points: {item['obstacle']}."
    is_open = ("perhaps", "too few")
    if unsure := [item["id"] for item in items if item["verdict"].startswith(is_open)]:
        yield f"These games cannot settle {series(unsure)}; solve again with more --games."
