"""Which games an experiment plays: ordinary ones, dealt ones, or lines of opening play."""

import bisect
import functools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from sim.batches import Assignment, Source
from sim.errors import InputError
from sim.randomness import MAX_SEED, below, stream_key
from sim.trials import Deal, Item, Plan, Trial

AUCTION_EVERY = 6  # one block in so many plays the real auction
_AT_FACE = 3  # one price in so many is the face value, to pin the curve where it is read
_DRAWS = 3_000
_DRAWS_PER_PRICE = 30


def rotated(bots: tuple[str, ...], turn: int) -> tuple[str, ...]:
    """The bots, each moved on by `turn` seats."""
    return tuple(bots[(seat - turn) % len(bots)] for seat in range(len(bots)))


@dataclass(frozen=True)
class Rotation:
    """Independent games, with the bots moving one seat on from each to the next."""

    source: Source
    bots: tuple[str, ...]

    @property
    def sources(self) -> Sequence[Source]:
        return [self.source]

    def assign(self, number: int) -> Assignment:
        return Assignment(self.source, Trial(number, number, rotated(self.bots, number - 1)), {})


@dataclass(frozen=True)
class States:
    """Games from each of several states in turn, with every bot keeping its seat."""

    states: Sequence[Source]
    ends: Sequence[int]  # the number of each state's last game
    bots: tuple[str, ...]

    @property
    def sources(self) -> Sequence[Source]:
        """Those that have games: a finished game has none."""
        counts = zip(self.states, [0, *self.ends], self.ends, strict=False)
        return [source for source, before, end in counts if end > before]

    def assign(self, number: int) -> Assignment:
        state = bisect.bisect_left(self.ends, number)
        stream = number - (self.ends[state - 1] if state else 0)
        return Assignment(self.states[state], Trial(number, stream, self.bots), {"state": state})


@dataclass(frozen=True)
class Arm:
    """One setup and one table of bots in a deal experiment."""

    source: Source
    bots: tuple[str, ...]
    items: tuple[Item, ...]
    cash: int


@dataclass(frozen=True)
class Deals:
    """Blocks of as many games as seats, which share their random numbers and their prices.

    Each game of a block moves every hand one seat on, so each seat has each item once. The arms
    take turns, and share the deal too as far as their items agree.
    """

    arms: Sequence[Arm]

    @property
    def sources(self) -> Sequence[Source]:
        return [arm.source for arm in self.arms]

    @property
    def games_per_block(self) -> int:
        return sum(len(arm.bots) for arm in self.arms)

    def assign(self, number: int) -> Assignment:
        block, turn = divmod(number - 1, self.games_per_block)
        index = 0
        while turn >= len(self.arms[index].bots):
            turn -= len(self.arms[index].bots)
            index += 1
        arm, dealt = self.arms[index], block % AUCTION_EVERY != AUCTION_EVERY - 1
        seats = len(arm.bots)
        # A block keeps a range of streams, so that its auctioned games can each have their own.
        stream = block << 8
        if dealt:
            owners, prices = draw_deal(arm.items, seats, arm.cash, arm.source.seed, block)
            deal = Deal(tuple((owner + turn) % seats for owner in owners), prices)
            turn = block - block // AUCTION_EVERY
            trial = Trial(number, stream, rotated(arm.bots, turn), deal)
        else:
            trial = Trial(number, stream + turn, rotated(arm.bots, turn))
        return Assignment(arm.source, trial, {"arm": index, "block": block, "dealt": int(dealt)})


@functools.lru_cache(maxsize=64)
def draw_deal(items: tuple[Item, ...], seats: int, cash: int, seed: int, block: int) -> Deal:
    """Random owners and prices that every seat can pay."""
    key = stream_key(seed ^ MAX_SEED, block)  # not the key that the bots draw from
    purposes = [zlib.crc32(item.id.encode()) >> 4 << 2 for item in items]
    for draw in range(_DRAWS):
        if draw % _DRAWS_PER_PRICE == 0:
            prices = tuple(
                _price(item, cash, key, purpose, draw)
                for item, purpose in zip(items, purposes, strict=True)
            )
        owners = tuple(below(key, purpose, draw, seats) for purpose in purposes)
        owed = [0] * seats
        for item, owner, price in zip(items, owners, prices, strict=True):
            owed[owner] += price + item.reserve
        if max(owed) <= cash:
            return Deal(owners, prices)
    names = ", ".join(item.id for item in items)
    raise InputError(
        f"{seats} players with ${cash} each cannot pay for {names} at about face value"
    )


def _price(item: Item, cash: int, key: int, purpose: int, draw: int) -> int:
    if below(key, purpose + 1, draw, _AT_FACE) == 0:
        return item.face
    high = max(item.low, min(item.high, cash - item.reserve))
    return item.low + below(key, purpose + 2, draw, high - item.low + 1)


@dataclass(frozen=True)
class Heat:
    """One stage of a race of plans, in which the plans take turns on the same new streams."""

    source: Source
    bots: tuple[str, ...]
    seat: int  # from 0
    plans: Sequence[tuple[int, Plan]]  # each with its place in the whole list
    stage: int
    final: bool
    first: int  # the number of its first game

    @property
    def sources(self) -> Sequence[Source]:
        return [self.source]

    def assign(self, number: int) -> Assignment:
        step, turn = divmod(number - self.first, len(self.plans))
        line, plan = self.plans[turn]
        stream = self.first + step
        trial = Trial(number, stream, rotated(self.bots, step), plan=plan, plan_seat=self.seat)
        labels = {"line": line, "stage": self.stage, "final": int(self.final), "stream": stream}
        return Assignment(self.source, trial, labels)
