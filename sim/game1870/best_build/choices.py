"""The tiles and stations that the rules allow, listed by compiled code for the searches."""

from routes.jit.bits import copy_into, lowest_bit
from routes.jit.compiling import kernel, rule
from routes.jit.records import Ints, Record, ints
from sim.game1870.board import Board, opposite
from sim.game1870.components import NONE, PLAIN, TILE_COUNT, YELLOW
from sim.game1870.map.layout import exits_of
from sim.game1870.moves import BRIDGE_LAY, LAY, MOVES_LIMIT, turned_tile
from sim.game1870.rules.legal_moves import successors
from sim.game1870.rules.operating import track
from sim.game1870.rules.operating.reach import onward_edges
from sim.game1870.rules.operating.stations import station_refusal
from sim.game1870.rules.powers import BRIDGE_PRIVATES
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import State, operating

_WIDTH = 4
DEAD, LOOSE, JOINED = range(3)


class Choices(Record):
    count: int
    cells: Ints = ints(MOVES_LIMIT * _WIDTH)
    listed: Ints = ints(TILE_COUNT)  # a bit for each rotation
    laid_count: int
    laid: Ints = ints(track.LAYS + len(BRIDGE_PRIVATES) + 1)  # the build's hexes, and one more
    trial: State

    def rows(self) -> list[tuple[int, ...]]:
        cells = self.cells[: self.count * _WIDTH].tolist()  # type: ignore[index, attr-defined]
        return list(zip(*[iter(cells)] * _WIDTH, strict=True))


@rule
def _add(choices: Choices, first: int, second: int, third: int, fourth: int) -> None:
    at, cells = choices.count * _WIDTH, choices.cells
    cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = first, second, third, fourth
    choices.count += 1


@kernel("the search for tiles")
def list_lays(board: Board, state: State, scratch: Scratch, choices: Choices, only: int) -> None:
    """Rows of kind, hex, turned tile, and LOOSE or JOINED.

    On the hex `only`, every legal lay. With NONE, those on any hex that leave no DEAD tile.
    """
    choices.count = 0
    track.survey(board, state, scratch)
    for index in range(scratch.reach.count):
        hex_index = scratch.reach.hexes[index]
        tiles = successors(board, state, hex_index) if only == NONE or only == hex_index else 0
        while tiles:
            tile = lowest_bit(tiles)
            tiles &= tiles - 1
            for kind in range(LAY, BRIDGE_LAY + 1):
                bridge = kind == BRIDGE_LAY
                for rotation in range(board.tiles[tile].turns):
                    if track.lay_refusal(board, state, scratch, hex_index, tile, rotation, bridge):
                        continue
                    copy_into(choices.trial, state)
                    track.lay(board, choices.trial, hex_index, tile, rotation, bridge)
                    choices.laid[choices.laid_count] = hex_index
                    ends = _ends(board, choices)
                    if ends != DEAD or only != NONE:
                        _add(choices, kind, hex_index, turned_tile(tile, rotation), ends)


@rule
def _ends(board: Board, choices: Choices) -> int:
    """A yellow tile with no stop serves no route, station or tile until both its ends meet track.

    It is LOOSE while the turn can still join them up, and DEAD after that.
    """
    state, layout, ends = choices.trial, choices.trial.layout, JOINED
    for index in range(choices.laid_count + 1):
        hex_index = choices.laid[index]
        tile = board.tiles[layout.tile[hex_index]]
        exits = tile.exits[layout.rotation[hex_index]]
        while exits and tile.kind == PLAIN and tile.color == YELLOW:
            edge = lowest_bit(exits)
            exits &= exits - 1
            across = board.hexes[hex_index].neighbor[edge]
            if not exits_of(board, layout, across) >> opposite(edge) & 1:
                ends = DEAD
                for bridge in range(2):
                    if not track.hex_refusal(board, state, across, bridge == 1):
                        ends = LOOSE
                if ends == DEAD:
                    return DEAD
    return ends


@kernel("the search for stations")
def list_stations(board: Board, state: State, scratch: Scratch, choices: Choices) -> None:
    """Rows that start with the hex."""
    choices.count = 0
    track.survey(board, state, scratch)
    for index in range(scratch.reach.count):
        if not station_refusal(board, state, scratch, scratch.reach.hexes[index]):
            _add(choices, scratch.reach.hexes[index], 0, 0, 0)


@kernel("the search for a connection")
def list_possible_tiles(board: Board, state: State, choices: Choices, hex_index: int) -> None:
    """What the hex is and all that it can become, whether or not the corporation reaches it.

    Rows of lays needed, tile, exits, and six bits for each edge: where a train may go on from it.
    """
    copy_into(choices.trial, state)
    trial, layout, cells = choices.trial, choices.trial.layout, choices.cells
    for tile in range(TILE_COUNT):
        choices.listed[tile] = 0
    choices.count = row = 0
    _add(choices, 0, layout.tile[hex_index], layout.rotation[hex_index], 0)
    while row < choices.count:
        at = row * _WIDTH
        layout.tile[hex_index], layout.rotation[hex_index] = cells[at + 1], cells[at + 2]
        cells[at + 2] = exits_of(board, layout, hex_index)
        for edge in range(6):
            cells[at + 3] |= (
                onward_edges(board, layout, operating(state), hex_index, edge) << 6 * edge
            )
        tiles = successors(board, trial, hex_index)
        while tiles:
            tile = lowest_bit(tiles)
            tiles &= tiles - 1
            if track.tile_refusal(board, trial, hex_index, tile):
                continue
            for rotation in range(board.tiles[tile].turns):
                if not choices.listed[tile] >> rotation & 1:
                    if not track.rotation_refusal(board, trial, hex_index, tile, rotation):
                        choices.listed[tile] |= 1 << rotation
                        _add(choices, cells[at] + 1, tile, rotation, 0)
        row += 1


def load_kernels(board: Board, state: State, scratch: Scratch) -> None:
    """Load or compile them now, so that no clock counts that."""
    choices = Choices()
    list_lays(board, state, scratch, choices, NONE)
    list_stations(board, state, scratch, choices)
    list_possible_tiles(board, state, choices, 0)
