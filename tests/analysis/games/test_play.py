"""Keeping a table game: what `play` tells, and that it loses nothing."""

import json
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from sim import playing
from sim.errors import InputError
from sim.files.documents import Document, read_document
from sim.game1870 import game as game1870
from sim.loading import load_game, open_recording, steps
from sim.playing import update_file, update_record

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
FIRST_MOVES = {"1870": ("bid MKT 165", "bid SCC 55"), "chicago-express": ("bid 7", "bid 8")}


def play(*words, status=0):
    done = CliRunner().invoke(cli.main, ["play", *map(str, words)], catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done


@pytest.fixture
def state(tmp_path):
    """MKT is about to lay track, and its best run earns $150."""
    return Path(shutil.copy(EXAMPLES / "1870-state.toml", tmp_path))


@pytest.fixture(params=FIRST_MOVES)
def title(request):
    return request.param


def stock_round(**changes):
    content = read_document(EXAMPLES / "1870-state.toml").content
    del content["operating"]
    content["players"]["Bo"] = {"cash": 0}
    content["players"]["Cy"]["shares"]["ATSF"] = 6
    return Document(
        "state", content | {"round": "SR 3", "turn": "Ann", "priority": "Ann"} | changes
    )


def test_the_echo_shows_where_a_pass_too_many_went(tmp_path):
    path = tmp_path / "state.json"
    path.write_text(json.dumps(stock_round().content))
    echo = play(path, "pass", "pass", "pass").stdout.splitlines()
    assert echo[echo.index("Played 1: pass, by Ann at the shares step (SR 3)") :][1:6] == [
        "  Ann passes.",
        "  Bo is skipped, having $0 and nothing to buy or sell.",
        "Played 2: pass, by Cy at the shares step (SR 3)",
        "  Cy passes.",
        "  OR 3.1 begins.",
    ]
    assert "Played 3: pass, by Ann for MKT at the track step (OR 3.1)" in echo
    echo = play(path, "--undo", "--undo").stdout
    assert "Took back 3: pass, by Ann for MKT at the track step\nTook back 2: pass, by Cy" in echo
    assert read_document(path).content["actions"] == ["pass"]
    play(path, "--undo", "--undo", status=2)
    assert read_document(path).content["actions"] == ["pass"]


def test_a_president_who_cannot_protect_is_named_as_skipped():
    sale, done = update_record(stock_round(), ["sell MKT 1", "pass"]).played
    assert sale.skips == []
    assert done.skips[0] == "Ann is skipped, being unable to protect the 10% of MKT that was sold."


def test_json_gives_a_run_and_the_operating_corporation(state):
    legal = json.loads(play(state, "--json").stdout)
    assert (legal["operating"], legal["player"], legal["step"]) == ("MKT", "Ann", "track")
    after = json.loads(play(state, "run", "--json").stdout)
    [run] = after["played"]
    assert (after["operating"], after["step"]) == ("MKT", "dividend")
    assert (run["corporation"], run["step"], run["revenue"]) == ("MKT", "run", 150)
    assert run["skips"][0] == "MKT passes at its track step."
    assert sorted(route["train"] for route in run["routes"]) == ["2", "3"]
    assert sum(route["revenue"] for route in run["routes"]) == 150


@pytest.mark.parametrize("name", ["game.json", "chicago-express-game.json"])
def test_the_echo_tells_what_the_log_tells_after_reopening(tmp_path, name):
    recording = open_recording(read_document(EXAMPLES / name))
    recording.game.save(path := tmp_path / "table.json")
    actions = ["bid GRSC 20", *["pass"] * 4, "bid MKT 165", "bid MRBC 40"]
    if name != "game.json":
        actions = [words for _, words in steps(recording)]
    echo = play(path, *actions).stdout.partition("Played 1:")[2].splitlines()
    log = CliRunner().invoke(cli.main, ["history", str(path), "--log", "--json"]).stdout
    texts = [json.loads(line)["text"] for line in log.splitlines()]
    assert len(texts) > len(actions)
    assert [line.strip() for line in echo if line.startswith("  ")][: len(texts)] == texts


def test_the_bid_that_ends_an_auction_tells_what_the_record_keeps():
    record = Document("game", {"game": "chicago-express", "players": ["Ann", "Bo"]})
    bid, passed = update_record(record, ["bid 8", "pass"]).played
    assert (bid.decision.player, passed.decision.player, passed.decision.step) == (
        "Ann",
        "Bo",
        "bid",
    )
    assert passed.skips == ["Nobody else can bid, and move 1 is now: auction PRR 8 Ann"]
    [kept] = open_recording(update_record(record, ["bid 8", "pass"]).document).logged(0).events
    assert passed.events[-1] == kept


@pytest.mark.parametrize("action", ["run", "run 100"])
def test_ctrl_c_during_a_run_saves_nothing(state, monkeypatch, action):
    find_run, before, game = game1870.find_run, state.read_bytes(), load_game(state)

    def interrupted(*arguments, **keywords):
        return replace(find_run(*arguments, **keywords), optimal=False)

    monkeypatch.setattr(game1870, "find_run", interrupted)
    play(state, action, status=1)
    assert state.read_bytes() == before
    with pytest.raises(KeyboardInterrupt):
        game.apply(action)
    assert game.to_content() == load_game(state).to_content()


@pytest.mark.parametrize("key", ["actions", "Moves"])
@pytest.mark.parametrize(
    "form",
    [
        '"""\n{} # overpaid, said "Bo"\n# tea\n{}  # cheap\n"""',
        "'''\n{} # overpaid, said \"Bo\"\n# tea\n{}  # cheap\n'''",
        '[\n  "{}", # overpaid, said "Bo"\n  # tea\n  "{}",  # cheap\n]',
    ],
    ids=["text", "literal text", "list"],
)
def test_every_comment_in_toml_is_kept(tmp_path, title, key, form):
    path, moves = tmp_path / "game.toml", [move.upper() for move in FIRST_MOVES[title]]
    text = f'# Friday\ngame = "{title}"\nplayers = 3\n{key} = {form.format(*moves)} # after\n'
    path.write_bytes(text.replace("\n", "\r\n").encode())
    for words, count in ((["pass"], 3), (["--undo", "--undo"], 1), (["--undo", "pass"], 1)):
        assert play(path, *words).stderr == ""
        saved = path.read_text()
        for comment in ("# Friday", '# overpaid, said "Bo"', "# tea", "# cheap", "# after"):
            assert saved.count(comment) == 1
        starts_afresh = title == "1870" and words == ["--undo", "pass"]
        keys = ["game", "players", key] + ["format_version"] * starts_afresh
        assert list(tomllib.loads(saved)) == keys
        assert len(open_recording(read_document(path)).numbers) == count
        assert (moves[0] in saved) == (words != ["--undo", "pass"])
    assert path.read_bytes().count(b"\r\n") == saved.count("\n")


def test_the_comment_of_a_key_that_goes_is_kept(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text('game = "1870"\nresult = { Ann = 1 } # a guess\nplayers = 2\n')
    play(path, "pass")
    assert "# a guess" in path.read_text()


def test_comments_in_json_are_kept_in_a_copy(tmp_path, title):
    path, earlier = tmp_path / "game.json", tmp_path / "game.json.bak"
    text = f'{{"game": "{title}", // Friday\n"players": ["http://a", "Bo"]}}'
    path.write_text(text)
    earlier.write_text("an earlier copy")
    assert (
        f"comments cannot be kept in JSON, as they are in TOML; the old file is now {path}.2"
        in (play(path, "pass").stderr)
    )
    assert (Path(f"{path}.2.bak").read_text(), earlier.read_text()) == (text, "an earlier copy")
    assert play(path, "--undo").stderr == ""
    assert len(list(tmp_path.iterdir())) == 3


def test_another_encoding_is_named_and_its_bytes_are_kept(tmp_path, title):
    path = tmp_path / "game.toml"
    path.write_bytes(data := f'game = "{title}"\nplayers = ["Łukasz", "Bo"]\n'.encode("cp1250"))
    assert "game.toml: is not UTF-8, so it was read as Windows-1252" in play(path).stderr
    play(path, "pass")
    assert Path(f"{path}.bak").read_bytes() == data


def test_a_change_made_meanwhile_is_not_overwritten(state, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.undo()
        update_file(state, ["run"])
        return update_record(*arguments)

    monkeypatch.setattr(playing, "update_record", overtaken)
    with pytest.raises(InputError, match="changed by another command"):
        update_file(state, ["pass"])
    assert load_game(state).snapshot()["step"] == "dividend"


def test_of_commands_at_once_each_that_says_played_is_saved(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text('game = "chicago-express"\nplayers = 6\n')
    line = [sys.executable, "-c", "import cli; cli.main()", "play", path, "pass"]
    commands = [subprocess.Popen(line, cwd=ROOT, stdout=subprocess.DEVNULL) for _ in range(3)]
    statuses = [command.wait() for command in commands]
    assert set(statuses) <= {0, 2}
    assert len(read_document(path).content["moves"]) == statuses.count(0) > 0
    assert list(tmp_path.iterdir()) == [path]
