"""The flow of play: from each move on to the next decision that somebody has to take."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.game1870 import happenings
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    NONE,
    PRIVATE_COUNT,
    SHARES,
    TILE_COUNT,
    TRAIN_KINDS,
)
from sim.game1870.map.layout import clear_layout, train_count
from sim.game1870.moves import WITHHOLD
from sim.game1870.rules.auction import cheapest
from sim.game1870.rules.operating.dividends import pay_dividend
from sim.game1870.rules.operating.reach import has_route
from sim.game1870.rules.operating.stations import place_station, station_step_is_open
from sim.game1870.rules.operating.track import track_step_is_open
from sim.game1870.rules.operating.trains import trains_step_is_open
from sim.game1870.rules.privates import can_buy_any_private, pay_income, privates_step_is_open
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock.buying_and_selling import can_buy_any, can_sell_any
from sim.game1870.rules.stock.markers import move_marker
from sim.game1870.rules.stock.market import cell_above, sort_by_price
from sim.game1870.rules.stock.protection import can_protect, let_fall
from sim.game1870.rules.stock.redemption import (
    can_redeem_or_reissue,
)
from sim.game1870.state import (
    AUCTION_ROUND,
    BANK_ENDING,
    BID_STEP,
    CLOSED,
    DIVIDEND_STEP,
    FOR_CORPORATION,
    GAME_OVER,
    OPENING_CHECK,
    OPERATING_ROUND,
    PRIVATES_STEP,
    PROTECTION_STEP,
    RUN_STEP,
    SHARES_STEP,
    STALLED_ENDING,
    STATION_STEP,
    STOCK_ROUND,
    TRACK_STEP,
    TRAINS_STEP,
    TURN_OVER,
    UNSOLD,
    State,
    begin_turn,
    end_game,
    has_done,
    operating,
)

# Players can ruin themselves so that the bank never breaks. Such a game ends at its first decision
# from this stock round on, or with the round's set; 18xx.games may not take a hundredth.
LAST_STOCK_ROUND = 99


def new_state(board: Board) -> State:
    """The game as it is set up. `advance` leads from here to its first decision."""
    state = State()
    clear_layout(state.layout)
    state.bank = board.bank - board.players * board.starting_cash
    for seat in range(board.players):
        state.players[seat].cash = board.starting_cash
    for railway in state.corporations:
        railway.president = railway.cell = NONE
        railway.ipo = SHARES
    for private in range(PRIVATE_COUNT):
        state.private_owner[private] = CLOSED if board.privates[private].removed else UNSOLD
    for kind in range(TRAIN_KINDS):
        state.bank_trains[kind] = board.trains[kind].count
    for tile in range(TILE_COUNT):
        state.supply[tile] = board.tiles[tile].count
    return state


@rule
def _begin_stock_round(state: State) -> None:
    state.round = STOCK_ROUND
    state.stock_rounds += 1
    state.seat, state.passes = state.priority, 0
    state.operating_round = state.set_length = state.order_length = state.order_index = 0
    for corporation in range(CORPORATION_COUNT):
        state.corporations[corporation].round_cash = state.corporations[corporation].cash
    begin_turn(state, SHARES_STEP)
    tell(state, happenings.ROUND_BEGUN)


@rule
def _stock_turn_is_open(board: Board, state: State) -> bool:
    if has_done(state, FOR_CORPORATION):
        return False
    if can_sell_any(board, state) or can_buy_any(board, state) or can_buy_any_private(board, state):
        return True
    return not board.rules.waits_as_online and can_redeem_or_reissue(board, state)


@rule
def _end_stock_turn(board: Board, state: State) -> None:
    turn = state.turn
    state.seat = (turn.protector if turn.protector else state.seat + 1) % board.players
    state.passes = 0 if turn.actions_taken else state.passes + 1
    if turn.actions_taken:
        state.priority = state.seat
    begin_turn(state, SHARES_STEP)
    if state.passes < board.players:
        return
    state.passes = 0
    for seat in range(board.players):
        state.players[seat].sold = 0
    _find_order(board, state)
    for index in range(state.order_length):
        railway = state.corporations[state.order[index]]
        railway.round_cash = railway.redeemed = railway.reissue_used = 0
        if railway.ipo == 0 and railway.pool == 0:  # sold out
            tell(state, happenings.SOLD_OUT, state.order[index])
            move_marker(board, state, state.order[index], cell_above(railway.cell))
    if state.round != GAME_OVER:
        state.set_length = board.phases[state.layout.phase].operating_rounds
        _begin_operating_round(board, state)


@rule
def _find_order(board: Board, state: State) -> None:
    state.order_length = state.order_index = 0
    for corporation in range(CORPORATION_COUNT):
        if state.corporations[corporation].floated:
            state.order[state.order_length] = corporation
            state.order_length += 1
    sort_by_price(board, state, state.order, 0, state.order_length)


@rule
def _begin_operating_round(board: Board, state: State) -> None:
    state.round = OPERATING_ROUND
    state.operating_round += 1
    state.operating_rounds += 1
    tell(state, happenings.ROUND_BEGUN)
    pay_income(board, state)
    _find_order(board, state)
    begin_operating_turn(board, state)


@rule
def begin_operating_turn(board: Board, state: State) -> None:
    if state.order_index >= state.order_length:
        begin_turn(state, TURN_OVER)
        return
    tell(state, happenings.OPERATING_TURN_BEGINS)
    begin_turn(state, OPENING_CHECK)
    if state.corporations[operating(state)].stations_placed == 0:
        place_station(board, state, board.charters[operating(state)].home)


@rule
def _end_operating_turn(board: Board, state: State) -> None:
    if state.order_index + 1 < state.order_length:
        state.order_index += 1
        begin_operating_turn(board, state)
    elif state.operating_round < state.set_length:
        _begin_operating_round(board, state)
    elif state.broken:
        end_game(state, BANK_ENDING)
    else:
        _begin_stock_round(state)


@rule
def _settle_sales(board: Board, state: State) -> bool:
    """Let prices fall until a president has a choice. Returns whether one has."""
    while state.sales_count:
        if can_protect(board, state):
            return True
        tell(state, happenings.PROTECTION_SKIPPED)
        let_fall(board, state)
    return False


@rule
def _step_waits(board: Board, state: State, scratch: Scratch) -> bool:
    """Do what happens unasked in this step of an operating turn; say if a decision is left."""
    step, corporation = state.turn.step, operating(state)
    railway = state.corporations[corporation]
    if step == PROTECTION_STEP:
        return _settle_sales(board, state)
    if railway.closed:
        return False
    if step == TRACK_STEP:
        return track_step_is_open(board, state)
    if step == STATION_STEP:
        return station_step_is_open(board, state, scratch)
    if step == RUN_STEP:
        if train_count(state.layout, corporation):
            if has_route(board, state.layout, scratch.spare, corporation):
                return True
        railway.revenue = 0
        return False
    if step == DIVIDEND_STEP:
        if railway.revenue:
            return True
        pay_dividend(board, state, WITHHOLD)
        return False
    if step == TRAINS_STEP:
        return trains_step_is_open(board, state, scratch)
    return step != PRIVATES_STEP or privates_step_is_open(board, state)


@rule
def advance(board: Board, state: State, scratch: Scratch) -> None:
    while _move_on(board, state, scratch):
        pass
    if state.stock_rounds >= LAST_STOCK_ROUND and state.round != GAME_OVER:
        end_game(state, STALLED_ENDING)


@rule
def _move_on(board: Board, state: State, scratch: Scratch) -> bool:
    """Do the next thing that happens unasked. Returns False where a decision is due instead."""
    turn = state.turn
    if state.round == GAME_OVER or state.stock_rounds > LAST_STOCK_ROUND:
        return False
    if state.offer.to or state.over_train_limit:
        return False
    if state.round == AUCTION_ROUND:
        if turn.step != BID_STEP or cheapest(board, state, True) != NONE:
            return False
        _begin_stock_round(state)
    elif state.round == STOCK_ROUND and turn.step == SHARES_STEP:
        if _stock_turn_is_open(board, state):
            return False
        tell(state, happenings.STOCK_TURN_SKIPPED)
        turn.step = PROTECTION_STEP
    elif state.round == STOCK_ROUND:
        if _settle_sales(board, state):
            return False
        _end_stock_turn(board, state)
    elif state.connecting_count:
        return False
    elif turn.ending and turn.step > PROTECTION_STEP:
        end_game(state, turn.ending)
    elif turn.step == TURN_OVER:
        _end_operating_turn(board, state)
    elif _step_waits(board, state, scratch):
        return False
    else:
        tell(state, happenings.STEP_SKIPPED)
        turn.step += 1
    return True
