"""The markers and pars of a state file."""

from sim.errors import InputError
from sim.files.fields import listed, whole_number
from sim.game1870.board import Board
from sim.game1870.components import CLOSED_ZONE, COLUMNS, NONE, ROWS
from sim.game1870.files.state_file.sections import Section, StateFile
from sim.game1870.rules.stock.buying_and_selling import PAR_COUNT, par_price
from sim.game1870.rules.stock.market import par_cell

KEYS = ("price", "row", "cell", "stack", "par", "reissued", "closed")


def cells_of(board: Board, price: int) -> list[int]:
    """From the top row down."""
    return [
        cell
        for cell in range(ROWS * COLUMNS)
        if board.price[cell] == price and board.zone[cell] not in (NONE, CLOSED_ZONE)
    ]


def read_prices(file: StateFile) -> None:
    board, state = file.board, file.state
    pars = [board.price[cell] for cell in range(1, COLUMNS)]
    for section, railway in zip(file.corporations, state.corporations, strict=True):
        railway.closed = section.flag("closed")
        if railway.closed:
            railway.ipo = 0
            for key in section.table:
                if key != "closed" and section.table[key]:
                    section.fault(key, "a closed corporation has nothing; leave this out")
        elif any(key in section for key in ("price", "cell", "par")):
            railway.par = section.number("par")
            if "par" in section and railway.par not in pars:
                section.fault("par", f"a par is one of {', '.join(map(str, pars))}")
            railway.cell = _cell(board, section, railway.par)
    started = [n for n in file.listed if state.corporations[n].cell != NONE]
    started.sort(key=lambda number: file.corporations[number].number("stack", 1, 10, 1))
    for state.arrivals, number in enumerate(started, 1):
        state.corporations[number].arrived = state.arrivals


def _cell(board: Board, section: Section, par: int) -> int:
    """After a fault, any sound cell, so that the corporation's other values are still checked."""
    known, spare = len(section.faults.found), par_cell(board, par_price(board, 0))
    cell = section.read("cell", lambda value: _row_and_column(board, value), NONE)
    price = section.number("price", par if cell == NONE else board.price[cell])
    row = section.number("row", NONE, ROWS - 1) if cell == NONE else cell // COLUMNS
    cells = cells_of(board, price)
    if len(section.faults.found) > known:
        return spare
    if not cells:
        prices = {board.price[cell] for cell in range(ROWS * COLUMNS)} - {0}
        nearest = min(prices, key=lambda other: abs(other - price))
        section.fault("price", f"no cell of the market is ${price}; the nearest is ${nearest}")
        return spare
    rows = [other // COLUMNS for other in cells]
    choices = f"${price} is in row{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}"
    if row != NONE:
        if row in rows and cell in (NONE, cells[rows.index(row)]):
            return cells[rows.index(row)]
        section.fault("row" if cell == NONE else "cell", f"{choices}, counted from 0 at the top")
        return spare
    if price == par and par_cell(board, price) != NONE:
        return par_cell(board, price)
    # Dividends move a marker along the row of its par.
    home_row = max(par_cell(board, par or price), 0) // COLUMNS
    cell = min(cells, key=lambda other: abs(other // COLUMNS - home_row))
    if len(cells) > 1:
        section.warn("price", f"{choices}; taken as row {cell // COLUMNS}, so add `row` if wrong")
    return cell


def _row_and_column(board: Board, value: object) -> int:
    if len(parts := listed(value, 2)) != 2:
        raise InputError("expected a row and a column, each counted from 0")
    cell = whole_number(parts[0], 0, ROWS - 1) * COLUMNS + whole_number(parts[1], 0, COLUMNS - 1)
    if board.zone[cell] in (NONE, CLOSED_ZONE):
        raise InputError("no marker can stand there")
    return cell


def settle_pars(file: StateFile) -> None:
    """A par that is left out matters only while the initial offering holds shares."""
    board = file.board
    pars = [par_price(board, index) for index in range(PAR_COUNT)]
    for section, railway in zip(file.corporations, file.state.corporations, strict=True):
        if railway.cell == NONE:
            continue
        if "par" not in section:
            price = board.price[railway.cell]
            railway.par = min(pars, key=lambda par: abs(par - price))
            if railway.ipo and (railway.operated or railway.par != price):
                section.warn("par", f"missing; the unsold shares are taken to cost ${railway.par}")
        if "cash" not in section and railway.floated and not railway.operated:
            railway.cash = 10 * railway.par
        railway.reissued = section.flag("reissued", railway.par > max(pars))
        if railway.reissued and not railway.operated:
            section.fault("par", "only a corporation that has operated can have reissued shares")
