"""What a balance experiment found, in words, tables and figures."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from analysis.output import charts
from analysis.studies.balance.card import (
    bid_up_to,
    cannot_judge,
    card,
    card_in_words,
    doubt,
    has_face_values,
    pairs_sheet,
    price_in_words,
    remarks,
)
from analysis.studies.balance.comparisons import add_comparison, add_styles
from analysis.studies.balance.corporations import (
    corporations_in_words,
    corporations_json,
    corporations_sheet,
)
from analysis.studies.balance.groups import MARGIN, Group, Measured, is_fair, measure_groups
from analysis.studies.balance.sweep import add_sweep
from analysis.studies.findings import (
    Chart,
    Findings,
    Sheet,
    Shown,
    basis,
    bots_in_words,
    gain,
    money,
    percent,
    points,
    variant_title,
)
from analysis.studies.statistics import Estimate, precision_to_tell, share
from sim.experiments.result_folder import ResultFolder
from sim.wording import series

_WORTH_SAYING = 0.9  # of the width of unpaired games' intervals
_FAR = 0.25  # bots that pay this much more or less than people do are suspect
_HABIT = 0.75  # of the auctions

_METHOD = [
    "In place of the auction, every item is dealt to a random seat that can pay for it. A block of "
    "games shares its prices and its random numbers, and takes each item round the seats. An "
    "item's edge is its owner's result, less the same seat's result when a rival has it. Only "
    "rivals who could have paid for it count.",
    "The fair bids are the prices at which all the win edges are zero together. Most blocks are "
    "dealt near the best guess at them so far, and each edge is fitted to those as a curve in its "
    "own price and a line in the others'. Some blocks deal every item at its face value. Others "
    "play the real auction, and give what bots pay and the edge of each seat.",
    "Each interval holds 95% of the time on its own. Verdicts use wider ones, which hold for all "
    f"items together. Fair means known to lie within {100 * MARGIN:g} points of zero.",
]
_AT_RANDOM_PRICES = (
    "An earlier release dealt these games at random prices. Each bid and edge here is with the "
    "other items at any price; a new run finds the bids that are fair together."
)


def balance_findings(results: ResultFolder) -> Findings:
    manifest, (alone, groups) = results.manifest, measure_groups(results)
    names, tables = _names(groups), dict.fromkeys(bots_in_words(group.bots) for group in alone)
    described = [_described(group, alone, results.notes) for group in alone]
    findings = Findings(
        f"{manifest['game']}: balance{variant_title(results)}",
        [],
        basis(results.games, "; ".join(tables), manifest["seed"]),
        [],
        {"game": manifest["game"], "seed": manifest["seed"], **described[0]},
        method=list(_METHOD),
        names={each.item.id: each.item.name for group in groups for each in group.items},
    )
    findings.data |= {"games": results.games, "groups": described}
    if len(groups) < len(alone):
        findings.data["pooled"] = [
            _described(group, groups, results.notes) | {"bots": None, "groups": group.arms}
            for group in groups
        ]
    if sweep := manifest.get("sweep"):
        add_sweep(findings, groups, sweep["key"], sweep["values"])
        said = (cannot_judge(group, results.notes) for group in groups)
        findings.headlines += dict.fromkeys(itertools.chain(*said))
    else:
        _add_groups(findings, groups, names, results.notes)
        add_comparison(findings, alone, groups, names)
        add_styles(findings, alone, groups, names)
        findings.charts += _charts(groups, names)
    if "mix" not in manifest:
        findings.headlines.append(_AT_RANDOM_PRICES)
    if (narrowing := described[0]["pairing"]) and min(narrowing.values()) < _WORTH_SAYING:
        findings.basis += (
            f" With pairing, the intervals are {narrowing['win']:.0%} (wins) and "
            f"{narrowing['worth']:.0%} (worth) as wide as unpaired games would give."
        )
    return findings


def _add_groups(
    findings: Findings, groups: Sequence[Group], names: Sequence[str], notes: Mapping[str, Any]
) -> None:
    """Every group's bid card comes before the rest of any."""
    said = [_in_words(group, groups, notes).values() for group in groups]
    for section in zip(*said, strict=True):
        findings.headlines += [
            f"{name[:1].upper()}{name[1:]}: {words}" if name else words
            for name, words in zip(names, section, strict=True)
            if words
        ]
    sheets = [[card(g, notes), pairs_sheet(g), *_sheets(g, groups)] for g in groups]
    for kind in zip(*sheets, strict=True):
        for number, (name, sheet) in enumerate(zip(names, kind, strict=True), 1):
            named = sheet._replace(name=f"{sheet.name}-{number}", title=f"{sheet.title}: {name}")
            findings.sheets.append(named if name else sheet)


def _in_words(group: Group, groups: Sequence[Group], notes: Mapping[str, Any]) -> dict[str, str]:
    return {
        "bids": card_in_words(group),
        "remarks": " ".join(remarks(group)),
        "cannot_judge": " ".join(cannot_judge(group, notes)),
        "as_played": " ".join(_as_played(group, groups)),
        "corporations": " ".join(corporations_in_words(group)),
        "at_face": " ".join(_at_face(group, groups)),
    }


def _names(groups: Sequence[Group]) -> list[str]:
    """For each group, only what sets it apart from the others."""
    counts = {group.players for group in groups}
    names = []
    for group in groups:
        parts = [f"{group.players} players"] * (len(counts) > 1)
        parts += (
            [{"variant": "variant", "standard": "standard game"}[group.role]] if group.role else []
        )
        names.append(", ".join(parts))
    return names


def _comparisons(groups: Sequence[Group]) -> int:
    return sum(len(group.items) for group in groups)


def _verdict(item: Measured, groups: Sequence[Group]) -> str:
    edge = item.win_edge(_comparisons(groups))
    if edge.value is None:
        return "cannot tell yet: the deals are too few, or too alike"
    if edge.sign:
        return "slightly " * is_fair(edge) + ("too cheap" if edge.sign > 0 else "too dear")
    if is_fair(edge):
        return f"fair, to within {100 * MARGIN:g} points"
    precision = precision_to_tell(edge, MARGIN) * item.win_edge().reach / edge.reach
    return (
        f"cannot tell yet; try --precision {min(max(math.floor(1000 * precision) / 10, 0.1), 25):g}"
    )


def _seen(item: Measured, group: Group) -> tuple[int, int] | None:
    """What people paid, unless the variant changes anything but other items."""
    others = {each.item.id for each in group.items} - {item.item.id}
    is_same = all(others & set(key.split(".")) for key in group.variant)
    return item.item.seen if is_same else None


def _far_from_people(item: Measured) -> bool:
    seen, (_, low, high) = item.item.seen, item.paid
    if not seen or low is None or high is None:
        return False
    return low > seen[1] * (1 + _FAR) or high < seen[0] * (1 - _FAR)


def _described(group: Group, groups: Sequence[Group], notes: Mapping[str, Any]) -> dict[str, Any]:
    curves = {
        "win": [item.at_face.wins for item in group.items if item.at_face.wins],
        "worth": [item.at_face.worths for item in group.items if item.at_face.worths],
    }
    return {
        "players": group.players,
        "bots": group.bots,
        "variant": group.variant,
        "role": group.role,
        "games": group.dealt + group.auctioned + group.started,
        "dealt_games": group.dealt,
        "games_at_face": group.at_face,
        "auctioned_games": group.auctioned,
        "in_words": _in_words(group, groups, notes),
        "items": [
            {
                "id": item.item.id,
                "name": item.item.name,
                "face": item.item.face,
                "fair_bid": (fair := item.fair_price()).estimate,
                "bid_up_to": bid_up_to(item, group),
                "step": fair.step and fair.step._asdict(),
                "power_used": item.power_used,
                "cannot_judge": doubt(item, group, notes),
                "win_edge": item.win_edge(),
                "worth_edge": item.worth_edge(),
                "fair_price": fair.estimate,
                "fair_price_in_words": str(price_in_words(item)),
                "fair_price_by_worth": item.fair_price(by_worth=True).estimate,
                "tried": item.by_price.wins and item.by_price.wins.shape.tried,
                "verdict": _verdict(item, groups),
                "auction_price": item.paid,
                "buyer_win_rate": item.buyer_win_rate(),
                "seen": item.item.seen,
                "sources": item.sources,
            }
            for item in group.items
        ],
        "pairs": [pair._asdict() for pair in group.pairs],
        "seats": [
            {"seat": seat.seat, "win_edge": seat.win_edge(), "worth_edge": seat.worth_edge}
            for seat in group.seats
        ],
        "corporations": list(corporations_json(group)),
        "cannot_judge": list(cannot_judge(group, notes)),
        "length": group.length,
        "pairing": {k: np.mean([c.narrowing for c in fit]) for k, fit in curves.items() if fit},
    }


def _as_played(group: Group, groups: Sequence[Group]) -> Iterator[str]:
    """Whether the real auction leaves a seat, or the buyer of an item, ahead."""
    if not group.auctioned:
        return
    even, count = 1 / group.players, sum(len(g.items) + g.players for g in groups)
    rates: dict[str, Callable[..., Estimate]]
    rates = {f"seat {seat.seat}": partial(share, seat.wins, seat.games) for seat in group.seats}
    rates |= {f"the buyer of the {m.item.id}": m.buyer_win_rate for m in group.items if m.sales}
    uneven = [
        f"{who} wins {Shown(rate(), percent)}"
        for who, rate in rates.items()
        if rate(count).scaled(1, -even).sign
    ]
    if uneven:
        yield f"As these bots bid, {series(uneven)}, where {even:.0%} would be even."
    else:
        gaps = (abs((bound or 0) - even) for rate in rates.values() for bound in rate()[1:])
        yield (
            "As these bots bid, no seat and no item's buyer is clearly ahead or behind, though an "
            f"edge of up to {math.ceil(100 * max(gaps))} points could hide in these games."
        )
    for pair in group.pairs:
        if (pair.bought_together.low or 0) > _HABIT:
            both, part = " and the ".join(pair.items), Shown(pair.bought_together, percent)
            yield f"One bot buys both the {both} in {part} of the auctions."
    if far := [f"the {item.item.id}" for item in group.items if _far_from_people(item)]:
        if not group.variant:
            yield f"The bots pay far from what people do for {series(far)}; doubt the bots first."


def _at_face(group: Group, groups: Sequence[Group]) -> Iterator[str]:
    if not has_face_values(group):
        return
    kinds: dict[str, list[str]] = {"too cheap": [], "too dear": [], "fair": [], "cannot": []}
    for item in group.items:
        kinds[next(kind for kind in kinds if kind in _verdict(item, groups))].append(item.item.id)
    words = ("too cheap", "too dear", f"fair to within {100 * MARGIN:g} points", "not yet settled")
    said = [
        f"{series(ids)} {'is' if len(ids) == 1 else 'are'} {verdict}"
        for verdict, ids in zip(words, kinds.values(), strict=True)
        if ids
    ]
    yield f"For designers: with everything at face value, {'; '.join(said)}."


def _sheets(group: Group, groups: Sequence[Group]) -> Iterator[Sheet]:
    auctioned = f"{group.auctioned:,} games with the real auction"
    rows: list[list[object]] = [
        [s.seat, Shown(s.win_edge(), points), Shown(s.worth_edge, gain)] for s in group.seats
    ]
    note = f"Against an even share of wins and the table's average worth; {auctioned}."
    note += " Bots' auctions vary little, so a seat's edge can be no more than their habit."
    yield Sheet("seats", "Seats", ["Seat", "Win edge, points", "Worth edge"], rows, note)

    rows = [
        [
            *(item.item.id, Shown(item.paid, money), Shown(item.buyer_win_rate(), percent)),
            *(price_in_words(item), price_in_words(item, by_worth=True)),
        ]
        for item in group.items
    ]
    columns = ["Item", "Bots pay", "Its buyer wins", "Break-even bid", "By worth"]
    if any(prices := [_seen(item, group) for item in group.items]):
        columns.append("People paid")
        for row, seen in zip(rows, prices, strict=True):
            row.append(" to ".join(map(money, dict.fromkeys(seen))) if seen else None)
    note = (
        f"What bots pay and win is from {auctioned}. The break-even bid is the fair bid before it "
        "is rounded; by worth, it evens the final worths and not the wins."
    )
    yield Sheet("prices", "At the real auction", columns, rows, note)

    sources = [name.replace("_", " ").capitalize() for name in group.items[0].sources]
    rows = [[i.item.id, *(Shown(v, money) for v in i.sources.values())] for i in group.items]
    note = f"What it brought in a game, on average; {group.dealt:,} dealt games."
    yield Sheet("sources", "What each item earns", ["Item", *sources], rows, note)

    yield corporations_sheet(group)

    rows = [
        [
            *(item.item.id, item.item.face),
            *(Shown(item.win_edge(), points), Shown(item.worth_edge(), gain)),
            _verdict(item, groups),
        ]
        for item in group.items
    ]
    columns = ["Item", "Face, $", "Win edge, points", "Worth edge", "Verdict"]
    note = (
        "Owning it, against a rival's owning it, when every item goes at its face value; "
        f"{group.at_face:,} dealt games."
    )
    if not has_face_values(group):
        note += " These are minimum bids, which nobody gets, so a large edge is no fault."
    elif any(i.win_edge().sign and _verdict(i, groups).startswith("cannot") for i in group.items):
        note += (
            " An interval can leave out zero while the verdict is still open: among several items, "
            "one often does so by chance, so a verdict takes a wider interval."
        )
    yield Sheet("edges", "Edges at face value", columns, rows, note)


def _charts(groups: Sequence[Group], names: Sequence[str]) -> Iterator[Chart]:
    fitted = {
        name: group
        for name, group in zip(names, groups, strict=True)
        if any(m.at_face.wins for m in group.items)
    }
    if not fitted:
        return
    wins = {name: {m.item.id: m.win_edge() for m in g.items} for name, g in fitted.items()}
    worths = {name: {m.item.id: m.worth_edge() for m in g.items} for name, g in fitted.items()}
    yield Chart(
        "What owning each item at face value does to the chance to win, with 95% intervals.",
        partial(charts.intervals, wins, "Win edge, points", 100, 0),
    )
    yield Chart(
        "The same for final worth.", partial(charts.intervals, worths, "Worth edge, $", 1, 0)
    )
    name, group = next(iter(fitted.items()))
    caption = (
        "Win edge against price" + f" ({name})" * bool(name) + ", with its 95% band. The "
        "fair bid is where the curve crosses zero. The dashed line is the face value"
        + "; amber marks what people paid" * any(_seen(m, group) for m in group.items)
        + "."
    )
    for measured in group.items:
        if curve := measured.by_price.wins:
            prices, edges, reach = curve.band()
            band = charts.Band(prices, 100 * edges, 100 * (edges - reach), 100 * (edges + reach))
            item, seen = measured.item, _seen(measured, group)
            yield Chart(
                caption, partial(charts.price_curve, item.name, band, item.face, seen), True
            )
