"""Where compiled code is kept, and whether what lies there can be trusted."""

import contextlib
import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock
from numba.core.caching import UserProvidedCacheLocator

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from ((?:routes|sim)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_VERSIONS_KEPT = 12
_STARTED = time.time()


def usual_folder() -> Path:
    chosen = os.environ.get("TRUNKLINE_CACHE") or platformdirs.user_cache_dir("trunkline")
    return Path(os.path.expanduser(chosen))


def kernel_folder(function: Callable[..., Any]) -> Path:
    """A writable folder for this version of a kernel, of all that it imports and of their data.

    numba itself notices a change only in the kernel's own file. Compiled code freezes the values
    that a module reads from a JSON file, which therefore has to lie in that module's folder.
    Raises OSError if there is no such folder to be had.
    """
    code = sources(Path(str(sys.modules[function.__module__].__file__)))
    data = {file for path in code for file in path.parent.glob("*.json")}
    # Compiled code names the modules that it came from, and this package may go by another name.
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK} {__name__}".encode())
    for path in sorted(code | data):
        digest.update(path.read_bytes())
        if _STARTED < path.stat().st_mtime <= time.time():
            # This process may hold the code from before the edit, which no other must be given.
            digest.update(f"{_STARTED} {os.getpid()}".encode())
    version = Path(f"{function.__module__}.{function.__name__}", digest.hexdigest()[:16])
    try:
        return _writable(usual_folder() / version)
    except OSError:
        with contextlib.suppress(OSError):
            return _writable(_private_temporary_folder() / version)
        raise


class Locator(UserProvidedCacheLocator):
    """Has numba use a kernel's folder as it is. Its own locator adds the source's path and date,
    so that every install, and every reinstall, would compile the same code again."""

    @classmethod
    def get_suitable_cache_subpath(cls, _: str) -> str:
        return ""

    def get_source_stamp(self) -> None:
        return None


def sources(file: Path) -> set[Path]:
    """A module's file, and those of the project's modules that it imports, at any depth."""
    found: set[Path] = set()
    waiting = [file]
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            for package, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
                folder = _ROOT.joinpath(*package.split("."))
                waiting.append(folder.with_suffix(".py"))
                waiting += [folder / f"{name}.py" for name in re.findall(r"\w+", names)]
    return found


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[None]:
    """A kernel's folder for one process alone, emptied unless it is as the last one left it.

    numba runs whatever its files hold, so a damaged one would crash every later run. The lock
    also makes workers that start together wait for one compile, not each do their own.
    """
    record = folder / "checksums"
    with FileLock(folder / "lock"):
        before = _checksums(folder)
        if before != (record.read_bytes() if record.exists() else b""):
            for file in [*_compiled_files(folder), record]:
                file.unlink(missing_ok=True)
            before = b""
        yield
        if (after := _checksums(folder)) != before:
            record.write_bytes(after)
            _drop_old_versions(folder)


def _compiled_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.nb[ic]"))


def _checksums(folder: Path) -> bytes:
    return b"".join(
        b"%08x %s\n" % (zlib.crc32(file.read_bytes()), os.fsencode(file.relative_to(folder)))
        for file in _compiled_files(folder)
    )


def _writable(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def _private_temporary_folder() -> Path:
    """The cache holds code, so a shared temporary folder will do only if it is ours alone."""
    user = os.getuid() if hasattr(os, "getuid") else None
    folder = Path(tempfile.gettempdir()) / f"trunkline-cache-{user}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if user is not None and (status.st_uid != user or status.st_mode & 0o077):
        raise PermissionError(folder)
    return folder


def _drop_old_versions(current: Path) -> None:
    with contextlib.suppress(OSError):  # another process may be dropping the same ones
        ours = [
            path for path in current.parent.iterdir() if re.fullmatch("[0-9a-f]{16}", path.name)
        ]
        for old in sorted(ours, key=lambda path: path.stat().st_mtime)[:-_VERSIONS_KEPT]:
            if old != current:
                shutil.rmtree(old, ignore_errors=True)
