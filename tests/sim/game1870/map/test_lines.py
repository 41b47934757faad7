import random

import pytest

from sim.files.documents import Document
from sim.game1870.components import HEXES, NONE, PLAIN
from sim.game1870.files.position_file import inspect_position, layout_content
from sim.game1870.map.lines import draw_lines
from sim.game1870.notation.names import hex_numbers
from sim.game1870.notation.tiles import pieces_of
from sim.loading import replay
from tests.sim.game1870.best_build.grown_maps import grown_game
from tests.sim.game1870.setups import table_content


def inspect(**keys):
    return inspect_position(Document("p", {"game": "1870", "phase": 4} | keys))


def tiles(**keys):
    position, faults, _ = inspect(**keys)
    assert faults == []
    return position.to_content()["tiles"]


def test_plain_hexes_and_the_stops_passed_get_their_tiles():
    drawn = tiles(lines=["Denver B3 B5 B7 Topeka Kansas City"])
    assert drawn == tiles(tiles={"B3": "8 A2 B5", "B5": "9/1", "B7": "4/1", "B9": "57/1"})
    assert (
        drawn
        == tiles(Path="a2-b3-b5-b7-b9-b11")
        == tiles(lines=[["A2", "B3", "B5", "B7", "B9", "B11"]])
    )


def test_lines_merge_with_each_other_and_with_plain_tiles_into_junctions():
    fork = tiles(tiles={"D11": "D9-D13, D9-E12"})
    assert fork["D11"].startswith("23/")
    assert tiles(lines=["D9 D11 D13", "E12 D11 D9"]) == fork
    assert tiles(tiles={"D11": "9/1"}, lines=["E12 D11 D9"]) == fork
    assert tiles(lines=["D9 D11 D13", "C10 D11 E12"])["D11"].startswith("20/")
    assert tiles(lines=["D9 D11 D13", "D9 D11 E12", "E12 D11 D13"])["D11"][:3] in ("41/", "42/")


def test_a_stop_gets_its_tile_from_lines_that_end_there():
    assert tiles(lines=["B5 B7 B9", "B11 B9", "C8 B9 A10"])["B9"].startswith("14/")


@pytest.mark.parametrize(
    ("keys", "hexes", "cause"),
    [
        ({"lines": ["B3 B7"]}, ("B3", "B7"), "no track can lead from B3 to B7"),
        ({"lines": ["B3 B5 B3"]}, ("B5",), "cannot turn back"),
        ({"lines": ["B3 A2 A4"]}, ("A2",), "cannot pass through the off-board"),
        ({"lines": ["B3"]}, (), "at least two hexes"),
        ({"lines": ["B3 B5 " * 90]}, (), "write it as several lines"),
        ({"lines": [{"a": 1}]}, (), "expected a word"),
        ({"lines": ["B7 B9 B11", "B9 C8"]}, ("B9",), "do not settle the tile on Topeka"),
        ({"lines": ["B7 B9 B11"], "tiles": {"B9": "57/0"}}, ("B9",), "lacks a line's track"),
        ({"lines": ["D9 D11 C10", "C12 D11 D13", "E10 D11 E12"]}, ("D11",), "no tile has all"),
    ],
)
def test_a_line_that_cannot_be_drawn_without_guessing_is_refused(keys, hexes, cause):
    [fault] = inspect(**keys).faults
    assert fault.hexes == hexes
    assert cause in fault.cause


def test_a_line_that_ends_at_a_city_with_no_tile_warns():
    position, faults, unusual = inspect(lines=["B5 B7 Topeka"])
    assert (faults, position.to_content()["tiles"]) == ([], {"B7": "4/1"})
    assert (unusual[0].hexes, "end short of B9" in unusual[0].cause) == (("B9",), True)


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
def test_a_state_takes_lines_too():
    game, _ = replay(Document("state", table_content(lines=["A2 B3 B5 B7"])))
    assert layout_content(game.board, game.state.layout)["tiles"] == tiles(lines=["A2 B3 B5 B7"])


def test_drawing_picks_the_upgrade_that_joins_most_neighbors_and_keeps_the_track():
    position = inspect(tiles={"B9": "57/1", "A10": "3 SW SE"}).position
    [need] = draw_lines(position.board, position.layout, [hex_numbers("B11 B9 C8")])[1:2]
    assert (HEXES[need.hex_index], need.certain, len(need.choices) > 2) == ("B9", False, True)
    assert position.to_content()["tiles"]["B9"] == tiles(tiles={"B9": "B7 B11 C8 A10"})["B9"]


@pytest.mark.parametrize("seed", range(6))
def test_drawing_a_maps_plain_track_in_any_order_gives_its_tiles(seed):
    game, _ = grown_game(seed, 70)
    board, grown, lines = game.board, game.state.layout, []
    plain = [
        n for n, land in enumerate(board.hexes) if land.kind == PLAIN and grown.tile[n] != NONE
    ]
    for n in plain:
        for piece in pieces_of(grown.tile[n], grown.rotation[n]):
            one, other = (board.hexes[n].neighbor[e] for e in range(6) if piece >> e & 1)
            lines.append([one, n, other])
    random.Random(seed).shuffle(lines)
    drawn = inspect().position.layout
    assert all(need.certain for need in draw_lines(board, drawn, lines) if need.passed)
    assert len(plain) > 5
    for n in plain:
        pieces = [set(pieces_of(each.tile[n], each.rotation[n])) for each in (drawn, grown)]
        assert pieces[0] == pieces[1], HEXES[n]
