"""`openings`: race lines of opening play, then measure the finalists on fresh seeds."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.studies.checked_study import CheckedStudy
from analysis.studies.findings import Findings, counted
from analysis.studies.openings.findings import (
    BASELINE,
    FEWEST_FOR_TWINS,
    FINALISTS,
    openings_findings,
    seat_results,
)
from analysis.studies.simulate import replay, with_speed
from analysis.studies.statistics import mean
from analysis.studies.study import Study
from sim.errors import Fault, InputError, warn
from sim.experiments.designs import PlanStage
from sim.experiments.playouts import soft_wins
from sim.files.documents import Document, document_of
from sim.game import Setup
from sim.title import Title
from sim.trials import Plan

MAX_LINES = 500
_FEWEST_EACH = 2
_FEWEST_TO_DROP = 20

Plans = str | Path | Mapping[str, Any] | Sequence[Mapping[str, Any]]


class _Field(NamedTuple):
    """The lines of a race, by their places in the list. The baseline's is one past the last."""

    lines: int
    barred: set[int]  # they can never be played


def compare_openings(study: Study, plans: Plans | None = None, seat: int = 1) -> Findings:
    """Rank lines for one seat (from 1), or else the title's usual openings.

    `plans` is a plan file, what such a file holds, or just its list of plans.
    """
    checked = CheckedStudy.of_new_games(study)
    title, setup, bots = checked.title, checked.setup, checked.bots
    if not 1 <= seat <= setup.players:
        raise InputError(f"--seat: must lie between 1 and {setup.players}, not {seat}")
    document = None if plans is None else _plan_document(plans)
    lines = title.plans(setup, document)
    source = document.name if document else ""
    if not 1 <= len(lines) <= MAX_LINES:
        raise InputError(f"{source}: must hold 1 to {MAX_LINES} lines of play, not {len(lines)}")
    rivals = lines[0].steps.get("rivals", {})
    if str(seat) in rivals:
        raise InputError(f"{source}: rivals: seat {seat} follows the plans; choose another --seat")
    games = checked.games_or(seconds=8 * min(max(len(lines), 10), 60), most=100_000)
    if games < (fewest := _FEWEST_EACH * (len(lines) + FINALISTS)):
        raise InputError(f"--games: {counted(len(lines), 'line')} need at least {fewest} games")
    if study.only and study.only > games:
        raise InputError(f"--only: this run has {games:,} games, so no game {study.only}")
    scenario, notes = checked.scenario(), _notes(title, setup, lines, source)
    barred = {n for n, line in enumerate(lines) if line.name in notes["obstacles"]}
    design = {"seat": seat, "lines": [line._asdict() for line in lines], "budget": games}
    entrants = [*lines, Plan(BASELINE, {"rivals": rivals})]
    # Which line a game plays depends on the stages before it, so --only needs those too.
    with checked.whole().runner("openings", notes, baseline=True, **design) as runner:
        played, field = 0, _Field(len(lines), barred)
        stages = _stages(field, games, lambda: seat_results(runner.results, played))
        for stage, (running, count, final) in enumerate(stages, 1):
            entered = [(line, entrants[line]) for line in running]
            heat = PlanStage(scenario, bots, seat - 1, entered, stage, final, played + 1)
            played += count
            if study.only and study.only <= played:
                break
            runner.play(heat, played, f"Stage {stage}, {counted(len(running), 'line')}", games)
        else:
            return with_speed(openings_findings(runner.results), runner)
    return replay(checked, heat)


def _plan_document(plans: Plans) -> Document:
    is_list = isinstance(plans, Sequence) and not isinstance(plans, str)
    return document_of({"plans": plans} if is_list else plans, "plans")


def _notes(title: Title, setup: Setup, lines: Sequence[Plan], source: str) -> dict[str, Any]:
    """What a report will say of the lines. One that can never be played is named at once."""
    obstacles = {line.name: cause for line in lines if (cause := title.plan_obstacle(setup, line))}
    for name, cause in obstacles.items():
        warn(Fault(f"can never be played: {cause}", f"“{name}”", source))
    rivals = lines[0].steps.get("rivals", {})
    return {
        "does": {line.name: title.plan_in_words(line) for line in lines},
        "obstacles": obstacles,
        "rivals": {seat: title.plan_in_words(Plan("", steps)) for seat, steps in rivals.items()},
    }


def _stages(
    field: _Field, games: int, so_far: Callable[[], pd.DataFrame]
) -> Iterator[tuple[list[int], int, bool]]:
    """Each stage's lines, its number of games, and whether it belongs to the final."""
    running, left, heat = list(range(field.lines)), games, 1
    while each := _heat_size(field, len(running), heat, games, left):
        yield running, each * len(running), False
        left -= each * len(running)
        out = _out_of_it(field, played := so_far())
        running = [line for line in running if line not in out]
        running, heat = _survivors(played, running) if running else [], heat + 1
    baseline = [field.lines]
    finalists = running[: min(FINALISTS, left // _FEWEST_EACH - len(baseline))]
    final, challengers = finalists + baseline, list[int]()
    while left:
        if challengers and (each := min(each, left // len(challengers))):
            count = each * len(challengers)
            yield challengers, count, False
        else:
            # By halves, to leave games for whichever dropped lines then look better than the best.
            count = left // 2 // len(final) * len(final)
            fewest = max(games / 100, _FEWEST_EACH * max(FINALISTS, len(final)))
            count = count if count >= fewest else left
            yield final, count, True
        left -= count
        played = so_far()
        others = ~played["line"].isin([*baseline, *(_out_of_it(field, played) - set(finalists))])
        challengers, each = _challengers(played[others], finalists) if finalists else ([], 0)


def _out_of_it(field: _Field, games: pd.DataFrame) -> set[int]:
    """The lines that can never be played, or never were in games enough to tell."""
    done = games.groupby("line")["carried_out"].agg(["sum", "size"])
    never = done.index[(done["sum"] == 0) & (done["size"] >= _FEWEST_TO_DROP)]
    return field.barred | set(never)


def _challengers(games: pd.DataFrame, finalists: list[int]) -> tuple[list[int], int]:
    """The dropped lines that would top the list, and how many more games to give each."""
    counting = games[games["line"].isin(finalists) == (games["final"] == 1)]
    rates = counting.groupby("line")["win"].agg(["mean", "size"])
    above = rates[rates["mean"] >= rates["mean"][finalists].max()].drop(finalists, errors="ignore")
    return above.index.tolist(), max(int(above["size"].min()) // 2, 1) if len(above) else 0


def _heat_size(field: _Field, running: int, heat: int, games: int, left: int) -> int:
    """The games for each running line in this heat; 0 when it is time for the final."""
    lines = field.lines
    heats = max(1, math.ceil(math.log2(lines / FINALISTS)))
    if heat > heats or (running <= 2 and not (heat == 1 and field.barred)):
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
