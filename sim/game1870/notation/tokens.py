"""The cattle tokens and ports on the map, under their names in files and pictures."""

from typing import NamedTuple

from sim.game1870.board import Board
from sim.game1870.components import CATTLE, NEW_PRIVATE, NONE, PORT
from sim.game1870.map.layout import Layout, token_of

TOKEN_KEYS = {CATTLE: "cattle", PORT: "port", NEW_PRIVATE: "new_token"}


class PlacedToken(NamedTuple):
    private: int
    key: str  # in a file
    name: str  # "cattle" or "port"
    hex_index: int
    owner: int
    is_open: bool


def placed_tokens(board: Board, layout: Layout) -> list[PlacedToken]:
    tokens = []
    for private, key in TOKEN_KEYS.items():
        hex_index, owner, is_open = token_of(layout, private)
        if hex_index != NONE:
            name = TOKEN_KEYS[board.privates[private].power]
            tokens.append(PlacedToken(private, key, name, hex_index, owner, bool(is_open)))
    return tokens
