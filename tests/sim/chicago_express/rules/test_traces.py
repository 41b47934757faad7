"""Games of random legal play, against the states that a second implementation reached."""

import gzip
import json
from pathlib import Path

import pytest

from sim.files.documents import read_document
from sim.loading import steps
from tests.sim.chicago_express.setups import TITLE, opened
from tests.sim.ledger import Ledger

GAMES = sorted((Path(__file__).parents[1] / "games").glob("*.json"))


def assert_agrees(path):
    recording = TITLE.open(read_document(path))
    ledger = Ledger(recording.game)
    with gzip.open(path.with_suffix(".trace.jsonl.gz")) as trace:
        for number, line in zip(recording.numbers, map(json.loads, trace), strict=True):
            played = recording.logged(number - 1)
            state = recording.game.snapshot() | {"action": number}
            assert {key: state[key] for key in line} == line, f"move {number}: {played.words}"
            ledger.add(played.events, number)
            ledger.check(line)
    assert recording.game.is_over
    ledger.check_end(recording.game)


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
