"""The bid card: what to bid for each item, and where the bots cannot judge it."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from analysis.studies.balance.edges import Step
from analysis.studies.balance.groups import Group, Measured
from analysis.studies.familiarity import MOST_CHANGED, PROBES
from analysis.studies.findings import Sheet, Shown, money, percent, points
from sim.wording import series

_FINE_PRICES = 60  # where no price is higher, tenths of a dollar matter
_HARDLY = 0.2  # a power that is known to pay in fewer games than this is hardly used


def has_face_values(group: Group) -> bool:
    """False where the printed prices are only minimum bids, and mean nothing else."""
    return any(each.item.low < each.item.face for each in group.items)


def price_in_words(item: Measured, by_worth: bool = False) -> Shown:
    estimate, side, surely_outside, step = item.fair_price(by_worth)
    if not (curve := item.by_price[by_worth]):
        return Shown(estimate, money)
    least, most = map(money, curve.shape.tried)
    is_fine = curve.shape.tried[1] <= _FINE_PRICES and not step
    value, low, high = (
        None if price is None else money(price if is_fine and not part else round(price))
        for part, price in enumerate(estimate)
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


def bid_up_to(item: Measured, group: Group) -> int | None:
    """The fair bid, rounded down to a bid that can be made. None while an end is open."""
    value, low, high = item.fair_price().estimate
    if value is None or low is None or high is None:
        return None
    return math.floor(value / group.step) * group.step


def card_in_words(group: Group) -> str:
    bids = {each.item.id: bid_up_to(each, group) for each in group.items}
    said = [f"{money(bid)} for the {name}" for name, bid in bids.items() if bid is not None]
    if not said:
        return "These games cannot yet say what to bid."
    known = [each.fair_price().estimate for each in group.items if bids[each.item.id] is not None]
    reach = max(abs((bound or 0) - (fair.value or 0)) for fair in known for bound in fair[1:])
    return f"Bid up to {series(said)}, give or take {money(math.ceil(reach))} at most."


def remarks(group: Group) -> Iterator[str]:
    """What the card's one sentence leaves out."""
    unknown, jumps = [], dict[tuple[int, int], list[Measured]]()
    for each in group.items:
        (_, _, high), _, surely_outside, step = each.fair_price()
        if step:
            jumps.setdefault(step.prices, []).append(each)
        elif surely_outside:
            yield f"The fair bid for the {each.item.id} is {price_in_words(each)}."
        elif bid_up_to(each, group) is None:
            unknown.append(each.item.id)
        elif high is not None and high <= each.item.face:
            yield f"The {each.item.id} is not worth its face value of {money(each.item.face)}."
    for (below, above), items in jumps.items():
        yield (
            f"No price is fair for the {series(each.item.id for each in items)}: the edge jumps "
            f"from above zero at {money(below)} to below zero at {money(above)}."
        )
    costs = {m.item.id: bid + m.item.reserve for m in group.items if (bid := bid_up_to(m, group))}
    left = {(a, b): group.cash - costs[a] - costs[b] for a, b in itertools.combinations(costs, 2)}
    if any(abs(cash) <= group.step for cash in left.values()):
        yield (
            f"Two of these bids come to about all of a player's {money(group.cash)}. Whether "
            "anyone can pay for both moves every edge, so one raise can matter a great deal."
        )
    pairs = [pair for pair in group.clear_pairs if left.get(pair.items, 0) >= group.step]
    for sign, way, ends in ((1, "more", pairs[:1]), (-1, "less", pairs[-1:])):
        for pair in (each for each in ends if each.extra_edge.sign == sign):
            yield (
                f"If you hold the {' or the '.join(pair.items)}, bid {way} for the other: having "
                f"both moves your chance by a further {Shown(pair.extra_edge, points)} points."
            )
    if 0 < len(unknown) < len(group.items):
        yield f"These games cannot yet say what to bid for the {series(unknown)}."


def _untouched(group: Group, notes: Mapping[str, Any]) -> list[str]:
    """The variant's changes that no style touches."""
    by_arm: list[list[str]] = [notes["untouched"][n] for n in group.arms if "untouched" in notes]
    changes = dict.fromkeys(change for own in by_arm for change in own)
    return [change for change in changes if all(change in own for own in by_arm)]


def _hardly_used(item: Measured) -> str | None:
    value, _, high = item.power_used or (None, None, None)
    if value is None or high is None or high >= _HARDLY:
        return None
    return f"pays in only {value:.0%} of their games" if value >= 0.005 else "next to never pays"


def doubt(item: Measured, group: Group, notes: Mapping[str, Any]) -> str | None:
    """Why the bots cannot judge this item, in a few words."""
    if _hardly_used(item):
        return "the bots hardly use its power"
    if any(item.item.id in change.split(".") for change in _untouched(group, notes)):
        return "the bots hardly touch what the variant changes"
    return None


def cannot_judge(group: Group, notes: Mapping[str, Any]) -> Iterator[str]:
    said = [
        f"The bots cannot judge the power of the {each.item.id}, which {use}; it may be worth more."
        for each in group.items
        if (use := _hardly_used(each))
    ]
    if changes := _untouched(group, notes):
        said.append(
            f"The bots cannot judge {series(changes)}: at least {PROBES - MOST_CHANGED} of "
            f"{PROBES} games ended just the same without {'each' if changes[1:] else 'it'}."
        )
    yield from said
    if said and (command := notes["train"][group.arms[0]]):
        yield f"Training may mend that: `{command}`."


def _step_in_words(step: Step) -> str:
    edges = zip(step.win_edges, step.prices, strict=True)
    return "jumps from " + " to ".join(f"{points(e.value or 0)} at {money(p)}" for e, p in edges)


def card(group: Group, notes: Mapping[str, Any]) -> Sheet:
    rows: list[list[object]] = []
    for each in group.items:
        shown, fair = price_in_words(each), each.fair_price()
        if (bid := bid_up_to(each, group)) is not None:
            _, low, high = (int(price or 0) for price in fair.estimate)
            span = f"{money(min(low, bid))} to {money(high)}"
            shown = shown._replace(instead=f"{money(bid)} ({span})")
        said = [fair.step and f"its edge {_step_in_words(fair.step)}", doubt(each, group, notes)]
        rows.append([each.item.id, shown, each.item.face, "; ".join(filter(None, said))])
    columns = ["Item", "Bid up to", "Face, $" if has_face_values(group) else "Minimum, $", "Note"]
    if not any(row[-1] for row in rows):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    note = (
        "At these prices, owning an item wins as often as leaving it to a rival, while the others "
        f"go for about theirs; {group.dealt:,} dealt games. Each is an average over what else a "
        "seat may hold. A bid is no new face value, which would change more than the price."
    )
    return Sheet("bids", "What to bid", columns, rows, note)


def pairs_sheet(group: Group) -> Sheet:
    rows: list[list[object]] = [
        [" and ".join(items), Shown(extra_edge, points), Shown(together, percent)]
        for items, extra_edge, _, together in group.clear_pairs
    ]
    note = (
        "What either item adds to the wins of the other's owner, beyond what it adds for the "
        f"average seat; {group.dealt - group.at_face:,} games dealt near the bids. Only the pairs "
        "that differ beyond chance are listed."
    )
    columns = ["Pair", "Extra edge, points", "Bots buy both"]
    return Sheet("pairs", "Two in one hand", columns, rows, note)
