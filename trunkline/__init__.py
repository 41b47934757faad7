"""Best runs, balance and openings for the railway games 1870 and Chicago Express.

This is the whole Python API. Each name is imported on first use, so that nobody waits for a
library that they do not need.
"""

from typing import TYPE_CHECKING

from trunkline import _packages

__all__ = [
    "Action",
    "Game",
    "IllegalAction",
    "InputError",
    "InputWarning",
    "Route",
    "Run",
    "Study",
    "advise",
    "ask_expert",
    "best_run",
    "compare_openings",
    "estimate_odds",
    "load_game",
    "load_position",
    "measure_balance",
    "new_game",
    "review_decisions",
    "simulate",
    "stats",
    "write_report",
]

if TYPE_CHECKING:
    # From the modules, not the packages: a checker would take a user's own sim.py for `sim`.
    from analysis.studies.balance.measuring import measure_balance
    from analysis.studies.decisions.reviewing import review_decisions
    from analysis.studies.moments.advice import advise
    from analysis.studies.moments.odds import estimate_odds
    from analysis.studies.openings.racing import compare_openings
    from analysis.studies.report import write_report
    from analysis.studies.simulate import simulate
    from analysis.studies.stats import stats
    from analysis.studies.study import Study
    from routes.graphs import Route, Run, best_run
    from sim.errors import IllegalAction, InputError, InputWarning
    from sim.experiments.opinions import ask_expert
    from sim.game import Action, Game
    from sim.game1870.files.loading import load_position
    from sim.loading import load_game, new_game
else:  # hidden from checkers, which would otherwise accept any misspelt name

    def __getattr__(name: str) -> object:
        for home in ("analysis", "sim", "routes") if name in __all__ else ():
            package = _packages.load(home)
            if name in package.__all__:
                globals()[name] = found = getattr(package, name)
                return found
        raise AttributeError(f"module 'trunkline' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


_packages.avoid_clashes()
