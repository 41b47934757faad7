"""What a race of actions found, in words and in a table."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from analysis.studies.findings import (
    Findings,
    Sheet,
    Shown,
    average,
    basis,
    bots_in_words,
    chance,
    points,
)
from analysis.studies.moments.bid_limits import limit_in_words
from analysis.studies.moments.reasons import reason
from analysis.studies.moments.timeline import stated_chance
from analysis.studies.statistics import UNKNOWN, Estimate, amount, exactly, mean
from sim.experiments.playout_results import Values
from sim.experiments.playouts import Candidate, Race
from sim.game import Game
from sim.wording import series

_EXPLAINED = 3  # of the best actions; and always the one played, and the user's own
_LEAST_GAP = 0.005  # of chance to win; the network cannot be trusted with a finer one
_TOO_CLOSE, _WORSE, _UNPLAYED = "too close to tell", "worse", "not played out"


class Asked(NamedTuple):
    game: Game
    bots: tuple[str, ...]
    seed: int
    ideas: Sequence[str] = ()
    played: str | None = None  # in the record

    @property
    def player(self) -> str:
        return self.game.players[self.game.acting or 0]

    def marks(self, action: str) -> dict[str, bool]:
        return {"tried": action in self.ideas, "played": action == self.played}

    def label(self, action: str) -> str:
        return action + " (played)" * (action == self.played) + " (yours)" * (action in self.ideas)

    def data(self, playouts: int) -> dict[str, Any]:
        about = {"player": self.player, "round": self.game.round, "playouts": playouts}
        return about | {"seed": self.seed, "bots": self.bots}


def advice_findings(
    asked: Asked, result: Race, bid: dict[str, Any] | None, looks_ahead: bool, finals: Values | None
) -> Findings:
    """`finals` are the player's worths in whole games, in which his bot chose the first action."""
    ranking, seat = result.ranking(), asked.game.acting or 0
    own = (ranking if finals is None else result.candidates)[0].worths
    worth = amount(own if finals is None else finals)
    actions: list[dict[str, Any]] = [
        _measured(result, ranking[0], each, _LEAST_GAP * looks_ahead)
        | {"worth": _beside(worth, own, each.worths)}
        | asked.marks(each.action)
        for each in ranking
    ]
    clear = all(action["standing"] != _TOO_CLOSE for action in actions[1:])
    actions[0]["standing"] = "best" if clear else "leads"
    for place, (action, candidate) in enumerate(zip(actions, ranking, strict=True)):
        action["reason"] = None
        if len(ranking) > 1 and (place < _EXPLAINED or action["tried"] or action["played"]):
            other = ranking[0 if place else 1]
            assert candidate.results
            assert other.results
            action["reason"] = reason(
                asked.player, seat, candidate.results, other.results, other.action
            )
    rows = [
        [
            asked.label(action["action"]),
            Shown(action["win"], chance),
            Shown(action["win_difference"], points) if place else None,
            average(action["worth"]),
            action["playouts"],
            action["standing"],
        ]
        for place, action in enumerate(actions)
    ]
    columns = ["Action", "Chance to win", "Against first, points", "Average final worth"]
    note = (
        "Each action is set against the first on the same random numbers. Those intervals allow "
        "for luck, and not for what the bot misjudges, so “worse” takes more than one below 0. "
        "A ± is the error of an average; single games end much further apart."
    )
    verdict = _verdict(actions)
    reasons = [f"{asked.label(a['action'])}: {a['reason']}" for a in actions if a["reason"]]
    described = basis(result.playouts, bots_in_words(asked.bots), asked.seed, "playout")
    ahead = " Each playout looks a round or two ahead, and the network judges the rest."
    return Findings(
        asked.game.prompt(),
        [verdict, *([limit_in_words(bid)] if bid else []), *[""] * bool(reasons), *reasons],
        described + ahead * looks_ahead,
        [Sheet("advice", f"Advice for {asked.player}", [*columns, "Playouts", ""], rows, note)],
        asked.data(result.playouts)
        | {"clear": clear, "verdict": verdict, "actions": actions, "bid": bid},
    )


def unplayed_findings(asked: Asked, actions: Sequence[str], seconds: float) -> Findings:
    """The answer when time ran out before every action had been played out twice."""
    verdict = (
        f"Games from here take too long to compare the actions in {seconds:g} s. The bot itself "
        f"would play “{actions[0]}”. For figures, allow more --seconds, or give --playouts."
    )
    figures = dict.fromkeys(("win", "worth", "win_difference", "score_difference"), UNKNOWN)
    unplayed = {"playouts": 0, "standing": _UNPLAYED, "reason": None}
    entries = [{"action": each, **figures, **unplayed, **asked.marks(each)} for each in actions]
    rows = [[asked.label(action), _UNPLAYED] for action in actions]
    who = bots_in_words(asked.bots)
    return Findings(
        asked.game.prompt(),
        [verdict],
        f"Too few playouts by {who} ended in time, so the list is not a ranking.",
        [Sheet("advice", f"Actions for {asked.player}", ["Action", ""], rows)],
        asked.data(0) | {"clear": False, "verdict": verdict, "actions": entries, "bid": None},
    )


def _measured(result: Race, first: Candidate, candidate: Candidate, least: float) -> dict[str, Any]:
    """One action's figures, and no stronger a word for it than they bear out."""
    gap = exactly(0.0) if candidate is first else mean(result.score_gaps(candidate, first))
    is_worse = result.clearly_better(first, candidate) and gap.scaled(1, least).sign < 0
    win = _beside(stated_chance(first.chances), first.chances, candidate.chances)
    return {
        "action": candidate.action,
        "win": win.within(0.001, 0.999),
        "win_difference": gap,
        "score_difference": gap,
        "playouts": len(candidate.wins),
        "standing": _WORSE if is_worse else _TOO_CLOSE,
    }


def _beside(base: Estimate, theirs: Values, own: Values) -> Estimate:
    """Another action's figure, moved by the paired difference. So an action that was dropped after
    a few lucky playouts does not look better than those above it."""
    count = min(len(theirs), len(own))
    gap = mean(own[:count] - theirs[:count])
    value, reach = (base.value or 0) + (gap.value or 0), math.hypot(base.reach, gap.reach)
    return Estimate(value, value - reach, value + reach).within(0.0, math.inf)


def _verdict(actions: Sequence[dict[str, Any]]) -> str:
    def named(some: Sequence[dict[str, Any]]) -> str:
        words = series(f"“{action['action']}”" for action in some)
        return words if len(some) <= 3 else f"{len(some)} of the others"

    first, others = named(actions[:1]), actions[1:]
    if not others:
        return f"Only one action was worth playing out: {first}. Add others with --try."
    if level := [action for action in others if action["standing"] == _TOO_CLOSE]:
        return f"{first} leads, but these playouts cannot tell it from {named(level)}."
    return f"{first} is the best of the {len(actions)} actions tried."
