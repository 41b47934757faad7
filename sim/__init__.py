"""The games: start or load one, list its actions, apply, copy, save."""

from typing import TYPE_CHECKING, Any

from sim import old_paths
from sim.errors import IllegalAction, InputError, InputWarning
from sim.game import Action, Game
from sim.loading import load_game, new_game

if TYPE_CHECKING:
    from sim.game1870.files.loading import load_position

__all__ = [
    "Action",
    "Game",
    "IllegalAction",
    "InputError",
    "InputWarning",
    "load_game",
    "load_position",
    "new_game",
]

old_paths.install()


def __getattr__(name: str) -> Any:
    """`load_position` brings in numba, so it is imported only when asked for."""
    if name != "load_position":
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    from sim.game1870.files.loading import load_position

    return load_position
