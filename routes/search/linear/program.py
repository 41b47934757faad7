"""The best run as a linear program, whose whole-number answers are runs once `cuts` finds no fault.

For each train there is a column from 0 to 1 for each stretch that it runs on, each stop that it
visits and each stop where it ends. Money is counted in `unit`s, so that a better run gains 1 more.

Two trains with a block of columns each make a slow program, which keeps trading stretches between
them. So a short second train is listed (`listing`), and any other is pooled with the first: one
block counts for both, and who runs where is settled last (`sharing`).
"""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from routes.search.arcs import Arcs
from routes.search.linear.simplex import MAX_COLUMNS, MAX_ROWS, Simplex, add_row, restart
from routes.search.network import MAX_HEXSIDES, MAX_STOPS, MAX_STRETCHES, Best, Network

_MOST_ROWS = 2 * MAX_ROWS // 3  # the others are for cuts


class Program(Record):
    """A link is a stretch that the index has kept. A train's columns start with its links."""

    unit: int
    pooled: int  # whether two trains share one block of columns
    listed: int  # whether the last train has no rows, and is held to a route from a list
    blocks: int  # those with rows
    links: int
    hexsides: int  # those that have a row
    width: int  # columns for each train
    rows: int  # those that are no cuts
    arc: Ints = ints(MAX_STRETCHES)  # by link
    ends: Ints = ints(MAX_STRETCHES, 2)  # by link
    link: Ints = ints(MAX_STRETCHES)  # by stretch
    end_column: Ints = ints(MAX_STOPS)  # that of the visit, where the stop can only be an end
    hexside: Ints = ints(MAX_HEXSIDES)
    written: Ints = ints(MAX_HEXSIDES)
    lp: Simplex


@rule
def write_program(network: Network, arcs: Arcs, best: Best, program: Program) -> bool:
    """False where the network is too large."""
    lp = program.lp
    _number_columns(network, arcs, program)
    program.blocks, program.hexsides = network.trains - program.pooled - program.listed, 0
    lp.columns, lp.rows = program.blocks * program.width + program.listed * (program.links + 2), 0
    if lp.columns > MAX_COLUMNS:
        return False
    for column in range(lp.columns):
        lp.gain[column] = lp.value[column] = lp.low[column] = lp.floor[column] = 0.0
        lp.high[column] = lp.ceiling[column] = 1 + program.pooled * (column >= program.links)
    if program.listed:
        lp.gain[lp.columns - 2] = 1.0
        lp.ceiling[lp.columns - 2] = best.solo[1] // program.unit
    restart(lp)
    for train in range(program.blocks):
        _write_route(network, arcs, best, program, train)
    _write_hexsides(network, arcs, program)
    if network.connection:
        _write_connection(network, program)
    if program.blocks > 1 and network.length[0] == network.length[1]:
        # These rows bar nothing. They let the search branch on a stop without naming a train.
        for stop in range(network.stops):
            add_for_all(program, program.links + stop)
            add_row(lp, 0, network.trains)
    program.rows = lp.rows
    return lp.rows <= _MOST_ROWS


@rule
def _number_columns(network: Network, arcs: Arcs, program: Program) -> None:
    links = unit = 0
    for stop in range(network.stops):
        for arc in range(arcs.first[stop], arcs.first[stop + 1]):
            if arcs.head[arc] > stop:
                program.arc[links], program.link[arcs.stretch[arc]] = arc, links
                program.ends[links, 0], program.ends[links, 1] = stop, arcs.head[arc]
                links += 1
        unit = _common_divisor(_common_divisor(unit, network.value[stop]), network.end_bonus[stop])
    width = links + network.stops
    for stop in range(network.stops):
        program.end_column[stop] = width if network.passable[stop] else links + stop
        width += network.passable[stop]
    # In a connection run, a last column says that this train makes it.
    program.links, program.width, program.unit = links, width + network.connection, max(unit, 1)


@rule
def _common_divisor(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return one


@rule
def add_for_all(program: Program, column: int) -> None:
    """Put this column of every train in the draft."""
    for train in range(program.blocks + program.listed):
        program.lp.draft[train * program.width + column] = 1.0


@rule
def visits_at(program: Program, stop: int) -> int:
    """In the first block of a whole answer."""
    return int(program.lp.value[program.links + stop] + 0.5)


@rule
def ends_at(program: Program, stop: int) -> int:
    return int(program.lp.value[program.end_column[stop]] + 0.5)


@rule
def _write_route(network: Network, arcs: Arcs, best: Best, program: Program, train: int) -> None:
    lp, first = program.lp, train * program.width
    visits = first + program.links
    for stop in range(network.stops):
        end = first + program.end_column[stop]
        lp.gain[visits + stop] += network.value[stop] // program.unit
        lp.gain[end] += network.end_bonus[stop] // program.unit
        # A visit takes two stretches, or one and an end.
        for arc in range(arcs.first[stop], arcs.first[stop + 1]):
            lp.draft[first + program.link[arcs.stretch[arc]]] = 1.0
        lp.draft[visits + stop] = -2.0
        lp.draft[end] += 1.0
        add_row(lp, 0, 0)
    for stop in range(network.stops):
        lp.draft[first + program.end_column[stop]] = 1.0
    add_row(lp, 0, 2 << program.pooled)
    length, solo = network.length[train], best.solo[train]
    if program.pooled:
        length, solo = min(length, network.stops) + network.length[1], solo + best.solo[1]
    if network.length[train + program.pooled] < network.stops:
        for stop in range(network.stops):
            lp.draft[visits + stop] = 1.0
        add_row(lp, 0, length)
        for column in range(first, first + program.width):
            lp.draft[column] = lp.gain[column]
        add_row(lp, 0, solo // program.unit)


@rule
def _write_hexsides(network: Network, arcs: Arcs, program: Program) -> None:
    """One train on a stretch, and one stretch across a hexside."""
    for hexside in range(MAX_HEXSIDES):
        program.written[hexside] = 0
    for link in range(program.links):
        stretch = arcs.stretch[program.arc[link]]
        start, end = network.first_crossing[stretch], network.first_crossing[stretch + 1]
        if start == end:
            add_for_all(program, link)
            add_row(program.lp, 0, 1)
        for crossing in range(start, end):
            hexside = network.hexside[crossing]
            needed = not program.written[hexside]
            program.written[hexside] = 1
            for other in range(start, end if needed else start):
                needed = needed and not _is_implied(arcs, hexside, network.hexside[other])
            if needed:
                program.hexside[program.hexsides] = hexside
                program.hexsides += 1
                for word in range(arcs.words):
                    users = arcs.users[hexside * arcs.words + word]
                    while users:
                        user = arcs.stretch[64 * word + lowest_bit(users)]
                        add_for_all(program, program.link[user])
                        users &= ~(1 << lowest_bit(users))
                add_row(program.lp, 0, 1)


@rule
def _is_implied(arcs: Arcs, hexside: int, other: int) -> bool:
    """Whether all stretches across the hexside cross the other too. Of twins, the first counts."""
    fewer = other < hexside
    for word in range(arcs.words):
        own, theirs = arcs.users[hexside * arcs.words + word], arcs.users[other * arcs.words + word]
        if own & ~theirs:
            return False
        fewer = fewer or own != theirs
    return fewer


@rule
def _write_connection(network: Network, program: Program) -> None:
    lp, last = program.lp, program.width - 1
    for train in range(program.blocks):
        for stop in (network.home, network.destination):
            lp.draft[train * program.width + program.end_column[stop]] = 1.0
            lp.draft[train * program.width + last] = -1.0
            add_row(lp, 0, 1)
    for train in range(program.blocks):
        # Of trains that are alike, let it be the first.
        alike = train > 0 and network.length[train] == network.length[train - 1]
        lp.draft[train * program.width + last] = 0.0 if alike else 1.0
    if program.listed:
        lp.draft[lp.columns - 1] = 1.0
    add_row(lp, 1, 1 + program.listed)
