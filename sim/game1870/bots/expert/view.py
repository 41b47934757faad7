"""A state as the network sees it. A change here needs a new INPUTS_VERSION, and new models.

The network compares states in the middle of a turn, before the game has moved on. A stock turn in
which anything was done is shown as over, and so is an operating turn from its privates step on.
"""

from routes.jit.bits import count_bits
from routes.jit.compiling import rule
from sim.game1870.board import Board
from sim.game1870.bots.expert.corporation_view import show_corporation, show_prospect
from sim.game1870.bots.expert.inputs import UNIT
from sim.game1870.bots.expert.prospects import Prospects
from sim.game1870.bots.expert.tallies import Tallies, take_tallies
from sim.game1870.bots.memory import BotMemory
from sim.game1870.components import (
    BRIDGE,
    CATTLE,
    CORPORATION_COUNT,
    NONE,
    PHASE_8,
    PORT,
    PRIVATE_COUNT,
)
from sim.game1870.rules.auction import bidders
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.rules.stock.buying_and_selling import lowest_par
from sim.game1870.rules.stock.shares import HOLDING_LIMIT, certificate_limit
from sim.game1870.state import (
    AUCTION_ROUND,
    OPERATING_ROUND,
    PROTECTION_STEP,
    STOCK_ROUND,
    UNSOLD,
    State,
)
from sim.learning.judging import Judge
from sim.learning.network import NetworkView

_OWNED, _BID_ON = 19, 29  # where a seat's inputs on privates begin
_HANDICAP, _PRESIDENTS_HANDICAP = 39, 84


@rule
def fill_view(
    board: Board,
    state: State,
    memory: BotMemory,
    prospects: Prospects,
    tallies: Tallies,
    bank: int,
    judge: Judge,
) -> None:
    """`bank` and `memory`'s forecast are from before the move, so that candidates share an era."""
    view = judge.inputs
    take_tallies(board, state, prospects, tallies)
    _show_era(board, state, memory, tallies, bank, view)
    for corporation in range(CORPORATION_COUNT):
        show_corporation(board, state, memory, tallies, view, corporation)
        show_prospect(board, state, prospects.each[corporation], view, corporation)
        president = state.corporations[corporation].president
        handicap = 0.0 if president == NONE else judge.handicaps[president]
        view.railways[corporation, _PRESIDENTS_HANDICAP] = handicap
    acting, priority, passes = state.seat, state.priority, state.passes
    turn = state.turn
    if state.round == STOCK_ROUND and (turn.actions_taken or turn.step == PROTECTION_STEP):
        acting = (turn.protector if turn.protector else state.seat + 1) % board.players
        priority, passes = (acting, 0) if turn.actions_taken else (priority, passes + 1)
    _show_moment(board, state, tallies, passes, view)
    for seat in range(board.players):
        _show_seat(board, state, tallies, view, seat, acting, priority)
        _show_privates(board, state, view, seat)
        view.seats[seat, _HANDICAP] = judge.handicaps[seat]


@rule
def _show_era(
    board: Board, state: State, memory: BotMemory, tallies: Tallies, bank: int, view: NetworkView
) -> None:
    era, coming, is_operating = view.era, next_train(state), state.round == OPERATING_ROUND
    for phase in range(PHASE_8 + 1):
        era[0, phase] = min(state.layout.phase, PHASE_8) >= phase
    era[0, 0] = state.round == AUCTION_ROUND
    era[0, 8] = 4 / board.players - 1.0
    era[0, 9] = board.players * 0.5 - 2.0
    era[0, 10] = min(bank, 24_000) / 6000
    era[0, 11] = max(0, 3000 - max(0, bank)) / 2000
    era[0, 12] = state.broken
    era[0, 13] = is_operating
    era[0, 14] = (state.set_length - state.operating_round) * 0.5 if is_operating else 0.0
    era[0, 15] = min(board.trains[coming].price, 2000) / 600
    era[0, 16] = min(state.bank_trains[coming], 7) / 3
    era[0, 17] = state.bank_trains[coming] == 1
    era[0, 18] = coming > state.layout.phase
    era[0, 19] = state.stock_rounds <= 1
    era[0, 20] = min(state.stock_rounds, 12) * 0.2
    era[0, 21] = memory.rounds_left * 0.125
    era[0, 22] = min(memory.rounds_left, 4.0) * 0.3
    era[0, 23] = memory.rounds_left < 1
    era[0, 24] = board.rules.ledge_turns_payout
    era[0, 25] = board.rules.diesels
    era[0, 26] = board.rules.finish_on_400
    era[0, 27] = board.rules.station_wars
    era[0, 28] = board.rules.can_protect_if_sold
    era[0, 29] = min(certificate_limit(board, state) * board.players, 128) / 16 - 4.0
    era[0, 30] = tallies.floated * 0.2
    era[0, 31] = min(board.starting_cash * board.players, 6300) / 700 - 3.0


@rule
def _show_moment(
    board: Board, state: State, tallies: Tallies, passes: int, view: NetworkView
) -> None:
    moment, is_operating = view.moment, state.round == OPERATING_ROUND
    rounds = board.phases[state.layout.phase].operating_rounds
    if is_operating:
        rounds = state.set_length - state.operating_round
    unsold = face = 0
    for private in range(PRIVATE_COUNT):
        if state.private_owner[private] == UNSOLD:
            unsold, face = unsold + 1, face + board.privates[private].price
    after_set = state.bank - tallies.revenue_due - rounds * tallies.revenue
    moment[0, 0] = min(state.bank, 24_000) / 6000
    moment[0, 1] = max(-1.5, min(1.5, after_set / 1500))
    moment[0, 2] = 0.0 if is_operating else passes / board.players
    moment[0, 3] = not is_operating and passes >= board.players
    moment[0, 4] = state.order_index / max(1, state.order_length)
    moment[0, 5] = tallies.revenue / 2500
    moment[0, 6] = min(tallies.cash, 9000) / 3000
    moment[0, 7] = state.sales_count > 0
    moment[0, 8] = unsold * 0.3
    moment[0, 9] = min(face, 1500) / 300
    moment[0, 10] = state.discount * 0.05


@rule
def _show_seat(
    board: Board,
    state: State,
    tallies: Tallies,
    view: NetworkView,
    seat: int,
    acting: int,
    priority: int,
) -> None:
    player, inputs, own = state.players[seat], view.seats, tallies.seats[seat]
    room = certificate_limit(board, state) - own.certificates
    is_operating, players = state.round == OPERATING_ROUND, board.players
    turns = seat - acting if seat >= acting else seat - acting + players
    waits = seat - priority if seat >= priority else seat - priority + players
    inputs[seat, 0] = own.worth / UNIT
    inputs[seat, 1] = min(player.cash, 3000) * 0.001
    inputs[seat, 2] = min(player.cash, 700) / 350
    inputs[seat, 3] = min(player.cash, 150) * 0.01
    inputs[seat, 4] = player.cash >= HOLDING_LIMIT * lowest_par(board)
    inputs[seat, 5] = min(room, 20) * 0.125
    inputs[seat, 6] = max(-2, min(room, 3)) * 0.4
    inputs[seat, 7] = min(player.cash / 90, room + 0.0, 10.0) * 0.25
    inputs[seat, 8] = waits / players
    inputs[seat, 9] = waits == 0
    inputs[seat, 10] = 0.0 if is_operating else turns / players
    inputs[seat, 11] = not is_operating and turns == 0
    inputs[seat, 12] = count_bits(player.sold) * 0.5
    inputs[seat, 13] = own.presidencies * 0.5
    inputs[seat, 14] = own.shares * 0.08
    inputs[seat, 15] = own.income * 0.003
    inputs[seat, 16] = own.income_due * 0.003
    inputs[seat, 17] = min(own.bills, 2000) * 0.002
    inputs[seat, 18] = min(max(0, own.bills - player.cash), 1500) * 0.003


@rule
def _show_privates(board: Board, state: State, view: NetworkView, seat: int) -> None:
    """What the seat owns; and what it has bid on, each private by its share of the bids."""
    player, inputs = state.players[seat], view.seats
    for index in range(_OWNED, _HANDICAP):
        inputs[seat, index] = 0.0
    for private in range(PRIVATE_COUNT):
        data, bid = board.privates[private], player.bids[private]
        if state.private_owner[private] != seat and bid == 0:
            continue
        at, part = (_BID_ON, 1 / bidders(board, state, private)) if bid else (_OWNED, 1.0)
        _add(view, seat, at, part * 0.5)
        _add(view, seat, at + 1, part * min(data.revenue, 150) * 0.04)
        _add(view, seat, at + 2, part * min(data.resale_high, 1000) * 0.004)
        _add(view, seat, at + 3, part * min(data.price, 500) * 0.006)
        if data.power == BRIDGE:
            _add(view, seat, at + 4, part)
        elif data.power == CATTLE:
            _add(view, seat, at + 5, part * min(board.cattle_bonus, 60) * 0.05)
        elif data.power == PORT:
            _add(view, seat, at + 6, part * min(board.port_bonus, 80) * 0.04)
        if bid and data.share != NONE:
            _add(view, seat, at + 7 + data.presidency, part)
        elif not bid:
            closing = PHASE_8 if data.closes_in == NONE else data.closes_in
            _add(view, seat, at + 7, (closing - state.layout.phase) * min(data.revenue, 150) * 0.01)
            _add(view, seat, at + 8, min(data.resale_low, 500) * 0.01)
        if bid:
            _add(view, seat, at + 9, part * bid * 0.006)


@rule
def _add(view: NetworkView, seat: int, index: int, amount: float) -> None:
    view.seats[seat, index] = amount + view.seats[seat, index]
