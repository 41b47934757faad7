"""`trunkline play`: keeping a game that is being played on a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.games.show import StateAnswer
from analysis.output.answers import Answer
from analysis.titles import title_analysis
from sim.errors import warn
from sim.files.documents import read_document
from sim.game import Action, Decision, Game, PlayedAction
from sim.loading import replay
from sim.playing import Update, update_file

if TYPE_CHECKING:
    from rich.console import RenderableType

_LONGEST_LIST = 24  # more actions than this are set in columns


@dataclass(frozen=True)
class LegalActions:
    game: Game

    def to_json(self) -> dict[str, Any]:
        """Each of `actions` applies as it is; `prices` has the range of those with a free price."""
        game, actions = self.game, self.game.legal_actions()
        return _decision_json(game.decision) | {
            "operating": game.snapshot().get("operating"),
            "round": game.round,
            "actions": [str(action) for action in actions],
            "prices": {action.words: action.prices for action in actions if action.prices},
        }

    def render(self) -> Iterator["RenderableType"]:
        from rich.columns import Columns

        from analysis.output.terminal import line

        yield line(self.game.prompt(), "bold")
        actions = [line(f"  {_offered(action)}") for action in self.game.legal_actions()]
        yield from (
            [Columns(actions, column_first=True)] if len(actions) > _LONGEST_LIST else actions
        )


def _offered(action: Action) -> str:
    if action.prices and action.prices[0] < action.prices[1]:
        return f"{action}  (any price from {action.prices[0]} to {action.prices[1]})"
    return str(action)


def _decision_json(decision: Decision | None) -> dict[str, Any]:
    return decision._asdict() if decision else dict.fromkeys(Decision._fields)


def _by(decision: Decision | None) -> str:
    """As in ", by Ann for MKT at the track step"."""
    if not decision:
        return ""
    corporation = f" for {decision.corporation}" if decision.corporation else ""
    step = f" at the {decision.step.replace('_', ' ')} step" if decision.step else ""
    return f", by {' '.join(decision.player.split())}{corporation}{step}"


@dataclass(frozen=True)
class UpdateAnswer:
    update: Update

    def to_json(self) -> dict[str, Any]:
        update = self.update
        return StateAnswer(update.game, update.action).to_json() | {
            "taken_back": [
                {"action": each.number, "words": each.words} | _decision_json(each.decision)
                for each in update.taken_back
            ],
            "played": [self._played_json(played) for played in update.played],
        }

    def _played_json(self, played: PlayedAction) -> dict[str, Any]:
        game = self.update.game
        told: dict[str, Any] = {
            "action": played.number,
            "words": played.words,
            "round": played.round,
        }
        told |= _decision_json(played.decision) | {"skips": played.skips}
        told["events"] = [event.to_json() for event in played.events]
        if played.revenue is None:
            return told
        routes = title_analysis(game.setup.title).routes_run(game, played.number)
        return told | {"revenue": played.revenue, "routes": routes}

    def echo(self) -> Iterator[str]:
        """Who did what, and all that followed, so that a pass too many is seen at once."""
        for number, words, decision in self.update.taken_back:
            yield f"Took back {number}: {words or 'the last action'}{_by(decision)}"
        for played in self.update.played:
            yield f"Played {played.number}: {played.words}{_by(played.decision)} ({played.round})"
            yield from (f"  {event.line}" for event in played.events)
            yield from (f"  {' '.join(note.split())}" for note in played.notes)

    def render(self) -> Iterator["RenderableType"]:
        return StateAnswer(self.update.game, self.update.action, list(self.echo())).render()


def play_actions(
    file: Path, actions: Sequence[str] = (), undo: int = 0, bots: str | None = None
) -> Answer:
    """Take back so many actions, then play these, and save; with neither, list the legal ones.

    With `bots`, as in "me,standard,standard", they take their turns until a person must act.
    """
    if not actions and not undo and bots is None:
        return LegalActions(replay(read_document(file))[0])
    update = update_file(file, actions, undo, bots)
    warn(*update.warnings)
    return UpdateAnswer(update) if update.played or update.taken_back else LegalActions(update.game)
