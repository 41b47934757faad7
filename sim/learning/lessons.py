"""What a played game teaches: for each state, what the network should have said of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

from sim.learning.curriculum import Curriculum
from sim.learning.judging import MAX_STEPS, Judge
from sim.learning.network import MAX_SEATS, SUMMARIES, NetworkView

Lessons = NDArray[np.void]


def lesson_type(curriculum: Curriculum) -> np.dtype[np.void]:
    """Only the inputs that the title uses, and in 16 bits, so that many lessons fit in memory."""
    return np.dtype(
        [
            ("era", "f2", NetworkView.dtype["era"].shape[1]),
            ("moment", "f2", NetworkView.dtype["moment"].shape[1]),
            ("railways", "f2", (curriculum.railways, curriculum.railway_inputs)),
            ("seats", "f2", (MAX_SEATS, curriculum.seat_inputs)),
            ("stakes", "f2", (MAX_SEATS, curriculum.railways * SUMMARIES)),
            ("players", "i2"),
            ("worth", "f4", MAX_SEATS),
            ("win", "f4", MAX_SEATS),
        ]
    )


def targets(values: Any, regrets: Any, result: Any, memory: float) -> Any:
    """Each state's target: the next state's value, moved by `memory` toward that state's own
    target, plus what exploring gave up in between. All are by step and seat; `regrets` has one
    row more, for the way to the `result`."""
    following = np.vstack([values[1:], result])
    own = (1 - memory) * following + regrets[1:]
    own[-1] += memory * result
    return lfilter([1.0], [1.0, -memory], own[::-1], axis=0)[::-1]


def lessons_of(
    curriculum: Curriculum, judge: Judge, worths: Sequence[int], chance: np.random.Generator
) -> Lessons:
    """From the judge's notes on the game just played, which ended with these worths."""
    count, players = judge.step_count, len(worths)
    if not 0 < count <= MAX_STEPS:
        return np.zeros(0, lesson_type(curriculum))
    steps, final = judge.raw["steps"][:count], np.array(worths) / curriculum.unit
    results = {"worth": final, "win": (final == final.max()) / (final == final.max()).sum()}
    is_opening = np.arange(count) < count / 10
    kept = np.flatnonzero(chance.random(count) < np.where(is_opening, *curriculum.kept))
    lessons = np.zeros(len(kept), lesson_type(curriculum))
    for name, result in results.items():
        regrets = np.vstack([steps["regret"][name], judge.raw["regret"][name]])[:, :players]
        values = steps["values"][name][:, :players]
        lessons[name][:, :players] = targets(values, regrets, result, curriculum.memory)[kept]
    wins = np.clip(lessons["win"], 0, 1)
    lessons["win"], lessons["players"] = wins / wins.sum(axis=1, keepdims=True), players
    views = steps["inputs"]
    lessons["era"], lessons["moment"] = views["era"][kept, 0], views["moment"][kept, 0]
    for name in ("railways", "seats", "stakes"):
        rows, columns = lessons[name].shape[1:]
        rows = rows if name == "railways" else players
        lessons[name][:, :rows] = views[name][kept, :rows, :columns]
    return lessons
