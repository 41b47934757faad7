"""One corporation as the network sees it: its stock, its trains, its president and its map."""

from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.expert.inputs import (
    CorporationInputs,
    MapInputs,
    StockInputs,
    TrainInputs,
    TurnInputs,
)
from sim.game1870.bots.expert.prospects import OPENING_TURNS, Prospect
from sim.game1870.bots.expert.tallies import Tallies
from sim.game1870.bots.forecast import trains_before
from sim.game1870.bots.memory import BotMemory
from sim.game1870.components import (
    COLUMNS,
    CORPORATION_COUNT,
    DATA,
    HEXES,
    NONE,
    PORT,
    PRESIDENTS_SHARES,
    PRIVATE_COUNT,
    SHARES,
    TRAIN_8,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import TOKEN_PRIVATES, has_station
from sim.game1870.planning.tokens import token_in_hand, token_worth
from sim.game1870.rules.operating.track import LAYS
from sim.game1870.rules.operating.trains import has_rusted_by, phase_of
from sim.game1870.rules.powers import BRIDGE_PRIVATES, is_river_corporation, is_unused_bridge
from sim.game1870.rules.stock.market import (
    allows_over_60,
    cell_above,
    cell_after_payout,
    cell_after_sale,
    cell_after_withholding,
    counts_as_certificate,
)
from sim.game1870.rules.stock.shares import rival_holding, starting_capital
from sim.game1870.state import (
    CLOSED,
    CORPORATION_OWNER,
    OPERATING_ROUND,
    TRACK_STEP,
    TRAINS_STEP,
    State,
    operating,
)
from sim.learning.network import SUMMARIES, Features

_SHARES, _PRESIDENCY, _NEXT_IN_LINE = range(3)
_PRINTED_HOMES = tuple(HEXES.index(each["home"]) for each in DATA["corporations"].values())


@rule
def show_corporation(
    board: Board,
    state: State,
    memory: BotMemory,
    tallies: Tallies,
    inputs: CorporationInputs,
    features: Features,
    corporation: int,
) -> None:
    railway = state.corporations[corporation]
    second = rival_holding(board, state, corporation, railway.president)
    for seat in range(board.players):
        held, at = state.players[seat].shares[corporation], corporation * SUMMARIES
        presides = railway.president == seat
        features.stakes[seat, at + _SHARES] = held * 0.2
        features.stakes[seat, at + _PRESIDENCY] = presides
        features.stakes[seat, at + _NEXT_IN_LINE] = (
            not presides and held == second >= PRESIDENTS_SHARES
        )
    for printed in range(CORPORATION_COUNT):
        inputs.home[printed] = board.charters[corporation].home == _PRINTED_HOMES[printed]
    if railway.cell != NONE:
        _show_stock(board, state, tallies, inputs.stock, corporation)
        _show_trains(board, state, memory, tallies, inputs.trains, corporation)
        _show_president(board, state, tallies, inputs, corporation, second)
        _show_turn(board, state, tallies, inputs.turn, corporation)


@rule
def _show_stock(
    board: Board, state: State, tallies: Tallies, inputs: StockInputs, corporation: int
) -> None:
    railway = state.corporations[corporation]
    cell = ahead = tallies.corporations[corporation].cell
    price = board.price[cell]
    for _ in range(3):
        ahead = cell_after_payout(board, ahead)
    to_float = board.charters[corporation].float_shares - (SHARES - railway.ipo)
    inputs.has_par = 1.0
    inputs.floated = railway.floated
    inputs.operated = railway.operated
    inputs.price = price * 0.008
    inputs.par = railway.par * 0.01 if railway.ipo else 0.0
    inputs.pending_fall = (board.price[railway.cell] - price) * 0.05
    inputs.rise_on_payouts = (board.price[ahead] - price) * 0.025
    inputs.fall_on_withholding = (price - board.price[cell_after_withholding(board, cell)]) * 0.06
    inputs.fall_on_sale = (price - board.price[cell_after_sale(board, cell, 2)]) * 0.04
    inputs.row = cell // COLUMNS * 0.2
    inputs.is_off_the_limit = not counts_as_certificate(board, cell)
    inputs.allows_over_60 = allows_over_60(board, cell)
    inputs.ipo = railway.ipo * 0.25
    inputs.pool = railway.pool * 0.3
    inputs.treasury = railway.treasury * 0.3
    if railway.ipo + railway.pool == 0:
        inputs.sold_out = 0.5 + (board.price[cell_above(cell)] - price) * 0.04
    inputs.to_float = 0.0 if railway.floated else to_float * 0.3
    inputs.reissued_capital = railway.reissued * railway.ipo * railway.par * 0.003
    inputs.rise_to_the_end = tallies.corporations[corporation].rise * 0.012


@rule
def _show_trains(
    board: Board,
    state: State,
    memory: BotMemory,
    tallies: Tallies,
    inputs: TrainInputs,
    corporation: int,
) -> None:
    railway, tally = state.corporations[corporation], tallies.corporations[corporation]
    horizon = memory.rounds_left + 1
    cash = railway.cash if railway.floated else starting_capital(railway.par)
    longest = stops = at_risk = 0
    soonest = latest = life = runs = 0.0
    for kind in range(TRAIN_KINDS):
        count, train = state.layout.trains[corporation, kind], board.trains[kind]
        if count:
            inputs.count[min(kind, TRAIN_8)] += count * 0.7
            longest, rounds = min(train.stops, 14), min(memory.life[kind], horizon)
            latest = (
                0.0 if train.rusts_in == NONE else 2 / (1 + trains_before(state, train.rusts_in))
            )
            soonest, life = max(soonest, latest), max(life, rounds)
            stops, runs = stops + count * longest, runs + count * longest * rounds
            at_risk += count * longest * has_rusted_by(board, kind, phase_of(tally.coming))
    inputs.has_none = tally.trains == 0
    inputs.is_at_limit = tally.trains >= board.phases[state.layout.phase].train_limit
    inputs.stops = stops * 0.12
    inputs.longest = longest * 0.15
    inputs.worst_rusts_soon = soonest
    inputs.best_rusts_soon = latest
    inputs.life = life * 0.15
    inputs.stops_to_come = runs * 0.02
    inputs.lasts_to_the_end = life >= horizon
    inputs.cash = min(cash, 2400) / 600
    inputs.small_cash = min(cash, 120) * 0.008
    inputs.part_of_price = min(1.0, cash / tallies.train_price)
    inputs.can_buy = cash >= tallies.train_price
    inputs.shortfall = 0.0 if tally.trains else max(0, tallies.train_price - cash) * 0.002
    inputs.may_rust = at_risk / max(1, stops)
    inputs.may_lose_all = at_risk == stops > 0
    inputs.next_price = min(board.trains[tally.next_kind].price - tallies.train_price, 900) * 0.004


@rule
def _show_president(
    board: Board,
    state: State,
    tallies: Tallies,
    inputs: CorporationInputs,
    corporation: int,
    second: int,
) -> None:
    railway, tally = state.corporations[corporation], tallies.corporations[corporation]
    president = state.players[railway.president]
    own = tallies.seats[railway.president]
    inputs.president.shares = president.shares[corporation] * 0.2
    inputs.president.rival_shares = second * 0.25
    inputs.president.is_tied = president.shares[corporation] == second
    inputs.president.cash = min(president.cash, 1200) / 600
    if not railway.floated:
        to_float = board.charters[corporation].float_shares - (SHARES - railway.ipo)
        inputs.president.can_float = president.cash >= to_float * railway.par
    inputs.president.other_corporations = (own.presidencies - railway.floated) * 0.6
    inputs.president.other_treasuries = min(own.treasuries - railway.cash, 2400) / 600
    inputs.president.other_lasting_trains = (own.lasting_trains - tally.lasting_trains) * 0.5
    inputs.president.spare_trains = (
        own.trains - tally.trains - own.presidencies + railway.floated
    ) * 0.4
    income = powers = 0
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == CORPORATION_OWNER + corporation:
            income += board.privates[private].revenue
            powers += board.privates[private].power != NONE
        elif state.private_owner[private] == railway.president:
            resale = min(board.privates[private].resale_high, 600) * 0.003
            inputs.president.privates_to_sell += resale
    for private in BRIDGE_PRIVATES:
        if state.private_owner[private] == railway.president and not railway.operated:
            if is_river_corporation(corporation) and is_unused_bridge(board, state, private):
                inputs.privates.bridges_home = 1.0
    layout = state.layout
    inputs.privates.income = min(income, 150) * 0.04
    inputs.privates.powers = powers * 0.7
    inputs.privates.tokens = 0.7 * (
        (layout.cattle_owner == corporation)
        + (layout.port_owner == corporation)
        + (layout.new_token_owner == corporation)
    )


@rule
def _show_turn(
    board: Board, state: State, tallies: Tallies, inputs: TurnInputs, corporation: int
) -> None:
    place = tallies.corporations[corporation].place
    if place != NONE:
        inputs.is_to_run = 1.0
        inputs.place = place * 0.2
    if state.round == OPERATING_ROUND and state.order_index < state.order_length:
        if operating(state) == corporation and state.turn.step <= TRAINS_STEP:
            inputs.is_operating = 1.0
            if state.turn.step <= TRACK_STEP:
                inputs.lays_left = max(0, LAYS - state.turn.lays) / LAYS
    inputs.is_connecting = state.connecting_count > 0 and state.connecting[0] == corporation


@rule
def show_prospect(
    board: Board,
    state: State,
    tallies: Tallies,
    prospect: Prospect,
    inputs: CorporationInputs,
    corporation: int,
) -> None:
    _show_network(board, state, prospect, inputs.map, corporation)
    _show_projects(board, state, prospect, inputs.map)
    runs = tallies.rounds + (tallies.corporations[corporation].place != NONE)
    inputs.map.dividends_to_come = min(prospect.revenue, 1500) * runs * 0.0007
    inputs.map.later_dividends_to_come = min(prospect.later_revenue, 1500) * tallies.rounds * 0.0007
    for private in TOKEN_PRIVATES:
        if token_in_hand(board, state, corporation, private):
            gain = min(token_worth(board, private), 100) * prospect.token_routes[private]
            inputs.privates.token_to_place += gain * 0.02


@rule
def _show_projects(board: Board, state: State, prospect: Prospect, inputs: MapInputs) -> None:
    step = board.phases[state.layout.phase].offboard_step
    if prospect.way.count:
        inputs.destination_lays = prospect.way.lays * 0.12
        inputs.destination_cost = min(prospect.way.cost, 600) * 0.005
    inputs.projects = min(prospect.projects, 400.0) * 0.012
    inputs.best_project = min(prospect.best_project, 150.0) * 0.03
    inputs.project_effort = prospect.project_effort * 0.07
    inputs.offboards_now = min(prospect.offboards[step], 200.0) * 0.025
    inputs.offboards_next = min(prospect.offboards[min(2, step + 1)], 200.0) * 0.025
    inputs.offboards_last = min(prospect.offboards[2], 200.0) * 0.025
    if state.private_owner[PORT] != CLOSED and state.layout.port_hex == NONE:
        inputs.port_in_reach = prospect.port_nearness * min(board.port_bonus, 100) * 0.03
    for turns in range(OPENING_TURNS):
        inputs.opening[turns] = min(prospect.opening[turns], 300.0) * 0.015
    inputs.opening_cost = min(prospect.opening_cost, 300) * 0.008


@rule
def _show_network(
    board: Board, state: State, prospect: Prospect, inputs: MapInputs, corporation: int
) -> None:
    railway, charter = (state.corporations[corporation], board.charters[corporation])
    stations = charter.stations - max(1, railway.stations_placed)
    has_token = railway.connected and has_station(state.layout, corporation, charter.destination)
    inputs.revenue = min(prospect.revenue, 1500) * 0.004
    inputs.later_revenue = min(prospect.later_revenue, 1500) * 0.004
    inputs.earns_nothing = prospect.revenue == 0
    inputs.connected = 0.5 * railway.connected + 0.5 * has_token
    inputs.destination_effort = min(prospect.effort, 60) * 0.03
    inputs.destination_nearness = 0.0 if railway.connected else 10 / (6 + prospect.effort)
    inputs.is_joined = prospect.is_joined and not railway.connected
    inputs.connects = prospect.connects * (0.5 + min(prospect.revenue, 1500) * 0.002)
    inputs.connects_later = prospect.connects_later
    inputs.stations_left = (max(0, stations) + railway.spare_station) * 0.5
    inputs.city_value = min(prospect.city_value, 900) * 0.003
    inputs.free_slots = min(prospect.free_slots, 5) * 0.25
    inputs.best_slot = prospect.best_slot * 0.02
    inputs.upgrades = min(prospect.upgrades, 6) * 0.25
    inputs.open_ends = min(prospect.open_ends, 8) * 0.15
    inputs.near_cities = min(prospect.near_cities, 150) * 0.015
    inputs.gifts = (2 * prospect.station_gift + prospect.route_gift) * 0.01
