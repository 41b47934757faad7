"""Bids, from how the auction would end if everyone still in it judged as the network does.

The ends are worked out backwards, from a price at which nobody would raise. So the bot knows when
a third player will stop the leader for it, and when one high bid shuts the others out.
"""

from routes.jit.bits import contains, copy_into, excluding, including, set_of
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.foresight import PRICES, SETS, Foresight, judge_move
from sim.chicago_express.bots.memory import moment
from sim.chicago_express.components import MAX_PLAYERS, NONE, OPENING
from sim.chicago_express.moves import BID, PASS, SALE, make_move, plain_move
from sim.chicago_express.rules.auction import lowest_bid, sale_now
from sim.chicago_express.state import State, next_seat
from sim.learning.judging import Judge, begin_choice, end_choice, prefers, score_for
from sim.learning.network import ValueNetwork, Values

# All are in the units of a score.
_UNSURE, _CARELESS = 0.15, 0.6  # with less at stake, an equal or a weak rival may bid or pass
_JUMP_GAIN = 0.04  # what a bid must gain on a lower one
# Every game has the same opening, so steady bids there would lead to a few games only.
_OPENING_TOLERANCE = 0.12


@rule
def _sale(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    price: int,
    buyer: int,
) -> int:
    """Where the values of this sale are kept. Each is judged once in an auction."""
    sales, slot = foresight.sales, price % PRICES
    if sales.prices[slot] != price:
        sales.prices[slot], sales.buyers[slot] = price, 0
    if not contains(sales.buyers[slot], buyer):
        sales.buyers[slot] = including(sales.buyers[slot], buyer)
        sale = make_move(SALE, state.auction.company, price, buyer, NONE)
        judge_move(board, state, network, judge, foresight, sale)
        copy_into(sales.values[slot * MAX_PLAYERS + buyer], judge.values)
    return slot * MAX_PLAYERS + buyer


@rule
def _bidders(board: Board, state: State, price: int) -> int:
    bidders = 0
    for seat in range(board.players):
        if not contains(state.auction.passed, seat) and state.players[seat].cash >= price:
            bidders = including(bidders, seat)
    return bidders


@rule
def _top_price(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> int:
    """The first that nobody would raise, whoever had bid it."""
    sales, low = foresight.sales.values, lowest_bid(board, state)
    for price in range(low, low + PRICES - 1):
        leaders, raisers = _bidders(board, state, price), _bidders(board, state, price + 1)
        is_raised = False
        for leader in range(board.players):
            if contains(leaders, leader):
                lost = _sale(board, state, network, judge, foresight, price, leader)
                for seat in range(board.players):
                    if seat != leader and contains(raisers, seat) and not is_raised:
                        won = _sale(board, state, network, judge, foresight, price + 1, seat)
                        gain = score_for(judge, network, sales[won], seat)
                        is_raised = gain > score_for(judge, network, sales[lost], seat)
        if not is_raised:
            return price
    return low + PRICES - 1


@rule
def _answer(
    network: ValueNetwork, judge: Judge, foresight: Foresight, end: Values, seat: int, still: int
) -> None:
    """`end` comes if the seat passes. Make it the end that comes when the seat has the choice."""
    at = seat * SETS + still
    if foresight.bids[at] == NONE:
        return
    raised = foresight.raising[at]
    gain = score_for(judge, network, raised, seat) - score_for(judge, network, end, seat)
    part = min(1.0, 0.5 + 0.5 * gain / (_CARELESS if judge.handicaps[seat] else _UNSURE))
    for other in range(judge.players if part > 0.0 else 0):
        end.worth[other] += part * (raised.worth[other] - end.worth[other])
        end.win[other] += part * (raised.win[other] - end.win[other])


@rule
def _next_among(board: Board, seat: int, seats: int) -> int:
    seat = next_seat(board, seat)
    while not contains(seats, seat):
        seat = next_seat(board, seat)
    return seat


@rule
def _solve_price(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    price: int,
    bidders: int,
) -> None:
    """From the best bids above this price, those from this price on."""
    sales, able = foresight.sales.values, _bidders(board, state, price)
    for leader in range(board.players):
        if not contains(able, leader):
            continue
        sold = sales[_sale(board, state, network, judge, foresight, price, leader)]
        for still in range(bidders + 1):
            if still & ~bidders == 0 and contains(still, leader):
                end = foresight.leading[leader * SETS + still]
                if still == set_of(leader):
                    copy_into(end, sold)
                else:
                    seat = _next_among(board, leader, still)
                    copy_into(end, foresight.leading[leader * SETS + excluding(still, seat)])
                    _answer(network, judge, foresight, end, seat, still)
    for leader in range(board.players):
        for still in range(bidders + 1 if contains(able, leader) else 0):
            at = leader * SETS + still
            if still & ~bidders == 0 and contains(still, leader):
                if foresight.bids[at] != NONE:
                    higher = score_for(judge, network, foresight.raising[at], leader)
                    here = score_for(judge, network, foresight.leading[at], leader)
                    if higher > here + _JUMP_GAIN:
                        continue
                foresight.bids[at] = price
                copy_into(foresight.raising[at], foresight.leading[at])


@rule
def solve_auction(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> int:
    """Fills `passing` for the seat that must bid or pass. Returns the place of its best bid in
    `bids` and `raising`, which is also that of its lowest in `leading`."""
    auction, sales, weak = state.auction, foresight.sales, 0
    for seat in range(board.players):
        weak = including(weak, seat) if judge.handicaps[seat] else weak
    if sales.moment != moment(state) or sales.network != network.identity or sales.weak != weak:
        sales.moment, sales.network, sales.weak = moment(state), network.identity, weak
        for slot in range(PRICES):
            sales.prices[slot] = NONE
    low = lowest_bid(board, state)
    bidders = _bidders(board, state, low)
    for seat in range(board.players):
        for still in range(1 << board.players):
            foresight.bids[seat * SETS + still] = NONE
    for price in range(_top_price(board, state, network, judge, foresight), low - 1, -1):
        _solve_price(board, state, network, judge, foresight, price, bidders)
    judge_move(board, state, network, judge, foresight, sale_now(state))
    copy_into(foresight.passing, judge.values)
    # The others' answers, from the last to speak back to the next.
    still = 0 if auction.leader == NONE else bidders & set_of(auction.leader)
    for turns in range(board.players - 1, 0, -1):
        seat = (auction.bidder + turns) % board.players
        if seat != auction.leader and contains(bidders, seat):
            still = including(still, seat)
            _answer(network, judge, foresight, foresight.passing, seat, still)
    return auction.bidder * SETS + bidders


@rule
def judge_auction(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> None:
    """As the network judges a state, but by how the bidding would end."""
    at = solve_auction(board, state, network, judge, foresight)
    copy_into(judge.values, foresight.passing)
    _answer(network, judge, foresight, judge.values, at // SETS, at % SETS)


@rule
def bid_score(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight, move: int
) -> float:
    """The bidder's, once the auction is solved. NONE, or any jump, stands for his best bid."""
    seat, low = state.auction.bidder, lowest_bid(board, state)
    at = seat * SETS + _bidders(board, state, low)
    if move == plain_move(PASS, NONE):
        return score_for(judge, network, foresight.passing, seat)
    if move == plain_move(BID, low):
        return score_for(judge, network, foresight.leading[at], seat)
    return score_for(judge, network, foresight.raising[at], seat)


@rule
def expert_bid(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight
) -> int:
    seat, low, chosen = state.auction.bidder, lowest_bid(board, state), plain_move(PASS, NONE)
    if low > state.players[seat].cash:
        return chosen
    begin_choice(judge, network, seat)
    at = solve_auction(board, state, network, judge, foresight)
    if state.stage == OPENING:
        judge.tolerance = max(judge.tolerance, _OPENING_TOLERANCE)
    copy_into(judge.values, foresight.passing)
    prefers(judge, network, 0.0)
    copy_into(judge.values, foresight.leading[at])
    if prefers(judge, network, 0.0):
        chosen = plain_move(BID, low)
    copy_into(judge.values, foresight.raising[at])
    if foresight.bids[at] > low and prefers(judge, network, 0.0):
        chosen = plain_move(BID, foresight.bids[at])
    end_choice(judge)
    return chosen
