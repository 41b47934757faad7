"""The lines that a seat can still play, in the auction or the first stock round of a real game."""

import functools
from collections.abc import Iterator
from typing import Any

from sim.experiments.plan_files import OBSTACLE, Steps, cases_of
from sim.experiments.plans_from_here import after_sales, fitted
from sim.files.documents import Document
from sim.game1870.components import CORPORATIONS, NONE, PRIVATES
from sim.game1870.game import Game1870
from sim.game1870.moves import IPO, POOL
from sim.game1870.rules.stock.buying_and_selling import (
    can_be_started,
    lowest_par,
    presidency_cost,
    sold_this_round,
)
from sim.game1870.rules.stock.shares import HOLDING_LIMIT, share_cost, shares_to_float
from sim.game1870.simulation.plans import (
    PlanReader1870,
    floatable_pars,
    founding_item,
    pars,
    start_plan,
    with_founding_bids,
)
from sim.game1870.state import AUCTION_ROUND, STOCK_ROUND, UNSOLD
from sim.trials import Plan


def plans_from(game: Game1870, seat: int, document: Document | None) -> list[Plan]:
    plans = PlanReader1870(game.setup, document).read() if document else _usual(game, seat)
    return [fitted(plan, seat, functools.partial(_fit, game)) for plan in plans]


def _sold(game: Game1870, seat: int) -> dict[str, bool]:
    """Whether the seat has each private that is sold. A presidency goes with its corporation."""
    found = {}
    for private, name in enumerate(PRIVATES):
        data, owner = game.board.privates[private], game.state.private_owner[private]
        if data.presidency and not can_be_started(game.state, data.share):
            owner = game.state.corporations[data.share].president
        if owner != UNSOLD and not data.removed:
            found[name] = owner == seat
    return found


def _usual(game: Game1870, seat: int) -> Iterator[Plan]:
    board, state, sold = game.board, game.state, _sold(game, seat)
    cash = state.players[seat].cash
    for corporation, name in enumerate(CORPORATIONS):
        railway = state.corporations[corporation]
        if not can_be_started(state, corporation):
            if not (count := _shares_within_reach(game, seat, corporation)):
                continue
            if railway.president == seat and not railway.floated:
                yield Plan(f"float the {name}", {"corporation": name, "par": railway.par})
            else:
                more = "more " * bool(state.players[seat].shares[corporation])
                yield Plan(f"buy {count} {more}{name}", {"shares": [name] * count})
        elif item := founding_item(board, corporation):
            if sold.get(item, cash >= board.privates[PRIVATES.index(item)].price):
                yield from (start_plan(board, name, par) for par in pars(board))
        elif cash >= presidency_cost(lowest_par(board)):
            missing = shares_to_float(board, state, corporation)
            yield from (start_plan(board, name, p) for p in floatable_pars(board, missing, cash))
    if state.round == STOCK_ROUND and cash >= lowest_par(board):
        yield Plan("keep the cash", {"keep_cash": True})


def _shares_within_reach(game: Game1870, seat: int, corporation: int) -> int:
    state, player = game.state, game.state.players[seat]
    railway = state.corporations[corporation]
    if railway.cell == NONE or sold_this_round(state, seat, corporation):
        return 0
    costs = [share_cost(game.board, state, corporation, IPO)] * railway.ipo
    costs += [share_cost(game.board, state, corporation, POOL)] * railway.pool
    affordable = sum(sum(costs[: n + 1]) <= player.cash for n in range(len(costs)))
    return max(0, min(affordable, HOLDING_LIMIT - player.shares[corporation]))


def _fit(game: Game1870, steps: Steps, seat: int) -> Steps:
    sold = _sold(game, seat)
    found = after_sales({key: steps[key] for key in steps if key != "must_win"}, sold)
    if game.state.round != AUCTION_ROUND:
        found.pop("bids", None)
    cases = cases_of(found)
    causes = [_obstacle(game, case, seat, sold) for case in cases]
    if cases and all(causes):
        return {OBSTACLE: causes[0]} | found
    cases = [case for case, cause in zip(cases, causes, strict=True) if not cause]
    if own := next((case for case in cases if _is_started(game, case)), None):
        cases, found["started"] = [own], True
    if "cases" in found:
        found["cases"] = cases
    return _with_bids(game, found, sold)


def _with_bids(game: Game1870, steps: dict[str, Any], sold: dict[str, bool]) -> Steps:
    bids = with_founding_bids(game.board, steps).get("must_win", {})
    bids = {item: limit for item, limit in bids.items() if item not in sold}
    return steps | {"must_win": bids} if bids else steps


def _is_started(game: Game1870, case: Steps) -> bool:
    name = case.get("corporation")
    return name is not None and not can_be_started(game.state, CORPORATIONS.index(name))


def _obstacle(game: Game1870, case: Steps, seat: int, sold: dict[str, bool]) -> str | None:
    for item in case.get("sell", ()):
        if not sold.get(item, True):
            return f"a rival has won the {item}"
    if (name := case.get("corporation")) is None:
        return None
    railway = game.state.corporations[corporation := CORPORATIONS.index(name)]
    if _is_started(game, case):
        if railway.president != seat:
            return f"a rival has started the {name}"
        return None if railway.par == case["par"] else f"the {name} has a par of ${railway.par}"
    if item := founding_item(game.board, corporation):
        return None if sold.get(item, True) else f"a rival has won the {item}"
    cost, cash = presidency_cost(case["par"]), game.state.players[seat].cash
    return f"the presidency costs ${cost}, and the player has ${cash}" if cost > cash else None
