"""1870 behind the interface of `analysis`. Each part is imported when a command needs it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from analysis.games.run_question import RunRequest
from analysis.output.answers import Answer
from analysis.titles import ExactLoss, Reason, RunReview, TitleAnalysis
from sim.files.documents import FORMAT_VERSION, Document
from sim.game import Game
from sim.loading import replay
from sim.turns import Actions, Turn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.board.stores import Store
    from analysis.board.views import MomentView, Pieces, View
    from sim.game1870.game import Game1870


class Analysis1870(TitleAnalysis):
    def best_runs(self, request: RunRequest, document: Document) -> Iterable[Answer]:
        from analysis.game1870.run.command import best_runs

        return best_runs(request, document)

    def draw_game(self, game: Game) -> "Figure":
        from analysis.game1870.drawing.pictures import draw_game

        return draw_game(cast("Game1870", game))

    def moment_view(self) -> "MomentView":
        from analysis.game1870.board.moment_view import Moment1870

        return Moment1870()

    def position_view(self, store: "Store", page: str) -> "View":
        from analysis.game1870.board.position_view import PositionView

        return PositionView(store, page)

    def rule_sets(self) -> dict[str, str]:
        return {
            "errata": "follow the board's arrows: a payout at the ledge moves the marker up",
            "printed": "follow the rule book's misprint: a payout moves it across the ledge",
            "18xx.games": "play as that site does, with the board's arrows",
        }

    def empty_position(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "game": "1870", "phase": "1"}

    def is_download(self, document: Document) -> bool:
        from sim.game1870.files.online.download import is_download

        return is_download(document)

    def show_position(self, document: Document, picture: Path | None) -> Answer:
        from analysis.game1870.show import show_position

        return show_position(document, picture)

    def threats(self, game: Game) -> dict[str, list[str]]:
        from analysis.game1870.threats import threat_sentences

        return threat_sentences(cast("Game1870", game))

    def routes_run(self, game: Game, action: int) -> list[dict[str, Any]]:
        from analysis.game1870.run.run_answer import routes_json

        runs = cast("Game1870", game).runs
        return routes_json(next(played.run for played in runs if played.action == action))

    def is_run(self, words: str) -> bool:
        return words.partition(" ")[0] == "run"

    def reasons(self, start: Game, one: Game, other: Game) -> Iterable[Reason]:
        from analysis.game1870.reasons import Comparison

        return Comparison(*(cast("Game1870", game) for game in (start, one, other))).reasons()

    def richest_turns(self, game: Game) -> list[Actions]:
        from analysis.game1870.exact_losses import richest_builds

        return [build.actions for build in richest_builds(cast("Game1870", game))]

    def exact_losses(self, turn: Turn) -> list[ExactLoss]:
        from analysis.game1870.exact_losses import exact_losses

        return list(exact_losses(turn))

    def draw_turns(self, game: Game, turns: Sequence[Sequence[str]]) -> list[str]:
        from analysis.game1870.drawing.turns import draw_turns

        return draw_turns(cast("Game1870", game), turns)

    def turn_pieces(self, game: Game, turn: Sequence[str]) -> "Pieces":
        from analysis.game1870.board.map_pieces import turn_pieces

        return turn_pieces(cast("Game1870", game), turn)

    def review_runs(
        self, document: Document, at: int | str | None, before: int | None
    ) -> RunReview:
        from analysis.game1870.review import review_runs

        return review_runs(cast("Game1870", replay(document, at, before)[0]))

    def review_page(self, review: RunReview, name: str) -> str:
        from analysis.game1870.review import Review
        from analysis.game1870.review_page import review_page

        assert isinstance(review, Review)
        return review_page(review, name)


ANALYSIS = Analysis1870()
