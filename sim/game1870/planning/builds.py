"""The few builds that are worth weighing in a turn: those that serve projects or raise a city."""

from routes.jit.bits import contains, copy_into, count_bits, excluding, including, lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints, records
from sim.game1870 import moves as move
from sim.game1870.board import Board, opposite
from sim.game1870.components import CITY, HEX_COUNT, NONE, PLAIN
from sim.game1870.map.layout import can_pass, exits_of, has_station, printed_value, train_count
from sim.game1870.moves import rotation_of, tile_of
from sim.game1870.planning.atlas import joined_on, lays_on
from sim.game1870.planning.projects import (
    HORIZON,
    MAX_PROJECTS,
    Planner,
    find_projects,
    lays_piece,
    piece_on,
)
from sim.game1870.rules.operating import track
from sim.game1870.rules.operating.reach import reaches_stop
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import State, operating

MAX_BUILDS = 12
_MOST_LAYS = track.LAYS + 1  # with the bridge
_OTHER_PROJECT = 0.3  # projects compete for the same trains, so all but the best count for little
_RAISING, _OPENING_A_CITY = 1.7, 30.0


class Build(Record):
    count: int
    kinds: Ints = ints(_MOST_LAYS)  # LAY or BRIDGE_LAY
    hexes: Ints = ints(_MOST_LAYS)
    turned: Ints = ints(_MOST_LAYS)
    merit: float  # a guess at all that it brings, in dollars a run
    promise: float  # what it brings that no run will show yet


class Shortlist(Record):
    count: int
    builds: list[Build] = records(Build, MAX_BUILDS + 1)  # the best first, and one spare


class Builder(Record):
    planner: Planner
    builds: Shortlist
    first_lays: Shortlist
    next_lays: Shortlist
    lay: Build
    build: Build
    served: Ints = ints(HEX_COUNT)  # sets of projects
    begun: int  # the set of those that the build has served so far
    progress: Floats = floats(MAX_PROJECTS)
    state: State


@rule
def find_builds(board: Board, state: State, scratch: Scratch, builder: Builder) -> None:
    """For the rest of the operating corporation's track step, into `builder.builds`."""
    planner, build, after = builder.planner, builder.build, builder.state
    find_projects(board, state, scratch, planner, operating(state))
    for hex_index in range(HEX_COUNT):
        builder.served[hex_index] = 0
    for index in range(planner.count):
        for piece in range(planner.projects[index].count):
            hex_index = planner.projects[index].hexes[piece]
            builder.served[hex_index] = including(builder.served[hex_index], index)
    builder.begun = 0
    _list_lays(board, state, scratch, builder, builder.first_lays, 0)
    builder.builds.count = 0
    for index in range(builder.first_lays.count):
        copy_into(build, builder.first_lays.builds[index])
        copy_into(after, state)
        spoiled, builder.begun, build.merit = 0, 0, build.promise
        while True:
            at = build.count - 1
            lay_on(board, after, build, at)
            if build.count == _MOST_LAYS or after.turn.lays >= track.LAYS:
                break
            spoiled |= _spoiled(board, builder, build.hexes[at], build.turned[at])
            builder.begun |= builder.served[build.hexes[at]]
            track.survey(board, after, scratch)
            _list_lays(board, after, scratch, builder, builder.next_lays, spoiled)
            if builder.next_lays.count == 0:
                break
            lay = builder.next_lays.builds[0]
            if track.lay_cost(board, after, lay.hexes[0], lay.kinds[0] == move.BRIDGE_LAY):
                _finish(board, state, builder, 0.6)  # it may rather keep its cash
            build.kinds[at + 1], build.hexes[at + 1] = lay.kinds[0], lay.hexes[0]
            build.turned[at + 1], build.count = lay.turned[0], at + 2
            build.merit += lay.promise
        _finish(board, state, builder, 1.0)


@rule
def lay_on(board: Board, state: State, build: Build, at: int) -> None:
    tile, rotation = tile_of(build.turned[at]), rotation_of(build.turned[at])
    track.lay(board, state, build.hexes[at], tile, rotation, build.kinds[at] == move.BRIDGE_LAY)


@rule
def _list_lays(
    board: Board, state: State, scratch: Scratch, builder: Builder, found: Shortlist, spoiled: int
) -> None:
    """Single lays, each with its own merit as its `promise`. Needs a `track.survey`."""
    layout, lay, corporation = state.layout, builder.lay, operating(state)
    found.count, lay.count = 0, 1
    for index in range(scratch.reach.count):
        hex_index = scratch.reach.hexes[index]
        is_bare, projects = layout.tile[hex_index] == NONE, builder.served[hex_index] & ~spoiled
        if not projects and (is_bare or board.hexes[hex_index].kind == PLAIN):
            continue
        bridge = not track.hex_refusal(board, state, hex_index, True)
        if not bridge and track.hex_refusal(board, state, hex_index, False):
            continue
        lay.kinds[0], lay.hexes[0] = move.BRIDGE_LAY if bridge else move.LAY, hex_index
        lays = lays_on(board, state, builder.planner.atlas, hex_index)
        for at in range(lays.count):
            if contains(lays.waiting, at):
                continue
            turned = lay.turned[0] = lays.turned[at]
            merit = _project_merit(board, builder, hex_index, turned, projects)
            merit *= 1 if is_bare else track.LAYS
            merit += _stop_merit(board, state, scratch, hex_index, turned)
            if merit <= 0:
                continue
            lay.promise = merit + _openness(board, state, hex_index, turned)
            lay.merit = lay.promise * (track.LAYS - state.turn.lays if is_bare else 1)
            tile, rotation = tile_of(turned), rotation_of(turned)
            if _place_for(found, lay) != NONE:
                if track.can_use(board, layout, scratch, corporation, hex_index, tile, rotation):
                    _insert(found, lay)


@rule
def _project_merit(
    board: Board, builder: Builder, hex_index: int, turned: int, projects: int
) -> float:
    merit, part = 0.0, 1.0
    while projects:
        index = lowest_bit(projects)
        project, projects = builder.planner.projects[index], excluding(projects, index)
        if lays_piece(board, project, piece_on(project, hex_index), turned):
            left = max(1, project.lays - contains(builder.begun, index))
            merit += part * project.rate * project.lays / left
            part *= _OTHER_PROJECT
    return merit


@rule
def _stop_merit(board: Board, state: State, scratch: Scratch, hex_index: int, turned: int) -> float:
    """Of raising a stop that it reaches, and of opening a city that is full."""
    layout, new, corporation = state.layout, board.tiles[tile_of(turned)], operating(state)
    gain = float(new.value - printed_value(board, layout, hex_index))
    if layout.tile[hex_index] == NONE:
        return 0.0
    if has_station(layout, corporation, hex_index):
        return _RAISING * gain * max(1.5, train_count(layout, corporation))
    if not reaches_stop(board, layout, scratch.reach, hex_index):
        return 0.0
    if new.slots > count_bits(layout.stations[hex_index]):
        gain += _OPENING_A_CITY * (not can_pass(board, layout, corporation, hex_index))
    return _RAISING * gain * (1.0 if new.kind == CITY else 0.7)


@rule
def _openness(board: Board, state: State, hex_index: int, turned: int) -> float:
    """A little for each new exit that meets track or cheap land, to choose between rotations."""
    layout, merit = state.layout, 0.0
    edges = board.tiles[tile_of(turned)].exits[rotation_of(turned)]
    edges &= ~exits_of(board, layout, hex_index)
    while edges:
        edge = lowest_bit(edges)
        edges, outside = excluding(edges, edge), board.hexes[hex_index].neighbor[edge]
        if joined_on(board, layout, outside, opposite(edge)):
            merit += 1.0
        elif layout.tile[outside] == NONE:
            merit += 0.6 / (1.0 + board.hexes[outside].cost / 40)
    return merit


@rule
def _spoiled(board: Board, builder: Builder, hex_index: int, turned: int) -> int:
    """The set of projects that want another tile on this hex."""
    spoiled = 0
    for index in range(builder.planner.count):
        project = builder.planner.projects[index]
        if contains(builder.served[hex_index], index):
            if not lays_piece(board, project, piece_on(project, hex_index), turned):
                spoiled = including(spoiled, index)
    return spoiled


@rule
def _finish(board: Board, state: State, builder: Builder, part: float) -> None:
    """List `builder.build`, with the promise of the projects that it leaves unfinished."""
    planner, build, spoiled, finished = builder.planner, builder.lay, 0, 0.0
    copy_into(build, builder.build)
    for at in range(build.count):
        spoiled |= _spoiled(board, builder, build.hexes[at], build.turned[at])
    for index in range(planner.count):
        project, done = planner.projects[index], 0
        for at in range(0 if contains(spoiled, index) else build.count):
            if contains(builder.served[build.hexes[at]], index):
                done += 1 if state.layout.tile[build.hexes[at]] == NONE else track.LAYS
        builder.progress[index] = done / project.lays
        if done == project.lays:
            finished = max(finished, project.gain)
    best = total = toward_destination = 0.0
    for index in range(planner.count):
        project = planner.projects[index]
        worth = builder.progress[index] * project.rate * project.lays
        if project.gain == 0:
            toward_destination = worth
            continue
        if builder.progress[index] == 1:
            left = planner.aims.rounds_left
            worth = _OTHER_PROJECT * project.guess * left / (HORIZON + left)
        else:  # what it shares with a finished project is in the run already
            worth *= max(0.0, 1.0 - finished / project.gain)
        best, total = max(best, worth), total + worth
    build.promise = toward_destination + best + _OTHER_PROJECT * min(best, total - best)
    build.merit *= part
    for index in range(builder.builds.count):
        if _digest(builder.builds.builds[index]) == _digest(build):
            return
    if _place_for(builder.builds, build) != NONE:
        _insert(builder.builds, build)


@rule
def _digest(build: Build) -> int:
    """The same for the same tiles in any order."""
    digest = 0
    for at in range(build.count):
        lay = build.hexes[at] * 512 + build.turned[at] + 1
        digest += lay * lay * lay
    return digest


@rule
def _place_for(found: Shortlist, build: Build) -> int:
    """The place that this build would free, or NONE. At most two start on one hex."""
    at, alike = found.count, 0
    for index in range(found.count):
        if found.builds[index].hexes[0] == build.hexes[0]:
            alike += 1
            at = index if alike == 2 else at
    if at == MAX_BUILDS:
        at -= 1
    return at if at == found.count or build.merit > found.builds[at].merit else NONE


@rule
def _insert(found: Shortlist, build: Build) -> None:
    at = _place_for(found, build)
    found.count = max(found.count, at + 1)
    while at and found.builds[at - 1].merit < build.merit:
        copy_into(found.builds[at], found.builds[at - 1])
        at -= 1
    copy_into(found.builds[at], build)
