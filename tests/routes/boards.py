"""1870 positions for tests, and their routes walked hex by hex from the data file alone."""

import gzip
import json
import random
import warnings
from itertools import pairwise
from pathlib import Path

from sim.files.documents import Document
from sim.game1870.components import DATA
from sim.game1870.files.position_file import read_position
from tests.routes.brute import Candidate, limit

SAMPLES = Path(__file__).parents[1] / "data"
STEPS = [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)]
HEXES, TILES = DATA["hexes"], DATA["tiles"]


def read(position):
    """The board, layout and operating corporation of a position given as plain data."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = read_position(Document("test", {"game": "1870", **position}))
    return found.board, found.layout, found.operating


def lines_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path) as lines:
        return [json.loads(line) for line in lines]


def across(name, edge):
    rows, columns = STEPS[edge]
    return f"{chr(ord(name[0]) + rows)}{int(name[1:]) + columns}"


def edge_to(name, neighbor):
    return [across(name, edge) for edge in range(6)].index(neighbor)


def turned(tile, rotation):
    pieces = TILES[tile].get("stops") or TILES[tile]["tracks"]
    return [{(edge + rotation) % 6 for edge in piece} for piece in pieces]


def fitting(name):
    """Every tile and rotation that can lie on a hex."""
    place = HEXES[name]
    return [
        (tile, rotation)
        for tile, data in TILES.items()
        if data.get("kind") == place.get("kind") and data["color"] != "gray"
        if data["color"] != "brown" or ("label" in data) == place.get("p_city", False)
        for rotation in range(6)
        if set().union(*turned(tile, rotation)).isdisjoint(place.get("closed", ()))
    ]


def laid(*lines):
    """The simplest tiles that carry these lines, each the hexes along it."""
    pieces = {}
    for line in lines:
        hexes = [None, *line.split(), None]
        for before, name, after in zip(hexes, hexes[1:], hexes[2:], strict=False):
            edges = {edge_to(name, other) for other in (before, after) if other}
            pieces.setdefault(name, []).append(edges)
    return {
        name: next(
            f"{tile}/{rotation}"
            for tile, rotation in fitting(name)
            if all(any(edges <= piece for piece in turned(tile, rotation)) for edges in wanted)
        )
        for name, wanted in pieces.items()
        if HEXES[name].get("kind") != "offboard"
    }


def random_position(seed):
    """A patch of crowded track around a corporation's home."""
    dice = random.Random(seed)
    operating = dice.choice(["SP", "SP", "TP", "FW", "MKT", "MP", "GMO", "IC"])
    charter = DATA["corporations"][operating]
    tiles, frontier = {}, [charter["home"], *[charter["destination"]] * (dice.random() < 0.5)]
    seen = set(frontier)
    size = dice.randint(10, 45)
    while frontier and len(tiles) < size:
        name = frontier.pop(dice.randrange(min(len(frontier), 4)))
        edges = HEXES[name].get("exits")
        if not edges:
            choices = fitting(name)
            if not choices:
                continue
            wanted = {e for e in range(6) if _points_at(tiles, across(name, e), (e + 3) % 6)}
            tile, rotation = max(
                dice.choices(choices, k=12),
                key=lambda choice: len(wanted & set().union(*turned(*choice))),
            )
            tiles[name] = f"{tile}/{rotation}"
            edges = sorted(set().union(*turned(tile, rotation)))
        frontier += [across(name, edge) for edge in edges if across(name, edge) not in seen]
        seen.update(frontier)
    cities = [name for name in tiles if HEXES[name].get("kind") == "city"]
    others = [name for name in DATA["corporations"] if name != operating]
    corporations = {operating: {"trains": [], "stations": [charter["home"]]}}
    for name in cities:
        slots = TILES[tiles[name].split("/")[0]]["slots"] - (name == charter["home"])
        for owner in dice.sample([operating] * 4 + others, dice.randint(0, slots)):
            stations = corporations.setdefault(owner, {"stations": []})["stations"]
            if name not in stations and len(stations) < 2:
                stations.append(name)
    own = corporations[operating]
    own["trains"] = dice.choices(["2", "3", "4", "5", "6", "8", "D"], k=dice.randint(1, 3))
    reachable = charter["destination"] in tiles or "exits" in HEXES[charter["destination"]]
    if reachable and charter["destination"] not in own["stations"]:
        own["destination_token"] = dice.random() < 0.6
    position = {"phase": dice.choice("2346"), "operating": operating, "tiles": tiles}
    for token in ("cattle", "port"):
        if places := [name for name in cities if HEXES[name].get(token)]:
            position[token] = {"hex": dice.choice(places), "owner": dice.choice(list(corporations))}
    if "port" in position:
        position["port"]["open"] = dice.random() < 0.5
    return position | {"corporations": corporations}


def _points_at(tiles, name, edge):
    return any(edge in piece for piece in _pieces(tiles, name))


def _pieces(tiles, name):
    if name in tiles:
        tile, rotation = tiles[name].split("/")
        return turned(tile, int(rotation))
    return [set(HEXES[name]["exits"])] if "exits" in HEXES.get(name, ()) else []


class Referee:
    """The route rules for the operating corporation of a position, written out plainly."""

    def __init__(self, position):
        self.position, self.tiles, self.name = position, position["tiles"], position["operating"]
        charter, own = DATA["corporations"][self.name], position["corporations"][self.name]
        self.doubled = charter["destination"] if own.get("destination_token") else None
        self.stations, self.trains = {*own["stations"], self.doubled}, own["trains"]

    def tile(self, name):
        return TILES[self.tiles[name].split("/")[0]]

    def passable(self, name):
        kind = HEXES[name]["kind"]
        if kind != "city":
            return kind != "offboard"
        taken = sum(name in each["stations"] for each in self.position["corporations"].values())
        return name in self.stations or taken < self.tile(name)["slots"]

    def pays(self, name, at_end):
        if name in self.tiles:
            value = self.tile(name)["value"]
        else:
            phase = self.position["phase"]
            value = HEXES[name]["revenue"][0 if phase in "123" else 1 if phase in "45" else 2]
        value *= 2 if at_end and name == self.doubled else 1
        cattle, port = self.position.get("cattle", {}), self.position.get("port", {})
        if cattle.get("hex") == name and cattle.get("owner") == self.name:
            value += 10
        if port.get("hex") == name:
            value += 20 if port.get("owner") == self.name else 10 * port["open"]
        return value

    def revenue(self, stops):
        return sum(self.pays(stop[0], stop in (stops[0], stops[-1])) for stop in stops)

    def every_route(self):
        longest = max(map(limit, self.trains))
        waiting = [
            (((name, index),), name, edges, frozenset())
            for name in HEXES
            if "kind" in HEXES[name]
            for index, edges in enumerate(_pieces(self.tiles, name))
        ]
        while waiting:
            stops, here, edges, track = waiting.pop()
            for edge in edges:
                name, entry = across(here, edge), (edge + 3) % 6
                hexside = frozenset([here, name])
                for index, piece in enumerate(_pieces(self.tiles, name)):
                    if entry not in piece or hexside in track or (name, index) in stops:
                        continue
                    longer = (*stops, (name, index)) if "kind" in HEXES[name] else stops
                    if longer != stops and any(stop[0] in self.stations for stop in longer):
                        yield Candidate(self.revenue(longer), longer, track | {hexside})
                    if longer == stops or (self.passable(name) and len(longer) < longest):
                        waiting.append((longer, name, piece - {entry}, track | {hexside}))

    def assert_legal(self, run):
        free, crossed = list(self.trains), set()
        for route in run.routes:
            free.remove(route.train)
            stops = [(stop.hex, stop.index) for stop in route.stops]
            assert 2 <= len(stops) == len(set(stops)) <= limit(route.train)
            assert any(name in self.stations for name, _ in stops)
            assert all(self.passable(name) for name, _ in stops[1:-1])
            assert route.revenue == self.revenue(stops) == sum(stop.value for stop in route.stops)
            assert [name for name in route.hexes if "kind" in HEXES[name]] == [s[0] for s in stops]
            for hexside in map(frozenset, pairwise(route.hexes)):
                assert hexside not in crossed
                crossed.add(hexside)
            self._assert_on_track(route)
        assert run.revenue == sum(route.revenue for route in run.routes) <= run.bound

    def _assert_on_track(self, route):
        walked = [route.track[0][0]]
        for name, start, end in route.track:
            pieces, (low, high) = _pieces(self.tiles, name), sorted((start, end))
            assert low in pieces[high - 6] if high >= 6 else {low, high} in pieces
            assert name == walked[-1]
            walked += [across(name, end)] if end < 6 else []
        for (_, _, end), (_, start, _) in pairwise(route.track):
            assert start == (end if end >= 6 else (end + 3) % 6)
        assert walked == route.hexes
