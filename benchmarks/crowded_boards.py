"""Crowded 1870 boards, each made from a seed: the hardest work that a route search can be given.

    python -m benchmarks.crowded_boards FIRST_SEED COUNT > boards.jsonl

Tiles are laid and upgraded by the rules, from one box, until hardly any that is left fits. Nobody
pays for them, and a tile needs only to join the track, not to be reached by one corporation.
"""

import argparse
import functools
import json
import math
import random
from collections.abc import Sequence
from typing import Any

from routes.search.network import Network
from sim.game import Setup
from sim.game1870.board import Board, opposite
from sim.game1870.components import (
    CITY,
    CORPORATIONS,
    HEX_COUNT,
    NONE,
    OFFBOARD,
    PHASE_8,
    PHASES,
    PLAIN,
    TILE_COUNT,
)
from sim.game1870.files.position_file import layout_content
from sim.game1870.map.editing import put_station, put_trains
from sim.game1870.map.layout import clear_layout, free_slots, has_station
from sim.game1870.map.tracer import WHOLE_MAP, Tracer, trace
from sim.game1870.rules.operating.track import rotation_refusal, tile_refusal
from sim.game1870.state import State
from sim.game1870.variants import make_board

# A phase and the trains. Half of the boards have a diesel and another train.
FLEETS = [
    *[("D", trains) for trains in ["D,D"] * 4 + ["6,D"] * 3 + ["5,D"] * 3 + ["D"] * 2],
    *[("8", trains) for trains in ("12,12", "10,12", "8,12", "6,12", "12")],
    *[("7", trains) for trains in ("10,10", "8,10")],
    ("6", "6,8"),
]
TANGLES = [0, 100, 200, 400, 800]


@functools.cache
def _board() -> Board:
    return make_board(Setup("1870", 4, "printed", ()))


@functools.cache
def _tracing() -> tuple[Tracer, Network]:
    return Tracer(), Network()


@functools.cache
def _lays(hex_index: int, old: int, turned: int) -> list[tuple[int, int]]:
    """The tiles and rotations that may follow this one on the hex, while the box has them."""
    board, state = _board(), State()
    state.layout.phase = PHASE_8
    state.layout.tile[hex_index], state.layout.rotation[hex_index] = old, turned
    for private in range(len(state.private_owner)):
        state.private_owner[private] = NONE
    for tile in range(TILE_COUNT):
        state.supply[tile] = 1
    return [
        (tile, rotation)
        for tile in range(TILE_COUNT)
        if not tile_refusal(board, state, hex_index, tile)
        for rotation in range(board.tiles[tile].turns)
        if not rotation_refusal(board, state, hex_index, tile, rotation)
    ]


class _Builder:
    """Each board has its own taste: how neatly its tiles join, and where its junctions gather."""

    def __init__(self, dice: random.Random) -> None:
        self.dice, self.board, self.layout = dice, _board(), State().layout
        clear_layout(self.layout)
        self.supply = [tile.count for tile in self.board.tiles]
        self.neighbors = [land.neighbor.tolist() for land in self.board.hexes]
        self.exits = [land.open_edges * (land.kind == OFFBOARD) for land in self.board.hexes]
        self.homes = {charter.home for charter in self.board.charters}
        self.noise = dice.choice([0.3, 0.6, 1.0, 2.0])
        focus, pull = dice.randrange(HEX_COUNT), dice.choice([0.0, 0.0, 0.15, 0.3, 0.6])
        self.weights = [
            math.exp(-pull * steps) if land.kind == PLAIN else 2.0
            for steps, land in zip(self._steps_from(focus), self.board.hexes, strict=True)
        ]

    def _steps_from(self, start: int) -> list[int]:
        steps, queue = {start: 0}, [start]
        for hex_index in queue:
            for other in self.neighbors[hex_index]:
                if other != NONE and other not in steps:
                    steps[other] = steps[hex_index] + 1
                    queue.append(other)
        return [steps[hex_index] for hex_index in range(HEX_COUNT)]

    def lay_tiles(self, hexes: Sequence[int] = range(HEX_COUNT)) -> None:
        """Go round the hexes, the favored ones more often, until none takes a tile."""
        while True:
            waiting = [hex_index for hex_index in hexes if self._choices(hex_index)]
            if not waiting:
                return
            weights = [self.weights[hex_index] for hex_index in waiting]
            for hex_index in self.dice.choices(waiting, weights, k=len(waiting) // 4 + 1):
                if choices := self._choices(hex_index):
                    self._lay(hex_index, choices)

    def tangle(self, tries: int) -> None:
        """Build a few hexes anew, again and again, and keep what gives the map more stretches."""
        layout, most = self.layout, self._count_stretches()
        for _ in range(tries):
            before = bytes(layout.buffer), self.supply[:], self.exits[:]
            middle, *others = self.dice.sample(range(HEX_COUNT), 3)
            near = [middle, *self.dice.sample(self.neighbors[middle], 2), *others]
            hexes = [at for at in dict.fromkeys(near) if at != NONE and layout.tile[at] != NONE]
            for hex_index in hexes:
                self.supply[layout.tile[hex_index]] += 1
                layout.tile[hex_index], layout.rotation[hex_index], self.exits[hex_index] = (
                    NONE,
                    0,
                    0,
                )
            self.lay_tiles(hexes)
            count = self._count_stretches()
            if count >= most and all(layout.tile[hex_index] != NONE for hex_index in hexes):
                most = count
            else:
                layout.buffer[:], self.supply, self.exits = before

    def _count_stretches(self) -> int:
        tracer, network = _tracing()
        trace(self.board, self.layout, tracer, network, 0, WHOLE_MAP)
        return 0 if tracer.overflowed else network.stretches

    def _facing(self, hex_index: int) -> int:
        """The edges at which a neighbor's track ends."""
        return sum(
            (self.exits[other] >> opposite(edge) & 1) << edge
            for edge, other in enumerate(self.neighbors[hex_index])
            if other != NONE
        )

    def _choices(self, hex_index: int) -> list[tuple[int, int]]:
        lays = _lays(hex_index, self.layout.tile[hex_index], self.layout.rotation[hex_index])
        lays = [lay for lay in lays if self.supply[lay[0]]]
        if not lays or hex_index in self.homes:
            return lays
        facing = self._facing(hex_index)
        return [lay for lay in lays if self.board.tiles[lay[0]].exits[lay[1]] & facing]

    def _lay(self, hex_index: int, choices: list[tuple[int, int]]) -> None:
        facing = self._facing(hex_index)
        hopes = [self._hope(other) for other in self.neighbors[hex_index]]

        def merit(lay: tuple[int, int]) -> float:
            shape = self.board.tiles[lay[0]]
            exits = shape.exits[lay[1]]
            joins = sum(
                1 if facing >> edge & 1 else hopes[edge] for edge in range(6) if exits >> edge & 1
            )
            branches = sum(shape.links[lay[1], edge].bit_count() > 1 for edge in range(6))
            return joins + 0.25 * branches + self.noise * self.dice.random()

        tile, rotation = max(choices, key=merit)
        if self.layout.tile[hex_index] != NONE:
            self.supply[self.layout.tile[hex_index]] += 1
        self.supply[tile] -= 1
        self.layout.tile[hex_index], self.layout.rotation[hex_index] = tile, rotation
        self.exits[hex_index] = self.board.tiles[tile].exits[rotation]

    def _hope(self, hex_index: int) -> float:
        """Roughly the chance that track which points at this hex will be joined later."""
        if hex_index == NONE or not _lays(
            hex_index, self.layout.tile[hex_index], self.layout.rotation[hex_index]
        ):
            return -0.5
        if self.board.hexes[hex_index].kind == CITY:
            return 0.8
        return 0.5 if self.layout.tile[hex_index] == NONE else 0.2

    def choose_runner(self) -> int:
        """A corporation with track from its home in two directions."""
        homes = [charter.home for charter in self.board.charters]
        ways = [(self.exits[home] & self._facing(home)).bit_count() for home in homes]
        return self.dice.choice([number for number, count in enumerate(ways) if count >= 2])

    def place_stations(self, runner: int) -> None:
        """The runner has up to all of its own. A rival has at most its home and one more."""
        board, layout, dice = self.board, self.layout, self.dice
        started = dice.choice([0.0, 0.5, 1.0, 1.0])
        rivals = [n for n in range(len(CORPORATIONS)) if n != runner and dice.random() < started]
        for corporation in (runner, *rivals):
            charter = board.charters[corporation]
            if free_slots(board, layout, charter.home):
                put_station(board, layout, corporation, charter.home)
        if dice.random() < 0.75:
            layout.destination_tokens[board.charters[runner].destination] |= 1 << runner
        more = [runner] * dice.randrange(board.charters[runner].stations)
        for corporation in more + [rival for rival in rivals if dice.random() < 0.1]:
            cities = [
                hex_index
                for hex_index in range(HEX_COUNT)
                if layout.tile[hex_index] != NONE and free_slots(board, layout, hex_index)
                if not has_station(layout, corporation, hex_index)
                if hex_index != board.charters[corporation].destination
            ]
            if has_station(layout, corporation, board.charters[corporation].home):
                put_station(board, layout, corporation, dice.choice(cities))


def crowded_board(seed: int) -> dict[str, Any]:
    """The content of a position file."""
    dice = random.Random(seed)
    builder = _Builder(dice)
    builder.lay_tiles()
    builder.tangle(dice.choice(TANGLES))
    builder.lay_tiles()
    runner = builder.choose_runner()
    builder.place_stations(runner)
    phase, trains = FLEETS[seed % len(FLEETS)]
    builder.layout.phase = PHASES.index(phase)
    put_trains(builder.layout, runner, trains)
    content = {"game": "1870", "operating": CORPORATIONS[runner]}
    return content | layout_content(builder.board, builder.layout)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        print(json.dumps({"id": seed, **crowded_board(seed)}))


if __name__ == "__main__":
    main()
