"""A played game as the content of a record: in our words, or in the format of 18xx.games."""

from collections.abc import Callable, Sequence
from typing import Any

from routes.search.solving import best_paths, ready_search
from routes.search.stages import NEW, advance
from sim.errors import InputError
from sim.game1870 import moves as move
from sim.game1870.components import TRAINS
from sim.game1870.files.online.writing import OnlineWriter
from sim.game1870.files.state_file.writing import setup_content, state_content
from sim.game1870.game import Game1870, PlayedMove
from sim.game1870.map.best_run import find_run
from sim.game1870.map.chosen_routes import PlayedRoute
from sim.game1870.map.pricing import in_running_order, price_route, traced_stretch
from sim.game1870.map.tracer import FROM_STATIONS, Tracer, list_trains, trace
from sim.game1870.moves import Move
from sim.game1870.rules.engine import deciding_corporation

_SLICE = 10_000  # of the search's work


def record_content(start: Game1870, log: Sequence[PlayedMove]) -> dict[str, Any]:
    """The record of these moves from this state. Raises InputError if one of them is illegal."""
    game = start.copy()
    from_the_beginning = start.state == Game1870(start.setup, start.players).state
    if from_the_beginning and start.setup.rules == "18xx.games" and not start.setup.settings:
        writer = OnlineWriter(game)
        _play_all(game, log, writer.play)
        return writer.content()
    actions = []

    def play(chosen: Move, routes: Sequence[PlayedRoute] | None) -> None:
        words = game.play(chosen, routes)
        if chosen.kind != move.CHECK:
            actions.append(words)

    _play_all(game, log, play)
    opening = setup_content(start.setup) | {"players": list(start.players)}
    content = (opening if from_the_beginning else state_content(start)) | {"actions": actions}
    if game.is_over:
        content["result"] = dict(zip(game.players, game.worths(), strict=True))
    return content


def _play_all(
    game: Game1870,
    log: Sequence[PlayedMove],
    play: Callable[[Move, Sequence[PlayedRoute] | None], None],
) -> None:
    def make_checks() -> None:
        while game.awaits_check:
            play(Move(move.CHECK, move.EVERYONE), None)

    for number, (chosen, routes) in enumerate(log, 1):
        try:
            if chosen.kind != move.CHECK:
                make_checks()
            if chosen.kind == move.RUN and routes is None:
                game.check(chosen)
                routes = _routes_earning(game, chosen.price)
            play(chosen, routes)
        except InputError as error:
            raise InputError(f"cannot export move {number}: {error}") from None
    make_checks()


def _routes_earning(game: Game1870, revenue: int) -> list[PlayedRoute] | None:
    """The run with this revenue that the search comes to, if any.

    The search takes the same course wherever it pauses, so this also finds the run of one that a
    work budget cut short, and spends nothing on proving the best.
    """
    board, layout = game.board, game.state.layout
    corporation, connection = deciding_corporation(game.state), game.state.connecting_count > 0
    if revenue == move.BEST:
        best = find_run(board, layout, corporation, connection=connection)
        return [PlayedRoute(route.train, route.connections) for route in best.routes]
    if revenue == 0:
        return []
    search, tracer = ready_search(), Tracer()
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
    names = {train.stops: name for name, train in zip(TRAINS, board.trains, strict=True)}
    routes = []
    for path in best_paths(search):
        stretches = [traced_stretch(tracer, network, stretch) for stretch in path.stretches]
        course = in_running_order([tracer.map_stop[stop] for stop in path.stops], stretches)
        route = price_route(board, layout, corporation, names[network.length[path.train]], course)
        routes.append(PlayedRoute(route.train, route.connections))
    return routes
