"""new, show, history, play, and run on a game."""

import csv
import json
import tomllib
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
import sim
from sim.errors import InputError
from sim.files.documents import Document, read_document, write_document
from sim.loading import replay

EXAMPLES = Path(__file__).parents[3] / "examples"
# The first 248 actions of a game of random play, in the 18xx.games engine.
DOWNLOAD = Path(__file__).parents[1] / "games/download.json.gz"
TITLES = ["1870", "chicago-express"]


def command(*words, status=0):
    done = CliRunner().invoke(cli.main, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done.stderr if status else done.stdout


def lines(*words):
    return [json.loads(line) for line in command(*words, "--json").splitlines()]


@pytest.fixture(scope="module")
def history():
    return {line["action"]: line for line in lines("history", DOWNLOAD)}


@pytest.mark.parametrize(
    ("moment", "action"),
    [
        ([], 248),
        (["--at", "100"], 100),
        (["--before", "100"], 99),
        (["--at", "OR 3.2"], 115),
        (["--at", " or3.2"], 115),
        (["--at", "Operating Round 3-2"], 115),
        (["--at", "OR 3"], 87),
        (["--at", "sr 2"], 37),
        (["--at", "end"], 248),
    ],
)
def test_show_gives_the_state_at_any_moment(history, moment, action):
    [state] = lines("show", DOWNLOAD, *moment)
    told = {key: history[action][key] for key in ("words", "player", "corporation", "automatic")}
    assert state | told == history[action]


def test_the_start_is_action_0():
    assert lines("show", DOWNLOAD, "--at", 0) == lines("show", DOWNLOAD, "--at", "start")
    assert sim.load_game(DOWNLOAD, before=1).worths() == [1050, 1050]


@pytest.mark.parametrize(
    ("moment", "message"),
    [
        ({"at": 249}, "its actions run from 1 to 248"),
        ({"at": "-1"}, "no such action"),
        ({"before": 0}, "no such action"),
        ({"at": "OR 9.1"}, "no such round; .* auction, SR 1, OR 1.1"),
        ({"at": "1.5"}, "no such round"),
        ({"at": 1, "before": 2}, "not both"),
    ],
)
def test_a_moment_that_never_was_is_refused(moment, message):
    with pytest.raises(InputError, match=message):
        sim.load_game(DOWNLOAD, **moment)


def test_everything_before_an_illegal_action_can_be_reached(tmp_path):
    content, path = read_document(DOWNLOAD).content, tmp_path / "broken.json"
    next(action for action in content["actions"] if action["id"] == 116)["type"] = "bankrupt"
    write_document(path, content)
    assert "116" in command("show", path, status=2)
    for moment in (["--at", 115], ["--before", 116], ["--at", "OR 3.2"]):
        assert lines("show", path, *moment)[0]["action"] == 115


def test_another_title_is_named(tmp_path):
    write_document(tmp_path / "other.json", read_document(DOWNLOAD).content | {"title": "1830"})
    assert "unknown game '1830'" in command("show", tmp_path / "other.json", status=2)


def test_run_on_a_game_takes_the_corporation_about_to_run():
    [turn] = lines("run", DOWNLOAD, "--before", 182)
    [connection] = lines("run", DOWNLOAD, "--before", 207)
    assert (turn["corporation"], turn["revenue"]) == ("SLSF", 200)
    assert (connection["revenue"], connection["connection_run"]) == (100, True)
    assert sim.load_position(sim.load_game(DOWNLOAD, before=182)).best_run().revenue == 200
    assert "no corporation has floated" in command("run", DOWNLOAD, "--at", 1, status=2)


def test_show_draws_the_market_and_saves_a_state_that_loads(tmp_path):
    picture, saved = tmp_path / "board.svg", tmp_path / "state.toml"
    text = command("show", DOWNLOAD, "--at", "OR 4.2", "--map", picture, "--save", saved)
    assert text.startswith("1870: OR 4.2, after action 179\n")
    assert {"Market", "400", "Player 2"} <= {part.text for part in ET.parse(picture).iter()}
    assert sim.load_game(saved).snapshot() == sim.load_game(DOWNLOAD, "OR 4.2").snapshot()
    assert "is the file being read" in command("show", saved, "--save", saved, status=2)


def test_show_takes_a_bare_position_and_history_does_not(tmp_path):
    position, saved = EXAMPLES / "position.toml", tmp_path / "plain.json"
    text = command("show", position, "--save", saved, "--map", tmp_path / "map.svg")
    assert "Port: Memphis (H17), SSW, open" in text
    assert saved.read_text() == (EXAMPLES / "position.json").read_text()
    assert "a bare position has no players" in command("history", position, status=2)


def test_history_as_csv_and_plot_keeps_names_as_text(tmp_path, history):
    content, name = read_document(DOWNLOAD).content, r"_$\x{$ [red]Bo"
    content["players"][0]["name"] = name
    write_document(tmp_path / "game.json", content)
    table, plot = tmp_path / "history.csv", tmp_path / "history.svg"
    assert name in command("history", tmp_path / "game.json", "--csv", table, "--plot", plot)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert {int(row["action"]): int(row[f"worth {name}"]) for row in rows} == {
        action: line["players"]["Player 1"]["worth"] for action, line in history.items()
    }
    assert {name, "SLSF", "SR 4"} <= {part.text for part in ET.parse(plot).iter()}


@pytest.mark.parametrize("title", TITLES)
def test_new_writes_a_file_that_runs_and_never_overwrites(tmp_path, title):
    for name in ("new.toml", "new.json"):
        command("new", title, tmp_path / name)
        assert lines("run", tmp_path / name)[0]["optimal"]
        assert "already exists" in command("new", title, tmp_path / name, status=2)
    assert command("new", title.upper()) == (tmp_path / "new.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(("players", "message"), [("Ann", "not 1"), ("Ann,ann", "given twice")])
def test_new_refuses_bad_players(players, message):
    assert message in command("new", "1870", "--players", players, status=2)


@pytest.fixture(params=TITLES)
def table(tmp_path, request):
    path = tmp_path / "table.toml"
    text = command("new", request.param, "--players", 'Ann, Zoë "Z" ,Cy')
    path.write_text(f"# Friday's game\n{text}", encoding="utf-8")
    return path


def test_play_applies_listed_actions_and_takes_them_back(table):
    start = lines("show", table)
    for number in (1, 2, 3):
        [legal] = lines("play", table)
        assert lines("play", table, legal["actions"][0])[0]["action"] == number
    assert lines("show", table) != start
    for number in (3, 2, 1):
        assert f"Took back {number}: " in command("play", table, "--undo")
    assert lines("show", table) == start
    assert table.read_text(encoding="utf-8").startswith("# Friday's game\n")
    assert tomllib.loads(table.read_text(encoding="utf-8"))["players"] == ["Ann", 'Zoë "Z"', "Cy"]
    command("play", table, "--undo", status=2)


def test_play_gives_price_ranges_and_takes_an_action_without_quotes(table):
    words, (low, high) = lines("play", table)[0]["prices"].popitem()
    assert f"{words} {low}  (any price from {low} to {high})" in command("play", table)
    assert f"Played 1: {words} {high}" in command("play", table, *words.split(), high)


def test_one_illegal_action_leaves_the_file_as_it_was(table):
    before = table.read_bytes()
    assert "dance" in command("play", table, "pass", "dance now", status=2)
    assert table.read_bytes() == before


def history_rows(game, folder):
    command("history", game, "--csv", folder / "history.csv")
    return list(csv.DictReader((folder / "history.csv").read_text("utf-8-sig").splitlines()))


def test_history_says_who_played_each_action_and_in_which_round(tmp_path):
    content = read_document(DOWNLOAD).content
    names = {player["id"]: player["name"] for player in content["players"]}
    entities = {action["id"]: action["entity"] for action in content["actions"]}
    rows = history_rows(DOWNLOAD, tmp_path)
    assert [row["played_in"] for row in rows] == ["auction", *(row["round"] for row in rows[:-1])]
    assert sum(row["played_in"] != row["round"] for row in rows) > 5
    for row in rows:
        entity = entities[int(row["action"])]
        assert row["player"] in names.values()
        if entity in names:
            assert row["player"] == names[entity]
        elif entity not in ("MRBC", "SCC", "GSC"):
            assert row["corporation"] == entity
    chicago = history_rows(EXAMPLES / "chicago-express-game.json", tmp_path)
    assert (chicago[3]["played_in"], chicago[3]["round"]) == ("opening", "round 1")
    assert chicago[1]["player"] == chicago[0]["words"].split()[-1]  # its buyer opens the next


def test_automatic_actions_stand_under_their_own_players(shared, tmp_path):
    game = shared / "1870/real/bank.json"
    line = next(line for line in lines("history", game) if line["action"] == 548)
    assert (line["player"], line["words"]) == ("Player 2", "protect")
    assert [(each["player"], each["words"]) for each in line["automatic"]] == [
        ("Player 3", "buy SSW from ipo"),
        ("Player 3", "pass"),
    ]
    row = next(row for row in history_rows(game, tmp_path) if row["action"] == "736")
    assert (row["player"], row["words"]) == ("Player 4", "pass")
    assert row["automatic"] == "Player 1: buy GMO from ipo; Player 1: pass"


def test_a_standing_order_is_marked_in_the_log(tmp_path):
    content = read_document(DOWNLOAD).content
    ann, bo = (player["id"] for player in content["players"])
    passes = [{"type": "pass", "entity": each, "entity_type": "player"} for each in (ann, bo)]
    order = {"type": "program_share_pass", "entity": bo, "entity_type": "player", "id": 1}
    actions = [order, passes[0] | {"id": 2, "auto_actions": passes[1:]}]
    write_document(game := tmp_path / "game.json", content | {"actions": actions, "result": {}})
    log = lines("history", game, "--log")
    assert [(e["action"], e["player"], e["automatic"], e["text"]) for e in log] == [
        (1, "Player 2", False, "Player 2 gives a standing order to pass."),
        (2, "Player 1", False, "Player 1 passes."),
        (2, "Player 2", True, "Player 2 passes."),
        (2, None, False, "All have passed, so Great River Shipping (GRSC) falls to $15."),
    ]
    assert "   2  auction  Player 2 passes. (automatic)\n" in command("history", game, "--log")


def test_a_line_of_chicago_express_history_loads_as_a_state():
    line = lines("history", EXAMPLES / "chicago-express-game.json")[9]
    game, _ = replay(Document("line", line | {"game": "chicago-express"}))
    assert game.snapshot().items() <= line.items()


def test_the_certificates_are_also_counted_as_after_a_fall_into_yellow():
    content = read_document(EXAMPLES / "1870-state.toml").content
    content["corporations"]["ATSF"] |= {"price": 64, "row": 4}
    del content["operating"]
    game = replay(Document("state", content | {"round": "SR 3", "turn": "Bo"}))[0]
    game.apply("sell ATSF 2")
    counts = [row[3] for row in game.tables()[0].rows]
    assert counts == ["7 of 20", "5 of 20 (3 after the fall)", "5 of 20 (4 after the fall)"]
