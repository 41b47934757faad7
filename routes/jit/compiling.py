"""One source, run two ways: `rule` for code that kernels call, `kernel` for the way in."""

import functools
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from filelock import FileLock
from numba.core import event
from numba.extending import overload

from routes.jit.linking import RuleCompiler
from routes.jit.records import Record

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code allocates nothing, so it can do without reference counts: it then compiles and
# runs faster.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from ((?:routes|sim)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_VERSIONS_KEPT = 4


def rule(function: Function) -> Function:
    """Leave a function as plain Python, and let compiled code call it too."""
    _register(function, function)
    return function


def kernel(label: str) -> Callable[[Function], Function]:
    """Run a function compiled when Python calls it. `label` names it while it compiles.

    Records go in as they are. A kernel is also a rule, and `kernel.__wrapped__` is its
    interpreted form.
    """

    def decorate(function: Function) -> Function:
        compiled: list[Any] = []
        entries: dict[tuple[type, ...], Callable[..., Any]] = {}

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            kinds = tuple(map(type, arguments))
            if entry := entries.get(kinds):
                # numba wants only a record's address, and numpy takes some 10 microseconds to
                # describe a nested one; the classes have settled the types already.
                return entry(*[getattr(argument, "octets", argument) for argument in arguments])
            flat = [getattr(argument, "raw", argument) for argument in arguments]
            if not compiled:
                compiled.append(_compile(function, label, flat))
            if all(kind in (int, bool, float) or issubclass(kind, Record) for kind in kinds):
                entries[kinds] = compiled[0].compile(tuple(map(numba.typeof, flat)))
            return compiled[0](*flat)

        _register(call, function)
        return cast(Function, call)

    return decorate


def _register(name: Callable[..., Any], source: Callable[..., Any]) -> None:
    options = {**_OPTIONS, "pipeline_class": RuleCompiler}
    overload(name, jit_options=options, strict=False)(lambda *args, **kwargs: source)


class _Notice(event.Listener):
    """Says why the user waits. Loading from the cache raises no compile event."""

    def __init__(self, label: str, folder: Path) -> None:
        self.label, self.folder, self.said = label, folder, False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print(f"Compiling {self.label}, once; later runs start at once.", file=sys.stderr)
            _drop_old_versions(self.folder)

    def on_end(self, _: object) -> None:
        pass


def _compile(function: Callable[..., Any], label: str, arguments: list[Any]) -> Callable[..., Any]:
    folder = _cache_folder(function.__module__)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual
    # The lock makes workers that start together wait for one compile, not each do their own.
    lock = FileLock(folder / f"{function.__name__}.lock")
    with lock, event.install_listener("numba:compile", _Notice(label, folder)):
        dispatcher.compile(tuple(numba.typeof(argument) for argument in arguments))
    return cast(Callable[..., Any], dispatcher)


def _cache_folder(module: str) -> Path:
    """A writable folder for this version of the module, of all that it imports and of their data.

    numba itself notices a change only in the kernel's own file. Compiled code freezes the values
    that a module reads from a JSON file, which therefore has to lie in that module's folder.
    """
    code = sources(module)
    data = {file for path in code for file in path.parent.glob("*.json")}
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(code | data):
        digest.update(path.read_bytes())
    version = Path(module) / digest.hexdigest()[:16]
    chosen = os.environ.get("TRUNKLINE_CACHE") or platformdirs.user_cache_dir("trunkline")
    for root in (lambda: Path(chosen), _private_temporary_folder):
        try:
            folder = root() / version
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
        except OSError:
            continue
    return Path(tempfile.mkdtemp(prefix="trunkline-"))


def _private_temporary_folder() -> Path:
    """The cache holds code, so a shared temporary folder will do only if it is ours alone."""
    user = os.getuid() if hasattr(os, "getuid") else None
    folder = Path(tempfile.gettempdir()) / f"trunkline-cache-{user}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if user is not None and (status.st_uid != user or status.st_mode & 0o077):
        raise PermissionError(folder)
    return folder


def sources(module: str) -> set[Path]:
    """The files of a module and of the project modules that it imports, at any depth."""
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        path = _ROOT.joinpath(*waiting.pop().split(".")).with_suffix(".py")
        if path not in found and path.is_file():
            found.add(path)
            for package, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
                waiting += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return found


def _drop_old_versions(current: Path) -> None:
    ours = [path for path in current.parent.iterdir() if re.fullmatch("[0-9a-f]{16}", path.name)]
    for old in sorted(ours, key=lambda path: path.stat().st_mtime)[:-_VERSIONS_KEPT]:
        if old != current:
            shutil.rmtree(old, ignore_errors=True)
