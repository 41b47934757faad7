"""How `expert` is trained, and the rule sets, options and variants that it is trained on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from sim.curriculum import Curriculum, shipped_models
from sim.game import Setup
from sim.game1870.bots.expert.inputs import INPUTS, UNIT
from sim.game1870.components import (
    CORPORATION_COUNT,
    CORPORATIONS,
    DATA,
    OPTIONS,
    PRIVATES,
    RULE_SETS,
    TRAINS,
)
from sim.game1870.settings import NEW, OFFBOARD_VALUES, POWERS, setting_faults, usual_settings
from sim.settings import NEVER, NO_CHOICE

_PLAYERS = (2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 6, 7, 7)
_WITH_OPTIONS = 0.2
_FACTORS = (0.5, 0.75, 1.25, 1.5, 2, 3)
_SMALL_FACTORS = (0.75, 0.9, 1.1, 1.3)


def varied_setup(chance: Random) -> Setup:
    options: list[str] = []
    if chance.random() < _WITH_OPTIONS:
        options = chance.sample([*OPTIONS, "diesels", "diesels"], chance.randint(1, 3))
    rules = chance.choice([RULE_SETS[0], *RULE_SETS])
    setup = Setup("1870", chance.choice(_PLAYERS), rules, tuple(sorted(set(options))))
    usual, changes = usual_settings(setup), dict[str, Any]()
    for changed, part in (
        (_changed_privates, 0.2),
        (_stronger_powers, 0.1),
        (_changed_game, 0.08),
        (_rich_offboard, 0.15),
        (_changed_charters, 0.08),
    ):
        if chance.random() < part:
            changes |= changed(chance, usual)
    setup = replace(setup, settings=changes)
    return varied_setup(chance) if setting_faults(setup) else setup


def _scaled(
    chance: Random, usual: Mapping[str, Any], keys: Iterable[str], by: Any
) -> dict[str, Any]:
    return {key: max(1, round(usual[key] * chance.choice(by))) for key in keys}


def _changed_privates(chance: Random, usual: Mapping[str, Any]) -> dict[str, Any]:
    printed = [name for name in PRIVATES if name != NEW]
    keys = [f"privates.{name}.{key}" for name in printed for key in ("price", "revenue")]
    keys += ["privates.SCC.bonus", "privates.GSC.bonus", "privates.MRBC.discount"]
    changes = _scaled(chance, usual, chance.sample(keys, chance.randint(1, 6)), _FACTORS)
    name = chance.choice(printed)
    bolder: list[dict[str, Any]] = [
        {f"privates.{name}.revenue": chance.randrange(0, 55, 5)},
        {f"privates.{name}.removed": True},
        {f"privates.{name}.share": chance.choice(CORPORATIONS)},
        {f"privates.{name}.resale_high": chance.choice((100, 150, 300))},
        {"privates.resale_high": chance.choice((100, 150, 300))},
        {"privates.closes_with": chance.choice(("4", "6"))},
        {
            f"privates.{NEW}.price": chance.randrange(30, 150, 10),
            f"privates.{NEW}.revenue": chance.randrange(5, 30, 5),
            f"privates.{NEW}.power": chance.choice([*POWERS, NO_CHOICE]),
        },
    ]
    return changes | chance.choice([*bolder, {}, {}, {}, {}])


def _stronger_powers(chance: Random, usual: Mapping[str, Any]) -> dict[str, Any]:
    keys = ["privates.GSC.bonus"] + ["privates.SCC.bonus"] * chance.randrange(2)
    return _scaled(chance, usual, keys, (2, 3, 3, 4))


def _rich_offboard(chance: Random, usual: Mapping[str, Any]) -> dict[str, Any]:
    name = chance.choice([name for name, land in DATA["hexes"].items() if "revenue" in land])
    keys, more = [f"hexes.{name}.{key}" for key in OFFBOARD_VALUES], chance.randrange(20, 90, 10)
    return {key: usual[key] + more + chance.choice((0, 10)) for key in keys}


def _changed_charters(chance: Random, usual: Mapping[str, Any]) -> dict[str, Any]:
    cities = [name for name, land in DATA["hexes"].items() if land.get("kind") == "city"]
    values: dict[str, Any] = {"home": cities, "destination": cities}
    values |= {"stations": range(1, 7), "float": range(20, 70, 10)}
    fields = chance.choices(list(values), k=chance.randint(1, 4))
    return {
        f"corporations.{chance.choice(CORPORATIONS)}.{k}": chance.choice(values[k]) for k in fields
    }


def _changed_game(chance: Random, usual: Mapping[str, Any]) -> dict[str, Any]:
    keys = ["bank", "starting_cash", "certificates.limit"] * 2
    keys += [f"trains.{name}.{key}" for name in TRAINS[:6] for key in ("price", "count")]
    on_map = [key for key in usual if key.startswith(("hexes.", "tiles.")) and usual[key]]
    changes = _scaled(chance, usual, chance.sample(keys, chance.randint(1, 3)), _SMALL_FACTORS)
    changes |= _scaled(chance, usual, chance.sample(on_map, chance.choice((0, 12))), _FACTORS[:-1])
    train = chance.randrange(3)
    rusting = {f"trains.{TRAINS[train]}.rusts_with": TRAINS[train + chance.choice((2, 3))]}
    return changes | chance.choice([rusting, {}, {}, {}])


def unfamiliar_keys(setup: Setup) -> list[str]:
    """The privates, the charters and the map were varied widely, and the rest only a little."""
    usual, found = usual_settings(replace(setup, settings={})), []
    for key, value in setup.settings.items():
        group, field = key.partition(".")[0], key.rpartition(".")[2]
        if field in ("presidency", "closes_with", "rusts_with"):
            is_familiar = value not in (NEVER, True, False)
        elif type(value) is not int or group in ("hexes", "tiles", "corporations"):
            is_familiar = True
        elif group == "privates":
            most = {"revenue": 50, "price": 150 * (NEW in key)}.get(field, 0)
            is_familiar = value <= max(_FACTORS[-1] * usual[key], most)
        else:
            low, high = (round(usual[key] * _SMALL_FACTORS[end]) for end in (0, -1))
            is_familiar = low <= value <= high
        found += [key] * (not is_familiar)
    return found


CURRICULUM = Curriculum(
    title="1870",
    shipped=shipped_models(Path(__file__).parent),
    sparring_bots=("standard", "standard", "builder", "investor", "train-rusher"),
    with_earlier_self=0.45,
    with_sparring_bots=0.03,
    inputs=INPUTS,
    railways=CORPORATION_COUNT,
    widths=(96, 32),
    foretold=("map.revenue", "map.connected", "stock.price"),
    unit=UNIT,
    policy={"win_weight": 1.5, "worth_weight": 0.5, "tolerance": 0.003, "trust": 0.5},
    varied_setup=varied_setup,
    unfamiliar_keys=unfamiliar_keys,
    pace=10,
    games_per_task=5,
    td_lambda=0.96,
    kept=(0.5, 0.18),
    reuse=2.0,
    exploration_rate=0.01,
    tolerance=0.012,
    comparison_weight=10.0,
    apprentice_games=2000,
    evaluation_games=200,
)
