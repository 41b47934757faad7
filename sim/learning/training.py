"""Training in rounds: play some games with the present network, then fit it to what they teach."""

import functools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from sim.experiments.batches import Scenario
from sim.experiments.workers import Task, Workers
from sim.game import Setup
from sim.learning.lessons import Lessons, lesson_type
from sim.learning.model_file import Model, fresh_weights, model_bytes
from sim.learning.self_play import EARLIER, LEARNER, Course, examine, practise

_REMEMBERED = 200_000  # lessons: the most recent ones, of up to 2.6 KB each
_FEWEST_TASKS = 6  # in a round
_EARLIER_SELVES = 12
_FIRST_RATE, _ADAPTING_RATE, _LAST_RATE = 3e-3, 6e-4, 1e-4
_AVERAGED_PART = 0.02  # the network that plays averages over about this part of the lessons so far
_MOST_AVERAGED = 60_000
_EXAMS = 5
_FIRST_TRUST = 30.0


@dataclass(frozen=True)
class Budget:
    """Training ends at whichever comes first."""

    games: float = math.inf
    seconds: float = math.inf

    def spent(self, record: dict[str, Any]) -> float:
        return min(1.0, max(record["games"] / self.games, record["seconds"] / self.seconds))


def begin_training(course: Course, start: Model | None, **about: Any) -> Model:
    """`start`, or a network that knows nothing, with the record of one more training."""
    assert course.title.curriculum
    record = about | {"seed": course.seed, "games": 0, "failed": 0, "seconds": 0, "exams": []}
    if start is None:
        weights = fresh_weights(np.random.default_rng(course.seed))
        return Model(weights, course.title.curriculum.temperament, [record])
    return replace(start, trainings=[*start.trainings, record])


class _Memory:
    def __init__(self, kind: np.dtype[np.void]) -> None:
        self.lessons, self.count = np.zeros(_REMEMBERED, kind), 0

    def add(self, lessons: Lessons) -> None:
        self.lessons[(self.count + np.arange(len(lessons))) % _REMEMBERED] = lessons
        self.count += len(lessons)

    def sample(self, chance: np.random.Generator, size: int) -> Lessons:
        rows = self.lessons.view(np.uint8).reshape(_REMEMBERED, -1)  # far quicker than by field
        chosen = rows[chance.integers(min(self.count, _REMEMBERED), size=size)]
        return chosen.view(self.lessons.dtype)[:, 0]


def train(
    course: Course,
    model: Model,
    budget: Budget,
    workers: Workers,
    exam: Setup,
    exam_games: int,
) -> Iterator[Model]:
    """Go on with the model's last training, and give the model after each round.

    The clock stands still while an exam is played.
    """
    curriculum, record = course.title.curriculum, dict(model.trainings[-1])
    assert curriculum
    workers.prepare([Scenario(course.title, exam, course.seed)])
    from sim.learning.fitting import BATCH, Fitter  # after the workers are forked: JAX has threads

    fitter, memory = Fitter(model.weights), _Memory(lesson_type(curriculum))
    chance = np.random.default_rng([course.seed, record["games"]])
    first_rate = _ADAPTING_RATE if len(model.trainings) > 1 else _FIRST_RATE
    earlier: list[bytes] = []

    def tasks(call: Callable[[range], Callable[[], Any]], games: range) -> list[Task]:
        size = curriculum.games_per_task
        return [
            Task(part := games[at : at + size], call(part)) for at in range(0, len(games), size)
        ]

    def present() -> Model:
        """A beginner leans on the rules of thumb, or its games would show it nothing sensible."""
        games = record["games"] + sum(each["games"] for each in model.trainings[:-1])
        leaning = _FIRST_TRUST * max(0.0, 1 - games / curriculum.apprentice_games) ** 3
        temperament = {**curriculum.temperament}
        temperament["trust"] += leaning
        return Model(fitter.weights, temperament, [*model.trainings[:-1], dict(record)])

    while True:
        spent, data = budget.spent(record), model_bytes(curriculum, present())
        exams = record["exams"]
        if exam_games and (not exams or spent >= min(1.0, budget.spent(exams[-1]) + 1 / _EXAMS)):
            if not exams or exams[-1]["games"] < record["games"]:
                sitting = functools.partial(functools.partial, examine, course, exam, data)
                wins = sum(workers.in_order(tasks(sitting, range(1, exam_games + 1))))
                result = {key: record[key] for key in ("games", "seconds")}
                record["exams"] = [*exams, result | {"played": exam_games, "wins": wins}]
        yield present()
        if spent == 1.0:
            return
        began, known = time.monotonic(), memory.count
        if len(earlier) <= spent * _EARLIER_SELVES:
            earlier.append(data)
        models = {LEARNER: data, EARLIER: Random(record["games"]).choice(earlier[-4:])}
        count = max(_FEWEST_TASKS, 2 * workers.capacity) * curriculum.games_per_task
        games = range(record["games"] + 1, record["games"] + count + 1)
        practising = _practising(course, models)
        for practice in workers.in_order(tasks(practising, games)):
            memory.add(practice.lessons)
            record["games"] += practice.games
            record["failed"] += practice.failed
        rate = _LAST_RATE + (first_rate - _LAST_RATE) * (1 - spent) ** 1.5
        steps = curriculum.reuse / BATCH  # for each lesson
        for _ in range(math.ceil(steps * (memory.count - known))):
            blend = 1 / (1 + steps * min(_MOST_AVERAGED, _AVERAGED_PART * memory.count))
            fitter.fit(memory.sample(chance, BATCH), rate, blend)
        record["seconds"] = round(record["seconds"] + time.monotonic() - began, 2)


def _practising(course: Course, models: dict[str, bytes]) -> Callable[[range], Callable[[], Any]]:
    return lambda games: functools.partial(practise, course, models, games[0])
