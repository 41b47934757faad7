"""Auctions: the minimum, bids and passes, and the sale."""

from routes.jit.bits import contains, including
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.components import NONE, OPENING
from sim.chicago_express.moves import SALE, make_move
from sim.chicago_express.rules import reasons
from sim.chicago_express.state import State, divide_up, next_seat, unsold


@rule
def minimum_bid(board: Board, state: State, company: int) -> int:
    if state.stage == OPENING:
        return board.charters[company].minimum_bid
    railway = state.companies[company]
    return max(1, divide_up(railway.income, railway.held + 1))  # the new share's dividend


@rule
def lowest_bid(board: Board, state: State) -> int:
    """The least that the next bid of the running auction may be."""
    if state.auction.leader != NONE:
        return state.auction.bid + 1
    return minimum_bid(board, state, state.auction.company)


@rule
def check_offer(board: Board, state: State, company: int) -> int:
    if not state.companies[company].open:
        return reasons.NOT_OPEN
    return reasons.LEGAL if unsold(board, state, company) else reasons.SOLD_OUT


@rule
def set_auction(state: State, company: int) -> None:
    """Start an auction, opened by the active player; with NONE, clear the last one away."""
    auction = state.auction
    auction.company = company
    auction.bidder = NONE if company == NONE else state.turn
    auction.leader = NONE
    auction.bid = auction.passed = 0


@rule
def check_bid(board: Board, state: State, price: int) -> int:
    if price < lowest_bid(board, state):
        return reasons.BELOW_MINIMUM if state.auction.leader == NONE else reasons.NOT_ABOVE_BID
    return (
        reasons.BEYOND_CASH if price > state.players[state.auction.bidder].cash else reasons.LEGAL
    )


@rule
def check_sale(board: Board, state: State, company: int, price: int, buyer: int) -> int:
    """Whether the bidding, from where it stands, could end this way."""
    auction = state.auction
    if buyer == NONE or (price == 0 and state.stage == OPENING):
        if auction.leader != NONE:
            return reasons.ALREADY_BID
        if state.stage == OPENING and buyer != state.turn:
            return reasons.OPENER_GETS_IT
        return reasons.LEGAL
    if contains(auction.passed, buyer):
        return reasons.HAS_PASSED
    if price < minimum_bid(board, state, company):
        return reasons.BELOW_MINIMUM
    if price < auction.bid or (price == auction.bid and buyer != auction.leader):
        return reasons.NOT_ABOVE_BID
    return reasons.BEYOND_CASH if price > state.players[buyer].cash else reasons.LEGAL


@rule
def bid_or_pass(board: Board, state: State, price: int) -> int:
    """Bid, or pass with NONE. Returns the sale if that ends the bidding, else NONE."""
    auction = state.auction
    if price == NONE:
        auction.passed = including(auction.passed, auction.bidder)
    else:
        auction.leader, auction.bid = auction.bidder, price
    seat = auction.bidder
    for _ in range(board.players - 1):
        seat = next_seat(board, seat)
        if not contains(auction.passed, seat) and seat != auction.leader:
            auction.bidder = seat
            return NONE
    return sale_now(state)


@rule
def sale_now(state: State) -> int:
    """How the running auction ends if nobody bids again."""
    auction, buyer = state.auction, state.auction.leader
    if buyer == NONE and state.stage == OPENING:
        buyer = state.turn
    return make_move(SALE, auction.company, auction.bid, buyer, NONE)


@rule
def sell_share(state: State, company: int, price: int, buyer: int) -> None:
    state.players[buyer].cash -= price
    state.players[buyer].shares[company] += 1
    state.companies[company].cash += price
    state.companies[company].held += 1
