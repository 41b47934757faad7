"""Run the tests on the oldest and the newest numba that pyproject.toml allows.

python -m benchmarks.numba_range [--end low|high] [PYTEST ARGUMENTS]

Each end gets a fresh venv and a cold compile, so this is too slow for CI.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent
_VERSIONS = "import numba, numpy; print('numba', numba.__version__, 'numpy', numpy.__version__)"


def requirement(end: str) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (allowed,) = (each for each in project["dependencies"] if each.startswith("numba>="))
    return allowed if end == "high" else allowed.partition(",")[0].replace(">=", "==")


def passes(end: str, tests: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = str(Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python"))
        environment = os.environ | {"TRUNKLINE_CACHE": str(Path(folder, "cache"))}
        steps = (
            ["-m", "pip", "install", "--quiet", ".[dev]", requirement(end)],
            ["-c", _VERSIONS],
            ["-m", "pytest", "-q", *tests],
        )
        return all(
            subprocess.call([python, *step], cwd=ROOT, env=environment) == 0 for step in steps
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--end", choices=["low", "high"], help="both by default")
    known, tests = parser.parse_known_args()
    ends = [known.end] if known.end else ["low", "high"]
    failed = [requirement(end) for end in ends if not passes(end, tests)]
    sys.exit(f"failed with {' and '.join(failed)}" if failed else 0)
