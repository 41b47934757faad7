"""Why one move does better or worse than another, from what happened in their playouts."""

from analysis.studies.findings import money
from analysis.studies.statistics import mean, paired_share
from sim.experiments.playout_results import PlayoutResults
from sim.wording import series

_FEWEST = 6  # playouts
_TELLING = 0.2  # the least difference in how often something happens that is worth a mention
_USUAL = 0.6
_SOURCES = 2
_SMALL = 0.25  # of the largest difference in money


def reason(
    player: str, seat: int, own: PlayoutResults, other: PlayoutResults, other_action: str
) -> str | None:
    """A sentence or two on `own`. None where the playouts were whole games, or too few."""
    count = min(len(own), len(other))
    if count < _FEWEST or not own.holdings:
        return None
    own, other = own[:count], other[:count]
    sentences = [_what_follows(own, other, other_action), _money(player, seat, own, other)]
    if not any(sentences):
        return f"Nothing in the playouts sets it clearly apart from “{other_action}”."
    if not sentences[1]:
        return sentences[0]
    return f"{sentences[0]} Against “{other_action}”, {sentences[1]}".lstrip()


def _in_ten(rate: float) -> str:
    return str(round(10 * rate))


def _what_follows(own: PlayoutResults, other: PlayoutResults, other_action: str) -> str:
    gaps = {name: own.events[name] - other.events[name] for name in own.events}
    tried = max(1, sum(bool(gap.any()) for gap in gaps.values()))
    clear = [
        name
        for name, gap in gaps.items()
        if abs(gap.mean()) >= _TELLING and paired_share(gap, tried).sign
    ]
    # Of two events that come together, the one with more words says more.
    if clear:
        name = max(clear, key=lambda name: (round(abs(gaps[name].mean()), 1), len(name)))
        if own.events[name].mean() < 0.05:
            seen = _in_ten(other.events[name].mean())
            return f"After “{other_action}”, {name} in {seen} playouts of 10, and here hardly ever."
        contrast = f", and after “{other_action}” in {_in_ten(other.events[name].mean())}"
    elif usual := [name for name, seen in own.events.items() if _USUAL <= seen.mean()]:
        name, contrast = max(usual, key=lambda name: (own.events[name].mean() < 1, len(name))), ""
    else:
        return ""
    return f"In {_in_ten(own.events[name].mean())} playouts of 10 {name}{contrast}."


def _money(player: str, seat: int, own: PlayoutResults, other: PlayoutResults) -> str:
    gaps = {name: own.holdings[name] - other.holdings[name] for name in own.holdings}
    tried = max(1, sum(bool(gap.any()) for gap in gaps.values()))
    clear = {name: float(gap.mean()) for name, gap in gaps.items() if mean(gap, tried).sign}
    least = max(1.0, _SMALL * max(map(abs, clear.values()), default=0))
    largest = sorted(clear, key=lambda name: -abs(clear[name]))[:_SOURCES]
    parts = [f"{_more(clear[name])} in {name}" for name in largest if abs(clear[name]) >= least]
    soon = [f"soon has {series(parts)}"] if parts else []
    final = own.lead(seat) - other.lead(seat)
    if mean(final).sign and abs(final.mean()) >= 1:
        ends = f"ends {money(round(abs(final.mean())))} {'better' if final.mean() > 0 else 'worse'}"
        soon.append(f"{ends} off beside the others")
    return f"{player} {', and '.join(soon)}." if soon else ""


def _more(gap: float) -> str:
    return f"{money(round(abs(gap)))} {'more' if gap > 0 else 'less'}"
