"""Where a tile may lie, and what may replace it. These rules need only the map."""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.components import BROWN, CITY, GRAY, NONE, PLAIN, YELLOW
from sim.game1870.map.layout import Layout
from sim.game1870.rules import reasons as why


@rule
def placement_refusal(board: Board, hex_index: int, tile: int) -> int:
    """Whether the tile can ever lie on the hex."""
    land, new = board.hexes[hex_index], board.tiles[tile]
    if new.kind != land.kind:
        return why.WRONG_HEX
    if new.color == BROWN and new.kind == CITY and new.p_label != land.p_city:
        return why.P_CITY
    return why.GRAY_CITY if new.color == GRAY and land.gray_tile != tile else why.LEGAL


@rule
def exits_off_the_map(board: Board, hex_index: int, tile: int, rotation: int) -> int:
    """The edges at which the tile's track would point off the map or at a blank side."""
    return board.tiles[tile].exits[rotation] & ~board.hexes[hex_index].open_edges


@rule
def is_in_phase(board: Board, layout: Layout, tile: int) -> bool:
    return board.tiles[tile].color <= board.phases[layout.phase].color


@rule
def upgrade_refusal(board: Board, layout: Layout, hex_index: int, tile: int) -> int:
    """Whether the tile may follow what is on the hex, however it is turned."""
    old = layout.tile[hex_index]
    if old == NONE:
        return why.LEGAL if board.tiles[tile].color == YELLOW else why.YELLOW_FIRST
    return why.LEGAL if contains(board.tiles[old].upgrades, tile) else why.NOT_AN_UPGRADE


@rule
def keeps_track(board: Board, layout: Layout, hex_index: int, tile: int, rotation: int) -> bool:
    """Whether the tile has every exit and every piece of track that is on the hex."""
    if layout.tile[hex_index] == NONE:
        return True
    old, turned = board.tiles[layout.tile[hex_index]], layout.rotation[hex_index]
    new = board.tiles[tile]
    if old.exits[turned] & ~new.exits[rotation]:
        return False
    for edge in range(6):
        if old.links[turned, edge] & ~new.links[rotation, edge]:
            return False
    return True


@rule
def crosses_river(board: Board, hex_index: int, tile: int, rotation: int) -> bool:
    new, bank = board.tiles[tile], board.hexes[hex_index].banks[0]
    if not bank:
        return False
    if new.kind != PLAIN:
        return new.exits[rotation] & ~bank != 0
    for edge in range(6):
        if contains(bank, edge) and new.links[rotation, edge] & ~bank:
            return True
    return False
