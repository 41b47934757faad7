"""`import trunkline` gives the whole API, whatever the user's own files are called."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import analysis
import routes
import sim
import trunkline

ROOT = Path(__file__).parent.parent
NAMES = ["analysis", "sim", "routes", "cli"]
STUDY = "trunkline.Study('chicago-express', games=40, bots='standard', jobs={jobs})"


def python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )


def printed(folder, script, code):
    (folder / script).write_text(code)
    done = python(folder, script)
    assert done.returncode == 0, done.stderr
    return done.stdout


def users_files(folder, names):
    for name in names:
        (folder / f"{name}.py").write_text(f"print('my {name}')\nMINE = {name!r}\n")


def test_it_exports_what_the_three_packages_export():
    exported = {name: getattr(p, name) for p in (analysis, sim, routes) for name in p.__all__}
    assert {name: getattr(trunkline, name) for name in dir(trunkline)} == exported
    with pytest.raises(AttributeError, match="simulat"):
        trunkline.simulat  # noqa: B018


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("first", ["trunkline", "theirs"])
def test_a_users_file_keeps_its_name_and_runs_only_when_they_import_it(tmp_path, name, first):
    users_files(tmp_path, [name])
    ours = """
from trunkline import *
try:
    new_game("chicago-express", 3).apply("fly")
except IllegalAction:
    print(new_game("1870", 4).worths()[0])
"""
    theirs = f"import {name}\nassert {name}.MINE == {name!r}\n"
    lines = printed(tmp_path, "main.py", ours + theirs if first == "trunkline" else theirs + ours)
    assert lines == (f"525\nmy {name}\n" if first == "trunkline" else f"my {name}\n525\n")


def test_a_users_package_keeps_its_modules(tmp_path):
    (tmp_path / "sim").mkdir()
    users_files(tmp_path / "sim", ["__init__", "errors"])
    code = "import trunkline; trunkline.Study; import sim.errors; print(sim.errors.MINE)"
    assert printed(tmp_path, "main.py", code) == "my __init__\nmy errors\nerrors\n"


def test_the_packages_that_do_not_clash_are_the_same_by_either_name(tmp_path):
    code = "import sim, trunkline; trunkline.Study; print(trunkline.Game is sim.Game)"
    assert printed(tmp_path, "analysis.py", code) == "True\n"


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_script_called_analysis_simulates_beside_all_the_other_names(tmp_path, start):
    users_files(tmp_path, NAMES[1:])
    code = f"""
import json, trunkline
if __name__ == "__main__":
    trunkline._packages.load("sim.experiments.workers")._START_METHOD = {start!r}
    print(json.dumps(trunkline.simulate({STUDY.format(jobs=2)}).to_json()["seats"]))
"""
    usual = eval(f"trunkline.simulate({STUDY.format(jobs=1)})").to_json()["seats"]
    assert printed(tmp_path, "analysis.py", code) == json.dumps(usual) + "\n"


def test_every_module_loads_and_the_command_runs_beside_all_the_names(tmp_path):
    users_files(tmp_path, NAMES)
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for name in NAMES
        for path in ROOT.glob(f"{name}/**/*.py")
    ]
    code = f"import trunkline\nfor name in {modules}: trunkline._packages.load(name)"
    assert printed(tmp_path, "main.py", code) == ""
    shutil.copy(ROOT / "examples/position.toml", tmp_path)
    done = python(tmp_path, "-m", "trunkline", "run", "position.toml", "--json")
    best = trunkline.load_position(ROOT / "examples/position.toml").best_run()
    assert json.loads(done.stdout)["revenue"] == best.revenue, done.stderr


@pytest.mark.parametrize(
    ("package", "theirs"),
    [("analysis", "sim"), ("analysis.studies.study", "routes"), ("sim", "routes")],
)
def test_an_old_import_names_the_file_that_is_in_its_way(tmp_path, package, theirs):
    users_files(tmp_path, [theirs])
    (tmp_path / "main.py").write_text(f"import {package}")
    assert python(tmp_path, "main.py").stderr.endswith(
        f"{tmp_path / theirs}.py is in the way; use `import trunkline` instead\n"
    )


def test_a_users_checker_sees_real_types_in_the_installed_package(tmp_path):
    if "trunkline/py.typed" not in map(str, importlib.metadata.files("trunkline") or ()):
        pytest.skip("needs Trunkline installed from a wheel, as .ci/run does")
    users_files(tmp_path, NAMES[1:])
    lines = [f"reveal_type(trunkline.{name})" for name in trunkline.__all__]
    lines += ["trunkline.Study('1870', games='many')", "trunkline.simulat"]
    lines += ["reveal_type(trunkline.new_game('1870', 4).legal_actions()[0].words)"]
    (tmp_path / "analysis.py").write_text("\n".join(["import trunkline", *lines]))
    command = [sys.executable, "-I", "-m", "mypy", "--no-error-summary", "analysis.py"]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    *exported, wrong_type, misspelt, words = done.stdout.splitlines()
    assert ['Revealed type is "def (' in line for line in exported] == [True] * len(lines[:-3])
    assert "[arg-type]" in wrong_type
    assert "[attr-defined]" in misspelt
    assert words.endswith('str"')
