import csv
import json
import shutil

import pytest

from analysis import Study, compare_openings, estimate_odds, measure_balance, simulate, write_report
from sim.errors import InputError
from sim.title import TITLES
from sim.trials import GameFailed

NASTY = ["<script>document.title='x'</script>", "=1+1", "$a^b$ & _" + "long" * 20]
KINDS = ["simulate", "balance", "openings", "plans", "odds"]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("reports")
    plans, record = root / "plans.json", root / "game.json"
    lines = [{"name": name, "move": "work", "luck": name} for name in NASTY]
    plans.write_text(json.dumps({"lines": lines}))
    record.write_text(json.dumps({"game": "toy", "players": NASTY, "moves": ["nap", "work"]}))

    def study(name, game="toy", **flags):
        return Study(game, jobs=1, out=root / name, **{"games": 600} | flags)

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(TITLES, "toy", "tests.toy")
        simulate(study("simulate", bots="keen,lazy,standard"))
        measure_balance(study("balance", seed=2, settings=["items.A.value=90"]), compare=True)
        compare_openings(study("openings", settings=["book=90"], games=1_200))
        compare_openings(study("plans"), plans)
        estimate_odds(study("odds", record), root / "timeline.png")
    for kind in KINDS:  # with the title gone: a report needs the folder alone
        write_report(root / kind)
    return root


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


def table(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("kind", KINDS)
def test_the_page_fits_and_stands_alone(folders, browser, kind, width):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(address := (folders / kind / "report.html").as_uri())
    assert (requests, complaints) == ([address], [])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    finding = page.locator("#finding p").first.bounding_box()
    assert finding["y"] + finding["height"] < 500
    assert page.locator("h2, h3").first.evaluate("heading => heading.tagName") == "H3"
    hidden = "tables => tables.filter(table => table.scrollWidth > table.clientWidth).length"
    assert page.locator(".scroll").evaluate_all(hidden) == 0
    boxes = [svg.bounding_box() for svg in page.locator("svg").all()]
    assert len(boxes) >= 2
    assert all(box["width"] > 250 and box["height"] > 60 for box in boxes)
    assert page.locator("script").count() == 0
    if kind in ("plans", "odds"):
        assert set(NASTY) <= set(page.locator("tbody th").all_inner_texts())
        assert "=1+1" in page.locator("svg text").all_text_contents()
    page.close()


def test_tables_are_written_as_numbers_and_names_as_text(folders):
    edge = table(folders / "balance" / "report-edges-1.csv")[0]
    assert float(edge["Worth edge low"]) < 40 < float(edge["Worth edge high"])
    assert 0 < float(edge["Win edge"]) < 1
    assert table(folders / "odds" / "report-odds.csv")[1]["Player"] == "'=1+1"


@pytest.mark.parametrize("command", [simulate, measure_balance, compare_openings])
def test_an_unfinished_run_says_so(toy, tmp_path, command):
    with pytest.raises(GameFailed):
        command(Study("toy", games=900, jobs=1, out=tmp_path, settings=["fails_at=30"]))
    assert "This run is unfinished" in write_report(tmp_path).page.read_text()


def test_a_folder_of_other_bots_makes_its_report_but_is_not_extended(toy, tmp_path, monkeypatch):
    simulate(Study("toy", games=8, jobs=1, out=tmp_path))
    assert write_report(tmp_path).outdated is None
    held = (tmp_path / "games.csv").read_bytes()
    monkeypatch.setattr(toy, "rules_version", 2)
    with pytest.raises(InputError, match="cannot be extended, because the bots or the rules"):
        simulate(Study("toy", games=16, jobs=1, out=tmp_path))
    report = write_report(tmp_path)
    assert "cannot be extended" in list(report.render())[-1]
    assert "cannot be extended" in report.page.read_text("utf-8")
    assert (tmp_path / "games.csv").read_bytes() == held
