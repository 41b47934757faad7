"""The games: start or load one, list its actions, apply, copy, save."""

import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from sim.errors import IllegalAction, InputError, InputWarning
from sim.game import Action, Game
from sim.loading import load_game, new_game

if TYPE_CHECKING:
    from sim.experiments.opinions import ask_expert
    from sim.game1870.files.loading import load_position

__all__ = [
    "Action",
    "Game",
    "IllegalAction",
    "InputError",
    "InputWarning",
    "ask_expert",
    "load_game",
    "load_position",
    "new_game",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported only when asked for, since they bring in numba."""
        homes = {"ask_expert": ".experiments.opinions", "load_position": ".game1870.files.loading"}
        if name not in homes:
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        return getattr(importlib.import_module(homes[name], __name__), name)


# `import trunkline` steps around a user's own routes.py; a plain `import sim` cannot.
if "trunkline" not in sys.modules and (_found := importlib.util.find_spec("routes")):
    if _found.origin and Path(_found.origin).parent.parent != Path(__file__).parents[1]:
        raise ImportError(f"{_found.origin} is in the way; use `import trunkline` instead")
