"""What the map offers each company: the way to Chicago, hexes to enter and hexes to develop."""

from routes.jit.bits import count_bits, lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    CHICAGO,
    COMPANY_COUNT,
    HEX_COUNT,
    NONE,
    WORD_BITS,
    WORDS,
)
from sim.chicago_express.rules.development import check_development, development_gain
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.track import building_cost, check_room
from sim.chicago_express.state import State, hex_income
from sim.randomness import stream_key

# A way's length counts its dollars and its hexes together, and keeps the hexes apart below.
HEXES = 256
NO_WAY = 1 << 40
_NEWCOMER = COMPANY_COUNT  # a company with no track, for asking whether a hex has room


class Prospects(Record):
    hexes: int  # a digest of the track and...
    income: int  # ...the income for which the rest was found
    way: int  # to Chicago
    next_hex: int  # on that way
    best_income: int  # that one hex would add
    all_income: int  # of all the hexes next to its track
    best_line: int  # a bound on what three would add
    best_gain: int  # from one development
    best_own_gain: int  # where no other company gains too
    all_gains: int


class Survey(Record):
    """Made from the state in which a choice is made; its candidates share it."""

    track: int  # a digest of that for which the ways were found
    way: Ints = ints(HEX_COUNT)  # from entering the hex to entering Chicago
    next_hex: Ints = ints(HEX_COUNT)
    income: Ints = ints(HEX_COUNT)  # NONE where there is no room
    entry: Ints = ints(HEX_COUNT)
    queue: Ints = ints(16 * HEX_COUNT)
    prospects: list[Prospects] = records(Prospects, COMPANY_COUNT)


@rule
def _track_digest(state: State) -> int:
    digest = 0
    for company in range(COMPANY_COUNT):
        for word in range(WORDS):
            digest ^= stream_key(company * WORDS + word, state.companies[company].hexes[word])
    return digest


@rule
def update_survey(board: Board, state: State, survey: Survey) -> None:
    for company in range(COMPANY_COUNT):
        survey.prospects[company].income = NONE
    for hex_index in range(HEX_COUNT):
        has_room = check_room(board, state, _NEWCOMER, hex_index) == LEGAL
        survey.income[hex_index] = hex_income(board, state, hex_index) if has_room else NONE
    track = _track_digest(state)
    if track != survey.track:
        survey.track = track
        _find_ways(board, state, survey)


@rule
def _find_ways(board: Board, state: State, survey: Survey) -> None:
    way, entry, queue = survey.way, survey.entry, survey.queue
    for hex_index in range(HEX_COUNT):
        way[hex_index] = entry[hex_index] = NO_WAY
        if survey.income[hex_index] != NONE:
            entry[hex_index] = (building_cost(board, state, hex_index) + 2) * HEXES + 1
    way[CHICAGO], survey.next_hex[CHICAGO] = entry[CHICAGO], NONE
    queue[0], done, queued = CHICAGO, 0, 1
    while done < queued < len(queue) - 6:
        here = queue[done]
        done += 1
        for side in range(board.hexes[here].sides):
            other = board.hexes[here].neighbor[side]
            if way[here] + entry[other] < way[other]:
                way[other], survey.next_hex[other] = way[here] + entry[other], here
                queue[queued] = other
                queued += 1


@rule
def way_hexes(way: int) -> int:
    return way % HEXES


@rule
def way_cost(way: int) -> int:
    return way // HEXES - 2 * way_hexes(way)


@rule
def update_prospects(board: Board, state: State, survey: Survey, company: int) -> None:
    railway, found = state.companies[company], survey.prospects[company]
    hexes = railway.hexes[0] + 3 * railway.hexes[1] + 7 * railway.hexes[2]
    if found.hexes == hexes and found.income == railway.income:
        return
    found.hexes, found.income, found.way, found.next_hex = hexes, railway.income, NO_WAY, NONE
    found.best_income = found.all_income = found.best_line = 0
    found.best_gain = found.best_own_gain = found.all_gains = 0
    for word in range(WORDS):
        border = railway.reach[word] & ~railway.hexes[word]
        while border:
            hex_index = word * WORD_BITS + lowest_bit(border)
            border &= border - 1
            income = survey.income[hex_index]
            if income != NONE:
                found.best_income = max(found.best_income, income)
                found.best_line = max(found.best_line, income + board.hexes[hex_index].best_two)
                found.all_income += income
                if survey.way[hex_index] < found.way:
                    found.way, found.next_hex = survey.way[hex_index], hex_index
        built = railway.hexes[word] & board.developable[word]
        while built:
            hex_index = word * WORD_BITS + lowest_bit(built)
            built &= built - 1
            if check_development(board, state, hex_index) == LEGAL:
                gain = development_gain(board, state, hex_index)
                found.best_gain = max(found.best_gain, gain)
                found.all_gains += gain
                if count_bits(state.track[hex_index]) == 1:
                    found.best_own_gain = max(found.best_own_gain, gain)
    if railway.distance == 0:
        found.way, found.next_hex = 0, NONE
