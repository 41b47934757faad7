"""The legal moves of Chicago Express as buttons, and as taps on the map."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analysis.board.widgets import Block, Button, Buttons, Text, action_button
from analysis.chicago_express.drawing.board_map import COMPANY_COLORS
from sim.chicago_express import moves as move
from sim.chicago_express.components import COMPANIES, DIALS, HEXES, NONE
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.notation.actions import spell_move
from sim.chicago_express.rules.auction import minimum_bid
from sim.chicago_express.rules.legal_moves import turn_moves
from sim.chicago_express.rules.track import building_cost
from sim.chicago_express.state import hex_income
from sim.game import Action


class Expansion(NamedTuple):
    move: int
    hexes: list[int]
    cost: int
    income: int


class Moves:
    def __init__(self, game: ChicagoExpress) -> None:
        self.game, board, state = game, game.board, game.state
        self.is_bidding = state.auction.company != NONE
        self.legal = [] if self.is_bidding else turn_moves(board, state)
        self.expansions: dict[int, list[Expansion]] = {}
        for each in self._of_kind(move.EXPAND):
            hexes = move.hexes_of(each)
            cost = sum(building_cost(board, state, n) for n in hexes)
            income = sum(hex_income(board, state, n) for n in hexes)
            expansion = Expansion(each, hexes, cost, income)
            self.expansions.setdefault(move.company_of(each), []).append(expansion)

    def _of_kind(self, kind: int) -> list[int]:
        return [each for each in self.legal if move.kind_of(each) == kind]

    def _action(self, chosen: int) -> Action:
        return Action(spell_move(chosen, self.game.players))

    def blocks(self, suggested: Sequence[tuple[int, Sequence[str]]]) -> Iterator[Block]:
        """`suggested` holds expansions, each a company and its hexes, to offer if legal."""
        if self.is_bidding:
            actions = self.game.legal_actions()
            yield Buttons([action_button(a, a.words.capitalize(), key=a.words[0]) for a in actions])
            return
        if offers := [self._offer(move.company_of(each)) for each in self._of_kind(move.OFFER)]:
            yield Buttons(offers, "Auction")
        if self.expansions:
            best = [
                self.expansion_button(each)
                for company, hexes in suggested
                for each in self.expansions.get(company, ())
                if set(hexes) == {HEXES[n] for n in each.hexes}
            ]
            yield Buttons(
                best, "Expand: tap hexes on the map" + ", or take the best" * bool(best), "list"
            )
        if developments := [self._named(each, HEXES) for each in self._of_kind(move.DEVELOP)]:
            yield Buttons(developments, "Develop")
        yield Buttons([self._named(each, DIALS) for each in self._of_kind(move.DECLINE)], "Decline")

    def _offer(self, company: int) -> Button:
        action, price = self._action(move.offer_move(company)), self._minimum_bid(company)
        looks = {"name": action.words, "color": COMPANY_COLORS[company], "note": f"from ${price}"}
        return action_button(action, COMPANIES[company], **looks)

    def _minimum_bid(self, company: int) -> int:
        return minimum_bid(self.game.board, self.game.state, company)

    def _named(self, chosen: int, names: Sequence[str]) -> Button:
        action = self._action(chosen)
        return action_button(action, names[move.value_of(chosen, 0)], name=action.words)

    def expansion_button(self, expansion: Expansion) -> Button:
        action = self._action(expansion.move)
        note = f"costs ${expansion.cost}, income +${expansion.income}"
        color = COMPANY_COLORS[move.company_of(expansion.move)]
        return action_button(action, f"E{action.words[1:]}", note=note, color=color)

    def through(self, hexes: Sequence[int]) -> list[Expansion]:
        """For each company, the shortest and cheapest expansion that takes in all these hexes."""
        fitting = (
            [each for each in listed if set(hexes) <= set(each.hexes)]
            for listed in self.expansions.values()
        )
        return [
            min(listed, key=lambda each: (len(each.hexes), each.cost, -each.income))
            for listed in fitting
            if listed
        ]

    def on_hexes(self, picked: Sequence[int]) -> Iterator[Block]:
        """The last hex tapped can be developed; all of them together can be built."""
        buttons = [self.expansion_button(each) for each in self.through(picked)]
        if buttons and len(picked) < max(len(e.hexes) for v in self.expansions.values() for e in v):
            yield Text("Tap more hexes to build on them too.", "note")
        if (development := move.plain_move(move.DEVELOP, picked[-1])) in self.legal:
            buttons.append(action_button(self._action(development), f"Develop {HEXES[picked[-1]]}"))
        yield Buttons(buttons, style="list") if buttons else Text("No move here now.", "note")
