"""`advise`: rank the acting player's whole turns by paired playouts."""

import contextlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace

from analysis.studies.checked_study import CheckedStudy
from analysis.studies.findings import Findings
from analysis.studies.moments.advice_findings import Asked, advice_findings, unplayed_findings
from analysis.studies.moments.bid_limits import bid_limit
from analysis.studies.moments.estimate import FEWEST_TO_RANK, Estimator, Tick
from analysis.studies.stalls import playout_stalls
from analysis.studies.study import Study
from sim.errors import InputError, quoted, warn
from sim.experiments.batches import Scenario
from sim.experiments.bot_turns import distinct
from sim.experiments.playout_results import Values
from sim.experiments.playouts import Race
from sim.experiments.runner import SharedOut
from sim.experiments.workers import Workers
from sim.game import Game
from sim.loading import open_recording, play_to
from sim.trials import OutOfTime, time_limit
from sim.turns import Actions, after, spelled, turn_played

USUAL_SECONDS = 5.0
MAX_SECONDS = 3_600
MAX_PLAYOUTS = 1_000_000
MAX_TRIES = 20
_GRACE_SECONDS = 2.0  # how long past the time a round of playouts may take to finish
_ENOUGH_ALONE = 300  # playouts for a fair idea of the chances, once one turn is left
_WHOLE_GAMES, _WHOLE_PART = 12, 0.15  # and the time that is kept for them
_BIDDING_PART = 0.3  # of the time, where a bid's limit may be needed


def advise(
    study: Study,
    seconds: float | None = None,
    playouts: int | None = None,
    tries: Sequence[str] = (),
) -> Findings:
    """`playouts`, in all, gives a repeatable answer; with `seconds` too, the first limit holds.

    Each of `tries` is the start of a turn: an action, or several with semicolons between them.
    """
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"--seconds: must be above 0 and at most {MAX_SECONDS:,}, not {seconds:g}")
    if playouts is not None and not 1 <= playouts <= MAX_PLAYOUTS:
        raise InputError(f"--playouts: must lie between 1 and {MAX_PLAYOUTS:,}, not {playouts}")
    if len(tries) > MAX_TRIES:
        raise InputError(f"--try: at most {MAX_TRIES} actions, not {len(tries)}")
    checked, game = CheckedStudy.of_game_in_file(study)
    if game.acting is None:
        raise InputError(f"{study.game}: the game is over; choose an earlier point with --at")
    ideas, document = [_idea(game, words) for words in tries], study.document
    last = play_to(document, open_recording(document), study.at, study.before)
    seconds = USUAL_SECONDS if seconds is None and playouts is None else seconds
    with checked.workers() as workers:
        asked = Asked(game, checked.bots, study.seed, ideas, turn_played(document, game, last))
        return weigh_actions(workers, checked.scenario(), asked, seconds, playouts)


def _idea(game: Game, words: str) -> Actions:
    named = quoted(words, 80)
    try:
        actions = spelled(game, (action.strip() for action in words.split(";")))
    except InputError as error:
        raise InputError(f"--try {named}: {str(error).removeprefix(f'{named}: ')}") from None
    for length in range(1, len(actions)):
        if not after(game, actions[:length]).goes_on_with(game):
            raise InputError(f"--try {named}: the turn is over after {quoted(actions[length - 1])}")
    return actions


def weigh_actions(
    workers: Workers,
    scenario: Scenario,
    asked: Asked,
    seconds: float | None,
    playouts: int | None,
    tick: Tick | None = None,
) -> Findings:
    """`tick` is called about once a second, and may raise to give up."""
    workers.prepare([replace(scenario, start=asked.game.packed())])
    estimator = Estimator(scenario, asked.bots, asked.game, workers, tick)
    turns, asked = _turns(estimator, asked, playouts)
    began, simulator = time.monotonic(), estimator.scenario.simulator()
    bids = [turn for turn in turns if turn[0].startswith(("bid", "auction"))]
    lots = {turn: simulator.lot(turn[0]) for turn in bids if estimator.looks_ahead}
    kept = _BIDDING_PART * any(lots.values()) + _WHOLE_PART * estimator.looks_ahead
    estimator.playouts.most = playouts or MAX_PLAYOUTS
    result = _race(estimator, turns, asked.played, began, seconds, 1 - kept)
    warn(*playout_stalls(estimator.playouts.stalled, estimator.playouts.played))
    if not result:
        return unplayed_findings(asked, turns)
    spent, bid, finals = estimator.playouts.played, None, None
    estimator.playouts.most = math.inf
    if lot := lots.get(result.leader):
        bid = bid_limit(estimator, lot, result.leader[0], int(spent * _BIDDING_PART / (1 - kept)))
    if estimator.looks_ahead:
        with time_limit(seconds and began + seconds + _GRACE_SECONDS / 2 - time.monotonic()):
            finals = _final_worths(estimator, workers, result.leader)
    return advice_findings(asked, estimator, result, spent, bid, finals)


def _turns(estimator: Estimator, asked: Asked, playouts: int | None) -> tuple[list[Actions], Asked]:
    """The candidates, and the question with its ideas as whole turns.

    Where the playouts would not do for all, the bot's last candidates are left out.
    """
    game, bot = asked.game, estimator.bot
    ideas = [bot.whole_turn(game, idea) for idea in asked.ideas]
    played = asked.played and bot.whole_turn(game, asked.played)
    proposed, given = estimator.candidates(), [*ideas, *([played] if played else [])]
    while len(turns := distinct(game, [*proposed, *given])) > 2 and len(proposed) > 1:
        if playouts is None or FEWEST_TO_RANK * len(turns) <= playouts:
            break
        proposed.pop()
    alike = {after(game, turn).fingerprint(): turn for turn in turns}
    ideas = [alike[after(game, idea).fingerprint()] for idea in ideas]
    return turns, asked._replace(ideas=ideas, played=played)


def _race(
    estimator: Estimator,
    turns: Sequence[Actions],
    played: Actions | None,
    began: float,
    seconds: float | None,
    part: float,
) -> Race | None:
    """The last round that was finished; None if that was too early for a ranking.

    Once there is one, it keeps to that `part` of the time.
    """
    last, rounds = None, estimator.race(turns, played)
    with contextlib.suppress(OutOfTime):
        while not last or len(last.running()) > 1 or last.depth < _ENOUGH_ALONE:
            spent = time.monotonic() - began
            if seconds and last and 1.25 * spent > part * seconds:  # no further round would fit
                break
            allowed = seconds and (part if last else 1) * seconds + _GRACE_SECONDS - spent
            with time_limit(allowed):
                now = next(rounds)
            last = now if now.depth >= FEWEST_TO_RANK else None
    return last


def _final_worths(estimator: Estimator, workers: Workers, turn: Actions) -> Values | None:
    """From a few whole games, if there is time. The network learns who is ahead and by how much,
    and is far less sure how rich they will all be."""
    games = SharedOut(workers, replace(estimator.scenario, horizon=None))
    whole = replace(estimator.playouts, simulator=games, details=False)
    with contextlib.suppress(OutOfTime):
        count = _WHOLE_GAMES * estimator.scenario.title.thoroughness
        return whole.play([(turn, range(count))])[0].worths[:, estimator.seat]
    return None
