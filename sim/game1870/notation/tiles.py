"""Users' words for a tile and the way it lies, as in "B11=15/4" or "H7=NW SE".

Each function raises InputError with the choices that are left; the caller adds the place.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sim.errors import InputError, quoted
from sim.files.fields import text, words
from sim.game1870.board import Board
from sim.game1870.components import DATA, EDGES, HEXES, NONE, TILE_COUNT, TILES
from sim.game1870.map.layout import Layout
from sim.game1870.notation.names import EDGE_NAMES, hex_label, hex_number, leading_hex, tile_number
from sim.game1870.rules.operating import tiles as rules
from sim.wording import series

_FILLERS = ("to", "and", "from", "joins", "joining")


class TurnedTile(NamedTuple):
    tile: int
    rotation: int

    def __str__(self) -> str:
        return f"{TILES[self.tile]}/{self.rotation}"


def read_lay(board: Board, spelled: object, layout: Layout | None = None) -> tuple[int, int, int]:
    """The hex, tile and rotation of "HEX=TILE/ROT". Before a tile's number, a space will do."""
    typed = text(spelled)
    parts = re.fullmatch(r"([^=]+)=(.+)", typed, re.S) or re.fullmatch(r"(.+?) (#?[0-9].*)", typed)
    if not parts:
        raise InputError(f"expected HEX=TILE/ROTATION, like B11=15/4, not {quoted(spelled)}")
    hex_index = hex_number(parts[1].strip())
    return hex_index, *read_tile(board, hex_index, parts[2], layout)


def read_tile(
    board: Board, hex_index: int, spelled: object, layout: Layout | None = None
) -> TurnedTile:
    """From "15/4"; from the neighbors or edges that the tile joins, "57 B9 B13" or "57 W-E"; or
    from its exits alone, "W E". Of several tiles with those exits, one that upgrades the hex in
    `layout` is meant. Whether a tile given by its number may lie there is not checked.
    """
    typed = text(spelled)
    if len(first := words(typed)) > 1 and (first[0] in EDGE_NAMES or leading_hex(first)[1] != NONE):
        return _tile_with_exits(board, hex_index, *_named_edges(board, hex_index, typed), layout)
    parts = re.fullmatch(r"#?(\w+?)(?:(?:\s*[/:@,\s]|-(?=[0-9]))\s*(.*))?", typed, re.S)
    if not parts:
        raise InputError(f'expected a tile and its rotation, like "15/4", not {quoted(spelled)}')
    tile, way = tile_number(parts[1]), parts[2] or ""
    if turned := re.fullmatch(r"(?:r|rot|rotation)? ?([-+]?[0-9.]+)", way, re.IGNORECASE):
        if not re.fullmatch("[0-5]", turned[1]):
            raise InputError(f"a rotation is 0 to 5, not {quoted(turned[1])}")
        return TurnedTile(tile, int(turned[1]))
    return _tile_joining(board, hex_index, tile, *_named_edges(board, hex_index, way))


def tiles_that_fit(board: Board, hex_index: int) -> Iterator[TurnedTile]:
    """Each tile that can ever lie on the hex, in each rotation that keeps it on the map."""
    for tile in range(TILE_COUNT):
        if not rules.placement_refusal(board, hex_index, tile):
            for rotation in range(board.tiles[tile].turns):
                if not rules.exits_off_the_map(board, hex_index, tile, rotation):
                    yield TurnedTile(tile, rotation)


@functools.cache
def pieces_of(tile: int, rotation: int) -> tuple[int, ...]:
    """The edges of each stop or piece of track, as bits."""
    data = DATA["tiles"][TILES[tile]]
    pieces = data.get("stops") or data["tracks"]
    return tuple(sum(1 << (edge + rotation) % 6 for edge in piece) for piece in pieces)


def _sides(board: Board, hex_index: int, tile: int, rotation: int) -> list[list[str]]:
    """The neighbors that each stop or piece of track leads to."""
    neighbors = board.hexes[hex_index].neighbor.tolist()
    sides = [EDGES[edge] if other == NONE else HEXES[other] for edge, other in enumerate(neighbors)]
    return [
        [side for edge, side in enumerate(sides) if piece >> edge & 1]
        for piece in pieces_of(tile, rotation)
    ]


def described(board: Board, hex_index: int, choices: Iterable[TurnedTile]) -> str:
    """As in "23/1 (B3-B7, B3-C6); 24/4 (...)"."""
    return "; ".join(
        f"{each} ({', '.join(map('-'.join, _sides(board, hex_index, *each)))})" for each in choices
    )


def lay_in_words(board: Board, hex_index: int, tile: int, rotation: int) -> str:
    """As in "Wichita (D5): tile 5, toward C6 and E4"."""
    pieces = [sorted(sides) for sides in _sides(board, hex_index, tile, rotation)]
    if len(pieces) == 1:
        track = f"toward {series(pieces[0])}"
    else:
        track = f"joining {series(map(' to '.join, sorted(pieces)))}"
    return f"{hex_label(hex_index)}: tile {TILES[tile]}, {track}"


def _named_edges(board: Board, hex_index: int, way: str) -> tuple[int, set[int]]:
    """All the edges named, and those of each piece of track written as "W-NE"."""
    neighbors = board.hexes[hex_index].neighbor.tolist()
    named, pieces = 0, set()
    way = re.sub(r"(?i)(north|south)[- ](east|west)", r"\1\2", way)
    for group in re.split(r";|(?i:,(?! *(?:il|mo)\b))", way):
        rest, edges = [word for word in words(group) if word not in _FILLERS], 0
        while rest:
            count, other = leading_hex(rest)
            # Southwest and Southeast are places as well as directions.
            if other != NONE and other in neighbors:
                edges |= 1 << neighbors.index(other)
            elif rest[0] in EDGE_NAMES:
                count, edges = 1, edges | 1 << EDGE_NAMES[rest[0]]
            else:
                around = ", ".join(HEXES[n] for n in neighbors if n != NONE)
                raise InputError(
                    f"{quoted(' '.join(rest[:count]))} is no neighbor of {HEXES[hex_index]}; "
                    f"name some of {around}, or of the edges {', '.join(EDGES)}"
                )
            del rest[:count]
        named |= edges
        if edges.bit_count() == 2:
            pieces.add(edges)
    return named, pieces


def _tile_joining(
    board: Board, hex_index: int, tile: int, named: int, pieces: set[int]
) -> TurnedTile:
    shape = board.tiles[tile]
    turns = [TurnedTile(tile, rotation) for rotation in range(shape.turns)]
    on_map = [each for each in turns if not rules.exits_off_the_map(board, hex_index, *each)]
    fitting = [each for each in turns if shape.exits[each.rotation] & named == named]
    fitting = [each for each in fitting if each in on_map] or fitting
    fitting = [each for each in fitting if pieces.issubset(pieces_of(*each))] or fitting
    if len(fitting) == 1:
        return fitting[0]
    ways = described(board, hex_index, fitting or on_map or turns)
    if fitting:
        raise InputError(f"tile {TILES[tile]} can lie more than one way; choose from {ways}")
    raise InputError(f"tile {TILES[tile]} cannot join those; it can lie as {ways}")


def _tile_with_exits(
    board: Board, hex_index: int, exits: int, pieces: set[int], layout: Layout | None
) -> TurnedTile:
    fitting = [
        each
        for each in tiles_that_fit(board, hex_index)
        if board.tiles[each.tile].exits[each.rotation] == exits
    ]
    # A stop joins all its exits, so pairs tell only plain track and double towns apart.
    if pieces and any(len(pieces_of(*each)) > 1 for each in fitting):
        holding = [each for each in fitting if pieces.issubset(pieces_of(*each))]
        fitting = [each for each in holding if pieces == set(pieces_of(*each))] or holding
    if layout is not None:
        fitting = [
            each
            for each in fitting
            if not rules.upgrade_refusal(board, layout, hex_index, each.tile)
            and rules.keeps_track(board, layout, hex_index, *each)
        ] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        ways = described(board, hex_index, fitting)
        raise InputError(f"more than one tile has those exits; choose from {ways}")
    raise InputError(
        f"no tile for {hex_label(hex_index)} has just that track; name every exit, "
        "or give the tile's number"
    )
