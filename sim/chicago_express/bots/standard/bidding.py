"""What a share is worth to a bot, and what it gains by putting one up for auction."""

from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.memory import BID_NOISE, BotMemory, Outlook, chance, moment
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.forecast import funds, future_holders, look_ahead, payout
from sim.chicago_express.components import NONE, OPENING, PRR
from sim.chicago_express.moves import BID, PASS, plain_move
from sim.chicago_express.rules.auction import lowest_bid, minimum_bid
from sim.chicago_express.state import State, unsold


@rule
def bid_up_to(board: Board, state: State, limit: int) -> int:
    price = lowest_bid(board, state)
    if price > min(limit, state.players[state.auction.bidder].cash):
        return plain_move(PASS, NONE)
    return plain_move(BID, price)


@rule
def _share_worth(board: Board, state: State, w: Weights, outlook: Outlook, company: int) -> float:
    """What each share will earn once one more is sold and its price is in the treasury."""
    railway, rounds = state.companies[company], outlook.rounds
    holders = future_holders(w, rounds, railway.held + 1, unsold(board, state, company) - 1)
    money = funds(board, state, w, company) - w.capital + outlook.payout[company] / holders / 2
    total = payout(board, w, rounds, railway.income, money, railway.locomotives, railway.distance)
    return total / holders


@rule
def _price_of_cash(state: State, w: Weights, outlook: Outlook, seat: int) -> float:
    """A dollar in hand is worth more than one at the end, since it can still buy shares."""
    return 1 + w.thrift * (outlook.rounds - 1) * w.comfort / (w.comfort + state.players[seat].cash)


@rule
def _fair_bid(
    state: State, w: Weights, outlook: Outlook, company: int, seat: int, worth: float
) -> float:
    owned = state.players[seat].shares[company]
    extra = w.majority * owned / state.companies[company].held if owned else w.foothold
    keenness = w.opening if state.stage == OPENING else w.bidding
    return worth * (1 + extra) * keenness / _price_of_cash(state, w, outlook, seat)


@rule
def _dilution_gain(outlook: Outlook, company: int, worth: float) -> float:
    """What the shares already held gain on the rivals' when each is worth this instead."""
    return outlook.edge[company] * (worth - outlook.payout[company] / outlook.holders[company])


@rule
def bidding_limit(board: Board, state: State, w: Weights, memory: BotMemory) -> int:
    """The bidder's limit, settled once for each auction."""
    seat, company, outlook = state.auction.bidder, state.auction.company, memory.outlook
    if memory.limit_moment[seat] != moment(state):
        look_ahead(board, state, w, seat, outlook)
        worth = _share_worth(board, state, w, outlook, company)
        mood = 1 + w.bid_noise * (2 * chance(memory, state, BID_NOISE, seat) - 1)
        extra = w.first_turn if state.stage == OPENING and company == PRR else 0.0
        limit = int((_fair_bid(state, w, outlook, company, seat, worth) + extra) * mood + 0.5)
        minimum = minimum_bid(board, state, company)
        cost = minimum * _price_of_cash(state, w, outlook, seat)
        if worth + _dilution_gain(outlook, company, worth) > cost:
            limit = max(limit, minimum)
        memory.limit[seat], memory.limit_moment[seat] = limit, moment(state)
    return memory.limit[seat]


@rule
def offer_value(board: Board, state: State, w: Weights, outlook: Outlook, company: int) -> float:
    """The active player's gain on the rivals, if all of them bid as this bot would."""
    worth = _share_worth(board, state, w, outlook, company)
    minimum = minimum_bid(board, state, company)
    buyer, highest, price = NONE, 0.0, minimum + 0.0
    for seat in range(board.players):
        cash = state.players[seat].cash
        if cash < minimum:
            continue
        limit = min(cash + 0.0, _fair_bid(state, w, outlook, company, seat, worth))
        if seat == state.turn:
            limit = max(limit, minimum + 0.0)
        price = max(price, min(limit, highest))
        if limit > highest and limit >= minimum:
            buyer, highest = seat, limit
    if buyer == NONE:
        return 0.0
    profit = worth - price * _price_of_cash(state, w, outlook, buyer)
    side = 1.0 if buyer == state.turn else -outlook.threat[buyer]
    return side * profit + _dilution_gain(outlook, company, worth)
