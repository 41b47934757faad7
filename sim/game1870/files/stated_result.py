"""The final worths that a finished game's file states, set against those that its actions give."""

from collections.abc import Mapping

from sim.errors import Fault
from sim.files.documents import Document
from sim.game import Game
from sim.game1870.files.online.download import number_or_none


def result_warnings(
    document: Document, game: Game, seats: Mapping[str, int] | None = None
) -> list[Fault]:
    """`seats` gives each player's seat by the keys of `result`, where those are not names."""
    stated = document.content.get("result")
    if not stated or not isinstance(stated, dict) or not game.is_over:
        return []
    seats = seats or {name: seat for seat, name in enumerate(game.players)}
    theirs = {seats[key]: number_or_none(worth) for key, worth in stated.items() if key in seats}
    differences = [
        f"{name} has ${worth:,}, not ${theirs[seat]:,}"
        for seat, (name, worth) in enumerate(zip(game.players, game.worths(), strict=True))
        if theirs.get(seat) not in (None, worth)
    ]
    cause = f"differs from what the actions lead to, which is used: {'; '.join(differences)}"
    return [document.fault("result", cause)] if differences else []
