"""A simulator whose compiled loop can seat learned bots, and can note a game for training."""

import functools
import mmap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.experiments.checked_simulator import CheckedSimulator
from sim.experiments.trials import Tables, Trial
from sim.game import Game, Setup
from sim.learning.curriculum import Curriculum
from sim.learning.judging import MAX_NETWORKS, Judge, ValueNetworks
from sim.learning.lessons import Lessons, lessons_of
from sim.learning.model_file import bot_model_bytes, fill_network, read_model

# Of the choices in a short playout. Without some, all would follow one path for a round or two.
_SLIPS = 0.04


class LearningSimulator(CheckedSimulator):
    curriculum: Curriculum

    def __init__(self, setup: Setup, seed: int, start: Game | None, bots: Sequence[str]) -> None:
        super().__init__(setup, seed, start, bots)
        self._network_numbers: dict[str, int] = {}

    @functools.cached_property
    def networks(self) -> ValueNetworks:
        # Whole pages: a layer whose rows straddle the processor's cache lines is far slower.
        return ValueNetworks(
            memoryview(mmap.mmap(-1, ValueNetworks.dtype.itemsize, access=mmap.ACCESS_COPY))
        )

    @functools.cached_property
    def judge(self) -> Judge:
        return Judge()

    def check_bot(self, bot: str) -> None:
        if self.curriculum.is_learned(bot):
            self.network_number(bot)
        else:
            super().check_bot(bot)

    def network_number(self, bot: str) -> int:
        """A learned bot's place in `networks`, where it is put on first use."""
        if bot not in self._network_numbers:
            number = len(self._network_numbers)
            if number == MAX_NETWORKS:
                raise InputError(f"at most {MAX_NETWORKS} different models play in one run")
            data = self.model_files.get(bot) or bot_model_bytes(self.curriculum, bot)
            model = read_model(self.curriculum, bot, data)
            fill_network(self.networks.each[number], self.curriculum, model, number + 1)
            self._network_numbers[bot] = number
        return self._network_numbers[bot]

    @property
    def default_bot(self) -> str:
        return next(iter(self.curriculum.shipped))

    def ready_for_verdicts(self, bots: Sequence[str]) -> None:
        """The first learned bot at the table judges a game that is stopped."""
        bot = next(filter(self.curriculum.is_learned, bots), self.default_bot)
        self.judge.learner, self.judge.daring = (
            self.network_number(bot),
            _SLIPS * bool(self.horizon),
        )

    def with_verdicts(self, tables: Tables, verdicts: Any, **details: Mapping[str, Any]) -> Tables:
        """The tables of games played to a horizon. `verdicts` is an array of `Verdict` records."""
        players, unit, seats = tables["players"], self.curriculum.unit, len(self.players)
        is_over = np.repeat(verdicts["spread"] == 0, seats)
        judged = {
            "standing": ("worth", unit * verdicts["standing"]),
            "worth": ("worth", unit * verdicts["values"]["worth"]),
            "win": ("win", verdicts["values"]["win"]),
        }
        for column, (result, values) in judged.items():
            players[column] = np.where(is_over, players[result], values[:, :seats].ravel())
        tables["games"]["spread"] = unit * verdicts["spread"]
        numbers = {"game": tables["games"]["game"]}
        return tables | {name: numbers | dict(columns) for name, columns in details.items()}

    def lessons(
        self, trial: Trial, learner: str, chance: np.random.Generator, sparring: Sequence[str] = ()
    ) -> Lessons:
        """Play one game, in which the learned bots explore and `learner` judges every state."""
        judge = self.judge
        judge.learner, judge.noting = self.network_number(learner), 1
        judge.learner_seat, judge.is_told = trial.bots.index(learner), int(bool(sparring))
        judge.daring = self.curriculum.daring
        judge.raw["handicaps"][: len(trial.bots)] = [bot in sparring for bot in trial.bots]
        try:
            worths = self.play([trial], details=False)["players"]["worth"]
            return lessons_of(self.curriculum, judge, worths, chance)
        finally:
            judge.noting, judge.daring, judge.is_told = 0, 0.0, 0
            judge.raw["handicaps"] = 0
