import contextlib
import functools
import os
import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from sim.errors import InputError
from sim.experiments.cluster import client
from sim.experiments.workers import Task
from sim.trials import GameFailed
from tests.sim.experiments.running import (
    ROOT,
    SLOW,
    bot_file,
    files,
    play,
    rows,
    saved,
    slow_run,
    started,
    wait_for,
)

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.usefixtures("toy")
DASK = [sys.executable, "-m", "dask"]
# As Dask's own threads do now and then, but all the time.
DRAWING = """
import random, threading, time
def draw():
    while True:
        random.random(), time.sleep(0.0002)
threading.Thread(target=draw, daemon=True).start()
"""


@pytest.fixture
def cluster(tmp_path):
    """A scheduler of this test's own, and a way to add workers to it."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", notice := tmp_path / "scheduler.json"]
    with contextlib.ExitStack() as stack:
        scheduler = stack.enter_context(started(*DASK, "scheduler", *local, "--port", 0, **quiet))

        def add_worker(*flags, **how):
            flags = [*local, "--no-nanny", "--nthreads", 2, "--local-directory", tmp_path, *flags]
            with distributed.Client(address, timeout=120, set_as_default=False) as asking:
                count = len(asking.nthreads()) + 1
                worker = stack.enter_context(started(*DASK, "worker", *flags, **quiet, **how))
                asking.wait_for_workers(count, timeout=120)
            return worker

        with distributed.Client(scheduler_file=str(notice), timeout=120) as asking:
            address = asking.scheduler.address
        yield SimpleNamespace(address=address, scheduler=scheduler, add_worker=add_worker)


def test_a_cluster_gives_the_same_rows_though_a_worker_ends(tmp_path, cluster, slow_rows):
    doomed, out = cluster.add_worker(), tmp_path / "out"
    cluster.add_worker()
    with started(*slow_run(out, "--scheduler", cluster.address)) as run:
        wait_for(lambda: (out / "games.csv").exists() or run.poll() is not None)
        assert run.poll() is None, run.stderr.read()
        assert len(rows(out, "games")) < 1200
        doomed.kill()
        _, said = run.communicate(timeout=120)
    assert run.returncode == 0, said
    assert files(out) == slow_rows
    with pytest.raises(GameFailed, match="game 37 did not end"):
        play(settings=["fails_at=37"], scheduler=cluster.address)


def test_a_result_lost_with_its_worker_is_waited_for(cluster, monkeypatch):
    doomed = cluster.add_worker()
    with contextlib.closing(client.Cluster(cluster.address)) as workers:
        workers.prepare([])
        monkeypatch.setattr(client, "ANSWER_SECONDS", 3)
        workers.submit(7, Task([1], functools.partial(time.sleep, 4)))
        cluster.add_worker()
        wait_for(lambda: all(future.done() for future in workers.running))
        doomed.kill()
        assert workers.finished() == (7, None)


def test_a_users_bot_draws_the_same_numbers_as_on_one_machine(tmp_path, cluster):
    (tmp_path / "drawing.py").write_text(DRAWING)
    cluster.add_worker("--preload", tmp_path / "drawing.py")
    body = "import os, time; os.write(1, b'hm'); time.sleep(0.002); return random.choice(actions)"
    bots = [bot_file(tmp_path, body), "standard"]
    play(tmp_path / "there", bots=bots, scheduler=cluster.address)
    play(tmp_path / "here", bots=bots)
    assert files(tmp_path / "there") == files(tmp_path / "here")
    with pytest.raises(GameFailed, match="a worker ended while playing game 1"):
        play(bots=bot_file(tmp_path, "import os; os._exit(1)"), scheduler=cluster.address)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_lost_scheduler_is_one_line_and_the_run_resumes(tmp_path, cluster, slow_rows, fate):
    cluster.add_worker()
    out = tmp_path / "out"
    python, flag, code, *arguments = slow_run(out, "--scheduler", cluster.address)
    impatient = f"import {client.__name__} as c; c.ANSWER_SECONDS = 6; {code}"
    with started(python, flag, impatient, *arguments) as run:
        wait_for(lambda: saved(out) or run.poll() is not None)
        cluster.scheduler.send_signal(fate)
        _, said = run.communicate(timeout=120)
    cause, advice = said.splitlines()
    assert run.returncode == 1
    assert cause.startswith(f"error: lost the scheduler at {cluster.address}: ")
    assert advice == f"error: {saved(out):,} games are safe in {out}; the same command resumes."
    play(out, games=1200, settings=SLOW, jobs=8)
    assert files(out) == slow_rows


def test_a_scheduler_of_another_version_or_frozen_from_the_start_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(distributed, "__version__", "2001.1")
    with pytest.raises(InputError, match=r"it runs Dask 20\d\d\..*, but this is Dask 2001\.1"):
        play(scheduler=cluster.address)
    with monkeypatch.context() as patch:  # as when an older scheduler does not know a request
        patch.setattr(distributed, "Client", lambda *_, **__: int(n_workers=5))
        with pytest.raises(InputError, match=r"another Dask than 2001\.1 \(TypeError"):
            play(scheduler=cluster.address)
    cluster.scheduler.send_signal(signal.SIGSTOP)
    monkeypatch.setattr(client, "ANSWER_SECONDS", 1)
    with pytest.raises(InputError, match=r"cannot reach .*no answer in 1 s"):
        play(scheduler=cluster.address)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("sim/game1870/bots/weights.json", lambda old: old.replace(b"5", b"6", 1), "other code or"),
        ("sim/randomness.py", lambda old: old.replace(b">> 16", b">> 17"), "other code or"),
        ("sim/experiments/cluster/worker.py", lambda _: b"", "lacks this version"),
        ("sim/randomness.py", lambda old: old.replace(b"\n", b"\r\n"), None),
    ],
    ids=["weights", "code", "old", "line endings"],
)
def test_a_worker_must_have_the_same_code(tmp_path, cluster, file, change, message):
    copy = tmp_path / "copy"
    for package in ("analysis", "routes", "sim", "trunkline"):
        shutil.copytree(ROOT / package, copy / package)
    (copy / "tests").mkdir()
    shutil.copy(ROOT / "tests/toy.py", copy / "tests")
    (copy / file).write_bytes(change((copy / file).read_bytes()))
    cluster.add_worker(cwd=copy, env=os.environ | {"PYTHONPATH": str(copy)})
    if message:
        with pytest.raises(InputError, match=message):
            play(tmp_path / "out", scheduler=cluster.address)
    assert play(tmp_path / "out", scheduler=None if message else cluster.address)["games"] == 60


def test_a_script_beside_a_users_sim_py_plays_on_a_cluster(tmp_path, cluster):
    cluster.add_worker()
    for name in ("sim", "routes"):  # both, as in tests/test_trunkline.py, so one compile serves
        (tmp_path / f"{name}.py").write_text("raise SystemExit('not to be run')")
    (tmp_path / "analysis.py").write_text(f"""
import trunkline
for out, scheduler in (("here", None), ("there", {cluster.address!r})):
    study = trunkline.Study("chicago-express", 20, bots="standard", out=out, scheduler=scheduler)
    trunkline.simulate(study)
""")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "analysis.py"], cwd=tmp_path, env=environment, check=True)
    assert files(tmp_path / "there") == files(tmp_path / "here")
