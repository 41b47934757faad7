"""Several pages at one table: each is its own, and only the file is shared."""

import json

import pytest

from sim.loading import load_game
from tests.analysis.board.entering import saved
from tests.analysis.board.served import Refused, button, words

TITLES = ["1870", "chicago-express"]


@pytest.fixture
def pages(serve):
    one = serve("position.toml")
    return one, one.another_page()


def content(board):
    return saved(board.path).to_content()


def test_what_a_page_looks_at_is_its_own(pages):
    one, other = pages
    one.press("Choose MP")
    other.press("Choose MKT")
    other.press("Connection run")
    screen = one.press("Add a 4-train")
    assert content(one)["corporations"]["MP"]["trains"] == ["4", "4"]
    assert not button(screen, "Connection run")["pressed"]
    assert button(other.screen(), "Choose MP")["note"] == button(screen, "Choose MP")["note"]
    assert button(other.screen(), "Choose MKT")["pressed"]


@pytest.mark.parametrize("ending", ["Drop", "Keep"])
def test_a_what_if_leaves_other_pages_changes_alone(pages, ending):
    one, other = pages
    one.press("What if")
    one.do("tile", hex="F9", tile="58/1")
    assert other.do("tile", hex="B19", tile="15/0")["page"]["saving"] == "Saved in position.toml"
    assert "SLSF runs for $370" in words(one.press(ending))
    assert ("F9" in content(one)["tiles"]) == (ending == "Keep")
    assert "SLSF runs for $360" in words(other.do("undo"))


def test_a_what_if_is_not_kept_over_another_pages_tile(pages):
    one, other = pages
    one.press("What if")
    one.do("tile", hex="B19", tile="14/0")
    other.do("tile", hex="B19", tile="15/0")
    with pytest.raises(Refused, match=r"cannot be kept.*\(B19\)"):
        one.press("Keep")
    assert one.screen()["page"]["title"].startswith("What if")


def test_undo_takes_back_the_pages_own_change_even_after_a_restart(serve, pages):
    one, other = pages
    one.do("tile", hex="F9", tile="58/1")
    other.do("tile", hex="C4", tile="9/1")
    one = serve(one.path)
    other = one.another_page()
    assert one.do("undo")["notice"]["text"] == "Took back “lay tile 58 on F9”."
    assert content(one)["tiles"].keys() & {"F9", "C4"} == {"C4"}
    assert "On another page: Took back" in words(other.screen())
    with pytest.raises(Refused, match="no change of its own"):
        one.do("undo")
    other.do("undo")
    one.do("redo")
    assert content(one)["tiles"].keys() & {"F9", "C4"} == {"F9"}


def test_a_new_page_undoes_the_last_start_only_while_it_is_alone(serve, pages):
    one, _ = pages
    one.do("tile", hex="F9", tile="58/1")
    new = serve(one.path).another_page("C")
    assert new.screen()["page"]["undo"] == "lay tile 58 on F9"
    assert new.another_page("A").screen()["page"]["undo"] == "lay tile 58 on F9"
    with pytest.raises(Refused, match="no change of its own"):
        new.do("undo")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"do": "tile", "hex": "C4", "tile": "9/1"}, {"do": "tile", "hex": "C4", "tile": "23/1"}),
        (
            {"do": "tile", "hex": "B19", "tile": "15/0"},
            {"do": "station", "hex": "B19", "corporation": "MP", "on": True},
        ),
        ({"do": "phase", "phase": "4"}, {"do": "add train", "corporation": "MP", "train": "5"}),
        ({"do": "phase", "phase": "4"}, {"do": "tile", "hex": "B9", "tile": "63/0"}),
    ],
)
def test_undo_does_nothing_where_a_later_change_stands_on_it(pages, first, second):
    one, other = pages
    one.send(first)
    other.send(second)
    before = one.path.read_bytes()
    with pytest.raises(Refused, match=r"Cannot undo “.*”\. Someone else"):
        one.do("undo")
    assert one.path.read_bytes() == before
    other.do("undo")
    assert "Took back" in words(one.do("undo"))


def test_an_edit_cannot_replace_what_its_page_had_not_shown(pages):
    one, other = pages
    shown = one.screen()
    other.do("tile", hex="C4", tile="9/1")
    with pytest.raises(Refused, match="changed C4"):
        one.send({"do": "tile", "hex": "C4", "tile": "8/0"}, shown)
    one.send({"do": "tile", "hex": "F9", "tile": "58/1"}, shown)
    assert (content(one)["tiles"]["C4"], content(one)["tiles"]["F9"]) == ("9/1", "58/1")


def test_a_build_that_two_pages_apply_at_once_is_built_once(pages):
    lists = [page.press("Best build") for page in pages]
    pages[0].press("Apply build 1")
    built = pages[0].path.read_bytes()
    with pytest.raises(Refused, match="not built"):
        pages[1].send(button(lists[1], "Apply build 1")["command"], lists[1])
    assert pages[0].path.read_bytes() == built


def test_a_page_that_slept_catches_up(pages):
    one, other = pages
    one.server.desk.visit(other.page).heard -= 3600
    one.do("tile", hex="B19", tile="15/0")
    other.until(lambda screen: "SLSF runs for $370" in words(screen))


def test_a_request_that_the_browser_repeats_counts_once(pages):
    one, screen = pages[0], pages[0].screen()
    meant = {"opened": screen["opened"], "seen": screen["page"]["moment"]}
    for _ in range(2):
        one.ask("command?tap=7", json.dumps(button(screen, "Add a 3-train")["command"] | meant))
    assert content(one)["corporations"]["SLSF"]["trains"].count("3") == 2


def test_a_copy_is_a_copy_and_the_work_goes_on_where_it_was(pages, tmp_path):
    one, _ = pages
    before = one.path.read_bytes()
    one.press("What if")
    assert "Saved as position-copy.toml" in words(screen := one.press("Save a copy"))
    assert screen["page"]["title"].startswith("What if")
    one.do("tile", hex="F9", tile="58/1")
    one.press("Keep")
    assert "F9" in (tmp_path / "position.toml").read_text()
    assert (tmp_path / "saves/position-copy.toml").read_bytes() == before


def test_a_copy_of_a_practice_game_keeps_its_bots(serve):
    board = serve()
    seats = board.do("practise", title="chicago-express")["page"]["tabs"]["Seats"]
    assert board.press("Save a copy")["page"]["tabs"]["Seats"] == seats
    assert board.press("chicago-express-practice-copy.toml")["page"]["tabs"]["Seats"] == seats


@pytest.mark.parametrize("title", TITLES)
def test_a_game_takes_back_only_a_move_that_is_the_pages_own_and_on_its_screen(serve, title):
    one = serve()
    one.do("new game", title=title, text="Ann, Bo, Cy, Di")
    other = one.another_page()
    one.press("Pass")
    other.press("Pass")
    with pytest.raises(Refused, match="Another page has played on"):
        one.do("undo")
    other.press("Previous action")
    assert "Earlier" not in words(one.screen())
    assert "Nothing was changed" in words(other.do("undo"))
    assert load_game(one.path).acting == 2
    assert "Took back “Bo " in words(other.do("undo"))
    assert "Took back “Ann " in words(one.do("undo"))
    assert load_game(one.path).acting == 0


def test_what_else_a_move_changes_is_said_on_every_page_until_the_next_move(serve):
    one = serve()
    one.do("new game", title="1870", text="Ann, Bo, Cy")
    other = one.another_page()
    one.do("play", actions=[f"buy {name}" for name in ("GRSC", "MRBC", "SCC", "GSC", "SLSF")])
    notice = one.press("par SLSF 100")["notice"]
    assert (notice["text"][:29], notice["reverse"]) == ("SLSF floats, and gets $1,000 ", "undo")
    assert other.screen()["notice"]["text"] == f"On another page: {notice['text']}"
    one.press("Pass")
    assert "notice" not in other.screen()


@pytest.mark.parametrize("has_history", [True, False])
def test_a_reopened_game_undoes_one_auction_at_most(serve, tmp_path, has_history):
    board = serve()
    board.do("practise", title="chicago-express")
    while load_game(board.path).round == "opening":
        board.press("Pass")
    serve("position.toml")
    for history in () if has_history else tmp_path.glob("saves/.board/undo-*"):
        history.unlink()
    board = serve(board.path)
    board.do("undo")
    assert board.path.read_text().count("auction") == 3
