"""`advise`: rank the acting player's choices by paired playouts."""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

from analysis.studies.findings import (
    Findings,
    Sheet,
    Shown,
    basis,
    bots_in_words,
    listed,
    money,
    percent,
    points,
)
from analysis.studies.statistics import UNKNOWN, Estimate, exactly, mean, paired_share, share
from analysis.studies.study import Study
from sim.errors import InputError, quoted
from sim.experiments.playouts import Candidate, Race, race
from sim.experiments.runner import SharedOut, open_workers
from sim.experiments.user_bots import is_user_bot
from sim.game import Game

USUAL_SECONDS = 20.0
MAX_SECONDS = 3_600
MAX_PLAYOUTS = 1_000_000
MAX_TRIES = 20
_ENOUGH_ALONE = 1_000  # playouts for a fair idea of the chances, once one action is left
_TOO_CLOSE, _WORSE, _UNPLAYED = "too close to tell", "worse", "not played out"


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
    title, game = study.state()
    if game.acting is None:
        raise InputError(f"{study.game}: the game is over; choose an earlier point with --at")
    ideas = [_spelled(game, action) for action in tries]
    bots = study.seated_bots(title, game.setup.players)
    scenario = study.scenario(title, game.setup, bots, game)
    with contextlib.closing(open_workers(study.jobs, study.scheduler)) as workers:
        workers.prepare([scenario])
        own = title.styles[0] if is_user_bot(bots[game.acting]) else bots[game.acting]
        proposed = [_spelled(game, action) for action in scenario.simulator().candidates(own)]
        actions = list(dict.fromkeys([*proposed, *ideas]))
        if playouts is not None and playouts < 2 * len(actions):
            raise InputError(f"--playouts: {len(actions)} actions need at least {2 * len(actions)}")
        seconds = USUAL_SECONDS if seconds is None and playouts is None else seconds
        deadline = None if seconds is None else time.monotonic() + seconds
        result = race(
            SharedOut(workers, scenario),
            game.acting,
            bots,
            actions,
            playouts or MAX_PLAYOUTS,
            deadline,
            enough_alone=_ENOUGH_ALONE,
        )
    if not result.playouts:
        return _unplayed(actions, game, bots, study.seed, ideas, seconds or 0)
    return _findings(result, game, game.players[game.acting], bots, study.seed, ideas)


def _spelled(game: Game, action: str) -> str:
    try:
        return game.copy().apply(action)
    except InputError as error:
        named = quoted(action, 80)
        raise InputError(f"--try {named}: {str(error).removeprefix(f'{named}: ')}") from None


def _findings(
    result: Race, game: Game, player: str, bots: Sequence[str], seed: int, ideas: Sequence[str]
) -> Findings:
    ranking = result.ranking()
    actions = [_measured(result, ranking[0], candidate, ideas) for candidate in ranking]
    clear = all(action["standing"] != _TOO_CLOSE for action in actions[1:])
    actions[0]["standing"] = "best" if clear else "leads"
    rows = [
        [
            action["action"] + " (yours)" * action["tried"],
            Shown(action["win"], percent),
            Shown(action["worth"], money),
            Shown(action["score_difference"], points) if place else None,
            action["playouts"],
            action["standing"],
        ]
        for place, action in enumerate(actions)
    ]
    columns = ["Action", "Chance to win", "Final worth", "Score against first", "Playouts", ""]
    note = (
        "Ranked by score: like the chance to win, in points, but a near miss counts for more than "
        "a rout, so it settles sooner. “Worse” also wins clearly less often than the first; "
        "“worse by score” may win as often. Both allow for the number of actions tried, so they "
        "take more than an interval below 0."
    )
    verdict = _verdict(actions)
    data = {"player": player, "round": game.round, "playouts": result.playouts, "seed": seed}
    return Findings(
        game.prompt(),
        [verdict],
        basis(result.playouts, bots_in_words(bots), seed, "playout"),
        [Sheet("advice", f"Advice for {player}", columns, rows, note if actions[1:] else "")],
        data | {"bots": bots, "clear": clear, "verdict": verdict, "actions": actions},
    )


def _unplayed(
    actions: Sequence[str],
    game: Game,
    bots: Sequence[str],
    seed: int,
    ideas: Sequence[str],
    seconds: float,
) -> Findings:
    """The answer when time ran out before every action had been played out twice."""
    player = game.players[game.acting or 0]
    verdict = (
        f"Games from here take too long to compare the actions in {seconds:g} s. The bot itself "
        f"would play “{actions[0]}”. For figures, allow more --seconds, or give --playouts."
    )
    figures = dict.fromkeys(("win", "worth", "win_difference", "score_difference"), UNKNOWN)
    entries = [
        {
            "action": action,
            **figures,
            "playouts": 0,
            "standing": _UNPLAYED,
            "tried": action in ideas,
        }
        for action in actions
    ]
    rows = [[action + " (yours)" * (action in ideas), _UNPLAYED] for action in actions]
    data = {"player": player, "round": game.round, "playouts": 0, "seed": seed, "bots": bots}
    return Findings(
        game.prompt(),
        [verdict],
        f"Too few playouts by {bots_in_words(bots)} ended in time, so the list is not a ranking.",
        [Sheet("advice", f"Actions for {player}", ["Action", ""], rows)],
        data | {"clear": False, "verdict": verdict, "actions": entries},
    )


def _measured(
    result: Race, first: Candidate, candidate: Candidate, ideas: Sequence[str]
) -> dict[str, Any]:
    """One action's figures, and no stronger a word for it than they bear out."""
    wins, score = exactly(0.0), exactly(0.0)
    if candidate is not first:
        wins = paired_share(candidate.wins - first.wins[: len(candidate.wins)])
        score = mean(result.score_gaps(candidate, first))
    if not (candidate.dropped or result.clearly_better(first, candidate)):
        standing = _TOO_CLOSE
    elif not _is_below_zero(score):
        standing = "dropped early"  # it fell behind an earlier leader
    else:
        standing = _WORSE if _is_below_zero(wins) else "worse by score"
    return {
        "action": candidate.action,
        "win": share(candidate.wins.sum(), len(candidate.wins)),
        "worth": mean(candidate.worths),
        "win_difference": wins,
        "score_difference": score,
        "playouts": len(candidate.wins),
        "standing": standing,
        "tried": candidate.action in ideas,
    }


def _is_below_zero(estimate: Estimate) -> bool:
    return estimate.high is not None and estimate.high < 0


def _verdict(actions: Sequence[dict[str, Any]]) -> str:
    def named(some: Sequence[dict[str, Any]]) -> str:
        words = listed(f"“{action['action']}”" for action in some)
        return words if len(some) <= 3 else f"{len(some)} of the others"

    first, others = named(actions[:1]), actions[1:]
    if not others:
        return f"Only one action was worth playing out: {first}. Add others with --try."
    if level := [action for action in others if action["standing"] == _TOO_CLOSE]:
        return f"{first} leads, but these playouts cannot tell it from {named(level)}."
    if unproven := [action for action in others if action["standing"] != _WORSE]:
        return (
            f"{first} scores best of the {len(actions)} actions tried, though wins alone cannot "
            f"tell it from {named(unproven)}."
        )
    return f"{first} is the best of the {len(actions)} actions tried."
