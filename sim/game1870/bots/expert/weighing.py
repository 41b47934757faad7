"""Playing a candidate on a copy of the state, and asking the network about the result."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Record
from sim.game1870.board import Board
from sim.game1870.bots.expert.inputs import UNIT
from sim.game1870.bots.expert.prospects import Prospects, update_prospects
from sim.game1870.bots.expert.tallies import Tallies
from sim.game1870.bots.expert.view import fill_view
from sim.game1870.bots.memory import BotMemory, Choice, choose
from sim.game1870.map.layout import train_count
from sim.game1870.rules import auction, engine
from sim.game1870.rules.stock.buying_and_selling import highest_par
from sim.game1870.rules.stock.protection import can_protect, let_fall
from sim.game1870.rules.stock.shares import worth
from sim.game1870.state import (
    FIRST_PAR_STEP,
    GAME_OVER,
    PRIVATES_STEP,
    PROTECTION_STEP,
    SHARES_STEP,
    TRAINS_STEP,
    State,
    current_step,
    operating,
)
from sim.learning.judging import Judge, judge_view, prefers
from sim.learning.network import ValueNetwork, share_the_win

_ADVICE = 0.01  # for the move that `standard` would make: $10


class Foresight(Record):
    """The expert's working memory."""

    prospects: Prospects  # of the game itself
    bank: int
    after: State
    later_prospects: Prospects
    tallies: Tallies
    sold: State  # in a stock turn, after a sale whose proceeds are yet to be spent
    advised: Choice
    is_advised: int
    idle: int  # passes by experts at the auction since one of them bid
    ends_game: int  # the candidate taken so far does
    noted_turn: int  # in training, the turn that the last note supposed to be over; else 0
    noted_contest: int


@rule
def try_move(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    kind: int,
    what: int,
    which: int,
    price: int,
) -> None:
    """Leave in `foresight.after` the state after a legal move, as the player would leave it."""
    after, step = foresight.after, current_step(state)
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
    board: Board, memory: BotMemory, foresight: Foresight, network: ValueNetwork, judge: Judge
) -> None:
    after, prospects = foresight.after, foresight.later_prospects
    if after.round == GAME_OVER:
        for seat in range(board.players):
            judge.values.worth[seat] = worth(board, after, seat) / UNIT
        share_the_win(judge.values, board.players)
        return
    copy_into(prospects, foresight.prospects)
    update_prospects(board, after, memory, prospects)
    fill_view(board, after, memory, prospects, foresight.tallies, foresight.bank, judge)
    judge_view(judge, network)


@rule
def weigh_after(
    board: Board,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
    kind: int,
    what: int,
    which: int,
    price: int,
    advice: float,
) -> None:
    """Choose this move if `foresight.after`, to which it leads, is the best state so far."""
    advised = foresight.advised
    if foresight.is_advised and kind == advised.kind and what == advised.what:
        advice += _ADVICE * (which == advised.which and price == advised.price)
    judge_after(board, memory, foresight, network, judge)
    if prefers(judge, network, advice):
        choose(memory, kind, what, which, price)
        foresight.ends_game = foresight.after.round == GAME_OVER


@rule
def weigh(
    board: Board,
    state: State,
    memory: BotMemory,
    foresight: Foresight,
    network: ValueNetwork,
    judge: Judge,
    kind: int,
    what: int,
    which: int,
    price: int,
) -> None:
    try_move(board, state, memory, foresight, kind, what, which, price)
    weigh_after(board, memory, foresight, network, judge, kind, what, which, price, 0.0)
