"""The manual's examples run, and its links lead somewhere.

`sh` and `python` blocks run in order from a copy of the checkout's examples. Set-up commands and
long runs stand in `text` or `bash` blocks.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


@pytest.fixture
def run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    start = f"{shlex.quote(sys.executable)} -c 'import cli; cli.main()'"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}

    def block(language, code):
        script = f'set -eo pipefail\ntrunkline() {{ {start} "$@"; }}\n{code}'
        command = ["bash", "-c", script] if language == "sh" else [sys.executable, "-c", code]
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=900
        )
        assert result.returncode == 0, f"{code}\n{result.stderr}"
        assert "Traceback" not in result.stderr

    return block


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, run):
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        run(language, code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_files_named_in_help_exist():
    named = {
        name
        for command in main.commands.values()
        for name in re.findall(r"examples/\S+", command.help)
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_example_notebook_runs(run, tmp_path):
    run("python", (ROOT / "examples" / "notebook.py").read_text("utf-8"))
    assert "A richer PRR" in (tmp_path / "balance.html").read_text("utf-8")
