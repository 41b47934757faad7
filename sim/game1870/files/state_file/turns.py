"""The round of a state file, and whose turn it is."""

import re

from sim.errors import InputError, quoted
from sim.files.fields import text, whole_number
from sim.game1870 import state as states
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATIONS,
    NONE,
    PRESIDENTS_SHARES,
    PRIVATES,
    SHARES,
)
from sim.game1870.files.state_file.sections import MOST_MONEY, StateFile, choice
from sim.game1870.map.layout import train_count
from sim.game1870.notation.display import by_price
from sim.game1870.notation.names import corporation_number, private_number
from sim.game1870.rules import auction
from sim.game1870.rules.operating.stations import place_station
from sim.game1870.rules.operating.track import LAYS
from sim.game1870.rules.operating.trains import find_over_train_limit
from sim.game1870.rules.rounds import LAST_STOCK_ROUND
from sim.game1870.state import (
    AUCTION_ROUND,
    ENDINGS,
    GAME_OVER,
    OPERATING_ROUND,
    STOCK_ROUND,
    UNSOLD,
    State,
)

KEYS = (
    *("round", "ending", "turn", "priority", "passes", "discount"),
    *("operating", "order", "step", "lays", "bridged_home", "set_length", "operating_rounds"),
)
CORPORATION_KEYS = ("round_cash", "has_redeemed", "has_reissued")
LONGEST_GAME = 25  # stock rounds; a game between people has about ten
TURN_STEPS = [*states.STEPS[: states.TURN_OVER], "done"]
_ROUND = re.compile(r"(sr|stock|or|operating)(?: round)?[ -]?(?:([1-9][0-9]?)(?:[.,/-]([1-3]))?)?")


def usual_order(board: Board, state: State) -> list[int]:
    return [number for number in by_price(board, state) if state.corporations[number].floated]


def usual_set_length(board: Board, state: State) -> int:
    return max(board.phases[state.layout.phase].operating_rounds, state.operating_round)


def fewest_operating_rounds(state: State) -> int:
    return max(0, state.stock_rounds - 1) + state.operating_round


def read_round(file: StateFile) -> None:
    state, top = file.state, file.top
    begun = state.layout.phase or any(map(any, state.layout.trains.tolist()))
    begun = begun or any(state.layout.stations.tolist())
    started = any(railway.cell != NONE or railway.closed for railway in state.corporations)
    usual = OPERATING_ROUND if "operating" in top else STOCK_ROUND if started else AUCTION_ROUND
    state.round, stock_rounds, within = top.read("round", _round, (usual, 0, 0))
    if state.round != AUCTION_ROUND:
        state.stock_rounds = stock_rounds or (2 if begun else 1)
    if state.round == OPERATING_ROUND:
        state.operating_round = within or 1
        length = usual_set_length(file.board, state)
        state.set_length = top.number("set_length", length, 3, state.operating_round)
    if state.round == GAME_OVER:
        state.ending = top.read("ending", choice("ending", ENDINGS), states.AGREED_ENDING)
    fewest = fewest_operating_rounds(state)
    state.operating_rounds = top.number("operating_rounds", fewest, 3 * LAST_STOCK_ROUND)


def gives_round_number(file: StateFile) -> bool:
    """Where it does not, the round's number is only a guess."""
    return file.state.round == AUCTION_ROUND or file.top.read("round", _round, (0, 0, 0))[1] > 0


def _round(value: object) -> tuple[int, int, int]:
    """Its kind, the number of its stock round and its own within the set; 0 where not given."""
    name = " ".join(text(value).lower().split())
    if name in ("auction", "end"):
        return states.ROUNDS.index(name), 0, 0
    if not (found := _ROUND.fullmatch(name)) or (found[1][0] == "s" and found[3]):
        raise InputError(f'expected "auction", "SR 3", "OR 3.2" or "end", not {quoted(value)}')
    kind = STOCK_ROUND if found[1][0] == "s" else OPERATING_ROUND
    return kind, int(found[2] or 0), int(found[3] or 0)


def read_turn(file: StateFile) -> None:
    state, top = file.state, file.top
    state.priority = top.read("priority", file.seat, 0)
    state.seat = state.priority
    if state.round in (AUCTION_ROUND, STOCK_ROUND):
        state.seat = top.read("turn", file.seat, state.priority)
        state.passes = top.number("passes", 0, len(file.names) - 1)
        if "priority" not in top and state.round == STOCK_ROUND:
            state.priority = (state.seat - state.passes) % len(file.names)
    if state.round == AUCTION_ROUND:
        _read_auction(file)
    elif state.round == STOCK_ROUND:
        _read_stock_round(file)
    elif state.round == OPERATING_ROUND:
        _read_operating_round(file)
    _check_train_limit(file)


def _read_step(file: StateFile, usual: int, steps: list[int]) -> None:
    names = [TURN_STEPS[step] for step in steps]
    index = file.top.read("step", choice("step", names), steps.index(usual))
    file.state.turn.step = steps[index]


def _read_auction(file: StateFile) -> None:
    board, state, top = file.board, file.state, file.top
    if auction.awaiting_par(board, state) != NONE:
        state.turn.step = states.FIRST_PAR_STEP
    first = auction.cheapest(board, state, False)
    if first != NONE and state.private_owner[first] == UNSOLD:
        state.discount = top.number("discount", 0, board.privates[first].price - 1)
    sold = [0] * len(state.corporations)
    for data, owner in zip(board.privates, state.private_owner.tolist(), strict=True):
        if not data.presidency and data.share != NONE:
            sold[data.share] += states.is_player(owner)
    for number, railway in enumerate(state.corporations):
        if railway.cell != NONE and auction.founding_private(board, number) != NONE:
            sold[number] += PRESIDENTS_SHARES
    for number, railway in enumerate(state.corporations):
        if railway.ipo != SHARES - sold[number] or railway.stations_placed:
            cause = "in the auction the only shares held are those that come with privates"
            file.corporations[number].fault("", cause)
    if state.layout.phase or max(state.private_owner.tolist()) >= states.CORPORATION_OWNER:
        top.fault("round", "the auction is in phase 1, before any corporation owns anything")
    for section, player in zip(file.players, state.players, strict=False):
        for private, place, value in section.entries("bids", private_number):
            with file.faults.at(place):
                if state.private_owner[private] != UNSOLD:
                    raise InputError(f"{PRIVATES[private]} is not for sale")
                lowest = auction.listed_price(board, state, private) + auction.RAISE
                bid = whole_number(value, lowest, MOST_MONEY)
                if any(other.bids[private] == bid for other in state.players):
                    raise InputError("two players cannot have the same bid")
                player.bids[private] = bid
        if sum(player.bids.tolist()) > player.cash:
            section.fault("bids", "these exceed the player's cash, which includes them")
    if (private := auction.contested(board, state)) != NONE:
        if auction.bidders(board, state, private) == 1:
            top.fault("players", f"{PRIVATES[private]} goes to its only bidder; list it as sold")


def _read_stock_round(file: StateFile) -> None:
    _read_step(file, states.SHARES_STEP, [states.SHARES_STEP, states.PROTECTION_STEP])
    for section, player in zip(file.players, file.state.players, strict=False):
        player.sold = section.bits("sold")
    for section, railway in zip(file.corporations, file.state.corporations, strict=True):
        railway.round_cash = section.number("round_cash", railway.cash)
        railway.redeemed = section.flag("has_redeemed")
        railway.reissue_used = section.flag("has_reissued") > file.board.rules.reissue_repeatedly


def _read_operating_round(file: StateFile) -> None:
    board, state, top = file.board, file.state, file.top
    _read_step(file, states.TRACK_STEP, [*range(states.OPENING_CHECK, len(TURN_STEPS))])
    state.turn.lays = top.number("lays", 0, LAYS + 1)
    state.turn.bridged_home = top.flag("bridged_home")
    floated = usual_order(board, state)
    order = top.each("order", corporation_number) or floated
    if not order:
        top.fault("round", "an operating round needs a corporation that has floated")
        return
    operating = top.read("operating", corporation_number, order[0])
    if operating not in order:
        cause = "is not in `order`" if operating in floated else "has not floated"
        top.fault("operating", f"{CORPORATIONS[operating]} {cause}")
        return
    state.order_length, state.order_index = len(order), order.index(operating)
    for index, number in enumerate(order):
        state.order[index] = number
        had_turn = state.corporations[number].closed and index <= state.order_index
        if number not in floated and not had_turn:
            top.fault("order", f"{CORPORATIONS[number]} has not floated, or has closed")
    if missing := [CORPORATIONS[number] for number in floated if number not in order]:
        top.fault("order", f"also list {', '.join(missing)}: all that have floated")
    railway = state.corporations[operating]
    if railway.floated and state.turn.step > states.DIVIDEND_STEP:
        railway.operated = 1
    if railway.floated and not railway.stations_placed:
        place_station(board, state, board.charters[operating].home)


def _check_train_limit(file: StateFile) -> None:
    """Only the train that has just started a phase can leave corporations over the limit."""
    board, state = file.board, file.state
    phase = state.layout.phase
    buying = state.round == OPERATING_ROUND and state.turn.step == states.TRAINS_STEP
    limit = board.phases[phase].train_limit
    most = board.phases[max(0, phase - 1)].train_limit if buying else limit
    for number, section in enumerate(file.corporations):
        count = train_count(state.layout, number)
        if count > (board.phases[0].train_limit if state.round == GAME_OVER else most):
            section.fault("trains", f"{count} trains, but the limit is {limit}")
    if buying:
        find_over_train_limit(board, state)
