"""A recorded game, counted as the simulator counts its own."""

from typing import Any

import numpy as np

from routes.jit.bits import copy_into
from routes.jit.telling import heard_by
from sim.chicago_express import happenings
from sim.chicago_express.components import NONE
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.rules.dividends import ending
from sim.chicago_express.simulation.game_loop import Loop, Result, note_round, play_move
from sim.chicago_express.simulation.tables import result_tables
from sim.chicago_express.state import round_number
from sim.game import Recording
from sim.loading import play_all
from sim.trials import Counted, recorded_trial


def count_recorded(recording: Recording) -> Counted:
    game, loop = recording.game, Loop()
    assert isinstance(game, ChicagoExpress)
    board, result, players = game.board, loop.result, len(game.players)
    copy_into(result.state, game.state)
    result.raw["owners"] = NONE

    def hear(happening: int, *details: Any) -> None:
        if happening == happenings.MOVE_CHOSEN:
            loop.move = details[0]
            play_move(board, loop)

    with heard_by(game.state, hear):
        play_all(recording)
    note_round(board, result, round_number(game.state))
    result.end = ending(board, game.state)
    results = np.frombuffer(result.copy().buffer, Result.dtype)
    tables = result_tables([recorded_trial(players)], results, players, 1, True)
    if not game.is_over:  # the last round has not paid its dividend
        tables["progress"] = {key: cells[:-players] for key, cells in tables["progress"].items()}
    return Counted(tables, loop.log.tolist()[: result.moves])
