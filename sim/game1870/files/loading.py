"""The position in any 1870 file: a bare one, a full state, or a game at any point of its play."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from sim.errors import InputError
from sim.files.documents import Document, read_document
from sim.game1870.files.position_file import Position, read_position
from sim.loading import is_game, replay, title_name, unwrapped

if TYPE_CHECKING:
    from sim.game1870.game import Game1870


def load_position(
    source: "str | Path | Game1870", at: int | str | None = None, before: int | None = None
) -> Position:
    """The map and trains of an 1870 file or game, which give `best_run()` and `track_graph()`."""
    if not isinstance(source, str | Path):
        return position_of(source)
    document = unwrapped(read_document(source))
    if (title := title_name(document)) != "1870":
        raise InputError(document.fault("game", f"only 1870 has trains to run, not {title}"))
    return open_position(document, at, before)[0]


def open_position(
    document: Document, at: int | str | None = None, before: int | None = None
) -> tuple[Position, "Game1870 | None"]:
    """The position, and the game that it is part of, if any."""
    if not is_game(document) and at is None and before is None:
        return read_position(document), None
    game = cast("Game1870", replay(document, at, before)[0])
    return position_of(game), game


def position_of(game: "Game1870") -> Position:
    """A copy of the game's layout, with the corporation that runs next as the operating one."""
    corporation: int | None
    try:
        corporation, connection = game.settled().about_to_run()
    except InputError:  # none has floated
        corporation, connection = None, False
    return Position(game.setup, game.board, game.state.layout.copy(), corporation, connection)
