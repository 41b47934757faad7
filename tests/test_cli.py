import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main

pytestmark = pytest.mark.usefixtures("toy")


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
        ("advise game.json --playouts 5", "need at least 6"),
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
