"""Share the stretches of a pooled answer between its two trains."""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from routes.search.linear.cuts import Cuts
from routes.search.linear.program import Program, ends_at, visits_at
from routes.search.network import MAX_STOPS, MAX_STRETCHES, Network

SHARED, UNSHARABLE, UNKNOWN = range(3)
_MOST_STEPS = 200_000


class Sharing(Record):
    """Route 1 is followed stretch by stretch. Route 0 is what it leaves."""

    longer: int  # the route that takes the first train
    route: Ints = ints(MAX_STRETCHES)  # by used link
    visits: Ints = ints(MAX_STOPS)
    ends: Ints = ints(MAX_STOPS)  # those that route 1 leaves
    visited: Ints = ints(MAX_STOPS)  # by route 1
    pipe: Ints = ints(MAX_STOPS + 1)  # route 1's, in order


@rule
def share_out(network: Network, program: Program, cuts: Cuts, sharing: Sharing) -> int:
    """Try every route from one of the ends. `cuts` holds the answer's pipes."""
    start = twice = 0  # the stops with two visits that route 1 has yet to meet
    for index in range(cuts.used):
        sharing.route[index] = 0
    for stop in range(network.stops):
        sharing.visits[stop], sharing.ends[stop] = visits_at(program, stop), ends_at(program, stop)
        sharing.visited[stop] = 0
        twice += sharing.visits[stop] >> 1
        start = stop if sharing.ends[stop] else start
    if not cuts.used:
        return SHARED
    start = network.home if network.connection else start
    sharing.ends[start] -= 1
    sharing.visited[start] = 1
    twice -= sharing.visits[start] >> 1
    depth, stations, pipe = 0, network.station[start], cuts.first_pipe[start]
    for _ in range(_MOST_STEPS):
        program.lp.work += 1
        while pipe >= 0 and sharing.visited[cuts.head[pipe]]:
            pipe = cuts.next_pipe[pipe]
        onward = 1 if pipe >= 0 else 0
        if not onward:
            if not depth:
                return UNSHARABLE
            pipe = sharing.pipe[depth - 1]
        stop, step = cuts.head[pipe], 2 * onward - 1
        sharing.pipe[depth] = pipe
        sharing.route[pipe >> 1] = sharing.visited[stop] = onward
        depth += step
        stations += step * network.station[stop]
        twice -= step * (sharing.visits[stop] >> 1)
        if not onward:
            pipe = cuts.next_pipe[pipe]
            continue
        arrived = stop == network.destination or not network.connection
        if arrived and sharing.ends[stop] and stations and not twice:
            sharing.ends[stop] -= 1
            if _rest_is_a_route(network, cuts, sharing, cuts.used - depth):
                return SHARED
            sharing.ends[stop] += 1
        pipe = cuts.first_pipe[stop] if network.passable[stop] else -1
    return UNKNOWN


@rule
def _rest_is_a_route(network: Network, cuts: Cuts, sharing: Sharing, links: int) -> bool:
    """Or nothing. Each stop has one visit left at most, so the rest cannot fork."""
    taken = cuts.used - links
    sharing.longer = 1 if taken > links else 0
    if max(taken, links) >= network.length[0] or min(taken, links) >= network.length[1]:
        return False
    stop = came = -1
    for other in range(network.stops):
        if sharing.ends[other] > sharing.visits[other] - sharing.visited[other]:
            return False
        stop = other if sharing.ends[other] else stop
    if stop < 0 or not links:
        return stop < 0 and not links
    stations = network.station[stop]
    for _ in range(links):
        pipe = cuts.first_pipe[stop]
        while pipe >= 0 and (sharing.route[pipe >> 1] or pipe >> 1 == came):
            pipe = cuts.next_pipe[pipe]
        if pipe < 0:
            return False
        stop, came = cuts.head[pipe], pipe >> 1
        stations += network.station[stop]
    return stations > 0
