"""Moving a marker, and what follows from where it lands: closing, and the $400 finish."""

from routes.jit.bits import excluding
from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import HEX_COUNT, NONE, PRIVATE_COUNT, TRAIN_KINDS
from sim.game1870.rules.stock.market import TOP_PRICE, closes_corporation
from sim.game1870.state import (
    CLOSED,
    CORPORATION_OWNER,
    OPERATING_ROUND,
    PRICE_ENDING,
    State,
    end_game,
)


@rule
def move_marker(board: Board, state: State, corporation: int, cell: int) -> None:
    railway = state.corporations[corporation]
    tell(state, happenings.MARKER_MOVES, corporation, cell)
    if cell == railway.cell:
        return
    state.arrivals += 1
    railway.cell, railway.arrived = cell, state.arrivals
    if closes_corporation(board, cell):
        _close(board, state, corporation)
    elif board.rules.finish_on_400 and board.price[cell] >= TOP_PRICE:
        in_its_turn = state.round == OPERATING_ROUND and state.connecting_count == 0
        if in_its_turn and not board.rules.top_price_ends_at_once:
            state.turn.ending = PRICE_ENDING
        else:
            end_game(state, PRICE_ENDING)


@rule
def _close(board: Board, state: State, corporation: int) -> None:
    railway, layout = state.corporations[corporation], state.layout
    tell(state, happenings.CORPORATION_CLOSES, corporation, railway.cash)
    state.bank += railway.cash
    railway.cash = railway.par = railway.ipo = railway.treasury = railway.pool = 0
    railway.floated = railway.operated = railway.reissued = railway.connected = 0
    railway.stations_placed = railway.spare_station = railway.revenue = railway.arrived = 0
    railway.round_cash = railway.redeemed = railway.reissue_used = 0
    railway.president = railway.cell = NONE
    railway.closed = 1
    for seat in range(board.players):
        player = state.players[seat]
        player.shares[corporation] = 0
        player.bought_over_60 = excluding(player.bought_over_60, corporation)
    stations, tokens = layout.stations, layout.destination_tokens
    for hex_index in range(HEX_COUNT):
        stations[hex_index] = excluding(stations[hex_index], corporation)
        tokens[hex_index] = excluding(tokens[hex_index], corporation)
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == CORPORATION_OWNER + corporation:
            tell(state, happenings.PRIVATE_CLOSES, private)
            state.private_owner[private] = CLOSED
    for kind in range(TRAIN_KINDS):
        state.pool_trains[kind] += layout.trains[corporation, kind]
        layout.trains[corporation, kind] = 0
    _drop_from_waiting(state, corporation)


@rule
def _drop_from_waiting(state: State, corporation: int) -> None:
    kept = state.order_index + 1
    if kept < state.order_length:
        for index in range(kept, state.order_length):
            if state.order[index] != corporation:
                state.order[kept] = state.order[index]
                kept += 1
        state.order_length = kept
