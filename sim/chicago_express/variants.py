"""The board of a setup: the data file with the `--set` values applied."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from sim.chicago_express.board import Board, Hex
from sim.chicago_express.components import (
    CHICAGO,
    COMPANIES,
    DATA,
    DIALS,
    FOREST,
    HEX_COUNT,
    HEXES,
    KINDS,
    MAX_DIAL,
    MOUNTAIN,
    OPENING_SHARES,
    START,
    WORD_BITS,
    column_and_row,
)
from sim.experiments.user_bots import SEARCH
from sim.game import Setup
from sim.settings import idle_starting_cash, range_faults

TERRAIN = ("plain", "forest", "mountain", "city")
_HOMES = {company["home"] for company in DATA["companies"].values()}
_SEARCH_PLAYOUTS = 200
_RANGES = {
    "starting_cash": (12, 1200),
    "houses": (4, 100),
    "forest_grant": (0, 50),
    "playouts": (1, 20_000),
    "shares": (1, 12),
    "locomotives": (1, 40),
    "minimum_bid": (1, 200),
    "companies.income": (1, 20),
    "income": (0, 20),
    "cost": (0, 50),
    "bonus": (0, 20),
} | dict.fromkeys(DIALS, (1, MAX_DIAL))


@functools.cache
def standard_settings() -> Mapping[str, Any]:
    settings = {key: DATA[key] for key in ("starting_cash", "houses", "forest_grant")}
    settings |= {f"dials.{name}": steps for name, steps in DATA["dials"].items()}
    for name, data in DATA["companies"].items():
        settings |= {f"companies.{name}.{key}": data[key] for key in data if key in _RANGES}
    for name, data in DATA["hexes"].items():
        keys = ["cost", "income", "bonus", "kind"]
        count = {"start": 0, "industrial": 1, "chicago": 2}.get(data["kind"], 4 - (name in _HOMES))
        settings |= {f"hexes.{name}.{key}": data.get(key, 0) for key in keys[:count]}
    return settings | {"search.playouts": _SEARCH_PLAYOUTS}


def setting(setup: Setup, key: str) -> Any:
    return setup.settings.get(key, standard_settings()[key])


def setting_faults(setup: Setup) -> list[str]:
    faults = range_faults(setup.settings, _RANGES)
    cash = setting(setup, "starting_cash") // setup.players
    bid = max(setting(setup, f"companies.{c}.minimum_bid") for c in COMPANIES[:OPENING_SHARES])
    if not faults and cash < bid:
        faults.append(
            f"starting_cash: each of {setup.players} players would have ${cash}, "
            f"less than the opening bid of ${bid}"
        )
    return faults


def idle_settings(setup: Setup, bots: Sequence[str] | None) -> dict[str, str]:
    causes = idle_starting_cash(setup, DATA["starting_cash"])
    kinds = {
        name: setup.settings.get(f"hexes.{name}.kind", data["kind"])
        for name, data in DATA["hexes"].items()
    }
    for name, kind in kinds.items():
        if kind == "plain":
            causes[f"hexes.{name}.bonus"] = f"{name} is a plain, which cannot be developed"
    if "forest" not in kinds.values():
        causes["forest_grant"] = "the map has no forest"
    if bots is not None and SEARCH not in bots:
        causes["search.playouts"] = "the search bot does not play"
    return {key: cause for key, cause in causes.items() if key in setup.settings}


@functools.cache
def neighbors(hex_index: int) -> tuple[int, ...]:
    column, row = column_and_row(hex_index)
    low = column % 2
    steps = ((-1, low - 1), (-1, low), (0, -1), (0, 1), (1, low - 1), (1, low))
    names = (f"{chr(ord('A') + column + east)}{row + south}" for east, south in steps)
    return tuple(HEXES.index(name) for name in names if name in DATA["hexes"])


def make_board(setup: Setup) -> Board:
    """Games of one setup share their board, so nothing may write to it."""
    return _board(setup.players, tuple(setup.settings.items()))


@functools.lru_cache(maxsize=32)
def _board(players: int, changes: tuple[tuple[str, Any], ...]) -> Board:
    values = {**standard_settings(), **dict(changes)}
    board = Board()
    board.players = players
    board.starting_cash = values["starting_cash"] // players
    board.houses, board.forest_grant = values["houses"], values["forest_grant"]
    for dial, name in enumerate(DIALS):
        board.dials[dial] = values[f"dials.{name}"]
    for name, charter in zip(COMPANIES, board.charters, strict=True):
        charter.home = HEXES.index(DATA["companies"][name]["home"])
        for key in ("shares", "locomotives", "income", "minimum_bid"):
            setattr(charter, key, values.get(f"companies.{name}.{key}", 0))
    for hex_index, name in enumerate(HEXES):
        keys = [
            key for key in ("kind", "cost", "income", "bonus") if f"hexes.{name}.{key}" in values
        ]
        given = {key: values[f"hexes.{name}.{key}"] for key in keys}
        _set_hex(board.hexes[hex_index], hex_index, DATA["hexes"][name] | given)
    for land in board.hexes:
        board.developable[land.word] |= land.bit if land.steps else 0
    _set_distances(board)
    _set_prospects(board)
    return board


def _set_hex(land: Hex, hex_index: int, data: Mapping[str, Any]) -> None:
    land.kind, land.cost = KINDS.index(data["kind"]), data["cost"]
    land.word, land.bit = hex_index // WORD_BITS, 1 << hex_index % WORD_BITS
    land.sides = len(neighbors(hex_index))
    for side, other in enumerate(neighbors(hex_index)):
        land.neighbor[side] = other
        land.around[other // WORD_BITS] |= 1 << other % WORD_BITS
    incomes = data.get("track") or [data.get("income", 0)]
    if data["kind"] in ("forest", "mountain", "city"):
        incomes = [incomes[0], incomes[0] + data.get("bonus", 0)]
    land.steps = len(incomes) - 1
    for step, income in enumerate(incomes):
        land.income[step] = income


def _set_prospects(board: Board) -> None:
    """Bounds that let a bot skip most lines. A forest or mountain with a house is already full."""
    most = [
        land.income[0 if land.kind in (FOREST, MOUNTAIN) else land.steps] for land in board.hexes
    ]
    for hex_index, land in enumerate(board.hexes):
        land.best_one = max(most[other] for other in neighbors(hex_index))
    for hex_index, land in enumerate(board.hexes):
        land.best_two = max(
            most[second] + most[third]
            for second in neighbors(hex_index)
            for third in neighbors(second)
            if third != hex_index
        )


def _set_distances(board: Board) -> None:
    distances = {CHICAGO: 0}
    waiting = [CHICAGO]
    for hex_index in waiting:
        if board.hexes[hex_index].kind != START:
            for other in neighbors(hex_index):
                if other not in distances:
                    distances[other] = distances[hex_index] + 1
                    waiting.append(other)
    for hex_index in range(HEX_COUNT):
        board.hexes[hex_index].distance = distances[hex_index]
