"""Cut off a pooled answer that two trains cannot share, and the many that fail for the same reason.

The answer is seen as knots, where its routes meet or end, joined by chains of stretches. Which way
a chain goes between its knots seldom has any part in the failure.
"""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from routes.search.arcs import Arcs
from routes.search.linear.cuts import Cuts, joins_group
from routes.search.linear.program import Program, ends_at, visits_at
from routes.search.linear.simplex import NO_FLOOR, add_row
from routes.search.network import MAX_STOPS, MAX_STRETCHES, Network

_KNOT, _UNVISITED = -1, -2
_MEETINGS, _STATIONS_TOO, _ALL_STOPS = range(3)  # what counts as a knot, beside the ends
_MOST_STEPS = 20_000


class Chain(Record):
    start: int
    finish: int
    link: int  # its first
    needed: int  # for the failure
    train: int  # in `_can_share`
    start_mate: int  # as they were before it was given to that train
    finish_mate: int


class Patterns(Record):
    size: int
    chain_at: Ints = ints(MAX_STOPS)  # by stop
    followed: Ints = ints(MAX_STRETCHES)  # by used link
    queue: Ints = ints(MAX_STOPS)
    queued: Ints = ints(MAX_STOPS)
    # By train and knot: how many of the train's chains meet there, and the far end of their piece.
    degree: Ints = ints(2, MAX_STOPS)
    mate: Ints = ints(2, MAX_STOPS)
    order: Ints = ints(MAX_STRETCHES)
    chains: list[Chain] = records(Chain, MAX_STRETCHES)


@rule
def bar_pattern(
    network: Network, arcs: Arcs, program: Program, cuts: Cuts, patterns: Patterns
) -> None:
    """Where a few chains force a fork or a loop on a train, a run must break one of those. Where
    the cause is another, such as a station or a length, it must differ from the whole pattern."""
    lp, limit = program.lp, -1
    _find_chains(network, program, cuts, patterns, _MEETINGS)
    whole = _can_share(network, program, patterns)
    if whole:
        knots = _ALL_STOPS if network.length[1] < network.stops else _STATIONS_TOO
        _find_chains(network, program, cuts, patterns, knots)
    for number in range(0 if whole else patterns.size):
        patterns.chains[number].needed = 0
        patterns.chains[number].needed = _can_share(network, program, patterns)
    for stop in range(network.stops):
        if whole or _is_inside(patterns, stop):
            # No end may come, nor one of two go. A single one follows from odd and even.
            lp.draft[program.end_column[stop]] = ends_at(program, stop) - 1
            limit += ends_at(program, stop) & 2
    for link in range(program.links):
        one, other = program.ends[link, 0], program.ends[link, 1]
        if whole or _is_held(network, patterns, one) or _is_held(network, patterns, other):
            lp.draft[link] = -1.0
    for number in range(patterns.size):
        if patterns.chains[number].needed:
            _draft_chain(arcs, program, cuts, patterns, number)
            limit += 1
    add_row(lp, NO_FLOOR, limit)


@rule
def _is_inside(patterns: Patterns, stop: int) -> bool:
    return patterns.chain_at[stop] >= 0 and patterns.chains[patterns.chain_at[stop]].needed == 1


@rule
def _is_held(network: Network, patterns: Patterns, stop: int) -> bool:
    """Whether the failure rests on no other link being used at this stop."""
    return _is_inside(patterns, stop) or _chains_to_connect(network, patterns, stop) > 0


@rule
def _chains_to_connect(network: Network, patterns: Patterns, stop: int) -> int:
    """At an end of the connection, how many chains meet if all are needed; otherwise 0."""
    count = 0
    if network.connection and (stop == network.home or stop == network.destination):
        for number in range(patterns.size):
            chain = patterns.chains[number]
            meets = (chain.start == stop) + (chain.finish == stop)
            if meets and not chain.needed:
                return 0
            count += meets
    return count


@rule
def _draft_chain(arcs: Arcs, program: Program, cuts: Cuts, patterns: Patterns, number: int) -> None:
    """The chain holds while its first link or a rival of it is used, and no link strays from it."""
    lp, chain = program.lp, patterns.chains[number]
    joins_group(arcs, cuts, program.arc[chain.link], True)
    for link in range(program.links):
        starts = within = 0
        for end in range(2):
            stop = program.ends[link, end]
            starts += stop == chain.start
            within += stop == chain.finish or patterns.chain_at[stop] == number
        if lp.draft[link] > 0:
            continue
        leads_in = starts and within > (chain.start == chain.finish)
        if leads_in and joins_group(arcs, cuts, program.arc[link], False):
            lp.draft[link] = 1.0
        elif within == 2:
            lp.draft[link] = 0.0
    lp.work += program.links // 8


@rule
def _find_chains(
    network: Network, program: Program, cuts: Cuts, patterns: Patterns, knots: int
) -> None:
    """Those that are near each other get near numbers."""
    for stop in range(network.stops):
        is_knot = ends_at(program, stop) > 0 or visits_at(program, stop) == 2
        is_knot = is_knot or knots + network.station[stop] >= _ALL_STOPS
        patterns.chain_at[stop], patterns.queued[stop] = _KNOT if is_knot else _UNVISITED, 0
    for index in range(cuts.used):
        patterns.followed[index] = 0
    patterns.size = queued = done = 0
    for seed in range(network.stops):
        if patterns.chain_at[seed] == _KNOT and not patterns.queued[seed]:
            patterns.queue[queued], patterns.queued[seed] = seed, 1
            queued += 1
        while done < queued:
            pipe = cuts.first_pipe[patterns.queue[done]]
            done += 1
            while pipe >= 0:
                if not patterns.followed[pipe >> 1]:
                    finish = _follow_chain(cuts, patterns, pipe)
                    if not patterns.queued[finish]:
                        patterns.queue[queued], patterns.queued[finish] = finish, 1
                        queued += 1
                pipe = cuts.next_pipe[pipe]
    # A chain may as well go by way of the unvisited stops beside it.
    for link in range(program.links):
        for end in range(2):
            near, far = program.ends[link, end], program.ends[link, 1 - end]
            if patterns.chain_at[far] == _UNVISITED and patterns.chain_at[near] >= 0:
                patterns.chain_at[far] = patterns.chain_at[near]


@rule
def _follow_chain(cuts: Cuts, patterns: Patterns, pipe: int) -> int:
    chain = patterns.chains[patterns.size]
    chain.start, chain.link, chain.needed = cuts.head[pipe ^ 1], cuts.link[pipe >> 1], 1
    while patterns.chain_at[cuts.head[pipe]] != _KNOT:
        patterns.chain_at[cuts.head[pipe]] = patterns.size
        onward = cuts.first_pipe[cuts.head[pipe]]
        pipe = cuts.next_pipe[onward] if onward == pipe ^ 1 else onward
    chain.finish, patterns.followed[pipe >> 1] = cuts.head[pipe], 1
    patterns.size += 1
    return chain.finish


@rule
def _can_share(network: Network, program: Program, patterns: Patterns) -> bool:
    """False only if two trains cannot take the needed chains without a fork or a loop."""
    degree, mate, size, depth = patterns.degree, patterns.mate, 0, 0
    for stop in range(network.stops):
        degree[0, stop] = degree[1, stop] = 0
        mate[0, stop] = mate[1, stop] = stop
    for end in range(2 * network.connection):
        # Train 0 makes the connection, so it takes just one of the chains there.
        stop = network.destination if end else network.home
        chains = _chains_to_connect(network, patterns, stop)
        degree[0, stop], degree[1, stop] = 1, 3 - chains if chains else 0
    for number in range(patterns.size):
        patterns.order[size], patterns.chains[number].train = number, -1
        size += patterns.chains[number].needed
    for _ in range(_MOST_STEPS):
        if depth < 0 or depth == size:
            break
        program.lp.work += 1
        chain = patterns.chains[patterns.order[depth]]
        start, finish, train = chain.start, chain.finish, chain.train
        if train >= 0:
            degree[train, start] -= 1
            degree[train, finish] -= 1
            mate[train, chain.start_mate], mate[train, chain.finish_mate] = start, finish
        chain.train = -1
        for other in range(train + 1, 2 if depth or network.connection else 1):
            forks = degree[other, start] == 2 or degree[other, finish] == 2
            if not forks and start != finish and mate[other, start] != finish:
                one, two = mate[other, start], mate[other, finish]
                chain.train, chain.start_mate, chain.finish_mate = other, one, two
                mate[other, one], mate[other, two] = two, one
                degree[other, start] += 1
                degree[other, finish] += 1
                break
        depth += 1 if chain.train >= 0 else -1
    return depth >= 0
