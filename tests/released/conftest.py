import shutil

import pytest

from tests.released.using import FILES


@pytest.fixture(autouse=True)
def among_released_files(tmp_path, monkeypatch):
    """Work in a copy, since commands write into the files and folders that they are given."""
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "files"))
