"""A task on a cluster's worker. It comes as bytes, which are opened only by the same code."""

import contextlib
import functools
import hashlib
import io
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from sim.experiments.workers import lost, outcome

# How another process finds this module, even where a user's file has taken the name `sim`.
THIS_MODULE = "__import__('trunkline')._packages.load('sim.experiments.cluster.worker')"
_ROOT = Path(__file__).parents[3]

_idle: "queue.SimpleQueue[subprocess.Popen[bytes]]" = queue.SimpleQueue()


@functools.cache
def fingerprint() -> str:
    """Of all the code, data and weights that decide a game, whatever their line endings."""
    digest = hashlib.sha256()
    files = [path for package in ("routes", "sim") for path in (_ROOT / package).rglob("[!.]*")]
    for name in sorted(path.relative_to(_ROOT).as_posix() for path in files):
        if name.endswith((".py", ".json", ".npz")):
            digest.update(name.encode() + (_ROOT / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Either machine may have had to load `sim` under another name."""
        own = __name__.partition(".experiments.")[0]
        return super().find_class(re.sub(r"^(trunkline\._)?sim(?=\.)", own, module), name)


def unpacked(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()


def run_task(expected: str, task: bytes, has_users_bots: bool) -> bytes | None:
    """The task's outcome, or None if this worker has other code than the fingerprint expects."""
    if fingerprint() != expected:
        return None
    return _run_apart(task) if has_users_bots else _run(task)


def _run(task: bytes) -> bytes:
    return pickle.dumps(outcome(unpacked(task).call))


def _run_apart(task: bytes) -> bytes:
    """In a process of its own, since Dask's threads draw from `random` as a user's bot does."""
    try:
        process = _idle.get_nowait()
    except queue.Empty:
        code = f"import sys; sys.path[:] = {sys.path!r}; {THIS_MODULE}.serve()"
        process = subprocess.Popen(
            [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    assert process.stdin
    assert process.stdout
    try:
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        result: bytes = pickle.load(process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        process.kill()
        process.wait()
        return pickle.dumps(lost(unpacked(task)))
    _idle.put(process)
    return result


def serve() -> None:
    """Run the tasks that come on standard input, until the worker that sends them is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tasks, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A bot that reads or prints must not get in between.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, OSError), tasks, results:
        while True:
            pickle.dump(_run(pickle.load(tasks)), results)
            results.flush()
