"""The `search` bot: `standard`, but it follows the advice of playouts at the major decisions."""

from collections.abc import Callable

from sim.experiments.trials import Simulator
from sim.game import Setup
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import PHASE_2, TRAIN_4
from sim.game1870.game import Game1870
from sim.game1870.map.layout import train_count
from sim.game1870.moves import Move
from sim.game1870.rules.operating.trains import cheapest_price, has_room, next_train
from sim.game1870.state import SHARES_STEP, TRAINS_STEP, State, current_step, operating

DECISIONS, PLAYOUTS, CANDIDATES = 10, 120, 5
_IN_A_ROUND = 2


class SearchBot:
    def __init__(self, key: int, simulator: Callable[[Setup, int, Game1870], Simulator]) -> None:
        self.key, self.simulator = key, simulator
        self.rounds: list[tuple[int, int]] = []  # of its searches so far

    def takes_up(self, board: Board, state: State, usual: Move) -> bool:
        """Early playouts are too noisy to tell moves apart, so it waits for the middle game."""
        now = (state.stock_rounds, state.operating_round)
        if len(self.rounds) == DECISIONS or self.rounds.count(now) == _IN_A_ROUND:
            return False
        if state.layout.phase < PHASE_2 or not _is_major(board, state, usual):
            return False
        self.rounds.append(now)
        return True

    def act(self, game: Game1870) -> str:
        from sim.experiments.playouts import best_action  # which brings in scipy

        playing = self.simulator(game.setup, self.key >> 8 ^ len(self.rounds), game)
        return game.apply(
            best_action(playing, game, "standard", PLAYOUTS, doubt=0.5, most=CANDIDATES)
        )


def _is_major(board: Board, state: State, usual: Move) -> bool:
    step = current_step(state)
    if step == SHARES_STEP:
        return usual.kind == move.PAR or (usual.kind == move.SELL and usual.which > 1)
    if step == TRAINS_STEP and next_train(state) >= TRAIN_4 and usual.kind != move.SELL:
        corporation = operating(state)
        can_pay = state.corporations[corporation].cash >= cheapest_price(board, state)
        is_free = can_pay and has_room(board, state, corporation)
        has_train = train_count(state.layout, corporation) > 0
        return (is_free and has_train) or (usual.kind == move.BUY_TRAIN and usual.which >= 0)
    return usual.kind == move.DIVIDEND and usual.what != move.PAYOUT
