"""1870 behind the interface that every game shares."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from sim.error_model import ErrorModel
from sim.files.documents import Document
from sim.game import Game, Recording, Setup
from sim.game1870 import settings
from sim.game1870.bots.expert.curriculum import CURRICULUM
from sim.game1870.bots.roster import BOTS
from sim.game1870.components import (
    DATA,
    NONE,
    OPTIONS,
    PRIVATES,
    RULE_SETS,
)
from sim.game1870.files import game_record
from sim.game1870.game import Game1870
from sim.game1870.variants import make_board
from sim.title import Title, seat_names
from sim.trials import Counted, Item, Plan, Simulator, Start

# What the few real games that we have seen paid, at the standard values.
_SEEN = {
    "GRSC": (20, 20),
    "MRBC": (40, 50),
    "SCC": (50, 75),
    "GSC": (80, 95),
    "SLSF": (140, 160),
    "MKT": (160, 215),
}


class Title1870(Title):
    name = "1870"
    rules_version = 3
    player_counts = range(2, 8)
    unofficial_counts = (7,)  # 18xx.games seats seven
    opening_rounds = ("auction", "SR 1")
    rule_sets = RULE_SETS
    options = OPTIONS
    curriculum = CURRICULUM
    bots = (*BOTS, *CURRICULUM.shipped)
    styles = tuple(CURRICULUM.shipped)
    balancing_keys: ClassVar = {
        "price": ("privates.{}.price", 5),
        "revenue": ("privates.{}.revenue", 1),
    }
    error_model = ErrorModel(0.012, 1.1, 0.71, moves_column="actions")

    def settings(self) -> Mapping[str, Any]:
        return dict(settings.standard_settings())

    def usual_settings(self, setup: Setup) -> Mapping[str, Any]:
        return settings.usual_settings(setup)

    def choices(self, key: str) -> Sequence[str]:
        return settings.setting_choices(key)

    def spelled(self, key: str, word: str) -> str:
        return settings.setting_spelled(key, word)

    def idle_settings(self, setup: Setup, bots: Sequence[str] | None = None) -> dict[str, str]:
        return settings.idle_settings(setup)

    def check(self, setup: Setup) -> list[str]:
        return settings.setting_faults(setup)

    def template(self, players: Sequence[str] | None) -> str:
        return game_record.template(players)

    def new_game(self, setup: Setup, players: Sequence[str]) -> Game:
        return Game1870(setup, players)

    def open(self, document: Document) -> Recording:
        return game_record.Recording1870(document)

    def without_last_action(self, document: Document) -> dict[str, Any]:
        return game_record.without_last_action(document)

    def simulator(self, setup: Setup, seed: int, start: Game | None = None) -> Simulator:
        from sim.game1870.simulation.simulator import Simulator1870

        start = start or self.new_game(setup, seat_names(setup))
        assert isinstance(start, Game1870)
        if setup.is_version_1:  # which a start that came as a state's content has forgotten
            start = Game1870(setup, start.players, start.state.copy())
        return Simulator1870(self, setup, seed, start)

    def count_recorded(self, recording: Recording) -> Counted:
        from sim.game1870.simulation.recorded import count_recorded

        return count_recorded(recording)

    def starting_cash(self, setup: Setup) -> int:
        return make_board(setup).starting_cash

    def items(self, setup: Setup) -> list[Item]:
        board = make_board(setup)
        return [
            Item(
                name,
                DATA["privates"][name]["name"],
                private.price,
                0,
                board.starting_cash,
                _SEEN.get(name),
            )
            for name, private in zip(PRIVATES, board.privates, strict=True)
            if not private.removed
        ]

    def items_with_powers(self, setup: Setup) -> list[str]:
        privates = zip(PRIVATES, make_board(setup).privates, strict=True)
        return [name for name, private in privates if private.power != NONE and not private.removed]

    def plans(self, setup: Setup, document: Document | None) -> list[Plan]:
        from sim.game1870.simulation.plans import PlanReader1870, default_plans

        return default_plans(setup) if document is None else PlanReader1870(setup, document).read()

    def plans_from(self, start: Game, seat: int, document: Document | None) -> list[Plan]:
        from sim.game1870.simulation.plans_from_here import plans_from

        assert isinstance(start, Game1870)
        return plans_from(start, seat, document)

    def starts(self, setup: Setup, won: Mapping[str, int]) -> list[Start]:
        from sim.game1870.simulation.plans import starts

        return starts(make_board(setup), won)

    def plan_in_words(self, plan: Plan) -> list[str]:
        from sim.game1870.simulation.plan_words import line_in_words

        return line_in_words(plan.steps)

    def plan_obstacle(self, setup: Setup, plan: Plan) -> str | None:
        from sim.game1870.simulation.plan_words import obstacle

        return obstacle(make_board(setup), plan.steps)


TITLE = Title1870()
