"""A stock turn: what to start, to buy, to redeem and to protect."""

from routes.jit.bits import set_of
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.forecast import own_bills, stake, value_shares
from sim.game1870.bots.memory import BotMemory, Weights, choose
from sim.game1870.bots.standard.bidding import cash_to_float
from sim.game1870.bots.standard.founding import founding_gain
from sim.game1870.bots.standard.selling import cheapest_sale, sell_as_required, sell_doomed
from sim.game1870.components import CORPORATION_COUNT, NONE, PRESIDENTS_SHARES
from sim.game1870.moves import IPO, POOL
from sim.game1870.rules.stock import redemption
from sim.game1870.rules.stock.buying_and_selling import (
    PAR_COUNT,
    buy_refusal,
    can_be_started,
    certificate_room,
    could_buy,
    par_price,
    par_refusal,
    sell_refusal,
    sold_this_round,
)
from sim.game1870.rules.stock.market import (
    cell_after_sale,
    price,
)
from sim.game1870.rules.stock.shares import (
    rival_holding,
    share_cost,
    shares_to_float,
)
from sim.game1870.state import PURCHASES, State, has_done


@rule
def _finish_floating(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    for corporation in range(CORPORATION_COUNT):
        railway = state.corporations[corporation]
        if railway.president != memory.seat or railway.floated:
            continue
        if not buy_refusal(board, state, corporation, IPO):
            return choose(memory, move.BUY, corporation, IPO, 0)
        shares = shares_to_float(board, state, corporation)
        cash = shares * railway.par - state.players[memory.seat].cash
        slots = shares - certificate_room(board, state)
        if (cash > 0 or slots > 0) and not sold_this_round(state, memory.seat, corporation):
            if cheapest_sale(board, state, memory, weights, cash, slots, set_of(corporation)) < 1e9:
                return True
            # Shares sold to the pool still count toward the float, and pay for the rest next round.
            spare = state.players[memory.seat].shares[corporation] - PRESIDENTS_SHARES
            count = min(spare, cash // price(board, state, corporation) + 1)
            if cash > 0 and not sell_refusal(board, state, corporation, count):
                return choose(memory, move.SELL, corporation, count, 0)
    return False


@rule
def _will_float(
    board: Board, state: State, weights: Weights, corporation: int, par: int, shares: int
) -> bool:
    """Whether there is money for these shares, once every other corporation has floated."""
    founder = state.corporations[corporation].president
    lacking, spare = shares * par, 0.0
    for seat in range(board.players):
        cash, presides = state.players[seat].cash, False
        for other in range(CORPORATION_COUNT):
            railway = state.corporations[other]
            if railway.president == seat and other != corporation:
                presides = True
                if not railway.floated:
                    cash -= railway.par * shares_to_float(board, state, other)
        if seat == state.seat or seat == founder:
            lacking -= max(0, cash) // par * par
        elif cash < 0:
            spare += cash
        elif presides or cash < cash_to_float(board, state):
            spare += weights.backers * (cash // par * par)
    return lacking <= max(0.0, spare)


@rule
def _purchase_gain(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int, source: int
) -> float:
    railway, held = state.corporations[corporation], state.players[memory.seat].shares[corporation]
    cost = share_cost(board, state, corporation, source)
    gain, bill = memory.value[corporation] - cost, memory.bill[corporation]
    rival = rival_holding(board, state, corporation, memory.seat)
    if not railway.floated:
        needed = shares_to_float(board, state, corporation)
        if not _will_float(board, state, weights, corporation, railway.par, needed):
            return -1.0
    if railway.president == memory.seat:
        if source == IPO and railway.reissued:
            gain += min(float(cost), bill)
        if held <= rival + 1 and held < 5:
            gain += 0.2 * weights.presidency * max(0.0, railway.cash + 250.0 - 2 * bill)
    elif held >= rival:
        gain += weights.presidency * (railway.cash + 250.0) - weights.caution * 1.6 * bill
    elif held == 1:
        gain -= 0.4 * weights.caution * bill + 0.1 * weights.caution * cost
    return gain


@rule
def _best_purchase(
    board: Board, state: State, memory: BotMemory, weights: Weights, cash: int, room: int
) -> tuple[int, int, float]:
    """The stock, source and gain of the best share within this cash and certificate room."""
    # With cash to spare certificates are scarce, so gain counts for more than yield.
    slack = max(0.0, cash / max(1, room) - 80.0)
    best, chosen, chosen_source, chosen_gain = 0.0, NONE, IPO, 0.0
    for corporation in range(CORPORATION_COUNT):
        for source in (POOL, IPO):
            if could_buy(board, state, corporation, source, cash, room):
                cost = share_cost(board, state, corporation, source)
                gain = _purchase_gain(board, state, memory, weights, corporation, source)
                if gain / (cost + slack) > best:
                    best = gain / (cost + slack)
                    chosen, chosen_source, chosen_gain = corporation, source, gain
    return chosen, chosen_source, chosen_gain


@rule
def _start(
    board: Board, state: State, memory: BotMemory, weights: Weights, usual_yield: float
) -> bool:
    """Start a corporation, or make the first sale toward it, if that beats buying shares."""
    cash, room = state.players[memory.seat].cash, certificate_room(board, state)
    for corporation in range(CORPORATION_COUNT):
        railway = state.corporations[corporation]
        if railway.president == memory.seat and not railway.floated:
            return False
    best, chosen, chosen_par = 0.0, NONE, 0
    for index in range(PAR_COUNT):
        par, gain, pick = par_price(board, index), -1e9, NONE
        for corporation in range(CORPORATION_COUNT):
            if can_be_started(state, corporation):
                value = founding_gain(board, state, memory, weights, corporation, par)
                value -= usual_yield * par * shares_to_float(board, state, corporation)
                if value > gain:
                    gain, pick = value, corporation
        if pick == NONE:
            return False
        shares = shares_to_float(board, state, pick)
        lacking, slots = shares * par - cash, shares - 1 - room
        if gain > best and (lacking > 0 or slots > 0):
            loss = cheapest_sale(board, state, memory, weights, lacking, slots, 0)
            if loss < 1e9:
                gain -= loss - usual_yield * max(0, lacking)
            elif (
                slots <= 0
                and cash >= 3 * par
                and _will_float(board, state, weights, pick, par, shares)
            ):
                gain *= 0.5 * cash / (shares * par) - 0.05 * (PAR_COUNT - 1 - index)
            else:
                continue
        if gain > best:
            best, chosen, chosen_par = gain, pick, par
    if chosen == NONE:
        return False
    shares = shares_to_float(board, state, chosen)
    lacking, slots = shares * chosen_par - cash, shares - 1 - room
    if lacking > 0 or slots > 0:
        if cheapest_sale(board, state, memory, weights, lacking, slots, 0) < 1e9:
            return True
    if par_refusal(board, state, chosen, chosen_par):
        return False
    return choose(memory, move.PAR, chosen, 0, chosen_par)


@rule
def _trade_up(
    board: Board, state: State, memory: BotMemory, weights: Weights, cash: int, room: int
) -> bool:
    """Sell a poor share to make room or money for a clearly better one."""
    wanted, source, gain = _best_purchase(board, state, memory, weights, cash + 400, max(room, 1))
    if wanted == NONE:
        return False
    cost = share_cost(board, state, wanted, source)
    if cost <= cash and room > 0:
        return False
    loss = cheapest_sale(board, state, memory, weights, cost - cash, 1 - room, set_of(wanted))
    return gain - loss > weights.swap * cost


@rule
def _deal_for_corporation(
    board: Board, state: State, memory: BotMemory, weights: Weights, usual_yield: float
) -> bool:
    for corporation in range(CORPORATION_COUNT):
        railway = state.corporations[corporation]
        if railway.president != memory.seat or state.turn.actions_taken:
            continue
        market, bill = price(board, state, corporation), memory.bill[corporation]
        if bill > 0 and not redemption.reissue_refusal(board, state, corporation):
            par = redemption.reissue_par(board, state, corporation)
            if par < memory.value[corporation] and par * railway.treasury > 0.3 * bill:
                return choose(memory, move.REISSUE, corporation, 0, 0)
        source = POOL if railway.pool else memory.seat
        if redemption.redeem_refusal(board, state, corporation, source):
            continue
        # The share earns for the corporation, and can be reissued at three quarters of market.
        returns = 0.85 * memory.value[corporation] if memory.rounds_left > weights.horizon else 0.0
        if source != POOL:
            returns -= memory.value[corporation] - market * (1.0 + usual_yield)
        if returns > market * weights.redemption * (1.0 + min(1.0, bill / 200)):
            return choose(memory, move.REDEEM, corporation, source, 0)
    return False


@rule
def spending_money(state: State, memory: BotMemory, weights: Weights) -> int:
    return state.players[memory.seat].cash - int(weights.reserve * own_bills(state, memory))


@rule
def choose_shares(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    value_shares(board, state, memory, weights)
    if sell_as_required(board, state, memory, weights):
        return True
    if sell_doomed(board, state, memory, weights):
        return True
    cash, room = spending_money(state, memory, weights), certificate_room(board, state)
    if not has_done(state, PURCHASES) and _finish_floating(board, state, memory, weights):
        return True
    wanted, source, gain = _best_purchase(board, state, memory, weights, cash, room)
    can_buy = wanted != NONE and not buy_refusal(board, state, wanted, source)
    if has_done(state, PURCHASES):
        return can_buy and choose(memory, move.BUY, wanted, source, 0)
    usual_yield = gain / share_cost(board, state, wanted, source) if can_buy else 0.0
    if _start(board, state, memory, weights, weights.alternative * usual_yield):
        return True
    if can_buy:
        return choose(memory, move.BUY, wanted, source, 0)
    if _trade_up(board, state, memory, weights, cash, room):
        return True
    return _deal_for_corporation(board, state, memory, weights, usual_yield)


@rule
def choose_protection(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    sale = state.sales[0]
    if sale.seller == memory.seat:
        return False
    if state.turn.ending:  # only the final price counts, and he holds the most
        return choose(memory, move.PROTECT, 0, 0, 0)
    value_shares(board, state, memory, weights)
    corporation = sale.corporation
    cell = state.corporations[corporation].cell
    market, fall = board.price[cell], board.price[cell_after_sale(board, cell, sale.shares)]
    gain = sale.shares * (memory.value[corporation] - market * weights.protection)
    gain += (market - fall) * stake(board, state, weights.rivalry, memory.seat, corporation)
    cash = spending_money(state, memory, weights) - sale.shares * market
    for other in range(CORPORATION_COUNT):
        railway = state.corporations[other]
        if railway.president == memory.seat and not railway.floated:
            cash -= railway.par * shares_to_float(board, state, other)
    return gain > 0 and cash >= 0 and choose(memory, move.PROTECT, 0, 0, 0)
