"""Imports point one way, the lower layers keep quiet, and nothing heavy is imported early."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = {"routes": 0, "sim": 1, "analysis": 2, "cli": 3, "trunkline": 3}
TITLES = ["game1870", "chicago_express"]
SOURCES = [ROOT / "cli.py", *(path for layer in LAYERS for path in ROOT.glob(f"{layer}/**/*.py"))]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in sorted(SOURCES)
}


def layer(module):
    return module.partition(".")[0]


def imported(module):
    """Whatever it imports: also inside a function, or only for a type checker."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def nodes(*layers):
    for module, tree in MODULES.items():
        if layer(module) in layers:
            yield from ((module, node) for node in ast.walk(tree))


def test_no_package_imports_one_above_or_beside_it():
    upward = [
        f"{module} imports {name}"
        for module in MODULES
        for name in imported(module)
        if layer(name) != layer(module) and LAYERS.get(layer(name), -1) >= LAYERS[layer(module)]
    ]
    assert set(map(layer, MODULES)) == set(LAYERS)
    assert upward == []


def test_no_imports_go_in_a_circle():
    graph = {module: set(imported(module)) & set(MODULES) for module in MODULES}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_the_interface_lies_below_every_folder_that_uses_it():
    def part(module):
        return ".".join(module.split(".")[:2])

    below, waiting = set(), {"sim.title", "sim.game"}
    while waiting:
        below |= waiting
        inside = [module for module in MODULES if part(module) in waiting]
        waiting = {part(name) for module in inside for name in imported(module)} - below
    users = {part(m) for m in MODULES if {"sim.title", "sim.game"} & set(imported(m))}
    assert "sim.files" in below
    assert [name for name in below & users if (ROOT / name.replace(".", "/")).is_dir()] == []


def test_a_title_is_imported_only_inside_its_own_folders():
    strays = [
        f"{module} imports {name}"
        for module in MODULES.keys() - {"analysis", "sim", "trunkline"}
        for name in imported(module)
        for title in TITLES
        if title in name.split(".") and title not in module.split(".")
    ]
    assert strays == []


def test_no_module_is_looked_up_by_its_full_name():
    """Beside a user's sim.py our package has another name, which only `__package__` knows."""
    lookups = [
        f"{module}, line {node.lineno}"
        for module, node in nodes("routes", "sim", "analysis", "cli")
        if isinstance(node, ast.Call)
        and re.search(r"\b(import_module|files|PackageLoader)$", ast.unparse(node.func))
        and not re.search(r"__package__|__name__", ast.unparse(node))
    ]
    assert lookups == []


def test_the_games_and_the_route_search_print_and_draw_nothing():
    loud = [
        f"{module} imports {name}"
        for module in MODULES
        for name in imported(module)
        if layer(module) in ("routes", "sim") and layer(name) in ("rich", "click", "matplotlib")
    ]
    loud += [
        f"{module}, line {node.lineno}"
        for module, node in nodes("routes", "sim")
        if isinstance(node, ast.Call)
        and re.fullmatch(r"print|sys\.std(out|err)\..*write", ast.unparse(node.func))
        and module != "routes.jit.notices"  # only while nobody listens
    ]
    assert loud == []


def test_the_games_and_the_route_search_name_no_flag():
    """They name an `Argument`. Only a new file's comments may show a whole command to try."""
    docstrings = {node.value for _, node in nodes("routes", "sim") if isinstance(node, ast.Expr)}
    flags = [
        f"{module}: {line}"
        for module, node in nodes("routes", "sim")
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
        for line in node.value.splitlines()
        if re.search(r"(?<![\w-])--[a-z]{2}", line) and not re.match(r"# +trunkline ", line)
    ]
    assert flags == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import cli, routes, sim, analysis, trunkline", {"numba", "numpy", "rich", "tomlkit"}),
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
