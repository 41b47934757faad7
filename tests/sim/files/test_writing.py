"""Replacing a file: held by another program, changed meanwhile, or in a place that is no good."""

import errno
import os
import time

import pytest

from sim.errors import InputError
from sim.files import writing
from sim.files.writing import FileInUse, write_file


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.toml").write_text("old")
    return tmp_path / "game.toml"


def hold_open(monkeypatch, tries):
    """Refuse so many replacements, as Windows does while another program has the file open."""
    replace, refusals = os.replace, iter(range(tries))

    def refusing(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(time, "sleep", lambda _: None)


def test_a_file_held_for_a_moment_is_replaced(path, monkeypatch):
    hold_open(monkeypatch, 3)
    write_file(path, "new")
    assert path.read_text() == "new"


def test_a_file_that_stays_held_is_explained_and_kept(path, monkeypatch):
    hold_open(monkeypatch, 1000)
    with pytest.raises(FileInUse, match=r"game\.toml: .* another program has it open; close it"):
        write_file(path, "new")
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_a_full_disk_is_a_sentence_with_the_path(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"game\.toml: cannot be written: no space left on device"):
        write_file(path, "new")
    assert path.read_text() == "old"


def test_a_file_that_changed_since_it_was_read_is_kept(path):
    write_file(path, "first", replacing=b"old")
    with pytest.raises(InputError, match="changed by another command"):
        write_file(path, "second", replacing=b"old")
    assert (path.read_text(), list(path.parent.iterdir())) == ("first", [path])


def test_the_lock_of_a_killed_command_is_taken_over(path, monkeypatch):
    monkeypatch.setattr(writing, "_LOCK_SECONDS", 0.05)
    path.with_name(".game.toml.lock").touch()
    write_file(path, "new", replacing=b"old")
    assert (path.read_text(), list(path.parent.iterdir())) == ("new", [path])
