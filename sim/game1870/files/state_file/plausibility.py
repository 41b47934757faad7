"""What a state may hold, but play would hardly lead to: most likely a slip of the keyboard.

The limits are generous, so that a true state passes. Each warning's place is its key in the file.
"""

from collections.abc import Iterator, Sequence

from sim.errors import Fault, InputError
from sim.game1870 import state as states
from sim.game1870.board import Board
from sim.game1870.components import (
    COLUMNS,
    CORPORATIONS,
    HEX_COUNT,
    NONE,
    PHASE_4,
    PHASES,
    UNLIMITED,
)
from sim.game1870.files.state_file.assets import money_left
from sim.game1870.files.state_file.sections import StateFile
from sim.game1870.files.state_file.turns import (
    LONGEST_GAME,
    fewest_operating_rounds,
    gives_round_number,
)
from sim.game1870.map.best_run import find_run
from sim.game1870.map.layout import printed_value, train_count
from sim.game1870.notation.display import round_name
from sim.game1870.rules.stock.buying_and_selling import highest_par
from sim.game1870.rules.stock.market import PAR_COLUMN
from sim.game1870.state import GAME_OVER, OPERATING_ROUND, State
from sim.wording import dollars

_TRADING_GAINS = 500  # by all players in one stock round, from selling shares above their par
_SEARCH_SECONDS = 1.0


def state_warnings(file: StateFile) -> Iterator[Fault]:
    """A very long game or a broken bank passes where the file spells it out, as our own do."""
    board, state, round_is_known = file.board, file.state, gives_round_number(file)
    yield from _rounds(board, state, "operating_rounds" in file.top)
    yield from _money(board, state, file.names, round_is_known, bool(file.top.flag("bank_broken")))
    yield from _revenues(board, state)
    if round_is_known:
        yield from _prices(board, state)


def _rounds(board: Board, state: State, is_counted: bool) -> Iterator[Fault]:
    is_counted = is_counted and state.operating_rounds >= fewest_operating_rounds(state)
    if state.stock_rounds > LONGEST_GAME and not is_counted:
        cause = f"no game lasts as long as {round_name(state)}; most have about ten stock rounds"
        yield Fault(cause, "round")
    # The length of a set is fixed as it begins, so the first set is one of the first phase.
    phase = 0 if state.stock_rounds == 1 else state.layout.phase
    most = board.phases[phase].operating_rounds
    if state.round == OPERATING_ROUND and state.set_length > most:
        when = "the first set" if phase < state.layout.phase else f"a set in phase {PHASES[phase]}"
        place = "round" if state.operating_round > most else "set_length"
        cause = f"{when} has only {most} operating round{'s' * (most > 1)}, not {state.set_length}"
        yield Fault(cause, place)


def _most_operating_rounds(board: Board, state: State) -> int:
    """That can have begun by this round."""
    earlier_sets = max(0, state.stock_rounds - 1)
    usual = earlier_sets * board.phases[state.layout.phase].operating_rounds
    return max(usual + state.operating_round, state.operating_rounds)


def _money(
    board: Board, state: State, players: Sequence[str], round_is_known: bool, said_broken: bool
) -> Iterator[Fault]:
    left, phase = money_left(board, state), PHASES[state.layout.phase]
    holders = [(f"players.{n}", p.cash) for n, p in zip(players, state.players, strict=False)]
    holders += [
        (f"corporations.{name}", railway.cash)
        for name, railway in zip(CORPORATIONS, state.corporations, strict=True)
    ]
    richest, cash = max(holders, key=lambda holder: holder[1])
    held, most = board.bank - left, _most_cash(board, state)
    is_early = state.layout.phase < PHASE_4
    if state.bank != left:
        cause = f"the players' and corporations' cash leaves it {dollars(left)}"
        yield Fault(f"{cause}, not {dollars(state.bank)}", "bank")
    if left < 0 and not said_broken and state.round != GAME_OVER:
        cause = (
            f"with {dollars(cash)} here, the bank is {dollars(-left)} below zero in phase {phase}, "
            "which ends the game; check the cash"
        )
        yield Fault(cause + ", or add `bank_broken = true`" * (not is_early), f"{richest}.cash")
    elif round_is_known and held > most:
        cause = (
            f"with {dollars(cash)} here, players and corporations hold {dollars(held)}, but "
            f"hardly more than {dollars(max(0, most))} is possible by {round_name(state)}"
        )
        yield Fault(f"{cause}; check the cash and `round`", f"{richest}.cash")
    elif state.broken and round_is_known and most < board.bank:
        place = "bank" if state.bank < 0 else "bank_broken"
        yield Fault(f"the bank can hardly have run out by {round_name(state)}", place)


def _most_cash(board: Board, state: State) -> int:
    """Outside the bank, had every train run over the richest stops in every round so far."""
    cash = board.players * board.starting_cash + state.stock_rounds * _TRADING_GAINS
    for railway in state.corporations:
        if railway.closed or railway.reissued:
            cash += 10 * highest_par(board)
        elif railway.cell != NONE:
            cash += (10 * railway.floated - (10 - railway.ipo)) * railway.par
    stops = 0
    for kind in range(state.layout.phase + 1):
        train = board.trains[kind]
        owned = sum(counts[kind] for counts in state.layout.trains.tolist())
        bought = owned if train.count == UNLIMITED else train.count - state.bank_trains[kind]
        stops += bought * min(train.stops, HEX_COUNT)
    income = stops * max(_stop_values(board, state)) + sum(p.revenue for p in board.privates)
    return cash + income * _most_operating_rounds(board, state)


def _stop_values(board: Board, state: State) -> list[int]:
    return [printed_value(board, state.layout, hex_index) for hex_index in range(HEX_COUNT)]


def _revenues(board: Board, state: State) -> Iterator[Fault]:
    """Only a run that is still to be paid was made on today's map, with today's trains."""
    unpaid, connection = NONE, state.connecting_count > 0
    if state.round == OPERATING_ROUND:
        if connection and state.connection_step == states.CONNECTION_DIVIDEND_STEP:
            revenue = state.connection_revenue
            yield from _above_best(board, state, state.connecting[0], revenue, "connection")
        elif not connection and state.turn.step == states.DIVIDEND_STEP:
            unpaid = states.operating(state)
    bonuses = board.cattle_bonus + max(board.port_bonus, board.open_port_bonus)
    values = sorted(_stop_values(board, state), reverse=True)
    stops = max(train.stops for train in board.trains[: state.layout.phase + 1])
    most = (sum(values[:stops]) + values[0] + bonuses) * board.phases[0].train_limit
    for number, railway in enumerate(state.corporations):
        table = f"corporations.{CORPORATIONS[number]}"
        if number == unpaid:
            yield from _above_best(board, state, number, railway.revenue, table)
        elif railway.revenue > most:
            cause = f"{dollars(railway.revenue)} is more than any run on this map can earn"
            yield Fault(cause, f"{table}.revenue")


def _above_best(
    board: Board, state: State, corporation: int, revenue: int, table: str
) -> Iterator[Fault]:
    best = 0
    if revenue and train_count(state.layout, corporation):
        try:
            best = find_run(board, state.layout, corporation, time_limit=_SEARCH_SECONDS).bound
        except InputError:  # more trains than the search takes, which has its own warning
            return
    if revenue > best:
        name = CORPORATIONS[corporation]
        cause = f"{dollars(revenue)} is above {name}'s best run, which earns {dollars(best)}"
        yield Fault(cause, f"{table}.revenue")


def _prices(board: Board, state: State) -> Iterator[Fault]:
    """A marker goes one column right at most: for a dividend, a connection or selling out."""
    columns = _most_operating_rounds(board, state) + state.stock_rounds + 1
    for name, railway in zip(CORPORATIONS, state.corporations, strict=True):
        if railway.cell != NONE and railway.cell % COLUMNS > PAR_COLUMN + columns:
            price = dollars(board.price[railway.cell])
            cause = f"no price can have risen to {price} by {round_name(state)}"
            yield Fault(f"{cause}; check it and `round`", f"corporations.{name}.price")
