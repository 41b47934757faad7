"""A move as one whole number: a kind, a company and up to three values."""

from routes.jit.compiling import rule
from sim.chicago_express.components import MAX_BUILD, NONE

# kind      company  values
# OFFER     yes
# BID                price
# PASS
# SALE      yes      price, buyer (NONE if unsold): a whole auction, as records keep it
# EXPAND    yes      one to three hexes
# DEVELOP            hex
# DECLINE            dial
OFFER, BID, PASS, SALE, EXPAND, DEVELOP, DECLINE = range(7)
MAX_VALUE = 2**18 - 2


@rule
def make_move(kind: int, company: int, first: int, second: int, third: int) -> int:
    return kind | (company + 1) << 3 | (first + 1) << 6 | (second + 1) << 24 | (third + 1) << 42


@rule
def plain_move(kind: int, value: int) -> int:
    return make_move(kind, NONE, value, NONE, NONE)


@rule
def offer_move(company: int) -> int:
    return make_move(OFFER, company, NONE, NONE, NONE)


@rule
def kind_of(move: int) -> int:
    return move & 7


@rule
def company_of(move: int) -> int:
    return (move >> 3 & 7) - 1


@rule
def value_of(move: int, index: int) -> int:
    return (move >> 6 + 18 * index & 0x3FFFF) - 1


@rule
def hex_count(move: int) -> int:
    count = 0
    while count < MAX_BUILD and value_of(move, count) != NONE:
        count += 1
    return count


@rule
def with_hex(move: int, hex_index: int) -> int:
    """An expansion of fewer than three hexes, with one more."""
    return move | (hex_index + 1) << 6 + 18 * hex_count(move)


def hexes_of(move: int) -> list[int]:
    return [value_of(move, index) for index in range(hex_count(move))]
