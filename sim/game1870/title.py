"""1870 behind the interface that every game shares."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.experiments.trials import Item, Plan, Simulator
from sim.files.documents import Document
from sim.game import Game, Recording, Setup
from sim.game1870.bots.roster import BOTS, STYLES
from sim.game1870.components import DATA, OPTIONS, PRIVATES, RULE_SETS, SLSF_PRIVATE
from sim.game1870.files import game_record
from sim.game1870.game import Game1870
from sim.game1870.variants import make_board, setting_faults, standard_settings
from sim.title import Title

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
    rules_version = 1
    player_counts = range(2, 8)
    unofficial_counts = (7,)  # 18xx.games seats seven
    rule_sets = RULE_SETS
    options = OPTIONS
    bots = BOTS
    styles = STYLES

    def settings(self) -> Mapping[str, Any]:
        return standard_settings()

    def check(self, setup: Setup) -> list[str]:
        return setting_faults(setup)

    def template(self, players: Sequence[str] | None) -> str:
        return game_record.template(players)

    def new_game(self, setup: Setup, players: Sequence[str]) -> Game:
        return Game1870(setup, players)

    def open(self, document: Document) -> Recording:
        return game_record.Recording1870(document)

    def with_actions(self, document: Document, actions: Sequence[str]) -> dict[str, Any]:
        return game_record.with_actions(document, actions)

    def without_last_action(self, document: Document) -> dict[str, Any]:
        return game_record.without_last_action(document)

    def simulator(self, setup: Setup, seed: int, start: Game | None = None) -> Simulator:
        from sim.game1870.simulation.simulator import Simulator1870

        assert start is None or isinstance(start, Game1870)
        return Simulator1870(setup, seed, start)

    def starting_cash(self, setup: Setup) -> int:
        return make_board(setup).starting_cash

    def items(self, setup: Setup) -> list[Item]:
        """Tried from nothing to well past what a private pays back in sale price and income."""
        board, items = make_board(setup), []
        for index, (name, private) in enumerate(zip(PRIVATES, board.privates, strict=True)):
            if not private.removed:
                sale = private.price if index == SLSF_PRIVATE else private.price * 3 // 2
                high = min(sale + 5 * private.revenue + 60, board.starting_cash)
                full_name = DATA["privates"][name]["name"]
                items.append(Item(name, full_name, private.price, 0, high, _SEEN[name]))
        return items

    def plans(self, setup: Setup, document: Document | None) -> list[Plan]:
        from sim.game1870.simulation.plans import default_plans, read_plans

        return default_plans(setup) if document is None else read_plans(setup, document)


TITLE = Title1870()
