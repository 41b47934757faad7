"""The search for the best run, in stages that can pause anywhere and resume.

A greedy pass finds a good run quickly. Then each length of train runs alone, which bounds what it
can add to any run. Last, the tree of all sets of routes proves the best. Where that takes long, a
sweep takes turns with it, and whichever ends first has the proof.
"""

from routes.jit.compiling import kernel, rule
from routes.jit.records import Record
from routes.search.arcs import Arcs, index_arcs
from routes.search.branching import UNREACHABLE, Tree, explore, plant
from routes.search.network import Best, Network
from routes.search.sweep import Sweep, go_on_sweeping, start_sweep

NEW, GREEDY, SOLO, FULL, DONE = range(5)
_GREEDY_WORK = 4_000  # for each train
_TURN_WORK = 50_000
_FAVORED = 8  # how many times longer the turns of the likelier method are


class Search(Record):
    """Fill `network`, set `stage` to NEW, and call `advance` until it returns True."""

    stage: int
    train: int  # the one in hand in the GREEDY and SOLO stages
    solved: int  # how many of the longest trains the greedy pass has run alone to the end
    patience: int  # the work at which the greedy pass settles for the route that it has
    turn: int  # the tree has the even ones, the sweep the odd
    turn_ends: int
    first_turn: int  # set it to give the tree this much work before the sweep starts
    best: Best
    network: Network
    arcs: Arcs
    tree: Tree
    sweep: Sweep


@kernel("the route search")
def advance(search: Search, work: int) -> bool:
    """Do about this much more work. True once `search.best` is proven.

    The order of the search is the same however the work is split over calls.
    """
    network, arcs, best = search.network, search.arcs, search.best
    if search.stage == NEW:
        _begin(search)
    until = best.work + work
    while search.stage != DONE and best.work < until:
        pause = min(until, search.turn_ends)
        if best.work >= search.turn_ends:
            _next_turn(search)
        elif search.turn & 1:
            if go_on_sweeping(network, arcs, search.sweep, best, pause):
                search.stage = DONE
        else:
            finished = explore(network, arcs, search.tree, best, min(pause, search.patience))
            if finished or (best.work >= search.patience and best.revenue >= 0):
                _next_stage(search, finished)
            elif best.work >= search.patience:
                search.patience += _GREEDY_WORK
    return search.stage == DONE


@rule
def upper_bound(search: Search) -> int:
    """No run pays more than this."""
    best = search.best
    if search.stage == DONE:
        return best.revenue
    apart = 0
    for train in range(search.network.trains):
        apart += best.solo[train]
    return min(apart, best.bound)


@rule
def _begin(search: Search) -> None:
    network, arcs, best = search.network, search.arcs, search.best
    best.revenue, best.bound = -network.connection, UNREACHABLE
    best.work = best.size = search.solved = search.turn = search.train = 0
    search.stage = DONE
    if network.trains == 0 or network.stretches == 0:
        return
    index_arcs(network, arcs)
    for train in range(network.trains):
        best.solo[train] = arcs.richest[min(network.length[train], network.stops)]
        best.solo[train] += arcs.end_bonuses
    search.tree.walks.reach = 0
    search.tree.run_trains = (1 << network.trains) - 1
    search.turn_ends = search.first_turn or _turn_work(search) * 2 * _FAVORED
    search.stage = GREEDY if network.trains > 1 else FULL
    _start_stage(search)


@rule
def _turn_work(search: Search) -> int:
    sweeping = search.turn & 1 == 1
    return _TURN_WORK * (_FAVORED if has_long_train(search.network) == sweeping else 1)


@rule
def has_long_train(network: Network) -> bool:
    """Whether a train can visit most of the stops. The tree is then the least likely to finish."""
    return 2 * network.length[0] > network.stops


@rule
def _next_turn(search: Search) -> None:
    best = search.best
    if search.turn == 0 and not start_sweep(search.network, search.arcs, search.sweep, best):
        search.turn_ends = UNREACHABLE
        return
    search.turn += 1
    search.turn_ends = best.work + _turn_work(search)
    heed_best(search)


@rule
def heed_best(search: Search) -> None:
    """Tell the tree of a better run that another method may have found."""
    best, tree = search.best, search.tree
    if tree.recording and best.revenue > tree.to_beat:
        tree.to_beat = best.revenue
        if search.stage == GREEDY:  # the run that it was adding to is gone
            search.stage, search.train = SOLO, search.network.trains - 1
            _start_stage(search)


@rule
def _next_stage(search: Search, finished: bool) -> None:
    network, tree, best = search.network, search.tree, search.best
    first = search.stage == GREEDY and search.train == 0
    if search.stage == FULL or (first and finished and best.size == 0):
        search.stage = DONE
        return
    length = network.length[search.train]
    if search.stage == SOLO or (first and finished and not network.connection):
        for train in range(network.trains):
            if network.length[train] <= length:
                best.solo[train] = min(best.solo[train], tree.to_beat)
            if first and network.length[train] == length:
                search.solved += 1
    if search.stage == GREEDY and tree.run_trains and best.size > tree.kept:
        search.train += 1
    else:
        # The shortest go first, since they are soon done and the sweep can use their bounds.
        train = network.trains - 1
        while search.stage == SOLO and train >= 0 and network.length[train] <= length:
            train -= 1
        search.stage, search.train = (SOLO, train) if train >= search.solved else (FULL, 0)
    _start_stage(search)


@rule
def _start_stage(search: Search) -> None:
    network, tree, best = search.network, search.tree, search.best
    trains, connection = (1 << network.trains) - 1, network.connection
    tree.to_beat, tree.kept, tree.alone, tree.recording = best.revenue, 0, 1, 1
    search.patience = UNREACHABLE
    if search.stage == GREEDY:
        trains, tree.kept = tree.run_trains, best.size
        connection = 0 if search.train else connection
        search.patience = best.work + _GREEDY_WORK
    elif search.stage == SOLO:
        trains, connection = 1 << search.train, 0
        tree.to_beat = tree.recording = 0
    else:
        tree.alone = 0
    plant(network, search.arcs, tree, best, trains, connection)
