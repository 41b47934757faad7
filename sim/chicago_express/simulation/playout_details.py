"""What came of short playouts for one player: the events in them, and where his money stands."""

from typing import Any

import numpy as np

from sim.chicago_express.components import COMPANIES
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.state import unsold


def events(start: ChicagoExpress, results: Any, seat: int) -> dict[str, Any]:
    """By its words, 1 or -1 where each happened. `results` is an array of `game_loop.Result`."""
    shares, found = results["state"]["players"]["shares"], {}
    for index, name in enumerate(COMPANIES):
        was, now = start.state.companies[index], results["state"]["companies"][:, index]
        held = start.state.players[seat].shares[index]
        side = 1 if held * len(start.players) > was.held else -1
        if was.held and was.distance:
            whose = f"the {name}" + ", in which your rivals have more," * (side < 0)
            found[f"{whose} soon reaches Chicago"] = side * (now["distance"] == 0)
        if unsold(start.board, start.state, index):
            sold, bought = now["held"] - was.held, shares[:, seat, index] - held
            found[f"you get {'another' if held else 'a'} share of the {name}"] = 1 * (bought > 0)
            if held:
                found[f"a rival buys into your {name}"] = -1 * (sold > bought)
    return found


def holdings(start: ChicagoExpress, results: Any, seat: int) -> dict[str, Any]:
    """The player's dollars where each playout stopped, by what they are in."""
    player, found = results["state"]["players"][:, seat], {}
    found["cash"], goes_on = player["cash"], results["estimate"]["spread"] != 0
    for index, company in enumerate(COMPANIES):
        now = results["state"]["companies"][:, index]
        part = player["shares"][:, index] / np.maximum(now["held"], 1)
        found[f"the next dividend from the {company}"] = part * now["income"] * goes_on
    return found
