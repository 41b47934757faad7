"""Fitting the network to lessons, with JAX. Only training imports this."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from sim.learning.lessons import Lessons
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

BATCH = 256
_WIN_WEIGHT = 0.5  # of the loss on the chances, beside that on the leads in worth
_LEVEL_WEIGHT = 0.05  # of the loss on the table's average worth, which decides no move
_DECAY = 0.02


def judgement(weights: Any, lessons: Any) -> tuple[Any, Any]:
    """`network.appraise` for many states: the worths, and the logarithms of the chances."""
    era, moment, railways, seats, stakes = (
        lessons[name].astype(jnp.float32)
        for name in ("era", "moment", "railways", "seats", "stakes")
    )
    seated = jnp.arange(MAX_SEATS) < lessons["players"][:, None]
    part = seated / lessons["players"][:, None]

    def through(inputs: Any, name: str) -> Any:
        return inputs @ weights[name][: inputs.shape[-1]] + weights.get(f"{name}_bias", 0)

    wide = jax.nn.relu(through(railways, "railway") + through(era, "era")[:, None])
    summaries = through(jax.nn.relu(through(wide, "middle")), "summary")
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
    return worths, jax.nn.log_softmax(jnp.where(seated, logits, -1e9))


def _loss(weights: Any, lessons: Any) -> Any:
    worths, log_wins = judgement(weights, lessons)
    part = (jnp.arange(MAX_SEATS) < lessons["players"][:, None]) / lessons["players"][:, None]
    errors = worths - lessons["worth"]
    level = (errors * part).sum(1, keepdims=True)
    leads = (2 * optax.huber_loss(errors - level) * part).sum(1)
    wins = -(lessons["win"] * jnp.where(part > 0, log_wins, 0)).sum(1)
    return (leads + _LEVEL_WEIGHT * 2 * optax.huber_loss(level[:, 0]) + _WIN_WEIGHT * wins).mean()


_ADAM = optax.chain(
    optax.clip_by_global_norm(2.0), optax.scale_by_adam(), optax.add_decayed_weights(_DECAY)
)


@jax.jit
def _step(weights: Any, average: Any, moments: Any, lessons: Any, rate: Any, blend: Any) -> Any:
    loss, slopes = jax.value_and_grad(_loss)(weights, lessons)
    changes, moments = _ADAM.update(slopes, moments, weights)
    weights = jax.tree.map(lambda weight, change: weight - rate * change, weights, changes)
    return weights, optax.incremental_update(weights, average, blend), moments, loss


class Fitter:
    """The weights being fitted, and their running average, which is steadier and so plays."""

    def __init__(self, weights: Arrays) -> None:
        self._weights = self._average = jax.tree.map(jnp.asarray, weights)
        self._moments, self._steps = _ADAM.init(self._weights), 0

    @property
    def weights(self) -> Arrays:
        return {name: np.asarray(array) for name, array in self._average.items()}

    def fit(self, lessons: Lessons, rate: float, blend: float) -> float:
        """One step. Returns the loss before it."""
        self._steps += 1
        rate *= min(1.0, self._steps / 100)  # Adam's first steps are blind
        columns = {name: np.ascontiguousarray(lessons[name]) for name in lessons.dtype.names or ()}
        self._weights, self._average, self._moments, loss = _step(
            self._weights, self._average, self._moments, columns, rate, blend
        )
        return float(loss)
