"""Where things lie on the 1870 map. A hex's corners are one unit from its centre."""

import cmath
import functools
import math
from collections.abc import Sequence

from analysis.output.shapes import Point
from sim.game1870.components import CITY, DATA, HEXES, KINDS, TILES
from sim.game1870.map.pricing import STOP_END

APOTHEM = math.sqrt(3) / 2
CENTERS = [complex(int(name[1:]) * APOTHEM, (ord(name[0]) - ord("A")) * 1.5) for name in HEXES]
# From a hex's centre: each edge's direction, and the corner between it and the next edge.
FACING = [cmath.rect(1, math.radians(120 + 60 * edge)) for edge in range(6)]
CORNERS = [cmath.rect(1, math.radians(150 + 60 * edge)) for edge in range(6)]
UPPER_RIGHT = CORNERS[3]

_STEPS = 14
_HANDLES = {1: 0.385, 2: 0.536, 3: 0.577}  # by edges apart: these make circular arcs


def bezier(start: Point, first: Point, second: Point, end: Point) -> list[Point]:
    shares = [(step / _STEPS, 1 - step / _STEPS) for step in range(_STEPS + 1)]
    return [u**3 * start + 3 * u * t * (u * first + t * second) + t**3 * end for t, u in shares]


@functools.cache
def _curve(start: int, end: int) -> list[Point]:
    inner = APOTHEM - _HANDLES[min((start - end) % 6, (end - start) % 6)]
    one, other = FACING[start], FACING[end]
    return bezier(one * APOTHEM, one * inner, other * inner, other * APOTHEM)


@functools.cache
def tile_track(tile: int, rotation: int) -> dict[tuple[int, int], list[Point]]:
    """Each piece of track by its two ends, the lower first, drawn from that end."""
    data = DATA["tiles"][TILES[tile]]
    pieces = [sorted((e + rotation) % 6 for e in p) for p in data.get("stops") or data["tracks"]]
    if "stops" not in data:
        # Straight track needs only its ends.
        return {(a, b): _curve(a, b)[:: _STEPS if b - a == 3 else 1] for a, b in pieces}
    track: dict[tuple[int, int], list[Point]] = {}
    for index, edges in enumerate(pieces):
        stop = STOP_END + index
        if data["kind"] == KINDS[CITY] or len(edges) > 2:
            track |= {(edge, stop): [FACING[edge] * APOTHEM, 0j] for edge in edges}
            continue
        curve = _curve(*edges)
        split = _town_step(curve, [p for other in pieces if other != edges for p in _curve(*other)])
        track[edges[0], stop], track[edges[1], stop] = curve[: split + 1], curve[split:][::-1]
    return track


def _town_step(curve: Sequence[Point], other_track: Sequence[Point]) -> int:
    """A town lies halfway along its track, unless the tile's other track is in the way."""

    def clearance(step: int) -> float:
        return min([0.4, *(abs(curve[step] - point) for point in other_track)])

    return max((_STEPS // 2, 3, _STEPS - 3), key=lambda step: round(clearance(step), 3))


def river_course(bank: int, has_stop: bool) -> list[Point]:
    """The Mississippi through a hex: between the corners at which this bank's edges end."""
    start, end = (CORNERS[e] for e in range(6) if (bank >> e ^ bank >> (e + 1) % 6) & 1)
    # A stop lies on the bank, so the river bends around its far side.
    away = -sum(FACING[edge] for edge in range(6) if bank >> edge & 1)
    bend = 0.62 * away / abs(away) if has_stop else 0.1 * (start + end)
    return bezier(start, bend + 0.3 * start, bend + 0.3 * end, end)
