"""Expanding: where a locomotive may go, what it costs and what it earns."""

from routes.jit.bits import count_bits, including
from routes.jit.compiling import rule
from routes.jit.records import Ints
from routes.jit.telling import tell
from sim.chicago_express import happenings
from sim.chicago_express.board import Board
from sim.chicago_express.components import FOREST, MAX_BUILD, MOUNTAIN, START, WORDS
from sim.chicago_express.moves import company_of, hex_count, value_of
from sim.chicago_express.rules import reasons
from sim.chicago_express.state import State, has_track, hex_income


@rule
def building_cost(board: Board, state: State, hex_index: int) -> int:
    """The hex's cost for each locomotive that will then stand on it."""
    return board.hexes[hex_index].cost * (count_bits(state.track[hex_index]) + 1)


@rule
def check_room(board: Board, state: State, company: int, hex_index: int) -> int:
    """Whether the hex would take this company's locomotive, wherever its track is."""
    kind = board.hexes[hex_index].kind
    if state.track[hex_index] == 0:
        return reasons.LEGAL
    if has_track(state, company, hex_index):
        return reasons.ALREADY_THERE
    if kind == START:
        return reasons.START_HEX
    return reasons.HEX_FULL if kind == FOREST or kind == MOUNTAIN else reasons.LEGAL


@rule
def may_expand(state: State, company: int) -> bool:
    """The active player needs a share of it."""
    return state.players[state.turn].shares[company] > 0


@rule
def longest_expansion(state: State, company: int) -> int:
    return min(MAX_BUILD, state.companies[company].locomotives)


@rule
def _is_among(board: Board, hex_index: int, hexes: Ints) -> bool:
    return hexes[board.hexes[hex_index].word] & board.hexes[hex_index].bit != 0


@rule
def check_placement(board: Board, state: State, move: int, index: int) -> int:
    """One locomotive of an expansion, given those before it."""
    company, hex_index = company_of(move), value_of(move, index)
    railway = state.companies[company]
    if index >= railway.locomotives:
        return reasons.NO_LOCOMOTIVE
    is_adjacent = _is_among(board, hex_index, railway.reach)
    cost = building_cost(board, state, hex_index)
    for step in range(index):
        earlier = value_of(move, step)
        if earlier == hex_index:
            return reasons.ALREADY_THERE
        is_adjacent = is_adjacent or _is_among(board, hex_index, board.hexes[earlier].around)
        cost += building_cost(board, state, earlier)
    if not is_adjacent:
        return reasons.NOT_ADJACENT
    reason = check_room(board, state, company, hex_index)
    if reason == reasons.LEGAL and cost > railway.cash:
        return reasons.TREASURY_SHORT
    return reason


@rule
def check_expansion(board: Board, state: State, move: int) -> int:
    if not state.companies[company_of(move)].open:
        return reasons.NOT_OPEN
    if not may_expand(state, company_of(move)):
        return reasons.NO_SHARE
    for index in range(hex_count(move)):
        reason = check_placement(board, state, move, index)
        if reason != reasons.LEGAL:
            return reason
    return reasons.LEGAL


@rule
def place_locomotive(board: Board, state: State, company: int, hex_index: int) -> None:
    railway, land = state.companies[company], board.hexes[hex_index]
    state.track[hex_index] = including(state.track[hex_index], company)
    railway.locomotives -= 1
    railway.income += hex_income(board, state, hex_index)
    railway.distance = min(railway.distance, land.distance)
    # The hex joins the company's set of hexes; it and its neighbors join the set in reach.
    railway.hexes[land.word] |= land.bit
    railway.reach[land.word] |= land.bit
    for word in range(WORDS):
        railway.reach[word] |= land.around[word]


@rule
def expand(board: Board, state: State, move: int) -> None:
    company = company_of(move)
    railway = state.companies[company]
    cash, income = railway.cash, railway.income
    for index in range(hex_count(move)):
        hex_index = value_of(move, index)
        railway.cash -= building_cost(board, state, hex_index)
        place_locomotive(board, state, company, hex_index)
    tell(state, happenings.EXPANDED, move, cash - railway.cash, railway.income - income)


@rule
def open_company(board: Board, state: State, company: int) -> None:
    """Its home adds to its income like any hex, which is all that the Wabash starts with."""
    charter, railway = board.charters[company], state.companies[company]
    railway.open = 1
    railway.income = charter.income
    railway.distance = board.hexes[charter.home].distance
    place_locomotive(board, state, company, charter.home)
