"""A reviewed game: its turns as judged, the lessons among them, and its story."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from analysis.output.terminal import grid, line
from analysis.studies.decisions.weighing import Look
from analysis.studies.findings import Shown, chance, counted, money, plain
from analysis.studies.moments.lines import Line
from analysis.studies.statistics import Estimate, exactly
from analysis.titles import ExactLoss
from sim.game import Table
from sim.turns import Turn

if TYPE_CHECKING:
    from rich.console import RenderableType

_EXACT_SHOWN = 5  # of a player's, the largest
# The least loss in chance to win that each takes, and the least that its interval may allow.
_CLASSES = {"blunder": (0.10, 0.05), "mistake": (0.04, 0.02), "inaccuracy": (0.01, 0.0)}
COSTS_MONEY, _AGREED, _NO_WORSE = "costs money", "the bot's choice", "no worse"
_UNPROVEN, _COUNTED = "unproven", "counted once"
_WORTH_WEIGHT = 0.03  # of the usual gap in worth, so that a game already lost still has lessons
_MUCH_MONEY = 0.15  # of that gap


def lost_points(chance: float) -> str:
    return f"{100 * chance:z.1f}"


@dataclass(frozen=True, eq=False)
class JudgedTurn:
    turn: Turn
    look: Look  # the closest that was taken
    exact: Sequence[ExactLoss] = ()
    unit: int = 1  # dollars, about the usual gap between two players' final worths
    repeats: Turn | None = None  # the turn under which this one's loss is counted

    @property
    def played(self) -> Line:
        return self.look.played

    @property
    def better(self) -> Line | None:
        is_level = abs(self._gain.value or 0) < 1e-3  # as in a game that is decided
        is_gain = ((self.look.worth if is_level else self._gain).value or 0) > 0
        return self.look.other if is_gain and not self.repeats else None

    @property
    def _gain(self) -> Estimate:
        return self.look.gains[self.turn.seat] if self.look.gains else exactly(0.0)

    @property
    def win_loss(self) -> Estimate:
        return exactly(0.0) if self.repeats else self._gain.within(0, 1)

    @property
    def worth_loss(self) -> Estimate:
        return self.look.worth if self.better else exactly(0.0)

    @property
    def cost(self) -> float:
        """By which turns are picked for a closer look, and lessons are ordered."""
        dollars = (self.look.worth.value or 0) / self.unit
        return 0.0 if self.repeats else (self._gain.value or 0) + _WORTH_WEIGHT * dollars

    @property
    def reasons(self) -> Sequence[str]:
        return self.look.reasons if self.better else ()

    @property
    def standing(self) -> str:
        if not self.better:
            return _COUNTED if self.repeats else _NO_WORSE if self.look.other else _AGREED
        (value, low, _), dollars = self._gain, self.look.worth.low
        if not self.reasons or value is None or low is None or dollars is None:
            return _UNPROVEN  # only a close look is a check against the rivals' answers
        for name, (least, surely) in _CLASSES.items():
            if value >= least and low > surely:
                return name
        return COSTS_MONEY if dollars >= _MUCH_MONEY * self.unit else _UNPROVEN

    @property
    def is_lesson(self) -> bool:
        return self.standing in (*_CLASSES, COSTS_MONEY)

    @property
    def place(self) -> str:
        return f"action {self.turn.action}, {self.turn.round}"

    @property
    def deed(self) -> str:
        """As in "Ann passes, on a standing order"."""
        turn = self.turn
        who = f"{turn.player}'s {turn.corporation}" if turn.corporation else turn.player
        return f"{who} {self.played.words}" + ", on a standing order" * turn.automatic

    @property
    def heading(self) -> str:
        return f"A{self.place[1:]}: {self.deed}. {self.standing.capitalize()}."

    @property
    def loss(self) -> str:
        dollars = f"{Shown(self.worth_loss, money)} of final worth against the average rival"
        if self.standing == COSTS_MONEY or not self.better:
            return f"The played turn hardly changes who wins, but costs {dollars}."
        wins = [chance(each.win.value or 0, 0) for each in (self.played, self.better)]
        words = f"The played turn leaves a chance to win of {wins[0]}, not {wins[1]}: a loss of "
        words += f"{Shown(self.win_loss, lost_points)} points"
        return words + f", and of {dollars}" * (self.worth_loss.sign > 0) + "."

    def to_json(self) -> dict[str, Any]:
        turn, better = self.turn, self.better.turn if self.better else None
        pairs = zip(turn.actions, better or (), strict=False)
        firsts = next(((a, b) for a, b in pairs if a != b), (turn.actions[0], better and better[0]))
        fields = {"action": turn.action, "round": turn.round, "player": turn.player}
        fields |= {"played": firsts[0], "better": firsts[1], "automatic": turn.automatic}
        fields["played_turn"] = turn.actions if turn.begins_action else None
        fields["better_turn"] = better if turn.begins_action else None
        fields |= {"win_loss": self.win_loss, "worth_loss": self.worth_loss}
        fields |= {"standing": self.standing, "reason": " ".join(self.reasons) or None}
        fields["playouts"] = self.look.playouts
        fields["exact_losses"] = [
            {
                "kind": loss.kind,
                "revenue": loss.revenue,
                "words": loss.words,
                "turn": loss.better_turn,
            }
            for loss in self.exact
        ]
        return dict(plain(fields))

    def render(self) -> Iterator["RenderableType"]:
        yield line(self.heading, "bold")
        if better := self.better:
            yield f"  {self.loss}"
            yield " ".join([f"  Better: {better.words}.", *self.reasons])
            rows = [["; ".join(self.played.turn), "; ".join(better.turn)]]
            rows += map(list, itertools.zip_longest(self.played.log, better.log, fillvalue=""))
            yield grid(Table("", ["Played, and what most likely follows", "Better"], rows))


class Remark(NamedTuple):
    text: str
    turn: Turn | None = None  # that it is about


@dataclass(frozen=True)
class PlayerReview:
    name: str
    turns: Sequence[JudgedTurn]

    @property
    def lessons(self) -> list[JudgedTurn]:
        """The costliest first."""
        found = (each for each in self.turns if each.is_lesson)
        return sorted(found, key=lambda e: (e.standing == COSTS_MONEY, -(e.win_loss.value or 0)))

    @property
    def exact(self) -> list[ExactLoss]:
        return [loss for each in self.turns for loss in each.exact]

    @property
    def largest_exact(self) -> list[ExactLoss]:
        return sorted(self.exact, key=lambda loss: -loss.revenue)[:_EXACT_SHOWN]

    def row(self) -> list[str]:
        standings = [each.standing for each in self.turns]
        lost = sum(each.win_loss.value or 0 for each in self.lessons)
        counts = (len(self.turns), *map(standings.count, _CLASSES))
        return [self.name, *map(str, counts), f"{100 * lost:.0f}"]


@dataclass(frozen=True)
class DecisionReview:
    players: Sequence[PlayerReview]
    turns: Sequence[JudgedTurn]  # every one that was not forced, in the order played
    opening: Sequence[Remark]  # the result, the turning point, each player's costliest turn
    falls: Sequence[Remark]  # what lies behind each large fall in the chart
    chart: Sequence[dict[str, Any]]
    bots: str  # in words
    seed: int
    playouts: int

    @property
    def lessons(self) -> list[JudgedTurn]:
        return [each for each in self.turns if each.is_lesson]

    def summary(self) -> Table:
        columns = [
            "Player",
            "Turns",
            "Blunders",
            "Mistakes",
            "Inaccuracies",
            "Points lost in these",
        ]
        return Table("Turns", columns, [player.row() for player in self.players])

    @property
    def basis(self) -> str:
        return (
            f"The losses are opinions, from {counted(self.playouts, 'short playout')} by "
            f"{self.bots}, seed {self.seed}. A point is a hundredth of the chance to win. The 95% "
            "intervals in brackets allow for the luck of those playouts, and not for what the bots "
            "misjudge. A turn is listed only where its interval bears the loss out."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "opening": [remark.text for remark in self.opening],
            "falls": [remark.text for remark in self.falls],
            "timeline": plain(self.chart),
            "decisions": [each.to_json() for each in self.turns],
        }

    def render(self) -> Iterator["RenderableType"]:
        if not self.turns:
            yield "Nobody has had a choice yet."
            return
        yield from (remark.text for remark in self.opening)
        yield ""
        yield grid(self.summary())
        for player in self.players:
            if player.lessons:
                yield line(f"{player.name}: the costliest turns, in the bot's opinion", "underline")
            for lesson in player.lessons:
                yield from lesson.render()
            if player.exact:
                losses = counted(len(player.exact), "exact loss", "es")
                yield line(f"{player.name}: {losses} of revenue, the largest first", "underline")
                yield from (loss.sentence for loss in player.largest_exact)
                yield ""
        if self.falls:
            yield line("Where chances fell", "underline")
            yield from (remark.text for remark in self.falls)
            yield ""
        yield self.basis
