"""Rows that every run obeys and the linear program's present answer does not.

There are too many such rows to write down, so they are found as they are broken. An answer in
whole numbers that breaks none is a run.
"""

from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from routes.search.arcs import MAX_ARCS, MAX_WORDS, Arcs
from routes.search.linear.program import Program, add_for_all
from routes.search.linear.simplex import NO_FLOOR, TOLERANCE, add_row
from routes.search.network import MAX_HEXSIDES, MAX_STOPS, MAX_STRETCHES, Network

_WORTHWHILE = 0.05  # a row that is broken by less is not added
_PLENTY = 99.0
_NOTHING = MAX_HEXSIDES  # as a gate


class Cuts(Record):
    # The links that the answer uses, for one train or for all, and how much.
    used: int
    link: Ints = ints(MAX_STRETCHES)
    amount: Floats = floats(MAX_STRETCHES)
    open: Floats = floats(MAX_STRETCHES)  # the amount, but 0 through the gate
    covered: Ints = ints(MAX_STRETCHES)
    joinable: Ints = ints(MAX_WORDS)
    # A flow over them. Pipes 2i and 2i + 1 are used link i, one way and the other.
    first_pipe: Ints = ints(MAX_STOPS)
    next_pipe: Ints = ints(MAX_ARCS)
    head: Ints = ints(MAX_ARCS)
    room: Floats = floats(MAX_ARCS)
    source: Floats = floats(MAX_STOPS)
    drain: Floats = floats(MAX_STOPS)
    settled: Ints = ints(MAX_STOPS)
    came_by: Ints = ints(MAX_STOPS)
    inside: Ints = ints(MAX_STOPS)  # whether the flow can still get there
    queue: Ints = ints(MAX_STOPS)


@rule
def add_cuts(network: Network, arcs: Arcs, program: Program, cuts: Cuts, gates: bool) -> None:
    """Those with `gates` take longer to find. The last block's pipes are left in `cuts`."""
    lp = program.lp
    _list_used(program, cuts, 0, program.blocks + program.listed)
    _cut_conflicts(network, arcs, program, cuts)
    if network.connection:
        _cut_connection(network, arcs, program, cuts)
    for block in range(program.blocks):
        first = block * program.width
        _list_used(program, cuts, block, block + 1)
        _lay_pipes(network, program, cuts)
        _cut_at_stops(network, arcs, program, cuts, first)
        _cut_strays(network, arcs, program, cuts, first)
        _cut_loops(network, arcs, program, cuts, first, _NOTHING)
        lp.work += program.links + 8 * network.stops
        if gates:
            for index in range(-network.stops, program.hexsides):
                gate = index if index < 0 else program.hexside[index]
                _cut_loops(network, arcs, program, cuts, first, gate)


@rule
def _list_used(program: Program, cuts: Cuts, first_train: int, end_train: int) -> None:
    """The most used first."""
    cuts.used = 0
    for link in range(program.links):
        amount = 0.0
        for train in range(first_train, end_train):
            amount += program.lp.value[train * program.width + link]
        if amount > TOLERANCE:
            at = cuts.used
            while at and cuts.amount[at - 1] < amount:
                cuts.link[at], cuts.amount[at] = cuts.link[at - 1], cuts.amount[at - 1]
                at -= 1
            cuts.link[at], cuts.amount[at] = link, amount
            cuts.used += 1


@rule
def _lay_pipes(network: Network, program: Program, cuts: Cuts) -> None:
    for stop in range(network.stops):
        cuts.first_pipe[stop] = -1
    for pipe in range(2 * cuts.used - 1, -1, -1):
        link = cuts.link[pipe >> 1]
        tail, cuts.head[pipe] = program.ends[link, pipe & 1], program.ends[link, ~pipe & 1]
        cuts.next_pipe[pipe], cuts.first_pipe[tail] = cuts.first_pipe[tail], pipe


@rule
def joins_group(arcs: Arcs, cuts: Cuts, arc: int, first: bool) -> bool:
    """Take the arc into a group whose stretches all conflict with each other, if it fits."""
    if not first and not cuts.joinable[arc >> 6] >> (arc & 63) & 1:
        return False
    for word in range(arcs.words):
        before = -1 if first else cuts.joinable[word]
        cuts.joinable[word] = before & arcs.conflicts[arcs.stretch[arc] * arcs.words + word]
    return True


@rule
def _cut_conflicts(network: Network, arcs: Arcs, program: Program, cuts: Cuts) -> None:
    """Of stretches that all conflict, as three round a junction do, a run has one."""
    for index in range(cuts.used):
        cuts.covered[index] = cuts.amount[index] > 1 - _WORTHWHILE
    for seed in range(cuts.used):
        if cuts.covered[seed]:
            continue
        joins_group(arcs, cuts, program.arc[cuts.link[seed]], True)
        total = 0.0
        for index in range(cuts.used):
            if joins_group(arcs, cuts, program.arc[cuts.link[index]], False):
                total += cuts.amount[index]
        if total > 1 + _WORTHWHILE:
            for index in range(cuts.used):
                arc = program.arc[cuts.link[index]]
                cuts.covered[index] |= cuts.joinable[arc >> 6] >> (arc & 63) & 1
            for link in range(program.links):
                if joins_group(arcs, cuts, program.arc[link], False):
                    add_for_all(program, link)
            add_row(program.lp, 0, 1)


@rule
def _cut_at_stops(network: Network, arcs: Arcs, program: Program, cuts: Cuts, first: int) -> None:
    """A visit ends one route at most, and takes one at most of stretches that all conflict."""
    lp = program.lp
    for stop in range(network.stops):
        visit, end = first + program.links + stop, first + program.end_column[stop]
        if lp.value[end] > lp.value[visit] + _WORTHWHILE:
            lp.draft[end], lp.draft[visit] = 1.0, -1.0
            add_row(lp, NO_FLOOR, 0)
        seed = cuts.first_pipe[stop]
        while seed >= 0:
            pipe, total = seed, 0.0
            while pipe >= 0:
                if joins_group(arcs, cuts, program.arc[cuts.link[pipe >> 1]], pipe == seed):
                    total += cuts.amount[pipe >> 1]
                pipe = cuts.next_pipe[pipe]
            seed = cuts.next_pipe[seed]
            if total > lp.value[visit] + _WORTHWHILE:
                for arc in range(arcs.first[stop], arcs.first[stop + 1]):
                    if joins_group(arcs, cuts, arc, False):
                        lp.draft[first + program.link[arcs.stretch[arc]]] = 1.0
                lp.draft[visit] = -1.0
                add_row(lp, NO_FLOOR, 0)
                break


@rule
def _is_through(arcs: Arcs, program: Program, link: int, gate: int) -> bool:
    """A gate is a hexside, or ~stop: something that a route can pass only once."""
    if gate < 0:
        return program.ends[link, 0] == ~gate or program.ends[link, 1] == ~gate
    arc = program.arc[link]
    return gate != _NOTHING and arcs.users[gate * arcs.words + (arc >> 6)] >> (arc & 63) & 1 == 1


@rule
def _shut(arcs: Arcs, program: Program, cuts: Cuts, gate: int) -> float:
    """Gives the amount through the gate, or 0 if there are not two links to come and go by."""
    total, count = 0.0, 0
    for index in range(cuts.used):
        cuts.open[index] = cuts.amount[index]
        if _is_through(arcs, program, cuts.link[index], gate):
            cuts.open[index] = 0.0
            total += cuts.amount[index]
            count += 1
    program.lp.work += cuts.used // 8
    return total if count > 1 + (gate < 0) else 0.0


@rule
def _cut_loops(
    network: Network, arcs: Arcs, program: Program, cuts: Cuts, first: int, gate: int
) -> None:
    """From a stop that it visits, a route leads two ways to its ends, and one avoids the gate."""
    lp, visits = program.lp, first + program.links
    ways, through = 1, _shut(arcs, program, cuts, gate)
    if gate == _NOTHING:
        ways, through = 2, _PLENTY
    elif not through:
        return
    elif gate < 0:
        through = lp.value[visits + ~gate]
    for stop in range(network.stops):
        # With two ways, a stop has one left if the gate takes no more than its visits.
        cuts.settled[stop] = lp.value[visits + stop] > through - _WORTHWHILE
    while True:
        start, most = -1, _WORTHWHILE
        for stop in range(network.stops):
            if not cuts.settled[stop] and lp.value[visits + stop] > most:
                start, most = stop, lp.value[visits + stop]
        if start < 0:
            return
        lp.work += 3
        near, pipe = 0.0, cuts.first_pipe[start]
        while pipe >= 0:
            near += cuts.open[pipe >> 1] * (cuts.settled[cuts.head[pipe]] == 1)
            pipe = cuts.next_pipe[pipe]
        if near < ways * most - _WORTHWHILE:
            for stop in range(network.stops):
                # What cuts off a settled stop too would have been found from there.
                end = lp.value[first + program.end_column[stop]]
                cuts.source[stop] = 0.0
                cuts.drain[stop] = _PLENTY if cuts.settled[stop] == 1 else end
            cuts.source[start] = ways * most
            lp.work += 16
            if _is_dammed(network, cuts, ways * most):
                for stop in range(network.stops):
                    if cuts.inside[stop]:
                        cuts.settled[stop] = 2
                lp.draft[visits + start] = 1.0
                if gate == _NOTHING:
                    _add_inside(network, program, cuts, first)
                else:
                    _add_around(network, arcs, program, cuts, first, gate)
                    return
        cuts.settled[start] = 1


@rule
def _add_around(
    network: Network, arcs: Arcs, program: Program, cuts: Cuts, first: int, gate: int
) -> None:
    """The visit in the draft needs an end inside, or a way out that is not through the gate."""
    lp = program.lp
    for link in range(program.links):
        if cuts.inside[program.ends[link, 0]] != cuts.inside[program.ends[link, 1]]:
            lp.draft[first + link] = 0.0 if _is_through(arcs, program, link, gate) else -1.0
    for stop in range(network.stops):
        lp.draft[first + program.end_column[stop]] -= cuts.inside[stop]
    add_row(lp, NO_FLOOR, 0)


@rule
def _cut_strays(network: Network, arcs: Arcs, program: Program, cuts: Cuts, first: int) -> None:
    """From each of its ends, a route leads to a station."""
    lp, total = program.lp, 0.0
    _shut(arcs, program, cuts, _NOTHING)
    for stop in range(network.stops):
        end = lp.value[first + program.end_column[stop]]
        cuts.source[stop] = 0.0 if network.station[stop] else end
        cuts.drain[stop] = _PLENTY * network.station[stop]
        total += cuts.source[stop]
    if _is_dammed(network, cuts, total):
        for stop in range(network.stops):
            lp.draft[first + program.end_column[stop]] += cuts.inside[stop]
        _add_inside(network, program, cuts, first)


@rule
def _cut_connection(network: Network, arcs: Arcs, program: Program, cuts: Cuts) -> None:
    """Some train's stretches lead from the home to the destination."""
    _lay_pipes(network, program, cuts)
    _shut(arcs, program, cuts, _NOTHING)
    for stop in range(network.stops):
        cuts.source[stop], cuts.drain[stop] = stop == network.home, stop == network.destination
    if _is_dammed(network, cuts, 1.0):
        for link in range(program.links):
            if cuts.inside[program.ends[link, 0]] != cuts.inside[program.ends[link, 1]]:
                add_for_all(program, link)
        add_row(program.lp, 1, program.links)


@rule
def _add_inside(network: Network, program: Program, cuts: Cuts, first: int) -> None:
    """Among the stops inside, the visits outnumber the stretches by what the draft holds."""
    lp = program.lp
    for link in range(program.links):
        lp.draft[first + link] = (
            cuts.inside[program.ends[link, 0]] & cuts.inside[program.ends[link, 1]]
        )
    for stop in range(network.stops):
        lp.draft[first + program.links + stop] -= cuts.inside[stop]
    add_row(lp, NO_FLOOR, 0)


@rule
def _is_dammed(network: Network, cuts: Cuts, wanted: float) -> bool:
    """Whether clearly less than this can flow from the sources to the drains."""
    for pipe in range(2 * cuts.used):
        cuts.room[pipe] = cuts.open[pipe >> 1]
    while wanted > 2 * _WORTHWHILE:
        last = _find_drain(network, cuts)
        if last < 0:
            return True
        stop, flow = last, cuts.drain[last]
        while cuts.came_by[stop] >= 0:
            flow = min(flow, cuts.room[cuts.came_by[stop]])
            stop = cuts.head[cuts.came_by[stop] ^ 1]
        flow = min(flow, cuts.source[stop])
        cuts.source[stop] -= flow
        cuts.drain[last] -= flow
        wanted -= flow
        while last != stop:
            pipe = cuts.came_by[last]
            cuts.room[pipe] -= flow
            cuts.room[pipe ^ 1] += flow
            last = cuts.head[pipe ^ 1]
    return False


@rule
def _find_drain(network: Network, cuts: Cuts) -> int:
    size = done = 0
    for stop in range(network.stops):
        cuts.inside[stop] = cuts.source[stop] > TOLERANCE
        if cuts.inside[stop]:
            cuts.queue[size], cuts.came_by[stop] = stop, -1
            size += 1
    while done < size:
        stop = cuts.queue[done]
        done += 1
        if cuts.drain[stop] > TOLERANCE:
            return stop
        pipe = cuts.first_pipe[stop]
        while pipe >= 0:
            head = cuts.head[pipe]
            if cuts.room[pipe] > TOLERANCE and not cuts.inside[head]:
                cuts.inside[head], cuts.came_by[head], cuts.queue[size] = 1, pipe, head
                size += 1
            pipe = cuts.next_pipe[pipe]
    return -1
