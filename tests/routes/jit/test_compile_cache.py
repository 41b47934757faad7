import os
import shutil
import subprocess
import sys
from pathlib import Path

import routes
from routes.jit.compiling import kernel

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


def test_a_kernel_is_compiled_again_only_when_a_source_or_its_data_changes(tmp_path):
    shutil.copytree(Path(routes.__file__).parent, tmp_path / "routes")
    for name, text in GAME.items():
        (tmp_path / "sim" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "sim" / name).write_text(text)
    # Python's own cache misses an edit that keeps a file's size within the same second.
    command = [sys.executable, "-Bc", "from sim.playing import revenue; print(revenue(3))"]
    environment = os.environ | {"TRUNKLINE_CACHE": "cache", "PYTHONPATH": str(tmp_path)}

    def revenue_and_whether_compiled():
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        return int(done.stdout), "Compiling the fares" in done.stderr

    assert revenue_and_whether_compiled() == (30, True)
    assert revenue_and_whether_compiled() == (30, False)
    (tmp_path / "sim/map/board.json").write_text('{"fare": 20}')
    assert revenue_and_whether_compiled() == (60, True)
    (tmp_path / "sim/map/fares.py").write_text(GAME["map/fares.py"].replace("+ 0", "+ 5"))
    assert revenue_and_whether_compiled() == (65, True)
