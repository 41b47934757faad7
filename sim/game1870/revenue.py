"""What a corporation's trains can earn, for compiled callers: trace, recall or search."""

from routes.compiling import kernel, rule
from routes.flat import Record, records
from routes.network import Network
from routes.search import NEW, Search, advance
from sim.game1870.board import Board
from sim.game1870.layout import Layout, stop_exits
from sim.game1870.names import NONE
from sim.game1870.tracer import FROM_HOME, FROM_STATIONS, Tracer, list_trains, trace

_MEMO_SIZE = 1024
_NO_LIMIT = 1 << 60


class Memory(Record):
    """The result for a network and budget, known by a 128-bit digest of both."""

    low: int
    high: int
    revenue: int
    proven: int


class Workspace(Record):
    """Ready to use when all zero. Results and counters never depend on earlier calls."""

    budget: int  # the work allowed a search, at about 10 ns a unit; 0 for no limit
    searches: int  # calls of `best_revenue`
    cut_short: int  # those whose result is not proven best
    digest: Memory
    memo: list[Memory] = records(Memory, _MEMO_SIZE)
    tracer: Tracer
    search: Search


@kernel("the route search")
def best_revenue(
    board: Board, layout: Layout, work: Workspace, corporation: int, connection: int
) -> int:
    """The best total for the corporation's trains; -1 for a connection run that none can make."""
    work.searches += 1
    if not _prepare(board, layout, work, corporation, connection, FROM_STATIONS):
        work.cut_short += work.tracer.overflowed
        return -1 if connection else 0
    memory = _recall(work, work.budget or _NO_LIMIT)
    work.cut_short += 1 if work.tracer.overflowed or not memory.proven else 0
    return memory.revenue


@kernel("the route search")
def can_connect(board: Board, layout: Layout, work: Workspace, corporation: int) -> bool:
    """Whether one of the corporation's trains can run from its home to its destination."""
    if not _prepare(board, layout, work, corporation, 1, FROM_HOME):
        return False
    work.search.network.trains = 1
    return _recall(work, 1).revenue >= 0


@rule
def _prepare(
    board: Board, layout: Layout, work: Workspace, corporation: int, connection: int, scope: int
) -> bool:
    """Fill the workspace's network. False where it is plain that no such run exists."""
    network, charter = work.search.network, board.charters[corporation]
    work.tracer.overflowed = 0
    list_trains(board, layout, network, corporation)
    network.connection = 1 if connection else 0
    if network.trains == 0:
        return False
    if connection and not stop_exits(board, layout, charter.destination, 0):
        return False
    trace(board, layout, work.tracer, network, corporation, scope)
    return not connection or (network.home != NONE and network.destination != NONE)


@rule
def _recall(work: Workspace, budget: int) -> Memory:
    search, digest = work.search, work.digest
    _take_digest(digest, search.network, budget)
    memory = work.memo[digest.high >> 32 & _MEMO_SIZE - 1]
    if memory.low != digest.low or memory.high != digest.high:
        search.stage = NEW
        proven = False
        # No budget may hide a connection that exists.
        while search.stage == NEW or (search.best.revenue < 0 and not proven):
            proven = advance(search, budget)
        memory.low, memory.high = digest.low, digest.high
        memory.revenue, memory.proven = search.best.revenue, 1 if proven else 0
    return memory


@rule
def _take_digest(digest: Memory, network: Network, budget: int) -> None:
    digest.low = digest.high = 1
    _mix(digest, budget)
    _mix(digest, network.stops | network.stretches << 16 | network.trains << 32)
    _mix(digest, network.connection * (1 + network.home + (network.destination << 16)))
    for train in range(network.trains):
        _mix(digest, network.length[train])
    for stop in range(network.stops):
        flags = network.station[stop] | network.passable[stop] << 1
        _mix(digest, flags | network.value[stop] << 2 | network.end_bonus[stop] << 32)
    for stretch in range(network.stretches):
        ends = network.ends[stretch, 0] | network.ends[stretch, 1] << 16
        _mix(digest, ends | network.first_crossing[stretch + 1] << 32)
    for crossing in range(network.first_crossing[network.stretches]):
        _mix(digest, network.hexside[crossing])


@rule
def _mix(digest: Memory, word: int) -> None:
    low = (digest.low ^ word) * 0x2545F4914F6CDD1D
    high = (digest.high + word) * 0x5851F42D4C957F2D
    digest.low = low ^ (high >> 29 & (1 << 35) - 1)
    digest.high = high ^ (digest.low >> 32 & (1 << 32) - 1)
