"""A share at auction, and the moves that give it to one seat or another."""

from routes.jit.bits import contains
from sim.chicago_express.components import COMPANIES, NONE
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.moves import OFFER, SALE, company_of, kind_of, make_move
from sim.chicago_express.rules.auction import lowest_bid, minimum_bid
from sim.trials import Lot, Sale


def lot(game: ChicagoExpress, move: int) -> Lot | None:
    state, seat, auction = game.state, game.acting or 0, game.state.auction
    company = company_of(move) if kind_of(move) == OFFER else auction.company
    if company == NONE:
        return None
    low = minimum_bid(game.board, state, company)
    if auction.company != NONE:
        low = lowest_bid(game.board, state)
    cash = game.worths()
    others = [s for s in range(len(cash)) if s != seat and not contains(auction.passed, s)]
    rival = max(others, key=lambda s: (s == auction.leader, cash[s]), default=NONE)
    if rival == NONE or low > cash[seat] or (rival != auction.leader and low > cash[rival]):
        return None
    return Lot(COMPANIES[company], range(low, cash[seat] + 1), rival)


def sale_move(game: ChicagoExpress, sale: Sale) -> int:
    company = COMPANIES.index(sale.item)
    price = max(sale.price, minimum_bid(game.board, game.state, company))
    return make_move(SALE, company, min(price, game.worths()[sale.seat]), sale.seat, NONE)
