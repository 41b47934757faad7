import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from analysis.output.terminal import show
from cli import main

pytestmark = pytest.mark.usefixtures("toy")
ROOT = Path(__file__).parents[1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text('{"game": "toy", "players": ["A", "B"], "moves": ["nap"]}')
    return lambda line, **how: CliRunner().invoke(
        main, line.split(), prog_name="trunkline", catch_exceptions=False, **how
    )


@pytest.mark.parametrize("command", main.commands)
def test_every_help_has_an_example(run, command):
    assert f"trunkline {command} " in run(f"{command} --help").stdout.partition("Example:")[2]


@pytest.mark.parametrize("game", ["https://18xx.games/game/210018?action=5", "210018"])
@pytest.mark.parametrize(
    "command", ["run", "show", "history", "play", "board", "review", "odds", "advise", "simulate"]
)
def test_a_game_on_the_site_is_to_be_copied_from_there(run, command, game):
    result = run(f"{command} {game}")
    assert (result.exit_code, os.listdir()) == (2, ["game.json"])
    assert result.stderr.startswith(f"error: {game}: Trunkline does not fetch")
    assert "Copy button" in result.stderr


def test_a_file_may_be_named_by_its_number_on_the_site(run):
    Path("game.json").rename("210018")
    assert run("simulate 210018 --games 1").exit_code == 0


def test_the_list_of_commands_cuts_no_line_short(run):
    assert "..." not in run("--help", terminal_width=78).stdout.partition("Commands:")[2]


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("simulate toy --games 20", {"games", "games_per_second"}),
        ("simulate game.json --before 1 --games 1", {"games", "games_per_second"}),
        ("balance toy --games 20", {"games", "items", "seats"}),
        ("balance toy --games 400 --players 3,4 --styles", {"games", "items", "seats", "groups"}),
        ("balance toy --only 7", {"games", "seats"}),
        ("openings toy --games 100 --seat 2", {"games", "openings"}),
        ("odds game.json --games 20", {"games", "players"}),
        ("advise game.json --seconds 0.01", {"player", "actions"}),
    ],
)
def test_json_is_strict_and_text_names_the_bots(run, line, keys):
    result = run(f"{line} --jobs 1 --json")
    assert result.exit_code == 0
    assert keys <= set(json.loads(result.stdout, parse_constant=pytest.fail))
    text = run(f"{line} --jobs 1").stdout
    assert "standard bots" in text
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate tox", "did you mean 'toy'"),
        ("simulate missing.json", "missing.json: no such file"),
        ("simulate toy --games 0", "--games: must lie between 1 and 10,000,000"),
        ("simulate toy --games 99999999999", "--games: must lie"),
        ("simulate toy --seed -1", "--seed: must lie"),
        ("simulate toy --jobs 0", "--jobs: must lie"),
        ("simulate toy --players 9", "takes 2 to 5 players"),
        ("simulate toy --players four", "expected a number of players"),
        ("simulate toy --players 3,4", "only `balance`"),
        ("simulate toy --players 4 --bots keen,lazy", "one for each of 4, not 2"),
        ("simulate toy --bots kean", "did you mean 'keen'"),
        ("simulate toy --bots none.py", "none.py: cannot be read"),
        ("simulate toy --set cash", "expected KEY=VALUE"),
        ("simulate toy --set money=1", "Valid keys"),
        ("simulate toy --at 3", "need a game file"),
        ("simulate toy --scheduler ::", "expected tcp://HOST:PORT"),
        ("balance toy --compare", "needs a variant"),
        ("balance toy --precision 0.01", "percentage points"),
        ("balance toy --precision nan", "percentage points"),
        ("balance toy --styles --bots keen", "leave out --bots"),
        ("balance toy --set cash=60", "cannot pay for C"),
        ("balance game.json", "should be a variant file"),
        ("openings toy --seat 5", "--seat: must lie between 1 and 4"),
        ("openings toy --games 10", "need at least 26 games"),
        ("odds game.json --timeline odds.txt", "must end in .png"),
        ("advise game.json --seconds 0", "--seconds"),
        ("advise game.json --try wait;work", "the turn is over after"),
        ("report .", "not a result folder"),
    ],
)
def test_bad_input_gets_a_short_error(run, line, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_failed_game_is_a_failure(run):
    result = run("simulate toy --games 9 --set fails_at=5 --json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "error: game 5 did not end" in result.stderr


def test_completion(run):
    assert "_TRUNKLINE_COMPLETE" in run("completion zsh").stdout
    for words, expected in (("bal", "balance"), ("balance chi", "chicago-express")):
        asked = {"COMP_WORDS": f"trunkline {words}", "COMP_CWORD": str(len(words.split()))}
        result = run("", env={"_TRUNKLINE_COMPLETE": "bash_complete", **asked})
        assert result.stdout == f"plain,{expected}\n"


def test_help_loads_no_heavy_library():
    check = "import sys, cli, analysis; sys.exit(bool({'numpy', 'rich'} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[1]).returncode == 0
    )


def command(*arguments, before="", **environment):
    """The real command in a process of its own, after any other code."""
    code = f"{before}\nfrom trunkline.__main__ import main; main()"
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], env=environment, capture_output=True
    )


@pytest.mark.parametrize("game", ["1870", "chicago-express"])
def test_under_windows_1252_files_and_json_are_utf8_and_tables_degrade(tmp_path, game):
    names, file = ["Łukasz", "José", "花子"], tmp_path / "game.toml"
    new = command("new", game, "--players", ",".join(names), PYTHONIOENCODING="cp1252")
    assert all(name in new.stdout.decode("utf-8") for name in names)
    file.write_bytes(new.stdout)
    shown = command("show", file, "--json", PYTHONIOENCODING="cp1252")
    assert list(json.loads(shown.stdout.decode("utf-8"))["players"]) == names
    table = command("show", file, PYTHONIOENCODING="cp1252")
    assert (table.returncode, table.stderr) == (0, b"")
    assert {"Lukasz", "José", "??"} <= set(table.stdout.decode("cp1252").split())


def test_a_minus_sign_survives_a_narrow_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    show(["\u2212$20 for \u201cpass\u201d"])
    assert written.getvalue() == b'-$20 for "pass"\n'


CLOSED_ON_WINDOWS = """
import errno, io, os, stat, sys
class Closed(io.FileIO):
    def write(self, data):
        if data and not stat.S_ISCHR(os.fstat(1).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")
        return len(data)
sys.stdout = io.TextIOWrapper(io.BufferedWriter(Closed(1, "w", closefd=False)))
"""


@pytest.mark.parametrize(
    "line", ["new chicago-express", "show {game}", "history {game} --json", "completion zsh"]
)
def test_a_closed_pipe_on_windows_is_no_error(line):
    game = ROOT / "examples/chicago-express-game.json"
    done = command(*(word.format(game=game) for word in line.split()), before=CLOSED_ON_WINDOWS)
    assert (done.returncode, done.stderr) == (0, b"")


INTERRUPTED_IMPORT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Finder())
"""


@pytest.mark.parametrize("module", ["click", "numba"])
def test_ctrl_c_during_an_import_is_a_plain_stop(module):
    before = INTERRUPTED_IMPORT.format(module=module)
    done = command("simulate", "chicago-express", "--games", 200_000, "--jobs", 1, before=before)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.decode().splitlines()[-1].startswith("Stopped.")
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    "line",
    ["run {root}/examples/position.toml", "simulate chicago-express --games 2 --bots greedy"],
)
def test_without_the_compiler_the_answers_are_the_same(line):
    words = [word.format(root=ROOT) for word in line.split()]
    plain, usual = (command(*words, "--json", NUMBA_DISABLE_JIT=flag) for flag in "10")
    timeless = dict.fromkeys(["seconds", "games_per_second"])
    assert json.loads(plain.stdout) | timeless == json.loads(usual.stdout) | timeless
    (warning,) = plain.stderr.decode().splitlines()
    assert warning.startswith("warning: NUMBA_DISABLE_JIT is set")
