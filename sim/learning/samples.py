"""What a played game teaches: for each state, what the network should have said of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

from sim.curriculum import Curriculum
from sim.learning.network import MAX_SEATS, SUMMARIES
from sim.learning.training_log import MAX_STEPS, TrainingLog

Samples = NDArray[np.void]

_HORIZONS = (0.1, 0.4)  # of a railway's future, as parts of the game's length


class Taught(NamedTuple):
    states: Samples
    comparisons: Samples  # two in each row: after the move that was played, and after another

    @classmethod
    def together(cls, parts: Sequence["Taught"]) -> "Taught":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def sample_type(curriculum: Curriculum) -> np.dtype[np.void]:
    """Only the inputs that the title uses, and in 16 bits, so that many samples fit in memory."""
    inputs, railways = curriculum.inputs, curriculum.railways
    return np.dtype(
        [
            ("era", "f2", (len(inputs.era),)),
            ("moment", "f2", (len(inputs.moment),)),
            ("railways", "f2", (railways, len(inputs.railway))),
            ("seats", "f2", (MAX_SEATS, len(inputs.seat))),
            ("stakes", "f2", (MAX_SEATS, railways * SUMMARIES)),
            ("players", "i2"),
            ("seat", "i2"),  # in a comparison, the one that chose
            ("advice", "f4"),
            ("worth", "f4", (MAX_SEATS,)),
            ("win", "f4", (MAX_SEATS,)),
            ("future", "f2", (railways, len(_HORIZONS) * len(curriculum.foretold))),
        ]
    )


def targets(values: Any, regrets: Any, result: Any, td_lambda: float) -> Any:
    """Each state's target: the next state's value, moved by `td_lambda` toward that state's own
    target, plus what exploring gave up in between. All are by step first; `regrets` has one row
    more, for the way to the `result`."""
    following = np.concatenate([values[1:], [result]])
    own = (1 - td_lambda) * following + regrets[1:]
    own[-1] += td_lambda * result
    return lfilter([1.0], [1.0, -td_lambda], own[::-1], axis=0)[::-1]


def _future(curriculum: Curriculum, railways: Any) -> Any:
    """How far each foretold input will move from where it stands, at each horizon."""
    columns = [curriculum.inputs.railway.index(name) for name in curriculum.foretold]
    now, steps = railways[:, : curriculum.railways, columns], len(railways)
    keeping = [np.exp(-1 / (part * steps)) for part in _HORIZONS]
    nothing = np.zeros((steps + 1, 1, 1))
    return np.concatenate([targets(now, nothing, now[-1], each) - now for each in keeping], axis=2)


def _shown(curriculum: Curriculum, features: Any, players: int) -> Samples:
    """Samples of these features, in the same shape, with no targets yet."""
    samples = np.zeros(features.shape, sample_type(curriculum))
    samples["players"] = players
    for name in ("era", "moment"):
        samples[name] = features[name][..., 0, : samples[name].shape[-1]]
    for name in ("railways", "seats", "stakes"):
        rows, columns = samples[name].shape[-2:]
        rows = rows if name == "railways" else players
        samples[name][..., :rows, :] = features[name][..., :rows, :columns]
    return samples


def taught_by(
    curriculum: Curriculum, log: TrainingLog, worths: Sequence[int], chance: np.random.Generator
) -> Taught:
    """From the log of a game that ended with these worths."""
    count, players = log.count, len(worths)
    if not 0 < count <= MAX_STEPS:
        return Taught(*(np.zeros(shape, sample_type(curriculum)) for shape in (0, (0, 2))))
    steps, final = log.raw["steps"][:count], np.array(worths) / curriculum.unit
    results = {"worth": final, "win": (final == final.max()) / (final == final.max()).sum()}
    is_opening = np.arange(count) < count / 10
    kept = np.flatnonzero(chance.random(count) < np.where(is_opening, *curriculum.kept))
    states = _shown(curriculum, steps["features"][kept], players)
    compared = log.raw["comparisons"][: log.compared]
    pairs = _shown(curriculum, compared["features"], players)
    pairs["seat"], pairs["advice"][:, 0] = compared["seat"][:, None], compared["advice"]
    for name, result in results.items():
        regrets = np.vstack([steps["regret"][name], log.raw["regret"][name]])[:, :players]
        values = steps["values"][name][:, :players]
        aimed = targets(values, regrets, result, curriculum.td_lambda)
        states[name][:, :players] = aimed[kept]
        # What surprised the network counts for the move that was played and against the other.
        # Whatever would have followed both cancels out, since each is played as often.
        surprise = (aimed - values)[compared["step"], None] * [[1], [-1]]
        pairs[name][..., :players] = compared["values"][name][..., :players] + surprise
    wins = np.clip(states["win"], 0, 1)
    states["win"] = wins / wins.sum(axis=1, keepdims=True)
    states["future"] = _future(curriculum, steps["features"]["railways"])[kept]
    return Taught(states, pairs)
