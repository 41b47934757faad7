"""The parts of a question that change a position: its trains, tiles, station and fixed routes."""

import re
from dataclasses import replace

from analysis.games.run_question import RunQuestion
from sim.errors import Argument, InputError, quoted
from sim.files.fields import Faults
from sim.game1870.components import HEXES, TRAINS
from sim.game1870.files.position_file import Position
from sim.game1870.map.editing import put_station, put_tile, put_trains
from sim.game1870.map.plausibility import layout_warnings, upgrade_warning
from sim.game1870.notation import names
from sim.game1870.notation.tiles import read_lay


def with_trains(
    position: Position, corporations: list[int], trains: str, faults: Faults
) -> Position:
    layout = position.layout.copy()
    with faults.at(Argument("trains")):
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
        place = Argument("lays", lay)
        with faults.at(place):
            hex_index, tile, rotation = read_lay(board, lay, layout)
            unusual = upgrade_warning(board, layout, hex_index, tile, rotation)
            put_tile(board, layout, hex_index, tile, rotation)
            changed.append(hex_index)
            if unusual:
                faults.warn(place, unusual, [HEXES[hex_index]])
    if question.station is not None:
        with faults.at(Argument("station", question.station)):
            if builder is None:
                cause = f"no corporation is operating to place it; use {Argument('corporation')}"
                raise InputError(cause)
            changed.append(names.hex_number(question.station))
            put_station(board, layout, builder, changed[-1])
    known = set(layout_warnings(board, position.layout))
    faults.warn_of(each for each in layout_warnings(board, layout) if each not in known)
    return replace(position, layout=layout), changed


def fixed_routes(question: RunQuestion, faults: Faults) -> list[tuple[str, list[str]]]:
    routes = []
    for spelled in question.fixed:
        with faults.at(Argument("fixed", spelled)):
            if not (parts := re.fullmatch("([^:=]+)[:=](.+)", spelled)):
                raise InputError(f"expected TRAIN:STOP-STOP, like 2:B9-B11, not {quoted(spelled)}")
            train = TRAINS[names.train_number(parts[1])]
            routes.append((train, [HEXES[hex_index] for hex_index in names.hex_numbers(parts[2])]))
    return routes
