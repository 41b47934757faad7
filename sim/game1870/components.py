"""The game's data file, and the numbers by which the flat records know its parts."""

import json
from importlib import resources
from typing import Any

DATA: dict[str, Any] = json.loads(
    resources.files(__package__).joinpath("board.json").read_text(encoding="utf-8")
)

HEXES: list[str] = list(DATA["hexes"])
TILES: list[str] = list(DATA["tiles"])
CORPORATIONS: list[str] = list(DATA["corporations"])
PRIVATES: list[str] = list(DATA["privates"])
TRAINS: list[str] = list(DATA["trains"])
PHASES: list[str] = list(DATA["phases"])  # a phase has the number of the train that starts it
KINDS = ["plain", "town", "double_town", "city", "offboard"]
COLORS = ["yellow", "green", "brown", "gray"]
ZONES = ["white", "par", "beyond_ledge", "yellow", "green", "brown", "closed"]
EDGES = ["SW", "W", "NW", "NE", "E", "SE"]
RULE_SETS = ["printed", "18xx.games", "errata"]
OPTIONS = [
    "diesels",
    "finish_on_400",
    "station_wars",
    "original_tiles",
    "max_reissue_200",
    "can_protect_if_sold",
    "original_market",
    "original_rules",
]

HEX_COUNT, TILE_COUNT, CORPORATION_COUNT = len(HEXES), len(TILES), len(CORPORATIONS)
PRIVATE_COUNT, TRAIN_KINDS = len(PRIVATES), len(TRAINS)
MAX_PLAYERS = 7
MOST_STATIONS = 6  # on a charter
SHARES, PRESIDENTS_SHARES = 10, 2  # of a corporation, and in its president's certificate
ROTATIONS = 6
ROWS, COLUMNS = 11, 21  # a market cell is row * COLUMNS + column

NONE = -1
PLAIN, TOWN, DOUBLE_TOWN, CITY, OFFBOARD = range(5)
YELLOW, GREEN, BROWN, GRAY = range(4)
WHITE_ZONE, PAR_ZONE, BEYOND_LEDGE, YELLOW_ZONE, GREEN_ZONE, BROWN_ZONE, CLOSED_ZONE = range(7)
ATSF, SSW, SP, SLSF, MP, MKT, IC, GMO, FW, TP = range(10)
# A power goes by the number of its private. Only a variant brings the last private into the game.
SHIPPING, BRIDGE, CATTLE, PORT, SLSF_PRIVATE, MKT_PRIVATE, NEW_PRIVATE = range(7)
PHASE_1, PHASE_2, PHASE_3, PHASE_4, PHASE_5, PHASE_6, PHASE_7, PHASE_8, PHASE_D = range(9)
TRAIN_2, TRAIN_3, TRAIN_4, TRAIN_5, TRAIN_6, TRAIN_8, TRAIN_10, TRAIN_12, DIESEL = range(9)
UNLIMITED = 999  # a diesel's length, and the supply of the last train
