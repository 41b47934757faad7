"""A line's games, and what a final on fresh seeds says of the lines that played it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from analysis.studies.findings import Shown, counted, percent
from analysis.studies.statistics import UNKNOWN, Estimate, amount, mean, paired_share, share
from sim.wording import series

FEWEST_FOR_TWINS = 40  # equal results in this many games make two lines the same line
FEWEST_TO_NAME = 20  # a line is not recommended on fewer games
OFTEN, SELDOM = 0.8, 0.25  # of a line's games, in which it was carried out
BASELINE = "the bot left to itself"
_CLOSE = 0.05  # lines that are known to lie this near each other are as good as each other


@dataclass(frozen=True)
class Line:
    name: str
    heats: pd.DataFrame  # by stream
    final: pd.DataFrame
    cell: tuple[str, str] | None = None
    does: Sequence[str] = ()
    obstacle: str | None = None
    played_as: "Line | None" = None  # a finalist, whose luck in the heats it shared

    @property
    def label(self) -> str:
        """Its name, and whatever it does that the name leaves out."""
        rest = [part for part in self.does if part.casefold() != self.name.casefold()]
        return f"{self.name} [{'; '.join(rest)}]" if rest else self.name

    @property
    def is_finalist(self) -> bool:
        return len(self.final) > 0

    @property
    def was_played(self) -> bool:
        return bool(self.heats["carried_out"].any() or self.final["carried_out"].any())

    @property
    def counted(self) -> pd.DataFrame:
        """The heats picked the finalists for their luck too, so for them only the final counts."""
        if self.played_as:
            return self.played_as.final
        return self.final if self.is_finalist else self.heats

    def twin(self, others: Sequence["Line"]) -> str | None:
        """A line that ran longer, and gave the same result in every heat game that both played."""
        for other in [] if self.is_finalist else others:
            if other.is_finalist or len(other.heats) > len(self.heats):
                gaps = (self.heats["lead"] - other.heats["lead"]).dropna()
                if len(gaps) >= FEWEST_FOR_TWINS and not gaps.any():
                    return other.name
        return None

    def rate(self, column: str = "win") -> Estimate:
        return share(self.counted[column].sum(), len(self.counted))

    def behind(self, other: "Line", comparisons: int = 1) -> tuple[Estimate, Estimate]:
        """Wins and worth less those of the other line, on the streams that both played."""
        if self is other:
            return Estimate(0.0, 0.0, 0.0), Estimate(0.0, 0.0, 0.0)
        theirs = other.final if self.is_finalist or self.played_as else other.heats
        gaps = (self.counted[["win", "worth"]] - theirs[["win", "worth"]]).dropna()
        return paired_share(gaps["win"], comparisons), mean(gaps["worth"])

    def described(self, best: "Line", baseline: "Line | None") -> dict[str, Any]:
        done = self.counted[self.counted["carried_out"] == 1]
        causes = self.counted["cause"].dropna()
        return {
            "name": self.name,
            "does": self.does,
            "win_rate": self.rate(),
            "worth": amount(self.counted["worth"]),
            "carried_out": self.rate("carried_out"),
            "win_rate_carried_out": share(done["win"].sum(), len(done)),
            "usual_failure": causes.mode().iloc[0] if len(causes) else None,
            "obstacle": self.obstacle,
            "win_difference": self.behind(best)[0],
            "worth_difference": self.behind(best)[1],
            "win_over_baseline": self.behind(baseline)[0] if baseline else UNKNOWN,
            "games": len(self.counted),
            "games_played": len(self.heats) + len(self.final),
            "finalist": self.is_finalist,
        }


@dataclass(frozen=True)
class Final:
    """`lines` are in the order that earlier games gave them.

    The first stays the best unless another clearly beats it here. To take whichever came out on
    top would be to report its good luck.
    """

    lines: Sequence[Line]
    baseline: Line | None

    def _sign(self, line: Line, other: Line) -> int:
        return line.behind(other, max(len(self.lines) - 1, 1))[0].sign

    @cached_property
    def best(self) -> Line:
        better = [line for line in self.lines if self._sign(line, self.lines[0]) > 0]
        return max(better, key=lambda line: line.final["win"].mean(), default=self.lines[0])

    @property
    def ranked(self) -> list[Line]:
        return sorted(self.lines, key=lambda line: line is not self.best)

    @cached_property
    def worse(self) -> list[Line]:
        return [line for line in self.lines if self._sign(line, self.best) < 0]

    @cached_property
    def as_good(self) -> list[Line]:
        """Those that these games cannot tell from the best."""
        known = {line.name for line in (self.best, *self.worse)}
        return [line for line in self.lines if line.name not in known]

    @property
    def doubt(self) -> float:
        """How far from the best one of those may yet be."""
        gaps = (line.behind(self.best)[0] for line in self.as_good)
        return max((abs(bound or 0) for gap in gaps for bound in gap), default=0.0)

    def comparisons(self) -> Iterator[str]:
        """How the best stands against the others."""
        if level := self.as_good:
            names = series(f"“{line.name}”" for line in level)
            yield f"{names} {'is' if len(level) == 1 else 'are'} {as_good(self.doubt)}"
        if self.worse:
            names = series(f"“{line.name}”" for line in self.worse)
            yield f"{names} {'does' if len(self.worse) == 1 else 'do'} worse."

    @property
    def against_bot(self) -> int:
        return self.best.behind(self.baseline)[0].sign if self.baseline else 0

    def against_baseline(self) -> Iterator[str]:
        if self.baseline:
            verdict = {1: "does better", -1: "does worse", 0: "is not shown to do better"}
            usual = Shown(self.baseline.rate(), percent)
            yield f"Left to itself, the bot wins {usual}, so the line {verdict[self.against_bot]}."


def as_good(doubt: float) -> str:
    points = counted(math.ceil(100 * doubt), "point")
    if doubt <= _CLOSE:
        return f"as good, to within {points} in the chance to win."
    return f"as good as far as these games can tell, though a gap of {points} is still possible."
