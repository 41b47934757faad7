"""Games from the engine of 18xx.games, each with its trace: three kept here, the rest in shared."""

import gzip
import json
from pathlib import Path

import pytest

DATA = Path(__file__).parent.parent.parent / "data" / "1870"
KEPT = ["4", "5", "104"]  # diesels, the original rules, a bankruptcy
GENERATED = [1, 3, 4, 5, 7, 8, 9, 11, 12, 15, 19, 21, 23, 26, 101, 103, 104, 106, 108]
REAL = ["bank", "bankrupt", "from-2021", "protect-allowed", "river", "two-players"]


def kept(name):
    return json.loads(gzip.decompress((DATA / f"{name}.json.gz").read_bytes()))


def lines(path):
    with gzip.open(path, "rt") as file:
        return {line.pop("action"): line for line in map(json.loads, file)}


def reference(request: pytest.FixtureRequest, name):
    """A game's content and its trace. One that is not kept here skips the test without shared."""
    if (number := name.removeprefix("generated/")) in KEPT:
        return kept(number), lines(DATA / f"{number}.trace.jsonl.gz")
    folder = request.getfixturevalue("shared") / "1870"
    content = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    return content, lines(folder / f"{name}.trace.jsonl.gz")
