"""What the rules alone show a corporation to have missed: a run, a build, a connection."""

import itertools
from collections.abc import Iterator, Sequence

from analysis.game1870.review import review_runs
from analysis.game1870.run.builds import best_builds
from analysis.games.run_question import RunQuestion
from analysis.titles import ExactLoss
from sim.game1870.components import CORPORATIONS
from sim.game1870.files.loading import position_of
from sim.game1870.game import Game1870
from sim.game1870.state import OPERATING_ROUND, TRACK_STEP, current_step, operating

_SECONDS = 2.0  # for one turn's builds. What is found by then is still a build that paid more.


def exact_losses(moments: Sequence[tuple[int, Game1870]], last: Game1870) -> Iterator[ExactLoss]:
    """`moments` are the states before each action, with its number; `last` is after them all."""
    runs = review_runs(last).runs
    for run in runs:
        if run.missed > 0:
            words = f"the {run.runner} ran for ${run.priced}, and the best was ${run.best.revenue}"
            yield ExactLoss(run.action, run.round, run.president, "run", run.missed, words)
    turns = [next(group) for key, group in itertools.groupby(moments, _turn) if key]
    for (action, game), later in itertools.zip_longest(turns, turns[1:]):
        state = game.state
        if current_step(state) != TRACK_STEP or state.turn.lays:
            continue
        name, president = CORPORATIONS[operating(state)], game.players[game.acting or 0]
        own = [
            r for r in runs if (r.round, r.corporation) == (game.round, name) and not r.connection
        ]
        if not own:
            continue
        question = RunQuestion(time_limit=_SECONDS)
        found = best_builds(question, position_of(game), game, operating(state))
        if found.interrupted:
            raise KeyboardInterrupt
        best, where = found.builds[0], (action, game.round, president)
        if (gain := best.build.revenue - own[0].best.revenue) > 0:
            words = f"“{best.text}”, at a cost of ${best.build.cost}, would have let the {name} "
            words += f"run for ${best.build.revenue}, not ${own[0].best.revenue}"
            yield ExactLoss(*where, "build", gain, words)
        if later and not _has_connected(later[1], operating(state)):
            for each in found.builds:
                if each.connection and (pays := each.connection.revenue):
                    words = f"“{each.text}” would have given the {name} its connection run"
                    yield ExactLoss(*where, "connection", pays, words)
                    break


def _turn(moment: tuple[int, Game1870]) -> tuple[int, int] | None:
    state = moment[1].state
    if state.round != OPERATING_ROUND or state.order_index >= state.order_length:
        return None
    return state.operating_rounds, operating(state)


def _has_connected(game: Game1870, corporation: int) -> bool:
    state = game.state
    waiting = state.connecting.tolist()[: state.connecting_count]
    return bool(state.corporations[corporation].connected) or corporation in waiting
