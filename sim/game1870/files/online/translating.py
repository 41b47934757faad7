"""One of the site's actions as a move, with every field checked."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.errors import IllegalAction, quoted, unknown
from sim.game1870 import moves as move
from sim.game1870.components import CORPORATIONS, DIESEL, HEXES, PRIVATES, TILES, TRAINS
from sim.game1870.files.online.download import OnlineAction, number_or_none
from sim.game1870.files.online.ids import PRESIDENTS, TREASURY, OnlineIds
from sim.game1870.map.chosen_routes import PlayedRoute
from sim.game1870.moves import IPO, POOL, Move, turned_tile
from sim.game1870.rules import reasons
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.state import PROTECTION_STEP, State, current_step

DIVIDENDS = ["payout", "half", "withhold"]
CHOICES = ["Map", "Charter"]
_MAX_PRICE = 10**9


class Translated(NamedTuple):
    move: Move
    ids: Sequence[int] = ()  # as `OnlineIds.record` takes them
    routes: list[PlayedRoute] | None = None


def index_of(what: str, name: object, names: Sequence[str]) -> int:
    if name not in names:
        raise IllegalAction(unknown(what, name, names))
    return names.index(name)


def _field(action: OnlineAction, key: str, kind: type) -> Any:
    value = action.get(key)
    read = number_or_none(value, _MAX_PRICE) if kind is int else value
    if type(read) is not kind:
        raise IllegalAction(f"{key} is {'missing' if value is None else f'wrong: {quoted(value)}'}")
    return read


def _copy(what: str, text: object, names: Sequence[str], mark: str = "-") -> tuple[int, int]:
    if not (found := re.fullmatch(rf"(.+){mark}([0-9]{{1,3}})", str(text))):
        raise IllegalAction(f"{quoted(text)} is no id of a {what}")
    return index_of(what, found[1], names), int(found[2])


def translate(action: OnlineAction, state: State, ids: OnlineIds, seat: int) -> Translated:
    """`seat` is the player who must act. Raises IllegalAction."""
    match action.get("type"):
        case "pass":
            return Translated(Move(move.PASS))
        case "bankrupt":
            return Translated(Move(move.BANKRUPT))
        case "bid" | "buy_company" as verb:
            private = index_of("private", action.get("company"), PRIVATES)
            kind = move.BID if verb == "bid" else move.BUY_PRIVATE
            return Translated(Move(kind, private, price=_field(action, "price", int)))
        case "par":
            corporation = index_of("corporation", action.get("corporation"), CORPORATIONS)
            if not (par := re.match("[0-9]{1,4},", _field(action, "share_price", str))):
                raise IllegalAction('share_price is not "price,row,column"')
            return Translated(Move(move.PAR, corporation, price=int(par[0][:-1])))
        case "buy_shares":
            return _purchase(action, state, ids)
        case "sell_shares":
            return _sale(action, ids, seat)
        case "lay_tile":
            return _lay(action)
        case "place_token":
            return Translated(Move(move.STATION, _city(action, ids)))
        case "run_routes":
            return Translated(Move(move.RUN), routes=_routes(action, state, ids))
        case "dividend":
            return Translated(
                Move(move.DIVIDEND, index_of("dividend", action.get("kind"), DIVIDENDS))
            )
        case "buy_train" | "discard_train":
            return _train(action, state, ids)
        case "assign":
            return Translated(_assignment(action, state))
        case "destination_connection":
            named = {
                index_of("corporation", c, CORPORATIONS)
                for c in _field(action, "corporations", list)
            }
            return Translated(Move(move.CHECK, sum(1 << corporation for corporation in named)))
        case "choose":
            return Translated(
                Move(move.DESTINATION, index_of("choice", action.get("choice"), CHOICES))
            )
    raise IllegalAction(f"1870 has no action of the type {quoted(action.get('type'))}")


def _certificates(action: OnlineAction) -> tuple[int, list[int], int]:
    """The corporation, the certificates' numbers and the tenths that change hands."""
    named = [_copy("share", text, CORPORATIONS, "_") for text in _field(action, "shares", list)]
    numbers = [number for _, number in named]
    if len({corporation for corporation, _ in named}) != 1:
        raise IllegalAction("shares must name certificates of one corporation")
    if max(numbers) > 8 or len(set(numbers)) < len(numbers):
        raise IllegalAction("a corporation's certificates are numbered 0 to 8, each once")
    whole = len(numbers) + (PRESIDENTS in numbers)
    percent = 10 * whole if action.get("percent") is None else _field(action, "percent", int)
    if percent not in (10 * whole, 10 * len(numbers)):
        raise IllegalAction(f"those certificates do not make {percent}%")
    return named[0][0], numbers, percent // 10


def _purchase(action: OnlineAction, state: State, ids: OnlineIds) -> Translated:
    corporation, numbers, tenths = _certificates(action)
    if current_step(state) == PROTECTION_STEP:
        if (corporation, tenths) != (state.sales[0].corporation, state.sales[0].shares):
            raise IllegalAction("a protection buys the whole block that was sold")
        return Translated(Move(move.PROTECT), numbers)
    if tenths != 1 or PRESIDENTS in numbers:
        raise IllegalAction("a purchase or redemption is of one 10% share")
    holder = ids.certificate_holder(corporation, numbers[0])
    if action.get("entity_type") == "corporation":
        if action.get("entity") != CORPORATIONS[corporation] or holder in (IPO, TREASURY):
            raise IllegalAction("a corporation redeems its own share, from the pool or a player")
        return Translated(Move(move.REDEEM, corporation, holder), numbers)
    if holder not in (IPO, POOL):
        raise IllegalAction("a player buys from the initial offering or the pool")
    return Translated(Move(move.BUY, corporation, holder), numbers)


def _sale(action: OnlineAction, ids: OnlineIds, seat: int) -> Translated:
    corporation, numbers, tenths = _certificates(action)
    held = ids.certificates[corporation]
    if action.get("entity_type") == "corporation":
        if action.get("entity") != CORPORATIONS[corporation] or set(numbers) != set(held[TREASURY]):
            raise IllegalAction("a corporation reissues all its own redeemed shares at once")
        return Translated(Move(move.REISSUE, corporation))
    if not set(numbers) <= set(held[seat]):
        raise IllegalAction("the player does not hold those certificates")
    return Translated(Move(move.SELL, corporation, tenths), numbers)


def _lay(action: OnlineAction) -> Translated:
    hex_index = index_of("hex", action.get("hex"), HEXES)
    tile, copy = _copy("tile", action.get("tile"), TILES)
    if (rotation := _field(action, "rotation", int)) > 5:
        raise IllegalAction(f"a rotation is 0 to 5, not {rotation}")
    by_private = action.get("entity_type") == "company"
    if by_private and action.get("entity") != "MRBC":
        raise IllegalAction("the bridge is the only private that lays a tile")
    return Translated(
        Move(move.BRIDGE_LAY if by_private else move.LAY, hex_index, turned_tile(tile, rotation)),
        [copy],
    )


def _city(action: OnlineAction, ids: OnlineIds) -> int:
    city = _field(action, "city", str)
    if (name := city.partition("-")[0]) in HEXES:
        return HEXES.index(name)
    tile = _copy("tile", city.rpartition("-")[0], TILES)
    for hex_index, laid in ids.tiles.items():
        if laid == tile:
            return hex_index
    raise IllegalAction(f"the city {quoted(city)} is not on the map")


def _routes(action: OnlineAction, state: State, ids: OnlineIds) -> list[PlayedRoute]:
    routes, seen = [], set()
    for route in _field(action, "routes", list):
        if not isinstance(route, dict):
            raise IllegalAction("each route needs a train and connections")
        kind, copy = train = _copy("train", route.get("train"), TRAINS)
        if train in seen or ids.train_holder(kind, copy) != deciding_corporation(state):
            raise IllegalAction(f"the corporation has no train {route['train']} left to run")
        seen.add(train)
        connections = _field(route, "connections", list)
        for hexes in connections:
            if not isinstance(hexes, list) or not all(isinstance(name, str) for name in hexes):
                raise IllegalAction("each of a route's connections is a list of hexes")
        routes.append(PlayedRoute(TRAINS[kind], connections))
    return routes


def _train(action: OnlineAction, state: State, ids: OnlineIds) -> Translated:
    kind, copy = _copy("train", action.get("train"), TRAINS)
    holder = ids.train_holder(kind, copy)
    if holder is None:
        raise IllegalAction(reasons.SENTENCES[reasons.NO_SUCH_TRAIN])
    if action["type"] == "discard_train":
        if holder < 0 or CORPORATIONS[holder] != action.get("entity"):
            raise IllegalAction("a corporation discards one of its own trains")
        return Translated(Move(move.DISCARD, kind, holder), [copy])
    price = _field(action, "price", int)
    if not action.get("exchange"):
        return Translated(Move(move.BUY_TRAIN, kind, holder, price), [copy])
    given, given_copy = _copy("train", action["exchange"], TRAINS)
    owner = ids.train_holder(given, given_copy)
    if kind != DIESEL or holder >= 0 or owner != deciding_corporation(state):
        raise IllegalAction(reasons.SENTENCES[reasons.NO_TRADE_IN])
    return Translated(Move(move.TRADE_IN, given, holder), [copy, given_copy])


def _assignment(action: OnlineAction, state: State) -> Move:
    hex_index = index_of("hex", action.get("target"), HEXES)
    if index_of("private with a token", action.get("entity"), ["SCC", "GSC"]) == 0:
        return Move(move.PLACE_CATTLE, hex_index)
    return (
        Move(move.CLOSE_PORT)
        if hex_index == state.layout.port_hex
        else Move(move.PLACE_PORT, hex_index)
    )
