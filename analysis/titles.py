"""What each title adds to `analysis`: its answers to `run`, its pictures and its review."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from analysis.games.run_question import RunRequest
from analysis.output.answers import Answer
from sim.files.documents import Document
from sim.game import Game
from sim.turns import Actions, Turn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.board.stores import Store
    from analysis.board.views import MomentView, Pieces, View

# Imported on first use, so that one game never loads or compiles another.
ANALYSES = {"1870": ".game1870.title", "chicago-express": ".chicago_express.title"}


class RunReview(Answer, Protocol):
    """Every run of a game, beside the best."""

    @property
    def runs(self) -> Sequence[Answer]: ...


class ExactLoss(NamedTuple):
    """Revenue that a corporation missed, by the rules alone."""

    action: int
    round: str
    player: str
    kind: str  # "run", "build" or "connection"
    revenue: int
    words: str
    better_turn: Actions

    @property
    def sentence(self) -> str:
        build = f" It is “{'; '.join(self.better_turn)}”." * (self.kind != "run")
        return f"${self.revenue} at action {self.action}, {self.round}: {self.words}.{build}"


class Reason(NamedTuple):
    """An exact difference between two turns, as a sentence in favour of the first."""

    dollars: float  # roughly what it is worth to the player; it speaks for the turn only above 0
    words: str


class TitleAnalysis(ABC):
    @abstractmethod
    def best_runs(self, request: RunRequest, document: Document) -> Iterable[Answer]: ...

    @abstractmethod
    def draw_game(self, game: Game) -> "Figure": ...

    @abstractmethod
    def moment_view(self) -> "MomentView":
        """How `board` shows the moments of one game."""

    def position_view(self, store: "Store", page: str) -> "View | None":
        """How one of the board's pages edits a bare position; None if the title has none."""
        return None

    def rule_sets(self) -> dict[str, str]:
        """Those among which a new table game must choose, each with what sets it apart."""
        return {}

    def empty_position(self) -> dict[str, Any] | None:
        """The content of a file with nothing on the map yet; None likewise."""
        return None

    def is_download(self, document: Document) -> bool:
        """Whether the file is another program's record, which `board` never changes."""
        return False

    def show_position(self, document: Document, picture: Path | None) -> Answer | None:
        """None if the title has no bare positions, only games."""
        return None

    def threats(self, game: Game) -> dict[str, list[str]]:
        """What the rules allow to happen to a player next: sentences under their headings."""
        return {}

    def routes_run(self, game: Game, action: int) -> list[dict[str, Any]]:
        """As JSON, the routes of the run that was this action of the game."""
        return []

    def is_run(self, words: str) -> bool:
        """Whether the action runs trains, which `exact_losses` judges better than any bot."""
        return False

    def reasons(self, start: Game, one: Game, other: Game) -> Iterable[Reason]:
        """`one` and `other` are the games after two turns from `start`."""
        return []

    def richest_turns(self, game: Game) -> list[Actions]:
        """The starts of those that the rules alone show to pay most at once."""
        return []

    def exact_losses(self, turn: Turn) -> list[ExactLoss]:
        return []

    @abstractmethod
    def draw_turns(self, game: Game, turns: Sequence[Sequence[str]]) -> list[str]:
        """As SVG, one part of the map or the market after each turn, if any changes either."""

    @abstractmethod
    def turn_pieces(self, game: Game, turn: Sequence[str]) -> "Pieces":
        """What `board` lays over its map of this game to show a turn. It may search."""

    def review_runs(
        self, document: Document, at: int | str | None, before: int | None
    ) -> RunReview | None:
        """None if the title has no runs."""
        return None

    def review_page(self, review: RunReview, name: str) -> str:
        """What `review_runs` gave, as a page about the file of this name."""
        raise NotImplementedError


def title_analysis(title: str) -> TitleAnalysis:
    return cast(TitleAnalysis, importlib.import_module(ANALYSES[title], __package__).ANALYSIS)
