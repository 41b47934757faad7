"""One page's list of a review's lessons."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from analysis.board.views import argument
from analysis.board.widgets import Block, Button, Buttons, Choice, Command, Text, do
from analysis.studies.decisions.cards import Card, Link
from sim.errors import InputError, unknown

_ORDERS: dict[str, Callable[[Card], Any]] = {
    "By cost": lambda card: card.rank,
    "In order": lambda card: card.action,
}
_BY_COST = next(iter(_ORDERS))


class Listing:
    def __init__(self, players: Sequence[str]) -> None:
        self.players, self.order = players, _BY_COST
        self.seat = -1  # for everyone
        self.last = ""  # the key of the lesson that was open last

    def choose(self, command: Command) -> None:
        seat, order = argument(command, "seat", int), argument(command, "order", str)
        if order not in _ORDERS:
            raise InputError(unknown("order", order, list(_ORDERS)))
        self.seat, self.order = seat if 0 <= seat < len(self.players) else -1, order

    def command(self, **changed: object) -> Command:
        return do("list", seat=self.seat, order=self.order) | changed

    def listed(self, cards: Sequence[Card]) -> list[Card]:
        chosen = [each for each in cards if self.seat in (-1, self.players.index(each.player))]
        return sorted(chosen, key=_ORDERS[self.order])

    def next_button(self, cards: Sequence[Card]) -> Button:
        keys = [each.key for each in self.listed(cards)]
        later = keys[keys.index(self.last) + 1 :] if self.last in keys else keys
        return Button("Next mistake", do("lesson", key=later[0]) if later else None, key="n")

    def blocks(self, cards: Sequence[Card]) -> Iterator[Block]:
        players = [
            Button(name, self.command(seat=seat), pressed=seat == self.seat)
            for seat, name in enumerate(["Everyone", *self.players], -1)
        ]
        orders = [Button(n, self.command(order=n), pressed=n == self.order) for n in _ORDERS]
        choices = [Choice("Player", players), Choice("Order", orders)]
        yield Buttons([*choices, self.next_button(cards)], style="even")
        if not (listed := self.listed(cards)):
            yield Text("No better turn was found.")
        for is_exact, group in itertools.groupby(listed, lambda card: card.is_exact):
            if self.order == _BY_COST:
                heading = "Exact losses of revenue" if is_exact else "In the bot's opinion"
                yield Text(heading, "heading")
            yield from map(self._row, group)

    def _row(self, card: Card) -> Buttons:
        """Its second button tries the turn with the answer still unseen."""
        label, key = f"{card.player}: {card.played.label}", card.key
        note = f"{card.brief} ({card.round}, action {card.action})"
        shown = Button(label, do("lesson", key=key), note, pressed=key == self.last)
        tried = Button("Try", do("try again", key=key), name=f"Try action {card.action} again")
        return Buttons([shown, tried], style="row")


def linked(link: Link) -> Block:
    """A sentence of the review, which leads to the turn that it is about."""
    if link.action is None:
        return Text(link.text)
    command = do("lesson", key=link.key) if link.key else do("see turn", action=link.action)
    return Buttons([Button(link.text, command)], style="sentence")
