"""What each way to open is worth, from blocks in which one seat tried them all."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.studies.statistics import Estimate, mean, paired_share, share, weighted_sum
from sim.experiments.playouts import leads, soft_wins
from sim.experiments.result_folder import ResultFolder

BLOCK = ["stream", "seat", "bot"]
_COLUMNS = ["game", "stream", "seat", "holds", "choice", "par", "place"]


def seat_rows(results: ResultFolder, last: int | None = None) -> pd.DataFrame:
    """Each seat's result in each game, with its lead over its best rival."""
    rows = results.read("players", ["game", "seat", "bot", "worth", "win"], last)
    rows = rows.astype({"game": int, "seat": int, "worth": float, "win": float})
    lead, sizes = np.zeros(len(rows)), rows.groupby("game")["seat"].transform("size").to_numpy()
    for seats in set(sizes):  # a folder may hold several player counts
        worths = rows["worth"].to_numpy()[sizes == seats].reshape(-1, seats)
        lead[sizes == seats] = np.ravel([leads(worths, seat) for seat in range(seats)], "F")
    return rows.assign(lead=lead)


def scores(rows: pd.DataFrame) -> "pd.Series[float]":
    """To choose by: like wins, but less a matter of luck."""
    lead = rows["lead"].to_numpy()
    usual = float(np.sqrt(np.mean(lead**2))) if len(lead) else 0.0
    return pd.Series(soft_wins(lead, usual), rows.index)


def start_rows(results: ResultFolder, last: int | None = None) -> pd.DataFrame:
    """One row for each game in which a seat was told how to open, with that seat's result."""
    starts = results.read("starts", _COLUMNS, last).astype({"game": int, "seat": int})
    done = results.read("games", ["game", "carried_out"], last).astype({"game": int})
    rows = starts.merge(done, on="game").merge(seat_rows(results, last), on=["game", "seat"])
    return rows.assign(holds=rows["holds"].fillna("").astype(str))


def holding(rows: pd.DataFrame, item: str) -> "pd.Series[bool]":
    return rows["holds"].map(lambda holds: item in holds.split()).astype(bool)


def against_the_others(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The games that were carried out, each less the average of the others in its block.

    Whether an opening is still free is settled before the seat has done anything, so leaving out
    the games in which it was not favours none.
    """
    rows = rows[rows["carried_out"] == 1]
    rows = rows[rows.groupby(BLOCK)["game"].transform("size") > 1]
    blocks = rows.groupby(BLOCK)
    for column in columns:
        total, size = blocks[column].transform("sum"), blocks[column].transform("size")
        rows = rows.assign(**{column: rows[column] - (total - rows[column]) / (size - 1)})
    return rows


@dataclass(frozen=True)
class CorporationEdge:
    """A seat's result with this corporation first, less its result with one of the others."""

    id: str
    gaps: pd.DataFrame  # a row for each block in which it was started
    started: Estimate  # how often it could be
    with_item: Mapping[str, Estimate]  # the edge with that item, less the edge without it
    goes_with: list[str]  # those for which that is beyond chance

    @property
    def games(self) -> int:
        return len(self.gaps)

    @property
    def worth_edge(self) -> Estimate:
        return mean(self.gaps["worth"])

    def win_edge(self, comparisons: int = 1) -> Estimate:
        return paired_share(self.gaps["win"], comparisons)


def corporation_edges(
    results: ResultFolder, numbers: Collection[int] | None = None
) -> list[CorporationEdge]:
    """From these games, which must be of one setup. The best is first."""
    if "starts" not in results.tables:
        return []
    rows = start_rows(results)
    return edges_of(rows if numbers is None else rows[rows["game"].isin(numbers)])


def edges_of(rows: pd.DataFrame) -> list[CorporationEdge]:
    rows = rows[rows.groupby(BLOCK)["choice"].transform("nunique") > 1]  # not just its pars
    gaps, found = against_the_others(rows, ["win", "worth"]), []
    items = list(dict.fromkeys(" ".join(rows["holds"]).split()))
    pairs = len(items) * rows["choice"].nunique()
    for choice, tried in rows.groupby("choice", sort=False):
        own = gaps[gaps["choice"] == choice]
        started = share(tried["carried_out"].sum(), len(tried))
        with_item = {item: _gain_with(own, item) for item in items}
        clear = [item for item in items if _gain_with(own, item, pairs).sign > 0]
        found.append(CorporationEdge(str(choice), own, started, with_item, clear))
    return sorted(found, key=lambda edge: -edge.gaps["win"].mean() if edge.games else math.inf)


def _gain_with(gaps: pd.DataFrame, item: str, comparisons: int = 1) -> Estimate:
    held = holding(gaps, item)
    sides = [paired_share(gaps["win"][side], comparisons) for side in (held, ~held)]
    return weighted_sum(sides, (1, -1))
