"""Chicago Express behind the interface of `analysis`. Each part is imported when it is needed."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

from analysis.games.run_question import RunRequest
from analysis.output.answers import Answer
from analysis.titles import Reason, TitleAnalysis
from sim.files.documents import Document
from sim.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.board.views import MomentView, Pieces
    from sim.chicago_express.game import ChicagoExpress


class ChicagoExpressAnalysis(TitleAnalysis):
    def best_runs(self, request: RunRequest, document: Document) -> Iterable[Answer]:
        from analysis.chicago_express.run import best_runs

        return best_runs(request, document)

    def draw_game(self, game: Game) -> "Figure":
        from analysis.chicago_express.drawing.pictures import draw_game

        return draw_game(game)

    def draw_turns(self, game: Game, turns: Sequence[Sequence[str]]) -> list[str]:
        from analysis.chicago_express.drawing.turns import draw_turns

        return draw_turns(cast("ChicagoExpress", game), turns)

    def turn_pieces(self, game: Game, turn: Sequence[str]) -> "Pieces":
        from analysis.chicago_express.board.moment_view import turn_pieces

        return turn_pieces(cast("ChicagoExpress", game), turn)

    def reasons(self, start: Game, one: Game, other: Game) -> Iterable[Reason]:
        from analysis.chicago_express.reasons import reasons

        return reasons(*(cast("ChicagoExpress", game) for game in (start, one, other)))

    def moment_view(self) -> "MomentView":
        from analysis.chicago_express.board.moment_view import ExpressMoment

        return ExpressMoment()


ANALYSIS = ChicagoExpressAnalysis()
