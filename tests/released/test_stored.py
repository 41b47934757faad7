"""Everything that users stored with a release opens."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import sim
from tests.conftest import SHARED
from tests.released.using import FILES, answer, answers, trunkline

pytestmark = pytest.mark.filterwarnings("error::sim.InputWarning")

GAMES = {
    "1870-game.toml": ("OR 1.1", 2, [801, 720, 721]),
    "1870-state.toml": ("OR 3.1", 0, [916, 645, 626]),
    "saved-1870.toml": ("OR 5.1", 0, [1671, 1091, 1403, 1039]),
    "exported-1870.json": ("end", None, [5223, 5534, 5168, 4467]),
    "chicago-express-game.json": ("end", None, [79, 90, 81, 101]),
    "chicago-express-state.toml": ("round 2", 2, [14, 9, 19, 6]),
    "saved-chicago.json": ("round 2", 0, [18, 11, 20, 20]),
    "variant-game.json": ("end", None, [8575, 9436, 9613, 9113]),
    "variant-state.toml": ("OR 3.1", 0, [685, 660, 632, 637]),
}
FIRST_PLANS = {
    "1870": {
        "bids": {"MRBC": 80},
        "par": 76,
        "tiles": [["C18", "57", 0], ["B19", "57", 0]],
        "trains": ["2", "2"],
        "corporation": "MP",
    },
    "chicago-express": {"bids": {"PRR": 24}, "moves": ["expand prr q5 p4 o4"]},
}


def holds(whole, part):
    """Whether `whole` is `part`, but for keys that it adds."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize(
    ("name", "parse", "version"),
    [("saved-1870.toml", tomllib.loads, 2), ("saved-chicago.json", json.loads, 1)],
)
def test_a_saved_state_loses_nothing_when_saved_again(name, parse, version):
    trunkline(f"show {name} --save again-{name}")
    before, after = (parse(Path(file).read_text()) for file in (name, f"again-{name}"))
    assert holds(after, before | {"format_version": version})


@pytest.mark.parametrize("name", ["position.toml", "position.json"])
def test_a_position_opens(name):
    assert answer(f"run {name}")["revenue"] == 360
    position = sim.load_position(name)
    assert [position.best_run(other).revenue for other in ("MKT", "MP", "TP")] == [160, 130, 70]


def test_a_batch_of_positions_opens():
    assert [run["revenue"] for run in answers("run positions.jsonl")] == [360, 160, 130, 70]


@pytest.mark.parametrize("game", ["1870", "chicago-express"])
def test_a_plan_file_opens(game):
    plans = tomllib.loads(Path(f"{game}-plans.toml").read_text())["plans"]
    trunkline(f"openings {game} {game}-plans.toml --games 40 --bots standard --jobs 1 --out lines")
    trunkline("report lines")
    page = Path("lines/report.html").read_text(encoding="utf-8").replace("&amp;", "&")
    assert [plan["name"] for plan in plans if plan["name"] not in page] == []
    lines = json.loads(Path("lines/manifest.json").read_text())["lines"]
    assert [line["name"] for line in lines] == [plan["name"] for plan in plans]
    assert holds(lines[0]["steps"], FIRST_PLANS[game])


def stored():
    """All that ../shared/released holds for each release; without it, our own selection."""
    paths = sorted(SHARED.glob("released/*/*")) or sorted(FILES.glob("[!.]*"))
    return [pytest.param(path, id=f"{path.parent.name}/{path.name}") for path in paths]


@pytest.mark.parametrize("path", stored())
def test_whatever_was_stored_opens(path):
    game = "chicago-express" if "chicago" in path.name else "1870"
    if path.is_dir():
        assert_makes_its_report(path, game)
        return
    name = Path(shutil.copyfile(path, f"stored-{path.name}")).name
    if path.suffix in (".npz", ".py"):
        found = answer(f"simulate {game} --bots {name},standard --games 2 --jobs 1")
        assert found["games"] == 2
        assert [seated["bot"] for seated in found["bots"]] == [name, "standard"]
    elif path.stem.endswith("plans"):
        found = answer(f"openings {game} {name} --games 40 --bots standard --jobs 1")
        plans = tomllib.loads(path.read_text("utf-8"))["plans"]
        assert {line["name"] for line in found["openings"]} == {plan["name"] for plan in plans}
    elif path.stem.startswith("position"):
        assert answers(f"run {name}")[0]["revenue"] == 360
    elif path.stem == "variant":
        assert_plays_the_variant(Path(name), game)
    else:
        opened = sim.load_game(name)
        assert (opened.round, opened.acting, opened.worths()) == GAMES[path.name]
        assert opened.players[0] in trunkline(f"show {name}")


def assert_makes_its_report(stored, game):
    folder = Path("stored")
    folder.mkdir()
    for file in stored.iterdir():
        shutil.copyfile(file, folder / file.name)
    trunkline(f"report {folder}")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert f"{json.loads((stored / 'manifest.json').read_text())['games']} games" in page
    assert "unfinished" not in page
    for file in stored.iterdir():
        assert (folder / file.name).read_bytes() == file.read_bytes()
    for variant in folder.glob("solved.toml"):
        assert_plays_the_variant(variant, game)


def assert_plays_the_variant(file, game):
    flags = "--games 1 --bots standard --jobs 1 --out played"
    trunkline(f"simulate {game} --variant {file.as_posix()} {flags}")
    played = json.loads(Path("played/manifest.json").read_text())["variant"]
    content = tomllib.loads(file.read_text())
    tables = {key: value for key, value in content.items() if isinstance(value, dict)}
    assert played == dict(dotted(content.get("settings", tables)))


def dotted(table, prefix=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
