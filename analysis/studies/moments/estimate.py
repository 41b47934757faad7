"""The one estimate of the chances behind odds, advice, bid limits, reviews and their charts."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from analysis.studies.findings import bots_in_words
from analysis.studies.statistics import Estimate, mean
from sim.experiments.batches import Scenario
from sim.experiments.bot_turns import BotTurns
from sim.experiments.playout_results import PlayoutResults, Values
from sim.experiments.playouts import Playouts, Race, race
from sim.experiments.runner import SharedOut
from sim.experiments.workers import ThisProcess, Workers
from sim.game import Game
from sim.title import Title
from sim.turns import Actions, after
from sim.wording import series

CALIBRATION = 0.05  # how far an even chance may be from the truth, however many games are played
# Playouts of a line. The title's `thoroughness` multiplies all such numbers but the first.
FEWEST_TO_RANK, _TO_CHOOSE, _TO_MEASURE = 12, 24, 48
_FRESH, _FOR_ANSWERS = 3 << 20, 6 << 20  # first streams, clear of those of any race
_BATCH = 48  # playouts that a worker plays in about a second
_SUSPICIOUS = 0.04  # a gain from which the rivals look for an answer...
_TO_ANSWER, _ANSWERS, _TURNS_TO_ANSWER = 24, 5, 12
_TELLING = 0.3  # ...and the part of it that an answer must take back

Tick = Callable[[], object]


def stated_chance(chances: Values) -> Estimate:
    """From one seat's playouts. The interval also allows for the blur being a little off."""
    estimate = mean(chances)
    value = estimate.value or 0.0
    reach = math.hypot(min(estimate.reach, 1), 2 * CALIBRATION * math.sqrt(value * (1 - value)))
    return Estimate(value, value - reach, value + reach).within(value / 10, 1 - (1 - value) / 10)


def lineups(title: Title, bots: tuple[str, ...], seat: int) -> list[tuple[str, ...]]:
    """The default bot stands for all its styles. Each takes the seat in turn, against the others,
    so that no line can live on a blind spot that a bot shares with its copies."""
    styles = list(title.styles)
    if set(bots) != {styles[0]} or not title.has_learned(bots) or len(styles) == 1:
        return [bots]
    found = []
    for first, own in enumerate(styles):
        rivals = itertools.cycle(styles[first + 1 :] + styles[:first])
        table = [own, *itertools.islice(rivals, len(bots) - 1)]
        found.append(tuple(table[(other - seat) % len(bots)] for other in range(len(bots))))
    return found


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
        # A user's own bot plays in the playouts, but is asked for no turns.
        self.tables = [
            BotTurns(
                scenario,
                tuple(b if b in title.bots or self.looks_ahead else title.styles[0] for b in table),
            )
            for table in tables
        ]
        self.bot = self.tables[0]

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
        hold against the rivals' best answer."""

        def answer(now: Race) -> Actions | None:
            gain = self._unanswered(now, played)
            return self._answer(now.leader, gain)[len(now.leader) :] if gain else None

        return race(self.playouts, self.seat, turns, answer)

    def _unanswered(self, now: Race, played: Actions | None) -> float:
        """The leader's gain, if the rivals have yet to look for an answer to it."""
        if now.depth < _TO_ANSWER or now.leader in now.answers or not self.looks_ahead:
            return 0.0
        own = next(iter(now.results))
        gain = -min(now.gaps(turn).mean() for turn in (own, played or own))
        return float(gain) if gain >= _SUSPICIOUS else 0.0

    def choose(self, turns: Sequence[Actions], played: Actions | None = None) -> list[Race]:
        """The rounds of the usual race, from the first after which advice would rank."""
        depth, rounds = _TO_CHOOSE * self.scenario.title.thoroughness, []
        for now in self.race(turns, played):
            rounds += [now] * (now.depth >= FEWEST_TO_RANK)
            if now.depth >= depth and not self._unanswered(now, played):
                break
        return rounds

    def chances(self, count: int) -> PlayoutResults:
        """Everyone's, once the player to act has taken the turn that advice would give him."""
        line, *others = turns = self.bot.candidates(self.game)
        if others:
            last = self.choose(turns)[-1]
            line = last.leader + last.answers.get(last.leader, ())
        return self.measure([line], count)[0]

    def _answer(self, line: Actions, gain: float) -> Actions:
        """The line, played on to a rival's turn that is better for him than his bot's own and
        takes back part of the gain. Empty if the next few turns have none."""
        left, following = len(self.game.players) - 1, self.bot.following(after(self.game, line))
        for game, own in itertools.islice(following, _TURNS_TO_ANSWER):
            rival = game.acting or 0
            if rival != self.seat and len(turns := self.bot.candidates(game)[:_ANSWERS]) > 1:
                lines = [line + turn for turn in turns]
                for now in race(self.playouts, rival, lines, first_stream=_FOR_ANSWERS):
                    usual, best = now.results[lines[0]], now.results[now.leader]
                    if usual.gains(best, self.seat).mean() < _TELLING * gain:
                        break
                    if now.depth >= _TO_ANSWER:
                        if mean(best.gains(usual, rival)).sign > 0:
                            return now.leader
                        break
                if not (left := left - 1):
                    break
            line += own
        return ()
