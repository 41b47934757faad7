"""The flags of `run` that change a position: --trains, --lay, --station and --fix."""

import re
from dataclasses import replace

from analysis.games.run_question import RunQuestion
from sim.errors import InputError, quoted
from sim.files.fields import Faults
from sim.game1870.board import Board
from sim.game1870.components import HEXES, NONE, TILES, TRAINS, YELLOW
from sim.game1870.files.position_file import Position
from sim.game1870.map.editing import put_station, put_tile, put_trains, slot_count
from sim.game1870.map.layout import Layout
from sim.game1870.map.plausibility import oddities
from sim.game1870.notation import names


def with_trains(
    position: Position, corporations: list[int], trains: str, faults: Faults
) -> Position:
    layout = position.layout.copy()
    with faults.at("--trains"):
        for corporation in corporations:
            put_trains(layout, corporation, trains)
    return replace(position, layout=layout)


def with_changes(
    position: Position, builder: int | None, question: RunQuestion, faults: Faults
) -> tuple[Position, list[int]]:
    """The position after the tiles and the builder's station, and the hexes that changed."""
    board, layout = position.board, position.layout.copy()
    changed = []
    for lay in question.lays:
        flag = f"--lay {lay}"
        with faults.at(flag):
            word, equals, spelled = lay.partition("=")
            if not equals:
                raise InputError("expected HEX=TILE/ROTATION, like B11=15/4")
            hex_index = names.hex_number(word)
            tile, rotation = names.tile_and_rotation(board, hex_index, spelled)
            oddity = _odd_lay(board, layout, hex_index, tile, rotation)
            put_tile(board, layout, hex_index, tile, rotation)
            if layout.stations[hex_index].bit_count() > slot_count(board, layout, hex_index):
                raise InputError(f"tile {TILES[tile]} has too few slots for the stations there")
            changed.append(hex_index)
            if oddity:
                faults.warn(flag, oddity)
    if question.station is not None:
        with faults.at(f"--station {question.station}"):
            if builder is None:
                raise InputError("no corporation is operating to place it; use --corporation")
            changed.append(names.hex_number(question.station))
            put_station(board, layout, builder, changed[-1])
    known = set(oddities(board, position.layout))
    for oddity_place, cause in oddities(board, layout):
        if (oddity_place, cause) not in known:
            faults.warn(oddity_place, cause)
    return replace(position, layout=layout), changed


def _odd_lay(board: Board, layout: Layout, hex_index: int, tile: int, rotation: int) -> str | None:
    if (old := layout.tile[hex_index]) == NONE:
        return None if board.tiles[tile].color == YELLOW else "a hex's first tile must be yellow"
    if not board.tiles[old].upgrades >> tile & 1:
        return f"tile {TILES[tile]} is no upgrade of tile {TILES[old]}"
    before, after, turn = board.tiles[old], board.tiles[tile], layout.rotation[hex_index]
    lost = [before.links[turn, edge] & ~after.links[rotation, edge] for edge in range(6)]
    if any(lost) or before.exits[turn] & ~after.exits[rotation]:
        return f"it does not keep the track of {TILES[old]}/{turn}"
    return None


def fixed_routes(question: RunQuestion, faults: Faults) -> list[tuple[str, list[str]]]:
    routes = []
    for spelled in question.fixed:
        with faults.at(f"--fix {spelled}"):
            if not (parts := re.fullmatch("([^:=]+)[:=](.+)", spelled)):
                raise InputError(f"expected TRAIN:STOP-STOP, like 2:B9-B11, not {quoted(spelled)}")
            train = TRAINS[names.train_number(parts[1])]
            routes.append((train, [HEXES[hex_index] for hex_index in names.hex_numbers(parts[2])]))
    return routes
