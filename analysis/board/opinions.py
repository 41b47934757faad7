"""Asking the bots, with the seed and the bots that the commands take by default.

It is slow to import, so the board does that only when it is first needed.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from analysis.board.timeline import Timeline
from analysis.studies.decisions.cards import ShownReview
from analysis.studies.decisions.page import shown_review
from analysis.studies.decisions.reviewing import weigh_record
from analysis.studies.findings import Findings, Shown, chance
from analysis.studies.moments.advice import weigh_actions
from analysis.studies.moments.advice_findings import Asked
from analysis.studies.moments.bid_limits import limit_in_words
from analysis.studies.moments.lines import turn_in_words
from sim.experiments.batches import Scenario
from sim.experiments.workers import ThisProcess
from sim.game import Game
from sim.title import find_title
from sim.turns import Actions


def _table(game: Game) -> tuple[Scenario, tuple[str, ...]]:
    title = find_title(game.setup.title)
    return Scenario(title, game.setup, 1), (title.styles[0],) * game.setup.players


def find_review(
    timeline: Timeline, progress: Callable[[str, int, int], None], done: dict[str, Any]
) -> ShownReview:
    (scenario, bots), workers = _table(timeline.steps[0].game), ThisProcess()
    workers.prepare([scenario])
    document, last = timeline.document, timeline.steps[-1].number
    return shown_review(weigh_record(workers, scenario, bots, document, last, None, progress, done))


def find_advice(
    game: Game,
    played: Actions | None,
    ideas: Sequence[Actions],
    seconds: float,
    tick: Callable[[], None],
) -> Findings:
    scenario, bots = _table(game)
    asked = Asked(game.copy(), bots, scenario.seed, ideas, played)
    return weigh_actions(ThisProcess(), scenario, asked, seconds, None, tick)


def verdict(advice: Findings) -> str:
    """What the list of turns does not say by itself."""
    if not advice.data["playouts"]:
        return "There was too little time to compare the turns. The first is the bot's own choice."
    return limit_in_words(bid) if (bid := advice.data["bid"]) else ""


def figures(entry: dict[str, Any]) -> str:
    """Of one of the advice's turns."""
    win = Shown(entry["win"], partial(chance, digits=0))
    marks = ["played"] * entry["played"] + ["yours"] * entry["tried"]
    return ", ".join(
        [f"{win} to win"] * (entry["win"][0] is not None) + [entry["standing"], *marks]
    )


def reason(game: Game, entry: dict[str, Any]) -> str:
    other = entry["against"]
    return f"Against “{turn_in_words(game, other)}”: {entry['reason']}" if other else ""
