"""Modules that a released manual offered under another path. Importing that path still works."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# The old path: where the module is now, and the present names of what was renamed in it.
OLD_PATHS: dict[str, tuple[str, dict[str, str]]] = {
    "sim.fields": ("sim.files.fields", {}),
    "sim.game1870.runs": (
        "sim.game1870.map.best_run",
        {"Route": "PricedRoute", "Run": "PricedRun"},
    ),
    "sim.game1870.played": (
        "sim.game1870.map.chosen_routes",
        {},
    ),
    "sim.game1870.network": ("sim.game1870.map.track_graph", {}),
    "sim.chicago_express.names": ("sim.chicago_express.components", {}),
    "sim.chicago_express.routing": ("sim.chicago_express.map.routing", {"Route": "TrackPlan"}),
}


class _OldPaths:
    """Python asks this finder last, so it costs other imports nothing."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, cls) if name in OLD_PATHS else None  # type: ignore[arg-type]

    @staticmethod
    def create_module(_: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        path, renamed = OLD_PATHS[module.__name__]
        present = vars(importlib.import_module(path))
        vars(module).update({name: each for name, each in present.items() if name[0] != "_"})
        vars(module).update({old: present[new] for old, new in renamed.items()})


def install() -> None:
    sys.meta_path.append(_OldPaths)
