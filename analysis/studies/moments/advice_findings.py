"""What a race of turns found, in words and in a table."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from analysis.studies.findings import (
    Findings,
    Sheet,
    Shown,
    average,
    bots_in_words,
    chance,
    counted,
    points,
)
from analysis.studies.moments.bid_limits import limit_in_words
from analysis.studies.moments.estimate import Estimator, players_in_words, stated_chance
from analysis.studies.moments.lines import likely_line, turn_in_words
from analysis.studies.moments.reasons import exact_reasons, reasons
from analysis.studies.statistics import UNKNOWN, Estimate, mean, weighted_sum
from sim.experiments.playout_results import Values
from sim.experiments.playouts import Race
from sim.game import Game
from sim.turns import Actions
from sim.wording import series

_EXPLAINED = 3  # of the best turns; and always the one played, and the user's own
_LEAST_GAP = 0.005  # of chance to win; the network cannot be trusted with a finer one
_WIDEST = 0.35  # reach of an interval that still says something
_TOO_CLOSE, _WORSE, _UNPLAYED = "too close to tell", "worse", "not played out"
_MORE = "Add your own turns with --try, and think longer with --seconds or --playouts."


class Asked(NamedTuple):
    game: Game
    bots: tuple[str, ...]
    seed: int
    ideas: Sequence[Actions] = ()
    played: Actions | None = None  # in the record

    @property
    def player(self) -> str:
        return self.game.players[self.game.acting or 0]

    def entry(self, turn: Actions) -> dict[str, Any]:
        """As JSON, before any playout."""
        about = {"action": turn[0], "turn": turn, "words": turn_in_words(self.game, turn)}
        figures = dict.fromkeys(("win", "worth", "win_difference", "score_difference"), UNKNOWN)
        unplayed = {
            "playouts": 0,
            "standing": _UNPLAYED,
            "reason": None,
            "against": None,
            "following": [],
            "log": [],
        }
        marks = {"tried": turn in self.ideas, "played": turn == self.played}
        return about | figures | unplayed | marks

    def label(self, turn: Actions) -> str:
        return typed(turn) + " (played)" * (turn == self.played) + " (yours)" * (turn in self.ideas)

    def shown(self, turns: Sequence[Actions]) -> list[Actions]:
        """The first that each action begins, and all that were asked about."""
        firsts = {turn[0]: turn for turn in reversed(turns)}.values()
        return [turn for turn in turns if turn in (*firsts, *self.ideas, self.played)]

    def data(self, playouts: int) -> dict[str, Any]:
        about = {"player": self.player, "round": self.game.round, "playouts": playouts}
        return about | {"seed": self.seed, "bots": self.bots}


def typed(turn: Actions) -> str:
    return "; ".join(turn)


def advice_findings(
    asked: Asked,
    estimator: Estimator,
    result: Race,
    playouts: int,
    bid: dict[str, Any] | None,
    finals: Values | None,
) -> Findings:
    """`finals` are the player's worths in whole games after the first turn."""
    turns, least = asked.shown(result.ranking()), _LEAST_GAP * estimator.looks_ahead
    actions = [asked.entry(turn) | _measured(result, turn, finals, least) for turn in turns]
    clear = all(action["standing"] == _WORSE for action in actions[1:])
    actions[0]["standing"] = "best" if clear else "leads"
    explained = list[str]()
    for place, (turn, action) in enumerate(zip(turns, actions, strict=True)):
        if estimator.looks_ahead and (place < _EXPLAINED or action["tried"] or action["played"]):
            bots = estimator.bots_of(result.answers.get(turn, estimator.playouts.lineups)[0])
            line = likely_line(bots, asked.game, turn, action["win"])
            action |= {"following": line.following, "log": line.log}
            if len(turns) > 1:
                other, said = _reasons(asked, result, turns, turn)
                action["against"], action["reason"] = other, " ".join(said)
            explained += _explanation(asked, action, is_first=not place)
    rows = [
        [
            asked.label(action["turn"]),
            Shown(action["win"], chance),
            Shown(action["win_difference"], points) if place else None,
            average(action["worth"]),
            action["playouts"],
            action["standing"],
        ]
        for place, action in enumerate(actions)
    ]
    columns = ["Turn", "Chance to win", "Against first, points", "Average final worth"]
    note = (
        "Each turn is set against the first on the same random numbers. Those intervals allow "
        "for luck, and not for what the bot misjudges, so “worse” takes more than one below 0. "
        f"A ± is the error of an average; single games end much further apart. {_MORE}"
    )
    verdict, who = _verdict(actions), players_in_words(estimator.scenario.title, asked.bots)
    described = f"From {counted(playouts, 'playout')} by {who}, seed {asked.seed}. Brackets hold "
    described += "95% intervals. People may play otherwise."
    ahead = " Each playout looks a few rounds ahead, and the network judges the rest."
    return Findings(
        asked.game.prompt(),
        [verdict, *([limit_in_words(bid)] if bid else []), *explained],
        described + ahead * estimator.looks_ahead,
        [Sheet("advice", f"Advice for {asked.player}", [*columns, "Playouts", ""], rows, note)],
        asked.data(playouts) | {"clear": clear, "verdict": verdict, "actions": actions, "bid": bid},
    )


def unplayed_findings(asked: Asked, turns: Sequence[Actions]) -> Findings:
    """The answer when the time or the playouts ran out before a ranking."""
    actions = [asked.entry(turn) for turn in asked.shown(turns)]
    verdict = (
        "There was too little time to compare the turns, so this is the bot's own choice: "
        f"“{typed(turns[0])}”."
    )
    rows = [[asked.label(action["turn"]), _UNPLAYED] for action in actions]
    return Findings(
        asked.game.prompt(),
        [verdict],
        f"Too few playouts by {bots_in_words(asked.bots)} ended, so the list is not a ranking.",
        [Sheet("advice", f"Turns for {asked.player}", ["Turn", ""], rows, _MORE)],
        asked.data(0) | {"clear": False, "verdict": verdict, "actions": actions, "bid": None},
    )


def _measured(result: Race, turn: Actions, finals: Values | None, least: float) -> dict[str, Any]:
    """One turn's figures, and no stronger a word for it than they bear out."""
    own, first, seat = result.results[turn], result.results[result.leader], result.seat
    gap, worths = mean(result.gaps(turn)), first.worths[:, seat]
    is_worse = result.hope(turn) < 0 and gap.scaled(1, least).sign < 0
    found = {"playouts": len(own), "standing": _WORSE if is_worse else _TOO_CLOSE}
    win = _moved(stated_chance(first.chances[:, seat]), gap).within(0.001, 0.999)
    if win.reach > _WIDEST and not is_worse:
        return found
    poorer = mean(own.worths[:, seat] - worths[: len(own)])
    return found | {
        "win": win,
        "worth": _moved(mean(worths if finals is None else finals), poorer).within(0.0, math.inf),
        "win_difference": gap,
        "score_difference": gap,
    }


def _moved(first: Estimate, gap: Estimate) -> Estimate:
    """The first turn's figure, moved by the paired difference. So a turn that had a few lucky
    playouts does not look better than those above it."""
    return weighted_sum((first, gap), (1, 1)) if gap.reach else first.scaled(1, gap.value or 0)


def _reasons(
    asked: Asked, result: Race, turns: Sequence[Actions], turn: Actions
) -> tuple[Actions, list[str]]:
    """Another turn, and what speaks for this one against it. The first is set against the nearest
    from which the rules alone set it apart, the one played before all."""
    game, others = asked.game, [each for each in turns if each != turn]
    if turn != result.leader:
        said = exact_reasons(game, turn, result.leader) or ["Nothing in particular speaks for it."]
        return result.leader, said
    others.sort(key=lambda each: each != asked.played)
    other = next((each for each in others if exact_reasons(game, turn, each)), others[0])
    return other, reasons(game, turn, other, result.results[turn], result.results[other])


def _explanation(asked: Asked, action: dict[str, Any], is_first: bool) -> Iterator[str]:
    yield ""
    yield f"{asked.label(action['turn'])}: {action['words']}."
    if action["reason"]:
        yield f"  Against “{typed(action['against'])}”: {action['reason']}"
    if action["log"] and (is_first or action["played"]):
        yield "  Most likely next:"
        yield from (f"    {sentence}" for sentence in action["log"])


def _verdict(actions: Sequence[dict[str, Any]]) -> str:
    def named(some: Sequence[dict[str, Any]]) -> str:
        words = series(f"“{typed(action['turn'])}”" for action in some)
        return words if len(some) <= 3 else f"{len(some)} of the others"

    first, others = named(actions[:1]), actions[1:]
    if not others:
        return f"Only one turn was worth playing out: {first}."
    if level := [action for action in others if action["standing"] == _TOO_CLOSE]:
        return f"{first} leads, but these playouts cannot tell it from {named(level)}."
    return f"{first} is the best of the {len(actions)} turns tried."
