"""Starting a game, and opening any file at any point of its play."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.errors import Argument, Fault, InputError, nearest, quoted, warn
from sim.files.documents import Document, checked_document, read_document
from sim.files.fields import text, words
from sim.files.players import check_names, numbered_players
from sim.game import Game, Recording
from sim.title import TITLES, Title, find_title, make_setup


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
    names = numbered_players(count) if isinstance(players, int) else players
    warn(*(Fault(cause, "players") for cause in check_names(names)))
    return found.new_game(setup, names)


def title_name(document: Document) -> str:
    """The plain name of a file's game, found without loading the game's rules."""
    key = "title" if document.get("game") is None and document.get("title") else "game"
    known = " or ".join(f'"{name}"' for name in TITLES)
    if (given := document.get(key)) is None:
        raise InputError(document.fault(key, f"missing; add game = {known}"))
    bare = "".join(words(str(given).removesuffix(".0")))
    for name in TITLES:
        if bare == name.replace("-", ""):
            return name
    guess = nearest(given, TITLES, 0.8)
    hint = f"did you mean {guess!r}?" if guess else f"Trunkline plays {known}"
    raise InputError(document.fault(key, f"unknown game {quoted(given)}; {hint}"))


def title_of(document: Document) -> Title:
    return find_title(title_name(document))


def is_game(document: Document) -> bool:
    """Whether it is a game or a state, and not a bare position."""
    return any(document.get(key) is not None for key in ("players", "actions", "moves"))


def unwrapped(document: Document) -> Document:
    """The position that an object holds under `position`; any other document as it is."""
    inner = document.get("position")
    if not isinstance(inner, dict):
        return document
    return replace(checked_document(document.name, inner), warnings=document.warnings)


def open_recording(document: Document) -> Recording:
    title = title_of(document)
    if not is_game(document):
        cause = "missing; this needs a game or a full state, and a bare position has no players"
        raise InputError(document.fault("players", cause))
    return title.open(document)


def steps(recording: Recording) -> Iterator[tuple[int, str]]:
    """Play each action in turn, giving its number and words; `recording.game` is then after it."""
    for index, number in enumerate(recording.numbers):
        yield number, recording.play(index)


def play_all(recording: Recording) -> None:
    for index in range(len(recording.numbers)):
        recording.play(index)


def load_game(path: str | Path, at: int | str | None = None, before: int | None = None) -> Game:
    """The state in a file: after action `at`, at the start of round `at`, or before an action."""
    return replay(read_document(path), at, before)[0]


def replay(
    document: Document, at: int | str | None = None, before: int | None = None
) -> tuple[Game, int]:
    """The game at that point and the number of its last action, with the file's warnings given."""
    recording = open_recording(document)
    with giving_warnings(recording):
        number = play_to(document, recording, at, before)
    return recording.game, number


@contextlib.contextmanager
def giving_warnings(recording: Recording) -> Iterator[None]:
    """Give its warnings after the block: also after an illegal action, which they may explain."""
    try:
        yield
    except InputError:
        warn(*recording.warnings)
        raise
    warn(*recording.warnings)


def play_to(
    document: Document,
    recording: Recording,
    at: int | str | None = None,
    before: int | None = None,
) -> int:
    """Play a fresh recording up to that point, and give its last action's number (0 for none).

    No later action is played, so an illegal one spoils nothing before it.
    """
    if at is not None and before is not None:
        raise InputError(f"give {Argument('at')} or {Argument('before')}, not both")
    if at is not None and not re.fullmatch("[-+]?[0-9]{1,18}", text(at)):
        return _play_to_round(document, recording, text(at))
    last = stop = max(recording.numbers, default=0)
    if at is not None or before is not None:
        name, number = ("at", int(text(at))) if before is None else ("before", before)
        stop = number if before is None else number - 1
        if stop < 0 or number > last:
            known = f"its actions run from 1 to {last}" if last else "it holds no actions"
            raise InputError(document.fault(Argument(name, number), f"no such action; {known}"))
    played = 0
    for index, number in enumerate(recording.numbers):
        if number > stop:
            break
        recording.play(index)
        played = number
    return played


def _play_to_round(document: Document, recording: Recording, name: str) -> int:
    wanted, played = _round_key(name), 0
    rounds: dict[str, None] = {}
    remaining = steps(recording)
    while True:
        if (current := recording.game.round) not in rounds:
            rounds[current] = None
            if wanted and (wanted == ["start"] or _round_key(current)[: len(wanted)] == wanted):
                return played
        if not (step := next(remaining, None)):
            break
        played = step[0]
    if wanted == ["end"]:
        return played
    cause = f"no such round; give an action's number, or one of {', '.join(rounds)}"
    raise InputError(document.fault(Argument("at", quoted(name)), cause))


def _round_key(name: str) -> list[str]:
    """The same for "OR 5.2", "or5.2" and "operating round 5.2"."""
    letters, numbers = re.findall("[a-z]+", name.lower()), re.findall("[0-9]+", name)
    if len(letters) > 1:
        letters = ["".join(word[0] for word in letters)]
    return letters + numbers
