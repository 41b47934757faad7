import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from analysis import Study, simulate, stats, write_report
from cli import main
from sim.errors import InputError, InputWarning
from sim.loading import load_game
from tests.sim.game1870.references import REAL, kept

EXAMPLES = Path(__file__).parents[3] / "examples"


def exported(folder, game="chicago-express", bots="standard", **flags):
    study = Study(game, bots=bots, jobs=1, out=folder / "bots", export=folder / "games", **flags)
    return simulate(study).to_json()


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def rows(folder, table):
    return pd.read_csv(folder / f"{table}.csv")


def cut(content, actions):
    return content | {"actions": content["actions"][:actions], "result": {}}


@pytest.fixture(scope="module")
def express(tmp_path_factory):
    exported(folder := tmp_path_factory.mktemp("express"), games=40)
    stats(folder / "games", folder / "real", jobs=1)
    return folder


@pytest.mark.parametrize(
    ("game", "flags"),
    [
        ("chicago-express", {"games": 12, "bots": "standard,random,greedy"}),
        ("chicago-express", {"games": 3, "settings": ["dials.auction=4"]}),
        ("1870", {"games": 3, "rules": "printed"}),
        ("1870", {"games": 3, "rules": "18xx.games", "options": ["diesels"], "players": 3}),
        ("1870", {"games": 2, "rules": "errata", "bots": "random"}),
    ],
)
def test_exported_games_give_the_tables_of_simulate(tmp_path, game, flags):
    simulated = exported(tmp_path, game, **flags)
    found = stats(tmp_path / "games", tmp_path / "real", jobs=1).to_json()
    tables = [file.stem for file in (tmp_path / "bots").glob("*.csv")]
    assert len(tables) >= 5
    for table in tables:
        theirs = rows(tmp_path / "bots", table).drop(columns=["seed", "bot"], errors="ignore")
        pd.testing.assert_frame_equal(rows(tmp_path / "real", table)[theirs.columns], theirs)
    for key in simulated.keys() - {"seed", "bots", "games_per_second", "exports_per_second"}:
        assert found[key] == simulated[key], key


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
def test_real_games_agree_with_their_own_records(shared, tmp_path):
    found = stats(shared / "1870" / "real", tmp_path, jobs=1)
    groups = found.to_json()["groups"]
    assert [(group["players"], group["games"]) for group in groups] == [(2, 1), (3, 1), (4, 4)]
    assert "So few games show little" in found.headlines[1]
    players, corporations = rows(tmp_path, "players"), rows(tmp_path, "corporations")
    for number, name in enumerate(REAL, 1):
        file = shared / "1870" / "real" / f"{name}.json"
        result = json.loads(file.read_text("utf-8"))["result"]
        assert sorted(players["worth"][players["game"] == number]) == sorted(result.values())
        paid = corporations["total_revenue"][corporations["game"] == number].sum()
        assert paid == sum(played.run.revenue for played in load_game(file).runs)
    assert rows(tmp_path, "items")["from_power"].min() == 0


def test_trains_and_first_corporations_are_as_the_game_went(tmp_path):
    content = kept("5")
    found = stats(file := write(tmp_path / "game.json", content), jobs=1).to_json()
    for train in found["trains"][:3]:
        bought = next(
            action["id"]
            for action in content["actions"]
            if action["type"] == "buy_train" and action["train"].startswith(f"{train['train']}-")
        )
        then = load_game(file, before=bought).state.operating_rounds
        assert train["first_bought_in_operating_round"][0] == then
    first = load_game(file, at="OR 1").figures()["price"]
    assert {each["corporation"] for each in found["first_corporations"]} == set(first) != set()


def test_an_unfinished_game_counts_for_its_prices_but_has_no_winner(tmp_path):
    write(tmp_path / "games" / "a.json", kept("5"))
    alone = stats(tmp_path / "games", jobs=1).to_json()
    other = kept("5") | {"id": 7}
    other["players"] = [each | {"name": f"{each['name']}!"} for each in other["players"]]
    write(tmp_path / "games" / "b.json", cut(other, 300))
    both = stats(tmp_path / "games", tmp_path / "real", jobs=1).to_json()
    assert (both["games"], both["finished"], both["items"][0]["games"]) == (2, 1, 2)
    for key in ("seats", "endings", "averages", "corporations"):
        assert both[key] == alone[key]
    assert [item["from_income"] for item in both["items"]] == [
        item["from_income"] for item in alone["items"]
    ]
    assert rows(tmp_path / "real", "games")["end"][1] == "unfinished"
    assert rows(tmp_path / "real", "players").query("game == 2")["win"].isna().all()


@pytest.mark.parametrize("actions", [1, 40, 300])
@pytest.mark.parametrize("game", ["1870", "chicago-express"])
def test_a_lone_unfinished_game_makes_a_report(express, tmp_path, game, actions):
    content = cut(kept("5"), actions)
    if game != "1870":
        content = json.loads((express / "games" / "game-000001.json").read_text())
        content["moves"] = content["moves"][: actions // 20 + 1]
    found = stats(write(tmp_path / "game.json", content), tmp_path / "real", jobs=1)
    assert (found.to_json()["finished"], "seats" in found.frames) == (0, False)
    assert "Nothing is known yet" in write_report(tmp_path / "real").page.read_text("utf-8")


def test_a_game_counts_once_by_the_copy_that_goes_furthest(tmp_path):
    content = kept("5")
    write(tmp_path / "a-early.json", cut(content, 50) | {"id": "hs_copy"})
    undone = {"type": "pass", "entity": content["players"][0]["id"], "entity_type": "player"}
    write(tmp_path / "a-undone.json", content | {"actions": [undone], "result": {}})
    whole = write(tmp_path / "b.json", content)
    renamed = [each | {"name": f"P{each['id']}"} for each in content["players"]]
    packed = gzip.compress(json.dumps(content | {"players": renamed}).encode())
    (tmp_path / "c.json.gz").write_bytes(packed)
    found = stats([tmp_path, whole], jobs=1).to_json()
    assert (found["games"], found["finished"]) == (1, 1)
    assert [repeat["same_as"] for repeat in found["repeats"]] == [str(whole)] * 4


def test_each_bad_file_is_named_and_skipped(express, tmp_path):
    games = shutil.copytree(express / "games", tmp_path / "games")
    good = json.loads((games / "game-000001.json").read_text())
    (games / "broken.json").write_text('{"game": ')
    write(games / "deep" / "illegal.json", good | {"moves": [*good["moves"][:5], "fly"]})
    write(games / "empty.json", good | {"moves": []})
    write(games / "other.json", cut(kept("5"), 5))
    write(games / "variant.json", good | {"settings": {"dials.auction": 4}, "moves": ["pass"]})
    shutil.copy(EXAMPLES / "chicago-express-state.toml", games / "state.toml")
    with pytest.warns(InputWarning, match="skipped") as warned:
        found = stats([games, tmp_path / "missing.json"], jobs=2).to_json()
    causes = {Path(each["file"]).stem: each["cause"] for each in found["skipped"]}
    assert (found["games"], len(causes), len(warned)) == (40, 7, 7)
    assert causes["illegal"].startswith("move 6")
    assert "middle of a game" in causes["state"]
    assert "a game of 1870" in causes["other"]


def test_the_command_refuses_what_holds_no_game_and_keeps_other_results(express, tmp_path):
    def run(*words):
        return CliRunner().invoke(main, ["stats", *map(str, words), "--jobs", "1", "--json"])

    assert "no games" in run(tmp_path).stderr
    assert run(EXAMPLES / "position.toml").exit_code == 2
    before = {file: file.read_bytes() for file in express.glob("*/*.csv")}
    assert json.loads(run(express / "games", "--out", express / "real").stdout)["games"] == 40
    for folder in ("real", "bots"):
        refused = run(express / "games" / "game-000001.json", "--out", express / folder)
        assert (refused.exit_code, "holds another experiment" in refused.stderr) == (2, True)
    assert before == {file: file.read_bytes() for file in before}


def test_a_files_name_is_no_formula(express, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(express / "games" / "game-000001.json", "=1+1.json")
    stats(".", "real", jobs=1)
    assert rows(Path("real"), "games")["file"][0] == "./=1+1.json"


def test_a_report_tells_where_recorded_games_differ_from_simulated_ones(express, tmp_path):
    def beside(name, folder=express / "real", **flags):
        simulate(Study("chicago-express", games=40, jobs=1, out=tmp_path / name, **flags))
        return write_report(folder, beside=tmp_path / name).page.read_text("utf-8")

    assert "agree on all" in beside("same", bots="standard")
    assert "PRR, price: $" in beside("random", bots="random")
    endings = rows(express / "real", "report-beside-how-games-ended-games-4-players")
    assert endings[["Recorded", "Simulated"]].notna().all(axis=None)
    table = rows(express / "real", "report-beside-items-price-4-players")
    assert table["Recorded"][0] == pytest.approx(
        rows(express / "bots", "items")["price"][::4].mean()
    )
    stats(express / "games" / "game-000001.json", tmp_path / "one", jobs=1)
    page = beside("variant", tmp_path / "one", bots="random", settings=["dials.auction=4"])
    assert "too few to tell" in page
    assert "The variants are not the same" in page
    with pytest.raises(InputError, match="has games of 3 players"):
        beside("three", bots="random", players=3)
