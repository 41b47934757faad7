"""The whole deal experiment: its blocks, with rounds of forced first corporations between them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.experiments.batches import Assignment, Scenario
from sim.experiments.designs import Deals
from sim.experiments.starts import dealt_start
from sim.trials import Plan

STARTED = 2  # in the games' column `dealt`
_GAMES_BETWEEN = 60  # of an arm, between two rounds


@dataclass(frozen=True)
class DealsAndStarts:
    """In a round, one seat of each arm starts each corporation in turn, at the guessed bids."""

    deals: Deals
    corporations: Sequence[int]  # by arm: how many there are, or 0 to play no rounds

    @property
    def scenarios(self) -> Sequence[Scenario]:
        return self.deals.scenarios

    @functools.cached_property
    def _blocks_between(self) -> int:
        return _GAMES_BETWEEN * len(self.deals.arms) // self.deals.games_per_block

    def games_in(self, blocks: int) -> int:
        rounds = blocks // self._blocks_between
        return blocks * self.deals.games_per_block + rounds * sum(self.corporations)

    def assign(self, number: int) -> Assignment:
        if not (size := sum(self.corporations)):
            return self.deals.assign(number)
        between = self._blocks_between * self.deals.games_per_block
        rounds, turn = divmod(number - 1, between + size)
        if turn < between:
            scenario, trial, labels = self.deals.assign(number - rounds * size)
            # With a plan that says nothing, its row has the same columns as those of a round.
            return Assignment(scenario, trial._replace(number=number, plan=Plan("", {})), labels)
        index, turn = 0, turn - between
        while turn >= self.corporations[index]:
            turn -= self.corporations[index]
            index += 1
        arm, guess = self.deals.arms[index], self.deals.guesses[index]
        items = tuple(i._replace(face=price) for i, price in zip(arm.items, guess, strict=True))
        place = rounds * self.corporations[index] + turn
        trial = dealt_start(replace(arm, items=items), place, number)
        labels = {"arm": index, "block": -1, "dealt": STARTED, "at_face": 0}
        return Assignment(arm.scenario, trial, labels)
