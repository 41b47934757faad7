"""A private at auction, and the states in which it has gone to one seat or another."""

from sim.game1870 import moves as move
from sim.game1870.components import NONE, PRIVATES
from sim.game1870.game import Game1870
from sim.game1870.moves import Move
from sim.game1870.rules import auction
from sim.trials import Lot, Sale

_HIGHEST = 60  # dollars over twice the face value, beyond which no private is worth asking about


def lot(game: Game1870, chosen: Move) -> Lot | None:
    board, state, seat = game.board, game.state, game.acting or 0
    private = chosen.what if chosen.kind == move.BID else auction.contested(board, state)
    if private == NONE or auction.is_purchase(board, state, private):
        return None
    low = auction.lowest_bid(board, state, private)
    high = max(low, 2 * board.privates[private].price) + _HIGHEST
    prices = range(low, min(high, auction.free_cash(state, seat, private)) + 1, auction.RAISE)
    rival = max(
        (other for other in range(board.players) if other != seat),
        key=lambda s: (state.players[s].bids[private], auction.free_cash(state, s, private)),
    )
    return Lot(PRIVATES[private], prices, rival) if prices else None


def after_sale(game: Game1870, sale: Sale) -> Game1870:
    board, state, private = game.board, game.state.copy(), PRIVATES.index(sale.item)
    price = min(sale.price, auction.free_cash(state, sale.seat, private))
    for seat in range(board.players):
        state.players[seat].bids[private] = 0
    auction.award(board, state, sale.seat, private, price)
    auction.award_unopposed(board, state)
    return Game1870(game.setup, game.players, state, board)
