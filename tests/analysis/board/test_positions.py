"""Editing a position through the page's own commands."""

import json

import pytest

from analysis.game1870.board.map_pieces import map_view
from analysis.game1870.drawing.board_map import draw_board, draw_frame, draw_hex
from sim.files.documents import read_document
from sim.game1870.components import HEX_COUNT
from tests.analysis.board.entering import saved
from tests.analysis.board.served import Refused, button, buttons, words


@pytest.fixture
def board(serve):
    return serve("position.toml")


def content(board):
    return saved(board.path).to_content()


def test_the_runs_are_those_of_the_library(board):
    screen, position = board.screen(), saved(board.path)
    assert "SLSF runs for $360, $36 a share" in words(screen)
    for name in ("SLSF", "MKT", "ATSF", "SSW"):
        assert button(screen, f"Choose {name}")["note"] == f"${position.best_run(name).revenue}"
    assert len(screen["page"]["overlays"]) == len(position.best_run().routes) == 3


def test_the_map_has_the_shapes_of_the_picture(board):
    position = saved(board.path)
    levels = [draw_hex(position.board, position.layout, n) for n in range(HEX_COUNT)]
    shapes = [
        shape for each in levels for level in each for shape in level
    ] + draw_frame().painted()
    whole = draw_board(position.board, position.layout).painted()
    assert sorted(map(repr, shapes)) == sorted(map(repr, whole))


def test_a_hex_is_drawn_anew_whatever_changes_on_it(board, monkeypatch):
    for name, arguments in (
        ("tile", {"hex": "B9", "tile": "63/0"}),
        ("station", {"hex": "B11", "corporation": "MP", "on": True}),
        ("destination", {"corporation": "GMO", "on": True}),
        ("cattle", {"hex": "E12", "corporation": "MKT"}),
        ("port", {"hex": "M20", "corporation": "GMO"}),
        ("open port", {"on": not saved(board.path).layout.port_open}),
        ("phase", {"phase": "8"}),
    ):
        before = board.screen()["page"]["map"]["pieces"]
        shown = board.do(name, **arguments)["page"]["map"]["pieces"]
        position = saved(board.path)
        fresh = map_view(position.board.copy(), position.layout).pieces
        hexes = [key for key in fresh if " " in key]
        assert [shown[key] for key in hexes] == [fresh[key] for key in hexes]
        assert any(shown[key] != before[key] for key in hexes)


def test_the_likeliest_tile_joins_its_neighbours_and_keeps_what_is_there(serve):
    board = serve()
    board.do("draw", hexes=["B3", "B5", "B7"])
    board.do("draw", hexes=["B7", "B9", "B11"])
    assert content(board)["tiles"]["B7"] == "4/1"
    board.do("phase", phase="2")
    there, *upgrades = buttons(board.menu("B9"))
    assert (there["name"], there["pressed"]) == ("Tile 57", True)
    assert {each["name"] for each in upgrades[:2]} == {"Tile 14", "Tile 15"}


def test_a_second_tap_goes_through_every_rotation_and_no_button_moves(serve):
    board = serve()
    menu = board.menu("F9")
    order, seen = [each["name"] for each in buttons(menu["blocks"])], []
    board.press("Tile 58", menu)
    for _ in range(6):
        seen.append(content(board)["tiles"]["F9"])
        menu = board.menu("F9", menu["memo"])
        assert [each["name"] for each in buttons(menu["blocks"][0])] == order
        board.send(menu["again"])
    assert sorted(seen) == [f"58/{turn}" for turn in range(6)]
    board.press("Rotation 4", menu)
    assert content(board)["tiles"]["F9"] == "58/4"
    board.press("Remove the tile", menu)
    assert content(board)["tiles"] == {}


def test_drawn_track_makes_junctions_and_says_what_it_cannot(serve):
    board = serve()
    board.do("draw", hexes=["C2", "C4", "C6"])
    board.do("draw", hexes=["C2", "C4", "D5"])
    assert content(board)["tiles"]["C4"].split("/")[0] in ("23", "24")
    assert "No tile holds" in words(board.do("draw", hexes=["C2", "C4", "B3", "B5", "C4", "D3"]))
    with pytest.raises(Refused, match="no track can lead"):
        board.do("draw", hexes=["C2", "C8"])


def test_a_smaller_tile_takes_off_the_station_that_has_no_room(board):
    assert "MKT's station had no room" in words(board.do("tile", hex="B9", tile=""))
    corporations = content(board)["corporations"]
    assert (corporations["ATSF"]["stations"], corporations["MKT"]["stations"]) == (["B9"], ["B11"])


def test_a_train_brings_its_phase_and_the_home_station(serve):
    board = serve()
    board.press("Add a 2-train")
    assert content(board)["corporations"] == {"ATSF": {"trains": ["2"], "stations": ["B9"]}}
    board.press("Choose MKT")
    assert "That rusted ATSF's 2." in words(board.press("Add a 4-train"))
    assert (content(board)["phase"], content(board)["corporations"]["ATSF"]["trains"]) == ("3", [])
    board.press("Add a D-train")
    assert (content(board)["phase"], content(board)["options"]) == ("D", ["diesels"])
    assert content(board)["corporations"]["MKT"]["trains"] == ["D"]
    board.press("Remove a D-train")
    assert content(board)["corporations"]["MKT"]["trains"] == []


def test_tokens_go_on_and_off(board):
    board.press("Choose MP")
    board.press("Cattle", board.menu("B9"))
    board.press("Port", board.menu("M20"))
    board.press("Closed port", board.menu("M20"))
    board.press("MKT", board.menu("M20")["blocks"][-1])
    board.press("GMO destination", board.menu("C18"))
    now = content(board)
    assert now["cattle"] == {"hex": "B9", "owner": "SLSF"}  # moved while the MP was chosen
    assert now["port"] == {"hex": "M20", "owner": "MKT", "open": False}
    assert now["corporations"]["GMO"]["destination_token"]
    board.press("Cattle", board.menu("B9"))
    assert "cattle" not in content(board)


def test_every_change_is_saved_with_the_comments_and_can_be_undone(board):
    first = board.path.read_text()
    comments = [line for line in first.splitlines() if line.startswith("#")]
    board.do("tile", hex="F9", tile="58/1")
    second = board.path.read_text()
    assert comments
    assert [line for line in second.splitlines() if line not in first.splitlines()] == [
        'F9 = "58/1"'
    ]
    assert set(comments) <= set(second.splitlines())
    assert not board.do("undo")["page"]["undo"]
    assert board.path.read_text() == first
    board.do("redo")
    assert board.path.read_text() == second


def test_faults_are_marked_and_block_nothing(serve, tmp_path):
    path = tmp_path / "faulty.toml"
    path.write_text('game = "1870"\nphase = 1\n[tiles]\nB5 = "57/1"  # no city\nF11 = "9/0"\n')
    board = serve(path)
    screen = board.screen()
    assert [each["hex"] for each in buttons(screen) if "hex" in each] == ["B5", "F11"]
    assert screen["page"]["map"]["pieces"]["marks"].count(">!<") == 2
    assert screen["page"]["headline"][0]["text"].endswith("\N{WARNING SIGN}2")
    assert "cannot lie on B5" in words(board.menu("B5"))
    board.do("tile", hex="F11", tile="")
    assert '"57/1"  # no city' in path.read_text()
    board.do("tile", hex="B5", tile="9/1")
    assert read_document(path).content["tiles"] == {"B5": "9/1"}


def test_a_build_is_shown_and_applied(board):
    screen = board.press("Best build")
    assert "runs for $370 (+$10)" in words(screen)
    assert "B19 track" in screen["page"]["overlays"]["build 1"]
    assert "K18: tile 9, toward J17 and L19" in button(screen, "The way to the connection")["note"]
    assert "SLSF runs for $370" in words(board.press("Apply build 1"))
    assert saved(board.path).best_run().revenue == 370


def test_a_what_if_is_saved_only_if_it_is_kept(board):
    before = board.path.read_bytes()
    for ending in ("Drop", "Keep"):
        board.press("What if")
        assert "What if: +$10 on $360" in words(board.do("tile", hex="B19", tile="15/0"))
        assert board.path.read_bytes() == before
        revenue = 370 if ending == "Keep" else 360
        assert f"SLSF runs for ${revenue}" in words(board.press(ending))
        assert saved(board.path).best_run().revenue == revenue


def test_a_change_from_outside_is_read_and_never_overwritten(board):
    board.do("tile", hex="F9", tile="58/1")
    screen = board.press("Choose MKT")
    edited = board.path.read_text().replace("phase = 3", "phase = 2  # typed meanwhile")
    board.path.write_text(edited)
    board.send({"do": "undo"}, screen)
    assert (content(board)["phase"], "F9" in content(board)["tiles"]) == ("2", False)
    edited = board.path.read_text()
    assert "# typed meanwhile" in edited
    board.path.write_text("game = = half typed")
    screen = board.until(lambda screen: "Nothing is saved" in words(screen))
    assert screen["page"]["saving"] == "Not saving: position.toml cannot be read"
    with pytest.raises(Refused, match="changed"):
        board.do("phase", phase="5")
    board.press("Save a copy")
    assert board.path.read_text() == "game = = half typed"
    assert (board.path.parent / "saves" / "position-copy.toml").read_text() == edited
    board.path.write_text(edited)
    screen = board.until(lambda screen: "has been read again" in words(screen))
    assert screen["page"]["saving"] == "Saved in position.toml"
    assert "MKT runs for" in words(board.screen())


def test_with_no_file_it_names_one_and_opens_it_again(serve, tmp_path):
    board = serve()
    assert str(tmp_path / "saves" / "position.toml") in words(board.do("phase", phase="3"))
    board.stop()
    assert "phase 3" in serve().screen()["page"]["title"]


def test_a_new_file_is_made_and_a_wrapped_position_stays_wrapped(serve, tmp_path):
    serve(tmp_path / "new.json").do("phase", phase="2")
    assert json.loads((tmp_path / "new.json").read_text())["phase"] == "2"
    (tmp_path / "line.json").write_text('{"best": 5, "position": {"game": "1870", "phase": 1}}')
    serve(tmp_path / "line.json").do("phase", phase="2")
    wrapped = json.loads((tmp_path / "line.json").read_text())
    assert (wrapped["best"], wrapped["position"]["phase"]) == (5, "2")


def test_mending_a_citys_tile_keeps_its_stations(serve, tmp_path):
    path = tmp_path / "faulty.toml"
    path.write_text(
        'game = "1870"\nphase = 2\ntiles.B9 = "9/1"\ncorporations.MKT.stations = ["B11", "B9"]\n'
    )
    board = serve(path)
    board.do("tile", hex="B9", tile="14/1")
    assert content(board)["corporations"]["MKT"]["stations"] == ["B11", "B9"]


def test_trying_tiles_or_phases_and_going_back_loses_nothing(board):
    before = content(board)
    board.do("tile", hex="B9", tile="57/1")
    board.do("tile", hex="B9", tile=before["tiles"]["B9"])
    board.press("Phase D")
    board.press("Phase 3")
    assert content(board) == before


def test_what_else_a_tap_changes_is_said_with_undo_beside_it(board):
    notice = board.press("Add a 6-train")["notice"]
    assert "rusted ATSF's 3; " in notice["text"]
    assert "The cattle and the port left the map." in notice["text"]
    assert notice["reverse"] == "undo"
    assert "2-train" in board.press("Add a 2-train")["notice"]["text"]


def test_a_later_phase_rusts_trains(serve):
    board = serve()
    board.press("Add a 2-train")
    assert "That rusted ATSF's 2." in words(board.press("Phase 3"))
    assert content(board)["corporations"]["ATSF"]["trains"] == []


@pytest.mark.parametrize(
    ("corporation", "line"), [("SLSF", ["E12", "D11", "C10", "B11"]), ("ATSF", ["B9", "B11"])]
)
def test_a_line_gives_a_tile_to_the_bare_cities_at_its_ends(serve, corporation, line):
    board = serve()
    board.press(f"Choose {corporation}")
    board.press("Add a 2-train")
    assert f"{corporation} runs for $40" in words(screen := board.do("draw", hexes=line))
    assert "is a guess" in screen["notice"]["text"]


def test_a_connection_run_counts_the_destination_token_and_asks_where_it_is(serve):
    board = serve()
    board.press("Choose MP")
    board.press("Add a 4-train")
    board.do("draw", hexes="B19 C18 C16 C14 D13 E12 F11 G10 H9 I8 J7 J5".split())
    screen = board.press("Connection run")
    assert "MP connects for $90," in words(screen)
    assert "Where is MP's destination token?" in words(screen)
    assert "MP connects for $70," in words(board.press("Kept as a station"))
    assert "MP connects for $90," in words(board.press("On Dallas (J5)"))
    assert content(board)["corporations"]["MP"]["destination_token"]
    assert not button(board.press("Best build"), "Connection run")["pressed"]


def test_each_holding_is_told_what_it_gets(board):
    screen = board.do("tile", hex="B19", tile="15/0")
    [table] = [block for block in screen["page"]["summary"] if block["kind"] == "grid"]
    assert table["columns"][1:] == ["10%", "20%", "30%", "40%", "50%", "60%"]
    assert table["rows"] == [
        ["Full", "$37", "$74", "$111", "$148", "$185", "$222"],
        ["Half", "$18", "$36", "$54", "$72", "$90", "$108"],
    ]


def test_a_new_token_belongs_to_nobody_until_its_owner_is_named(serve):
    board = serve()
    assert "Say whose" in board.press("Cattle", board.menu("B9"))["notice"]["text"]
    assert "the cattle has no owner yet" in words(board.screen())
    assert "no owner" not in words(board.press("MKT", board.menu("B9")["blocks"][-2]))
