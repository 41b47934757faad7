"""How far a corporation is from its connection run, and what train it will need."""

from collections.abc import Callable
from typing import NamedTuple

from routes.search.solving import never
from sim.game1870.best_build.distance import Distance, find_distance
from sim.game1870.best_build.turn import BuildingTurn, open_river
from sim.game1870.board import Board
from sim.game1870.components import NONE, TILE_COUNT, TRAIN_KINDS
from sim.game1870.rules.operating.connection import is_connectable
from sim.game1870.rules.powers import river_is_closed
from sim.game1870.rules.scratch import Scratch


class ConnectionPlan(NamedTuple):
    distance: Distance
    train: int  # the shortest that runs the way, or NONE
    # Where no way exists today, the first of these that gives one.
    river_opened: bool
    color: int  # of a later phase's tiles, or NONE
    with_own_train: Distance | None  # where its longest train is too short for `distance`


def plan_connection(
    turn: BuildingTurn, scratch: Scratch, must_stop: Callable[[], bool] = never
) -> ConnectionPlan | None:
    """None once the connection run has been made."""
    board, corporation = turn.board, turn.corporation
    if turn.state.corporations[corporation].connected:
        return None
    turn = turn._replace(state=turn.state.copy())
    state, layout = turn.state, turn.state.layout
    longest = max(train.stops for train in board.trains if train.count)
    river_opened, color = False, NONE
    while (distance := find_distance(turn, scratch, longest, must_stop))[:2] == (None, True):
        colors = [phase.color for phase in board.phases]
        if river_is_closed(board, state):
            open_river(board, state)
            river_opened = True
        elif (color := colors[layout.phase] + 1) in colors:
            layout.phase = colors.index(color)
        else:
            return ConnectionPlan(distance, NONE, False, NONE, None)
    if not distance.way:
        return ConnectionPlan(distance, NONE, river_opened, color, None)
    own = _longest_train(turn) or longest
    shorter = find_distance(turn, scratch, own, must_stop) if own < distance.way.stops else None
    return ConnectionPlan(
        distance, _train_for(board, distance.way.stops), river_opened, color, shorter
    )


def is_due(turn: BuildingTurn, scratch: Scratch) -> bool:
    """The engine's `is_connectable`, which compiles a second route search: so it is asked only
    where a search with no tiles to lay cannot tell."""
    state = turn.state.copy()
    if state.corporations[turn.corporation].connected:
        return False
    for tile in range(TILE_COUNT):
        state.supply[tile] = 0
    distance = find_distance(turn._replace(state=state), scratch, _longest_train(turn))
    if distance.way or distance.exact:
        return distance.way is not None
    return is_connectable(turn.board, state, scratch, turn.corporation)


def _longest_train(turn: BuildingTurn) -> int:
    """In stops; 0 with no train."""
    owned = [k for k in range(TRAIN_KINDS) if turn.state.layout.trains[turn.corporation, k]]
    return max((turn.board.trains[kind].stops for kind in owned), default=0)


def _train_for(board: Board, stops: int) -> int:
    return next(n for n, train in enumerate(board.trains) if train.count and train.stops >= stops)
