"""A state file as a game, with every number checked: compiled code has no bounds checks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sim.files.documents import Document
from sim.files.fields import Faults
from sim.game import Setup
from sim.game1870.files.position_file import read_layout
from sim.game1870.files.state_file import assets, holdings, market, pending, turns
from sim.game1870.files.state_file.plausibility import state_warnings
from sim.game1870.files.state_file.sections import StateFile
from sim.game1870.game import Game1870
from sim.game1870.rules.rounds import new_state
from sim.game1870.variants import make_board

_TOP_KEYS = (*assets.KEYS, *turns.KEYS, *pending.KEYS)
STATE_KEYS = ("phase", "tiles", "lines", "corporations", "cattle", "port", "new_token", *_TOP_KEYS)
_PLAYER_KEYS = ("cash", "shares", "privates", "bids", "sold", "bought_over_60", "worth")
_CORPORATION_KEYS = (
    *market.KEYS,
    *holdings.KEYS,
    *assets.CORPORATION_KEYS,
    *turns.CORPORATION_KEYS,
)
_SYNONYMS = {"money": "cash", "stock": "shares", "stocks": "shares", "private": "privates"}


def read_state(
    document: Document,
    setup: Setup,
    players: Mapping[str, object],
    faults: Faults,
    other_keys: Collection[str],
) -> Game1870:
    """`players` holds each name and its table. Raises InputError with all the faults found."""
    board = make_board(setup)
    keys = (*_TOP_KEYS, *other_keys)
    reading = read_layout(document, board, faults, keys, _CORPORATION_KEYS, homes=False)
    state = new_state(board)
    state.layout.buffer[:] = reading.layout.buffer
    tables: Sequence[dict[str, Any]] = [
        faults.table(f"players.{name}", {} if table is None else table, _PLAYER_KEYS, _SYNONYMS)
        for name, table in players.items()
    ]
    file = StateFile(board, state, faults, list(players), reading.top, tables, reading.corporations)
    market.read_prices(file)
    holdings.read_holdings(file)
    turns.read_round(file)
    assets.read_assets(file)
    market.settle_pars(file)
    assets.read_bank(file)
    turns.read_turn(file)
    pending.read_pending(file)
    faults.refuse()
    faults.warn_of(state_warnings(file))
    return Game1870(setup, file.names, state, board)
