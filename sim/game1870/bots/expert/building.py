"""A turn's track as one choice: its tiles, with the bridge or the station that they call for."""

from routes.jit.bits import contains, copy_into
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.inputs import UNIT
from sim.game1870.bots.expert.prospects import SEARCH_BUDGET, tile_seen
from sim.game1870.bots.expert.trying import ExpertScratch, weigh_after
from sim.game1870.bots.forecast import stake
from sim.game1870.bots.memory import BotMemory, choose
from sim.game1870.components import CORPORATION_COUNT, NONE, SHARES
from sim.game1870.moves import rotation_of, tile_of
from sim.game1870.planning.atlas import lays_on
from sim.game1870.planning.builds import Build, find_builds, lay_on
from sim.game1870.planning.projects import HORIZON, city_value, lays_piece
from sim.game1870.rules import engine, privates
from sim.game1870.rules.operating import stations, track
from sim.game1870.rules.powers import BRIDGE_PRIVATES, is_bridge
from sim.game1870.state import RUN_STEP, STATION_STEP, State, operating
from sim.learning.judging import Judge, score
from sim.learning.network import ValueNetwork

_NEARLY_THERE = 3  # pieces that a rival lacks, up to which it is worth hindering
_PROMISE = 0.4  # of a build's promise; the network sees most of it, and more loses games
_FAINT = 0.12  # of the best build's merit: a build with less is not weighed
_NEAR_MISS = 0.08  # a build that scores so much below the best may still win with a station


@rule
def turn_number(state: State) -> int:
    return state.operating_rounds * 16 + state.order_index


@rule
def goes_on_building(board: Board, state: State, memory: BotMemory, scratch: ExpertScratch) -> bool:
    """Choose the next lay of the build that it has begun. Asked afresh, it finds that lay anew."""
    build, at = scratch.build, scratch.laid
    if scratch.build_turn != turn_number(state) or at == 0 or at > build.count:
        return False
    last, layout = build.hexes[at - 1], state.layout
    if move.turned_tile(layout.tile[last], layout.rotation[last]) != build.turned[at - 1]:
        return False
    scratch.laid += 1
    if at == build.count:
        return choose(memory, move.PASS, 0, 0, 0)
    kind, hex_index, turned = build.kinds[at], build.hexes[at], build.turned[at]
    choose(memory, kind, hex_index, turned, 0)
    return not engine.refusal(board, state, memory.scratch, kind, hex_index, turned, 0)


@rule
def weigh_builds(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    work, scratch.build_turn, scratch.laid = memory.scratch.routes, turn_number(state), 0
    budget, work.budget = work.budget, SEARCH_BUDGET
    copy_into(scratch.after, state)
    scratch.after.turn.step = STATION_STEP
    weigh_after(board, memory, scratch, network, judge, move.PASS, 0, 0, 0, 0.0)
    _weigh_listed_builds(board, state, memory, scratch, network, judge, NONE, 0)
    _weigh_hindrances(board, state, memory, scratch, network, judge)
    for private in BRIDGE_PRIVATES:
        if state.private_owner[private] != memory.seat or not is_bridge(board, private):
            continue
        if privates.can_buy_private(board, state, private) and _is_at_river(board, state, memory):
            low = privates.lowest_price(board, state, private)
            for price in (low, privates.highest_price(board, state, private)):
                bought = scratch.supposed
                copy_into(bought, state)
                privates.buy_private(bought, private, price)
                _weigh_listed_builds(board, bought, memory, scratch, network, judge, private, price)
    work.budget = budget


@rule
def _is_at_river(board: Board, state: State, memory: BotMemory) -> bool:
    track.survey(board, state, memory.scratch)
    for index in range(memory.scratch.reach.count):
        if board.hexes[memory.scratch.reach.hexes[index]].mississippi:
            return True
    return False


@rule
def _weigh_listed_builds(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    bridge: int,
    price: int,
) -> None:
    """With a `bridge`, it has just been bought for this price, which is then the move to make."""
    builder, aims, phase = memory.builder, memory.builder.planner.aims, state.layout.phase
    aims.rounds_left, aims.expansion, aims.terrain = memory.rounds_left, 1.0, 0.8
    aims.destination = 4.0 + 3.0 * phase
    aims.priced = 5 if phase < 3 else 3  # later runs are slow to find
    find_builds(board, state, memory.scratch, builder)
    share = max(1.5, stake(board, state, 1.0, memory.seat, operating(state))) / SHARES
    worth = _PROMISE * share * min(HORIZON, memory.rounds_left + 1) / UNIT
    for index in range(min(builder.builds.count, 7 if bridge == NONE else 3)):
        build = builder.builds.builds[index]
        if build.merit < _FAINT * builder.builds.builds[0].merit:
            break
        _weigh_build(board, state, memory, scratch, network, judge, build, worth, bridge, price)


@rule
def _weigh_build(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
    build: Build,
    worth: float,
    bridge: int,
    price: int,
) -> None:
    """`worth` is the advice for each dollar of its promise."""
    after, kind, what, which = scratch.after, build.kinds[0], build.hexes[0], build.turned[0]
    if bridge != NONE:
        kind, what, which = move.BUY_PRIVATE, bridge, 0
    copy_into(after, state)
    for at in range(build.count):
        lay_on(board, after, build, at)
    after.turn.step, advice = STATION_STEP, worth * build.promise
    while True:
        if weigh_after(board, memory, scratch, network, judge, kind, what, which, price, advice):
            copy_into(scratch.build, build)
            scratch.laid = 1 if bridge == NONE else 0
        city = _new_station(board, memory, scratch) if after.turn.step == STATION_STEP else NONE
        if city == NONE or score(judge, network) < judge.best_score - _NEAR_MISS:
            return
        stations.place_station(board, after, city)
        after.turn.step = RUN_STEP


@rule
def _new_station(board: Board, memory: BotMemory, scratch: ExpertScratch) -> int:
    """The best city for a station that the build judged last has brought into reach, or NONE."""
    after, atlas = scratch.after, memory.builder.planner.atlas
    corporation = operating(after)
    now, before = scratch.later_prospects.each[corporation], scratch.prospects.each[corporation]
    chosen, best = NONE, 0.0
    for city in range(atlas.city_count if now.free_slots > before.free_slots else 0):
        hex_index = atlas.cities[city]
        is_raised = after.layout.tile[hex_index] != tile_seen(scratch.prospects, hex_index)
        if contains(now.reached, city) and (is_raised or not contains(before.reached, city)):
            track.survey(board, after, memory.scratch)
            value = city_value(board, after.layout, corporation, hex_index)
            if value > best and not stations.station_refusal(
                board, after, memory.scratch, hex_index
            ):
                chosen, best = hex_index, value
    return chosen


@rule
def _weigh_hindrances(
    board: Board,
    state: State,
    memory: BotMemory,
    scratch: ExpertScratch,
    network: ValueNetwork,
    judge: Judge,
) -> None:
    """A tile across the way of a rival that is close to its destination."""
    build, atlas = memory.builder.build, memory.builder.planner.atlas
    for rival in range(CORPORATION_COUNT):
        way, railway = scratch.prospects.each[rival].way, state.corporations[rival]
        if not railway.stations_placed or railway.president == memory.seat:
            continue
        for piece in range(way.count if way.count <= _NEARLY_THERE else 0):
            hex_index = way.hexes[piece]
            if not contains(scratch.prospects.watchers[hex_index], operating(state)):
                continue
            track.survey(board, state, memory.scratch)
            lays = lays_on(board, state, atlas, hex_index)
            for at in range(lays.count if state.layout.tile[hex_index] == NONE else 0):
                turned = lays.turned[at]
                tile, rotation = tile_of(turned), rotation_of(turned)
                if not lays_piece(board, way, piece, turned) and not track.lay_refusal(
                    board, state, memory.scratch, hex_index, tile, rotation, False
                ):
                    build.count, build.kinds[0], build.promise = 1, move.LAY, 0.0
                    build.hexes[0], build.turned[0] = hex_index, turned
                    _weigh_build(board, state, memory, scratch, network, judge, build, 0.0, NONE, 0)
                    scratch.laid *= memory.choice.what != hex_index  # a second tile may follow
                    break
