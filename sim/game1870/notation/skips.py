"""In words, the turns and steps that play goes past because they leave no choice."""

from collections.abc import Iterator, Sequence

from sim.game1870 import state as states
from sim.game1870.board import Board
from sim.game1870.components import CORPORATIONS
from sim.game1870.memory import MEMORY
from sim.game1870.rules.rounds import advance, move_on
from sim.game1870.state import OPERATING_ROUND, STEPS, STOCK_ROUND, State

_SKIPPED_STEPS = {
    states.TRACK_STEP: "{} may lay no more track.",
    states.STATION_STEP: "{} skips its station step, since it can place none.",
    states.RUN_STEP: "{} skips its run, since it has no train or no route.",
    states.DIVIDEND_STEP: "{} skips its dividend: it earned nothing, which counts as withholding.",
    states.TRAINS_STEP: "{} skips the rest of its trains step, since it can buy none.",
    states.PRIVATES_STEP: "{} skips its privates step, since it can buy or use none.",
}


def passed_step(state: State) -> str:
    """For a step that is left by typing the action of a later one."""
    name = CORPORATIONS[states.operating(state)]
    return f"{name} passed its {STEPS[state.turn.step]} step to get there."


def advance_with_skips(board: Board, state: State, players: Sequence[str]) -> list[str]:
    """Do as `advance` does, and give a sentence for each skip."""
    skips: list[str] = []
    moved = True
    while moved:
        before = state.copy()
        moved = move_on(board, state, MEMORY.scratch)
        skips += _unprotected(before, state, players)
        if moved and (skip := _skipped(before, players)):
            skips.append(skip)
    advance(board, state, MEMORY.scratch)  # which may end a stalled game
    return skips


def _unprotected(before: State, after: State, players: Sequence[str]) -> Iterator[str]:
    for sale in before.sales[: before.sales_count - after.sales_count]:
        block = f"the {sale.shares}0% of {CORPORATIONS[sale.corporation]} that was sold"
        yield f"{players[sale.president]} is skipped, being unable to protect {block}."


def _skipped(state: State, players: Sequence[str]) -> str | None:
    """For a state that play has moved on from."""
    step = state.turn.step
    if state.round == STOCK_ROUND and step == states.SHARES_STEP:
        name, cash = players[state.seat], state.players[state.seat].cash
        if state.turn.actions_taken:
            return f"{name} can do no more, so the turn ends without a pass."
        return f"{name} is skipped, having ${cash:,} and nothing to buy or sell."
    if state.round != OPERATING_ROUND or step not in _SKIPPED_STEPS:
        return None
    corporation = states.operating(state)
    no_privates = all(owner == states.CLOSED for owner in state.private_owner.tolist())
    if state.corporations[corporation].closed or (step == states.PRIVATES_STEP and no_privates):
        return None
    return _SKIPPED_STEPS[step].format(CORPORATIONS[corporation])
