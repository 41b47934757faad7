"""Where two groups of a balance experiment differ: a variant and the game, or two styles."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from analysis.studies.balance.card import has_face_values, price_in_words
from analysis.studies.balance.edges import Curve, Effect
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
        (one.item.id, (a, b), win, worth)
        for a, b in pairs
        for one, two in itertools.product(groups[a].items, groups[b].items)
        if one.item.id == two.item.id
        and (win := difference(one.at_face.wins, two.at_face.wins))
        and (worth := difference(one.at_face.worths, two.at_face.worths))
    ]
    return [
        _Gap(item, pair, win.estimate(), worth.estimate(), bool(win.estimate(len(effects)).sign))
        for item, pair, win, worth in effects
    ]


def difference(one: Curve | None, two: Curve | None) -> Effect | None:
    return one.at_origin.minus(two.at_origin) if one and two else None


def _compared(groups: Sequence[Group]) -> list[tuple[int, int]]:
    return [(index, index + 1) for index, group in enumerate(groups) if group.role == "variant"]


def add_comparison(
    findings: Findings, alone: Sequence[Group], groups: Sequence[Group], names: Sequence[str]
) -> None:
    """The words and the tables are of the pooled `groups`."""
    if not (pairs := _compared(groups)):
        return
    gaps = _gaps(groups, pairs)
    findings.data["comparison"] = [_gap_json(gap) for gap in _gaps(alone, _compared(alone))]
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


def add_styles(
    findings: Findings, alone: Sequence[Group], groups: Sequence[Group], names: Sequence[str]
) -> None:
    """The spread behind each pooled figure, and where it is more than luck."""
    pairs = [pair for group in groups for pair in itertools.combinations(group.arms, 2)]
    if not pairs:
        return
    gaps = [gap for gap in _gaps(alone, pairs) if gap.clear]
    findings.data["disagreements"] = [_gap_json(gap) for gap in gaps]
    for number, (name, group) in enumerate(zip(names, groups, strict=True), 1):
        styles, own = [alone[arm] for arm in group.arms], findings.data["pooled"][number - 1]
        bids, seats = _differing_bids(styles, len(pairs)), _differing_seats(styles, len(pairs))
        edges = list(dict.fromkeys(gap.item for gap in gaps if gap.groups[0] in group.arms))
        own["styles_differ_on"] = {"bids": bids, "edges": edges, "seats": seats}
        parts = [f"what to bid for the {series(bids)}"] if bids else []
        if edges and has_face_values(group):
            parts.append(f"the edge of {series(edges)} at face value")
        parts += ["the seats"] * bool(seats)
        where = f" ({name})" * bool(name)
        if parts:
            findings.headlines.append(
                f"The styles disagree on {', and on '.join(parts)}{where}. There the answer "
                "depends on how one plays."
            )
        rows = [
            [f"{each[0].item.id}, fair bid", *(price_in_words(m) for m in each)]
            for each in zip(*(style.items for style in styles), strict=True)
        ]
        rows += [
            [f"Seat {each[0].seat}, edge", *(Shown(seat.win_edge(), points) for seat in each)]
            for each in zip(*(style.seats for style in styles), strict=True)
        ]
        rows += [
            [f"{each[0].item.id}, edge at face", *(Shown(m.win_edge(), points) for m in each)]
            for each in zip(*(style.items for style in styles), strict=True)
        ]
        note = "The other tables pool these. Edges are in points."
        note += "" if parts else " The styles differ by no more than luck would explain."
        columns, title = (
            ["Figure", *(style.bots[0] for style in styles)],
            f"Each style alone{where}",
        )
        findings.sheets.append(Sheet(f"styles-{number}", title, columns, rows, note))


def _differing_bids(styles: Sequence[Group], pairs: int) -> list[str]:
    """The styles play the same prices, so they differ on a bid where their edges there differ."""
    return [
        each[0].item.id
        for each in zip(*(style.items for style in styles), strict=True)
        if any(
            gap.estimate(pairs * len(styles[0].items)).sign
            for one, two in itertools.combinations(each, 2)
            if (gap := difference(one.by_price.wins, two.by_price.wins))
        )
    ]


def _differing_seats(styles: Sequence[Group], pairs: int) -> list[int]:
    edges = [[seat.win_edge(pairs * style.players) for seat in style.seats] for style in styles]
    return [
        seat
        for seat, each in enumerate(zip(*edges, strict=True), 1)
        if any(_is_above(one, two) for one, two in itertools.permutations(each, 2))
    ]


def _is_above(one: Estimate, two: Estimate) -> bool:
    """Newcombe's test, which allows for the lopsided intervals of a few games."""
    (value, low, _), (other, _, high) = one, two
    if value is None or low is None or other is None or high is None:
        return False
    return value - other > math.hypot(value - low, high - other)


def _gap_json(gap: _Gap) -> dict[str, Any]:
    fields = ("id", "groups", "win_edge", "worth_edge", "beyond_chance")
    return dict(zip(fields, gap, strict=True))
