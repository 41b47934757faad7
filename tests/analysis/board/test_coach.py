"""The page's review and advice."""

import gzip
import json
import shutil
import threading

import pytest

from analysis.board import advice, opinions
from analysis.studies.decisions.chart import dot_labels
from analysis.titles import title_analysis
from sim.files.documents import write_document
from sim.loading import load_game
from tests.analysis.board.conftest import EXAMPLES
from tests.analysis.board.player import PHONE
from tests.analysis.board.served import Refused, button, buttons, served, words

ANN = "<i>Ann</i>"
# Ann pays all that she has for the first share.
RASH = {"game": "chicago-express", "players": [ANN, "Bo", "Cy"], "moves": [f"auction PRR 40 {ANN}"]}
LESSON = f"{ANN}: bids $40 for the PRR share"


def tab(screen, name="Review"):
    return screen["page"]["tabs"][name]


def reviewed(board):
    return board.until(lambda screen: "Reviewed to the last move" in words(tab(screen)))


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """The board's folder after a review of the rash game, which any file of that game shares."""
    folder = tmp_path_factory.mktemp("kept")
    write_document(folder / "first.json", RASH)
    with served(folder / "first.json", folder / "saves") as board:
        board.press("Find the mistakes")
        reviewed(board)
    return folder / "saves"


@pytest.fixture
def rash(kept, serve, tmp_path):
    shutil.copytree(kept, tmp_path / "saves")
    write_document(tmp_path / "rash.json", RASH)
    return serve(tmp_path / "rash.json")


@pytest.fixture
def runs(monkeypatch):
    """Each review from now on gives what it began with, stops at 40%, and finds nothing."""
    begun, may_end = [], threading.Event()

    def find_review(timeline, progress, done):
        begun.append((timeline.last, dict(done)))
        done["piece"] = 1
        while not may_end.wait(0.01):
            progress("", 40, 100)
        return opinions.ShownReview()

    monkeypatch.setattr(opinions, "find_review", find_review)
    yield begun, may_end
    may_end.set()


def test_a_lesson_comes_into_view_and_is_tried_again_without_harm(rash, visit):
    before, other, player = rash.path.read_bytes(), rash.another_page(), visit(rash, PHONE)
    player.press("Review")
    assert player.text("#tab").startswith("The game has reached")
    assert f"{ANN}'s costliest turn" in player.text("#tab")
    player.press(LESSON)
    played, better = (player.control(name).bounding_box() for name in ("Played", "Better"))
    assert 0 < played["y"] == better["y"] < 400
    assert played["x"] + played["width"] < better["x"]
    player.tap_twice(player.middle("Try again"))
    assert player.text("#title") == "Trying again, opening"
    player.press("Pass")
    assert player.text("#notice") == "That is the better turn."
    assert player.text("#headline").startswith(ANN)  # the bots have played
    player.press("Show the answer")
    assert "lets the PRR share go" in player.control("Better").inner_text()
    player.press("Back to the review")
    player.press("The list")
    assert player.control(LESSON).get_attribute("aria-pressed") == "true"
    assert rash.path.read_bytes() == before
    assert other.screen()["page"]["title"] == "Chicago Express, opening"
    assert not button(other.screen(), LESSON)["pressed"]


def test_a_try_has_its_own_log_and_outlasts_a_restart(rash, serve):
    log = rash.log()
    rash.press("Try action 1 again")
    rash.press("Show the answer")
    screen, tried = rash.press("Play the better turn"), rash.log()
    assert tried != log == rash.another_page().log()
    board = serve(rash.path)
    for command in screen["resume"]:
        board.send(command)
    assert board.screen()["page"]["headline"] == screen["page"]["headline"]
    with pytest.raises(Refused, match="payout"):
        board.do("again", actions=["payout"])
    board.press("Keep")
    assert board.path.name == "action-1-again.toml"
    assert load_game(board.path).acting == 0


def test_a_try_is_weighed_beside_the_turn_that_was_played(rash, monkeypatch):
    monkeypatch.setattr(advice, "SECONDS", (0.1,))
    rash.press("Try action 1 again")
    rash.do("play", actions=["pass"])
    rash.until(lambda screen: not screen["status"])
    rash.press("Show the answer")
    rash.press("Weigh my turn")
    screen = rash.until(lambda screen: "Ask again" in words(screen))
    notes = {each["label"]: each.get("note", "") for each in buttons(tab(screen, "Advice"))}
    assert next(note for label, note in notes.items() if "Lets" in label).endswith("yours")
    assert notes["Bids $40 for the PRR share"].endswith("played")


def test_the_list_can_be_read_by_player(rash):
    assert LESSON in words(rash.press(ANN))
    assert LESSON not in words(rash.press("Bo"))
    assert LESSON in words(rash.another_page().screen())


def test_a_review_stays_while_it_grows_and_loses_what_is_taken_back(rash, runs):
    (begun, _), other = runs, rash.another_page()
    other.press("Next mistake")
    rash.do("play", actions=["pass"])
    assert LESSON in words(rash.until(lambda screen: "Reviewing: 40%" in words(screen)))
    assert [(last, len(done) > 3) for last, done in begun] == [(2, True)]
    assert button(other.screen(), "Try again")
    rash.press("Cancel")
    rash.do("take back")
    assert LESSON in words(rash.screen())
    assert LESSON not in words(rash.do("take back"))
    assert "Try again" not in words(other.screen())


def test_a_review_shows_progress_and_goes_on_after_a_cancel_or_a_restart(serve, runs):
    (begun, may_end), board = runs, serve("chicago-express-game.json")
    other = board.another_page()
    board.press("Find the mistakes")
    other.until(lambda screen: "Reviewing: 40%" in words(screen))
    assert "Reviewing" not in words(other.press("Cancel"))
    saves = board.server.desk.saves
    board.until(lambda _: list(saves.private.glob("*.work.json.gz")))
    board = serve(board.path)
    board.press("Find the mistakes")
    board = serve(board.path)
    may_end.set()
    board.until(lambda screen: "No better turn was found." in words(screen))
    assert begun[-1][1] == {"piece": 1}
    count = len(begun)
    assert "No better turn was found." in words(serve(board.path).screen())
    assert len(begun) == count


def test_a_record_with_an_illegal_action_is_reviewed_up_to_it(rash):
    rash.upload("typo.json", json.dumps(RASH | {"moves": [*RASH["moves"], "pass", "payout"]}))
    screen = rash.until(lambda screen: "Reviewing" not in words(screen))
    assert "The review has stopped" not in words(screen)
    assert LESSON in words(screen)


def test_a_branch_has_the_review_of_its_game(rash, runs):
    rash.do("play", actions=["pass"])
    rash.press("Previous action")
    assert LESSON in words(rash.press("Branch off"))
    assert LESSON in words(rash.do("open", name=""))


@pytest.mark.parametrize("is_newer", [False, True])
def test_a_damaged_review_is_made_again_and_a_newer_one_is_kept(rash, serve, runs, is_newer):
    runs[1].set()
    rash.press("Stop reviewing")
    data = gzip.compress(json.dumps({"format_version": 99}).encode())[: None if is_newer else 20]
    for path in (paths := list(rash.server.desk.saves.private.glob("*.review.json.gz"))):
        path.write_bytes(data)
    board = serve(rash.path)
    assert LESSON not in words(board.screen())
    board.press("Find the mistakes")
    assert ("newer Trunkline" in words(reviewed(board))) == is_newer
    assert all(path.read_bytes() == data for path in paths) == is_newer


def test_advice_is_on_the_map_before_it_is_played(serve, visit, monkeypatch):
    monkeypatch.setattr(advice, "SECONDS", (0.1, 0.2, 0.3))
    board = serve("chicago-express-state.toml")
    before, player = board.path.read_bytes(), visit(board, PHONE)

    def drawn():
        return player.page.inner_html("[data-piece=board]")

    plain = drawn()
    for name in ("Advice", "Ask for advice"):
        player.press(name)
    assert "0.2 seconds" in player.control("Think longer").inner_text()
    assert "--" not in player.text("#tab")
    maps = [plain, drawn()]
    player.page.locator("#tab .row").nth(1).get_by_role("button").click()
    player.wait()
    assert len({*maps, drawn()}) == 3
    assert player.page.locator("[data-name='Play this turn']").count() == 1
    player.press("Move")
    assert (drawn(), board.path.read_bytes()) == (plain, before)
    player.press("Advice")
    player.press("Play this turn")
    assert board.path.read_bytes() != before


def test_long_thinking_can_be_stopped(serve, monkeypatch):
    asked = []

    def find_advice(game, played, ideas, seconds, tick):
        asked.append((played, seconds))
        while not threading.Event().wait(0.01):
            tick()

    monkeypatch.setattr(opinions, "find_advice", find_advice)
    board = serve("game.json")
    board.send({"do": "advise"}, board.do("go", number=230))
    screen = board.until(lambda screen: asked and screen["status"])
    board.send(button(screen, "Stop thinking")["command"], screen)
    assert [each["label"] for each in buttons(tab(board.screen(), "Advice"))] == ["Ask for advice"]
    assert [(played[0].split()[0], seconds) for played, seconds in asked] == [("run", 5)]


def test_a_turn_of_1870_is_drawn_on_the_map_or_on_the_market():
    analysis, game = title_analysis("1870"), load_game(EXAMPLES / "1870-state.toml")
    turns = [["lay C8=9/0"], ["pass"]]
    assert "C8 track" in analysis.turn_pieces(game, turns[0])
    built, unbuilt = analysis.draw_turns(game, turns)
    assert ["#b5179e" in each for each in (built, unbuilt)] == [True, False]
    game = load_game(EXAMPLES / "game.json", "SR 4")
    sale = next(str(each) for each in game.legal_actions() if each.words.startswith("sell"))
    sold, passed = analysis.draw_turns(game, [[sale, "pass"], ["pass"]])
    assert ["\N{MINUS SIGN}10%" in each for each in (sold, passed)] == [True, False]
    assert f">{sale.split()[1]}<" in analysis.turn_pieces(game, [sale, "pass"])["market"]


def test_the_charts_labels_never_overprint():
    labels = dot_labels([(5 + 2j + 0.1 * n, str(700 + n)) for n in range(12)])
    gaps = [a.center - b.center for n, a in enumerate(labels) for b in labels[:n]]
    assert labels[0].text == "700"
    assert len(labels) > 3
    assert all(abs(gap.real) > 0.8 or abs(gap.imag) > 0.3 for gap in gaps)
