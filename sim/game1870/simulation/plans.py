"""Lines of opening play: the default ones, plan files, and their form for the simulator."""

from functools import partial
from typing import Any

from routes.jit.bits import copy_into
from sim.errors import InputError, quoted
from sim.experiments.plan_files import read_plan_file
from sim.experiments.trials import Plan
from sim.files.documents import Document
from sim.files.fields import Faults, listed, text, whole_number
from sim.game import Setup
from sim.game1870.board import Board
from sim.game1870.bots.plan_following import MAX_STEPS, PlanLine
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

_KEYS = ("name", "bids", "corporation", "par", "tiles", "trains")
_SYNONYMS = {"privates": "bids", "lays": "tiles"}


def default_plans(setup: Setup) -> list[Plan]:
    board, plans = make_board(setup), []
    for corporation, name in enumerate(CORPORATIONS):
        for par in sorted(par_price(board, index) for index in range(PAR_COUNT)):
            steps = _with_founding_bid(board, {"corporation": name, "par": par}, corporation)
            plans.append(Plan(f"{name} at ${par}", steps, (name, f"${par}")))
    return plans


def _with_founding_bid(board: Board, steps: dict[str, Any], corporation: int) -> dict[str, Any]:
    """A plan for a corporation that comes only with its private bids up to half again its face."""
    private = founding_private(board, corporation)
    if (
        private == NONE
        or board.privates[private].removed
        or PRIVATES[private] in steps.get("bids", {})
    ):
        return steps
    return steps | {"must_win": {PRIVATES[private]: board.privates[private].price * 3 // 2}}


def read_plans(setup: Setup, document: Document) -> list[Plan]:
    return read_plan_file(document, _KEYS, partial(_read_plan, make_board(setup)))


def _read_plan(board: Board, entry: object, place: str, faults: Faults) -> Plan:
    table = faults.table(place, entry, _KEYS, _SYNONYMS)
    name, steps = place, dict[str, Any]()
    with faults.at(f"{place}.name"):
        name = text(table.get("name", place))[:80] or place
    if "bids" in table:
        steps["bids"] = _read_bids(board, table["bids"], f"{place}.bids", faults)
    if table.keys() & {"corporation", "par", "tiles", "trains"}:
        for key in {"corporation", "par"} - table.keys():
            faults.add(f"{place}.{key}", "missing; a plan names its corporation and par together")
    with faults.at(f"{place}.par"):
        if "par" in table:
            steps["par"] = whole_number(table["par"], 0, MAX_MONEY)
            if par_cell(board, steps["par"]) == NONE:
                raise InputError(SENTENCES[NOT_A_PAR])
    with faults.at(f"{place}.tiles"):
        lays = table.get("tiles", [])
        lays = (
            [f"{key}={text(way)}" for key, way in lays.items()] if isinstance(lays, dict) else lays
        )
        steps["tiles"] = []
        for number, lay in enumerate(listed(lays, MAX_STEPS), 1):
            with faults.at(f"{place}, tile {number}"):
                steps["tiles"].append(_read_lay(board, lay))
    with faults.at(f"{place}.trains"):
        kinds = [train_number(word) for word in listed(table.get("trains", []), MAX_STEPS)]
        steps["trains"] = [TRAINS[kind] for kind in kinds]
    with faults.at(f"{place}.corporation"):
        if "corporation" in table:
            corporation = corporation_number(table["corporation"])
            steps["corporation"] = CORPORATIONS[corporation]
            steps = _with_founding_bid(board, steps, corporation)
    return Plan(name, steps)


def _read_lay(board: Board, value: object) -> list[Any]:
    hex_index, tile, rotation = read_lay(board, value)
    check_tile(board, hex_index, tile, rotation)
    return [HEXES[hex_index], TILES[tile], rotation]


def _read_bids(board: Board, value: object, place: str, faults: Faults) -> dict[str, int]:
    if not isinstance(value, dict):
        faults.add(place, f"expected limits as in {{ SCC = 70 }}, not {quoted(value)}")
        return {}
    bids = {}
    for word, amount in value.items():
        with faults.at(f"{place}.{word}"):
            private = private_number(word)
            if board.privates[private].removed:
                raise InputError("that private is not in this variant")
            if limit := whole_number(amount, 0, MAX_MONEY):
                bids[PRIVATES[private]] = limit
    return bids


_BLANK = PlanLine()


def set_line(line: PlanLine, plan: Plan | None, seat: int, players: int) -> None:
    copy_into(line, _BLANK)
    line.seat = line.corporation = NONE
    if plan is None:
        return
    if not 0 <= seat < players:
        raise InputError(f"a plan needs a seat from 1 to {players}")
    steps, line.seat = plan.steps, seat
    line.bids_given = int("bids" in steps)
    limits = steps.get("bids", {}) | steps.get("must_win", {})
    for private in range(PRIVATE_COUNT):
        line.limits[private] = limits.get(PRIVATES[private], NONE)
    if "corporation" in steps:
        line.corporation, line.par = CORPORATIONS.index(steps["corporation"]), steps["par"]
    for index, (hex_index, tile, rotation) in enumerate(steps.get("tiles", ())):
        line.tiles[index, 0] = HEXES.index(hex_index)
        line.tiles[index, 1] = turned_tile(TILES.index(tile), rotation % ROTATIONS)
        line.tile_count = index + 1
    for index, train in enumerate(steps.get("trains", ())):
        line.trains[index], line.train_count = TRAINS.index(train), index + 1
