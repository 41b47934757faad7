import random
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from sim.files.documents import Document
from sim.game1870.components import CORPORATIONS, HEXES, NONE, TILES
from sim.game1870.files.position_edits import edited_content
from sim.game1870.files.position_file import inspect_position, template
from sim.game1870.map.editing import put_tile, put_trains
from sim.game1870.notation.tiles import tiles_that_fit

EXAMPLE = (Path(__file__).parents[4] / "examples/position.toml").read_text()
TERSE = """
Game = 1870
note = "mine"
Paths = ["Denver B3 B5 B7 Topeka B11"]
[Companies]
"Santa Fe" = { Train = "2" }
"""


def position_in(content):
    position, faults, _ = inspect_position(Document("p", content))
    assert faults == []
    return position


@pytest.mark.parametrize("text", [EXAMPLE, template(), TERSE])
@pytest.mark.parametrize("seed", range(12))
def test_any_change_is_read_back_and_the_other_keys_stay(text, seed):
    content, chance = tomllib.loads(text), random.Random(seed)
    position = position_in(content)
    board, layout = position.board, position.layout
    free = [
        n for n in range(len(HEXES)) if not layout.stations[n] and any(tiles_that_fit(board, n))
    ]
    tiled = [n for n in free if layout.tile[n] != NONE]
    for hex_index in (chance.choice(free), chance.choice(tiled)):
        put_tile(board, layout, hex_index, *chance.choice([*tiles_that_fit(board, hex_index)]))
    if seed % 2:
        layout.tile[chance.choice(tiled)] = NONE
    put_trains(layout, chance.randrange(10), chance.choices([2, 3, 5], k=chance.randrange(3)))
    if seed % 3 == 0:
        layout.phase, layout.cattle_hex, layout.cattle_owner = 3, NONE, NONE
        position = replace(position, operating=chance.randrange(10))
    edited = edited_content(Document("p", content), position)
    assert position_in(edited).to_content() == position.to_content()
    assert content == tomllib.loads(text)
    assert set(content) - set(edited) <= {"cattle", "Paths", "lines"}


def test_no_change_leaves_the_content_as_it_is():
    content = tomllib.loads(TERSE)
    assert edited_content(Document("p", content), position_in(content)) == content


@pytest.mark.parametrize("trains", [[2, 7], "2, 7"])
def test_entries_that_cannot_be_read_stay(trains):
    mkt = {"trains": trains, "stations": ["Kansas City", "Topeak"]}
    content = {"game": "1870", "phase": 2, "corporations": {"MKT": mkt, "XYZ": {"trains": [3]}}}
    position = inspect_position(Document("p", content)).position
    number, layout = CORPORATIONS.index("MKT"), position.layout
    put_trains(layout, number, [2, 3])
    layout.stations[HEXES.index("B9")] = 1 << number
    edited = edited_content(Document("p", content), position)["corporations"]
    assert [str(train).strip() for train in edited["MKT"]["trains"]] == ["2", "7", "3"]
    assert edited["MKT"]["stations"] == ["Kansas City", "Topeak", "B9"]
    put_trains(layout, number, [])
    layout.stations[HEXES.index("B9")] = layout.stations[HEXES.index("B11")] = 0
    edited = edited_content(Document("p", content), position)["corporations"]
    assert (len(edited["MKT"]["trains"]), edited["MKT"]["stations"]) == (1, ["Topeak"])
    assert edited["XYZ"] == {"trains": [3]}


def test_a_station_without_room_stays_in_the_file_and_comes_in_once_it_has_room():
    tables = {"ATSF": {"stations": ["Topeka"]}, "MKT": {"stations": ["B11", "Topeka"]}}
    content = {"game": "1870", "phase": 2, "corporations": tables}
    position = inspect_position(Document("p", content)).position
    put_tile(position.board, position.layout, HEXES.index("B9"), TILES.index("14"), 0)
    assert edited_content(Document("p", content), position)["corporations"] == tables
