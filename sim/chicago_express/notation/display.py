"""A state as plain data, as tables and as one line."""

from collections.abc import Sequence
from typing import Any

from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    COMPANIES,
    DETROIT,
    DIALS,
    HEXES,
    INDUSTRIAL,
    NONE,
    OPENING,
    OVER,
    PITTSBURGH,
    PLACE_NAMES,
    WHEELING,
)
from sim.chicago_express.rules.auction import lowest_bid, minimum_bid
from sim.chicago_express.rules.dividends import dividend, ending
from sim.chicago_express.rules.legal_moves import occupied
from sim.chicago_express.rules.turns import is_red
from sim.chicago_express.state import State, hex_income, round_number, unsold
from sim.game import Table
from sim.wording import who_wins

_ENDINGS = (
    "three companies have no locomotive left",
    "three companies have no share left",
    "three or fewer houses are left",
    "Detroit has reached 8",
)


def round_name(state: State) -> str:
    return {OPENING: "opening", OVER: "end"}.get(state.stage, f"round {round_number(state)}")


def houses_on_map(board: Board, state: State) -> list[int]:
    steps = enumerate(state.developed.tolist())
    return [
        hex_index for hex_index, step in steps if step and board.hexes[hex_index].kind != INDUSTRIAL
    ]


def _open_companies(state: State) -> list[int]:
    return [number for number, company in enumerate(state.companies) if company.open]


def snapshot(board: Board, state: State, players: Sequence[str]) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "round": round_name(state),
        "seats": list(players),
        "turn": players[state.turn],
        "dials": dict(zip(DIALS, state.dials.tolist(), strict=True)),
        "houses": state.houses,
        "developed": sorted(HEXES[hex_index] for hex_index in houses_on_map(board, state)),
    }
    for hex_index in (DETROIT, WHEELING, PITTSBURGH):
        shown[PLACE_NAMES[hex_index].lower()] = hex_income(board, state, hex_index)
    auction = state.auction
    if auction.company != NONE:
        shown["auction"] = {
            "company": COMPANIES[auction.company],
            "bidder": players[auction.bidder],
            "passed": [name for seat, name in enumerate(players) if auction.passed >> seat & 1],
        }
        if auction.leader != NONE:
            shown["auction"] |= {"bid": auction.bid, "leader": players[auction.leader]}
    shown["players"] = {
        name: {
            "cash": player.cash,
            "shares": {c: n for c, n in zip(COMPANIES, player.shares.tolist(), strict=True) if n},
        }
        for name, player in zip(players, state.players, strict=False)
    }
    shown["companies"] = {
        COMPANIES[company]: {
            "cash": state.companies[company].cash,
            "income": state.companies[company].income,
            "unsold": unsold(board, state, company),
            "hexes": sorted(HEXES[hex_index] for hex_index in occupied(state, company)),
            "locomotives": state.companies[company].locomotives,
        }
        for company in _open_companies(state)
    }
    return shown


def prompt(board: Board, state: State, players: Sequence[str]) -> str:
    auction = state.auction
    if state.stage == OVER:
        result = who_wins(players, [state.players[seat].cash for seat in range(board.players)])
        return f"The game is over: {_ENDINGS[ending(board, state)]}. {result}"
    if auction.company != NONE:
        line = f"{players[auction.bidder]} to bid ${lowest_bid(board, state)} or more"
        line += f" for a share of {COMPANIES[auction.company]}, or pass."
        if auction.leader != NONE:
            line += f" {players[auction.leader]} has bid ${auction.bid}."
        return line
    free = [name for dial, name in enumerate(DIALS) if not is_red(board, state, dial)]
    line = f"{players[state.turn]} to {', '.join(free[:-1])} or {free[-1]}."
    if (end := ending(board, state)) != NONE:
        line += f" This is the last round: {_ENDINGS[end]}."
    return line


def tables(board: Board, state: State, players: Sequence[str]) -> list[Table]:
    companies = _open_companies(state)
    holdings = [
        [
            name,
            f"${player.cash}",
            *(player.shares[company] or "-" for company in companies),
            f"${sum(player.shares[company] * dividend(state, company) for company in companies)}",
        ]
        for name, player in zip(players, state.players, strict=False)
    ]
    dials = [
        [name, f"{state.dials[dial]} of {board.dials[dial]}" + ", red" * is_red(board, state, dial)]
        for dial, name in enumerate(DIALS)
    ]
    cities = [
        [PLACE_NAMES[hex_index], f"${hex_income(board, state, hex_index)}"]
        for hex_index in (DETROIT, WHEELING, PITTSBURGH)
    ]
    houses = " ".join(HEXES[hex_index] for hex_index in houses_on_map(board, state))
    supply = [["houses left", str(state.houses)], ["houses on", houses or "-"]]
    columns = ["company", "treasury", "income", "dividend", "unsold", "minimum bid", "locomotives"]
    return [
        Table(
            "Players", ["player", "cash", *(COMPANIES[c] for c in companies), "dividend"], holdings
        ),
        Table(
            "Companies",
            [*columns, "hexes to Chicago"],
            [_company_row(board, state, company) for company in companies],
        ),
        Table("Board", ["marker", "stands at"], dials + cities + supply),
    ]


def _company_row(board: Board, state: State, company: int) -> list[object]:
    railway, left = state.companies[company], unsold(board, state, company)
    return [
        COMPANIES[company],
        f"${railway.cash}",
        f"${railway.income}",
        f"${dividend(state, company)}",
        left,
        f"${minimum_bid(board, state, company)}" if left else "-",
        railway.locomotives,
        railway.distance,
    ]
