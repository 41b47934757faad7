"""The games: start or load one, list its actions, apply, copy, save."""

from sim.errors import IllegalAction, InputError
from sim.game import Action, Game
from sim.loading import load_game, new_game

__all__ = ["Action", "Game", "IllegalAction", "InputError", "load_game", "new_game"]
