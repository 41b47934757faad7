"""An operating turn's candidates: tiles, stations, privates and their powers, and trains."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.weighing import Foresight, try_move, weigh, weigh_after
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.bots.standard.track import choose_tile
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.map.layout import has_station
from sim.game1870.rules import engine, privates
from sim.game1870.rules.legal_moves import list_moves
from sim.game1870.rules.operating import trains
from sim.game1870.rules.operating.reach import find_reach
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

_TILES_WEIGHED = 6
_PROMISE = 0.001  # advice for each dollar a round that `standard` expects of a tile later on


@rule
def weigh_tiles(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """`standard` guesses at every legal lay, and the network weighs its best few."""
    survey = memory.survey
    choose_tile(board, state, memory, weights)
    weigh(board, state, memory, foresight, network, judge, move.PASS, 0, 0, 0)
    for index in range(min(survey.count, _TILES_WEIGHED)):
        kind, hex_index = survey.shortlist[index, 0], survey.shortlist[index, 1]
        tile, advice = survey.shortlist[index, 2], _PROMISE * survey.promise[index]
        try_move(board, state, memory, foresight, kind, hex_index, tile, 0)
        weigh_after(board, memory, foresight, network, judge, kind, hex_index, tile, 0, advice)


@rule
def weigh_early_privates(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> bool:
    """Before the track: whether to buy a private now, for its power. PASS stands for not yet."""
    any_on_sale = False
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] != memory.seat or board.privates[private].power == NONE:
            continue
        if privates.can_buy_private(board, state, private):
            if not any_on_sale:
                copy_into(foresight.after, state)
                weigh_after(board, memory, foresight, network, judge, move.PASS, 0, 0, 0, 0.0)
            any_on_sale = True
            for price in (
                privates.lowest_price(board, state, private),
                privates.highest_price(board, state, private),
            ):
                weigh(
                    board,
                    state,
                    memory,
                    foresight,
                    network,
                    judge,
                    move.BUY_PRIVATE,
                    private,
                    0,
                    price,
                )
    return any_on_sale and memory.choice.kind != move.PASS


@rule
def weigh_listed_moves(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """Any step with few legal moves. It asks nobody's consent, and so makes no offers."""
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
    if kept == 1 and rows[0, 3] == rows[0, 4]:
        choice = memory.choice
        choice.kind, choice.what, choice.which, choice.price = (
            rows[0, 0],
            rows[0, 1],
            rows[0, 2],
            rows[0, 3],
        )
        return
    for row in range(kept):
        kind, what, which, low, high = (
            rows[row, 0],
            rows[row, 1],
            rows[row, 2],
            rows[row, 3],
            rows[row, 4],
        )
        if kind == move.RUN:  # judged as it stands, beside the tokens that could be placed first
            copy_into(foresight.after, state)
            weigh_after(board, memory, foresight, network, judge, kind, what, which, low, 0.0)
            continue
        weigh(board, state, memory, foresight, network, judge, kind, what, which, low)
        if high > low:
            weigh(board, state, memory, foresight, network, judge, kind, what, which, high)
            for index in range(2):
                price = middle_price(board, state, kind, which, index)
                if low < price < high:
                    weigh(board, state, memory, foresight, network, judge, kind, what, which, price)


@rule
def _is_timely(
    board: Board, state: State, memory: BotMemory, step: int, kind: int, what: int
) -> bool:
    """Leaves out what can as well wait for a later step of the same turn."""
    if kind == move.BUY_PRIVATE:
        return step == TRAINS_STEP or step == PRIVATES_STEP
    if kind == move.CLOSE_PORT:
        return step == PRIVATES_STEP
    if kind != move.PLACE_CATTLE and kind != move.PLACE_PORT:
        return True
    if step != RUN_STEP and step != PRIVATES_STEP:
        return False
    corporation = operating(state)
    if has_station(state.layout, corporation, what) or memory.scratch.reach.arrivals[what]:
        return True
    return step == PRIVATES_STEP and what == board.charters[corporation].destination


@rule
def middle_price(board: Board, state: State, kind: int, seller: int, index: int) -> int:
    """The price that leaves the buyer, or gives the seller, just enough for the next train."""
    needed = board.trains[trains.next_train(state)].price
    if index == 0:
        return state.corporations[operating(state)].cash - needed
    return needed - state.corporations[seller].cash if kind == move.BUY_TRAIN else 0
