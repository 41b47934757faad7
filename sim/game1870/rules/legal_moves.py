"""Every legal move of a state: those that could be tried, less those that the engine refuses."""

from routes.jit.bits import excluding, including, lowest_bit
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    HEX_COUNT,
    NONE,
    PRIVATE_COUNT,
    TILE_COUNT,
    TRAIN_KINDS,
    YELLOW,
)
from sim.game1870.moves import BANK, IPO, POOL, Moves, add_move, turned_tile
from sim.game1870.rules import auction, powers, privates
from sim.game1870.rules.engine import acting_seat, surveyed_refusal
from sim.game1870.rules.operating import track, trains
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock.buying_and_selling import PAR_COUNT, par_price
from sim.game1870.rules.stock.shares import POOL_LIMIT
from sim.game1870.state import (
    BID_STEP,
    CLOSED,
    DISCARD_STEP,
    FIRST_PAR_STEP,
    GAME_OVER,
    SHARES_STEP,
    STATION_STEP,
    TRACK_STEP,
    TRAINS_STEP,
    State,
    current_step,
    is_corporations_step,
    operating,
)


@rule
def successors(board: Board, state: State, hex_index: int) -> int:
    """The set of tiles that could come next on a hex."""
    if state.layout.tile[hex_index] != NONE:
        return board.tiles[state.layout.tile[hex_index]].upgrades
    tiles, kind = 0, board.hexes[hex_index].kind
    for tile in range(TILE_COUNT):
        if board.tiles[tile].color == YELLOW and board.tiles[tile].kind == kind:
            tiles = including(tiles, tile)
    return tiles


@rule
def _try_lays(board: Board, state: State, scratch: Scratch, moves: Moves) -> None:
    for index in range(scratch.reach.count):
        hex_index = scratch.reach.hexes[index]
        for kind in range(move.LAY, move.BRIDGE_LAY + 1):
            if track.hex_refusal(board, state, hex_index, kind == move.BRIDGE_LAY):
                continue
            tiles = successors(board, state, hex_index)
            while tiles:
                tile = lowest_bit(tiles)
                tiles = excluding(tiles, tile)
                for rotation in range(board.tiles[tile].turns):
                    add_move(moves, kind, hex_index, turned_tile(tile, rotation), 0, 0)


@rule
def _try_shares(board: Board, state: State, step: int, moves: Moves) -> None:
    seat = acting_seat(board, state)
    for corporation in range(CORPORATION_COUNT):
        railway = state.corporations[corporation]
        for shares in range(1, min(state.players[seat].shares[corporation], POOL_LIMIT) + 1):
            add_move(moves, move.SELL, corporation, shares, 0, 0)
        if step == TRAINS_STEP:
            continue
        for index in range(PAR_COUNT if railway.cell == NONE else 0):
            par = par_price(board, index)
            add_move(moves, move.PAR, corporation, 0, par, par)
        add_move(moves, move.BUY, corporation, IPO, 0, 0)
        add_move(moves, move.BUY, corporation, POOL, 0, 0)
        if railway.president == seat:
            add_move(moves, move.REISSUE, corporation, 0, 0, 0)
            add_move(moves, move.REDEEM, corporation, POOL, 0, 0)
            for holder in range(board.players):
                add_move(moves, move.REDEEM, corporation, holder, 0, 0)


@rule
def _try_trains(board: Board, state: State, moves: Moves) -> None:
    cash = state.corporations[operating(state)].cash
    for kind in range(TRAIN_KINDS):
        face = board.trains[kind].price
        for source in (POOL, BANK):
            if trains.on_sale(state, kind, source):
                add_move(moves, move.BUY_TRAIN, kind, source, face, face)
            if board.rules.diesels:
                add_move(moves, move.TRADE_IN, kind, source, 0, 0)
        for source in range(CORPORATION_COUNT):
            if state.layout.trains[source, kind]:
                add_move(moves, move.BUY_TRAIN, kind, source, 1, cash)
    add_move(moves, move.BANKRUPT, 0, 0, 0, 0)


@rule
def _try_privates(board: Board, state: State, step: int, moves: Moves) -> None:
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == CLOSED:
            continue
        if step == BID_STEP:
            low = high = auction.lowest_bid(board, state, private)
            if not auction.is_purchase(board, state, private):
                high = auction.free_cash(state, acting_seat(board, state), private)
            add_move(moves, move.BID, private, 0, low, high)
        else:
            low = privates.lowest_price(board, state, private)
            high = privates.highest_price(board, state, private)
            add_move(moves, move.BUY_PRIVATE, private, 0, low, high)


@rule
def _try_powers(board: Board, state: State, moves: Moves) -> None:
    if powers.can_use_any_token(board, state):
        for which in (0, move.WITH_NEW):
            add_move(moves, move.CLOSE_PORT, 0, which, 0, 0)
            for hex_index in range(HEX_COUNT):
                if board.hexes[hex_index].cattle:
                    add_move(moves, move.PLACE_CATTLE, hex_index, which, 0, 0)
                if board.hexes[hex_index].port:
                    add_move(moves, move.PLACE_PORT, hex_index, which, 0, 0)


@rule
def list_moves(board: Board, state: State, scratch: Scratch, moves: Moves) -> None:
    moves.count = 0
    if state.round == GAME_OVER:
        return
    step = current_step(state)
    if step == TRACK_STEP or step == STATION_STEP:
        track.survey(board, state, scratch)
    if step == TRACK_STEP:
        _try_lays(board, state, scratch, moves)
    elif step == STATION_STEP:
        for index in range(scratch.reach.count):
            add_move(moves, move.STATION, scratch.reach.hexes[index], 0, 0, 0)
    elif step == TRAINS_STEP:
        _try_trains(board, state, moves)
    elif step == DISCARD_STEP:
        for kind in range(TRAIN_KINDS):
            add_move(moves, move.DISCARD, kind, trains.discarding(state), 0, 0)
    else:
        add_move(moves, move.RUN, 0, 0, move.BEST, move.BEST)
        add_move(moves, move.CHECK, move.EVERYONE, 0, 0, 0)
        for choice in (move.PAYOUT, move.HALF, move.WITHHOLD):
            add_move(moves, move.DIVIDEND, choice, 0, 0, 0)
        for choice in (move.ON_MAP, move.ON_CHARTER):
            add_move(moves, move.DESTINATION, choice, 0, 0, 0)
        for kind in (move.PROTECT, move.ACCEPT, move.REFUSE):
            add_move(moves, kind, 0, 0, 0, 0)
    if step == SHARES_STEP or step == FIRST_PAR_STEP or step == TRAINS_STEP:
        _try_shares(board, state, step, moves)
    if step == BID_STEP or step == SHARES_STEP or is_corporations_step(step):
        _try_privates(board, state, step, moves)
    if is_corporations_step(step):
        _try_powers(board, state, moves)
    add_move(moves, move.PASS, 0, 0, 0, 0)
    tried, moves.count, rows = moves.count, 0, moves.rows
    for row in range(tried):
        kind, what, which, low = rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3]
        if not surveyed_refusal(board, state, scratch, kind, what, which, low):
            add_move(moves, kind, what, which, low, rows[row, 4])
