"""The map's fixed facts, and the lays that each hex could take now or later."""

import itertools

from routes.jit.bits import contains, excluding, including, lowest_bit, set_of
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870.board import Board, Tile
from sim.game1870.components import CITY, HEX_COUNT, HEXES, NONE, OFFBOARD, PLAIN, TILE_COUNT
from sim.game1870.map.layout import Layout, stop_exits
from sim.game1870.moves import turned_tile
from sim.game1870.rules import reasons as why
from sim.game1870.rules.legal_moves import successors
from sim.game1870.rules.operating import tiles, track
from sim.game1870.rules.powers import river_is_closed
from sim.game1870.rules.rounds import new_state
from sim.game1870.state import State

STOP = 6  # in place of an edge: the hex's city or town
EDGES = set_of(STOP) - 1
_MOST_LAYS, _NO_CITY = 32, 62


class HexLays(Record):
    """A lay waits if its color is still to come, or if it crosses a river that is closed."""

    key: int  # all that the rest depends on
    count: int
    turned: Ints = ints(_MOST_LAYS)
    waiting: int  # a set of places in `turned`
    # By edge or STOP: what some lay would join to it.
    now: Ints = ints(STOP + 1)
    ever: Ints = ints(STOP + 1)


class Atlas(Record):
    distance: Ints = ints(HEX_COUNT, HEX_COUNT)
    city_count: int
    cities: Ints = ints(HEX_COUNT)  # and off-boards
    city_at: Ints = ints(HEX_COUNT)  # the place in `cities`, or one beyond them all
    first_tiles: Ints = ints(HEX_COUNT)  # sets of tiles
    fits: Ints = ints(TILE_COUNT, 6, TILE_COUNT)  # by tile and rotation: an upgrade's rotations
    lays: list[HexLays] = records(HexLays, HEX_COUNT)


def fill_atlas(board: Board, atlas: Atlas) -> None:
    """No variant changes what this fills in."""
    spots = [(ord(name[0]), int(name[1:])) for name in HEXES]
    empty = new_state(board)
    for hex_index, (row, column) in enumerate(spots):
        for other, (other_row, other_column) in enumerate(spots):
            rows, columns = abs(row - other_row), abs(column - other_column)
            atlas.distance[hex_index, other] = rows + max(0, columns - rows) // 2
        atlas.first_tiles[hex_index] = successors(board, empty, hex_index)
        atlas.city_at[hex_index] = _NO_CITY
        if board.hexes[hex_index].kind in (CITY, OFFBOARD):
            atlas.city_at[hex_index] = atlas.city_count
            atlas.cities[atlas.city_count] = hex_index
            atlas.city_count += 1
    for old, tile in enumerate(board.tiles):
        for turned, new in itertools.product(range(6), range(len(board.tiles))):
            empty.layout.tile[0], empty.layout.rotation[0] = old, turned
            for rotation in range(board.tiles[new].turns if contains(tile.upgrades, new) else 0):
                if tiles.keeps_track(board, empty.layout, 0, new, rotation):
                    atlas.fits[old, turned, new] |= set_of(rotation)


@rule
def joined_by(tile: Tile, rotation: int, entry: int) -> int:
    """The edges, and STOP, that the tile's track joins to an edge or to STOP."""
    if entry == STOP:
        return tile.stop_exits[rotation, 0]
    if tile.kind == PLAIN:
        return tile.links[rotation, entry]
    for stop in range(2):
        if contains(tile.stop_exits[rotation, stop], entry):
            return including(excluding(tile.stop_exits[rotation, stop], entry), STOP)
    return 0


@rule
def joined_on(board: Board, layout: Layout, hex_index: int, entry: int) -> int:
    """The same for what lies on a hex, an off-board included."""
    if layout.tile[hex_index] != NONE:
        return joined_by(board.tiles[layout.tile[hex_index]], layout.rotation[hex_index], entry)
    if entry == STOP:
        return stop_exits(board, layout, hex_index, 0)
    return set_of(STOP) if board.hexes[hex_index].kind == OFFBOARD else 0


@rule
def lays_on(board: Board, state: State, atlas: Atlas, hex_index: int) -> HexLays:
    lays, old, turned = atlas.lays[hex_index], state.layout.tile[hex_index], 0
    left = atlas.first_tiles[hex_index]
    if old != NONE:
        left, turned = board.tiles[old].upgrades, state.layout.rotation[hex_index]
    unseen = left
    while unseen:
        tile = lowest_bit(unseen)
        unseen = excluding(unseen, tile)
        left ^= (state.supply[tile] <= 0) << tile
    conditions = 2 * board.phases[state.layout.phase].color + river_is_closed(board, state)
    key = (left << 9 | turned_tile(old + 1, turned)) << 3 | conditions
    if lays.key == key:
        return lays
    lays.key, lays.count, lays.waiting = key, 0, 0
    for entry in range(STOP + 1):
        lays.now[entry] = lays.ever[entry] = 0
    while left:
        tile = lowest_bit(left)
        left = excluding(left, tile)
        if not tiles.placement_refusal(board, hex_index, tile):
            for rotation in range(board.tiles[tile].turns):
                if old == NONE or contains(atlas.fits[old, turned, tile], rotation):
                    _add_lay(board, state, lays, hex_index, tile, rotation)
    return lays


@rule
def _add_lay(
    board: Board, state: State, lays: HexLays, hex_index: int, tile: int, rotation: int
) -> None:
    reason = track.rotation_refusal(board, state, hex_index, tile, rotation)
    if reason and reason != why.RIVER:
        return
    waits = reason != 0 or not tiles.is_in_phase(board, state.layout, tile)
    lays.turned[lays.count] = turned_tile(tile, rotation)
    lays.waiting |= waits << lays.count
    lays.count += 1
    for entry in range(STOP + 1):
        joined = joined_by(board.tiles[tile], rotation, entry)
        lays.ever[entry] |= joined
        lays.now[entry] |= 0 if waits else joined
