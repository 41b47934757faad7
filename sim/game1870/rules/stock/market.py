"""The stock market: where markers go, and the order that they give the corporations."""

from routes.jit.compiling import rule
from routes.jit.records import Ints
from sim.game1870.board import Board
from sim.game1870.components import (
    BEYOND_LEDGE,
    BROWN_ZONE,
    CLOSED_ZONE,
    COLUMNS,
    GREEN_ZONE,
    NONE,
    PAR_ZONE,
    ROWS,
    YELLOW_ZONE,
)
from sim.game1870.state import State

PAR_COLUMN, LAST_COLUMN = 6, COLUMNS - 1
TOP_PRICE = 400


@rule
def price(board: Board, state: State, corporation: int) -> int:
    cell = state.corporations[corporation].cell
    return 0 if cell == NONE else board.price[cell]


@rule
def par_cell(board: Board, par: int) -> int:
    for row in range(ROWS):
        cell = row * COLUMNS + PAR_COLUMN
        if board.zone[cell] == PAR_ZONE and board.price[cell] == par:
            return cell
    return NONE


@rule
def counts_as_certificate(board: Board, cell: int) -> bool:
    return cell == NONE or not (board.zone[cell] == YELLOW_ZONE or allows_over_60(board, cell))


@rule
def allows_over_60(board: Board, cell: int) -> bool:
    return cell != NONE and (board.zone[cell] == GREEN_ZONE or board.zone[cell] == BROWN_ZONE)


@rule
def closes_corporation(board: Board, cell: int) -> bool:
    return board.zone[cell] == CLOSED_ZONE


@rule
def _row(cell: int) -> int:
    return cell // COLUMNS


@rule
def _column(cell: int) -> int:
    return cell % COLUMNS


@rule
def _is_ledge(board: Board, inside: int, outside: int) -> bool:
    return board.zone[inside] != BEYOND_LEDGE and board.zone[outside] == BEYOND_LEDGE


@rule
def cell_above(cell: int) -> int:
    """From the top row a marker goes right and down; in the corner it stays."""
    if _row(cell) > 0:
        return cell - COLUMNS
    return cell if _column(cell) == LAST_COLUMN else cell + 1 + COLUMNS


@rule
def cell_after_payout(board: Board, cell: int) -> int:
    if _column(cell) == LAST_COLUMN or board.zone[cell + 1] == NONE:
        return cell_above(cell)
    if board.rules.ledge_turns_payout and _is_ledge(board, cell, cell + 1):
        return cell_above(cell)
    return cell + 1


@rule
def cell_after_sale(board: Board, cell: int, shares: int) -> int:
    for left in range(shares, 0, -1):
        below = cell + COLUMNS
        if board.zone[below] == NONE or (left == 1 and _is_ledge(board, cell, below)):
            break
        cell = below
    return cell


@rule
def cell_after_withholding(board: Board, cell: int) -> int:
    if _column(cell) == 0:
        return cell if board.zone[cell + COLUMNS] == NONE else cell + COLUMNS
    if not board.rules.ledge_lets_withhold and _is_ledge(board, cell - 1, cell):
        return cell
    return cell - 1


@rule
def operates_before(board: Board, state: State, one: int, other: int) -> bool:
    """By price; then the marker further right, then higher up, then on top of the stack."""
    first, second = state.corporations[one], state.corporations[other]
    if board.price[first.cell] != board.price[second.cell]:
        return board.price[first.cell] > board.price[second.cell]
    if _column(first.cell) != _column(second.cell):
        return _column(first.cell) > _column(second.cell)
    if first.cell != second.cell:
        return _row(first.cell) < _row(second.cell)
    return first.arrived < second.arrived


@rule
def sort_by_price(board: Board, state: State, order: Ints, start: int, end: int) -> None:
    for index in range(start + 1, end):
        corporation, at = order[index], index
        while at > start and operates_before(board, state, corporation, order[at - 1]):
            order[at] = order[at - 1]
            at -= 1
        order[at] = corporation


@rule
def reorder_waiting(board: Board, state: State) -> None:
    sort_by_price(board, state, state.order, state.order_index + 1, state.order_length)
