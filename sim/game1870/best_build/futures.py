"""What each hex can become, and the least that a route pays to pass it each way.

A price is one number that orders by lays, then dollars, then stops.
"""

import functools
import itertools
from typing import NamedTuple

from sim.game1870.best_build.choices import Choices, list_futures
from sim.game1870.board import Board
from sim.game1870.components import DOUBLE_TOWN, PLAIN
from sim.game1870.rules.operating.track import lay_cost
from sim.game1870.state import State

DOLLAR = 1 << 10  # even, like LAY, so that two passes can share a price
LAY = DOLLAR << 20

Link = tuple[int, int]  # the edges by which a route comes in and goes on
Fares = list[list[tuple[int, int]]]  # by the edge in: each edge out, with its price


class Future(NamedTuple):
    lays: int
    tile: int
    exits: int
    links: int  # six bits for each edge

    def joins(self, entry: int, leaving: int) -> bool:
        return self.links >> 6 * entry + leaving & 1 == 1


class Prospect(NamedTuple):
    """The futures that are open to a hex."""

    futures: tuple[Future, ...]
    cost: int  # of its first tile
    twice: bool  # whether one route may pass it twice
    paid: bool = False  # the futures have one price, which is counted already

    def price(self, future: Future) -> int:
        return future.lays * LAY + self.cost * DOLLAR if future.lays else 0

    def fare(self, future: Future) -> int:
        return 0 if self.paid else self.price(future)

    def split(self) -> list["Prospect"]:
        """Paid prospects that cover this one, each narrower; none if it is down to one future."""
        for field in range(len(Future._fields)):
            groups: dict[int, list[Future]] = {}
            for future in self.futures:
                groups.setdefault(future[field], []).append(future)
            if len(groups) > 1 or not self.paid:
                return [self._replace(futures=tuple(each), paid=True) for each in groups.values()]
        return []


def find_prospect(board: Board, state: State, choices: Choices, hex_index: int) -> Prospect:
    list_futures(board, state, choices, hex_index)
    futures = tuple(map(Future._make, choices.rows()))
    twice = board.hexes[hex_index].kind in (PLAIN, DOUBLE_TOWN)
    return Prospect(futures, lay_cost(board, state, hex_index, False), twice)


@functools.lru_cache(maxsize=4096)
def fares(prospect: Prospect) -> Fares:
    """No route's tiles cost less than its fares, or than those of some shortcut of it."""
    single: dict[Link, int] = {}
    for future in prospect.futures:  # the fewest lays come first
        for link in _links(future.links):
            single.setdefault(link, prospect.fare(future))
    shared = dict(single)
    for future in prospect.futures if prospect.twice else ():
        price = prospect.fare(future)
        for one, other in _passes(future.links):
            shortcut = single.get((one[0], other[1]), price + 1)
            if single[one] + single[other] > price < shortcut:
                for link in (one, other):
                    shared[link] = min(shared[link], price // 2)
    table: Fares = [[] for _ in range(6)]
    for (entry, leaving), fare in shared.items():
        table[entry].append((leaving, fare))
    return table


@functools.cache
def _links(links: int) -> list[Link]:
    return [divmod(bit, 6) for bit in range(36) if links >> bit & 1]


@functools.cache
def _passes(links: int) -> list[tuple[Link, Link]]:
    """Each way to pass a tile twice."""
    pairs = itertools.permutations(_links(links), 2)
    return [(one, other) for one, other in pairs if len({*one, *other}) == 4]
