"""Keeping a game that is played on a table: adding actions to its file, and taking them back."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sim.errors import Fault, InputError
from sim.files.documents import Document, read_document, rewrite_document, stored_bytes
from sim.game import Decision, Game, PlayedAction
from sim.loading import open_recording, play_to, title_of


class TakenBack(NamedTuple):
    number: int
    words: str | None  # None if the file could not be played up to it
    decision: Decision | None


@dataclass(frozen=True)
class Update:
    """A game's file after a change, and the game as that file now gives it."""

    document: Document
    game: Game
    action: int  # the number of its last one
    taken_back: Sequence[TakenBack]
    played: Sequence[PlayedAction]
    warnings: Sequence[Fault]


def update_record(document: Document, actions: Sequence[str] = (), undo: int = 0) -> Update:
    """Take back so many actions, then play these. Raises InputError if any of it is refused."""
    taken_back, played = [], []
    for _ in range(undo):
        shorter = replace(document, content=title_of(document).without_last_action(document))
        taken_back.append(_last_action(document))
        document = shorter
    if actions:
        recording = open_recording(document)
        play_to(document, recording)
        played = [recording.add(action) for action in _rejoined(recording.game, actions)]
        document = replace(document, content=recording.to_content())
    # Read afresh, so that a file that would not load is never saved.
    recording = open_recording(document)
    number = play_to(document, recording)
    return Update(document, recording.game, number, taken_back, played, recording.warnings)


def update_file(path: str | Path, actions: Sequence[str] = (), undo: int = 0) -> Update:
    """As `update_record`, and save: all or nothing, and never over another command's change."""
    if str(path) == "-":
        raise InputError("play saves the game, so it needs a file and not standard input")
    stored = stored_bytes(path)
    update = update_record(read_document(path), actions, undo)
    warnings = list(update.warnings)
    rewrite_document(path, update.document.content, stored, warnings.append)
    return replace(update, warnings=warnings)


def _last_action(document: Document) -> TakenBack:
    recording = open_recording(document)
    last = len(recording.numbers) - 1
    with contextlib.suppress(InputError):  # an illegal action can be taken back too
        for index in range(last):
            recording.play(index)
        decision = recording.actor(last)
        return TakenBack(recording.numbers[last], recording.play(last), decision)
    return TakenBack(recording.numbers[last], None, None)


def _rejoined(game: Game, actions: Sequence[str]) -> Sequence[str]:
    """Single words whose first is no action by itself are one action, typed without quotes."""
    if len(actions) > 1 and not any(" " in action.strip() for action in actions):
        try:
            game.copy().apply(actions[0])
        except InputError:
            return [" ".join(actions)]
    return actions
