"""What came of short playouts for one player: the events in them, and where his money stands."""

from typing import Any

import numpy as np

from sim.chicago_express.components import COMPANIES
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.state import unsold


def events(start: ChicagoExpress, results: Any, seat: int) -> dict[str, Any]:
    """By its words, whether each happened. `results` is an array of `game_loop.Result`."""
    name, shares, found = start.players[seat], results["state"]["players"]["shares"], {}
    for index, company in enumerate(COMPANIES):
        was, now = start.state.companies[index], results["state"]["companies"][:, index]
        held = start.state.players[seat].shares[index]
        if not was.open or was.distance:
            found[f"the {company} reaches Chicago"] = (now["open"] == 1) & (now["distance"] == 0)
        if left := unsold(start.board, start.state, index):
            sold, bought = now["held"] - was.held, shares[:, seat, index] - held
            found[f"{name} gets {'another' if held else 'a'} share of the {company}"] = bought > 0
            found[f"a rival gets a share of the {company}"] = sold > bought
            found[f"the {company} sells its last share"] = sold == left
    found["the game ends"] = results["estimate"]["spread"] == 0
    return found


def holdings(start: ChicagoExpress, results: Any, seat: int) -> dict[str, Any]:
    """The player's dollars where each playout stopped, by what they are in."""
    player, found = results["state"]["players"][:, seat], {}
    found["cash"] = player["cash"]
    for index, company in enumerate(COMPANIES):
        now = results["state"]["companies"][:, index]
        part = player["shares"][:, index] / np.maximum(now["held"], 1)
        found[f"dividends a round from the {company}"] = part * now["income"]
    return found
