"""A state as JSON, as tables and as a line on whose turn it is."""

from collections.abc import Sequence
from typing import Any, cast

from routes.jit.records import Ints
from sim.game import Decision, Table
from sim.game1870 import state as states
from sim.game1870.board import Board
from sim.game1870.components import (
    COLUMNS,
    CORPORATIONS,
    HEXES,
    NONE,
    PHASES,
    PRIVATES,
    TRAINS,
    UNLIMITED,
    ZONES,
)
from sim.game1870.map.layout import has_station
from sim.game1870.notation.actions import offered_move, spell
from sim.game1870.rules.auction import contested, first_par_corporation, listed_price
from sim.game1870.rules.engine import acting_seat, deciding_corporation
from sim.game1870.rules.stock.market import price, sort_by_price
from sim.game1870.rules.stock.shares import certificate_limit, certificates, worth
from sim.game1870.state import CORPORATION_OWNER, ENDINGS, STEPS, UNSOLD, State, current_step
from sim.wording import dollars, who_wins

_ENDINGS = {
    states.BANK_ENDING: "the bank broke",
    states.BANKRUPT_ENDING: "a president went bankrupt",
    states.PRICE_ENDING: "a price reached $400",
    states.AGREED_ENDING: "the players ended it",
    states.STALLED_ENDING: "it was getting nowhere",
}
_TASKS = {
    states.TRACK_STEP: "lays track",
    states.STATION_STEP: "may place a station",
    states.RUN_STEP: "runs its trains",
    states.DIVIDEND_STEP: "pays out, pays half or withholds",
    states.TRAINS_STEP: "buys trains",
    states.PRIVATES_STEP: "may buy or use privates",
    states.DESTINATION_STEP: "has connected, and places or keeps its destination token",
    states.CONNECTION_RUN_STEP: "makes its connection run",
    states.CONNECTION_DIVIDEND_STEP: "pays out or withholds its connection run",
    states.DISCARD_STEP: "is over the train limit, and discards",
}


def round_name(state: State) -> str:
    if state.round == states.STOCK_ROUND:
        return f"SR {state.stock_rounds}"
    if state.round == states.OPERATING_ROUND:
        return f"OR {state.stock_rounds}.{state.operating_round}"
    return states.ROUNDS[state.round]


def privates_of(state: State, owner: int) -> list[str]:
    return sorted(name for n, name in enumerate(PRIVATES) if state.private_owner[n] == owner)


def train_names(counts: Sequence[int]) -> list[str]:
    return [name for name, count in zip(TRAINS, counts, strict=True) for _ in range(count)]


def _tokens(state: State, corporation: int) -> list[str]:
    layout = state.layout
    return sorted(name for n, name in enumerate(HEXES) if has_station(layout, corporation, n))


def decision(board: Board, state: State, players: Sequence[str]) -> Decision | None:
    if (seat := acting_seat(board, state)) == NONE:
        return None
    step = current_step(state)
    as_player = step in (states.OFFER_STEP, states.PROTECTION_STEP)
    if as_player or state.round != states.OPERATING_ROUND:
        return Decision(players[seat], STEPS[step])
    return Decision(players[seat], STEPS[step], CORPORATIONS[deciding_corporation(state)])


def snapshot(board: Board, state: State, players: Sequence[str]) -> dict[str, Any]:
    seat, trains = acting_seat(board, state), state.layout.trains.tolist()
    is_operating = state.round == states.OPERATING_ROUND
    return {
        "round": round_name(state),
        "phase": PHASES[state.layout.phase],
        "bank": state.bank,
        "players": {
            name: {
                "cash": player.cash,
                "worth": worth(board, state, index),
                "shares": {
                    c: n for c, n in zip(CORPORATIONS, player.shares.tolist(), strict=True) if n
                },
                "privates": privates_of(state, index),
            }
            for index, (name, player) in enumerate(zip(players, state.players, strict=False))
        },
        "corporations": {
            CORPORATIONS[index]: {
                "president": players[railway.president],
                "cash": railway.cash,
                "price": board.price[railway.cell],
                "cell": list(divmod(railway.cell, COLUMNS)),
                "par": railway.par,
                "ipo": railway.ipo,
                "treasury": railway.treasury,
                "market": railway.pool,
                "trains": train_names(trains[index]),
                "tokens": _tokens(state, index),
                "privates": privates_of(state, CORPORATION_OWNER + index),
            }
            for index, railway in enumerate(state.corporations)
            if railway.cell != NONE
        },
        "acting": None if seat == NONE else players[seat],
        "operating": CORPORATIONS[states.operating(state)] if is_operating else None,
        "step": None if seat == NONE else STEPS[current_step(state)],
        "priority": players[state.priority],
        "ending": ENDINGS[state.ending] or None,
    }


def figures(board: Board, state: State, players: Sequence[str]) -> dict[str, dict[str, int]]:
    started = {
        name: railway
        for name, railway in zip(CORPORATIONS, state.corporations, strict=True)
        if railway.cell != NONE
    }
    return {
        "worth": {name: worth(board, state, seat) for seat, name in enumerate(players)},
        "cash": {name: state.players[seat].cash for seat, name in enumerate(players)},
        "price": {name: board.price[railway.cell] for name, railway in started.items()},
        "revenue": {name: railway.revenue for name, railway in started.items()},
    }


def prompt(board: Board, state: State, players: Sequence[str]) -> str:
    if state.round == states.GAME_OVER:
        result = who_wins(players, [worth(board, state, seat) for seat in range(board.players)])
        return f"The game is over: {_ENDINGS[state.ending]}. {' '.join(result.split())}"
    name, step = players[acting_seat(board, state)], current_step(state)
    if step == states.OFFER_STEP:
        stock = state.round == states.STOCK_ROUND
        asker = players[state.seat] if stock else CORPORATIONS[states.operating(state)]
        words = spell(offered_move(state), players)
        task = f'{name} accepts or refuses "{words}" from {asker}'
    elif step == states.PROTECTION_STEP:
        sale = state.sales[0]
        cost = sale.shares * price(board, state, sale.corporation)
        task = f"{name} may protect {sale.shares}0% of {CORPORATIONS[sale.corporation]} for ${cost}"
    elif step == states.BID_STEP and (private := contested(board, state)) != NONE:
        task = f"{name} raises the bid on {PRIVATES[private]} or passes"
    elif step == states.BID_STEP:
        task = f"{name} buys the cheapest private, bids on another or passes"
    elif step == states.FIRST_PAR_STEP:
        task = f"{name} sets the {CORPORATIONS[first_par_corporation(board, state)]}'s par"
    elif step == states.SHARES_STEP:
        task = f"{name} may buy and sell shares"
    else:
        task = f"{CORPORATIONS[deciding_corporation(state)]} ({name}) {_TASKS[step]}"
    # A line break in a name must not start a line of its own.
    return f"{round_name(state).replace('auction', 'Auction')}: {' '.join(task.split())}."


def tables(board: Board, state: State, players: Sequence[str]) -> list[Table]:
    every = [
        _player_table(board, state, players),
        _auction_table(board, state, players),
        _corporation_table(board, state, players),
        _market_table(board, state),
        _train_table(board, state),
    ]
    return [table for table in every if table.rows]


def _certificate_count(board: Board, state: State, seat: int) -> str:
    """A sold stock's price falls only as the turn ends, and may then leave the count."""
    now, later = (certificates(board, state, seat, fallen) for fallen in (False, True))
    count = f"{now} of {certificate_limit(board, state)}"
    return count if later == now else f"{count} ({later} after the fall)"


def _player_table(board: Board, state: State, players: Sequence[str]) -> Table:
    def holdings(seat: int) -> str:
        return ", ".join(
            f"{name} {held}0%{'*' * (state.corporations[index].president == seat)}"
            for index, name in enumerate(CORPORATIONS)
            if (held := state.players[seat].shares[index])
        )

    rows = [
        [
            name + " (priority)" * (seat == state.priority),
            dollars(state.players[seat].cash),
            dollars(worth(board, state, seat)),
            _certificate_count(board, state, seat),
            holdings(seat),
            " ".join(privates_of(state, seat)),
        ]
        for seat, name in enumerate(players)
    ]
    columns = ["Player", "Cash", "Worth", "Certificates", "Shares (* president)", "Privates"]
    title = f"Players (phase {PHASES[state.layout.phase]}, bank {dollars(state.bank)})"
    return Table(title, columns, rows)


def _auction_table(board: Board, state: State, players: Sequence[str]) -> Table:
    rows = [
        [
            name,
            dollars(listed_price(board, state, private)),
            dollars(board.privates[private].revenue),
            ", ".join(
                f"{bidder} ${player.bids[private]}"
                for bidder, player in zip(players, state.players, strict=False)
                if player.bids[private]
            ),
        ]
        for private, name in enumerate(PRIVATES)
        if state.private_owner[private] == UNSOLD
    ]
    return Table("Privates for sale", ["Private", "Price", "Income", "Bids"], rows)


def by_price(board: Board, state: State) -> list[int]:
    """The corporations that have a par, in operating order."""
    started = [n for n, railway in enumerate(state.corporations) if railway.cell != NONE]
    sort_by_price(board, state, cast(Ints, started), 0, len(started))
    return started


def _corporation_table(board: Board, state: State, players: Sequence[str]) -> Table:
    rows = []
    for index in by_price(board, state):
        railway = state.corporations[index]
        rows.append(
            [
                CORPORATIONS[index],
                players[railway.president],
                dollars(railway.cash) if railway.floated else "-",
                " ".join(train_names(state.layout.trains.tolist()[index])),
                dollars(railway.revenue),
                " ".join(_tokens(state, index)),
                "yes" if railway.connected else "",
                " ".join(privates_of(state, CORPORATION_OWNER + index)),
            ]
        )
    columns = ["Id", "President", "Cash", "Trains", "Last run", "Stations", "Connected", "Privates"]
    return Table("Corporations", columns, rows)


def _market_table(board: Board, state: State) -> Table:
    rows = []
    for index in by_price(board, state):
        railway = state.corporations[index]
        row, column = divmod(railway.cell, COLUMNS)
        rows.append(
            [
                CORPORATIONS[index],
                dollars(board.price[railway.cell]),
                f"{row}, {column}",
                ZONES[board.zone[railway.cell]].replace("_", " ").replace("par", "white"),
                dollars(railway.par),
                *(f"{10 * held}%" for held in (railway.ipo, railway.treasury, railway.pool)),
            ]
        )
    columns = ["Id", "Price", "Row, column", "Zone", "Par", "Unsold", "Redeemed", "Pool"]
    return Table("Market", columns, rows)


def _train_table(board: Board, state: State) -> Table:
    rows = [
        [
            name,
            dollars(train.price),
            "any" if state.bank_trains[kind] == UNLIMITED else state.bank_trains[kind],
            state.pool_trains[kind],
            "" if train.rusts_in == NONE else f"first {TRAINS[train.rusts_in]}",
        ]
        for kind, (name, train) in enumerate(zip(TRAINS, board.trains, strict=True))
        if state.bank_trains[kind] or state.pool_trains[kind]
    ]
    return Table("Trains for sale", ["Train", "Price", "Bank", "Pool", "Rusts with"], rows)
