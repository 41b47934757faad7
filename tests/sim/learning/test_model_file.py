import io
import json
from dataclasses import replace

import numpy as np
import pytest

from sim.errors import InputError
from sim.learning.model_file import Model, bot_model_bytes, fresh_weights, model_bytes, read_model
from sim.title import TITLES, find_title

CURRICULUM = find_title("chicago-express").curriculum
MODEL = Model(
    fresh_weights(CURRICULUM, np.random.default_rng(1)), CURRICULUM.policy, [{"games": 7}]
)
DATA = model_bytes(CURRICULUM, MODEL)


def saved(about=None, **arrays):
    held = dict(np.load(io.BytesIO(DATA))) | arrays
    text = json.dumps(json.loads(held["about"].tobytes()) | (about or {}))
    np.savez(file := io.BytesIO(), **held | {"about": np.frombuffer(text.encode(), "u1")})
    return file.getvalue()


def test_a_model_reads_back_as_it_was_written():
    model = read_model(CURRICULUM, "m.npz", DATA)
    assert model_bytes(CURRICULUM, model) == DATA
    assert model.trainings == [{"games": 7}]
    assert (model.weights["railway"] == MODEL.weights["railway"]).all()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (DATA[: len(DATA) // 2], "damaged"),
        (DATA.replace(MODEL.weights["railway"].tobytes()[:8], bytes(8)), "damaged"),
        (saved(era=np.zeros((3, 3), "f")), "damaged"),
        (saved(era=MODEL.weights["era"] * np.nan), "damaged"),
        (saved(era=np.array([print], object)), "damaged"),
        (saved({"temperament": {}}), "damaged"),
        (saved({"format_version": 3}), "format_version: 3 is newer"),
        (saved({"game": "1870"}), "trained for '1870', so it cannot play chicago-express"),
        (saved({"format_version": 1, "inputs_version": 0}), "train it again"),
        (saved({"inputs": CURRICULUM.inputs._asdict() | {"era": ["moon"]}}), "train it again"),
        (saved(middle=np.zeros((64, 40), "f")), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_or_damaged_model_is_refused(data, cause):
    with pytest.raises(InputError, match=rf"^m\.npz: .*{cause}"):
        read_model(CURRICULUM, "m.npz", data)


def test_inputs_are_found_by_name_and_newer_ones_start_at_zero():
    inputs = CURRICULUM.inputs
    older = replace(CURRICULUM, inputs=inputs._replace(seat=inputs.seat[:0:-1]))
    stored = replace(MODEL, weights=MODEL.weights | {"seat": MODEL.weights["seat"][:0:-1]})
    seat = read_model(CURRICULUM, "m.npz", model_bytes(older, stored)).weights["seat"]
    assert (seat[1:] == MODEL.weights["seat"][1:]).all()
    assert not seat[0].any()


def test_a_file_too_large_for_a_model_is_not_read(tmp_path):
    (tmp_path / "big.npz").write_bytes(bytes(1_000_001))
    with pytest.raises(InputError, match="at most 1,000,000 bytes"):
        bot_model_bytes(CURRICULUM, str(tmp_path / "big.npz"))


# How many of a model's last stages were fitted to stored games, and so have no command.
REFITTED = {("1870", "expert"): 1, ("1870", "expert-2"): 3, ("1870", "expert-3"): 2}


@pytest.mark.parametrize("name", TITLES)
def test_each_shipped_model_says_what_made_it(name):
    curriculum = find_title(name).curriculum
    assert next(iter(curriculum.shipped)) == "expert"
    for bot in curriculum.shipped:
        trainings = read_model(curriculum, bot, bot_model_bytes(curriculum, bot)).trainings
        assert all(training["games"] > 0 for training in trainings)
        commands = len(trainings) - REFITTED.get((name, bot), 0)
        for training in trainings[:commands]:
            assert training["command"].startswith(f"trunkline train {name} ")
            assert f"--seed {training['seed']}" in training["command"]
        for training in trainings[commands:]:
            assert training["command"].startswith("fitted to the games of expert")
