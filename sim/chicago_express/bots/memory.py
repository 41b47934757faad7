"""The bots' working memory during one game, and their random numbers."""

from routes.jit.compiling import rule
from routes.jit.records import Floats, Ints, Record, floats, ints, records
from sim.chicago_express.components import COMPANY_COUNT, HEX_COUNT, MAX_PLAYERS, NONE
from sim.chicago_express.state import State, round_number
from sim.randomness import uniform

MAX_OPTIONS = HEX_COUNT + 32
# What a random number is for. Each has room for 256 subjects, and the last for any number.
BID_NOISE, NOISE, PLAYOUTS, RANDOM_CHOICE = range(4)


class Outlook(Record):
    """One player's view of the rest of the game."""

    rounds: float  # dividends to come
    lead: float  # over the best rival, in the final cash expected
    payout: Floats = floats(COMPANY_COUNT)  # all that the company will pay
    holders: Floats = floats(COMPANY_COUNT)  # the shares among which it will be divided
    edge: Floats = floats(COMPANY_COUNT)  # one's own shares less the rivals', by their threat
    threat: Floats = floats(MAX_PLAYERS)


class Intention(Record):
    """The expansion last planned for a company, and what it was planned from."""

    move: int
    cost: int
    position: int
    progress: float


class BotMemory(Record):
    key: int
    outlook: Outlook
    plans: list[Intention] = records(Intention, COMPANY_COUNT)
    limit: Ints = ints(MAX_PLAYERS)  # each seat's, in the running auction
    limit_moment: Ints = ints(MAX_PLAYERS)
    count: int  # the moves being weighed
    moves: Ints = ints(MAX_OPTIONS)
    values: Floats = floats(MAX_OPTIONS)


@rule
def clear_memory(memory: BotMemory, key: int) -> None:
    memory.key = key
    for seat in range(MAX_PLAYERS):
        memory.limit_moment[seat] = NONE
    for company in range(COMPANY_COUNT):
        memory.plans[company].position = NONE


@rule
def moment(state: State) -> int:
    """A number that no other turn or auction of the game shares."""
    turn = round_number(state) * 64 + state.dials[0] + state.dials[1] + state.dials[2]
    return turn * 8 + state.auction.company + 1


@rule
def chance(memory: BotMemory, state: State, purpose: int, subject: int) -> float:
    return uniform(memory.key, purpose * 256 + subject, moment(state))


@rule
def add_option(memory: BotMemory, move: int, value: float) -> None:
    memory.moves[memory.count], memory.values[memory.count] = move, value
    memory.count += 1


@rule
def best_option(memory: BotMemory) -> int:
    """The index of the first option of the highest value."""
    best = 0
    for index in range(1, memory.count):
        if memory.values[index] > memory.values[best]:
            best = index
    return best
