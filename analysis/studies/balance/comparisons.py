"""Where two groups of a balance experiment differ: a variant and the game, or two styles."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from analysis.studies.balance.groups import Group
from analysis.studies.findings import Findings, Sheet, Shown, points
from analysis.studies.statistics import Estimate
from sim.wording import series


class _Gap(NamedTuple):
    """One item in two groups."""

    item: str
    groups: tuple[int, int]
    win: Estimate
    worth: Estimate
    clear: bool  # allowing for the number of comparisons


def _gaps(groups: Sequence[Group], pairs: Sequence[tuple[int, int]]) -> list[_Gap]:
    effects = [
        (
            one.item.id,
            (a, b),
            one.wins.at_face.minus(two.wins.at_face),
            one.worths.at_face.minus(two.worths.at_face),
        )
        for a, b in pairs
        for one, two in itertools.product(groups[a].items, groups[b].items)
        if one.item.id == two.item.id and one.wins and two.wins and one.worths and two.worths
    ]
    return [
        _Gap(item, pair, win.estimate(), worth.estimate(), bool(win.estimate(len(effects)).sign))
        for item, pair, win, worth in effects
    ]


def add_comparison(findings: Findings, groups: Sequence[Group], names: Sequence[str]) -> None:
    pairs = [(index, index + 1) for index, group in enumerate(groups) if group.role == "variant"]
    if not pairs:
        return
    gaps = _gaps(groups, pairs)
    findings.data["comparison"] = [_gap_json(gap) for gap in gaps]
    sheets, moved = [], []
    for number, pair in enumerate(pairs, 1):
        variant, standard = ({m.item.id: m for m in groups[index].items} for index in pair)
        own, where = (
            [gap for gap in gaps if gap.groups == pair],
            names[pair[0]].removesuffix("variant").strip(", "),
        )
        rows = [
            [
                gap.item,
                Shown(standard[gap.item].win_edge(), points),
                Shown(variant[gap.item].win_edge(), points),
                Shown(gap.win, points),
                "yes" if gap.clear else "no",
            ]
            for gap in own
        ]
        columns = ["Item", "Standard, points", "Variant, points", "Change, points", "Beyond chance"]
        title = "Win edges, variant beside standard" + f": {where}" * bool(where)
        sheets.append(Sheet(f"comparison-{number}", title, columns, rows))
        moved += [
            f"{gap.item} by {Shown(gap.win, points)} points" + f" ({where})" * bool(where)
            for gap in own
            if gap.clear
        ]
    findings.sheets[:0] = sheets
    nothing = "No win edge is shown to differ between the variant and the standard game."
    findings.headlines.insert(
        0, f"The variant moves the win edge of {series(moved)}." if moved else nothing
    )


def add_disagreements(findings: Findings, groups: Sequence[Group], names: Sequence[str]) -> None:
    pairs = [
        (a, b)
        for (a, one), (b, two) in itertools.combinations(enumerate(groups), 2)
        if (one.players, one.role) == (two.players, two.role)
    ]
    if not pairs:
        return
    gaps = [gap for gap in _gaps(groups, pairs) if gap.clear]
    findings.data["disagreements"] = [_gap_json(gap) for gap in gaps]
    rows = [[gap.item, *(names[i] for i in gap.groups), Shown(gap.win, points)] for gap in gaps]
    columns = ["Item", "Win edge with", "Less that with", "Difference, points"]
    findings.sheets.insert(0, Sheet("disagreements", "Where the styles disagree", columns, rows))
    items = dict.fromkeys(gap.item for gap in gaps)
    findings.headlines.insert(
        0,
        f"The styles disagree on {series(items)}: there the edge depends on how one plays."
        if items
        else "The styles are not shown to disagree on any item.",
    )
    seats = [
        (one.win_edge(len(pairs) * groups[a].players), two.win_edge(len(pairs) * groups[a].players))
        for a, b in pairs
        for one, two in zip(groups[a].seats, groups[b].seats, strict=True)
    ]
    if any(abs((a.value or 0) - (b.value or 0)) > math.hypot(a.reach, b.reach) for a, b in seats):
        findings.headlines.insert(1, "The styles disagree on the seats, so trust no seat's edge.")


def _gap_json(gap: _Gap) -> dict[str, Any]:
    fields = ("id", "groups", "win_edge", "worth_edge", "beyond_chance")
    return dict(zip(fields, gap, strict=True))
