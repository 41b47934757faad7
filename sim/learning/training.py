"""Training in rounds: play some games with the present network, then fit it to what they teach."""

import functools
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from sim.experiments.batches import Scenario
from sim.experiments.workers import Task, Workers
from sim.game import Setup
from sim.learning.model_file import (
    Arrays,
    Model,
    bot_model_bytes,
    fresh_weights,
    grown,
    model_bytes,
)
from sim.learning.samples import Samples, Taught, sample_type
from sim.learning.self_play import EARLIER, LEARNER, TrainingRun, evaluate, practise

_KEPT_STATES, _KEPT_PAIRS = 120_000, 50_000  # the most recent, at up to 4 KB a state
_FEWEST_TASKS = 6  # in a round
_EARLIER_SELVES = 12
_FIRST_RATE, _ADAPTING_RATE, _LAST_RATE = 3e-3, 2e-4, 1e-4
_AVERAGED_PART = 0.02  # the network that plays averages over about this part of the samples so far
_MOST_AVERAGED = 60_000
_KEPT_PART = 0.25  # the network that is kept averages over about this part of the games so far
_EVALUATIONS = 5
_FIRST_TRUST = 30.0


@dataclass(frozen=True)
class Budget:
    """Training ends at whichever comes first."""

    games: float = math.inf
    seconds: float = math.inf

    def spent(self, record: dict[str, Any]) -> float:
        return min(1.0, max(record["games"] / self.games, record["seconds"] / self.seconds))


def begin_training(run: TrainingRun, start: Model | None, **about: Any) -> Model:
    """`start`, or a network that knows nothing, with the record of one more training."""
    curriculum, chance = run.title.curriculum, np.random.default_rng(run.seed)
    assert curriculum
    record = about | {"seed": run.seed, "games": 0, "failed": 0, "seconds": 0, "exams": []}
    if start is None:
        return Model(fresh_weights(curriculum, chance), curriculum.policy, [record])
    weights = grown(start.weights, fresh_weights(curriculum, chance))
    return Model(weights, start.policy, [*start.trainings, record])


class _ReplayBuffer:
    def __init__(self, kind: np.dtype[np.void], *shape: int) -> None:
        self.samples, self.count = np.zeros(shape, kind), 0

    def add(self, samples: Samples) -> None:
        self.samples[(self.count + np.arange(len(samples))) % len(self.samples)] = samples
        self.count += len(samples)

    def sample(self, chance: np.random.Generator, size: int) -> Samples:
        """None of them while it is empty."""
        rows = self.samples.view(np.uint8).reshape(len(self.samples), -1)  # quicker than by field
        places = chance.integers(min(self.count, len(rows)), size=size if self.count else 0)
        return rows[places].view(self.samples.dtype)


def train(
    run: TrainingRun,
    model: Model,
    budget: Budget,
    workers: Workers,
    setup: Setup,
    evaluation_games: int,
    teachers: Sequence[Model] = (),
) -> Iterator[Model]:
    """Go on with the model's last training, and give the model after each round.

    With `teachers` it learns their average judgement of its games, and not how they ended.
    The model given is an average over many rounds, since each follows the luck of its last games.
    The clock stands still during an evaluation.
    """
    curriculum, record = run.title.curriculum, dict(model.trainings[-1])
    assert curriculum
    workers.prepare([Scenario(run.title, setup, run.seed)])
    from sim.learning.fitting import COMPARISONS, STATES, Fitter  # after the fork: JAX has threads

    kind = sample_type(curriculum)
    fitter = Fitter(curriculum, model.weights, [teacher.weights for teacher in teachers])
    states, pairs = _ReplayBuffer(kind, _KEPT_STATES), _ReplayBuffer(kind, _KEPT_PAIRS, 2)
    chance = np.random.default_rng([run.seed, record["games"]])
    first_rate = _ADAPTING_RATE if len(model.trainings) > 1 else _FIRST_RATE
    earlier: list[bytes] = []
    shipped = [bot_model_bytes(curriculum, bot) for bot in curriculum.shipped]

    def play(games: range, call: Any, *given: Any) -> Iterator[Any]:
        size = curriculum.games_per_task
        parts = [games[at : at + size] for at in range(0, len(games), size)]
        return workers.in_order(Task(part, functools.partial(call, *given, part)) for part in parts)

    def present(weights: Arrays) -> Model:
        """A beginner leans on the rules of thumb, or its games would show it nothing sensible."""
        games = record["games"] + sum(each["games"] for each in model.trainings[:-1])
        leaning = _FIRST_TRUST * max(0.0, 1 - games / curriculum.apprentice_games) ** 3
        policy = {**curriculum.policy}
        policy["trust"] += leaning
        return Model(weights, policy, [*model.trainings[:-1], dict(record)])

    kept = model.weights
    while True:
        spent, data = budget.spent(record), model_bytes(curriculum, present(kept))
        results = record["exams"]
        if evaluation_games and (
            not results or spent >= min(1.0, budget.spent(results[-1]) + 1 / _EVALUATIONS)
        ):
            if not results or results[-1]["games"] < record["games"]:
                wins = sum(play(range(1, evaluation_games + 1), evaluate, run, setup, data))
                result = {key: record[key] for key in ("games", "seconds")}
                record["exams"] = [*results, result | {"played": evaluation_games, "wins": wins}]
        yield present(kept)
        if spent == 1.0:
            return
        began = time.monotonic()
        if len(earlier) <= spent * _EARLIER_SELVES:
            earlier.append(data)
        # A line of play that beats only its own kind is no gain.
        rival = Random(record["games"]).choice([*earlier[-2:], *shipped])
        models = {LEARNER: model_bytes(curriculum, present(fitter.weights)), EARLIER: rival}
        count = max(_FEWEST_TASKS, 4 * workers.capacity) * curriculum.games_per_task
        last = int(min(record["games"] + count, budget.games))
        rate = _LAST_RATE + (first_rate - _LAST_RATE) * (1 - spent) ** 1.5
        steps = curriculum.reuse / STATES  # for each sample
        for practice in play(range(record["games"] + 1, last + 1), practise, run, models):
            states.add(practice.taught.states)
            pairs.add(practice.taught.comparisons)
            record["games"] += practice.games
            record["failed"] += practice.failed
            blend = 1 / (1 + steps * min(_MOST_AVERAGED, _AVERAGED_PART * states.count))
            for _ in range(math.ceil(steps * len(practice.taught.states))):  # the workers play on
                batch = Taught(states.sample(chance, STATES), pairs.sample(chance, COMPARISONS))
                fitter.fit(batch, rate, blend)
        part = count / (count + _KEPT_PART * record["games"])
        kept = {
            name: kept[name] + part * (new - kept[name]) for name, new in fitter.weights.items()
        }
        record["seconds"] = round(record["seconds"] + time.monotonic() - began, 2)
