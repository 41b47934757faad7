"""What is unusual about a layout: it can be run, but no game by the rules would reach it.

Each warning's place is its key in a file.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sim.errors import Fault
from sim.game1870.board import Board
from sim.game1870.components import (
    COLORS,
    CORPORATIONS,
    HEXES,
    NONE,
    PHASES,
    TILES,
    TRAIN_KINDS,
    TRAINS,
)
from sim.game1870.map.layout import Layout
from sim.game1870.map.loose_track import lone_homes, loose_track
from sim.game1870.notation.names import hex_label, some_of
from sim.game1870.notation.tokens import placed_tokens
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.tiles import is_in_phase, keeps_track, upgrade_refusal
from sim.game1870.rules.operating.train_supply import OutOfPlay, has_phase, out_of_play
from sim.game1870.rules.powers import TOKENS_LEAVE_IN

_OUT_OF_PLAY = {
    OutOfPlay.NOT_IN_THE_GAME: "this game has no {train}-trains; see the option diesels",
    OutOfPlay.TOO_EARLY: "a {train}-train starts phase {starts}; this is {phase}",
    OutOfPlay.RUSTED: "a {train}-train has rusted by phase {phase}",
}


def layout_warnings(board: Board, layout: Layout) -> Iterator[Fault]:
    yield from tile_warnings(board, layout)
    yield from loose_track(board, layout)
    yield from lone_homes(board, layout)
    yield from _over_train_limit(board, layout)
    yield from train_warnings(board, layout)
    yield from _station_warnings(board, layout)
    for token in placed_tokens(board, layout):
        if layout.phase >= TOKENS_LEAVE_IN:
            cause = "the token leaves the map in phase 5, but is counted here"
            yield Fault(cause, token.key, hexes=(HEXES[token.hex_index],))


def upgrade_warning(
    board: Board, layout: Layout, hex_index: int, tile: int, rotation: int
) -> str | None:
    """Why no turn could lay this tile on what the hex holds now."""
    old = layout.tile[hex_index]
    reason = upgrade_refusal(board, layout, hex_index, tile)
    if reason == why.YELLOW_FIRST:
        return "a hex's first tile must be yellow"
    if reason:
        return f"tile {TILES[tile]} is no upgrade of tile {TILES[old]}"
    if not keeps_track(board, layout, hex_index, tile, rotation):
        return f"it does not keep the track of {TILES[old]}/{layout.rotation[hex_index]}"
    return None


def tile_warnings(board: Board, layout: Layout) -> Iterator[Fault]:
    copies, early = defaultdict(list), []
    for name, tile in zip(HEXES, layout.tile.tolist(), strict=True):
        if tile != NONE:
            copies[tile].append(name)
    for tile, hexes in copies.items():
        if len(hexes) > (count := board.tiles[tile].count):
            cause = f"{len(hexes)} copies of tile {TILES[tile]}, but the box holds {count}"
            yield Fault(cause, "tiles", hexes=tuple(hexes))
        if not is_in_phase(board, layout, tile):
            early += hexes
    if early:
        newest = COLORS[board.phases[layout.phase].color]
        cause = f"phase {PHASES[layout.phase]} has no tiles past {newest}: {some_of(early)}"
        yield Fault(cause, "tiles", hexes=tuple(early))


def train_warnings(
    board: Board, layout: Layout, pool: Sequence[int] = (0,) * TRAIN_KINDS
) -> Iterator[Fault]:
    """`pool` holds how many of each kind are in the pool."""
    phase = PHASES[layout.phase]
    if not has_phase(board, layout.phase):
        yield Fault(f"with diesels there is no phase {phase}", "phase")
    holdings = [*layout.trains.tolist(), pool]
    for kind, counts in enumerate(zip(*holdings, strict=True)):
        if not any(counts):
            continue
        name, printed = TRAINS[kind], board.trains[kind].count
        if reason := out_of_play(board, layout.phase, kind):
            cause = _OUT_OF_PLAY[reason].format(train=name, starts=PHASES[kind], phase=phase)
            places = [*(f"corporations.{owner}.trains" for owner in CORPORATIONS), "pool_trains"]
            yield from (Fault(cause, at) for at, held in zip(places, counts, strict=True) if held)
        if sum(counts) > printed > 0:
            cause = f"{sum(counts)} {name}-trains, but this game has {printed}"
            yield Fault(cause, "pool_trains" if counts[-1] else "corporations")


def _over_train_limit(board: Board, layout: Layout) -> Iterator[Fault]:
    phase, limit = PHASES[layout.phase], board.phases[layout.phase].train_limit
    for name, counts in zip(CORPORATIONS, layout.trains.tolist(), strict=True):
        if sum(counts) > limit:
            cause = f"{sum(counts)} trains, but the limit in phase {phase} is {limit}"
            yield Fault(cause, f"corporations.{name}.trains")


def _station_warnings(board: Board, layout: Layout) -> Iterator[Fault]:
    cities = [each for each in zip(HEXES, layout.stations.tolist(), strict=True) if each[1]]
    for corporation, charter in enumerate(board.charters):
        place, bit = f"corporations.{CORPORATIONS[corporation]}.stations", 1 << corporation
        if not (own := tuple(name for name, present in cities if present & bit)):
            continue
        if (home := HEXES[charter.home]) not in own:
            yield Fault(f"none is in its home, {hex_label(charter.home)}", place, hexes=(home,))
        # A destination token that is not on the map may have become one more station.
        most = charter.stations + (not layout.destination_tokens[charter.destination] & bit)
        if len(own) > most:
            yield Fault(f"{len(own)} stations, but it has at most {most}", place, hexes=own)
