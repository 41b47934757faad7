"""Drawing track as lines of hexes. The tiles follow, and keep the track that is already there."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.errors import Fault, InputError
from sim.game1870.board import Board
from sim.game1870.components import CITY, DOUBLE_TOWN, HEX_COUNT, HEXES, NONE, OFFBOARD, PLAIN, TOWN
from sim.game1870.map.editing import put_tile
from sim.game1870.map.layout import Layout, arriving_edges, exits_of
from sim.game1870.notation.names import hex_label
from sim.game1870.notation.tiles import TurnedTile, pieces_of, tiles_that_fit
from sim.game1870.rules.operating.tiles import keeps_track


class NewTrack(NamedTuple):
    """A hex that lacks some track of the lines."""

    hex_index: int
    passed: bool  # whether a line passes through it, and does not only end there
    choices: list[TurnedTile]  # the tiles with the old track and the new, the likeliest first
    certain: bool  # whether the first choice is the only one, or the only one with just that track


def check_line(board: Board, line: Sequence[int]) -> None:
    if len(line) < 2:
        raise InputError("a line needs at least two hexes")
    for here, there in pairwise(line):
        if there not in (neighbors := board.hexes[here].neighbor.tolist()):
            around = ", ".join(HEXES[n] for n in neighbors if n != NONE)
            cause = f"no track can lead from {hex_label(here)} to {hex_label(there)}; "
            cause += f"name every hex on the way, the next being one of {around}"
            raise InputError(Fault(cause, hexes=(HEXES[here], HEXES[there])))
    for before, here, after in zip(line, line[1:], line[2:], strict=False):
        if before == after or board.hexes[here].kind == OFFBOARD:
            what = "turn back in" if before == after else "pass through the off-board"
            raise InputError(Fault(f"a line cannot {what} {hex_label(here)}", hexes=(HEXES[here],)))


def new_track(board: Board, layout: Layout, lines: Iterable[Sequence[int]]) -> list[NewTrack]:
    """What the lines need, taken together. Raises InputError for one that no track can follow.

    A line that ends on a hex with no stop only points at it.
    """
    wanted: dict[int, set[int]] = defaultdict(set)  # by hex: the edges of each pass, or of an end
    for line in lines:
        check_line(board, line)
        for index, hex_index in enumerate(line):
            neighbors = board.hexes[hex_index].neighbor.tolist()
            beside = [*line[max(0, index - 1) : index], *line[index + 1 : index + 2]]
            wanted[hex_index].add(sum(1 << neighbors.index(other) for other in beside))
    needs = []
    for hex_index, pieces in wanted.items():
        kind = board.hexes[hex_index].kind
        if kind == PLAIN:
            pieces = {piece for piece in pieces if piece.bit_count() == 2}
        old = _pieces_on(layout, hex_index)
        if kind != OFFBOARD and not _holds(old, pieces):
            needs.append(_choose(board, layout, hex_index, pieces))
    return needs


def draw_lines(
    board: Board,
    layout: Layout,
    lines: Iterable[Sequence[int]],
    only: Container[int] = range(HEX_COUNT),
) -> list[NewTrack]:
    """Lay the likeliest tile wherever a line needs one on these hexes, and give what was needed.

    A hex with no `choices` stays as it is. A tile that is not `certain` has track that was
    guessed, and later lines keep that too; to correct it, draw all the lines together on the
    layout as it was before.
    """
    needs = [need for need in new_track(board, layout, lines) if need.hex_index in only]
    for need in needs:
        if need.choices:
            put_tile(board, layout, need.hex_index, *need.choices[0])
    return needs


def _pieces_on(layout: Layout, hex_index: int) -> tuple[int, ...]:
    tile = layout.tile[hex_index]
    return () if tile == NONE else pieces_of(tile, layout.rotation[hex_index])


def _holds(pieces: Sequence[int], wanted: Iterable[int]) -> bool:
    return all(any(piece & edges == edges for piece in pieces) for edges in wanted)


def _choose(board: Board, layout: Layout, hex_index: int, wanted: set[int]) -> NewTrack:
    old, land = _pieces_on(layout, hex_index), board.hexes[hex_index]
    named = exits_of(board, layout, hex_index)
    for piece in wanted:
        named |= piece
    met = arriving_edges(board, layout, hex_index)

    def spare(each: TurnedTile) -> int:
        """How much track the tile has that nobody asked for."""
        if land.kind in (TOWN, CITY, DOUBLE_TOWN):
            return (board.tiles[each.tile].exits[each.rotation] & ~named).bit_count()
        return len(set(pieces_of(*each)) - wanted - set(old))

    def unlikeliness(each: TurnedTile) -> tuple[int, int, int]:
        shape = board.tiles[each.tile]
        return spare(each), shape.color, -(shape.exits[each.rotation] & met).bit_count()

    choices = [
        each
        for each in tiles_that_fit(board, hex_index)
        if _holds(pieces_of(*each), [*wanted, *old])
        and keeps_track(board, layout, hex_index, *each)
    ]
    choices.sort(key=unlikeliness)
    certain = len([each for each in choices if not spare(each)] or choices) == 1
    return NewTrack(hex_index, any(piece.bit_count() == 2 for piece in wanted), choices, certain)
