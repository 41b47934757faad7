"""A balance experiment's rows, measured for each group: one setup, with one style or with all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.studies.balance.bids import fit_bids, guess_bids
from analysis.studies.balance.edges import Curve, DealtGames, FairPrice, Floats, fit_curve
from analysis.studies.balance.pairs import Pair, measure_pairs
from analysis.studies.openings.edges import CorporationEdge, corporation_edges
from analysis.studies.statistics import UNKNOWN, Estimate, amount, mean, share
from sim.experiments.dealt_starts import STARTED
from sim.experiments.result_folder import ResultFolder
from sim.trials import Item

MARGIN = 0.02  # a win edge known to be smaller than this counts as fair


def is_fair(edge: Estimate) -> bool:
    return abs(edge.value or 0) + edge.reach <= MARGIN


class Curves(NamedTuple):
    """None until there are games enough to fit them."""

    wins: Curve | None
    worths: Curve | None


@dataclass(frozen=True)
class Measured:
    item: Item
    at_face: Curves  # with every item at its face value
    by_price: Curves  # with the others at their fair bids
    paid: Estimate  # at auction
    buyer_wins: float  # the wins of whoever got it there
    sales: int
    sources: dict[str, Estimate]
    power_used: Estimate | None  # the part of the dealt games in which its power paid

    def win_edge(self, comparisons: int = 1) -> Estimate:
        return edge_of(self.at_face.wins, comparisons).within(-1, 1)

    def worth_edge(self) -> Estimate:
        return edge_of(self.at_face.worths)

    def fair_price(self, by_worth: bool = False) -> FairPrice:
        curve = self.by_price[by_worth]
        return curve.fair_price() if curve else FairPrice(UNKNOWN)

    def buyer_win_rate(self, comparisons: int = 1) -> Estimate:
        return share(self.buyer_wins, self.sales, comparisons)


def edge_of(curve: Curve | None, comparisons: int = 1) -> Estimate:
    return curve.at_origin.estimate(comparisons) if curve else UNKNOWN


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
    arms: Sequence[int]
    players: int
    bots: list[str]  # of its first arm
    variant: dict[str, Any]
    role: str | None  # "variant" or "standard", where they are compared
    cash: int
    step: int  # between two bids
    dealt: int
    at_face: int  # of the dealt games
    auctioned: int
    started: int  # the games in which a seat was told which corporation to start
    items: list[Measured]
    pairs: list[Pair]
    seats: list[Seat]
    corporations: dict[str, CorporationEdge | None]  # the best first
    length: Estimate  # in operating rounds

    @property
    def clear_pairs(self) -> list[Pair]:
        """The one that gains most first."""
        clear = (pair for pair in self.pairs if pair.is_clear)
        return sorted(clear, key=lambda pair: -(pair.extra_edge.value or 0))


class Rows:
    """The tables of a folder, up to game number `last`."""

    def __init__(self, results: ResultFolder, last: int | None = None) -> None:
        self.folder = results
        self.games = results.read("games", None, last).set_index("game")
        self._players = results.read("players", ["game", "seat", "worth", "win"], last)
        self._items = results.read("items", None, last)

    def results(self, games: pd.DataFrame, seats: int, column: str) -> Floats:
        rows = self._players[self._players["game"].isin(games.index)]
        return np.asarray(rows[column], dtype=float).reshape(len(games), seats)

    def items(self, games: pd.DataFrame, item: Item) -> pd.DataFrame:
        return self._items[self._items["game"].isin(games.index) & (self._items["item"] == item.id)]

    def deals(
        self, games: pd.DataFrame, items: Sequence[Item], seats: int, column: str = "win"
    ) -> DealtGames:
        held = [self.items(games, item) for item in items]
        owners, prices = (
            np.column_stack([rows[key].to_numpy(int) for rows in held]) for key in ("seat", "price")
        )
        blocks = games["block"].to_numpy(int)
        return DealtGames(blocks, owners - 1, prices, self.results(games, seats, column))


def pools(arms: Sequence[Mapping[str, Any]]) -> list[list[int]]:
    """The arms that differ only in their bots."""
    setups = [[arm[key] for key in ("players", "variant", "options", "role")] for arm in arms]
    alike = [[n for n, other in enumerate(setups) if other == setup] for setup in setups]
    return [pool for index, pool in enumerate(alike) if pool[0] == index]


class Measuring:
    """The games of some arms, which share a setup."""

    def __init__(self, rows: Rows, arms: Sequence[int]) -> None:
        manifest = rows.folder.manifest
        self.arms, self.arm, self.rows = arms, manifest["arms"][arms[0]], rows
        self.items = [Item(**item) for item in self.arm["items"]]
        self.cash, self.step = self.arm["cash"], manifest.get("step", 1)
        own = rows.games[rows.games["arm"].isin(arms)]
        self.auctioned, self.dealt, self.started = (
            own[own["dealt"] == kind] for kind in (0, 1, STARTED)
        )
        # Release 1.1.0 dealt at random prices, so one curve gives both the edge and the bid.
        self.is_random = "at_face" not in own
        self.at_face = self.dealt if self.is_random else self.dealt[self.dealt["at_face"] == 1]

    def _deals(self, games: pd.DataFrame, column: str = "win") -> DealtGames:
        return self.rows.deals(games, self.items, self.arm["players"], column)

    def guess(self) -> tuple[int, ...]:
        return guess_bids(self._deals(self.dealt), self.items, self.cash, self.step)

    def face_curves(self, column: str = "win") -> list[Curve | None]:
        deals = self._deals(self.at_face, column)
        return [fit_curve(deals, self.items, self.cash, n) for n in range(len(self.items))]

    def group(self, guess: Sequence[int]) -> Group:
        by_price = at_face = [self.face_curves(column) for column in ("win", "worth")]
        if not self.is_random:
            by_price = [
                fit_bids(self._deals(self.dealt, column), self.items, self.cash, self.step, guess)
                for column in ("win", "worth")
            ]
        wins, worths = (
            self.rows.results(self.auctioned, self.arm["players"], column)
            for column in ("win", "worth")
        )
        near_bids = self._deals(self.dealt.drop(self.at_face.index))
        buyers = self._deals(self.auctioned).owners
        listed = self.arm.get("corporations", ())
        starts = {c.id: c for c in corporation_edges(self.rows.folder, self.started.index)}
        return Group(
            arms=self.arms,
            **{key: self.arm[key] for key in ("players", "bots", "variant", "role")},
            cash=self.cash,
            step=self.step,
            dealt=len(self.dealt),
            at_face=len(self.at_face),
            auctioned=len(self.auctioned),
            started=len(self.started),
            items=[
                self._measured(item, Curves(*curves[:2]), Curves(*curves[2:]), wins)
                for item, *curves in zip(self.items, *at_face, *by_price, strict=True)
            ],
            pairs=list(measure_pairs(near_bids, buyers, self.items, self.cash)),
            seats=_measure_seats(wins, worths),
            corporations=starts | {c: None for c in listed if c not in starts},
            length=amount(self.auctioned["operating_rounds"]),
        )

    def _measured(self, item: Item, at_face: Curves, by_price: Curves, wins: Floats) -> Measured:
        earned = self.rows.items(self.dealt, item).filter(like="from_")
        blocks = self.dealt["block"].to_numpy()
        by_block = earned.groupby(blocks).mean()
        sources = {name.removeprefix("from_"): amount(by_block[name]) for name in earned.columns}
        used = None
        if item.id in self.arm.get("powers", ()):
            used = amount((earned["from_power"] > 0).groupby(blocks).mean()).within(0, 1)
        sold = self.rows.items(self.auctioned, item).query("seat > 0")
        games = np.searchsorted(self.auctioned.index, sold["game"])
        won = wins[games, sold["seat"].to_numpy(int) - 1]
        paid = amount(sold["price"])
        return Measured(item, at_face, by_price, paid, float(won.sum()), len(sold), sources, used)


def measure_groups(results: ResultFolder) -> tuple[list[Group], list[Group]]:
    """A group for each arm, and one for each setup with its styles pooled."""
    rows, alone, pooled = Rows(results), {}, []
    for arms in pools(results.manifest["arms"]):
        whole = Measuring(rows, arms)
        pooled.append(together := whole.group(guess := whole.guess()))
        alone[arms[0]] = together
        for arm in arms if arms[1:] else ():
            alone[arm] = Measuring(rows, [arm]).group(guess)
    return [alone[arm] for arm in sorted(alone)], pooled


def _measure_seats(wins: Floats, worths: Floats) -> list[Seat]:
    """From games with the real auction, since its order of turns is part of a seat's edge."""
    games, seats = wins.shape
    leads = worths - worths.mean(axis=1, keepdims=True)
    return [
        Seat(seat + 1, float(wins[:, seat].sum()), games, 1 / seats, mean(leads[:, seat]))
        for seat in range(seats)
    ]
