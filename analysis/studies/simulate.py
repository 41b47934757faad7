"""`simulate`: ordinary games, from the start or from a state; and `--only` for any command."""

from dataclasses import replace
from typing import Any

from analysis.studies.findings import Findings, number
from analysis.studies.study import Study, digest
from analysis.studies.summary import summarise
from sim.errors import InputError
from sim.experiments.batches import Design, state_text
from sim.experiments.designs import Rotation
from sim.experiments.runner import Runner


def simulate(study: Study) -> Findings:
    """Play whole games from the start, or on from the state in a file."""
    if study.is_file:
        title, start = study.state()
        if start.is_over:
            raise InputError(f"{study.game}: the game is over; choose an earlier point with --at")
        setup = start.setup
    else:
        (title, setup), start = study.setup(), None
    bots = study.seated_bots(title, setup.players)
    scenario = study.scenario(title, setup, bots, start)
    origin = {"round": start.round, "digest": digest(state_text(start))} if start else None
    design = Rotation(scenario, bots)
    if study.only:
        return replay(study, design, start=origin)
    games = study.games_or(title, seconds=20, most=10_000)
    with study.runner("simulate", scenario, bots, start=origin) as runner:
        runner.refuse_more_than(games)
        runner.play(design, games)
        return with_speed(summarise(runner.results), runner)


def replay(study: Study, design: Design, **origin: Any) -> Findings:
    """Play game `study.only` of any design alone. A whole run in `--out` is left as it is."""
    assert study.only
    scenario, trial, _ = design.assign(study.only)
    alone = replace(study, jobs=1, out=None if study.has_whole_run else study.out)
    with alone.runner(
        "simulate", scenario, trial.bots, trial=digest(repr(trial)), **origin
    ) as runner:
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
