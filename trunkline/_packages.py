"""Loading Trunkline's own packages where a user's file has taken one's name.

`analysis`, `sim`, `routes` and `cli` are common names, and Python finds a file beside the user's
script first. The name then stays the user's: ours is loaded as `trunkline._sim`, say, and our
modules get an `__import__` of their own that looks there. Without a clash none of this happens.
"""

import builtins
import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_NAMES = ("analysis", "sim", "routes", "cli")
_PREFIX = "trunkline._"
_ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

_taken: set[str] = set()


def load(name: str) -> ModuleType:
    """One of our modules, by its usual name."""
    avoid_clashes()  # again, since the user may have added to `sys.path`
    return importlib.import_module(_PREFIX * (name.partition(".")[0] in _taken) + name)


def avoid_clashes() -> None:
    _taken.update(name for name in _NAMES if not _is_ours(name))
    if _taken and _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def _is_ours(name: str) -> bool:
    if name in sys.modules:
        file = getattr(sys.modules[name], "__file__", None)
    else:
        file = getattr(importlib.util.find_spec(name), "origin", None)
    ours = (os.path.join(_ROOT, name, "__init__.py"), os.path.join(_ROOT, f"{name}.py"))
    return bool(file) and os.path.realpath(str(file)) in map(os.path.realpath, ours)


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    package = name.partition(".")[0]
    if level or package not in _taken:
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(_PREFIX + name, globals, locals, fromlist)
    return module if fromlist else sys.modules[_PREFIX + package]


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        super().exec_module(module)


class _Finder:
    """Finds every module of ours, since any of them may import a package that was renamed."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, _: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        usual = name.removeprefix(_PREFIX)
        package = usual.partition(".")[0]
        if package not in _NAMES or (package in _taken) != (name != usual):
            return None
        found = PathFinder.find_spec(usual, [_ROOT] if usual == package else path)
        if found is None or found.origin is None:
            return None
        loader = _Loader(name, found.origin)
        return importlib.util.spec_from_file_location(name, found.origin, loader=loader)
