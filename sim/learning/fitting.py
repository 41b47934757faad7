"""Fitting the network to samples, with JAX. Only training imports this."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from sim.curriculum import Curriculum
from sim.learning.model_file import Arrays
from sim.learning.network import (
    CERTAINTY,
    LUCK,
    LUCK_PART,
    MAX_SEATS,
    STAKES,
    SUMMARIES,
    SUMMARY,
    TABLE_PART,
    WORTH,
)
from sim.learning.samples import Samples, Taught, sample_type

STATES, COMPARISONS = 192, 384  # in a batch
_WIN_WEIGHT = 0.5  # of the loss on the chances, beside that on the leads in worth
_LEVEL_WEIGHT = 0.12  # of the loss on the table's average worth, which decides few moves
_FUTURE_WEIGHT = 0.1  # of the loss on the railways' futures
_FUTURE = "future"  # the layer that foretells them, which play does without
_DECAY = 0.02
_OUTLIER = 0.6  # in score: a comparison's error counts for less beyond this


def _seat_parts(samples: Any) -> Any:
    """Each seat's part in an average over the table; 0 for an empty one."""
    players = samples["players"][:, None]
    return (jnp.arange(MAX_SEATS) < players) / players


def judgement(weights: Any, samples: Any) -> tuple[Any, Any, Any]:
    """`network.appraise` for many states: the worths, the logarithms of the chances, and each
    railway's middle layer."""
    era, moment, railways, seats, stakes = (
        samples[name].astype(jnp.float32)
        for name in ("era", "moment", "railways", "seats", "stakes")
    )
    part = _seat_parts(samples)

    def through(inputs: Any, name: str) -> Any:
        return inputs @ weights[name] + weights.get(f"{name}_bias", 0)

    wide = jax.nn.relu(through(railways, "railway") + through(era, "era")[:, None])
    middle = jax.nn.relu(through(wide, "middle"))
    summaries = through(middle, "summary")
    holdings = stakes @ summaries.reshape(len(era), -1, SUMMARY)
    together = TABLE_PART * summaries.reshape(len(era), -1, SUMMARIES, SUMMARY)[:, :, STAKES].sum(1)
    table = through(era, "table_era") + through(moment, "table_moment") + weights["table_bias"]
    table += through(together, "table_railways")
    alone = jax.nn.relu(table[:, None] + through(seats, "seat") + through(holdings, "holdings"))
    field = through((alone * part[:, :, None]).sum(1), "field")
    outputs = through(jax.nn.relu(field[:, None] + through(alone, "standing")), "output")
    worths = seats[..., 0] + holdings[..., 0] + outputs[..., WORTH]
    sharpness = jnp.exp((outputs[..., CERTAINTY] * part).sum(1, keepdims=True))
    logits = sharpness * worths + LUCK_PART * outputs[..., LUCK]
    return worths, jax.nn.log_softmax(jnp.where(part > 0, logits, -1e9)), middle


def _state_loss(weights: Any, samples: Any) -> Any:
    worths, log_wins, middle = judgement(weights, samples)
    part = _seat_parts(samples)
    errors = worths - samples["worth"]
    level = (errors * part).sum(1, keepdims=True)
    leads = (2 * optax.huber_loss(errors - level) * part).sum(1)
    wins = -(samples["win"] * jnp.where(part > 0, log_wins, 0)).sum(1)
    future = 2 * optax.huber_loss(middle @ weights[_FUTURE] - samples["future"]).mean((1, 2))
    others = _LEVEL_WEIGHT * 2 * optax.huber_loss(level[:, 0]) + _FUTURE_WEIGHT * future
    return (leads + _WIN_WEIGHT * wins + others).mean()


def _comparison_loss(weights: Any, samples: Any, policy: Any) -> Any:
    """On how much better the chooser finds one state of each pair than the other.

    That alone decides a move, and it is a tiny part of how states differ. Fitted only to single
    states, a network spends itself on the rest, and mistakes what goes with a win for its cause.
    """
    worths, log_wins, _ = judgement(weights, samples)
    part = _seat_parts(samples)
    chooser = jax.nn.one_hot(samples["seat"], MAX_SEATS)
    lead = policy["worth_weight"] * ((worths - samples["worth"]) * (chooser - part)).sum(1)
    win = policy["win_weight"] * ((jnp.exp(log_wins) - samples["win"]) * chooser).sum(1)
    errors = 2 * jnp.stack([lead, win]) + policy["trust"] * samples["advice"]
    leads, wins = 2 * optax.huber_loss(errors[:, ::2] - errors[:, 1::2], delta=_OUTLIER)
    return (leads + _WIN_WEIGHT * wins).mean()


def _loss(weights: Any, states: Any, pairs: Any, policy: Any, weight: Any) -> Any:
    compared = _comparison_loss(weights, pairs, policy) if pairs else 0.0
    return (_state_loss(weights, states) + weight * compared) / (1 + weight)


_ADAM = optax.chain(
    optax.clip_by_global_norm(2.0), optax.scale_by_adam(), optax.add_decayed_weights(_DECAY)
)


@jax.jit
def _as_taught(teachers: Any, samples: Any) -> Any:
    """Networks that learned apart err apart, so their average judges better than each."""
    worths, log_wins, _ = zip(*(judgement(each, samples) for each in teachers), strict=True)
    wins = jnp.exp(jnp.stack(log_wins))
    advice = 0 * samples["advice"]  # their judgement already allows for it
    return samples | {"worth": jnp.stack(worths).mean(0), "win": wins.mean(0), "advice": advice}


@jax.jit
def _step(weights: Any, average: Any, moments: Any, given: Any, rate: Any, blend: Any) -> Any:
    changes, moments = _ADAM.update(jax.grad(_loss)(weights, *given), moments, weights)
    weights = jax.tree.map(lambda weight, change: weight - rate * change, weights, changes)
    return weights, optax.incremental_update(weights, average, blend), moments


class Fitter:
    """The weights being fitted, and their running average, which is steadier and so plays."""

    def __init__(self, curriculum: Curriculum, weights: Arrays, teachers: list[Arrays]) -> None:
        self._teachers = jax.tree.map(jnp.asarray, teachers)
        self._aims = dict(curriculum.policy), curriculum.comparison_weight
        foretold = sample_type(curriculum)["future"].shape[1]
        future = np.zeros((len(weights["summary"]), foretold), "f")
        self._weights = self._average = jax.tree.map(jnp.asarray, weights | {_FUTURE: future})
        self._moments, self._steps = _ADAM.init(self._weights), 0

    @property
    def weights(self) -> Arrays:
        return {name: np.asarray(each) for name, each in self._average.items() if name != _FUTURE}

    def fit(self, batch: Taught, rate: float, blend: float) -> None:
        self._steps += 1
        rate *= min(1.0, self._steps / 100)  # Adam's first steps are blind
        given = *map(self._columns, batch), *self._aims
        self._weights, self._average, self._moments = _step(
            self._weights, self._average, self._moments, given, rate, blend
        )

    def _columns(self, samples: Samples) -> Any:
        if not len(flat := samples.ravel()):
            return None
        columns = {name: np.ascontiguousarray(flat[name]) for name in flat.dtype.names or ()}
        return _as_taught(self._teachers, columns) if self._teachers else columns
