"""The reference for the build search: every legal action sequence, played through the engine."""

from sim.game1870.best_build.search import play_build
from sim.game1870.map.best_run import find_run
from sim.game1870.moves import BRIDGE_LAY, LAY, PASS, PLACE_CATTLE, PLACE_PORT, STATION, Move
from sim.game1870.rules.operating.connection import is_connectable
from sim.game1870.state import OPERATING_ROUND, RUN_STEP, TRACK_STEP, current_step, operating
from tests.sim.game1870.best_build.grown_maps import SCRATCH

TOKENS = (PLACE_CATTLE, PLACE_PORT)


def every_build(game):
    """The revenue, cost and moves of each way to spend the track and station steps."""
    corporation = operating(game.state)
    turn = (game.state.operating_rounds, corporation)
    cash = game.state.corporations[corporation].cash
    found, seen = [], set()

    def explore(game, moves):
        state = game.state
        step = current_step(state)
        if state.round != OPERATING_ROUND or (state.operating_rounds, operating(state)) != turn:
            return  # with nothing to run, the engine has ended the turn
        if (key := (step, frozenset(moves))) in seen:
            return
        seen.add(key)
        revenue = find_run(game.board, state.layout, corporation).revenue
        found.append((revenue, cash - state.corporations[corporation].cash, moves))
        if not TRACK_STEP <= step <= RUN_STEP:
            return
        # Tokens wait for the run step: they cost nothing, and no lay or station depends on them.
        kinds = TOKENS if step == RUN_STEP else (LAY, BRIDGE_LAY, STATION, PASS)
        for move, _ in game.legal_moves():
            if move.kind in kinds:
                after = game.copy()
                after.play(move)
                explore(after, moves if move == Move(PASS) else (*moves, move))

    explore(game, ())
    return found


def summary(builds):
    return [(revenue, cost, sorted(moves)) for revenue, cost, moves in builds]


def connects(game, moves):
    """Whether the engine finds a connection run due after these moves."""
    state = game.state.copy()
    play_build(game.board, state, moves)
    return is_connectable(game.board, state, SCRATCH, operating(state))


def disagreement(game, builds, count):
    """How a list of builds differs from the engine's best, with its best that connects; or None."""
    every = every_build(game)
    best = _best_of(every, count)
    listed = [each for each in builds if summary([each])[0] in best or not connects(game, each[2])]
    if summary(listed) != best:
        return f"listed {summary(listed)}, but the best are {best}"
    ours, richest = (
        next((each[0] for each in sorted(among, reverse=True) if connects(game, each[2])), None)
        for among in (builds, every)
    )
    return None if ours == richest else f"connects for {ours}, but {richest} is possible"


def _best_of(builds, count):
    ranked = sorted(summary(builds), key=lambda b: (-b[0], b[1], len(b[2]), b[2]))
    kept, footprints = [], []
    for build in ranked:
        footprint = {(m.kind == STATION, m.what) for m in build[2] if m.kind not in TOKENS}
        if len(kept) < count and not any(other <= footprint for other in footprints):
            kept.append(build)
            footprints.append(footprint)
    return kept
