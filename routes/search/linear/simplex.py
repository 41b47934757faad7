"""A linear program that is solved again and again as rows and bounds change: the dual simplex.

Every variable lies between two bounds, so the last basis is always a fit start. Each row's sum is
a variable too, numbered after the columns. The inverse of the basis is kept whole.
"""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from routes.jit.tables import Table, make_room, table

MAX_ROWS = 1000
MAX_COLUMNS = 9000
MAX_VARIABLES = MAX_COLUMNS + MAX_ROWS
SOLVED, BEATEN, PAUSED, DRIFTED = range(4)
TOLERANCE = 1e-6
NO_FLOOR = -(1 << 60)
_TINY = 1e-10
_FAR = 100.0
_NUDGE = 1e-4  # the most that is taken off a gain, so that few corners tie
_ALL_NUDGES = 300 * _NUDGE
_ROUNDING = 1e-11  # more than a sum of MAX_VARIABLES terms can lose, as a share of their sizes


class Term(Record):
    column: int
    factor: float


class Column(Record):
    factor: Floats = floats(MAX_ROWS)


class Simplex(Record):
    """Maximizes the columns' gains; none may go below 0. A place is a position in the basis."""

    columns: int
    rows: int
    work: int
    along: float  # how far the prices are moved along `line`, to show that no values fit
    objective: float  # roughly; only `proven_bound` may be relied on
    gain: Floats = floats(MAX_VARIABLES)
    floor: Floats = floats(MAX_VARIABLES)  # the bounds that always hold
    ceiling: Floats = floats(MAX_VARIABLES)
    low: Floats = floats(MAX_VARIABLES)
    high: Floats = floats(MAX_VARIABLES)
    value: Floats = floats(MAX_VARIABLES)
    reduced: Floats = floats(MAX_VARIABLES)  # the gain less the rows' prices; a row's own price
    place: Ints = ints(MAX_VARIABLES)  # -1 outside the basis
    basic: Ints = ints(MAX_ROWS)  # by place
    weight: Floats = floats(MAX_ROWS)  # by place: the squared length of its line of the inverse
    size: Ints = ints(MAX_ROWS)  # by row: its terms
    draft: Floats = floats(MAX_COLUMNS)  # the factors of the row to be added
    # What one step works with.
    line: Floats = floats(MAX_ROWS)  # of the inverse, at the place that is left
    slope: Floats = floats(MAX_VARIABLES)  # that line times each variable's factors
    change: Floats = floats(MAX_ROWS)  # by place
    overlap: Floats = floats(MAX_ROWS)  # by place: its line times that line
    eligible: Ints = ints(MAX_VARIABLES)
    inverse: Floats = floats(MAX_ROWS, MAX_ROWS)  # by row and place
    by_column: Table[Column] = table(Column)
    terms: Table[Term] = table(Term)  # each row has room for one in every column


@rule
def term_of(lp: Simplex, row: int, index: int) -> Term:
    return lp.terms[row * lp.columns + index]


@rule
def restart(lp: Simplex) -> None:
    """Go back to the basis of the rows' sums, which sheds all rounding. Then call `settle`."""
    dice = 1
    for column in range(lp.columns):
        dice = dice * 48271 % 0x7FFFFFFF
        lp.place[column] = -1
        lp.reduced[column] = lp.gain[column] - _NUDGE * (1 + dice / 0x7FFFFFFF) / 2
    for row in range(lp.rows):
        for place in range(lp.rows):
            lp.inverse[row, place] = 0.0
        _enter_sum(lp, row)


@rule
def _enter_sum(lp: Simplex, row: int) -> None:
    variable = lp.columns + row
    lp.inverse[row, row], lp.weight[row] = -1.0, 1.0
    lp.basic[row], lp.place[variable] = variable, row
    lp.reduced[variable] = lp.gain[variable] = 0.0


@rule
def add_row(lp: Simplex, low: int, high: int) -> None:
    """Keep the sum in `draft` within these bounds, and clear it. Dropped where there is no room."""
    row, size, total, least = lp.rows, 0, 0.0, 0.0
    if row == MAX_ROWS:
        for column in range(lp.columns):
            lp.draft[column] = 0.0
        return
    make_room(lp.by_column, lp.columns)
    make_room(lp.terms, (row + 1) * lp.columns)
    for other in range(row):
        lp.inverse[other, row] = lp.inverse[row, other] = 0.0
    for column in range(lp.columns):
        factor = lp.by_column[column].factor[row] = lp.draft[column]
        if factor:
            lp.draft[column] = 0.0
            term = term_of(lp, row, size)
            term.column, term.factor = column, factor
            size += 1
            total += factor * lp.value[column]
            least += min(factor, 0.0) * lp.ceiling[column]
    _enter_sum(lp, row)
    for other in range(row):
        if lp.place[lp.columns + other] < 0:
            entry = 0.0
            for index in range(size):
                term = term_of(lp, row, index)
                place = lp.place[term.column]
                if place >= 0:
                    entry += term.factor * lp.inverse[other, place]
            lp.inverse[other, row] = entry
            lp.weight[row] += entry * entry
    variable = lp.columns + row
    lp.floor[variable], lp.ceiling[variable] = max(low, least), high
    lp.low[variable], lp.high[variable], lp.value[variable] = max(low, least), high, total
    lp.size[row], lp.rows = size, row + 1
    lp.work += (lp.columns + row * size // 4) // 8


@rule
def drop_row(lp: Simplex, row: int) -> None:
    """Its sum must be in the basis. The last row takes its number."""
    last = lp.rows = lp.rows - 1
    variable, moved = lp.columns + row, lp.columns + last
    place = lp.place[variable]
    for other in range(last + 1):
        lp.inverse[other, place] = lp.inverse[other, last]
    lp.basic[place], lp.weight[place] = lp.basic[last], lp.weight[last]
    lp.place[lp.basic[place]] = place
    if row == last:
        return
    for other in range(last):
        lp.inverse[row, other] = lp.inverse[last, other]
    for index in range(lp.size[row]):
        lp.by_column[term_of(lp, row, index).column].factor[row] = 0.0
    lp.size[row] = lp.size[last]
    for index in range(lp.size[row]):
        term = term_of(lp, last, index)
        copy_into(term_of(lp, row, index), term)
        lp.by_column[term.column].factor[row] = term.factor
    lp.floor[variable], lp.ceiling[variable] = lp.floor[moved], lp.ceiling[moved]
    lp.low[variable], lp.high[variable] = lp.low[moved], lp.high[moved]
    lp.value[variable], lp.reduced[variable] = lp.value[moved], lp.reduced[moved]
    lp.place[variable] = lp.place[moved]
    if lp.place[variable] >= 0:
        lp.basic[lp.place[variable]] = variable


@rule
def settle(lp: Simplex) -> None:
    """Work out the values anew, as must be done after a change of bounds."""
    rows, lp.objective = lp.rows, 0.0
    for variable in range(lp.columns + rows):
        lp.value[variable] = 0.0
        if lp.place[variable] < 0:
            rising = lp.reduced[variable] > 0
            lp.value[variable] = lp.high[variable] if rising else lp.low[variable]
            lp.objective += lp.reduced[variable] * lp.value[variable]
    for place in range(rows):
        lp.change[place] = 0.0
    for row in range(rows):
        excess = lp.value[lp.columns + row]
        for index in range(lp.size[row]):
            term = term_of(lp, row, index)
            excess -= term.factor * lp.value[term.column]
        _add_to_change(lp, row, excess)
        lp.work += lp.size[row] // 16 + 2
    for place in range(rows):
        lp.value[lp.basic[place]] = lp.change[place]


@rule
def _add_to_change(lp: Simplex, row: int, times: float) -> None:
    if times:
        for place in range(lp.rows):
            lp.change[place] += times * lp.inverse[row, place]


@rule
def optimize(lp: Simplex, wanted: float, until: int) -> int:
    """Step until the values fit their bounds, or it is proven that none gain as much as `wanted`.

    PAUSED when `work` reaches `until`; DRIFTED when rounding has spoiled the inverse.
    """
    lp.along = 0.0
    while lp.work < until:
        if lp.objective < wanted - _ALL_NUDGES and proven_bound(lp) < wanted:
            return BEATEN
        place, excess, worst = -1, 0.0, 0.0
        for other in range(lp.rows):
            variable = lp.basic[other]
            value = lp.value[variable]
            off = value - min(max(value, lp.low[variable]), lp.high[variable])
            if abs(off) > TOLERANCE and off * off > worst * lp.weight[other]:
                place, excess, worst = other, off, off * off / lp.weight[other]
        if place < 0:
            return SOLVED
        entering = _choose_entering(lp, place, excess)
        if entering < 0:
            # Nothing can mend this value, so along its line the bound falls without end.
            lp.along = -_FAR * (abs(lp.objective) + 1) / excess
            return BEATEN if proven_bound(lp) < wanted else DRIFTED
        if not _pivot(lp, place, entering, excess):
            return DRIFTED
    return PAUSED


@rule
def _choose_entering(lp: Simplex, place: int, excess: float) -> int:
    """Of the variables whose reduced gain comes to 0 about first, the steepest; -1 for none."""
    columns, touched = lp.columns, 0
    for column in range(columns):
        lp.slope[column] = 0.0
    for row in range(lp.rows):
        entry = lp.inverse[row, place]
        if abs(entry) < _TINY:
            entry = lp.inverse[row, place] = 0.0
        else:
            for index in range(lp.size[row]):
                term = term_of(lp, row, index)
                lp.slope[term.column] += entry * term.factor
            touched += lp.size[row] + lp.rows // 2
        lp.line[row], lp.slope[columns + row] = entry, -entry
    lp.work += (touched + 3 * columns + 8 * lp.rows) // 24
    count, reach = 0, 1e30
    for variable in range(columns + lp.rows):
        slope = lp.slope[variable]
        if abs(slope) > TOLERANCE and lp.place[variable] < 0:
            if slope * excess > 0:
                free, room = lp.value[variable] < lp.high[variable], -lp.reduced[variable]
            else:
                free, room = lp.value[variable] > lp.low[variable], lp.reduced[variable]
            if free:
                lp.eligible[count] = variable
                count += 1
                reach = min(reach, (max(room, 0.0) + 1e-8) / abs(slope))
    entering, steepest = -1, 0.0
    for index in range(count):
        variable = lp.eligible[index]
        slope = lp.slope[variable]
        room = -lp.reduced[variable] if slope * excess > 0 else lp.reduced[variable]
        if abs(slope) > steepest and room <= reach * abs(slope):
            entering, steepest = variable, abs(slope)
    return entering


@rule
def _pivot(lp: Simplex, place: int, entering: int, excess: float) -> bool:
    rows, slope = lp.rows, lp.slope[entering]
    for other in range(rows):
        lp.change[other] = lp.overlap[other] = 0.0
    if entering < lp.columns:
        for row in range(rows):
            _add_to_change(lp, row, lp.by_column[entering].factor[row])
    else:
        _add_to_change(lp, entering - lp.columns, -1.0)
    if abs(lp.change[place] - slope) > TOLERANCE * abs(slope):
        return False
    price = lp.reduced[entering] / slope
    for variable in range(lp.columns + rows):
        lp.reduced[variable] -= price * lp.slope[variable]
    lp.objective += price * excess
    length = 0.0
    for row in range(rows):
        entry = lp.line[row]
        if entry:
            length += entry * entry
            scaled = entry / slope
            for other in range(rows):
                old = lp.inverse[row, other]
                lp.overlap[other] += entry * old
                lp.inverse[row, other] = old - scaled * lp.change[other]
            lp.inverse[row, place] = scaled
    leaving = lp.basic[place]
    bound = lp.high[leaving] if excess > 0 else lp.low[leaving]
    for other in range(rows):
        ratio = lp.change[other] / slope
        lp.value[lp.basic[other]] -= ratio * excess
        weight = lp.weight[other] + ratio * (ratio * length - 2 * lp.overlap[other])
        lp.weight[other] = max(weight, 1e-4)
    lp.value[leaving] = bound
    lp.value[entering] += excess / slope
    lp.weight[place] = length / (slope * slope)
    lp.basic[place], lp.place[entering], lp.place[leaving] = entering, place, -1
    return True


@rule
def proven_bound(lp: Simplex) -> float:
    """No values within their bounds gain more, however far rounding has led the steps astray.

    Any prices for the rows give such a bound. It leaves each variable's net gain in `slope`.
    """
    columns, sizes = lp.columns, 0.0
    for column in range(columns):
        lp.slope[column] = lp.gain[column]
        sizes += abs(lp.gain[column])
    for row in range(lp.rows):
        price = lp.slope[columns + row] = lp.reduced[columns + row] + lp.along * lp.line[row]
        for index in range(lp.size[row] if price else 0):
            term = term_of(lp, row, index)
            part = price * term.factor
            lp.slope[term.column] -= part
            sizes += abs(part)
    bound = 0.0
    for variable in range(columns + lp.rows):
        part = max(lp.slope[variable] * lp.low[variable], lp.slope[variable] * lp.high[variable])
        bound += part
        sizes += abs(part)
    lp.work += columns // 2
    return bound + sizes * _ROUNDING
