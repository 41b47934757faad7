"""Moves in the words that users read and type."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.errors import InputError, quoted, unknown
from sim.files.players import find_seat, folded, seat_words
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import CORPORATIONS, HEXES, PRIVATES, TILES, TRAINS
from sim.game1870.map.chosen_routes import PlayedRoute
from sim.game1870.map.pricing import PricedRun
from sim.game1870.moves import (
    BANK,
    IPO,
    POOL,
    Move,
    is_bank_or_pool,
    rotation_of,
    tile_of,
    turned_tile,
)
from sim.game1870.notation.names import (
    corporation_number,
    hex_number,
    hex_numbers,
    private_number,
    train_number,
)
from sim.game1870.notation.tiles import read_lay
from sim.game1870.rules.auction import lowest_bid
from sim.game1870.rules.operating.trains import discarding, on_sale
from sim.game1870.state import AUCTION_ROUND, State

MAX_LENGTH = 2000
_BARE = {
    "pass": Move(move.PASS),
    "protect": Move(move.PROTECT),
    "close port": Move(move.CLOSE_PORT),
    "payout": Move(move.DIVIDEND, move.PAYOUT),
    "half": Move(move.DIVIDEND, move.HALF),
    "withhold": Move(move.DIVIDEND, move.WITHHOLD),
    "bankrupt": Move(move.BANKRUPT),
    "token on map": Move(move.DESTINATION, move.ON_MAP),
    "token on charter": Move(move.DESTINATION, move.ON_CHARTER),
    "accept": Move(move.ACCEPT),
    "refuse": Move(move.REFUSE),
    "run": Move(move.RUN, price=move.BEST),
}
_SYNONYMS = {
    "done": "pass",
    "skip": "pass",
    "pay": "payout",
    "pay out": "payout",
    "pay half": "half",
    "map": "token on map",
    "charter": "token on charter",
    "run best": "run",
}
_WORDS = {chosen: word for word, chosen in _BARE.items()}
_ON_HEX = {move.STATION: "station", move.PLACE_CATTLE: "cattle", move.PLACE_PORT: "port"}
_WITH_NEW = " with NEW"
_DOLLARS = r"(?:for |at )?\$?(-?[0-9]{1,9})"
_SELLER_AND_PRICE = rf"(?: (?:from )?([a-z].*?))??(?: {_DOLLARS})?"


def has_free_price(chosen: Move) -> bool:
    """Whether the move's last word is a price that the player names."""
    if chosen.kind == move.BUY_TRAIN:
        return not is_bank_or_pool(chosen.which)
    return chosen.kind in (move.BID, move.BUY_PRIVATE)


def offered_move(state: State) -> Move:
    return Move(state.offer.kind, state.offer.what, state.offer.which, state.offer.price)


def spell(chosen: Move, players: Sequence[str]) -> str:
    kind, what, which, price = chosen
    if chosen in _WORDS:
        return _WORDS[chosen]
    if kind in _ON_HEX:
        return f"{_ON_HEX[kind]} {HEXES[what]}{_WITH_NEW * (which == move.WITH_NEW)}"
    match kind:
        case move.CLOSE_PORT:
            return f"close port{_WITH_NEW}"
        case move.BID:
            return f"bid {PRIVATES[what]} {price}"
        case move.BUY_PRIVATE:
            return f"buy private {PRIVATES[what]} {price}"
        case move.PAR:
            return f"par {CORPORATIONS[what]} {price}"
        case move.BUY:
            return f"buy {CORPORATIONS[what]} from {'ipo' if which == IPO else 'pool'}"
        case move.SELL:
            return f"sell {CORPORATIONS[what]} {which}"
        case move.REDEEM:
            return f"redeem {CORPORATIONS[what]} from {_holder(which, players)}"
        case move.REISSUE:
            return f"reissue {CORPORATIONS[what]}"
        case move.LAY | move.BRIDGE_LAY:
            verb = "lay" if kind == move.LAY else "bridge"
            return f"{verb} {HEXES[what]}={TILES[tile_of(which)]}/{rotation_of(which)}"
        case move.RUN:
            return f"run {price}"
        case move.BUY_TRAIN if not is_bank_or_pool(which):
            return f"buy train {TRAINS[what]} from {CORPORATIONS[which]} {price}"
        case move.BUY_TRAIN:
            return f"buy train {TRAINS[what]}{' from pool' * (which == POOL)}"
        case move.TRADE_IN:
            return f"trade {TRAINS[what]} for D{' from pool' * (which == POOL)}"
        case move.DISCARD:
            return f"discard {TRAINS[what]} from {CORPORATIONS[which]}"
    return "check connections"


def spell_closed_port(placing: str) -> str:
    """From the words that place it."""
    place, ending, _ = placing.partition(_WITH_NEW)
    return f"{place} closed{ending}"


def spell_run(run: PricedRun) -> str:
    routes = [f"{r.train}:{'-'.join(stop.hex for stop in r.stops)}" for r in run.routes]
    return f"run {' '.join(routes) or run.revenue}"


def _holder(source: int, players: Sequence[str]) -> str:
    if source == POOL:
        return "pool"
    name = seat_words(source, players)
    return f"seat {source + 1}" if _is_pool(folded(name), False) else name


def _source(word: str, players: Sequence[str]) -> int:
    """Records call the pool "pool", so a player of just that name goes by his seat."""
    if word == "pool" or (word not in players and _is_pool(folded(word), False)):
        return POOL
    return find_seat(word, players)


class Typed(NamedTuple):
    """A typed action: its moves in order and, for a run, the routes named."""

    moves: Sequence[Move]
    routes: Sequence[PlayedRoute] | None = None


class _Reader:
    def __init__(self, board: Board, state: State, players: Sequence[str], typed: str) -> None:
        self.board, self.state, self.players, self.typed = board, state, players, typed

    def bid(self, name: str, price: str | None) -> Move:
        private = private_number(name)
        lowest = lowest_bid(self.board, self.state, private)
        return Move(move.BID, private, price=int(price) if price else lowest)

    def private(self, name: str, price: str) -> Move:
        if self.state.round == AUCTION_ROUND:
            return self.bid(name, price)
        return Move(move.BUY_PRIVATE, private_number(name), price=int(price))

    def par(self, name: str, price: str) -> Move:
        return Move(move.PAR, corporation_number(name), price=int(price))

    def share(self, name: str, source: str | None) -> Move:
        if self.state.round == AUCTION_ROUND and not source:
            return self.bid(name, None)
        corporation = corporation_number(name)
        railway = self.state.corporations[corporation]
        if not source and railway.ipo and railway.pool:
            raise InputError('say which share: "from ipo" or "from pool"')
        return Move(move.BUY, corporation, POOL if _is_pool(source, railway.pool) else IPO)

    def sell(self, name: str, count: str | None, percent: str | None) -> Move:
        if percent and int(count or 0) % 10:
            raise InputError("shares are sold in steps of 10%")
        return Move(move.SELL, corporation_number(name), int(count or 1) // (10 if percent else 1))

    def sell_count_first(self, count: str, percent: str | None, name: str) -> Move:
        return self.sell(name, count, percent)

    def redeem(self, name: str, holder: str | None) -> Move:
        # Case and spacing can tell two players apart, so the name is taken as it was typed.
        word = re.split(r"(?i)\sfrom\s", self.typed, maxsplit=1)[-1].strip() if holder else "pool"
        return Move(move.REDEEM, corporation_number(name), _source(word, self.players))

    def reissue(self, name: str) -> Move:
        return Move(move.REISSUE, corporation_number(name))

    def lay(self, verb: str, lay: str) -> Move:
        hex_index, tile, rotation = read_lay(self.board, lay, self.state.layout)
        kind = move.BRIDGE_LAY if verb == "bridge" else move.LAY
        return Move(kind, hex_index, turned_tile(tile, rotation))

    def port(self, name: str, how: str | None, with_new: str | None) -> Typed:
        which = move.WITH_NEW if with_new else 0
        placed = Move(move.PLACE_PORT, hex_number(name), which)
        return Typed([placed, Move(move.CLOSE_PORT, 0, which)] if how == "closed" else [placed])

    def close_new_port(self) -> Move:
        return Move(move.CLOSE_PORT, 0, move.WITH_NEW)

    def cattle(self, name: str, with_new: str | None) -> Move:
        return Move(move.PLACE_CATTLE, hex_number(name), move.WITH_NEW if with_new else 0)

    def station(self, name: str) -> Move:
        return Move(move.STATION, hex_number(name))

    def revenue(self, dollars: str) -> Move:
        if int(dollars) < 0:
            raise InputError("a run earns $0 or more")
        return Move(move.RUN, price=int(dollars))

    def routes(self, listed: str) -> Typed:
        parts = re.split(r"(\w+) ?:", listed)
        routes = [
            PlayedRoute(TRAINS[train_number(train)], stops=[HEXES[p] for p in hex_numbers(stops)])
            for train, stops in zip(parts[1::2], parts[2::2], strict=True)
        ]
        return Typed([Move(move.RUN)], routes)

    def train(self, name: str, seller: str | None, price: str | None) -> Move:
        kind = train_number(name)
        if seller and seller not in ("bank", "pool", "market"):
            if not price:
                raise InputError("a train from another corporation needs a price")
            return Move(move.BUY_TRAIN, kind, corporation_number(seller), int(price))
        only_in_pool = self.state.pool_trains[kind] and not on_sale(self.state, kind, BANK)
        source = POOL if _is_pool(seller, only_in_pool) else BANK
        return Move(move.BUY_TRAIN, kind, source, int(price or self.board.trains[kind].price))

    def trade(self, name: str, source: str | None) -> Move:
        return Move(move.TRADE_IN, train_number(name), POOL if _is_pool(source, False) else BANK)

    def discard(self, name: str, owner: str | None) -> Move:
        asked = max(0, discarding(self.state))
        return Move(move.DISCARD, train_number(name), corporation_number(owner) if owner else asked)


def _is_pool(word: str | None, otherwise: int) -> bool:
    return word in ("pool", "market") if word else bool(otherwise)


_FORMS: list[tuple[str, Callable[..., Move | Typed]]] = [
    (rf"bid (?:on )?(.+?)(?: {_DOLLARS})?", _Reader.bid),
    (rf"(?:par|start) (.+?) {_DOLLARS}", _Reader.par),
    (rf"(?:buy train|train) (\S+){_SELLER_AND_PRICE}", _Reader.train),
    (rf"buy (?:a )?([0-9]+|d)(?:[ -]?train)?{_SELLER_AND_PRICE}", _Reader.train),
    (rf"buy (?:private )?(.+?) {_DOLLARS}", _Reader.private),
    (r"buy (?!private )(.+?)(?: (?:from )?(ipo|pool|market))?", _Reader.share),
    (r"sell ([0-9]{1,3})(%)? (.+)", _Reader.sell_count_first),
    (r"sell (.+?)(?: (-?[0-9]{1,3})(%)?)?", _Reader.sell),
    (r"redeem (.+?)(?: from (.+))?", _Reader.redeem),
    (r"reissue (.+)", _Reader.reissue),
    (r"(lay|upgrade|bridge) (.+)", _Reader.lay),
    (r"port (.+?)(?: (open|closed))?( with new)?", _Reader.port),
    (r"close port with new", _Reader.close_new_port),
    (r"cattle (.+?)( with new)?", _Reader.cattle),
    (r"(?:station|token) (.+)", _Reader.station),
    (rf"run {_DOLLARS}", _Reader.revenue),
    (r"run (\w+ ?:.*)", _Reader.routes),
    (r"trade (?:in )?(\S+)(?: for (?:d|diesel))?(?: from (bank|pool))?", _Reader.trade),
    (r"discard (\S+)(?: (?:from )?(.+))?", _Reader.discard),
]
_EXAMPLES = {
    "bid": "bid MKT 165",
    "par": "par ATSF 76",
    "buy": "buy ATSF from ipo, buy private SCC 100 or buy train 4 from MP 150",
    "sell": "sell ATSF 2",
    "redeem": "redeem ATSF from pool",
    "reissue": "reissue ATSF",
    "lay": "lay B11=57/2",
    "bridge": "bridge C18=5/0",
    "station": "station B11",
    "cattle": "cattle B11",
    "port": "port H17",
    "run": "run, run 230 or run 3:B11-B9-A2",
    "trade": "trade 5 for D",
    "discard": "discard 3",
}


def read_words(text: str, board: Board, state: State, players: Sequence[str]) -> Typed:
    """Raises InputError where the words name no move; whether it is legal is not checked."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"an action has at most {MAX_LENGTH} characters")
    reader, text = _Reader(board, state, players, text), " ".join(text.casefold().split())
    if (bare := _SYNONYMS.get(text, text)) in _BARE:
        return Typed([_BARE[bare]])
    for form, read in _FORMS:
        if found := re.fullmatch(form, text):
            result = read(reader, *found.groups())
            return result if isinstance(result, Typed) else Typed([result])
    verb = text.partition(" ")[0]
    if verb in _EXAMPLES:
        raise InputError(f"cannot read {quoted(text)}; write it like {_EXAMPLES[verb]}")
    raise InputError(unknown("action", verb, [*_EXAMPLES, *_BARE]))
