"""A state as the network sees it.

The network compares states in the middle of a turn, before the game has moved on. A stock turn in
which anything was done is shown as over, and so is an operating turn from its privates step on.
"""

from routes.jit.bits import count_bits
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.expert.corporation_features import show_corporation, show_prospect
from sim.game1870.bots.expert.inputs import (
    UNIT,
    EraInputs,
    Inputs,
    MomentInputs,
    PrivateInputs,
    SeatInputs,
)
from sim.game1870.bots.expert.prospects import Prospects
from sim.game1870.bots.expert.tallies import Tallies, take_tallies
from sim.game1870.bots.memory import BotMemory
from sim.game1870.bots.standard.bidding import cash_to_float
from sim.game1870.components import (
    BRIDGE,
    CATTLE,
    CORPORATION_COUNT,
    NONE,
    PHASE_8,
    PORT,
    PRESIDENTS_SHARES,
    PRIVATE_COUNT,
    TRAIN_KINDS,
)
from sim.game1870.rules.auction import bidders
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.rules.stock.shares import certificate_limit
from sim.game1870.state import (
    AUCTION_ROUND,
    OPERATING_ROUND,
    PROTECTION_STEP,
    STOCK_ROUND,
    UNSOLD,
    State,
)
from sim.learning.features import store
from sim.learning.network import Features


@rule
def fill_features(
    board: Board,
    state: State,
    memory: BotMemory,
    prospects: Prospects,
    tallies: Tallies,
    bank: int,
    inputs: Inputs,
    features: Features,
) -> None:
    """`bank` and `memory`'s forecast are from before the move, so that candidates share an era."""
    take_tallies(board, state, prospects, memory.rounds_left, tallies)
    _show_era(board, state, memory, tallies, bank, inputs.era)
    store(features.era, 0, inputs.era)
    for corporation in range(CORPORATION_COUNT):
        show_corporation(board, state, memory, tallies, inputs.corporation, features, corporation)
        show_prospect(
            board, state, tallies, prospects.each[corporation], inputs.corporation, corporation
        )
        store(features.railways, corporation, inputs.corporation)
    acting, priority, passes = state.seat, state.priority, state.passes
    turn = state.turn
    if state.round == STOCK_ROUND and (turn.actions_taken or turn.step == PROTECTION_STEP):
        acting = (turn.protector if turn.protector else state.seat + 1) % board.players
        priority, passes = (acting, 0) if turn.actions_taken else (priority, passes + 1)
    _show_moment(board, state, tallies, passes, inputs.moment)
    store(features.moment, 0, inputs.moment)
    for seat in range(board.players):
        _show_seat(board, state, tallies, inputs.seat, seat, acting, priority)
        _show_privates(board, state, inputs.seat, seat)
        store(features.seats, seat, inputs.seat)


@rule
def _show_era(
    board: Board, state: State, memory: BotMemory, tallies: Tallies, bank: int, era: EraInputs
) -> None:
    coming, is_operating = next_train(state), state.round == OPERATING_ROUND
    for phase in range(min(state.layout.phase, PHASE_8)):
        era.past_phase[phase] = 1.0
    era.is_auction = state.round == AUCTION_ROUND
    era.few_players = 4 / board.players - 1.0
    era.players = board.players * 0.5 - 2.0
    era.bank = min(bank, 24_000) / 6000
    era.low_bank = max(0, 3000 - max(0, bank)) / 2000
    era.is_broken = state.broken
    era.is_operating = is_operating
    era.rounds_left_in_set = (
        (state.set_length - state.operating_round) * 0.5 if is_operating else 0.0
    )
    era.train_price = min(board.trains[coming].price, 2000) / 600
    era.following_price = min(board.trains[min(coming + 1, TRAIN_KINDS - 1)].price, 2000) / 600
    era.trains_left = min(state.bank_trains[coming], 7) / 3
    era.is_last_train = state.bank_trains[coming] == 1
    era.train_starts_phase = coming > state.layout.phase
    era.is_first_stock_round = state.stock_rounds <= 1
    era.stock_rounds = min(state.stock_rounds, 12) * 0.2
    era.rounds_left = memory.rounds_left * 0.125
    era.last_rounds = min(memory.rounds_left, 4.0) * 0.3
    era.is_last_round = memory.rounds_left < 1
    era.ledge_turns_payout = board.rules.ledge_turns_payout
    era.diesels = board.rules.diesels
    era.finish_on_400 = board.rules.finish_on_400
    era.station_wars = board.rules.station_wars
    era.can_protect_if_sold = board.rules.can_protect_if_sold
    era.certificate_limit = min(certificate_limit(board, state) * board.players, 128) / 16 - 4.0
    era.floated = tallies.floated * 0.2
    era.starting_cash = min(board.starting_cash * board.players, 6300) / 700 - 3.0


@rule
def _show_moment(
    board: Board, state: State, tallies: Tallies, passes: int, moment: MomentInputs
) -> None:
    is_operating = state.round == OPERATING_ROUND
    rounds = board.phases[state.layout.phase].operating_rounds
    if is_operating:
        rounds = state.set_length - state.operating_round
    unsold = face = 0
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == UNSOLD:
            unsold, face = unsold + 1, face + board.privates[private].price
    after_set = state.bank - tallies.revenue_due - rounds * tallies.revenue
    moment.bank = min(state.bank, 24_000) / 6000
    moment.bank_after_set = max(-1.5, min(1.5, after_set / 1500))
    moment.passes = 0.0 if is_operating else passes / board.players
    moment.all_passed = not is_operating and passes >= board.players
    moment.part_operated = state.order_index / max(1, state.order_length)
    moment.revenue = tallies.revenue / 2500
    moment.treasuries = min(tallies.cash, 9000) / 3000
    moment.sale_is_pending = state.sales_count > 0
    moment.unsold_privates = unsold * 0.3
    moment.unsold_face = min(face, 1500) / 300
    moment.discount = state.discount * 0.05


@rule
def _show_seat(
    board: Board,
    state: State,
    tallies: Tallies,
    inputs: SeatInputs,
    seat: int,
    acting: int,
    priority: int,
) -> None:
    player, own = state.players[seat], tallies.seats[seat]
    room = certificate_limit(board, state) - own.certificates
    is_operating, players = state.round == OPERATING_ROUND, board.players
    turns = seat - acting if seat >= acting else seat - acting + players
    waits = seat - priority if seat >= priority else seat - priority + players
    inputs.worth = own.worth / UNIT
    inputs.cash = min(player.cash, 3000) * 0.001
    inputs.cash_to_float = min(player.cash, 700) / 350
    inputs.small_cash = min(player.cash, 150) * 0.01
    inputs.can_float = player.cash >= cash_to_float(board, state)
    inputs.room = min(room, 20) * 0.125
    inputs.last_room = max(-2, min(room, 3)) * 0.4
    inputs.can_buy = min(player.cash / 90, room + 0.0, 10.0) * 0.25
    inputs.place_after_priority = waits / players
    inputs.has_priority = waits == 0
    inputs.turns_to_wait = 0.0 if is_operating else turns / players
    inputs.is_to_act = not is_operating and turns == 0
    inputs.stocks_sold = count_bits(player.sold) * 0.5
    inputs.presidencies = own.presidencies * 0.5
    inputs.shares = own.shares * 0.08
    inputs.income = own.income * 0.003
    inputs.income_due = own.income_due * 0.003
    inputs.bills = min(own.bills, 2000) * 0.002
    inputs.shortfall = min(max(0, own.bills - player.cash), 1500) * 0.003
    inputs.gains_to_come = own.gains_to_come * 0.0004
    for corporation in range(CORPORATION_COUNT):
        railway, bill = state.corporations[corporation], tallies.corporations[corporation].bill
        if bill and railway.operated and player.shares[corporation] >= PRESIDENTS_SHARES:
            first = priority if is_operating else acting
            if (railway.president - first) % players < (seat - first) % players:
                inputs.dump_risk += min(bill, 1200) * 0.002


@rule
def _show_privates(board: Board, state: State, inputs: SeatInputs, seat: int) -> None:
    """What the seat owns; and what it has bid on, each private by its share of the bids."""
    for private in range(PRIVATE_COUNT):
        data, bid = board.privates[private], state.players[seat].bids[private]
        if bid:
            part = 1 / bidders(board, state, private)
            _add_private(board, inputs.bid_on, private, part)
            inputs.bids += part * bid * 0.006
            if data.share != NONE:
                inputs.bid_on_share += part * (1 - data.presidency)
                inputs.bid_on_presidency += part * data.presidency
        elif state.private_owner[private] == seat:
            _add_private(board, inputs.privates, private, 1.0)
            phases = (PHASE_8 if data.closes_in == NONE else data.closes_in) - state.layout.phase
            inputs.private_income_to_come += phases * min(data.revenue, 150) * 0.01
            inputs.lowest_resale += min(data.resale_low, 500) * 0.01


@rule
def _add_private(board: Board, sums: PrivateInputs, private: int, part: float) -> None:
    data = board.privates[private]
    sums.count += part * 0.5
    sums.revenue += part * min(data.revenue, 150) * 0.04
    sums.resale += part * min(data.resale_high, 1000) * 0.004
    sums.price += part * min(data.price, 500) * 0.006
    if data.power == BRIDGE:
        sums.bridge += part
    elif data.power == CATTLE:
        sums.cattle += part * min(board.cattle_bonus, 60) * 0.05
    elif data.power == PORT:
        sums.port += part * min(board.port_bonus, 80) * 0.04
