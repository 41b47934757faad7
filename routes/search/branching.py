"""Depth-first branch and bound over sets of routes, able to pause after any step.

A route grows from a station, its root: first one arm, then a second. Routes are chosen richest
first, one to a level, and each takes the shortest free train that is long enough.
"""

from routes.jit.bits import count_bits, lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from routes.search.arcs import MAX_WORDS, Arcs
from routes.search.network import MAX_STOPS, MAX_STRETCHES, MAX_TRAINS, Best, Network
from routes.search.walks import Walks, measure_walks

UNREACHABLE = 1 << 60
MAX_DEPTH = MAX_STRETCHES + MAX_TRAINS + 1
_WALKS_AFTER = 2  # work for each arc, before it is worth measuring walks
_FLOOD_FROM = 12  # with less room than this, a flood costs more than it saves


class Frame(Record):
    """A route so far."""

    arc: int  # the last one added; -1 at the root
    tip: int
    room: int  # for this many more stops
    value: int  # with the end bonus of a finished first arm
    second_arm: int
    has_station: int
    next_arc: int  # the arcs still to try
    end_arc: int
    may_turn: int  # whether a second arm is still to be tried


class Level(Record):
    depth: int  # of its root's frame
    roots: int  # how many it has tried
    connection: int
    trains: int  # a bit for each that is free
    length: int  # of the longest of them
    banked: int  # by the levels above
    ceiling: int  # what the route above pays
    tie_arc: int  # that route's first arc, which orders routes that pay the same
    needed: int  # a route that pays less cannot lead to a better run


class Tree(Record):
    to_beat: int
    depth: int
    level: int
    alone: int  # stop at one route
    recording: int
    kept: int  # how many of the best run's stretches are settled
    run_trains: int  # those that the run leaves free
    stamp: int
    levels: list[Level] = records(Level, MAX_TRAINS)
    reached: Ints = ints(MAX_STOPS)  # by rank: the stamp of the last flood to reach it
    queue: Ints = ints(MAX_STOPS + 2)
    unflooded: Ints = ints(MAX_WORDS)
    free: Ints = ints(MAX_TRAINS * MAX_WORDS)  # by level: the arcs that the levels above leave
    walks: Walks
    frames: list[Frame] = records(Frame, MAX_DEPTH)
    usable: Ints = ints(MAX_DEPTH * MAX_WORDS)  # by frame: the arcs that it may add


@rule
def plant(
    network: Network, arcs: Arcs, tree: Tree, best: Best, trains: int, connection: int
) -> None:
    """Start a search for a total above `tree.to_beat`, beside the stretches in `tree.kept`."""
    words = arcs.words
    for word in range(words):
        free = -1
        for index in range(tree.kept):
            free &= ~arcs.conflicts[best.stretch[index] * words + word]
        tree.free[word] = free
    top = tree.levels[0]
    top.banked = tree.to_beat if tree.kept else 0
    top.connection, top.trains, top.ceiling = connection, trains, UNREACHABLE
    tree.level = tree.depth = 0
    _open_level(network, tree, best, top)


@rule
def explore(network: Network, arcs: Arcs, tree: Tree, best: Best, until: int) -> bool:
    """Search until `best.work` reaches `until`. True when nothing is left to try."""
    words = arcs.words
    while best.work < until:
        depth = tree.depth
        level, frame = tree.levels[tree.level], tree.frames[depth]
        root = tree.frames[level.depth].tip
        arc = _next_arc(tree, depth * words, frame.next_arc, frame.end_arc)
        if arc >= frame.end_arc:
            if frame.may_turn:
                # The second arm starts on a later arc than the first, so no route is met twice.
                frame.may_turn, frame.second_arm = 0, 1
                frame.value += network.end_bonus[frame.tip]
                frame.next_arc = tree.frames[level.depth + 1].arc + 1
                frame.end_arc = arcs.first[root + 1]
            elif depth > level.depth:
                tree.depth -= 1
            elif not _next_root(network, arcs, tree, best):
                if tree.level == 0:
                    return True
                tree.level -= 1
                tree.depth -= 1
            continue

        best.work += 1
        frame.next_arc = arc + 1
        if not tree.walks.reach and best.work > _WALKS_AFTER * arcs.first[network.stops]:
            measure_walks(network, arcs, tree.walks)
        stop = arcs.head[arc]
        missing = level.needed - frame.value - network.value[stop]
        if frame.room <= tree.walks.reach and _walk_bound(network, tree, arc) < missing:
            continue
        tree.depth = depth + 1
        child = tree.frames[depth + 1]
        child.arc, child.tip, child.second_arm = arc, stop, frame.second_arm
        child.room, child.value = frame.room - 1, frame.value + network.value[stop]
        child.has_station = frame.has_station | network.station[stop]
        child.next_arc = child.end_arc = child.may_turn = 0
        arrived = level.connection and stop == network.destination
        goes_on = network.passable[stop] and not arrived
        turns = network.passable[root] and not (child.second_arm or level.connection)
        if child.room and (goes_on or turns) and child.value <= level.ceiling:
            here, crossed, visited = (
                depth * words,
                arcs.stretch[arc] * words,
                stop * words,
            )
            for word in range(words):
                barred = arcs.conflicts[crossed + word] | arcs.into[visited + word]
                tree.usable[here + words + word] = tree.usable[here + word] & ~barred
            child.next_arc = arcs.first[stop]
            child.end_arc = arcs.first[stop + 1] if goes_on else child.next_arc
            child.may_turn = 1 if turns else 0
            if not _promising(network, arcs, tree, best):
                child.end_arc = child.may_turn = 0

        paid = child.value + network.end_bonus[stop]
        if not child.second_arm:
            paid += network.end_bonus[root]
        if paid >= level.needed and (arrived or not level.connection) and child.has_station:
            _take_route(network, arcs, tree, best, paid)
    return False


@rule
def _walk_bound(network: Network, tree: Tree, arc: int) -> int:
    """The most that the top frame's route can gain after this arc and its head."""
    walks, frame, base = tree.walks, tree.frames[tree.depth], tree.levels[tree.level].depth
    room, root = frame.room - 1, tree.frames[base].tip
    most = walks.beyond[arc, room]
    if frame.second_arm:
        return most
    most += network.end_bonus[root]
    first_arc = arc if tree.depth == base else tree.frames[base + 1].arc
    for second in range(1, (room + 1) * network.passable[root]):
        most = max(most, walks.beyond[arc, room - second] + walks.later[first_arc, second])
    return most


@rule
def _next_arc(tree: Tree, row: int, arc: int, end: int) -> int:
    """The first usable arc from `arc` on, or `end` or more when none comes before `end`."""
    while arc < end:
        bits = tree.usable[row + (arc >> 6)] >> (arc & 63)
        if bits:
            return arc + lowest_bit(bits)
        arc = (arc | 63) + 1
    return arc


@rule
def _open_level(network: Network, tree: Tree, best: Best, level: Level) -> None:
    level.depth, level.roots = tree.depth, 0
    level.length = min(network.length[lowest_bit(level.trains)], network.stops)
    level.needed = _needed(network, tree, best, level)
    frame = tree.frames[tree.depth]
    frame.arc = -1
    frame.next_arc = frame.end_arc = frame.may_turn = frame.second_arm = 0


@rule
def _next_root(network: Network, arcs: Arcs, tree: Tree, best: Best) -> bool:
    level, frame = tree.levels[tree.level], tree.frames[tree.depth]
    if level.roots == (1 if level.connection else arcs.stations) or level.needed == UNREACHABLE:
        return False
    root = network.home if level.connection else arcs.station[level.roots]
    words = arcs.words
    # Every route through an earlier root has been met, so those stay barred.
    for word in range(words):
        at = tree.depth * words + word
        before = tree.usable[at] if level.roots else tree.free[tree.level * words + word]
        tree.usable[at] = before & ~arcs.into[root * words + word]
    level.roots += 1
    frame.tip, frame.room, frame.value = root, level.length - 1, network.value[root]
    frame.has_station = network.station[root]
    frame.next_arc, frame.end_arc = arcs.first[root], arcs.first[root + 1]
    if not _promising(network, arcs, tree, best):
        frame.end_arc = 0
    return True


@rule
def _needed(network: Network, tree: Tree, best: Best, level: Level) -> int:
    """The least that this level's route must pay, given what the later ones can add."""
    missing = tree.to_beat + 1 - level.banked
    if tree.alone:
        return missing
    sharing = count_bits(level.trains)
    if level.connection:
        for train in range(network.trains - 1):
            missing -= best.solo[train]
        return missing
    # No later route pays more than this one, nor more than its train could earn alone.
    for train in range(network.trains - 1, -1, -1):
        if level.trains >> train & 1:
            most = min(best.solo[train], level.ceiling)
            if missing <= most * sharing:
                return (missing + sharing - 1) // sharing
            missing -= most
            sharing -= 1
    return UNREACHABLE


@rule
def _take_route(network: Network, arcs: Arcs, tree: Tree, best: Best, paid: int) -> None:
    """Count the route in the top frame, and open a level for the other trains beside it."""
    level = tree.levels[tree.level]
    train = network.trains - 1
    while not level.trains >> train & 1 or network.length[train] <= tree.depth - level.depth:
        train -= 1
    left = level.trains & ~(1 << train)
    if level.banked + paid > tree.to_beat:
        tree.to_beat = level.banked + paid
        for index in range(tree.level + 1):
            tree.levels[index].needed = _needed(network, tree, best, tree.levels[index])
        if tree.recording:
            _record(arcs, tree, best, left)
    first_arc = tree.frames[level.depth + 1].arc
    in_order = paid < level.ceiling or (paid == level.ceiling and first_arc > level.tie_arc)
    if tree.alone or not left or not in_order:
        return
    words = arcs.words
    for word in range(words):
        free = tree.free[tree.level * words + word]
        for depth in range(level.depth + 1, tree.depth + 1):
            free &= ~arcs.conflicts[arcs.stretch[tree.frames[depth].arc] * words + word]
        tree.free[(tree.level + 1) * words + word] = free
    best.work += tree.depth - level.depth
    tree.level += 1
    tree.depth += 1
    below = tree.levels[tree.level]
    below.connection, below.trains, below.banked = 0, left, level.banked + paid
    below.ceiling, below.tie_arc = UNREACHABLE if level.connection else paid, first_arc
    _open_level(network, tree, best, below)


@rule
def _record(arcs: Arcs, tree: Tree, best: Best, left: int) -> None:
    best.revenue, best.size, tree.run_trains = tree.to_beat, tree.kept, left
    for index in range(tree.level + 1):
        last = index == tree.level
        after = left if last else tree.levels[index + 1].trains
        end = tree.depth + 1 if last else tree.levels[index + 1].depth
        for depth in range(tree.levels[index].depth + 1, end):
            best.stretch[best.size] = arcs.stretch[tree.frames[depth].arc]
            best.train[best.size] = lowest_bit(tree.levels[index].trains & ~after)
            best.size += 1


@rule
def _promising(network: Network, arcs: Arcs, tree: Tree, best: Best) -> bool:
    """Whether the richest stops that the top frame can still reach could pay what is needed."""
    level, frame = tree.levels[tree.level], tree.frames[tree.depth]
    missing = level.needed - frame.value
    if missing > arcs.richest[frame.room] + arcs.end_bonuses:
        return False
    if frame.room < _FLOOD_FROM and not level.connection:
        return True
    words = arcs.words
    for word in range(words):
        tree.unflooded[word] = tree.usable[tree.depth * words + word]
    tree.stamp += 1
    root = tree.frames[level.depth].tip
    bonuses = 0 if frame.second_arm else network.end_bonus[root]
    size = 0
    if frame.next_arc < frame.end_arc:
        tree.queue[size] = frame.tip
        size += 1
    if frame.may_turn:
        tree.queue[size] = root
        size += 1
        bonuses += network.end_bonus[frame.tip]
    done = count = total = 0
    for _ in range(frame.room):
        layer = size
        while done < layer:
            tail = tree.queue[done]
            done += 1
            arc, end = arcs.first[tail], arcs.first[tail + 1]
            if tail == root and frame.may_turn:
                arc = tree.frames[level.depth + 1].arc + 1
            while arc < end:
                bits = tree.unflooded[arc >> 6] >> (arc & 63)
                if not bits:
                    arc = (arc | 63) + 1
                    continue
                arc += lowest_bit(bits)
                if arc >= end:
                    break
                stop = arcs.head[arc]
                for word in range(words):
                    tree.unflooded[word] &= ~arcs.into[stop * words + word]
                tree.reached[arcs.rank[stop]] = tree.stamp
                count += 1
                total += network.value[stop]
                bonuses += network.end_bonus[stop]
                tree.queue[size] = stop
                size += network.passable[stop]
        if done == size:
            break
    best.work += count
    if level.connection and tree.reached[arcs.rank[network.destination]] != tree.stamp:
        return False
    missing -= min(bonuses, arcs.end_bonuses)
    if count > frame.room and total >= missing:
        total, room, rank = 0, frame.room, 0
        while room:
            hit = tree.reached[rank] == tree.stamp
            total += hit * (arcs.richest[rank + 1] - arcs.richest[rank])
            room -= hit
            rank += 1
    return total >= missing
