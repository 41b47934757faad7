"""The games that a network learns from, and those that measure it. A worker plays one task."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from sim.curriculum import Curriculum
from sim.errors import InputError
from sim.experiments.batches import Scenario
from sim.experiments.designs import draw_deals, rotated
from sim.files.documents import Document
from sim.game import Setup
from sim.learning.samples import Taught
from sim.learning.training_log import TrainingLog
from sim.simulation.driver import Driver
from sim.title import Title
from sim.trials import Deal, GameFailed, Plan, Trial

LEARNER, EARLIER, RIVAL, YARDSTICK = "learner.npz", "earlier.npz", "rival.npz", "standard"

# The parts of the games that start as `balance` and `openings` make them start.
_DEALT, _PLANNED = 0.3, 0.25
_PRACTISED = 0.8  # the part of the games with a plan, where the user gave the plans
_FIRST_STREAM = 1 << 50  # far above any study's, so that none measures on games learned from


@dataclass(frozen=True)
class TrainingRun:
    """What one training plays."""

    title: Title
    seed: int
    setups: Sequence[Setup] = ()  # none for all kinds
    against: str | None = None  # a bot in every other seat, in place of self-play
    model_files: Mapping[str, bytes] = field(default_factory=dict)  # that bot's, if it has one
    plans: Document | None = None  # to practise, in place of the usual openings


class Practice(NamedTuple):
    taught: Taught
    games: int
    failed: int  # games that a clumsy network did not bring to an end


def practise(run: TrainingRun, models: Mapping[str, bytes], games: range) -> Practice:
    """`models` holds LEARNER and EARLIER. The games are a function of their numbers."""
    title, chance = run.title, Random(f"{run.seed} {games[0]}")
    assert title.curriculum
    setup = chance.choice(run.setups) if run.setups else title.curriculum.varied_setup(chance)
    models = {**run.model_files, **models}
    simulator = Scenario(title, setup, run.seed, model_files=models).simulator()
    assert isinstance(simulator, Driver)
    plans = functools.cache(lambda: title.plans(setup, run.plans))
    dealt, planned = (0.0, _PRACTISED) if run.plans else (_DEALT, _PLANNED)
    sampler, log = np.random.default_rng(chance.getrandbits(64)), TrainingLog()
    parts, failed = [], 0
    for number in games:
        if run.against:
            trial = Trial(number, _FIRST_STREAM + number, _alone(run.against, setup, number))
        else:
            opening = chance.random()
            deal = _deal(title, setup, run.seed, number) if opening < dealt else None
            plan: Plan | None = chance.choice(plans()) if opening > 1 - planned else None
            bots = _lineup(title.curriculum, setup.players, chance)
            seat = chance.randrange(setup.players)
            trial = Trial(number, _FIRST_STREAM + number, bots, deal, plan, seat)
        try:
            parts.append(simulator.samples(trial, LEARNER, log, sampler))
        except GameFailed:
            failed += 1
            if failed > max(4, len(games) // 2) or failed == len(games):
                raise
    return Practice(Taught.together(parts), len(games), failed)


def _alone(rival: str, setup: Setup, number: int) -> tuple[str, ...]:
    return rotated((LEARNER, *[rival] * (setup.players - 1)), number)


def _lineup(curriculum: Curriculum, players: int, chance: Random) -> tuple[str, ...]:
    bots, kind = [LEARNER] * players, chance.random()
    if kind < curriculum.with_earlier_self + curriculum.with_sparring_bots:
        others = [EARLIER] if kind < curriculum.with_earlier_self else curriculum.sparring_bots
        count = max(chance.randrange(1, players), chance.randrange(1, players))
        for seat in chance.sample(range(players), count):
            bots[seat] = chance.choice(others)
    return tuple(bots)


def _deal(title: Title, setup: Setup, seed: int, number: int) -> Deal | None:
    items, cash = tuple(title.items(setup)), title.starting_cash(setup)
    try:
        return draw_deals(items, setup.players, cash, seed, _FIRST_STREAM + number)[0]
    except InputError:  # nobody can pay for this variant's items
        return None


def evaluate(run: TrainingRun, setup: Setup, model: bytes, numbers: Sequence[int]) -> float:
    """The wins of one learner, in games that it never learns from."""
    models = {**run.model_files, LEARNER: model}
    scenario = Scenario(run.title, setup, run.seed, model_files=models)
    trials = [Trial(n, n, _alone(run.against or YARDSTICK, setup, n)) for n in numbers]
    players = scenario.simulator().play(trials, details=False)["players"]
    return float(np.asarray(players["win"])[np.asarray(players["bot"]) == LEARNER].sum())
