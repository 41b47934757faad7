"""The network that judges a state: each seat's final worth, and its chance to win.

It has the shape of a share-holding game. One small network reads each railway and says what it is
to hold it; a seat adds up its holdings; a second network reads each seat beside the others. So one
model serves any number of players, and only a railway that has changed is read again.
"""

from routes.jit.compiling import rule
from routes.jit.records import Floats, Record, floats, singles
from sim.learning.layers import exponential, layer

MAX_RAILWAYS, MAX_SEATS = 10, 8
ERA_INPUTS, MOMENT_INPUTS, RAILWAY_INPUTS, SEAT_INPUTS = 32, 16, 88, 40
STAKES = 3  # the ways to hold a railway, such as shares and the presidency
WIDE, NARROW, SUMMARY = 64, 32, 16

# A railway has a summary for each stake, and one more for the table as a whole.
SUMMARIES = STAKES + 1
TABLE_PART = 0.25  # of each railway's last summary, so that their sum stays small
WORTH, LUCK, CERTAINTY = range(3)  # a seat's outputs
LUCK_PART = 0.25


class NetworkView(Record):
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
    middle: Floats = singles(WIDE, NARROW)
    middle_bias: Floats = singles(1, NARROW)
    summary: Floats = singles(NARROW, SUMMARIES * SUMMARY)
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


class Temperament(Record):
    """How a bot turns the network's judgement into a move."""

    win_weight: float  # of the chance to win, beside...
    worth_weight: float  # ...the lead in worth, which still guides a game that is all but decided
    tolerance: float  # moves that score within this of each other are chosen between by chance
    trust: float  # in the rules of thumb that propose a move


class ValueNetwork(Record):
    """Read-only during play."""

    weights: LayerWeights
    temperament: Temperament
    identity: int  # differs between networks, and is never 0
    railways: int
    railway_inputs: int  # those that the title uses, rounded up to 4
    seat_inputs: int


class Values(Record):
    worth: Floats = floats(MAX_SEATS)  # at the end
    win: Floats = floats(MAX_SEATS)


class Activations(Record):
    """Working memory, ready when all zero. What it remembers never changes a result."""

    seen: NetworkView  # the era and the railways from which `summaries` came
    era: Floats = singles(1, WIDE)
    wide: Floats = singles(1, WIDE)
    middle: Floats = singles(1, NARROW)
    summaries: Floats = singles(MAX_RAILWAYS, SUMMARIES * SUMMARY)
    table_era: Floats = singles(1, NARROW)
    table: Floats = singles(1, NARROW)
    nothing: Floats = singles(1, NARROW)
    nothing_held: Floats = singles(1, SUMMARY)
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
def _read_railways(network: ValueNetwork, view: NetworkView, work: Activations) -> None:
    weights, seen = network.weights, work.seen
    new_era = work.identity != network.identity
    for index in range(ERA_INPUTS):
        new_era |= seen.era[0, index] != view.era[0, index]
    if new_era:
        work.identity = network.identity
        for index in range(ERA_INPUTS):
            seen.era[0, index] = view.era[0, index]
        layer(work.era, 0, weights.era_bias, 0, view.era, 0, ERA_INPUTS, weights.era, 0)
        layer(
            work.table_era, 0, weights.table_bias, 0, view.era, 0, ERA_INPUTS, weights.table_era, 0
        )
    count = network.railway_inputs
    for railway in range(network.railways):
        changed = new_era
        for index in range(RAILWAY_INPUTS):
            changed |= seen.railways[railway, index] != view.railways[railway, index]
        if changed:
            for index in range(RAILWAY_INPUTS):
                seen.railways[railway, index] = view.railways[railway, index]
            layer(work.wide, 0, work.era, 0, view.railways, railway, count, weights.railway, 1)
            layer(work.middle, 0, weights.middle_bias, 0, work.wide, 0, WIDE, weights.middle, 1)
            bias = weights.summary_bias
            layer(work.summaries, railway, bias, 0, work.middle, 0, NARROW, weights.summary, 0)
            work.table_stakes[0, railway * SUMMARIES + STAKES] = TABLE_PART


@rule
def _read_seats(network: ValueNetwork, view: NetworkView, players: int, work: Activations) -> None:
    weights, table, seats, held = network.weights, work.table, work.seats, work.holdings
    stakes = network.railways * SUMMARIES
    layer(held, 0, work.nothing_held, 0, work.table_stakes, 0, stakes, work.summaries, 0)
    layer(table, 0, work.table_era, 0, view.moment, 0, MOMENT_INPUTS, weights.table_moment, 0)
    layer(table, 0, table, 0, held, 0, SUMMARY, weights.table_railways, 0)
    for seat in range(MAX_SEATS):
        work.seat_parts[0, seat] = 1.0 / players if seat < players else 0.0
    for seat in range(players):
        layer(held, seat, work.nothing_held, 0, view.stakes, seat, stakes, work.summaries, 0)
        layer(seats, seat, table, 0, view.seats, seat, network.seat_inputs, weights.seat, 0)
        layer(seats, seat, seats, seat, held, seat, SUMMARY, weights.holdings, 1)
    layer(work.average, 0, work.nothing, 0, work.seat_parts, 0, MAX_SEATS, seats, 0)
    layer(work.field, 0, weights.field_bias, 0, work.average, 0, NARROW, weights.field, 0)
    for seat in range(players):
        layer(work.standings, seat, work.field, 0, seats, seat, NARROW, weights.standing, 1)
        bias = weights.output_bias
        layer(work.outputs, seat, bias, 0, work.standings, seat, NARROW, weights.output, 0)


@rule
def appraise(
    network: ValueNetwork, view: NetworkView, players: int, work: Activations, values: Values
) -> None:
    """fitting.py has the same function in a form that can be differentiated."""
    _read_railways(network, view, work)
    _read_seats(network, view, players, work)
    certainty = 0.0
    for seat in range(players):
        # A 64-bit start keeps compiled code from adding in 32 bits, which Python never does.
        worth = 0.0 + view.seats[seat, 0]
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
