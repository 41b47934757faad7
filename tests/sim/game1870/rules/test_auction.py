from sim.game1870.rules import reasons as why
from sim.loading import new_game
from tests.sim.game1870.setups import acting, auction, corporation, play, player, refuses

ALL_PASS = ["pass"] * 4


def test_the_players_split_2100_of_the_banks_12000():
    for count, limit in zip(range(2, 8), (28, 20, 16, 13, 11, 9), strict=True):
        game = new_game("1870", count)
        assert game.worths() == [2100 // count] * count
        assert game.snapshot()["bank"] == 9900
        assert game.tables()[0].rows[0][3] == f"0 of {limit}"


def test_a_purchase_sends_each_next_private_to_its_only_bidder():
    game = auction("bid MRBC 45", "bid SCC 60", "bid MKT 165", "bid GRSC 20")
    owned = [player(game, name)["privates"] for name in game.players]
    assert owned == [["MRBC"], ["SCC"], [], ["GRSC"]]
    assert [player(game, name)["cash"] for name in game.players] == [480, 465, 525, 505]
    assert acting(game) == ("Ann", "bid")


def test_bidders_settle_a_private_with_the_lowest_bid_acting_first():
    game = auction("bid MRBC 45", "bid MRBC 50", "bid MRBC 55", "bid GRSC 20")
    for name, action in (("Ann", "bid MRBC 60"), ("Bo", "pass"), ("Cy", "bid MRBC 67")):
        assert acting(game)[0] == name
        game.apply(action)
    refuses(game, "bid MRBC 71", why.BID_TOO_LOW)
    game.apply("pass")
    assert (player(game, "Cy")["privates"], player(game, "Cy")["cash"]) == (["MRBC"], 525 - 67)
    assert (player(game, "Ann")["cash"], acting(game)[0]) == (525, "Ann")


def test_the_cheapest_private_loses_5_when_all_pass_and_is_taken_at_0():
    game = auction(*ALL_PASS)
    assert str(game.legal_actions()[0]) == "bid GRSC 15"
    play(game, *ALL_PASS * 3)
    assert (player(game, "Ann")["privates"], player(game, "Ann")["cash"]) == (["GRSC"], 525)
    assert acting(game)[0] == "Bo"


def test_sold_privates_pay_when_all_pass():
    game = auction("bid GRSC 20", "bid MRBC 40", *ALL_PASS)
    assert [player(game, name)["cash"] for name in game.players] == [510, 495, 525, 525]


def test_the_slsf_floats_at_once_and_the_mkt_private_brings_a_share():
    game = auction("buy GRSC", "buy MRBC", "buy SCC", "buy GSC", "buy SLSF")
    assert acting(game) == ("Ann", "first_par")
    play(game, "par SLSF 90", "buy MKT")
    assert (corporation(game, "SLSF")["cash"], corporation(game, "SLSF")["ipo"]) == (900, 8)
    assert player(game, "Ann") == {
        "cash": 525 - 20 - 140,
        "worth": 365 + 20 + 180,
        "shares": {"SLSF": 2},
        "privates": ["GRSC"],
    }
    # A share with no par is worth nothing.
    assert player(game, "Bo")["shares"] == {"MKT": 1}
    assert player(game, "Bo")["worth"] == 525
    assert (game.round, acting(game)[0]) == ("SR 1", "Cy")


def test_the_stock_round_starts_left_of_the_last_to_buy_at_the_listed_price():
    bids = ["bid MRBC 45", "bid SCC 55", "bid GSC 85", "bid SLSF 145", "bid MKT 165"]
    assert acting(auction(*bids, "buy GRSC", "par SLSF 68")) == ("Cy", "shares")
    assert acting(auction(*bids, *ALL_PASS * 4, "par SLSF 68")) == ("Cy", "shares")
