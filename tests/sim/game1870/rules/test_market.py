"""Markers, dividends, the operating order, closing and the endings."""

import pytest

from analysis.game1870.drawing.pictures import draw_game
from sim.game1870.components import CORPORATIONS
from tests.sim.game1870.setups import (
    ONLINE,
    acting,
    at,
    corporation,
    finish_turn,
    play,
    player,
    table,
    track,
    turn,
)

ALL_PASS = ["pass"] * 4


def order(game):
    return [CORPORATIONS[n] for n in game.state.order.tolist()[: game.state.order_length]]


def paying(choice, atsf=(), revenue=100, **parts):
    return play(turn(step="dividend", ATSF={"revenue": revenue} | dict(atsf), **parts), choice)


@pytest.mark.parametrize(("shares", "price"), [(1, 82), (2, 82), (3, 72), (4, 72)])
def test_a_fall_that_would_end_one_row_beyond_the_ledge_stops_on_it(shares, price):
    game = play(table(Ann={"ATSF": 6}, ATSF=at(4, 9)), f"sell ATSF {shares}", "pass")
    assert corporation(game, "ATSF")["price"] == price


def test_a_marker_held_by_the_ledge_keeps_its_place_in_the_stack():
    markers = {"ATSF": at(5, 9) | {"stack": 1}, "SP": at(5, 9) | {"stack": 2}}
    game = table(Ann={"ATSF": 6, "SP": 6}, **markers)
    assert order(play(game, "sell ATSF 1", "pass", *ALL_PASS)) == ["ATSF", "SP"]


def test_ties_go_to_the_right_then_up_then_the_top_of_the_stack():
    game = table(
        Ann={"ATSF": 6, "SP": 6},
        Bo={"MP": 6, "IC": 6},
        Cy={"TP": 6, "GMO": 6},
        **{"ATSF": at(0, 5), "SP": at(1, 6), "MP": at(0, 6), "IC": at(0, 7)},
        **{"TP": at(8, 5), "GMO": at(7, 4)},
    )
    play(game, "pass", "sell MP 1", "pass", *ALL_PASS)
    assert order(game) == ["IC", "SP", "MP", "ATSF", "TP", "GMO"]
    game = table(Ann={"ATSF": 6, "SP": 6}, ATSF=at(10, 6), SP=at(9, 5))
    assert order(play(game, *ALL_PASS)) == ["ATSF", "SP"]
    game = table(Ann={"ATSF": 6, "SP": 6}, ATSF=at(5, 5), SP=at(4, 4))
    assert order(play(game, *ALL_PASS)) == ["ATSF", "SP"]


@pytest.mark.parametrize(
    ("cell", "after"), [((3, 6), [2, 6]), ((0, 6), [1, 7]), ((0, 20), [0, 20])]
)
def test_a_sold_out_stock_rises_and_on_the_top_row_goes_right_and_down(cell, after):
    game = table(Ann={"ATSF": 6, "SP": 6}, Bo={"ATSF": 3}, ATSF=at(*cell) | {"treasury": 1})
    play(game, *ALL_PASS)
    assert (corporation(game, "ATSF")["cell"], corporation(game, "SP")["cell"]) == (after, [0, 6])


@pytest.mark.parametrize(
    ("choice", "cell", "printed", "online"),
    [
        ("payout", (2, 6), [2, 7], [2, 7]),
        ("half", (2, 6), [2, 6], [2, 6]),
        ("withhold", (2, 6), [2, 5], [2, 5]),
        ("payout", (4, 15), [3, 15], [3, 15]),  # a row's end
        ("withhold", (2, 0), [3, 0], [3, 0]),  # its start
        ("payout", (5, 9), [5, 10], [4, 9]),  # the ledge on the right
        ("withhold", (5, 10), [5, 10], [5, 9]),  # on the left
    ],
)
def test_a_dividend_moves_the_marker(choice, cell, printed, online):
    assert corporation(paying(choice, at(*cell)), "ATSF")["cell"] == printed
    assert corporation(paying(choice, at(*cell), rules=ONLINE), "ATSF")["cell"] == online
    assert corporation(paying(choice, at(*cell), rules="errata"), "ATSF")["cell"] == online


def test_unsold_and_redeemed_shares_pay_the_corporation_and_the_pool_no_one():
    game = turn(step="dividend", ATSF={"revenue": 100, "pool": 1, "treasury": 1})
    bank = game.state.bank
    game.apply("payout")
    assert (player(game, "Ann")["cash"], corporation(game, "ATSF")["cash"]) == (560, 530)
    assert game.state.bank == bank - 90


@pytest.mark.parametrize(
    ("rules", "kept", "share"), [("printed", 40, 3), ("errata", 40, 3), (ONLINE, 30, 4)]
)
def test_half_of_70(rules, kept, share):
    game = paying("half", revenue=70, rules=rules)
    assert player(game, "Ann")["cash"] == 500 + 6 * share
    assert corporation(game, "ATSF")["cash"] == 500 + kept + 4 * share


def test_no_revenue_counts_as_withholding():
    assert corporation(play(turn(), "pass"), "ATSF")["cell"] == [0, 5]


def test_privates_pay_at_the_start_of_each_operating_round():
    game = table(Ann={"ATSF": 6, "privates": ["MKT"]}, ATSF={"privates": ["GRSC"]})
    finish_turn(play(game, *ALL_PASS))
    assert game.round == "OR 3.2"
    assert (player(game, "Ann")["cash"], corporation(game, "ATSF")["cash"]) == (540, 510)


def test_the_home_station_is_placed_free_when_the_first_turn_starts():
    game = table(Ann={"ATSF": 6, "SP": 6}, ATSF={"operated": False}, SP={"operated": False})
    play(game, *ALL_PASS)
    assert [corporation(game, name)["tokens"] for name in ("ATSF", "SP")] == [["B9"], []]
    assert corporation(game, "ATSF")["cash"] == 500


def test_a_corporation_that_closes_on_its_own_turn_loses_all_and_the_next_operates():
    atsf = at(8, 1) | {"trains": [2], "privates": ["SCC"]}
    game = turn(ATSF=atsf, order=["ATSF", "FW"])
    bank = game.state.bank
    game.apply("pass")
    assert "ATSF" not in game.snapshot()["corporations"]
    assert (player(game, "Ann")["shares"], game.state.bank) == ({}, bank + 500)
    assert (game.to_content()["pool_trains"], acting(game)) == (["2"], ("Di", "track"))
    assert "SCC" not in str(game.snapshot())
    assert sum(game.state.layout.stations.tolist()).bit_count() == 1


def test_a_sale_that_closes_a_waiting_corporation_takes_its_turn_away():
    game = turn(
        step="trains",
        tiles=track("B9 B11"),
        Ann={"cash": 0, "SP": 1},
        Bo={"SP": 5, "cash": 0},
        ATSF={"cash": 170},
        SP=at(7, 0),
        order=["ATSF", "SP", "FW"],
    )
    play(game, "sell SP 1", "buy train 3")
    assert (order(game), acting(game)) == (["ATSF", "FW"], ("Di", "track"))


@pytest.mark.parametrize(
    ("closed", "options", "limit"),
    [(1, [], 14), (2, [], 14), (1, ["original_rules"], 14), (2, ["original_rules"], 12)],
)
def test_closings_lower_the_certificate_limit(closed, options, limit):
    game = table(options=options, **{name: {"closed": True} for name in ["SP", "MP"][:closed]})
    assert game.tables()[0].rows[0][3] == f"0 of {limit}"


def test_the_original_market_has_other_zones():
    for options, zones in (([], "brown yellow"), (["original_market"], "green white")):
        game = table(options=options, Ann={"ATSF": 6, "SP": 6}, ATSF=at(4, 0), SP=at(6, 5))
        market = {row[0]: row[3] for row in game.tables()[2].rows}
        assert [market["ATSF"], market["SP"]] == zones.split()


def rounds_left(game):
    rounds = [game.round]
    while not game.is_over and game.round != "SR 5":
        rounds.append(play(game, "pass").round)
    return list(dict.fromkeys(rounds))


def test_a_broken_bank_pays_on_and_ends_the_game_after_the_set():
    game = paying("payout", bank=10)
    assert game.state.bank == -90
    assert rounds_left(game) == ["OR 3.1", "OR 3.2", "end"]
    assert game.snapshot()["ending"] == "bank"


def test_a_bank_that_breaks_in_a_stock_round_leaves_one_more_set_even_if_it_recovers():
    game = play(table(Ann={"ATSF": 6}, bank=10), "sell ATSF 1", "par SP 100")
    assert game.state.bank > 0
    assert rounds_left(game) == ["SR 3", "OR 3.1", "OR 3.2", "end"]


def test_the_number_of_operating_rounds_is_fixed_when_the_set_begins():
    game = play(turn(step="trains", phase=1, bank_trains={"2": 0}), "buy train 3")
    assert rounds_left(game) == ["OR 3.1", "SR 4", "OR 4.1", "OR 4.2", "SR 5"]


def test_400_ends_the_game_only_with_the_option():
    assert not paying("payout", at(0, 19), rules=ONLINE).is_over
    game = paying("payout", at(0, 19), options=["finish_on_400"], rules=ONLINE)
    assert (game.snapshot()["ending"], game.worths()[0]) == ("price", 560 + 6 * 400)


def test_a_stack_is_drawn_in_operating_order():
    game = table(Ann={"ATSF": 6}, Bo={"FW": 6})
    first, second = (game.state.corporations[CORPORATIONS.index(name)] for name in ("FW", "ATSF"))
    first.arrived, second.arrived = 1, 2
    axes = draw_game(game).axes[0]
    heights = {
        text.get_text(): axes.transData.transform(text.get_position())
        for text in sorted(axes.texts, key=lambda text: text.get_position()[0])
        if text.get_text() in ("FW", "ATSF")
    }
    assert heights["FW"][0] == heights["ATSF"][0]
    assert heights["FW"][1] > heights["ATSF"][1]
