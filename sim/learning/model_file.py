"""A trained network as a file: its weights, and how they came about. Nothing in it is run."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.curriculum import Curriculum
from sim.errors import Fault, InputError, quoted
from sim.learning.layers import BLOCK
from sim.learning.network import MIDDLE, WIDE, LayerWeights, PolicySettings, ValueNetwork

FORMAT_VERSION = 2
MAX_MODEL_BYTES = 1_000_000
_LAYERS = LayerWeights.dtype.names or ()
# The layers that read inputs, a row for each.
_READS = {"era": "era", "table_era": "era", "table_moment": "moment"}
_READS |= {"railway": "railway", "seat": "seat"}
_LARGEST = 1_000  # no trained weight comes near this, and with it no sum overflows

Arrays = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Model:
    weights: Arrays  # for the title's inputs of today
    policy: Mapping[str, float]
    trainings: list[dict[str, Any]]  # each with its command, seed and games, the first first


def _shapes(curriculum: Curriculum, wide: int, middle: int) -> dict[str, tuple[int, int]]:
    rows = {layer: len(getattr(curriculum.inputs, part)) for layer, part in _READS.items()}
    rows |= {"middle": wide, "summary": middle}
    columns = dict.fromkeys(("era", "era_bias", "railway"), wide)
    columns |= dict.fromkeys(("middle", "middle_bias"), middle)
    largest = {layer: LayerWeights.dtype[layer].shape for layer in _LAYERS}
    return {
        k: (rows.get(k) or shape[0], columns.get(k) or shape[1]) for k, shape in largest.items()
    }


def fresh_weights(curriculum: Curriculum, chance: np.random.Generator) -> Arrays:
    """A network that says, at first, that everyone ends with about what he has."""
    scales = {"summary": 0.1, "output": 0.1, "railway": 1.4, "middle": 1.4}
    return {
        name: np.zeros(shape, "f")
        if name.endswith("_bias")
        else (chance.standard_normal(shape) * scales.get(name, 0.8) / shape[0] ** 0.5).astype("f")
        for name, shape in _shapes(curriculum, *curriculum.widths).items()
    }


def grown(weights: Arrays, fresh: Arrays) -> Arrays:
    """As wide as `fresh`, if that is wider. No old unit listens to a new one, so it plays alike."""
    if any(np.greater(weights["middle"].shape, fresh["middle"].shape)):
        return weights
    wider = {name: array.copy() for name, array in fresh.items()}
    for name, array in weights.items():
        rows, columns = array.shape
        wider[name][:, :columns] = 0
        wider[name][:rows, :columns] = array
    return wider


def model_bytes(curriculum: Curriculum, model: Model) -> bytes:
    about = {
        "format_version": FORMAT_VERSION,
        "game": curriculum.title,
        "inputs": curriculum.inputs._asdict(),
        "temperament": dict(model.policy),
        "trainings": model.trainings,
    }
    file = io.BytesIO()
    arrays: dict[str, Any] = {name: model.weights[name].astype("<f4") for name in _LAYERS}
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
            weights = {layer: _array(archive, layer, "<f4") for layer in _LAYERS}
        inputs = _stored_inputs(curriculum, name, about)
        for layer, part in _READS.items():
            weights[layer] = _by_name(
                weights[layer], inputs[part], getattr(curriculum.inputs, part)
            )
        policy = {key: float(about["temperament"][key]) for key in PolicySettings.__annotations__}
        trainings = [dict(training) for training in about["trainings"]]
        numbers = [*policy.values(), *(np.abs(each).max() for each in weights.values())]
        if _fits(curriculum, weights) and all(0 <= number <= _LARGEST for number in numbers):
            return Model(weights, policy, trainings)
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
    if by_column or stored != np.dtype(kind):
        raise ValueError(key)
    return array.reshape(shape)


def _check_kind(curriculum: Curriculum, name: str, about: Mapping[str, Any]) -> None:
    if about["format_version"] > FORMAT_VERSION:
        cause = f"is newer than this Trunkline reads ({FORMAT_VERSION}); upgrade it"
        raise InputError(Fault(f"{about['format_version']} {cause}", "format_version", name))
    if about["game"] != curriculum.title:
        cause = f"was trained for {quoted(about['game'])}, so it cannot play {curriculum.title}"
        raise InputError(Fault(cause, file=name))


def _stored_inputs(curriculum: Curriculum, name: str, about: Mapping[str, Any]) -> Any:
    """Format 1 numbered its inputs. format_1.json names them, with null for those now gone."""
    if about["format_version"] == 1:
        numbered = resources.files(__package__).joinpath("format_1.json").read_bytes()
        inputs = json.loads(numbered)[curriculum.title].get(str(about["inputs_version"]))
    else:
        inputs = about["inputs"]
    parts = curriculum.inputs._asdict().items()
    if inputs is None or any(set(inputs[part]) - {*known, None} for part, known in parts):
        cause = "was trained by a Trunkline whose bots see the game differently; train it again"
        raise InputError(Fault(cause, file=name))
    return inputs


def _by_name(rows: NDArray[Any], stored: Sequence[str | None], names: list[str]) -> NDArray[Any]:
    """An input that is newer than the model has weights of zero."""
    known = {name: rows[index] for index, name in enumerate(stored)}
    return np.array([known.get(name, np.zeros(rows.shape[1])) for name in names], "f")


def _fits(curriculum: Curriculum, weights: Arrays) -> bool:
    wide, middle = weights["middle"].shape
    if wide % BLOCK or middle % BLOCK or wide > WIDE or middle > MIDDLE:
        return False
    return {name: each.shape for name, each in weights.items()} == _shapes(curriculum, wide, middle)


def fill_network(
    network: ValueNetwork, curriculum: Curriculum, model: Model, identity: int
) -> None:
    """`network` is all zero."""
    for name, array in model.weights.items():
        network.raw["weights"][name][: array.shape[0], : array.shape[1]] = array
    for name, value in model.policy.items():
        setattr(network.policy, name, value)
    network.identity, network.railways = identity, curriculum.railways
    network.railway_inputs, network.seat_inputs = map(len, curriculum.inputs[2:])
    network.wide, network.middle = model.weights["middle"].shape
