"""What lies on the map, and the trains that run on it: all that a run depends on."""

from routes.jit.bits import contains, count_bits
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.game1870.board import Board, opposite
from sim.game1870.components import (
    CATTLE,
    CORPORATION_COUNT,
    HEX_COUNT,
    NEW_PRIVATE,
    NONE,
    OFFBOARD,
    PORT,
    TRAIN_KINDS,
)

TOKEN_PRIVATES = (CATTLE, PORT, NEW_PRIVATE)


class Layout(Record):
    phase: int
    tile: Ints = ints(HEX_COUNT)  # NONE before the first tile
    rotation: Ints = ints(HEX_COUNT)
    stations: Ints = ints(HEX_COUNT)  # a set of corporations; no destination tokens
    destination_tokens: Ints = ints(HEX_COUNT)  # likewise, for those
    trains: Ints = ints(CORPORATION_COUNT, TRAIN_KINDS)  # how many of each kind
    cattle_hex: int
    cattle_owner: int
    port_hex: int
    port_owner: int
    port_open: int
    # The second cattle token or port, which a variant's new private can bring.
    new_token_hex: int
    new_token_owner: int
    new_token_open: int


@rule
def clear_layout(layout: Layout) -> None:
    """Make a new record an empty map."""
    for hex_index in range(HEX_COUNT):
        layout.tile[hex_index] = NONE
    clear_tokens(layout)


@rule
def clear_tokens(layout: Layout) -> None:
    for private in TOKEN_PRIVATES:
        set_token(layout, private, NONE, NONE, 0)


@rule
def token_of(layout: Layout, private: int) -> tuple[int, int, int]:
    """The hex and owner of a private's cattle token or port, and whether it is an open port."""
    if private == CATTLE:
        return layout.cattle_hex, layout.cattle_owner, 0
    if private == PORT:
        return layout.port_hex, layout.port_owner, layout.port_open
    return layout.new_token_hex, layout.new_token_owner, layout.new_token_open


@rule
def set_token(layout: Layout, private: int, hex_index: int, owner: int, is_open: int) -> None:
    if private == CATTLE:
        layout.cattle_hex, layout.cattle_owner = hex_index, owner
    elif private == PORT:
        layout.port_hex, layout.port_owner, layout.port_open = hex_index, owner, is_open
    else:
        layout.new_token_hex, layout.new_token_owner = hex_index, owner
        layout.new_token_open = is_open


@rule
def token_bonus(board: Board, layout: Layout, corporation: int, private: int) -> int:
    """What a private's token adds to each of this corporation's routes through its city."""
    _, owner, is_open = token_of(layout, private)
    if corporation == owner:
        return board.port_bonus if board.privates[private].power == PORT else board.cattle_bonus
    return board.open_port_bonus if is_open else 0


@rule
def has_station(layout: Layout, corporation: int, hex_index: int) -> bool:
    return contains(layout.stations[hex_index] | layout.destination_tokens[hex_index], corporation)


@rule
def free_slots(board: Board, layout: Layout, hex_index: int) -> int:
    """Below 0 where a destination token was placed in a full city under `station_wars`."""
    tile = layout.tile[hex_index]
    free = board.hexes[hex_index].slots if tile == NONE else board.tiles[tile].slots
    free -= count_bits(layout.stations[hex_index])
    if board.rules.station_wars and layout.destination_tokens[hex_index]:
        for corporation in range(CORPORATION_COUNT):
            if contains(layout.destination_tokens[hex_index], corporation):
                free -= board.charters[corporation].destination_fills_slot
    return free


@rule
def can_pass(board: Board, layout: Layout, corporation: int, hex_index: int) -> bool:
    """Whether a route of this corporation may go on through the stop on this hex."""
    if board.hexes[hex_index].kind == OFFBOARD:
        return False
    if layout.stations[hex_index] | layout.destination_tokens[hex_index] == 0:
        return True
    return has_station(layout, corporation, hex_index) or free_slots(board, layout, hex_index) > 0


@rule
def printed_value(board: Board, layout: Layout, hex_index: int) -> int:
    if board.hexes[hex_index].kind == OFFBOARD:
        return board.hexes[hex_index].values[board.phases[layout.phase].offboard_step]
    return 0 if layout.tile[hex_index] == NONE else board.tiles[layout.tile[hex_index]].value


@rule
def stop_value(board: Board, layout: Layout, corporation: int, hex_index: int) -> int:
    """What the stop pays this corporation on any route through it."""
    value = printed_value(board, layout, hex_index)
    if hex_index == layout.cattle_hex:
        value += token_bonus(board, layout, corporation, CATTLE)
    if hex_index == layout.port_hex:
        value += token_bonus(board, layout, corporation, PORT)
    if hex_index == layout.new_token_hex:
        value += token_bonus(board, layout, corporation, NEW_PRIVATE)
    return value


@rule
def end_bonus(board: Board, layout: Layout, corporation: int, hex_index: int) -> int:
    """What the stop pays on top when a route ends there."""
    if contains(layout.destination_tokens[hex_index], corporation):
        return printed_value(board, layout, hex_index)
    return 0


@rule
def stop_exits(board: Board, layout: Layout, hex_index: int, stop: int) -> int:
    """The edges joined to the hex's first or second stop."""
    if layout.tile[hex_index] != NONE:
        return board.tiles[layout.tile[hex_index]].stop_exits[layout.rotation[hex_index], stop]
    if stop == 0 and board.hexes[hex_index].kind == OFFBOARD:
        return board.hexes[hex_index].open_edges
    return 0


@rule
def exits_of(board: Board, layout: Layout, hex_index: int) -> int:
    """The edges at which the hex has track."""
    if layout.tile[hex_index] == NONE:
        return stop_exits(board, layout, hex_index, 0)
    return board.tiles[layout.tile[hex_index]].exits[layout.rotation[hex_index]]


@rule
def arriving_edges(board: Board, layout: Layout, hex_index: int) -> int:
    """The edges at which a neighbor's track points into the hex."""
    edges = 0
    for edge in range(6):
        other = board.hexes[hex_index].neighbor[edge]
        if other != NONE and contains(exits_of(board, layout, other), opposite(edge)):
            edges |= 1 << edge
    return edges


@rule
def train_count(layout: Layout, corporation: int) -> int:
    count = 0
    for kind in range(TRAIN_KINDS):
        count += layout.trains[corporation, kind]
    return count
