import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from analysis.game1870.run.builds import best_builds
from analysis.games.run_question import RunQuestion
from sim.errors import InputError
from sim.game1870.best_build.revenues import RevenueFinder
from sim.game1870.components import CORPORATIONS, HEXES, TILES, TRAINS
from sim.game1870.files.loading import position_of
from tests.sim.game1870.best_build.grown_maps import floated_game, laid

EXAMPLES = Path(__file__).parents[3] / "examples"
POSITION = EXAMPLES / "position.toml"


def run(*words):
    return CliRunner().invoke(cli.main, ["run", *map(str, words)], catch_exceptions=False)


def results(*words):
    done = run(*words, "--json")
    assert done.exit_code == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def build(tmp_path):
    def answer(corporations, *flags, phase="1", **content):
        content |= {"game": "1870", "phase": phase, "corporations": corporations}
        path = tmp_path / "position.json"
        path.write_text(json.dumps(content | {"operating": next(iter(corporations))}))
        return results(path, "--build", *flags)[0]

    return answer


def test_every_figure_is_that_of_the_same_what_if():
    before = {each["corporation"]: each["revenue"] for each in results(POSITION, "--all")}
    for result in results(POSITION, "--build", "--all"):
        name = result["corporation"]
        assert result["optimal"]
        assert result["revenue"] == result["builds"][0]["revenue"]
        assert result["revenue"] == sum(route["revenue"] for route in result["routes"])
        for build in result["builds"]:
            flags = [f"--lay={lay}" for lay in build["lays"]]
            station = ["--station", build["station"]] * bool(build["station"])
            [after] = results(POSITION, "--corporation", name, *flags, *station)
            assert after["revenue"] == build["revenue"] == before[name] + build["gain"]


def test_tiles_help_rivals_and_stations_block_them(build):
    tiles = {"B11": "57/1", "B9": "57/1", "B7": "4/1"}
    helped = build({"ATSF": {"trains": ["2"]}, "MKT": {"trains": ["2"]}}, phase="2", tiles=tiles)
    assert helped["builds"][0]["rivals"] == [{"corporation": "MKT", "before": 40, "after": 50}]
    rival = {"trains": ["3"], "stations": ["B11"]}
    tiles["B11"] = "14/1"
    builds = build({"MKT": {"trains": ["2", "2"]}, "ATSF": rival}, phase="2", tiles=tiles)["builds"]
    blocking = next(each for each in builds if each["actions"] == ["station B9"])
    assert blocking["rivals"] == [{"corporation": "ATSF", "before": 60, "after": 50}]


def test_text_names_the_builds_the_connection_and_the_trains():
    text = run(POSITION, "--build").stdout
    for part in ("Cash is unlimited", "lay B19=15/0", "runs for $370", "6-train or longer", "bank"):
        assert part in text


def test_cash_limits_a_position_only_where_it_is_given(build):
    assert build({"SLSF": {"trains": ["2"]}}, tiles={"D11": "9/2", "C10": "9/2"})["revenue"] == 40
    poor = build({"SLSF": {"trains": ["2"], "cash": 59}}, tiles={"D11": "9/2", "C10": "9/2"})
    assert [each["actions"] for each in poor["builds"]] == [[]]


def test_the_supply_is_the_box_less_the_map(build):
    tiles = {"D5": "5/0", "F5": "5/0", "H13": "6/0", "J5": "6/0"}
    tiles |= dict.fromkeys(("J3", "K16", "L11", "M6"), "57/0")
    assert build({"ATSF": {"trains": ["2"]}}, tiles=tiles)["revenue"] == 30
    assert build({"ATSF": {"trains": ["2"]}}, "--lay", "B19=57/0", tiles=tiles)["revenue"] == 0


def test_an_unplaced_home_is_reserved_or_placed_first(build):
    tiles = {"B9": "57/1", "B11": "57/1", "B13": "4/1", "B7": "4/1"}
    result = build({"ATSF": {"trains": ["2", "2", "2"], "stations": []}}, tiles=tiles)
    assert any("home station" in sentence for sentence in result["assumed"])
    assert (result["revenue"], result["builds"][0]["station"]) == (70, None)


def test_the_river_is_closed_until_a_corporation_has_the_bridge(build):
    ssw, tiles = {"trains": ["2"]}, {"H15": "9/1", "H13": "57/1"}
    closed = build({"SSW": ssw}, tiles=tiles)
    assert (closed["revenue"], closed["connection"]["waits_for"]) == (0, ["an open river"])
    rivals = build({"SSW": ssw, "MP": {"privates": ["MRBC"]}}, tiles=tiles)["builds"][0]
    own = build({"SSW": ssw | {"privates": ["MRBC"]}}, tiles=tiles)["builds"][0]
    assert (rivals["revenue"], rivals["cost"], rivals["bridge"]) == (40, 60, None)
    assert (own["revenue"], own["cost"], own["bridge"]) == (40, 0, "H17")


def test_marks_the_build_that_connects():
    [result] = results(POSITION, "--build", "--trains", "6")
    assert result["connection"]["lays"] == 0
    assert result["builds"][0]["connects"]
    assert not results(POSITION, "--build")[0]["builds"][0]["connects"]


def in_game(game, name):
    position = position_of(game)
    return best_builds(RunQuestion(), position, game, CORPORATIONS.index(name)).to_json()


def test_a_game_gives_the_rest_of_a_turn_or_the_coming_one():
    game = floated_game(["ATSF", "MKT"])
    for name in ("ATSF", "MKT"):
        game.state.layout.trains[CORPORATIONS.index(name), TRAINS.index("2")] = 1
    game.apply("lay B9=57/1")
    untouched = game.state.copy()
    assert [len(each["lays"]) for each in in_game(game, "ATSF")["builds"]] == [1, 1, 0]
    coming = in_game(game, "MKT")
    assert (coming["revenue"], len(coming["assumed"])) == (40, 2)
    assert game.state == untouched
    game.apply("lay B7=4/1")
    assert in_game(game, "ATSF")["gain"] == 0
    game.apply("run")
    assert in_game(game, "ATSF")["gain"] == 10
    with pytest.raises(InputError, match="TP has not floated"):
        in_game(game, "TP")


def test_a_what_if_tile_in_a_game_comes_out_of_the_supply():
    game = floated_game(["ATSF"])
    game.state.layout.trains[0, TRAINS.index("2")] = 1
    for tile, left in (("5", 0), ("6", 0), ("57", 2)):
        game.state.supply[TILES.index(tile)] = left
    layout = laid(game.copy(), D5="57/0").state.layout
    answer = best_builds(RunQuestion(), replace(position_of(game), layout=layout), game, 0)
    assert HEXES.index("B11") not in [lay.what for lay in answer.builds[0].build.lays]
    assert (answer.run.run.revenue, in_game(game, "ATSF")["revenue"]) == (30, 40)


def test_trains_on_sale_match_running_them():
    [result] = results(POSITION, "--corporation", "MKT", "--trains", "sale")
    [bank] = [each for each in result["trains"] if each["from"] == ["bank"]]
    [with_it] = results(POSITION, "--corporation", "MKT", "--trains", "3,3,4")
    assert (bank["train"], bank["price"], bank["has_room"]) == ("4", 300, True)
    assert bank["revenue"] == with_it["revenue"] == result["revenue"] + bank["gain"]
    assert "builds" not in result


def test_a_diesel_can_be_had_by_trading_in(build):
    result = build({"ATSF": {"trains": ["5", "6"]}}, phase="5", options=["diesels"])
    offers = {(t["train"], t["trade_in"], t["price"], t["has_room"]) for t in result["trains"]}
    assert offers >= {("D", "5", 800, True), ("D", "6", 800, True), ("D", None, 1100, False)}


def test_a_time_limit_says_that_the_build_is_not_proven():
    [hurried] = results(POSITION, "--build", "--time-limit", "0")
    assert not hurried["optimal"]
    assert hurried["revenue"] < results(POSITION, "--build")[0]["revenue"] <= hurried["bound"]
    assert "not proven best" in run(POSITION, "--build", "--time-limit", "0").stdout


def test_ctrl_c_gives_the_builds_so_far(monkeypatch):
    survey, calls = RevenueFinder.survey, []

    def interrupted(*arguments):
        calls.append(1)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return survey(*arguments)

    monkeypatch.setattr(RevenueFinder, "survey", interrupted)
    [result] = results(POSITION, "--build")
    assert not result["optimal"]
    assert result["revenue"] >= 360


def test_a_batch_gives_a_build_for_each_line():
    batch = EXAMPLES / "positions.jsonl"
    assert len(results(batch, "--build")) == len(results(batch))
    assert run(batch, "--build").stdout.startswith("line 1: ")


def test_refuses_fixed_routes():
    done = run(POSITION, "--build", "--fix", "3:E12-B11-B9")
    assert done.exit_code == 2
    assert "position.toml: --build: cannot go with --fix" in done.stderr


def test_the_map_shows_each_build(tmp_path):
    assert run(POSITION, "--build", "--map", tmp_path / "builds.svg").exit_code == 0
    picture = (tmp_path / "builds.svg").read_text()
    assert "Build 2: SLSF runs for $370" in picture
    assert "lay K16=15/2" in picture
