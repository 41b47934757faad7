"""Games in which one seat is told how to open, once it is known what the seat has won.

A block is the games that share a stream, a seat and a deal, and differ only in how that seat opens.
The opening book deals as the bots' auctions went, and `balance` at random.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.experiments.batches import Assignment, Scenario
from sim.experiments.designs import Arm, draw_deals, rotated
from sim.experiments.plan_files import START
from sim.trials import Deal, Plan, Start, Trial

_DEALT_STREAMS = 1 << 40  # clear of every other design's


class Entry(NamedTuple):
    """In each block, the seat that has the item tries the next of these starts."""

    item: str
    starts: Sequence[Start]
    place: int = 0  # in the item's final, from 1


@dataclass(frozen=True)
class BookStage:
    """The entries take turns, from game number `first` on. An item's seat has no other item."""

    scenario: Scenario
    bots: tuple[str, ...]
    cash: int
    auctions: Sequence[Deal]  # as the bots played them
    prices: Mapping[str, int]  # that the seat pays, for every item in order
    entries: Sequence[Entry]
    first: int
    labels: Mapping[str, int]

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return [self.scenario]

    def assign(self, number: int) -> Assignment:
        block, turn = divmod(number - self.first, len(self.entries))
        item, starts, place = self.entries[turn]
        index, seats = list(self.prices).index(item), len(self.bots)
        stream = self.first + block * len(self.prices) + index
        deal = self._deal(self.auctions[block % len(self.auctions)], index, block % seats)
        plan = _plan(starts[(block + turn) % len(starts)], [item], place)
        trial = Trial(number, stream, rotated(self.bots, block // seats), deal, plan, block % seats)
        return Assignment(self.scenario, trial, {**self.labels, "stream": stream})

    def _deal(self, auction: Deal, index: int, seat: int) -> Deal:
        """The table turned so that the item's buyer has this seat. What else it bought goes to the
        richest rivals."""
        seats = len(self.bots)
        owners = [(owner + seat - auction.owners[index]) % seats for owner in auction.owners]
        prices, cash = list(auction.prices), [self.cash] * seats
        prices[index] = list(self.prices.values())[index]
        for each in sorted(range(len(owners)), key=lambda each: owners[each] == seat):
            if owners[each] == seat and each != index:
                owners[each] = max(set(range(seats)) - {seat}, key=cash.__getitem__)
            prices[each] = min(prices[each], cash[owners[each]])
            cash[owners[each]] -= prices[each]
        return Deal(tuple(owners), tuple(prices))


def _plan(start: Start, holds: Sequence[str], place: int = 0) -> Plan:
    row = {"holds": " ".join(holds), "choice": start.choice, "par": start.par, "place": place}
    return Plan(start.name, {**start.steps, START: row})


def by_choice(starts: Sequence[Start]) -> dict[str, list[Start]]:
    found: dict[str, list[Start]] = {}
    for start in starts:
        found.setdefault(start.choice, []).append(start)
    return found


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
    holds = list(won)
    if needed := needs[choice]:
        place = names.index(needed)
        won[needed] = deal.prices[place]
        if sum(won.values()) <= arm.cash:
            deal = deal._replace(owners=(*deal.owners[:place], seat, *deal.owners[place + 1 :]))
    pars = (by_choice(title.starts(setup, {})) | by_choice(title.starts(setup, won)))[choice]
    plan = _plan(pars[(block + turn) % len(pars)], holds)
    return Trial(number, stream, rotated(arm.bots, block), deal, plan, seat)
