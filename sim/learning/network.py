"""The network that judges a state: each seat's final worth, and its chance to win.

It has the shape of a share-holding game. One small network reads each railway and says what it is
to hold it; a seat adds up its holdings; a second network reads each seat beside the others. So one
model serves any number of players, and only a railway that has changed is read again.
"""

from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints, singles
from sim.learning.layers import exponential, has_changed, layer

MAX_RAILWAYS, MAX_SEATS = 10, 8
ERA_INPUTS, MOMENT_INPUTS, RAILWAY_INPUTS, SEAT_INPUTS = 48, 24, 128, 56  # the most of each
STAKES = 3  # the ways to hold a railway, such as shares and the presidency
WIDE, MIDDLE = 128, 64  # the most units in a railway's two layers; a model has its own widths
NARROW, SUMMARY = 32, 16

# A railway has a summary for each stake, and one more for the table as a whole.
SUMMARIES = STAKES + 1
TABLE_PART = 0.25  # of each railway's last summary, so that their sum stays small
WORTH, LUCK, CERTAINTY = range(3)  # a seat's outputs
LUCK_PART = 0.25


class Features(Record):
    """A state as a title shows it to the network. Money is in the title's own unit."""

    era: Floats = singles(1, ERA_INPUTS)  # what all railways depend on; it should seldom change
    moment: Floats = singles(1, MOMENT_INPUTS)  # the rest of what belongs to nobody
    railways: Floats = singles(MAX_RAILWAYS, RAILWAY_INPUTS)
    seats: Floats = singles(MAX_SEATS, SEAT_INPUTS)  # the first input is the seat's worth now
    stakes: Floats = singles(MAX_SEATS, MAX_RAILWAYS * SUMMARIES)  # at railway * SUMMARIES + stake


class LayerWeights(Record):
    """Each layer's weights, by input and output, and its bias."""

    era: Floats = singles(ERA_INPUTS, WIDE)
    era_bias: Floats = singles(1, WIDE)
    railway: Floats = singles(RAILWAY_INPUTS, WIDE)
    middle: Floats = singles(WIDE, MIDDLE)
    middle_bias: Floats = singles(1, MIDDLE)
    summary: Floats = singles(MIDDLE, SUMMARIES * SUMMARY)
    summary_bias: Floats = singles(1, SUMMARIES * SUMMARY)
    table_era: Floats = singles(ERA_INPUTS, NARROW)
    table_bias: Floats = singles(1, NARROW)
    table_moment: Floats = singles(MOMENT_INPUTS, NARROW)
    table_railways: Floats = singles(SUMMARY, NARROW)
    seat: Floats = singles(SEAT_INPUTS, NARROW)
    holdings: Floats = singles(SUMMARY, NARROW)
    field: Floats = singles(NARROW, NARROW)
    field_bias: Floats = singles(1, NARROW)
    standing: Floats = singles(NARROW, NARROW)
    output: Floats = singles(NARROW, SUMMARY)
    output_bias: Floats = singles(1, SUMMARY)


class PolicySettings(Record):
    """How a bot turns the network's judgement into a move."""

    win_weight: float  # of the chance to win, beside...
    worth_weight: float  # ...the lead in worth, which still guides a game that is all but decided
    tolerance: float  # moves that score within this of each other are chosen between by chance
    trust: float  # in the rules of thumb that propose a move


class ValueNetwork(Record):
    """Read-only during play."""

    weights: LayerWeights
    policy: PolicySettings
    identity: int  # differs between networks, and is never 0
    railways: int
    railway_inputs: int  # those that the title uses
    seat_inputs: int
    wide: int
    middle: int
    padding: Ints = ints(6)  # so that the next network starts on a cache line


class Values(Record):
    worth: Floats = floats(MAX_SEATS)  # at the end
    win: Floats = floats(MAX_SEATS)


class Activations(Record):
    """Working memory, ready when all zero. What it remembers never changes a result."""

    seen: Features  # the era and the railways from which `summaries` came
    era: Floats = singles(1, WIDE)
    wide: Floats = singles(1, WIDE)
    middle: Floats = singles(1, MIDDLE)
    summaries: Floats = singles(MAX_RAILWAYS, SUMMARIES * SUMMARY)
    table_era: Floats = singles(1, NARROW)
    table: Floats = singles(1, NARROW)
    nothing: Floats = singles(1, NARROW)
    table_stakes: Floats = singles(1, MAX_RAILWAYS * SUMMARIES)
    seat_parts: Floats = singles(1, MAX_SEATS)
    holdings: Floats = singles(MAX_SEATS, SUMMARY)
    seats: Floats = singles(MAX_SEATS, NARROW)
    average: Floats = singles(1, NARROW)
    field: Floats = singles(1, NARROW)
    standings: Floats = singles(MAX_SEATS, NARROW)
    outputs: Floats = singles(MAX_SEATS, SUMMARY)
    sharpness: float  # how much a lead in worth counts toward the win
    identity: int


@rule
def _read_railways(network: ValueNetwork, features: Features, work: Activations) -> None:
    weights, era, railways = network.weights, features.era, features.railways
    count, wide, middle = network.railway_inputs, network.wide, network.middle
    is_new = has_changed(work.seen.era, era, 0) or work.identity != network.identity
    if is_new:
        work.identity = network.identity
        layer(work.era, 0, weights.era_bias, 0, era, 0, weights.era, ERA_INPUTS, wide, 0)
        bias = weights.table_bias
        layer(work.table_era, 0, bias, 0, era, 0, weights.table_era, ERA_INPUTS, NARROW, 0)
    for at in range(network.railways):
        if has_changed(work.seen.railways, railways, at) or is_new:
            layer(work.wide, 0, work.era, 0, railways, at, weights.railway, count, wide, 1)
            bias = weights.middle_bias
            layer(work.middle, 0, bias, 0, work.wide, 0, weights.middle, wide, middle, 1)
            bias, width = weights.summary_bias, SUMMARIES * SUMMARY
            layer(work.summaries, at, bias, 0, work.middle, 0, weights.summary, middle, width, 0)
            work.table_stakes[0, at * SUMMARIES + STAKES] = TABLE_PART


@rule
def _read_seats(network: ValueNetwork, features: Features, players: int, work: Activations) -> None:
    weights, table, seats, held = network.weights, work.table, work.seats, work.holdings
    stakes, count, nothing = network.railways * SUMMARIES, network.seat_inputs, work.nothing
    layer(held, 0, nothing, 0, work.table_stakes, 0, work.summaries, stakes, SUMMARY, 0)
    moment = features.moment
    layer(table, 0, work.table_era, 0, moment, 0, weights.table_moment, MOMENT_INPUTS, NARROW, 0)
    layer(table, 0, table, 0, held, 0, weights.table_railways, SUMMARY, NARROW, 0)
    for seat in range(players):
        work.seat_parts[0, seat] = 1.0 / players
        layer(held, seat, nothing, 0, features.stakes, seat, work.summaries, stakes, SUMMARY, 0)
        layer(seats, seat, table, 0, features.seats, seat, weights.seat, count, NARROW, 0)
        layer(seats, seat, seats, seat, held, seat, weights.holdings, SUMMARY, NARROW, 1)
    layer(work.average, 0, nothing, 0, work.seat_parts, 0, seats, players, NARROW, 0)
    layer(work.field, 0, weights.field_bias, 0, work.average, 0, weights.field, NARROW, NARROW, 0)
    standings, bias = work.standings, weights.output_bias
    for seat in range(players):
        layer(standings, seat, work.field, 0, seats, seat, weights.standing, NARROW, NARROW, 1)
        layer(work.outputs, seat, bias, 0, standings, seat, weights.output, NARROW, SUMMARY, 0)


@rule
def appraise(
    network: ValueNetwork, features: Features, players: int, work: Activations, values: Values
) -> None:
    """fitting.py has the same function in a form that can be differentiated."""
    _read_railways(network, features, work)
    _read_seats(network, features, players, work)
    certainty = 0.0
    for seat in range(players):
        # A 64-bit start keeps compiled code from adding in 32 bits, which Python never does.
        worth = 0.0 + features.seats[seat, 0]
        values.worth[seat] = worth + work.holdings[seat, 0] + work.outputs[seat, WORTH]
        certainty += work.outputs[seat, CERTAINTY]
    sharpness, top, total = exponential(certainty / players), -1e30, 0.0
    work.sharpness = sharpness
    for seat in range(players):
        values.win[seat] = sharpness * values.worth[seat] + LUCK_PART * work.outputs[seat, LUCK]
        top = max(top, values.win[seat])
    for seat in range(players):
        values.win[seat] = exponential(values.win[seat] - top)
        total += values.win[seat]
    for seat in range(players):
        values.win[seat] /= total


@rule
def share_the_win(values: Values, players: int) -> None:
    """For a game that is over, once its worths are filled in."""
    top, winners = -1e30, 0
    for seat in range(players):
        top = max(top, values.worth[seat])
    for seat in range(players):
        winners += values.worth[seat] == top
    for seat in range(players):
        values.win[seat] = 1.0 / winners if values.worth[seat] == top else 0.0
