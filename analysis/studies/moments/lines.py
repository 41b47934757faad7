"""A turn and the play that most likely follows it, in the log's words."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from analysis.studies.statistics import UNKNOWN, Estimate
from sim.events import Event
from sim.experiments.bot_turns import BotTurns
from sim.game import Decision, Game
from sim.turns import Actions, after
from sim.wording import dollars, series

_TURNS, _EVENTS = 14, 8  # that follow
_QUIET = ("pass", "skip", "turn", "income", "price", "note")  # kinds of event
_DETAILS = re.compile(
    r": (\$|\d+-train|diesel).*"  # who is paid, and the routes
    r"|, (\$[\d.,]+ a share|which costs |and buys the president).*"
    r"|(?<!\bSt)\.( .*)?$"  # further sentences
)


class Line(NamedTuple):
    turn: Actions
    words: str
    following: Actions = ()
    log: Sequence[str] = ()  # of what follows
    win: Estimate = UNKNOWN  # the player's chance after it


def turn_in_words(game: Game, turn: Actions) -> str:
    """As in "sells 40% of FW for $400 and starts IC at a par of $100"."""
    if game.contest and turn == ("pass",):
        low = next((each.prices[0] for each in game.legal_actions() if each.prices), None)
        return f"lets {game.contest} go" + f" rather than bid {dollars(low or 0)}" * bool(low)
    decision = game.decision
    assert decision
    events = [event for event in game.events_of(turn) if event.player == decision.player]
    deeds = [_deed(event, decision) for event in events if event.kind not in _QUIET]
    if not deeds and events:
        nothing = {"track": "builds nothing", "trains": "buys no train"}
        return nothing.get(decision.step) or _deed(events[0], decision)
    if not deeds or (len(deeds) > 1 and any(", " in deed for deed in deeds)):
        return "; ".join(deeds or turn)
    return series(deeds)


def _deed(event: Event, decision: Decision) -> str:
    """Without its subject, or the details that follow it."""
    text, player = _DETAILS.sub("", event.text), " ".join(decision.player.split())
    if decision.corporation and text.startswith(f"{player} sells "):
        return f"has its president sell {text.removeprefix(f'{player} sells ')}"
    if text.startswith(f"{player} "):
        return text.removeprefix(f"{player} ")
    subject, verb, rest = text.split(" ", 2)
    if decision.corporation:
        return f"{verb} {rest}"
    return f"has {subject} {verb.removesuffix('s')} {rest}"  # as in a stock turn


def likely_line(
    bots: BotTurns, start: Game, turn: Actions, win: Estimate, plan: Actions = ()
) -> Line:
    """`plan` is how it goes on before the bots take over."""
    game = after(start, turn)
    following, turns = plan, bots.following(after(game, plan))
    count = itertools.count(1)
    for before, actions in turns:
        following += actions
        if not before.contest and next(count) == _TURNS:
            break
    events = [e for e in game.events_of(following) if e.kind not in (*_QUIET, "bid")][:_EVENTS]
    log = [re.sub(r"(?<=\d): .*", ".", e.text) if e.kind == "run" else e.text for e in events]
    length = events[-1].action if events else 0
    return Line(turn, turn_in_words(start, turn), following[:length], log, win)
