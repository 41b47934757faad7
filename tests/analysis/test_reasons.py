"""Exact reasons: each speaks for its own turn, and never for the turn that it is set against."""

import pytest

from analysis.studies.moments.reasons import exact_reasons
from sim import load_game, new_game
from tests.sim.chicago_express.setups import played, position
from tests.sim.game1870.setups import play, table, track, turn

RUNNING = {"tiles": track("B9 B11"), "ATSF": {"trains": ["2"]}}
BARE = {"Ann": {"MP": 4}, "Bo": {"MP": 2}, "MP": {"cash": 30}, "tiles": track("C18 B19")}


def dividend():
    return play(turn(step="run", **RUNNING), "run")


CASES = [
    (lambda: new_game("1870", 4), "bid GRSC 20", "pass", "You get the GRSC for $20."),
    (lambda: turn(**RUNNING), "lay B9=14/0", "pass", "The ATSF runs for $50, not $40."),
    (dividend, "payout", "withhold", "It pays you $24 now."),
    (dividend, "withhold", "payout", "The ATSF has $540 left, not $516."),
    (table, "par MP 68", "pass", "You start the MP, which brings $680 of new capital as it"),
    (table, "par MP 100", "par MP 68", "The MP gets $1,000 as it floats, not $680."),
    (table, "pass", "par MP 68", "You keep the priority deal if the others pass."),
    (lambda: table(**BARE), "sell MP 3", "pass", "Otherwise you would owe $150 for the MP's train"),
    (played, "pass", "bid 20", "You keep $20 of your $40, while the PRR share pays $7 a round"),
    (position, "expand PRR Q5 Q6 R4", "decline expand", "16 hexes from Chicago, not 17"),
]


@pytest.mark.parametrize(("make", "better", "other", "words"), CASES)
def test_a_reason_speaks_for_its_own_turn(make, better, other, words):
    game = make()
    assert words in " ".join(exact_reasons(game, (better,), (other,)))
    assert words not in " ".join(exact_reasons(game, (other,), (better,)))
    assert exact_reasons(game, (better,), (better,)) == []


def test_new_capital_is_no_reason_against_a_turn_that_brings_more():
    assert "capital" not in " ".join(exact_reasons(table(), ("par ATSF 68",), ("par MP 82",)))


@pytest.mark.parametrize(
    ("name", "action", "better", "other", "words"),
    [
        ("bank", 338, ("lay E12=14/1", "station E12"), ("pass",), "runs for $160, not $100"),
        ("river", 318, ("buy private MKT 316",), ("pass",), "It pays you $316 now"),
    ],
)
def test_the_reasons_in_real_games(shared, name, action, better, other, words):
    game = load_game(shared / f"1870/real/{name}.json", before=action)
    assert words in exact_reasons(game, better, other)[0]
