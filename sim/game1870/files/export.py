"""A played game as the content of a record: in our words, or in the format of 18xx.games."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from routes.jit.bits import copy_into
from routes.search.solving import best_paths, ready_search
from routes.search.stages import NEW, advance
from sim.errors import InputError
from sim.game1870 import moves as move
from sim.game1870.components import TRAINS, UNLIMITED
from sim.game1870.files.online.writing import OnlineWriter
from sim.game1870.files.state_file.writing import setup_content, state_content
from sim.game1870.game import Game1870, PlayedMove
from sim.game1870.map.chosen_routes import PlayedRoute
from sim.game1870.map.pricing import PricedRun, in_running_order, price_route, traced_stretch
from sim.game1870.map.tracer import FROM_STATIONS, Tracer, list_trains, trace
from sim.game1870.moves import Move
from sim.game1870.notation.actions import spell, spell_run
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.state import State

Routes = Sequence[PlayedRoute] | None
_TRAIN_NAMES = {UNLIMITED if name == "D" else int(name): name for name in TRAINS}  # by stops
_SLICE = 10_000  # of the search's work


class CompiledRules(NamedTuple):
    """A simulator's way to play its own log again, far faster than the interpreted rules."""

    state: State
    play: Callable[[Move], bool]  # on that state; False, with nothing played, for an illegal move


def record_content(
    start: Game1870, log: Sequence[PlayedMove], compiled: CompiledRules | None = None
) -> dict[str, Any]:
    """The record of these moves from this state. Raises InputError if one of them is illegal."""
    replay = _Replay(start, compiled)
    game = replay.game
    from_the_beginning = start.state == Game1870(start.setup, start.players).state
    if from_the_beginning and start.setup.rules == "18xx.games" and not start.setup.settings:
        writer = OnlineWriter(game, replay.play)
        replay.follow(log, writer.play)
        return writer.content()
    actions = []

    def write(chosen: Move, routes: Routes) -> None:
        run = replay.play(chosen, routes)
        if chosen.kind != move.CHECK:
            actions.append(spell_run(run) if run else spell(chosen, game.players))

    replay.follow(log, write)
    opening = setup_content(start.setup) | {"players": list(start.players)}
    content = (opening if from_the_beginning else state_content(start)) | {"actions": actions}
    if start.setup.is_version_1:
        content["format_version"] = 1
    if game.is_over:
        content["result"] = dict(zip(game.players, game.worths(), strict=True))
    return content


class _Replay:
    def __init__(self, start: Game1870, compiled: CompiledRules | None) -> None:
        self.game, self.compiled, self.tracer = start.copy(), compiled, Tracer()
        if compiled:
            copy_into(compiled.state, start.state)
            self.game.state = compiled.state

    def follow(self, log: Sequence[PlayedMove], write: Callable[[Move, Routes], None]) -> None:
        """`write` is given each move, and each connection check that the log leaves out."""

        def make_checks() -> None:
            while self.game.awaits_check:
                write(Move(move.CHECK, move.EVERYONE), None)

        for number, (chosen, routes) in enumerate(log, 1):
            try:
                if chosen.kind != move.CHECK:
                    make_checks()
                if not self.compiled:
                    self.game.check(chosen)
                write(chosen, routes)
            except InputError as error:
                raise InputError(f"cannot export move {number}: {error}") from None
        make_checks()

    def play(self, chosen: Move, routes: Routes) -> PricedRun | None:
        """Returns the run, if the move is one."""
        game, is_run, run = self.game, chosen.kind == move.RUN, None
        if is_run and routes is None and chosen.price != move.BEST:
            if run := _run_earning(game, self.tracer, chosen.price):
                routes = [PlayedRoute(route.train, route.connections) for route in run.routes]
        if self.compiled and (run or not is_run) and self.compiled.play(chosen):
            return run
        game.play(chosen, routes)
        return game.runs[-1].run if is_run else None


def _run_earning(game: Game1870, tracer: Tracer, revenue: int) -> PricedRun | None:
    """The run with this revenue that the search comes to, if any.

    The search takes the same course wherever it pauses, so this also finds the run of one that a
    work budget cut short, and spends nothing on proving the best.
    """
    board, layout = game.board, game.state.layout
    corporation, connection = deciding_corporation(game.state), game.state.connecting_count > 0
    if revenue == 0:
        return PricedRun(0, False, 0, 0.0, [])
    search = ready_search()
    network = search.network
    list_trains(board, layout, network, corporation)
    network.connection = int(connection)
    trace(board, layout, tracer, network, corporation, FROM_STATIONS)
    below = 0  # the work done while the best run found still paid less
    for step in (_SLICE, 1):
        search.stage = NEW
        done = advance(search, below)
        while not done and search.best.revenue < revenue:
            below, done = search.best.work, advance(search, step)
        if search.best.revenue <= revenue:
            break
    if search.best.revenue != revenue:
        return None
    routes = []
    for path in best_paths(search):
        stretches = [traced_stretch(tracer, network, stretch) for stretch in path.stretches]
        course = in_running_order([tracer.map_stop[stop] for stop in path.stops], stretches)
        routes.append(
            price_route(
                board, layout, corporation, _TRAIN_NAMES[network.length[path.train]], course
            )
        )
    return PricedRun(revenue, False, revenue, 0.0, routes)
