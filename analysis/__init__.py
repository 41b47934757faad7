"""Questions about games, and their answers as tables, pictures and pages."""

import importlib
from typing import Any

# Imported on first use, so that a command that needs none of them does not wait for pandas.
_HOMES = {
    "Study": "studies.study",
    "simulate": "studies.simulate",
    "measure_balance": "studies.balance.measuring",
    "compare_openings": "studies.openings.racing",
    "estimate_odds": "studies.odds",
    "advise": "studies.advice",
    "write_report": "studies.report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
