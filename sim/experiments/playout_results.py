"""What came of the playouts of one line."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sim.error_model import ErrorModel
from sim.trials import Tables

Values = NDArray[np.float64]
_DETAILS = ("events", "holdings", "prospects")


@dataclass(frozen=True)
class PlayoutResults:
    """One row a playout. Row n of any two that are compared had the same random numbers."""

    chances: Values  # by seat
    worths: Values  # likewise, at the end
    events: dict[str, Values] = field(default_factory=dict)  # for the player who was to act
    holdings: dict[str, Values] = field(default_factory=dict)
    prospects: dict[str, Values] = field(default_factory=dict)

    @classmethod
    def of(cls, tables: Tables, error_model: ErrorModel) -> Self:
        chances = error_model.chances(tables["games"], tables["players"])
        worths = np.asarray(tables["players"]["worth"], dtype=float).reshape(chances.shape)
        details = (
            {k: np.asarray(v, dtype=float) for k, v in tables.get(name, {}).items() if k != "game"}
            for name in _DETAILS
        )
        return cls(chances, worths, *details)

    def __len__(self) -> int:
        return len(self.chances)

    def __getitem__(self, rows: slice) -> Self:
        details = ({k: v[rows] for k, v in getattr(self, name).items()} for name in _DETAILS)
        return type(self)(self.chances[rows], self.worths[rows], *details)

    def __add__(self, later: Self) -> Self:
        details = (
            {k: np.append(v, getattr(later, name)[k]) for k, v in getattr(self, name).items()}
            for name in _DETAILS
        )
        chances = np.vstack([self.chances, later.chances])
        return type(self)(chances, np.vstack([self.worths, later.worths]), *details)

    def gains(self, other: Self, seat: int) -> Values:
        """The seat's chance here less that in `other`, in each playout that both had."""
        count = min(len(self), len(other))
        return np.asarray(self.chances[:count, seat] - other.chances[:count, seat])

    def lead(self, seat: int) -> Values:
        """The seat's final worth, less that of its average rival."""
        return np.asarray(self.worths[:, seat] - np.delete(self.worths, seat, axis=1).mean(axis=1))
