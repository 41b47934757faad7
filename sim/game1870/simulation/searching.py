"""The `search` bot: `standard`, but it follows the advice of playouts at the major decisions."""

from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.game import Game1870
from sim.game1870.moves import Move
from sim.game1870.state import State

DECISIONS, PLAYOUTS = 8, 150


class SearchBot:
    def __init__(self, key: int) -> None:
        self.key, self.decisions = key, 0

    def takes_up(self, board: Board, state: State, usual: Move) -> bool:
        return self.decisions < DECISIONS and usual.kind == move.PAR

    def act(self, game: Game1870) -> str:
        from sim.racing import best_action
        from sim.title import find_title

        self.decisions += 1
        return game.apply(
            best_action(find_title("1870"), game, self.key + self.decisions, PLAYOUTS)
        )
