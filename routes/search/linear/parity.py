"""Cuts from odd and even: a town with three exits cannot be passed one and a half times.

They are known as zero-half cuts. Add some rows, and such columns' bounds as make every factor even.
If the sum's limit is then odd, whole numbers stay 1 short of it. Gaussian elimination on bits looks
for sums in which the present answer comes closer than that.
"""

from routes.jit.bits import lowest_bit
from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints
from routes.search.linear.simplex import (
    MAX_ROWS,
    MAX_VARIABLES,
    NO_FLOOR,
    TOLERANCE,
    Simplex,
    add_row,
    term_of,
)

_WORDS = (MAX_VARIABLES + MAX_ROWS) // 64 + 2
_MOST_LEEWAY = 0.8
_MOST_CUTS = 20


class Parity(Record):
    """A variable's leeway is its distance from the nearer of its bounds before any split."""

    loose: int  # how many variables have some, and so have a bit; the most leeway comes first
    words: int  # for those; the words after them have a bit for each row in the sum
    sums: int
    variable: Ints = ints(MAX_VARIABLES)  # by bit
    bit: Ints = ints(MAX_VARIABLES)
    leeway: Floats = floats(MAX_VARIABLES)
    at_top: Ints = ints(MAX_VARIABLES)
    odd: Ints = ints(MAX_ROWS)  # by sum
    spent: Ints = ints(MAX_ROWS)
    merit: Floats = floats(MAX_ROWS)
    bits: Ints = ints(MAX_ROWS, _WORDS)


@rule
def add_parity_cuts(lp: Simplex, parity: Parity, usable: int) -> None:
    """Add the deepest that the first `usable` rows give."""
    _measure_leeway(lp, parity)
    width = parity.words + usable // 64 + 1
    _start_sums(lp, parity, width, usable)
    _eliminate(parity, width)
    lp.work += parity.loose * parity.sums // 16
    for one in range(parity.sums):
        parity.merit[one] = _merit(lp, parity, one, width) if parity.odd[one] else 0.0
    for _ in range(_MOST_CUTS):
        chosen = 0
        for one in range(parity.sums):
            if parity.merit[one] > parity.merit[chosen]:
                chosen = one
        if not parity.merit[chosen]:
            return
        parity.merit[chosen] = 0.0
        add_row(lp, NO_FLOOR, _draft_sum(lp, parity, chosen, width))


@rule
def _eliminate(parity: Parity, width: int) -> None:
    for bit in range(parity.loose):
        word, mask, pivot = bit >> 6, 1 << (bit & 63), -1
        for one in range(parity.sums):
            if not parity.spent[one] and parity.bits[one, word] & mask:
                pivot = one
                break
        if pivot < 0:
            continue
        parity.spent[pivot] = 1
        for one in range(parity.sums):
            if one != pivot and parity.bits[one, word] & mask:
                parity.odd[one] ^= parity.odd[pivot]
                for index in range(word, width):
                    parity.bits[one, index] ^= parity.bits[pivot, index]


@rule
def _merit(lp: Simplex, parity: Parity, one: int, width: int) -> float:
    """How deep the sum's cut is, or 0 if it is shallow or so long as to slow each step."""
    leeway = 0.0
    for word in range(parity.words):
        bits = parity.bits[one, word]
        while bits:
            leeway += parity.leeway[parity.variable[64 * word + lowest_bit(bits)]]
            bits &= ~(1 << lowest_bit(bits))
    if leeway >= _MOST_LEEWAY:
        return 0.0
    _draft_sum(lp, parity, one, width)
    length, terms = 1.0, 0
    for column in range(lp.columns):
        length += lp.draft[column] * lp.draft[column]
        terms += lp.draft[column] != 0
        lp.draft[column] = 0.0
    return (1 - leeway) * (1 - leeway) / length if 2 * terms <= lp.columns else 0.0


@rule
def _measure_leeway(lp: Simplex, parity: Parity) -> None:
    parity.loose = 0
    for variable in range(lp.columns + lp.rows):
        below = lp.value[variable] - lp.floor[variable]
        above = lp.ceiling[variable] - lp.value[variable]
        leeway = parity.leeway[variable] = min(below, above)
        parity.at_top[variable], parity.bit[variable] = above <= below, -1
        if leeway > TOLERANCE and (variable < lp.columns or leeway < _MOST_LEEWAY):
            at = parity.loose
            while at and parity.leeway[parity.variable[at - 1]] < leeway:
                parity.variable[at] = parity.variable[at - 1]
                at -= 1
            parity.variable[at] = variable
            parity.loose += 1
    for bit in range(parity.loose):
        parity.bit[parity.variable[bit]] = bit
    parity.words = parity.loose // 64 + 1


@rule
def _nearer_bound(lp: Simplex, parity: Parity, variable: int) -> int:
    return int(lp.ceiling[variable] if parity.at_top[variable] else lp.floor[variable])


@rule
def _start_sums(lp: Simplex, parity: Parity, width: int, usable: int) -> None:
    """One for each row that has little leeway."""
    parity.sums = 0
    for row in range(usable):
        if parity.leeway[lp.columns + row] >= _MOST_LEEWAY:
            continue
        one, odd = parity.sums, 0
        for word in range(width):
            parity.bits[one, word] = 0
        parity.bits[one, parity.words + (row >> 6)] = 1 << (row & 63)
        for index in range(-1, lp.size[row]):
            if index < 0 or int(term_of(lp, row, index).factor) & 1:
                variable = lp.columns + row if index < 0 else term_of(lp, row, index).column
                odd ^= _nearer_bound(lp, parity, variable) & 1
                bit = parity.bit[variable]
                if bit >= 0:
                    parity.bits[one, bit >> 6] |= 1 << (bit & 63)
        parity.odd[one], parity.spent[one] = odd, 0
        parity.sums += 1
        lp.work += lp.size[row] // 8


@rule
def _draft_sum(lp: Simplex, parity: Parity, one: int, width: int) -> int:
    """Draft half of the sum, and give its limit. It holds whichever rows are in it."""
    limit = 0
    for word in range(parity.words, width):
        bits = parity.bits[one, word]
        while bits:
            row = 64 * (word - parity.words) + lowest_bit(bits)
            bits &= ~(1 << lowest_bit(bits))
            sign = 2 * parity.at_top[lp.columns + row] - 1
            limit += sign * _nearer_bound(lp, parity, lp.columns + row)
            for index in range(lp.size[row]):
                term = term_of(lp, row, index)
                lp.draft[term.column] += sign * term.factor
            lp.work += lp.size[row] // 16
    for column in range(lp.columns):
        factor = int(lp.draft[column])
        if factor & 1:
            sign = 2 * parity.at_top[column] - 1
            factor += sign
            limit += sign * _nearer_bound(lp, parity, column)
        lp.draft[column] = factor >> 1
    lp.work += lp.columns // 8
    return limit >> 1
