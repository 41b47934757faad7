"""Buying, selling, presidencies, price protection, redemption and reissue."""

import pytest

from sim.game1870.rules import reasons as why
from tests.sim.game1870.setups import (
    ONLINE,
    acting,
    at,
    corporation,
    legal,
    load,
    play,
    player,
    refuses,
    table,
)

THIRTEEN = {"SP": 6, "MP": 6, "ATSF": 4}  # certificates, of 16


def test_a_corporation_floats_with_ten_times_par_at_60_percent():
    game = table(Ann={"ATSF": 4}, ATSF={"price": 76, "par": 76})
    play(game, "buy ATSF from ipo", "pass")
    assert corporation(game, "ATSF")["cash"] == 0
    game.apply("buy ATSF from ipo")
    assert (corporation(game, "ATSF")["cash"], player(game, "Bo")["cash"]) == (760, 424)


def test_a_share_costs_par_when_new_and_market_price_from_the_pool():
    for source, left in (("ipo", 424), ("pool", 380)):
        game = table(Bo={"ATSF": 6}, ATSF=at(0, 8) | {"par": 76, "pool": 1})
        assert player(play(game, f"buy ATSF from {source}"), "Ann")["cash"] == left


def test_the_round_ends_when_all_pass_and_priority_is_left_of_the_last_to_act():
    game = play(table(Di={"ATSF": 6}), "pass", "buy ATSF", "pass", "pass", "pass", "pass")
    assert game.round == "SR 3"
    game.apply("pass")
    assert (game.round, game.snapshot()["priority"]) == ("OR 3.1", "Cy")


def test_yellow_shares_are_no_certificates_and_green_ones_pass_60_percent():
    full = {"SP": 6, "MP": 6, "IC": 6, "TP": 2}
    yellow = table(Ann=full | {"ATSF": 5}, ATSF=at(0, 0) | {"pool": 1})
    assert "buy ATSF from ipo" in legal(yellow)
    refuses(table(Ann={"ATSF": 6}, ATSF=at(0, 0)), "buy ATSF", why.HOLDING_LIMIT)
    green = play(table(Ann=full | {"ATSF": 6}, ATSF=at(3, 0)), "buy ATSF")
    assert player(green, "Ann")["shares"]["ATSF"] == 7
    refuses(green, "buy ATSF", why.ONE_PURCHASE)


@pytest.mark.parametrize("rules", ["printed", ONLINE])
def test_several_brown_shares_must_all_come_from_the_pool(rules):
    def brown(*actions):
        game = table(rules=rules, Ann={"SP": 6}, Bo={"ATSF": 5}, ATSF=at(6, 0) | {"pool": 3})
        return play(game, *actions)

    assert player(brown(*["buy ATSF from pool"] * 3), "Ann")["cash"] == 440
    refuses(brown("buy ATSF from ipo"), "buy ATSF from pool", why.ONE_PURCHASE)
    refuses(brown("buy ATSF from pool"), "buy ATSF from ipo", why.ONE_PURCHASE)
    after_a_sale = legal(brown("buy ATSF from pool", "sell SP 1"))
    assert ("buy ATSF from pool" in after_a_sale) == (rules == ONLINE)


def test_a_stock_that_leaves_yellow_forces_a_sale_but_over_60_percent_alone_does_not():
    hand = {"SP": 6, "MP": 6, "IC": 6, "ATSF": 3}
    assert "pass" in legal(table(rules=ONLINE, Ann=hand, ATSF=at(0, 0)))
    game = table(rules=ONLINE, Ann=hand, ATSF=at(0, 1))
    assert {words.split()[0] for words in legal(game)} == {"sell"}
    assert "pass" in legal(play(game, "sell SP 1"))
    assert "pass" in legal(table(rules=ONLINE, Ann={"ATSF": 8}))


@pytest.mark.parametrize("rules", ["printed", ONLINE])
def test_only_the_printed_rules_make_a_holder_sell_down_after_green(rules):
    game = table(rules=rules, Ann={"ATSF": 6}, Bo={"ATSF": 3}, ATSF=at(3, 0))
    play(game, "buy ATSF", *["pass"] * 5)
    assert corporation(game, "ATSF")["price"] == 55  # sold out, and so up into yellow
    content = game.to_content()
    del content["operating"], content["step"]
    assert ("pass" in legal(load(content | {"round": "SR 4", "turn": "Ann"}))) == (rules == ONLINE)


def test_the_presidency_passes_to_a_larger_holder_and_of_equals_the_nearest():
    game = table(turn="Bo", Ann={"ATSF": 3}, Bo={"ATSF": 4}, Di={"ATSF": 3})
    assert corporation(play(game.copy(), "sell ATSF 1"), "ATSF")["president"] == "Bo"
    assert corporation(play(game.copy(), "sell ATSF 2"), "ATSF")["president"] == "Di"
    assert player(play(game, "sell ATSF 3"), "Bo")["shares"] == {"ATSF": 1}
    game = table(Ann={"SP": 2}, Bo={"SP": 2}, SP={"president": "Bo"})
    assert corporation(play(game, "buy SP"), "SP")["president"] == "Ann"


def test_a_private_bought_from_a_player_needs_consent_and_is_the_turns_purchase():
    game = play(table(Ann={"SP": 6}, Bo={"privates": ["SCC"]}), "buy private SCC 1")
    assert (acting(game), legal(game)) == (("Bo", "offer"), ["accept", "refuse"])
    refused = play(game.copy(), "refuse")
    assert (player(refused, "Bo")["privates"], acting(refused)) == (["SCC"], ("Ann", "shares"))
    game.apply("accept")
    assert (player(game, "Ann")["privates"], player(game, "Bo")["cash"]) == (["SCC"], 501)
    refuses(game, "par MP 68", why.ONE_PURCHASE)
    refuses(table(phase=1, Bo={"privates": ["SCC"]}), "buy private SCC 9", why.PRIVATES_PHASE)


def test_prices_fall_when_the_sellers_turn_ends_each_block_in_the_order_sold():
    game = table(Ann={"ATSF": 2, "SP": 1}, Bo={"ATSF": 4}, Cy={"SP": 5})
    play(game, "sell SP 1", "sell ATSF 2")
    assert (corporation(game, "ATSF")["price"], player(game, "Ann")["cash"]) == (100, 800)
    assert acting(play(game, "pass")) == ("Cy", "protection")
    assert acting(play(game, "pass")) == ("Bo", "protection")
    assert acting(play(game, "pass")) == ("Bo", "shares")
    assert [corporation(game, name)["price"] for name in ("SP", "ATSF")] == [90, 82]


def test_a_protector_buys_past_60_percent_and_play_goes_on_from_his_left():
    game = play(table(Ann={"ATSF": 2}, Cy={"ATSF": 6}), "sell ATSF 2", "pass", "protect")
    assert (player(game, "Cy")["shares"], player(game, "Cy")["cash"]) == ({"ATSF": 8}, 300)
    assert (corporation(game, "ATSF")["price"], corporation(game, "ATSF")["market"]) == (100, 0)
    assert (acting(game), game.snapshot()["priority"]) == (("Di", "shares"), "Di")
    assert play(game, *["pass"] * 4).round == "OR 3.1"


def test_a_president_needs_the_cash_to_protect():
    game = play(table(Ann={"ATSF": 2}, Cy={"ATSF": 6, "cash": 199}), "sell ATSF 2", "pass")
    assert (acting(game), corporation(game, "ATSF")["price"]) == (("Bo", "shares"), 82)


def test_certificates_are_counted_at_the_price_before_the_sale():
    def after_selling(shares, cell, hand=THIRTEEN):
        game = table(Ann={"ATSF": 4}, Cy=hand, ATSF=cell | {"president": "Cy"})
        return acting(play(game, f"sell ATSF {shares}", "pass"))

    assert after_selling(4, at(0, 3)) == ("Bo", "shares")
    assert after_selling(3, at(0, 3)) == ("Cy", "protection")
    assert after_selling(4, at(0, 0), THIRTEEN | {"IC": 6, "TP": 3}) == ("Cy", "protection")


def test_a_seller_may_meet_the_limit_by_a_fall_that_is_then_protected():
    hand = {"SP": 6, "MP": 6, "IC": 6, "ATSF": 3}
    game = play(table(Ann=hand, Cy={"ATSF": 4}, ATSF=at(0, 1)), "sell ATSF 1", "pass", "protect")
    assert (game.tables()[0].rows[0][3], acting(game)[0]) == ("17 of 16", "Di")


@pytest.mark.parametrize("option", [None, "can_protect_if_sold", "original_rules"])
def test_a_president_who_sold_this_round_protects_only_with_the_option(option):
    game = table(options=[option] * bool(option), Ann={"ATSF": 5}, Bo={"ATSF": 2})
    assert acting(play(game, "sell ATSF 1", "pass")) == ("Bo", "shares")
    play(game, "sell ATSF 1", "pass")
    assert acting(game) == (("Ann", "protection") if option else ("Cy", "shares"))


def test_a_redemption_from_the_pool_needs_no_consent_and_is_the_whole_turn():
    game = play(table(Ann={"ATSF": 6}, ATSF={"pool": 1}), "redeem ATSF from pool")
    atsf = corporation(game, "ATSF")
    assert (atsf["cash"], atsf["treasury"], atsf["market"]) == (400, 1, 0)
    assert acting(game) == ("Bo", "shares")


def test_a_redemption_from_another_player_needs_his_consent():
    game = play(table(Ann={"ATSF": 6}, Cy={"ATSF": 1}), "redeem ATSF from Cy")
    assert acting(game) == ("Cy", "offer")
    assert player(play(game.copy(), "refuse"), "Cy")["shares"] == {"ATSF": 1}
    assert player(play(game, "accept"), "Cy")["cash"] == 600


def test_the_site_lets_a_corporation_redeem_with_cash_from_this_round():
    parts = {"Ann": {"ATSF": 6}, "ATSF": {"pool": 1, "round_cash": 99}}
    refuses(table(**parts), "redeem ATSF", why.ROUND_CASH)
    assert "redeem ATSF from pool" in legal(table(rules=ONLINE, **parts))


@pytest.mark.parametrize(("rules", "first"), [("printed", "Ann"), (ONLINE, "Bo")])
def test_a_possible_redemption_alone_keeps_a_turn_open_only_under_the_printed_rules(rules, first):
    game = table(rules=rules, Ann={"ATSF": 5, "cash": 0}, ATSF={"pool": 5})
    assert acting(game) == (first, "shares")


def reissuing(price, par=68, **parts):
    atsf = {"price": price, "row": 0, "par": par, "treasury": 2, "ipo": 0}
    return table(Ann={"ATSF": 6}, Bo={"ATSF": 2}, ATSF=atsf, **parts)


PRINTED_PARS = {
    **{100: 76, 110: 82, 120: 90, 140: 110, 160: 120, 180: 140, 200: 140, 225: 160},
    **{250: 180, 275: 200, 300: 225, 325: 250, 350: 250, 375: 275, 400: 300},
}


@pytest.mark.parametrize(
    ("parts", "pars"),
    [
        ({}, PRINTED_PARS),
        ({"rules": ONLINE}, PRINTED_PARS | {200: 160, 350: 275}),
        ({"options": ["max_reissue_200"]}, {n: min(200, par) for n, par in PRINTED_PARS.items()}),
    ],
)
def test_the_par_of_a_reissue(parts, pars):
    games = {price: play(reissuing(price, **parts), "reissue ATSF") for price in pars}
    assert {price: corporation(game, "ATSF")["par"] for price, game in games.items()} == pars


def test_a_reissue_never_lowers_the_par_and_its_shares_pay_the_corporation():
    game = play(reissuing(110, par=100), "reissue ATSF", "buy ATSF from ipo")
    atsf = corporation(game, "ATSF")
    assert (atsf["par"], atsf["ipo"], atsf["treasury"], atsf["cash"]) == (100, 1, 0, 600)


def test_only_the_site_takes_a_reissue_after_trading():
    refuses(play(reissuing(100), "par SP 68"), "reissue ATSF", why.WHOLE_TURN)
    game = play(reissuing(100, rules=ONLINE), "par SP 68", "reissue ATSF")
    assert (corporation(game, "ATSF")["ipo"], acting(game)[0]) == (2, "Bo")


def test_a_game_in_which_nobody_can_ever_act_again_ends():
    game = table(phase=4, **{name: {"cash": 10} for name in ("Ann", "Bo", "Cy", "Di")})
    assert (game.snapshot()["ending"], game.worths()) == ("stalled", [10] * 4)


def test_a_game_of_nothing_but_passes_ends_at_the_99th_stock_round():
    game = play(table(round="SR 97"), *["pass"] * 7)
    assert (game.round, play(game, "pass").snapshot()["ending"]) == ("SR 98", "stalled")
