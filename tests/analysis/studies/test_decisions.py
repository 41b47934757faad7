"""`review --decisions`. benchmarks/review.py proves it on many planted mistakes."""

import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from analysis.game1870.title import ANALYSIS
from analysis.studies.decisions import reviewing
from analysis.studies.decisions.lessons import JudgedTurn
from analysis.studies.decisions.weighing import Look
from analysis.studies.moments import estimate, timeline
from analysis.studies.moments.lines import Line
from analysis.studies.statistics import mean
from cli import main
from sim import new_game
from sim.experiments.batches import Scenario
from sim.experiments.workers import ThisProcess
from sim.files.documents import Document, read_document, write_document
from sim.loading import open_recording
from sim.title import find_title
from sim.turns import Turn, after, record_turns

RECORD = Path(__file__).parents[3] / "examples" / "game.json"
NAME = "<b>Ann</b>"
# Ann pays all that she has for the first share, and then turns down her own turn.
MOVES = [f"auction PRR 30 {NAME}", "auction B&O 14 Bo", "auction C&O 13 Cy", "auction NYC 14 Di"]
MOVES += ["decline expand"]


def review(*words, status=0):
    result = CliRunner().invoke(main, ["review", *map(str, words), "--jobs", "1"])
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    monkeypatch.setattr(type(find_title("chicago-express")), "thoroughness", 1)
    monkeypatch.setattr(estimate, "_TO_CHOOSE", 12)
    monkeypatch.setattr(estimate, "_TO_MEASURE", 36)
    monkeypatch.setattr(reviewing, "_SECOND", 9)
    monkeypatch.setattr(reviewing, "_CAUSE", 9)
    monkeypatch.setattr(timeline, "_PLAYOUTS", 12)


@pytest.fixture
def express(tmp_path):
    content = {"game": "chicago-express", "players": [NAME, "Bo", "Cy", "Di"], "moves": MOVES}
    write_document(tmp_path / "game.json", content)
    return tmp_path / "game.json"


def test_a_ruinous_bid_is_a_players_costliest_decision(express, tmp_path):
    output = review(express, "--player", "seat 1", "--json", "--html", tmp_path / "page.html")
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["played"] for line in lines][-1:] == ["decline expand"]
    assert lines[-1]["played_turn"] == ["decline expand"]
    worst = max(lines, key=lambda line: line["win_loss"][0])
    assert (worst["action"], worst["played"], worst["better"]) == (1, "bid 30", "pass")
    assert worst["played_turn"] is worst["better_turn"] is None  # inside a recorded auction
    assert worst["reason"].startswith("You keep $30 of your $30")
    assert worst["standing"] in ("blunder", "mistake")
    assert worst["worth_loss"][1] > 0
    assert all(None not in (*line["win_loss"], *line["worth_loss"]) for line in lines)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "bids $30 for the PRR share" in page
    assert NAME not in page
    assert page.index("costliest turn") < page.index("<svg")
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))


def test_a_stored_review_is_read_back_and_grows(express, monkeypatch):
    document, title, done = read_document(express), find_title("chicago-express"), {}
    scenario, percents = Scenario(title, open_recording(document).game.setup, 1), []

    def reviewed(last, stored):
        def progress(_, percent, __):
            percents.append(percent)

        given = ThisProcess(), scenario, ("expert",) * 4, document, last, 0, progress, stored
        return reviewing.weigh_record(*given).to_json()

    first, pieces = reviewed(1, done), set(done)
    assert percents == sorted(percents)
    assert percents[-1] == 100
    stored = json.loads(json.dumps(done))
    assert reviewed(1, stored | {min(pieces): ["damaged"]}) == first
    assert reviewed(2, stored)["decisions"][0] == first["decisions"][0]
    monkeypatch.setattr(reviewing, "Estimator", None)
    assert reviewed(1, stored) == first


def test_a_real_games_turns_are_whole_and_lead_from_one_to_the_next(shared):
    turns = record_turns(open_recording(read_document(shared / "1870/real/bank.json")), 800)
    by_action = {turn.action: turn for turn in reversed(turns)}
    assert by_action[722].actions[0] == "sell SLSF 1"
    assert "par GMO 68" in by_action[722].actions
    assert any(turn.automatic and not turn.begins_action for turn in turns)
    for turn, later in itertools.pairwise(turns):
        if turn.round != "auction":
            assert after(turn.game, turn.actions).snapshot() == later.game.snapshot()


def test_of_a_players_bids_in_one_contest_only_the_last_is_judged():
    actions = ["bid MRBC 45", "bid MRBC 50", "bid GRSC 20", "bid MRBC 55", "bid MRBC 60", "pass"]
    document = Document("game", {"game": "1870", "players": list("ABC"), "actions": actions})
    document.content["format_version"] = 2
    assert [turn.action for turn in record_turns(open_recording(document), 6)] == [1, 2, 3, 5, 6]


def judged(loss, spread=0.02, turn=None):
    gaps = loss + spread * np.resize([-1, 1], 30)
    lines = Line(("pass",), "passes"), Line(("bid MKT 165",), "bids")
    look = Look(*lines, [mean(gaps)], mean(100 * gaps), ["A reason."])
    return JudgedTurn(turn or Turn(1, new_game("1870"), ("pass",)), look, unit=1000)


def test_a_standing_order_counts_once():
    game, losses = new_game("1870"), (0.12, 0.2, 0.15, 0.11, 0.13)
    turns = [Turn(n, game, ("pass",), automatic=n != 3) for n in range(len(losses))]
    found = {turn: judged(loss, turn=turn) for turn, loss in zip(turns, losses, strict=True)}
    found |= reviewing._counted_once(list(found.values()), reviewing._standing_orders(turns))
    standings = [each.standing for each in found.values()]
    assert standings == ["counted once", "blunder", "counted once", "blunder", "blunder"]


def test_a_record_of_sales_holds_the_offer_and_every_players_last_word():
    game = new_game("chicago-express", [NAME, "Bo", "Cy", "Di"])
    for move in MOVES[:4]:
        game.apply(move)
    decisions = game.decisions("auction NYC 9 Cy")
    assert [(before.acting, words) for before, words in decisions] == [
        *((0, "auction NYC"), (0, "pass"), (1, "pass"), (2, "bid 9"), (3, "pass"))
    ]
    game.apply("auction NYC 9 Cy")
    for before, words in decisions[1:]:
        before.apply(words)
    assert decisions[1][0].snapshot() == game.snapshot()


def test_1870_keeps_its_review_of_runs_unless_decisions_are_asked_for():
    assert "best" in json.loads(review(RECORD, "--at", "SR 3", "--json").splitlines()[0])
    assert "--player goes with --decisions" in review(RECORD, "--player", "Player 1", status=2)
    assert "unknown player" in review(RECORD, "--decisions", "--player", "Zed", status=2)
    assert "one learned bot" in review(RECORD, "--decisions", "--bots", "standard", status=2)
    text = review(RECORD, "--decisions", "--at", 6, "--player", "Player 2")
    assert text.startswith("The game has reached")
    assert "Player 2's" in text
    assert "Player 1's costliest" not in text


def test_a_build_that_was_passed_over_is_an_exact_loss():
    content = read_document(RECORD).content
    recording = open_recording(Document("game", content))
    for index in range(len(recording.numbers)):
        before, words = recording.game.copy(), recording.play(index)
        if words.startswith("lay") and before.round == "OR 3.1":
            break
    earlier = {"actions": content["actions"][:index], "result": None, "status": "active"}
    content = {**content, **earlier, "typed_actions": ["run"]}
    recording = open_recording(Document("game", content))
    losses = ANALYSIS.exact_losses(record_turns(recording, len(recording.numbers))[-1])
    assert [(loss.kind, loss.revenue > 0) for loss in losses] == [("build", True)]
    assert losses[0].player == before.decision.player


@pytest.mark.parametrize(
    ("loss", "spread", "standing"),
    [
        (0.15, 0.02, "blunder"),
        (0.15, 0.35, "inaccuracy"),
        (0.15, 0.8, "unproven"),
        (0.06, 0.02, "mistake"),
        (0.005, 0.001, "unproven"),
        (-0.05, 0.02, "no worse"),
    ],
)
def test_a_loss_is_classed_only_as_far_as_the_evidence_allows(loss, spread, standing):
    each = judged(loss, spread)
    assert each.standing == standing
    assert (each.better is None) == (each.win_loss.value == 0) == (loss < 0)
