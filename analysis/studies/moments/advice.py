"""`advise`: rank the acting player's choices by paired playouts."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import replace

from analysis.studies.checked_study import CheckedStudy
from analysis.studies.findings import Findings
from analysis.studies.moments.advice_findings import Asked, advice_findings, unplayed_findings
from analysis.studies.moments.bid_limits import bid_limit
from analysis.studies.stalls import playout_stalls
from analysis.studies.study import Study
from sim.errors import IllegalAction, InputError, quoted, warn
from sim.experiments.batches import Scenario
from sim.experiments.playout_results import PlayoutResults
from sim.experiments.playouts import race
from sim.experiments.runner import SharedOut
from sim.experiments.workers import Workers
from sim.game import Game
from sim.loading import next_decisions
from sim.trials import OutOfTime, Trial, time_limit

USUAL_SECONDS = 5.0
MAX_SECONDS = 3_600
MAX_PLAYOUTS = 1_000_000
MAX_TRIES = 20
_HORIZON = 3  # the rest of this round, and two more
_ENOUGH_ALONE = 300  # playouts for a fair idea of the chances, once one action is left
_WHOLE_GAMES, _WHOLE_PART = 12, 0.3  # and the most of the time that they may take
_BIDDING_PART = 0.25  # of the time, where a bid's limit is to be found too


def advise(
    study: Study,
    seconds: float | None = None,
    playouts: int | None = None,
    tries: Sequence[str] = (),
) -> Findings:
    """`playouts`, in all, gives a repeatable answer; with `seconds` too, the first limit holds."""
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"--seconds: must be above 0 and at most {MAX_SECONDS:,}, not {seconds:g}")
    if playouts is not None and not 1 <= playouts <= MAX_PLAYOUTS:
        raise InputError(f"--playouts: must lie between 1 and {MAX_PLAYOUTS:,}, not {playouts}")
    if len(tries) > MAX_TRIES:
        raise InputError(f"--try: at most {MAX_TRIES} actions, not {len(tries)}")
    checked, game = CheckedStudy.of_game_in_file(study)
    if game.acting is None:
        raise InputError(f"{study.game}: the game is over; choose an earlier point with --at")
    ideas = [_spelled(game, action) for action in tries]
    played = played_here(game, next_decisions(study.document, study.at, study.before))
    seconds = USUAL_SECONDS if seconds is None and playouts is None else seconds
    with checked.workers() as workers:
        asked = Asked(game, checked.bots, study.seed, ideas, played)
        return weigh_actions(workers, checked.scenario(), asked, seconds, playouts)


def played_here(game: Game, decisions: Sequence[tuple[Game, str]]) -> str | None:
    """Of the decisions within a record's next action, that of the player who is to act."""
    for before, words in decisions:
        if before.acting == game.acting:
            with contextlib.suppress(IllegalAction):
                return game.copy().apply(words)
    return None


def weigh_actions(
    workers: Workers, scenario: Scenario, asked: Asked, seconds: float | None, playouts: int | None
) -> Findings:
    game, bots, title, seat = asked.game, asked.bots, scenario.title, asked.game.acting or 0
    looks_ahead = title.has_learned(bots)
    scenario = replace(scenario, start=game.packed(), horizon=_HORIZON if looks_ahead else None)
    workers.prepare([scenario])
    simulator = scenario.simulator()
    own = bots[seat] if bots[seat] in title.bots or looks_ahead else title.styles[0]
    proposed = [_spelled(game, action) for action in simulator.candidates(own)]
    actions = list(dict.fromkeys([*proposed, *asked.ideas, *filter(None, [asked.played])]))
    if playouts is not None and playouts < 2 * len(actions):
        raise InputError(f"--playouts: {len(actions)} actions need at least {2 * len(actions)}")
    lots = {action: simulator.lot(action) for action in actions if looks_ahead}
    began, part = time.monotonic(), _BIDDING_PART * any(lots.values())
    whole_games = None
    if looks_ahead:
        whole = SharedOut(workers, replace(scenario, horizon=None))
        whole_games = _whole_games(whole, bots, seconds and _WHOLE_PART * seconds)
    result = race(
        SharedOut(workers, scenario),
        seat,
        bots,
        actions,
        playouts or MAX_PLAYOUTS,
        None if seconds is None else began + seconds * (1 - part),
        enough_alone=_ENOUGH_ALONE,
        error_model=title.error_model,
        details=looks_ahead,
    )
    if not result.playouts:
        return unplayed_findings(asked, actions, seconds or 0)
    played = [each.results for each in result.candidates if each.results]
    warn(*playout_stalls([*played, *filter(None, [whole_games])]))
    finals, bid = whole_games.worths[:, seat] if whole_games else None, None
    if lot := lots.get(result.ranking()[0].action):
        each = max(8, min(int(result.playouts * part) // 10, 400))
        bid = bid_limit(workers, scenario, bots, seat, lot, each)
    return advice_findings(asked, result, bid, looks_ahead, finals)


def _whole_games(
    games: SharedOut, bots: tuple[str, ...], seconds: float | None
) -> PlayoutResults | None:
    """A few, for the final worths, if there is time. The network learns who is ahead and by how
    much, and is far less sure how rich they will all be."""
    trials = [Trial(n, n, bots) for n in range(_WHOLE_GAMES * games.scenario.title.thoroughness)]
    with time_limit(seconds), contextlib.suppress(OutOfTime):
        tables = games.play(trials, details=False)
        return PlayoutResults.of(tables, games.scenario.title.error_model)
    return None


def _spelled(game: Game, action: str) -> str:
    try:
        return game.copy().apply(action)
    except InputError as error:
        named = quoted(action, 80)
        raise InputError(f"--try {named}: {str(error).removeprefix(f'{named}: ')}") from None
