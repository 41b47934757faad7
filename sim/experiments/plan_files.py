"""The outside of a plan file, which is the same for every game."""

from collections.abc import Callable

from sim.errors import InputError, quoted
from sim.experiments.trials import Plan
from sim.files.documents import Document
from sim.files.fields import Faults, listed

MAX_PLANS = 100
_SYNONYMS = {"lines": "plans", "plan": "plans", "openings": "plans", "title": "game"}


def read_plan_file(
    document: Document, keys: tuple[str, ...], read_plan: Callable[[object, str, Faults], Plan]
) -> list[Plan]:
    """`read_plan` takes one entry, with these keys, and its place; it adds to the faults."""
    faults = Faults(document)
    top = faults.table("", document.content, ("game", "format_version", "plans"), _SYNONYMS)
    plans: list[Plan] = []
    with faults.at("plans"):
        entries = listed(top.get("plans", []), MAX_PLANS)
        if not entries:
            raise InputError(f"missing; give each line as [[plans]] with {', '.join(keys)}")
        for number, entry in enumerate(entries, 1):
            plan = read_plan(entry, f"plan {number}", faults)
            if any(plan.name == other.name for other in plans):
                faults.add(f"plan {number}.name", f"two plans are called {quoted(plan.name)}")
            plans.append(plan)
    faults.check()
    return plans
