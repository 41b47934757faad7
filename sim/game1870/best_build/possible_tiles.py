"""What each hex can become, and the least that a route pays to pass it each way.

A price is one number that orders by lays, then dollars, then stops.
"""

import functools
import itertools
from typing import NamedTuple

from sim.game1870.best_build.choices import Choices, list_possible_tiles
from sim.game1870.board import Board
from sim.game1870.components import DOUBLE_TOWN, PLAIN
from sim.game1870.rules.operating.track import lay_cost
from sim.game1870.state import State

DOLLAR = 1 << 10  # even, like LAY, so that two passes can share a price
LAY = DOLLAR << 20

Link = tuple[int, int]  # the edges by which a route comes in and goes on
PassPrices = list[list[tuple[int, int]]]  # by the edge in: each edge out, with its price


class PossibleTile(NamedTuple):
    lays: int
    tile: int
    exits: int
    links: int  # six bits for each edge

    def joins(self, entry: int, leaving: int) -> bool:
        return self.links >> 6 * entry + leaving & 1 == 1


class PossibleTiles(NamedTuple):
    """The tiles that a hex has or can get."""

    tiles: tuple[PossibleTile, ...]
    cost: int  # of its first tile
    twice: bool  # whether one route may pass it twice
    paid: bool = False  # the tiles have one price, which is counted already

    def price(self, tile: PossibleTile) -> int:
        return tile.lays * LAY + self.cost * DOLLAR if tile.lays else 0

    def price_due(self, tile: PossibleTile) -> int:
        return 0 if self.paid else self.price(tile)

    def split(self) -> list["PossibleTiles"]:
        """Paid sets that cover these, each narrower; none if they are down to one tile."""
        for field in range(len(PossibleTile._fields)):
            groups: dict[int, list[PossibleTile]] = {}
            for tile in self.tiles:
                groups.setdefault(tile[field], []).append(tile)
            if len(groups) > 1 or not self.paid:
                return [self._replace(tiles=tuple(each), paid=True) for each in groups.values()]
        return []


def find_possible_tiles(
    board: Board, state: State, choices: Choices, hex_index: int
) -> PossibleTiles:
    list_possible_tiles(board, state, choices, hex_index)
    tiles = tuple(map(PossibleTile._make, choices.rows()))
    twice = board.hexes[hex_index].kind in (PLAIN, DOUBLE_TOWN)
    return PossibleTiles(tiles, lay_cost(board, state, hex_index, False), twice)


@functools.lru_cache(maxsize=4096)
def pass_prices(possible: PossibleTiles) -> PassPrices:
    """No route's tiles cost less than its passes, or than those of some shortcut of it."""
    single: dict[Link, int] = {}
    for tile in possible.tiles:  # the fewest lays come first
        for link in _links(tile.links):
            single.setdefault(link, possible.price_due(tile))
    shared = dict(single)
    for tile in possible.tiles if possible.twice else ():
        price = possible.price_due(tile)
        for one, other in _passes(tile.links):
            shortcut = single.get((one[0], other[1]), price + 1)
            if single[one] + single[other] > price < shortcut:
                for link in (one, other):
                    shared[link] = min(shared[link], price // 2)
    table: PassPrices = [[] for _ in range(6)]
    for (entry, leaving), price_due in shared.items():
        table[entry].append((leaving, price_due))
    return table


@functools.cache
def _links(links: int) -> list[Link]:
    return [divmod(bit, 6) for bit in range(36) if links >> bit & 1]


@functools.cache
def _passes(links: int) -> list[tuple[Link, Link]]:
    """Each way to pass a tile twice."""
    pairs = itertools.permutations(_links(links), 2)
    return [(one, other) for one, other in pairs if len({*one, *other}) == 4]
