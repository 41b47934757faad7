"""How an auction would end if everyone still in it judged as the network does.

The ends are worked out backwards, from a price at which nobody would raise. So the bot knows when
a third player will stop the leader for it, and when one high bid shuts the others out.
"""

from routes.jit.bits import contains, copy_into, count_bits, excluding, including, set_of
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.scratch import (
    PRICES,
    SETS,
    Endings,
    ExpertScratch,
    Sales,
    judge_move,
)
from sim.chicago_express.bots.memory import moment
from sim.chicago_express.components import MAX_PLAYERS, NONE
from sim.chicago_express.moves import SALE, make_move
from sim.chicago_express.rules.auction import lowest_bid, sale_now
from sim.chicago_express.state import State, next_seat
from sim.learning.judging import Judge, score_for
from sim.learning.network import MAX_SEATS, ValueNetwork, Values

# Both are in the units of a score.
_UNSURE = 0.15  # with less at stake, a rival may bid or pass
_JUMP_GAIN = 0.04  # what a bid must gain on a lower one


@rule
def begin_sales(state: State, network: ValueNetwork, scratch: ExpertScratch, sales: Sales) -> None:
    sales.moment, sales.network, scratch.endings.network = moment(state), network.identity, NONE
    for slot in range(PRICES):
        sales.prices[slot] = NONE


@rule
def _sale(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    sales: Sales,
    price: int,
    buyer: int,
) -> int:
    """Its place in `sales.each`. Each is judged once in an auction."""
    slot = price % PRICES
    if sales.prices[slot] != price:
        sales.prices[slot], sales.buyers[slot] = price, 0
    if not contains(sales.buyers[slot], buyer):
        sales.buyers[slot] = including(sales.buyers[slot], buyer)
        sale = make_move(SALE, state.auction.company, price, buyer, NONE)
        judge_move(board, state, network, judge, scratch, sale)
        copy_into(sales.each[slot * MAX_PLAYERS + buyer], judge.values)
    return slot * MAX_PLAYERS + buyer


@rule
def bidders_at(board: Board, state: State, price: int) -> int:
    """The set of those who have not passed, and can pay."""
    bidders = 0
    for seat in range(board.players):
        if not contains(state.auction.passed, seat) and state.players[seat].cash >= price:
            bidders = including(bidders, seat)
    return bidders


@rule
def _gain(judge: Judge, network: ValueNetwork, end: Values, other: Values, seat: int) -> float:
    own = score_for(judge, network, end, seat)
    return own - score_for(judge, network, other, seat)


@rule
def _top_price(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    sales: Sales,
) -> int:
    """The first that nobody would raise, whoever had bid it."""
    low, each = lowest_bid(board, state), sales.each
    for price in range(low, low + PRICES - 1):
        leaders, raisers = bidders_at(board, state, price), bidders_at(board, state, price + 1)
        is_raised = False
        for leader in range(board.players):
            if contains(leaders, leader) and not is_raised:
                lost = _sale(board, state, network, judge, scratch, sales, price, leader)
                for seat in range(board.players):
                    if seat != leader and contains(raisers, seat) and not is_raised:
                        won = _sale(board, state, network, judge, scratch, sales, price + 1, seat)
                        is_raised = _gain(judge, network, each[won], each[lost], seat) > 0.0
        if not is_raised:
            return price
    return low + PRICES - 1


@rule
def place(price: int, seat: int, still: int) -> int:
    """In the tables of `Endings`, for this bid with the set `still` left in."""
    return (price % PRICES * MAX_PLAYERS + seat) * SETS + still


@rule
def best_bid(state: State, endings: Endings, low: int, seat: int, still: int) -> int:
    """Of `low` or more. NONE if the seat cannot pay that, or nobody would."""
    if low > endings.top or low > state.players[seat].cash:
        return NONE
    return endings.bids[place(low, seat, still)]


@rule
def _answer(
    state: State,
    network: ValueNetwork,
    judge: Judge,
    endings: Endings,
    end: Values,
    low: int,
    seat: int,
    still: int,
) -> None:
    """`end` comes if the seat passes. Make it the end that comes when the seat has the choice."""
    bid = best_bid(state, endings, low, seat, still)
    if bid != NONE:
        raised = endings.leading[place(bid, seat, still)]
        part = min(1.0, 0.5 + 0.5 * _gain(judge, network, raised, end, seat) / _UNSURE)
        for other in range(MAX_SEATS if part > 0.0 else 0):
            end.worth[other] += part * (raised.worth[other] - end.worth[other])
            end.win[other] += part * (raised.win[other] - end.win[other])


@rule
def _next_among(board: Board, seat: int, seats: int) -> int:
    seat = next_seat(board, seat)
    while not contains(seats, seat):
        seat = next_seat(board, seat)
    return seat


@rule
def _solve_lead(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    endings: Endings,
    sold: Values,
    price: int,
    leader: int,
) -> None:
    """From the best bids above this price, the leader's from this price on."""
    rivals, others = excluding(bidders_at(board, state, lowest_bid(board, state)), leader), 0
    for _ in range(1 << count_bits(rivals)):  # each set of them, after its own subsets
        still = including(others, leader)
        end = endings.leading[place(price, leader, still)]
        if others:
            seat = _next_among(board, leader, others)
            copy_into(end, endings.leading[place(price, leader, excluding(still, seat))])
            _answer(state, network, judge, endings, end, price + 1, seat, still)
        else:
            copy_into(end, sold)
        bid = best_bid(state, endings, price + 1, leader, still)
        higher = endings.leading[place(bid, leader, still)]
        is_jump = bid != NONE and _gain(judge, network, higher, end, leader) > _JUMP_GAIN
        endings.bids[place(price, leader, still)] = bid if is_jump else price
        others = (others - rivals) & rivals


@rule
def solve_auction(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    scratch: ExpertScratch,
    sales: Sales,
) -> None:
    """Fills `scratch.endings` for the seat that must bid or pass."""
    auction, endings, low = state.auction, scratch.endings, lowest_bid(board, state)
    top = _top_price(board, state, network, judge, scratch, sales)
    if endings.network != network.identity or endings.top != top:  # else it holds from the last bid
        endings.network, endings.top = network.identity, top
        for price in range(top, low - 1, -1):
            able = bidders_at(board, state, price)
            for leader in range(board.players):
                if contains(able, leader):
                    at = _sale(board, state, network, judge, scratch, sales, price, leader)
                    sold = sales.each[at]
                    _solve_lead(board, state, network, judge, endings, sold, price, leader)
    if auction.leader == NONE:
        judge_move(board, state, network, judge, scratch, sale_now(state))
        copy_into(endings.passing, judge.values)
    else:
        at = _sale(board, state, network, judge, scratch, sales, auction.bid, auction.leader)
        copy_into(endings.passing, sales.each[at])
    # The others' answers, from the last to speak back to the next.
    bidders = bidders_at(board, state, low)
    still = 0 if auction.leader == NONE else bidders & set_of(auction.leader)
    for turns in range(board.players - 1, 0, -1):
        seat = (auction.bidder + turns) % board.players
        if seat != auction.leader and contains(bidders, seat):
            still = including(still, seat)
            _answer(state, network, judge, endings, endings.passing, low, seat, still)


@rule
def judge_auction(
    board: Board, state: State, network: ValueNetwork, judge: Judge, scratch: ExpertScratch
) -> None:
    """As the network judges a state, but by how the bidding would end."""
    endings, end, low = scratch.endings, scratch.endings.passing, lowest_bid(board, state)
    begin_sales(state, network, scratch, scratch.foreseen)
    solve_auction(board, state, network, judge, scratch, scratch.foreseen)
    seat, bidders = state.auction.bidder, bidders_at(board, state, low)
    _answer(state, network, judge, endings, end, low, seat, bidders)
    copy_into(judge.values, end)
