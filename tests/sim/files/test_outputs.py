"""What every command that writes a file does about its place, its pipe and what lies there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
GAME = EXAMPLES / "1870-game.toml"
WRITERS = [
    ("show", GAME, "--save", "out.toml"),
    ("show", EXAMPLES / "chicago-express-game.json", "--save", "out.json"),
    ("show", EXAMPLES / "position.toml", "--save", "out.toml"),
    ("history", GAME, "--csv", "out.csv"),
    ("history", GAME, "--plot", "out.svg"),
    ("review", GAME, "--html", "out.html"),
    ("run", EXAMPLES / "chicago-express-state.toml", "--map", "out.svg"),
]
RECORDS = {
    "download": (EXAMPLES / "game.json").read_bytes(),
    "cut off": (EXAMPLES / "game.json").read_bytes()[:3000],
    "typed": GAME.read_bytes(),
    "mistyped": GAME.read_bytes() + b"]]",
    "not begun": b'game = "1870"\nplayers = ["Ann", "Bo"]\nactions = []\n',
    "state and moves": b'Actions = ["pass"]\n' + (EXAMPLES / "1870-state.toml").read_bytes(),
    "chicago": (EXAMPLES / "chicago-express-game.json").read_text("utf-8").encode("utf-16"),
    "plans": (EXAMPLES / "1870-plans.toml").read_bytes(),
}


def command(*words):
    return CliRunner().invoke(cli.main, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: f"{words[0]} {words[2]}")
def test_an_output_replaces_its_own_kind_but_a_record_only_by_force(tmp_path, words):
    *asked, out = *words[:-1], tmp_path / words[-1]
    for name, record in RECORDS.items():
        out.write_bytes(record)
        refused = command(*asked, out)
        assert (refused.exit_code, out.read_bytes()) == (2, record), name
        assert f"{out}: holds a game" in refused.stderr
        assert "--force" in refused.stderr
    assert command(*asked, out, "--force").exit_code == 0
    written = out.read_bytes()
    assert command(*asked, out).exit_code == 0
    assert out.read_bytes() == written != record


def test_only_a_state_replaces_a_state_and_nothing_the_file_being_read(tmp_path):
    state = shutil.copy(EXAMPLES / "1870-state.toml", tmp_path)
    assert "holds a state or a position" in command("history", GAME, "--csv", state).stderr
    assert "is the file being read" in command("show", state, "--save", state, "--force").stderr
    assert command("show", GAME, "--save", state).exit_code == 0


@pytest.mark.parametrize(
    ("out", "cause"), [("none/out.csv", "its folder does not exist"), (".", "it is a folder")]
)
def test_a_bad_place_is_named_before_any_work(tmp_path, out, cause):
    done = command("history", "no-such-game.json", "--csv", tmp_path / out)
    assert (done.exit_code, done.stderr) == (
        2,
        f"error: {tmp_path / out}: cannot be written: {cause}\n",
    )


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch):
    home, here = tmp_path / "home", tmp_path / "here"
    home.mkdir()
    here.mkdir()
    monkeypatch.chdir(here)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    for line in (
        "new 1870 ~/table.toml --players 3",
        "play ~/table.toml pass",
        "show ~/table.toml --save=~/state.toml",
        "history ~/table.toml --csv=~/history.csv",
    ):
        assert command(*line.split()).exit_code == 0
    assert {path.name for path in home.iterdir()} == {"table.toml", "state.toml", "history.csv"}
    assert list(here.iterdir()) == []


def test_a_tilde_in_a_study_names_one_folder(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    line = "simulate toy --games 2 --jobs 1 --out=~/results --export=~/games"
    assert command(*line.split()).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {"results", "games"}


@pytest.mark.parametrize(
    "words",
    [
        ("history", GAME, "--json", "--csv", "out.csv"),
        ("run", EXAMPLES / "position.toml", "--map", "out.svg"),
        ("show", "odd.toml", "--save", "out.toml"),  # which warns before it writes
    ],
    ids=lambda words: words[0],
)
def test_a_file_is_written_though_the_pipe_has_closed(tmp_path, words):
    (tmp_path / "odd.toml").write_bytes(b"weather = 1\n" + GAME.read_bytes())
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-c", "import cli; cli.main()", *map(str, words)]
    paths = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(line, cwd=tmp_path, env=paths, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 0
    assert (tmp_path / words[-1]).stat().st_size > 500
