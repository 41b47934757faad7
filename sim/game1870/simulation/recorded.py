"""A recorded game, counted as the simulator counts its own."""

from typing import Any

import numpy as np

from routes.jit.bits import copy_into
from routes.jit.telling import heard_by
from sim.game import Recording
from sim.game1870 import happenings
from sim.game1870 import moves as move
from sim.game1870.bots.memory import BotMemory
from sim.game1870.game import Game1870
from sim.game1870.map.best_run import best_revenue
from sim.game1870.moves import Move
from sim.game1870.rules import engine
from sim.game1870.simulation.game_loop import SEARCH_BUDGET, Result
from sim.game1870.simulation.tables import result_tables
from sim.game1870.simulation.tally import count_move, count_state
from sim.loading import play_all
from sim.trials import Counted, recorded_trial


def count_recorded(recording: Recording) -> Counted:
    game = recording.game
    assert isinstance(game, Game1870)
    counter = _Counter(game)
    with heard_by(game.state, counter.hear):
        play_all(recording)
        game.make_checks()
    result, players = counter.result, len(game.players)
    count_state(game.board, game.state, result.tally)
    copy_into(result.state, game.state)
    result.raw["worths"][:players] = game.worths()
    results = np.frombuffer(result.buffer, Result.dtype)
    tables = result_tables(game.board, [recorded_trial(players)], results, True)
    return Counted(tables, [chosen for chosen, _ in game.log if chosen.kind != move.CHECK])


class _Counter:
    def __init__(self, game: Game1870) -> None:
        self.board, self.state = game.board, game.state
        self.result, self.memory = Result(), BotMemory()
        self.memory.scratch.routes.budget = SEARCH_BUDGET

    def hear(self, happening: int, *details: Any) -> None:
        if happening == happenings.MOVE_CHOSEN:
            self._count(details[0])

    def _count(self, chosen: Move) -> None:
        board, state, memory, tally = self.board, self.state, self.memory, self.result.tally
        count_state(board, state, tally)
        memory.seat = engine.acting_seat(board, state)
        if chosen.kind == move.RUN:
            # A power earns what it adds to the best run, so a missed route is no loss of its.
            work, corporation = memory.scratch.routes, engine.deciding_corporation(state)
            cut_short, connection = work.cut_short, min(1, state.connecting_count)
            best = best_revenue(board, state.layout, work, corporation, connection)
            tally.runs_cut_short += work.cut_short - cut_short
            tally.revenue[corporation] += chosen.price - best
            chosen = chosen._replace(price=best)
        count_move(board, state, memory, tally, *chosen)
