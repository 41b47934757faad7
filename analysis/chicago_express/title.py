"""Chicago Express behind the interface of `analysis`. Each part is imported when it is needed."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from analysis.games.run_question import RunRequest
from analysis.output.answers import Answer
from analysis.titles import TitleAnalysis
from sim.files.documents import Document
from sim.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.board.views import MomentView


class ChicagoExpressAnalysis(TitleAnalysis):
    def best_runs(self, request: RunRequest, document: Document) -> Iterable[Answer]:
        from analysis.chicago_express.run import best_runs

        return best_runs(request, document)

    def draw_game(self, game: Game) -> "Figure":
        from analysis.chicago_express.drawing.pictures import draw_game

        return draw_game(game)

    def draw_actions(self, game: Game, actions: Sequence[str]) -> list[str]:
        from analysis.chicago_express.drawing.pictures import draw_actions

        return draw_actions(game, actions)

    def moment_view(self) -> "MomentView":
        from analysis.chicago_express.board.moment_view import ExpressMoment

        return ExpressMoment()


ANALYSIS = ChicagoExpressAnalysis()
