"""The program as its users meet it, and what release 1.0.0 left with them.

`files` was written by that release, and `pins` was recorded from it. Neither is ever made again:
later releases may add to what they hold, and may take nothing away.
"""

import csv
import json
import shlex
from pathlib import Path

from click.testing import CliRunner

from cli import main

FILES = Path(__file__).parent / "files"


def trunkline(line):
    """The output of a command that must succeed."""
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def answers(line):
    return [json.loads(answer) for answer in trunkline(f"{line} --json").splitlines()]


def answer(line):
    (only,) = answers(line)
    return only


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def pinned(name):
    return json.loads((FILES.parent / "pins" / f"{name}.json").read_text(encoding="utf-8"))
