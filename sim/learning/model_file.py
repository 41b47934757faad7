"""A trained network as a file: its weights, and how they came about. Nothing in it is run."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.errors import Fault, InputError, quoted
from sim.learning.curriculum import Curriculum
from sim.learning.network import LayerWeights, Temperament, ValueNetwork

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 1_000_000
SHAPES: dict[str, tuple[int, ...]] = {
    name: LayerWeights.dtype[name].shape for name in LayerWeights.dtype.names or ()
}
_TEMPERAMENT = Temperament.dtype.names or ()
_LARGEST = 1_000  # no trained weight comes near this, and with it no sum overflows

Arrays = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Model:
    weights: Arrays
    temperament: Mapping[str, float]
    trainings: list[dict[str, Any]]  # each with its command, seed and games, the first first


def fresh_weights(chance: np.random.Generator) -> Arrays:
    """A network that says, at first, that everyone ends with about what he has."""
    scales = {"summary": 0.1, "output": 0.1, "railway": 1.4, "middle": 1.4}
    return {
        name: np.zeros(shape, "f")
        if name.endswith("_bias")
        else (chance.standard_normal(shape) * scales.get(name, 0.8) / shape[0] ** 0.5).astype("f")
        for name, shape in SHAPES.items()
    }


def model_bytes(curriculum: Curriculum, model: Model) -> bytes:
    about = {
        "format_version": FORMAT_VERSION,
        "game": curriculum.title,
        "inputs_version": curriculum.inputs_version,
        "temperament": dict(model.temperament),
        "trainings": model.trainings,
    }
    file = io.BytesIO()
    arrays: dict[str, Any] = {name: model.weights[name].astype("<f4") for name in SHAPES}
    np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    return file.getvalue()


def bot_model_bytes(curriculum: Curriculum, bot: str) -> bytes:
    """The file behind a shipped bot's name, or behind a path."""
    path = curriculum.shipped.get(bot, bot)
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_MODEL_BYTES + 1)
    except OSError as error:
        raise InputError(Fault(f"cannot be read: {error.strerror}", file=str(path))) from error
    if len(data) > MAX_MODEL_BYTES:
        cause = f"is not a Trunkline model, which holds at most {MAX_MODEL_BYTES:,} bytes"
        raise InputError(Fault(cause, file=str(path)))
    return data


def read_model(curriculum: Curriculum, name: str, data: bytes) -> Model:
    """Raises InputError for anything but a sound model of this title."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            about = json.loads(_array(archive, "about", "u1").tobytes())
            _check_kind(curriculum, name, about)
            weights = {key: _array(archive, key, "<f4").reshape(SHAPES[key]) for key in SHAPES}
        temperament = {key: float(about["temperament"][key]) for key in _TEMPERAMENT}
        trainings = [dict(training) for training in about["trainings"]]
        numbers = [*temperament.values(), *(np.abs(each).max() for each in weights.values())]
        if all(0 <= number <= _LARGEST for number in numbers):
            return Model(weights, temperament, trainings)
    except InputError:
        raise
    except Exception:  # zipfile, numpy and json have a dozen ways to say that bytes are damaged
        pass
    cause = "is damaged, or is not a model that `trunkline train` wrote"
    raise InputError(Fault(cause, file=name))


def _array(archive: zipfile.ZipFile, key: str, kind: str) -> NDArray[Any]:
    """Read by hand, so that a file cannot make us unpickle, or allocate what it only claims."""
    with archive.open(f"{key}.npy") as member:
        file = io.BytesIO(member.read(MAX_MODEL_BYTES))
    np.lib.format.read_magic(file)
    shape, by_column, stored = np.lib.format.read_array_header_1_0(file)
    array = np.frombuffer(file.read(), kind)
    if by_column or stored != np.dtype(kind) or math.prod(shape) != len(array):
        raise ValueError(key)
    return array


def _check_kind(curriculum: Curriculum, name: str, about: Mapping[str, Any]) -> None:
    if about["format_version"] > FORMAT_VERSION:
        cause = f"is newer than this Trunkline reads ({FORMAT_VERSION}); upgrade it"
        raise InputError(Fault(f"{about['format_version']} {cause}", "format_version", name))
    if about["game"] != curriculum.title:
        cause = f"was trained for {quoted(about['game'])}, so it cannot play {curriculum.title}"
        raise InputError(Fault(cause, file=name))
    if about["inputs_version"] != curriculum.inputs_version:
        cause = "was trained by a Trunkline whose bots see the game differently; train it again"
        raise InputError(Fault(cause, file=name))


def fill_network(
    network: ValueNetwork, curriculum: Curriculum, model: Model, identity: int
) -> None:
    for name, array in model.weights.items():
        network.raw["weights"][name] = array
    for name, value in model.temperament.items():
        setattr(network.temperament, name, value)
    network.identity, network.railways = identity, curriculum.railways
    network.railway_inputs, network.seat_inputs = curriculum.railway_inputs, curriculum.seat_inputs
