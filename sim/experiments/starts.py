"""Games in which one seat is told how to open, once it is known what the seat has won.

A block is the games that share a stream, a seat and the outcome of the auction, and differ only in
how that seat opens. `openings` plays them after real auctions, and `balance` after deals.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.experiments.batches import Assignment, Scenario
from sim.experiments.designs import Arm, draw_deals, rotated
from sim.experiments.plan_files import START
from sim.trials import Deal, Plan, Start, Trial

_DEALT_STREAMS = 1 << 40  # clear of every other design's


class Turn(NamedTuple):
    """One game of a block. With no `start`, the bots are left to themselves."""

    stream: int
    seat: int = 0
    holds: Sequence[str] = ()  # the items that the game says something about
    start: Start | None = None

    def trial(self, number: int, bots: tuple[str, ...], deal: Deal | None = None) -> Trial:
        steps = {}
        if start := self.start:
            row = {"holds": " ".join(self.holds), "choice": start.choice, "par": start.par}
            steps = {**start.steps, START: row}
        plan = Plan(start.name if start else "", steps)
        return Trial(number, self.stream, rotated(bots, self.stream), deal, plan, self.seat)


@dataclass(frozen=True)
class Turns:
    """The listed games, from number `first` on."""

    scenario: Scenario
    bots: tuple[str, ...]
    turns: Sequence[Turn]
    first: int
    labels: Mapping[str, int]

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return [self.scenario]

    def assign(self, number: int) -> Assignment:
        turn = self.turns[number - self.first]
        labels = {**self.labels, "stream": turn.stream}
        return Assignment(self.scenario, turn.trial(number, self.bots), labels)


def one_of_each(starts: Sequence[Start], block: int) -> Iterator[Start]:
    """Each choice once, at pars that change from one choice and one block to the next."""
    for index, choice in enumerate(dict.fromkeys(start.choice for start in starts)):
        pars = [start for start in starts if start.choice == choice]
        yield pars[(block + index) % len(pars)]


def first_corporations(arm: Arm) -> dict[str, str | None]:
    """Each that a seat can start first, with the item without which it cannot."""
    title, setup = arm.scenario.title, arm.scenario.setup
    everything = {item.id: item.face for item in arm.items}
    starts = [*title.starts(setup, {}), *title.starts(setup, everything)]
    return {start.choice: start.needs for start in starts if start.par}


def dealt_start(arm: Arm, index: int, number: int) -> Trial:
    """The `index`th game, from 0, of blocks in which the items are dealt at face value."""
    title, setup, seats = arm.scenario.title, arm.scenario.setup, len(arm.bots)
    needs, names = first_corporations(arm), [item.id for item in arm.items]
    block, turn = divmod(index, len(needs))
    stream, choice = _DEALT_STREAMS + block, list(needs)[turn]
    deal = draw_deals(arm.items, seats, arm.cash, arm.scenario.seed, stream)[0]
    # A seat whose private makes it a president has no choice left.
    bound = {
        owner for name, owner in zip(names, deal.owners, strict=True) if name in needs.values()
    }
    seat = min(range(seats), key=lambda seat: (seat in bound, (seat - block // seats) % seats))
    won = {name: price for name, owner, price in zip(names, *deal, strict=True) if owner == seat}
    holds = title.deciding_items(setup, list(won))
    if needed := needs[choice]:
        place = names.index(needed)
        won[needed] = deal.prices[place]
        if sum(won.values()) <= arm.cash:
            deal = deal._replace(owners=(*deal.owners[:place], seat, *deal.owners[place + 1 :]))
    offered = [*one_of_each(title.starts(setup, won), block), *title.starts(setup, {})]
    start = next(start for start in offered if start.choice == choice)
    return Turn(stream, seat, holds, start).trial(number, arm.bots, deal)
