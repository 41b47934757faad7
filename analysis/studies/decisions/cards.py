"""A review as the pages show it, in plain values that can be stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sim.files.documents import Document

EXACT = "exact"  # as a standing


@dataclass(frozen=True)
class Side:
    """The played turn, or the better one."""

    label: str
    turn: Sequence[str]
    events: Sequence[str]  # of the turn itself
    likely: Sequence[str]  # the events that most likely follow


@dataclass(frozen=True)
class Card:
    """A lesson, or an exact loss."""

    key: str  # the same however far the game has been reviewed
    action: int
    round: str
    player: str
    standing: str
    cost: tuple[float, float]  # in chance to win, and then in dollars
    brief: str  # the standing and the cost, in a few words
    sentences: Sequence[str]
    state: dict[str, Any]  # as the turn began
    played: Side
    better: Side

    @property
    def start(self) -> Document:
        return Document(f"action-{self.action}", self.state)

    @property
    def is_exact(self) -> bool:
        return self.standing == EXACT

    @property
    def rank(self) -> tuple[float, ...]:
        """The costliest first, and the exact losses after the others."""
        return self.is_exact, -self.cost[0], -self.cost[1]


class Link(NamedTuple):
    text: str
    key: str | None = None  # of the card that it is about
    action: int | None = None  # of the turn that it is about, which need not have a card


@dataclass(frozen=True)
class ShownReview:
    opening: Sequence[Link] = ()
    cards: Sequence[Card] = ()
    chart: str = ""  # as SVG
    falls: Sequence[Link] = ()
    basis: str = ""

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        """What `dataclasses.asdict` gave."""
        cards = [
            Card(**each | {side: Side(**each[side]) for side in ("played", "better")})
            for each in stored["cards"]
        ]
        opening, falls = ([Link(*each) for each in stored[part]] for part in ("opening", "falls"))
        return cls(opening, cards, stored["chart"], falls, stored["basis"])
