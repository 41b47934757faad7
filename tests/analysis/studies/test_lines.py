"""Lines of opening play in the real titles: cases, rivals, failures and impossible ones."""

import json

import pytest

from analysis import Study, compare_openings
from sim.errors import InputError, InputWarning
from sim.files.documents import Document
from sim.title import find_title, make_setup
from sim.trials import Trial

STANDARD = ("standard",) * 4
BRIDGE = {
    "bids": {"MRBC": 45},
    "cases": [
        {"if_won": "bridge", "corporation": "MP", "par": 76, "sell": ["MRBC"]},
        {"corporation": "GMO", "par": 68},
    ],
}


def played(title, line, rivals=(), games=1):
    """The first game's record, and the tables."""
    title = find_title(title)
    setup = make_setup(title, 4)
    (plan,) = title.plans(setup, Document("plans", {"plans": [line], "rivals": list(rivals)}))
    simulator, trials = (
        title.simulator(setup, 1),
        [Trial(n, n, STANDARD, plan=plan) for n in range(games)],
    )
    record = simulator.record(trials[0])
    return record.get("actions") or record["moves"], simulator.play(trials)


def quiet(**first):
    """Rivals who leave the bridge alone, and start corporations that no line here wants."""
    return [
        {"seat": 2, "bids": {"SCC": 60, "GSC": 90}, "corporation": "FW", "par": 68} | first,
        {"seat": 3, "bids": {"SLSF": 150, "GRSC": 20}, "corporation": "SLSF", "par": 100},
        {"seat": 4, "bids": {"MKT": 170}, "corporation": "MKT", "par": 68},
    ]


def test_a_line_takes_the_case_that_came_true_and_sells_its_bridge_for_the_lay():
    line = json.loads(json.dumps(BRIDGE))
    line["cases"][0]["tiles"] = ["C18=57/0"]
    actions, tables = played("1870", line, quiet())
    assert {"par MP 76", "par FW 68", "par MKT 68", "buy private MRBC 40"} <= set(actions)
    lay = actions[actions.index("buy private MRBC 40") + 1]
    assert "bridge" in lay
    assert "C18=57/0" in lay
    assert list(tables["games"]["carried_out"]) == [1]


def test_a_line_falls_back_when_it_is_outbid_or_its_corporation_is_taken():
    outbid = quiet(bids={"MRBC": 100})[:1]
    actions, tables = played("1870", BRIDGE, outbid)
    assert ("par GMO 68" in actions, list(tables["games"]["carried_out"])) == (True, [1])
    either = {"cases": [{"corporation": "SLSF", "par": 90}, {"corporation": "IC", "par": 72}]}
    actions, _ = played("1870", either, [quiet()[0], {**quiet()[1], "bids": {"SLSF": 300}}])
    assert "par IC 72" in actions


def test_a_line_buys_its_shares_and_says_why_it_failed():
    _, tables = played("1870", {"bids": {"MRBC": 45}, "shares": ["FW", "FW"]}, quiet())
    assert list(tables["games"]["carried_out"]) == [1]
    _, tables = played("1870", {"bids": {"MKT": 165, "MRBC": 45}}, quiet())
    assert tables["failures"]["cause"] == ["a rival won the MKT"]
    _, tables = played(
        "1870", {"bids": {"MRBC": 45}, "corporation": "FW", "par": 100, "trains": [4]}
    )
    assert len(tables["failures"]["cause"]) == 1


def test_chicago_express_has_cases_and_rivals_too():
    cases = [{"if_won": ["PRR"], "moves": ["expand PRR R4"]}, {"moves": ["decline develop"]}]
    line = {"bids": {"PRR": 20}, "cases": cases}
    assert played("chicago-express", line)[0][4] == "expand PRR R4"
    rival = {"seat": 4, "bids": {"PRR": 25}, "moves": ["decline expand"]}
    moves, tables = played("chicago-express", line, [rival])
    assert moves[4:6] == ["decline expand", "decline develop"]
    assert list(tables["games"]["carried_out"]) == [1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"plans": [{**BRIDGE, "par": 68}]}, "plan 1.par: a line with cases gives this in each"),
        ({"plans": [{"cases": [{"if_won": "MKT", "if_lost": "MKT"}]}]}, "both won and lost"),
        ({"plans": [{"cases": [{}] * 5}]}, "4 is the limit"),
        ({"plans": [{}], "rivals": [{"bids": {}}]}, "rival 1.seat: missing"),
        ({"plans": [{}], "rivals": [{"seat": 1}]}, "seat 1 follows the plans"),
        ({"plans": [{"sell": ["SCC"]}]}, "plan 1.corporation: missing"),
    ],
)
def test_a_bad_line_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        compare_openings(Study("1870", games=20), content)


def test_a_line_that_can_never_be_played_is_named_and_cannot_win():
    plans = [
        {"name": "low", "bids": {"MKT": 100}},
        {"name": "far", "corporation": "ATSF", "par": 76, "tiles": ["M20=57/0"]},
    ]
    study = Study("1870", games=16, bots="standard", jobs=1)
    with pytest.warns(InputWarning) as caught:
        found = compare_openings(study, plans).to_json()
    assert "below the price of $160" in str(caught[0].message)
    assert "M20 is too far" in str(caught[1].message)
    assert found["best"] is None
    assert found["baseline"]["games"] == 12
    with pytest.warns(InputWarning):
        found = compare_openings(
            study, [*plans, {"name": "SLSF at $90", "corporation": "SLSF", "par": 90}]
        )
    assert [line["finalist"] for line in found.to_json()["openings"]] == [True, False, False]
    assert found.headlines[0].startswith("“SLSF at $90 [bid up to $210 for the SLSF]”")


def test_the_baseline_plays_the_finalists_seeds(toy, tmp_path):
    found = compare_openings(Study("toy", games=1_500, jobs=1, out=tmp_path)).to_json()
    assert found["baseline"]["worth"][1] < 1_000 < found["baseline"]["worth"][2]
    best = found["openings"][0]
    gap = best["win_rate"][0] - found["baseline"]["win_rate"][0]
    assert best["win_over_baseline"][0] == pytest.approx(gap, abs=0.01)
    half = next(line for line in found["openings"] if line["name"] == "work 1/2")
    assert half["win_rate_carried_out"][0] > half["win_rate"][0]
