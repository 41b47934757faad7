"""`openings`: race lines of opening play, then measure the finalists on fresh seeds."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.studies.findings import Findings, counted
from analysis.studies.openings.findings import (
    FEWEST_FOR_TWINS,
    FINALISTS,
    openings_findings,
    seat_results,
)
from analysis.studies.simulate import replay, with_speed
from analysis.studies.statistics import mean
from analysis.studies.study import Study
from sim.errors import InputError
from sim.experiments.designs import PlanStage
from sim.experiments.playouts import soft_wins
from sim.files.documents import read_document

MAX_LINES = 500
_FEWEST_EACH = 2
_FEWEST_TO_DROP = 20


def compare_openings(study: Study, plans: str | Path | None = None, seat: int = 1) -> Findings:
    """Rank the lines of a plan file for one seat (from 1), or else the title's usual openings."""
    title, setup = study.setup()
    if not 1 <= seat <= setup.players:
        raise InputError(f"--seat: must lie between 1 and {setup.players}, not {seat}")
    lines = title.plans(setup, read_document(plans) if plans else None)
    if not 1 <= len(lines) <= MAX_LINES:
        raise InputError(f"{plans}: must hold 1 to {MAX_LINES} lines of play, not {len(lines)}")
    games = study.games_or(title, seconds=8 * min(max(len(lines), 10), 60), most=100_000)
    if games < (fewest := _FEWEST_EACH * (len(lines) + FINALISTS)):
        raise InputError(f"--games: {counted(len(lines), 'line')} need at least {fewest} games")
    if study.only and study.only > games:
        raise InputError(f"--only: this run has {games:,} games, so no game {study.only}")
    bots = study.seated_bots(title, setup.players)
    scenario = study.scenario(title, setup, bots)
    design = {"seat": seat, "lines": [line._asdict() for line in lines], "budget": games}
    # Which line a game plays depends on the stages before it, so --only needs those too.
    with study.whole().runner("openings", scenario, bots, **design) as runner:
        played = 0
        stages = _stages(len(lines), games, lambda: seat_results(runner.results, played))
        for stage, (running, count, final) in enumerate(stages, 1):
            entered = [(line, lines[line]) for line in running]
            heat = PlanStage(scenario, bots, seat - 1, entered, stage, final, played + 1)
            played += count
            if study.only and study.only <= played:
                break
            runner.play(heat, played, f"Stage {stage}, {counted(len(running), 'line')}", games)
        else:
            return with_speed(openings_findings(runner.results), runner)
    return replay(study, heat)


def _stages(
    lines: int, games: int, so_far: Callable[[], pd.DataFrame]
) -> Iterator[tuple[list[int], int, bool]]:
    """Each stage's lines, its number of games, and whether it belongs to the final."""
    running, left, heat = list(range(lines)), games, 1
    while each := _heat_size(lines, len(running), heat, games, left):
        yield running, each * len(running), False
        left -= each * len(running)
        running, heat = _survivors(so_far(), running), heat + 1
    finalists = running[:FINALISTS]
    challengers: list[int] = []
    while left:
        if challengers and (each := min(each, left // len(challengers))):
            count = each * len(challengers)
            yield challengers, count, False
        else:
            # By halves, to leave games for whichever dropped lines then look better than the best.
            count = left // 2 // len(finalists) * len(finalists)
            count = count if count >= max(games / 100, _FEWEST_EACH * FINALISTS) else left
            yield finalists, count, True
        left -= count
        challengers, each = _challengers(so_far(), finalists)


def _challengers(games: pd.DataFrame, finalists: list[int]) -> tuple[list[int], int]:
    """The dropped lines that would top the list, and how many more games to give each."""
    counting = games[games["line"].isin(finalists) == (games["final"] == 1)]
    rates = counting.groupby("line")["win"].agg(["mean", "size"])
    above = rates[rates["mean"] >= rates["mean"][finalists].max()].drop(finalists, errors="ignore")
    return above.index.tolist(), max(int(above["size"].min()) // 2, 1) if len(above) else 0


def _heat_size(lines: int, running: int, heat: int, games: int, left: int) -> int:
    """The games for each running line in this heat; 0 when it is time for the final."""
    heats = max(1, math.ceil(math.log2(lines / FINALISTS)))
    if heat > heats or running <= 2:
        return 0
    budget = games * (0.5 if lines > FINALISTS else 0.25) / heats
    each = max(_FEWEST_EACH, int(budget / running))
    return each if heat == 1 or left - each * running >= 0.3 * games + 2 * FINALISTS else 0


def _survivors(games: pd.DataFrame, running: Sequence[int]) -> list[int]:
    """The better half, best first, less any that are clearly worse than the best."""
    lead = games["lead"].to_numpy()
    scored = games.assign(score=soft_wins(lead, float(np.sqrt(np.mean(lead**2)))))
    scores = scored[scored["line"].isin(running)].pivot(index="stream", columns="line")["score"]
    ranked = sorted(running, key=lambda line: -scores[line].mean())
    keep = max(FINALISTS, math.ceil(len(ranked) / 2))
    if len(scores) < _FEWEST_TO_DROP:
        return ranked[:keep]
    if len(ranked) > FINALISTS and len(scores) >= FEWEST_FOR_TWINS:
        # Lines that always come to the same thing would crowd different ones out of the final.
        ranked = list(scores[ranked].T.drop_duplicates().index)
    ranked = ranked[:keep]
    behind = {line: mean(scores[ranked[0]] - scores[line], len(running)).sign for line in ranked}
    return ranked[:2] + [line for line in ranked[2:] if behind[line] <= 0]
