"""A seat that follows a line of opening play, as far as it can."""

from routes.jit.bits import including
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.components import MAX_PLAN_CASES, MAX_PLAN_MOVES, NONE, OPENING_SHARES
from sim.chicago_express.moves import company_of, kind_of


class PlanCase(Record):
    """A line's first moves, if the opening auctions went a certain way."""

    if_won: int  # sets of companies; NONE where there is no such case
    if_lost: int
    moves: Ints = ints(MAX_PLAN_MOVES + 1)


class PlanLine(Record):
    """One seat's line. NONE stands for whatever it leaves to the bot."""

    limits: Ints = ints(OPENING_SHARES)
    cases: list[PlanCase] = records(PlanCase, MAX_PLAN_CASES)
    # Its progress.
    case: int  # NONE until its first turn, and where none fits
    step: int
    missed: int  # the first step that could not be played, or NONE


@rule
def next_wish(line: PlanLine, owners: Ints, seat: int) -> int:
    """The next move of the first case that came true, or NONE. `owners` won the opening shares."""
    won = 0
    for company in range(OPENING_SHARES):
        if owners[company] == seat:
            won = including(won, company)
    for index in range(MAX_PLAN_CASES):
        case = line.cases[index]
        if case.if_won != NONE and not (case.if_won & ~won or case.if_lost & won):
            line.case = index
            return case.moves[line.step]
    return NONE


@rule
def fulfils(move: int, wish: int) -> bool:
    """A wish may leave out the hexes, and the company too."""
    is_company = company_of(wish) == NONE or company_of(wish) == company_of(move)
    return kind_of(move) == kind_of(wish) and is_company


@rule
def pass_step(line: PlanLine, move: int) -> None:
    """`move` fulfils its wish, or is NONE."""
    if move == NONE and line.missed == NONE:
        line.missed = line.step
    line.step += 1
