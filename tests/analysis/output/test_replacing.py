"""What every command that writes a file does about its place, its pipe and what lies there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from sim.errors import InputError, InputWarning
from sim.loading import load_game

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
GAME = EXAMPLES / "1870-game.toml"
STATE, POSITION = EXAMPLES / "1870-state.toml", EXAMPLES / "position.toml"
CHICAGO = EXAMPLES / "chicago-express-game.json"
WRITERS = [
    ("show", STATE, "--save", "out.toml"),
    ("show", CHICAGO, "--save", "out.json"),
    ("show", POSITION, "--save", "out.toml"),
    ("run", POSITION, "--save", "out.toml"),
    ("history", GAME, "--csv", "out.csv"),
    ("history", CHICAGO, "--csv", "out.csv"),
    *(("history", GAME, "--plot", f"out.{ending}") for ending in ("svg", "png", "pdf")),
    ("review", GAME, "--html", "out.html"),
    ("run", EXAMPLES / "chicago-express-state.toml", "--map", "out.svg"),
]
USERS_FILES = {
    "download": (EXAMPLES / "game.json").read_bytes(),
    "cut off": (EXAMPLES / "game.json").read_bytes()[:3000],
    "typed": GAME.read_bytes(),
    "mistyped": STATE.read_bytes() + b"]]",
    "not begun": b'game = "1870"\nplayers = ["Ann", "Bo"]\nactions = []\n',
    "state and moves": b'Actions = ["pass"]\n' + STATE.read_bytes(),
    "chicago": CHICAGO.read_text("utf-8").encode("utf-16"),
    "plans": (EXAMPLES / "1870-plans.toml").read_bytes(),
    "variant": b"privates.SCC.price = 60\n",
    "variant of a game": b'game = "1870"\n[corporations.MP]\nstations = 4\n',
    "variant for four": b'game = "1870"\nplayers = 4\nprivates.SCC.price = 60\n',
    "variant of tiles": b'game = "1870"\ntiles.57.count = 6\n',
    "project": (ROOT / "pyproject.toml").read_bytes(),
    "bot": b"class Bot: ...\n",
    "table": b"action,round,words,played_in,my notes\n1,auction,pass,auction,too timid\n",
    "page": b"<!doctype html>\n<p>Friday's game",
    "drawing": b'<?xml version="1.0"?>\n<!DOCTYPE svg><svg><dc:title>Matplotlib</dc:title></svg>',
    "photo": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
}


def command(*words):
    return CliRunner().invoke(cli.main, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: f"{words[0]} {words[3]}")
def test_an_output_replaces_its_own_kind_but_a_users_file_only_by_force(tmp_path, words):
    *asked, out = *words[:-1], tmp_path / words[-1]
    for name, held in USERS_FILES.items():
        out.write_bytes(held)
        refused = command(*asked, out)
        assert (refused.exit_code, out.read_bytes()) == (2, held), name
        assert f"error: {out}: " in refused.stderr
        assert "--force" in refused.stderr
    assert command(*asked, out, "--force").exit_code == 0
    written = out.read_bytes()
    assert command(*asked, out).exit_code == 0
    assert out.read_bytes() == written != held
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize(
    ("words", "held", "cause"),
    [
        (("run", POSITION), STATE, "holds a state of 1870, not a position"),
        (("run", STATE), STATE, "holds a state of 1870, not a position"),
        (("show", CHICAGO), STATE, "holds a state of 1870, not a state of chicago-express"),
        (("show", GAME), POSITION, "holds a position, not a state of 1870"),
    ],
)
def test_a_save_does_not_replace_another_kind(tmp_path, words, held, cause):
    out = Path(shutil.copy(held, tmp_path))
    refused = command(*words, "--save", out)
    assert (refused.exit_code, out.read_bytes()) == (2, held.read_bytes())
    assert cause in refused.stderr


@pytest.mark.parametrize(
    ("words", "held"),
    [
        (("show", GAME), STATE),
        (("run", STATE), POSITION),
        (("show", CHICAGO), EXAMPLES / "chicago-express-state.toml"),
    ],
)
def test_a_save_keeps_each_file_that_it_replaces_and_names_it(tmp_path, words, held):
    out = tmp_path / "table.toml"
    versions = {"bak": held.read_bytes(), "2.bak": b"# later\n" + held.read_bytes()}
    for ending, old in versions.items():
        out.write_bytes(old)
        done = command(*words, "--save", out)
        assert done.exit_code == 0
        assert f"kept as {out}.{ending}" in done.stderr
        assert out.read_bytes() != old
    assert {ending: Path(f"{out}.{ending}").read_bytes() for ending in versions} == versions


def test_a_game_saved_from_python_replaces_no_users_file(tmp_path):
    game, out = load_game(STATE), tmp_path / "out.toml"
    for name, held in USERS_FILES.items():
        out.write_bytes(held)
        with pytest.raises(InputError, match="force="):
            game.save(out)
        assert out.read_bytes() == held, name
    game.save(out, force=True)
    shutil.copy(STATE, out)
    with pytest.warns(InputWarning, match=r"kept as .*out\.toml\.bak"):
        game.save(out)
    game.apply(game.legal_actions()[0])
    game.save(out)
    assert load_game(out).snapshot() == game.snapshot()
    assert [path.read_bytes() for path in tmp_path.glob("*.bak")] == [STATE.read_bytes()]


def test_nothing_replaces_the_file_being_read(tmp_path):
    state = shutil.copy(STATE, tmp_path)
    assert "is the file being read" in command("show", state, "--save", state, "--force").stderr


def test_a_result_folder_is_changed_only_by_its_own_commands(toy, tmp_path):
    study = ("balance", "toy", "--games", 240, "--jobs", 1, "--out", tmp_path)
    for words in 2 * [(*study, "--plot", tmp_path / "edges.svg"), ("report", tmp_path)]:
        assert command(*words).exit_code == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for words in (
        ("history", GAME, "--csv", tmp_path / "games.csv"),
        ("history", GAME, "--plot", tmp_path / "edges.svg"),
        ("review", GAME, "--html", tmp_path / "report.html"),
    ):
        assert "belongs to a result folder" in command(*words).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("pattern", ["report.html", "report-*.csv", "report-*.svg"])
def test_a_report_keeps_what_the_user_made_of_its_files(toy, tmp_path, pattern):
    command("simulate", "toy", "--games", 8, "--jobs", 1, "--out", tmp_path)
    command("report", tmp_path)
    file = next(tmp_path.glob(pattern))
    file.write_bytes(edited := b"my notes," + file.read_bytes())
    assert (command("report", tmp_path).exit_code, file.read_bytes()) == (2, edited)
    assert command("report", tmp_path, "--force").exit_code == 0
    assert file.read_bytes() != edited


def test_a_solved_set_that_the_user_edited_or_gave_is_kept(toy, tmp_path):
    solved = tmp_path / "solved.toml"
    flags = ("--solve", "revenue", "--games", 48, "--jobs", 1, "--out", tmp_path)
    solved.write_text(mine := 'game = "toy"\nitems.A.value = 60\n')
    for game in ([solved], ["toy", "--variant", solved]):
        assert "is the file being read" in command("balance", *game, *flags).stderr
    assert command("balance", "toy", *flags).exit_code == 2
    assert ([*tmp_path.iterdir()], solved.read_text()) == ([solved], mine)
    solved.unlink()
    assert [command("balance", "toy", *flags).exit_code for _ in range(2)] == [0, 0]
    solved.write_text(edited := solved.read_text() + "# try this on Friday\n")
    assert "was edited since" in command("balance", "toy", *flags).stderr
    assert solved.read_text() == edited
    assert command("balance", "toy", *flags, "--force").exit_code == 0
    assert solved.read_text() != edited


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
