"""Lines of opening play: the default ones, plan files, and their form for the simulator."""

from functools import partial
from typing import Any

from sim.chicago_express.components import COMPANIES, MAX_PLAN_MOVES, NONE, OPENING_SHARES
from sim.chicago_express.moves import BID, DEVELOP, EXPAND, PASS, SALE, kind_of, make_move
from sim.chicago_express.notation.actions import read_company, read_move
from sim.chicago_express.variants import make_board
from sim.errors import InputError, quoted
from sim.experiments.plan_files import read_plan_file
from sim.experiments.trials import Plan
from sim.files.documents import Document
from sim.files.fields import Faults, listed, text, whole_number
from sim.files.players import folded
from sim.game import Setup

_KEYS = ("name", "bids", "moves")


def default_plans(setup: Setup) -> list[Plan]:
    board = make_board(setup)
    # $9, $12, ... in the standard game: up to $21, or to half of one's cash where that is more.
    cash = board.starting_cash
    step = max(1, round(cash * board.players / 40))
    limits = range(3 * step, min(cash, max(7 * step, cash // 2)) + 1, step)
    plans = []
    for name, charter in zip(COMPANIES[:OPENING_SHARES], board.charters, strict=False):
        # Passing on the other shares keeps the cash for this one.
        earlier = dict.fromkeys(COMPANIES[: COMPANIES.index(name)], 0)
        for limit in limits:
            if limit >= charter.minimum_bid:
                steps = {"bids": earlier | {name: limit}}
                plans.append(Plan(f"{name} up to ${limit}", steps, (name, f"up to ${limit}")))
        move = f"auction {name}"
        plans.append(Plan(f"first move: {move}", {"moves": [move]}, (name, "auction it first")))
    plans += [Plan(f"first move: {move}", {"moves": [move]}) for move in ("expand", "develop")]
    plans.append(Plan("no opening bid", {"bids": dict.fromkeys(COMPANIES[:OPENING_SHARES], 0)}))
    return plans


def plan_move(words: str) -> int:
    """A first move. In `expand`, `expand PRR` and `develop`, the bot chooses what is left out."""
    match folded(words).split():
        case ["develop"]:
            return make_move(DEVELOP, NONE, NONE, NONE, NONE)
        case ["expand", *company] if len(company) < 2:
            return make_move(EXPAND, read_company(*company) if company else NONE, NONE, NONE, NONE)
        case ["auction", _, _, *_]:
            move = SALE
        case _:
            move = read_move(words, ())
    if kind_of(move) in (BID, PASS, SALE):
        raise InputError("a plan's move starts a turn, as in 'auction PRR'; limits go in `bids`")
    return move


def read_plans(setup: Setup, document: Document) -> list[Plan]:
    return read_plan_file(document, _KEYS, partial(_read_plan, setup))


def _read_plan(setup: Setup, entry: object, place: str, faults: Faults) -> Plan:
    table = faults.table(place, entry, _KEYS)
    name, moves = place, []
    with faults.at(f"{place}.name"):
        name = text(table.get("name", place))[:80] or place
    with faults.at(f"{place}.moves"):
        for number, words in enumerate(listed(table.get("moves", []), MAX_PLAN_MOVES), 1):
            with faults.at(f"{place}, move {number}"):
                plan_move(text(words))
                moves.append(folded(text(words)))
    return Plan(
        name, {"bids": _read_bids(setup, table.get("bids", {}), place, faults), "moves": moves}
    )


def _read_bids(setup: Setup, value: Any, place: str, faults: Faults) -> dict[str, int]:
    bids: dict[str, int] = {}
    board = make_board(setup)
    if not isinstance(value, dict):
        faults.add(f"{place}.bids", f"expected limits as in {{ PRR = 15 }}, not {quoted(value)}")
        return bids
    for word, amount in value.items():
        with faults.at(f"{place}.bids.{word}"):
            company, limit = read_company(word), whole_number(amount, 0, 1200)
            if company >= OPENING_SHARES:
                raise InputError("the Wabash has no opening auction")
            if 0 < limit < (minimum := board.charters[company].minimum_bid):
                raise InputError(f"the minimum bid is ${minimum}; write 0 to pass")
            bids[COMPANIES[company]] = limit
    return bids
