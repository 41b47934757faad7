"""The bots by name, and the weights of each."""

import json
from collections.abc import Mapping
from importlib import resources

from sim.experiments.user_bots import SEARCH

WEIGHTS: dict[str, dict[str, float]] = json.loads(
    resources.files(__package__).joinpath("weights.json").read_text(encoding="utf-8")
)
BOTS = ("random", "greedy", *WEIGHTS, SEARCH)


def weights_of(bot: str) -> Mapping[str, float]:
    """Any other style lists the weights in which it differs, as multiples of `standard`'s."""
    factors = WEIGHTS.get(bot, {}) if bot != "standard" else {}
    return {name: value * factors.get(name, 1) for name, value in WEIGHTS["standard"].items()}
