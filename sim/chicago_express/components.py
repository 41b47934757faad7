"""The game's data file, and the numbers by which the flat records know its parts."""

import json
from importlib import resources
from typing import Any

DATA: dict[str, Any] = json.loads(
    resources.files(__package__).joinpath("board.json").read_text(encoding="utf-8")
)

NAME = "chicago-express"
HEXES: list[str] = list(DATA["hexes"])
COMPANIES: list[str] = list(DATA["companies"])
DIALS = ["auction", "develop", "expand"]
KINDS = ["plain", "forest", "mountain", "city", "industrial", "start", "chicago"]
ENDINGS = ["locomotives", "shares", "houses", "detroit"]
PLACE_NAMES = {n: data["name"] for n, data in enumerate(DATA["hexes"].values()) if "name" in data}

HEX_COUNT, COMPANY_COUNT, DIAL_COUNT = len(HEXES), len(COMPANIES), len(DIALS)
MAX_PLAYERS = 6
MAX_ROUNDS = 8
MAX_DIAL = 12
MAX_PLAN_CASES, MAX_PLAN_MOVES = 4, 8
MAX_BUILD = 3  # locomotives in one expansion
WORDS, WORD_BITS = 3, 54  # a set of hexes: hex n is bit n % 54 of word n // 54

NONE = -1
PRR, BO, CO, NYC, WABASH = range(5)
OPENING_SHARES = 4
AUCTION_DIAL, DEVELOP_DIAL, EXPAND_DIAL = range(3)
PLAIN, FOREST, MOUNTAIN, CITY, INDUSTRIAL, START, TERMINUS = range(7)
OPENING, PLAYING, OVER = range(3)
NO_LOCOMOTIVES_LEFT, NO_SHARES_LEFT, FEW_HOUSES_LEFT, DETROIT_GROWN = range(4)
CHICAGO, DETROIT, WHEELING, PITTSBURGH = (HEXES.index(name) for name in ("A2", "E0", "I6", "K4"))


def column_and_row(hex_index: int) -> tuple[int, int]:
    """Columns count from the west and rows from the north. Odd columns sit half a hex lower."""
    return ord(HEXES[hex_index][0]) - ord("A"), int(HEXES[hex_index][1:])


def hex_label(hex_index: int) -> str:
    return (
        f"{PLACE_NAMES[hex_index]} ({HEXES[hex_index]})"
        if hex_index in PLACE_NAMES
        else HEXES[hex_index]
    )
