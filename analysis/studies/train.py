"""`train`: teach a learned bot by self-play, from the shipped one or from nothing."""

import contextlib
import importlib.util
import math
import shlex
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.output import charts
from analysis.output.pictures import check_picture_path, save_figure
from analysis.output.progress import ProgressBar, tell
from analysis.studies.checked_study import checked_bot, digest
from analysis.studies.findings import Findings, Sheet, Shown, counted, number, percent
from analysis.studies.statistics import share
from analysis.studies.study import USUAL_PLAYERS, Study
from sim.curriculum import MODEL_ENDING, Curriculum, is_model_file
from sim.errors import InputError
from sim.experiments.runner import Interrupted, open_workers
from sim.experiments.user_bots import plays_in_python
from sim.files.documents import document_of
from sim.files.replacing import check_place
from sim.files.writing import write_file
from sim.game import Setup
from sim.learning.model_file import Model, bot_model_bytes, model_bytes, read_model
from sim.learning.self_play import RIVAL, YARDSTICK, TrainingRun
from sim.learning.training import Budget, begin_training, train
from sim.title import Title

USUAL_MINUTES = 5
MAX_MINUTES = 100_000
_SAVE_SECONDS = 10


def train_model(
    study: Study,
    minutes: float | None = None,
    start: str | None = None,
    from_scratch: bool = False,
    exam_games: int | None = None,
    plot: Path | None = None,
    force: bool = False,
    teachers: Sequence[str] = (),
    plans: Path | None = None,
) -> Findings:
    """`study.out` is the model's file. If it holds this training already, that goes on.

    `study.bots`, if given, is one bot to learn against in place of self-play. `plans` is a plan
    file whose lines it practises.
    """
    out = _checked_out(study, minutes, start, from_scratch)
    if plot and exam_games == 0:
        raise InputError("--plot draws the exams, so it cannot go with --exam-games 0")
    if plot:
        check_picture_path(plot, force)
    title, setups = study.setups()
    if not (curriculum := title.curriculum):
        raise InputError(f"{title.name} has no bot that learns")
    is_general = not study.is_file and not (
        study.variant or study.players or study.rules or study.options or study.settings or plans
    )
    rival = _rival(study, title)
    run = TrainingRun(title, study.seed, () if is_general else setups, rival)
    if plans:
        if rival:
            raise InputError("give --plans or --against, not both")
        run = replace(run, plans=document_of(plans, "plans"))
    if rival and curriculum.is_learned(rival):  # read once, so that it stays as it is now
        run = replace(run, against=RIVAL, model_files={RIVAL: bot_model_bytes(curriculum, rival)})
    evaluated = next((each for each in setups if each.players == USUAL_PLAYERS), setups[0])
    minutes = minutes or (None if study.games else USUAL_MINUTES)
    origin = None if from_scratch else start or next(iter(curriculum.shipped))
    taught_by = [_model_of(curriculum, teacher) for teacher in teachers]
    names = ",".join(Path(teacher).name for teacher in teachers) or None
    model = _first_model(curriculum, run, out, origin, rival, names)
    model.trainings[-1]["command"] = _command(study, minutes, start, from_scratch, names, plans)
    budget = Budget(study.games or math.inf, 60 * (minutes or math.inf))
    exam_games = curriculum.evaluation_games if exam_games is None else exam_games
    units, total = ("seconds", round(60 * minutes)) if minutes else ("games", study.games or 0)
    saved = -math.inf
    with (
        contextlib.closing(open_workers(study.jobs, study.scheduler)) as workers,
        ProgressBar(units) as bar,
    ):
        evaluations = len(model.trainings[-1]["exams"])
        write_file(out, model_bytes(curriculum, model))
        try:
            for model in train(run, model, budget, workers, evaluated, exam_games, taught_by):  # noqa: B020
                record = model.trainings[-1]
                (study.progress or bar)("Training", int(total * budget.spent(record)), total)
                if len(record["exams"]) > evaluations and not study.progress:
                    evaluations = len(record["exams"])
                    wins = _rate(record["exams"][-1])
                    tell(f"After {counted(record['games'], 'game')} it wins {wins}.")
                if time.monotonic() - saved > _SAVE_SECONDS:
                    write_file(out, model_bytes(curriculum, model))
                    saved = time.monotonic()
        except KeyboardInterrupt:
            raise Interrupted(f"Stopped. {out} is saved; the same command goes on.") from None
        finally:
            write_file(out, model_bytes(curriculum, model))
    if plot:
        save_figure(_curve(model.trainings[-1]), plot)
    return _findings(curriculum, model, out, evaluated)


def _checked_out(study: Study, minutes: float | None, start: str | None, scratch: bool) -> Path:
    if not study.out or not is_model_file(str(study.out)):
        raise InputError(f"--out: name the model's file, ending in {MODEL_ENDING}")
    if minutes is not None and not 0 < minutes <= MAX_MINUTES:
        raise InputError(f"--minutes: must be above 0 and at most {MAX_MINUTES:,}, not {minutes:g}")
    if start and scratch:
        raise InputError("give --from or --from-scratch, not both")
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise InputError("training needs JAX; install Trunkline again with its extra: '.[train]'")
    check_place(study.out)
    return Path(study.out).expanduser()


def _rival(study: Study, title: Title) -> str | None:
    if not study.bots:
        return None
    rival = checked_bot(title, str(study.bots), "--against")
    if plays_in_python(rival):
        raise InputError(f"--against: {rival} is too slow to learn from; name a quicker bot")
    return rival


def _model_of(curriculum: Curriculum, bot: str) -> Model:
    return read_model(curriculum, bot, bot_model_bytes(curriculum, bot))


def _first_model(
    curriculum: Curriculum,
    run: TrainingRun,
    out: Path,
    origin: str | None,
    rival: str | None,
    teachers: str | None,
) -> Model:
    setups = [
        {"players": s.players, "rules": s.rules, "options": list(s.options), "variant": s.settings}
        for s in run.setups
    ]
    about: dict[str, Any] = {"from": origin and Path(origin).name, "setups": setups}
    about |= {"against": rival and Path(rival).name, "teachers": teachers}
    lines = [line.name for s in run.setups if run.plans for line in run.title.plans(s, run.plans)]
    about["plans"] = list(dict.fromkeys(lines)) or None
    if out.exists():
        model = _model_of(curriculum, str(out))
        if any(model.trainings[-1].get(key) != value for key, value in about.items()) or (
            model.trainings[-1]["seed"] != run.seed
        ):
            cause = "holds a model from another training; choose another file for --out"
            raise InputError(f"{out}: {cause}")
        return model
    return begin_training(run, _model_of(curriculum, origin) if origin else None, **about)


def _command(
    study: Study,
    minutes: float | None,
    start: str | None,
    scratch: bool,
    teachers: str | None,
    plans: Path | None,
) -> str:
    """For the model's file, which others may get: so it names files without their folders."""
    settings = study.settings
    if isinstance(settings, dict):
        settings = [f"{key}={value}" for key, value in settings.items()]
    flags = [
        ("--variant", study.variant and Path(str(study.variant)).name),
        ("--players", study.players),
        ("--rules", study.rules),
        *(("--option", option) for option in study.options),
        *(("--set", setting) for setting in settings),
        ("--from", start and Path(start).name),
        ("--against", study.bots and Path(str(study.bots)).name),
        ("--teachers", teachers),
        ("--plans", plans and Path(plans).name),
        ("--games", study.games),
        ("--minutes", minutes and f"{minutes:g}"),
        ("--seed", str(study.seed)),
        ("--out", Path(str(study.out)).name),
    ]
    words = [str(word) for flag in flags if flag[1] for word in flag] + ["--from-scratch"] * scratch
    return shlex.join(["trunkline", "train", Path(study.game).name, *words])


def _rate(evaluation: dict[str, Any]) -> Shown:
    return Shown(share(evaluation["wins"], evaluation["played"]), percent)


def _yardstick(record: dict[str, Any]) -> str:
    return str(record.get("against") or YARDSTICK)


def _curve(record: dict[str, Any]) -> Any:
    evaluations = record["exams"]
    rates = [_rate(each).estimate.scaled(100) for each in evaluations]
    middle, low, high = np.array(rates, dtype=float).reshape(-1, 3).T
    band = charts.Band([each["games"] for each in evaluations], middle, low, high)
    label = f"Wins against {_yardstick(record)} bots, %"
    return charts.bands({"wins": band}, "Games of training", label)


def _findings(curriculum: Curriculum, model: Model, out: Path, setup: Setup) -> Findings:
    record = model.trainings[-1]
    evaluations, rivals = record["exams"], counted(setup.players - 1, f"{_yardstick(record)} bot")
    headlines = [
        f"{out} has learned from {counted(record['games'], 'game')} in "
        f"{number(record['seconds'] / 60)} minutes. Seat it with --bots {shlex.quote(str(out))}."
    ]
    if record["failed"]:
        headlines.append(f"{counted(record['failed'], 'game')} did not end, and taught nothing.")
    rows = [[each["games"], _rate(each), each["played"]] for each in evaluations]
    return Findings(
        f"Training for {curriculum.title}",
        headlines,
        sheets=[
            Sheet("strength", "Its strength as it learned", ["Games learned", "Wins", "Of"], rows)
        ],
        basis=f"Each row is from the same seeds, which it never learns from, against {rivals}. "
        "Brackets hold 95% intervals."
        if rows
        else "Its strength was not measured.",
        data={
            "model": str(out),
            "hash": digest(model_bytes(curriculum, model)),
            "games": record["games"],
            "seconds": record["seconds"],
            "strength": [
                {"games": each["games"], "played": each["played"], "win": _rate(each).estimate}
                for each in evaluations
            ],
        },
    )
