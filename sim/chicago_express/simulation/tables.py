"""The tables of a set of simulated games."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.chicago_express.components import (
    COMPANIES,
    ENDINGS,
    MAX_ROUNDS,
    NONE,
    OPENING_SHARES,
    WABASH,
)
from sim.trials import Tables, Trial

_COMPANIES, _ENDINGS = np.array(COMPANIES, object), np.array(ENDINGS, object)
_PHASES = np.array(["before Chicago", "Wabash open"], object)


def result_tables(
    trials: Sequence[Trial], results: Any, players: int, first_round: int, details: bool
) -> Tables:
    """`results` is a numpy array of `game_loop.Result`, one for each trial."""
    numbers = np.array([trial.number for trial in trials], np.int64)
    companies, rounds = results["state"]["companies"], results["rounds"].copy()
    cash = results["cash"][:, :, :players]
    worth = cash[np.arange(len(trials)), rounds - 1]
    best = worth == worth.max(axis=1, keepdims=True)
    tables: Tables = {
        "games": {
            "game": numbers,
            "end": _ENDINGS[results["end"]],
            "operating_rounds": rounds,
            "phase": _PHASES[companies["open"][:, WABASH]],
            "moves": results["moves"].copy(),
        },
        "players": {
            "game": numbers.repeat(players),
            "seat": np.tile(np.arange(1, players + 1), len(trials)),
            "bot": np.array([bot for trial in trials for bot in trial.bots], object),
            "worth": worth.ravel(),
            "win": (best / best.sum(axis=1, keepdims=True)).ravel(),
        },
    }
    if not details:
        return tables
    game, item = np.nonzero(results["owners"][:, :OPENING_SHARES] != NONE)
    tables["items"] = {
        "game": numbers[game],
        "item": _COMPANIES[item],
        "seat": results["owners"][game, item] + 1,
        "price": results["prices"][game, item],
        "from_dividends": companies["dividends"][game, item],
        "from_chicago": companies["chicago_dividend"][game, item],
    }
    each = np.arange(1, MAX_ROUNDS + 1)
    played = (each >= first_round) & (each <= rounds[:, None])
    game, number, seat = np.nonzero(played[:, :, None].repeat(players, axis=2))
    tables["progress"] = {
        "game": numbers[game],
        "round": number + 1,
        "seat": seat + 1,
        "worth": cash[game, number, seat],
    }
    game, company = np.nonzero(companies["open"])
    opened = companies[game, company]
    tables["companies"] = {
        "game": numbers[game],
        "company": _COMPANIES[company],
        "income": opened["income"],
        "shares_sold": opened["held"],
        "treasury": opened["cash"],
        "locomotives_left": opened["locomotives"],
        "reached_chicago": (opened["distance"] == 0).astype(np.int64),
        "paid_per_share": opened["dividends"] + opened["chicago_dividend"],
    }
    return tables
