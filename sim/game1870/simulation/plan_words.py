"""A line of opening play in words: what it does, why it never can, and why it failed in a game."""

from collections import Counter
from collections.abc import Iterator

from routes.jit.bits import contains
from sim.experiments.plan_files import Steps, cases_in_words, cases_of, optional_items
from sim.experiments.plans_from_here import HELD
from sim.game1870.board import Board
from sim.game1870.bots.plan_following import PlanLine
from sim.game1870.components import CORPORATIONS, HEXES, NONE, PRESIDENTS_SHARES, PRIVATES, TRAINS
from sim.game1870.rules.auction import cheapest, founding_private
from sim.game1870.rules.powers import is_river_corporation
from sim.game1870.rules.reasons import SENTENCES
from sim.game1870.simulation.plans import MOST, bid_limits
from sim.game1870.simulation.tally import Tally
from sim.game1870.state import State

# Before a corporation's first tile, rivals could at most have built about this far for it.
_FARTHEST_HELP = 4


def line_in_words(steps: Steps) -> list[str]:
    parts = [f"bid up to ${limit} for the {name}" for name, limit in bid_limits(steps).items()]
    if "bids" in steps:
        parts.append("bid on no other private" if parts else "bid on no private")
    return parts + cases_in_words(steps, _case_in_words)


def _case_in_words(case: Steps) -> Iterator[str]:
    if "corporation" in case:
        yield f"{case['corporation']} at ${case['par']}"
    for name, count in Counter[str](case.get("shares", ())).items():
        yield f"buy {count} {'more ' * (name == case.get('corporation'))}{name}"
    if "keep_cash" in case:
        yield "keep the cash"
    for name, price in case.get("sell", {}).items():
        yield f"sell it the {name} for {'the most allowed' if price == MOST else f'${price}'}"
    if tiles := case.get("tiles"):
        yield "lay " + " ".join(f"{place}={tile}/{turn}" for place, tile, turn in tiles)
    if trains := case.get("trains"):
        yield f"buy the train{'s' * (len(trains) > 1)} {' '.join(trains)}"


def obstacle(board: Board, steps: Steps) -> str | None:
    """Why no game can follow this line. Only what is plain: play finds the rest."""
    limits, needed = bid_limits(steps), _needed(steps)
    for name in needed:
        face = board.privates[private := PRIVATES.index(name)].price
        if limits[name] < face and private != cheapest(board, State(), False):
            return f"its limit of ${limits[name]} for the {name} is below the price of ${face}"
    causes = [_case_obstacle(board, steps, case) for case in cases_of(steps)]
    return causes[0] if all(causes) else None


def _needed(steps: Steps) -> list[str]:
    """The privates without which the line has failed."""
    spared = optional_items(steps) | set(steps.get("must_win", ()) if "cases" in steps else ())
    return [name for name in bid_limits(steps) if name not in spared]


def _case_obstacle(board: Board, steps: Steps, case: Steps) -> str | None:
    limits = bid_limits(steps)
    for name in [*case.get("if_won", ()), *case.get("sell", ())]:
        if "bids" in steps and name not in (*limits, *steps.get(HELD, ())):
            return f"it needs the {name}, but does not bid for it"
    for name, price in case.get("sell", {}).items():
        data = board.privates[PRIVATES.index(name)]
        if data.presidency:
            return f"the {name} closes when its par is set, so it cannot be sold"
        if price != MOST and not data.resale_low <= price <= data.resale_high:
            return f"a corporation pays ${data.resale_low} to ${data.resale_high} for the {name}"
    if "corporation" not in case:
        return None
    corporation = CORPORATIONS.index(case["corporation"])
    if founding_private(board, corporation) == NONE:
        bought = {*_needed(steps), *case.get("if_won", ())}
        others = [board.privates[PRIVATES.index(name)] for name in bought]
        least = sum(data.price for data in others) + PRESIDENTS_SHARES * case["par"]
        if least > board.starting_cash:
            return f"it costs at least ${least}, and a player has ${board.starting_cash}"
    for train, count in Counter[str](case.get("trains", ())).items():
        if count > (copies := board.trains[TRAINS.index(train)].count):
            return f"it buys {count} of the {train}-trains, and there are {copies}"
    return _far_tile(board, corporation, case)


def _far_tile(board: Board, corporation: int, case: Steps) -> str | None:
    built = {board.charters[corporation].home}
    for name, _, _ in case.get("tiles", ()):
        place, near = HEXES.index(name), set(built)
        for _ in range(_FARTHEST_HELP):
            near |= {other for each in near for other in board.hexes[each].neighbor.tolist()}
            near.discard(NONE)
        if place not in near and not (
            is_river_corporation(corporation) and board.hexes[place].mississippi
        ):
            return f"{name} is too far from the home of the {case['corporation']} to build there"
        built.add(place)
    return None


def failure(steps: Steps, line: PlanLine, tally: Tally, seat: int) -> str | None:
    """The first thing that went otherwise in the game just played, if anything did."""
    for name in _needed(steps):
        if tally.winner[PRIVATES.index(name)] != seat + 1:
            return f"a rival won the {name}"
    if line.case == NONE:
        return "none of its cases came true"
    case = cases_of(steps)[line.case]
    if "corporation" in case and not line.started:
        name = case["corporation"]
        if tally.started_in[corporation := CORPORATIONS.index(name)] == 1:
            if tally.founder[corporation] != seat + 1:
                return f"a rival started the {name}"
        return f"it could not start the {name} at ${case['par']}"
    for index, name in enumerate(case.get("shares", ())):
        if not contains(line.shares_bought, index):
            return f"it could not buy all its shares of the {name}"
    if line.tiles_laid < len(tiles := case.get("tiles", ())):
        cause = SENTENCES[line.reason] or "the corporation did not operate for it"
        return f"it could not lay its tile on {tiles[line.tiles_laid][0]}: {cause}"
    if line.trains_bought < len(trains := case.get("trains", ())):
        return f"it could not buy its {trains[line.trains_bought]}-train"
    for name in case.get("sell", ()):
        if not contains(line.sold, PRIVATES.index(name)):
            return f"it could not sell the {name}"
    return None
