"""Branch and cut, in steps that can pause anywhere and resume.

The linear program bounds a case. Where its answer is no run and no cut mends it, the case is split
on a variable that is not whole. The search dives into one part, and when a dive ends it takes up
the case with the highest bound.
"""

import math

from routes.jit.bits import copy_into
from routes.jit.compiling import kernel, rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from routes.jit.tables import Table, make_room, table
from routes.search.arcs import Arcs
from routes.search.linear.cuts import Cuts, add_cuts
from routes.search.linear.listing import (
    MAX_LISTED_STOPS,
    UNBOUNDED,
    Listed,
    Listing,
    hold_to,
    list_routes,
    listed_bound,
    strike_off,
)
from routes.search.linear.parity import Parity, add_parity_cuts
from routes.search.linear.patterns import Patterns, bar_pattern
from routes.search.linear.program import Program, write_program
from routes.search.linear.sharing import SHARED, UNKNOWN, Sharing, share_out
from routes.search.linear.simplex import (
    BEATEN,
    DRIFTED,
    MAX_ROWS,
    MAX_VARIABLES,
    SOLVED,
    drop_row,
    optimize,
    proven_bound,
    restart,
    settle,
)
from routes.search.network import Best, Network

UNSTARTED, CUTTING, PROVEN, GIVEN_UP = range(4)
MAX_CASES = 1 << 18
_WHOLE = 1e-4  # a value this near to a whole number is one
_MOST_RESTARTS = 3  # in one case
_FIRST_ROUNDS, _FIRST_PARITY_ROUNDS, _LATER_ROUNDS = 50, 20, 3  # of cuts, before a case is split
_CUT_LIFE, _PATTERN_LIFE = 5, 500  # answers for which a row may be slack before it is dropped
_DIVE_UP_FROM = 0.7
_DIVES_AFTER_UNSHARED = 5
# Unshared answers before each train gets its own columns. Patterns do little against a length or
# a connection.
_MOST_UNSHARED, _FEW_UNSHARED = 500, 10


class Case(Record):
    """Its parent's runs, with one variable kept within narrower bounds."""

    parent: int  # -1 for a root: all runs, or all that contain one listed route
    variable: int
    low: float
    high: float
    moved: float  # how far that moves the variable from the parent's answer; below 0 for down
    bound: float


class Cutting(Record):
    """Set `stage` to UNSTARTED and call `go_on_cutting` while it is that or CUTTING."""

    stage: int
    cases: int
    case: int  # the one in hand
    rounds: int  # of cuts in it
    restarts: int
    unshared: int  # pooled answers that the two trains could not share
    waiting: int
    life: Ints = ints(MAX_ROWS)  # by row
    slack_for: Ints = ints(MAX_ROWS)
    # By variable, down and up: what splits on it have cost the bound, and how far they moved it.
    loss: Floats = floats(MAX_VARIABLES, 2)
    moved: Floats = floats(MAX_VARIABLES, 2)
    queue: Ints = ints(MAX_CASES)
    tree: Table[Case] = table(Case)
    route: Table[Listed] = table(Listed)  # by root
    cuts: Cuts
    parity: Parity
    sharing: Sharing
    patterns: Patterns
    listing: Listing
    program: Program


@kernel("the search for tangled track")
def go_on_cutting(network: Network, arcs: Arcs, cutting: Cutting, best: Best, work: int) -> None:
    """Do about this much more work, to better the run in `best` and lower its bound.

    `arcs` and `best` come from a search of the same network that has begun.
    """
    program = cutting.program
    lp = program.lp
    until = lp.work + work
    if cutting.stage == UNSTARTED:
        two = network.trains == 2
        program.listed = two and network.length[1] <= MAX_LISTED_STOPS
        program.pooled = two and not program.listed
        cutting.unshared = 0
        _begin(network, arcs, cutting, best)
    while cutting.stage == CUTTING and lp.work < until:
        wanted = best.revenue // program.unit + 1.0
        status = optimize(lp, wanted, until)
        if status == SOLVED:
            _use_answer(network, arcs, cutting, best, wanted)
        elif status == BEATEN:
            _close(cutting, wanted)
        elif status == DRIFTED:
            cutting.restarts += 1
            restart(lp)
            settle(lp)
        if cutting.restarts > _MOST_RESTARTS or cutting.cases + 2 > MAX_CASES:
            cutting.stage = GIVEN_UP
    if cutting.stage == CUTTING:
        most = max(cutting.tree[cutting.case].bound, listed_bound(cutting.listing))
        for index in range(cutting.waiting):
            most = max(most, cutting.tree[cutting.queue[index]].bound)
        if most < best.bound // program.unit:
            best.bound = max(best.revenue, math.floor(most) * program.unit)


@rule
def _begin(network: Network, arcs: Arcs, cutting: Cutting, best: Best) -> None:
    program, listing = cutting.program, cutting.listing
    lp = program.lp
    cutting.stage = GIVEN_UP
    cutting.cases = cutting.waiting = listing.size = 0
    while True:
        if not write_program(network, arcs, best, program):
            return
        if not program.listed or list_routes(network, arcs, program, listing):
            break
        program.listed = listing.size = 0
    for variable in range(lp.columns + lp.rows):
        # Until splits show otherwise, a stop matters more than a hexside, and that than a stretch.
        guess = 8.0 if lp.gain[variable] else 1.0 if variable >= lp.columns else 0.5
        for way in range(2):
            cutting.loss[variable, way], cutting.moved[variable, way] = guess / 2, 0.5
    for row in range(MAX_ROWS):
        cutting.life[row], cutting.slack_for[row] = _CUT_LIFE, 0
    restart(lp)
    cutting.stage = CUTTING
    _take_up_root(cutting)


@rule
def _use_answer(network: Network, arcs: Arcs, cutting: Cutting, best: Best, wanted: float) -> None:
    """Cut the answer off, split its case, or take it as a run."""
    program, case = cutting.program, cutting.tree[cutting.case]
    lp = program.lp
    bound = proven_bound(lp)
    if bound < wanted:
        _close(cutting, wanted)
        return
    case.bound = min(case.bound, bound)
    variable = _choose_variable(cutting)
    _drop_slack_cuts(cutting)
    rows, first = lp.rows, cutting.case == 0
    cutting.rounds += 1
    if variable >= 0 and cutting.rounds <= (_FIRST_PARITY_ROUNDS if first else 1):
        add_parity_cuts(lp, cutting.parity, program.rows)
    if variable < 0 or cutting.rounds <= (_FIRST_ROUNDS if first else _LATER_ROUNDS):
        with_gates = variable < 0 or first or cutting.rounds == 1
        add_cuts(network, arcs, program, cutting.cuts, with_gates)
    if lp.rows == rows == MAX_ROWS:
        cutting.stage = GIVEN_UP
    elif lp.rows == rows and variable < 0:
        _take_run(network, arcs, cutting, best, wanted)
    elif lp.rows == rows:
        _learn(cutting, bound)
        _split(cutting, variable, lp.value[variable], wanted)


@rule
def _drop_slack_cuts(cutting: Cutting) -> None:
    lp, life, slack_for = cutting.program.lp, cutting.life, cutting.slack_for
    for row in range(lp.rows - 1, cutting.program.rows - 1, -1):
        slack_for[row] = slack_for[row] + 1 if lp.place[lp.columns + row] >= 0 else 0
        if slack_for[row] > life[row]:
            drop_row(lp, row)
            life[row], slack_for[row] = life[lp.rows], slack_for[lp.rows]
            life[lp.rows], slack_for[lp.rows] = _CUT_LIFE, 0


@rule
def _take_run(network: Network, arcs: Arcs, cutting: Cutting, best: Best, wanted: float) -> None:
    """The answer is whole and breaks no cut. Only a pooled one can still fail to be a run."""
    program, cuts = cutting.program, cutting.cuts
    lp = program.lp
    outcome = share_out(network, program, cuts, cutting.sharing) if program.pooled else SHARED
    if outcome == SHARED:
        if not _record(arcs, cutting, best):
            cutting.stage = GIVEN_UP  # the values are too fine for floating point
        return
    cutting.unshared += 1
    unlimited = network.length[1] >= network.stops and not network.connection
    most = _MOST_UNSHARED if unlimited else _FEW_UNSHARED
    if outcome == UNKNOWN or cutting.unshared > most:
        program.pooled = 0
        _begin(network, arcs, cutting, best)
        return
    # The next answer is likely to fail alike, but fewer double visits soon give a good run.
    poorest = -1
    for visit in range(program.links, program.links + network.stops):
        if lp.low[visit] < 1.5 < lp.value[visit]:
            poorest = visit if poorest < 0 or lp.gain[visit] < lp.gain[poorest] else poorest
    cutting.life[lp.rows] = _PATTERN_LIFE
    bar_pattern(network, arcs, program, cuts, cutting.patterns)
    if poorest >= 0 and cutting.unshared <= _DIVES_AFTER_UNSHARED:
        _split(cutting, poorest, 1.25, wanted)


@rule
def _record(arcs: Arcs, cutting: Cutting, best: Best) -> bool:
    """False if the answer, which is a run, is no better than the best."""
    program, cuts = cutting.program, cutting.cuts
    lp, total = program.lp, 0
    for column in range(lp.columns):
        total += int(lp.gain[column]) * int(lp.value[column] + 0.5) * program.unit
    if total <= best.revenue:
        return False
    best.revenue, best.size = total, 0
    for train in range(program.blocks + program.listed):
        for link in range(program.links):
            if lp.value[train * program.width + link] > 0.5:
                best.stretch[best.size] = arcs.stretch[program.arc[link]]
                best.train[best.size] = train
                best.size += 1
    for index in range(cuts.used * program.pooled):
        best.stretch[index] = arcs.stretch[program.arc[cuts.link[index]]]
        best.train[index] = cutting.sharing.route[index] ^ cutting.sharing.longer
    return True


@rule
def _learn(cutting: Cutting, bound: float) -> None:
    case = cutting.tree[cutting.case]
    if case.parent >= 0:
        way = 1 if case.moved > 0 else 0
        cutting.loss[case.variable, way] += max(cutting.tree[case.parent].bound - bound, 0.0)
        cutting.moved[case.variable, way] += abs(case.moved)


@rule
def _choose_variable(cutting: Cutting) -> int:
    """The one whose split is likely to lower both parts' bounds most; -1 if all are whole."""
    lp = cutting.program.lp
    chosen, most = -1, 0.0
    for variable in range(lp.columns + cutting.program.rows):
        part = lp.value[variable] - math.floor(lp.value[variable])
        # The rows with a high ceiling sum a whole route, and a split on those settles nothing.
        if _WHOLE < part < 1 - _WHOLE and lp.ceiling[variable] <= 4:
            down = 0.01 + part * cutting.loss[variable, 0] / cutting.moved[variable, 0]
            up = 0.01 + (1 - part) * cutting.loss[variable, 1] / cutting.moved[variable, 1]
            if down * up > most:
                chosen, most = variable, down * up
    return chosen


@rule
def _split(cutting: Cutting, variable: int, value: float, wanted: float) -> None:
    lp, first = cutting.program.lp, cutting.cases
    _leave_case(cutting, wanted)
    make_room(cutting.tree, first + 2)
    for way in range(2):
        part, whole = cutting.tree[first + way], math.floor(value) + way
        part.parent, part.variable, part.moved = cutting.case, variable, whole - value
        part.low = whole if way else lp.low[variable]
        part.high = lp.high[variable] if way else whole
        part.bound = cutting.tree[cutting.case].bound
    dive = 1 if value - math.floor(value) > _DIVE_UP_FROM else 0
    cutting.cases += 2
    cutting.queue[cutting.waiting] = first + 1 - dive
    cutting.waiting += 1
    _take_up(cutting, first + dive)


@rule
def _leave_case(cutting: Cutting, wanted: float) -> None:
    if cutting.program.listed and cutting.tree[cutting.case].parent < 0:
        strike_off(cutting.program, cutting.listing, wanted)


@rule
def _close(cutting: Cutting, wanted: float) -> None:
    """The case in hand holds no better run. Take up the likeliest of those that may."""
    _learn(cutting, wanted - 1)
    _leave_case(cutting, wanted)
    chosen, most, kept = -1, max(listed_bound(cutting.listing), wanted), 0
    for index in range(cutting.waiting):
        bound = cutting.tree[cutting.queue[index]].bound
        if bound >= most:
            chosen, most = kept, bound
        cutting.queue[kept] = cutting.queue[index]
        kept += bound >= wanted
    cutting.program.lp.work += cutting.waiting // 8
    cutting.waiting = kept
    if chosen >= 0:
        cutting.waiting -= 1
        case, cutting.queue[chosen] = cutting.queue[chosen], cutting.queue[kept - 1]
        _take_up(cutting, case)
    elif listed_bound(cutting.listing) >= wanted:
        _take_up_root(cutting)
    else:
        cutting.stage = PROVEN


@rule
def _take_up_root(cutting: Cutting) -> None:
    number, listing = cutting.cases, cutting.listing
    cutting.cases += 1
    make_room(cutting.tree, cutting.cases)
    cutting.tree[number].parent, cutting.tree[number].bound = -1, UNBOUNDED
    if cutting.program.listed:
        make_room(cutting.route, cutting.cases)
        copy_into(cutting.route[number], listing.routes[listing.top])
        cutting.tree[number].bound = listed_bound(listing)
    _take_up(cutting, number)


@rule
def _take_up(cutting: Cutting, number: int) -> None:
    program = cutting.program
    lp = program.lp
    cutting.case, cutting.rounds, cutting.restarts = number, 0, 0
    for variable in range(lp.columns + program.rows):
        lp.low[variable], lp.high[variable] = lp.floor[variable], lp.ceiling[variable]
    while cutting.tree[number].parent >= 0:
        case = cutting.tree[number]
        lp.low[case.variable] = max(lp.low[case.variable], case.low)
        lp.high[case.variable] = min(lp.high[case.variable], case.high)
        number = case.parent
    if program.listed:
        hold_to(program, cutting.route[number])
    settle(lp)
