"""How `expert` is trained, and the variants that it is trained on."""

from pathlib import Path
from random import Random
from typing import Any

from sim.chicago_express.bots.expert.inputs import INPUTS, UNIT
from sim.chicago_express.components import (
    COMPANIES,
    COMPANY_COUNT,
    DIALS,
    NAME,
    OPENING_SHARES,
)
from sim.chicago_express.variants import setting_faults, standard_settings
from sim.curriculum import Curriculum, shipped_models
from sim.game import Setup

_PLAYERS = (2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 6)
_VARIED = 0.3  # of the setups
_STEPS = {"starting_cash": 60, "houses": 8, "forest_grant": 2, "hexes.A2.income": 5}
_STEPS |= {f"dials.{dial}": 1 for dial in DIALS}
_STEPS |= {f"companies.{name}.shares": 1 for name in COMPANIES}
_STEPS |= {f"companies.{name}.locomotives": 4 for name in COMPANIES}
_STEPS |= {f"companies.{name}.income": 4 for name in COMPANIES[:OPENING_SHARES]}
_STEPS |= {f"companies.{name}.minimum_bid": 4 for name in COMPANIES[:OPENING_SHARES]}


def varied_setup(chance: Random) -> Setup:
    standard, players = standard_settings(), chance.choice(_PLAYERS)
    settings: dict[str, Any] = {}
    if chance.random() < _VARIED:
        for key in chance.sample(sorted(_STEPS), chance.randint(1, 6)):
            settings[key] = standard[key] + chance.choice((-1, 1)) * chance.randint(1, _STEPS[key])
        on_map = [key for key in standard if key.startswith("hexes.") and not key.endswith("kind")]
        for key in chance.sample(on_map, chance.choice((0, 0, 20))):
            settings[key] = max(0, standard[key] + chance.choice((-1, 1, 2)))
    setup = Setup(NAME, players, "standard", (), settings)
    return varied_setup(chance) if setting_faults(setup) else setup


def unfamiliar_keys(setup: Setup) -> list[str]:
    """It reads a hex's figures like any other's, so only large changes of those count."""
    standard = standard_settings()
    return [
        key
        for key, value in setup.settings.items()
        if isinstance(value, int)
        and not key.startswith("search.")
        and abs(value - standard[key]) > _STEPS.get(key, 4)
    ]


CURRICULUM = Curriculum(
    title=NAME,
    shipped=shipped_models(Path(__file__).parent),
    sparring_bots=("standard", "standard", "builder", "investor"),
    with_earlier_self=0.04,
    with_sparring_bots=0.2,
    inputs=INPUTS,
    railways=COMPANY_COUNT,
    widths=(128, 32),
    foretold=("dividend", "in_chicago", "unsold"),
    unit=UNIT,
    policy={"win_weight": 2.5, "worth_weight": 0.15, "tolerance": 0.02, "trust": 0.0},
    varied_setup=varied_setup,
    unfamiliar_keys=unfamiliar_keys,
    pace=100,
    games_per_task=100,
    td_lambda=0.7,
    kept=(0.7, 1.0),
    reuse=2.0,
    exploration_rate=0.05,
    tolerance=0.008,
    comparison_weight=0.0,  # it logs none, since they won no more games
    apprentice_games=1,
    evaluation_games=1000,
)
