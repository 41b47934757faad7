"""A state as the network sees it. A change here needs a new INPUTS_VERSION, and new models."""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.inputs import UNIT
from sim.chicago_express.bots.expert.survey import (
    NO_WAY,
    Survey,
    update_prospects,
    way_cost,
    way_hexes,
)
from sim.chicago_express.components import (
    CHICAGO,
    COMPANY_COUNT,
    DETROIT,
    DIAL_COUNT,
    MAX_BUILD,
    MAX_PLAYERS,
    NONE,
    OPENING,
    PITTSBURGH,
    WABASH,
    WHEELING,
)
from sim.chicago_express.rules.auction import minimum_bid
from sim.chicago_express.rules.dividends import COMPANIES_TO_END, LAST_HOUSES, dividend, ending
from sim.chicago_express.rules.turns import is_red, red_dials
from sim.chicago_express.state import State, divide_up, round_number, unsold
from sim.learning.judging import Judge
from sim.learning.network import SUMMARIES, NetworkView

_SHARES, _LARGEST_HOLDER, _ANY_HOLDER = range(3)


@rule
def fill_view(board: Board, state: State, survey: Survey, judge: Judge) -> None:
    view = judge.inputs
    shortest = _show_era(board, state, view)
    for company in range(COMPANY_COUNT):
        update_prospects(board, state, survey, company)
        _show_company(board, state, view, company)
        _show_prospects(state, survey, view, company)
    for seat in range(board.players):
        _show_seat(board, state, view, seat)
        view.seats[seat, 19] = _turns_until(board, state, seat) < shortest
    _show_handicaps(board, state, judge)


@rule
def _show_handicaps(board: Board, state: State, judge: Judge) -> None:
    """Cash or a say in a company is worth less in the hands of a weak player."""
    view, total, cash = judge.inputs, 0.0, 0.0
    for seat in range(board.players):
        handicap = judge.handicaps[seat]
        total += handicap
        cash = max(cash, (1.0 - handicap) * min(state.players[seat].cash, 100))
        view.seats[seat, 16] = handicap
        view.seats[seat, 17] = handicap * view.seats[seat, 1]
        view.seats[seat, 18] = handicap * view.era[0, 8]
    for company in range(COMPANY_COUNT):
        weak, least = 0.0, 1.0
        for seat in range(board.players if total > 0.0 else 0):
            held = state.players[seat].shares[company]
            if held:
                weak, least = weak + held * judge.handicaps[seat], min(least, judge.handicaps[seat])
        view.railways[company, 52] = weak / max(1, state.companies[company].held)
        view.railways[company, 53] = least * (weak > 0.0)
        view.railways[company, 54] = total / board.players
        view.railways[company, 55] = total / board.players * cash * 0.03
    view.moment[0, 6] = total / board.players
    view.moment[0, 7] = judge.handicaps[state.turn]


@rule
def _turns_until(board: Board, state: State, seat: int) -> int:
    turns = seat - state.turn
    return turns if turns >= 0 else turns + board.players


@rule
def _show_era(board: Board, state: State, view: NetworkView) -> int:
    """Returns the fewest turns that end the round."""
    era, moment = view.era, view.moment
    for players in range(2, MAX_PLAYERS + 1):
        era[0, players - 2] = board.players == players
    total = most = second = sold_out = built_out = 0
    for company in range(COMPANY_COUNT):
        left = unsold(board, state, company)
        total, sold_out = total + left, sold_out + (left == 0)
        most, second = max(most, left), max(second, min(most, left))
        built_out += state.companies[company].locomotives == 0
    fewest = total - most - second  # the sales that would end the game
    era[0, 5] = round_number(state) * 0.25
    era[0, 6] = state.stage == OPENING
    era[0, 7] = ending(board, state) != NONE
    era[0, 8] = fewest * 0.2
    era[0, 9] = fewest <= 1
    era[0, 10] = fewest <= 2
    era[0, 11] = total * 0.1
    era[0, 12] = sold_out / COMPANIES_TO_END
    era[0, 13] = built_out / COMPANIES_TO_END
    era[0, 14] = min(state.houses - LAST_HOUSES, 24) * 0.1
    era[0, 15] = max(0, 5 - state.houses + LAST_HOUSES) * 0.25
    era[0, 16] = state.companies[WABASH].open
    longest = shortest = 0
    for dial in range(DIAL_COUNT):
        left = board.dials[dial] - state.dials[dial]
        era[0, 17 + dial] = left / 3
        era[0, 20 + dial] = is_red(board, state, dial)
        era[0, 23 + dial] = board.dials[dial] * 0.25 - 1.0
        moment[0, dial] = left == 1
        longest, shortest = max(longest, left), shortest + left
    shortest -= longest
    era[0, 26] = shortest * 0.2
    era[0, 27] = state.auction.company != NONE
    era[0, 28] = board.hexes[CHICAGO].income[0] * 0.2 - 1.4
    era[0, 29] = min(board.starting_cash * board.players, 480) / 60 - 2.0
    era[0, 30] = board.forest_grant * 0.25 - 0.5
    era[0, 31] = board.hexes[DETROIT].steps - state.developed[DETROIT] <= 1
    moment[0, 3] = red_dials(board, state)
    moment[0, 4] = shortest <= 1
    moment[0, 5] = shortest <= 2
    return shortest


@rule
def _show_company(board: Board, state: State, view: NetworkView, company: int) -> None:
    railway, inputs = state.companies[company], view.railways
    left, lowest = unsold(board, state, company), minimum_bid(board, state, company)
    largest = second = holders = richest_holder = richest_other = 0
    soonest = soonest_largest = board.players
    for seat in range(board.players):
        held, cash = state.players[seat].shares[company], state.players[seat].cash
        largest, second = max(largest, held), max(second, min(largest, held))
        if held:
            holders, richest_holder = holders + 1, max(richest_holder, cash)
            soonest = min(soonest, _turns_until(board, state, seat))
        else:
            richest_other = max(richest_other, cash)
    for seat in range(board.players):
        held, at = state.players[seat].shares[company], company * SUMMARIES
        view.stakes[seat, at + _SHARES] = held
        view.stakes[seat, at + _LARGEST_HOLDER] = held == largest > second
        view.stakes[seat, at + _ANY_HOLDER] = held > 0
        if held == largest > 0:
            soonest_largest = min(soonest_largest, _turns_until(board, state, seat))
    for other in range(COMPANY_COUNT):
        inputs[company, other] = other == company
    inputs[company, 5] = railway.open
    inputs[company, 6] = railway.income * 0.05
    inputs[company, 7] = dividend(state, company) * 0.1
    inputs[company, 8] = lowest * 0.1 if left else 0.0
    inputs[company, 9] = railway.income * 0.1 / (railway.held + left)
    inputs[company, 10] = 1 / max(1, railway.held)
    inputs[company, 11] = left / 3
    inputs[company, 12] = left == 0
    inputs[company, 13] = left == 1
    inputs[company, 14] = min(railway.cash, 60) * 0.05
    inputs[company, 15] = min(railway.cash, 8) * 0.125
    inputs[company, 16] = railway.locomotives * 0.06
    inputs[company, 17] = min(railway.locomotives, MAX_BUILD) / MAX_BUILD
    inputs[company, 18] = largest / max(1, railway.held)
    inputs[company, 19] = second / max(1, railway.held)
    inputs[company, 20] = holders * 0.5
    inputs[company, 21] = soonest * 0.3
    inputs[company, 22] = soonest == 0
    inputs[company, 23] = soonest_largest * 0.3
    inputs[company, 24] = min(richest_holder, 100) * 0.03
    inputs[company, 25] = min(richest_other, 100) * 0.03
    inputs[company, 26] = left > 0 and richest_other >= lowest
    inputs[company, 27] = left > 0 and richest_holder >= lowest
    inputs[company, 28] = state.auction.company == company
    on_sale = state.auction.company == company
    inputs[company, 29] = on_sale * max(-1.0, min(1.0, (richest_holder - richest_other) * 0.25))
    inputs[company, 30] = on_sale * min(max(richest_holder, richest_other) / lowest, 4.0) * 0.5
    inputs[company, 31] = contains(state.track[DETROIT], company)
    inputs[company, 32] = contains(state.track[WHEELING], company)
    inputs[company, 33] = contains(state.track[PITTSBURGH], company)


@rule
def _show_prospects(state: State, survey: Survey, view: NetworkView, company: int) -> None:
    railway, found, inputs = state.companies[company], survey.prospects[company], view.railways
    away = 0 < found.way < NO_WAY
    hexes, cost = way_hexes(found.way) * away, way_cost(found.way) * away
    in_range = away and railway.distance <= railway.locomotives
    payable = in_range and cost <= railway.cash
    inputs[company, 34] = railway.open and railway.distance == 0
    inputs[company, 35] = railway.distance * 0.1
    inputs[company, 36] = hexes * 0.1
    inputs[company, 37] = cost * 0.05
    inputs[company, 38] = in_range
    inputs[company, 39] = payable
    inputs[company, 40] = in_range * max(-2.0, min(1.0, (railway.cash - cost) * 0.1))
    inputs[company, 41] = away * max(-1.0, min(1.0, (railway.locomotives - hexes) * 0.25))
    inputs[company, 42] = payable and hexes <= MAX_BUILD
    inputs[company, 43] = payable and hexes <= 2 * MAX_BUILD
    inputs[company, 44] = in_range / max(1, divide_up(railway.distance, MAX_BUILD))
    inputs[company, 45] = payable * railway.income * 0.1 / max(1, railway.held) / max(2, hexes)
    inputs[company, 46] = found.best_income * 0.25
    inputs[company, 47] = found.all_income * 0.08
    inputs[company, 48] = found.best_line * 0.1
    inputs[company, 49] = found.best_gain * 0.4
    inputs[company, 50] = found.best_own_gain * 0.4
    inputs[company, 51] = found.all_gains * 0.12


@rule
def _show_seat(board: Board, state: State, view: NetworkView, seat: int) -> None:
    player, inputs, on_sale = state.players[seat], view.seats, state.auction.company
    income = shares = richest = richer = 0
    for company in range(COMPANY_COUNT):
        shares += player.shares[company]
        income += player.shares[company] * dividend(state, company)
    for other in range(board.players):
        if other != seat:
            richest = max(richest, state.players[other].cash)
            richer += state.players[other].cash > player.cash
    turns, edge = _turns_until(board, state, seat), player.cash - richest
    selling = on_sale != NONE
    inputs[seat, 0] = (player.cash + income) / UNIT
    inputs[seat, 1] = min(player.cash, 150) * 0.03
    inputs[seat, 2] = min(player.cash, 15) * 0.07
    inputs[seat, 3] = income * 0.05
    inputs[seat, 4] = shares * 0.3
    inputs[seat, 5] = shares == 0
    inputs[seat, 6] = turns * 0.3
    inputs[seat, 7] = turns == 0
    inputs[seat, 8] = turns == 1
    inputs[seat, 9] = max(-2.0, min(2.0, edge * 0.1))
    inputs[seat, 10] = richer == 0
    inputs[seat, 11] = richer == 1
    inputs[seat, 12] = selling and player.cash >= minimum_bid(board, state, on_sale)
    inputs[seat, 13] = selling and edge > 0
    inputs[seat, 14] = player.shares[on_sale] * 0.5 if selling else 0.0
    inputs[seat, 15] = selling and edge == 0
