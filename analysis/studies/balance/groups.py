"""A balance experiment's rows, measured for each group: one setup and one table of bots."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.studies.balance.edges import Curve, DealtGames, FairPrice, fit_curve
from analysis.studies.statistics import UNKNOWN, Estimate, mean, share
from sim.experiments.result_folder import ResultFolder
from sim.trials import Item

_COLUMNS = ["game", "arm", "block", "dealt", "operating_rounds"]


@dataclass(frozen=True)
class Measured:
    """The curves are None until there are games enough to fit them."""

    item: Item
    wins: Curve | None
    worths: Curve | None
    paid: Estimate  # at auction
    buyer_wins: Estimate  # the win rate of whoever got it there
    sources: dict[str, Estimate]

    def win_edge(self, comparisons: int = 1) -> Estimate:
        return self.wins.at_face.estimate(comparisons).within(-1, 1) if self.wins else UNKNOWN

    def worth_edge(self) -> Estimate:
        return self.worths.at_face.estimate() if self.worths else UNKNOWN

    def fair_price(self, by_worth: bool = False) -> FairPrice:
        curve = self.worths if by_worth else self.wins
        return curve.fair_price() if curve else FairPrice(UNKNOWN, 0, False)


class Seat(NamedTuple):
    seat: int
    wins: float
    games: int
    even: float
    worth_edge: Estimate

    def win_edge(self, comparisons: int = 1) -> Estimate:
        return share(self.wins, self.games, comparisons).scaled(1, -self.even)


@dataclass(frozen=True)
class Group:
    players: int
    bots: list[str]
    variant: dict[str, Any]
    role: str | None  # "variant" or "standard", where they are compared
    dealt: int
    auctioned: int
    items: list[Measured]
    seats: list[Seat]
    length: Estimate  # in operating rounds


def measure_groups(results: ResultFolder, last: int | None = None) -> list[Group]:
    games = results.read("games", _COLUMNS, last).set_index("game")
    players = results.read("players", ["game", "seat", "worth", "win"], last)
    items = results.read("items", None, last)
    items = items.merge(players[["game", "seat", "win"]], "left", on=["game", "seat"])
    groups = []
    for index, arm in enumerate(results.manifest["arms"]):
        own = games[games["arm"] == index]
        seats, dealt = players[players["game"].isin(own.index)], own["dealt"].to_numpy() == 1
        wins, worths = (
            seats[column].to_numpy(dtype=float).reshape(len(own), arm["players"])
            for column in ("win", "worth")
        )
        listed = [Item(**item) for item in arm["items"]]
        rows = items[items["game"].isin(own.index)].join(own, on="game")
        groups.append(
            Group(
                arm["players"],
                arm["bots"],
                arm["variant"],
                arm["role"],
                int(dealt.sum()),
                int((~dealt).sum()),
                _measure_items(
                    listed, arm["cash"], rows, own["block"][dealt], wins[dealt], worths[dealt]
                ),
                _measure_seats(wins[~dealt], worths[~dealt]),
                mean(own["operating_rounds"][~dealt]),
            )
        )
    return groups


def _measure_items(
    items: list[Item], cash: int, rows: pd.DataFrame, blocks: pd.Series, wins: Any, worths: Any
) -> list[Measured]:
    dealt = [rows[(rows["item"] == item.id) & (rows["dealt"] == 1)] for item in items]
    owners = np.column_stack([part["seat"].to_numpy(dtype=int) - 1 for part in dealt])
    prices = np.column_stack([part["price"].to_numpy(dtype=int) for part in dealt])
    sold = rows[(rows["dealt"] == 0) & (rows["seat"] > 0)]
    sources = [column for column in rows.columns if column.startswith("from_")]
    measured = []
    for index, (item, part) in enumerate(zip(items, dealt, strict=True)):
        win_curve, worth_curve = (
            fit_curve(DealtGames(blocks.to_numpy(), owners, prices, results), items, cash, index)
            for results in (wins, worths)
        )
        by_block = part.groupby("block")[sources].mean()
        value = {source.removeprefix("from_"): mean(by_block[source]) for source in sources}
        bought = sold[sold["item"] == item.id]
        paid, won = mean(bought["price"]), share(bought["win"].sum(), len(bought))
        measured.append(Measured(item, win_curve, worth_curve, paid, won, value))
    return measured


def _measure_seats(wins: Any, worths: Any) -> list[Seat]:
    """From games with the real auction, since its order of turns is part of a seat's edge."""
    games, seats = wins.shape
    leads = worths - worths.mean(axis=1, keepdims=True)
    return [
        Seat(seat + 1, float(wins[:, seat].sum()), games, 1 / seats, mean(leads[:, seat]))
        for seat in range(seats)
    ]
