"""Which games an experiment plays: ordinary ones, dealt ones, or lines of opening play."""

import bisect
import functools
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sim.errors import InputError
from sim.experiments.batches import Assignment, Scenario
from sim.trials import Deal, Item, Plan, Trial

AUCTION_EVERY = 6  # one block in so many plays the real auction
_AT_FACE = 1 / 3  # so many prices are the face value, to pin the curve where it is read
_PRICE_DRAWS = 500
_OWNER_DRAWS = 30


def rotated(bots: tuple[str, ...], turn: int) -> tuple[str, ...]:
    """The bots, each moved on by `turn` seats."""
    cut = -turn % len(bots)
    return bots[cut:] + bots[:cut]


@dataclass(frozen=True)
class Rotation:
    """Independent games, with the bots moving one seat on from each to the next."""

    scenario: Scenario
    bots: tuple[str, ...]

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return [self.scenario]

    def assign(self, number: int) -> Assignment:
        return Assignment(self.scenario, Trial(number, number, rotated(self.bots, number - 1)), {})


@dataclass(frozen=True)
class FromStates:
    """Games from each of several states in turn, with every bot keeping its seat."""

    states: Sequence[Scenario]
    ends: Sequence[int]  # the number of each state's last game
    bots: tuple[str, ...]

    @property
    def scenarios(self) -> Sequence[Scenario]:
        """Those that have games: a finished game has none."""
        counts = zip(self.states, [0, *self.ends], self.ends, strict=False)
        return [scenario for scenario, before, end in counts if end > before]

    def assign(self, number: int) -> Assignment:
        state = bisect.bisect_left(self.ends, number)
        stream = number - (self.ends[state - 1] if state else 0)
        return Assignment(self.states[state], Trial(number, stream, self.bots), {"state": state})


@dataclass(frozen=True)
class Arm:
    """One setup and one table of bots in a deal experiment."""

    scenario: Scenario
    bots: tuple[str, ...]
    items: tuple[Item, ...]
    cash: int


@dataclass(frozen=True)
class Deals:
    """Blocks of as many games as seats, which share their random numbers and their prices.

    Each item visits the seats in an order of its own, so each seat has each item once, except
    where a deal that cannot be paid is drawn again. The arms take turns, and share the deals too
    as far as their items agree.
    """

    arms: Sequence[Arm]

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return [arm.scenario for arm in self.arms]

    @functools.cached_property
    def games_per_block(self) -> int:
        return sum(len(arm.bots) for arm in self.arms)

    def assign(self, number: int) -> Assignment:
        block, turn = divmod(number - 1, self.games_per_block)
        index = 0
        while turn >= len(self.arms[index].bots):
            turn -= len(self.arms[index].bots)
            index += 1
        arm, dealt = self.arms[index], block % AUCTION_EVERY != AUCTION_EVERY - 1
        # A block keeps a range of streams, so that its auctioned games can each have their own.
        stream = block << 8
        if dealt:
            deal = draw_deals(arm.items, len(arm.bots), arm.cash, arm.scenario.seed, block)[turn]
            trial = Trial(number, stream, rotated(arm.bots, block - block // AUCTION_EVERY), deal)
        else:
            trial = Trial(number, stream + turn, rotated(arm.bots, turn))
        return Assignment(arm.scenario, trial, {"arm": index, "block": block, "dealt": int(dealt)})


@functools.lru_cache(maxsize=64)
def draw_deals(items: tuple[Item, ...], seats: int, cash: int, seed: int, block: int) -> list[Deal]:
    """A block's deals. Given the prices, each is any of the affordable ones with equal chance."""
    # Each item has its own numbers, so a variant that drops one leaves the others' deals alone.
    # Of Random's methods, only `random` is promised to repeat in later Pythons.
    chances = [random.Random(f"{seed} {block} {item.id}").random for item in items]
    tours = [sorted(range(seats), key=lambda _: chance()) for chance in chances]

    def affordable(owners: tuple[int, ...]) -> bool:
        owed = [0] * seats
        for item, owner, price in zip(items, owners, prices, strict=True):
            owed[owner] += price + item.reserve
        return max(owed) <= cash

    def any_owners() -> tuple[int, ...] | None:
        draws = (tuple(int(chance() * seats) for chance in chances) for _ in range(_OWNER_DRAWS))
        return next(filter(affordable, draws), None)

    for _ in range(_PRICE_DRAWS):
        prices = tuple(_price(i, cash, c(), c()) for i, c in zip(items, chances, strict=True))
        if spare := any_owners():
            return [
                Deal(owners if affordable(owners) else any_owners() or spare, prices)
                for owners in zip(*tours, strict=True)
            ]
    names = ", ".join(item.id for item in items)
    raise InputError(f"{seats} players with ${cash} each cannot pay for {names} near face value")


def _price(item: Item, cash: int, whether: float, where: float) -> int:
    if whether < _AT_FACE:
        return item.face
    high = max(item.low, min(item.high, cash - item.reserve))
    return item.low + int(where * (high - item.low + 1))


@dataclass(frozen=True)
class AtFace:
    """Dealt blocks, from game number `first` on, in which the arms take turns. Each arm's items
    have no other price than their face value, and its labels say what sets it apart."""

    arms: Sequence[tuple[Arm, Mapping[str, int]]]
    first: int
    part: int

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return [self.arms[0][0].scenario]  # the others need nothing more compiled

    def assign(self, number: int) -> Assignment:
        block, turn = divmod(number - 1, seats := len(self.arms[0][0].bots))
        arm, labels = self.arms[(number - self.first) // seats % len(self.arms)]
        deal = draw_deals(arm.items, seats, arm.cash, arm.scenario.seed, block)[turn]
        trial = Trial(number, block << 8, rotated(arm.bots, block), deal)
        return Assignment(arm.scenario, trial, {"part": self.part, "block": block, **labels})


@dataclass(frozen=True)
class PlanStage:
    """One stage of a race of plans, in which the plans take turns on the same new streams."""

    scenario: Scenario
    bots: tuple[str, ...]
    seat: int  # from 0
    plans: Sequence[tuple[int, Plan]]  # each with its place in the whole list
    stage: int
    final: bool
    first: int  # the number of its first game

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return [self.scenario]

    def assign(self, number: int) -> Assignment:
        step, turn = divmod(number - self.first, len(self.plans))
        line, plan = self.plans[turn]
        stream = self.first + step
        trial = Trial(number, stream, rotated(self.bots, step), plan=plan, plan_seat=self.seat)
        labels = {"line": line, "stage": self.stage, "final": int(self.final), "stream": stream}
        return Assignment(self.scenario, trial, labels)
