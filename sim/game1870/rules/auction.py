"""The opening auction of the privates."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import NONE, PRIVATE_COUNT
from sim.game1870.rules import reasons as why
from sim.game1870.rules.privates import pay_income
from sim.game1870.rules.stock.shares import float_if_due, start_corporation
from sim.game1870.state import BID_STEP, CLOSED, FIRST_PAR_STEP, UNSOLD, State, is_player

RAISE = 5


@rule
def cheapest(board: Board, state: State, unsold_only: bool) -> int:
    found = NONE
    for private in range(PRIVATE_COUNT):
        if board.privates[private].removed:
            continue
        if unsold_only and state.private_owner[private] != UNSOLD:
            continue
        if found == NONE or board.privates[private].price < board.privates[found].price:
            found = private
    return found


@rule
def listed_price(board: Board, state: State, private: int) -> int:
    discount = state.discount if private == cheapest(board, state, False) else 0
    return max(0, board.privates[private].price - discount)


@rule
def bidders(board: Board, state: State, private: int) -> int:
    count = 0
    for seat in range(board.players):
        count += state.players[seat].bids[private] > 0
    return count


@rule
def _next_bidder(board: Board, state: State, private: int) -> int:
    """The bidder on the high bidder's left or, on 18xx.games, the one with the lowest bid."""
    lowest = highest = NONE
    for seat in range(board.players):
        bid = state.players[seat].bids[private]
        if bid and (lowest == NONE or bid < state.players[lowest].bids[private]):
            lowest = seat
        if bid and (highest == NONE or bid >= state.players[highest].bids[private]):
            highest = seat
    if board.rules.lowest_bid_acts_first:
        return lowest
    for distance in range(1, board.players):
        seat = (highest + distance) % board.players
        if state.players[seat].bids[private]:
            return seat
    return highest


@rule
def contested(board: Board, state: State) -> int:
    """The private that its bidders are now auctioning among themselves, if any."""
    private = cheapest(board, state, True)
    return private if private != NONE and bidders(board, state, private) else NONE


@rule
def founding_private(board: Board, corporation: int) -> int:
    """The private that is this corporation's president's share, or NONE. It may be removed."""
    found = NONE
    for private in range(PRIVATE_COUNT):
        data = board.privates[private]
        if data.presidency and data.share == corporation and (found == NONE or not data.removed):
            found = private
    return found


@rule
def awaiting_par(board: Board, state: State) -> int:
    """The private whose buyer must now set a par, or NONE."""
    for private in range(PRIVATE_COUNT):
        if board.privates[private].presidency and is_player(state.private_owner[private]):
            return private
    return NONE


@rule
def first_par_corporation(board: Board, state: State) -> int:
    return board.privates[awaiting_par(board, state)].share


@rule
def bidding_seat(board: Board, state: State) -> int:
    if state.turn.step == FIRST_PAR_STEP:
        return state.private_owner[awaiting_par(board, state)]
    private = contested(board, state)
    return state.seat if private == NONE else _next_bidder(board, state, private)


@rule
def is_purchase(board: Board, state: State, private: int) -> bool:
    return private == cheapest(board, state, True) and bidders(board, state, private) == 0


@rule
def lowest_bid(board: Board, state: State, private: int) -> int:
    high = listed_price(board, state, private)
    if is_purchase(board, state, private):
        return high
    for seat in range(board.players):
        high = max(high, state.players[seat].bids[private])
    return high + RAISE


@rule
def free_cash(state: State, seat: int, private: int) -> int:
    """What the seat's bids on the other privates leave."""
    cash = state.players[seat].cash
    for other in range(PRIVATE_COUNT):
        if other != private:
            cash -= state.players[seat].bids[other]
    return cash


@rule
def bid_refusal(board: Board, state: State, private: int, price: int) -> int:
    if state.private_owner[private] != UNSOLD:
        return why.NOT_AT_AUCTION
    if contested(board, state) != NONE and contested(board, state) != private:
        return why.OTHER_AUCTION
    if is_purchase(board, state, private) and price != listed_price(board, state, private):
        return why.LISTED_PRICE
    if price < lowest_bid(board, state, private):
        return why.BID_TOO_LOW
    if price > free_cash(state, bidding_seat(board, state), private):
        return why.BID_CASH
    return why.LEGAL


@rule
def award(board: Board, state: State, seat: int, private: int, price: int) -> None:
    tell(state, happenings.PRIVATE_AWARDED, seat, private, price)
    player = state.players[seat]
    player.cash -= price
    player.bids[private] = 0
    state.bank += price
    state.private_owner[private] = seat
    state.auction_prices[private] = price
    if private == cheapest(board, state, False):
        state.discount = 0
    corporation = board.privates[private].share
    if board.privates[private].presidency:
        state.turn.step = FIRST_PAR_STEP
    elif corporation != NONE:
        player.shares[corporation] += 1
        state.corporations[corporation].ipo -= 1
        float_if_due(board, state, corporation)


@rule
def award_unopposed(board: Board, state: State) -> None:
    private = contested(board, state)
    while private != NONE and bidders(board, state, private) == 1:
        seat = _next_bidder(board, state, private)
        award(board, state, seat, private, state.players[seat].bids[private])
        private = contested(board, state)


@rule
def bid(board: Board, state: State, private: int, price: int) -> None:
    seat = bidding_seat(board, state)
    state.passes = 0
    if contested(board, state) == NONE:
        state.seat = (seat + 1) % board.players
    if is_purchase(board, state, private):
        state.priority = state.seat
        award(board, state, seat, private, price)
        award_unopposed(board, state)
    else:
        state.players[seat].bids[private] = price


@rule
def pass_bid(board: Board, state: State) -> None:
    private = contested(board, state)
    if private != NONE:
        state.players[bidding_seat(board, state)].bids[private] = 0
        award_unopposed(board, state)
        return
    state.seat = (state.seat + 1) % board.players
    state.passes += 1
    if state.passes < board.players:
        return
    state.passes = 0
    private = cheapest(board, state, False)
    if state.private_owner[private] != UNSOLD:
        pay_income(board, state)
        return
    state.discount += RAISE
    tell(state, happenings.PRIVATE_DISCOUNTED, private)
    if listed_price(board, state, private) == 0:
        award(board, state, state.seat, private, 0)
        state.priority = state.seat = (state.seat + 1) % board.players
        award_unopposed(board, state)


@rule
def set_first_par(board: Board, state: State, par: int) -> None:
    private = awaiting_par(board, state)
    seat, corporation = state.private_owner[private], board.privates[private].share
    tell(state, happenings.CORPORATION_STARTED, seat, corporation, par, 0)
    start_corporation(board, state, seat, corporation, par)
    tell(state, happenings.PRIVATE_CLOSES, private)
    state.private_owner[private] = CLOSED
    if awaiting_par(board, state) == NONE:
        state.turn.step = BID_STEP
