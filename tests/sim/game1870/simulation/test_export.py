"""A simulated game's record is the same through the compiled rules as through the interpreted."""

import json

import pytest

from sim.experiments.batches import record_text
from sim.game1870.files.export import record_content
from sim.game1870.simulation import simulator
from sim.game1870.title import TITLE
from sim.title import make_setup
from sim.trials import Trial


@pytest.mark.parametrize("rules", ["printed", "18xx.games"])
def test_both_ways_write_the_same_bytes(monkeypatch, rules):
    playing = TITLE.simulator(make_setup(TITLE, 3, rules, ["diesels"]), 4)
    trial = Trial(1, 1, ("standard", "random", "standard"))
    fast = record_text(playing.record(trial))
    monkeypatch.setattr(
        simulator, "record_content", lambda start, log, _: record_content(start, log)
    )
    assert fast == json.dumps(playing.record(trial), indent=1).encode() + b"\n"
    assert len(json.loads(fast)["actions"]) > 300


def test_a_record_is_spelled_as_json_spells_it():
    content = {'Łuk"asz\n': [[], {}, ("a", 1), None, True, 1.5, -3], "": {"\ud800": "😀"}}
    assert record_text(content) == json.dumps(content, indent=1).encode() + b"\n"
