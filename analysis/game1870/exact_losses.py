"""What the rules alone show a corporation to have missed: a run, a build, a connection."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple, cast

from analysis.game1870.run.builds import BUILDS_SHOWN
from analysis.titles import ExactLoss
from sim.game1870.best_build.choices import load_kernels
from sim.game1870.best_build.connection_run import connection_revenue
from sim.game1870.best_build.revenues import RevenueFinder, SearchStopped
from sim.game1870.best_build.search import find_builds, play_build
from sim.game1870.best_build.turn import turn_in_game
from sim.game1870.components import CORPORATIONS, NONE
from sim.game1870.files.loading import position_of
from sim.game1870.game import Game1870
from sim.game1870.map.best_run import find_run
from sim.game1870.map.layout import train_count
from sim.game1870.memory import MEMORY
from sim.game1870.notation.actions import spell, spell_run
from sim.game1870.rules.operating.reach import find_reach, reaches_stop
from sim.game1870.state import TRACK_STEP, current_step, operating
from sim.turns import Actions, Turn, after

_SECONDS = 2.0  # for one turn's builds. What is found by then is still a build that paid more.


class RichBuild(NamedTuple):
    actions: Actions
    cost: int
    revenue: int  # of the connection run, if it `connects`
    connects: bool


def exact_losses(turn: Turn) -> Iterator[ExactLoss]:
    game = cast(Game1870, turn.game)
    played, where = (
        cast(Game1870, after(game, turn.actions)),
        (turn.action, turn.round, turn.player),
    )
    for run in played.runs:
        best = find_run(game.board, run.layout, run.corporation, connection=run.connection)
        if (missed := best.revenue - run.priced) > 0:
            runner = CORPORATIONS[run.corporation] + " (connection)" * run.connection
            words = f"the {runner} ran for ${run.priced}, and the best was ${best.revenue}"
            yield ExactLoss(*where, "run", missed, words, (*turn.actions[:-1], spell_run(best)))
    if not (builds := richest_builds(game)):
        return
    layout, corporation = played.state.layout, operating(game.state)
    name, charter = CORPORATIONS[corporation], game.board.charters[corporation]
    for build in builds:
        if build.connects:
            find_reach(game.board, layout, MEMORY.scratch.spare, corporation, charter.home, NONE)
            if not reaches_stop(game.board, layout, MEMORY.scratch.spare, charter.destination):
                words = f"another build would have given the {name} its connection run"
                yield ExactLoss(*where, "connection", build.revenue, words, build.actions)
        elif build.revenue > (ran := find_run(game.board, layout, corporation).revenue):
            words = f"another build, at a cost of ${build.cost}, would have let the {name} run for "
            words += f"${build.revenue}, not ${ran}"
            yield ExactLoss(*where, "build", build.revenue - ran, words, build.actions)


def richest_builds(game: Game1870) -> list[RichBuild]:
    """The one with the best run, and the best that connects, where there are such."""
    board, state, found = game.board, game.state, []
    if current_step(state) != TRACK_STEP or not train_count(state.layout, operating(state)):
        return []
    load_kernels(board, state, MEMORY.scratch)
    revenues = RevenueFinder(board, _SECONDS)
    turn = turn_in_game(position_of(game), state, operating(state))
    builds, _ = find_builds(turn, MEMORY.scratch, revenues, BUILDS_SHOWN)
    with contextlib.suppress(SearchStopped):
        for build in (each for each in builds if each.moves):
            actions = tuple(spell(move, ()) for move in build.moves)
            if build is builds[0]:
                found.append(RichBuild(actions, build.cost, build.revenue, connects=False))
            play_build(board, built := turn.state.copy(), build.moves)
            if pays := connection_revenue(board, built, revenues):
                found.append(RichBuild(actions, build.cost, pays, connects=True))
                break
    if revenues.interrupted:
        raise KeyboardInterrupt
    return found
