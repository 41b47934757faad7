"""What is unusual about a layout: it can be run, but no game by the rules would reach it."""

from collections import Counter
from collections.abc import Iterator

from sim.game1870.board import Board
from sim.game1870.components import (
    COLORS,
    CORPORATIONS,
    HEXES,
    NONE,
    PHASE_5,
    PHASES,
    TILES,
    TRAINS,
)
from sim.game1870.map.layout import Layout
from sim.game1870.notation.names import hex_label


def oddities(board: Board, layout: Layout) -> Iterator[tuple[str, str]]:
    """Each one's place in a position file, and its cause."""
    yield from _tiles(board, layout)
    yield from _trains(board, layout)
    yield from _stations(board, layout)
    for token, hex_index in (("cattle", layout.cattle_hex), ("port", layout.port_hex)):
        if hex_index != NONE and layout.phase >= PHASE_5:
            yield token, "the token leaves the map in phase 5, but is counted here"


def _tiles(board: Board, layout: Layout) -> Iterator[tuple[str, str]]:
    tiles, newest = layout.tile.tolist(), board.phases[layout.phase].color
    early = []
    for tile, count in Counter(tiles).items():
        if tile == NONE:
            continue
        shape = board.tiles[tile]
        if count > shape.count:
            yield "tiles", f"{count} copies of tile {TILES[tile]}, but the box holds {shape.count}"
        if shape.color > newest:
            early += [name for name, other in zip(HEXES, tiles, strict=True) if other == tile]
    if early:
        listed = ", ".join(early[:6]) + ", ..." * (len(early) > 6)
        yield "tiles", f"phase {PHASES[layout.phase]} has no tiles past {COLORS[newest]}: {listed}"


def _trains(board: Board, layout: Layout) -> Iterator[tuple[str, str]]:
    phase, limit = PHASES[layout.phase], board.phases[layout.phase].train_limit
    owned = layout.trains.tolist()
    for name, counts in zip(CORPORATIONS, owned, strict=True):
        place = f"corporations.{name}.trains"
        if sum(counts) > limit:
            yield place, f"{sum(counts)} trains, but the limit in phase {phase} is {limit}"
        for kind in [kind for kind, count in enumerate(counts) if count]:
            if kind > layout.phase:
                yield place, f"a {TRAINS[kind]}-train starts phase {PHASES[kind]}; this is {phase}"
            elif NONE < board.trains[kind].rusts_in <= layout.phase:
                yield place, f"a {TRAINS[kind]}-train has rusted by phase {phase}"
    for name, train, count in zip(
        TRAINS, board.trains, map(sum, zip(*owned, strict=True)), strict=True
    ):
        if count > train.count:
            yield "corporations", f"{count} {name}-trains, but this game has {train.count}"


def _stations(board: Board, layout: Layout) -> Iterator[tuple[str, str]]:
    cities = [mask for mask in layout.stations.tolist() if mask]
    for corporation, charter in enumerate(board.charters):
        place, bit = f"corporations.{CORPORATIONS[corporation]}.stations", 1 << corporation
        count = len([mask for mask in cities if mask & bit])
        if count and not layout.stations[charter.home] & bit:
            yield place, f"none is in its home, {hex_label(charter.home)}"
        # A destination token that is not on the map may have become one more station.
        most = charter.stations + (not layout.destination_tokens[charter.destination] & bit)
        if count > most:
            yield place, f"{count} stations, but it has at most {most}"
