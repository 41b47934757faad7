"""The bots by name, and the weights that make up their judgement."""

import functools
import json
from importlib import resources
from typing import Any

from routes.jit.records import Record, records

BOTS = ["random", "greedy", "standard", "builder", "investor"]
RANDOM_BOT, GREEDY_BOT, STANDARD_BOT = range(3)  # from the last on, each has a full set of weights


class Weights(Record):
    # How long the game will last.
    auction_pace: float  # the part of the auction dial's steps that sell a share
    house_pace: float  # the part of the develop dial's steps that use a house
    spare_shares: float  # how far sales go to companies that will not sell out
    # What a company will pay.
    pace: float  # hexes built a round
    hex_price: float
    capital: float  # dollars that each unsold share will bring
    growth: float  # income from each hex yet to be built
    ripening: float  # income from development, a round
    chicago: float  # trust that a company which can reach Chicago will
    # Who will get it.
    dilution: float  # the part of the unsold shares that will be sold
    envy: float  # the rivals' dollar against one's own
    focus: float  # how much more the leading rival counts
    # Bidding.
    opening: float  # the limit in the opening auctions, against the share's worth
    bidding: float  # likewise, later
    thrift: float  # the return that cash is expected to earn, a round
    comfort: float  # the cash at which that return halves
    foothold: float  # extra for a first share, which lets one build
    majority: float  # extra for a company that one mostly owns
    first_turn: float  # dollars more for the opening share whose holder moves first
    # Choosing hexes, all against one dollar of income.
    dollar: float
    locomotive: float
    progress: float  # a hex nearer to Chicago
    urgency: float  # more of the same, as Chicago comes near
    # Choosing an action, all against developing.
    offering: float
    building: float
    spoiling: float  # wasting the money and locomotives of a rival's company
    haste: float  # shortening the game when rivals earn more, and the reverse
    finish: float  # closing the last round when ahead, and not when behind
    deny_track: float  # using up the expand dial when rivals need it more
    deny_shares: float  # using up the auction dial when rivals are richer
    auction_bias: float
    expand_bias: float
    # Variety between games.
    noise: float
    bid_noise: float
    route_noise: float


class Roster(Record):
    weights: list[Weights] = records(Weights, len(BOTS))


@functools.cache
def _data() -> dict[str, Any]:
    file = resources.files(__package__).joinpath("weights.json")
    return dict(json.loads(file.read_text(encoding="utf-8")))


def named_weights(bot: str, players: int) -> dict[str, float]:
    """`standard` has a column for each player count, and a style multiplies some of its weights."""
    data = _data()
    if bot == "greedy":
        return dict(data["greedy"])
    column, factors = data["players"].index(players), data["styles"].get(bot, {})
    return {name: row[column] * factors.get(name, 1) for name, row in data["standard"].items()}


@functools.cache
def make_roster(players: int) -> Roster:
    roster = Roster()
    for name, weights in zip(BOTS, roster.weights, strict=True):
        for weight, value in named_weights(name, players).items():
            setattr(weights, weight, value)
    return roster
