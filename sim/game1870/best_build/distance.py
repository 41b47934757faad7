"""The fewest tile lays that join a corporation's home to its destination.

A shortest walk over each hex's possible tiles gives a lower bound. It may cross a hexside twice,
want two tiles on one hex, or more of a tile than are left. So it is then built by the rules. Where
that fails or costs more, the case is split at the cause and each part searched, cheapest first.
"""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from routes.search.solving import never
from sim.game1870.best_build.choices import Choices, list_lays
from sim.game1870.best_build.possible_tiles import (
    DOLLAR,
    LAY,
    PossibleTile,
    PossibleTiles,
    find_possible_tiles,
    pass_prices,
)
from sim.game1870.best_build.search import play_build
from sim.game1870.best_build.turn import ENDLESS_CASH, BuildingTurn
from sim.game1870.board import opposite
from sim.game1870.components import NONE, PLAIN
from sim.game1870.map.layout import stop_exits
from sim.game1870.moves import LAY as LAY_MOVE
from sim.game1870.moves import Move, tile_of
from sim.game1870.rules.operating.reach import onward_edges
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import TRACK_STEP, State, begin_turn

MAX_CASES = 300
_MAX_TRIALS = 150  # lays tried in building one walk


class Way(NamedTuple):
    lays: list[Move]  # in a legal order
    cost: int
    stops: int
    hexes: list[int]

    @property
    def price(self) -> int:
        return len(self.lays) * LAY + self.cost * DOLLAR + self.stops


class Distance(NamedTuple):
    way: Way | None
    exact: bool  # no way is better; with no `way`, none exists
    at_least: int  # lays


class _Pass(NamedTuple):
    hex_index: int
    entry: int  # NONE at the home
    leaving: int  # NONE at the destination


class _Case(NamedTuple):
    narrowed: Mapping[int, PossibleTiles]  # by hex
    barred: frozenset[tuple[int, int]]  # a hex, and an edge by which it may not be left
    gone: frozenset[int] = frozenset()  # tiles whose last copy the narrowed hexes take


def find_distance(
    turn: BuildingTurn, scratch: Scratch, most_stops: int, must_stop: Callable[[], bool] = never
) -> Distance:
    """By lays, then cost, then stops; with this phase's tiles, and those now in the supply."""
    return _Search(turn, scratch, most_stops).run(must_stop)


def _serves(tile: PossibleTile, step: _Pass) -> bool:
    if NONE in (step.entry, step.leaving):
        return tile.exits >> max(step.entry, step.leaving) & 1 == 1
    return tile.joins(step.entry, step.leaving)


class _Search:
    def __init__(self, turn: BuildingTurn, scratch: Scratch, most_stops: int) -> None:
        self.board, self.scratch, self.most_stops = turn.board, scratch, most_stops
        self.corporation, self.state, self.choices = turn.corporation, turn.state.copy(), Choices()
        self.state.corporations[self.corporation].cash = ENDLESS_CASH
        begin_turn(self.state, TRACK_STEP)
        charter = self.board.charters[self.corporation]
        self.home, self.destination = charter.home, charter.destination
        self.neighbors = [land.neighbor.tolist() for land in self.board.hexes]
        self.is_stop = [land.kind != PLAIN for land in self.board.hexes]
        self.known: dict[tuple[int, frozenset[int]], PossibleTiles] = {}
        self.trials = self.furthest = 0

    def run(self, must_stop: Callable[[], bool]) -> Distance:
        best: Way | None = None
        unsettled = math.inf  # the least bound of the cases that were given up
        order = itertools.count()
        waiting: list[tuple[int, int, _Case, list[_Pass]]] = []
        cases, searched = [_Case({}, frozenset())], 0
        while True:
            for case in cases:
                searched += 1
                if found := self._shortest_walk(case):
                    heapq.heappush(waiting, (found[0], -next(order), case, found[1]))
            if not waiting or (best and best.price <= waiting[0][0]):
                break
            bound, _, case, walk = heapq.heappop(waiting)
            cases = self._split_at_hexside(case, walk)
            if not cases:
                way = self._build(case, walk)
                if way and (not best or way.price < best.price):
                    best = way
                if best and best.price <= bound:
                    break
                parts = self._split_at_hex(case, walk, way is not None)
                if parts is None:
                    unsettled = min(unsettled, bound)
                cases = parts or []
            if searched > MAX_CASES or must_stop():
                unsettled = min(unsettled, bound)
                break
        if unsettled == math.inf or (best and best.price <= unsettled):
            return Distance(best, True, len(best.lays) if best else 0)
        return Distance(best, False, -(-(int(unsettled) // (LAY // 2)) // 2))

    def _possible(self, case: _Case, hex_index: int) -> PossibleTiles:
        if hex_index in case.narrowed:
            return case.narrowed[hex_index]
        if (hex_index, case.gone) not in self.known:
            state = self.state.copy() if case.gone else self.state
            for tile in case.gone:
                state.supply[tile] = 0
            self.known[hex_index, case.gone] = find_possible_tiles(
                self.board, state, self.choices, hex_index
            )
        return self.known[hex_index, case.gone]

    def _shortest_walk(self, case: _Case) -> tuple[int, list[_Pass]] | None:
        """Its price, which no way in the case beats, and its passes."""
        tables = {}

        def end_prices(hex_index: int) -> dict[int, int]:
            possible = self._possible(case, hex_index)
            return {
                edge: possible.price_due(tile)
                for tile in reversed(possible.tiles)
                for edge in range(6)
                if tile.exits >> edge & 1
            }

        paid = sum(each.price(each.tiles[0]) for each in case.narrowed.values())
        arrivals = end_prices(self.destination)
        # A label: price, stops, the pass just made, and the label before it.
        labels: list[tuple[int, int, tuple[int, int, int], int]] = []
        queue = [
            (paid + due + 1, 1, (self.home, NONE, edge), NONE)
            for edge, due in end_prices(self.home).items()
        ]
        heapq.heapify(queue)
        fewest: dict[tuple[int, int], int] = {}  # stops, of the labels that left a hex by an edge
        while queue:
            label = price, stops, (hex_index, _, edge), _ = heapq.heappop(queue)
            labels.append(label)
            if edge == NONE:
                walk, at = [], len(labels) - 1
                while at != NONE:
                    walk.append(_Pass(*labels[at][2]))
                    at = labels[at][3]
                return price, walk[::-1]
            if (
                fewest.get((hex_index, edge), self.most_stops) <= stops
                or (hex_index, edge) in case.barred
            ):
                continue
            fewest[hex_index, edge] = stops
            hex_index, entry = self.neighbors[hex_index][edge], opposite(edge)
            if hex_index == self.destination:
                onward = [(NONE, arrivals[entry])] if entry in arrivals else []
            elif hex_index == self.home:
                continue
            else:
                if hex_index not in tables:
                    tables[hex_index] = pass_prices(self._possible(case, hex_index))
                onward = tables[hex_index][entry]
            price, stops = price + self.is_stop[hex_index], stops + self.is_stop[hex_index]
            for edge, due in onward:
                if edge == NONE or stops < fewest.get((hex_index, edge), self.most_stops):
                    step = (hex_index, entry, edge)
                    heapq.heappush(queue, (price + due, stops, step, len(labels) - 1))
        return None

    def _split_at_hexside(self, case: _Case, walk: list[_Pass]) -> list[_Case]:
        """Where the walk crosses a hexside both ways, a route does without one of them."""
        left = {(step.hex_index, step.leaving) for step in walk}
        for before, step in itertools.pairwise(walk):
            if (step.hex_index, step.entry) in left:
                ways = ((before.hex_index, before.leaving), (step.hex_index, step.entry))
                return [case._replace(barred=case.barred | {way}) for way in ways]
        return []

    def _split_at_hex(self, case: _Case, walk: list[_Pass], built: bool) -> list[_Case] | None:
        """Narrow a hex that keeps the walk from being built at its price; None if none is left."""
        visits, stuck = Counter(step.hex_index for step in walk), walk[self.furthest]

        def tiles_for(step: _Pass) -> set[int]:
            tiles = self._possible(case, step.hex_index).tiles
            serving = [tile for tile in tiles if _serves(tile, step)]
            return {each.tile for each in serving if 0 < each.lays == serving[0].lays}

        wanted = Counter(tile for step in walk for tile in tiles_for(step))
        scarce = {tile for tile in tiles_for(stuck) if wanted[tile] > self.state.supply[tile]}

        def suspicion(step: _Pass) -> tuple[bool, ...]:
            possible = self._possible(case, step.hex_index)
            price = min(possible.price_due(each) for each in possible.tiles if _serves(each, step))
            is_end = NONE in (step.entry, step.leaving)
            return (
                visits[step.hex_index] > 1,
                not built and step == stuck,
                not built and not scarce.isdisjoint(tiles_for(step)),
                built
                and not is_end
                and (step.leaving, price) not in pass_prices(possible)[step.entry],
            )

        for step in sorted(walk, key=suspicion, reverse=True):
            if any(suspicion(step)) and (parts := self._possible(case, step.hex_index).split()):
                cases = [self._narrow(case, step.hex_index, part) for part in parts]
                return [each for each in cases if each]
        return None

    def _narrow(self, case: _Case, hex_index: int, possible: PossibleTiles) -> _Case | None:
        narrowed, supply = {**case.narrowed, hex_index: possible}, self.state.supply
        taken = Counter(
            each.tiles[0].tile
            for each in narrowed.values()
            if each.tiles[0].lays and len({one.tile for one in each.tiles}) == 1
        )
        if any(count > supply[tile] for tile, count in taken.items()):
            return None
        return _Case(narrowed, case.barred, frozenset(t for t in taken if taken[t] == supply[t]))

    def _build(self, case: _Case, walk: list[_Pass]) -> Way | None:
        """Lay the walk by the rules, with the fewest lays that the case allows each hex."""
        allowance: dict[int, int] = {}
        for index, step in enumerate(walk):
            self.furthest, possible = index, self._possible(case, step.hex_index)
            steps = [other for other in walk if other.hex_index == step.hex_index]
            lays = [f.lays for f in possible.tiles if all(_serves(f, each) for each in steps)]
            if not lays or (len(steps) > 1 and not possible.twice):
                return None
            allowance[step.hex_index] = min(lays)
        self.trials = self.furthest = 0
        moves = self._lay_from(self.state, walk, 0, allowance)
        if moves is None:
            return None
        cost = sum(
            self._possible(case, hex_index).cost for hex_index in {lay.what for lay in moves}
        )
        stops = sum(self.is_stop[step.hex_index] for step in walk)
        return Way(moves, cost, stops, [step.hex_index for step in walk])

    def _lay_from(
        self, state: State, walk: list[_Pass], index: int, allowance: dict[int, int]
    ) -> list[Move] | None:
        while index < len(walk) and self._is_laid(state, walk[index]):
            index += 1
        if index == len(walk):
            return []
        self.furthest, step = max(self.furthest, index), walk[index]
        if not allowance[step.hex_index]:
            return None
        list_lays(self.board, state, self.scratch, self.choices, step.hex_index)
        lays = [Move(*row[:3]) for row in self.choices.rows() if row[0] == LAY_MOVE]
        left = allowance | {step.hex_index: allowance[step.hex_index] - 1}
        steps = [other for other in walk if other.hex_index == step.hex_index]
        after = state.copy()
        # Scarce tiles come last, in case a later hex can take no other.
        for lay in sorted(lays, key=lambda lay: -state.supply[tile_of(lay.which)]):
            after.buffer[:] = state.buffer
            play_build(self.board, after, [lay])
            begin_turn(after, TRACK_STEP)
            if (old := state.layout.tile[step.hex_index]) != NONE:
                after.supply[old] = state.supply[old]  # as the bound has it, no tile comes back
            tiles = find_possible_tiles(self.board, after, self.choices, step.hex_index).tiles
            in_reach = (tile for tile in tiles if tile.lays <= left[step.hex_index])
            if not any(all(_serves(tile, each) for each in steps) for tile in in_reach):
                continue
            self.trials += 1
            if self.trials > _MAX_TRIALS:
                break
            if (rest := self._lay_from(after, walk, index, left)) is not None:
                return [lay, *rest]
        return None

    def _is_laid(self, state: State, step: _Pass) -> bool:
        if NONE in (step.entry, step.leaving):
            exits = stop_exits(self.board, state.layout, step.hex_index, 0)
            return exits >> max(step.entry, step.leaving) & 1 == 1
        onward = onward_edges(
            self.board, state.layout, self.corporation, step.hex_index, step.entry
        )
        return onward >> step.leaving & 1 == 1
