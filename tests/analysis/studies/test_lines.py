"""Lines of opening play in the real titles: cases, rivals, failures and impossible ones."""

import json
from pathlib import Path

import pandas as pd
import pytest

from analysis import Study, compare_openings
from sim.errors import InputError, InputWarning
from sim.experiments.batches import Scenario
from sim.experiments.designs import Arm
from sim.experiments.starts import dealt_start
from sim.files.documents import Document
from sim.loading import load_game
from sim.title import find_title, make_setup
from sim.trials import Trial

EXAMPLES = Path(__file__).parents[3] / "examples"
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
        ({"game": "chicago-express", "plans": [{}]}, "game: is chicago-express, not 1870"),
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
    assert found["baseline"]["games"] == 10
    with pytest.warns(InputWarning):
        found = compare_openings(
            study, [*plans, {"name": "SLSF at $90", "corporation": "SLSF", "par": 90}]
        )
    assert [line["finalist"] for line in found.to_json()["openings"]] == [True, False, False]
    assert found.headlines[0].startswith("“SLSF at $90 [bid up to $210 for the SLSF]” leads")


def test_the_baseline_plays_the_finalists_seeds(toy, tmp_path):
    found = compare_openings(Study("toy", games=1_500, jobs=1, out=tmp_path)).to_json()
    assert found["baseline"]["worth"][1] < 1_000 < found["baseline"]["worth"][2]
    best = found["openings"][0]
    gap = best["win_rate"][0] - found["baseline"]["win_rate"][0]
    assert best["win_over_baseline"][0] == pytest.approx(gap, abs=0.01)
    half = next(line for line in found["openings"] if line["name"] == "work 1/2")
    assert half["win_rate_carried_out"][0] > half["win_rate"][0]


def from_here(file, at, seat=None, plans=None):
    """Each line by name: why it failed in one game, or None."""
    game = load_game(EXAMPLES / file, at)
    title, seat = find_title(game.setup.title), game.acting if seat is None else seat
    lines = title.plans_from(game, seat, plans and Document("plans", {"plans": plans}))
    simulator, bots = title.simulator(game.setup, 1, game), STANDARD[: len(game.players)]
    trials = [Trial(n, 1, bots, plan=line, plan_seat=seat) for n, line in enumerate(lines)]
    failures = simulator.play(trials).get("failures", {"game": [], "cause": []})
    causes = dict(zip(failures["game"], failures["cause"], strict=True))
    return {line.name: causes.get(n) for n, line in enumerate(lines)}


def test_the_usual_lines_from_a_moment_are_those_that_can_be_played_there():
    # Ann, with $343, has started the MKT, Bo the ATSF and Cy the SLSF.
    found = from_here("1870-game.toml", 10)
    assert not any("SLSF at" in name or "MKT at" in name or "ATSF at" in name for name in found)
    assert {name: cause for name, cause in found.items() if cause} == {}
    assert {"float the MKT", "keep the cash", "MP at $68"} <= set(found)
    assert "MP at $72" not in found
    setting_par = from_here("1870-game.toml", 6)
    assert [setting_par[f"SLSF at ${par}"] for par in (68, 100)] == [None, None]
    found = from_here("chicago-express-game.json", 4)
    assert found["first move: expand PRR"] is None
    assert "first move: expand NYC" not in found
    assert not any(name.startswith("PRR") for name in from_here("chicago-express-game.json", 1))


def test_a_plan_file_is_fitted_to_what_has_happened():
    lost, taken = {"MRBC": 50}, {"corporation": "ATSF", "par": 72}
    cases = [{"if_won": "GSC", "corporation": "GMO", "par": 68}, taken]
    plans = [
        {"name": "own", "bids": {"MKT": 200}, "corporation": "MKT", "par": 76, "trains": [2]},
        {"name": "other par", "corporation": "MKT", "par": 68},
        {"name": "lost", "bids": {"GSC": 90}},
        {"name": "taken", **taken},
        {"name": "cases", "bids": lost | {"GSC": 90}, "cases": [*cases, {"keep_cash": True}]},
    ]
    assert from_here("1870-game.toml", 10, plans=plans) == {
        "own": None,
        "other par": "the MKT has a par of $76",
        "lost": "a rival has won the GSC",
        "taken": "a rival has started the ATSF",
        "cases": None,
    }


def test_openings_start_from_a_game_file_until_the_opening_is_over(tmp_path):
    def study(**flags):
        return Study(EXAMPLES / "chicago-express-game.json", bots="standard", jobs=1, **flags)

    found = compare_openings(study(at=2, games=200, out=tmp_path))
    assert (found.to_json()["seat"], "book" in found.to_json()) == (3, False)
    assert "for Cy" in found.headlines[0]
    items = (tmp_path / "items.csv").read_text()
    assert ("PRR" in items, "NYC" in items) == (False, True)
    with pytest.raises(InputError, match="holds another experiment"):
        compare_openings(study(at=3, games=200, out=tmp_path))
    with pytest.raises(InputError, match='is in round 2, after the opening; try --at "round 1"'):
        compare_openings(study(at="round 2"))


@pytest.mark.parametrize("game", ["1870", "chicago-express"])
def test_the_books_seat_has_its_item_alone_and_opens_as_it_is_told(game, tmp_path):
    games = {"1870": 140, "chicago-express": 150}[game]
    compare_openings(Study(game, games=games, bots="standard", jobs=1, out=tmp_path))
    starts, items, rows = (pd.read_csv(tmp_path / f"{t}.csv") for t in ("starts", "items", "games"))
    held = starts.merge(items, on=["game", "seat"])
    assert list(held["item"]) == list(held["holds"]) == list(starts["holds"])
    assert rows[rows["line"] < 0]["carried_out"].mean() > 0.6


def test_a_dealt_block_starts_every_corporation_once_after_the_same_deal():
    title = find_title("1870")
    scenario = Scenario(title, setup := make_setup(title, 4), 1)
    arm = Arm(scenario, STANDARD, tuple(title.items(setup)), title.starting_cash(setup))
    tables = scenario.simulator().play(trials := [dealt_start(arm, n, n) for n in range(10)])
    starts, started = (pd.DataFrame(tables[name]) for name in ("starts", "corporations"))
    assert len({(trial.stream, trial.plan_seat) for trial in trials}) == 1
    assert (starts["choice"].nunique(), len({trial.deal for trial in trials})) == (10, 2)
    done = starts[tables["games"]["carried_out"] == 1].rename(columns={"choice": "corporation"})
    assert len(done.merge(started.query("stock_round == 1"))) == len(done) >= 7
