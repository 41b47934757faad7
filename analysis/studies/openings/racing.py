"""`openings`: race lines of opening play, then measure the finalists on fresh seeds."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from analysis.studies.checked_study import CheckedStudy
from analysis.studies.findings import Findings, counted
from analysis.studies.openings.book import book_stages
from analysis.studies.openings.findings import (
    FINALISTS,
    heat_scores,
    in_order,
    openings_findings,
    seat_results,
)
from analysis.studies.openings.lines import BASELINE, FEWEST_FOR_TWINS
from analysis.studies.simulate import replay, start_in_manifest, with_speed
from analysis.studies.statistics import mean
from analysis.studies.study import Study
from sim.errors import Fault, InputError, warn
from sim.experiments.batches import Design, Scenario
from sim.experiments.designs import PlanStage
from sim.experiments.plan_files import OBSTACLE
from sim.experiments.result_folder import ResultFolder
from sim.files.documents import Document, document_of
from sim.game import Game, Setup
from sim.title import TITLES, Title
from sim.trials import Plan

MAX_LINES = 500
_VERSION = 2  # raised when the same budget is spent on other games
_FEWEST_EACH = 2
_FEWEST_TO_DROP = 20
_CHALLENGES = 0.12  # of the race's games, at most, go to dropped lines that look good
_RACE = 1 / 3  # of the games, where the book has the rest

Plans = str | Path | Mapping[str, Any] | Sequence[Mapping[str, Any]]


class _Field(NamedTuple):
    """The lines of a race, by their places in the list. The baseline's is one past the last."""

    scenario: Scenario
    bots: tuple[str, ...]
    seat: int  # from 0
    plans: Sequence[Plan]
    barred: set[int]  # they can never be played

    @property
    def lines(self) -> int:
        return len(self.plans)


def compare_openings(study: Study, plans: Plans | None = None, seat: int | None = None) -> Findings:
    """Rank lines for one seat (from 1), by default that of the player who is to act.

    `plans` is a plan file, what such a file holds, or just its list of plans. Without it, the lines
    are the usual openings, and a study of new games adds the opening book.
    """
    if study.is_game_file:
        checked, start = CheckedStudy.of_game_in_file(study)
    else:
        checked, start = CheckedStudy.of_new_games(study), None
    title, setup, scenario = checked.title, checked.setup, checked.scenario(start)
    if seat is None:
        seat = 1 + (start.acting or 0 if start else 0)
    if not 1 <= seat <= setup.players:
        raise InputError(f"--seat: must lie between 1 and {setup.players}, not {seat}")
    document = None if plans is None else _plan_document(plans, title)
    if start:
        lines = _lines_from(study, title, start, seat, document)
    else:
        lines = title.plans(setup, document)
    source = document.name if document else ""
    if not 1 <= len(lines) <= MAX_LINES:
        raise InputError(f"{source}: must hold 1 to {MAX_LINES} lines of play, not {len(lines)}")
    if str(seat) in lines[0].steps.get("rivals", {}):
        raise InputError(f"{source}: rivals: seat {seat} follows the plans; choose another --seat")
    has_book = not start and not document and bool(title.starts(setup, {}) and title.items(setup))
    seconds = 8 * min(max(len(lines), 30 if start else 10), 60) * (1 + has_book)
    games = checked.games_or(seconds, most=100_000)
    if games < (fewest := _FEWEST_EACH * (len(lines) + FINALISTS)):
        raise InputError(f"--games: {counted(len(lines), 'line')} need at least {fewest} games")
    if study.only and study.only > games:
        raise InputError(f"--only: this run has {games:,} games, so no game {study.only}")
    notes, origin = _notes(title, setup, lines, source), {}
    if start:
        notes["player"], origin = start.players[seat - 1], {"start": start_in_manifest(start)}
    if has_book:
        notes["book"] = {item.id: item.name for item in title.items(setup)}
    race = max(fewest, round(_RACE * games)) if has_book else games
    barred = {n for n, line in enumerate(lines) if line.name in notes["obstacles"]}
    design = {"seat": seat, "lines": [line._asdict() for line in lines], "budget": games, **origin}
    # Which line a game plays depends on the stages before it, so --only needs those too.
    with checked.whole().runner("openings", notes, race_version=_VERSION, **design) as runner:
        field = _Field(scenario, checked.bots, seat - 1, lines, barred)
        for stage, last, label in _all_stages(field, runner.results, race, games):
            if study.only and study.only <= last:
                break
            runner.play(stage, last, label, games)
        else:
            return with_speed(openings_findings(runner.results), runner)
    return replay(checked, stage, **origin)


def _lines_from(
    study: Study, title: Title, start: Game, seat: int, document: Document | None
) -> list[Plan]:
    if start.round not in (rounds := title.opening_rounds):
        now = "is over" if start.is_over else f"is in {start.round}, after the opening"
        advice = f'try --at "{rounds[-1]}"' if rounds else "name the game in place of the file"
        raise InputError(f"{study.game}: the game {now}; {advice}")
    if not (lines := title.plans_from(start, seat - 1, document)):
        cause = f"{start.players[seat - 1]} has nothing left to choose in this round"
        raise InputError(f"{study.game}: {cause}; try an earlier moment, or another --seat")
    return lines


def _all_stages(
    field: _Field, results: ResultFolder, race: int, games: int
) -> Iterator[tuple[Design, int, str]]:
    """The race's and then the book's, each with the number of its last game and a label."""
    entrants = [*field.plans, Plan(BASELINE, {"rivals": field.plans[0].steps.get("rivals", {})})]
    played, stages = 0, _stages(field, race, lambda: seat_results(results, played))
    for stage, (running, count, final) in enumerate(stages, 1):
        entered = [(line, entrants[line]) for line in running]
        heat = PlanStage(field.scenario, field.bots, field.seat, entered, stage, final, played + 1)
        played += count
        yield heat, played, f"Stage {stage}, {counted(len(running), 'line')}"
    if games > race:
        rows = results.read("games", ["game", "line", "stage"], race)
        yield from book_stages(field.scenario, field.bots, results, rows, games)


def _plan_document(plans: Plans, title: Title) -> Document:
    is_list = isinstance(plans, Sequence) and not isinstance(plans, str)
    document = document_of({"plans": plans} if is_list else plans, "plans")
    if (named := str(document.get("game"))) in TITLES and named != title.name:
        raise InputError(document.fault("game", f"is {named}, not {title.name}"))
    return document


def _notes(title: Title, setup: Setup, lines: Sequence[Plan], source: str) -> dict[str, Any]:
    """What a report will say of the lines. One that can never be played is named at once."""
    causes = (line.steps.get(OBSTACLE) or title.plan_obstacle(setup, line) for line in lines)
    obstacles = {line.name: cause for line, cause in zip(lines, causes, strict=True) if cause}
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
    final, challengers, spare = finalists + baseline, list[int](), int(_CHALLENGES * games)
    while left:
        if challengers and (each := min(each, min(left, spare) // len(challengers))):
            count = each * len(challengers)
            spare -= count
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
    heats = 1 + max(0, math.ceil(math.log2(lines / FINALISTS)))  # the last orders the finalists
    if heat > heats or (running < 2 and not (heat == 1 and field.barred)):
        return 0
    budget = games * (0.55 if lines > FINALISTS else 0.4) / heats
    each = max(_FEWEST_EACH, int(budget / running))
    return each if heat == 1 or left - each * running >= 0.3 * games + 2 * FINALISTS else 0


def _survivors(games: pd.DataFrame, running: Sequence[int]) -> list[int]:
    """The better half, best first, less any that are clearly worse than the best."""
    scores = heat_scores(games, running)
    ranked = in_order(games, running)
    keep = max(FINALISTS, math.ceil(len(ranked) / 2))
    if len(scores) < _FEWEST_TO_DROP:
        return ranked[:keep]
    if len(scores) >= FEWEST_FOR_TWINS:
        # Lines that always come to the same thing would crowd different ones out of the final.
        ranked = list(scores[ranked].T.drop_duplicates().index)
    ranked = ranked[:keep]
    behind = {line: mean(scores[ranked[0]] - scores[line], len(running)).sign for line in ranked}
    return ranked[:2] + [line for line in ranked[2:] if behind[line] <= 0]
