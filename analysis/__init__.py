"""Questions about games, and their answers as tables, pictures and pages."""

import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

__all__ = [
    "Study",
    "advise",
    "compare_openings",
    "estimate_odds",
    "measure_balance",
    "review_decisions",
    "simulate",
    "stats",
    "write_report",
]

if TYPE_CHECKING:
    from analysis.studies.balance.measuring import measure_balance
    from analysis.studies.decisions.reviewing import review_decisions
    from analysis.studies.moments.advice import advise
    from analysis.studies.moments.odds import estimate_odds
    from analysis.studies.openings.racing import compare_openings
    from analysis.studies.report import write_report
    from analysis.studies.simulate import simulate
    from analysis.studies.stats import stats
    from analysis.studies.study import Study
else:
    _HOMES = {
        "Study": "study",
        "advise": "moments.advice",
        "compare_openings": "openings.racing",
        "estimate_odds": "moments.odds",
        "measure_balance": "balance.measuring",
        "review_decisions": "decisions.reviewing",
        "simulate": "simulate",
        "stats": "stats",
        "write_report": "report",
    }

    def __getattr__(name: str) -> object:
        """Imported on first use, so that a command that needs none does not wait for pandas."""
        if name not in _HOMES:
            raise AttributeError(f"module 'analysis' has no attribute {name!r}")
        return getattr(importlib.import_module(f".studies.{_HOMES[name]}", __name__), name)


# `import trunkline` steps around a user's own sim.py; a plain `import analysis` cannot.
if "trunkline" not in sys.modules and (_found := importlib.util.find_spec("sim")):
    if _found.origin and Path(_found.origin).parent.parent != Path(__file__).parents[1]:
        raise ImportError(f"{_found.origin} is in the way; use `import trunkline` instead")
