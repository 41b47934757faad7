"""What the best walk from each arc pays: a quick bound for a train of limited length.

A walk obeys the rules from one stretch to the next but remembers nothing else, so it may come back
to a stop. Unlike a list of the richest stops, it must take the towns that lie between them.
"""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from routes.search.arcs import MAX_ARCS, Arcs
from routes.search.network import Network

MAX_WALK = 16


class Walks(Record):
    """Both tables go by arc and by a number of stops, and include the bonus at the walk's end."""

    reach: int  # they are filled for fewer stops than this
    beyond: Ints = ints(MAX_ARCS, MAX_WALK)  # the most that so many stops past its head can pay
    later: Ints = ints(MAX_ARCS, MAX_WALK)  # likewise from its tail, starting on a later arc


@rule
def measure_walks(network: Network, arcs: Arcs, walks: Walks) -> None:
    walks.reach = min(network.length[0], network.stops, MAX_WALK)
    for tail in range(network.stops):
        for arc in range(arcs.first[tail], arcs.first[tail + 1]):
            walks.beyond[arc, 0] = network.end_bonus[arcs.head[arc]]
            walks.later[arc, 0] = network.end_bonus[tail]
    for room in range(1, walks.reach):
        for tail in range(network.stops):
            later = network.end_bonus[tail]
            for arc in range(arcs.first[tail + 1] - 1, arcs.first[tail] - 1, -1):
                stop, row = arcs.head[arc], arcs.stretch[arc] * arcs.words
                walks.later[arc, room] = later
                later = max(later, network.value[stop] + walks.beyond[arc, room - 1])
                most = network.end_bonus[stop]
                for onward in range(arcs.first[stop], arcs.first[stop + network.passable[stop]]):
                    barred = arcs.conflicts[row + (onward >> 6)] >> (onward & 63) & 1
                    paid = network.value[arcs.head[onward]] + walks.beyond[onward, room - 1]
                    most = max(most, 0 if barred or arcs.head[onward] == tail else paid)
                walks.beyond[arc, room] = most
