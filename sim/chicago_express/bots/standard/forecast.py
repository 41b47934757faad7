"""What the rest of the game will pay, and to whom."""

from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.memory import Outlook
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.components import (
    AUCTION_DIAL,
    CHICAGO,
    COMPANY_COUNT,
    DETROIT,
    DEVELOP_DIAL,
    NONE,
)
from sim.chicago_express.rules.dividends import LAST_HOUSES, ending, supply_ending
from sim.chicago_express.state import State, unsold


@rule
def rounds_left(board: Board, state: State, w: Weights, sold: int, houses: int) -> float:
    """The dividends to come, after one more share of `sold` (or NONE) and with these houses."""
    total = most = second = 0
    sold_out = 0
    for company in range(COMPANY_COUNT):
        left = unsold(board, state, company) - (company == sold)
        total += left
        sold_out += left == 0
        second = max(second, min(most, left))
        most = max(most, left)
    if supply_ending(sold_out, houses) != NONE:
        return 1.0
    # The three companies with the fewest shares end the game, but the other two sell some too.
    shares = total - (1 - w.spare_shares) * (most + second)
    by_shares = _rounds_to_use(board, state, AUCTION_DIAL, shares, w.auction_pace)
    by_houses = _rounds_to_use(board, state, DEVELOP_DIAL, houses - LAST_HOUSES + 0.0, w.house_pace)
    by_detroit = board.hexes[DETROIT].steps - state.developed[DETROIT] + 1.0
    return min(by_shares, by_houses, by_detroit)


@rule
def _rounds_to_use(board: Board, state: State, dial: int, supply: float, pace: float) -> float:
    return max(1.0, (supply / pace + state.dials[dial]) / board.dials[dial] + 0.5)


@rule
def payout(
    board: Board, w: Weights, rounds: float, income: int, funds: float, stock: int, distance: int
) -> float:
    """All that a company in this position can be expected to pay its shareholders."""
    affordable = funds / w.hex_price
    building = min(stock + 0.0, affordable, w.pace * (rounds - 0.5))
    total = income * rounds + (building * w.growth + (rounds - 1) * w.ripening) * rounds / 2
    journey = distance / w.pace
    if 0 < distance <= stock and journey < rounds:
        odds = w.chicago * min(1.0, affordable / distance) * (1 - journey / (rounds + 1))
        prize = board.hexes[CHICAGO].income[0]
        total += odds * (income + distance * w.growth + prize * (1 + rounds - journey))
    return total


@rule
def funds(board: Board, state: State, w: Weights, company: int) -> float:
    return state.companies[company].cash + w.capital * unsold(board, state, company)


@rule
def future_holders(w: Weights, rounds: float, held: int, left: int) -> float:
    return held + w.dilution * min(left + 0.0, (rounds - 0.75) * 0.75)


@rule
def look_ahead(board: Board, state: State, w: Weights, seat: int, outlook: Outlook) -> None:
    rounds = 1.0
    if ending(board, state) == NONE:
        rounds = rounds_left(board, state, w, NONE, state.houses)
    outlook.rounds = rounds
    for player in range(board.players):
        outlook.threat[player] = state.players[player].cash  # their final cash, for now
    for company in range(COMPANY_COUNT):
        railway = state.companies[company]
        outlook.payout[company], outlook.holders[company] = 0.0, 1.0
        if not railway.open:
            continue
        money = funds(board, state, w, company)
        total = payout(
            board, w, rounds, railway.income, money, railway.locomotives, railway.distance
        )
        holders = max(1.0, future_holders(w, rounds, railway.held, unsold(board, state, company)))
        outlook.payout[company], outlook.holders[company] = total, holders
        each = total / holders
        for player in range(board.players):
            outlook.threat[player] += each * state.players[player].shares[company]
    _rank_rivals(board, w, seat, outlook)
    for company in range(COMPANY_COUNT):
        edge = state.players[seat].shares[company] + 0.0
        for player in range(board.players):
            edge -= outlook.threat[player] * state.players[player].shares[company]
        outlook.edge[company] = edge


@rule
def _rank_rivals(board: Board, w: Weights, seat: int, outlook: Outlook) -> None:
    """Turn each player's expected cash into the weight of their dollar against one's own."""
    best = total = 0.0
    for player in range(board.players):
        if player != seat:
            best = max(best, outlook.threat[player])
    outlook.lead = outlook.threat[seat] - best
    for player in range(board.players):
        gap = 1 + w.focus * (best - outlook.threat[player])
        outlook.threat[player] = 0.0 if player == seat else 1 / (gap * gap)
        total += outlook.threat[player]
    scale = w.envy / total
    for player in range(board.players):
        outlook.threat[player] *= scale


@rule
def stake(outlook: Outlook, company: int) -> float:
    """What one gains on the rivals from each dollar that the company pays."""
    return outlook.edge[company] / outlook.holders[company]
