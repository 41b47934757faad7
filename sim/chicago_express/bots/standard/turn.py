"""The `standard` bot and its styles: each move is valued by what it gains on the rivals."""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.memory import NOISE, BotMemory, add_option, best_option, chance
from sim.chicago_express.bots.plan_following import fulfils
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.bidding import bid_up_to, bidding_limit, offer_value
from sim.chicago_express.bots.standard.forecast import funds, look_ahead, payout, rounds_left, stake
from sim.chicago_express.bots.standard.track import (
    DASH,
    distance_after,
    expansion_cost,
    expansion_income,
    plan_expansion,
    plan_waste,
    remembered_expansion,
    route_salt,
)
from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANY_COUNT,
    DEVELOP_DIAL,
    DIAL_COUNT,
    EXPAND_DIAL,
    MAX_BUILD,
    NONE,
    WORD_BITS,
    WORDS,
)
from sim.chicago_express.moves import (
    DECLINE,
    DEVELOP,
    company_of,
    hex_count,
    offer_move,
    plain_move,
)
from sim.chicago_express.rules.auction import check_offer
from sim.chicago_express.rules.development import (
    check_development,
    development_gain,
    development_grant,
    takes_house,
)
from sim.chicago_express.rules.dividends import dividend, ending
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.track import may_expand
from sim.chicago_express.rules.turns import brings_dividend, is_red
from sim.chicago_express.state import State


@rule
def standard_move(board: Board, state: State, w: Weights, memory: BotMemory) -> int:
    if state.auction.company != NONE:
        return bid_up_to(board, state, bidding_limit(board, state, w, memory))
    weigh_turn(board, state, w, memory)
    return memory.moves[best_option(memory)]


@rule
def weigh_turn(board: Board, state: State, w: Weights, memory: BotMemory) -> None:
    """Put the active player's sensible moves in its memory, each with its value."""
    outlook = memory.outlook
    look_ahead(board, state, w, state.turn, outlook)
    memory.count = 0
    # What each further round is worth, and so what it costs to bring the end nearer.
    patience = 0.0
    for company in range(COMPANY_COUNT):
        patience += w.haste * stake(outlook, company) * state.companies[company].income
    for dial in range(DIAL_COUNT):
        if is_red(board, state, dial):
            continue
        tempo = _dial_value(board, state, w, memory, dial)
        add_option(memory, plain_move(DECLINE, dial), tempo)
        if dial == AUCTION_DIAL:
            _weigh_offers(board, state, w, memory, tempo, patience)
        elif dial == DEVELOP_DIAL:
            _weigh_developments(board, state, w, memory, tempo, patience)
        else:
            _weigh_expansions(board, state, w, memory, tempo)


@rule
def _dial_value(board: Board, state: State, w: Weights, memory: BotMemory, dial: int) -> float:
    """What it is worth just to move this dial."""
    value = w.noise * chance(memory, state, NOISE, dial)
    if dial == AUCTION_DIAL:
        richest = 0
        for seat in range(board.players):
            if seat != state.turn:
                richest = max(richest, state.players[seat].cash)
        value += w.auction_bias + w.deny_shares * (richest - state.players[state.turn].cash)
    elif dial == EXPAND_DIAL:
        value += w.expand_bias
        for company in range(COMPANY_COUNT):
            railway = state.companies[company]
            ready = min(3.0, railway.cash / w.hex_price, railway.locomotives + 0.0)
            value -= w.deny_track * stake(memory.outlook, company) * ready * memory.outlook.rounds
    if brings_dividend(board, state, dial) and ending(board, state) != NONE:
        value += w.finish if _is_ahead(board, state) else -w.finish
    return value


@rule
def _is_ahead(board: Board, state: State) -> bool:
    """Whether the active player would win if the dividend were paid now."""
    own = best = 0
    for seat in range(board.players):
        cash = state.players[seat].cash
        for company in range(COMPANY_COUNT):
            cash += state.players[seat].shares[company] * dividend(state, company)
        own, best = (cash, best) if seat == state.turn else (own, max(best, cash))
    return own >= best


@rule
def _weigh_offers(
    board: Board, state: State, w: Weights, memory: BotMemory, tempo: float, patience: float
) -> None:
    rounds = memory.outlook.rounds
    for company in range(COMPANY_COUNT):
        if check_offer(board, state, company) == LEGAL:
            value = w.offering * offer_value(board, state, w, memory.outlook, company)
            lost = max(0.0, rounds - rounds_left(board, state, w, company, state.houses))
            add_option(memory, offer_move(company), tempo + value - lost * patience)


@rule
def _weigh_developments(
    board: Board, state: State, w: Weights, memory: BotMemory, tempo: float, patience: float
) -> None:
    rounds = memory.outlook.rounds
    lost = max(0.0, rounds - rounds_left(board, state, w, NONE, state.houses - 1))
    for word in range(WORDS):
        built = 0
        for company in range(COMPANY_COUNT):
            built |= state.companies[company].hexes[word]
        built &= board.developable[word]
        while built:
            hex_index = word * WORD_BITS + lowest_bit(built)
            built &= built - 1
            if check_development(board, state, hex_index) != LEGAL:
                continue
            there, stakes = state.track[hex_index], 0.0
            while there:
                stakes += stake(memory.outlook, lowest_bit(there))
                there &= there - 1
            value = stakes * rounds * development_gain(board, state, hex_index)
            value += stakes * (rounds - 1) * (development_grant(board, hex_index) * w.dollar)
            if takes_house(board, hex_index):
                value -= lost * patience
            add_option(memory, plain_move(DEVELOP, hex_index), tempo + value)


@rule
def _weigh_expansions(
    board: Board, state: State, w: Weights, memory: BotMemory, tempo: float
) -> None:
    for company in range(COMPANY_COUNT):
        if not may_expand(state, company):
            continue
        if memory.outlook.edge[company] <= 0:
            move = plan_waste(board, state, w, company)
            _weigh_expansion(board, state, w, memory, move, tempo, w.spoiling)
            continue
        railway, salt = state.companies[company], route_salt(memory, company)
        spare = railway.locomotives - railway.distance
        in_range = spare >= 0 and 0 < railway.distance <= MAX_BUILD * 2 * memory.outlook.rounds
        progress = w.progress + w.urgency / railway.distance if in_range else 0.0
        move = remembered_expansion(board, state, w, memory, company, progress)
        _weigh_expansion(board, state, w, memory, move, tempo, w.building)
        if in_range and move != NONE:
            detour = hex_count(move) - railway.distance + distance_after(board, state, move)
            if detour > spare:  # it would never reach Chicago, so weigh the direct way too
                move = plan_expansion(board, state, w, company, DASH, salt)
                _weigh_expansion(board, state, w, memory, move, tempo, w.building)


@rule
def _weigh_expansion(
    board: Board,
    state: State,
    w: Weights,
    memory: BotMemory,
    move: int,
    tempo: float,
    keenness: float,
) -> None:
    if move == NONE:
        return
    company, outlook = company_of(move), memory.outlook
    railway = state.companies[company]
    income = railway.income + expansion_income(board, state, move)
    money = funds(board, state, w, company) - expansion_cost(board, state, move)
    stock, distance = railway.locomotives - hex_count(move), distance_after(board, state, move)
    total = payout(board, w, outlook.rounds, income, money, stock, distance)
    if distance == 0 and railway.distance > 0:
        total += income
    gain = stake(outlook, company) * (total - outlook.payout[company])
    add_option(memory, move, tempo + keenness * gain)


@rule
def wished_move(board: Board, state: State, w: Weights, memory: BotMemory, wish: int) -> int:
    """The best move of a plan's kind and company, or NONE if there is none."""
    weigh_turn(board, state, w, memory)
    best = NONE
    for index in range(memory.count):
        if fulfils(memory.moves[index], wish):
            if best == NONE or memory.values[index] > memory.values[best]:
                best = index
    return NONE if best == NONE else memory.moves[best]
