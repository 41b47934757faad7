"""An order in which to sweep the stretches, such that few stops are half done at any time.

Those stops are the frontier. Each holds a slot, four bits of a word, while it is there.
"""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from routes.search.arcs import Arcs
from routes.search.network import Network

MAX_SWEPT_STOPS = 127
MAX_STEPS = 512
SLOTS = 13
_MOST_MOVES = 12_000
_STATES_BY_ARCS = 0x88887640  # four times the log of what so many swept arcs can do to a stop


class Step(Record):
    """The decision on one stretch."""

    arc: int
    stop: Ints = ints(2)
    shift: Ints = ints(2)  # of each stop's slot
    leaves: Ints = ints(2)  # whether this is the stop's last stretch
    flag: int  # the bit that an earlier stretch sets to block this one; 0 if none can
    blocks: int  # the flags of the later stretches that conflict with it


class Frontier(Record):
    size: int  # the number of steps
    order: Ints = ints(MAX_SWEPT_STOPS)
    position: Ints = ints(MAX_SWEPT_STOPS)
    swept: Ints = ints(MAX_SWEPT_STOPS)  # by stop: a count of its arcs
    slot: Ints = ints(MAX_SWEPT_STOPS)
    last_step: Ints = ints(MAX_SWEPT_STOPS)
    steps: list[Step] = records(Step, MAX_STEPS)


@rule
def plan_sweep(network: Network, arcs: Arcs, frontier: Frontier) -> bool:
    """False where the network is too large or too wide to sweep."""
    if network.stops > MAX_SWEPT_STOPS or arcs.first[network.stops] > 2 * MAX_STEPS:
        return False
    _order_stops(network, arcs, frontier)
    frontier.size = 0
    for stop in range(network.stops):
        frontier.slot[stop] = frontier.last_step[stop] = -1
    for early in range(network.stops):
        tail = frontier.order[early]
        for late in range(early + 1, network.stops):
            head = frontier.order[late]
            for arc in range(arcs.first[tail], arcs.first[tail + 1]):
                if arcs.head[arc] == head:
                    step = frontier.steps[frontier.size]
                    step.arc, step.stop[0], step.stop[1], step.flag = arc, tail, head, 0
                    frontier.last_step[tail] = frontier.last_step[head] = frontier.size
                    frontier.size += 1
    return _share_bits(arcs, frontier)


@rule
def _order_stops(network: Network, arcs: Arcs, frontier: Frontier) -> None:
    """Move one stop at a time, by a fixed series of dice, and accept less and less harm."""
    stops = network.stops
    for stop in range(stops):
        frontier.order[stop] = stop
    cost, dice = 1 << 62, 1
    moves = min(6 * stops * stops, _MOST_MOVES)
    for left in range(moves, 0, -1):
        dice = dice * 48271 % 0x7FFFFFFF
        source, target = dice % stops, dice // stops % stops
        _move(frontier, source, target)
        changed = _likely_states(network, arcs, frontier)
        if changed - cost <= cost // 3 // moves * left:
            cost = changed
        else:
            _move(frontier, target, source)


@rule
def _move(frontier: Frontier, source: int, target: int) -> None:
    stop, way = frontier.order[source], 1 if source < target else -1
    while source != target:
        frontier.order[source] = frontier.order[source + way]
        source += way
    frontier.order[target] = stop


@rule
def _likely_states(network: Network, arcs: Arcs, frontier: Frontier) -> int:
    for index in range(network.stops):
        frontier.position[frontier.order[index]] = index
        frontier.swept[index] = 0
    total = width = 0
    for index in range(network.stops):
        stop = frontier.order[index]
        width -= _STATES_BY_ARCS >> 4 * frontier.swept[stop] & 15
        for arc in range(arcs.first[stop], arcs.first[stop + 1]):
            head = arcs.head[arc]
            before = frontier.swept[head]
            after = min(before + (frontier.position[head] > index), 7)
            width += (_STATES_BY_ARCS >> 4 * after & 15) - (_STATES_BY_ARCS >> 4 * before & 15)
            frontier.swept[head] = after
        total += 4 + (width & 3) << min(width // 4 + 12, 50)
    return total


@rule
def _share_bits(arcs: Arcs, frontier: Frontier) -> bool:
    """Lend slots to stops and flags to stretches, each only for as long as it matters."""
    slots, flags = (1 << SLOTS) - 1, (1 << 62) - 1
    for index in range(frontier.size):
        step = frontier.steps[index]
        for end in range(2):
            stop = step.stop[end]
            if frontier.slot[stop] < 0:
                if not slots:
                    return False
                frontier.slot[stop] = lowest_bit(slots)
                slots &= slots - 1
            step.shift[end] = 4 * frontier.slot[stop]
            step.leaves[end] = frontier.last_step[stop] == index
        for end in range(2):
            slots |= step.leaves[end] << frontier.slot[step.stop[end]]
        step.blocks, row = 0, arcs.stretch[step.arc] * arcs.words
        for after in range(index + 1, frontier.size):
            later = frontier.steps[after]
            if arcs.conflicts[row + (later.arc >> 6)] >> (later.arc & 63) & 1:
                if not later.flag:
                    if not flags:
                        return False
                    later.flag = flags & -flags
                    flags -= later.flag
                step.blocks |= later.flag
        flags |= step.flag
    return True
