"""What the default bot makes of a state, for a user's own bot or script."""

import functools
from typing import NamedTuple

from sim.errors import InputError
from sim.game import Action, Game
from sim.title import find_title
from sim.trials import Trial


class Value(NamedTuple):
    """The network's judgement for the player who acts, once his turn is over."""

    win: float
    worth: float  # at the end of the game


class Opinion:
    def __init__(self, game: Game, seed: int) -> None:
        title = find_title(game.setup.title)
        if game.acting is None or not title.curriculum:
            raise InputError("the game is over" if game.is_over else "this game has no expert")
        self._game, self._seat, self._bot = game.copy(), game.acting, title.styles[0]
        self._simulator = title.simulator(game.setup, seed, game)
        self._simulator.horizon = 0

    @functools.cached_property
    def choice(self) -> str:
        return self._simulator.choice(self._bot)

    @functools.cached_property
    def values(self) -> dict[str, Value]:
        """Of the actions that are worth a look, its own choice first."""
        return {action: self.value(action) for action in self._simulator.candidates(self._bot)}

    def value(self, action: Action | str) -> Value:
        """Of any legal action. Raises IllegalAction."""
        words, bots = self._game.copy().apply(action), (self._bot,) * len(self._game.players)
        players = self._simulator.play([Trial(0, 0, bots, first_action=words)], False)["players"]
        return Value(float(players["win"][self._seat]), float(players["worth"][self._seat]))


def ask_expert(game: Game, seed: int = 0) -> Opinion:
    """The seed decides between the moves that `expert` finds about equal."""
    return Opinion(game, seed)
