import shutil
from pathlib import Path

import pytest

from analysis.games.review import review_game
from analysis.output.terminal import show
from sim.files.documents import read_batch, read_document, write_document

DOWNLOAD = Path(__file__).parents[1] / "games/download.json.gz"
NAME = "<img src=x onerror=alert(1)>[red]\x1b[2J" + "x" * 20


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """In its last action the GMO leaves idle a train that would earn $80."""
    content = read_document(DOWNLOAD).content
    del content["actions"][-1]["routes"][1]
    for seat, player in enumerate(content["players"]):
        player["name"] = f"{NAME}{seat}"
    path = tmp_path_factory.mktemp("review") / "game.json"
    write_document(path, content)
    return path


def runs(path, **moment):
    return [run.to_json() for run in review_game(path, line_by_line=True, **moment)]


def test_each_run_is_set_against_the_best(game):
    *others, last = runs(game)
    fields = ("action", "round", "corporation", "played", "best", "optimal")
    assert [last[field] for field in fields] == [248, "OR 5.1", "GMO", 90, 170, True]
    assert [run["missed"] for run in others] == [0] * 18
    assert runs(game, before=248) == others


@pytest.mark.parametrize("name", ["real/bank", "real/from-2021", "generated/4"])
@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
def test_reviews_agree_with_the_reference(shared, name):
    fields = ("action", "round", "played", "best")
    expected = [line.content for _, line in read_batch(shared / f"1870/{name}.runs.jsonl.gz")]
    found = runs(shared / f"1870/{name}.json")
    assert [[run[f] for f in fields] for run in found] == [[e[f] for f in fields] for e in expected]


def test_people_get_the_money_missed_and_the_better_route(game, capsys):
    [review] = review_game(game)
    assert [table.rows[0][1] for table in review.totals()] == ["$80", "$80"]
    show(review.render())
    text = capsys.readouterr().out
    assert "1 of 19 runs fell short of the best, by $80" in text
    assert "best    3-train $80: " in text
    assert "[red]" in text
    assert "\x1b" not in text


def test_the_table_puts_the_misses_first_and_the_json_keeps_its_order(game):
    [review] = review_game(game)
    in_order = [run["action"] for run in runs(game)]
    assert in_order == sorted(in_order)
    assert [row[0] for row in review.every_run().rows] == [248, *in_order[:-1]]


def test_a_game_with_no_runs_yet(game, tmp_path):
    [review] = review_game(game, at=5, html=tmp_path / "review.html")
    assert review.verdict() == "No train has run yet."
    assert review.verdict() in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_the_page_works_on_a_phone_and_a_desktop(game, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    path = tmp_path / "review.html"
    review_game(game, html=path)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        assert (requests, errors) == ([path.as_uri()], [])
        assert page.locator("img, script").count() == 0
        assert "<img src=x" in page.inner_text("#action-248 h3")
        for width, side_by_side in ((375, False), (1280, True)):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            played, best = (each.bounding_box() for each in page.locator("svg").all())
            assert played["width"] > 300
            assert (played["y"] == best["y"]) == side_by_side
        page.click("a[href='#action-248']")
        assert page.locator(":target").inner_text().startswith("GMO missed $80")
