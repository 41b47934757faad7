"""Choosing a tile: guess at every legal lay, then run the trains on the few best."""

from routes.jit.bits import contains, count_bits, excluding, lowest_bit
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.memory import SHORTLIST, TILE_NOISE, BotMemory, Weights, choose, noise
from sim.game1870.bots.standard.distances import (
    FAR,
    LAY_EFFORT,
    count_stops,
    forget_pulls,
    is_reached,
    measure_destination,
    pull,
    stop_effort,
)
from sim.game1870.bots.standard.forecast import typical_revenue, worst_train
from sim.game1870.components import (
    CITY,
    NONE,
    OFFBOARD,
    PHASE_5,
    PLAIN,
    TRAIN_4,
    TRAIN_5,
    TRAIN_KINDS,
)
from sim.game1870.map.best_run import best_revenue
from sim.game1870.map.layout import can_pass, has_station, printed_value, stop_exits, train_count
from sim.game1870.moves import rotation_of, tile_of, turned_tile
from sim.game1870.rules.operating import track
from sim.game1870.rules.operating.reach import edge_of, facing, hex_of, onward_edges, point_at
from sim.game1870.rules.operating.trains import cheapest_price, next_train
from sim.game1870.state import State, operating

TRIED = 3  # lays or stations with which the trains are run


@rule
def imagine_trains(board: Board, state: State, memory: BotMemory, weights: Weights) -> int:
    """Give the corporation the trains that it should build for; returns the longest's stops."""
    corporation, trains = operating(state), state.layout.trains
    for kind in range(TRAIN_KINDS):
        memory.survey.own_trains[kind] = trains[corporation, kind]
    worst, coming = worst_train(state, corporation), next_train(state)
    if worst == NONE:
        trains[corporation, coming] += 2 if coming < TRAIN_4 else 1
    elif worst < TRAIN_5 and memory.life[worst] < min(memory.rounds_left, weights.foresight):
        # Longer trains than this see far enough, and their runs take long to find.
        trains[corporation, worst] -= train_count(state.layout, corporation) > 1
        trains[corporation, min(TRAIN_5, max(coming, worst + 1))] += 1
    longest = 0
    for kind in range(TRAIN_KINDS):
        if trains[corporation, kind]:
            longest = board.trains[kind].stops
    return longest


@rule
def restore_trains(state: State, memory: BotMemory) -> None:
    for kind in range(TRAIN_KINDS):
        state.layout.trains[operating(state), kind] = memory.survey.own_trains[kind]


@rule
def survey_destination(board: Board, state: State, memory: BotMemory) -> bool:
    """Whether the corporation still hopes to connect; if so, the way there is measured."""
    corporation = operating(state)
    if state.corporations[corporation].connected:
        return False
    home = board.charters[corporation].home
    count_stops(board, state, memory, corporation, home, memory.survey.from_home)
    measure_destination(board, state, memory, corporation)
    return memory.survey.best_effort < FAR


@rule
def _beyond(board: Board, state: State, memory: BotMemory, point: int) -> float:
    """What track out to this edge leads to: a stop at once, or only the promise of one (< 0)."""
    layout, corporation = state.layout, operating(state)
    for _ in range(12):
        hex_index, edge = hex_of(point), edge_of(point)
        land = board.hexes[hex_index]
        exits = stop_exits(board, layout, hex_index, 0) | stop_exits(board, layout, hex_index, 1)
        if contains(exits, edge):
            value = float(printed_value(board, layout, hex_index))
            if has_station(layout, corporation, hex_index):
                return 0.8 * value
            if is_reached(board, state, memory, corporation, hex_index):
                return 0.5 * value
            return value + 12.0 * can_pass(board, layout, corporation, hex_index)
        onward = onward_edges(board, layout, corporation, hex_index, edge)
        if onward == 0:
            promise = pull(board, state, memory, corporation, hex_index) * memory.survey.expansion
            if layout.tile[hex_index] != NONE:
                return -0.45 * promise if board.tiles[layout.tile[hex_index]].upgrades else 0.0
            promise += 3.0 * (land.kind != PLAIN) - land.cost / 25
            return -max(0.0, promise)
        point = facing(board, point_at(hex_index, lowest_bit(onward)))
    return 0.0


@rule
def shortlist(
    memory: BotMemory, kind: int, hex_index: int, which: int, guess: float, promise: float
) -> None:
    """Keep the best guesses in order, and at most two for one hex."""
    survey = memory.survey
    at, alike = survey.count, 0
    for index in range(survey.count):
        if survey.shortlist[index, 1] == hex_index:
            alike += 1
            if alike == 2:
                at = index
                break
    if alike == 2 and guess <= survey.guess[at]:
        return
    if alike < 2:
        survey.count = min(survey.count + 1, SHORTLIST)
    while at and guess > survey.guess[at - 1]:
        for column in range(3):
            survey.shortlist[at, column] = survey.shortlist[at - 1, column]
        survey.guess[at], survey.promise[at] = survey.guess[at - 1], survey.promise[at - 1]
        at -= 1
    survey.shortlist[at, 0], survey.shortlist[at, 1], survey.shortlist[at, 2] = (
        kind,
        hex_index,
        which,
    )
    survey.guess[at], survey.promise[at] = guess, promise


@rule
def _guess(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    hex_index: int,
    tile: int,
    rotation: int,
    longest: int,
) -> tuple[float, float, int]:
    """A lay's gain now, its promise, and the effort to the destination by way of it."""
    layout, survey, corporation = state.layout, memory.survey, operating(state)
    new, old = board.tiles[tile], layout.tile[hex_index]
    own = has_station(layout, corporation, hex_index)
    passable = own or new.slots > count_bits(layout.stations[hex_index]) or new.kind != CITY
    nearest, opened, effort = 0 if own else FAR, 0, FAR
    is_target = hex_index == board.charters[corporation].destination
    for edge in range(-1 if own else 0, 6):
        if edge < 0:
            onward = new.exits[rotation]
            behind = 0 if hex_index == board.charters[corporation].home else FAR
        elif contains(memory.scratch.reach.arrivals[hex_index] & new.exits[rotation], edge):
            onward = new.links[rotation, edge]
            for stop in range(2):
                if contains(new.stop_exits[rotation, stop], edge) and passable:
                    onward = excluding(new.stop_exits[rotation, stop], edge)
            nearest = min(nearest, survey.stops[point_at(hex_index, edge)])
            behind = survey.from_home[point_at(hex_index, edge)]
            if is_target:
                effort = min(effort, behind)
        else:
            continue
        if edge < 0:
            opened |= onward & ~stop_exits(board, layout, hex_index, 0)
        else:
            opened |= onward & ~onward_edges(board, layout, corporation, hex_index, edge)
        while onward and behind < FAR:
            ahead = survey.to_destination[facing(board, point_at(hex_index, lowest_bit(onward)))]
            effort = min(effort, behind + stop_effort(new.kind) + ahead)
            onward &= onward - 1
    if own:
        opened &= ~stop_exits(board, layout, hex_index, 0)
    trains = train_count(layout, corporation)
    gain = float(new.value - (0 if old == NONE else board.tiles[old].value))
    gain *= trains if own else 1.0 if new.kind == CITY else 0.7
    promise = weights.upgrading * gain if new.kind == CITY else 0.0
    room = longest - nearest - (new.kind != PLAIN)
    best_promise = 0.0
    while opened:
        value = survey.beyond[lowest_bit(opened)] * (1.0 if room > 0 else 0.45)
        opened &= opened - 1
        gain += max(0.0, value)
        promise += weights.branching * abs(value)
        best_promise = max(best_promise, -value)
    return gain * (1.0 if nearest < longest else 0.3), promise + 0.6 * best_promise, effort


@rule
def _consider(
    board: Board,
    state: State,
    memory: BotMemory,
    weights: Weights,
    hex_index: int,
    kind: int,
    longest: int,
) -> None:
    survey, layout, corporation = memory.survey, state.layout, operating(state)
    tiles = memory.atlas.first_tiles[hex_index]
    if layout.tile[hex_index] != NONE:
        tiles = board.tiles[layout.tile[hex_index]].upgrades
    cost = track.lay_cost(board, state, hex_index, kind == move.BRIDGE_LAY)
    cash = state.corporations[corporation].cash
    charge = cost * weights.terrain / 2
    if cash - cost < cheapest_price(board, state) and not state.corporations[corporation].revenue:
        charge *= 2
    if layout.tile[hex_index] == NONE and state.turn.lays == 0:
        charge -= 4.0  # a second tile can follow
    future = min(1.0, memory.rounds_left / 3)
    looked = False
    while tiles:
        tile = lowest_bit(tiles)
        tiles = excluding(tiles, tile)
        if track.tile_refusal(board, state, hex_index, tile):
            continue
        for edge in range(0 if looked else 6):
            survey.beyond[edge] = 0.0
            if contains(board.hexes[hex_index].open_edges, edge):
                point = facing(board, point_at(hex_index, edge))
                survey.beyond[edge] = _beyond(board, state, memory, point)
        looked = True
        rotations = (1 << board.tiles[tile].turns) - 1
        if layout.tile[hex_index] != NONE:
            rotations = memory.atlas.fits[layout.tile[hex_index], layout.rotation[hex_index], tile]
        while rotations:
            rotation = lowest_bit(rotations)
            rotations = excluding(rotations, rotation)
            if track.rotation_refusal(board, state, hex_index, tile, rotation):
                continue
            gain, promise, effort = _guess(
                board, state, memory, weights, hex_index, tile, rotation, longest
            )
            if effort < survey.best_effort:
                steps = min(2.0, (survey.best_effort - effort) / LAY_EFFORT)
                promise += survey.destination * steps
            promise *= future * noise(
                memory, weights, TILE_NOISE, (hex_index * 64 + tile) * 6 + rotation
            )
            guess = gain + promise - charge
            if guess <= (survey.guess[SHORTLIST - 1] if survey.count == SHORTLIST else 0.0):
                continue
            if track.can_use(board, layout, memory.scratch, corporation, hex_index, tile, rotation):
                shortlist(
                    memory, kind, hex_index, turned_tile(tile, rotation), guess, promise - charge
                )


@rule
def choose_tile(board: Board, state: State, memory: BotMemory, weights: Weights) -> bool:
    """Leaves its shortlist in the survey."""
    survey, layout, corporation = memory.survey, state.layout, operating(state)
    track.survey(board, state, memory.scratch)
    count_stops(board, state, memory, corporation, NONE, survey.stops)
    if weights.destination <= 0 or not survey_destination(board, state, memory):
        survey.best_effort = 0
    forget_pulls(memory)
    longest = imagine_trains(board, state, memory, weights)
    before = best_revenue(board, layout, memory.scratch.routes, corporation, 0)
    usual = 0.0
    for kind in range(TRAIN_KINDS):
        usual += layout.trains[corporation, kind] * typical_revenue(board, kind)
    hunger = 1.0 + weights.hunger * max(0.0, 1.0 - before / usual)
    survey.expansion = weights.expansion * hunger
    survey.destination = weights.destination * (4.0 + 5.0 * layout.phase) / hunger
    survey.count = 0
    for index in range(memory.scratch.reach.count):
        hex_index = memory.scratch.reach.hexes[index]
        if board.hexes[hex_index].kind == OFFBOARD:
            continue
        if not track.hex_refusal(board, state, hex_index, True):
            _consider(board, state, memory, weights, hex_index, move.BRIDGE_LAY, longest)
        elif not track.hex_refusal(board, state, hex_index, False):
            _consider(board, state, memory, weights, hex_index, move.LAY, longest)
    best, chosen = 1.0, NONE
    for index in range(min(survey.count, TRIED - (layout.phase >= PHASE_5))):
        if chosen != NONE and survey.guess[index] < best:
            break
        hex_index, which = survey.shortlist[index, 1], survey.shortlist[index, 2]
        tile, rotation = layout.tile[hex_index], layout.rotation[hex_index]
        layout.tile[hex_index], layout.rotation[hex_index] = tile_of(which), rotation_of(which)
        gain = best_revenue(board, layout, memory.scratch.routes, corporation, 0) - before
        layout.tile[hex_index], layout.rotation[hex_index] = tile, rotation
        if gain + survey.promise[index] > best:
            best, chosen = gain + survey.promise[index], index
    restore_trains(state, memory)
    if chosen == NONE:
        return False
    row = survey.shortlist
    return choose(memory, row[chosen, 0], row[chosen, 1], row[chosen, 2], 0)
