"""Checking and playing one move. Its numbers must lie in the ranges that moves.py gives."""

from routes.jit.bits import including
from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import CATTLE, NONE, PORT
from sim.game1870.map.best_run import best_revenue
from sim.game1870.moves import is_bank_or_pool, rotation_of, tile_of
from sim.game1870.rules import auction, powers, privates
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating import connection, emergency, stations, track, trains
from sim.game1870.rules.operating.dividends import dividend_refusal, pay_dividend
from sim.game1870.rules.rounds import advance
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock import buying_and_selling, protection, redemption
from sim.game1870.rules.stock.market import par_cell
from sim.game1870.rules.stock.shares import sell_block
from sim.game1870.state import (
    AUCTION_ROUND,
    BID_STEP,
    CLOSING_CHECK,
    CONNECTION_DIVIDEND_STEP,
    CONNECTION_RUN_STEP,
    DESTINATION_STEP,
    DISCARD_STEP,
    DIVIDEND_STEP,
    FIRST_PAR_STEP,
    GAME_OVER,
    OFFER_STEP,
    OPENING_CHECK,
    PRIVATES_STEP,
    PROTECTION_STEP,
    RUN_STEP,
    SHARES_STEP,
    STATION_STEP,
    STOCK_ROUND,
    TRACK_STEP,
    TRAINS_STEP,
    State,
    current_step,
    is_corporations_step,
    operating,
)

# Without a limit, a bot that repeats an offer would keep a game from ending.
REFUSALS_LIMIT = 5


@rule
def deciding_corporation(state: State) -> int:
    """In an operating round: the one that discards, connects or operates."""
    if state.over_train_limit:
        return trains.discarding(state)
    return state.connecting[0] if state.connecting_count else operating(state)


@rule
def acting_seat(board: Board, state: State) -> int:
    if state.round == GAME_OVER:
        return NONE
    if state.offer.to:
        return state.offer.to - 1
    if state.round == AUCTION_ROUND:
        return auction.bidding_seat(board, state)
    if state.turn.step == PROTECTION_STEP and not state.over_train_limit:
        return state.sales[0].president
    if state.round == STOCK_ROUND:
        return state.seat
    return state.corporations[deciding_corporation(state)].president


@rule
def consenting_seat(board: Board, state: State, kind: int, what: int, which: int) -> int:
    """The other player who must agree to a move, or NONE."""
    if kind == move.BUY_PRIVATE:
        seat = state.private_owner[what]
    elif kind == move.BUY_TRAIN and not is_bank_or_pool(which):
        seat = state.corporations[which].president
    elif kind == move.REDEEM and not is_bank_or_pool(which):
        seat = which
    else:
        return NONE
    return NONE if seat == acting_seat(board, state) else seat


@rule
def _stock_refusal(board: Board, state: State, kind: int, what: int, which: int, price: int) -> int:
    if kind == move.SELL:
        return buying_and_selling.sell_refusal(board, state, what, which)
    if kind == move.REDEEM:
        reason = redemption.redeem_refusal(board, state, what, which)
    elif kind == move.REISSUE:
        reason = redemption.reissue_refusal(board, state, what)
    elif kind == move.BUY:
        reason = buying_and_selling.buy_refusal(board, state, what, which)
    elif kind == move.PAR:
        reason = buying_and_selling.par_refusal(board, state, what, price)
    elif kind == move.BUY_PRIVATE:
        reason = privates.private_refusal(board, state, what, price)
    else:
        reason = why.LEGAL if kind == move.PASS else why.NOT_NOW
    if board.rules.waits_as_online and (kind == move.REDEEM or kind == move.REISSUE):
        return reason
    return reason or buying_and_selling.sale_duty(board, state)


@rule
def _trains_refusal(
    board: Board, state: State, scratch: Scratch, kind: int, what: int, which: int, price: int
) -> int:
    if kind == move.BUY_TRAIN:
        return trains.train_refusal(board, state, scratch, what, which, price)
    if kind == move.TRADE_IN:
        return trains.trade_in_refusal(board, state, what, which)
    if kind == move.PASS:
        return why.MUST_BUY_TRAIN if trains.must_buy_train(board, state, scratch) else why.LEGAL
    missing = emergency.shortfall(board, state, scratch)
    if kind == move.SELL:
        return emergency.forced_sale_refusal(board, state, missing, what, which)
    if kind == move.BANKRUPT:
        return why.LEGAL if emergency.is_bankrupt(board, state, missing) else why.NOT_BANKRUPT
    return why.NOT_NOW


@rule
def surveyed_refusal(
    board: Board, state: State, scratch: Scratch, kind: int, what: int, which: int, price: int
) -> int:
    """As `refusal`, but tiles and stations are checked against an earlier `track.survey`."""
    if state.round == GAME_OVER:
        return why.GAME_IS_OVER
    step = current_step(state)
    reason = why.NOT_NOW
    in_turn = is_corporations_step(step)
    if step == SHARES_STEP:
        reason = _stock_refusal(board, state, kind, what, which, price)
    elif in_turn and kind == move.BUY_PRIVATE:
        reason = privates.private_refusal(board, state, what, price)
    elif in_turn and kind == move.PLACE_CATTLE:
        reason = powers.token_refusal(board, state, CATTLE, which, what)
    elif in_turn and kind == move.PLACE_PORT:
        reason = powers.token_refusal(board, state, PORT, which, what)
    elif in_turn and kind == move.CLOSE_PORT:
        reason = powers.close_port_refusal(board, state, powers.private_used(PORT, which))
    elif step == TRAINS_STEP:
        reason = _trains_refusal(board, state, scratch, kind, what, which, price)
    elif step == FIRST_PAR_STEP:
        reason = why.FIRST_PAR
        if kind == move.PAR and what == auction.first_par_corporation(board, state):
            reason = why.NOT_A_PAR if par_cell(board, price) == NONE else why.LEGAL
    elif kind == move.PASS:
        reason = _pass_refusal(board, step)
    elif step == BID_STEP and kind == move.BID:
        reason = auction.bid_refusal(board, state, what, price)
    elif step == TRACK_STEP and (kind == move.LAY or kind == move.BRIDGE_LAY):
        tile, rotation, bridge = tile_of(which), rotation_of(which), kind == move.BRIDGE_LAY
        reason = track.lay_refusal(board, state, scratch, what, tile, rotation, bridge)
    elif step == STATION_STEP and kind == move.STATION:
        reason = stations.station_refusal(board, state, scratch, what)
    elif step == DISCARD_STEP and kind == move.DISCARD:
        reason = trains.discard_refusal(state, what, which)
    elif (step == OPENING_CHECK or step == CLOSING_CHECK) and kind == move.CHECK:
        reason = connection.check_refusal(board, state, scratch, what)
    elif step == DESTINATION_STEP and kind == move.DESTINATION:
        reason = connection.destination_refusal(board, state, what)
    elif step == CONNECTION_DIVIDEND_STEP and kind == move.DIVIDEND:
        reason = dividend_refusal(what, True)
    elif (
        (kind == move.RUN and (step == RUN_STEP or step == CONNECTION_RUN_STEP))
        or (kind == move.DIVIDEND and step == DIVIDEND_STEP)
        or (kind == move.PROTECT and step == PROTECTION_STEP)
        or ((kind == move.ACCEPT or kind == move.REFUSE) and step == OFFER_STEP)
    ):
        reason = why.LEGAL
    if reason == why.LEGAL and state.turn.refusals >= REFUSALS_LIMIT:
        if consenting_seat(board, state, kind, what, which) != NONE:
            return why.TOO_MANY_OFFERS
    return reason


@rule
def _pass_refusal(board: Board, step: int) -> int:
    if step == BID_STEP or step == TRACK_STEP or step == STATION_STEP:
        return why.LEGAL
    if step == PRIVATES_STEP or step == PROTECTION_STEP:
        return why.LEGAL
    if step == DESTINATION_STEP:
        return why.MUST_CONNECT if board.rules.connection_compulsory else why.LEGAL
    return why.MUST_RUN if step == RUN_STEP or step == CONNECTION_RUN_STEP else why.MUST_DECIDE


@rule
def refusal(
    board: Board, state: State, scratch: Scratch, kind: int, what: int, which: int, price: int
) -> int:
    """The reason why a move is illegal, or 0. A run's routes are checked in chosen_routes.py."""
    if kind == move.LAY or kind == move.BRIDGE_LAY or kind == move.STATION:
        track.survey(board, state, scratch)
    return surveyed_refusal(board, state, scratch, kind, what, which, price)


@rule
def _pass(board: Board, state: State, scratch: Scratch, step: int) -> None:
    if step == BID_STEP:
        auction.pass_bid(board, state)
    elif step == PROTECTION_STEP:
        protection.let_fall(board, state)
    elif step == DESTINATION_STEP:
        connection.next_connection(board, state, scratch)
    else:
        state.turn.step = PROTECTION_STEP if step == SHARES_STEP else step + 1


@rule
def _run(board: Board, state: State, scratch: Scratch, revenue: int) -> None:
    corporation = deciding_corporation(state)
    connecting = 1 if state.connecting_count else 0
    if revenue == move.BEST:
        revenue = best_revenue(board, state.layout, scratch.routes, corporation, connecting)
    if connecting:
        # An older download can announce a run that no train can make; it earns nothing.
        state.connection_revenue, state.connection_step = max(0, revenue), CONNECTION_DIVIDEND_STEP
    else:
        state.corporations[corporation].revenue = revenue
        state.turn.step = DIVIDEND_STEP


@rule
def play(
    board: Board, state: State, scratch: Scratch, kind: int, what: int, which: int, price: int
) -> None:
    """Play a legal move, and all that follows from it unasked."""
    make_move(board, state, scratch, kind, what, which, price)
    advance(board, state, scratch)


@rule
def make_move(
    board: Board, state: State, scratch: Scratch, kind: int, what: int, which: int, price: int
) -> None:
    """The move alone. The state is unfit for another until `advance` has been called."""
    offer, turn = state.offer, state.turn
    other = consenting_seat(board, state, kind, what, which)
    if other != NONE:
        offer.to, offer.kind, offer.what, offer.which, offer.price = (
            other + 1, kind, what, which, price
        )  # fmt: skip
        return
    if offer.to:
        if kind == move.ACCEPT:
            kind, what, which, price = offer.kind, offer.what, offer.which, offer.price
        else:
            turn.refusals += 1
            turn.refused_by = including(turn.refused_by, acting_seat(board, state))
        offer.to = offer.kind = offer.what = offer.which = offer.price = 0
    step = current_step(state)
    if kind == move.PASS:
        _pass(board, state, scratch, step)
    elif kind == move.CHECK:
        connection.check_connections(board, state, scratch, what)
    elif kind == move.LAY or kind == move.BRIDGE_LAY:
        track.lay(board, state, what, tile_of(which), rotation_of(which), kind == move.BRIDGE_LAY)
    elif kind == move.RUN:
        _run(board, state, scratch, price)
    elif kind == move.DIVIDEND and step == DIVIDEND_STEP:
        pay_dividend(board, state, what)
        turn.step = TRAINS_STEP
    elif kind == move.DIVIDEND:
        connection.pay_connection_dividend(board, state, what)
        connection.next_connection(board, state, scratch)
    elif kind == move.BUY:
        buying_and_selling.buy(board, state, what, which)
    elif kind == move.SELL and step == SHARES_STEP:
        buying_and_selling.sell(board, state, what, which)
    elif kind == move.SELL:
        sell_block(board, state, acting_seat(board, state), what, which)
    elif kind == move.BID:
        auction.bid(board, state, what, price)
    elif kind == move.PAR and step == FIRST_PAR_STEP:
        auction.set_first_par(board, state, price)
    elif kind == move.PAR:
        buying_and_selling.set_par(board, state, what, price)
    elif kind == move.REDEEM:
        redemption.redeem(board, state, what, which)
    elif kind == move.REISSUE:
        redemption.reissue(board, state, what)
    elif kind == move.PROTECT:
        protection.protect(board, state)
    elif kind == move.BUY_PRIVATE:
        privates.buy_private(state, what, price)
    elif kind == move.STATION:
        stations.place_station(board, state, what)
        turn.step = RUN_STEP
    elif kind == move.PLACE_CATTLE:
        powers.place_token(state, CATTLE, which, what)
    elif kind == move.PLACE_PORT:
        powers.place_token(state, PORT, which, what)
    elif kind == move.CLOSE_PORT:
        powers.close_port(state, powers.private_used(PORT, which))
    elif kind == move.BUY_TRAIN:
        trains.buy_train(board, state, what, which, price)
    elif kind == move.TRADE_IN:
        trains.trade_in(board, state, what, which)
    elif kind == move.DISCARD:
        trains.discard(board, state, what, which)
    elif kind == move.BANKRUPT:
        emergency.go_bankrupt(board, state, emergency.shortfall(board, state, scratch))
    elif kind == move.DESTINATION:
        connection.use_destination_token(board, state, what)
