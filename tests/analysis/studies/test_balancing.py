"""`balance --solve` and `--sweep`, on a title in which an item is fair when its value is $50."""

import re

import numpy as np
import pytest

from analysis import Study, measure_balance, write_report
from analysis.studies.balance.solution import _verdict
from analysis.studies.balance.tuning import Dial, Surface, Tried
from analysis.studies.findings import Shown, points
from analysis.studies.statistics import Estimate
from sim.errors import InputError, InputWarning
from sim.trials import GameFailed
from tests import toy as toys

pytestmark = pytest.mark.usefixtures("toy")


@pytest.fixture
def lopsided(monkeypatch):
    monkeypatch.setitem(toys.SETTINGS, "items.A.value", 75)
    monkeypatch.setitem(toys.SETTINGS, "items.B.value", 32)


def solve(out, games=24_000, bounds=(), **flags):
    study = Study("toy", games=games, jobs=1, out=out, **flags)
    return measure_balance(study, solve="revenue", bounds=bounds)


def test_solving_moves_what_is_unfair_to_its_fair_value_and_leaves_the_rest(lopsided, tmp_path):
    found = solve(tmp_path).to_json()
    a, b, c = (item["value"] for item in found["items"])
    assert (49 <= a <= 52, 48 <= b <= 51, c) == (True, True, 50)
    assert found["games"] == 24_000
    assert found["items"][0]["printed_win_edge"][1] > 0.1
    assert all(abs(item["win_edge"][0]) < 0.035 for item in found["items"])
    solved = Study(tmp_path / "solved.toml")
    assert solved.setup()[1].settings == {"items.A.value": a, "items.B.value": b}
    assert solved.variant_file.name.startswith("toy, balanced by revenue")
    assert "beside the printed game" in write_report(tmp_path).page.read_text()


def test_verdicts_use_intervals_that_hold_for_all_items_together(lopsided, tmp_path):
    found = solve(tmp_path, 6_000, settings=[f"items.{item}.value=70" for item in "AB"])
    for item in found.data["items"]:
        single, joint = item["win_edge"], item["joint_win_edge"]
        assert joint.value == single.value
        # Bonferroni for three items: the normal quantiles of 0.05 / 6 and 0.05 / 2.
        assert joint.reach / single.reach == pytest.approx(2.394 / 1.960, abs=0.03)
    assert str(Shown(found.data["items"][0]["joint_win_edge"], points)) in found.headlines[1]
    assert re.search(r"stays .* within 1\.0 points.* within 0\.5 points", " ".join(found.method))


def test_the_fit_follows_items_whose_prices_move_each_others_edges():
    chance, dials = np.random.default_rng(1), [Dial(n, n, 6, 1, 18, 1) for n in "ABCD"]
    values = chance.integers(9, 14, (30_000, 4))
    edges = 0.015 * (values - 16).sum(axis=1, keepdims=True) - 0.07 * (values - 16)
    tried = Tried(values, chance.normal(edges, 0.57), np.zeros((len(values), 4, 4)))
    surface = Surface(dials, tried, [11] * 4, 0.5)
    at_13 = [surface.edges([13] * 4, n)[0][dials[n].values.index(13)] for n in range(4)]
    assert np.mean(at_13) == pytest.approx(0.03, abs=0.02)


def test_it_names_what_stands_in_the_way(lopsided, tmp_path):
    found = solve(tmp_path, 6_000, ["a=70-90"], settings=["items.B.value=30"])
    a, b, _ = found.to_json()["items"]
    assert (a["value"], b["value"], found.data["balanced"]) == (70, 30, False)
    assert "no revenue from $70 to $90 is enough" in a["obstacle"]
    assert b["obstacle"] == "its revenue is fixed at $30"
    assert "The Apple stands in the way" in found.headlines[1]
    assert (tmp_path / "solved.toml").exists()


@pytest.mark.parametrize(("kind", "better"), [("price", "$18"), ("revenue", "$7")])
def test_it_suggests_only_a_value_on_the_side_that_mends_the_edge(kind, better):
    chance, dials = np.random.default_rng(1), [Dial("A", "A", 10, 1, 30, 1)]
    values = chance.integers(5, 21, (20_000, 1))
    arch = chance.normal(0.002 * (values - 7) * (18 - values), 0.01)
    surface = Surface(dials, Tried(values, arch, np.zeros((len(values), 1, 1))), [12], 1.0)
    side, obstacle = _verdict(Estimate(0.06, 0.05, 0.07), surface, [12], 0, kind)
    assert (side, f"{better} may do" in obstacle) == ("too cheap", True), obstacle


def test_a_search_that_was_cut_off_resumes_to_the_same_set(lopsided, tmp_path, monkeypatch):
    whole = solve(tmp_path / "whole", 1_200).to_json()["items"]
    monkeypatch.setitem(toys.SETTINGS, "fails_at", 500)
    with pytest.raises(GameFailed):
        solve(tmp_path / "cut", 1_200)
    assert "has not ended" in write_report(tmp_path / "cut").page.read_text()
    monkeypatch.setitem(toys.SETTINGS, "fails_at", 0)
    assert solve(tmp_path / "cut", 1_200).to_json()["items"] == whole


def test_a_handful_of_games_changes_nothing_and_claims_nothing(tmp_path):
    found = solve(tmp_path, 48).to_json()
    assert [item["value"] for item in found["items"]] == [50] * 3
    assert not found["balanced"]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"solve": "colour"}, "--solve: unknown kind"),
        ({"solve": "revenue", "bounds": ["Z=1-2"]}, "--bound: unknown item"),
        ({"solve": "revenue", "bounds": ["A"]}, "expected ITEM=LOW-HIGH"),
        ({"solve": "revenue", "styles": True}, "--solve cannot go with --styles"),
        ({"bounds": ["A=3"]}, "--bound goes with --solve"),
        ({"sweep": "items.A.value=60"}, "with 2 to 12 values"),
        ({"sweep": "items.A.value=60,$60"}, "two of the values are the same"),
        ({"sweep": "items.A.valu=60,70"}, "unknown setting"),
    ],
)
def test_a_bad_question_is_refused_before_a_folder_is_made(tmp_path, question, cause):
    with pytest.raises(InputError, match=cause):
        measure_balance(Study("toy", games=400, out=tmp_path / "out"), **question)
    assert not (tmp_path / "out").exists()


def test_a_sweep_has_a_group_for_each_value(tmp_path):
    study = Study("toy", games=2_400, jobs=1, out=tmp_path, settings=["seat_bonus=5"])
    found = measure_balance(study, sweep="items.a.value=20, 50,80", plot=tmp_path / "sweep.svg")
    data = found.to_json()
    assert data["sweep"] == {"key": "items.A.value", "values": [20, 50, 80]}
    edges = [group["items"][0]["worth_edge"][0] for group in data["groups"]]
    assert edges == pytest.approx([-30, 0, 30], abs=4)
    assert found.title == "toy: balance with seat_bonus=5"
    assert [line.split(" by ")[0] for line in found.headlines] == [
        "From 20 to 80, items.A.value moves the edge of the A"
    ]
    assert "items.A.value" in (tmp_path / "sweep.svg").read_text()
    assert write_report(tmp_path).figures[0].read_text().count("Seat 4") == 1


def test_a_named_variant_can_be_a_dict_and_results_are_frames_figures_and_html():
    variant = {"name": "Sweet <apples>", "items": {"A": {"value": 90}}}
    found = measure_balance(Study("toy", games=600, jobs=1, seed=2, variant=variant))
    assert found.title == "toy: balance, in “Sweet <apples>”"
    edge = found.frames["edges"].loc["A"]
    assert edge["Worth edge low"] < 40 < edge["Worth edge high"]
    assert "People paid" not in found.frames["prices"]
    assert found.frames["prices"].loc["A", "Its buyer wins"] > 0.1
    assert found.figures[0].axes[0].get_xlabel() == "Win edge, points"
    assert "Sweet &lt;apples&gt;" in found._repr_html_()
    assert "<small>Apple</small>" in found.to_html()
    with pytest.raises(InputError, match="variant: may hold only text"):
        Study("toy", variant={"cash": {1, 2}}).setup()


@pytest.mark.parametrize(
    ("game", "near", "far"),
    [
        ("chicago-express", "dials.auction=4", "dials.auction=7"),
        ("1870", "privates.GRSC.revenue=50", "bank=6000"),
    ],
)
def test_a_variant_far_from_the_bots_training_is_warned_of(game, near, far, recwarn):
    measure_balance(Study(game, games=1, jobs=1, settings=[near]))
    measure_balance(Study(game, games=1, jobs=1, settings=[far], bots="standard"))
    assert not [each for each in recwarn if each.category is InputWarning]
    with pytest.warns(InputWarning, match=f"trunkline train {game} .*--set {far} --out"):
        measure_balance(Study(game, games=1, jobs=1, settings=[far]))
