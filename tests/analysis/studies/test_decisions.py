"""`review --decisions`. benchmarks/review.py proves it on many planted mistakes."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from analysis.game1870.title import ANALYSIS
from analysis.studies.decisions.weighing import Played, Weighed, record_decisions
from cli import main
from sim import new_game
from sim.files.documents import Document, read_document, write_document
from sim.loading import open_recording

RECORD = Path(__file__).parents[3] / "examples" / "game.json"
NAME = "<b>Ann</b>"
# Ann pays all that she has for the first share, and then turns down her own turn.
MOVES = [f"auction PRR 30 {NAME}", "auction B&O 14 Bo", "auction C&O 13 Cy", "auction NYC 14 Di"]
MOVES += ["decline expand"]


def review(*words, status=0):
    result = CliRunner().invoke(main, ["review", *map(str, words), "--jobs", "1"])
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


@pytest.fixture
def express(tmp_path):
    content = {"game": "chicago-express", "players": [NAME, "Bo", "Cy", "Di"], "moves": MOVES}
    write_document(tmp_path / "game.json", content)
    return tmp_path / "game.json"


def test_a_ruinous_bid_is_a_players_costliest_decision(express, tmp_path):
    output = review(express, "--player", "seat 1", "--json", "--html", tmp_path / "page.html")
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["played"] for line in lines] == ["bid 30", "decline expand"]
    worst = max(lines, key=lambda line: line["win_loss"][0])
    assert (worst["action"], worst["better"]) == (1, "pass")
    assert worst["standing"] in ("blunder", "mistake")
    assert worst["worth_loss"][1] > 0
    assert all(None not in (*line["win_loss"], *line["worth_loss"]) for line in lines)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "“bid 30”" in page
    assert NAME not in page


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
    assert "Player 2: the costliest decisions" in text
    assert "Player 1" not in text.partition("costliest")[0]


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
    decisions = list(record_decisions(recording, len(recording.numbers)))
    losses = [e for e in ANALYSIS.exact_losses(decisions, recording.game) if e.action == index + 1]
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
    gaps = loss + spread * np.resize([-1, 1], 30)
    weighed = Weighed(Played(1, new_game("1870"), "pass"), "bid MKT 165", gaps, 1000 * gaps)
    assert weighed.standing == standing
    assert (weighed.better is None) == (weighed.win_loss.value == 0) == (loss < 0)
