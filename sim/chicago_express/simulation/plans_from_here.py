"""The lines that a seat can still play, in the opening auctions or first round of a real game."""

from collections.abc import Iterator

from routes.jit.bits import contains
from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANIES,
    DEVELOP_DIAL,
    EXPAND_DIAL,
    OPENING,
    OPENING_SHARES,
)
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.rules.auction import check_offer, lowest_bid
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.turns import is_red
from sim.chicago_express.simulation.plans import ExpressPlanReader, default_plans, move_plan
from sim.experiments.plan_files import Steps
from sim.experiments.plans_from_here import after_sales, fitted
from sim.files.documents import Document
from sim.trials import Plan


def plans_from(game: ChicagoExpress, seat: int, document: Document | None) -> list[Plan]:
    def fit(steps: Steps, seat: int) -> Steps:
        return after_sales(steps, _sold(game, seat))

    if document:
        plans = ExpressPlanReader(game.setup, document).read()
    else:
        plans = [*_bids(game, seat), *map(move_plan, _moves(game, seat))]
    return [fitted(plan, seat, fit) for plan in plans]


def _sold(game: ChicagoExpress, seat: int) -> dict[str, bool]:
    """A state does not say who won an opening share, so any share of the company stands for it."""
    state = game.state
    return {
        name: state.players[seat].shares[company] > 0
        for company, name in enumerate(COMPANIES[:OPENING_SHARES])
        if state.companies[company].held
    }


def _bids(game: ChicagoExpress, seat: int) -> Iterator[Plan]:
    state, sold = game.state, _sold(game, seat)
    if state.stage != OPENING:
        return
    cash, on_sale = state.players[seat].cash, COMPANIES[state.auction.company]
    least = cash + 1 if contains(state.auction.passed, seat) else lowest_bid(game.board, state)
    for plan in default_plans(game.setup):
        limits = {name: limit for name, limit in plan.steps.get("bids", {}).items() if limit}
        if "bids" in plan.steps and all(
            name not in sold and least * (name == on_sale) <= limit <= cash
            for name, limit in limits.items()
        ):
            yield plan


def _moves(game: ChicagoExpress, seat: int) -> Iterator[str]:
    board, state = game.board, game.state
    for company, name in enumerate(COMPANIES):
        if state.players[seat].shares[company] and not is_red(board, state, EXPAND_DIAL):
            yield f"expand {name}"
    for company, name in enumerate(COMPANIES):
        if check_offer(board, state, company) == LEGAL and not is_red(board, state, AUCTION_DIAL):
            yield f"auction {name}"
    if not is_red(board, state, DEVELOP_DIAL):
        yield "develop"
