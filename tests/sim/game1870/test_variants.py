"""Each setting of a variant, obeyed by the rules and kept by the files."""

import pytest

from sim.errors import IllegalAction, InputError
from sim.game1870.best_build.search import revenue_ceiling
from sim.game1870.components import ATSF, HEXES, MKT, SLSF, TILES, TRAINS
from sim.game1870.rules import reasons as why
from sim.game1870.rules.stock.shares import certificate_limit
from tests.sim.game1870.setups import (
    acting,
    auction,
    corporation,
    legal,
    load,
    play,
    player,
    refuses,
    table,
    track,
    turn,
)

TOPEKA_TO_KC = track("B9 B11")
BUY_THE_FIRST_FOUR = [f"buy {name}" for name in ("GRSC", "MRBC", "SCC", "GSC")]


def with_new(power, **more):
    return {
        "privates.NEW.price": 100,
        "privates.NEW.revenue": 12,
        "privates.NEW.power": power,
    } | more


def reloaded(game):
    twin = load(game.to_content())
    assert (twin.snapshot(), twin.state.layout) == (game.snapshot(), game.state.layout)
    assert twin.legal_actions() == game.legal_actions()
    return twin


def prices(game, words):
    return next(action.prices for action in game.legal_actions() if action.words == words)


def test_the_resale_range_of_one_private_wins_over_that_of_all():
    settings = {"privates.resale_high": 150, "privates.resale_low": 75}
    settings["privates.SCC.resale_high"] = 200
    game = turn(Ann={"privates": ["SCC", "GSC"]}, settings=settings)
    assert prices(game, "buy private GSC") == (60, 120)
    assert prices(game, "buy private SCC") == (38, 100)
    refuses(game, "buy private GSC 121", why.PRIVATE_PRICE)


@pytest.mark.parametrize(("high", "most"), [(300, 40), (75, 30)])
def test_the_bridge_costs_at_most_face_value_in_phase_1(high, most):
    game = turn("MP", phase=1, Ann={"privates": ["MRBC"]}, settings={"privates.resale_high": high})
    assert prices(game, "buy private MRBC") == (20, most)


def test_a_private_brings_the_share_that_is_attached_to_it():
    game = auction("buy GRSC", **{"privates.GRSC.share": "ic", "privates.MKT.share": "none"})
    assert player(reloaded(game), "Ann")["shares"] == {"IC": 1}
    play(game, *BUY_THE_FIRST_FOUR[1:], "buy SLSF", "par SLSF 100", "buy MKT")
    assert game.state.corporations[MKT].ipo == 10
    assert player(reloaded(game), "Ann")["shares"] == {"IC": 1, "SLSF": 2}


def test_another_corporations_presidency_floats_that_corporation():
    game = auction(*BUY_THE_FIRST_FOUR, "buy SLSF", **{"privates.SLSF.share": "ATSF"})
    assert "sets the ATSF's par" in game.prompt()
    refuses(reloaded(game), "par SLSF 100", why.FIRST_PAR)
    assert corporation(play(game, "par ATSF 90"), "ATSF")["cash"] == 900
    assert [game.board.charters[n].float_shares for n in (ATSF, SLSF)] == [2, 6]
    reloaded(game)


def test_two_presidencies_that_fall_at_once_each_get_a_par():
    bids = ["bid SLSF 145", "bid MKT 165"]
    game = auction(*bids, *BUY_THE_FIRST_FOUR, **{"privates.MKT.presidency": True})
    assert acting(game) == ("Ann", "first_par")
    assert acting(reloaded(play(game, "par SLSF 100"))) == ("Bo", "first_par")
    assert play(game, "par MKT 68").round == "SR 1"
    assert (corporation(game, "MKT")["cash"], player(game, "Bo")["shares"]) == (680, {"MKT": 2})


def test_a_new_private_takes_its_place_in_the_auction_and_pays_its_income():
    game = auction(*BUY_THE_FIRST_FOUR, **with_new("none"))
    refuses(game, "bid SLSF 140", why.BID_TOO_LOW)
    play(game, "buy NEW", *["pass"] * 4)
    assert player(reloaded(game), "Ann")["cash"] == 525 - 20 - 100 + 5 + 12


def test_the_standard_game_has_no_new_private():
    refuses(auction(), "bid NEW 100", why.NOT_AT_AUCTION)


def owning(power, *privates, name="ATSF", **parts):
    owner = {name: {"privates": list(privates), "trains": [2]}}
    return turn(name, settings=with_new(power), **owner | parts)


def test_a_second_cattle_token_pays_beside_the_first():
    game = owning("cattle", "SCC", "NEW", tiles=TOPEKA_TO_KC)
    play(game, "cattle B9 with NEW")
    refuses(game, "cattle B11 with new", why.POWER_USED)
    refuses(game, "port H17 with NEW", why.NOT_THE_OWNER)
    game = reloaded(play(game, "cattle B9"))
    assert corporation(game, "ATSF")["privates"] == ["NEW", "SCC"]
    assert play(game, "run").runs[-1].run.revenue == 40 + 10 + 10


def test_a_second_port_closes_only_its_own_private():
    game = owning("port", "GSC", "NEW", name="SSW", tiles=track("H17 I16 J15 K16"))
    assert game.apply("port H17 closed with new") == "port H17 closed with NEW"
    game = reloaded(play(game, "port H17"))
    assert corporation(game, "SSW")["privates"] == ["GSC"]
    assert play(game, "run").runs[-1].run.revenue == 40 + 20 + 20


@pytest.mark.parametrize(("is_open", "revenue"), [(True, 50), (False, 40)])
def test_a_second_port_pays_others_while_it_is_open(is_open, revenue):
    token = {"hex": "H17", "owner": "FW", "open": is_open}
    game = owning("port", name="SSW", tiles=track("H17 I16 J15 K16"), new_token=token)
    assert play(game, "run").runs[-1].run.revenue == revenue


def test_a_new_token_needs_its_variant():
    with pytest.raises(InputError, match=r"new_token: needs a variant"):
        turn(new_token={"hex": "B9", "owner": "ATSF"})


def test_the_build_searchs_ceiling_allows_for_a_second_token():
    ceilings = [
        revenue_ceiling(game.board, game.state.layout, ATSF)
        for game in (owning("none"), owning("port"))
    ]
    assert ceilings[1] == ceilings[0] + 20


def test_a_second_bridge_closes_the_river_and_lays_a_second_tile():
    game = owning("bridge", "MRBC", name="MP", Bo={"privates": ["NEW"]})
    refuses(game, "lay C18=57/1", why.RIVER)
    game = reloaded(play(owning("bridge", "MRBC", "NEW", name="MP"), "bridge C18=57/2"))
    game = reloaded(play(game, "bridge B17=9/2"))
    costs = [game.board.hexes[entry].cost for entry in map(HEXES.index, ("C18", "B17"))]
    assert corporation(game, "MP")["cash"] == 500 - sum(costs) + 2 * 40
    assert (game.state.bridge_used, game.state.new_bridge_used) == (1, 1)


def buying(train, settings, **parts):
    """The ATSF can buy the first train of a kind."""
    phase = TRAINS.index(train)
    parts = {"ATSF": {"cash": 2000}, "bank_trains": {TRAINS[phase - 1]: 0}} | parts
    return turn(step="trains", phase=phase, settings=settings, **parts)


def test_each_private_closes_with_its_own_train():
    settings = {"privates.closes_with": 4, "privates.SCC.closes_with": 5}
    settings["privates.GSC.closes_with"] = "never"
    game = buying("4", settings, Bo={"privates": ["GRSC", "SCC", "GSC"]})
    assert player(reloaded(play(game, "buy train 4")), "Bo")["privates"] == ["GSC", "SCC"]
    game = play(buying("5", settings, Bo={"privates": ["SCC", "GSC"]}), "buy train 5")
    assert player(reloaded(game), "Bo")["privates"] == ["GSC"]
    with pytest.raises(InputError, match="GRSC closed with the first 4-train"):
        buying("5", settings, Bo={"privates": ["GRSC"]})


def test_a_private_that_outlasts_its_token_cannot_place_it_again():
    owner, token = {"cash": 2000, "privates": ["SCC"]}, {"hex": "B9", "owner": "ATSF"}
    game = buying("6", {"privates.closes_with": "never"}, ATSF=owner, cattle=token)
    assert "cattle" not in play(game, "buy train 6").to_content()
    refuses(reloaded(game), "cattle B9", why.TOKENS_GONE)


def test_a_train_rusts_with_the_train_that_is_set():
    settings = {"trains.2.rusts_with": "never", "trains.3.rusts_with": 4}
    game = play(buying("4", settings, FW={"trains": [2, 3]}), "buy train 4")
    assert corporation(reloaded(game), "FW")["trains"] == ["2"]


def test_a_train_rusts_in_the_bank_too():
    parts = {"ATSF": {"cash": 3000}, "FW": {"trains": [6]}, "options": ["diesels"]}
    game = turn(step="trains", phase=5, settings={"trains.6.rusts_with": "D"}, **parts)
    assert "buy train 6" in legal(game)
    assert "buy train 6" not in legal(reloaded(play(game, "buy train D")))


@pytest.mark.parametrize(
    ("settings", "options", "limits"),
    [
        ({"limit": 12}, [], [12, 10, 10]),
        ({"limit": 12}, ["original_rules"], [12, 10, 8]),
        ({"after_closing": 16}, [], [16, 16, 16]),
        ({"limit": 20, "after_closing": 14, "after_second_closing": 5}, [], [20, 14, 5]),
    ],
)
def test_the_certificate_limits(settings, options, limits):
    settings = {f"certificates.{key}": value for key, value in settings.items()}
    for count, limit in enumerate(limits):
        closed = {name: {"closed": True} for name in ("SP", "IC")[:count]}
        game = table(settings=settings, options=options, **closed)
        assert certificate_limit(game.board, game.state) == limit


def test_a_lower_certificate_limit_stops_a_purchase():
    game = table(Ann={"ATSF": 5}, settings={"certificates.limit": 4})
    refuses(game, "buy ATSF from ipo", why.CERTIFICATE_LIMIT)


def test_tile_counts():
    refuses(turn(settings={"tiles.57.count": 0}), "lay B9=57/1", why.NONE_LEFT)
    more = turn(tiles={"D5": "5/0", "F5": "5/0"}, settings={"tiles.5.count": 3})
    assert more.apply("lay B9=5/0")


def test_a_tile_count_can_undo_the_original_supply():
    usual = table().state.supply.tolist()
    fewer = table(options=["original_tiles"]).state.supply.tolist()
    settings = {f"tiles.{name}.count": count for name, count in zip(TILES, usual, strict=True)}
    restored = table(options=["original_tiles"], settings=settings).state.supply.tolist()
    assert restored == usual != fewer


def test_a_hex_costs_what_is_set():
    game = play(turn(settings={"hexes.B9.cost": 35}), "lay B9=57/1")
    assert corporation(game, "ATSF")["cash"] == 465


@pytest.mark.parametrize(("phase", "train", "value"), [(2, 3, 35), (4, 5, 40), (6, 5, 200)])
def test_an_offboard_pays_what_is_set(phase, train, value):
    settings = {"hexes.A2.first_value": 35, "hexes.A2.third_value": 200}
    parts = {"ATSF": {"trains": [train]}, "tiles": track("B9 B7 B5 B3 A2"), "phase": phase}
    game = turn(settings=settings, **parts)
    with pytest.raises(IllegalAction, match=rf"no legal run earns more than \${30 + value}"):
        game.apply(f"run {31 + value}")
    assert play(game, f"run {30 + value}").runs[-1].run.revenue == 30 + value


def test_a_corporation_starts_in_the_home_that_is_set_and_frees_its_old_one():
    settings = {"corporations.ATSF.home": "Wichita"}
    assert corporation(turn(settings=settings), "ATSF")["tokens"] == ["D5"]
    parts = {"MKT": {"stations": ["B11"]}, "tiles": TOPEKA_TO_KC}
    assert "station B9" in legal(turn("MKT", "station", settings=settings, **parts))
    assert "station B9" not in legal(play(turn("MKT", **parts), "pass"))


def test_a_corporation_connects_to_the_destination_that_is_set():
    settings = {"corporations.ATSF.destination": "B11"}
    game = turn(step="trains", ATSF={"trains": [2]}, tiles=TOPEKA_TO_KC, settings=settings)
    play(game, "pass", "token on map", "run")
    assert game.runs[-1].run.revenue == 20 + 2 * 20
    reloaded(game)


@pytest.mark.parametrize(("stations", "placed", "cost"), [(1, 1, None), (2, 1, 40), (6, 5, 100)])
def test_a_corporation_has_the_stations_that_are_set(stations, placed, cost):
    cities = ["B9", "D5", "F5", "H13", "J5"][:placed]
    settings = {"corporations.ATSF.stations": stations, "corporations.MKT.home": "M2"}
    settings["corporations.TP.home"] = "M6"
    game = turn(ATSF={"stations": cities}, tiles=TOPEKA_TO_KC, settings=settings)
    assert ("station B11" in legal(play(game, "pass"))) == bool(cost)
    if cost:
        assert corporation(play(game, "station B11"), "ATSF")["cash"] == 500 - cost


@pytest.mark.parametrize("percent", [20, 30, 50])
def test_a_corporation_floats_at_the_percentage_that_is_set(percent):
    game = play(table(settings={"corporations.MP.float": percent}), "par MP 68")
    for _ in range(percent // 10 - 2):
        assert corporation(reloaded(game), "MP")["cash"] == 0
        play(game, *["pass"] * bool(game.state.turn.actions_taken), "buy MP")
    assert corporation(reloaded(game), "MP")["cash"] == 680


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("home", "B13", "B13 is no city"),
        ("home", "B7", "is no city"),
        ("home", "Denver", "no slot for a station"),
        ("home", "B11", "no slot left, since it is the MKT's home"),
        ("home", "N1", "both the ATSF's home and its destination"),
        ("destination", "B9", "both the ATSF's home and its destination"),
        ("destination", "B13", "B13 is no city"),
        ("destination", "Witchita", "did you mean 'Wichita'"),
        ("stations", 0, "between 1 and 6"),
        ("stations", 7, "between 1 and 6"),
        ("float", 10, "between 20 and 60"),
        ("float", 70, "between 20 and 60"),
        ("float", 45, "20, 30, 40, 50 or 60"),
    ],
)
def test_an_impossible_charter_is_refused_with_the_cause(key, value, cause):
    with pytest.raises(InputError, match=f"corporations.ATSF.{key}: .*{cause}"):
        auction(**{f"corporations.ATSF.{key}": value})
