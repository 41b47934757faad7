"""Lines of opening play: the default ones, plan files, their words and their compiled form."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from routes.jit.records import Ints
from sim.chicago_express.bots.plan_following import PlanLine
from sim.chicago_express.components import (
    COMPANIES,
    MAX_PLAN_CASES,
    MAX_PLAN_MOVES,
    NONE,
    OPENING_SHARES,
)
from sim.chicago_express.moves import BID, DEVELOP, EXPAND, PASS, SALE, kind_of, make_move
from sim.chicago_express.notation.actions import read_company, read_move
from sim.chicago_express.variants import make_board
from sim.errors import InputError
from sim.experiments.plan_files import (
    PlanReader,
    Steps,
    cases_in_words,
    cases_of,
    optional_items,
)
from sim.files.documents import Document
from sim.files.fields import listed, text, whole_number
from sim.files.players import folded
from sim.game import Setup
from sim.trials import Plan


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
        plans.append(move_plan(f"auction {name}")._replace(cell=(name, "auction it first")))
    plans += map(move_plan, ("expand", "develop"))
    plans.append(Plan("no opening bid", {"bids": dict.fromkeys(COMPANIES[:OPENING_SHARES], 0)}))
    return plans


def move_plan(move: str) -> Plan:
    return Plan(f"first move: {move}", {"moves": [move]})


def first_moves(held: Iterable[str]) -> list[str]:
    """For a seat with shares of these companies."""
    auctions = [f"auction {name}" for name in COMPANIES[:OPENING_SHARES]]
    return [*(f"expand {name}" for name in held), *auctions, "develop"]


@functools.lru_cache(maxsize=1024)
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


class ExpressPlanReader(PlanReader):
    case_keys = ("moves",)
    most_cases = MAX_PLAN_CASES

    def __init__(self, setup: Setup, document: Document) -> None:
        super().__init__(document, setup.players)
        self.board = make_board(setup)

    def item(self, word: object) -> str:
        if (company := read_company(text(word))) >= OPENING_SHARES:
            raise InputError("the Wabash has no opening auction")
        return COMPANIES[company]

    def limit(self, item: str, amount: object) -> int:
        limit = whole_number(amount, 0, 1200)
        if 0 < limit < (minimum := self.board.charters[COMPANIES.index(item)].minimum_bid):
            raise InputError(f"the minimum bid is ${minimum}; write 0 to pass")
        return limit

    def completed(self, steps: dict[str, Any]) -> dict[str, Any]:
        return {"bids": {}} | steps

    def case(self, table: Mapping[str, Any], place: str) -> dict[str, Any]:
        moves = []
        with self.faults.at(f"{place}.moves"):
            for number, words in enumerate(listed(table.get("moves", []), MAX_PLAN_MOVES), 1):
                with self.faults.at(f"{place}, move {number}"):
                    plan_move(text(words))
                    moves.append(folded(text(words)))
        return {"moves": moves}


def line_in_words(steps: Steps) -> list[str]:
    bids = steps.get("bids", {})
    passes = [name for name, limit in bids.items() if not limit]
    parts = [f"pass on {', '.join(passes)}"] * bool(passes)
    parts += [f"{name} up to ${limit}" for name, limit in bids.items() if limit]
    return parts + cases_in_words(steps, _case_in_words)


def _case_in_words(case: Steps) -> list[str]:
    moves = case.get("moves", [])
    return [f"first move{'s' * (len(moves) > 1)}: {', '.join(moves)}"] if moves else []


def _needed(steps: Steps) -> list[str]:
    """The shares without which the line has failed."""
    spared = optional_items(steps)
    return [name for name, limit in steps.get("bids", {}).items() if limit and name not in spared]


def obstacle(setup: Setup, steps: Steps) -> str | None:
    """Why no game can follow this line. Only what is certain: play finds the rest."""
    board = make_board(setup)
    # The opener gets a share free if nobody bids, but a line with a limit always does.
    least = sum(board.charters[COMPANIES.index(name)].minimum_bid for name in _needed(steps))
    if least > board.starting_cash:
        return f"its shares cost at least ${least}, and a player has ${board.starting_cash}"
    return None


def set_line(line: PlanLine, steps: Steps) -> None:
    line.octets.view(np.int64).fill(NONE)
    line.step = 0
    for name, limit in steps.get("bids", {}).items():
        line.limits[COMPANIES.index(name)] = limit
    for flat, case in zip(line.cases, cases_of(steps), strict=False):
        flat.if_won, flat.if_lost = (_set_of(case.get(key, ())) for key in ("if_won", "if_lost"))
        for step, words in enumerate(case.get("moves", [])[:MAX_PLAN_MOVES]):
            flat.moves[step] = plan_move(words)


def _set_of(companies: Iterable[str]) -> int:
    return sum(1 << COMPANIES.index(name) for name in set(companies))


def failure(steps: Steps, line: PlanLine, owners: Ints, seat: int) -> str | None:
    """The first thing that went otherwise in the game just played, if anything did."""
    for name in _needed(steps):
        if owners[COMPANIES.index(name)] != seat:
            return f"a rival won the share of the {name}"
    case, step, missed = line.case, line.step, line.missed
    if case == NONE:
        return "none of its cases came true"
    moves = cases_of(steps)[case].get("moves", [])
    if missed != NONE:
        return f"“{moves[missed]}” was not legal in its turn"
    return "the game ended before its last move" if step < len(moves) else None
