"""A game's log: who did what and for how much, and all that followed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.wording import dollars, series

BANK_ACCOUNT = "bank"


class Payment(NamedTuple):
    """Between accounts: "bank", "player Ann" or "corporation MP". A player may be called MP."""

    payer: str
    payee: str
    dollars: int


@dataclass(frozen=True)
class Event:
    action: int  # the number of the one that brought it
    round: str
    kind: str  # docs/games.md lists them
    text: str
    player: str | None = None  # who acted; None for what only followed
    corporation: str | None = None  # the one that acted, or that it befell
    hexes: tuple[str, ...] = ()
    payments: tuple[Payment, ...] = ()
    automatic: bool = False  # the site did it for the player, on a standing order

    @property
    def line(self) -> str:
        return f"{self.text}{' (automatic)' * self.automatic}"

    def to_json(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "round": self.round,
            "player": self.player,
            "corporation": self.corporation,
            "automatic": self.automatic,
            "text": self.text,
            "kind": self.kind,
            "hexes": list(self.hexes),
            "payments": [payment._asdict() for payment in self.payments],
        }


class Log(ABC):
    """Hears what a title's rules `tell` during one action, and writes it down as events."""

    corporation_ids: Sequence[str]
    hex_ids: Sequence[str]

    def __init__(self, players: Sequence[str], action: int, played_in: str) -> None:
        self.players, self.action, self.round = players, action, played_in
        self.events: list[Event] = []

    @abstractmethod
    def hear(self, happening: int, *details: Any) -> None: ...

    def write(
        self,
        kind: str,
        text: str,
        seat: int | None = None,
        corporation: int | None = None,
        hexes: Iterable[int] = (),
        payments: Iterable[Payment] = (),
    ) -> None:
        event = Event(
            self.action,
            self.round,
            kind,
            " ".join(text.split()),  # a line break in a name must not start a line of its own
            None if seat is None else self.players[seat],
            None if corporation is None else self.corporation_ids[corporation],
            tuple(self.hex_ids[hex_index] for hex_index in dict.fromkeys(hexes)),
            tuple(payment for payment in payments if payment.dollars),
        )
        self.events.append(event)

    def write_end(self, outcome: str, worths: Sequence[int]) -> None:
        self.round = "end"
        ranked = sorted(zip(self.players, worths, strict=True), key=lambda each: -each[1])
        others = [f"{name} has {dollars(worth)}" for name, worth in ranked if worth < max(worths)]
        self.write("end", f"{outcome} {series(others)}." if others else outcome)

    def purse(self, seat: int) -> str:
        return f"player {self.players[seat]}"

    def treasury(self, corporation: int) -> str:
        return f"corporation {self.corporation_ids[corporation]}"

    def dividends(self, amounts: Sequence[int]) -> tuple[list[str], list[Payment]]:
        """From what the bank pays each seat: the same in words, and as payments."""
        paid = [(seat, amount) for seat, amount in enumerate(amounts) if amount]
        return (
            [f"{dollars(amount)} to {self.players[seat]}" for seat, amount in paid],
            [Payment(BANK_ACCOUNT, self.purse(seat), amount) for seat, amount in paid],
        )
