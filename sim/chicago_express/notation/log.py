"""The events of a game of Chicago Express, in words."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.chicago_express import happenings
from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    CHICAGO,
    COMPANIES,
    DETROIT,
    DIALS,
    HEXES,
    NONE,
    WABASH,
    hex_label,
)
from sim.chicago_express.moves import (
    BID,
    DECLINE,
    OFFER,
    PASS,
    SALE,
    company_of,
    hexes_of,
    kind_of,
    value_of,
)
from sim.chicago_express.notation.display import round_name
from sim.chicago_express.rules.development import development_grant
from sim.chicago_express.rules.turns import acting_seat
from sim.chicago_express.state import State, has_track
from sim.events import BANK_ACCOUNT, Log, Payment
from sim.wording import dollars, series


class ChicagoExpressLog(Log):
    corporation_ids, hex_ids = COMPANIES, HEXES

    def __init__(self, board: Board, state: State, players: Sequence[str], action: int) -> None:
        super().__init__(players, action, round_name(state))
        self.board, self.state = board, state

    def hear(self, happening: int, *details: Any) -> None:
        _HEARD[happening](self, *details)

    def move_chosen(self, move: int) -> None:
        """Only what the rules will not tell."""
        kind, seat, on_sale = kind_of(move), acting_seat(self.state), self.state.auction.company
        name = self.players[seat]
        if kind in (OFFER, SALE) and on_sale == NONE:
            text = f"{name} puts a share of {COMPANIES[company_of(move)]} up for auction."
            self.write("auction", text, seat)
        elif kind == BID:
            text = f"{name} bids {dollars(value_of(move, 0))} for the {COMPANIES[on_sale]} share."
            self.write("bid", text, seat)
        elif kind == PASS:
            self.write("bid", f"{name} drops out of the bidding.", seat)
        elif kind == DECLINE:
            text = f"{name} moves the {DIALS[value_of(move, 0)]} dial and does nothing."
            self.write("pass", text, seat)

    def auction_ends(self, company: int, price: int, buyer: int) -> None:
        share = f"a share of {COMPANIES[company]}"
        if buyer == NONE:
            self.write("auction", f"Nobody bids for {share}, so it stays unsold.", None, company)
        elif not price:
            text = f"Nobody bids, so {self.players[buyer]} gets {share} for $0."
            self.write("auction", text, None, company)
        else:
            text = f"{self.players[buyer]} wins {share} for {dollars(price)}, paid to its treasury."
            paid = Payment(self.purse(buyer), self.treasury(company), price)
            self.write("auction", text, buyer, company, payments=[paid])

    def expanded(self, move: int, cost: int, gain: int) -> None:
        company, hexes, seat = company_of(move), hexes_of(move), self.state.turn
        income = dollars(self.state.companies[company].income)
        text = f"{self.players[seat]} expands {COMPANIES[company]}"
        text += f" to {series(map(hex_label, hexes))}, which costs it {dollars(cost)}. Its income"
        text += f" rises by {dollars(gain)} to {income}." if gain else f" stays at {income}."
        paid = Payment(self.treasury(company), BANK_ACCOUNT, cost)
        self.write("track", text, seat, company, hexes, [paid])

    def hex_develops(self, hex_index: int, gain: int) -> None:
        there = [c for c in range(len(COMPANIES)) if has_track(self.state, c, hex_index)]
        grant, place = development_grant(self.board, hex_index), hex_label(hex_index)
        seat = None if hex_index == DETROIT else self.state.turn
        text = f"{place} grows." if seat is None else f"{self.players[seat]} develops {place}."
        if there and gain:
            text += (
                f" The income of {series(COMPANIES[c] for c in there)} rises by {dollars(gain)}."
            )
        if grant:
            text += f" The bank pays {series(COMPANIES[c] for c in there)} {dollars(grant)}."
        paid = [Payment(BANK_ACCOUNT, self.treasury(company), grant) for company in there]
        self.write("develop", text, seat, None, [hex_index], paid)

    def chicago_reached(self, company: int) -> None:
        text = f"{COMPANIES[company]} reaches Chicago, and pays an extra dividend."
        self.write("chicago", text, None, company, [CHICAGO])

    def wabash_opened(self) -> None:
        home = self.board.charters[WABASH].home
        text = f"The Wabash opens in {hex_label(home)}, and its first share goes up for auction."
        self.write("float", text, None, WABASH, [home])

    def dividend_paid(self, company: int, each: int) -> None:
        holdings = [self.state.players[seat].shares[company] for seat in range(len(self.players))]
        parts, paid = self.dividends([each * held for held in holdings])
        if paid:
            text = f"{COMPANIES[company]} pays {dollars(each)} a share: {series(parts)}."
            self.write("dividend", text, None, company, payments=paid)

    def round_ends(self) -> None:
        self.write("dividend", "Two dials are red, so the companies pay dividends.")

    def round_begun(self) -> None:
        self.round = round_name(self.state)
        first = self.players[self.state.turn]
        self.write("round", f"{self.round.capitalize()} begins, with {first} to play.")


_HEARD: dict[int, Callable[..., None]] = {
    happenings.MOVE_CHOSEN: ChicagoExpressLog.move_chosen,
    happenings.AUCTION_ENDS: ChicagoExpressLog.auction_ends,
    happenings.EXPANDED: ChicagoExpressLog.expanded,
    happenings.HEX_DEVELOPS: ChicagoExpressLog.hex_develops,
    happenings.CHICAGO_REACHED: ChicagoExpressLog.chicago_reached,
    happenings.WABASH_OPENED: ChicagoExpressLog.wabash_opened,
    happenings.DIVIDEND_PAID: ChicagoExpressLog.dividend_paid,
    happenings.ROUND_ENDS: ChicagoExpressLog.round_ends,
    happenings.ROUND_BEGUN: ChicagoExpressLog.round_begun,
}
