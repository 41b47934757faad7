"""The board of a setup: the data file, with the rule set, options and `--set` values applied."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.game import Setup
from sim.game1870 import settings
from sim.game1870.board import Board, Hex, Rules, Tile
from sim.game1870.components import (
    COLORS,
    COLUMNS,
    CORPORATIONS,
    DATA,
    HEXES,
    KINDS,
    MOST_STATIONS,
    NONE,
    OFFBOARD,
    PRIVATES,
    RULE_SETS,
    TILES,
    TRAINS,
    UNLIMITED,
    ZONES,
)
from sim.settings import NEVER, NO_CHOICE

# Files of format version 1 were played with the site's side of these, whatever their rule set.
_VERSION_1_RULES = (
    "lowest_bid_acts_first",
    "reissue_repeatedly",
    "bankruptcy_ends_at_once",
    "top_price_ends_at_once",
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
    *_VERSION_1_RULES,
)
_ERRATA = ("ledge_turns_payout", "ledge_lets_withhold", "connection_compulsory")
_RULE_SETS = {"printed": (), "18xx.games": _ONLINE_RULES, "errata": _ERRATA}
_ORIGINAL_RULES = (
    "station_wars",
    "max_reissue_200",
    "can_protect_if_sold",
    "original_market",
)
# The tile counts and certificate limits of these two are usual values of settings.
_OPTIONS = {"original_rules": _ORIGINAL_RULES, "original_tiles": ()}
_STATION_WARS = ("GMO", "MP", "SP", "SSW", "TP")
_FURTHER_STATION_COST = 100  # of each that a variant adds to a charter
_STEPS = ((1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1))  # rows and columns, by edge
_HEX_NUMBERS = {name: number for number, name in enumerate(HEXES)}


@functools.cache
def printed_board() -> Board:
    """The printed game for four. It is shared, so read it only."""
    return make_board(Setup("1870", 4, RULE_SETS[0]))


def make_board(setup: Setup) -> Board:
    board, values = _standard_board().copy(), settings.setting_values(setup)
    _set_rules(board.rules, setup)
    _set_money_and_limits(board, values, setup.players)
    _set_privates(board, values)
    _set_trains(board, values, settings.absent_trains(setup))
    _set_map(board, values)
    _set_charters(board, values)
    if board.rules.original_market:
        for row, column, text in DATA["original_market"]:
            _set_cell(board, row * COLUMNS + column, text)
    if board.rules.station_wars:
        for name in _STATION_WARS:
            board.charters[CORPORATIONS.index(name)].destination_fills_slot = 1
    return board


def _set_rules(rules: Rules, setup: Setup) -> None:
    points = [*_RULE_SETS[setup.rules], *(_VERSION_1_RULES if setup.is_version_1 else ())]
    for option in setup.options:
        points += _OPTIONS.get(option, [option])
    for point in points:
        setattr(rules, point, 1)


def _set_money_and_limits(board: Board, values: Mapping[str, Any], players: int) -> None:
    board.players = players
    board.bank = values["bank"]
    board.starting_cash = values["starting_cash"] // players
    for closed, key in enumerate(settings.CERTIFICATE_KEYS):
        board.certificate_limits[closed] = values[key]


def _set_privates(board: Board, values: Mapping[str, Any]) -> None:
    board.cattle_bonus = values["privates.SCC.bonus"]
    board.port_bonus = values["privates.GSC.bonus"]
    board.open_port_bonus = values["privates.GSC.open_bonus"]
    board.bridge_discount = values["privates.MRBC.discount"]
    for name, private in zip(PRIVATES, board.privates, strict=True):
        power, share = settings.power_of(values, name), values[f"privates.{name}.share"]
        private.price = values[f"privates.{name}.price"]
        private.revenue = values[f"privates.{name}.revenue"]
        private.removed = not settings.is_in_game(values, name)
        private.power = NONE if power == NO_CHOICE else PRIVATES.index(settings.POWERS[power])
        private.share = NONE if share == NO_CHOICE else CORPORATIONS.index(share)
        private.presidency = settings.is_presidency(values, name)
        private.resale_low, private.resale_high = settings.resale_range(values, name)
        private.closes_in = _phase_begun_by(values[f"privates.{name}.closes_with"])


def _set_charters(board: Board, values: Mapping[str, Any]) -> None:
    for name, charter in zip(CORPORATIONS, board.charters, strict=True):
        charter.home = _HEX_NUMBERS[values[f"corporations.{name}.home"]]
        charter.destination = _HEX_NUMBERS[values[f"corporations.{name}.destination"]]
        charter.stations = values[f"corporations.{name}.stations"]
        charter.float_shares = values[f"corporations.{name}.float"] // 10


def _set_trains(board: Board, values: Mapping[str, Any], absent: Sequence[str]) -> None:
    for name, train in zip(TRAINS, board.trains, strict=True):
        train.price = values[f"trains.{name}.price"]
        train.count = 0 if name in absent else values.get(f"trains.{name}.count", UNLIMITED)
        train.rusts_in = _phase_begun_by(values.get(f"trains.{name}.rusts_with", NEVER))


def _phase_begun_by(train: str) -> int:
    return NONE if train == NEVER else TRAINS.index(train)


def _set_map(board: Board, values: Mapping[str, Any]) -> None:
    for name, tile in zip(TILES, board.tiles, strict=True):
        tile.count = values[f"tiles.{name}.count"]
    for name, land in zip(HEXES, board.hexes, strict=True):
        if land.kind != OFFBOARD:
            land.cost = values[f"hexes.{name}.cost"]
            continue
        for step, key in enumerate(settings.OFFBOARD_VALUES):
            land.values[step] = values[f"hexes.{name}.{key}"]


@functools.cache
def _standard_board() -> Board:
    board = Board()
    board.trade_in_discount = DATA["trade_in_discount"]
    for name, land in zip(HEXES, board.hexes, strict=True):
        _set_hex(land, name)
    for data, tile in zip(DATA["tiles"].values(), board.tiles, strict=True):
        _set_tile(tile, data)
    for data, charter in zip(DATA["corporations"].values(), board.charters, strict=True):
        costs = data["station_costs"] + [_FURTHER_STATION_COST] * MOST_STATIONS
        for index in range(MOST_STATIONS):
            charter.station_costs[index] = costs[index]
    for name, train in zip(TRAINS, board.trains, strict=True):
        train.stops = UNLIMITED if name == "D" else int(name)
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
    land.p_city = data.get("p_city", False)
    land.gray_tile = TILES.index(data["gray_tile"]) if "gray_tile" in data else NONE
    land.mississippi = data.get("terrain") == "mississippi"
    land.cattle, land.port = data.get("cattle", False), data.get("port", False)
    land.slots = data.get("slots", data.get("kind") == "city")
    for index, bank in enumerate(data.get("banks", ())):
        land.banks[index] = _mask(bank)


def _set_tile(tile: Tile, data: Mapping[str, Any]) -> None:
    tile.kind = KINDS.index(data.get("kind", "plain"))
    tile.color = COLORS.index(data["color"])
    tile.value, tile.slots = data.get("value", 0), data.get("slots", 0)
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
