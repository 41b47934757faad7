"""The games: start or load one, list its actions, apply, copy, save."""

import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`load_position` brings in numba, so it is imported only when asked for."""
        if name != "load_position":
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        from sim.game1870.files.loading import load_position

        return load_position


# `import trunkline` steps around a user's own routes.py; a plain `import sim` cannot.
if "trunkline" not in sys.modules and (_found := importlib.util.find_spec("routes")):
    if _found.origin and Path(_found.origin).parent.parent != Path(__file__).parents[1]:
        raise ImportError(f"{_found.origin} is in the way; use `import trunkline` instead")
