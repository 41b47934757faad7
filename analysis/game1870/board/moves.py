"""The legal moves of 1870 as buttons, and as taps on the map."""

import re
from collections.abc import Iterator

from analysis.board.widgets import Block, Button, Buttons, Text, action_button
from analysis.game1870.board.map_pieces import tile_picture
from analysis.game1870.board.runs import dividend_table
from analysis.game1870.drawing.board_map import CORPORATION_COLORS
from sim.game import Action
from sim.game1870 import moves as move
from sim.game1870.components import COLORS, CORPORATIONS, DATA, HEXES, PRIVATES, TILES
from sim.game1870.game import Game1870
from sim.game1870.moves import Move, is_bank_or_pool, rotation_of, tile_of
from sim.game1870.notation.names import hex_label
from sim.game1870.rules.auction import is_purchase
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.rules.operating.stations import station_cost
from sim.game1870.rules.operating.track import lay_cost
from sim.game1870.rules.operating.trains import trade_in_price
from sim.game1870.rules.stock.market import price
from sim.game1870.rules.stock.shares import share_cost
from sim.game1870.state import (
    CONNECTION_DIVIDEND_STEP,
    DIVIDEND_STEP,
    OPERATING_ROUND,
    current_step,
)

_LAYS = (move.LAY, move.BRIDGE_LAY)
_TOKENS = (move.STATION, move.PLACE_CATTLE, move.PLACE_PORT)
_OF_A_STOCK = (move.PAR, move.BUY, move.SELL, move.REDEEM, move.REISSUE)
_OF_A_PRIVATE = (move.BID, move.BUY_PRIVATE)
_OF_A_TRAIN = (move.BUY_TRAIN, move.TRADE_IN)
_KEYS = {"pass": "p", "run": "r"}


class Moves:
    def __init__(self, game: Game1870) -> None:
        self.game = game = game.settled()
        self.board, self.state = game.board, game.state
        moves = [chosen for chosen, _ in game.legal_moves()]
        self.legal = list(zip(moves, game.legal_actions(), strict=True))

    def _of(self, *kinds: int) -> list[tuple[Move, Action]]:
        return [(chosen, action) for chosen, action in self.legal if chosen.kind in kinds]

    def hexes(self) -> list[int]:
        return list(dict.fromkeys(chosen.what for chosen, _ in self._of(*_LAYS, move.STATION)))

    def blocks(self, best_revenue: int | None) -> Iterator[Block]:
        grouped = (*_LAYS, *_TOKENS, *_OF_A_STOCK, *_OF_A_PRIVATE, *_OF_A_TRAIN)
        notes = {} if best_revenue is None else {"run": f"the best, ${best_revenue}"}
        plain = [
            action_button(a, _label(a), key=_KEYS.get(a.words), note=notes.get(a.words))
            for chosen, a in self.legal
            if chosen.kind not in grouped
        ]
        yield Text(f"Cash. {self._purses()}", "note")
        yield from [Buttons(plain, style="even")] if plain else ()
        if (step := current_step(self.state)) in (DIVIDEND_STEP, CONNECTION_DIVIDEND_STEP):
            railway = self.state.corporations[deciding_corporation(self.state)]
            is_connection = step == CONNECTION_DIVIDEND_STEP
            revenue = self.state.connection_revenue if is_connection else railway.revenue
            yield dividend_table(self.board, revenue, is_connection)
        if lays := [HEXES[n] for n in sorted({chosen.what for chosen, _ in self._of(*_LAYS)})]:
            yield Text("Tap a ringed hex to lay a tile.", "note")
            yield Buttons([Button(name, hex=name, name=f"Tiles for {name}") for name in lays])
        yield from _listed([self._token(*each) for each in self._of(move.STATION)])
        trains = sorted(self._of(*_OF_A_TRAIN), key=lambda m: not is_bank_or_pool(m[0].which))
        yield from _listed([self._train(*each) for each in trains])
        yield from self._stocks()
        yield from _listed([self._private(*each) for each in self._of(*_OF_A_PRIVATE)])
        yield from _listed([self._token(*each) for each in self._of(*_TOKENS[1:])])

    def _purses(self) -> str:
        seat, state = self.game.acting or 0, self.state
        purse = f"{self.game.players[seat]}: ${state.players[seat].cash:,}"
        if state.round != OPERATING_ROUND:
            return purse
        number = deciding_corporation(state)
        return f"{CORPORATIONS[number]}: ${state.corporations[number].cash:,}. {purse}"

    def _stocks(self) -> Iterator[Block]:
        """Those on the market come before those still to start."""
        rows: dict[str, list[Button]] = {}
        for chosen, action in sorted(self._of(*_OF_A_STOCK), key=lambda m: m[0].kind == move.PAR):
            name = CORPORATIONS[chosen.what]
            label, note = _label(action).replace(f" {name}", "").replace("ipo", "IPO"), None
            if chosen.kind == move.PAR:
                label, note = str(chosen.price), "par"
            elif chosen.kind == move.BUY:
                note = f"${share_cost(self.board, self.state, chosen.what, chosen.which)}"
            elif chosen.kind == move.SELL:
                note = f"${chosen.which * price(self.board, self.state, chosen.what)}"
            looks = {"name": str(action), "note": note, "color": CORPORATION_COLORS[name]}
            rows.setdefault(name, []).append(action_button(action, label, **looks))
        yield from (Buttons(buttons, name) for name, buttons in rows.items())

    def _private(self, chosen: Move, action: Action) -> Button:
        is_bid = chosen.kind == move.BID and not is_purchase(self.board, self.state, chosen.what)
        verb = "Bid on" if is_bid else "Buy"
        name = DATA["privates"][PRIVATES[chosen.what]]["name"]
        return action_button(action, f"{verb} {name}", name=action.words)

    def _train(self, chosen: Move, action: Action) -> Button:
        cost = trade_in_price(self.board) if chosen.kind == move.TRADE_IN else chosen.price
        return action_button(action, _label(action), note=f"${cost:,}")

    def _token(self, chosen: Move, action: Action) -> Button:
        label = _label(action).replace(HEXES[chosen.what], f"in {hex_label(chosen.what)}")
        note = None
        if chosen.kind == move.STATION:
            note = f"${station_cost(self.board, self.state, deciding_corporation(self.state))}"
        return action_button(action, label, name=action.words, note=note)

    def on_hex(self, hex_index: int) -> Iterator[Block]:
        """Every legal rotation has a button of its own, since a tap plays it."""
        for kind in _LAYS:
            tiles = [
                action_button(
                    action,
                    TILES[tile := tile_of(chosen.which)],
                    name=action.words,
                    note=COLORS[self.board.tiles[tile].color],
                    picture=tile_picture(self.board, hex_index, tile, rotation_of(chosen.which)),
                )
                for chosen, action in self._of(kind)
                if chosen.what == hex_index
            ]
            if tiles:
                cost = lay_cost(self.board, self.state, hex_index, kind == move.BRIDGE_LAY)
                label = ("Lay" if kind == move.LAY else "Lay by the bridge") + f" for ${cost}"
                yield Buttons(tiles, label, "tiles")
        if tokens := [
            self._token(*each) for each in self._of(*_TOKENS) if each[0].what == hex_index
        ]:
            yield Buttons(tokens)


def _label(action: Action) -> str:
    words = re.sub(r"^(buy|discard)(?: train)? ([0-9]+|D)\b", r"\1 \2-train", action.words)
    return words[0].upper() + words[1:]


def _listed(buttons: list[Button]) -> list[Block]:
    return [Buttons(buttons, style="list")] if buttons else []
