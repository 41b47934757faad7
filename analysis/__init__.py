"""Questions about games, and their answers as tables, pictures and pages."""

import importlib
from typing import Any

# Imported on first use, so that a command that needs none of them does not wait for pandas.
_HOMES = {
    "Study": "study",
    "simulate": "simulation",
    "measure_balance": "balance",
    "compare_openings": "openings",
    "estimate_odds": "odds",
    "advise": "advice",
    "write_report": "report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(importlib.import_module(f"analysis.{_HOMES[name]}"), name)
