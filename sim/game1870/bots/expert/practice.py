"""What training games make a seat try, so that it learns of more than its own habits.

An urge only changes the move that is taken. The states before it are still valued by the best move,
so the network learns what each line is worth and is steered toward none.
"""

from routes.jit.compiling import rule
from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.bots.expert.prospects import Prospects
from sim.game1870.components import BRIDGE, CORPORATION_COUNT, NONE, PORT
from sim.game1870.rules.powers import is_river_corporation
from sim.game1870.rules.stock.buying_and_selling import lowest_par
from sim.game1870.rules.stock.shares import shares_to_float
from sim.game1870.state import State
from sim.randomness import below, uniform

# Purposes of random numbers, clear of the bots' own.
_LATE, _FORCED, _LINE, _PICK, _STYLE, _ZEAL = range(64, 70)
_LATE_STARTS, _FORCED_GAMES, _FORCED_SEATS = 0.1, 0.65, 0.5
_RUSH, _LOOT, _HOARD, _EXPAND, _STYLES = 0, 1, 2, 3, 32  # the other styles are none
_FORCE = 2.0


@rule
def first_round_learned(key: int) -> int:
    """In some games `standard` plays up to a stock round, which leaves other maps and troubles."""
    return 2 + below(key, _LATE, 1, 4) if uniform(key, _LATE, 0) < _LATE_STARTS else 0


@rule
def _is_forced(key: int, seat: int) -> bool:
    return (
        uniform(key, _FORCED, 0) < _FORCED_GAMES and uniform(key, _FORCED, 1 + seat) < _FORCED_SEATS
    )


@rule
def forced_start(board: Board, state: State, prospects: Prospects, key: int, seat: int) -> int:
    """The corporation that this seat must open, or NONE: any, or one that suits it."""
    if state.stock_rounds != 1 or not _is_forced(key, seat):
        return NONE
    chosen, best, line = NONE, 0.0, uniform(key, _LINE, seat)
    for corporation in range(CORPORATION_COUNT):
        railway, prospect = state.corporations[corporation], prospects.each[corporation]
        if railway.president == seat and not railway.floated:
            return corporation
        needed = shares_to_float(board, state, corporation) * lowest_par(board)
        if railway.cell != NONE or needed > state.players[seat].cash:
            continue
        merit = uniform(key, _PICK, seat * CORPORATION_COUNT + corporation)
        if line < 0.5:
            merit += state.private_owner[BRIDGE] == seat and is_river_corporation(corporation)
            merit += (state.private_owner[PORT] == seat) * prospect.port_nearness
        elif line < 0.7:
            merit += 0.02 * prospect.opening[1]
        if merit > best:
            chosen, best = corporation, merit
    return chosen


@rule
def urge(key: int, seat: int, start: int, kind: int, what: int, which: int, is_dump: bool) -> float:
    """`start` is the seat's `forced_start`."""
    if what == start and (kind == move.PAR or (kind == move.BUY and which == move.IPO)):
        return _FORCE
    style, zeal = below(key, _STYLE, seat, _STYLES), 0.02 + 0.1 * uniform(key, _ZEAL, seat)
    if kind == move.PAR:
        whim = uniform(key, _PICK, seat * CORPORATION_COUNT + what) - 0.5
        return 0.1 * whim * _is_forced(key, seat) + zeal * (style == _EXPAND)
    if kind == move.BUY_TRAIN:
        return zeal * (style == (_RUSH if move.is_bank_or_pool(which) else _LOOT))
    if is_dump:
        return 2 * zeal * (style == _LOOT)
    return 0.5 * zeal * (kind == move.DIVIDEND and what != move.PAYOUT and style == _HOARD)
