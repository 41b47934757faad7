"""`simulate`: ordinary games, from the start or from a state; and `--only` for any command."""

from typing import Any

from analysis.studies.checked_study import CheckedStudy, digest
from analysis.studies.findings import Findings, number
from analysis.studies.study import Study
from analysis.studies.summary import summarise
from sim.errors import InputError
from sim.experiments.batches import Design, state_text
from sim.experiments.designs import Rotation
from sim.experiments.runner import Runner
from sim.game import Game


def simulate(study: Study) -> Findings:
    """Play whole games from the start, or on from the state in a file."""
    if study.is_file:
        checked, start = CheckedStudy.of_game_in_file(study)
        if start.is_over:
            raise InputError(f"{study.game}: the game is over; choose an earlier point with --at")
    else:
        checked, start = CheckedStudy.of_new_games(study), None
    origin = start_in_manifest(start) if start else None
    design = Rotation(checked.scenario(start), checked.bots)
    if study.only:
        return replay(checked, design, start=origin)
    games = checked.games_or(seconds=20, most=10_000)
    with checked.runner("simulate", start=origin) as runner:
        runner.refuse_more_than(games)
        runner.play(design, games)
        return with_speed(summarise(runner.results), runner)


def start_in_manifest(start: Game) -> dict[str, str]:
    return {"round": start.round, "digest": digest(state_text(start))}


def replay(study: CheckedStudy, design: Design, **origin: Any) -> Findings:
    """Play the game of any design that `only` names, alone."""
    assert study.flags.only
    scenario, trial, _ = design.assign(study.flags.only)
    alone = study.alone(scenario.setup, trial.bots)
    with alone.runner("simulate", trial=digest(repr(trial)), **origin) as runner:
        runner.play(design, trial.number)
        return with_speed(summarise(runner.results), runner)


def with_speed(findings: Findings, runner: Runner) -> Findings:
    findings.data["games_per_second"] = speed = runner.games_per_second
    if speed:
        findings.basis += f"\nPlayed at {number(speed)} games a second."
    if exports := runner.exports_per_second:
        findings.data["exports_per_second"] = exports
        findings.basis += f"\nExported at {number(exports)} games a second, after playing."
    return findings
