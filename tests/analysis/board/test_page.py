"""The page in a real browser, as a phone and as a desktop."""

import json
from pathlib import Path

import pytest

from sim.game1870.components import HEXES, TILES
from sim.game1870.files.loading import load_position
from sim.loading import load_game
from tests.analysis.board.entering import differences, enter_position, play_turn, saved
from tests.analysis.board.player import DESKTOP, PHONE

DOWNLOAD = Path(__file__).parents[1] / "games" / "download.json.gz"
EXAMPLES = Path(__file__).parents[3] / "examples"
NASTY = "<img src=x onerror=alert(1)>"


def tiles(board):
    return saved(board.path).to_content()["tiles"]


def routes(player):
    return player.page.inner_html('[data-piece="routes"]')


def map_width(player):
    return player.page.locator("#map").bounding_box()["width"]


def test_tiles_are_laid_turned_removed_and_undone(serve, visit, device):
    board = serve()
    player = visit(board, device)
    player.tap("F9")
    player.press("Tile 4")
    first = tiles(board)["F9"]
    player.tap("F9")
    assert tiles(board)["F9"] in {"4/0", "4/1", "4/2"} - {first}
    player.press("Remove the tile")
    assert tiles(board) == {}
    player.press("Undo")
    player.press("Undo")
    assert tiles(board) == {"F9": first}
    assert player.page.locator('[data-piece="F9 track"] path').count() > 0


def test_a_drag_draws_track_and_the_run_follows(serve, visit, device):
    board = serve()
    player = visit(board, device)
    if device is PHONE:
        player.drag("B3", "B5", "B7")
        assert tiles(board) == {}  # a plain drag moves the map
        player.drag("A2", "B3", "B5", "B7", hold=True)
        player.press("Draw")
    else:
        player.drag("A2", "B3", "B5", "C6", "B5", "B7")  # going back takes a hex off
    player.drag("B5", "B11")
    assert tiles(board) == {"B3": "8/2", "B5": "9/1", "B7": "4/1", "B9": "57/1", "B11": "5/0"}
    player.press("Add a 3-train")
    assert "ATSF runs for $60, $6 a share" in player.text("#headline")
    assert routes(player)


def test_one_route_can_be_shown_alone_and_a_build_applied(serve, visit, device):
    board = serve("position.toml")
    player = visit(board, device)
    every = routes(player)
    player.press("3-train $100")
    assert 0 < routes(player).count("<text") < every.count("<text")
    player.press("3-train $100")
    assert routes(player) == every
    player.press("Best build")
    before = player.page.inner_html('[data-piece="B19 ground"]')
    player.press("1. tile 15 on Springfield, IL (B19)")
    assert player.page.inner_html('[data-piece="B19 ground"]') != before
    assert tiles(board)["B19"].startswith("57")
    player.press("Apply build 1")
    assert "SLSF runs for $370" in player.text("#headline")


def test_a_phone_pinches_pans_and_still_hits_the_right_hex(serve, visit):
    player = visit(serve("position.toml"), PHONE)
    whole = map_width(player)
    player.stroke([(170 - n, 250) for n in (0, 20, 50)], [(220 + n, 250) for n in (0, 20, 50)])
    assert map_width(player) == pytest.approx(3 * whole, rel=0.05)
    x, y = player.point("E12")
    player.stroke([(200, 200), (180, 230), (150, 280)])
    assert player.point("E12") == pytest.approx([x - 50, y + 80], abs=1)
    player.tap("E12")
    assert player.text("#menu-title") == "Springfield, MO (E12)"
    player.press("Fit")
    assert map_width(player) == pytest.approx(whole)


def test_a_phone_has_large_targets_and_no_hex_under_a_button(serve, visit):
    board = serve("position.toml")
    player = visit(board, PHONE)
    player.tap("B11")
    for _ in range(2):
        boxes = [each.bounding_box() for each in player.page.locator("button:visible").all()]
        assert len(boxes) > 20
        assert min(box["height"] for box in boxes) >= 40
        assert min(box["width"] for box in boxes) >= 36
        player.page.keyboard.press("Escape")
    for hex_id in [name for name in HEXES if name[0] in "NO"]:
        player.tap(hex_id)
        assert hex_id in player.text("#menu-title")


def test_the_keyboard_alone_will_do(serve, visit):
    board = serve("position.toml")
    player = visit(board, DESKTOP)
    player.page.focus("#window")
    player.key("ArrowUp", "ArrowUp", "ArrowUp", "ArrowLeft", "Enter")
    hex_id = player.text("#menu-title")
    assert hex_id not in tiles(board)
    player.key("1")
    assert hex_id in tiles(board)
    player.key("Escape", "Control+z")
    assert hex_id not in tiles(board)
    player.key("Control+y", "]")
    assert (hex_id in tiles(board), player.text("#headline")[:2]) == (True, "MP")
    whole = map_width(player)
    player.key("+")
    assert map_width(player) > whole


def test_an_ordinary_turn_takes_ten_gestures_at_most_on_a_phone(serve, visit):
    board = serve("position.toml")
    player = visit(board, PHONE)
    play_turn(player, board.path, "MP", (HEXES.index("B19"), TILES.index("14"), 0), "E12", "4")
    after = saved(board.path).to_content()
    assert after["tiles"]["B19"] == "14/0"
    assert "E12" in after["corporations"]["MP"]["stations"]
    assert "4" in after["corporations"]["MP"]["trains"]
    assert player.gestures <= 10


def test_a_real_position_takes_150_gestures_at_most(serve, visit, shared):
    board, position = serve(), load_position(shared / "1870/real/bank.json", "OR 7.1")
    player = visit(board, DESKTOP)
    enter_position(player, board.path, position)
    assert differences(saved(board.path).layout, position.layout) == []
    assert f"runs for ${position.best_run().revenue}" in player.text("#headline")
    assert player.gestures <= 150


def test_a_whole_position_can_be_entered(serve, visit):
    board = serve()
    position = load_position(EXAMPLES / "position.toml")
    enter_position(visit(board, DESKTOP), board.path, position)
    assert differences(saved(board.path).layout, position.layout) == []


def test_a_download_is_opened_stepped_through_and_branched(serve, visit, device):
    board = serve()
    player = visit(board, device)
    player.press("Files")
    player.page.set_input_files("#upload", DOWNLOAD)
    player.wait()
    assert "Read only" in player.text("#file")
    player.control("Round").select_option(label="OR 3.2")
    player.wait()
    while "Played:" not in player.text():
        player.press("Next action") if device is PHONE else player.key("ArrowRight")
    assert routes(player)
    player.press("State")
    assert player.page.get_by_role("img", name="The market").is_visible()
    player.press("Move")
    player.press("Branch off")
    player.press("Withhold")
    assert board.path.name in player.text("#file")
    assert board.path.read_text().count("withhold") == 1


def test_a_tile_is_played_by_tapping_its_hex(serve, visit, device):
    board = serve("1870-state.toml")
    player = visit(board, device)
    player.tap("C8")
    player.press("lay C8=9/0")
    assert load_position(board.path).to_content()["tiles"]["C8"] == "9/0"
    assert "MKT lays track in C8: tile 9, toward B9 and D7." in player.text("#tab")


def test_a_dropped_game_shows_names_as_text(serve, visit, device):
    player = visit(serve(), device)
    record = {"game": "chicago-express", "players": [NASTY, "Bo"], "moves": ["bid 9"]}
    player.page.evaluate(
        """(text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "<b>.json"));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        json.dumps(record),
    )
    player.wait()
    for tab in ("State", "Log", "Seats", "Move"):
        player.press(tab)
        assert NASTY in player.text("#sheet")
    assert player.page.locator("img").count() == 0


def test_a_pasted_game_fits_a_desktop_and_is_stepped_through_by_keys(serve, visit):
    board = serve()
    player = visit(board, DESKTOP)
    player.page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            const event = new ClipboardEvent("paste", { clipboardData, bubbles: true });
            document.body.dispatchEvent(event);
        }""",
        (EXAMPLES / "game.json").read_text(),
    )
    player.wait()
    player.control("Round").focus()
    player.control("Round").select_option(label="OR 4.1")
    player.wait()
    player.key("ArrowRight")
    assert player.text("#title") == "1870, OR 4.1"
    tables = player.page.locator("#tab .scroll")
    assert tables.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]
    player.press("Branch off")
    player.key("p", "Home")
    assert player.text("#headline") == f"Earlier: {load_game(board.path, 0).prompt()}"
    player.key("End", "ArrowLeft")
    assert player.text("#headline").startswith("Earlier")


def test_a_table_game_is_kept_with_buttons_and_taps(serve, visit, device):
    board = serve()
    player = visit(board, device)
    player.press("Files")
    player.control("Players, in seat order").fill("Ann")
    player.press("Start Chicago Express")
    assert "2 to 6 players" in player.text("#files-error")
    player.control("Players, in seat order").fill("Ann, Bo")
    player.press("Start Chicago Express")
    player.page.get_by_label("Price for Bid").fill("12")
    player.press("Bid")
    while "to auction" not in player.text("#headline"):
        player.press("Pass")
    player.tap("Q5")
    player.tap("P4")
    player.press("Expand PRR Q5 P4")
    assert load_game(board.path).snapshot()["companies"]["PRR"]["hexes"] == ["P4", "Q5", "R5"]
    assert load_game(board.path).snapshot()["companies"]["PRR"]["cash"] == 10
    player.control("Or type an action").fill("expand PRR A2")
    player.press("Play")
    assert player.text("#error")
