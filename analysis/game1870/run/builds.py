"""The answers that need a corporation's turn: its builds, its connection, the trains on sale."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from analysis.game1870.run.build_answer import BuildAnswer, ListedBuild, RivalRun
from analysis.game1870.run.run_answer import ConnectionRun, RunAnswer
from analysis.game1870.run.train_answer import TrainsAnswer
from analysis.games.run_question import RunQuestion
from routes.search.solving import never
from sim.errors import Argument, InputError
from sim.game1870.best_build.choices import load_kernels
from sim.game1870.best_build.connection import is_due, plan_connection
from sim.game1870.best_build.connection_run import connection_revenue
from sim.game1870.best_build.purchases import rank_purchases
from sim.game1870.best_build.revenues import RevenueFinder, SearchStopped
from sim.game1870.best_build.search import Build, find_builds, play_build, revenue_ceiling
from sim.game1870.best_build.turn import BuildingTurn, turn_in_game, turn_on_position
from sim.game1870.components import CORPORATION_COUNT
from sim.game1870.files.position_file import Position
from sim.game1870.map.best_run import find_run
from sim.game1870.map.layout import Layout, train_count
from sim.game1870.map.pricing import PricedRun
from sim.game1870.memory import MEMORY

if TYPE_CHECKING:
    from sim.game1870.game import Game1870

BUILDS_SHOWN = 5


def best_builds(
    question: RunQuestion,
    position: Position,
    game: "Game1870 | None",
    corporation: int,
    cancelled: Callable[[], bool] = never,
) -> BuildAnswer:
    """`position` is the game's, or a bare one, with the question's what-ifs already on it."""
    turn = _turn(question, position, game, corporation)
    board, scratch = turn.board, MEMORY.scratch
    load_kernels(board, turn.state, scratch)
    revenues = RevenueFinder(board, question.time_limit, cancelled)
    started = time.perf_counter()
    unbuilt = _run(revenues, turn.state.layout, corporation)
    builds, complete = list[Build](), False
    if unbuilt.optimal:
        builds, complete = find_builds(turn, scratch, revenues, BUILDS_SHOWN)
    seconds = time.perf_counter() - started
    listed = [_weigh(turn, build, revenues) for build in builds or [Build(unbuilt.revenue, 0, ())]]
    best = listed[0]
    # A listed build's revenue is proven, so finding its routes again takes no longer than that did.
    run = unbuilt
    if best.build.moves:
        run = find_run(board, best.state.layout, corporation, cancelled=cancelled)
        if not run.optimal:
            raise KeyboardInterrupt
    bound = run.revenue if complete else revenue_ceiling(board, turn.state.layout, corporation)
    run = replace(run, optimal=complete, bound=bound, seconds=seconds)
    answer = _run_answer(question, position, game, turn, best.state.layout, run)
    purchases = rank_purchases(board, best.state, revenues)
    return BuildAnswer(
        run=answer,
        turn=turn,
        unbuilt=unbuilt.revenue,
        builds=listed,
        connection=plan_connection(turn, scratch, revenues.must_stop),
        trains=TrainsAnswer(answer, purchases, is_proven=unbuilt.optimal),
        interrupted=revenues.interrupted,
    )


def trains_on_sale(
    question: RunQuestion,
    position: Position,
    game: "Game1870 | None",
    corporation: int,
    cancelled: Callable[[], bool] = never,
) -> TrainsAnswer:
    """The run on the map as it is, and what each train on sale would add to it."""
    turn = _turn(question, position, game, corporation)
    revenues = RevenueFinder(turn.board, question.time_limit, cancelled)
    run = _run(revenues, turn.state.layout, corporation)
    return TrainsAnswer(
        run=_run_answer(question, position, game, turn, turn.state.layout, run),
        purchases=rank_purchases(turn.board, turn.state, revenues),
        interrupted=revenues.interrupted,
        is_proven=run.optimal,
    )


def connection_after(
    question: RunQuestion,
    position: Position,
    game: "Game1870 | None",
    corporation: int,
    cancelled: Callable[[], bool],
) -> tuple[ConnectionRun | None, bool]:
    """The connection run that is due on this map, if one is; and whether Ctrl-C came."""
    try:
        turn = _whole_turn(position, game, corporation)
    except InputError:  # it has no turn, so no connection run
        return None, False
    revenues = RevenueFinder(turn.board, question.time_limit, cancelled)
    return _connection_run(turn, revenues), revenues.interrupted


def _connection_run(turn: BuildingTurn, revenues: RevenueFinder) -> ConnectionRun | None:
    try:
        pays = connection_revenue(turn.board, turn.state, revenues)
    except SearchStopped:
        return ConnectionRun(None) if is_due(turn, MEMORY.scratch) else None
    return None if pays is None else ConnectionRun(pays)


def _whole_turn(position: Position, game: "Game1870 | None", corporation: int) -> BuildingTurn:
    if game:
        return turn_in_game(position, game.state, corporation)
    return turn_on_position(position, corporation)


def _turn(
    question: RunQuestion, position: Position, game: "Game1870 | None", corporation: int
) -> BuildingTurn:
    if question.fixed:
        raise InputError(f"cannot go with {Argument('fixed')}, since it compares whole best runs")
    turn = _whole_turn(position, game, corporation)
    if position.connection_run and corporation == position.operating:
        turn.assumed.append("A connection run has no build; this is for an ordinary turn.")
    if question.lays or question.station is not None:
        turn.assumed.append("The what-if tiles and station are there already, at no cost.")
    return turn


def _run(revenues: RevenueFinder, layout: Layout, corporation: int) -> PricedRun:
    run = find_run(
        revenues.board,
        layout,
        corporation,
        time_limit=revenues.seconds_left,
        cancelled=revenues.cancelled,
    )
    if not run.optimal:
        revenues.stop()
    return run


def _run_answer(
    question: RunQuestion,
    position: Position,
    game: "Game1870 | None",
    turn: BuildingTurn,
    layout: Layout,
    run: PricedRun,
) -> RunAnswer:
    position = replace(position, layout=layout, connection_run=False)
    moment = game.round if game else ""
    return RunAnswer(
        position, turn.corporation, run, moment, game is not None, one_of_many=question.every
    )


def _weigh(turn: BuildingTurn, build: Build, revenues: RevenueFinder) -> ListedBuild:
    board = turn.board
    before, after = turn.state.layout, turn.state.copy()
    play_build(board, after, build.moves)
    rivals: list[RivalRun] | None
    try:
        runs = [
            RivalRun(rival, revenues.revenue(before, rival), revenues.revenue(after.layout, rival))
            for rival in range(CORPORATION_COUNT if build.moves else 0)
            if rival != turn.corporation and train_count(before, rival)
        ]
        rivals = [run for run in runs if run.after != run.before]
    except SearchStopped:
        rivals = None
    return ListedBuild(build, after, rivals, _connection_run(turn._replace(state=after), revenues))
