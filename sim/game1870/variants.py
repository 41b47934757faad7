"""The board of a setup: the data file, with the rule set, options and `--set` values applied."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

from sim.game import Setup
from sim.game1870.board import Board, Hex, Rules, Tile
from sim.game1870.components import (
    COLORS,
    COLUMNS,
    CORPORATIONS,
    DATA,
    HEXES,
    KINDS,
    MKT,
    NONE,
    PHASES,
    PRIVATES,
    SLSF,
    SLSF_PRIVATE,
    TILES,
    TRAINS,
    UNLIMITED,
    ZONES,
)

_ONLINE_RULES = (
    "ledge_turns_payout",
    "ledge_lets_withhold",
    "half_rounds_down",
    "reissue_rounds_up",
    "connection_compulsory",
    "redeem_with_new_cash",
    "reissue_after_trading",
    "bridge_after_lays",
    "protect_own_forced_sale",
    "bankrupt_keeps_prices",
    "may_keep_over_60",
    "brown_buys_any_time",
    "waits_as_online",
)
_ORIGINAL_RULES = (
    "station_wars",
    "original_tiles",
    "max_reissue_200",
    "can_protect_if_sold",
    "original_market",
    "second_closing_lowers_limit",
)
_STATION_WARS = ("GMO", "MP", "SP", "SSW", "TP")
_STEPS = ((1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1))  # rows and columns, by edge
_HEX_NUMBERS = {name: number for number, name in enumerate(HEXES)}
MAX_MONEY, MAX_BONUS, MAX_TRAINS = 100_000, 1_000, 20


def standard_settings() -> dict[str, Any]:
    settings = {key: DATA[key] for key in ("bank", "starting_cash")}
    for name, private in DATA["privates"].items():
        settings |= {f"privates.{name}.{k}": v for k, v in private.items() if k != "name"}
        settings[f"privates.{name}.removed"] = False
    for name, train in DATA["trains"].items():
        settings |= {f"trains.{name}.{k}": v for k, v in train.items() if k != "rusts_in"}
    return settings


def setting_faults(setup: Setup) -> list[str]:
    faults = []
    for key, value in setup.settings.items():
        last = key.rpartition(".")[2]
        low = 1 if last in ("bank", "starting_cash", "price", "count") else 0
        high = MAX_TRAINS if last == "count" else MAX_MONEY if low else MAX_BONUS
        if not low <= value <= high:
            faults.append(f"{key}: must lie between {low} and {high}, not {value}")
    values = standard_settings() | dict(setup.settings)
    if values["starting_cash"] >= values["bank"]:
        faults.append("starting_cash: the players' cash comes out of the bank, so must be less")
    prices = [
        values[f"privates.{p}.price"] for p in PRIVATES if not values[f"privates.{p}.removed"]
    ]
    cash = values["starting_cash"] // setup.players
    if not faults and cash < (needed := max([*prices, 200])):
        faults.append(
            f"starting_cash: each of {setup.players} players would have ${cash}, but needs "
            f"${needed} to buy any private or president's share"
        )
    return faults


def make_board(setup: Setup) -> Board:
    board = _standard_board().copy()
    _set_rules(board.rules, setup)
    _set_values(board, standard_settings() | dict(setup.settings), setup.players)
    if board.privates[SLSF_PRIVATE].removed:
        board.charters[SLSF].float_shares = board.charters[MKT].float_shares
    if board.rules.original_tiles:
        for tile, data in zip(board.tiles, DATA["tiles"].values(), strict=True):
            tile.count = data.get("original_count", data["count"])
    if board.rules.original_market:
        for row, column, text in DATA["original_market"]:
            _set_cell(board, row * COLUMNS + column, text)
    if board.rules.station_wars:
        for name in _STATION_WARS:
            board.charters[CORPORATIONS.index(name)].destination_fills_slot = 1
    if board.rules.diesels:
        for name in ("8", "10", "12"):
            board.trains[TRAINS.index(name)].count = 0
        board.trains[TRAINS.index("4")].rusts_in = PHASES.index("D")
        board.trains[TRAINS.index("5")].rusts_in = NONE
    else:
        board.trains[TRAINS.index("D")].count = 0
    return board


def _set_rules(rules: Rules, setup: Setup) -> None:
    points = list(_ONLINE_RULES) if setup.rules == "18xx.games" else []
    for option in setup.options:
        points += _ORIGINAL_RULES if option == "original_rules" else [option]
    for point in points:
        setattr(rules, point, 1)


def _set_values(board: Board, values: Mapping[str, Any], players: int) -> None:
    board.players = players
    board.bank = values["bank"]
    board.starting_cash = values["starting_cash"] // players
    for closed in range(3):
        row = closed if board.rules.second_closing_lowers_limit else min(closed, 1)
        board.certificate_limits[closed] = DATA["certificate_limits"][row][players - 2]
    board.cattle_bonus = values["privates.SCC.bonus"]
    board.port_bonus = values["privates.GSC.bonus"]
    board.open_port_bonus = values["privates.GSC.open_bonus"]
    board.bridge_discount = values["privates.MRBC.discount"]
    for name, private in zip(PRIVATES, board.privates, strict=True):
        private.price = values[f"privates.{name}.price"]
        private.revenue = values[f"privates.{name}.revenue"]
        private.removed = values[f"privates.{name}.removed"]
    for name, train in zip(TRAINS, board.trains, strict=True):
        train.price = values[f"trains.{name}.price"]
        train.count = values.get(f"trains.{name}.count", UNLIMITED)


@functools.cache
def _standard_board() -> Board:
    board = Board()
    board.trade_in_discount = DATA["trade_in_discount"]
    for name, land in zip(HEXES, board.hexes, strict=True):
        _set_hex(land, name)
    for data, tile in zip(DATA["tiles"].values(), board.tiles, strict=True):
        _set_tile(tile, data)
    for data, charter in zip(DATA["corporations"].values(), board.charters, strict=True):
        charter.home = _HEX_NUMBERS[data["home"]]
        charter.destination = _HEX_NUMBERS[data["destination"]]
        charter.stations = len(data["station_costs"])
        charter.float_shares = data["float_percent"] // 10
        for index, cost in enumerate(data["station_costs"]):
            charter.station_costs[index] = cost
    for (name, data), train in zip(DATA["trains"].items(), board.trains, strict=True):
        train.stops = UNLIMITED if name == "D" else int(name)
        train.rusts_in = PHASES.index(data["rusts_in"]) if "rusts_in" in data else NONE
    for data, phase in zip(DATA["phases"].values(), board.phases, strict=True):
        phase.train_limit, phase.operating_rounds = data["train_limit"], data["operating_rounds"]
        phase.color, phase.offboard_step = COLORS.index(data["tiles"]), data["offboard_step"]
    for cell in range(len(board.zone)):
        board.zone[cell] = NONE
    for row, line in enumerate(DATA["market"]):
        for column, text in enumerate(line.split()):
            _set_cell(board, row * COLUMNS + column, text)
    return board


def _mask(bits: Iterable[int], rotation: int = 0) -> int:
    return sum(1 << (edge + rotation) % 6 for edge in set(bits))


def _set_cell(board: Board, cell: int, text: str) -> None:
    letter = text.lstrip("0123456789")
    board.price[cell] = int(text.removesuffix(letter))
    board.zone[cell] = ZONES.index(DATA["zones"][letter])


def _set_hex(land: Hex, name: str) -> None:
    data = DATA["hexes"][name]
    edges = data.get("exits") or [edge for edge in range(6) if edge not in data.get("closed", ())]
    for edge, (rows, columns) in enumerate(_STEPS):
        across = f"{chr(ord(name[0]) + rows)}{int(name[1:]) + columns}"
        land.neighbor[edge] = _HEX_NUMBERS[across] if edge in edges else NONE
    land.open_edges = _mask(edges)
    land.kind = KINDS.index(data.get("kind", "plain"))
    land.cost = data.get("cost", 0)
    land.p_city = data.get("p_city", False)
    land.gray_tile = TILES.index(data["gray_tile"]) if "gray_tile" in data else NONE
    land.mississippi = data.get("terrain") == "mississippi"
    land.cattle, land.port = data.get("cattle", False), data.get("port", False)
    land.slots = data.get("slots", data.get("kind") == "city")
    for index, bank in enumerate(data.get("banks", ())):
        land.banks[index] = _mask(bank)
    for index, value in enumerate(data.get("revenue", ())):
        land.values[index] = value


def _set_tile(tile: Tile, data: Mapping[str, Any]) -> None:
    tile.kind = KINDS.index(data.get("kind", "plain"))
    tile.color = COLORS.index(data["color"])
    tile.count, tile.value, tile.slots = data["count"], data.get("value", 0), data.get("slots", 0)
    tile.p_label = data.get("label") == "P"
    tile.upgrades = sum(1 << TILES.index(name) for name in data.get("upgrades", ()))
    shapes = set()
    for rotation in range(6):
        pieces = [_mask(piece, rotation) for piece in data.get("stops") or data["tracks"]]
        shapes.add(frozenset(pieces))
        for index, piece in enumerate(pieces):
            tile.exits[rotation] |= piece
            if "stops" in data:
                tile.stop_exits[rotation, index] = piece
                continue
            for edge in range(6):
                if piece >> edge & 1:
                    tile.links[rotation, edge] |= piece & ~(1 << edge)
    tile.turns = len(shapes)
