"""One corporation as the network sees it: its stock, its trains, its president and its map."""

from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.expert.prospects import Prospect
from sim.game1870.bots.expert.tallies import Tallies
from sim.game1870.bots.memory import BotMemory
from sim.game1870.bots.standard.forecast import trains_before
from sim.game1870.components import (
    COLUMNS,
    CORPORATION_COUNT,
    NONE,
    PRESIDENTS_SHARES,
    PRIVATE_COUNT,
    SHARES,
    TRAIN_8,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import has_station
from sim.game1870.rules.operating.track import LAYS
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
    CORPORATION_OWNER,
    OPERATING_ROUND,
    TRACK_STEP,
    TRAINS_STEP,
    State,
    operating,
)
from sim.learning.network import SUMMARIES, NetworkView

_SHARES, _PRESIDENCY, _NEXT_IN_LINE = range(3)
_STARTED, _PROSPECT = CORPORATION_COUNT, 66  # where these inputs begin


@rule
def show_corporation(
    board: Board,
    state: State,
    memory: BotMemory,
    tallies: Tallies,
    view: NetworkView,
    corporation: int,
) -> None:
    railway, inputs = state.corporations[corporation], view.railways
    second = rival_holding(board, state, corporation, railway.president)
    for seat in range(board.players):
        held, at = state.players[seat].shares[corporation], corporation * SUMMARIES
        presides = railway.president == seat
        view.stakes[seat, at + _SHARES] = held * 0.2
        view.stakes[seat, at + _PRESIDENCY] = presides
        view.stakes[seat, at + _NEXT_IN_LINE] = not presides and held == second >= PRESIDENTS_SHARES
    for index in range(_PROSPECT):
        inputs[corporation, index] = 0.0
    inputs[corporation, corporation] = 1.0
    if railway.cell != NONE:
        _show_stock(board, state, tallies, view, corporation)
        _show_trains(board, state, memory, tallies, view, corporation)
        _show_president(board, state, tallies, view, corporation, second)
        _show_turn(board, state, tallies, view, corporation)


@rule
def _show_stock(
    board: Board, state: State, tallies: Tallies, view: NetworkView, corporation: int
) -> None:
    railway, inputs = state.corporations[corporation], view.railways
    cell = ahead = tallies.corporations[corporation].cell
    price = board.price[cell]
    for _ in range(3):
        ahead = cell_after_payout(board, ahead)
    to_float = board.charters[corporation].float_shares - (SHARES - railway.ipo)
    inputs[corporation, 10] = 1.0
    inputs[corporation, 11] = railway.floated
    inputs[corporation, 12] = railway.operated
    inputs[corporation, 13] = price * 0.008
    inputs[corporation, 14] = railway.par * 0.01 if railway.ipo else 0.0
    inputs[corporation, 15] = (board.price[railway.cell] - price) * 0.05
    inputs[corporation, 16] = (board.price[ahead] - price) * 0.025
    inputs[corporation, 17] = (price - board.price[cell_after_withholding(board, cell)]) * 0.06
    inputs[corporation, 18] = (price - board.price[cell_after_sale(board, cell, 2)]) * 0.04
    inputs[corporation, 19] = cell // COLUMNS * 0.2
    inputs[corporation, 20] = not counts_as_certificate(board, cell)
    inputs[corporation, 21] = allows_over_60(board, cell)
    inputs[corporation, 22] = railway.ipo * 0.25
    inputs[corporation, 23] = railway.pool * 0.3
    inputs[corporation, 24] = railway.treasury * 0.3
    if railway.ipo + railway.pool == 0:
        inputs[corporation, 25] = 0.5 + (board.price[cell_above(cell)] - price) * 0.04
    inputs[corporation, 26] = 0.0 if railway.floated else to_float * 0.3
    inputs[corporation, 27] = railway.reissued * railway.ipo * railway.par * 0.003


@rule
def _show_trains(
    board: Board,
    state: State,
    memory: BotMemory,
    tallies: Tallies,
    view: NetworkView,
    corporation: int,
) -> None:
    railway, tally = state.corporations[corporation], tallies.corporations[corporation]
    inputs, horizon = view.railways, memory.rounds_left + 1
    cash = railway.cash if railway.floated else starting_capital(railway.par)
    longest = stops = 0
    soonest = latest = life = runs = 0.0
    for kind in range(TRAIN_KINDS):
        count, train = state.layout.trains[corporation, kind], board.trains[kind]
        if count:
            at = 28 + min(kind, TRAIN_8)
            inputs[corporation, at] = count * 0.7 + inputs[corporation, at]
            longest, rounds = min(train.stops, 14), min(memory.life[kind], horizon)
            latest = (
                0.0 if train.rusts_in == NONE else 2 / (1 + trains_before(state, train.rusts_in))
            )
            soonest, life = max(soonest, latest), max(life, rounds)
            stops, runs = stops + count * longest, runs + count * longest * rounds
    inputs[corporation, 34] = tally.trains == 0
    inputs[corporation, 35] = tally.trains >= board.phases[state.layout.phase].train_limit
    inputs[corporation, 36] = stops * 0.12
    inputs[corporation, 37] = longest * 0.15
    inputs[corporation, 38] = soonest
    inputs[corporation, 39] = latest
    inputs[corporation, 40] = life * 0.15
    inputs[corporation, 41] = runs * 0.02
    inputs[corporation, 42] = life >= horizon
    inputs[corporation, 43] = min(cash, 2400) / 600
    inputs[corporation, 44] = min(cash, 120) * 0.008
    inputs[corporation, 45] = min(1.0, cash / tallies.train_price)
    inputs[corporation, 46] = cash >= tallies.train_price
    inputs[corporation, 47] = 0.0 if tally.trains else max(0, tallies.train_price - cash) * 0.002


@rule
def _show_president(
    board: Board, state: State, tallies: Tallies, view: NetworkView, corporation: int, second: int
) -> None:
    railway, tally = state.corporations[corporation], tallies.corporations[corporation]
    inputs, president = view.railways, state.players[railway.president]
    own = tallies.seats[railway.president]
    inputs[corporation, 48] = president.shares[corporation] * 0.2
    inputs[corporation, 49] = second * 0.25
    inputs[corporation, 50] = president.shares[corporation] == second
    inputs[corporation, 51] = min(president.cash, 1200) / 600
    if not railway.floated:
        to_float = board.charters[corporation].float_shares - (SHARES - railway.ipo)
        inputs[corporation, 52] = president.cash >= to_float * railway.par
    inputs[corporation, 53] = (own.presidencies - railway.floated) * 0.6
    inputs[corporation, 54] = min(own.treasuries - railway.cash, 2400) / 600
    inputs[corporation, 55] = (own.lasting_trains - tally.lasting_trains) * 0.5
    inputs[corporation, 56] = (own.trains - tally.trains - own.presidencies + railway.floated) * 0.4
    income = powers = 0
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == CORPORATION_OWNER + corporation:
            income += board.privates[private].revenue
            powers += board.privates[private].power != NONE
        elif state.private_owner[private] == railway.president:
            resale = min(board.privates[private].resale_high, 600) * 0.003
            inputs[corporation, 57] = resale + inputs[corporation, 57]
    layout = state.layout
    inputs[corporation, 58] = min(income, 150) * 0.04
    inputs[corporation, 59] = powers * 0.7
    inputs[corporation, 60] = 0.7 * (
        (layout.cattle_owner == corporation)
        + (layout.port_owner == corporation)
        + (layout.new_token_owner == corporation)
    )


@rule
def _show_turn(
    board: Board, state: State, tallies: Tallies, view: NetworkView, corporation: int
) -> None:
    inputs, place = view.railways, tallies.corporations[corporation].place
    if place != NONE:
        inputs[corporation, 61] = 1.0
        inputs[corporation, 62] = place * 0.2
    if state.round == OPERATING_ROUND and state.order_index < state.order_length:
        if operating(state) == corporation and state.turn.step <= TRAINS_STEP:
            inputs[corporation, 63] = 1.0
            if state.turn.step <= TRACK_STEP:
                inputs[corporation, 64] = max(0, LAYS - state.turn.lays) / LAYS
    inputs[corporation, 65] = state.connecting_count > 0 and state.connecting[0] == corporation


@rule
def show_prospect(
    board: Board, state: State, prospect: Prospect, view: NetworkView, corporation: int
) -> None:
    railway, charter, inputs = (
        state.corporations[corporation],
        board.charters[corporation],
        view.railways,
    )
    stations = charter.stations - max(1, railway.stations_placed)
    has_token = railway.connected and has_station(state.layout, corporation, charter.destination)
    inputs[corporation, 66] = min(prospect.revenue, 1500) * 0.004
    inputs[corporation, 67] = min(prospect.later_revenue, 1500) * 0.004
    inputs[corporation, 68] = prospect.revenue == 0
    inputs[corporation, 69] = 0.5 * railway.connected + 0.5 * has_token
    inputs[corporation, 70] = min(prospect.effort, 60) * 0.03
    inputs[corporation, 71] = 0.0 if railway.connected else 10 / (6 + prospect.effort)
    inputs[corporation, 72] = prospect.is_joined and not railway.connected
    inputs[corporation, 73] = prospect.connects * (0.5 + min(prospect.revenue, 1500) * 0.002)
    inputs[corporation, 74] = prospect.connects_later
    inputs[corporation, 75] = (max(0, stations) + railway.spare_station) * 0.5
    inputs[corporation, 76] = min(prospect.city_value, 900) * 0.003
    inputs[corporation, 77] = min(prospect.free_slots, 5) * 0.25
    inputs[corporation, 78] = prospect.best_slot * 0.02
    inputs[corporation, 79] = min(prospect.upgrades, 6) * 0.25
    inputs[corporation, 80] = min(prospect.open_ends, 8) * 0.15
    inputs[corporation, 81] = min(prospect.near_cities, 150) * 0.015
    inputs[corporation, 82] = (2 * prospect.station_gift + prospect.route_gift) * 0.01
    inputs[corporation, 83] = prospect.blocked * 0.02
