"""Track, stations and the privates' powers."""

import pytest

from sim.game1870.components import TILES
from sim.game1870.rules import reasons as why
from tests.sim.game1870.setups import (
    ONLINE,
    acting,
    corporation,
    legal,
    play,
    player,
    refuses,
    table,
    track,
    turn,
)

BRIDGE_OWNER = {"privates": ["MRBC"]}


def spent(game, name):
    return 500 - corporation(game, name)["cash"]


def lays(game, hex_index):
    return {words.split("=")[1].split("/")[0] for words in legal(game) if f" {hex_index}=" in words}


def test_a_turn_has_two_yellow_tiles_or_one_upgrade():
    game = play(turn(), "lay B9=57/1")
    assert acting(game)[1] == "track"
    assert (acting(play(game, "lay B11=57/1"))[1], spent(game, "ATSF")) == ("trains", 40)
    game = play(turn("MKT", tiles={"B11": "57/1"}), "lay B11=14/1")
    assert (acting(game)[1], spent(game, "MKT")) == ("trains", 0)


def test_an_upgrade_returns_the_old_tile_to_the_supply():
    game = turn(tiles={"B9": "5/0", "D5": "5/0"})
    assert game.state.supply[TILES.index("5")] == 0
    play(game, "lay B9=15/0", "pass")
    assert "5" in lays(game, "J3")


def test_original_tiles_has_fewer_copies():
    counts = [table(options=options).state.supply for options in ([], ["original_tiles"])]
    assert [supply[TILES.index("9")] for supply in counts] == [23, 20]


def test_a_plain_upgrade_must_add_track_that_the_corporation_can_use():
    game = turn(tiles={"B9": "57/1", "B7": "4/1", "B5": "9/1"})
    refuses(game, "lay B5=24/1", why.NOT_REACHED)  # its branch leaves by the far end only
    refuses(game, "lay B5=20/0", why.NOT_REACHED)  # a crossing
    game.apply("lay B5=24/4")


def test_track_does_not_go_on_through_a_full_city():
    parts = {"tiles": {"B9": "57/1", "B11": "57/1"}, "Bo": {"MKT": 6}}
    refuses(turn(**parts), "lay B13=4/1", why.NOT_REACHED)
    assert lays(turn(**parts), "B11") == {"14", "15"}
    turn(**parts, MKT={"operated": False}).apply("lay B13=4/1")


def test_track_may_lead_to_an_off_board_but_not_off_the_map():
    game = turn("GMO", tiles={"M20": "57/0"})
    assert "lay L21=7/5" in legal(game)  # from Mobile to Southeast
    refuses(game, "lay L21=8/4", why.OFF_THE_MAP)


@pytest.mark.parametrize(
    ("name", "home", "brown"),
    [("MKT", "B11", "170"), ("MP", "C18", "170"), ("TP", "J5", "170"), ("ATSF", "B9", "63")],
)
def test_brown_on_a_p_city_is_170(name, home, brown):
    assert lays(turn(name, phase=4, tiles={home: "14/0"}), home) == {brown}


def test_fort_worth_is_a_p_city_but_takes_no_gray_tile():
    def fort_worth(tile):
        return lays(table(operating="FW", phase=5, Ann={"FW": 6}, tiles={"J3": tile}), "J3")

    assert (fort_worth("14/0"), fort_worth("170/0")) == ({"170"}, set())
    assert lays(turn("MKT", phase=5, tiles={"B11": "170/0"}), "B11") == {"171K"}
    assert lays(turn("MP", phase=5, tiles={"C18": "170/0"}), "C18") == {"172L"}


def test_st_louis_stays_a_p_city_after_the_bridge_laid_it():
    game = play(turn("MP", MP=BRIDGE_OWNER | {"operated": False}), "bridge C18=57/1")
    while game.round != "OR 3.2":
        game.apply("pass")
    game.apply("lay C18=14/1")
    assert lays(turn("MP", phase=4, tiles=game.to_content()["tiles"]), "C18") == {"170"}


def test_baton_rouge_costs_80():
    game = turn("IC", tiles=track("K16 L15 M14") | {"M14": None})
    assert spent(play(game, "lay M14=57/0"), "IC") == 80


def test_no_track_crosses_the_river_while_a_player_owns_the_bridge():
    tiles = track("B11 B13 B15 A16") | {"A16": None}
    refuses(turn("MKT", tiles=tiles, Bo=BRIDGE_OWNER), "lay A16=2/4", why.RIVER)
    turn("MKT", tiles=tiles, FW=BRIDGE_OWNER).apply("lay A16=2/4")
    tiles = track("B11 B13 B15 B17") | {"B17": None}
    game = turn("MKT", tiles=tiles, Bo=BRIDGE_OWNER)
    assert [words for words in legal(game) if "B17" in words] == ["lay B17=7/0"]
    assert "lay B17=9/1" in legal(turn("MKT", phase=4, tiles=tiles))


def test_the_bridge_lays_once_for_40_less_as_one_of_the_lays():
    game = play(turn("SSW", SSW=BRIDGE_OWNER), "bridge H17=57/0")
    assert spent(game, "SSW") == 20
    refuses(game, "bridge I16=9/0", why.POWER_USED)
    assert acting(play(game, "lay I16=9/0"))[1] != "track"


def test_in_phase_1_the_ssw_buys_the_bridge_and_lays_its_home_free_and_extra():
    game = turn("SSW", phase=1, Ann=BRIDGE_OWNER, SSW={"operated": False})
    assert [action.prices for action in game.legal_actions() if action.prices] == [(20, 40)]
    play(game, "buy private MRBC 30", "bridge H17=57/1", "lay H15=9/1", "lay H19=9/1")
    assert (spent(game, "SSW"), player(game, "Ann")["cash"]) == (30, 530)


def test_only_the_site_takes_the_bridges_lay_after_the_turns_lays():
    for rules in ("printed", ONLINE):
        game = turn("SSW", rules=rules, SSW=BRIDGE_OWNER, tiles={"H17": "57/0"})
        game.apply("lay H17=14/0")
        assert ("bridge I16=9/0" in legal(game)) == (rules == ONLINE)


def test_only_the_site_waits_for_a_river_corporation_with_nothing_to_buy():
    parts = {"phase": 1, "MP": BRIDGE_OWNER, "step": "privates"}
    assert acting(turn("MP", rules=ONLINE, **parts)) == ("Ann", "privates")
    assert acting(turn("MP", **parts).settled()) == ("Di", "track")


def test_a_corporation_buys_a_private_at_half_to_twice_face_at_any_step():
    game = turn(step="dividend", ATSF={"revenue": 40}, Bo={"privates": ["GSC"]})
    assert [action.prices for action in game.legal_actions() if action.prices] == [(40, 160)]
    refuses(game, "buy private GSC 39", why.PRIVATE_PRICE)
    play(game, "buy private GSC 160", "accept")
    assert (corporation(game, "ATSF")["privates"], player(game, "Bo")["cash"]) == (["GSC"], 660)


def test_the_cattle_go_to_houston_but_not_baton_rouge_or_southwest():
    game = turn(ATSF={"privates": ["SCC"]})
    assert "cattle M6" in legal(game)
    for hex_index in ("M14", "N1"):
        refuses(game, f"cattle {hex_index}", why.NOT_A_CATTLE_HEX)


def test_two_routes_through_austin_earn_160_and_180_with_the_cattle():
    tiles = track("J5 K4 L3 M2 M4 M6 L7 L9 L11", green=["J5", "M2", "M6", "L11"])
    sp = {"trains": [3, 4], "stations": ["N1", "M2"], "privates": ["SCC"]}
    game, routes = turn("SP", phase=3, SP=sp, tiles=tiles), "run 3:M2-K4-J5 4:M2-M6-L11"
    plain = play(game.copy(), routes).runs[-1].run
    assert [route.revenue for route in plain.routes] == [70, 90]
    assert play(game, "cattle M2", routes).runs[-1].run.revenue == 180


@pytest.mark.parametrize(("how", "own", "others"), [("open", 60, 50), ("closed", 60, 40)])
def test_the_port_pays_its_owner_20_and_while_open_the_others_10(how, own, others):
    game = turn(
        "SSW",
        tiles=track("H17 H15 H13"),
        SSW={"trains": [2], "privates": ["GSC"]},
        FW={"trains": [2], "stations": ["J3", "H13"]},
    )
    play(game, f"port H17 {how}", "run", "withhold", "pass")
    assert corporation(game, "SSW")["privates"] == ["GSC"] * (how == "open")
    play(game, *["pass"] * (how == "open"), "run")
    assert [played.run.revenue for played in game.runs] == [own, others]


def test_stations_cost_40_then_100_and_one_is_placed_in_a_turn():
    tiles = track("B9 C8 C6 D5 E4 F5")
    game = play(turn(tiles=tiles), "station D5")
    assert (spent(game, "ATSF"), acting(game)[1]) == (40, "trains")
    game = play(turn(tiles=tiles, ATSF={"stations": ["B9", "D5"]}), "station F5")
    assert spent(game, "ATSF") == 100


def test_a_home_with_two_slots_has_one_for_others_and_a_closed_home_reserves_none():
    assert "station B11" in legal(turn(step="station", tiles=track("B9 B11", green=["B11"])))
    assert "station B11" in legal(turn(step="station", tiles=track("B9 B11"), MKT={"closed": True}))
