import contextlib
import functools
import os
import signal
import subprocess
import sys

import pytest

from sim.experiments import workers
from sim.experiments.batches import Scenario
from sim.experiments.runner import open_workers
from sim.title import make_setup
from tests.sim.experiments.running import ROOT, started, wait_for

SCRIPT = """
import pathlib, sys, time
if __name__ != "__main__":  # a worker that is slow to start
    pathlib.Path(sys.argv[1]).touch()
    time.sleep(60)
from sim.experiments import workers
from tests import toy
workers._START_METHOD = "spawn"
toy.TITLES["toy"] = "tests.toy"
import cli
cli.main(["simulate", "toy", "--jobs", "2"])
"""


def test_spawned_workers_have_loaded_the_title_before_their_first_task(toy, monkeypatch):
    monkeypatch.setattr(workers, "_START_METHOD", "spawn")
    ask = functools.partial(eval, "'tests.toy' in __import__('sys').modules")
    with contextlib.closing(open_workers(2)) as pool:
        pool.prepare([Scenario(toy, make_setup(toy, 2), 1)])
        assert list(pool.in_order([workers.Task([1], ask)] * 2)) == [True, True]


def test_workers_that_are_still_starting_do_not_hear_ctrl_c(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "script.py").write_text(SCRIPT)
    with started(sys.executable, tmp_path / "script.py", tmp_path / "begun") as run:
        wait_for(lambda: (tmp_path / "begun").exists() or run.poll() is not None)
        os.killpg(run.pid, signal.SIGINT)
        _, said = run.communicate(timeout=50)
    assert said == "\nStopped. Nothing was kept; with --out DIR a run can be resumed.\n"


def test_a_script_without_the_main_guard_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "script.py").write_text(SCRIPT.replace("time.sleep(60)", "sys.exit()"))
    command = [sys.executable, tmp_path / "script.py", tmp_path / "begun"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, 'if __name__ == "__main__"' in done.stderr) == (1, True)


@pytest.mark.parametrize(("platform", "count"), [("win32", 61), ("darwin", 128)])
@pytest.mark.parametrize("jobs", [128, None])
def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch, platform, count, jobs):
    monkeypatch.setattr("sim.experiments.runner.all_cores", lambda: 128)
    monkeypatch.setattr(sys, "platform", platform)
    assert open_workers(jobs).count == count
