import json

import pytest
from click.testing import CliRunner

from analysis.game1870.threats import threat_sentences
from cli import main
from sim.game1870.threats import handovers
from sim.loading import new_game
from tests.sim.game1870.setups import play, table, table_content, track

TRACK = track("B9 B11")


@pytest.mark.parametrize(
    ("holdings", "handover"),
    [
        ({"Ann": {"MP": 4}, "Bo": {"MP": 2}}, ("Bo", 3)),
        (
            {"Ann": {"MP": 3}, "Cy": {"MP": 3}, "Di": {"MP": 3}, "MP": {"president": "Ann"}},
            ("Cy", 1),
        ),
        ({"Ann": {"MP": 5}, "Bo": {"MP": 1}}, None),  # nobody can take the certificate
        ({"Ann": {"MP": 4}, "Bo": {"MP": 2}, "MP": {"pool": 3}}, None),  # the pool is too full
    ],
)
def test_a_handover_is_the_smallest_sale_that_makes_one(holdings, handover):
    game = table(**holdings)
    found = list(handovers(game.board, game.state))
    named = [(game.players[each.successor], each.shares) for each in found]
    assert named == [handover] * bool(handover)
    for successor, shares in named:
        play(game, f"sell MP {shares}")
        assert game.snapshot()["corporations"]["MP"]["president"] == successor


def rusting_table(treasury, cash):
    atsf = {"trains": ["2", "2"], "cash": treasury}
    mkt = {"trains": ["2", "3", "3", "3"]}
    return {
        "Ann": {"ATSF": 6, "cash": cash},
        "Bo": {"MKT": 6},
        "ATSF": atsf,
        "MKT": mkt,
        "tiles": TRACK,
    }


@pytest.mark.parametrize(
    ("treasury", "cash", "words"),
    [
        (300, 0, "ATSF needs a train at $300, and can pay for it."),
        (100, 200, "ATSF needs a train at $300: Ann must find $200, and has the cash."),
        (100, 150, "ATSF needs a train at $300: Ann must find $200, is $50 short, and must sell"),
    ],
)
def test_rusting_says_who_must_find_how_much(treasury, cash, words):
    lost, forced = threat_sentences(table(**rusting_table(treasury, cash)))[
        "The first 4-train, after 3 more trains"
    ]
    assert lost == "It rusts ATSF's 2, 2; MKT's 2."
    assert forced.startswith(words)


def test_a_president_who_cannot_sell_enough_would_go_bankrupt():
    parts = rusting_table(0, 10)
    parts["ATSF"] |= {"pool": 4}
    assert threat_sentences(table(**parts)) == {
        "The first 4-train, after 3 more trains": [
            "It rusts ATSF's 2, 2; MKT's 2.",
            "ATSF needs a train at $300: Ann must find $300, is $290 short, and would go bankrupt.",
        ],
        "The first 6-train, after 12 more trains": [
            "It rusts MKT's 3, 3, 3.",
            "MKT needs a train at $630: Bo must find $130, and has the cash.",
        ],
    }


def test_only_a_corporation_with_a_route_must_buy():
    parts = {"Ann": {"ATSF": 6}, "ATSF": {"cash": 20}, "phase": 1}
    assert threat_sentences(table(**parts)) == {}
    assert threat_sentences(table(**parts, tiles=TRACK)) == {
        "Without a train now": ["ATSF needs a train at $80: Ann must find $60, and has the cash."]
    }


def test_a_diesel_can_come_out_of_turn():
    parts = {"Ann": {"ATSF": 6}, "ATSF": {"trains": ["4", "6"]}, "phase": 5, "tiles": TRACK}
    assert threat_sentences(table(**parts, options=["diesels"])) == {
        "The first D-train, on sale now": ["It rusts ATSF's 4."]
    }


def test_a_new_game_has_none_and_finding_them_changes_nothing():
    assert threat_sentences(new_game("1870")) == {}
    game = table(**rusting_table(0, 0))
    before = game.state.copy()
    assert threat_sentences(game)
    assert game.state == before


def test_show_prints_them(tmp_path):
    path = tmp_path / "state.json"
    path.write_text(json.dumps(table_content(Ann={"MP": 4}, Bo={"MP": 2})))
    assert (
        "Ann can hand MP to Bo by selling 30%."
        in CliRunner().invoke(main, ["show", str(path)]).stdout
    )


def test_a_presidents_cash_pays_for_only_one_of_two_trains():
    parts = {"Ann": {"ATSF": 6, "MKT": 6, "cash": 100}, "ATSF": {"cash": 20}, "MKT": {"cash": 10}}
    assert threat_sentences(table(**parts, phase=1, tiles=TRACK))["Without a train now"] == [
        "ATSF needs a train at $80: Ann must find $60.",
        "MKT needs a train at $80: Ann must find $70.",
        "For both trains, Ann must find $130, and is $30 short.",
    ]
