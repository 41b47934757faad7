"""Finished games as tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATIONS,
    NONE,
    PHASES,
    PRESIDENTS_SHARES,
    PRIVATES,
    TRAINS,
)
from sim.game1870.state import ENDINGS
from sim.trials import Tables, Trial


def result_tables(board: Board, trials: Sequence[Trial], results: Any, details: bool) -> Tables:
    """`results` is an array of Result records."""
    numbers = np.array([trial.number for trial in trials], dtype=np.int64)
    tables = {
        "games": _games(numbers, results),
        "players": _players(numbers, trials, results, board.players),
    }
    if details:
        tables["corporations"] = _corporations(board, numbers, results)
        tables["items"] = _items(board, numbers, results)
        tables["trains"] = _trains(numbers, results)
        tables["progress"] = _progress(numbers, results, board.players)
    return tables


def _games(numbers: Any, results: Any) -> dict[str, Any]:
    state, tally = results["state"], results["tally"]
    railways, kinds = state["corporations"], tally["kinds"]
    return {
        "game": numbers,
        "end": np.array(ENDINGS)[state["ending"]],
        "operating_rounds": state["operating_rounds"],
        "phase": np.array(PHASES)[state["layout"]["phase"]],
        "corporations": ((railways["cell"] != NONE) | (railways["closed"] == 1)).sum(axis=1),
        "connection_runs": kinds[:, move.DESTINATION],
        "protections": kinds[:, move.PROTECT],
        "redemptions": kinds[:, move.REDEEM],
        "reissues": kinds[:, move.REISSUE],
        "half_dividends": tally["half_dividends"],
        "withholdings": tally["withholdings"],
        "train_transfers": tally["transfers"],
        "actions": tally["moves"] - kinds[:, move.CHECK],
        "searches": kinds[:, move.RUN],
        "cut_short": tally["runs_cut_short"],
    }


def _players(numbers: Any, trials: Sequence[Trial], results: Any, players: int) -> dict[str, Any]:
    worths = results["worths"][:, :players]
    winners = worths == worths.max(axis=1, keepdims=True)
    return {
        "game": np.repeat(numbers, players),
        "seat": np.tile(np.arange(1, players + 1), len(numbers)),
        "bot": [bot for trial in trials for bot in trial.bots],
        "worth": worths.ravel(),
        "win": (winners / winners.sum(axis=1, keepdims=True)).ravel(),
        "cash": results["state"]["players"]["cash"][:, :players].ravel(),
    }


def _corporations(board: Board, numbers: Any, results: Any) -> dict[str, Any]:
    """One row for each corporation that was started."""
    railways, tally = results["state"]["corporations"], results["tally"]
    games, which = np.nonzero((railways["cell"] != NONE) | (railways["closed"] == 1))
    railways = railways[games, which]
    best = results["worths"].max(axis=1, initial=0)[games]
    presidents = results["worths"][games, railways["president"]]
    return {
        "game": numbers[games],
        "corporation": np.array(CORPORATIONS)[which],
        "stock_round": tally["started_in"][games, which],
        "par": tally["first_par"][games, which],
        "price": np.where(railways["closed"], 0, board.raw["price"][railways["cell"]]),
        "total_revenue": tally["revenue"][games, which],
        "connected": railways["connected"],
        "president_won": ((presidents == best) & (railways["closed"] == 0)).astype(np.int64),
    }


def _items(board: Board, numbers: Any, results: Any) -> dict[str, Any]:
    tally = results["tally"]
    games, which = np.nonzero(tally["winner"])
    privates = board.raw["privates"][which]
    shares = np.where(privates["presidency"], PRESIDENTS_SHARES, privates["share"] != NONE)
    return {
        "game": numbers[games],
        "item": np.array(PRIVATES)[which],
        "seat": tally["winner"][games, which],
        "price": results["state"]["auction_prices"][games, which],
        "from_income": tally["income"][games, which],
        "from_sale": tally["sale"][games, which],
        "from_power": tally["power"][games, which] // 10,
        "from_share": shares * tally["first_par"][games, privates["share"]],
    }


def _trains(numbers: Any, results: Any) -> dict[str, Any]:
    rounds = results["tally"]["first_bought"]
    games, kinds = np.nonzero(rounds > 0)
    return {
        "game": numbers[games],
        "train": np.array(TRAINS)[kinds],
        "first_bought_in_operating_round": rounds[games, kinds],
    }


def _progress(numbers: Any, results: Any, players: int) -> dict[str, Any]:
    """Worths as each operating round begins."""
    tally = results["tally"]
    worths = tally["worths"][:, :, :players]
    played = np.arange(worths.shape[1]) < tally["rounds"][:, None]
    games, rounds, seats = np.nonzero(np.broadcast_to(played[:, :, None], worths.shape))
    return {
        "game": numbers[games],
        "round": rounds + 1,
        "seat": seats + 1,
        "worth": worths[games, rounds, seats],
    }
