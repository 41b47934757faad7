"""Odds and advice with the real titles' learned bots."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from analysis import Study, advise, estimate_odds
from analysis.game1870.exact_losses import richest_builds
from analysis.studies.findings import chance
from analysis.studies.moments import estimate, odds, timeline
from analysis.studies.moments.lines import turn_in_words
from analysis.studies.moments.reasons import JUDGEMENT, reasons
from sim import load_game, new_game
from sim.error_model import ErrorModel
from sim.experiments.batches import Scenario
from sim.experiments.opinions import ask_expert
from sim.experiments.playout_results import PlayoutResults
from sim.files.documents import read_document, write_document
from sim.title import find_title
from sim.turns import after
from tests.sim.game1870.rules.test_trains import forced
from tests.sim.game1870.setups import table

EXAMPLES = Path(__file__).parents[3] / "examples"
RECORD, EXPRESS = EXAMPLES / "game.json", EXAMPLES / "chicago-express-game.json"


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    monkeypatch.setattr(type(find_title("chicago-express")), "thoroughness", 1)
    monkeypatch.setattr(estimate, "_TO_CHOOSE", 12)
    monkeypatch.setattr(odds, "_PLAYOUTS", 48)
    monkeypatch.setattr(timeline, "_PLAYOUTS", 12)


def blurred(worths, moves, **more):
    games = {"game": [1], "moves": [moves], **more}
    return ErrorModel(0.05).chances(games, {"worth": worths})[0]


def test_a_near_miss_counts_for_less_as_the_end_comes_nearer():
    chances = [blurred([1000, 980, 700], moves)[1] for moves in (400, 100, 10, 0)]
    assert 0.5 > chances[0] > chances[1] > 0.3 > chances[2] > chances[3] == 0.001
    assert blurred([1000, 980, 700], 50).sum() == pytest.approx(1)
    assert blurred([1000, 980], 0, spread=[100])[1] > 0.4


def test_only_a_certainty_reads_as_one():
    assert [chance(p) for p in (0, 0.0004, 0.5, 0.9996, 1)] == [
        *("0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%")
    ]
    assert chance(0.004, digits=0) == "<1%"


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
def test_five_dollars_do_not_turn_the_odds(shared):
    chances = [
        [player["win"][0] for player in estimate_odds(study).to_json()["players"]]
        for price in (120, 125)
        for study in [Study(shared / f"faults/train-for-{price}.toml", games=2, jobs=1)]
    ]
    assert np.abs(np.subtract(*chances)).max() < 0.1


def test_a_quick_timeline_ends_in_the_result_and_is_never_certain_before(tmp_path):
    found = estimate_odds(Study(EXPRESS, jobs=1), tmp_path / "odds.svg").to_json()
    *before, last = found["timeline"]
    assert [player["win"][0] for player in last["players"]] == [0, 0, 0, 1]
    for point in before:
        assert (point["games"], point["playouts"]) == (0, 12)
        assert all(
            0 < low <= p <= high < 1 for p, low, high in (e["win"] for e in point["players"])
        )
        assert sum(player["win"][0] for player in point["players"]) == pytest.approx(1)
    for swing in found["swings"]:
        assert f">{swing['action']}<" in (tmp_path / "odds.svg").read_text()


def test_with_games_given_the_timeline_is_of_whole_games(tmp_path):
    found = estimate_odds(Study(EXPRESS, games=6, jobs=1), tmp_path / "odds.svg").to_json()
    assert {point["games"] for point in found["timeline"][:-1]} == {6}


@pytest.mark.parametrize(("file", "at"), [(RECORD, "SR 3"), (EXPRESS, "round 2")])
def test_advice_ranks_whole_turns_and_agrees_with_the_odds(file, at):
    found = advise(Study(file, at=at, jobs=1), playouts=160).to_json()
    actions, game = found["actions"], load_game(file, at)
    (played,) = (action for action in actions if action["played"])
    assert played["reason"]
    assert actions[0]["reason"]
    chances = [action["win"][0] for action in actions]
    assert chances == sorted(chances, reverse=True)
    for action in actions:
        assert action["standing"] != "worse" or action["win_difference"][2] < 0
        assert action["turn"][0] == action["action"]
        assert not after(game, action["turn"]).goes_on_with(game)
        after(game, [*action["turn"], *action["following"]])
    players = estimate_odds(Study(file, at=at, games=2, jobs=1)).to_json()["players"]
    assert players[game.acting]["win"][0] == pytest.approx(chances[0], abs=0.12)


def test_the_build_that_runs_for_most_is_always_weighed(shared):
    game = load_game(shared / "1870/real/bank.json", before=338)
    scenario = Scenario(find_title("1870"), game.setup, 1)
    turns = estimate.Estimator(scenario, ("greedy",) * 4, game).candidates()
    best = richest_builds(game)[0]
    assert best.revenue >= 160
    assert best.actions in [turn[: len(best.actions)] for turn in turns[:2]]


def test_too_few_playouts_give_the_bots_own_choice():
    found = advise(Study(RECORD, at="SR 3", jobs=1), playouts=6).to_json()
    assert found["actions"][0]["action"] == ask_expert(load_game(RECORD, "SR 3"), 1).choice
    assert "the bot's own choice" in found["verdict"]
    assert {tuple(action["win"]) for action in found["actions"]} == {(None, None, None)}


def test_no_rival_is_a_copy_of_the_bot_that_takes_the_turn():
    title = find_title("1870")
    tables = estimate.lineups(title, ("expert",) * 5, 3)
    assert [table[3] for table in tables[:3]] == list(title.styles)
    assert {table.count(table[3]) for table in tables} == {1}
    assert len(set(tables)) == len(tables) == 3 * 2**4
    assert estimate.lineups(title, ("expert-2",) * 3, 0) == [("expert-2",) * 3]


def test_a_turn_that_needs_one_rivals_blunder_does_not_lead(monkeypatch):
    def trap(trials, details):
        """The bid wins the game, unless `expert-3` has the third seat."""
        leads = [
            0 if trial.first_action == ("pass",) else -50 if trial.bots[2] == "expert-3" else 900
            for trial in trials
        ]
        games = {"game": range(len(trials)), "end": ["bank"] * len(trials)}
        return {"games": games, "players": {"worth": [[5000 + e, 5000, 5000] for e in leads]}}

    monkeypatch.setattr(estimate, "_TO_CHOOSE", 24)
    game = new_game("1870", 3)
    estimator = estimate.Estimator(
        Scenario(find_title("1870"), game.setup, 1), ("expert",) * 3, game
    )
    estimator.playouts.simulator = SimpleNamespace(play=trap)
    first, *_, last = estimator.choose([("pass",), ("bid GRSC 20",)])
    assert (first.leader, last.leader) == (("bid GRSC 20",), ("pass",))


@pytest.mark.parametrize(("title", "item"), [("1870", "MRBC"), ("chicago-express", "PRR")])
def test_advice_says_how_high_to_bid(tmp_path, title, item):
    settings = {"privates.MRBC.revenue": 40} if title == "1870" else {}  # clearly worth a raise
    game = new_game(title, 4, settings=settings)
    for action in ["bid MRBC 45", "bid MRBC 50", "bid GRSC 20"] * (title == "1870"):
        game.apply(action)
    game.save(tmp_path / "state.toml")
    found = advise(Study(tmp_path / "state.toml", jobs=1), playouts=48)
    bid = found.to_json()["bid"]
    assert bid["item"] == item
    advised = int(found.to_json()["actions"][0]["action"].split()[-1])
    assert bid["prices"][0] <= advised <= bid["limit"][0] <= bid["prices"][1]
    assert f"${bid['limit'][0]}" in found.headlines[1]


def test_the_candidates_hold_the_owners_corporation_at_the_lowest_par():
    game = new_game("1870", 4)
    for private, price in {"GRSC": 20, "MRBC": 40, "SCC": 50, "GSC": 80, "SLSF": 140}.items():
        game.apply(f"bid {private} {price}")
    for action in ("par SLSF 100", "bid MKT 160", "pass", "pass", "pass"):
        game.apply(action)
    candidates = find_title("1870").simulator(game.setup, 1, game).candidates("expert")
    assert {"par MKT 68", "par MP 68", "par SSW 68"} <= set(candidates)


def test_a_reason_from_playouts_speaks_only_for_its_own_turn():
    def results(rusts, cash):
        noise = np.arange(20.0)
        events = {"the MP soon loses its 3-trains": -1.0 * (noise < rusts), "it rains": np.ones(20)}
        worths, holdings = np.column_stack([noise + cash, noise]), {"cash": noise + cash}
        return PlayoutResults(np.full((20, 2), 0.5), worths, events, holdings)

    game, turn, good, bad = new_game("1870", 2), ("pass",), results(2, 300), results(16, 100)
    assert reasons(game, turn, turn, good, bad) == [
        "It lowers the risk that the MP soon loses its 3-trains, from 8 in 10 to 1 in 10.",
        "A few rounds on, you are about $200 richer, most of all in cash.",
    ]
    (said,) = reasons(game, turn, turn, bad, good)
    assert said.startswith(JUDGEMENT)


@pytest.mark.parametrize(
    ("event", "goes_with_gain", "is_told"),
    [
        ("the FW is dumped on Bo", True, True),
        ("the FW is dumped on Bo", False, False),
        ("you become president of the MP", True, False),  # which the turn itself says
    ],
)
def test_an_event_is_a_reason_only_where_it_accounts_for_the_gain(event, goes_with_gain, is_told):
    happens, worths = 1.0 * (np.arange(30) < 20), np.ones((30, 4))
    gains = np.outer(happens if goes_with_gain else np.ones(30), np.full(4, 0.2))
    own = PlayoutResults(0.2 + gains, worths, {event: happens})
    theirs = PlayoutResults(np.full((30, 4), 0.2), worths, {event: 0 * happens})
    said = reasons(table(), ("par MP 100",), ("par ATSF 68",), own, theirs)
    assert (event in " ".join(said)) == is_told


def test_a_better_start_is_explained_by_what_it_will_earn(shared):
    game = load_game(shared / "1870/real/bankrupt.json", before=121)
    scenario = Scenario(find_title("1870"), game.setup, 1)
    better, played = ("sell MP 4", "par ATSF 68"), ("sell MP 4", "par GMO 82")
    good, bad = estimate.Estimator(scenario, ("expert",) * 4, game).measure([better, played], 24)
    assert "your shares earn about" in " ".join(reasons(game, better, played, good, bad))
    assert "your shares earn about" not in " ".join(reasons(game, played, better, bad, good))


def test_a_blocking_build_is_explained_by_the_connection_that_it_stops(shared):
    game = load_game(shared / "1870/real/bank.json", before=609)
    scenario = Scenario(find_title("1870"), game.setup, 1)
    turns = ("lay B13=58/5", "lay C4=7/4", "pass"), ("lay B9=63/0", "pass")
    results = estimate.Estimator(scenario, ("expert",) * 4, game).measure(turns, 30)
    said = " ".join(reasons(game, *turns, *results))
    assert "lowers the risk that the FW, a rival, soon makes its connection run" in said


def test_a_forced_sale_is_told_as_the_presidents():
    game = forced(170, Ann={"ATSF": 8})
    words = turn_in_words(game, ("sell ATSF 2", "buy train 3"))
    assert words.startswith("has its president sell 20% of ATSF")


def test_an_illegal_later_action_does_not_stop_advice(tmp_path):
    content = read_document(EXPRESS).content
    content["moves"][5] = "develop A2"
    write_document(tmp_path / "game.json", content)
    found = advise(Study(tmp_path / "game.json", at=5, jobs=1), playouts=64).to_json()
    assert not any(action["played"] for action in found["actions"])
