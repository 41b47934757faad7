"""What a corporation's trains can earn, for compiled callers: trace, recall or search."""

from routes.jit.compiling import kernel, rule
from routes.jit.records import Record, records
from routes.search.network import Network
from routes.search.stages import NEW, Search, advance
from sim.game1870.board import Board
from sim.game1870.components import NONE
from sim.game1870.map.layout import Layout, stop_exits
from sim.game1870.map.tracer import FROM_HOME, FROM_STATIONS, Tracer, list_trains, trace

_MEMO_SIZE = 1024
_NO_LIMIT = 1 << 60
_RUN, _CONNECTION_RUN, _ANY_CONNECTION = range(3)


class RunCache(Record):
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
    digest: RunCache
    memo: list[RunCache] = records(RunCache, _MEMO_SIZE)
    tracer: Tracer
    search: Search


@rule
def best_revenue(
    board: Board, layout: Layout, work: Workspace, corporation: int, connection: int
) -> int:
    """The best total for the corporation's trains; -1 for a connection run that none can make."""
    return _answer(board, layout, work, corporation, _CONNECTION_RUN if connection else _RUN)


@rule
def can_connect(board: Board, layout: Layout, work: Workspace, corporation: int) -> bool:
    """Whether one of the corporation's trains can run from its home to its destination."""
    return _answer(board, layout, work, corporation, _ANY_CONNECTION) >= 0


@kernel("the connection check")
def _answer(board: Board, layout: Layout, work: Workspace, corporation: int, question: int) -> int:
    """One kernel for all three questions, so that Python callers wait for one compile."""
    network, counted = work.search.network, question != _ANY_CONNECTION
    work.searches += counted
    list_trains(board, layout, network, corporation)
    network.connection = question != _RUN
    has_track = stop_exits(board, layout, board.charters[corporation].destination, 0)
    if network.trains == 0 or (network.connection and not has_track):
        return -network.connection
    trace(board, layout, work.tracer, network, corporation, FROM_STATIONS if counted else FROM_HOME)
    revenue, proven = -1, 1
    if not network.connection or (network.home != NONE and network.destination != NONE):
        network.trains = network.trains if counted else 1
        cache = _recall(work, (work.budget or _NO_LIMIT) if counted else 1)
        revenue, proven = cache.revenue, cache.proven
    if work.tracer.overflowed or (counted and not proven):
        work.cut_short += 1
    return revenue


@rule
def _recall(work: Workspace, budget: int) -> RunCache:
    search, digest = work.search, work.digest
    _take_digest(digest, search.network, budget)
    cache = work.memo[digest.high >> 32 & _MEMO_SIZE - 1]
    if cache.low != digest.low or cache.high != digest.high:
        search.stage = NEW
        proven = False
        # No budget may hide a connection that exists.
        while search.stage == NEW or (search.best.revenue < 0 and not proven):
            proven = advance(search, budget)
        cache.low, cache.high = digest.low, digest.high
        cache.revenue, cache.proven = search.best.revenue, 1 if proven else 0
    return cache


@rule
def _take_digest(digest: RunCache, network: Network, budget: int) -> None:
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
def _mix(digest: RunCache, word: int) -> None:
    low = (digest.low ^ word) * 0x2545F4914F6CDD1D
    high = (digest.high + word) * 0x5851F42D4C957F2D
    digest.low = low ^ (high >> 29 & (1 << 35) - 1)
    digest.high = high ^ (digest.low >> 32 & (1 << 32) - 1)
