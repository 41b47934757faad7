"""What the driver and a title's kernel say to each other.

A kernel plays the moves that are queued, then those of the seats' plans and bots, until it has
one of the reasons below to stop.
"""

from routes.jit.bits import contains
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.learning.network import MAX_SEATS

# What a kernel is told: to play a new game, to play on, or to queue the acting bot's own move.
START, RESUME, CHOOSE = range(3)
# Why it stops. A game is also finished at its horizon.
FINISHED, PAUSED, ASKING, ILLEGAL = range(4)
FIRST_NETWORK = 16  # a built-in bot's number is below this; a learned one adds its network's
NEVER = 1 << 60


class Seats(Record):
    bots: Ints = ints(MAX_SEATS)
    asks: Ints = ints(MAX_SEATS)  # the set of steps at which Python decides in the bot's place
    planned: int  # the set of seats that follow a plan


class Control(Record):
    seed: int
    stream: int
    seats: Seats
    last_round: int  # the horizon
    played: int  # moves
    pause_at: int
    queued: int
    taken: int
    queue: Ints = ints(512)  # moves, each as the title's one or more numbers


@rule
def put(control: Control, number: int) -> None:
    if control.taken == control.queued:
        control.taken = control.queued = 0
    control.queue[control.queued] = number
    control.queued += 1


@rule
def has_queued(control: Control) -> bool:
    return control.taken < control.queued


@rule
def take(control: Control) -> int:
    control.taken += 1
    return control.queue[control.taken - 1]


@rule
def follows_plan(control: Control, seat: int) -> bool:
    return contains(control.seats.planned, seat)


@rule
def is_asked(control: Control, seat: int, step: int) -> bool:
    return contains(control.seats.asks[seat], step)
