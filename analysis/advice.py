"""`advise`: rank the acting player's choices by paired playouts."""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

from analysis.findings import (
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
from analysis.statistics import exactly, mean, paired_share, share
from analysis.study import Study
from sim.errors import InputError, quoted
from sim.game import Game
from sim.racing import Entrant, Race, race
from sim.runner import Spread, open_workers
from sim.userbots import is_user_bot

USUAL_SECONDS = 20.0
MAX_SECONDS = 3_600
MAX_PLAYOUTS = 1_000_000
MAX_TRIES = 20
_ENOUGH_ALONE = 1_000  # playouts for a fair idea of the chances, once one action is left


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
    source = study.source(title, game.setup, bots, game)
    with contextlib.closing(open_workers(study.jobs, study.scheduler)) as workers:
        workers.prepare([source])
        own = title.styles[0] if is_user_bot(bots[game.acting]) else bots[game.acting]
        proposed = [_spelled(game, action) for action in source.simulator().candidates(own)]
        actions = list(dict.fromkeys([*proposed, *ideas]))
        if playouts is not None and playouts < 2 * len(actions):
            raise InputError(f"--playouts: {len(actions)} actions need at least {2 * len(actions)}")
        seconds = USUAL_SECONDS if seconds is None and playouts is None else seconds
        deadline = None if seconds is None else time.monotonic() + seconds
        result = race(
            Spread(workers, source),
            game.acting,
            bots,
            actions,
            playouts or MAX_PLAYOUTS,
            deadline,
            enough_alone=_ENOUGH_ALONE,
        )
    return _findings(result, game, game.players[game.acting], bots, study.seed, ideas)


def _spelled(game: Game, action: str) -> str:
    try:
        return game.copy().apply(action)
    except InputError as error:
        raise InputError(f"--try {quoted(action, 80)}: {error}") from None


def _findings(
    result: Race, game: Game, player: str, bots: Sequence[str], seed: int, ideas: Sequence[str]
) -> Findings:
    best, *others = ranking = result.ranking()
    level = [e for e in others if not (e.dropped or result.clearly_better(best, e))]

    def standing(entrant: Entrant) -> str:
        if entrant is best:
            return "leads" if level else "best"
        return "too close to tell" if any(entrant is e for e in level) else "worse"

    actions: list[dict[str, Any]] = [
        {
            "action": entrant.action,
            "win": share(entrant.wins.sum(), len(entrant.wins)),
            "worth": mean(entrant.worths),
            "win_difference": exactly(0.0)
            if entrant is best
            else paired_share(entrant.wins - best.wins[: len(entrant.wins)]),
            "playouts": len(entrant.wins),
            "standing": standing(entrant),
            "tried": entrant.action in ideas,
        }
        for entrant in ranking
    ]
    if not others:
        verdict = f"Only one action was worth playing out: “{best.action}”. Add others with --try."
    elif level:
        rivals = listed(f"“{entrant.action}”" for entrant in level)
        rivals = rivals if len(level) <= 3 else f"{len(level)} of the others"
        verdict = f"“{best.action}” leads, but these playouts cannot tell it from {rivals}."
    else:
        verdict = f"“{best.action}” is the best of the {len(ranking)} actions tried."
    rows = [
        [
            entrant.action + " (yours)" * (entrant.action in ideas),
            Shown(action["win"], percent),
            Shown(action["worth"], money),
            None if entrant is best else Shown(action["win_difference"], points),
            len(entrant.wins),
            standing(entrant),
        ]
        for entrant, action in zip(ranking, actions, strict=True)
    ]
    columns = ["Action", "Chance to win", "Final worth", "Against first, points", "Playouts", ""]
    note = (
        "Ranked by how the player ends against the best rival, which is steadier than wins alone."
    )
    data = {"player": player, "round": game.round, "playouts": result.playouts, "seed": seed}
    return Findings(
        game.prompt(),
        [verdict],
        basis(result.playouts, bots_in_words(bots), seed, "playout"),
        [Sheet("advice", f"Advice for {player}", columns, rows, note)],
        data | {"bots": bots, "clear": not level, "verdict": verdict, "actions": actions},
    )
