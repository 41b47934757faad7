import itertools
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
import sim
from analysis.game1870.run.answering import answer_run
from analysis.games.run_question import Cancelled, RunQuestion
from sim.errors import Argument, InputError
from sim.files.documents import Document, read_batch
from sim.game1870.files.position_file import inspect_position, read_position

pytestmark = pytest.mark.filterwarnings("error::sim.errors.InputWarning")

ROOT = Path(__file__).parents[3]
POSITION = ROOT / "examples/position.toml"
# TP is one tile, on N15, short of New Orleans. Upgrading Dallas pays more in this turn.
NEARLY = {
    "game": "1870",
    "phase": 3,
    "tiles": {"J3": "57 W E", "J5": "6 J3 K6", "N17": "6 W NE", "M20": "57 W E"},
    "lines": ["J5 K6 L7 M8 N9 N11 N13 N15", "N17 M18 M20"],
    "corporations": {"TP": {"trains": [3], "cash": 200}, "GMO": {"privates": ["MRBC"]}},
}


def answer(position, **question):
    return answer_run(position, RunQuestion(**question)).answers[0].to_json()


def run(*words):
    return CliRunner().invoke(cli.main, ["run", *map(str, words)], catch_exceptions=False)


def test_warnings_come_back_as_values_and_nothing_is_printed_or_changed(capsys):
    position = sim.load_position(POSITION)
    answer(position)
    capsys.readouterr()
    answered = answer_run(position, RunQuestion(lays=["B19=15/1"], trains="4"))
    assert answered.warnings[0].place == Argument("lays", "B19=15/1")
    assert answered.warnings[0].hexes == ("B19",)
    assert answered.position.to_content()["tiles"]["B19"] == "15/1"
    assert position == sim.load_position(POSITION)
    assert capsys.readouterr() == ("", "")


def test_a_bad_question_has_its_arguments_and_hexes_as_places():
    with pytest.raises(InputError) as refusal:
        answer(sim.load_position(POSITION), lays=["A4=9/0"], station="Topeka")
    assert [(fault.place, fault.hexes) for fault in refusal.value.details] == [
        (Argument("lays", "A4=9/0"), ("A4",)),
        (Argument("station", "Topeka"), ("B9",)),
    ]


@pytest.mark.parametrize("question", [{}, {"build": True}, {"trains": "sale"}])
def test_a_search_under_way_can_be_cancelled_and_the_next_is_unharmed(question, monkeypatch):
    monkeypatch.setattr("routes.search.solving._SLICE", 1)
    _, line = next(read_batch(ROOT / "tests/data/dense-1870.jsonl"))
    position = inspect_position(Document("dense", line.content["position"])).position
    looks = itertools.count(1)
    with pytest.raises(Cancelled):
        answer_run(position, RunQuestion(**question), cancelled=lambda: next(looks) >= 2)
    assert next(looks) == 3
    monkeypatch.undo()
    assert answer(sim.load_position(POSITION))["revenue"] == 360


def test_the_search_for_builds_can_be_cancelled_where_every_run_is_quick():
    looks, question = itertools.count(), RunQuestion(build=True)
    with pytest.raises(Cancelled):
        answer_run(sim.load_position(POSITION), question, cancelled=lambda: next(looks) > 5)


def test_the_build_that_connects_is_listed_though_it_gains_nothing():
    position = read_position(Document("p", NEARLY))
    builds = answer(position, build=True)["builds"]
    assert (builds[0]["gain"], builds[0]["connects"]) == (10, False)
    [connecting] = [build for build in builds if build["connects"]]
    assert (connecting["lays"], connecting["gain"]) == (["N15=9/1"], 0)
    assert connecting["connection_revenue"] == 20 + 10 + 2 * 20  # Dallas, a town, New Orleans
    assert builds == sorted(builds, key=lambda build: (-build["revenue"], build["cost"]))


def test_a_what_if_says_whether_it_connects(tmp_path):
    position = read_position(Document("p", NEARLY))
    assert answer(position, lays=["N15=W E"])["connection_revenue"] == 70
    assert answer(position, lays=["N15=W NE"])["connects"] is False
    (tmp_path / "p.json").write_text(json.dumps(NEARLY))
    told = "connects to New Orleans (N17), and the connection run pays $70"
    assert told in run(tmp_path / "p.json", "--lay", "N15=9/1").stdout
    assert "connects, and the connection run pays $70" in run(tmp_path / "p.json", "--build").stdout


def test_a_token_that_must_be_kept_doubles_nothing_and_a_made_connection_is_not_due():
    def connection(**table):
        content = NEARLY | {"corporations": {"TP": {"trains": [3]} | table}}
        return answer(inspect_position(Document("p", content)).position, lays=["N15=9/1"])[
            "connection_revenue"
        ]

    assert connection(stations="J5 N17") == 50
    assert connection(destination_token=True) is None


def test_only_a_bare_position_has_corporations_taken_to_be_absent():
    assert (
        "Taken to be absent, with no station on the map: SP, IC, GMO, FW." in run(POSITION).stdout
    )
    assert "absent" not in run(ROOT / "examples/1870-state.toml", "--json").stdout
