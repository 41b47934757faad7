"""A stock turn's candidates: each purchase, par, redemption and sale, and what a sale pays for."""

from routes.jit.bits import copy_into, including
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.trying import ExpertScratch, judge_after, try_move, weigh, weigh_after
from sim.game1870.bots.memory import HOME_NOISE, BotMemory
from sim.game1870.components import CORPORATION_COUNT, NONE, PRESIDENTS_SHARES
from sim.game1870.moves import IPO, POOL
from sim.game1870.rules.stock.buying_and_selling import (
    PAR_COUNT,
    buy,
    buy_refusal,
    par_price,
    par_refusal,
    sale_duty,
    sell,
    sell_refusal,
)
from sim.game1870.rules.stock.redemption import redeem_refusal, reissue_refusal
from sim.game1870.rules.stock.shares import rival_holding, shares_to_float
from sim.game1870.state import PURCHASES, State, has_done
from sim.learning.judging import Judge, score
from sim.learning.network import ValueNetwork
from sim.randomness import uniform

_LEAST = -1e30


@rule
def weigh_stock_turn(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    scratch.presidencies = 0
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].president == memory.seat:
            scratch.presidencies = including(scratch.presidencies, corporation)
    if not sale_duty(board, state):
        weigh(board, state, memory, scratch, network, judge, move.PASS, 0, 0, 0)
        _weigh_purchases(board, state, state, memory, scratch, network, judge, NONE, 0)
        _weigh_treasury(board, state, memory, scratch, network, judge)
    # The cheapest sale of one share, and the cheapest of more, may be worth what they pay for.
    one = block = NONE
    one_score = block_score = _LEAST
    size = 0
    for corporation in range(CORPORATION_COUNT):
        held = state.players[memory.seat].shares[corporation]
        keeps = 0
        if state.corporations[corporation].president == memory.seat:
            keeps = max(PRESIDENTS_SHARES, rival_holding(board, state, corporation, memory.seat))
        is_first = True
        for shares in range(1, held + 1):
            if sell_refusal(board, state, corporation, shares):
                continue
            is_most = sell_refusal(board, state, corporation, shares + 1) != 0
            if is_first or is_most or shares == held - keeps or shares == held - 1:
                weigh(
                    board,
                    state,
                    memory,
                    scratch,
                    network,
                    judge,
                    move.SELL,
                    corporation,
                    shares,
                    0,
                )
                liking = score(judge, network)
                if shares == 1 and liking > one_score:
                    one, one_score = corporation, liking
                elif shares > 1 and liking > block_score:
                    block, size, block_score = corporation, shares, liking
            is_first = False
    for corporation, shares in ((one, 1), (block, size)):
        if corporation != NONE and not has_done(state, PURCHASES):
            sold = scratch.supposed
            copy_into(sold, state)
            sell(board, sold, corporation, shares)
            if not sale_duty(board, sold):
                _weigh_purchases(
                    board, state, sold, memory, scratch, network, judge, corporation, shares
                )


@rule
def _weigh_purchases(
    board: Board,
    before: State,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    sold: int,
    shares: int,
) -> None:
    """After a sale of `sold`, only what the sale made possible; the move to make is the sale."""
    best = _choose_pars(board, before, state, memory, scratch, network, judge, sold != NONE)
    for corporation in range(CORPORATION_COUNT):
        for source in (POOL, IPO):
            kind, par, advice = move.BUY, scratch.par[corporation], 0.0
            if par and source == POOL:
                kind, source = move.PAR, 0
                advice = scratch.floated_score[corporation] - best
            elif par or buy_refusal(board, state, corporation, source):
                continue
            elif sold != NONE and not buy_refusal(board, before, corporation, source):
                continue
            try_move(board, state, memory, scratch, kind, corporation, source, par)
            what, which = (corporation, source) if sold == NONE else (sold, shares)
            if sold != NONE:
                kind, par = move.SELL, 0
            weigh_after(board, memory, scratch, network, judge, kind, what, which, par, advice)


@rule
def _choose_pars(
    board: Board,
    before: State,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    has_sold: bool,
) -> float:
    """Each unstarted corporation's best par, or 0, by how the game stands once the player has
    bought it to the float. Returns the best score of them all."""
    best, after = _LEAST, scratch.after
    for corporation in range(CORPORATION_COUNT):
        scratch.par[corporation], scratch.floated_score[corporation] = 0, _LEAST
        for index in range(PAR_COUNT if state.corporations[corporation].cell == NONE else 0):
            par = par_price(board, index)
            if par_refusal(board, state, corporation, par):
                continue
            if not _is_telling_par(board, state, corporation, index):
                continue
            if has_sold and _can_float(board, before, corporation, index):
                continue
            if corporation == scratch.forced_start and not _can_float(
                board, state, corporation, index
            ):
                continue
            try_move(board, state, memory, scratch, move.PAR, corporation, 0, par)
            while (
                not after.corporations[corporation].floated
                and after.players[memory.seat].cash >= par
            ):
                buy(board, after, corporation, IPO)
            judge_after(board, memory, scratch, network, judge)
            luck = uniform(judge.key, HOME_NOISE, (memory.seat * 16 + corporation) * 8 + index)
            liking = score(judge, network) + judge.tolerance * luck
            if liking > scratch.floated_score[corporation]:
                scratch.par[corporation], scratch.floated_score[corporation] = par, liking
                best = max(best, liking)
    return best


@rule
def _can_float(board: Board, state: State, corporation: int, index: int) -> bool:
    needed = shares_to_float(board, state, corporation) * par_price(board, index)
    return state.players[state.seat].cash >= needed


@rule
def _is_telling_par(board: Board, state: State, corporation: int, index: int) -> bool:
    """In the first stock round, every par. Later the highest, the lowest, and the highest at
    which the player can float it alone."""
    if state.stock_rounds == 1 or index == 0 or index == PAR_COUNT - 1:
        return True
    return _can_float(board, state, corporation, index) and not _can_float(
        board, state, corporation, index - 1
    )


@rule
def _weigh_treasury(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].president == memory.seat:
            if not reissue_refusal(board, state, corporation):
                weigh(
                    board, state, memory, scratch, network, judge, move.REISSUE, corporation, 0, 0
                )
            for source in (POOL, memory.seat):
                if not redeem_refusal(board, state, corporation, source):
                    weigh(
                        board,
                        state,
                        memory,
                        scratch,
                        network,
                        judge,
                        move.REDEEM,
                        corporation,
                        source,
                        0,
                    )
