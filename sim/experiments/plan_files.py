"""The outside of a plan file, which is the same for every game: lines, their cases, and rivals."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from sim.errors import InputError, quoted
from sim.files.documents import Document
from sim.files.fields import Faults, listed, text, whole_number
from sim.trials import Plan, Tables, Trial

MAX_PLANS = 100
CONDITIONS = ("if_won", "if_lost")
START = "start"  # in the steps of a `Start`: its row in the table `starts`
OBSTACLE = "obstacle"  # in any steps: why the game in hand rules them out
_SYNONYMS = {"lines": "plans", "plan": "plans", "openings": "plans", "title": "game"}
_SYNONYMS |= {"rival": "rivals"}

Steps = Mapping[str, Any]


def cases_of(steps: Steps) -> Sequence[Steps]:
    """A line without cases is its own only one."""
    return list(steps.get("cases", [steps]))


def steps_by_seat(plan: Plan, seat: int, players: int) -> dict[int, Steps]:
    """The lines of all the seats, from 0, that have one."""
    if not 0 <= seat < players:
        raise InputError(f"a plan needs a seat from 1 to {players}")
    rivals = {int(key) - 1: steps for key, steps in plan.steps.get("rivals", {}).items()}
    return rivals | {seat: plan.steps}


def with_failures(tables: Tables, trials: Sequence[Trial], causes: Sequence[str | None]) -> Tables:
    """`causes` tells for each trial why its plan was not carried out, or None."""
    if not any(trial.plan for trial in trials):
        return tables
    causes = [
        (trial.plan and trial.plan.steps.get(OBSTACLE)) or cause
        for trial, cause in zip(trials, causes, strict=True)
    ]
    tables["games"]["carried_out"] = np.array([int(cause is None) for cause in causes])
    starts = [
        {"game": trial.number, "stream": trial.stream, "seat": trial.plan_seat + 1, **row}
        for trial in trials
        if trial.plan and (row := trial.plan.steps.get(START))
    ]
    if starts:
        tables["starts"] = {key: [row[key] for row in starts] for key in starts[0]}
    numbers = [trial.number for trial, cause in zip(trials, causes, strict=True) if cause]
    return tables | {"failures": {"game": numbers, "cause": list(filter(None, causes))}}


def optional_items(steps: Steps) -> set[str]:
    """Those that a line has an answer to losing."""
    return {item for case in cases_of(steps) for key in CONDITIONS for item in case.get(key, ())}


def cases_in_words(steps: Steps, in_words: Callable[[Steps], Iterable[str]]) -> list[str]:
    if "cases" not in steps:
        return list(in_words(steps))
    found: list[str] = []
    for case in cases_of(steps):
        parts = [f"wins the {item}" for item in case.get("if_won", ())]
        parts += [f"does not win the {item}" for item in case.get("if_lost", ())]
        when = f"if it {' and '.join(parts)}" if parts else "otherwise" if found else "if it can"
        found.append(f"{when}, {', '.join(in_words(case)) or 'as the bot likes'}")
    return found


class PlanReader(ABC):
    """A title supplies the reading of its bids, and of what one case does after the auction."""

    case_keys: ClassVar[tuple[str, ...]]
    synonyms: ClassVar[Mapping[str, str]] = {}
    most_cases: ClassVar[int]

    def __init__(self, document: Document, players: int) -> None:
        self.document, self.players, self.faults = document, players, Faults(document)

    @abstractmethod
    def item(self, word: object) -> str:
        """The plain name of something that the opening auction sells."""

    @abstractmethod
    def limit(self, item: str, amount: object) -> int | None:
        """The most to bid for it; None to leave it out."""

    @abstractmethod
    def case(self, table: Mapping[str, Any], place: str) -> dict[str, Any]: ...

    def completed(self, steps: dict[str, Any]) -> dict[str, Any]:
        """With whatever a line implies."""
        return steps

    def read(self) -> list[Plan]:
        faults, plans = self.faults, list[Plan]()
        keys = ("game", "format_version", "plans", "rivals")
        top = faults.table("", self.document.content, keys, _SYNONYMS)
        with faults.at("plans"):
            if not (entries := listed(top.get("plans", []), MAX_PLANS)):
                example = ", ".join(("name", "bids", *self.case_keys))
                raise InputError(f"missing; give each line as [[plans]] with {example}")
            for number, entry in enumerate(entries, 1):
                name = place = f"plan {number}"
                table = self._table(entry, place, "name")
                with faults.at(f"{place}.name"):
                    name = text(table.get("name", place))[:80] or place
                if any(name == other.name for other in plans):
                    faults.add(f"{place}.name", f"two plans are called {quoted(name)}")
                plans.append(Plan(name, self._line(table, place)))
        rivals = self._rivals(top.get("rivals", []))
        faults.check()
        return [
            Plan(plan.name, {**plan.steps, "rivals": rivals}) if rivals else plan for plan in plans
        ]

    def _table(self, entry: object, place: str, *others: str) -> dict[str, Any]:
        keys = (*others, "bids", *self.case_keys, "cases")
        return self.faults.table(place, entry, keys, {"case": "cases", **self.synonyms})

    def _rivals(self, entries: object) -> dict[str, Steps]:
        rivals: dict[str, Steps] = {}
        with self.faults.at("rivals"):
            for number, entry in enumerate(listed(entries, self.players - 1), 1):
                table = self._table(entry, place := f"rival {number}", "seat", "name")
                steps = self._line(table, place)
                with self.faults.at(f"{place}.seat"):
                    if "seat" not in table:
                        raise InputError("missing; say which seat follows this line, from 1")
                    if (seat := str(whole_number(table["seat"], 1, self.players))) in rivals:
                        raise InputError(f"seat {seat} already has a line")
                    rivals[seat] = steps
        return rivals

    def _line(self, table: Mapping[str, Any], place: str) -> dict[str, Any]:
        steps: dict[str, Any] = {}
        if "bids" in table:
            steps["bids"] = self._bids(table["bids"], f"{place}.bids")
        if "cases" not in table:
            return self.completed(steps | self.case(table, place))
        for key in sorted(table.keys() & set(self.case_keys)):
            self.faults.add(f"{place}.{key}", "a line with cases gives this in each case")
        with self.faults.at(f"{place}.cases"):
            if not (entries := listed(table["cases"], self.most_cases)):
                raise InputError("give at least one, or leave this key out")
            steps["cases"] = [
                self._conditional(entry, f"{place}, case {number}")
                for number, entry in enumerate(entries, 1)
            ]
        return self.completed(steps)

    def _conditional(self, entry: object, place: str) -> dict[str, Any]:
        table = self.faults.table(place, entry, (*CONDITIONS, *self.case_keys), self.synonyms)
        case = self.case(table, place)
        for key in CONDITIONS:
            with self.faults.at(f"{place}.{key}"):
                if key in table:
                    case[key] = [self.item(word) for word in listed(table[key])]
        if both := sorted(set(case.get("if_won", ())) & set(case.get("if_lost", ()))):
            self.faults.add(place, f"the {both[0]} cannot be both won and lost")
        return case

    def _bids(self, value: object, place: str) -> dict[str, int]:
        bids = {}
        if not isinstance(value, dict):
            self.faults.add(place, f"expected a table of names and limits, not {quoted(value)}")
            return {}
        for word, amount in value.items():
            with self.faults.at(f"{place}.{word}"):
                item = self.item(word)
                if (limit := self.limit(item, amount)) is not None:
                    bids[item] = limit
        return bids
