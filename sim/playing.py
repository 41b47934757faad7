"""Keeping a game that is played on a table: adding actions to its file, and taking them back."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sim.bot_seats import bot_actions, is_bots_turn, read_seats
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


def update_record(
    document: Document, actions: Sequence[str] = (), undo: int = 0, bots: str | None = None
) -> Update:
    """Take back so many actions, then play these. Raises InputError if any of it is refused.

    `bots` names who plays each seat, as `read_seats` takes it. The actions are then the people's:
    the bots play before and after each, and their own are taken back along with them.
    """
    seats = None if bots is None else read_seats(open_recording(document).game, bots)
    taken_back, played = list[TakenBack](), list[PlayedAction]()
    for _ in range(undo):
        document = _take_back(document, taken_back)
        while seats and _follows_a_bot(document, seats):
            document = _take_back(document, taken_back)
    if actions or seats:
        recording = open_recording(document)
        play_to(document, recording)

        def let_bots_play() -> None:
            count = len(recording.numbers) + len(played)
            played.extend(
                map(recording.add, bot_actions(recording.game, seats, count) if seats else ())
            )

        let_bots_play()
        for action in _rejoined(recording.game, actions):
            played.append(recording.add(action))
            let_bots_play()
        document = replace(document, content=recording.to_content())
    # Read afresh, so that a file that would not load is never saved.
    recording = open_recording(document)
    number = play_to(document, recording)
    return Update(document, recording.game, number, taken_back, played, recording.warnings)


def update_file(
    path: str | Path, actions: Sequence[str] = (), undo: int = 0, bots: str | None = None
) -> Update:
    """As `update_record`, and save: all or nothing, and never over another command's change."""
    if str(path) == "-":
        raise InputError("play saves the game, so it needs a file and not standard input")
    stored = stored_bytes(path)
    update = update_record(read_document(path), actions, undo, bots)
    warnings = list(update.warnings)
    if update.played or update.taken_back:
        rewrite_document(path, update.document.content, stored, warnings.append)
    return replace(update, warnings=warnings)


def _take_back(document: Document, taken_back: list[TakenBack]) -> Document:
    shorter = replace(document, content=title_of(document).without_last_action(document))
    taken_back.append(_last_action(document))
    return shorter


def _follows_a_bot(document: Document, seats: Sequence[str]) -> bool:
    """Whether the action just taken back was a bot's, with a person's still to be found before."""
    recording = open_recording(document)
    return play_to(document, recording) > 0 and is_bots_turn(recording.game, seats)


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
