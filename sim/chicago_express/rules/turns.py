"""The order of play: setting up, the dials, and what follows each move."""

from routes.jit.compiling import rule
from routes.jit.telling import tell
from sim.chicago_express import happenings
from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANY_COUNT,
    DETROIT,
    DEVELOP_DIAL,
    DIAL_COUNT,
    EXPAND_DIAL,
    NONE,
    OPENING,
    OPENING_SHARES,
    OVER,
    PLAYING,
    PRR,
    WABASH,
)
from sim.chicago_express.moves import (
    BID,
    DECLINE,
    DEVELOP,
    EXPAND,
    OFFER,
    PASS,
    SALE,
    company_of,
    kind_of,
    value_of,
)
from sim.chicago_express.rules import reasons
from sim.chicago_express.rules.auction import (
    bid_or_pass,
    check_bid,
    check_offer,
    check_sale,
    sell_share,
    set_auction,
)
from sim.chicago_express.rules.development import check_development, develop
from sim.chicago_express.rules.dividends import ending, pay_dividend
from sim.chicago_express.rules.track import check_expansion, expand, open_company
from sim.chicago_express.state import State, next_seat

RED_DIALS_FOR_DIVIDEND = 2


def starting_state(board: Board) -> State:
    state = State()
    state.houses = board.houses
    for seat in range(board.players):
        state.players[seat].cash = board.starting_cash
    for company in range(COMPANY_COUNT):
        state.companies[company].locomotives = board.charters[company].locomotives
        if company != WABASH:
            open_company(board, state, company)
    set_auction(state, PRR)
    return state


@rule
def acting_seat(state: State) -> int:
    return state.turn if state.auction.company == NONE else state.auction.bidder


@rule
def is_red(board: Board, state: State, dial: int) -> bool:
    return state.dials[dial] >= board.dials[dial]


@rule
def red_dials(board: Board, state: State) -> int:
    count = 0
    for dial in range(DIAL_COUNT):
        count += is_red(board, state, dial)
    return count


@rule
def brings_dividend(board: Board, state: State, dial: int) -> bool:
    """Whether a turn that moves this dial is the round's last."""
    turns_red = state.dials[dial] + 1 == board.dials[dial]
    return turns_red and red_dials(board, state) + 1 == RED_DIALS_FOR_DIVIDEND


@rule
def dial_of(move: int) -> int:
    """The dial that a move advances when it starts a turn."""
    kind = kind_of(move)
    if kind == DECLINE:
        return value_of(move, 0)
    return EXPAND_DIAL if kind == EXPAND else DEVELOP_DIAL if kind == DEVELOP else AUCTION_DIAL


@rule
def check_move(board: Board, state: State, move: int) -> int:
    """A reason code. The move's company, hexes, seat and dial must be ones that exist."""
    kind, company, value = kind_of(move), company_of(move), value_of(move, 0)
    if state.stage == OVER:
        return reasons.GAME_OVER
    if state.auction.company != NONE:
        if company != NONE and company != state.auction.company:
            return reasons.AUCTION_UNDER_WAY
        if kind == BID:
            return check_bid(board, state, value)
        if kind == SALE:
            return check_sale(board, state, company, value, value_of(move, 1))
        return reasons.LEGAL if kind == PASS else reasons.AUCTION_UNDER_WAY
    if kind == BID or kind == PASS:
        return reasons.NO_AUCTION
    if is_red(board, state, dial_of(move)):
        return reasons.DIAL_RED
    if kind == EXPAND:
        return check_expansion(board, state, move)
    if kind == DEVELOP:
        return check_development(board, state, value)
    if kind == DECLINE:
        return reasons.LEGAL
    reason = check_offer(board, state, company)
    if kind == SALE and reason == reasons.LEGAL:
        return check_sale(board, state, company, value, value_of(move, 1))
    return reason


@rule
def apply_move(board: Board, state: State, move: int) -> int:
    """Play a legal move. Returns what a record keeps of it: NONE until an auction is over."""
    if state.auction.company == NONE:
        state.dials[dial_of(move)] += 1
    elif kind_of(move) != SALE:
        move = bid_or_pass(board, state, value_of(move, 0))
        if move == NONE:
            return NONE
    kind, company = kind_of(move), company_of(move)
    if kind == OFFER:
        set_auction(state, company)
        return NONE
    if kind == SALE:
        tell(state, happenings.AUCTION_ENDS, company, value_of(move, 0), value_of(move, 1))
        set_auction(state, NONE)
        if value_of(move, 1) != NONE:
            sell_share(state, company, value_of(move, 0), value_of(move, 1))
    elif kind == DEVELOP:
        develop(board, state, value_of(move, 0))
    elif kind == EXPAND:
        was_away = state.companies[company].distance > 0
        expand(board, state, move)
        if was_away and state.companies[company].distance == 0:
            _chicago_phase(board, state, company)
    if state.stage == OPENING:
        _continue_opening(board, state, company, value_of(move, 1))
    elif state.auction.company == NONE:
        _end_turn(board, state)
    return move


@rule
def _continue_opening(board: Board, state: State, sold: int, buyer: int) -> None:
    if sold + 1 < OPENING_SHARES:
        state.turn = buyer
        set_auction(state, sold + 1)
        return
    state.stage = PLAYING
    for seat in range(board.players):
        if state.players[seat].shares[PRR]:
            state.turn = seat
    tell(state, happenings.ROUND_BEGUN)


@rule
def _chicago_phase(board: Board, state: State, company: int) -> None:
    tell(state, happenings.CHICAGO_REACHED, company)
    state.companies[company].chicago_dividend = pay_dividend(board, state, company)
    if not state.companies[WABASH].open:
        open_company(board, state, WABASH)
        tell(state, happenings.WABASH_OPENED)
        set_auction(state, WABASH)


@rule
def _end_turn(board: Board, state: State) -> None:
    state.turn = next_seat(board, state.turn)
    if red_dials(board, state) < RED_DIALS_FOR_DIVIDEND:
        return
    tell(state, happenings.ROUND_ENDS)
    for company in range(COMPANY_COUNT):
        state.companies[company].dividends += pay_dividend(board, state, company)
    if ending(board, state) != NONE:
        state.stage = OVER
        return
    for dial in range(DIAL_COUNT):
        state.dials[dial] = 0
    develop(board, state, DETROIT)
    tell(state, happenings.ROUND_BEGUN)
