"""The one estimate of the chances behind odds, advice, bid limits, reviews and their charts."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from analysis.studies.findings import bots_in_words
from analysis.studies.statistics import Estimate, mean
from analysis.titles import ANALYSES, title_analysis
from sim.experiments.batches import Scenario
from sim.experiments.bot_turns import BotTurns, distinct
from sim.experiments.playout_results import PlayoutResults, Values
from sim.experiments.playouts import Lineups, Playouts, Race, race
from sim.experiments.runner import SharedOut
from sim.experiments.workers import ThisProcess, Workers
from sim.game import Game
from sim.title import Title
from sim.turns import Actions
from sim.wording import series

CALIBRATION = 0.05  # how far an even chance may be from the truth, however many games are played
# Playouts of a line. The title's `thoroughness` multiplies all such numbers but the first.
FEWEST_TO_RANK, _TO_CHOOSE, _TO_MEASURE = 12, 24, 72
_FRESH = 3 << 20  # the first stream that is clear of any race's
_BATCH = 48  # playouts that a worker plays in about a second
_SUSPICIOUS = 0.04  # a gain for which the best answer is looked for...
_TO_ANSWER = 24  # ...by so many playouts...
_TELLING = 0.3  # ...and the part of it that an answer must take back

Tick = Callable[[], object]


def stated_chance(chances: Values) -> Estimate:
    """From one seat's playouts. The interval also allows for the blur being a little off."""
    estimate = mean(chances)
    value = estimate.value or 0.0
    reach = math.hypot(min(estimate.reach, 1), 2 * CALIBRATION * math.sqrt(value * (1 - value)))
    return Estimate(value, value - reach, value + reach).within(value / 10, 1 - (1 - value) / 10)


def lineups(title: Title, bots: tuple[str, ...], seat: int) -> Lineups:
    """The default bot stands for all its styles. Each takes the seat in turn, against mixes of the
    others: one table of bots plays much the same game every time, and copies share blind spots."""
    styles = title.styles
    if set(bots) != {styles[0]} or not title.has_learned(bots) or len(styles) == 1:
        return [bots]
    tables = []
    for number, own in enumerate(styles):
        others = [style for style in styles if style != own]
        mixes = list(itertools.product(others, repeat=len(bots) - 1))
        Random(number).shuffle(mixes)
        tables.append([(*mix[:seat], own, *mix[seat:]) for mix in mixes])
    return list(itertools.chain.from_iterable(zip(*tables, strict=True)))


def players_in_words(title: Title, bots: tuple[str, ...]) -> str:
    if len(lineups(title, bots, 0)) == 1:
        return bots_in_words(bots)
    return f"the bots {series(title.styles)}"


class Estimator:
    """For one state. Any `workers` are prepared for the scenario."""

    def __init__(
        self,
        scenario: Scenario,
        bots: tuple[str, ...],
        game: Game,
        workers: Workers | None = None,
        tick: Tick | None = None,
    ) -> None:
        title, workers = scenario.title, workers or ThisProcess()
        self.game, self.seat, self.looks_ahead = game, game.acting or 0, title.has_learned(bots)
        horizon = title.horizon if self.looks_ahead else None
        self.scenario = replace(scenario, start=game.packed(), horizon=horizon)
        tables = lineups(title, bots, self.seat)
        self.playouts = Playouts(
            SharedOut(workers, self.scenario), tables, title.error_model, self.looks_ahead
        )
        if tick:
            self.playouts.tick, self.playouts.batch = tick, _BATCH * workers.capacity
        self.bot = self.bots_of(tables[0])

    def bots_of(self, lineup: tuple[str, ...]) -> BotTurns:
        """A user's own bot plays in the playouts, but is asked for no turns."""
        title = self.scenario.title
        known = (
            bot if bot in title.bots or self.looks_ahead else title.styles[0] for bot in lineup
        )
        return BotTurns(self.scenario, tuple(known))

    def candidates(self) -> list[Actions]:
        """The bot's own turn first. The richest come next, so that they are the last to be cut."""
        game, title = self.game, self.scenario.title.name
        own, *others = self.bot.candidates(game)
        richest = title_analysis(title).richest_turns(game) if title in ANALYSES else []
        return distinct(game, [own, *(self.bot.whole_turn(game, e) for e in richest), *others])

    def play(self, lines: Sequence[Actions], count: int) -> list[PlayoutResults]:
        """On the streams with which a race begins."""
        streams = range(count * self.scenario.title.thoroughness)
        return self.playouts.play([(line, streams) for line in lines])

    def measure(self, lines: Sequence[Actions], count: int | None = None) -> list[PlayoutResults]:
        """On streams by which nothing was chosen, so that luck flatters none."""
        return self.playouts.play([(line, self._fresh(count)) for line in lines])

    def measure_mixed(self, lines: Sequence[Actions]) -> PlayoutResults:
        """As one line, which each of these stands for in its share of the playouts."""
        asked = zip(itertools.cycle(lines), (range(each, each + 1) for each in self._fresh(None)))
        first, *others = self.playouts.play(list(asked))
        return sum(others, first)

    def _fresh(self, count: int | None) -> range:
        return range(_FRESH, _FRESH + (count or _TO_MEASURE) * self.scenario.title.thoroughness)

    def race(self, turns: Sequence[Actions], played: Actions | None = None) -> Iterator[Race]:
        """The bot's own turn comes first. One that gains much on it, or on the turn played, must
        hold against the rivals who answer it best."""
        return race(self.playouts, self.seat, turns, lambda now: self._answer(now, played))

    def _answer(self, now: Race, played: Actions | None) -> Lineups | None:
        """The lineups in which one rival has the style that takes back most of the leader's gain,
        if any takes back much."""
        own, tables = next(iter(now.results)), self.playouts.lineups
        gain = -min(now.gaps(turn).mean() for turn in (own, played or own))
        if now.depth < _TO_ANSWER or now.leader in now.answers or gain < _SUSPICIOUS:
            return None
        chances = now.results[now.leader].chances[:, self.seat]
        seated = np.array([tables[stream % len(tables)] for stream in range(now.depth)])
        least, rival, style = min(
            (chances[column == style].mean(), rival, style)
            for rival, column in enumerate(seated.T)
            for style in set(column)
            if rival != self.seat
        )
        is_answer = chances.mean() - least >= _TELLING * gain
        return [table for table in tables if table[rival] == style] if is_answer else None

    def choose(self, turns: Sequence[Actions], played: Actions | None = None) -> list[Race]:
        """The rounds of the usual race, from the first after which advice would rank. Whatever is
        measured afterwards faces the rivals who answer its leader best."""
        depth, rounds = _TO_CHOOSE * self.scenario.title.thoroughness, []
        for now in self.race(turns, played):
            rounds += [now] * (now.depth >= FEWEST_TO_RANK)
            if now.depth >= depth and not self._answer(now, played):
                self.playouts.lineups = now.answers.get(now.leader, self.playouts.lineups)
                break
        return rounds

    def chances(self, count: int) -> PlayoutResults:
        """Everyone's, once the player to act has taken the turn that advice would give him."""
        own, *others = turns = self.candidates()
        return self.measure([self.choose(turns)[-1].leader if others else own], count)[0]
