"""The verdict on the corporations: what it is worth to start each first, and with which private."""

import math
from collections.abc import Iterator
from typing import Any

from analysis.studies.balance.groups import MARGIN, Group, is_fair
from analysis.studies.findings import Sheet, Shown, gain, points
from analysis.studies.openings.edges import CorporationEdge
from analysis.studies.statistics import UNKNOWN
from sim.wording import series

_STRONG, _WEAK = "a strong start", "a weak start"


def _verdict(corporation: CorporationEdge, group: Group) -> str:
    edge = corporation.win_edge(len(group.corporations))
    if edge.sign:
        return _STRONG if edge.sign > 0 else _WEAK
    return f"fair, to within {100 * MARGIN:g} points" if is_fair(edge) else "cannot tell yet"


def corporations_json(group: Group) -> Iterator[dict[str, Any]]:
    for name, each in group.corporations.items():
        yield {
            "id": name,
            "win_edge": each.win_edge() if each else UNKNOWN,
            "worth_edge": each.worth_edge if each else UNKNOWN,
            "verdict": _verdict(each, group) if each else "cannot tell yet",
            "games": each.games if each else 0,
            "goes_with": each.goes_with if each else [],
            "with_item": each.with_item if each else {},
        }


def _measured(group: Group) -> list[CorporationEdge]:
    return [each for each in group.corporations.values() if each and each.games]


def corporations_in_words(group: Group) -> Iterator[str]:
    if not (measured := _measured(group)):
        return
    said = [
        f"{words} {series(named)}"
        for verdict, words in ((_STRONG, "start"), (_WEAK, "avoid"))
        if (
            named := [
                f"the {each.id} ({points(each.win_edge().value or 0)} points)"
                for each in measured
                if _verdict(each, group) == verdict
            ]
        )
    ]
    if said:
        yield f"As a first corporation, {'; '.join(said)}."
    else:
        reach = math.ceil(100 * max(each.win_edge().reach for each in measured))
        yield (
            "No corporation is clearly better or worse to start first, but each is known only to "
            f"within {reach} points."
        )
    if pairs := [f"the {item} with the {each.id}" for each in measured for item in each.goes_with]:
        yield f"These go together: {series(pairs)}."


def corporations_sheet(group: Group) -> Sheet:
    rows = [
        [
            *(each.id, Shown(each.win_edge(), points), Shown(each.worth_edge, gain)),
            *(_verdict(each, group), ", ".join(each.goes_with) or None),
        ]
        for each in _measured(group)
    ]
    columns = ["Corporation", "Win edge, points", "Worth edge", "Verdict", "Goes with"]
    note = (
        "Starting it first, against the same seat's starting another after the same deal at the "
        f"fair bids; {group.started:,} games. A private goes with it where it raises that edge "
        "beyond chance, which takes many games to show."
    )
    return Sheet("corporations", "First corporations", columns, rows, note)
