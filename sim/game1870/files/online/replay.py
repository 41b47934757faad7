"""A download played through our own rules."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from sim.errors import ActionNumber, IllegalAction, quoted, unknown
from sim.events import Event
from sim.files.documents import Document
from sim.game import Decision, PlayedAction
from sim.game1870 import moves as move
from sim.game1870.components import CORPORATIONS, NONE, TILES
from sim.game1870.files.online.download import (
    OnlineAction,
    entity_key,
    number_or_none,
    read_download,
)
from sim.game1870.files.online.ids import PRESIDENTS, OnlineIds
from sim.game1870.files.online.translating import translate
from sim.game1870.files.stated_result import result_warnings
from sim.game1870.game import Game1870, PlayedRun
from sim.game1870.memory import MEMORY
from sim.game1870.moves import Move, tile_of
from sim.game1870.rules import engine, reasons
from sim.game1870.state import (
    AGREED_ENDING,
    CONNECTION_DIVIDEND_STEP,
    DESTINATION_STEP,
    GAME_OVER,
    OPERATING_ROUND,
    PROTECTION_STEP,
    State,
    current_step,
    end_game,
)

_ONCE_MORE_PLENTIFUL = (TILES.index("5"), TILES.index("6"))
_MAX_REVENUE = 100_000
_REVENUES_TOLD = 5
_ENTITY_TYPES = ("player", "corporation", "company")
_CHECK_WORDS = "destination connection"
_NOTES = {
    "message": "writes in the chat",
    "log": "leaves a note in the site's log",
    "end_game": "ends the game",
    "program_share_pass": "gives a standing order to pass",
    "program_buy_shares": "gives a standing order to buy shares",
    "program_disable": "withdraws a standing order",
}


class OnlineReplay:
    """The part of a recording that came from the site; typed actions may follow it."""

    def __init__(self, document: Document) -> None:
        self.document, self.download = document, read_download(document)
        self.game = Game1870(self.download.setup, self.download.players)
        self.numbers = [action["id"] for action in self.download.actions]
        self.ids = OnlineIds(self.game.board)
        self.warnings = self.download.warnings
        self._other_revenues = 0

    def play(self, index: int) -> str:
        with self._playing(index) as parts:
            own, *automatic = [self._play(part, index) for part in parts]
        return "; ".join([own, *(words for words in automatic if words != _CHECK_WORDS)])

    def logged(self, index: int) -> PlayedAction:
        """The site's automatic actions stand under their own players."""
        number, played_in = self.numbers[index], self.game.round
        said, events = list[tuple[Decision | None, str]](), list[Event]()
        with self._playing(index) as parts:
            for part in parts:
                actor, now = self._actor(part), self.game.round
                with self.game.logging(number) as brought:
                    words = self._play(part, index)
                if note := _note(part, actor, is_own=not said):
                    brought.insert(0, Event(number, now, "note", *note))
                events += [
                    replace(event, automatic=bool(said) and event.player is not None)
                    for event in brought
                    if event.kind != "offer"  # the site asks for nobody's consent
                ]
                said.append((actor, words))
        (decision, own), *rest = said
        automatic = [(actor, words) for actor, words in rest if actor and words != _CHECK_WORDS]
        return PlayedAction(number, own, played_in, decision, events, automatic)

    @contextlib.contextmanager
    def _playing(self, index: int) -> Iterator[Iterator[OnlineAction]]:
        """Gives the action, and then the automatic ones that it carries."""
        self.game.action_number = number = self.numbers[index]
        try:
            yield _parts(self.download.actions[index])
        except IllegalAction as error:
            raise IllegalAction(self.document.fault(ActionNumber(number), str(error))) from None
        if index == len(self.numbers) - 1:
            self.warnings += result_warnings(self.document, self.game, self.download.seats)

    def actor(self, index: int) -> Decision | None:
        return self._actor(self.download.actions[index])

    def _actor(self, action: OnlineAction) -> Decision | None:
        """The record's own word counts, since anyone may chat or leave a standing order."""
        game = self.game
        entity, decision = entity_key(action.get("entity")), game.decision
        if action.get("entity_type") == "corporation" and entity in CORPORATIONS:
            if (seat := game.state.corporations[CORPORATIONS.index(entity)].president) != NONE:
                return Decision(game.players[seat], decision.step if decision else "", entity)
        elif action.get("entity_type") != "company" and entity in self.download.seats:
            name = game.players[self.download.seats[entity]]
            is_play = not _is_aside(action)
            return decision if is_play and decision and decision.player == name else Decision(name)
        return None if _is_aside(action) else decision  # an onlooker may chat too

    def _play(self, action: OnlineAction, index: int) -> str:
        game, state, kind = self.game, self.game.state, str(action.get("type"))
        if _is_aside(action):
            return kind.replace("_", " ")
        if kind == "end_game":
            end_game(state, state.ending or AGREED_ENDING)
            return "end the game"
        if kind != "destination_connection":
            while game.awaits_check:
                game.play(Move(move.CHECK, move.EVERYONE))
        if state.round == GAME_OVER:
            raise IllegalAction(reasons.SENTENCES[reasons.GAME_IS_OVER])
        self._check_entity(action)
        seat, buyer = engine.acting_seat(game.board, state), engine.deciding_corporation(state)
        chosen, ids, routes = translate(action, state, self.ids, seat)
        lent = 0
        if self.download.is_old is not False:
            lent = self._lend_tile(chosen)
            self._allow_for_age(chosen, index)
        sale = state.sales[0]
        entry = Move(move.PROTECT, sale.corporation, sale.shares)
        # For a train, the site takes a lone president's certificate whole where half would do.
        lone = chosen.kind == move.SELL and list(ids) == [PRESIDENTS]
        excused = reasons.MORE_THAN_NEEDED if lone else reasons.LEGAL
        words = game.play(chosen, routes, excused, _recorded_revenues(action) if routes else ())
        if routes:
            self._check_revenue(game.runs[-1])
        if lent:
            state.supply[tile_of(chosen.which)] -= lent
        if state.offer.to:
            game.play(Move(move.ACCEPT))
        self.ids.record(
            entry if chosen.kind == move.PROTECT else chosen, seat, buyer, list(ids), state
        )
        rules = game.board.rules
        rules.connection_keeps_order = rules.connection_ignores_length = 0
        return _CHECK_WORDS if chosen.kind == move.CHECK else words

    def _check_revenue(self, played: PlayedRun) -> None:
        if played.priced == played.run.revenue:
            return
        self._other_revenues += 1
        name, paid = CORPORATIONS[played.corporation], played.run.revenue
        cause = f"the record pays {name} ${paid:,} for routes that are worth ${played.priced:,}"
        cause += " by today's rules; following the record"
        if self._other_revenues == _REVENUES_TOLD:
            cause += ", also for later runs that differ, which `review` shows"
        if self._other_revenues <= _REVENUES_TOLD:
            self.warnings.append(self.document.fault(ActionNumber(played.action), cause))

    def _check_entity(self, action: OnlineAction) -> None:
        game, state, entity = self.game, self.game.state, entity_key(action.get("entity"))
        seat, step = engine.acting_seat(game.board, state), current_step(state)
        sort = action.get("entity_type")
        if sort == "company" or action["type"] == "discard_train":
            return  # the rules check whose private or train it is
        known = CORPORATIONS if sort == "corporation" else self.download.seats
        if entity not in known:
            if sort not in _ENTITY_TYPES:
                raise IllegalAction(unknown("entity_type", sort, _ENTITY_TYPES))
            raise IllegalAction(f"the entity {quoted(entity)} is no {sort} of this game")
        if sort != "corporation":
            in_turn = self.download.seats.get(entity) == seat
            if state.round == OPERATING_ROUND and step != PROTECTION_STEP:
                in_turn = in_turn and action["type"] == "sell_shares"
        elif state.round == OPERATING_ROUND:
            if step == DESTINATION_STEP:
                _connect_first(state, CORPORATIONS.index(entity))
            deciding = CORPORATIONS[engine.deciding_corporation(state)]
            in_turn = entity == deciding and step != PROTECTION_STEP
        else:
            in_turn = action["type"] in ("buy_shares", "sell_shares") and step != PROTECTION_STEP
        if not in_turn:
            name = entity if sort == "corporation" else game.players[self.download.seats[entity]]
            raise IllegalAction(
                f"{quoted(name)} acts out of turn. {game.prompt().removesuffix('.')}"
            )

    def _lend_tile(self, chosen: Move) -> int:
        """How many copies the supply is lent for this lay. It is left below 0 afterwards."""
        supply, tile = self.game.state.supply, tile_of(chosen.which)
        if chosen.kind not in (move.LAY, move.BRIDGE_LAY) or tile not in _ONCE_MORE_PLENTIFUL:
            return 0
        if lent := max(0, 1 - supply[tile]):
            supply[tile] += lent
            self._warn_old(f"more copies of tile {TILES[tile]} are laid than today's supply holds")
        return lent

    def _allow_for_age(self, chosen: Move, index: int) -> None:
        state = self.game.state
        if chosen.kind == move.CHECK:
            board = self.game.board
            if engine.refusal(board, state, MEMORY.scratch, *chosen) == reasons.NOT_CONNECTED:
                board.rules.connection_ignores_length = 1
                self._warn_old("a connection is announced that no train is long enough to run")
        elif chosen == Move(move.DIVIDEND, move.PAYOUT):
            if current_step(state) == CONNECTION_DIVIDEND_STEP and self._keeps_order(chosen, index):
                self.game.board.rules.connection_keeps_order = 1
                self._warn_old("the operating order is kept after a connection run moved a price")

    def _keeps_order(self, payout: Move, index: int) -> bool:
        """Whether the record goes on in the order that today's rules would change here."""
        state, today = self.game.state, self.game.state.copy()
        engine.play(self.game.board, today, MEMORY.scratch, *payout)
        waiting = slice(state.order_index + 1, state.order_length)
        kept, changed = state.order.tolist()[waiting], today.order.tolist()[waiting]
        if kept == changed:
            return False
        old, new = next(pair for pair in zip(kept, changed, strict=True) if pair[0] != pair[1])
        for action in self.download.actions[index:]:
            for part in _parts(action):
                if part.get("type") in ("lay_tile", "pass"):
                    if part.get("entity") in (CORPORATIONS[old], CORPORATIONS[new]):
                        return bool(part["entity"] == CORPORATIONS[old])
        return bool(self.download.is_old)

    def _warn_old(self, difference: str) -> None:
        cause = f"{difference}, as in games from before October 2023; following the record"
        if all(warning.cause != cause for warning in self.warnings):
            self.warnings.append(self.document.fault(ActionNumber(self.game.action_number), cause))


def _is_aside(action: OnlineAction) -> bool:
    return action["type"] in ("message", "log") or action["type"].startswith("program_")


def _note(
    action: OnlineAction, actor: Decision | None, is_own: bool
) -> tuple[str, str | None, str | None] | None:
    """The text, player and corporation of an action that is no move of the rules."""
    kind = action["type"]
    if kind == "destination_connection":
        return ("The site checks for connections.", None, None) if is_own else None
    if kind != "end_game" and not _is_aside(action):
        return None
    deed = _NOTES.get(kind, "gives a standing order")
    if not actor:
        return f"Someone {deed}.", None, None
    return f"{' '.join(actor.player.split())} {deed}.", actor.player, actor.corporation


def _recorded_revenues(run: OnlineAction) -> list[int | None]:
    """What the site paid for each route, where the record says."""
    return [number_or_none(route.get("revenue"), _MAX_REVENUE) for route in run["routes"]]


def _parts(action: OnlineAction) -> Iterator[OnlineAction]:
    yield action
    following = action.get("auto_actions") or []
    if not isinstance(following, list) or not all(isinstance(part, dict) for part in following):
        raise IllegalAction("auto_actions is no list of actions")
    if not all(isinstance(part.get("type"), str) for part in following):
        raise IllegalAction("one of its auto_actions has no type")
    yield from following


def _connect_first(state: State, corporation: int) -> None:
    """Older records take simultaneous connection runs in another order."""
    for index in range(state.connecting_count - 1, 0, -1):
        if state.connecting[index] == corporation:
            state.connecting[index], state.connecting[index - 1] = (
                state.connecting[index - 1],
                corporation,
            )
