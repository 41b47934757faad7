"""The reference for the build search: every legal action sequence, played through the engine."""

from sim.game1870.map.best_run import find_run
from sim.game1870.moves import BRIDGE_LAY, LAY, PASS, PLACE_CATTLE, PLACE_PORT, STATION, Move
from sim.game1870.state import OPERATING_ROUND, RUN_STEP, TRACK_STEP, current_step, operating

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


def best_by_engine(game, count=5):
    ranked = sorted(summary(every_build(game)), key=lambda b: (-b[0], b[1], len(b[2]), b[2]))
    kept, footprints = [], []
    for build in ranked:
        footprint = {(m.kind == STATION, m.what) for m in build[2] if m.kind not in TOKENS}
        if len(kept) < count and not any(other <= footprint for other in footprints):
            kept.append(build)
            footprints.append(footprint)
    return kept
