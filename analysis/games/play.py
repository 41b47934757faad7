"""`trunkline play`: keeping a game that is being played on a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.games.show import StateAnswer
from analysis.output.answers import Answer
from sim.errors import InputError
from sim.files.documents import Document, read_document, rewrite_document
from sim.game import Action, Game
from sim.loading import giving_warnings, open_recording, replay, steps, title_of

if TYPE_CHECKING:
    from rich.console import RenderableType

_LONGEST_LIST = 24  # more actions than this are set in columns


@dataclass(frozen=True)
class LegalActions:
    game: Game

    def to_json(self) -> dict[str, Any]:
        """Each of `actions` applies as it is; `prices` has the range of those with a free price."""
        game, actions = self.game, self.game.legal_actions()
        return {
            "player": None if game.acting is None else game.players[game.acting],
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


def play_actions(file: Path, actions: Sequence[str] = (), undo: bool = False) -> Answer:
    """Take back the last action, then play these, and save: all of it, or none."""
    document = read_document(file)
    if not actions and not undo:
        return LegalActions(replay(document)[0])
    if str(file) == "-":
        raise InputError("play saves the game, so it needs a file and not standard input")
    title, notes = title_of(document), []
    if undo:
        shorter = Document(document.name, title.without_last_action(document))
        notes.append(f"Took back {_last_action(document)}")
        document = shorter
    known = len(open_recording(document).numbers)
    if actions:
        document = Document(document.name, _with_actions(document, actions))
    # Replayed before it is written, so that a file that would not load is never saved.
    recording = open_recording(document)
    with giving_warnings(recording):
        played = list(steps(recording))
    notes += [f"Played {number}: {words}" for number, words in played[known:]]
    rewrite_document(file, document.content)
    return StateAnswer(recording.game, played[-1][0] if played else 0, notes)


def _last_action(document: Document) -> str:
    try:
        *_, (number, words) = steps(open_recording(document))
    except ValueError:  # an illegal action can be taken back too
        return "the last action"
    return f"{number}: {words}"


def _with_actions(document: Document, actions: Sequence[str]) -> dict[str, Any]:
    """Single words whose first is no action by itself are one action, typed without quotes."""
    title = title_of(document)
    if len(actions) > 1 and not any(" " in action.strip() for action in actions):
        try:
            title.with_actions(document, actions[:1])
        except InputError:
            actions = [" ".join(actions)]
    return title.with_actions(document, actions)
