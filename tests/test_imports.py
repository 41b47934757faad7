"""Imports point one way, and nothing heavy is imported before it is needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["routes", "sim", "analysis", "cli"]
TITLES = ["game1870", "chicago_express"]
SOURCES = sorted(path for layer in LAYERS for path in ROOT.glob(f"{layer}/**/*.py"))


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_no_package_imports_one_above_it():
    upward = [
        f"{path.relative_to(ROOT)} imports {'.'.join(parts)}"
        for path in SOURCES
        for parts in imported(path)
        if parts[0] in LAYERS[LAYERS.index(path.relative_to(ROOT).parts[0]) + 1 :]
    ]
    assert len(SOURCES) > 20
    assert upward == []


def test_a_title_is_imported_only_inside_its_own_folders():
    exports = {ROOT / layer / "__init__.py" for layer in LAYERS}
    strays = [
        f"{path.relative_to(ROOT)} imports {'.'.join(parts)}"
        for path in {*SOURCES, ROOT / "cli.py"} - exports
        for parts in imported(path)
        for title in TITLES
        if title in parts and title not in path.relative_to(ROOT).parts
    ]
    assert strays == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import cli, sim", {"numba", "numpy", "rich", "tomlkit"}),
        (
            "import cli; cli.main(['run', 'examples/position.toml'], standalone_mode=False)",
            {"pandas", "matplotlib", "networkx", "jinja2", "tomlkit", "sim.game1870.game"},
        ),
    ],
)
def test_start_up_imports_only_what_it_needs(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert unwanted.isdisjoint(done.stdout.split())
