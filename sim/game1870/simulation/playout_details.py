"""What came of short playouts for one player: the events in them, and where his money stands."""

from typing import Any

import numpy as np

from sim.game1870.components import CORPORATIONS, NONE, PRESIDENTS_SHARES, PRIVATES, SHARES, TRAINS
from sim.game1870.game import Game1870
from sim.game1870.state import BANKRUPT_ENDING, GAME_OVER, UNSOLD


def events(start: Game1870, results: Any, seat: int) -> dict[str, Any]:
    """By its words, 1 or -1 where each happened. `results` is an array of `game_loop.Result`."""
    before, after, found = start.state, results["state"], {}
    phase, players = after["layout"]["phase"], len(start.players)
    for index, name in enumerate(CORPORATIONS):
        was, now = before.corporations[index], after["corporations"][:, index]
        held = [before.players[other].shares[index] for other in range(players)]
        side = 1 if held[seat] * players > sum(held) or was.president == seat else -1
        whose = f"the {name}" + ", a rival," * (side < 0)
        led = " with you as president" * (side > 0)
        is_bare = after["layout"]["trains"][:, index].sum(axis=1) == 0
        is_bare &= (now["operated"] == 1) & (now["closed"] == 0)
        is_yours = now["president"] == seat
        shares = after["players"]["shares"][:, :, index]
        if was.president != seat:
            is_bought = shares[:, seat] > max(held)
            found[f"you become president of the {name}"] = 1 * (is_yours & is_bought)
        if was.president == NONE:
            continue
        is_left = shares[:, was.president] < PRESIDENTS_SHARES
        for other, player in enumerate(start.players):
            is_dumped = is_left & (now["president"] == other) & (shares[:, other] <= max(held))
            whom, sign = ("you", -1) if other == seat else (player, 1)
            found[f"the {name} is dumped on {whom}"] = sign * is_dumped
        stays = is_yours == (side > 0)
        found[f"{whose} is left without a train{led}"] = -side * (is_bare & stays)
        if not was.floated:
            found[f"{whose} floats"] = side * now["floated"]
        if not was.connected:
            found[f"{whose} soon makes its connection run"] = side * now["connected"]
        for kind, (train, data) in enumerate(zip(TRAINS, start.board.trains, strict=True)):
            if before.layout.trains[index, kind] and data.rusts_in != NONE:
                rusted = (phase >= data.rusts_in) & stays
                found[f"{whose} soon loses its {train}-trains{led}"] = -side * rusted
    for index, private in enumerate(PRIVATES):
        if before.private_owner[index] == UNSOLD:
            found[f"you win the {private}"] = 1 * (results["tally"]["winner"][:, index] == seat + 1)
    is_broke = (after["round"] == GAME_OVER) & (after["ending"] == BANKRUPT_ENDING)
    found["you go bankrupt"] = -1 * (is_broke & (after["players"]["cash"][:, seat] == 0))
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
    faces = start.board.raw["privates"]["price"]
    found["privates"] = ((after["private_owner"] == seat) * faces).sum(axis=1)
    return found


def prospects(start: Game1870, results: Any, seat: int) -> dict[str, Any]:
    """Dollars that promise more where each playout stopped, by words with a place for them."""
    after = results["state"]
    corporations, shares = after["corporations"], after["players"]["shares"][:, seat]
    trains = (after["layout"]["trains"] * start.board.raw["trains"]["price"]).sum(axis=2)
    capital = (corporations["cash"] + trains) * (corporations["president"] == seat)
    return {
        "your shares earn about {} a round": (corporations["revenue"] * shares).sum(1) / SHARES,
        "your corporations hold about {} in cash and trains": capital.sum(axis=1),
    }
