"""Lines of opening play: the default ones, plan files, and their form for the simulator."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.errors import InputError
from sim.experiments.plan_files import START, PlanReader, Steps, cases_of
from sim.files.documents import Document
from sim.files.fields import flag, listed, text, whole_number, words
from sim.game import Setup
from sim.game1870.board import Board
from sim.game1870.bots.plan_following import HIGHEST, MAX_CASES, MAX_STEPS, PlanCase, PlanLine
from sim.game1870.components import (
    CORPORATIONS,
    HEXES,
    NONE,
    PRIVATE_COUNT,
    PRIVATES,
    ROTATIONS,
    TILES,
    TRAINS,
)
from sim.game1870.map.editing import check_tile
from sim.game1870.moves import turned_tile
from sim.game1870.notation.names import (
    corporation_number,
    private_number,
    train_number,
)
from sim.game1870.notation.tiles import read_lay
from sim.game1870.rules.auction import founding_private
from sim.game1870.rules.reasons import NOT_A_PAR, SENTENCES
from sim.game1870.rules.stock.buying_and_selling import PAR_COUNT, par_price
from sim.game1870.rules.stock.market import par_cell
from sim.game1870.settings import MAX_MONEY
from sim.game1870.variants import make_board
from sim.trials import Plan, Start

MOST = "max"  # in place of a private's price


def default_plans(setup: Setup) -> list[Plan]:
    board = make_board(setup)
    return [start_plan(board, name, par) for name in CORPORATIONS for par in pars(board)]


def start_plan(board: Board, name: str, par: int) -> Plan:
    steps = with_founding_bids(board, {"corporation": name, "par": par})
    return Plan(f"{name} at ${par}", steps, (name, f"${par}"))


def pars(board: Board) -> list[int]:
    return sorted(par_price(board, index) for index in range(PAR_COUNT))


def founding_item(board: Board, corporation: int) -> str | None:
    """The private without which nobody can start it."""
    private = founding_private(board, corporation)
    return None if private == NONE or board.privates[private].removed else PRIVATES[private]


def floatable_pars(board: Board, shares: int, cash: int) -> list[int]:
    """Those at which this cash buys so many shares, or else the lowest."""
    prices = pars(board)
    return [par for par in prices if shares * par <= cash] or prices[:1]


def starts(board: Board, won: Mapping[str, int]) -> list[Start]:
    """A private that is a presidency leaves only its own corporation, whose par costs nothing."""
    cash, founded, free = board.starting_cash - sum(won.values()), list[Start](), list[Start]()
    shares = [board.privates[PRIVATES.index(name)].share for name in won]
    for corporation, name in enumerate(CORPORATIONS):
        missing = board.charters[corporation].float_shares - shares.count(corporation)
        if (item := founding_item(board, corporation)) in won:
            founded += [_start(name, par, item) for par in pars(board)]
        elif item is None:
            free += [_start(name, par, None) for par in floatable_pars(board, missing, cash)]
    return founded or free


def _start(name: str, par: int, item: str | None) -> Start:
    return Start(name, par, {"corporation": name, "par": par}, item)


def with_founding_bids(board: Board, steps: dict[str, Any]) -> dict[str, Any]:
    """A line for a corporation that comes only with its private bids up to half again its face."""
    bids = {}
    for case in cases_of(steps):
        if "corporation" in case:
            item = founding_item(board, CORPORATIONS.index(case["corporation"]))
            if item and item not in steps.get("bids", {}):
                bids[item] = board.privates[PRIVATES.index(item)].price * 3 // 2
    return steps | {"must_win": bids} if bids else steps


def bid_limits(steps: Steps) -> dict[str, int]:
    return dict(steps.get("bids", {})) | dict(steps.get("must_win", {}))


class PlanReader1870(PlanReader):
    case_keys = ("corporation", "par", "shares", "keep_cash", "sell", "tiles", "trains")
    synonyms = {"privates": "bids", "lays": "tiles", "buy": "shares", "sales": "sell"}  # noqa: RUF012
    most_cases = MAX_CASES

    def __init__(self, setup: Setup, document: Document) -> None:
        super().__init__(document, setup.players)
        self.board = make_board(setup)

    def item(self, word: object) -> str:
        if self.board.privates[private := private_number(word)].removed:
            raise InputError("that private is not in this variant")
        return PRIVATES[private]

    def limit(self, item: str, amount: object) -> int | None:
        return whole_number(amount, 0, MAX_MONEY) or None

    def completed(self, steps: dict[str, Any]) -> dict[str, Any]:
        return with_founding_bids(self.board, steps)

    def case(self, table: Mapping[str, Any], place: str) -> dict[str, Any]:
        faults, case = self.faults, dict[str, Any]()
        if table.keys() & {"corporation", "par", "sell", "tiles", "trains"}:
            for key in sorted({"corporation", "par"} - table.keys()):
                cause = "missing; a plan names its corporation and par together"
                faults.add(f"{place}.{key}", cause)
        with faults.at(f"{place}.par"):
            if "par" in table:
                case["par"] = whole_number(table["par"], 0, MAX_MONEY)
                if par_cell(self.board, case["par"]) == NONE:
                    raise InputError(SENTENCES[NOT_A_PAR])
        with faults.at(f"{place}.tiles"):
            case["tiles"] = self._lays(table.get("tiles", []), place)
        with faults.at(f"{place}.trains"):
            kinds = [train_number(word) for word in listed(table.get("trains", []), MAX_STEPS)]
            case["trains"] = [TRAINS[kind] for kind in kinds]
        with faults.at(f"{place}.corporation"):
            if "corporation" in table:
                case["corporation"] = CORPORATIONS[corporation_number(table["corporation"])]
        with faults.at(f"{place}.shares"):
            if shares := listed(table.get("shares", []), MAX_STEPS):
                case["shares"] = [CORPORATIONS[corporation_number(word)] for word in shares]
        with faults.at(f"{place}.keep_cash"):
            if flag(table.get("keep_cash", False)):
                case["keep_cash"] = True
        with faults.at(f"{place}.sell"):
            if sales := table.get("sell"):
                case["sell"] = self._sales(sales)
        return case

    def _lays(self, lays: Any, place: str) -> list[list[Any]]:
        if isinstance(lays, dict):
            lays = [f"{key}={text(way)}" for key, way in lays.items()]
        found = []
        for number, lay in enumerate(listed(lays, MAX_STEPS), 1):
            with self.faults.at(f"{place}, tile {number}"):
                hex_index, tile, rotation = read_lay(self.board, lay)
                check_tile(self.board, hex_index, tile, rotation)
                found.append([HEXES[hex_index], TILES[tile], rotation])
        return found

    def _sales(self, value: object) -> dict[str, int | str]:
        """A table of privates and prices, or a list of those to sell for the most allowed."""
        given = value.items() if isinstance(value, dict) else [(w, MOST) for w in listed(value)]
        return {
            self.item(word): MOST if words(price) == [MOST] else whole_number(price, 1, MAX_MONEY)
            for word, price in given
        }


def set_line(line: PlanLine, steps: Steps) -> None:
    """`line` is all zero."""
    limits, cases = bid_limits(steps), cases_of(steps)
    line.bids_given, line.case_count = int("bids" in steps), len(cases)
    line.saves_to_float, line.started = int(START not in steps), int("started" in steps)
    for private in range(PRIVATE_COUNT):
        line.limits[private] = limits.get(PRIVATES[private], NONE)
    for flat, case in zip(line.cases, cases, strict=False):
        _set_case(flat, case)


def _set_of(privates: Iterable[str]) -> int:
    return sum(1 << PRIVATES.index(name) for name in set(privates))


def _set_case(flat: PlanCase, case: Steps) -> None:
    flat.if_won, flat.if_lost = _set_of(case.get("if_won", ())), _set_of(case.get("if_lost", ()))
    flat.corporation, flat.keeps_cash = NONE, int("keep_cash" in case)
    if "corporation" in case:
        flat.corporation, flat.par = CORPORATIONS.index(case["corporation"]), case["par"]
    for index, name in enumerate(case.get("shares", ())):
        flat.shares[index], flat.share_count = CORPORATIONS.index(name), index + 1
    for name, price in case.get("sell", {}).items():
        flat.sales[PRIVATES.index(name)] = HIGHEST if price == MOST else price
    for index, (hex_index, tile, rotation) in enumerate(case.get("tiles", ())):
        flat.tiles[index, 0] = HEXES.index(hex_index)
        flat.tiles[index, 1] = turned_tile(TILES.index(tile), rotation % ROTATIONS)
        flat.tile_count = index + 1
    for index, train in enumerate(case.get("trains", ())):
        flat.trains[index], flat.train_count = TRAINS.index(train), index + 1
