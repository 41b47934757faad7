"""Branch and bound stretch by stretch, for long trains on crowded track.

Such a train has too many routes to meet one by one. But the rest of the map sees only how a run
crosses the frontier, so of all the runs that cross it alike only the richest need go on.
"""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from routes.jit.tables import Table, make_room, table
from routes.search.arcs import Arcs
from routes.search.frontier import MAX_STEPS, MAX_SWEPT_STOPS, SLOTS, Frontier, Step, plan_sweep
from routes.search.network import Best, Network
from routes.search.relaxation import (
    ALONE,
    IMPOSSIBLE,
    MAX_SWEPT_TRAINS,
    TOGETHER,
    Relaxation,
    relax,
    scatter,
)

# A train's shape has a code in each slot: its route does not touch that stop, passes it, comes to
# it from one of the route's two ends, or comes to it from the stop in slot (code - JOINED).
UNTOUCHED, PASSED, FROM_END, JOINED = range(4)
_LOOSE = int("E" * SLOTS, 16)  # the bits that only FROM_END and JOINED codes have
# Above the slots: the ends placed, where 3 is a finished route; two flags; the stops counted.
_ENDS, _COUNT = 4 * SLOTS, 4 * SLOTS + 4
_FINISHED, _STATION, _NO_CONNECTION = 3 << _ENDS, 4 << _ENDS, 8 << _ENDS
_CHOICES = MAX_SWEPT_TRAINS + 1
_SEEN_SIZE = 1 << 19
_WORK_A_STATE = 12


class Strand(Record):
    """One train's share of the stretches swept so far."""

    shape: int
    node: int  # in the relaxation, for its own stretches
    banked: int  # from the stops that have left the frontier
    pending: int  # from those still on it


class State(Record):
    train: int  # the one that took the last stretch, or -1
    node: int  # in the relaxation, for all trains' stretches
    banked: int
    bound: int
    strands: list[Strand] = records(Strand, MAX_SWEPT_TRAINS)


class Seen(Record):
    tag: int  # the sweep's number and the node
    banked: int
    shape: Ints = ints(MAX_SWEPT_TRAINS)


class Sweep(Record):
    number: int  # counts sweeps, so that `seen` needs no clearing
    depth: int
    last_station_step: int
    key: Seen
    path: Ints = ints(MAX_STEPS + 1)  # by depth, the state being explored
    richest: Ints = ints(MAX_STEPS + 1, MAX_SWEPT_STOPS + 1)  # by depth and number of new stops
    states: list[State] = records(State, (MAX_STEPS + 2) * _CHOICES)
    frontier: Frontier
    relaxation: Relaxation
    seen: Table[Seen] = table(Seen)


@rule
def start_sweep(network: Network, arcs: Arcs, sweep: Sweep, best: Best) -> bool:
    """False where the network does not lend itself to a sweep."""
    frontier = sweep.frontier
    if network.trains > MAX_SWEPT_TRAINS or not plan_sweep(network, arcs, frontier):
        return False
    if not relax(network, frontier, sweep.relaxation):
        return False
    best.work += _WORK_A_STATE * sweep.relaxation.size
    make_room(sweep.seen, _SEEN_SIZE)
    sweep.number += 1
    sweep.depth = sweep.last_station_step = 0
    for index in range(arcs.stations):
        last = frontier.last_step[arcs.station[index]]
        sweep.last_station_step = max(sweep.last_station_step, last)
    for depth in range(frontier.size + 1):
        count = 0
        for rank in range(2 * network.stops):
            # The stops still to be left, richest first, then nothing for any more.
            stop = arcs.ranked[rank] if rank < network.stops else -1
            if count < network.stops and (stop < 0 or frontier.last_step[stop] >= depth):
                value = 0 if stop < 0 else network.value[stop]
                sweep.richest[depth, count + 1] = sweep.richest[depth, count] + value
                count += 1
    top = sweep.relaxation.nodes[sweep.relaxation.layer[0]]
    for train in range(network.trains):
        best.solo[train] = min(best.solo[train], top.bound[ALONE + 2])
    best.bound = min(best.bound, top.bound[TOGETHER + 2 * network.trains])
    _expand(network, arcs, sweep, best)
    return True


@rule
def go_on_sweeping(network: Network, arcs: Arcs, sweep: Sweep, best: Best, until: int) -> bool:
    """Search until `best.work` reaches `until`. True when nothing is left to try."""
    while best.work < until:
        first = chosen = (sweep.depth + 1) * _CHOICES
        for other in range(first + 1, first + network.trains + 1):
            if sweep.states[other].bound > sweep.states[chosen].bound:
                chosen = other
        state = sweep.states[chosen]
        if state.bound <= best.revenue:
            if sweep.depth == 0:
                return True
            sweep.depth -= 1
            continue
        best.work += _WORK_A_STATE
        state.bound = IMPOSSIBLE
        sweep.path[sweep.depth + 1] = chosen
        if sweep.depth + 1 == sweep.frontier.size:
            _record(arcs, sweep, best, state.banked)
        elif _is_news(network, sweep, state):
            sweep.depth += 1
            _expand(network, arcs, sweep, best)
    return False


@rule
def _record(arcs: Arcs, sweep: Sweep, best: Best, revenue: int) -> None:
    best.revenue, best.size = revenue, 0
    for index in range(sweep.frontier.size):
        best.train[best.size] = sweep.states[sweep.path[index + 1]].train
        best.stretch[best.size] = arcs.stretch[sweep.frontier.steps[index].arc]
        best.size += best.train[best.size] >= 0


@rule
def _is_news(network: Network, sweep: Sweep, state: State) -> bool:
    """Whether no run as rich has been seen to cross the frontier this way. Forgetting is safe."""
    key = sweep.key
    key.tag, key.banked = sweep.number << 24 | state.node, state.banked
    digest = state.node
    for train in range(network.trains):
        shape, at = state.strands[train].shape, train
        digest += scatter(shape + network.length[train])
        # Trains of one length can swap routes.
        while at and network.length[at - 1] == network.length[train] and key.shape[at - 1] > shape:
            key.shape[at] = key.shape[at - 1]
            at -= 1
        key.shape[at] = shape
    seen = sweep.seen[scatter(digest) & _SEEN_SIZE - 1]
    news = seen.tag != key.tag or seen.banked < key.banked
    for train in range(network.trains):
        news = news or seen.shape[train] != key.shape[train]
    if news:
        copy_into(seen, key)
    return news


@rule
def _expand(network: Network, arcs: Arcs, sweep: Sweep, best: Best) -> None:
    """Make the states that give the next stretch to no train, and to each train."""
    depth, nodes = sweep.depth, sweep.relaxation.nodes
    parent, step = sweep.states[sweep.path[depth]], sweep.frontier.steps[depth]
    for taker in range(-1, network.trains):
        state = sweep.states[(depth + 1) * _CHOICES + taker + 1]
        copy_into(state, parent)
        state.train, state.banked = taker, 0
        state.node = nodes[parent.node].child[1 if taker >= 0 else 0]
        legal, connects = state.node != 0, not network.connection
        ends = apart = 0
        for train in range(network.trains):
            strand, length = state.strands[train], network.length[train]
            legal = legal and (train != taker or _join(network, step, strand, length))
            legal = legal and _leave(network, step, strand, depth >= sweep.last_station_step)
            if not legal:
                break
            strand.node = nodes[strand.node].child[1 if train == taker else 0]
            connects = connects or not strand.shape & _NO_CONNECTION
            state.banked += strand.banked
            most = strand.banked + strand.pending
            if strand.shape & _FINISHED != _FINISHED:
                to_place = 2 - (strand.shape >> _ENDS & 3)
                ends += to_place
                room = min(length, network.stops) - (strand.shape >> _COUNT)
                most += sweep.richest[depth + 1, room] + arcs.end_bonuses
                most = min(most, strand.banked + nodes[strand.node].bound[ALONE + to_place])
            apart += min(most, best.solo[train])
        state.bound = IMPOSSIBLE
        if legal and connects:
            state.bound = min(apart, state.banked + nodes[state.node].bound[TOGETHER + ends])


@rule
def _join(network: Network, step: Step, strand: Strand, length: int) -> bool:
    """Add the step's stretch to the strand. False if it cannot then be part of one route."""
    shape = strand.shape
    if shape & _FINISHED == _FINISHED:
        return False
    far = other_far = 0  # the codes that name the two ends of the joined piece
    for end in range(2):
        stop, code = step.stop[end], shape >> step.shift[end] & 15
        if code == UNTOUCHED:
            code = JOINED + step.shift[end] // 4
            strand.pending += network.value[stop]
            shape |= _STATION * network.station[stop]
            if length < network.stops:
                shape += 1 << _COUNT
        elif code == PASSED or not network.passable[stop]:
            return False
        shape = _recode(shape, step.shift[end], PASSED)
        far, other_far = other_far, code
    if shape >> _COUNT > length or far == JOINED + step.shift[1] // 4:
        return False
    return _link(strand, shape, far, other_far)


@rule
def _leave(network: Network, step: Step, strand: Strand, past_stations: bool) -> bool:
    """Settle the stops that have no stretch to come. False if the strand is then no route."""
    for end in range(2):
        if not step.leaves[end]:
            continue
        stop, code = step.stop[end], strand.shape >> step.shift[end] & 15
        strand.shape = _recode(strand.shape, step.shift[end], UNTOUCHED)
        wanted = stop == network.home or stop == network.destination
        if network.connection and wanted != (code >= FROM_END):
            strand.shape |= _NO_CONNECTION
        if code != UNTOUCHED:
            strand.pending -= network.value[stop]
            strand.banked += network.value[stop]
        if code >= FROM_END:
            strand.banked += network.end_bonus[stop]
            placed = strand.shape >> _ENDS & 3
            if placed == 2 or not _link(strand, strand.shape + (1 << _ENDS), code, FROM_END):
                return False
    if past_stations and not strand.shape & _STATION:
        # Only an idle train is left without one.
        strand.shape |= _FINISHED
        return not strand.shape & _LOOSE
    return True


@rule
def _link(strand: Strand, shape: int, one: int, other: int) -> bool:
    """Make these the two ends of one piece. A finished route must be whole and have a station."""
    if one == FROM_END and other == FROM_END:
        strand.shape = shape & (1 << _COUNT) - 1 | _FINISHED
        return shape & (_LOOSE | _STATION) == _STATION
    if one >= JOINED:
        shape = _recode(shape, 4 * (one - JOINED), other)
    if other >= JOINED:
        shape = _recode(shape, 4 * (other - JOINED), one)
    strand.shape = shape
    return True


@rule
def _recode(shape: int, shift: int, code: int) -> int:
    return shape & ~(15 << shift) | code << shift
