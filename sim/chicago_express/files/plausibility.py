"""What a state may hold, but play cannot have led to: most likely a slip of the keyboard.

Each warning's place is its key in the file.
"""

from collections.abc import Iterator, Sequence

from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANIES,
    DETROIT,
    DEVELOP_DIAL,
    EXPAND_DIAL,
    MAX_BUILD,
    OPENING_SHARES,
    OVER,
    WABASH,
)
from sim.chicago_express.notation.display import round_name
from sim.chicago_express.rules.development import development_grant
from sim.chicago_express.rules.legal_moves import occupied
from sim.chicago_express.state import State, round_number
from sim.errors import Fault


def state_warnings(board: Board, state: State, players: Sequence[str]) -> Iterator[Fault]:
    yield from _money(board, state, players)
    yield from _actions(board, state)


def _money(board: Board, state: State, players: Sequence[str]) -> Iterator[Fault]:
    holders = [(f"players.{n}", p.cash) for n, p in zip(players, state.players, strict=False)]
    holders += [(f"companies.{n}", c.cash) for n, c in zip(COMPANIES, state.companies, strict=True)]
    held, most = sum(cash for _, cash in holders), _most_cash(board, state)
    if held > most:
        richest, cash = max(holders, key=lambda holder: holder[1])
        cause = (
            f"with ${cash:,} here, players and companies hold ${held:,}, but no more than "
            f"${most:,} is possible by {round_name(state)}; check the cash and `round`"
        )
        yield Fault(cause, f"{richest}.cash")


def _most_cash(board: Board, state: State) -> int:
    """Had track been free, and every dividend as high as today's: incomes never fall."""
    cash = board.players * board.starting_cash
    rounds_paid = round_number(state) - (state.stage != OVER)
    for number, company in enumerate(state.companies):
        if company.open:
            in_chicago = company.distance == 0
            cash += (company.income + max(0, company.held - 1)) * (rounds_paid + in_chicago)
            developed = [each for each in occupied(state, number) if state.developed[each]]
            cash += sum(development_grant(board, hex_index) for hex_index in developed)
    return cash


def _actions(board: Board, state: State) -> Iterator[Fault]:
    """Each dial allows so many actions in a round."""

    def taken(dial: int) -> int:
        return (round_number(state) - 1) * board.dials[dial] + state.dials[dial]

    open_companies = [number for number, company in enumerate(state.companies) if company.open]
    built = sum(len(occupied(state, number)) - 1 for number in open_companies)
    sold = sum(company.held for company in state.companies)
    developed = sum(state.developed.tolist()) - state.developed[DETROIT]
    free_auctions = OPENING_SHARES + state.companies[WABASH].open
    for count, most, what in (
        (built, MAX_BUILD * taken(EXPAND_DIAL), "locomotives placed"),
        (sold, free_auctions + taken(AUCTION_DIAL), "shares sold"),
        (developed, taken(DEVELOP_DIAL), "developments"),
    ):
        if count > most:
            cause = f"with these dials, {round_name(state)} allows {most} {what}, not {count}"
            yield Fault(cause, "round")
