"""A game's file: who plays, from what state, and the moves since."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim.chicago_express.components import MAX_PLAYERS, NAME
from sim.chicago_express.files.state_file import STATE_KEYS, read_state
from sim.chicago_express.game import ChicagoExpress
from sim.errors import ActionNumber, IllegalAction, InputError, unknown
from sim.files.action_lists import actions_in, actions_key, edited_actions
from sim.files.documents import FORMAT_VERSION, Document, format_version
from sim.files.fields import Faults, listed, text
from sim.files.players import find_seat, folded, read_players
from sim.game import PlayedAction, Recording
from sim.setup_reader import SetupReader

MAX_MOVES = 5_000
_KEYS = (
    *("game", "format_version", "rules", "settings", "players", "seats", "moves", "last_auction"),
    *STATE_KEYS,
)
_SYNONYMS = {"title": "game", "actions": "moves", "corporations": "companies", "set": "settings"}
# A line of `history --json` loads as a state.
_TRACE_KEYS = ("action", "move", "words", "player", "corporation", "automatic")
_RULES = "standard"


def _rule_set(word: object) -> str:
    if folded(text(word)) != _RULES:
        raise InputError(unknown("rule set", word, [_RULES]))
    return _RULES


_SETUP = SetupReader(NAME, _RULES, _rule_set, str)


def trimmed(names: Sequence[str]) -> list[str]:
    """Without spaces around them, unless only those tell two names apart."""
    bare = [name.strip() for name in names]
    return bare if len(set(bare)) == len(bare) else list(names)


class ChicagoExpressRecording(Recording):
    game: ChicagoExpress

    def __init__(self, document: Document) -> None:
        format_version(document, FORMAT_VERSION)
        faults = Faults(document)
        content = {k: v for k, v in document.content.items() if k not in _TRACE_KEYS}
        self.document, self.top = document, faults.table("", content, _KEYS, _SYNONYMS)
        self.key = actions_key(document, "moves")
        self.moves: list[str] = []
        with faults.at("moves"):
            self.moves = _read_moves(self.top.get("moves", []), faults)
        self.stored_moves = list(self.moves)
        self.last_auction: list[str] = []  # the bids behind a sale that was just added
        self.numbers = range(1, len(self.moves) + 1)
        self.game = _first_state(self.top, faults)
        self.before_bidding = 0  # how many moves lie before the bidding that is still going on
        faults.refuse()
        self.warnings = faults.warnings

    def play(self, index: int) -> str:
        try:
            words, kept = self.game.play(self.moves[index])
        except IllegalAction as error:
            place = ActionNumber(index + 1, "move", self.moves[index])
            raise InputError(self.document.fault(place, str(error))) from None
        if kept:
            self.before_bidding = index + 1
        return words

    def add(self, action: str) -> PlayedAction:
        """Bids stay in `moves` only until their auction ends; then its sale takes their place."""
        game, number = self.game, len(self.moves) + 1
        played_in, decision = game.round, game.decision
        try:
            with game.logging(number) as events:
                words, kept = game.play(action)
        except IllegalAction as error:
            place = ActionNumber(number, "move", action)
            raise IllegalAction(self.document.fault(place, str(error))) from None
        assert decision
        self.moves.append(words)
        bidding, notes = self.moves[self.before_bidding :], []
        self.last_auction = bidding if kept and len(bidding) > 1 else []
        if kept:
            self.moves[self.before_bidding :] = [kept]
            self.before_bidding = len(self.moves)
        if kept and kept != words:
            notes.append(f"Nobody else can bid, and move {len(self.moves)} is now: {kept}")
        events = [replace(event, action=len(self.moves)) for event in events]
        return PlayedAction(number, words, played_in, decision, events, notes=notes)

    def to_content(self) -> dict[str, Any]:
        content = {k: v for k, v in self.document.content.items() if folded(k) != "last_auction"}
        content[self.key] = edited_actions(content.get(self.key), self.stored_moves, self.moves)
        return content | ({"last_auction": self.last_auction} if self.last_auction else {})


def _read_moves(value: object, faults: Faults) -> list[str]:
    """A list, or one text with a move on each line. A move may have its number in front."""
    if isinstance(value, str):
        value = actions_in(value)
    moves = []
    for number, move in enumerate(listed(value, MAX_MOVES), 1):
        with faults.at(ActionNumber(number, "move")):
            moves.append(re.sub(r"^[0-9]+[.):]\s*", "", text(move)))
    return moves


def _first_state(top: dict[str, Any], faults: Faults) -> ChicagoExpress:
    listing = read_players(top.get("players"), NAME, MAX_PLAYERS, faults)
    holdings = dict(zip(trimmed(list(listing)), listing.values(), strict=True))
    names = list(holdings)
    with faults.at("seats"):
        if names and "seats" in top:
            names = _seated(names, top["seats"])
    setup = _SETUP.read(top.get, len(names) or 2, faults)
    if not names:
        raise InputError(*faults.found)
    game = ChicagoExpress(setup, names)
    if any(table is not None for table in holdings.values()):
        read_state(game, top, holdings, faults)
    elif given := [key for key in STATE_KEYS if key in top]:
        cause = f"`{given[0]}` makes this a state, so give each player's cash and shares"
        faults.add("players", f"{cause}, as in Ann = {{ cash = 12, shares = {{ PRR = 1 }} }}")
    return game


def _seated(names: Sequence[str], seats: object) -> list[str]:
    order = []
    with contextlib.suppress(InputError):
        order = [find_seat(word, names) for word in listed(seats, MAX_PLAYERS)]
    if sorted(order) != list(range(len(names))):
        raise InputError(f"must name each player once: {', '.join(names)}")
    return [names[seat] for seat in order]


def without_last_move(document: Document) -> dict[str, Any]:
    recording = ChicagoExpressRecording(document)
    if not recording.moves:
        raise InputError(document.fault("moves", "there is no move to take back"))
    recording.moves[-1:] = _last_bidding(recording)[:-1]
    return recording.to_content()


def _last_bidding(recording: ChicagoExpressRecording) -> list[str]:
    """The bids behind the last move, unless the file was edited and they no longer give it."""
    try:
        bidding = [text(move) for move in listed(recording.top.get("last_auction", []), MAX_MOVES)]
        for index in range(len(recording.moves) - 1):
            recording.play(index)
        kept = [recording.game.play(move)[1] for move in bidding]
    except InputError:
        return []
    return bidding if kept == [None] * (len(kept) - 1) + recording.moves[-1:] else []
