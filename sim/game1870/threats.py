"""What the rules allow to happen to a player next. Each is found by playing it on a copy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, DIESEL, NONE, TRAIN_KINDS, UNLIMITED
from sim.game1870.moves import BANK, POOL
from sim.game1870.rules.operating import trains
from sim.game1870.rules.operating.emergency import is_bankrupt, shortfall
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock.shares import block_refusal, sell_block
from sim.game1870.state import TRAINS_STEP, State, begin_turn


class Handover(NamedTuple):
    """The smallest sale by which a president gives up a corporation."""

    corporation: int
    president: int
    successor: int
    shares: int


class ForcedPurchase(NamedTuple):
    """A corporation with a route and no train, at the cheapest one in the bank or the pool."""

    corporation: int
    president: int
    price: int
    from_president: int
    shortfall: int  # what the president's cash does not cover
    is_bankrupt: bool  # not even after selling shares


class Rusting(NamedTuple):
    train: int  # whose first purchase does it
    bought_before: int  # how many trains must leave the bank first
    lost: dict[int, list[int]]  # each corporation's trains
    forced: list[ForcedPurchase]
    after: State


def handovers(board: Board, state: State) -> Iterator[Handover]:
    """As they could be made at the start of a stock turn in which selling is allowed."""
    state = _fresh_turn(state, 0)
    for corporation, railway in enumerate(state.corporations):
        if (seat := railway.president) == NONE:
            continue
        for shares in range(1, state.players[seat].shares[corporation] + 1):
            if not block_refusal(board, state, seat, corporation, shares):
                after = state.copy()
                sell_block(board, after, seat, corporation, shares)
                if (successor := after.corporations[corporation].president) != seat:
                    yield Handover(corporation, seat, successor, shares)
                    break


def forced_purchases(board: Board, state: State, scratch: Scratch) -> Iterator[ForcedPurchase]:
    """Each as if it came first, with today's cash."""
    for corporation, railway in enumerate(state.corporations):
        turn = _fresh_turn(state, corporation)
        if railway.floated and not railway.closed and trains.must_buy_train(board, turn, scratch):
            price, missing = trains.cheapest_price(board, turn), shortfall(board, turn, scratch)
            broke = is_bankrupt(board, turn, missing)
            own = max(0, price - railway.cash)
            yield ForcedPurchase(corporation, railway.president, price, own, missing, broke)


def needed_in_all(board: Board, state: State, forced: Sequence[ForcedPurchase]) -> int:
    """What one president must find for these purchases, made one after another."""
    needed = 0
    for each in forced:
        state = _fresh_turn(state, each.corporation)
        price = trains.cheapest_price(board, state)
        needed += max(0, price - state.corporations[each.corporation].cash)
        kind, source = next(
            (kind, source)
            for source in (POOL, BANK)
            for kind in range(TRAIN_KINDS)
            if trains.on_sale(state, kind, source) and board.trains[kind].price == price
        )
        trains.buy_train(board, state, kind, source, price)
    return needed


def rustings(board: Board, state: State, scratch: Scratch) -> Iterator[Rusting]:
    """Each purchase still to come that takes trains from a corporation, the soonest first."""
    for kind, bought, before, after in _new_phases(board, state):
        had, has = before.layout.trains.tolist(), after.layout.trains.tolist()
        lost = {
            owner: [k for k in range(TRAIN_KINDS) for _ in range(had[owner][k] - has[owner][k])]
            for owner in range(CORPORATION_COUNT)
            if had[owner] != has[owner]
        }
        if lost:
            forced = [f for f in forced_purchases(board, after, scratch) if f.corporation in lost]
            yield Rusting(kind, bought, lost, forced, after)


def _new_phases(board: Board, state: State) -> Iterator[tuple[int, int, State, State]]:
    """Each train that starts one, the purchases before it, and the states on either side."""
    bought, has_diesel = 0, False
    while (kind := trains.next_train(state)) != NONE:
        # Diesels go on sale beside the other trains, so the first can come out of turn.
        early = not has_diesel and kind != DIESEL and trains.on_sale(state, DIESEL, BANK)
        if early and trains.starts_phase(state, DIESEL):
            has_diesel = True
            yield DIESEL, bought, state, _after_sale(board, state, DIESEL)
        after = _after_sale(board, state, kind)
        if trains.starts_phase(state, kind) and not (kind == DIESEL and has_diesel):
            yield kind, bought, state, after
        if state.bank_trains[kind] == UNLIMITED:
            return
        state, bought = after, bought + 1


def _after_sale(board: Board, state: State, kind: int) -> State:
    """The bank sells a train to nobody in particular."""
    after = _fresh_turn(state, 0)
    trains.buy_train(board, after, kind, BANK, 0)
    after.layout.trains[0, kind] -= 1
    return after


def _fresh_turn(state: State, corporation: int) -> State:
    turn = state.copy()
    turn.order[0], turn.order_index, turn.sales_count = corporation, 0, 0
    begin_turn(turn, TRAINS_STEP)
    return turn
