"""What speaks for one turn against another: the rules first, and then their playouts."""

import re
from collections.abc import Iterator

from analysis.studies.findings import money
from analysis.studies.statistics import mean, paired_share
from analysis.titles import ANALYSES, title_analysis
from sim.experiments.playout_results import PlayoutResults, Values
from sim.game import Game
from sim.turns import Actions, after

JUDGEMENT = "This is the bot's judgement"
_MOST = 2  # reasons
_SMALL = 0.08  # of the gap in dollars: a difference below that accounts for none of it
_TELLING = 0.35  # the least difference in how often something happens that is worth a mention
_MARKEDLY = 1.15  # times as much
_FEW, _NEARLY = 6, 0.75  # playouts, and a part of the gain


def exact_reasons(game: Game, turn: Actions, other: Actions, gap: float = 0.0) -> list[str]:
    """The weightiest first. `gap` is what the turn gains on the other, in dollars."""
    if game.setup.title not in ANALYSES:
        return []
    found = title_analysis(game.setup.title).reasons(game, after(game, turn), after(game, other))
    weighty = sorted((each for each in found if each.dollars > _SMALL * max(gap, 0)), reverse=True)
    return [each.words for each in weighty[:_MOST]]


def reasons(
    game: Game, turn: Actions, other: Actions, own: PlayoutResults, theirs: PlayoutResults
) -> list[str]:
    """One or two sentences, all in favour of `turn`, in which "you" is the player."""
    seat, count = game.acting or 0, min(len(own), len(theirs))
    own, theirs = own[:count], theirs[:count]
    gap = float((own.lead(seat) - theirs.lead(seat)).mean())
    exact = exact_reasons(game, turn, other, gap)
    pars = [action for action in turn if action.startswith("par ")]  # they bring a presidency
    event = _events(own, theirs, seat, _named(" ".join([*exact, *pars])))
    found = [*exact[:1], *event, *exact[1:], *_holdings(own, theirs, gap), *_prospects(own, theirs)]
    return found[:_MOST] or [_judgement(game, own, theirs)]


def _named(words: str) -> set[str]:
    """The corporations and privates."""
    return set(re.findall("[A-Z&]{2,}", words))


def _is_coincidence(gap: Values, gains: Values) -> bool:
    """Whether the turn gains nearly as much in the playouts where it leaves an event as it was."""
    unchanged = gains[gap <= 0]
    return len(unchanged) >= _FEW and bool(unchanged.mean() > _NEARLY * gains.mean() > 0)


def _events(
    own: PlayoutResults, theirs: PlayoutResults, seat: int, told: set[str]
) -> Iterator[str]:
    """The one that most often comes out better, but no gain of yours that is `told` of."""
    gaps = {name: own.events[name] - theirs.events[name] for name in own.events}
    tried = max(1, sum(bool(gap.any()) for gap in gaps.values()))
    clear = [
        name
        for name, gap in gaps.items()
        if gap.mean() >= _TELLING and paired_share(gap, tried).sign > 0
        if not (name.startswith("you ") and told & _named(name))
        if not _is_coincidence(gap, own.gains(theirs, seat))
    ]
    if clear:
        # Of two events that come together, the one with more words says more.
        name = max(clear, key=lambda name: (round(gaps[name].mean(), 1), len(name)))
        here, there = (round(10 * abs(e.events[name].mean())) for e in (own, theirs))
        change = "raises the chance" if own.events[name].mean() > 0 else "lowers the risk"
        yield f"It {change} that {name}, from {there} in 10 to {here} in 10."


def _holdings(own: PlayoutResults, theirs: PlayoutResults, gap: float) -> Iterator[str]:
    gaps = {name: own.holdings[name] - theirs.holdings[name] for name in own.holdings}
    if (
        gaps
        and (total := mean(sum(gaps.values()))).sign > 0
        and (total.value or 0) >= max(1, gap / 3)
    ):
        most, richer = max(gaps, key=lambda name: gaps[name].mean()), round(total.value or 0)
        yield f"A few rounds on, you are about {money(richer)} richer, most of all in {most}."


def _prospects(own: PlayoutResults, theirs: PlayoutResults) -> Iterator[str]:
    for words, here in own.prospects.items():
        there = theirs.prospects[words]
        if mean(here - there).sign > 0 and here.mean() >= _MARKEDLY * there.mean():
            more, less = (money(round(each.mean())) for each in (here, there))
            yield f"A few rounds on, {words.format(more)}, not {less}."


def _judgement(game: Game, own: PlayoutResults, theirs: PlayoutResults) -> str:
    """With the rival who pays for it, if one clearly does."""
    rivals = [seat for seat in range(len(game.players)) if seat != game.acting]
    rival = max(rivals, key=lambda seat: theirs.gains(own, seat).mean())
    loss = mean(theirs.worths[:, rival] - own.worths[:, rival])
    if loss.sign > 0 and (loss.value or 0) >= 1:
        poorer = money(round(loss.value or 0))
        return f"{JUDGEMENT}: it expects {game.players[rival]} to end about {poorer} poorer."
    return f"{JUDGEMENT}; no single difference accounts for it."
