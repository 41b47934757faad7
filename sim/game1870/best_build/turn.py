"""The state in which a corporation is about to build, from a game or from a bare position."""

from typing import NamedTuple

from sim.errors import InputError
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    CORPORATIONS,
    HEX_COUNT,
    NONE,
    PRIVATE_COUNT,
    PRIVATES,
    TRAIN_KINDS,
)
from sim.game1870.files.position_file import Position
from sim.game1870.map.layout import Layout, free_slots, has_station
from sim.game1870.notation.names import hex_label
from sim.game1870.rules.operating.stations import place_station
from sim.game1870.rules.operating.tiles import crosses_river
from sim.game1870.rules.operating.track import is_extra_lay
from sim.game1870.rules.operating.train_supply import trains_left
from sim.game1870.rules.powers import BRIDGE_PRIVATES, bridge_refusal, is_bridge
from sim.game1870.rules.privates import has_closed_by
from sim.game1870.rules.rounds import new_state
from sim.game1870.state import (
    CLOSED,
    CORPORATION_OWNER,
    OPERATING_ROUND,
    RUN_STEP,
    TRACK_STEP,
    State,
    begin_turn,
    is_player,
    operating,
)

ENDLESS_CASH = 1 << 40
_A_PLAYER = 0


class BuildingTurn(NamedTuple):
    """The corporation operates in `state`, at its track, station or run step."""

    board: Board
    state: State
    assumed: list[str]  # how the turn was read, in sentences

    @property
    def corporation(self) -> int:
        return operating(self.state)


def turn_in_game(position: Position, game_state: State, corporation: int) -> BuildingTurn:
    """What is left of the turn, or else the coming one. The position's layout holds what-ifs."""
    board, state, name = position.board, game_state.copy(), CORPORATIONS[corporation]
    railway = state.corporations[corporation]
    if railway.closed or not railway.floated:
        cause = "has closed" if railway.closed else "has not floated"
        raise InputError(f"{name} {cause}, so it has no turn to build in")
    in_turn = (
        state.round == OPERATING_ROUND
        and state.order_index < state.order_length
        and operating(state) == corporation
    )
    homeless = not railway.stations_placed
    state.offer.to = state.over_train_limit = state.connecting_count = 0
    if in_turn and state.turn.step <= RUN_STEP:
        state.turn.step = max(state.turn.step, TRACK_STEP)
        assumed = [f"What is left of {name}'s turn, with ${railway.cash}."]
    else:
        railway.operated |= in_turn
        _give_turn(state, corporation)
        assumed = [f"{name}'s coming turn, with today's map and trains, and ${railway.cash}."]
    _take_layout(board, state, position.layout)
    if homeless:
        assumed += _place_home(board, state)
    return BuildingTurn(board, state, assumed)


def turn_on_position(position: Position, corporation: int) -> BuildingTurn:
    """A whole turn, with a reading for each thing that a position leaves unsaid."""
    board, state = position.board, new_state(position.board)
    _give_turn(state, corporation)
    _take_layout(board, state, position.layout)
    for kind in range(TRAIN_KINDS):
        state.bank_trains[kind] = trains_left(board, state.layout, kind)
    layout, railway = state.layout, state.corporations[corporation]
    charter = board.charters[corporation]
    railway.floated = 1
    railway.cash = position.cash.get(corporation, ENDLESS_CASH)
    railway.operated = layout.tile[charter.home] != NONE
    token_on_map = layout.destination_tokens[charter.destination] >> corporation & 1
    railway.connected = token_on_map or railway.stations_placed > charter.stations
    assumed = ["Cash is unlimited."] * (corporation not in position.cash)
    assumed += _deal_privates(position, state)
    if not railway.stations_placed:
        assumed += _place_home(board, state)
    return BuildingTurn(board, state, assumed)


def _give_turn(state: State, corporation: int) -> None:
    state.round = OPERATING_ROUND
    state.order[0], state.order_index, state.order_length = corporation, 0, 1
    begin_turn(state, TRACK_STEP)


def _take_layout(board: Board, state: State, layout: Layout) -> None:
    """Tiles and stations that the state's map lacks are free, but come out of their supplies."""
    old = state.layout
    for hex_index in range(HEX_COUNT):
        for tile, change in ((old.tile[hex_index], 1), (layout.tile[hex_index], -1)):
            if tile != NONE:
                state.supply[tile] += change
        added = layout.stations[hex_index] & ~old.stations[hex_index]
        for corporation in range(CORPORATION_COUNT if added else 0):
            if added >> corporation & 1:
                railway = state.corporations[corporation]
                railway.stations_placed += 1
                if railway.stations_placed > board.charters[corporation].stations:
                    railway.spare_station = 0
    old.buffer[:] = layout.buffer


def _place_home(board: Board, state: State) -> list[str]:
    corporation = operating(state)
    name, home = CORPORATIONS[corporation], board.charters[corporation].home
    if has_station(state.layout, corporation, home):
        return []
    if free_slots(board, state.layout, home) <= 0:
        raise InputError(f"{name} has no station, and its home, {hex_label(home)}, is full")
    railway = state.corporations[corporation]
    others, railway.stations_placed = railway.stations_placed, 0  # the home is the free one
    place_station(board, state, home)
    railway.stations_placed += others
    return [f"{name} first places its home station in {hex_label(home)}."]


def _deal_privates(position: Position, state: State) -> list[str]:
    board, corporation = position.board, operating(state)
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == CLOSED or has_closed_by(
            board, private, state.layout.phase
        ):
            state.private_owner[private] = CLOSED
        elif board.privates[private].presidency:
            state.private_owner[private] = CLOSED
        elif private in position.privates:
            state.private_owner[private] = CORPORATION_OWNER + position.privates[private]
        else:
            state.private_owner[private] = _A_PLAYER
    if bridge_refusal(board, state):
        return _river_assumption(board, state)
    first = is_extra_lay(board, state, board.charters[corporation].home)
    unused = "The bridge's lay is unused" + ", and this is its first turn" * first + "."
    return [unused, *_river_assumption(board, state)]


def open_river(board: Board, state: State) -> None:
    """As if no player held a bridge any more."""
    for private in _players_bridges(board, state):
        state.private_owner[private] = CLOSED


def _players_bridges(board: Board, state: State) -> list[int]:
    return [p for p in BRIDGE_PRIVATES if is_bridge(board, p) and is_player(state.private_owner[p])]


def _river_assumption(board: Board, state: State) -> list[str]:
    if not (bridges := " or ".join(PRIVATES[p] for p in _players_bridges(board, state))):
        return []
    tiles, rotations = state.layout.tile, state.layout.rotation
    for hex_index in range(HEX_COUNT):
        tile = tiles[hex_index]
        if tile != NONE and crosses_river(board, hex_index, tile, rotations[hex_index]):
            open_river(board, state)
            return [f"The Mississippi is open, since track crosses it at {hex_label(hex_index)}."]
    return [
        f"No corporation lists {bridges} in its privates, so no track may cross the Mississippi."
    ]
