"""The distance to a connection run, as JSON and in sentences."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.game1870.best_build.connection import ConnectionPlan
from sim.game1870.best_build.distance import Distance
from sim.game1870.best_build.turn import BuildingTurn
from sim.game1870.components import COLORS, HEXES, NONE, TRAINS
from sim.game1870.moves import Move
from sim.game1870.notation.actions import spell
from sim.game1870.notation.names import hex_label

Told = Callable[[Sequence[Move]], str]


def lay_text(lay: Move) -> str:
    """As `--lay` takes it."""
    return spell(lay, ()).partition(" ")[2]


def _as_typed(lays: Sequence[Move]) -> str:
    return " ".join(map(lay_text, lays))


def connection_json(connection: ConnectionPlan | None) -> dict[str, Any]:
    if not connection:
        return {"made": True}
    own = connection.with_own_train
    return {
        "made": False,
        **_distance_json(connection.distance),
        "train": None if connection.train == NONE else TRAINS[connection.train],
        "waits_for": _waits_for(connection),
        "with_own_train": own and _distance_json(own),
    }


def _distance_json(distance: Distance) -> dict[str, Any]:
    way = distance.way
    return {
        "exact": distance.exact,
        "lays": way and len(way.lays),
        "at_least": None if distance.exact and not way else distance.at_least,
        "cost": way and way.cost,
        "stops": way and way.stops,
        "tiles": way and [lay_text(lay) for lay in way.lays],
        "hexes": way and [HEXES[hex_index] for hex_index in way.hexes],
    }


def _waits_for(connection: ConnectionPlan) -> list[str]:
    river = ["an open river"] * connection.river_opened
    return river + ([] if connection.color == NONE else [f"{COLORS[connection.color]} tiles"])


def connection_sentences(
    turn: BuildingTurn, connection: ConnectionPlan | None, told: Told = _as_typed
) -> list[str]:
    charter = turn.board.charters[turn.corporation]
    start = f"Connection run, {hex_label(charter.home)} to {hex_label(charter.destination)}"
    if not connection:
        return [f"{start}: made already."]
    waits = " and ".join(_waits_for(connection))
    train = "" if connection.train == NONE else f" ({TRAINS[connection.train]}-train or longer)"
    sentences = [
        f"{start}, before this build: "
        + f"no way today. With {waits}: " * bool(waits)
        + _distance_text(connection.distance, told, train)
    ]
    if connection.with_own_train:
        sentences.append(
            f"For its own longest train: {_distance_text(connection.with_own_train, told)}"
        )
    return sentences


def _distance_text(distance: Distance, told: Told, train: str = "") -> str:
    way, bound = distance.way, f"at least {_lays(distance.at_least)}"
    if not way and distance.exact:
        return "no tiles in the supply can make a way."
    if not way:
        return f"{bound}. That is only a bound: no way was found."
    stops = f"{way.stops} stops{train}"
    if way.lays:
        text = f"{_lays(len(way.lays))} for ${way.cost}, {stops}: "
        text += told(way.lays)
    else:
        text = f"the track is there, {stops}"
    return f"{text}." if distance.exact else f"{text}. Not proven best: it takes {bound}."


def _lays(count: int) -> str:
    return f"{count} lay{'s' * (count != 1)}"
