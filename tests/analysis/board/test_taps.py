"""Double taps, two phones and a cut network, in a real browser."""

import pytest

from sim.loading import load_game
from tests.analysis.board.entering import saved
from tests.analysis.board.player import DESKTOP, PHONE


def content(board):
    return saved(board.path).to_content()


def table_game(serve, tmp_path):
    """In the first stock round, where the next player has the same buttons in the same places."""
    path = tmp_path / "table.toml"
    privates = '"buy GRSC", "buy MRBC", "buy SCC", "buy GSC", "buy SLSF", "par SLSF 100", "buy MKT"'
    path.write_text(f'game = "1870"\nplayers = ["Ann", "Bo", "Cy"]\nactions = [{privates}]\n')
    return serve(path)


def test_a_double_tap_on_a_position_does_one_thing(serve, visit):
    board = serve("position.toml")
    player, before = visit(board, PHONE), content(board)
    player.tap("B19")
    player.tap_twice(player.middle("Done"))
    assert player.text("#headline").startswith("SLSF")
    player.press("Best build")
    player.tap_twice(player.middle("Apply build 1"))
    assert content(board) == before | {"tiles": before["tiles"] | {"B19": "15/0"}}
    player.tap_twice(player.middle("Add a 3-train"), waits=False)
    player.tap_twice(player.middle("Add a 4-train"))
    assert sorted(content(board)["corporations"]["SLSF"]["trains"]) == list("33444")
    player.tap_twice(player.middle("Undo"))
    assert sorted(content(board)["corporations"]["SLSF"]["trains"]) == list("3344")


def test_a_double_tap_on_the_map_zooms_and_turns_no_tile(serve, visit):
    board = serve("position.toml")
    player, before = visit(board, PHONE), board.path.read_bytes()
    for is_zoomed in (True, False):  # the second time, the hex is open already
        player.tap_twice(player.point("B19"), waits=is_zoomed)
        assert player.page.is_visible("#fit") == is_zoomed
    assert board.path.read_bytes() == before


def test_a_double_tap_makes_no_move_for_the_next_player(serve, visit, tmp_path, device):
    board = table_game(serve, tmp_path)
    player, played = visit(board, device), load_game(board.path).action_number
    for number, waits in enumerate((True, False), 1):
        player.tap_twice(player.middle("buy SLSF from ipo"), waits)
        assert load_game(board.path).action_number == played + number
    player.control("Or type an action").fill("pass")
    player.press("Play")
    assert player.control("Or type an action").input_value() == ""


def test_another_pages_move_never_lands_under_a_finger(serve, visit, tmp_path):
    board = table_game(serve, tmp_path)
    player, played = visit(board, DESKTOP), load_game(board.path).action_number
    point, prompt = player.middle("Pass"), player.text("#headline")
    with player.in_no_time():
        board.press("Pass")
        player.page.locator("#headline", has_not_text=prompt).wait_for()
        player.touch(*point)
        assert "left out" in player.text("#error")
    prompt = player.text("#headline")
    with player.in_no_time():
        player.page.mouse.down()
        with player.page.expect_response("**/screen?*"):
            board.press("Pass")
        assert player.text("#headline") == prompt
        player.page.mouse.up()
    assert "moved on" in player.text("#error")
    assert load_game(board.path).action_number == played + 2


def test_a_tapped_event_is_shown_on_the_map_while_another_page_plays_on(serve, visit):
    board = serve("1870-state.toml")
    board.do("play", actions=["lay C8=9/0"])
    player = visit(board, PHONE)
    player.press("Hide map")
    player.press("Log")
    board.press("Pass")
    player.page.locator("#log").get_by_text("MKT passes at its track step.").wait_for()
    assert not player.page.get_attribute("#lit", "d")
    lay = player.page.locator(".event", has_text="MKT lays track in C8: tile 9, toward B9 and D7.")
    player.wait()
    lay.tap()
    player.wait()
    box, (x, y) = player.page.locator("#lit").bounding_box(), player.point("C8")
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx(
        (x, y), 0.02
    )
    assert player.page.is_visible("#window")
    place = lay.bounding_box()
    board.do("play", actions=[str(load_game(board.path).legal_actions()[0])])
    player.page.locator(".event").nth(len(board.log()) - 1).wait_for()
    assert player.page.locator(".event").all_inner_texts() == board.log()
    assert (lay.get_attribute("aria-current"), lay.bounding_box()) == ("true", place)


def test_no_note_moves_a_button_and_undo_stands_beside_it(serve, visit):
    board = serve("position.toml")
    player, before = visit(board, PHONE), board.path.read_bytes()
    below = player.control("Best build")
    place = below.evaluate("button => button.offsetTop")
    for name in ("Connection run", "Choose IC", "Add a D-train"):
        player.press(name)
        assert below.evaluate("button => button.offsetTop") == place
    assert "rusted" in player.text("#notice")
    player.press("Undo this")
    assert board.path.read_bytes() == before


def test_two_phones_keep_their_own_views_and_undo_through_a_restart(serve, visit):
    board = serve("position.toml")
    one, other = visit(board, PHONE), visit(board, PHONE)
    one.press("Choose MP")
    other.press("Choose MKT")
    one.press("Add a 4-train")
    other.press("Remove a 3-train")
    other.press("What if")
    other.press("Remove a 3-train")
    board.stop()
    for player in (one, other):
        player.page.get_by_text("Not saving: no connection").wait_for()
    board = serve(board.path)
    for player in (one, other):
        player.comes_back()
    assert one.text("#headline").startswith("MP runs")
    assert other.text("#headline").startswith("MKT has no train")
    other.press("Drop")
    one.page.reload()
    one.wait()
    one.press("Undo")
    assert "Took back “add a 4-train to MP”" in one.text("#notice")
    corporations = content(board)["corporations"]
    assert (corporations["MP"]["trains"], corporations["MKT"]["trains"]) == (["4"], ["3"])
    serve(board.path, new_address=True)
    one.page.get_by_text("This address no longer works").wait_for()


@pytest.mark.parametrize("arrives", [False, True])
def test_the_header_says_whether_a_tap_arrived_before_the_network_was_cut(serve, visit, arrives):
    board = serve("position.toml")
    player, before = visit(board, PHONE), board.path.read_bytes()

    def cut(route):
        if arrives:
            route.fetch()
        player.context.set_offline(True)
        route.abort()

    player.page.route("**/command?*", cut, times=1)
    player.press("Add a 3-train")
    assert player.text("#file") == "Not saving: no connection"
    player.context.set_offline(False)
    player.comes_back()
    assert (board.path.read_bytes() != before) == arrives
    said = "Saved in position.toml" if arrives else "Last tap not saved in position.toml"
    assert player.text("#file") == said
    player.press("Add a 4-train")
    assert (player.text("#file"), player.text("#error")) == ("Saved in position.toml", "")
