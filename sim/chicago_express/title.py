"""Chicago Express behind the interface that every game shares."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from sim.chicago_express.bots.expert.curriculum import CURRICULUM
from sim.chicago_express.bots.roster import BOTS
from sim.chicago_express.components import COMPANIES, DATA, MAX_PLAYERS, NAME, OPENING_SHARES
from sim.chicago_express.files.game_record import (
    ChicagoExpressRecording,
    trimmed,
    without_last_move,
)
from sim.chicago_express.files.templates import template
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.simulation import plans as lines
from sim.chicago_express.simulation.plans_from_here import plans_from
from sim.chicago_express.variants import (
    TERRAIN,
    idle_settings,
    make_board,
    setting_faults,
    standard_settings,
)
from sim.error_model import ErrorModel
from sim.experiments.user_bots import SEARCH
from sim.files.documents import Document
from sim.game import Game, Recording, Setup
from sim.title import Title, seat_names
from sim.trials import Counted, Item, Plan, Simulator, Start


class ChicagoExpressTitle(Title):
    name = NAME
    rules_version = 1
    player_counts = range(2, MAX_PLAYERS + 1)
    opening_rounds = ("opening", "round 1")
    rule_sets = ("standard",)
    options = ()
    curriculum = CURRICULUM
    bots = (*BOTS, SEARCH, *CURRICULUM.shipped)
    styles = tuple(CURRICULUM.shipped)
    pace = 8000
    error_model = ErrorModel(0.11, 0.85, 0.55)
    balancing_keys: ClassVar = {
        "price": ("companies.{}.minimum_bid", 1),
        "revenue": ("companies.{}.income", 1),
    }
    search_horizon, thoroughness = 1, 2

    def settings(self) -> Mapping[str, Any]:
        return dict(standard_settings())

    def choices(self, key: str) -> Sequence[str]:
        return TERRAIN

    def idle_settings(self, setup: Setup, bots: Sequence[str] | None = None) -> dict[str, str]:
        return idle_settings(setup, bots)

    def check(self, setup: Setup) -> list[str]:
        return setting_faults(setup)

    def template(self, players: Sequence[str] | None) -> str:
        return template(players)

    def new_game(self, setup: Setup, players: Sequence[str]) -> Game:
        return ChicagoExpress(setup, trimmed(players))

    def open(self, document: Document) -> Recording:
        return ChicagoExpressRecording(document)

    def without_last_action(self, document: Document) -> dict[str, Any]:
        return without_last_move(document)

    def simulator(self, setup: Setup, seed: int, start: Game | None = None) -> Simulator:
        from sim.chicago_express.simulation.simulator import ExpressSimulator

        start = start or self.new_game(setup, seat_names(setup))
        assert isinstance(start, ChicagoExpress)
        return ExpressSimulator(self, setup, seed, start)

    def count_recorded(self, recording: Recording) -> Counted:
        from sim.chicago_express.simulation.recorded import count_recorded

        return count_recorded(recording)

    def starting_cash(self, setup: Setup) -> int:
        return make_board(setup).starting_cash

    def items(self, setup: Setup) -> list[Item]:
        """A share's face value is its minimum bid. Few are worth four times their first income."""
        board, items = make_board(setup), []
        for name, charter in zip(COMPANIES[:OPENING_SHARES], board.charters, strict=False):
            cash, face = board.starting_cash, charter.minimum_bid
            high = min(cash, max(4 * charter.income, 2 * face, cash * 3 // 5))
            items.append(Item(name, DATA["companies"][name]["name"], face, face, high))
        return items

    def plans(self, setup: Setup, document: Document | None) -> list[Plan]:
        if document is None:
            return lines.default_plans(setup)
        return lines.ExpressPlanReader(setup, document).read()

    def plans_from(self, start: Game, seat: int, document: Document | None) -> list[Plan]:
        assert isinstance(start, ChicagoExpress)
        return plans_from(start, seat, document)

    def starts(self, setup: Setup, won: Mapping[str, int]) -> list[Start]:
        return [Start(move, 0, {"moves": [move]}) for move in lines.first_moves(won)]

    def plan_in_words(self, plan: Plan) -> list[str]:
        return lines.line_in_words(plan.steps)

    def plan_obstacle(self, setup: Setup, plan: Plan) -> str | None:
        return lines.obstacle(setup, plan.steps)


TITLE = ChicagoExpressTitle()
