"""An operating turn's candidates: stations, privates and their powers, dividends and trains."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.trying import ExpertScratch, try_move, weigh_after
from sim.game1870.bots.memory import BotMemory, choose
from sim.game1870.components import NONE
from sim.game1870.map.layout import has_station
from sim.game1870.planning.tokens import token_in_hand
from sim.game1870.rules import engine, powers
from sim.game1870.rules.legal_moves import list_moves
from sim.game1870.rules.operating import trains
from sim.game1870.rules.operating.reach import find_reach, reaches_stop
from sim.game1870.state import (
    PRIVATES_STEP,
    RUN_STEP,
    TRAINS_STEP,
    State,
    current_step,
    operating,
)
from sim.learning.judging import Judge
from sim.learning.network import ValueNetwork


@rule
def list_timely_moves(board: Board, state: State, memory: BotMemory) -> bool:
    """Into `memory.moves`, for any step with few. It asks nobody's consent, and so makes no offers.

    Returns whether there is a choice; if not, the only move is chosen.
    """
    moves, step, kept = memory.moves, current_step(state), 0
    list_moves(board, state, memory.scratch, moves)
    rows = moves.rows
    if step == RUN_STEP or step == PRIVATES_STEP:
        find_reach(board, state.layout, memory.scratch.reach, operating(state), NONE, NONE)
    for row in range(moves.count):
        kind, what, which = rows[row, 0], rows[row, 1], rows[row, 2]
        if _is_timely(board, state, memory, step, kind, what):
            if engine.consenting_seat(board, state, kind, what, which) == NONE:
                for column in range(5):
                    rows[kept, column] = rows[row, column]
                kept += 1
    moves.count = kept
    choose(memory, rows[0, 0], rows[0, 1], rows[0, 2], rows[0, 3])
    return kept > 1 or rows[0, 3] != rows[0, 4]


@rule
def weigh_listed_moves(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    rows, after = memory.moves.rows, scratch.after
    for row in range(memory.moves.count):
        kind, what, which = rows[row, 0], rows[row, 1], rows[row, 2]
        low, high = rows[row, 3], rows[row, 4]
        if kind == move.RUN:  # judged as it stands, beside the tokens that could be placed first
            copy_into(after, state)
            weigh_after(board, memory, scratch, network, judge, kind, what, which, low, 0.0)
            continue
        for index in range(4 if high > low else 1):
            price = low if index == 0 else high
            if index > 1:
                price = middle_price(board, state, kind, which, index - 2)
                if not low < price < high:
                    continue
            try_move(board, state, memory, scratch, kind, what, which, price)
            if kind == move.BUY_PRIVATE:
                _place_its_token(board, scratch, what)
            weigh_after(board, memory, scratch, network, judge, kind, what, which, price, 0.0)
            while kind == move.BUY_TRAIN and index == 0 and _buys_another(board, memory, after):
                weigh_after(board, memory, scratch, network, judge, kind, what, which, price, 0.0)


@rule
def _place_its_token(board: Board, scratch: ExpertScratch, private: int) -> None:
    after = scratch.after
    city = scratch.prospects.each[operating(after)].token_city[private]
    if powers.can_place_token(board, after, private) and city != NONE:
        powers.place_token(after, board.privates[private].power, powers.which_token(private), city)


@rule
def _buys_another(board: Board, memory: BotMemory, after: State) -> bool:
    """From the bank. The last train of a kind may be worth buying only for the one behind it."""
    kind = trains.next_train(after)
    price = board.trains[kind].price
    if after.over_train_limit:
        return False
    if trains.train_refusal(board, after, memory.scratch, kind, move.BANK, price):
        return False
    trains.buy_train(board, after, kind, move.BANK, price)
    return True


@rule
def _is_timely(
    board: Board, state: State, memory: BotMemory, step: int, kind: int, what: int
) -> bool:
    """Leaves out what can as well wait for a later step of the same turn."""
    if kind == move.BUY_PRIVATE and step == RUN_STEP:
        return token_in_hand(board, state, operating(state), what)
    if kind == move.BUY_PRIVATE:
        return step == TRAINS_STEP or step == PRIVATES_STEP
    if kind == move.CLOSE_PORT:
        return step == PRIVATES_STEP
    if kind != move.PLACE_CATTLE and kind != move.PLACE_PORT:
        return True
    if step != RUN_STEP and step != PRIVATES_STEP:
        return False
    layout, reach = state.layout, memory.scratch.reach
    return has_station(layout, operating(state), what) or reaches_stop(board, layout, reach, what)


@rule
def middle_price(board: Board, state: State, kind: int, seller: int, index: int) -> int:
    """The price that leaves the buyer, or gives the seller, just enough for the next train."""
    needed = board.trains[trains.next_train(state)].price
    if index == 0:
        return state.corporations[operating(state)].cash - needed
    return needed - state.corporations[seller].cash if kind == move.BUY_TRAIN else 0
