"""What the network is shown, by name. features.py and corporation_features.py fill these in."""

from routes.jit.records import Floats, Record, floats
from sim.game1870.bots.expert.prospects import OPENING_TURNS
from sim.game1870.components import CORPORATION_COUNT, PHASE_8, TRAIN_8
from sim.learning.features import input_names

UNIT = 1000  # dollars


class EraInputs(Record):
    is_auction: float
    past_phase: Floats = floats(PHASE_8)
    few_players: float
    players: float
    bank: float
    low_bank: float
    is_broken: float
    is_operating: float
    rounds_left_in_set: float
    train_price: float
    following_price: float
    trains_left: float
    is_last_train: float
    train_starts_phase: float
    is_first_stock_round: float
    stock_rounds: float
    rounds_left: float
    last_rounds: float
    is_last_round: float
    ledge_turns_payout: float
    diesels: float
    finish_on_400: float
    station_wars: float
    can_protect_if_sold: float
    certificate_limit: float
    floated: float
    starting_cash: float


class MomentInputs(Record):
    bank: float
    bank_after_set: float
    passes: float
    all_passed: float
    part_operated: float
    revenue: float
    treasuries: float
    sale_is_pending: float
    unsold_privates: float
    unsold_face: float
    discount: float


class StockInputs(Record):
    has_par: float
    floated: float
    operated: float
    price: float
    par: float
    pending_fall: float
    rise_on_payouts: float
    fall_on_withholding: float
    fall_on_sale: float
    row: float
    is_off_the_limit: float
    allows_over_60: float
    ipo: float
    pool: float
    treasury: float
    sold_out: float
    to_float: float
    reissued_capital: float
    rise_to_the_end: float


class TrainInputs(Record):
    count: Floats = floats(TRAIN_8 + 1)
    has_none: float
    is_at_limit: float
    stops: float
    longest: float
    worst_rusts_soon: float
    best_rusts_soon: float
    life: float
    stops_to_come: float
    lasts_to_the_end: float
    cash: float
    small_cash: float
    part_of_price: float
    can_buy: float
    shortfall: float
    may_rust: float
    may_lose_all: float
    next_price: float


class PresidentInputs(Record):
    shares: float
    rival_shares: float
    is_tied: float
    cash: float
    can_float: float
    other_corporations: float
    other_treasuries: float
    other_lasting_trains: float
    spare_trains: float
    privates_to_sell: float


class PowerInputs(Record):
    income: float
    powers: float
    tokens: float
    token_to_place: float
    bridges_home: float


class TurnInputs(Record):
    is_to_run: float
    place: float
    is_operating: float
    lays_left: float
    is_connecting: float


class MapInputs(Record):
    revenue: float
    later_revenue: float
    earns_nothing: float
    connected: float
    destination_effort: float
    destination_nearness: float
    is_joined: float
    connects: float
    connects_later: float
    stations_left: float
    city_value: float
    free_slots: float
    best_slot: float
    upgrades: float
    open_ends: float
    near_cities: float
    gifts: float
    destination_lays: float
    destination_cost: float
    projects: float
    best_project: float
    project_effort: float
    offboards_now: float
    offboards_next: float
    offboards_last: float
    port_in_reach: float
    opening: Floats = floats(OPENING_TURNS)
    opening_cost: float
    dividends_to_come: float
    later_dividends_to_come: float


class CorporationInputs(Record):
    home: Floats = floats(CORPORATION_COUNT)  # by the corporation whose printed home it is
    stock: StockInputs
    trains: TrainInputs
    president: PresidentInputs
    privates: PowerInputs
    turn: TurnInputs
    map: MapInputs


class PrivateInputs(Record):
    """Sums over some privates."""

    count: float
    revenue: float
    resale: float
    price: float
    bridge: float
    cattle: float
    port: float


class SeatInputs(Record):
    worth: float
    cash: float
    cash_to_float: float
    small_cash: float
    can_float: float
    room: float
    last_room: float
    can_buy: float
    place_after_priority: float
    has_priority: float
    turns_to_wait: float
    is_to_act: float
    stocks_sold: float
    presidencies: float
    shares: float
    income: float
    income_due: float
    bills: float
    shortfall: float
    gains_to_come: float
    dump_risk: float
    privates: PrivateInputs
    private_income_to_come: float
    lowest_resale: float
    bid_on: PrivateInputs
    bid_on_share: float
    bid_on_presidency: float
    bids: float


class Inputs(Record):
    era: EraInputs
    moment: MomentInputs
    corporation: CorporationInputs
    seat: SeatInputs


INPUTS = input_names(EraInputs, MomentInputs, CorporationInputs, SeatInputs)
