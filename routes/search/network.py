"""A track graph as flat arrays: the form in which the search takes it."""

from routes.jit.records import Ints, Record, ints

MAX_STOPS = 512
MAX_STRETCHES = 4096
MAX_HEXSIDES = 4096
MAX_CROSSINGS = 32 * MAX_STRETCHES
MAX_TRAINS = 32


class Network(Record):
    """Stops, the stretches of track between two different stops, and the trains to run.

    Whoever fills it keeps within the capacities above; the search checks nothing.
    """

    stops: int
    stretches: int
    trains: int
    connection: int  # whether one route must have `home` and `destination` as its ends
    home: int
    destination: int
    length: Ints = ints(MAX_TRAINS)  # in stops, longest train first
    value: Ints = ints(MAX_STOPS)
    end_bonus: Ints = ints(MAX_STOPS)
    station: Ints = ints(MAX_STOPS)
    passable: Ints = ints(MAX_STOPS)
    ends: Ints = ints(MAX_STRETCHES, 2)
    taken: Ints = ints(MAX_STRETCHES)  # whether a fixed route uses one of its hexsides
    first_crossing: Ints = ints(MAX_STRETCHES + 1)
    hexside: Ints = ints(MAX_CROSSINGS)  # those of each stretch, from its `first_crossing`


class Best(Record):
    """What is known so far of the best run."""

    revenue: int  # -1 while a required connection is not found
    bound: int  # no run pays more
    work: int  # spent so far, in units of some 10 ns
    solo: Ints = ints(MAX_TRAINS)  # no route of that train pays more
    size: int  # how many stretches the run has
    stretch: Ints = ints(MAX_STRETCHES)
    train: Ints = ints(MAX_STRETCHES)  # the one that runs on each of them
