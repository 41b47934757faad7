"""An easier problem, solved exactly, whose answers bound the sweep.

It picks stretches that share no hexside, and asks only that each stop has the right number of
them: two for a visit, one for a route's end. It forgets which train uses a stretch, and so allows
loops and pieces with no station. Its states form a layered graph, one layer a step.
"""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from routes.jit.tables import Table, make_room, table
from routes.search.frontier import MAX_STEPS, Frontier, Step
from routes.search.network import Network

MAX_SWEPT_TRAINS = 3
MAX_NODES = 1 << 19
IMPOSSIBLE = -(1 << 56)
ALONE, TOGETHER = 0, 3  # where a node's bounds start, for one train and for all
_BUCKETS = 1 << 18


class Node(Record):
    degrees: int  # by slot, the stretches picked at that stop
    blocked: int  # flags
    child: Ints = ints(2)  # without and with the step's stretch; 0 where it cannot be had
    bound: Ints = ints(TOGETHER + 2 * MAX_SWEPT_TRAINS + 1)  # by the route ends still to place


class Relaxation(Record):
    size: int
    layer: Ints = ints(MAX_STEPS + 2)  # the first node of each
    bucket: Ints = ints(_BUCKETS)
    nodes: Table[Node] = table(Node)


@rule
def relax(network: Network, frontier: Frontier, relaxation: Relaxation) -> bool:
    """Give each node the most that the stops not yet left can pay. False if they are too many."""
    for bucket in range(_BUCKETS):
        relaxation.bucket[bucket] = 0
    relaxation.size = 1
    make_room(relaxation.nodes, relaxation.size)
    for index in range(frontier.size):
        relaxation.layer[index + 1] = relaxation.size
        for number in range(relaxation.layer[index], relaxation.layer[index + 1]):
            crowded = relaxation.size - relaxation.layer[index + 1] > _BUCKETS // 2
            if crowded or relaxation.size + 2 > MAX_NODES:
                return False
            make_room(relaxation.nodes, relaxation.size + 2)
            _branch(network, frontier.steps[index], relaxation, number, index + 1)
    for column in range(TOGETHER + 2 * network.trains + 1):
        relaxation.nodes[relaxation.size - 1].bound[column] = 0
    for index in range(frontier.size - 1, -1, -1):
        for number in range(relaxation.layer[index], relaxation.layer[index + 1]):
            for part in range(2):
                start, trains = (TOGETHER, network.trains) if part else (ALONE, 1)
                _bound(network, frontier.steps[index], relaxation, number, start, trains)
    return True


@rule
def _branch(network: Network, step: Step, relaxation: Relaxation, number: int, layer: int) -> None:
    node = relaxation.nodes[number]
    for picked in range(2):
        degrees, blocked = (
            node.degrees,
            node.blocked & ~step.flag | picked * step.blocks,
        )
        fits = not picked * node.blocked & step.flag
        for end in range(2):
            degrees += picked << step.shift[end]
            most = network.trains << network.passable[step.stop[end]]
            fits = fits and degrees >> step.shift[end] & 15 <= most
            degrees &= ~(15 * step.leaves[end] << step.shift[end])
        node.child[picked] = _find(relaxation, layer, degrees, blocked) if fits else 0


@rule
def _find(relaxation: Relaxation, layer: int, degrees: int, blocked: int) -> int:
    """The layer's node for this state, new if need be. Earlier layers' buckets count as empty."""
    bucket = scatter(scatter(degrees) + blocked)
    while True:
        bucket = bucket + 1 & _BUCKETS - 1
        if relaxation.bucket[bucket] < relaxation.layer[layer]:
            node = relaxation.nodes[relaxation.size]
            node.degrees, node.blocked = degrees, blocked
            relaxation.bucket[bucket] = relaxation.size
            relaxation.size += 1
        node = relaxation.nodes[relaxation.bucket[bucket]]
        if node.degrees == degrees and node.blocked == blocked:
            return relaxation.bucket[bucket]


@rule
def scatter(word: int) -> int:
    word *= 0x2545F4914F6CDD1D
    return (word ^ word >> 32) * 0x5851F42D4C957F2D >> 24


@rule
def _bound(
    network: Network,
    step: Step,
    relaxation: Relaxation,
    number: int,
    start: int,
    trains: int,
) -> None:
    node = relaxation.nodes[number]
    for ends in range(2 * trains + 1):
        node.bound[start + ends] = IMPOSSIBLE
    for picked in range(2 if node.child[1] else 1):
        child = relaxation.nodes[node.child[picked]]
        one = ((node.degrees >> step.shift[0] & 15) + picked) * step.leaves[0]
        two = ((node.degrees >> step.shift[1] & 15) + picked) * step.leaves[1]
        for first in range(one & 1, one + 1, 2):
            for second in range(two & 1, two + 1, 2):
                paid = _pay(network, step.stop[0], one, first, trains)
                paid += _pay(network, step.stop[1], two, second, trains)
                for at in range(start + first + second, start + 2 * trains + 1):
                    node.bound[at] = max(node.bound[at], paid + child.bound[at - first - second])


@rule
def _pay(network: Network, stop: int, degree: int, ends: int, trains: int) -> int:
    """What a stop pays when so many stretches meet there and so many routes end there."""
    visits = (degree + ends) >> 1
    if visits > trains or (ends < degree and not network.passable[stop]):
        return IMPOSSIBLE
    return visits * network.value[stop] + ends * network.end_bonus[stop]
