"""The tiles that fit a hex, the likeliest first."""

from sim.game1870.board import Board
from sim.game1870.components import NONE
from sim.game1870.map.layout import Layout, arriving_edges
from sim.game1870.notation.tiles import TurnedTile, tiles_that_fit
from sim.game1870.rules.operating.tiles import is_in_phase, keeps_track, upgrade_refusal


def likeliest_tiles(board: Board, layout: Layout, hex_index: int) -> dict[int, list[int]]:
    """Each tile with its rotations, the likeliest first too. The tile that is there leads."""
    neighbors = enumerate(board.hexes[hex_index].neighbor.tolist())
    tiled = sum(1 << edge for edge, at in neighbors if at != NONE and layout.tile[at] != NONE)
    arriving = arriving_edges(board, layout, hex_index)
    blank = tiled & ~arriving

    def unlikeliness(each: TurnedTile) -> tuple[int, ...]:
        shape = board.tiles[each.tile]
        exits = shape.exits[each.rotation]
        return (
            each.tile != layout.tile[hex_index],
            not keeps_track(board, layout, hex_index, *each),
            (arriving & ~exits).bit_count(),
            not is_in_phase(board, layout, each.tile),
            bool(upgrade_refusal(board, layout, hex_index, each.tile)),
            shape.color,
            -shape.count,
            (exits & blank).bit_count(),
        )

    ranked: dict[int, list[int]] = {}
    for tile, rotation in sorted(tiles_that_fit(board, hex_index), key=unlikeliness):
        ranked.setdefault(tile, []).append(rotation)
    return ranked
