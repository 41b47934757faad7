"""What a balance experiment found, in words, tables and figures."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from analysis.output import charts
from analysis.studies.balance.comparisons import add_comparison, add_disagreements
from analysis.studies.balance.groups import Group, Measured, measure_groups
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
from analysis.studies.statistics import Estimate, precision_to_tell
from sim.experiments.designs import AUCTION_EVERY
from sim.experiments.result_folder import ResultFolder
from sim.wording import series

MARGIN = 0.02  # a win edge known to be smaller than this counts as fair
_FINE_PRICES = 60  # where no price is higher, tenths of a dollar matter
_WORTH_SAYING = 0.9  # of the width of unpaired games' intervals
_FAR = 0.25  # bots that pay this much more or less than people do are suspect

_METHOD = [
    "In place of the auction, every item is dealt to a random seat at a random price that the "
    "seat can pay. A block of games shares its prices and its random numbers, and takes each "
    "item round the seats. An item's edge is its owner's result, less the same seat's result "
    "when a rival has it. Only rivals who could have paid for it count. The edge is fitted as a "
    "curve in the price, with a block as the unit. "
    "The break-even bid is the price at which the win edge is zero.",
    "Each interval holds 95% of the time on its own. Verdicts use wider ones, which hold for all "
    f"items together. Fair means known to lie within {100 * MARGIN:g} points of zero.",
    f"One block in {AUCTION_EVERY} plays the real auction, and gives what bots pay and the edge "
    "of each seat.",
]


def balance_findings(results: ResultFolder) -> Findings:
    manifest, groups = results.manifest, measure_groups(results)
    names = _names(groups)
    comparisons = sum(len(group.items) for group in groups)
    verdict = partial(_verdict, comparisons=comparisons)
    described = [_described(group, verdict) for group in groups]
    tables = list(dict.fromkeys(bots_in_words(group.bots) for group in groups))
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
    if sweep := manifest.get("sweep"):
        add_sweep(findings, groups, sweep["key"], sweep["values"])
        return findings
    for index, (name, group) in enumerate(zip(names, groups, strict=True)):
        said = " ".join(_headlines(group, comparisons, len(groups)))
        findings.headlines.append(f"{name[:1].upper()}{name[1:]}: {said}" if name else said)
        for sheet in _sheets(group, verdict):
            file = f"{sheet.name}-{index + 1}" if name else sheet.name
            title = f"{sheet.title}: {name}" if name else sheet.title
            findings.sheets.append(sheet._replace(name=file, title=title))
    add_comparison(findings, groups, names)
    add_disagreements(findings, groups, names)
    findings.charts += _charts(groups, names)
    if (narrowing := described[0]["pairing"]) and min(narrowing.values()) < _WORTH_SAYING:
        findings.basis += (
            f" With pairing, the intervals are {narrowing['win']:.0%} (wins) and "
            f"{narrowing['worth']:.0%} (worth) as wide as unpaired games would give."
        )
    return findings


def _names(groups: Sequence[Group]) -> list[str]:
    """For each group, only what sets it apart from the others."""
    counts = {group.players for group in groups}
    styles = {group.bots[0] for group in groups}
    names = []
    for group in groups:
        parts = [f"{group.players} players"] * (len(counts) > 1)
        parts += [f"{group.bots[0]} bots"] * (len(styles) > 1)
        parts += (
            [{"variant": "variant", "standard": "standard game"}[group.role]] if group.role else []
        )
        names.append(", ".join(parts))
    return names


def _is_fair(edge: Estimate) -> bool:
    return abs(edge.value or 0) + edge.reach <= MARGIN


def _verdict(item: Measured, comparisons: int) -> str:
    edge = item.win_edge(comparisons)
    if edge.value is None:
        return "cannot tell yet: the deals are too few, or too alike"
    if edge.sign:
        return "slightly " * _is_fair(edge) + ("too cheap" if edge.sign > 0 else "too dear")
    if _is_fair(edge):
        return f"fair, to within {100 * MARGIN:g} points"
    precision = precision_to_tell(edge, MARGIN) * item.win_edge().reach / edge.reach
    return (
        f"cannot tell yet; try --precision {min(max(math.floor(1000 * precision) / 10, 0.1), 25):g}"
    )


def _fair_price(item: Measured, by_worth: bool = False) -> Shown:
    estimate, side, surely_outside = item.fair_price(by_worth)
    if item.wins is None:
        return Shown(estimate, money)
    least, most = map(money, item.wins.tried)
    in_dollars = item.wins.tried[1] > _FINE_PRICES
    value, low, high = (
        None if price is None else money(round(price) if in_dollars else price)
        for price in estimate
    )
    if surely_outside:
        words = f"{f'above {most}' if side > 0 else f'below {least}'}, outside the tried range"
    elif not low and not high:
        words = f"unknown; tried {least} to {most}"
    elif value:
        words = f"{value} ({low or '?'} to {high or '?'})"
    else:
        words = " and ".join([f"at least {low}"] * bool(low) + [f"at most {high}"] * bool(high))
    return Shown(estimate, money, words)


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


def _described(group: Group, verdict: Callable[[Measured], str]) -> dict[str, Any]:
    curves = {
        "win": [item.wins for item in group.items if item.wins],
        "worth": [item.worths for item in group.items if item.worths],
    }
    return {
        "players": group.players,
        "bots": group.bots,
        "variant": group.variant,
        "role": group.role,
        "games": group.dealt + group.auctioned,
        "dealt_games": group.dealt,
        "auctioned_games": group.auctioned,
        "items": [
            {
                "id": item.item.id,
                "name": item.item.name,
                "face": item.item.face,
                "win_edge": item.win_edge(),
                "worth_edge": item.worth_edge(),
                "fair_price": item.fair_price().estimate,
                "fair_price_in_words": str(_fair_price(item)),
                "fair_price_by_worth": item.fair_price(by_worth=True).estimate,
                "tried": item.wins.tried if item.wins else None,
                "verdict": verdict(item),
                "auction_price": item.paid,
                "buyer_win_rate": item.buyer_wins,
                "seen": item.item.seen,
                "sources": item.sources,
            }
            for item in group.items
        ],
        "seats": [
            {"seat": seat.seat, "win_edge": seat.win_edge(), "worth_edge": seat.worth_edge}
            for seat in group.seats
        ],
        "length": group.length,
        "pairing": {k: np.mean([c.narrowing for c in fit]) for k, fit in curves.items() if fit},
    }


def _headlines(group: Group, comparisons: int, groups: int) -> Iterator[str]:
    edges = {item.item.id: item.win_edge(comparisons) for item in group.items}
    clear = [item for item in group.items if edges[item.item.id].sign]
    for sign, word in ((1, "Too cheap"), (-1, "Too dear")):
        if found := [name for name, edge in edges.items() if edge.sign == sign]:
            yield f"{word} at face value: {series(found)}."
    if clear:
        item = max(clear, key=lambda item: abs(item.win_edge().value or 0))
        yield (
            f"Owning the {item.item.name} at {money(item.item.face)} changes the chance to win by "
            f"{Shown(item.win_edge(), points)} points. Its break-even bid: {_fair_price(item)}."
        )
    undecided = {name: edge for name, edge in edges.items() if not edge.sign}
    if fair := [name for name, edge in undecided.items() if _is_fair(edge)]:
        yield f"Fair to within {100 * MARGIN:g} points: {series(fair)}."
    if open_ones := [name for name in undecided if name not in fair]:
        yield f"Cannot tell yet: {series(open_ones)}."
    seats = [seat for seat in group.seats if seat.win_edge(groups * group.players).sign > 0]
    if seats:
        best = max(seats, key=lambda seat: seat.wins)
        edge = Shown(best.win_edge(), points)
        yield f"As these bots bid, seat {best.seat} wins {edge} points over an even share."
    if far := [item.item.id for item in group.items if _far_from_people(item)]:
        if not group.variant:
            yield f"The bots pay far from what people do for {series(far)}; doubt the bots first."


def _sheets(group: Group, verdict: Callable[[Measured], str]) -> Iterator[Sheet]:
    dealt, auctioned = f"{group.dealt:,} dealt games", f"{group.auctioned:,} auctioned games"
    rows: list[list[object]] = [
        [
            item.item.id,
            item.item.face,
            Shown(item.win_edge(), points),
            Shown(item.worth_edge(), gain),
            verdict(item),
        ]
        for item in group.items
    ]
    columns = ["Item", "Face, $", "Win edge, points", "Worth edge", "Verdict"]
    note = f"Owning it at face value, against a rival's owning it; {dealt}."
    if any(item.win_edge().sign and verdict(item).startswith("cannot") for item in group.items):
        note += (
            " An interval can leave out zero while the verdict is still open: among several items, "
            "one often does so by chance, so a verdict takes a wider interval."
        )
    yield Sheet("edges", "Edges", columns, rows, note)

    rows = [
        [
            *(item.item.id, _fair_price(item), _fair_price(item, True)),
            *(Shown(item.paid, money), Shown(item.buyer_wins, percent)),
        ]
        for item in group.items
    ]
    columns = ["Item", "Break-even bid", "By worth", "Bots pay", "Its buyer wins"]
    if any(prices := [_seen(item, group) for item in group.items]):
        columns.append("People paid")
        for row, seen in zip(rows, prices, strict=True):
            row.append(" to ".join(map(money, dict.fromkeys(seen))) if seen else None)
    note = (
        "A break-even bid is no new face value, which would change more than the price; --solve "
        f"finds those. A ? lies outside the tried prices. The bots' auctions are from {auctioned}."
    )
    yield Sheet("prices", "Bids", columns, rows, note)

    if sources := [name.replace("_", " ").capitalize() for name in group.items[0].sources]:
        rows = [[i.item.id, *(Shown(v, money) for v in i.sources.values())] for i in group.items]
        note = f"What it brought in a game, on average; {dealt}."
        yield Sheet("sources", "Where the value comes from", ["Item", *sources], rows, note)

    rows = [[s.seat, Shown(s.win_edge(), points), Shown(s.worth_edge, gain)] for s in group.seats]
    note = f"Against an even share of wins and the table's average worth; {auctioned}."
    note += " Bots' auctions vary little, so a seat's edge can be no more than their habit."
    yield Sheet("seats", "Seats", ["Seat", "Win edge, points", "Worth edge"], rows, note)


def _charts(groups: Sequence[Group], names: Sequence[str]) -> Iterator[Chart]:
    fitted = {
        name: g for name, g in zip(names, groups, strict=True) if any(m.wins for m in g.items)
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
        "break-even bid is where the curve crosses zero. The dashed line is the face value"
        + "; amber marks what people paid" * any(_seen(m, group) for m in group.items)
        + "."
    )
    for measured in group.items:
        if measured.wins:
            prices, edges, reach = (part[::10] for part in measured.wins.band())
            band = charts.Band(prices, 100 * edges, 100 * (edges - reach), 100 * (edges + reach))
            item, seen = measured.item, _seen(measured, group)
            yield Chart(
                caption, partial(charts.price_curve, item.name, band, item.face, seen), True
            )
