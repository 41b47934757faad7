"""Buying trains, the phases, forced sales and bankruptcy."""

import pytest

from sim.game1870.rules import reasons as why
from tests.sim.game1870.setups import (
    ONLINE,
    acting,
    at,
    corporation,
    legal,
    play,
    player,
    refuses,
    track,
    turn,
)

ROUTE = track("B9 B11")


def trains(game, name="ATSF"):
    return corporation(game, name)["trains"]


def first_of(kind, phase, **parts):
    """The ATSF buys the train that ends this phase."""
    parts["ATSF"] = {"cash": 2000} | parts.get("ATSF", {})
    last = "2 3 4 5 6 8 10".split()[phase - 1]
    return play(turn(step="trains", phase=phase, bank_trains={last: 0}, **parts), f"buy {kind}")


def test_the_banks_trains():
    rows = turn(phase=1).tables()[-1].rows
    assert [row[:3] for row in rows] == [
        *(["2", "$80", 7], ["3", "$180", 6], ["4", "$300", 5], ["5", "$450", 4]),
        *(["6", "$630", 3], ["8", "$800", 3], ["10", "$950", 2], ["12", "$1,100", "any"]),
    ]


@pytest.mark.parametrize(
    ("phase", "kind", "owned", "left", "limit", "rounds"),
    [
        (1, 3, [2, 2], ["2", "2"], 4, 2),
        (2, 4, [2, 3], ["3"], 3, 2),
        (3, 5, [3, 4], ["3", "4"], 2, 3),
        (4, 6, [3, 4], ["4"], 2, 3),
        (5, 8, [4, 5], ["5"], 2, 3),
        (6, 10, [5, 6], ["5", "6"], 2, 3),
        (7, 12, [5, 6], ["6"], 2, 3),
    ],
)
def test_a_phase_starts_with_its_first_train(phase, kind, owned, left, limit, rounds):
    game = first_of(kind, phase, FW={"trains": owned}, pool_trains=owned[:1])
    assert (game.snapshot()["phase"], trains(game, "FW")) == (str(phase + 1), left)
    assert sum(game.state.pool_trains.tolist()) == len(left) - 1
    rules = game.board.phases[game.state.layout.phase]
    assert (rules.train_limit, rules.operating_rounds) == (limit, rounds)


def test_the_first_5_closes_the_privates_but_leaves_their_tokens():
    cattle = {"hex": "B9", "owner": "ATSF"}
    game = first_of(5, 3, Bo={"privates": ["MKT"]}, cattle=cattle)
    assert player(game, "Bo")["privates"] == corporation(game, "ATSF")["privates"] == []
    assert game.to_content()["cattle"] == cattle


def test_the_first_6_removes_the_cattle_and_a_closed_port():
    port = {"hex": "H17", "owner": "FW", "open": False}
    game = first_of(6, 4, port=port, cattle={"hex": "B9", "owner": "ATSF"})
    assert not {"port", "cattle"} & set(game.to_content())


def test_a_corporation_over_the_limit_discards_to_the_pool_at_once():
    game = first_of(5, 3, FW={"trains": [3, 3, 4]})
    assert (acting(game), legal(game)) == (
        ("Di", "discard"),
        ["discard 3 from FW", "discard 4 from FW"],
    )
    play(game, "discard 4", "buy train 4 from pool")
    assert (trains(game), corporation(game, "ATSF")["cash"]) == (["4", "5"], 2000 - 450 - 300)


def test_a_train_from_another_corporation_needs_consent_unless_one_player_runs_both():
    game = turn(step="trains", Ann={"SP": 6}, SP={"trains": [2]}, FW={"trains": [3]})
    assert acting(play(game, "buy train 2 from SP 1")) == ("Ann", "trains")
    assert acting(play(game, "buy train 3 from FW 499")) == ("Di", "offer")
    game.apply("accept")
    assert (trains(game), corporation(game, "FW")["cash"]) == (["2", "3"], 999)


def test_diesels_are_on_sale_from_phase_5_and_rust_only_the_4s():
    parts = {"step": "trains", "options": ["diesels"], "FW": {"trains": [4, 5]}}
    refuses(turn(phase=4, ATSF={"cash": 2000}, **parts), "buy train D", why.NOT_ON_SALE)
    game = play(turn(phase=5, ATSF={"cash": 2000}, **parts), "buy train D")
    assert (game.snapshot()["phase"], trains(game, "FW")) == ("D", ["5"])
    assert [row[0] for row in game.tables()[-1].rows] == ["6", "D"]


def test_a_trade_in_saves_300_even_at_the_limit_and_goes_to_the_pool():
    game = turn(step="trains", phase=5, options=["diesels"], ATSF={"cash": 800, "trains": [5, 6]})
    game.apply("trade 5 for D")
    assert (trains(game), corporation(game, "ATSF")["cash"]) == (["6", "D"], 0)
    assert game.to_content()["pool_trains"] == ["5"]


def test_a_train_is_compulsory_only_with_a_route():
    assert "pass" in legal(turn(step="trains"))
    assert legal(turn(step="trains", tiles=ROUTE)) == ["buy train 3"]


def forced(cash, **parts):
    """The ATSF has this much toward a 3-train, and its president has nothing."""
    parts["Ann"] = {"cash": 0} | parts.get("Ann", {})
    parts["ATSF"] = {"cash": cash} | parts.get("ATSF", {})
    return turn(step="trains", tiles=ROUTE, **parts)


def test_the_president_adds_the_rest_but_nothing_toward_another_corporations_train():
    game = forced(30, Ann={"cash": 200}, FW={"trains": [2]})
    refuses(game, "buy train 2 from FW 31", why.CORPORATION_CASH)
    game.apply("buy train 3")
    assert (player(game, "Ann")["cash"], corporation(game, "ATSF")["cash"]) == (50, 0)


def test_a_president_with_80_percent_sells_down_to_60_though_one_share_would_do():
    assert legal(forced(170, Ann={"ATSF": 8})) == ["sell ATSF 2"]


def test_a_forced_sale_can_be_protected_and_leaves_the_turn_order_alone():
    game = forced(100, Ann={"SP": 1}, Bo={"SP": 5}, SP=at(0, 5), priority="Di")
    assert acting(play(game, "sell SP 1", "buy train 3")) == ("Bo", "protection")
    game.apply("protect")
    assert (corporation(game, "SP")["price"], game.snapshot()["priority"]) == (90, "Di")
    assert acting(game) == ("Bo", "track")


def test_a_fall_from_a_forced_sale_puts_the_waiting_corporations_in_order_again():
    waiting = {"Bo": {"SP": 4}, "SP": at(0, 5), "Cy": {"MP": 6}, "MP": at(0, 4)}
    game = play(forced(0, Ann={"SP": 2}, **waiting), "sell SP 2", "buy train 3", "pass")
    assert acting(game) == ("Cy", "track")


@pytest.mark.parametrize(
    ("parts", "step"),
    [
        ({}, "track"),
        ({"rules": ONLINE}, "protection"),
        ({"rules": ONLINE, "options": ["can_protect_if_sold"]}, "track"),
    ],
)
def test_only_the_site_lets_a_president_protect_his_own_forced_sale(parts, step):
    game = forced(100, Ann={"SP": 6}, SP=at(6, 0), ATSF=at(0, 9), **parts)
    assert acting(play(game, "sell SP 1", "sell ATSF 1", "buy train 3"))[1] == step


@pytest.mark.parametrize(("rules", "price"), [("printed", 20), (ONLINE, 40)])
def test_a_bankrupt_sells_what_he_may_and_the_game_ends_at_once(rules, price):
    game = forced(0, rules=rules, Ann={"cash": 7, "ATSF": 4}, Bo={"ATSF": 2}, ATSF=at(4, 0))
    assert sorted(legal(game)) == ["bankrupt", "sell ATSF 1", "sell ATSF 2"]
    game.apply("bankrupt")
    assert (game.snapshot()["ending"], corporation(game, "ATSF")["price"]) == ("bankrupt", price)
    assert (player(game, "Ann")["cash"], game.worths()[0]) == (0, 2 * price)
