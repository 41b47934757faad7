"""What the rules alone show to be better after one turn of Chicago Express than after another."""

from collections.abc import Iterator

from analysis.titles import Reason
from sim.chicago_express.components import COMPANIES, NONE
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.rules.dividends import dividend
from sim.chicago_express.state import State, divide_up
from sim.wording import dollars

# Rough weights, which only order the reasons.
_ROUNDS = 3  # for which a better dividend counts
_HEX, _TREASURY = 1.5, 0.3  # a hex nearer to Chicago, and a dollar that a company has left


def reasons(start: ChicagoExpress, one: ChicagoExpress, other: ChicagoExpress) -> Iterator[Reason]:
    seat = start.acting or 0
    if start.state.auction.company != NONE:
        yield from _bidding(start, one.state, other.state)
    elif one.round == other.round:  # or only one of them has had its dividends
        yield from _incomes(start, one.state, other.state)
        if (paid := one.worths()[seat] - other.worths()[seat]) > 0:
            yield Reason(paid, f"It pays you {dollars(paid)} now.")
        yield from _companies(start, one.state, other.state)


def _bidding(start: ChicagoExpress, one: State, other: State) -> Iterator[Reason]:
    seat, company = start.acting or 0, start.state.auction.company
    name, railway = COMPANIES[company], start.state.companies[company]
    each = divide_up(railway.income, railway.held + 1)
    held, cash = start.state.players[seat].shares[company], start.state.players[seat].cash

    def offered(state: State) -> int:
        if state.players[seat].shares[company] > held:
            return state.companies[company].cash - railway.cash
        return state.auction.bid if state.auction.leader == seat else 0

    bid, otherwise = offered(one), offered(other)
    pays = f"the {name} share pays {dollars(each)} a round at today's income"
    if bid and not otherwise:
        yield Reason(_ROUNDS * each, f"You stay in the bidding, at {dollars(bid)}, and {pays}.")
    elif otherwise > bid:
        kept = f"{dollars(otherwise - bid)} of your {dollars(cash)}"
        yield Reason(otherwise - bid, f"You keep {kept}, while {pays}.")


def _income(state: State, seat: int) -> int:
    shares = state.players[seat].shares
    return sum(shares[company] * dividend(state, company) for company in range(len(COMPANIES)))


def _incomes(start: ChicagoExpress, one: State, other: State) -> Iterator[Reason]:
    """The player's, and the one rival's that falls most."""
    seats = range(len(start.players))
    gains = [_income(one, seat) - _income(other, seat) for seat in seats]
    rival = min((seat for seat in seats if seat != start.acting), key=gains.__getitem__)
    for seat, weight, words in (
        (start.acting or 0, _ROUNDS, "Your shares pay"),
        (rival, -_ROUNDS / (len(seats) - 1), f"It holds {start.players[rival]}'s dividends to"),
    ):
        amounts = f"{dollars(_income(one, seat))} a round, not {dollars(_income(other, seat))}"
        yield Reason(weight * gains[seat], f"{words} {amounts}.")


def _companies(start: ChicagoExpress, one: State, other: State) -> Iterator[Reason]:
    for company, name in enumerate(COMPANIES):
        now, otherwise = one.companies[company], other.companies[company]
        if not (now.held and otherwise.held):
            continue
        edge = one.players[start.acting or 0].shares[company] / now.held - 1 / len(start.players)
        whose = f"The {name}" + ", in which your rivals have more," * (edge < 0)
        if now.distance != otherwise.distance:
            hexes = f"{now.distance} hex{'es' * (now.distance > 1)} from Chicago"
            where = f"is {hexes}, not {otherwise.distance}" if now.distance else "reaches Chicago"
            yield Reason(_HEX * edge * (otherwise.distance - now.distance), f"{whose} {where}.")
        words = f"{whose} has {dollars(now.cash)} left, not {dollars(otherwise.cash)}."
        yield Reason(_TREASURY * edge * (now.cash - otherwise.cash), words)
