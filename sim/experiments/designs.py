"""Which games an experiment plays: ordinary ones, dealt ones, or lines of opening play."""

import bisect
import contextlib
import functools
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sim.errors import InputError
from sim.experiments.batches import Assignment, Scenario
from sim.trials import Deal, Item, Plan, Trial

# What a block of a deal experiment plays: prices near the fair bids, face values, or the auction.
NEAR, FACE, AUCTION = "nfa"
FOR_BIDS, FOR_EDGES = "nnfnnanfnn", "fnfnfafnff"  # the blocks' kinds, over and over
_FIRST_BLOCKS = "fffffafffffa"  # so that even a short run has its edges at face value
_PRICE_DRAWS, _DEAL_DRAWS, _OWNER_DRAWS = 20, 100, 30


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
    as far as their items and their guesses agree.
    """

    arms: Sequence[Arm]
    mix: str
    guesses: Sequence[tuple[int, ...]]  # by arm and item: the fair bid, as far as it is known
    step: int = 1  # between two prices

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
        arm, (cycle, place) = self.arms[index], divmod(block, len(self.mix))
        kind = _FIRST_BLOCKS[block] if block < len(_FIRST_BLOCKS) else self.mix[place]
        # A block keeps a range of streams, so that its auctioned games can each have their own.
        stream, table = block << 8, (len(arm.bots), arm.cash, arm.scenario.seed, block)
        if kind == AUCTION:
            trial = Trial(number, stream + turn, rotated(arm.bots, turn))
        else:
            near = kind == NEAR and _deals_near(arm.items, self.guesses[index], self.step, *table)
            deal = (near or draw_deals(arm.items, *table))[turn]
            trial = Trial(number, stream, rotated(arm.bots, block + cycle), deal)
        labels = {"arm": index, "block": block, "dealt": kind != AUCTION, "at_face": kind == FACE}
        return Assignment(arm.scenario, trial, labels)


def stray(cash: int, block: int) -> float:
    """How far a block's prices may lie from the guesses: less, as those come to be trusted."""
    return cash * max(0.1, 0.35 * math.sqrt(24 / (block + 24)))


@functools.lru_cache(maxsize=64)
def _deals_near(
    items: tuple[Item, ...],
    guesses: tuple[int, ...],
    step: int,
    seats: int,
    cash: int,
    seed: int,
    block: int,
) -> list[Deal] | None:
    """Half of the prices are the guess, which pins the edge there. The rest give its slope."""
    steps = max(round(stray(cash, block) / step), 2)

    def priced(item: Item, guess: int, chance: Callable[[], float]) -> Item:
        near = range(guess - steps * step, guess + steps * step + 1, step)
        others = [p for p in near if p != guess and item.low <= p <= most_for(item, cash)]
        whether, where = chance(), chance()
        price = others[int(where * len(others))] if others and whether < 0.5 else guess
        return item._replace(face=price)

    chances = [random.Random(f"{seed} {block} {item.id} price").random for item in items]
    for _ in range(_PRICE_DRAWS):
        with contextlib.suppress(InputError):
            return draw_deals(tuple(map(priced, items, guesses, chances)), seats, cash, seed, block)
    return None


def most_for(item: Item, cash: int) -> int:
    """The highest price at which it is tried."""
    return max(item.face, min(item.high, cash - item.reserve))


@functools.lru_cache(maxsize=64)
def draw_deals(items: tuple[Item, ...], seats: int, cash: int, seed: int, block: int) -> list[Deal]:
    """A block's deals at face value. Each is any of the affordable ones with equal chance."""
    # Each item has its own numbers, so a variant that drops one leaves the others' deals alone.
    # Of Random's methods, only `random` is promised to repeat in later Pythons.
    chances = [random.Random(f"{seed} {block} {item.id}").random for item in items]
    tours = [sorted(range(seats), key=lambda _: chance()) for chance in chances]

    def affordable(owners: tuple[int, ...]) -> bool:
        owed = [0] * seats
        for item, owner in zip(items, owners, strict=True):
            owed[owner] += item.face + item.reserve
        return max(owed) <= cash

    def any_owners(tries: int = _OWNER_DRAWS) -> tuple[int, ...] | None:
        draws = (tuple(int(chance() * seats) for chance in chances) for _ in range(tries))
        return next(filter(affordable, draws), None)

    if not (spare := any_owners(_DEAL_DRAWS * _OWNER_DRAWS)):
        names = ", ".join(item.id for item in items)
        raise InputError(f"{seats} players with ${cash} each cannot pay for {names} at face value")
    prices = tuple(item.face for item in items)
    return [
        Deal(owners if affordable(owners) else any_owners() or spare, prices)
        for owners in zip(*tours, strict=True)
    ]


@dataclass(frozen=True)
class AtFace:
    """Dealt blocks, from game number `first` on, in which the arms take turns. Each arm's items
    are dealt at face value, and its labels say what sets it apart."""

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
