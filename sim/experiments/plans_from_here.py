"""Lines of opening play, fitted to a game in which the auction has begun or is over."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.experiments.plan_files import CONDITIONS, OBSTACLE, Steps, cases_of, optional_items
from sim.trials import Plan

# In fitted steps: the items that the seat has already won.
HELD = "held"


def fitted(plan: Plan, seat: int, fit: Callable[[Steps, int], Steps]) -> Plan:
    """The line and its rivals' lines, each as `fit` makes it for that seat (from 0)."""
    rivals = {key: fit(own, int(key) - 1) for key, own in plan.steps.get("rivals", {}).items()}
    return plan._replace(steps={**fit(plan.steps, seat), **({"rivals": rivals} if rivals else {})})


def after_sales(steps: Steps, sold: Mapping[str, bool]) -> dict[str, Any]:
    """Without the bids and conditions that are settled. `sold` tells whether the seat won each."""
    found = {**steps, HELD: [item for item, is_won in sold.items() if is_won]}
    bids, spared = steps.get("bids", {}), optional_items(steps)
    if "bids" in steps:
        found["bids"] = {item: limit for item, limit in bids.items() if item not in sold}
    if "cases" in steps:
        found["cases"] = [_unsettled(case, sold) for case in cases_of(steps) if _fits(case, sold)]
        if not found["cases"]:
            found[OBSTACLE] = "none of its cases can still come true"
    for item, limit in bids.items():
        if limit and item not in spared and not sold.get(item, True):
            found[OBSTACLE] = f"a rival has won the {item}"
    return found


def _fits(case: Steps, sold: Mapping[str, bool]) -> bool:
    has_won = all(sold.get(item, True) for item in case.get("if_won", ()))
    return has_won and not any(sold.get(item) for item in case.get("if_lost", ()))


def _unsettled(case: Steps, sold: Mapping[str, bool]) -> Steps:
    def still_open(items: Sequence[str]) -> list[str]:
        return [item for item in items if item not in sold]

    return {key: still_open(value) if key in CONDITIONS else value for key, value in case.items()}
