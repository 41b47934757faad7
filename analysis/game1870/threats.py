"""The exact threats of an 1870 game, in sentences."""

from collections.abc import Sequence

from sim.game1870.components import CORPORATIONS, TRAINS
from sim.game1870.game import Game1870
from sim.game1870.memory import MEMORY
from sim.game1870.state import GAME_OVER, State
from sim.game1870.threats import (
    ForcedPurchase,
    forced_purchases,
    handovers,
    needed_in_all,
    rustings,
)


def threat_sentences(game: Game1870) -> dict[str, list[str]]:
    """Under their headings."""
    board, state, players = game.board, game.state, game.players
    if state.round == GAME_OVER:
        return {}
    when = "from SR 2 on" if game.round in ("auction", "SR 1") else "in a stock round"
    found = {
        f"Presidencies that can be handed over {when}": [
            f"{players[president]} can hand {CORPORATIONS[corporation]} to {players[successor]} "
            f"by selling {shares}0%."
            for corporation, president, successor, shares in handovers(board, state)
        ],
        "Without a train now": _all_needs(
            game, state, list(forced_purchases(board, state, MEMORY.scratch))
        ),
    }
    for train, count, lost, forced, after in rustings(board, state, MEMORY.scratch):
        when = f"after {count} more train{'s' * (count > 1)}" if count else "on sale now"
        rusted = "; ".join(
            f"{CORPORATIONS[owner]}'s {', '.join(TRAINS[kind] for kind in kinds)}"
            for owner, kinds in lost.items()
        )
        needs = _all_needs(game, after, forced)
        found[f"The first {TRAINS[train]}-train, {when}"] = [f"It rusts {rusted}.", *needs]
    return {heading: sentences for heading, sentences in found.items() if sentences}


def _all_needs(game: Game1870, state: State, forced: Sequence[ForcedPurchase]) -> list[str]:
    """A president's cash can be spent only once."""
    sentences = []
    for seat in dict.fromkeys(each.president for each in forced):
        own = [each for each in forced if each.president == seat]
        needed, cash = needed_in_all(game.board, state, own), state.players[seat].cash
        is_shared = len(own) > 1 and needed > 0
        sentences += [_needs(each, game.players, is_shared) for each in own]
        if is_shared:
            end = f", and is ${needed - cash:,} short." if needed > cash else ", and has the cash."
            trains = "both trains" if len(own) == 2 else f"all {len(own)} trains"
            sentences.append(f"For {trains}, {game.players[seat]} must find ${needed:,}{end}")
    return sentences


def _needs(forced: ForcedPurchase, players: Sequence[str], is_shared: bool) -> str:
    start = f"{CORPORATIONS[forced.corporation]} needs a train at ${forced.price:,}"
    if not forced.from_president:
        return f"{start}, and can pay for it."
    start += f": {players[forced.president]} must find ${forced.from_president:,}"
    if not forced.shortfall:
        return f"{start}." if is_shared else f"{start}, and has the cash."
    end = "would go bankrupt" if forced.is_bankrupt else "must sell shares"
    return f"{start}, is ${forced.shortfall:,} short, and {end}."
