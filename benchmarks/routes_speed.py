"""The route search beside a CP-SAT model of the same problem, and `trunkline run` as a whole.

    python -m benchmarks.routes_speed FOLDER [real] [batch] [dense] [calls] [warm] [cold]

FOLDER holds dense.jsonl and real/bank.runs.jsonl.gz. Times are CPU seconds, but for the search on
real positions, which is the `seconds` that each run reports.
"""

import argparse
import functools
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.routes_cpsat import solve_position
from sim.files.documents import Document
from sim.game1870.files.position_file import Position, read_position
from sim.game1870.map.best_run import Workspace, best_revenue, find_run

ROOT = Path(__file__).resolve().parent.parent
REAL, DENSE = "real/bank.runs.jsonl.gz", "dense.jsonl"
BATCH_COPIES = 20


class Case(NamedTuple):
    line: str
    position: Position
    corporation: int
    best: int


class Command(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    errors: str


@functools.cache
def cases(path: Path) -> list[Case]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    found = []
    with warnings.catch_warnings(action="ignore"):
        for line in content.decode().splitlines():
            record = json.loads(line)
            position = read_position(Document(path.name, record["position"]))
            assert position.operating is not None
            found.append(Case(line, position, position.operating, record["best"]))
    return found


@functools.cache
def baseline(path: Path) -> list[float]:
    seconds = []
    for case in cases(path):
        answer = solve_position(case.position, crowded=path.name == DENSE)
        assert answer.total == answer.bound == case.best
        seconds.append(answer.seconds)
    return seconds


def search_seconds(case: Case) -> float:
    board, layout, connection = (
        case.position.board,
        case.position.layout,
        case.position.connection_run,
    )
    run = find_run(board, layout, case.corporation, connection=connection)
    assert (run.revenue, run.optimal) == (case.best, True)
    return run.seconds


def trunkline(*arguments: object, environment: Mapping[str, str] = {}) -> Command:
    # The child reports its own peak memory: a forked child starts with its parent's.
    code = (
        "import atexit, sys, cli; from pathlib import Path; status = Path('/proc/self/status');"
        "atexit.register(lambda: status.exists() and print(status.read_text(), file=sys.stderr));"
        "cli.main()"
    )
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        cwd=ROOT,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=True,
    )
    after = os.times()
    seconds = after.children_user + after.children_system
    seconds -= before.children_user + before.children_system
    peak = done.stderr.partition("VmHWM:")[2].split()[:1] or ["nan"]
    return Command(seconds, float(peak[0]) / 1024, done.stdout, done.stderr)


def versus(ours: float, theirs: float) -> str:
    return f"{ours * 1000:,.3f} ms, CP-SAT {theirs * 1000:,.1f} ms: {theirs / ours:,.0f} times"


def real(folder: Path) -> Iterator[str]:
    found = cases(folder / REAL)
    # These are by the clock, so take each position's median over five passes.
    passes = [list(map(search_seconds, found)) for _ in range(5)]
    ours = sum(map(statistics.median, zip(*passes, strict=True)))
    theirs = sum(baseline(folder / REAL))
    yield f"search alone, a real position: {versus(ours / len(found), theirs / len(found))}"


def batch(folder: Path) -> Iterator[str]:
    found = cases(folder / REAL)
    with tempfile.TemporaryDirectory() as scratch:
        one, many = Path(scratch, "one.jsonl"), Path(scratch, "many.jsonl")
        one.write_text(found[0].line + "\n")
        many.write_text("".join(case.line + "\n" for case in found) * BATCH_COPIES)
        start = min(trunkline("run", one, "--json").seconds for _ in range(3))
        whole = trunkline("run", many, "--json")
    totals = [json.loads(line)["revenue"] for line in whole.output.splitlines()]
    assert totals == [case.best for case in found] * BATCH_COPIES
    theirs = sum(baseline(folder / REAL)) / len(found)
    ours = (whole.seconds - start) / len(totals)
    yield f"a line of a batch, start-up aside: {versus(ours, theirs)}"


def dense(folder: Path) -> Iterator[str]:
    found = cases(folder / DENSE)
    for case in found:  # some need the search for tangled track, which may have to be compiled
        search_seconds(case)
    ours = []
    for case in found:
        started = time.process_time()
        search_seconds(case)
        ours.append(time.process_time() - started)
    theirs = baseline(folder / DENSE)
    yield f"all {len(found)} dense positions, proven: {versus(sum(ours), sum(theirs))}"
    yield f"  the slowest: {max(ours):.3f} s, CP-SAT's slowest {max(theirs):.1f} s"
    yield f"  peak memory as a batch: {trunkline('run', folder / DENSE, '--json').megabytes:.0f} MB"


def calls(folder: Path) -> Iterator[str]:
    """What the simulator pays, with the cost of a call from Python on top."""
    found, work = cases(folder / REAL), Workspace()

    def each() -> float:
        started = time.process_time()
        for _, position, corporation, _ in found:
            best_revenue(position.board, position.layout, work, corporation, 0)
        return (time.process_time() - started) / len(found) * 1e6

    each()
    work.budget = 1 << 40  # out of reach, but new to the memo
    yield f"best_revenue, a real position: {each():.1f} µs, and {each():.1f} µs when recalled"


def warm(_: Path) -> Iterator[str]:
    seconds = sorted(trunkline("run", ROOT / "examples/position.toml").seconds for _ in range(5))
    yield f"one `trunkline run`, warm: {seconds[2]:.2f} s"


def cold(_: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as cache:
        position = ROOT / "examples/position.toml"
        first = trunkline("run", position, environment={"TRUNKLINE_CACHE": cache})
    assert "Compiling" in first.errors
    yield f"the first run ever: {first.seconds:.1f} s, {first.megabytes:.0f} MB"


def main() -> None:
    rows = {row.__name__: row for row in (real, batch, dense, calls, warm, cold)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(rows)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(rows):
        parser.error(f"no row called {', '.join(sorted(unknown))}")
    for name in (REAL, DENSE):
        if not (arguments.folder / name).is_file():
            parser.error(f"{arguments.folder} holds no {name}")
    for name in arguments.rows or rows:
        for line in rows[name](arguments.folder.resolve()):
            print(line, flush=True)


if __name__ == "__main__":
    main()
