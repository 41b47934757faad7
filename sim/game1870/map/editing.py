"""Putting tiles, stations and trains on a layout by hand: anything that could be on a table.

What cannot be there raises InputError. Whether a corporation may put it there now is not asked.
"""

import re

from sim.errors import Fault, InputError
from sim.files.fields import listed
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATIONS,
    EDGES,
    HEXES,
    KINDS,
    NONE,
    OFFBOARD,
    TILES,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import Layout
from sim.game1870.notation.names import hex_label, train_number
from sim.game1870.notation.tiles import tiles_that_fit
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.tiles import exits_off_the_map, placement_refusal

MOST_TRAINS = 8  # of one corporation; twice what the rules allow


def _refusal(hex_index: int, cause: str) -> InputError:
    return InputError(Fault(cause, hexes=(HEXES[hex_index],)))


def put_tile(board: Board, layout: Layout, hex_index: int, tile: int, rotation: int) -> None:
    check_tile(board, hex_index, tile, rotation)
    if layout.stations[hex_index].bit_count() > board.tiles[tile].slots:
        raise _refusal(hex_index, f"tile {TILES[tile]} has too few slots for the stations there")
    layout.tile[hex_index], layout.rotation[hex_index] = tile, rotation


def check_tile(board: Board, hex_index: int, tile: int, rotation: int) -> None:
    if reason := placement_refusal(board, hex_index, tile):
        cause = _misfit(board, hex_index, tile, reason)
        raise _refusal(
            hex_index, f"tile {TILES[tile]} cannot lie on {hex_label(hex_index)}: {cause}"
        )
    if stray := exits_off_the_map(board, hex_index, tile, rotation):
        edges = " and ".join(name for edge, name in enumerate(EDGES) if stray >> edge & 1)
        turns = [
            str(each.rotation) for each in tiles_that_fit(board, hex_index) if each.tile == tile
        ]
        hint = f"try rotation {' or '.join(turns)}" if turns else "no rotation of it fits there"
        raise _refusal(
            hex_index, f"{TILES[tile]}/{rotation} runs off the map to the {edges}; {hint}"
        )


def _misfit(board: Board, hex_index: int, tile: int, reason: int) -> str:
    land, shape = board.hexes[hex_index], board.tiles[tile]
    if reason == why.GRAY_CITY:
        homes = [n for n, other in enumerate(board.hexes) if other.gray_tile == tile]
        return f"it is for {hex_label(homes[0])} only"
    if reason == why.P_CITY:
        return "a P city takes 170" if land.p_city else "it is for P cities only; try 63"
    if land.kind == OFFBOARD:
        return "an off-board takes no tile"
    takes, has = (KINDS[kind].replace("_", " ") for kind in (land.kind, shape.kind))
    fitting = [
        name
        for number, name in enumerate(TILES)
        if board.tiles[number].color <= shape.color
        and not placement_refusal(board, hex_index, number)
    ]
    return f"it is a {has} tile, on a {takes} hex; try {', '.join(fitting[-8:])}"


def slot_count(board: Board, layout: Layout, hex_index: int) -> int:
    tile = layout.tile[hex_index]
    return board.hexes[hex_index].slots if tile == NONE else board.tiles[tile].slots


def corporations_in(mask: int) -> list[str]:
    return [name for number, name in enumerate(CORPORATIONS) if mask >> number & 1]


def put_station(board: Board, layout: Layout, corporation: int, hex_index: int) -> None:
    name, present = CORPORATIONS[corporation], layout.stations[hex_index]
    if present >> corporation & 1:
        cause = f"{name} already has a station in {hex_label(hex_index)}"
        raise _refusal(hex_index, cause)
    slots = slot_count(board, layout, hex_index)
    if present.bit_count() < slots:
        layout.stations[hex_index] = present | 1 << corporation
        return
    if slots:
        holders = " and ".join(corporations_in(present))
        cause = (
            f"too many stations in {hex_label(hex_index)}: it has room for {slots}, and {holders}"
        )
        cause += " is there" if slots == 1 else " are there"
    else:
        cause = f"{hex_label(hex_index)} has no slot for a station"
    if hex_index == board.charters[corporation].destination:
        cause += f"; for {name}'s destination token, write destination_token = true"
    elif not slots:
        cause += f"; the nearest city is {hex_label(_nearest_city(board, hex_index))}"
    raise _refusal(hex_index, cause)


def _nearest_city(board: Board, hex_index: int) -> int:
    def distance(other: int) -> int:
        here, there = HEXES[hex_index], HEXES[other]
        rows, columns = abs(ord(here[0]) - ord(there[0])), abs(int(here[1:]) - int(there[1:]))
        return rows + max(rows, columns)

    return min((n for n, other in enumerate(board.hexes) if other.slots), key=distance)


def put_trains(layout: Layout, corporation: int, trains: object) -> None:
    """In place of those that it has: from a list, or from text such as "4,5".

    Those that can be read are put there even if it raises for others.
    """
    if isinstance(trains, str):
        trains = re.sub(r"(?<=[0-9dD])[\s+]+(?=[0-9dD])", ",", trains)
    kinds, faults = [], list[str]()
    for word in listed(trains, MOST_TRAINS):
        try:
            kinds.append(train_number(word))
        except InputError as error:
            faults += error.faults
    for kind in range(TRAIN_KINDS):
        layout.trains[corporation, kind] = kinds.count(kind)
    if faults:
        raise InputError(*faults)
