"""What a sale costs the seller, and which sales cost least."""

from routes.jit.bits import contains, including
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.forecast import stake
from sim.game1870.bots.memory import BotMemory, Weights, choose
from sim.game1870.components import CORPORATION_COUNT, NONE, PRESIDENTS_SHARES, PRIVATE_COUNT
from sim.game1870.rules.stock.buying_and_selling import (
    certificate_room,
    must_sell_down,
    sale_duty,
    sell_refusal,
)
from sim.game1870.rules.stock.market import (
    cell_after_sale,
    closes_corporation,
    counts_as_certificate,
    price,
)
from sim.game1870.rules.stock.shares import POOL_LIMIT, rival_holding
from sim.game1870.state import State


@rule
def sale_loss(
    board: Board, state: State, memory: BotMemory, weights: Weights, corporation: int, shares: int
) -> float:
    """What the seat gives up by this sale, beyond the cash that it gets. Below 0, it gains."""
    railway = state.corporations[corporation]
    market, held = board.price[railway.cell], state.players[memory.seat].shares[corporation]
    cell = cell_after_sale(board, railway.cell, shares)
    fall = market - board.price[cell]
    loss = shares * (memory.value[corporation] - market)
    loss += fall * (stake(board, state, weights.rivalry, memory.seat, corporation) - shares)
    rival, bill = rival_holding(board, state, corporation, memory.seat), memory.bill[corporation]
    if railway.president != memory.seat:
        if held >= PRESIDENTS_SHARES > held - shares and state.priority != memory.seat:
            loss -= 0.4 * weights.caution * bill  # it can no longer be dumped on us
    elif rival > held - shares:
        loss += weights.presidency * (railway.cash + 250.0) - weights.caution * 1.6 * bill
        for private in range(PRIVATE_COUNT):
            loss += board.privates[private].price * (state.private_owner[private] == memory.seat)
    elif held - shares < 5 and railway.ipo + railway.pool + shares + rival > held - shares:
        loss += (
            0.06 * weights.presidency * max(0.0, railway.cash + 250.0 - bill) * (5 - held + shares)
        )
    if not railway.floated and railway.president == memory.seat:
        loss += 500.0
    return loss + (1000.0 if closes_corporation(board, cell) else 0.0)


@rule
def cheapest_sale(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    cash: int,
    slots: int,
    kept: int,
) -> float:
    """Choose the first of the sales that free this cash and these certificates at least loss.

    Returns their whole loss, or 1e9 if they cannot. The stocks in `kept` are not sold.
    """
    total, first = 0.0, True
    while cash > 0 or slots > 0:
        least, chosen, count, chosen_loss = 1e9, NONE, 0, 0.0
        for corporation in range(CORPORATION_COUNT):
            held = min(state.players[memory.seat].shares[corporation], POOL_LIMIT)
            for shares in range(1, 1 if contains(kept, corporation) else held + 1):
                if sell_refusal(board, state, corporation, shares):
                    continue
                cell = state.corporations[corporation].cell
                use = max(0, min(cash, shares * board.price[cell])) / 100
                use += max(0, min(slots, shares)) * counts_as_certificate(board, cell)
                if use > 0:
                    loss = sale_loss(board, state, memory, weights, corporation, shares)
                    # A stock sells in one block, so a larger one is worth a little more.
                    rate = (max(loss, 0.0) + 8.0) / use + 0.001 * loss
                    if rate < least:
                        least, chosen, count, chosen_loss = rate, corporation, shares, loss
        if chosen == NONE:
            return 1e9
        if first:
            first = not choose(memory, move.SELL, chosen, count, 0)
        total += chosen_loss
        kept = including(kept, chosen)
        cash -= count * price(board, state, chosen)
        slots -= count * counts_as_certificate(board, state.corporations[chosen].cell)
    return total


@rule
def sell_as_required(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    """Needs `value_shares`."""
    if not sale_duty(board, state):
        return False
    least, over = 1e9, -certificate_room(board, state)
    for corporation in range(CORPORATION_COUNT):
        is_due = must_sell_down(board, state, corporation)
        for shares in range(1, POOL_LIMIT + 1):
            if not sell_refusal(board, state, corporation, shares):
                loss = sale_loss(board, state, memory, weights, corporation, shares)
                counts = counts_as_certificate(board, state.corporations[corporation].cell)
                if is_due or (counts and over > 0):
                    loss = loss / max(1, min(shares, over)) - 10_000.0
                if loss < least:
                    least = loss
                    choose(memory, move.SELL, corporation, shares, 0)
    return True


@rule
def sell_doomed(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    least, found = -15.0, False
    for corporation in range(CORPORATION_COUNT):
        if contains(state.turn.bought, corporation) or not state.corporations[corporation].floated:
            continue
        for shares in range(1, min(state.players[memory.seat].shares[corporation], POOL_LIMIT) + 1):
            loss = sale_loss(board, state, memory, weights, corporation, shares)
            if loss < least and not sell_refusal(board, state, corporation, shares):
                least, found = loss, choose(memory, move.SELL, corporation, shares, 0)
    return found
