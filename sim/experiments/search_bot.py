"""The `search` bot: the default bot, but it follows the advice of short playouts."""

from collections.abc import Mapping

import numpy as np

from sim.game import Game
from sim.randomness import stream_key
from sim.title import find_title
from sim.trials import Simulator, Trial

_RIVAL_MOVES = 3  # that race against the default bot's own
_WITHIN = 0.05  # of its chance to win, by the network
_DECIDED = 0.03  # a chance this near to none or to all is not worth the time


class SearchBot:
    """One seat's, for one game. It spends at most `playouts` on a decision."""

    def __init__(self, key: int, playouts: int, model_files: Mapping[str, bytes]) -> None:
        self.key, self.playouts, self.model_files, self.decisions = key, playouts, model_files, 0

    def act(self, game: Game) -> str | None:
        """Apply its choice to `game` and return it in words. None leaves it to the default bot."""
        from sim.experiments.playouts import best_action  # which brings in scipy

        title, self.decisions = find_title(game.setup.title), self.decisions + 1
        # Fresh numbers: the game's own would tell the bot what its rivals are going to do.
        simulator = title.simulator(game.setup, stream_key(self.key, self.decisions), game)
        simulator.model_files = self.model_files
        bots, seat = (title.styles[0],) * game.setup.players, game.acting or 0
        actions = _close_calls(simulator, seat, bots)
        if len(actions) == 1:
            return None
        simulator.horizon = title.search_horizon
        return game.apply(
            best_action(simulator, seat, bots, actions, self.playouts, title.error_model)
        )


def _close_calls(simulator: Simulator, seat: int, bots: tuple[str, ...]) -> list[str]:
    """The bot's own move, and those that its network finds nearly as good."""
    actions = simulator.candidates(bots[seat])
    if len(actions) == 1:
        return actions
    simulator.horizon = 0
    trials = [Trial(n, 0, bots, first_action=action) for n, action in enumerate(actions)]
    wins = np.asarray(simulator.play(trials, details=False)["players"]["win"])[seat :: len(bots)]
    if wins.max() < _DECIDED or wins[0] > 1 - _DECIDED:
        return actions[:1]
    others = 1 + np.argsort(-wins[1:], kind="stable")[:_RIVAL_MOVES]
    return [actions[0], *(actions[at] for at in others if wins[at] > wins[0] - _WITHIN)]
