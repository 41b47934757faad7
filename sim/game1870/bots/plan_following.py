"""Following a user's line of opening play for as long as it goes, and as far as it can be done."""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.game1870 import moves as move
from sim.game1870 import state as steps
from sim.game1870.board import Board
from sim.game1870.bots.memory import BotMemory, choose
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.moves import BANK, IPO
from sim.game1870.rules import auction
from sim.game1870.rules.engine import refusal
from sim.game1870.rules.stock import buying_and_selling
from sim.game1870.rules.stock.shares import shares_to_float
from sim.game1870.state import UNSOLD, State, current_step, operating

MAX_STEPS = 12


class PlanLine(Record):
    seat: int  # NONE without a plan
    bids_given: int
    limits: Ints = ints(PRIVATE_COUNT)  # NONE for a private that it leaves alone
    corporation: int
    par: int
    tile_count: int
    tiles: Ints = ints(MAX_STEPS, 2)
    train_count: int
    trains: Ints = ints(MAX_STEPS)
    # Its progress.
    won: int  # a set of privates
    started: int
    tiles_laid: int
    trains_bought: int
    failed: int


@rule
def _bid(board: Board, state: State, memory: BotMemory, line: PlanLine) -> bool:
    """Bid on the dearest first: buying the cheapest can set off the sale of the others."""
    for private in range(PRIVATE_COUNT - 1, -1, -1):
        if state.private_owner[private] != UNSOLD:
            continue
        price = auction.lowest_bid(board, state, private)
        waits = state.players[line.seat].bids[private] and auction.contested(board, state) == NONE
        if price <= line.limits[private] and not waits:
            if not auction.bid_refusal(board, state, private, price):
                return choose(memory, move.BID, private, 0, price)
    return line.bids_given != 0 and choose(memory, move.PASS, 0, 0, 0)


@rule
def _buy(board: Board, state: State, memory: BotMemory, line: PlanLine) -> bool:
    railway = state.corporations[line.corporation]
    if not line.started and not buying_and_selling.par_refusal(
        board, state, line.corporation, line.par
    ):
        line.started = 1
        return choose(memory, move.PAR, line.corporation, 0, line.par)
    if line.started and railway.president == line.seat and not railway.floated:
        if not buying_and_selling.buy_refusal(board, state, line.corporation, IPO):
            return choose(memory, move.BUY, line.corporation, IPO, 0)
    return False


@rule
def _operate(board: Board, state: State, memory: BotMemory, line: PlanLine, step: int) -> bool:
    if step == steps.TRACK_STEP and line.tiles_laid < line.tile_count:
        hex_index, which = line.tiles[line.tiles_laid, 0], line.tiles[line.tiles_laid, 1]
        for kind in (move.BRIDGE_LAY, move.LAY):
            if not refusal(board, state, memory.scratch, kind, hex_index, which, 0):
                line.tiles_laid += 1
                return choose(memory, kind, hex_index, which, 0)
        line.failed |= state.turn.lays == 0
    elif step == steps.TRAINS_STEP and line.train_count:
        if line.trains_bought < line.train_count:
            kind = line.trains[line.trains_bought]
            price = board.trains[kind].price
            if not refusal(board, state, memory.scratch, move.BUY_TRAIN, kind, BANK, price):
                line.trains_bought += 1
                return choose(memory, move.BUY_TRAIN, kind, BANK, price)
            line.failed |= state.bank_trains[kind] == 0
        # The trains of its first turn are the plan's alone.
        if state.operating_rounds == 1 and line.trains_bought:
            return choose(memory, move.PASS, 0, 0, 0)
    return False


@rule
def follow(board: Board, state: State, memory: BotMemory, line: PlanLine) -> bool:
    """Choose the plan's move, if it has one here."""
    step = current_step(state)
    if step == steps.BID_STEP:
        if line.corporation != NONE and auction.founding_private(board, line.corporation) == NONE:
            memory.budget = (shares_to_float(board, state, line.corporation) - 1) * line.par
        return _bid(board, state, memory, line)
    if line.corporation == NONE:
        return False
    if step == steps.FIRST_PAR_STEP and line.corporation == auction.first_par_corporation(
        board, state
    ):
        line.started = 1
        return choose(memory, move.PAR, line.corporation, 0, line.par)
    if step == steps.SHARES_STEP and state.stock_rounds == 1:
        return _buy(board, state, memory, line)
    if state.round == steps.OPERATING_ROUND and operating(state) == line.corporation:
        return line.started != 0 and not line.failed and _operate(board, state, memory, line, step)
    return False


@rule
def was_carried_out(line: PlanLine) -> bool:
    for private in range(PRIVATE_COUNT):
        if line.limits[private] != NONE and not contains(line.won, private):
            return False
    if line.corporation != NONE and not line.started:
        return False
    return line.tiles_laid == line.tile_count and line.trains_bought == line.train_count
