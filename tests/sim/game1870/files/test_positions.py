import copy
import random
import tomllib
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

import routes
import sim
from sim.errors import InputError, InputWarning
from sim.files.documents import Document, read_batch, read_document
from sim.game1870.components import HEXES, MKT, NONE, TILE_COUNT
from sim.game1870.files.position_file import (
    inspect_position,
    layout_content,
    read_position,
    template,
)
from sim.loading import replay
from tests.sim.game1870.setups import table_content

pytestmark = pytest.mark.filterwarnings("error::sim.errors.InputWarning")

EXAMPLES = Path(__file__).parents[4] / "examples"
PLAIN = {
    "game": "1870",
    "phase": "4",
    "operating": "MKT",
    "tiles": {"B9": "15/4", "B11": "170/1"},
    "corporations": {
        "SP": {"trains": [], "stations": ["N1"], "destination_token": True},
        "MKT": {"trains": ["4", "5"], "stations": ["B11"]},
    },
    "cattle": {"hex": "B11", "owner": "MKT"},
    "port": {"hex": "H17", "owner": "SP", "open": True},
}


def read(**changes):
    return read_position(Document("p.json", PLAIN | changes))


def mkt(**table):
    return {"corporations": {"MKT": table}}


def test_the_plain_form_is_written_back_as_it_was_read():
    assert read().to_content() == {"format_version": 1} | PLAIN
    rich = read(options=["diesels"], connection_run=True, **mkt(cash="$1,200", privates="bridge"))
    again = read_position(Document("again", rich.to_content()))
    assert again == rich
    assert (again.cash, again.privates, again.connection_run) == ({MKT: 1200}, {1: MKT}, True)


def test_a_friendly_position_equals_the_plain_one():
    friendly = {
        "Game": 1870,
        "PHASE": 4,
        "Tiles": {"topeka": [15, 4], "Kansas City": {"tile": 170, "joins": "W NW NE E SE"}},
        "companies": {
            "sp": {"Destination Token": "yes"},
            "Katy": {"trains": "5 4", "tokens": "kansas city"},
        },
        "cattle": {"city": "KC", "owner": "mkt"},
        "port": {"hex": "Memphis", "owner": "Southern Pacific"},
    }
    assert read_position(Document("friendly", friendly)) == read()


def test_the_template_runs_as_it_is():
    position = read_position(Document("template", tomllib.loads(template())))
    assert position.best_run().revenue == (40 + 10 + 30) + (40 + 30)


def test_all_faults_come_at_once_each_with_its_place():
    with pytest.raises(InputError) as caught:
        read(
            operating="MTK",
            tiles={"B12": "57/0", "B9": "1700/0", "D5": "9/0", "A4": "9/0"},
            corporations={"MKT": {"trains": ["7", "9"], "stations": ["Topeka", "Atlantis"]}},
        )
    assert [fault.split(": ")[1] for fault in caught.value.faults] == [
        *("tiles.B12", "tiles.B9", "tiles.D5", "tiles.A4"),
        *["corporations.MKT.trains"] * 2,
        *("corporations.MKT.stations", "operating"),
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tiles": {"A2": "9/1"}}, "an off-board takes no tile"),
        ({"tiles": {"B7": "57/1"}}, "a city tile, on a town hex; try 3, 4, 58"),
        ({"tiles": {"B11": "63/0"}}, "a P city takes 170"),
        ({"tiles": {"B9": "170/0"}}, "for P cities only"),
        ({"tiles": {"J5": "171K/0"}}, r"for Kansas City \(B11\) only"),
        ({"tiles": {"A4": "9/0"}}, "off the map to the NE; try rotation 1"),
        ({"tiles": {"B9": "57/0", "Topeka": "57/1"}}, "given twice"),
        ({"tiles": ["B9"]}, "tiles: expected a table"),
        ({"tile": {}}, "tile: unknown key; did you mean 'tiles'"),
        ({"phase": 9}, "unknown phase"),
        ({"options": ["desels"]}, "did you mean 'diesels'"),
        ({"connection_run": "maybe"}, "expected true or false"),
        ({"cattle": {"hex": "Baton Rouge"}}, "cannot lie on Baton Rouge"),
        ({"port": {"owner": "SP"}}, "port.hex: missing"),
        (mkt(stations=["B7"]), "B7 has no slot for a station; the nearest city is Topeka"),
        (mkt(stations=["B11", "B11"]), "already has a station"),
        (mkt(trains=["2"] * 9), "8 is the limit"),
        (mkt(cash=-1), "expected a whole number from 0"),
        (mkt(destination_tokn=True), "did you mean 'destination_token'"),
        ({"corporations": {"FW": {"stations": ["A2"]}}}, "write destination_token = true"),
        (
            {"corporations": {name: {"stations": ["B11"]} for name in ("MKT", "SP", "TP")}},
            "TP.stations: too many stations in Kansas City",
        ),
    ],
)
def test_what_cannot_be_is_refused(changes, message):
    with pytest.raises(InputError, match=rf"p\.json: .*{message}"):
        read(**changes)


def test_a_flood_of_faults_is_cut_short():
    with pytest.raises(InputError) as caught:
        read(corporations={f"c{n}": {"stations": ["x"] * 99} for n in range(9999)})
    assert len(caught.value.faults) == 51


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tiles": dict.fromkeys(["B9", "D5", "F5"], "5/0")}, "3 copies of tile 5"),
        ({"phase": "3"} | mkt(), "phase 3 has no tiles past green: B11"),
        (mkt(trains=["2"]), "has rusted"),
        (mkt(trains=["6"]), "starts phase 5"),
        (mkt(trains=["4"] * 3), "the limit in phase 4 is 2"),
        (mkt(stations=["B9"]), "none is in its home"),
        (mkt(stations="B11 B9 D5 F5 J3"), "5 stations, but it has at most 4"),
        ({"phase": "5", "port": None}, "cattle: the token leaves the map"),
        ({"phase": None}, "missing; taken as 4"),
        ({"weather": "fine"}, "unknown key, ignored"),
    ],
)
def test_what_is_only_unusual_warns(changes, message):
    with pytest.warns(InputWarning) as caught:
        assert read(**changes).operating == MKT
    assert message in "\n".join(str(warning.message) for warning in caught)


def test_every_reference_position_loads_unchanged_and_only_made_up_ones_warn(shared):
    """Made-up games close corporations, whose track is then out of every station's reach."""
    paths = [shared / "1870/dense.jsonl", *shared.glob("1870/*/*.runs.jsonl.gz")]
    given = [(path, line.content["position"]) for path in paths for _, line in read_batch(path)]
    assert len(given) > 3000
    assert sum(path.parent.name == "real" for path, _ in given) > 100
    for path, content in given:
        position, faults, unusual = inspect_position(Document("reference", content))
        assert layout_content(position.board, position.layout)["tiles"] == content["tiles"]
        assert faults == []
        assert all("turned wrongly" in warning.cause for warning in unusual)
        assert not (unusual and path.parent.name == "real")


def test_inspecting_gives_what_can_be_read_with_each_fault_on_its_hex():
    content = PLAIN | mkt(trains=[4, 7], stations=["B11", "B13"])
    content["tiles"] = PLAIN["tiles"] | {"Wichita": "9/1", "Z9": "9/1", "F11": "9/1"}
    content["port"] = {"hex": "B9", "owner": "SP"}
    position, faults, unusual = inspect_position(Document("p.json", content))
    assert {(fault.place, fault.hexes) for fault in faults} == {
        ("tiles.Wichita", ("D5",)),
        ("tiles.Z9", ()),
        ("corporations.MKT.trains", ()),
        ("corporations.MKT.stations", ("B13",)),
        ("port.hex", ("B9",)),
    }
    assert [(each.place, each.hexes) for each in unusual] == [("tiles.F11", ("F11",))]
    read = position.to_content()
    assert read["tiles"] == PLAIN["tiles"] | {"F11": "9/1"}
    assert read["corporations"]["MKT"] == {"trains": ["4"], "stations": ["B11"]}
    assert "port" not in read


def test_inspecting_reads_on_past_any_number_of_faults():
    tiles = {f"Z{number}": "9/1" for number in range(80)} | PLAIN["tiles"]
    position, faults, _ = inspect_position(Document("p.json", PLAIN | {"tiles": tiles}))
    assert (len(faults), position) == (50, read())


@pytest.mark.parametrize(
    "keys",
    [
        *({"phase": phase} for phase in ("D", "diesel", "Phase D", "phase-d")),
        {"settings": {"privates": {"SCC": {"bonus": 20}}}},
        {"settings": {"privates.SCC.bonus": "20"}},
        {"options": "original rules", "rules": "18xx games"},
    ],
)
def test_a_position_has_the_setup_of_a_game_with_the_same_keys(keys):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        game, _ = replay(Document("game", table_content(**keys)))
    setup = inspect_position(Document("position", PLAIN | keys)).position.setup
    assert setup == replace(game.setup, players=setup.players) != read().setup


def test_a_setting_in_nested_tables_is_paid():
    plain = read().best_run().revenue
    assert read(settings={"privates": {"SCC": {"bonus": 25}}}).best_run().revenue == plain + 15


def test_the_examples_agree_and_give_a_graph_that_routes_can_search():
    position = sim.load_position(EXAMPLES / "position.toml")
    assert position == sim.load_position(EXAMPLES / "position.json")
    graph = position.track_graph("mp")
    assert graph.nodes["C18-0"]["station"]
    assert routes.best_run(graph, [4]).revenue == position.best_run("MP").revenue == 130


JUNK = [None, True, -1, 6, 1.5, 2**62, "", "x" * 999, "B11", "9/7", "D", [], [[]], {}, {"a": {}}]


def mutated(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.85:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if isinstance(value, dict) and chance.random() < 0.2:
            value[chance.choice([*HEXES[:9], "settings", "cash", "options", ""])] = value.pop(key)
        else:
            value[key] = mutated(value[key], chance)
        return value
    return copy.deepcopy(chance.choice(JUNK))


def check_runs_or_is_refused(load):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        try:
            position = read_position(load())
        except InputError:
            return False
    layout = position.layout
    assert all(NONE <= tile < TILE_COUNT for tile in layout.tile.tolist())
    assert all(0 <= rotation < 6 for rotation in layout.rotation.tolist())
    assert position.best_run("SLSF").optimal
    return True


def test_mutated_values_run_or_are_refused():
    original, chance = read_document(EXAMPLES / "position.json").content, random.Random(1)
    contents = [mutated(copy.deepcopy(original), chance) for _ in range(1500)]
    ran = [
        check_runs_or_is_refused(lambda content=content: Document("fuzz", content))
        for content in contents
        if isinstance(content, dict)
    ]
    assert 50 < sum(ran) < len(ran) - 50


@pytest.mark.parametrize("name", ["position.toml", "position.json"])
def test_mutated_bytes_run_or_are_refused(tmp_path, name):
    original, chance, ran = (EXAMPLES / name).read_bytes(), random.Random(2), []
    for _ in range(500):
        start = chance.randrange(len(original))
        piece = chance.choice([b"", b"9", b'"', b"[", b"\n", b"-", b"\xff", chance.randbytes(2)])
        (tmp_path / name).write_bytes(
            original[:start] + piece + original[start + chance.randrange(4) :]
        )
        ran.append(check_runs_or_is_refused(lambda: read_document(tmp_path / name)))
    assert 20 < sum(ran) < len(ran) - 20
