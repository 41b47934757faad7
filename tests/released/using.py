"""The program as its users meet it. `files` holds some of what they stored with releases."""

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
