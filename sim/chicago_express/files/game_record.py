"""A game's file: who plays, from what state, and the moves since."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sim.chicago_express.components import MAX_PLAYERS, NAME
from sim.chicago_express.files.state_file import STATE_KEYS, read_state
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.notation.actions import folded
from sim.errors import IllegalAction, InputError, printable, quoted
from sim.files.documents import Document
from sim.files.fields import Faults, listed, text, whole_number
from sim.game import Recording
from sim.title import find_title, make_setup

MAX_MOVES, MAX_NAME = 5_000, 40
_KEYS = (
    *("game", "format_version", "rules", "settings", "players", "seats", "moves", "last_auction"),
    *STATE_KEYS,
)
_SYNONYMS = {"title": "game", "actions": "moves", "corporations": "companies", "set": "settings"}
_TRACE_KEYS = ("action", "move")  # a line of `history --json` loads as a state


def name_faults(names: Sequence[str]) -> list[str]:
    faults = [
        f"a name is 1 to {MAX_NAME} printable characters, not {quoted(name)}"
        for name in names
        if not folded(name) or len(name) > MAX_NAME or printable(name) != name or "\n" in name
    ]
    plain = [folded(name) for name in names]
    twice = [name for seat, name in enumerate(names) if plain[seat] in plain[:seat]]
    return faults + [f"two players are called {quoted(name)}" for name in twice]


class Replay(Recording):
    game: ChicagoExpress

    def __init__(self, document: Document) -> None:
        faults = Faults(document)
        content = {k: v for k, v in document.content.items() if k not in _TRACE_KEYS}
        self.document, self.top = document, faults.table("", content, _KEYS, _SYNONYMS)
        self.moves: list[str] = []
        with faults.at("moves"):
            self.moves = _read_moves(self.top.get("moves", []), faults)
        self.numbers = range(1, len(self.moves) + 1)
        self.game = _first_state(self.top, faults)
        self.settled = 0  # how many moves lie before the bidding that is still going on
        faults.check()

    def play(self, index: int) -> str:
        try:
            words, kept = self.game.play(self.moves[index])
        except IllegalAction as error:
            place = f"move {index + 1} ({quoted(self.moves[index])})"
            raise InputError(self.document.fault(place, str(error))) from None
        if kept:
            self.settled = index + 1
        return words

    def to_end(self) -> ChicagoExpress:
        for index in range(len(self.moves)):
            self.play(index)
        return self.game

    def content_with(self, moves: list[str], last_auction: list[str]) -> dict[str, Any]:
        replaced = ("moves", "actions", "last_auction")
        content = {k: v for k, v in self.document.content.items() if folded(k) not in replaced}
        return content | {"moves": moves} | ({"last_auction": last_auction} if last_auction else {})


def _read_moves(value: object, faults: Faults) -> list[str]:
    """A list, or one text with a move on each line. A move may have its number in front."""
    if isinstance(value, str):
        value = [line for line in value.splitlines() if line.strip()[:1] not in ("", "#")]
    moves = []
    for number, move in enumerate(listed(value, MAX_MOVES), 1):
        with faults.at(f"move {number}"):
            moves.append(re.sub(r"^[0-9]+[.):]\s*", "", text(move)))
    return moves


def _first_state(top: dict[str, Any], faults: Faults) -> ChicagoExpress:
    game = None
    holdings: dict[str, Any] = {}
    with faults.at("players"):
        holdings = _read_players(top.get("players"))
    names = list(holdings)
    with faults.at("seats"):
        if names and "seats" in top:
            order = [folded(text(name)) for name in listed(top["seats"], MAX_PLAYERS)]
            if sorted(order) != sorted(map(folded, names)):
                raise InputError(f"must name each player once: {', '.join(names)}")
            names.sort(key=lambda name: order.index(folded(name)))
    with faults.at("settings"):
        rules = text(top["rules"]) if "rules" in top else None
        settings = dict(_flattened(top.get("settings", {}), ""))
        setup = make_setup(find_title(NAME), len(names) or 2, rules, (), settings)
        game = ChicagoExpress(setup, names) if names else None
    if game is None:
        raise InputError(*faults.found)
    if any(table is not None for table in holdings.values()):
        read_state(game, top, holdings, faults)
    elif given := [key for key in STATE_KEYS if key in top]:
        cause = f"`{given[0]}` makes this a state, so give each player's cash and shares"
        faults.add("players", f"{cause}, as in Ann = {{ cash = 12, shares = {{ PRR = 1 }} }}")
    return game


def _read_players(value: object) -> dict[str, Any]:
    """Each name, with its table of cash and shares if it has one."""
    if value is None:
        raise InputError('missing; list them in seat order, as in ["Ann", "Bo"]')
    if isinstance(value, int):
        value = [f"Player {seat + 1}" for seat in range(whole_number(value, 2, MAX_PLAYERS))]
    pairs = list(value.items()) if isinstance(value, dict) else [*map(_entry, listed(value))]
    if not 2 <= len(pairs) <= MAX_PLAYERS:
        raise InputError(f"{NAME} takes 2 to {MAX_PLAYERS} players, not {len(pairs)}")
    names = [name.strip() if isinstance(name, str) else text(name) for name, _ in pairs]
    if faults := name_faults(names):
        raise InputError(*faults)
    return {name: table for name, (_, table) in zip(names, pairs, strict=True)}


def _entry(item: object) -> tuple[object, object]:
    if not isinstance(item, dict):
        return item, None
    return item.get("name"), {key: value for key, value in item.items() if key != "name"} or None


def _flattened(value: object, prefix: str) -> Iterator[tuple[str, Any]]:
    """TOML reads `hexes.E0.cost = 1` as tables within tables."""
    if not isinstance(value, dict):
        raise InputError(f"expected a table of keys and values, not {quoted(value)}")
    for key, item in value.items():
        if isinstance(item, dict) and prefix.count(".") < 2:
            yield from _flattened(item, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", item


def with_moves(document: Document, actions: Sequence[str]) -> dict[str, Any]:
    """Bids stay in `moves` only until their auction ends; then its outcome takes their place."""
    replay = Replay(document)
    game = replay.to_end()
    moves, bidding = replay.moves[: replay.settled], replay.moves[replay.settled :]
    last_auction: list[str] = []
    for action in actions:
        try:
            words, kept = game.play(action)
        except IllegalAction as error:
            place = f"move {len(moves) + len(bidding) + 1} ({quoted(action)})"
            raise IllegalAction(document.fault(place, str(error))) from None
        bidding.append(words)
        last_auction = bidding if kept and len(bidding) > 1 else []
        if kept:
            moves.append(kept)
            bidding = []
    return replay.content_with(moves + bidding, last_auction)


def without_last_move(document: Document) -> dict[str, Any]:
    replay = Replay(document)
    if not replay.moves:
        raise InputError(document.fault("moves", "there is no move to take back"))
    earlier = replay.moves[:-1]
    return replay.content_with(earlier + _last_bidding(replay)[:-1], [])


def _last_bidding(replay: Replay) -> list[str]:
    """The bids behind the last move, unless the file was edited and they no longer give it."""
    try:
        bidding = [text(move) for move in listed(replay.top.get("last_auction", []), MAX_MOVES)]
        for index in range(len(replay.moves) - 1):
            replay.play(index)
        kept = [replay.game.play(move)[1] for move in bidding]
    except InputError:
        return []
    return bidding if kept == [None] * (len(kept) - 1) + replay.moves[-1:] else []
