"""Which trains can be in play, and how many the bank has left. These rules need only the map."""

import enum

from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, DIESEL, UNLIMITED
from sim.game1870.map.layout import Layout
from sim.game1870.rules.operating.trains import (
    DIESELS_FROM,
    first_train_of,
    has_rusted_by,
    phase_of,
)


class OutOfPlay(enum.Enum):
    """Why no game by the rules has a train of some kind in play."""

    NOT_IN_THE_GAME = enum.auto()
    TOO_EARLY = enum.auto()
    RUSTED = enum.auto()


def out_of_play(board: Board, phase: int, kind: int) -> OutOfPlay | None:
    train = board.trains[kind]
    if train.count == 0:
        return OutOfPlay.NOT_IN_THE_GAME
    if phase_of(kind) > phase:
        return OutOfPlay.TOO_EARLY
    return OutOfPlay.RUSTED if has_rusted_by(board, kind, phase) else None


def has_phase(board: Board, phase: int) -> bool:
    return board.trains[first_train_of(phase)].count > 0


def trains_left(board: Board, layout: Layout, kind: int, in_pool: int = 0) -> int:
    """What the bank holds of a kind, if no train has gone astray. Only diesels jump the queue."""
    selling = first_train_of(DIESELS_FROM if layout.phase == phase_of(DIESEL) else layout.phase)
    count = board.trains[kind].count
    if kind < selling or has_rusted_by(board, kind, layout.phase):
        return 0
    if count == UNLIMITED:
        return count
    owned = sum(layout.trains[corporation, kind] for corporation in range(CORPORATION_COUNT))
    return max(0, count - owned - in_pool)
