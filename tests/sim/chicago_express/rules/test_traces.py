"""Games of random legal play, against the states that a second implementation reached."""

import gzip
import json
from pathlib import Path

import pytest

from sim.files.documents import read_document
from sim.loading import steps
from tests.sim.chicago_express.setups import TITLE, opened

GAMES = sorted((Path(__file__).parents[1] / "games").glob("*.json"))


def assert_agrees(path):
    recording = TITLE.open(read_document(path))
    with gzip.open(path.with_suffix(".trace.jsonl.gz")) as trace:
        for (number, words), line in zip(steps(recording), map(json.loads, trace), strict=True):
            state = recording.game.snapshot() | {"action": number}
            assert {key: state[key] for key in line} == line, f"move {number}: {words}"
    assert recording.game.is_over


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_every_move_agrees_with_the_trace(path):
    assert_agrees(path)


@pytest.mark.parametrize("number", range(1, 21))
def test_every_reference_game_agrees(shared, number):
    assert_agrees(shared / "chicago-express" / "generated" / f"{number}.json")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_every_state_survives_saving(path):
    recording = TITLE.open(read_document(path))
    for _ in steps(recording):
        content = recording.game.to_content()
        assert opened(content).game.to_content() == content
