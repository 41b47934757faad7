"""The search for the best run, in stages that can pause anywhere and resume.

A greedy pass finds a good run quickly. Then each length of train runs alone, which bounds what it
can add to any run. Last, the search over all trains proves the best.
"""

from routes.arcs import Arcs, index_arcs
from routes.branching import Tree, explore, plant
from routes.compiling import kernel, rule
from routes.flat import Record
from routes.network import Network

NEW, GREEDY, SOLO, FULL, DONE = range(5)
GREEDY_WORK = 4000  # for each train


class Search(Record):
    """Fill `network`, set `stage` to NEW, and call `advance` until it returns True."""

    stage: int
    revenue: int  # of the best run so far; -1 while a required connection is not found
    train: int  # the one in hand in the GREEDY and SOLO stages
    solved: int  # how many trains have run alone
    patience: int  # the work at which the greedy pass settles for the route that it has
    network: Network
    arcs: Arcs
    tree: Tree


@kernel("the route search")
def advance(search: Search, work: int) -> bool:
    """Do about this much more work. True once `search.revenue` is proven best.

    The order of the search is the same however the work is split over calls.
    """
    network, arcs, tree = search.network, search.arcs, search.tree
    if search.stage == NEW:
        _begin(search)
    until = tree.work + work
    while search.stage != DONE:
        hurried = search.stage == GREEDY and network.trains > 1
        finished = explore(network, arcs, tree, min(until, search.patience) if hurried else until)
        if tree.recording:
            search.revenue = tree.best
        impatient = hurried and tree.work >= search.patience
        if finished or (impatient and search.revenue >= 0):
            _next_stage(search, finished)
        elif impatient:
            search.patience += GREEDY_WORK
        else:
            return False
    return True


@rule
def upper_bound(search: Search) -> int:
    """No run pays more than this."""
    if search.stage == DONE:
        return search.revenue
    bound = 0
    for train in range(search.network.trains):
        bound += search.tree.solo[train]
    return bound


@rule
def _begin(search: Search) -> None:
    network, arcs, tree = search.network, search.arcs, search.tree
    search.revenue = -network.connection
    tree.work = tree.run_size = search.solved = 0
    search.stage = DONE
    if network.trains == 0 or network.stretches == 0:
        return
    index_arcs(network, arcs)
    for train in range(network.trains):
        tree.solo[train] = arcs.richest[min(network.length[train], network.stops)]
        tree.solo[train] += arcs.end_bonuses
    tree.run_trains = (1 << network.trains) - 1
    search.stage, search.train = GREEDY, 0
    _start_stage(search)


@rule
def _next_stage(search: Search, finished: bool) -> None:
    network, tree = search.network, search.tree
    if search.stage == FULL or network.trains == 1 or (finished and tree.run_size == 0):
        search.stage = DONE
        return
    first_alone = search.stage == GREEDY and search.train == 0 and not network.connection
    if search.stage == SOLO or (first_alone and finished):
        for train in range(search.train, network.trains):
            tree.solo[train] = min(tree.solo[train], tree.best)
            if network.length[train] == network.length[search.train]:
                search.solved = train + 1
    if search.stage == GREEDY and tree.run_trains and tree.run_size > tree.kept:
        search.train += 1
    elif search.solved < network.trains:
        search.stage, search.train = SOLO, search.solved
    else:
        search.stage = FULL
    _start_stage(search)


@rule
def _start_stage(search: Search) -> None:
    network, tree = search.network, search.tree
    trains, connection = (1 << network.trains) - 1, network.connection
    tree.best, tree.kept, tree.alone, tree.recording = search.revenue, 0, 1, 1
    if search.stage == GREEDY:
        trains, tree.kept = tree.run_trains, tree.run_size
        connection = 0 if search.train else connection
        search.patience = tree.work + GREEDY_WORK
    elif search.stage == SOLO:
        trains, connection = 1 << search.train, 0
        tree.best = tree.recording = 0
    else:
        tree.alone = 0
    plant(network, search.arcs, tree, trains, connection)
