"""What each train on sale would add to a corporation's run."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.game1870.best_build.revenues import RevenueFinder, SearchStopped
from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, DIESEL, NONE, TRAIN_KINDS
from sim.game1870.moves import BANK, POOL
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating import trains
from sim.game1870.state import State, operating


class Purchase(NamedTuple):
    train: int
    sources: list[int]  # BANK, POOL or corporations
    price: int | None  # None where it is agreed with the seller
    traded: int  # the train given for a diesel, or NONE
    revenue: int | None  # None if the time ran out
    loses: list[int]  # own trains that rust, are traded in or have no room beside it
    has_room: bool
    phase: int  # after the purchase


def rank_purchases(board: Board, state: State, revenues: RevenueFinder) -> list[Purchase]:
    """Richest run first, then cheapest. Cash is not asked about: the dividend comes between."""
    corporation, purchases = operating(state), []
    for kind, sources, traded in _offers(board, state):
        after, price = state.copy(), board.trains[kind].price
        if traded == NONE:
            trains.buy_train(board, after, kind, sources[0], price)
        else:
            price = trains.trade_in_price(board)
            trains.trade_in(board, after, traded, sources[0])
        owned = after.layout.trains
        trains.find_over_train_limit(board, after)
        while after.over_train_limit >> corporation & 1:
            shortest = next(each for each in range(TRAIN_KINDS) if owned[corporation, each])
            trains.discard(board, after, shortest, corporation)
        try:
            revenue = revenues.revenue(after.layout, corporation)
        except SearchStopped:
            revenue = None
        before = state.layout.trains
        loses = [
            each
            for each in range(TRAIN_KINDS)
            for _ in range(before[corporation, each] + (each == kind) - owned[corporation, each])
        ]
        purchases.append(
            Purchase(
                kind,
                sources,
                None if sources[0] >= 0 else price,
                traded,
                revenue,
                loses,
                traded != NONE or trains.has_room(board, state, corporation),
                after.layout.phase,
            )
        )
    return sorted(purchases, key=lambda p: (-(p.revenue or 0), p.price is None, p.price, p.train))


def _offers(board: Board, state: State) -> Iterator[tuple[int, list[int], int]]:
    for kind in range(TRAIN_KINDS):
        for sellers in ((BANK, POOL), range(CORPORATION_COUNT)):
            if sources := [source for source in sellers if trains.on_sale(state, kind, source)]:
                yield kind, sources, NONE
        allowed = (why.LEGAL, why.CORPORATION_CASH)
        if sources := [
            source
            for source in (BANK, POOL)
            if trains.trade_in_refusal(board, state, kind, source) in allowed
        ]:
            yield DIESEL, sources, kind
