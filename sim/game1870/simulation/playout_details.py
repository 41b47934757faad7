"""What came of short playouts for one player: the events in them, and where his money stands."""

from typing import Any

import numpy as np

from sim.game1870.components import CORPORATIONS, NONE, PRIVATES, TRAINS
from sim.game1870.game import Game1870
from sim.game1870.state import BANKRUPT_ENDING, GAME_OVER, STOCK_ROUND, UNSOLD


def events(start: Game1870, results: Any, seat: int) -> dict[str, Any]:
    """By its words, whether each happened. `results` is an array of `game_loop.Result`."""
    before, after, name = start.state, results["state"], start.players[seat]
    phase, found = after["layout"]["phase"], {}
    for kind, (train, data) in enumerate(zip(TRAINS, start.board.trains, strict=True)):
        if kind > before.layout.phase:
            found[f"the first {train}-train is bought"] = phase >= kind
        if data.rusts_in != NONE and data.rusts_in > before.layout.phase:
            found[f"the {train}-trains rust"] = rusted = phase >= data.rusts_in
            for index, corporation in enumerate(CORPORATIONS):
                if before.layout.trains[index, kind] and before.players[seat].shares[index]:
                    words = f"the {train}-trains rust before the {corporation} runs again"
                    found[words] = rusted & (results["tally"]["revenue"][:, index] == 0)
    for index, corporation in enumerate(CORPORATIONS):
        was, now = before.corporations[index], after["corporations"][:, index]
        if was.president == seat:
            found[f"{name} loses the presidency of the {corporation}"] = now["president"] != seat
        else:
            found[f"{name} becomes president of the {corporation}"] = now["president"] == seat
        if not was.floated:
            found[f"the {corporation} floats"] = now["floated"] == 1
        if not was.connected:
            found[f"the {corporation} makes its connection run"] = now["connected"] == 1
        is_bare = (now["operated"] == 1) & (after["layout"]["trains"][:, index].sum(axis=1) == 0)
        found[f"the {corporation} is left without a train"] = is_bare & (now["closed"] == 0)
    for index, private in enumerate(PRIVATES):
        if before.private_owner[index] == UNSOLD:
            found[f"{name} wins the {private}"] = results["tally"]["winner"][:, index] == seat + 1
    if before.round == STOCK_ROUND:
        found[f"{name} gets the priority deal"] = after["priority"] == seat
    if not before.broken:
        found["the bank breaks"] = after["broken"] == 1
    is_over = after["round"] == GAME_OVER
    found["a player goes bankrupt"] = is_over & (after["ending"] == BANKRUPT_ENDING)
    return found


def holdings(start: Game1870, results: Any, seat: int) -> dict[str, Any]:
    """The player's dollars where each playout stopped, by what they are in."""
    after = results["state"]
    player, found = after["players"][:, seat], {}
    found["cash"] = player["cash"]
    for index, corporation in enumerate(CORPORATIONS):
        now = after["corporations"][:, index]
        price = np.where(now["cell"] == NONE, 0, start.board.raw["price"][now["cell"]])
        found[f"{corporation} shares"] = price * player["shares"][:, index]
        if start.state.corporations[index].president == seat:
            found[f"the {corporation}'s treasury"] = now["cash"]
    return found
