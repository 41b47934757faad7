"""Track that no game by the rules leaves as it lies: the sign of a tile missed or turned wrongly.

Every tile was laid within a station's reach, and every station was placed within reach of its
corporation's home. Cities may have filled since, so no station blocks here.
"""

import functools
from collections.abc import Collection, Iterator

from sim.errors import Fault
from sim.game1870.board import Board, opposite
from sim.game1870.components import CITY, CORPORATIONS, HEX_COUNT, HEXES, NONE, OFFBOARD
from sim.game1870.map.layout import Layout
from sim.game1870.notation.names import hex_label, some_of
from sim.game1870.notation.tiles import TurnedTile, pieces_of
from sim.game1870.variants import printed_board

_HINT = "a tile on the way may be missing or turned wrongly"
_EDGES_IN = [[edge for edge in range(6) if edges >> edge & 1] for edges in range(64)]


def loose_track(board: Board, layout: Layout, closed: Collection[int] = ()) -> Iterator[Fault]:
    """The stations of `closed` corporations are gone, so their track is traced from their homes."""
    track = _Track(layout)
    present = _present(layout)
    homes = [charter.home for charter in board.charters]
    networks: dict[int, set[int]] = {}  # by the hex that each is traced from
    for source in (*present, *(homes[corporation] for corporation in closed)):
        known = [each for each in networks.values() if source in each]
        is_city = track.kinds[source] == CITY  # track does not lead through an off-board
        networks[source] = known[0] if known and is_city else track.reach(source)
    loose = set(track.tiles).difference(*networks.values())
    while loose:
        group = track.joined_to(min(loose), loose)
        loose -= group
        yield _out_of_reach(track, sorted(group), homes)
    for corporation, home in enumerate(homes):
        own = [n for n, there in present.items() if there >> corporation & 1 and n in track.pieces]
        if home not in own or len(own) == 1 or not track.is_joined(home):
            continue
        ends = [n for n in own if n in networks[home] and track.kinds[n] == OFFBOARD]
        if apart := [n for n in own if not any(n in networks[end] for end in (home, *ends))]:
            cause = f"no track leads from its home to {some_of([*map(hex_label, apart)])}; {_HINT}"
            place = f"corporations.{CORPORATIONS[corporation]}.stations"
            yield Fault(cause, place, hexes=tuple(HEXES[n] for n in apart))


def lone_homes(board: Board, layout: Layout) -> Iterator[Fault]:
    """A first tile may face away from the track beside it, but that is seldom what was meant."""
    track, present = _Track(layout), _present(layout)
    for home in sorted({charter.home for charter in board.charters}):
        if home in present and home in track.tiles and not track.is_joined(home):
            if near := track.blocked(home):
                cause = f"{track.tile_on(home)} joins no other track, not even that of "
                cause += f"{some_of([*map(hex_label, near)])}; it may be turned wrongly"
                yield Fault(cause, f"tiles.{HEXES[home]}", hexes=(HEXES[home],))


def _present(layout: Layout) -> dict[int, int]:
    """By hex, a bit for each corporation that has a station or its destination token there."""
    both = zip(layout.stations.tolist(), layout.destination_tokens.tolist(), strict=True)
    return {n: one | other for n, (one, other) in enumerate(both) if one | other}


def _out_of_reach(track: "_Track", group: list[int], homes: list[int]) -> Fault:
    hexes = tuple(HEXES[n] for n in group)
    if len(group) == 1 and not track.is_joined(group[0]):
        place = f"tiles.{hexes[0]}"
        cause = f"{track.tile_on(group[0])} joins no other track; it may be turned wrongly"
    else:
        place = "tiles"
        cause = f"no station can reach the track on {some_of(hexes)}; {_HINT}"
        if near := sorted({other for n in group for other in track.blocked(n)}):
            cause += f" (look at {some_of([HEXES[n] for n in near])})"
    if absent := [name for name, home in zip(CORPORATIONS, homes, strict=True) if home in group]:
        cause += f", or the home station of {' or '.join(absent)} may be left out"
    return Fault(cause, place, hexes=hexes)


@functools.cache
def _geography() -> tuple[list[int], list[list[int]], dict[int, tuple[int, ...]]]:
    """Kinds, neighbors and the off-boards' track, which a batch reads faster from plain lists."""
    hexes = printed_board().hexes
    offboards = {n: (land.open_edges,) for n, land in enumerate(hexes) if land.kind == OFFBOARD}
    return [land.kind for land in hexes], [land.neighbor.tolist() for land in hexes], {**offboards}


class _Track:
    def __init__(self, layout: Layout) -> None:
        self.kinds, self.neighbors, offboards = _geography()
        laid = enumerate(zip(layout.tile.tolist(), layout.rotation.tolist(), strict=True))
        self.tiles = {n: each for n, each in laid if each[0] != NONE}
        self.pieces = offboards | {n: pieces_of(*each) for n, each in self.tiles.items()}

    def tile_on(self, hex_index: int) -> TurnedTile:
        return TurnedTile(*self.tiles[hex_index])

    def exits(self, hex_index: int) -> int:
        exits = 0
        for piece in self.pieces.get(hex_index, ()):
            exits |= piece
        return exits

    def reach(self, source: int) -> set[int]:
        """The hexes whose track can be met from a station on this one."""
        reached, left = {source}, [0] * HEX_COUNT
        waiting = [(source, self.exits(source))]
        for hex_index, edges in waiting:
            edges &= ~left[hex_index]
            left[hex_index] |= edges
            for edge in _EDGES_IN[edges]:
                other, entry = self.neighbors[hex_index][edge], 1 << opposite(edge)
                for piece in self.pieces.get(other, ()):
                    if piece & entry:
                        reached.add(other)
                        # A station in a city lets track be built back the way that it came.
                        if (kind := self.kinds[other]) != OFFBOARD:
                            waiting.append((other, piece if kind == CITY else piece ^ entry))
        return reached

    def _sides(self, hex_index: int) -> Iterator[tuple[int, bool, bool]]:
        """Each neighbor with track, and whether each of the two has an exit toward the other."""
        exits = self.exits(hex_index)
        for edge, other in enumerate(self.neighbors[hex_index]):
            if other in self.pieces:
                yield other, exits >> edge & 1 == 1, self.exits(other) >> opposite(edge) & 1 == 1

    def is_joined(self, hex_index: int) -> bool:
        neighbors = self.neighbors[hex_index]
        for edge in _EDGES_IN[self.exits(hex_index)]:
            if self.exits(neighbors[edge]) >> opposite(edge) & 1:
                return True
        return False

    def blocked(self, hex_index: int) -> list[int]:
        """The neighboring tiles where the track of one runs into a blank side of the other."""
        sides = self._sides(hex_index)
        return [other for other, ours, theirs in sides if ours != theirs and other in self.tiles]

    def joined_to(self, start: int, among: set[int]) -> set[int]:
        group = [start]
        for hex_index in group:
            joined = [other for other, ours, theirs in self._sides(hex_index) if ours and theirs]
            group += [n for n in joined if n in among and n not in group]
        return set(group)
