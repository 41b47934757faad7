"""The keys `tiles` and `lines` of a position or a state."""

import contextlib
import functools
from collections.abc import Mapping
from typing import Any

from sim.errors import InputError, quoted
from sim.files.fields import Faults, listed, text
from sim.game1870.board import Board
from sim.game1870.components import HEX_COUNT, HEXES, NONE, PLAIN
from sim.game1870.map.editing import check_tile, put_tile
from sim.game1870.map.layout import Layout
from sim.game1870.map.lines import NewTrack, check_line, new_track
from sim.game1870.notation.names import hex_label, hex_number, hex_numbers
from sim.game1870.notation.tiles import TurnedTile, described, read_tile
from sim.game1870.variants import printed_board

_MOST_LINES, _LONGEST_LINE, _CHOICES_SHOWN = 300, 400, 8


def read_track(top: Mapping[str, Any], board: Board, layout: Layout, faults: Faults) -> set[int]:
    """Gives the hexes whose tiles were refused, where stations then cannot be counted."""
    unread = _read_tiles(top.get("tiles", {}), layout, faults)
    if "lines" in top:
        for need in new_track(board, layout, _read_lines(top["lines"], board, faults)):
            if need.hex_index not in unread and not _lay_for_line(need, board, layout, faults):
                unread.add(need.hex_index)
    return unread


def _read_tiles(value: object, layout: Layout, faults: Faults) -> set[int]:
    tiles, rotations, unread = layout.tile, layout.rotation, set()
    for word, spelled in faults.entries("tiles", value):
        if spelled is None:
            continue
        try:
            hex_index, tile, rotation = _lay(
                word, spelled if type(spelled) is str else _spell(spelled)
            )
            if tiles[hex_index] != NONE:
                raise InputError(f"{hex_label(hex_index)} is given twice")
            tiles[hex_index], rotations[hex_index] = tile, rotation
        except InputError as error:
            hexes = []
            with contextlib.suppress(InputError):
                hexes.append(hex_number(word))
            unread.update(hexes)
            faults.add(f"tiles.{word}", str(error), [HEXES[n] for n in hexes])
    return unread


@functools.lru_cache(maxsize=1 << 14)
def _lay(word: str, spelled: str) -> tuple[int, int, int]:
    """Remembered, since a batch repeats itself and no option changes a hex's or a tile's shape."""
    board, hex_index = printed_board(), hex_number(word)
    tile, rotation = read_tile(board, hex_index, spelled)
    check_tile(board, hex_index, tile, rotation)
    return hex_index, tile, rotation


def _spell(value: object) -> str:
    """A tile given as 63, [57, 1] or {tile = 57, joins = ["B9", "B13"]}, as text."""
    if isinstance(value, dict):
        parts = {key.lower(): part for key, part in value.items()}
        if len(parts) <= 2 and "tile" in parts and parts.keys() <= {"tile", "rotation", "joins"}:
            tile = parts.pop("tile")
            value = [tile, *(word for part in parts.values() for word in listed(part))]
    if isinstance(value, list):
        return " ".join(map(text, listed(value, 12)))
    if isinstance(value, dict | bool):
        raise InputError(f'expected a tile and its rotation, like "15/4", not {quoted(value)}')
    return text(value)


def _read_lines(value: object, board: Board, faults: Faults) -> list[list[int]]:
    lines = []
    with faults.at("lines"):
        entries = [value] if isinstance(value, str) else listed(value, _MOST_LINES)
        for number, entry in enumerate(entries, 1):
            with faults.at(f"lines.{number}"):
                if isinstance(entry, list):
                    line = [*map(hex_number, listed(entry, HEX_COUNT))]
                elif len(str(entry)) > _LONGEST_LINE:
                    raise InputError(f"over {_LONGEST_LINE} characters; write it as several lines")
                else:
                    line = hex_numbers(entry)
                check_line(board, line)
                lines.append(line)
    return lines


def _lay_for_line(need: NewTrack, board: Board, layout: Layout, faults: Faults) -> bool:
    """False after a fault. Nothing is guessed, and a stop keeps the tile that it was given."""
    hex_index, hexes = need.hex_index, [HEXES[need.hex_index]]
    name, old = hex_label(hex_index), TurnedTile(layout.tile[hex_index], layout.rotation[hex_index])
    given = old.tile != NONE and board.hexes[hex_index].kind != PLAIN
    if need.certain and not given:
        put_tile(board, layout, hex_index, *need.choices[0])
        return True
    if given:
        cause = f"the tile on {name}, {described(board, hex_index, [old])}, lacks a line's track"
    elif need.choices:
        ways = described(board, hex_index, need.choices[:_CHOICES_SHOWN])
        ways += "; ..." * (len(need.choices) > _CHOICES_SHOWN)
        cause = f"the lines do not settle the tile on {name}; give one under `tiles`: {ways}"
    else:
        cause = f"no tile has all the track that {name} would need"
    if need.passed:
        faults.add("lines", cause, hexes)
    else:
        faults.warn(
            "lines", f"a line is taken to end short of {HEXES[hex_index]}, since {cause}", hexes
        )
    return not need.passed
