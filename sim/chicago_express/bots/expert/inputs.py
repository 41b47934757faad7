"""What the network is shown, by name. features.py fills these in."""

from routes.jit.records import Floats, Ints, Record, floats, ints, records
from sim.chicago_express.components import COMPANY_COUNT, DIAL_COUNT, MAX_PLAYERS
from sim.learning.features import input_names

UNIT = 20  # dollars


class EraInputs(Record):
    players: Floats = floats(MAX_PLAYERS - 1)
    round: float
    is_opening: float
    is_ending: float
    sales_to_end: float
    one_sale_ends: float
    two_sales_end: float
    unsold: float
    sold_out: float
    built_out: float
    houses: float
    few_houses: float
    wabash_is_open: float
    dial_left: Floats = floats(DIAL_COUNT)
    dial_is_red: Floats = floats(DIAL_COUNT)
    dial_length: Floats = floats(DIAL_COUNT)
    turns_to_dividend: float
    is_auction: float
    chicago_income: float
    starting_cash: float
    forest_grant: float
    detroit_nearly_ends: float


class MomentInputs(Record):
    dial_has_one_left: Floats = floats(DIAL_COUNT)
    red_dials: float
    one_turn_to_dividend: float
    two_turns_to_dividend: float
    three_turns_to_dividend: float
    most_turns_to_dividend: float
    dial_has_two_left: Floats = floats(DIAL_COUNT)


class CompanyInputs(Record):
    company: Floats = floats(COMPANY_COUNT)
    is_open: float
    income: float
    dividend: float
    minimum_bid: float
    diluted_dividend: float
    part_of_a_share: float
    unsold: float
    is_sold_out: float
    has_one_unsold: float
    cash: float
    small_cash: float
    locomotives: float
    few_locomotives: float
    largest_holding: float
    second_holding: float
    holders: float
    turns_to_holder: float
    holder_is_next: float
    turns_to_largest_holder: float
    richest_holder: float
    richest_outsider: float
    outsider_can_bid: float
    holder_can_bid: float
    is_on_sale: float
    holder_outbids: float
    bidders_wealth: float
    in_detroit: float
    in_wheeling: float
    in_pittsburgh: float
    in_chicago: float
    # The way to Chicago.
    distance: float
    way_hexes: float
    way_cost: float
    is_in_range: float
    is_payable: float
    spare_cash: float
    spare_locomotives: float
    arrives_in_one_turn: float
    arrives_in_two_turns: float
    nearness: float
    bonus_in_sight: float
    # What building and developing could add.
    best_income: float
    all_income: float
    best_line: float
    best_gain: float
    best_own_gain: float
    all_gains: float
    affordable_line: float
    # What one share would gain or lose.
    rounded_up: float
    dilution: float
    has_tied_holders: float


class SeatInputs(Record):
    worth: float
    cash: float
    small_cash: float
    income: float
    shares: float
    has_no_share: float
    turns_to_wait: float
    is_to_act: float
    is_next: float
    cash_lead: float
    is_richest: float
    is_second_richest: float
    can_bid: float
    outbids_all: float
    holds_of_sale: float
    ties_for_richest: float
    acts_before_dividend: float
    may_act_before_dividend: float
    acts_last: float
    worth_lead: float
    near_worth_lead: float
    income_lead: float
    part_of_the_cash: float
    is_sole_richest: float
    richest_rival: float
    # The most that one move would do to its dividends.
    best_expansion: float
    best_development: float
    best_bonus: float
    worst_dilution: float
    best_purchase: float
    bargain: float  # that dividend for each dollar, at a price that no rival can top


class PerShare(Record):
    """A company's dividend, and what one move would do to it. Seats' inputs are made from it."""

    dividend: int
    expansion: float
    development: float
    bonus: float
    dilution: int
    minimum_bid: int  # 0 where no share is left


class Inputs(Record):
    era: EraInputs
    moment: MomentInputs
    company: CompanyInputs
    seat: SeatInputs
    per_share: list[PerShare] = records(PerShare, COMPANY_COUNT)
    incomes: Ints = ints(MAX_PLAYERS)


INPUTS = input_names(EraInputs, MomentInputs, CompanyInputs, SeatInputs)
