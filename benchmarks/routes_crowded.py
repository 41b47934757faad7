"""The route search beside CP-SAT on crowded boards from `benchmarks.crowded_boards`.

    python -m benchmarks.routes_crowded baseline SAVED    # CP-SAT; hours, and it resumes
    python -m benchmarks.routes_crowded report SAVED      # the search; a minute or two

SAVED gains a line for each board made and for each that CP-SAT has tried. Times are CPU seconds.
"""

import argparse
import json
import math
import resource
import statistics
import time
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.crowded_boards import FLEETS, crowded_board
from sim.files.documents import Document
from sim.game1870.files.position_file import Position, read_position
from sim.game1870.map.best_run import find_run

FIRST_SEED = 1_000_000  # the search was tuned on seeds below this
EARLY = 0.1  # seconds: when a search is cut short, and by how much it may trail CP-SAT


class Timing(NamedTuple):
    total: int
    seconds: float
    shortfall: float  # of the best run after EARLY seconds, as a share of the total


def saved_boards(path: Path, seeds: range) -> list[dict[str, Any]]:
    """What is known of each board. Those that the file lacks are made and added to it."""
    known: dict[int, dict[str, Any]] = {}
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    for line in text.splitlines():
        if line.endswith("}"):  # not so where a run was killed as it wrote
            record = json.loads(line)
            known.setdefault(record["seed"], {}).update(record)
    for seed in seeds:
        if seed not in known:
            known[seed] = {"seed": seed, "position": crowded_board(seed)}
            _append(path, known[seed])
    return [known[seed] for seed in seeds]


def _append(path: Path, record: dict[str, Any]) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(record) + "\n")


def _position(board: dict[str, Any]) -> Position:
    with warnings.catch_warnings(action="ignore"):  # about track that no station reaches
        return read_position(Document(f"seed {board['seed']}", board["position"]))


def baseline(path: Path, seeds: range) -> None:
    """Every board gets a short try before any gets a long one."""
    from benchmarks.routes_cpsat import solve_position

    boards = saved_boards(path, seeds)
    for limit in (5, 100, math.inf):
        for board in boards:
            if "total" not in board or (board["total"] < board["bound"] and board["limit"] < limit):
                answer = solve_position(_position(board), crowded=True, limit=limit)
                result = {"seed": board["seed"], **answer._asdict(), "limit": min(limit, 1e9)}
                board.update(result)
                _append(path, result)


def _time_search(position: Position) -> Timing:
    early, started = 0, time.process_time()

    def watch(revenue: int, _: int) -> None:
        nonlocal early
        if time.process_time() - started <= EARLY:
            early = revenue

    run = find_run(position.board, position.layout, position.runner(), watch=watch)
    watch(run.revenue, run.bound)
    seconds = time.process_time() - started
    assert run.optimal
    return Timing(run.revenue, seconds, 1 - early / run.revenue if run.revenue else 0.0)


def _spread(seconds: list[float]) -> str:
    median, high = (
        statistics.median(seconds),
        statistics.quantiles(seconds, n=100, method="inclusive")[98],
    )
    return f"median {median:.3f} s, 99th percentile {high:.3f} s, worst {max(seconds):.3f} s"


def report(path: Path, seeds: range) -> None:
    boards = saved_boards(path, seeds)
    for seed in range(len(FLEETS)):  # so that all compiled code is loaded
        _time_search(_position({"seed": seed, "position": crowded_board(seed)}))
    timings = [_time_search(_position(board)) for board in boards]
    results = list(zip(boards, timings, strict=True))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(boards):,} boards, all proven: {_spread([each.seconds for each in timings])}")
    print(f"  in all {sum(each.seconds for each in timings):.1f} s and at most {megabytes:.0f} MB")
    for board, ours in sorted(results, key=lambda result: -result[1].seconds)[:5]:
        _, trains = FLEETS[board["seed"] % len(FLEETS)]
        print(f"  seed {board['seed']}, trains {trains}: {ours.seconds:.3f} s")
    shortfalls = [each.shortfall for each in timings]
    print(
        f"after {EARLY} s, {sum(each.seconds > EARLY for each in timings)} are not proven and"
        f" {sum(each > 0.02 for each in shortfalls)} are over 2% short;"
        f" the worst by {max(shortfalls):.1%}"
    )
    _compare(results)


def _compare(results: list[tuple[dict[str, Any], Timing]]) -> None:
    from benchmarks.routes_cpsat import solve_position

    tried = [(board, ours) for board, ours in results if "total" in board]
    wrong = [
        board["seed"] for board, ours in tried if not board["total"] <= ours.total <= board["bound"]
    ]
    proven = sum(board["total"] == board["bound"] for board, _ in tried)
    print(f"CP-SAT has tried {len(tried):,} and proven {proven:,}; it disagrees on {len(wrong)}")
    if len(tried) > 1:
        print(f"  its saved times: {_spread([board['seconds'] for board, _ in tried])}")
    # Only a search of over EARLY seconds can trail by that much. CP-SAT is given as many of
    # its units of work as ours took seconds; one lasts well over a second.
    leads = [0.0]
    for board, ours in results:
        if ours.seconds > EARLY:
            theirs = solve_position(_position(board), crowded=True, limit=ours.seconds)
            if theirs.total == theirs.bound and theirs.seconds < ours.seconds:
                leads.append(ours.seconds - theirs.seconds)
    print(
        f"  timed anew on the slow boards, it is faster on {len(leads) - 1}, by {max(leads):.3f} s"
    )
    if wrong:
        raise SystemExit(f"the totals differ for seeds {wrong}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    jobs = {job.__name__: job for job in (baseline, report)}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("saved", type=Path)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--boards", type=int, default=2000)
    arguments = parser.parse_args()
    first = arguments.first_seed
    jobs[arguments.job](arguments.saved, range(first, first + arguments.boards))


if __name__ == "__main__":
    main()
