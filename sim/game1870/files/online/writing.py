"""Moves written as actions of 18xx.games, with its ids, so that its own engine replays them."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.errors import InputError
from sim.game1870 import moves as move
from sim.game1870 import state as states
from sim.game1870.components import (
    BRIDGE,
    CATTLE,
    COLUMNS,
    CORPORATIONS,
    DIESEL,
    HEXES,
    NONE,
    PORT,
    PRIVATES,
    TILES,
    TRAINS,
)
from sim.game1870.files.online.download import OnlineAction
from sim.game1870.files.online.ids import PRESIDENTS, TREASURY, OnlineIds
from sim.game1870.files.online.translating import CHOICES, DIVIDENDS
from sim.game1870.files.state_file.writing import GAME_VERSION
from sim.game1870.game import Game1870
from sim.game1870.map.chosen_routes import PlayedRoute
from sim.game1870.map.pricing import PricedRun
from sim.game1870.moves import Move, rotation_of, tile_of
from sim.game1870.notation.actions import offered_move
from sim.game1870.rules import engine
from sim.game1870.rules.operating.trains import trade_in_price
from sim.game1870.rules.stock.market import par_cell
from sim.game1870.rules.stock.redemption import reissue_par

FIRST_PLAYER_ID = 101
_BY_PRIVATE = {
    move.BRIDGE_LAY: BRIDGE,
    move.PLACE_CATTLE: CATTLE,
    move.PLACE_PORT: PORT,
    move.CLOSE_PORT: PORT,
}
_BARE = {move.RUN: "run_routes", move.PASS: "pass", move.BANKRUPT: "bankrupt"}
_END_REASONS = {
    states.BANK_ENDING: "bank",
    states.BANKRUPT_ENDING: "bankrupt",
    states.PRICE_ENDING: "stock_market",
}


class OnlineWriter:
    """Keeps the record of legal moves, which it makes with `play` on a game at its start."""

    def __init__(
        self, game: Game1870, play: Callable[[Move, Sequence[PlayedRoute] | None], PricedRun | None]
    ) -> None:
        self.game, self.ids, self._play = game, OnlineIds(game.board), play
        self.actions: list[OnlineAction] = []
        self._sold: dict[int, list[int]] = {}  # each stock's last block, which a protection repeats
        self._connecting: list[str] = []  # the last check's list, as it stands in the record

    def play(self, chosen: Move, routes: Sequence[PlayedRoute] | None) -> None:
        game, state = self.game, self.game.state
        if chosen.kind == move.CHECK:
            self._check_connections(chosen)
            return
        if chosen.kind == move.REFUSE or _is_offer(game, chosen):
            self._play(chosen, None)
            return
        dealt = offered_move(state) if chosen.kind == move.ACCEPT else chosen
        # Of the deals, only those of a stock round name a player, who is the one in turn.
        seat = state.seat if state.offer.to else engine.acting_seat(game.board, state)
        buyer = engine.deciding_corporation(state)
        if dealt.kind == move.PROTECT:
            dealt = Move(move.PROTECT, state.sales[0].corporation, state.sales[0].shares)
        entity, ids = self._entity(dealt, seat), self._ids(dealt, seat, buyer)
        kind, fields = (_BARE[dealt.kind], {}) if dealt.kind in _BARE else self._fields(dealt, ids)
        waiting = _connecting(state)
        run = self._play(chosen, routes)
        if run and run.revenue and not run.routes:
            raise InputError(f"18xx.games needs routes, and none found earn ${run.revenue}")
        self.ids.record(dealt, seat, buyer, ids, state)
        for blocked in set(waiting[1:]) - set(_connecting(state)) if waiting else ():
            self._connecting.remove(blocked)
        if run:
            fields = {"routes": self._routes(run, buyer)}
        elif dealt.kind == move.SELL:
            self._sold[dealt.what] = ids
        self.actions.append({"type": kind, **entity, "id": len(self.actions) + 1, **fields})

    def _check_connections(self, chosen: Move) -> None:
        state = self.game.state
        corporation = engine.deciding_corporation(state)
        self._play(chosen, None)
        self.ids.record(chosen, NONE, corporation, [], state)
        self._connecting = _connecting(state)
        action = {"type": "destination_connection", **_corporation_entity(corporation)}
        action["corporations"] = self._connecting
        self.actions[-1].setdefault("auto_actions", []).append(action)

    def content(self) -> dict[str, Any]:
        game = self.game
        ids = range(FIRST_PLAYER_ID, FIRST_PLAYER_ID + len(game.players))
        content = {
            "format_version": GAME_VERSION,
            "id": 1,
            "title": game.setup.title,
            "description": "",
            "players": [{"id": n, "name": name} for n, name in zip(ids, game.players, strict=True)],
            "settings": {"seed": 1, "optional_rules": list(game.setup.options)},
            "status": "active",
            "result": {},
        }
        if game.is_over:
            content["status"] = "finished"
            content["result"] = dict(zip(map(str, ids), game.worths(), strict=True))
            content["game_end_reason"] = _END_REASONS.get(game.state.ending, "manually_ended")
        actions = list(self.actions)
        if game.state.ending == states.STALLED_ENDING:
            ender = {"entity": FIRST_PLAYER_ID, "entity_type": "player"}
            actions.append({"type": "end_game", **ender, "id": len(actions) + 1})
        return content | {"actions": actions}

    def _entity(self, chosen: Move, seat: int) -> OnlineAction:
        state = self.game.state
        if chosen.kind in _BY_PRIVATE:
            return {"entity": PRIVATES[_BY_PRIVATE[chosen.kind]], "entity_type": "company"}
        protecting = states.current_step(state) == states.PROTECTION_STEP
        if chosen.kind in (move.REDEEM, move.REISSUE):
            corporation = chosen.what
        elif chosen.kind == move.DISCARD:
            corporation = chosen.which
        elif state.round != states.OPERATING_ROUND or protecting or chosen.kind == move.SELL:
            return {"entity": FIRST_PLAYER_ID + seat, "entity_type": "player"}
        else:
            corporation = engine.deciding_corporation(state)
        return _corporation_entity(corporation)

    def _ids(self, chosen: Move, seat: int, buyer: int) -> list[int]:
        """As `OnlineIds.record` takes them: the oldest of whatever changes hands."""
        kind, what, which, _ = chosen
        certificates, trains = self.ids.certificates, self.ids.trains
        match kind:
            case move.BUY | move.REDEEM:
                return [n for n in certificates[what][which] if n != PRESIDENTS][:1]
            case move.SELL:
                held = certificates[what][seat]
                return sorted(held, key=lambda number: number == PRESIDENTS)[:which]
            case move.PROTECT:
                return self._sold[what]
            case move.REISSUE:
                return list(certificates[what][TREASURY])
            case move.LAY | move.BRIDGE_LAY:
                return [self.ids.free_copy(tile_of(which))]
            case move.BUY_TRAIN | move.DISCARD:
                return trains[what][which][:1]
            case move.TRADE_IN:
                return [trains[DIESEL][which][0], trains[what][buyer][0]]
        return []

    def _fields(self, chosen: Move, ids: list[int]) -> tuple[str, OnlineAction]:
        board, state = self.game.board, self.game.state
        kind, what, which, price = chosen
        match kind:
            case move.BID | move.BUY_PRIVATE:
                verb = "bid" if kind == move.BID else "buy_company"
                return verb, {"company": PRIVATES[what], "price": price}
            case move.PAR:
                row, column = divmod(par_cell(board, price), COLUMNS)
                cell = f"{price},{row},{column}"
                return "par", {"corporation": CORPORATIONS[what], "share_price": cell}
            case move.BUY | move.REDEEM:
                return "buy_shares", _block(what, ids, 1)
            case move.PROTECT | move.SELL:
                return "sell_shares" if kind == move.SELL else "buy_shares", _block(
                    what, ids, which
                )
            case move.REISSUE:
                par = reissue_par(board, state, what)
                return "sell_shares", _block(what, ids, len(ids)) | {"share_price": par}
            case move.LAY | move.BRIDGE_LAY:
                tile = f"{TILES[tile_of(which)]}-{ids[0]}"
                return "lay_tile", {
                    "hex": HEXES[what],
                    "tile": tile,
                    "rotation": rotation_of(which),
                }
            case move.STATION:
                laid = self.ids.tiles.get(what)
                tile = f"{TILES[laid[0]]}-{laid[1]}" if laid else f"{HEXES[what]}-0"
                slot = state.layout.stations[what].bit_count()
                return "place_token", {"city": f"{tile}-0", "slot": slot}
            case move.PLACE_CATTLE | move.PLACE_PORT | move.CLOSE_PORT:
                hex_index = state.layout.port_hex if kind == move.CLOSE_PORT else what
                return "assign", {"target": HEXES[hex_index], "target_type": "hex"}
            case move.DIVIDEND:
                return "dividend", {"kind": DIVIDENDS[what]}
            case move.BUY_TRAIN:
                return "buy_train", {"train": _train(what, ids[0]), "price": price}
            case move.TRADE_IN:
                bought = {"train": _train(DIESEL, ids[0]), "price": trade_in_price(board)}
                return "buy_train", bought | {"exchange": _train(what, ids[1])}
            case move.DISCARD:
                return "discard_train", {"train": _train(what, ids[0])}
            case move.DESTINATION:
                return "choose", {"choice": CHOICES[what]}
        raise AssertionError(chosen)

    def _routes(self, run: PricedRun, corporation: int) -> list[OnlineAction]:
        """With no `revenue`, which 18xx.games would trust without checking the route."""
        idle = [list(holders[corporation]) for holders in self.ids.trains]
        return [
            {
                "train": f"{route.train}-{idle[TRAINS.index(route.train)].pop(0)}",
                "connections": route.connections,
                "hexes": [stop.hex for stop in route.stops],
                "nodes": route.nodes,
            }
            for route in run.routes
        ]


def _corporation_entity(corporation: int) -> OnlineAction:
    return {"entity": CORPORATIONS[corporation], "entity_type": "corporation"}


def _is_offer(game: Game1870, chosen: Move) -> bool:
    return engine.consenting_seat(game.board, game.state, *chosen[:3]) != NONE


def _connecting(state: states.State) -> list[str]:
    return [CORPORATIONS[state.connecting[index]] for index in range(state.connecting_count)]


def _block(corporation: int, numbers: list[int], tenths: int) -> OnlineAction:
    shares = [f"{CORPORATIONS[corporation]}_{number}" for number in numbers]
    return {"shares": shares, "percent": 10 * tenths}


def _train(kind: int, copy: int) -> str:
    return f"{TRAINS[kind]}-{copy}"
