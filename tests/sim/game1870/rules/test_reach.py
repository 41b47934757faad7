"""The blossom search of rules/operating/reach.py against a walk along every line of track."""

import random

from sim.game1870.components import CITY, HEX_COUNT, HEXES, NONE, PLAIN, TILE_COUNT
from sim.game1870.map.layout import Layout, can_pass, clear_layout, stop_exits
from sim.game1870.rules.operating.reach import Reach, find_reach, onward_edges
from sim.game1870.rules.operating.track import can_use
from sim.game1870.rules.scratch import Scratch
from tests.sim.game1870.setups import BOARD

# The middle of the map: plain hexes around a few towns and cities.
PATCH = [n for n, name in enumerate(HEXES) if name[0] in "CDEFG" and 3 <= int(name[1:]) <= 10]


def random_layout(chance):
    layout = Layout()
    clear_layout(layout)
    for hex_index in PATCH:
        land = BOARD.hexes[hex_index]
        tiles = [n for n in range(TILE_COUNT) if BOARD.tiles[n].kind == land.kind]
        tiles = [n for n in tiles if BOARD.tiles[n].color or chance.random() < 0.3]
        if chance.random() < 0.95:
            layout.tile[hex_index], layout.rotation[hex_index] = (
                chance.choice(tiles),
                chance.randrange(6),
            )
    cities = [hex_index for hex_index in PATCH if BOARD.hexes[hex_index].kind == CITY]
    layout.stations[cities[0]] = 1
    layout.stations[cities[1]] = chance.choice([0, 1, 0b1110])
    return layout


def walk(layout, banned=NONE):
    """Every (hex, edge in, edge out or None) on some line from a station, no hexside twice."""
    found = set()

    def leave(hex_index, edge, used):
        across, entry = BOARD.hexes[hex_index].neighbor[edge], (edge + 3) % 6
        side = min(hex_index * 6 + edge, across * 6 + entry)
        if side in used or banned in (hex_index * 6 + edge, across * 6 + entry):
            return False
        found.add((across, entry, None))
        if layout.tile[across] == NONE:
            return True
        tile, onward = BOARD.tiles[layout.tile[across]], 0
        if tile.kind == PLAIN:
            onward, used = tile.links[layout.rotation[across], entry], used | {side}
        else:
            for stop in range(2):
                exits = stop_exits(BOARD, layout, across, stop)
                if exits >> entry & 1 and can_pass(BOARD, layout, 0, across):
                    onward, used = exits & ~(1 << entry), used | {side}
        for other in range(6):
            if onward >> other & 1 and leave(across, other, used):
                found.add((across, entry, other))
        return True

    for hex_index in PATCH:
        for edge in range(6 if layout.stations[hex_index] & 1 else 0):
            if stop_exits(BOARD, layout, hex_index, 0) >> edge & 1:
                leave(hex_index, edge, frozenset())
    return found


def flood(layout):
    """What a search that forgot the hexsides used would reach."""
    reached = set()
    waiting = [
        (hex_index, edge)
        for hex_index in PATCH
        for edge in range(6 if layout.stations[hex_index] & 1 else 0)
        if stop_exits(BOARD, layout, hex_index, 0) >> edge & 1
    ]
    while waiting:
        hex_index, edge = waiting.pop()
        point = BOARD.hexes[hex_index].neighbor[edge], (edge + 3) % 6
        if point not in reached:
            reached.add(point)
            edges = onward_edges(BOARD, layout, 0, *point)
            waiting += [(point[0], other) for other in range(6) if edges >> other & 1]
    return reached


def test_the_search_reaches_what_a_walk_reaches():
    reach, loops_mattered = Reach(), 0
    for seed in range(1500):
        chance = random.Random(seed)
        layout = random_layout(chance)
        banned = chance.choice([NONE, chance.choice(PATCH) * 6 + chance.randrange(6)])
        find_reach(BOARD, layout, reach, 0, NONE, banned)
        arrivals = {
            (n, e) for n in range(HEX_COUNT) for e in range(6) if reach.arrivals[n] >> e & 1
        }
        assert arrivals == {(hex_index, edge) for hex_index, edge, _ in walk(layout, banned)}, seed
        loops_mattered += banned == NONE and arrivals != flood(layout)
    assert loops_mattered > 10


def test_a_plain_upgrade_is_usable_when_some_line_runs_over_its_new_track():
    scratch, answers = Scratch(), set()
    for seed in range(300):
        chance = random.Random(seed)
        layout = random_layout(chance)
        find_reach(BOARD, layout, scratch.reach, 0, NONE, NONE)
        for hex_index in PATCH:
            old, turned = BOARD.tiles[layout.tile[hex_index]], layout.rotation[hex_index]
            if (
                layout.tile[hex_index] == NONE
                or old.kind != PLAIN
                or not scratch.reach.arrivals[hex_index]
            ):
                continue
            ways = [
                (tile, rotation)
                for tile in range(TILE_COUNT)
                for rotation in range(6 if old.upgrades >> tile & 1 else 0)
                if not any(
                    old.links[turned, e] & ~BOARD.tiles[tile].links[rotation, e] for e in range(6)
                )
            ]
            for way in chance.sample(ways, min(1, len(ways))):
                after = layout.copy()
                after.tile[hex_index], after.rotation[hex_index] = way
                used = any(
                    there == hex_index
                    and out is not None
                    and not old.links[turned, entry] >> out & 1
                    for there, entry, out in walk(after)
                )
                assert can_use(BOARD, layout, scratch, 0, hex_index, *way) == used, (
                    seed,
                    hex_index,
                )
                answers.add(used)
    assert answers == {False, True}
