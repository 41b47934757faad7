"""What the rules alone show a corporation to have missed: a run, a build, a connection."""

from collections.abc import Iterator
from typing import cast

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
from sim.turns import Turn, after

_SECONDS = 2.0  # for one turn's builds. What is found by then is still a build that paid more.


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
    state = game.state
    if current_step(state) == TRACK_STEP and train_count(state.layout, operating(state)):
        load_kernels(game.board, state, MEMORY.scratch)
        revenues = RevenueFinder(game.board, _SECONDS)
        try:
            for kind, revenue, words, actions in _builds(game, played, revenues):
                yield ExactLoss(*where, kind, revenue, words, actions)
        except SearchStopped:
            pass
        if revenues.interrupted:
            raise KeyboardInterrupt


def _builds(
    game: Game1870, played: Game1870, revenues: RevenueFinder
) -> Iterator[tuple[str, int, str, tuple[str, ...]]]:
    board, corporation, layout = game.board, operating(game.state), played.state.layout
    name, charter = CORPORATIONS[corporation], board.charters[corporation]
    turn = turn_in_game(position_of(game), game.state, corporation)
    ran = find_run(board, layout, corporation).revenue
    builds, _ = find_builds(turn, MEMORY.scratch, revenues, BUILDS_SHOWN)
    spelled = [tuple(spell(move, ()) for move in build.moves) for build in builds]
    if builds and builds[0].moves and (best := builds[0]).revenue > ran:
        words = f"“{', '.join(spelled[0])}”, at a cost of ${best.cost}, would have let the {name} "
        yield "build", best.revenue - ran, f"{words}run for ${best.revenue}, not ${ran}", spelled[0]
    find_reach(board, layout, MEMORY.scratch.spare, corporation, charter.home, NONE)
    if reaches_stop(board, layout, MEMORY.scratch.spare, charter.destination):
        return
    for build, actions in zip(builds, spelled, strict=True):
        play_build(board, built := turn.state.copy(), build.moves)
        if pays := connection_revenue(board, built, revenues):
            words = f"“{', '.join(actions)}” would have given the {name} its connection run"
            yield "connection", pays, words, actions
            return
