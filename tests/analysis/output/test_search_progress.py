import json
import sys

import pytest

import cli
from analysis.output import progress
from analysis.output.progress import SearchProgress
from tests.routes.boards import SAMPLES, lines_of


@pytest.fixture
def terminal(capsys, monkeypatch):
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda stream: stream is sys.stderr)
    return capsys


def test_a_quick_search_shows_nothing(terminal, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 1000)
    with SearchProgress("MKT") as watch:
        watch(100, 200)
    assert terminal.readouterr().err == ""


def test_a_log_gets_nothing(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with SearchProgress("MKT") as watch:
        watch(100, 200)
    assert capsys.readouterr().err == ""


def test_a_slow_run_shows_its_best_and_its_bound_and_takes_them_away(
    terminal, monkeypatch, tmp_path
):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    path = tmp_path / "tangled.json"
    path.write_text(json.dumps(lines_of(SAMPLES / "tangled.jsonl.gz")[0]["position"]))
    cli.main(["run", str(path), "--json"], standalone_mode=False)
    out, err = terminal.readouterr()
    assert json.loads(out)["revenue"] == 1880
    assert "\rATSF: $1,540 so far, at most $2,500. Ctrl-C stops." in err
    assert err.endswith(" " * 40 + "\r")
