import json
import tomllib
from pathlib import Path

import pytest

import sim
from tests.released.using import FILES, answer, answers, rows, trunkline

pytestmark = pytest.mark.filterwarnings("error::sim.InputWarning")

GAMES = {
    "1870-game.toml": ("OR 1.1", 2, [801, 720, 721]),
    "1870-state.toml": ("OR 3.1", 0, [916, 645, 626]),
    "saved-1870.toml": ("OR 5.1", 0, [1671, 1091, 1403, 1039]),
    "exported-1870.json": ("end", None, [5223, 5534, 5168, 4467]),
    "chicago-express-game.json": ("end", None, [79, 90, 81, 101]),
    "chicago-express-state.toml": ("round 2", 2, [14, 9, 19, 6]),
    "saved-chicago.json": ("round 2", 0, [18, 11, 20, 20]),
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
FOLDERS = {"simulate-1870": 8, "balance-1870": 48, "odds-chicago": 30, "openings-chicago": 40}


def holds(whole, part):
    """Whether `whole` is `part`, but for keys that it adds."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", GAMES)
def test_a_game_opens(name):
    game = sim.load_game(name)
    assert (game.round, game.acting, game.worths()) == GAMES[name]
    assert game.players[0] in trunkline(f"show {name}")


@pytest.mark.parametrize(
    ("name", "parse"), [("saved-1870.toml", tomllib.loads), ("saved-chicago.json", json.loads)]
)
def test_a_saved_state_loses_nothing_when_saved_again(name, parse):
    trunkline(f"show {name} --save again-{name}")
    assert holds(parse(Path(f"again-{name}").read_text()), parse(Path(name).read_text()))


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


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_result_folder_makes_its_report(folder):
    trunkline(f"report {folder}")
    page = Path(folder, "report.html").read_text(encoding="utf-8")
    assert f"{FOLDERS[folder]} games" in page
    assert "unfinished" not in page
    for stored in (FILES / folder).glob("*.csv"):
        assert Path(folder, stored.name).read_bytes() == stored.read_bytes()


def test_the_simulate_folder_extends_as_if_played_at_once():
    command = "simulate 1870 --seed 5 --bots standard --games 12 --jobs 1 --out"
    assert answer(f"{command} simulate-1870")["games"] == 12
    trunkline(f"{command} fresh")
    for stored in (FILES / "simulate-1870").glob("*.csv"):
        extended = Path("simulate-1870", stored.name)
        assert extended.read_bytes().startswith(stored.read_bytes())
        assert {int(row["game"]) for row in rows(extended)} == set(range(1, 13))
        assert holds(rows(f"fresh/{stored.name}"), rows(extended))
