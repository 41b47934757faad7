"""A network indexed for the search. An arc is a stretch in one direction.

A set of arcs is a row of `words` 64-bit words. The arcs that leave a stop have consecutive numbers.
"""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from routes.search.network import MAX_HEXSIDES, MAX_STOPS, MAX_STRETCHES, Network

MAX_ARCS = 2 * MAX_STRETCHES
MAX_WORDS = MAX_ARCS // 64 + 1


class Arcs(Record):
    words: int
    stations: int
    end_bonuses: int  # the most that a route's two ends can add
    station: Ints = ints(MAX_STOPS)  # richest first
    ranked: Ints = ints(MAX_STOPS)  # every stop, richest first
    rank: Ints = ints(MAX_STOPS)
    richest: Ints = ints(MAX_STOPS + 1)  # the sum of that many of the best values
    first: Ints = ints(MAX_STOPS + 1)  # the first arc that leaves each stop
    filled: Ints = ints(MAX_STOPS)
    head: Ints = ints(MAX_ARCS)  # the stop that it leads to
    stretch: Ints = ints(MAX_ARCS)
    dropped: Ints = ints(MAX_STRETCHES)
    # Sets of arcs.
    into: Ints = ints(MAX_STOPS * MAX_WORDS)  # by stop
    conflicts: Ints = ints(MAX_STRETCHES * MAX_WORDS)  # by stretch, its own two arcs included
    users: Ints = ints(MAX_HEXSIDES * MAX_WORDS)  # by hexside


@rule
def index_arcs(network: Network, arcs: Arcs) -> None:
    _rank_stops(network, arcs)
    for stretch in range(network.stretches):
        arcs.dropped[stretch] = network.taken[stretch]
    while True:
        _number_arcs(network, arcs)
        _find_conflicts(network, arcs)
        if not _drop_detours(network, arcs):
            return


@rule
def _rank_stops(network: Network, arcs: Arcs) -> None:
    top = second = 0
    for stop in range(network.stops):
        at = stop
        while at > 0 and network.value[arcs.ranked[at - 1]] < network.value[stop]:
            arcs.ranked[at] = arcs.ranked[at - 1]
            at -= 1
        arcs.ranked[at] = stop
        second = max(second, min(top, network.end_bonus[stop]))
        top = max(top, network.end_bonus[stop])
    arcs.end_bonuses = top + second
    arcs.stations = 0
    for rank in range(network.stops):
        stop = arcs.ranked[rank]
        arcs.rank[stop] = rank
        arcs.richest[rank + 1] = arcs.richest[rank] + network.value[stop]
        if network.station[stop]:
            arcs.station[arcs.stations] = stop
            arcs.stations += 1


@rule
def _number_arcs(network: Network, arcs: Arcs) -> None:
    """Each stop's arcs go by the rank of their heads, so the search tries rich stops first."""
    for stop in range(network.stops):
        arcs.filled[stop] = 0
    for stretch in range(network.stretches):
        if not arcs.dropped[stretch]:
            arcs.filled[network.ends[stretch, 0]] += 1
            arcs.filled[network.ends[stretch, 1]] += 1
    for stop in range(network.stops):
        arcs.first[stop + 1] = arcs.first[stop] + arcs.filled[stop]
        arcs.filled[stop] = arcs.first[stop]
    arcs.words = arcs.first[network.stops] // 64 + 1
    for stretch in range(network.stretches):
        for end in range(0 if arcs.dropped[stretch] else 2):
            tail, head = network.ends[stretch, end], network.ends[stretch, 1 - end]
            arc = arcs.filled[tail]
            arcs.filled[tail] += 1
            while arc > arcs.first[tail] and arcs.rank[arcs.head[arc - 1]] > arcs.rank[head]:
                arcs.head[arc], arcs.stretch[arc] = arcs.head[arc - 1], arcs.stretch[arc - 1]
                arc -= 1
            arcs.head[arc], arcs.stretch[arc] = head, stretch


@rule
def _find_conflicts(network: Network, arcs: Arcs) -> None:
    words = arcs.words
    for at in range(network.stops * words):
        arcs.into[at] = 0
    for at in range(network.stretches * words):
        arcs.conflicts[at] = 0
    for word in range(words):
        for crossing in range(network.first_crossing[network.stretches]):
            arcs.users[network.hexside[crossing] * words + word] = 0
    for arc in range(arcs.first[network.stops]):
        stretch, word, bit = arcs.stretch[arc], arc >> 6, 1 << (arc & 63)
        arcs.into[arcs.head[arc] * words + word] |= bit
        arcs.conflicts[stretch * words + word] |= bit
        for crossing in range(network.first_crossing[stretch], network.first_crossing[stretch + 1]):
            arcs.users[network.hexside[crossing] * words + word] |= bit
    for stretch in range(network.stretches):
        start, end = network.first_crossing[stretch], network.first_crossing[stretch + 1]
        for word in range(0 if arcs.dropped[stretch] else words):
            users = 0
            for crossing in range(start, end):
                users |= arcs.users[network.hexside[crossing] * words + word]
            arcs.conflicts[stretch * words + word] |= users


@rule
def _drop_detours(network: Network, arcs: Arcs) -> bool:
    """Drop each stretch that another between the same stops can replace in any run."""
    words = arcs.words
    changed = False
    for stop in range(network.stops):
        start = arcs.first[stop]
        for arc in range(start + 1, arcs.first[stop + 1]):
            if arcs.head[arc] != arcs.head[start] or arcs.head[arc] < stop:
                start = arc
            for other in range(start, arc):
                one, two = arcs.stretch[other], arcs.stretch[arc]
                if arcs.dropped[one] or arcs.dropped[two]:
                    continue
                only_one = only_two = 0
                for word in range(words):
                    first = arcs.conflicts[one * words + word]
                    second = arcs.conflicts[two * words + word]
                    only_one |= first & ~second
                    only_two |= second & ~first
                if only_one == 0 or only_two == 0:
                    arcs.dropped[two if only_one == 0 else one] = 1
                    changed = True
    return changed
