import pytest

from sim.errors import IllegalAction
from sim.game1870.components import CORPORATIONS
from tests.sim.game1870.setups import (
    GMO_LINE,
    ONLINE,
    SLSF_LINE,
    TP_LINE,
    acting,
    at,
    corporation,
    finish_turn,
    legal,
    play,
    player,
    table,
    track,
    turn,
)

FRISCO = track(SLSF_LINE, green=["E12", "H17"])
RULE_SETS = pytest.mark.parametrize("rules", ["printed", ONLINE])


def waiting(game):
    return [CORPORATIONS[n] for n in game.state.connecting.tolist()[: game.state.connecting_count]]


def frisco(trains=(4,), SLSF=(), tiles=FRISCO, **parts):
    """At the end of the SLSF's turn, with its line complete."""
    slsf = {"trains": list(trains)} | dict(SLSF)
    return finish_turn(turn("SLSF", "trains", **{"phase": 3} | parts, SLSF=slsf, tiles=tiles))


def test_four_stops_need_a_4_train():
    assert waiting(frisco([4])) == ["SLSF"]
    assert waiting(frisco([3, 3])) == []
    game = turn("SLSF", "privates", phase=3, tiles=FRISCO)
    assert (acting(game.settled()), waiting(game.settled())) == (("Di", "track"), [])


@RULE_SETS
def test_another_corporations_track_makes_the_run_due_after_that_turn(rules):
    tiles = track(TP_LINE, "M20 M18 N17") | {"N17": None}
    game = turn("GMO", rules=rules, tiles=tiles, Bo={"TP": 6}, TP={"trains": [3]})
    play(game, "lay N17=6/1", "buy train 3")
    assert waiting(game) == []
    assert (waiting(finish_turn(game)), acting(game)) == (["TP"], ("Bo", "destination"))


def test_the_check_at_the_start_of_a_round():
    game = table(phase=3, Ann={"SLSF": 2, "ATSF": 6}, SLSF={"trains": [4]}, tiles=FRISCO)
    play(game, *["pass"] * 4)
    assert (game.round, waiting(game)) == ("OR 3.1", ["SLSF"])


@pytest.mark.parametrize(("rules", "due"), [("printed", ["SLSF"]), (ONLINE, [])])
def test_the_site_makes_no_check_after_a_turn_that_closed_its_corporation(rules, due):
    parts = {"Bo": {"SLSF": 2}, "SLSF": {"trains": [4]}, "order": ["SSW", "FW", "SLSF"]}
    game = turn("SSW", phase=3, rules=rules, SSW=at(8, 1), tiles=track(SLSF_LINE), **parts)
    assert waiting(play(game, "pass")) == due


def test_a_full_city_stops_a_connection_only_in_the_middle():
    assert waiting(frisco(tiles=track(SLSF_LINE), Bo={"SSW": 6})) == []
    parts = {"TP": {"trains": [3]}, "FW": {"stations": ["J3", "N17"]}, "tiles": track(TP_LINE)}
    assert waiting(finish_turn(turn("TP", "trains", **parts))) == ["TP"]


@pytest.mark.parametrize(
    ("rules", "order"),
    [
        ("printed", ["GMO", "SLSF", "TP"]),
        (ONLINE, ["TP", "SLSF", "GMO"]),
        ("errata", ["TP", "SLSF", "GMO"]),
    ],
)
def test_several_go_by_price_or_on_the_site_the_operating_one_first(rules, order):
    game = turn(
        *("TP", "trains"),
        rules=rules,
        phase=3,
        tiles=track(SLSF_LINE, GMO_LINE, TP_LINE, green=["M20"]),
        order=["SLSF", "GMO", "TP", "FW"],
        Bo={"SLSF": 2, "GMO": 6},
        **{"SLSF": at(0, 7) | {"trains": [4]}, "GMO": at(0, 8) | {"trains": [3]}},
        TP={"trains": [3]},
    )
    assert waiting(finish_turn(game)) == order


def test_the_port_counts_and_the_destination_token_doubles():
    game = frisco(port={"hex": "H17", "owner": "SLSF"})
    assert play(game.copy(), "token on map", "run").runs[-1].run.revenue == 140
    assert play(game, "token on charter", "run").runs[-1].run.revenue == 120


def test_a_payout_of_270_with_20_percent_unsold_gives_the_corporation_54():
    connection = {"corporations": ["SLSF"], "step": "dividend", "revenue": 270}
    game = turn("SLSF", "done", Bo={"SLSF": 2}, connection=connection)
    withheld = corporation(play(game.copy(), "withhold"), "SLSF")
    assert (withheld["cash"], withheld["cell"]) == (770, [0, 6])
    paid = corporation(play(game, "payout"), "SLSF")
    assert (paid["cash"], paid["cell"], player(game, "Bo")["cash"]) == (554, [0, 7], 554)


def test_one_train_must_run_from_home_to_destination():
    game = play(frisco(), "token on map")
    for run in ("run 4:E12-H17-M20", "run 0"):
        with pytest.raises(IllegalAction, match="in a connection run one train"):
            game.apply(run)


def test_a_connection_run_is_made_once_and_leaves_the_normal_turn_alone():
    game = turn(
        step="trains", phase=3, Bo={"SLSF": 2}, SLSF=at(0, 5) | {"trains": [4]}, tiles=FRISCO
    )
    play(finish_turn(game), "token on map", "run", "payout")
    assert acting(game) == ("Bo", "track")
    finish_turn(play(game, "run", "payout"))
    assert (waiting(game), acting(game)) == ([], ("Di", "track"))


def test_a_connection_payout_puts_the_waiting_corporations_in_order_again():
    parts = {"Bo": {"SLSF": 2}, "SLSF": at(0, 4) | {"trains": [4]}, "Cy": {"SP": 6}, "SP": at(1, 5)}
    game = finish_turn(turn(step="trains", phase=3, tiles=FRISCO, **parts))
    play(game, "token on map", "run")
    assert acting(play(game.copy(), "withhold"))[0] == "Cy"
    assert acting(play(game, "payout"))[0] == "Bo"


def test_under_the_printed_rules_a_run_can_be_put_off_until_the_next_check():
    game = play(frisco(), "pass")
    assert (waiting(game), acting(game)) == ([], ("Di", "track"))
    assert waiting(finish_turn(game)) == ["SLSF"]


def test_a_token_on_the_map_is_a_station_at_once():
    tiles = track(f"{TP_LINE} M18 M20")
    game = turn("TP", "trains", TP={"trains": [2, 3]}, tiles=tiles)
    game = play(finish_turn(game), "token on map", "run")
    assert [route.revenue for route in game.runs[-1].run.routes] == [20 + 10 + 40, 40 + 20]
    assert corporation(game, "TP")["tokens"] == ["J5", "N17"]


def test_a_token_on_the_charter_is_one_more_station_for_100():
    tp = {"trains": [3], "stations": ["J5", "M6"]}
    game = finish_turn(turn("TP", "trains", TP=tp, tiles=track(TP_LINE)))
    play(game, "token on charter", "run", "payout")
    cash = corporation(finish_turn(game), "TP")["cash"]
    assert corporation(play(game, "station N17"), "TP")["cash"] == cash - 100


@pytest.mark.parametrize("options", [[], ["station_wars"], ["original_rules"]])
def test_under_station_wars_a_destination_token_fills_a_slot(options):
    game = turn(
        *("GMO", "station"),
        options=options,
        tiles=track("M20 M18 N17 N15 M14"),
        Bo={"TP": 6},
        TP={"destination_token": True},
    )
    assert ("station N17" in legal(game)) == ("station M14" in legal(game)) == (not options)


def test_a_payout_that_reaches_400_ends_the_game_before_the_check():
    slsf = at(0, 19) | {"trains": [4], "revenue": 100}
    game = turn("SLSF", "dividend", phase=3, options=["finish_on_400"], SLSF=slsf, tiles=FRISCO)
    assert (play(game, "payout", "pass").is_over, waiting(game)) == (True, [])
