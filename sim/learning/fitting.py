"""Fitting the network to samples, with JAX. Only training imports this."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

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
from sim.learning.samples import Samples

BATCH = 256
_WIN_WEIGHT = 0.5  # of the loss on the chances, beside that on the leads in worth
_LEVEL_WEIGHT = 0.12  # of the loss on the table's average worth, which decides few moves
_FUTURE_WEIGHT = 0.1  # of the loss on the railways' futures
_FUTURE = "future"  # the layer that foretells them, which play does without
_DECAY = 0.02


def judgement(weights: Any, samples: Any) -> tuple[Any, Any, Any]:
    """`network.appraise` for many states: the worths, the logarithms of the chances, and each
    railway's middle layer."""
    era, moment, railways, seats, stakes = (
        samples[name].astype(jnp.float32)
        for name in ("era", "moment", "railways", "seats", "stakes")
    )
    seated = jnp.arange(MAX_SEATS) < samples["players"][:, None]
    part = seated / samples["players"][:, None]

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
    return worths, jax.nn.log_softmax(jnp.where(seated, logits, -1e9)), middle


def _loss(weights: Any, samples: Any) -> Any:
    worths, log_wins, middle = judgement(weights, samples)
    part = (jnp.arange(MAX_SEATS) < samples["players"][:, None]) / samples["players"][:, None]
    errors = worths - samples["worth"]
    level = (errors * part).sum(1, keepdims=True)
    leads = (2 * optax.huber_loss(errors - level) * part).sum(1)
    wins = -(samples["win"] * jnp.where(part > 0, log_wins, 0)).sum(1)
    future = 2 * optax.huber_loss(middle @ weights[_FUTURE] - samples["future"]).mean((1, 2))
    others = _LEVEL_WEIGHT * 2 * optax.huber_loss(level[:, 0]) + _FUTURE_WEIGHT * future
    return (leads + _WIN_WEIGHT * wins + others).mean()


_ADAM = optax.chain(
    optax.clip_by_global_norm(2.0), optax.scale_by_adam(), optax.add_decayed_weights(_DECAY)
)


@jax.jit
def _as_taught(teachers: Any, samples: Any) -> Any:
    """Networks that learned apart err apart, so their average judges better than each."""
    worths, log_wins, _ = zip(*(judgement(each, samples) for each in teachers), strict=True)
    wins = jnp.exp(jnp.stack(log_wins))
    return samples | {"worth": jnp.stack(worths).mean(0), "win": wins.mean(0)}


@jax.jit
def _step(weights: Any, average: Any, moments: Any, samples: Any, rate: Any, blend: Any) -> Any:
    loss, slopes = jax.value_and_grad(_loss)(weights, samples)
    changes, moments = _ADAM.update(slopes, moments, weights)
    weights = jax.tree.map(lambda weight, change: weight - rate * change, weights, changes)
    return weights, optax.incremental_update(weights, average, blend), moments, loss


class Fitter:
    """The weights being fitted, and their running average, which is steadier and so plays."""

    def __init__(self, weights: Arrays, kind: np.dtype[np.void], teachers: list[Arrays]) -> None:
        self._teachers = jax.tree.map(jnp.asarray, teachers)
        future = np.zeros((len(weights["summary"]), kind["future"].shape[1]), "f")
        self._weights = self._average = jax.tree.map(jnp.asarray, weights | {_FUTURE: future})
        self._moments, self._steps = _ADAM.init(self._weights), 0

    @property
    def weights(self) -> Arrays:
        return {name: np.asarray(each) for name, each in self._average.items() if name != _FUTURE}

    def fit(self, samples: Samples, rate: float, blend: float) -> float:
        """One step. Returns the loss before it."""
        self._steps += 1
        rate *= min(1.0, self._steps / 100)  # Adam's first steps are blind
        columns = {name: np.ascontiguousarray(samples[name]) for name in samples.dtype.names or ()}
        columns = _as_taught(self._teachers, columns) if self._teachers else columns
        self._weights, self._average, self._moments, loss = _step(
            self._weights, self._average, self._moments, columns, rate, blend
        )
        return float(loss)
