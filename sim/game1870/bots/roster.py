"""The bots by name, and the weights of each."""

import json
from collections.abc import Mapping
from importlib import resources

from sim.experiments.user_bots import SEARCH

WEIGHTS: dict[str, dict[str, float]] = json.loads(
    resources.files(__package__).joinpath("weights.json").read_text(encoding="utf-8")
)
BUILT_IN = ("random", "greedy", *WEIGHTS)  # the first three as deciding.py numbers its methods
BOTS = (*BUILT_IN, SEARCH)
# What `greedy` leaves out of the reasoning that it shares with `standard`.
_SHORT_SIGHT = {"destination": 0, "expansion": 0.3, "blocking": 0, "foresight": 0.01, "horizon": 3}


def weights_of(bot: str) -> Mapping[str, float]:
    """Any other style lists the weights in which it differs, as multiples of `standard`'s."""
    if bot == "greedy":
        return WEIGHTS["standard"] | _SHORT_SIGHT
    factors = WEIGHTS.get(bot, {}) if bot != "standard" else {}
    return {name: value * factors.get(name, 1) for name, value in WEIGHTS["standard"].items()}
