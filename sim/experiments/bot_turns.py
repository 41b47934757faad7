"""A bot's whole turns from any state: its own, the others worth trying, and the play after them."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.errors import IllegalAction
from sim.experiments.batches import Scenario
from sim.game import Game
from sim.trials import Simulator
from sim.turns import Actions, Turn, after, spelled

_LONGEST_TURN = 30  # actions
_LONGEST_LINE = 90  # a simulator queues only so many before its bots take over
_VARIATIONS = 2  # of each later action in a turn


@dataclass(frozen=True)
class BotTurns:
    scenario: Scenario
    bots: tuple[str, ...]  # by seat

    def _ask(self, game: Game) -> tuple[Simulator, str]:
        simulator = self.scenario.title.simulator(self.scenario.setup, self.scenario.seed, game)
        simulator.model_files = self.scenario.model_files
        return simulator, self.bots[game.acting or 0]

    def whole_turn(self, start: Game, begun: Sequence[str] = ()) -> Actions:
        """The bot plays what is left of it. Raises IllegalAction."""
        game = start.copy()
        actions = [game.apply(action) for action in begun]
        while not actions or (game.goes_on_with(start) and len(actions) < _LONGEST_TURN):
            simulator, bot = self._ask(game)
            actions.append(game.apply(simulator.choice(bot)))
        return tuple(actions)

    def candidates(self, start: Game) -> list[Actions]:
        """The bot's own turn, one for each other first action, and then its own with a change."""
        simulator, bot = self._ask(start)
        turns = [self.whole_turn(start, [action]) for action in simulator.candidates(bot)]
        return distinct(start, [*turns, *self.variations(start, turns[0])])

    def variations(self, start: Game, turn: Actions) -> Iterator[Actions]:
        """Turns that begin as this one does, and go on otherwise."""
        for length in range(1, len(turn)):
            if (game := after(start, turn[:length])).acting == start.acting:
                simulator, bot = self._ask(game)
                others = (e for e in simulator.candidates(bot) if e != turn[length])
                for action in itertools.islice(others, _VARIATIONS):
                    yield self.whole_turn(start, [*turn[:length], action])

    def following(self, game: Game) -> Iterator[tuple[Game, Actions]]:
        """The bots' turns from here to the end, each with the state at its start."""
        while not game.is_over:
            yield game, (turn := self.whole_turn(game))
            game = after(game, turn)

    def following_plan(self, game: Game, plan: Sequence[Turn]) -> Actions:
        """Play in which one player takes these turns of his own, each where it fits."""
        line, kept, left = list[str](), 0, list(plan)
        rounds = {game.round, *(turn.round for turn in plan)}
        while left and not game.is_over and game.round in rounds:
            here, actions = (game.round, game.decision), None
            if due := next((e for e in left if (e.round, e.game.decision) == here), None):
                left.remove(due)
                with contextlib.suppress(IllegalAction):
                    actions = spelled(game, due.actions)
            turn = actions or self.whole_turn(game)
            line, game = [*line, *turn], after(game, turn)
            if len(line) > _LONGEST_LINE:
                break
            kept = len(line) if actions else kept
        return tuple(line[:kept])


def distinct(start: Game, turns: Sequence[Actions]) -> list[Actions]:
    """Of those that lead to the same state, the last stands in the place of the first."""
    return list({after(start, turn).fingerprint(): turn for turn in turns}.values())
