"""Every legal move of a state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from routes.jit.bits import contains
from sim.chicago_express.board import Board
from sim.chicago_express.components import (
    COMPANY_COUNT,
    DIAL_COUNT,
    EXPAND_DIAL,
    HEX_COUNT,
    MAX_BUILD,
    NONE,
)
from sim.chicago_express.moves import DECLINE, DEVELOP, EXPAND, make_move, offer_move, plain_move
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.track import building_cost, check_room, may_expand
from sim.chicago_express.rules.turns import check_move, is_red
from sim.chicago_express.state import State
from sim.chicago_express.variants import neighbors

HexKey = TypeVar("HexKey")  # a hex, by its number or by its id


def turn_moves(board: Board, state: State) -> list[int]:
    """The ways to start a turn: offers, developments, declines, then expansions."""
    moves = [offer_move(company) for company in range(COMPANY_COUNT)]
    moves += [
        plain_move(DEVELOP, hex_index) for hex_index in range(HEX_COUNT) if state.track[hex_index]
    ]
    moves += [plain_move(DECLINE, dial) for dial in range(DIAL_COUNT)]
    moves = [move for move in moves if check_move(board, state, move) == LEGAL]
    if not is_red(board, state, EXPAND_DIAL):
        for company, railway in enumerate(state.companies):
            if may_expand(state, company):
                own, costs = occupied(state, company), open_hexes(board, state, company)
                for hexes in expansions(own, neighbors, costs, railway.cash, railway.locomotives):
                    moves.append(make_move(EXPAND, company, *(*hexes, NONE, NONE)[:MAX_BUILD]))
    return moves


def occupied(state: State, company: int) -> list[int]:
    return [
        hex_index
        for hex_index, here in enumerate(state.track.tolist())
        if here and contains(here, company)
    ]


def open_hexes(board: Board, state: State, company: int) -> dict[int, int]:
    """The cost of each hex that would take the company's locomotive."""
    return {
        hex_index: building_cost(board, state, hex_index)
        for hex_index in range(HEX_COUNT)
        if check_room(board, state, company, hex_index) == LEGAL
    }


def expansions(
    network: Iterable[HexKey],
    around: Callable[[HexKey], Iterable[HexKey]],
    costs: Mapping[HexKey, int],
    cash: int,
    locomotives: int,
) -> Iterator[tuple[HexKey, ...]]:
    """Each set of hexes that one action can add to a network, once, in an order that connects."""
    most = min(MAX_BUILD, locomotives)

    def extend(
        built: tuple[HexKey, ...], choices: list[HexKey], seen: set[HexKey], left: int
    ) -> Iterator[tuple[HexKey, ...]]:
        # A hex that is passed over stays in `seen`, so no set comes up in a second order.
        for index, hex_index in enumerate(choices):
            if costs[hex_index] <= left:
                yield (*built, hex_index)
                if len(built) + 1 < most:
                    new = [n for n in around(hex_index) if n in costs and n not in seen]
                    rest = choices[index + 1 :] + new
                    yield from extend(
                        (*built, hex_index), rest, {*seen, *new}, left - costs[hex_index]
                    )

    border = dict.fromkeys(n for hex_index in network for n in around(hex_index) if n in costs)
    if most:
        yield from extend((), list(border), set(border), cash)
