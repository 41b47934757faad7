"""The batch runner: speed-up on two cores, memory as a run grows, and the cost of a report.

python -m benchmarks.runner GAME [--games N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from typing import Any


def trunkline(*arguments: object) -> tuple[dict[str, Any], float, float]:
    """The answer, the seconds taken, and the largest process's peak memory in MB."""
    command = [sys.executable, "-c", "import cli; cli.main()", *map(str, arguments), "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"trunkline {arguments[0]} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(output), time.perf_counter() - began, megabytes


def main(game: str, games: int) -> None:
    trunkline("simulate", game, "--games", 1)  # compile first, in a process that is not measured
    with tempfile.TemporaryDirectory() as folder:
        rates = []
        for jobs, count in ((1, games), (2, games), (2, 10 * games)):
            out = f"{folder}/{jobs}-{count}"
            flags = ["--games", count, "--jobs", jobs, "--out", out]
            answer, _, memory = trunkline("simulate", game, "--bots", "standard", *flags)
            rates.append(answer["games_per_second"])
            print(f"{count:,} games, --jobs {jobs}: {rates[-1]:,.0f} a second, {memory:.0f} MB")
        print(f"two jobs against one: {rates[1] / rates[0]:.2f} times as fast")
        _, seconds, memory = trunkline("report", out)
        print(f"report on {count:,} games: {seconds:.1f} s, {memory:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=10_000, help="the long run has ten times more")
    main(**vars(parser.parse_args()))
