"""Following a user's line of opening play for as long as it goes, and as far as it can be done."""

from routes.jit.bits import contains, including
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870 import moves as move
from sim.game1870 import state as steps
from sim.game1870.board import Board
from sim.game1870.bots.memory import BotMemory, choose
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.moves import BANK, IPO, POOL
from sim.game1870.rules import auction, privates
from sim.game1870.rules.engine import refusal
from sim.game1870.rules.stock import buying_and_selling
from sim.game1870.rules.stock.shares import shares_to_float
from sim.game1870.state import UNSOLD, State, current_step, operating

MAX_CASES, MAX_STEPS = 4, 12
_PATIENCE = 30  # passes, after which the bot bids: every seat may have a line that wants no more
HIGHEST = -1  # in place of a private's price: the most that the corporation may pay


class PlanCase(Record):
    """What a line does after the auction, if the auction went a certain way."""

    if_won: int  # sets of privates
    if_lost: int
    corporation: int
    par: int
    share_count: int
    shares: Ints = ints(MAX_STEPS)
    keeps_cash: int  # it buys nothing else in the first stock round
    sales: Ints = ints(PRIVATE_COUNT)  # the price at which its corporation buys each; 0 for not
    tile_count: int
    tiles: Ints = ints(MAX_STEPS, 2)
    train_count: int
    trains: Ints = ints(MAX_STEPS)


class PlanLine(Record):
    """One seat's line. All zero, it leaves everything to the bot."""

    case_count: int
    bids_given: int
    saves_to_float: int  # its bot bids only what leaves the cash for its corporation
    limits: Ints = ints(PRIVATE_COUNT)  # NONE for a private that it leaves alone
    cases: list[PlanCase] = records(PlanCase, MAX_CASES)
    # Its progress.
    case: int  # NONE where none fits
    won: int  # a set of privates
    passes: int  # at the auction
    started: int
    shares_bought: int  # a set of places in the case's list
    sold: int  # a set of privates
    tiles_laid: int
    trains_bought: int
    failed: int
    reason: int  # why the rules last refused its next tile


@rule
def _choose_case(board: Board, state: State, line: PlanLine, seat: int) -> None:
    """The first that can still come true. Once it has bought anything, it keeps to that one."""
    undecided = 0
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == seat:
            line.won = including(line.won, private)
        elif state.private_owner[private] == UNSOLD:
            undecided = including(undecided, private)
    if line.started or line.shares_bought or state.stock_rounds > 1 or state.operating_rounds:
        return
    line.case = NONE
    for index in range(line.case_count):
        case = line.cases[index]
        if case.if_won & ~(line.won | undecided) or case.if_lost & line.won:
            continue
        line.case = index
        if case.corporation == NONE or state.corporations[case.corporation].cell == NONE:
            return


@rule
def _bid(board: Board, state: State, memory: BotMemory, line: PlanLine) -> bool:
    """Bid on the dearest first: buying the cheapest can set off the sale of the others."""
    for private in range(PRIVATE_COUNT - 1, -1, -1):
        if state.private_owner[private] != UNSOLD:
            continue
        price = auction.lowest_bid(board, state, private)
        has_bid = state.players[memory.seat].bids[private]
        if price <= line.limits[private] and not (
            has_bid and auction.contested(board, state) == NONE
        ):
            if not auction.bid_refusal(board, state, private, price):
                return choose(memory, move.BID, private, 0, price)
    line.passes += 1
    return line.bids_given != 0 and line.passes <= _PATIENCE and choose(memory, move.PASS, 0, 0, 0)


@rule
def _buy(board: Board, state: State, memory: BotMemory, line: PlanLine, case: PlanCase) -> bool:
    """It floats its own corporation before it buys anything else."""
    if case.corporation != NONE:
        railway = state.corporations[case.corporation]
        if not line.started:
            if buying_and_selling.par_refusal(board, state, case.corporation, case.par):
                return False
            line.started = 1
            return choose(memory, move.PAR, case.corporation, 0, case.par)
        if railway.president == memory.seat and not railway.floated:
            if buying_and_selling.buy_refusal(board, state, case.corporation, IPO):
                return False
            return choose(memory, move.BUY, case.corporation, IPO, 0)
    for index in range(case.share_count):
        corporation = case.shares[index]
        if not contains(line.shares_bought, index) and state.corporations[corporation].cell != NONE:
            for source in (IPO, POOL):
                if not buying_and_selling.buy_refusal(board, state, corporation, source):
                    line.shares_bought = including(line.shares_bought, index)
                    return choose(memory, move.BUY, corporation, source, 0)
    if case.keeps_cash and not refusal(board, state, memory.scratch, move.PASS, 0, 0, 0):
        return choose(memory, move.PASS, 0, 0, 0)
    return False


@rule
def _sell_private(
    board: Board, state: State, memory: BotMemory, line: PlanLine, case: PlanCase
) -> bool:
    for private in range(PRIVATE_COUNT):
        price = case.sales[private]
        if price and state.private_owner[private] == memory.seat:
            price = privates.highest_price(board, state, private) if price == HIGHEST else price
            if not refusal(board, state, memory.scratch, move.BUY_PRIVATE, private, 0, price):
                line.sold = including(line.sold, private)
                return choose(memory, move.BUY_PRIVATE, private, 0, price)
    return False


@rule
def _lay(board: Board, state: State, memory: BotMemory, line: PlanLine, case: PlanCase) -> bool:
    hex_index, which = case.tiles[line.tiles_laid, 0], case.tiles[line.tiles_laid, 1]
    for kind in (move.BRIDGE_LAY, move.LAY):
        line.reason = refusal(board, state, memory.scratch, kind, hex_index, which, 0)
        if not line.reason:
            line.tiles_laid += 1
            return choose(memory, kind, hex_index, which, 0)
    line.failed |= state.turn.lays == 0
    return False


@rule
def _operate(
    board: Board, state: State, memory: BotMemory, line: PlanLine, case: PlanCase, step: int
) -> bool:
    if step == steps.TRAINS_STEP and line.trains_bought < case.train_count:
        kind = case.trains[line.trains_bought]
        price = board.trains[kind].price
        if not refusal(board, state, memory.scratch, move.BUY_TRAIN, kind, BANK, price):
            line.trains_bought += 1
            return choose(memory, move.BUY_TRAIN, kind, BANK, price)
        line.failed |= state.bank_trains[kind] == 0
    if steps.is_corporations_step(step) and _sell_private(board, state, memory, line, case):
        return True
    if step == steps.TRACK_STEP and line.tiles_laid < case.tile_count:
        return _lay(board, state, memory, line, case)
    # The trains of its first turn are the plan's alone.
    if step == steps.TRAINS_STEP and state.operating_rounds == 1 and line.trains_bought:
        return choose(memory, move.PASS, 0, 0, 0)
    return False


@rule
def follow(board: Board, state: State, memory: BotMemory, line: PlanLine) -> bool:
    """Choose the line's move for `memory.seat`, if it has one here."""
    step = current_step(state)
    _choose_case(board, state, line, memory.seat)
    case = line.cases[max(line.case, 0)]
    corporation = NONE if line.case == NONE else case.corporation
    if step == steps.BID_STEP:
        if line.saves_to_float and corporation != NONE:
            if auction.founding_private(board, corporation) == NONE:
                memory.budget = (shares_to_float(board, state, corporation) - 1) * case.par
        return _bid(board, state, memory, line)
    if line.case == NONE:
        return False
    if step == steps.FIRST_PAR_STEP and corporation == auction.first_par_corporation(board, state):
        line.started = 1
        return choose(memory, move.PAR, corporation, 0, case.par)
    if step == steps.SHARES_STEP and state.stock_rounds == 1:
        return _buy(board, state, memory, line, case)
    if state.round == steps.OPERATING_ROUND and operating(state) == corporation:
        if line.started and not line.failed:
            return _operate(board, state, memory, line, case, step)
    return False
