"""A user's own bot: a Python file with a class `Bot` that has one method, `choose`."""

import functools
import random
import runpy
from typing import Any

import numpy as np

from sim.errors import IllegalAction, InputError
from sim.game import Game
from sim.trials import GameFailed


def is_user_bot(name: str) -> bool:
    return name.lower().endswith(".py")


@functools.cache
def load_bot_class(path: str) -> Any:
    try:
        found = runpy.run_path(path).get("Bot")
    except Exception as error:
        raise InputError(f"{path}: cannot be loaded: {type(error).__name__}: {error}") from error
    if not callable(getattr(found, "choose", None)):
        raise InputError(f"{path}: needs a class Bot with a method choose(self, game, actions)")
    return found


class UserBot:
    """One seat's bot for one game, with the global generators seeded so that it repeats."""

    def __init__(self, path: str, key: int, number: int) -> None:
        random.seed(key)
        np.random.seed(key & 0xFFFFFFFF)
        self.path, self.number = path, number
        self.bot: Any = None

    def act(self, game: Game) -> str:
        """Let the bot choose on a copy, apply its choice to `game` and return it in words."""
        try:
            self.bot = self.bot or load_bot_class(self.path)()
            return game.apply(str(self.bot.choose(game.copy(), game.legal_actions())))
        except IllegalAction as error:
            raise GameFailed(f"game {self.number}: {self.path} chose badly: {error}") from error
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise GameFailed(f"game {self.number}: {self.path} failed: {cause}") from error
