"""A reviewed game, player by player: the exact losses, and the bot's opinions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from analysis.output.terminal import grid, line
from analysis.studies.decisions.weighing import Weighed
from analysis.studies.findings import Shown, bots_in_words, counted, money, plain
from analysis.studies.statistics import Estimate, around
from analysis.titles import ExactLoss
from sim.game import Table

if TYPE_CHECKING:
    from rich.console import RenderableType

_EXACT_SHOWN = 5  # of a player's, the largest


def lost_points(chance: float) -> str:
    return f"{100 * chance:z.1f}"


class DecisionLine(NamedTuple):
    """One decision, as a line of JSON."""

    weighed: Weighed
    exact: Sequence[ExactLoss]

    def to_json(self) -> dict[str, Any]:
        each, (action, game, words) = self.weighed, self.weighed.played
        fields = {"action": action, "round": game.round, "player": each.player, "played": words}
        fields |= {name: getattr(each, name) for name in ("better", "win_loss", "worth_loss")}
        fields |= {"standing": each.standing, "reason": each.reason}
        fields["playouts"] = 0 if each.wins is None else 2 * len(each.wins)
        fields["exact_losses"] = [
            {"kind": loss.kind, "revenue": loss.revenue, "words": loss.words} for loss in self.exact
        ]
        return dict(plain(fields))

    def render(self) -> Iterator["RenderableType"]:
        yield line(self.heading, "bold")
        yield f"  {self.loss}"
        if self.weighed.reason:
            yield f"  {self.weighed.reason}"

    @property
    def heading(self) -> str:
        action, game, words = self.weighed.played
        whose = f" for the {d.corporation}" if (d := game.decision) and d.corporation else ""
        standing = self.weighed.standing.capitalize()
        return f"Action {action}, {game.round}: “{words}”{whose}. {standing}."

    @property
    def loss(self) -> str:
        each = self.weighed
        return (
            f"“{each.better}” gains {Shown(each.win_loss, lost_points)} points of chance to win, "
            f"and {Shown(each.worth_loss, money)} on the average rival."
        )


@dataclass(frozen=True)
class PlayerReview:
    name: str
    first_look: Sequence[Weighed]  # picked by nothing, so their average is fair
    weighed: Sequence[Weighed]
    exact: Sequence[ExactLoss]

    @property
    def lessons(self) -> list[DecisionLine]:
        """The costliest first."""
        found = [each for each in self.weighed if each.is_lesson]
        found.sort(key=lambda each: (-(each.win_loss.value or 0), -(each.worth_loss.value or 0)))
        return [DecisionLine(each, ()) for each in found]

    @property
    def largest_exact(self) -> list[ExactLoss]:
        return sorted(self.exact, key=lambda loss: -loss.revenue)[:_EXACT_SHOWN]

    def average(self, measure: str) -> Estimate:
        """Of `wins` or `leads`, against the bot's own moves: below 0, the player did better."""
        gaps = [gap for each in self.first_look if (gap := getattr(each, measure)) is not None]
        count = max(1, len(self.first_look))
        error = math.sqrt(sum(gap.var(ddof=1) / len(gap) for gap in gaps)) / count
        return around(sum(gap.mean() for gap in gaps) / count, error, 2 + sum(map(len, gaps)))

    def row(self) -> list[object]:
        standings = [each.standing for each in self.weighed]
        return [
            self.name,
            len(self.weighed),
            Shown(self.average("wins"), lambda chance: f"{100 * chance:z.2f}"),
            Shown(self.average("leads"), money),
            *(standings.count(name) for name in ("blunder", "mistake", "inaccuracy")),
        ]


@dataclass(frozen=True)
class DecisionReview:
    players: Sequence[PlayerReview]
    lines: Sequence[DecisionLine]  # every unforced decision, in the order played
    bots: tuple[str, ...]
    seed: int
    playouts: int

    def summary(self) -> Table:
        columns = ["Player", "Decisions", "Average loss, points", "Average loss, $"]
        rows = [[str(cell) for cell in player.row()] for player in self.players]
        return Table("Decisions", [*columns, "Blunders", "Mistakes", "Inaccuracies"], rows)

    @property
    def basis(self) -> str:
        return (
            f"The losses are opinions, from {counted(self.playouts, 'short playout')} by "
            f"{bots_in_words(self.bots)}, seed {self.seed}. The 95% intervals in brackets allow "
            "for the luck of those playouts, and not for what the bot misjudges. An average loss "
            "is against the bot's own moves. A loss is called an inaccuracy, a mistake or a "
            "blunder only where its interval bears that out."
        )

    def to_json(self) -> dict[str, Any]:
        return {"decisions": [each.to_json() for each in self.lines]}

    def render(self) -> Iterator["RenderableType"]:
        if not self.lines:
            yield "Nobody has had a choice yet."
            return
        yield grid(self.summary())
        for player in self.players:
            yield line(f"{player.name}: the costliest decisions, in the bot's opinion", "underline")
            for lesson in player.lessons:
                yield from lesson.render()
            if not player.lessons:
                yield "The playouts found no better move."
            if player.exact:
                losses = counted(len(player.exact), "exact loss", "es")
                yield line(f"{player.name}: {losses} of revenue, the largest first", "underline")
                yield from (loss.sentence for loss in player.largest_exact)
            yield ""
        yield self.basis
