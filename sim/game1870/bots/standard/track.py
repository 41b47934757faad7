"""Choosing a tile: run the trains on the few builds that promise most."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.forecast import worst_train
from sim.game1870.bots.memory import TILE_NOISE, BotMemory, Weights, choose, noise
from sim.game1870.components import NONE, PHASE_5, TRAIN_4, TRAIN_5
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import train_count
from sim.game1870.planning.builds import find_builds, lay_on
from sim.game1870.rules.operating.trains import cheapest_price, next_train
from sim.game1870.state import State, operating

_TRIED = 3  # builds with which the trains are run


@rule
def imagined_revenue(board: Board, memory: BotMemory, weights: Weights, after: State) -> int:
    """With the trains that the corporation should build for, which it is given in `after`."""
    corporation, trains = operating(after), after.layout.trains
    worst, coming = worst_train(after, corporation), next_train(after)
    if worst == NONE:
        trains[corporation, coming] += 2 if coming < TRAIN_4 else 1
    elif worst < TRAIN_5 and memory.life[worst] < min(memory.rounds_left, weights.foresight):
        # Longer trains than this see far enough, and their runs take long to find.
        trains[corporation, worst] -= train_count(after.layout, corporation) > 1
        trains[corporation, min(TRAIN_5, max(coming, worst + 1))] += 1
    return best_revenue(board, after.layout, memory.scratch.routes, corporation, 0)


@rule
def choose_tile(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    """Leaves its shortlist in `memory.builder`."""
    builder, aims, after = memory.builder, memory.builder.planner.aims, memory.builder.state
    aims.rounds_left, aims.priced, aims.terrain = memory.rounds_left, 0, weights.terrain
    aims.expansion = weights.expansion
    aims.destination = weights.destination * (4.0 + 5.0 * state.layout.phase)
    find_builds(board, state, memory.scratch, builder)
    if builder.builds.count == 0:
        return False
    copy_into(after, state)
    railway = state.corporations[operating(state)]
    best, chosen = imagined_revenue(board, memory, weights, after) + 1.0, NONE
    for index in range(min(builder.builds.count, _TRIED - (state.layout.phase >= PHASE_5))):
        build = builder.builds.builds[index]
        copy_into(after, state)
        for at in range(build.count):
            lay_on(board, after, build, at)
        cash = after.corporations[operating(state)].cash
        charge = (railway.cash - cash) * weights.terrain / 3
        if cash < cheapest_price(board, state) and not railway.revenue:
            charge *= 2
        luck = noise(memory, weights, TILE_NOISE, build.hexes[0] * 512 + build.turned[0])
        worth = imagined_revenue(board, memory, weights, after) + luck * build.promise - charge
        if worth > best:
            best, chosen = worth, index
    if chosen == NONE:
        return False
    build = builder.builds.builds[chosen]
    return choose(memory, build.kinds[0], build.hexes[0], build.turned[0], 0)
