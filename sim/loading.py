"""Starting a game, and opening any file at any point of its play."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.documents import Document, read_document
from sim.errors import InputError
from sim.game import Game, Recording
from sim.title import Title, find_title, make_setup


def new_game(
    title: str,
    players: int | Sequence[str] = 4,
    rules: str | None = None,
    options: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
) -> Game:
    """A game at its start, for a number of players or for their names."""
    found = find_title(title)
    count = players if isinstance(players, int) else len(players)
    setup = make_setup(found, count, rules, options, settings)
    names = [f"Player {n + 1}" for n in range(count)] if isinstance(players, int) else players
    return found.new_game(setup, names)


def title_of(document: Document) -> Title:
    name = document.content.get("game", document.content.get("title"))
    if name is None:
        raise InputError(document.fault("game", 'missing; add game = "1870" or "chicago-express"'))
    try:
        return find_title(name)
    except InputError as error:
        raise InputError(document.fault("game", str(error))) from None


def steps(recording: Recording) -> Iterator[tuple[int, str]]:
    """Play each action in turn, giving its number and words; `recording.game` is then after it."""
    for index, number in enumerate(recording.numbers):
        yield number, recording.play(index)


def load_game(path: str | Path, at: int | str | None = None, before: int | None = None) -> Game:
    """The state in a file: after action `at`, at the start of round `at`, or before an action."""
    document = read_document(path)
    recording = title_of(document).open(document)
    for index, number in enumerate(recording.numbers):
        if (before is not None and number >= before) or (at is not None and number > int(at)):
            break
        recording.play(index)
    return recording.game
