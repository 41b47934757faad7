"""Files that hold a game of 1870."""

from collections.abc import Sequence

from sim.documents import Document
from sim.game import Recording, Setup
from sim.game1870.game import Game1870
from sim.game1870.site.replay import SiteRecording


def new_game(setup: Setup, players: Sequence[str]) -> Game1870:
    return Game1870(setup, players)


def open_recording(document: Document) -> Recording:
    return SiteRecording(document)
