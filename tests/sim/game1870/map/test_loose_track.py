import tomllib
import warnings
from pathlib import Path

import pytest

from sim.errors import InputWarning
from sim.files.documents import Document
from sim.game1870.files.position_file import inspect_position
from sim.game1870.map.loose_track import loose_track
from sim.loading import replay
from tests.sim.game1870.best_build.grown_maps import grown_game
from tests.sim.game1870.setups import table_content

EXAMPLE = tomllib.loads((Path(__file__).parents[4] / "examples/position.toml").read_text())
WEST = {"B9": "57/1", "B7": "4/1", "B5": "9/1", "B3": "8 A2 B5"}


def unusual(tiles, **corporations):
    content = {"game": "1870", "phase": 2, "tiles": tiles}
    content["corporations"] = corporations or {"ATSF": {}}
    inspected = inspect_position(Document("p", content))
    assert inspected.faults == []
    return [(warning.hexes, warning.cause) for warning in inspected.warnings]


def test_a_tile_turned_away_from_its_line_is_marked():
    assert inspect_position(Document("p", EXAMPLE)).warnings == []
    turned = EXAMPLE | {"tiles": EXAMPLE["tiles"] | {"H15": "9/0"}}
    [warning] = inspect_position(Document("p", turned)).warnings
    assert warning.hexes == ("H15",)
    assert str(warning) == "p: tiles.H15: 9/0 joins no other track; it may be turned wrongly"


def test_the_track_beyond_a_wrong_or_missing_tile_is_marked():
    assert unusual(WEST) == []
    [(hexes, cause)] = unusual(WEST | {"B7": "58 B9 A6"})
    assert hexes == ("B3", "B5")
    assert "no station can reach" in cause
    assert "look at B7" in cause
    assert [hexes for hexes, _ in unusual(WEST | {"B5": None})] == [("B3",)]


def test_track_is_not_reached_by_reversing_or_through_an_off_board():
    [(hexes, _)] = unusual({"B9": "57/1", "B7": "4/1", "B5": "B3-B7, B3-C6", "C6": "9 B5 D7"})
    assert hexes == ("C6",)
    [(hexes, _)] = unusual(WEST | {"A4": "9/1"})
    assert hexes == ("A4",)


def test_a_full_city_does_not_make_the_track_behind_it_loose():
    tiles = {"B9": "57/1", "B11": "57/1", "B13": "4/1"}
    assert unusual(tiles, ATSF={}, MKT={}) == []


def test_track_from_the_home_of_an_unlisted_corporation_names_it():
    [(hexes, cause)] = unusual(WEST | {"E12": "57/1", "E14": "9/1"})
    assert hexes == ("E12", "E14")
    assert "the home station of SLSF may be left out" in cause


def test_a_station_cut_off_from_its_home_is_marked():
    tiles = {"B9": "57 C8 A10", "C8": "8 B9 C6", "C6": "8 C8 D5", "D5": "57 C6 E4"}
    assert unusual(tiles, ATSF={"stations": "B9 D5"}) == []
    [(hexes, cause)] = unusual(tiles | {"C6": "8 C8 B5"}, ATSF={"stations": "B9 D5"})
    assert hexes == ("D5",)
    assert cause.startswith("no track leads from its home to Wichita (D5)")


def test_a_lone_home_warns_only_where_track_runs_against_it():
    assert unusual({"B9": "57/0"}) == []
    [(hexes, _)] = unusual({"B9": "57/0", "B11": "57/1"}, ATSF={}, MKT={})[:1]
    assert hexes == ("B9",)


@pytest.mark.parametrize("seed", range(8))
def test_track_laid_by_the_rules_is_never_loose(seed):
    game, _ = grown_game(seed, 40)
    assert sum(tile >= 0 for tile in game.state.layout.tile.tolist()) > 10
    assert list(loose_track(game.board, game.state.layout)) == []


def test_a_state_warns_too_but_not_of_the_track_of_a_closed_corporation():
    def messages(**parts):
        content = table_content(Ann={"ATSF": 6}, ATSF={"stations": ["B9"]}, **parts)
        with warnings.catch_warnings(record=True, category=InputWarning, action="always") as caught:
            replay(Document("state", content))
        return [str(each.message) for each in caught if "tiles" in str(each.message)]

    tiles = {"B9": "57/1", "K16": "57/1", "K18": "9/1"}
    assert "no station can reach the track on K16, K18" in messages(tiles=tiles)[0]
    assert messages(tiles=tiles, IC={"closed": True}) == []
