"""The `--set` keys of 1870: their usual values, which values are valid, and which do nothing."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.game import Setup
from sim.game1870.components import CORPORATIONS, DATA, HEXES, MOST_STATIONS, PRIVATES, TRAINS
from sim.game1870.notation.names import hex_label, hex_number
from sim.settings import NEVER, NO_CHOICE, chosen, idle_starting_cash, range_faults

MAX_MONEY, MAX_BONUS, MAX_TRAINS, MAX_TILES, MAX_PERCENT = 100_000, 1_000, 20, 99, 1_000
FEWEST_CERTIFICATES, MOST_CERTIFICATES = 4, 99
NEW = "NEW"  # the private that a price brings into the game
POWERS = {"bridge": "MRBC", "cattle": "SCC", "port": "GSC"}
CERTIFICATE_KEYS = [f"certificates.{k}" for k in ("limit", "after_closing", "after_second_closing")]
OFFBOARD_VALUES = ("first_value", "second_value", "third_value")
_TERMS = tuple(DATA["private_terms"])  # set for all privates, or for one
_POWER_VALUES = ("discount", "bonus", "open_bonus")
_DEAREST_PRESIDENCY = 200
_PRESIDENTS_PERCENT = 20
_RANGES = (
    dict.fromkeys(("bank", "starting_cash", "price"), (1, MAX_MONEY))
    | dict.fromkeys(("revenue", "discount", "bonus", "open_bonus", "cost"), (0, MAX_BONUS))
    | dict.fromkeys(OFFBOARD_VALUES, (0, MAX_BONUS))
    | dict.fromkeys(("resale_low", "resale_high"), (1, MAX_PERCENT))
    | dict.fromkeys(CERTIFICATE_KEYS, (FEWEST_CERTIFICATES, MOST_CERTIFICATES))
    | {"trains.count": (1, MAX_TRAINS), "tiles.count": (0, MAX_TILES)}
    | {"stations": (1, MOST_STATIONS), "float": (_PRESIDENTS_PERCENT, DATA["float_percent"])}
)


@functools.cache
def standard_settings() -> Mapping[str, Any]:
    """Every key, with its value for four players and no options."""
    settings = {key: DATA[key] for key in ("bank", "starting_cash")}
    settings |= _certificate_limits(Setup("1870", 4, "printed"))
    settings |= {f"privates.{key}": value for key, value in DATA["private_terms"].items()}
    for name, private in DATA["privates"].items():
        values = {"share": NO_CHOICE, "presidency": False} | DATA["private_terms"]
        values |= {"power": NO_CHOICE} if name == NEW else {"removed": False}
        settings |= {f"privates.{name}.{k}": v for k, v in (private | values | private).items()}
        del settings[f"privates.{name}.name"]
    for name, charter in DATA["corporations"].items():
        settings[f"corporations.{name}.home"] = charter["home"]
        settings[f"corporations.{name}.destination"] = charter["destination"]
        settings[f"corporations.{name}.stations"] = len(charter["station_costs"])
    settings |= _float_percents(settings)
    phases = list(DATA["phases"])
    for name, train in DATA["trains"].items():
        settings[f"trains.{name}.price"] = train["price"]
        if "count" in train:
            rusts_with = TRAINS[phases.index(train["rusts_in"])] if "rusts_in" in train else NEVER
            settings[f"trains.{name}.count"] = train["count"]
            settings[f"trains.{name}.rusts_with"] = rusts_with
    settings |= {f"tiles.{name}.count": tile["count"] for name, tile in DATA["tiles"].items()}
    for name, land in DATA["hexes"].items():
        if "revenue" in land:
            keys = (f"hexes.{name}.{key}" for key in OFFBOARD_VALUES)
            settings |= zip(keys, land["revenue"], strict=True)
        else:
            settings[f"hexes.{name}.cost"] = land.get("cost", 0)
    return settings


def usual_settings(setup: Setup) -> dict[str, Any]:
    """Each key's value unless it is set, given the players, the options and the other settings."""
    usual = {**standard_settings(), **_certificate_limits(setup)}
    for term in _TERMS:
        if (value := setup.settings.get(f"privates.{term}")) is not None:
            usual |= {f"privates.{name}.{term}": value for name in PRIVATES}
    usual |= _float_percents(usual | dict(setup.settings))
    if "diesels" in setup.options:
        usual |= {"trains.4.rusts_with": "D", "trains.5.rusts_with": NEVER}
    if {"original_tiles", "original_rules"} & set(setup.options):
        for name, tile in DATA["tiles"].items():
            usual[f"tiles.{name}.count"] = tile.get("original_count", tile["count"])
    return usual


def _float_percents(values: Mapping[str, Any]) -> dict[str, int]:
    """A corporation whose president's share comes with a private floats with that alone."""
    percents = dict.fromkeys(CORPORATIONS, DATA["float_percent"])
    for name in PRIVATES:
        if is_in_game(values, name) and is_presidency(values, name):
            percents[values[f"privates.{name}.share"]] = _PRESIDENTS_PERCENT
    return {f"corporations.{name}.float": percent for name, percent in percents.items()}


def _certificate_limits(setup: Setup) -> dict[str, int]:
    """A closing lowers a changed limit by as much as it lowers the printed one."""
    printed = [row[setup.players - 2] for row in DATA["certificate_limits"]]
    if "original_rules" not in setup.options:
        printed[2] = printed[1]
    limits, change = {}, 0
    for key, limit in zip(CERTIFICATE_KEYS, printed, strict=True):
        limits[key] = max(FEWEST_CERTIFICATES, limit + change)
        change = setup.settings.get(key, limits[key]) - limit
    return limits


def setting_values(setup: Setup) -> dict[str, Any]:
    return usual_settings(setup) | dict(setup.settings)


def setting_choices(key: str) -> Sequence[str]:
    match key.rpartition(".")[2]:
        case "share":
            return [*CORPORATIONS, NO_CHOICE]
        case "power":
            return [*POWERS, NO_CHOICE]
        case "home" | "destination":
            return [name for name, land in DATA["hexes"].items() if _is_city(land)]
    return [*TRAINS[1:], NEVER]


def setting_spelled(key: str, word: str) -> str:
    """A hex may also go by its city's name."""
    if key.endswith((".home", ".destination")):
        return HEXES[hex_number(word)]
    return chosen(word, setting_choices(key))


def _is_city(land: Mapping[str, Any]) -> bool:
    return land.get("kind") in ("city", "offboard")


def is_in_game(values: Mapping[str, Any], private: str) -> bool:
    if private == NEW:
        return bool(values[f"privates.{NEW}.price"])
    return not values[f"privates.{private}.removed"]


def is_presidency(values: Mapping[str, Any], private: str) -> bool:
    has_share = values[f"privates.{private}.share"] != NO_CHOICE
    return bool(has_share and values[f"privates.{private}.presidency"])


def power_of(values: Mapping[str, Any], private: str) -> str:
    if private == NEW:
        return str(values[f"privates.{NEW}.power"])
    return next((power for power, name in POWERS.items() if name == private), NO_CHOICE)


def resale_range(values: Mapping[str, Any], private: str) -> tuple[int, int]:
    """In dollars, rounded inward."""
    price, low, high = (values[f"privates.{private}.{k}"] for k in ("price", *_TERMS[:2]))
    return max(1, -(-price * low // 100)), price * high // 100


def absent_trains(setup: Setup) -> Sequence[str]:
    return ("8", "10", "12") if "diesels" in setup.options else ("D",)


def setting_faults(setup: Setup) -> list[str]:
    if faults := range_faults(setup.settings, _RANGES):
        return faults
    values = setting_values(setup)
    privates = [name for name in PRIVATES if is_in_game(values, name)]
    return [
        *_cash_faults(setup, values, privates),
        *_train_faults(setup),
        *_private_faults(values, privates),
        *_charter_faults(setup, values),
    ]


def _cash_faults(setup: Setup, values: Mapping[str, Any], privates: list[str]) -> Iterator[str]:
    cash = values["starting_cash"] // setup.players
    needed = max([_DEAREST_PRESIDENCY, *(values[f"privates.{name}.price"] for name in privates)])
    if values["starting_cash"] >= values["bank"]:
        yield "starting_cash: the players' cash comes out of the bank, so must be less"
    elif cash < needed:
        yield (
            f"starting_cash: each of {setup.players} players would have ${cash}, but needs "
            f"${needed} to buy any private or president's share"
        )


def _train_faults(setup: Setup) -> Iterator[str]:
    for key, train in setup.settings.items():
        if not key.endswith(("rusts_with", "closes_with")) or train == NEVER:
            continue
        owner = key.split(".")[1]
        if train in absent_trains(setup):
            yield f"{key}: {_absence(train)}"
        elif key.startswith("trains.") and TRAINS.index(train) <= TRAINS.index(owner):
            yield f"{key}: must be a later train than the {owner}, or {NEVER}"


def _absence(train: str) -> str:
    if train == "D":
        return "there is no D-train without the option diesels"
    return f"there is no {train}-train with the option diesels"


def _private_faults(values: Mapping[str, Any], privates: list[str]) -> Iterator[str]:
    bringers: dict[tuple[str, bool], str] = {}
    for name in privates:
        low, high = resale_range(values, name)
        if low > high and not is_presidency(values, name):
            yield f"privates.{name}: its resale range, ${low} to ${high}, holds no price"
        share = values[f"privates.{name}.share"], is_presidency(values, name)
        if share[0] != NO_CHOICE and (other := bringers.setdefault(share, name)) != name:
            which = "the president's share" if share[1] else "a share"
            yield f"privates: {other} and {name} both bring {which} of the {share[0]}; only one may"


def _charter_faults(setup: Setup, values: Mapping[str, Any]) -> Iterator[str]:
    homes = {name: values[f"corporations.{name}.home"] for name in CORPORATIONS}
    for key, value in setup.settings.items():
        if not key.startswith("corporations."):
            continue
        _, name, field = key.split(".")
        if field == "float" and value % 10:
            yield f"{key}: shares are 10% each, so must be 20, 30, 40, 50 or 60, not {value}"
        elif field in ("home", "destination"):
            land, place = DATA["hexes"][value], hex_label(HEXES.index(value))
            others = [other for other, home in homes.items() if home == value and other != name]
            if not _is_city(land):
                yield f"{key}: {place} is no city"
            elif homes[name] == values[f"corporations.{name}.destination"]:
                yield f"{key}: {place} cannot be both the {name}'s home and its destination"
            elif field == "home" and land.get("slots") == 0:
                yield f"{key}: {place} is an off-board area with no slot for a station"
            elif field == "home" and others:
                yield f"{key}: {place} has no slot left, since it is the {others[0]}'s home"


def idle_settings(setup: Setup) -> dict[str, str]:
    values = setting_values(setup)
    causes = idle_starting_cash(setup, DATA["starting_cash"])
    for key in setup.settings:
        group, *rest = key.split(".")
        if group == "trains" and rest[0] in absent_trains(setup):
            causes[key] = _absence(rest[0])
        elif group == "privates":
            rest_of_them = {other: v for other, v in setup.settings.items() if other != key}
            without = setting_values(replace(setup, settings=rest_of_them))
            if cause := _why_idle_for_privates(values, without, *rest):
                causes[key] = cause
    return causes


def _why_idle_for_privates(
    values: Mapping[str, Any], without: Mapping[str, Any], *path: str
) -> str | None:
    """`without` holds the values as they would be if this key were not set."""
    field = path[-1]
    if len(path) == 1:
        idle = all(_why_idle(values, without, name, field) for name in PRIVATES)
        return "no private in this game is changed by it" if idle else None
    cause = _why_idle(values, without, path[0], field)
    if field in _POWER_VALUES and power_of(values, NEW) == power_of(values, path[0]):
        return cause if _why_idle(values, without, NEW, field) else None
    return cause


def _why_idle(
    values: Mapping[str, Any], without: Mapping[str, Any], name: str, field: str
) -> str | None:
    key, is_resale = f"privates.{name}.{field}", field.startswith("resale")
    if field == "removed":
        return None
    if not is_in_game(values, name):
        return f"{name} is in the game only with a price" if name == NEW else f"{name} is removed"
    if field == "presidency" and values[f"privates.{name}.share"] == NO_CHOICE:
        return f"{name} brings no share"
    if field in ("price", "share", "presidency"):
        return None
    if is_presidency(values, name):
        return f"{name} is a president's share, and closes as soon as it is bought"
    if is_resale or field == "power" or field in _POWER_VALUES:
        if values[f"privates.{name}.closes_with"] == "3" and power_of(values, name) != "bridge":
            return f"{name} closes with the first 3-train, before a corporation can buy it"
    if is_resale and resale_range(values, name) == resale_range(without, name):
        return "{} still sells for ${} to ${}".format(name, *resale_range(values, name))
    if field == "closes_with" and values[key] == without[key]:
        return f"{name} has a value of its own"
    return None
