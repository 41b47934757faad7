"""Every route of a short train, each with a bound on the runs that contain it.

The linear program bounds a short train badly, since it can blend a long route with a tiny one. So
the train is held to one route at a time. The prices that prove the bound for one route bound all
the others too, and most are struck off without ever being tried.
"""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from routes.jit.tables import Table, make_room, table
from routes.search.arcs import MAX_WORDS, Arcs
from routes.search.linear.program import Program
from routes.search.linear.simplex import proven_bound
from routes.search.network import MAX_STOPS, Network

MAX_LISTED_STOPS = 6
MAX_LISTED = 1 << 20
UNBOUNDED = 1e18


class Listed(Record):
    bound: float
    pays: int  # in the program's units
    connects: int
    link: Ints = ints(MAX_LISTED_STOPS - 1)  # any left over are `program.links`, which is none


class Listing(Record):
    size: int
    top: int  # the one with the highest bound
    distance: Ints = ints(MAX_STOPS)  # by stop: the fewest stretches to a station
    # The route being followed.
    stop: Ints = ints(MAX_LISTED_STOPS)
    arc: Ints = ints(MAX_LISTED_STOPS)  # from that stop
    usable: Ints = ints(MAX_LISTED_STOPS, MAX_WORDS)
    routes: Table[Listed] = table(Listed)


@rule
def list_routes(network: Network, arcs: Arcs, program: Program, listing: Listing) -> bool:
    """Those of the last train, and first its standing idle. False if they are too many."""
    length = network.length[network.trains - 1]
    for stop in range(network.stops):
        listing.distance[stop] = 0 if network.station[stop] else length
    for _ in range(length):
        for link in range(program.links):
            for end in range(2):
                near, far = program.ends[link, end], program.ends[link, 1 - end]
                listing.distance[far] = min(listing.distance[far], listing.distance[near] + 1)
    listing.size = listing.top = 0
    _add_route(network, arcs, program, listing, 0)
    for start in range(network.stops):
        listing.stop[0], listing.arc[0] = start, arcs.first[start] - 1
        for word in range(arcs.words):
            listing.usable[0, word] = ~arcs.into[start * arcs.words + word]
        depth, station_at = 0, 0 if network.station[start] else length
        while depth >= 0:
            arc = listing.arc[depth] = listing.arc[depth] + 1
            if arc == arcs.first[listing.stop[depth] + 1]:
                station_at = length if station_at == depth else station_at
                depth -= 1
                continue
            stop = listing.stop[depth + 1] = arcs.head[arc]
            if not listing.usable[depth, arc >> 6] >> (arc & 63) & 1:
                continue
            if station_at == length and depth + 1 + listing.distance[stop] >= length:
                continue
            program.lp.work += 1
            if stop > start and (station_at < length or network.station[stop]):
                if listing.size == MAX_LISTED:
                    return False
                _add_route(network, arcs, program, listing, depth + 1)
            if network.passable[stop] and depth + 2 < length:
                depth += 1
                listing.arc[depth] = arcs.first[stop] - 1
                station_at = min(station_at, depth if network.station[stop] else length)
                for word in range(arcs.words):
                    barred = arcs.conflicts[arcs.stretch[arc] * arcs.words + word]
                    barred |= arcs.into[stop * arcs.words + word]
                    listing.usable[depth, word] = listing.usable[depth - 1, word] & ~barred
    return True


@rule
def _add_route(network: Network, arcs: Arcs, program: Program, listing: Listing, size: int) -> None:
    make_room(listing.routes, listing.size + 1)
    route, pays = listing.routes[listing.size], 0
    first, last = listing.stop[0], listing.stop[size]
    low, high = min(network.home, network.destination), max(network.home, network.destination)
    route.connects = size > 0 and first == low and last == high
    listing.size += 1
    for index in range(MAX_LISTED_STOPS - 1):
        route.link[index] = program.links
    for index in range(size):
        route.link[index] = program.link[arcs.stretch[listing.arc[index]]]
        pays += network.value[listing.stop[index]]
    if size:
        pays += network.value[last] + network.end_bonus[first] + network.end_bonus[last]
    route.pays, route.bound = pays // program.unit, UNBOUNDED


@rule
def listed_bound(listing: Listing) -> float:
    return listing.routes[listing.top].bound if listing.size else -1.0


@rule
def hold_to(program: Program, route: Listed) -> None:
    """Fix the listed train's columns: its links, what it pays, and whether it connects."""
    lp, first = program.lp, program.width
    for link in range(program.links):
        lp.low[first + link] = lp.high[first + link] = 0.0
    for index in range(MAX_LISTED_STOPS - 1):
        lp.low[first + route.link[index]] = lp.high[first + route.link[index]] = 1.0
    lp.low[first + program.links] = lp.high[first + program.links] = route.pays
    lp.low[lp.columns - 1] = lp.high[lp.columns - 1] = route.connects


@rule
def strike_off(program: Program, listing: Listing, wanted: float) -> None:
    """Strike off the top route, which is in hand, and bound the others by the present prices."""
    lp, first = program.lp, program.width
    listing.routes[listing.top].bound = -1.0
    rest = proven_bound(lp)
    for column in range(first, lp.columns):
        rest -= lp.slope[column] * lp.low[column]
    lp.slope[first + program.links] = 0.0
    lp.work += listing.size // 3
    index, most = 0, -1.0
    while index < listing.size:
        route = listing.routes[index]
        bound = rest + route.pays + route.connects * lp.slope[lp.columns - 1]
        for at in range(MAX_LISTED_STOPS - 1):
            bound += lp.slope[first + route.link[at]]
        route.bound = min(route.bound, bound)
        if route.bound < wanted:
            listing.size -= 1
            copy_into(route, listing.routes[listing.size])
            continue
        if route.bound > most:
            listing.top, most = index, route.bound
        index += 1
