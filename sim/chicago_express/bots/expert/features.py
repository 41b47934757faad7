"""A state as the network sees it."""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from routes.jit.records import Ints
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.inputs import (
    UNIT,
    CompanyInputs,
    EraInputs,
    Inputs,
    MomentInputs,
    PerShare,
    SeatInputs,
)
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
from sim.learning.features import store
from sim.learning.network import SUMMARIES, Features

_SHARES, _LARGEST_HOLDER, _ANY_HOLDER = range(3)


@rule
def fill_features(
    board: Board, state: State, survey: Survey, inputs: Inputs, features: Features
) -> None:
    shortest, longest = _show_era(board, state, inputs.era, inputs.moment)
    store(features.era, 0, inputs.era)
    store(features.moment, 0, inputs.moment)
    for company in range(COMPANY_COUNT):
        update_prospects(board, state, survey, company)
        _show_company(board, state, inputs.company, features, company)
        _show_prospects(state, survey, inputs.company, company)
        _show_share(board, state, survey, inputs.company, inputs.per_share[company], company)
        store(features.railways, company, inputs.company)
    for seat in range(board.players):
        income = 0
        for company in range(COMPANY_COUNT):
            income += state.players[seat].shares[company] * inputs.per_share[company].dividend
        inputs.incomes[seat] = income
    for seat in range(board.players):
        _show_holdings(state, inputs, seat)
        _show_seat(board, state, inputs.seat, inputs.incomes, seat)
        turns = _turns_until(board, state, seat)
        inputs.seat.acts_before_dividend = turns < shortest
        inputs.seat.may_act_before_dividend = turns < longest
        inputs.seat.acts_last = turns == shortest - 1 or turns + board.players == shortest - 1
        store(features.seats, seat, inputs.seat)


@rule
def _turns_until(board: Board, state: State, seat: int) -> int:
    turns = seat - state.turn
    return turns if turns >= 0 else turns + board.players


@rule
def _show_era(board: Board, state: State, era: EraInputs, moment: MomentInputs) -> tuple[int, int]:
    """Returns the fewest and the most turns that end the round."""
    era.players[board.players - 2] = 1.0
    total = most = second = sold_out = built_out = 0
    for company in range(COMPANY_COUNT):
        left = unsold(board, state, company)
        total, sold_out = total + left, sold_out + (left == 0)
        most, second = max(most, left), max(second, min(most, left))
        built_out += state.companies[company].locomotives == 0
    fewest = total - most - second  # the sales that would end the game
    era.round = round_number(state) * 0.25
    era.is_opening = state.stage == OPENING
    era.is_ending = ending(board, state) != NONE
    era.sales_to_end = fewest * 0.2
    era.one_sale_ends = fewest <= 1
    era.two_sales_end = fewest <= 2
    era.unsold = total * 0.1
    era.sold_out = sold_out / COMPANIES_TO_END
    era.built_out = built_out / COMPANIES_TO_END
    era.houses = min(state.houses - LAST_HOUSES, 24) * 0.1
    era.few_houses = max(0, 5 - state.houses + LAST_HOUSES) * 0.25
    era.wabash_is_open = state.companies[WABASH].open
    steps = most_steps = 0
    for dial in range(DIAL_COUNT):
        left = board.dials[dial] - state.dials[dial]
        era.dial_left[dial] = left / 3
        era.dial_is_red[dial] = is_red(board, state, dial)
        era.dial_length[dial] = board.dials[dial] * 0.25 - 1.0
        moment.dial_has_one_left[dial] = left == 1
        moment.dial_has_two_left[dial] = left == 2
        steps, most_steps = steps + left, max(most_steps, left)
    shortest, longest = steps - most_steps, steps - 1
    era.turns_to_dividend = shortest * 0.2
    era.is_auction = state.auction.company != NONE
    era.chicago_income = board.hexes[CHICAGO].income[0] * 0.2 - 1.4
    era.starting_cash = min(board.starting_cash * board.players, 480) / 60 - 2.0
    era.forest_grant = board.forest_grant * 0.25 - 0.5
    era.detroit_nearly_ends = board.hexes[DETROIT].steps - state.developed[DETROIT] <= 1
    moment.red_dials = red_dials(board, state)
    moment.one_turn_to_dividend = shortest <= 1
    moment.two_turns_to_dividend = shortest <= 2
    moment.three_turns_to_dividend = shortest <= 3
    moment.most_turns_to_dividend = longest * 0.15
    return shortest, longest


@rule
def _show_company(
    board: Board, state: State, inputs: CompanyInputs, features: Features, company: int
) -> None:
    railway = state.companies[company]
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
        features.stakes[seat, at + _SHARES] = held
        features.stakes[seat, at + _LARGEST_HOLDER] = held == largest > second
        features.stakes[seat, at + _ANY_HOLDER] = held > 0
        if held == largest > 0:
            soonest_largest = min(soonest_largest, _turns_until(board, state, seat))
    inputs.company[company] = 1.0
    inputs.is_open = railway.open
    inputs.income = railway.income * 0.05
    inputs.dividend = dividend(state, company) * 0.1
    inputs.minimum_bid = lowest * 0.1 if left else 0.0
    inputs.diluted_dividend = railway.income * 0.1 / (railway.held + left)
    inputs.part_of_a_share = 1 / max(1, railway.held)
    inputs.unsold = left / 3
    inputs.is_sold_out = left == 0
    inputs.has_one_unsold = left == 1
    inputs.cash = min(railway.cash, 60) * 0.05
    inputs.small_cash = min(railway.cash, 8) * 0.125
    inputs.locomotives = railway.locomotives * 0.06
    inputs.few_locomotives = min(railway.locomotives, MAX_BUILD) / MAX_BUILD
    inputs.largest_holding = largest / max(1, railway.held)
    inputs.second_holding = second / max(1, railway.held)
    inputs.has_tied_holders = largest == second > 0
    inputs.holders = holders * 0.5
    inputs.turns_to_holder = soonest * 0.3
    inputs.holder_is_next = soonest == 0
    inputs.turns_to_largest_holder = soonest_largest * 0.3
    inputs.richest_holder = min(richest_holder, 100) * 0.03
    inputs.richest_outsider = min(richest_other, 100) * 0.03
    inputs.outsider_can_bid = left > 0 and richest_other >= lowest
    inputs.holder_can_bid = left > 0 and richest_holder >= lowest
    if state.auction.company == company:
        inputs.is_on_sale = 1.0
        inputs.holder_outbids = max(-1.0, min(1.0, (richest_holder - richest_other) * 0.25))
        inputs.bidders_wealth = min(max(richest_holder, richest_other) / lowest, 4.0) * 0.5
    inputs.in_detroit = contains(state.track[DETROIT], company)
    inputs.in_wheeling = contains(state.track[WHEELING], company)
    inputs.in_pittsburgh = contains(state.track[PITTSBURGH], company)


@rule
def _show_prospects(state: State, survey: Survey, inputs: CompanyInputs, company: int) -> None:
    railway, found = state.companies[company], survey.prospects[company]
    away = 0 < found.way < NO_WAY
    hexes, cost = way_hexes(found.way) * away, way_cost(found.way) * away
    in_range = away and railway.distance <= railway.locomotives
    payable = in_range and cost <= railway.cash
    inputs.in_chicago = railway.open and railway.distance == 0
    inputs.distance = railway.distance * 0.1
    inputs.way_hexes = hexes * 0.1
    inputs.way_cost = cost * 0.05
    inputs.is_in_range = in_range
    inputs.is_payable = payable
    inputs.spare_cash = in_range * max(-2.0, min(1.0, (railway.cash - cost) * 0.1))
    inputs.spare_locomotives = away * max(-1.0, min(1.0, (railway.locomotives - hexes) * 0.25))
    inputs.arrives_in_one_turn = payable and hexes <= MAX_BUILD
    inputs.arrives_in_two_turns = payable and hexes <= 2 * MAX_BUILD
    inputs.nearness = in_range / max(1, divide_up(railway.distance, MAX_BUILD))
    inputs.bonus_in_sight = payable * railway.income * 0.1 / max(1, railway.held) / max(2, hexes)
    inputs.best_income = found.best_income * 0.25
    inputs.all_income = found.all_income * 0.08
    inputs.best_line = found.best_line * 0.1
    inputs.best_gain = found.best_gain * 0.4
    inputs.best_own_gain = found.best_own_gain * 0.4
    inputs.all_gains = found.all_gains * 0.12


@rule
def _show_share(
    board: Board, state: State, survey: Survey, inputs: CompanyInputs, share: PerShare, company: int
) -> None:
    railway, found = state.companies[company], survey.prospects[company]
    part, share.dividend = inputs.part_of_a_share, dividend(state, company)
    line = found.best_line * inputs.small_cash * inputs.few_locomotives
    share.expansion, share.development = line * part, found.best_gain * part
    share.bonus = inputs.arrives_in_one_turn * share.dividend
    is_for_sale = railway.held > 0 and unsold(board, state, company) > 0
    share.minimum_bid = is_for_sale * minimum_bid(board, state, company)
    share.dilution = is_for_sale * (share.dividend - share.minimum_bid)
    inputs.affordable_line = line * 0.15
    inputs.rounded_up = max(0.0, share.dividend - railway.income * part)
    inputs.dilution = share.dilution * 0.15


@rule
def _show_holdings(state: State, inputs: Inputs, seat: int) -> None:
    player, shares, dilution, purchase = state.players[seat], 0, 0, 0
    expansion = development = bonus = 0.0
    for company in range(COMPANY_COUNT):
        share, held = inputs.per_share[company], player.shares[company]
        shares += held
        expansion = max(expansion, held * share.expansion)
        development = max(development, held * share.development)
        bonus = max(bonus, held * share.bonus)
        dilution = max(dilution, held * share.dilution)
        purchase = max(purchase, share.minimum_bid * (player.cash >= share.minimum_bid))
    inputs.seat.shares = shares * 0.3
    inputs.seat.has_no_share = shares == 0
    inputs.seat.best_expansion = expansion * 0.25
    inputs.seat.best_development = development * 0.5
    inputs.seat.best_bonus = bonus * 0.07
    inputs.seat.worst_dilution = dilution * 0.15
    inputs.seat.best_purchase = purchase * 0.1


@rule
def _show_seat(board: Board, state: State, inputs: SeatInputs, incomes: Ints, seat: int) -> None:
    player, on_sale, income = state.players[seat], state.auction.company, incomes[seat]
    richest = richer = top_income = top_worth = all_cash = 0
    for other in range(board.players):
        cash = state.players[other].cash
        all_cash += cash
        if other != seat:
            richest, richer = max(richest, cash), richer + (cash > player.cash)
            top_income = max(top_income, incomes[other])
            top_worth = max(top_worth, cash + incomes[other])
    turns, edge = _turns_until(board, state, seat), player.cash - richest
    selling = on_sale != NONE
    inputs.worth = (player.cash + income) / UNIT
    inputs.cash = min(player.cash, 150) * 0.03
    inputs.small_cash = min(player.cash, 15) * 0.07
    inputs.income = income * 0.05
    inputs.worth_lead = max(-2.0, min(2.0, (player.cash + income - top_worth) * 0.06))
    inputs.near_worth_lead = max(-1.0, min(1.0, (player.cash + income - top_worth) * 0.3))
    inputs.income_lead = max(-2.0, min(2.0, (income - top_income) * 0.12))
    inputs.part_of_the_cash = 2 * player.cash / (all_cash + 4)
    inputs.turns_to_wait = turns * 0.3
    inputs.is_to_act = turns == 0
    inputs.is_next = turns == 1
    inputs.cash_lead = max(-2.0, min(2.0, edge * 0.1))
    inputs.is_richest = richer == 0
    inputs.is_sole_richest = edge > 0
    inputs.richest_rival = min(richest, 60) * 0.04
    inputs.bargain = (edge > 0) * min(2.0, 20 * inputs.best_purchase / (richest + 1))
    inputs.is_second_richest = richer == 1
    inputs.can_bid = selling and player.cash >= minimum_bid(board, state, on_sale)
    inputs.outbids_all = selling and edge > 0
    inputs.holds_of_sale = player.shares[on_sale] * 0.5 if selling else 0.0
    inputs.ties_for_richest = selling and edge == 0
