"""The chances through a whole record, from short playouts that end at the network."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from analysis.output import charts
from analysis.studies.moments.estimate import Estimator, stated_chance
from analysis.studies.statistics import Estimate, amount, exactly, mean
from sim.errors import InputError
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.playout_results import PlayoutResults, Values
from sim.experiments.workers import Task, Workers
from sim.files.documents import Document
from sim.game import Game
from sim.loading import open_recording
from sim.trials import Trial

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_POINTS = 40
_PLAYOUTS = 24
_GLANCES = 150  # moments at which the network is asked, to find where the chances moved
_SUSPECTS, _SWINGS = 6, 3
_LEAST_SWING = 0.03


class Moment(NamedTuple):
    """A game after an action. The start has the number 0."""

    action: int
    game: Game
    player: str = ""  # who took it
    words: str = ""


def record_moments(document: Document, last: float = math.inf) -> list[Moment]:
    """Up to the action with that number, so that an illegal one after it spoils nothing."""
    recording = open_recording(document)
    if not recording.numbers:
        cause = "--timeline needs a record of actions, and this is one state"
        raise InputError(f"{document.name}: {cause}")
    moments = [Moment(0, recording.game.copy())]
    for played in map(recording.logged, range(sum(n <= last for n in recording.numbers))):
        player = played.decision.player if played.decision else ""
        words = played.words + f" (automatic: {played.automatic_words})" * bool(played.automatic)
        moments.append(Moment(played.number, recording.game.packed()(), player, words))
    return moments


def round_starts(moments: Sequence[Moment]) -> list[Moment]:
    """With the last moment, and thinned to at most MAX_POINTS."""
    starts = [moments[0]]
    for moment in moments[1:]:
        if moment.game.round != starts[-1].game.round or moment is moments[-1]:
            starts.append(moment)
    kept = np.linspace(0, len(starts) - 1, min(len(starts), MAX_POINTS)).round()
    return [starts[int(index)] for index in kept]


def player_odds(names: Sequence[str], chances: Values, worths: Values) -> list[dict[str, Any]]:
    spreads = np.quantile(worths, [0.5, 0.05, 0.95], axis=0, method="nearest").astype(int)
    return [
        {
            "name": name,
            "win": stated_chance(chances[:, seat]),
            "worth": amount(worths[:, seat]),
            "worth_spread": Estimate(*spreads[:, seat].tolist()),
        }
        for seat, name in enumerate(names)
    ]


def final_result(names: Sequence[str], worths: Sequence[int]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "win": exactly((worth == max(worths)) / worths.count(max(worths))),
            "worth": exactly(worth),
            "worth_spread": exactly(worth),
        }
        for name, worth in zip(names, worths, strict=True)
    ]


def chart_point(estimator: Estimator) -> dict[str, Any]:
    game = estimator.game
    if game.is_over:
        players = final_result(game.players, game.worths())
    else:
        (results,) = estimator.measure([()], _PLAYOUTS)
        players = player_odds(game.players, results.chances, results.worths)
    playouts = estimator.playouts.played
    return {"round": game.round, "games": 0, "playouts": playouts, "players": players}


def _measured(estimator: Estimator) -> Values:
    return estimator.measure([()], _PLAYOUTS)[0].chances


def _glanced(estimator: Estimator) -> Values:
    """The network's own word, once the turn is over."""
    scenario = replace(estimator.scenario, horizon=0)
    tables = play_trials(scenario, [Trial(0, 0, estimator.bot.bots)], False)
    return np.asarray(PlayoutResults.of(tables, scenario.title.error_model).chances[0])


def _asked(ask: Callable[[Estimator], Any], *about: Any) -> Any:
    return ask(Estimator(*about))


class Timeline:
    """`scenario` holds the learned `bots`, and the workers are prepared for it."""

    def __init__(self, workers: Workers, scenario: Scenario, bots: tuple[str, ...]) -> None:
        self.workers, self.scenario, self.bots = workers, scenario, bots

    def _each(self, ask: Callable[[Estimator], Any], moments: Sequence[Moment]) -> list[Any]:
        calls = (partial(_asked, ask, self.scenario, self.bots, each.game) for each in moments)
        return list(self.workers.in_order(Task([n], call) for n, call in enumerate(calls, 1)))

    def points(self, moments: Sequence[Moment]) -> list[dict[str, Any]]:
        points = self._each(chart_point, moments)
        return [{"action": e.action, **point} for e, point in zip(moments, points, strict=True)]

    def swings(self, moments: Sequence[Moment]) -> list[dict[str, Any]]:
        """The actions that moved the chances most, in the order played.

        A glance at every few actions finds the stretches, and halving finds the action in each.
        Only a swing that paired playouts then confirm is kept.
        """
        moments = [moment for moment in moments if not moment.game.is_over]
        if len(moments) < 2:
            return []
        places = np.unique(np.linspace(0, len(moments) - 1, _GLANCES).round().astype(int)).tolist()
        seen = dict(zip(places, self._glances(moments, places), strict=True))

        def size(span: tuple[int, int]) -> float:
            return float(np.abs(seen[span[1]] - seen[span[0]]).max())

        spans = sorted(itertools.pairwise(places), key=size)[-_SUSPECTS:]
        while middles := [(a + b) // 2 for a, b in spans if b - a > 1]:
            seen |= dict(zip(middles, self._glances(moments, middles), strict=True))
            spans = [
                max((a, (a + b) // 2), ((a + b) // 2, b), key=size) if b - a > 1 else (a, b)
                for a, b in spans
            ]
        ends = [moments[place] for span in spans for place in span]
        chances = np.array(self._each(_measured, ends))
        found = []
        for (_, place), gaps in zip(spans, chances[1::2] - chances[::2], strict=True):
            seat, moment = int(np.abs(gaps.mean(axis=0)).argmax()), moments[place]
            if mean(gaps[:, seat], gaps.shape[1]).sign and abs(gaps[:, seat].mean()) > _LEAST_SWING:
                found.append(
                    {
                        "action": moment.action,
                        "round": moments[place - 1].game.round,
                        "player": moment.player,
                        "played": moment.words,
                        "whose": moment.game.players[seat],
                        "change": mean(gaps[:, seat]),
                    }
                )
        found.sort(key=lambda swing: -abs(swing["change"].value))
        return sorted(found[:_SWINGS], key=lambda swing: swing["action"])

    def _glances(self, moments: Sequence[Moment], places: Sequence[int]) -> Values:
        return np.array(self._each(_glanced, [moments[place] for place in places]))


def timeline_figure(
    timeline: Sequence[dict[str, Any]], marks: Sequence[tuple[int, str, str]] = ()
) -> "Figure":
    """Each mark is an action's number, the player on whose line it goes, and a short label."""
    names = [player["name"] for player in timeline[0]["players"]]
    wins = 100 * np.array([[player["win"] for player in point["players"]] for point in timeline])
    series = {
        name: charts.Band(range(len(wins)), *wins[:, seat].T) for seat, name in enumerate(names)
    }
    actions = [point["action"] for point in timeline]
    spots = [
        charts.Spot(name, float(np.interp(action, actions, range(len(actions)))), label)
        for action, name, label in marks
    ]
    rounds = dict(enumerate(point["round"] for point in timeline))
    across = f"{max(point['games'] for point in timeline):,} games by bots from each point"
    if playouts := max(point.get("playouts", 0) for point in timeline):
        across = f"{playouts:,} short playouts by bots from each point"
    across += "\nA dot's number is that of an action" * bool(marks)
    return charts.bands(series, across, "Chance to win, % (95% band)", rounds, spots)
