"""Runs of the toy title, in this process or in one of their own."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from analysis import Study, simulate
from tests.toy import COMMAND

ROOT = Path(__file__).parents[3]
SLOW = ["milliseconds=4"]


def play(out=None, **flags):
    return simulate(Study("toy", **{"games": 60, "jobs": 1, "out": out, **flags})).to_json()


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name[0] != "."}


def rows(folder, table):
    with (folder / f"{table}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def saved(folder):
    manifest = folder / "manifest.json"
    return json.loads(manifest.read_text())["games"] if manifest.exists() else 0


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextlib.contextmanager
def started(*command, **how):
    """A process in a group of its own, which is gone when the block ends."""
    how = {"stderr": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT, **how}
    with subprocess.Popen(list(map(str, command)), process_group=0, **how) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def slow_run(out, *flags):
    return [*COMMAND, "simulate", "toy", "--games", 1200, "--set", *SLOW, "--out", out, *flags]


def bot_file(folder, body):
    path = folder / "bot.py"
    path.write_text(f"import random\nclass Bot:\n  def choose(self, game, actions):\n    {body}\n")
    return str(path)
