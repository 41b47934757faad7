"""What the log of 1870 says. rules/test_traces.py adds up its money."""

import random

import pytest

from sim.errors import IllegalAction
from sim.loading import new_game
from tests.sim.game1870.random_play import any_action
from tests.sim.game1870.setups import (
    NAMES,
    SLSF_LINE,
    at,
    auction,
    play,
    recording,
    table,
    track,
    turn,
    variant,
)
from tests.sim.ledger import Ledger


def told(game, *actions):
    """Without what is skipped."""
    return [event.text for event in game.events_of(actions) if event.kind != "skip"]


def test_a_purchase_at_the_auction_differs_from_a_bid_and_from_a_win():
    assert told(auction(), "bid MRBC 45", "bid MRBC 50", "bid GRSC 20", "pass") == [
        "Ann bids $45 for Mississippi River Bridge (MRBC).",
        "Bo bids $50 for Mississippi River Bridge (MRBC).",
        "Cy buys Great River Shipping (GRSC) for $20.",
        "Ann drops out of the bidding for Mississippi River Bridge (MRBC).",
        "Bo wins Mississippi River Bridge (MRBC) for $50.",
    ]
    assert (
        told(auction(), *["pass"] * 16)[-1] == "Ann must take Great River Shipping (GRSC) for $0."
    )


def test_a_share_can_change_the_president_and_float_the_corporation():
    game = table(Ann={"MP": 2}, Bo={"MP": 2}, Cy={"MP": 1}, MP={"president": "Bo"})
    assert told(game, "buy MP") == [
        "Ann buys 10% of MP from the initial offering for $100.",
        "Ann becomes president of MP, in place of Bo.",
        "MP floats, and gets $1,000 from the bank.",
    ]


def test_a_sale_falls_only_once_the_president_has_let_it():
    game = table(Ann={"MP": 2}, Bo={"MP": 4})
    start = ["Ann sells 20% of MP for $200.", "Ann ends the turn."]
    assert told(game, "sell MP 2", "pass", "protect") == [
        *start,
        "Bo protects the price, and buys 20% of MP from the pool for $200.",
    ]
    assert told(game, "sell MP 2", "pass", "pass") == [
        *start,
        "Bo does not protect the 20% of MP that was sold.",
        "MP's price falls from $100 to $82.",
    ]


def test_a_tile_is_in_words_and_knows_its_hex():
    [event] = turn("MKT").events_of(["lay B11=6/5"])
    assert event.text == "MKT lays track in Kansas City (B11): tile 6, toward B9 and C12, for $40."
    assert (event.player, event.corporation, event.hexes) == ("Ann", "MKT", ("B11",))


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (
            "payout",
            [
                "SLSF pays out $30, $3 a share: $18 to Ann, $3 to Bo and $6 to its treasury.",
                "SLSF's price rises from $100 to $110.",
            ],
        ),
        (
            "half",
            [
                "SLSF pays half: it withholds $20 and pays out $10, $1 a share: $6 to Ann, "
                "$1 to Bo and $22 to its treasury in all.",
                "SLSF's price stays at $100.",
            ],
        ),
        ("withhold", ["SLSF withholds $30.", "SLSF's price falls from $100 to $90."]),
    ],
)
def test_a_dividend_gives_the_pay_for_a_share_and_for_each_holder(choice, expected):
    railway = {"trains": [2], "pool": 1} | at(0, 6)
    game = turn("SLSF", "run", SLSF=railway, Bo={"SLSF": 1}, tiles=track(SLSF_LINE))
    assert told(game, "run 30", choice) == ["SLSF runs for $30.", *expected]
    [run] = game.events_of(["run"])
    assert run.text.startswith("SLSF runs for $40: 2-train from Springfield, MO (E12) to Memphis")
    assert set(run.hexes) == set(SLSF_LINE.split()[:5])


def test_a_train_tells_its_phase_and_what_rusts_and_closes():
    game = turn(
        step="trains",
        phase=3,
        ATSF={"cash": 900, "trains": [3]},
        FW={"trains": [3, 3]},
        Bo={"privates": ["SCC"]},
        bank_trains={"4": 0},
    )
    assert told(game, "buy train 5")[:3] == [
        "ATSF buys a 5-train from the bank for $450.",
        "Phase 4 begins: brown tiles may be laid, the train limit is 2, later sets have 3 "
        "operating rounds and off-boards pay their next value.",
        "Southern Cattle (SCC), owned by Bo, closes.",
    ]
    game = turn(step="trains", ATSF={"trains": [2, 2]}, FW={"trains": [2]}, bank_trains={"3": 0})
    assert told(game, "buy train 4")[2] == "The 2-trains rust: ATSF loses 2 and FW loses 1."


def test_asking_for_events_changes_no_game_and_refuses_what_is_illegal():
    game = auction()
    before = game.state.copy()
    assert [event.action for event in game.events_of(["pass", "pass"])] == [1, 2]
    with pytest.raises(IllegalAction):
        game.events_of(["pass", "run"])
    assert game.state == before
    with game.logging(1) as events:
        play(game.copy(), "pass")
    assert events == []


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
@pytest.mark.parametrize(
    ("seed", "rules", "settings"),
    [(1, "printed", variant("port")), (2, "errata", {"privates.SCC.bonus": 15})],
)
def test_a_typed_game_adds_up_and_tells_the_same_after_reopening(seed, rules, settings):
    start = {"game": "1870", "players": NAMES, "rules": rules, "settings": settings}
    kept, chance = recording(start), random.Random(seed)
    ledger, unheard = Ledger(kept.game), new_game("1870", NAMES, rules, settings=settings)
    while not kept.game.is_over and len(kept.added) < 500:
        played = kept.add(action := any_action(kept.game, chance))
        ledger.add(played.events, played.number)
        ledger.check(kept.game.snapshot())
        assert play(unheard, action).state == kept.game.state
    ledger.check_end(kept.game)
    reopened = recording(kept.to_content())
    logged = map(reopened.logged, range(len(reopened.numbers)))
    assert [event for played in logged for event in played.events] == ledger.events
    assert {"offer", "run", "dividend", "phase"} <= {event.kind for event in ledger.events}
