"""Which hexes a bot would build for a company."""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.memory import BotMemory
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.components import (
    DETROIT,
    MAX_BUILD,
    NONE,
    PITTSBURGH,
    WHEELING,
    WORD_BITS,
    WORDS,
)
from sim.chicago_express.moves import EXPAND, company_of, hex_count, make_move, value_of, with_hex
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.track import building_cost, check_room, longest_expansion
from sim.chicago_express.state import State, hex_income

DASH = 6.0  # a worth of progress that puts Chicago before any income on the way
_HOPELESS = -1e9
_AMPLE_CASH = 14  # more in the treasury seldom changes a plan


@rule
def expansion_cost(board: Board, state: State, move: int) -> int:
    cost = 0
    for index in range(0 if move == NONE else hex_count(move)):
        cost += _price(board, state, company_of(move), value_of(move, index))
    return cost


@rule
def expansion_income(board: Board, state: State, move: int) -> int:
    income = 0
    for index in range(hex_count(move)):
        income += hex_income(board, state, value_of(move, index))
    return income


@rule
def distance_after(board: Board, state: State, move: int) -> int:
    distance = state.companies[company_of(move)].distance
    for index in range(hex_count(move)):
        distance = min(distance, board.hexes[value_of(move, index)].distance)
    return distance


@rule
def _price(board: Board, state: State, company: int, hex_index: int) -> int:
    """The hex's cost, or more than any treasury holds if the company may not enter it."""
    if check_room(board, state, company, hex_index) != LEGAL:
        return 1 << 30
    return building_cost(board, state, hex_index)


@rule
def _appeal(board: Board, state: State, w: Weights, salt: int, hex_index: int, cost: int) -> float:
    liking = ((hex_index * salt >> 12 & 15) - 7.5) * w.route_noise / 15
    return hex_income(board, state, hex_index) - cost * w.dollar - w.locomotive + liking


@rule
def route_salt(memory: BotMemory, company: int) -> int:
    """Stands for one game's liking for each hex, which makes its routes differ from another's."""
    return (memory.key >> 5 * company & 0xFFFFFF) | 1


@rule
def plan_expansion(
    board: Board, state: State, w: Weights, company: int, progress: float, salt: int
) -> int:
    """The best line of up to three hexes, topped up with single ones; NONE if none is possible.

    `progress` is the worth of each hex by which the company comes nearer to Chicago.
    """
    railway = state.companies[company]
    most = longest_expansion(state, company)
    if most == 0:
        return NONE
    head, leeway = railway.distance, w.route_noise / 2 - w.locomotive - w.dollar
    single = double = triple = NONE
    single_score = double_score = triple_score = _HOPELESS
    for word in range(WORDS):
        border = railway.reach[word] & ~railway.hexes[word]
        while border:
            first = word * WORD_BITS + lowest_bit(border)
            border &= border - 1
            cost = _price(board, state, company, first)
            if cost > railway.cash:
                continue
            one = _appeal(board, state, w, salt, first, cost)
            nearest = min(head, board.hexes[first].distance)
            if one + progress * (head - nearest) > single_score:
                single_score = one + progress * (head - nearest)
                single = make_move(EXPAND, company, first, NONE, NONE)
            # Most lines cannot catch up with the best, whatever their further hexes.
            hope = one + board.hexes[first].best_two + 2 * leeway
            hope += progress * max(0, head - board.hexes[first].distance + 2)
            if most == 1 or hope <= triple_score:
                continue
            for side in range(board.hexes[first].sides):
                second = board.hexes[first].neighbor[side]
                land = board.hexes[second]
                if railway.reach[land.word] & land.bit:
                    continue
                more = _price(board, state, company, second)
                if cost + more > railway.cash:
                    continue
                two = one + _appeal(board, state, w, salt, second, more)
                nearer = min(nearest, land.distance)
                if two + progress * (head - nearer) > double_score:
                    double_score = two + progress * (head - nearer)
                    double = make_move(EXPAND, company, first, second, NONE)
                hope = two + land.best_one + leeway + progress * max(0, head - land.distance + 1)
                if most == 2 or hope <= triple_score:
                    continue
                for turn in range(land.sides):
                    third = land.neighbor[turn]
                    end = board.hexes[third]
                    if railway.reach[end.word] & end.bit:
                        continue
                    last = _price(board, state, company, third)
                    three = two + _appeal(board, state, w, salt, third, last)
                    three += progress * (head - min(nearer, end.distance))
                    if three > triple_score and cost + more + last <= railway.cash:
                        triple_score = three
                        triple = make_move(EXPAND, company, first, second, third)
    best, best_score = triple, triple_score
    for length in range(1, MAX_BUILD):
        move, score = (single, single_score) if length == 1 else (double, double_score)
        for _ in range(most - length if move != NONE else 0):
            hex_index, gain = _best_addition(board, state, w, salt, move, 0)
            if gain <= 0:
                break
            move, score = with_hex(move, hex_index), score + gain
        if score > best_score:
            best, best_score = move, score
    return best


@rule
def remembered_expansion(
    board: Board, state: State, w: Weights, memory: BotMemory, company: int, progress: float
) -> int:
    """As `plan_expansion`, which is most of a bot's work, but only when something has changed.

    Rivals' track only makes hexes dearer, so a plan stays the best unless they touch its own.
    """
    railway, plan = state.companies[company], memory.plans[company]
    position = (state.houses * 64 + railway.locomotives) * 64 + min(railway.cash, _AMPLE_CASH)
    for hex_index in (DETROIT, WHEELING, PITTSBURGH):
        position = position * 8 + state.developed[hex_index]
    if (
        position != plan.position
        or progress != plan.progress
        or plan.cost != expansion_cost(board, state, plan.move)
    ):
        plan.move = plan_expansion(board, state, w, company, progress, route_salt(memory, company))
        plan.position, plan.progress = position, progress
        plan.cost = expansion_cost(board, state, plan.move)
        if plan.cost > _AMPLE_CASH:
            plan.position = NONE
    return plan.move


@rule
def plan_waste(board: Board, state: State, w: Weights, company: int) -> int:
    """The dearest useless hexes, for spoiling a company that earns more for rivals; or NONE."""
    move = make_move(EXPAND, company, NONE, NONE, NONE)
    for _ in range(longest_expansion(state, company)):
        hex_index, gain = _best_addition(board, state, w, 0, move, 1)
        if gain <= 0:
            break
        move = with_hex(move, hex_index)
    return move if hex_count(move) else NONE


@rule
def _best_addition(
    board: Board, state: State, w: Weights, salt: int, move: int, wasteful: int
) -> tuple[int, float]:
    company, count = company_of(move), hex_count(move)
    railway = state.companies[company]
    cash = railway.cash - expansion_cost(board, state, move)
    best, best_gain = NONE, 0.0
    for word in range(WORDS):
        border = railway.reach[word]
        for index in range(count):
            border |= board.hexes[value_of(move, index)].around[word]
        border &= ~railway.hexes[word]
        while border:
            hex_index = word * WORD_BITS + lowest_bit(border)
            border &= border - 1
            cost = _price(board, state, company, hex_index)
            if cost > cash or hex_index == value_of(move, 0) or hex_index == value_of(move, 1):
                continue
            if not wasteful:
                gain = _appeal(board, state, w, salt, hex_index, cost)
            elif (
                hex_income(board, state, hex_index)
                or board.hexes[hex_index].distance < railway.distance
            ):
                continue
            else:
                gain = cost + 1.0
            if gain > best_gain:
                best, best_gain = hex_index, gain
    return best, best_gain
