import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import routes
from routes.jit.compiling import kernel
from routes.jit.linking import linking_works

COMPILING = "Compiling the fares, once; later runs start at once.\n"
GAME = {
    "__init__.py": "",
    "map/__init__.py": "",
    "map/board.json": '{"fare": 10}',
    "map/fares.py": f"""
import json
from pathlib import Path
from {kernel.__module__} import rule

FARE = json.loads(Path(__file__).with_name("board.json").read_text())["fare"]

@rule
def fare(stops):
    return FARE * stops + 0
""",
    "playing.py": f"""
from {kernel.__module__} import kernel
from sim.map.fares import fare

@kernel("the fares")
def revenue(stops):
    return fare(stops)
""",
}


@pytest.fixture
def revenue(tmp_path):
    """The kernel's answer in a new process, after any other code, and what that process said."""
    shutil.copytree(Path(routes.__file__).parent, tmp_path / "routes")
    for name, text in GAME.items():
        (tmp_path / "sim" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "sim" / name).write_text(text)

    def ask(before="", **more):
        # Python's own cache misses an edit that keeps a file's size within the same second.
        code = f"{before}\nfrom sim.playing import revenue; print(revenue(3))"
        environment = os.environ | {"TRUNKLINE_CACHE": "cache", "PYTHONPATH": str(tmp_path)} | more
        command = [sys.executable, "-Bc", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return int(done.stdout), done.stderr

    return ask


def test_a_kernel_is_compiled_again_only_when_a_source_or_its_data_changes(revenue, tmp_path):
    assert revenue() == (30, COMPILING)
    assert revenue() == (30, "")
    (tmp_path / "sim/map/board.json").write_text('{"fare": 20}')
    assert revenue() == (60, COMPILING)
    (tmp_path / "sim/map/fares.py").write_text(GAME["map/fares.py"].replace("+ 0", "+ 5"))
    assert revenue() == (65, COMPILING)


def test_another_install_of_the_same_code_compiles_nothing(revenue, tmp_path):
    assert revenue() == (30, COMPILING)
    for package in ("routes", "sim"):
        shutil.copytree(tmp_path / package, tmp_path / "copy" / package, copy_function=shutil.copy)
    elsewhere = "import sys; sys.path.insert(0, 'copy'); import sim; assert 'copy' in sim.__file__"
    assert revenue(elsewhere) == (30, "")


def test_code_from_before_an_edit_is_not_kept_for_the_edited_source(revenue):
    edit = """
import pathlib, sim.playing
pathlib.Path("sim/map/board.json").write_text('{"fare": 20}')
"""
    assert revenue(edit) == (30, COMPILING)
    assert revenue() == (60, COMPILING)


def test_a_damaged_kernel_is_compiled_again(revenue, tmp_path):
    assert revenue() == (30, COMPILING)
    for pattern, damage in (
        ("*.nbc", lambda data: b""),
        ("*.nbc", lambda data: data[:900] + bytes(400) + data[1300:]),
        ("*.nbi", lambda data: data[:-20]),
        ("checksums", lambda data: b"\xff"),
    ):
        (file,) = (tmp_path / "cache").rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert revenue() == (30, COMPILING)
    assert revenue() == (30, "")


def test_each_type_of_argument_is_kept_in_the_cache(revenue):
    both = "from sim.playing import revenue; assert revenue(0.5) == 5"
    assert revenue(both) == (30, COMPILING * 2)
    assert revenue(both) == (30, "")


def test_a_full_disk_gives_the_answer_and_names_the_folder(revenue):
    value, said = revenue("import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (2000, 2000))")
    assert value == 30
    assert "cache: compiled code cannot be kept here (File too large)" in said
    assert revenue() == (30, COMPILING)


def test_with_no_folder_to_write_in_it_still_answers(revenue, tmp_path):
    (tmp_path / "cache").write_text("a file")
    value, said = revenue("import tempfile; tempfile.tempdir = 'cache'")
    assert value == 30
    assert "cache: compiled code cannot be kept here (Not a directory)" in said


def test_without_the_compiler_it_answers_and_warns(revenue):
    value, said = revenue(NUMBA_DISABLE_JIT="1")
    assert value == 30
    assert "NUMBA_DISABLE_JIT is set" in said


def test_a_listener_hears_the_compile_in_place_of_the_terminal(revenue):
    listen = """
import sys
from routes.jit.notices import listening
from sim.playing import revenue
with listening(lambda *heard: print(heard, file=sys.stderr)):
    revenue(1)
"""
    assert revenue(listen) == (30, "('the fares', False)\n('the fares', True)\n")


def test_our_linking_works_with_this_numba():
    assert linking_works()


def test_numba_links_in_its_own_way_where_ours_fails(revenue):
    changed = """
from routes.jit import linking
linking._RuleLibrary._get_module_for_linking = lambda self: self.gone
"""
    assert revenue(changed) == (30, COMPILING)
