"""Playing a candidate on a copy of the state, and asking the network about the result."""

from routes.jit.bits import contains, copy_into
from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.features import fill_features
from sim.game1870.bots.expert.inputs import UNIT, Inputs
from sim.game1870.bots.expert.practice import urge
from sim.game1870.bots.expert.prospects import Prospects, update_prospects
from sim.game1870.bots.expert.tallies import Tallies
from sim.game1870.bots.memory import BotMemory, Choice, choose
from sim.game1870.components import CORPORATION_COUNT
from sim.game1870.map.layout import train_count
from sim.game1870.planning.builds import Build
from sim.game1870.rules import auction, engine
from sim.game1870.rules.stock.buying_and_selling import highest_par
from sim.game1870.rules.stock.protection import can_protect, let_fall
from sim.game1870.rules.stock.shares import worth
from sim.game1870.state import (
    FIRST_PAR_STEP,
    PRIVATES_STEP,
    PROTECTION_STEP,
    SHARES_STEP,
    STOCK_ROUND,
    TRAINS_STEP,
    State,
    current_step,
    is_ending,
    operating,
)
from sim.learning.judging import Judge, judge_features, judge_result, prefers
from sim.learning.network import ValueNetwork

_ADVICE = 0.01  # for the move that `standard` would make: $10


class ExpertScratch(Record):
    """The expert's working memory."""

    prospects: Prospects  # of the game itself
    bank: int
    after: State
    later_prospects: Prospects
    tallies: Tallies
    inputs: Inputs
    supposed: State  # after a first move, such as a sale whose proceeds are yet to be spent
    build: Build  # that it has begun...
    build_turn: int  # ...in this turn...
    laid: int  # ...with so many of its lays
    par: Ints = ints(CORPORATION_COUNT)  # the best for each, in a stock turn...
    floated_score: Floats = floats(CORPORATION_COUNT)  # ...and how it likes the float
    advised: Choice
    is_advised: int
    idle: int  # passes by experts at the auction since one of them bid
    is_training: int
    forced_start: int
    presidencies: int  # the set that the choosing seat has now
    noted_turn: int  # in training, the turn that the last note supposed to be over; else 0
    noted_contest: int


@rule
def try_move(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    kind: int,
    what: int,
    which: int,
    price: int,
) -> None:
    """Leave in `scratch.after` the state after a legal move, as the player would leave it."""
    after, step = scratch.after, current_step(state)
    copy_into(after, state)
    engine.make_move(board, after, memory.scratch, kind, what, which, price)
    if step == SHARES_STEP:
        after.turn.step = PROTECTION_STEP
    elif step == TRAINS_STEP and train_count(after.layout, operating(state)):
        after.turn.step = PRIVATES_STEP
    while (
        after.turn.step == PROTECTION_STEP and after.sales_count and not can_protect(board, after)
    ):
        let_fall(board, after)
    settle_first_pars(board, after)


@rule
def settle_first_pars(board: Board, after: State) -> None:
    """A president's share from the auction is judged at the highest par, which costs nothing."""
    while after.turn.step == FIRST_PAR_STEP:
        auction.set_first_par(board, after, highest_par(board))


@rule
def judge_after(
    board: Board, memory: BotMemory, scratch: ExpertScratch, network: ValueNetwork, judge: Judge
) -> None:
    after, prospects = scratch.after, scratch.later_prospects
    if is_ending(after):
        for seat in range(board.players):
            judge.values.worth[seat] = worth(board, after, seat) / UNIT
        judge_result(judge)
        return
    if after.round == STOCK_ROUND:  # no candidate there changes the map
        prospects = scratch.prospects
    else:
        copy_into(prospects, scratch.prospects)
        update_prospects(board, after, memory, prospects, True)
    fill_features(
        board,
        after,
        memory,
        prospects,
        scratch.tallies,
        scratch.bank,
        scratch.inputs,
        judge.features,
    )
    judge_features(judge, network)


@rule
def weigh_after(
    board: Board,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    kind: int,
    what: int,
    which: int,
    price: int,
    advice: float,
) -> bool:
    """Choose this move if `scratch.after`, to which it leads, is the best state so far."""
    advised = scratch.advised
    if scratch.is_advised and kind == advised.kind and what == advised.what:
        advice += _ADVICE * (which == advised.which and price == advised.price)
    judge_after(board, memory, scratch, network, judge)
    urged = 0.0
    if scratch.is_training:
        president = scratch.after.corporations[what].president if kind == move.SELL else judge.seat
        is_dump = president != judge.seat and contains(scratch.presidencies, what)
        urged = urge(judge.key, judge.seat, scratch.forced_start, kind, what, which, is_dump)
    if not prefers(judge, network, ((price * 512 + which) * 256 + what) * 32 + kind, advice, urged):
        return False
    return choose(memory, kind, what, which, price)


@rule
def weigh(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    kind: int,
    what: int,
    which: int,
    price: int,
) -> None:
    try_move(board, state, memory, scratch, kind, what, which, price)
    weigh_after(board, memory, scratch, network, judge, kind, what, which, price, 0.0)
