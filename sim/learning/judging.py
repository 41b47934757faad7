"""Choosing between candidate moves by the states that they lead to, and noting it for training.

A title calls `begin_choice`; then, for each candidate, it fills `judge.inputs`, calls `judge_view`,
and keeps the candidate if `prefers` says so.
"""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Floats, Record, floats, records
from sim.learning.network import (
    LUCK,
    LUCK_PART,
    MAX_SEATS,
    Activations,
    NetworkView,
    ValueNetwork,
    Values,
    appraise,
)
from sim.randomness import uniform

MAX_NETWORKS = MAX_SEATS  # different ones, in one simulator
MAX_STEPS = 4096  # states noted in one game; a longer game teaches nothing

# Purposes of random numbers, clear of the titles' own.
_DARING, _TOLERANCE, _MOOD = range(1 << 20, (1 << 20) + 3)
_WORST = -1e30


class ValueNetworks(Record):
    """Those that play in one simulator."""

    each: list[ValueNetwork] = records(ValueNetwork, MAX_NETWORKS)


class NotedStep(Record):
    inputs: NetworkView
    values: Values
    regret: Values  # what was given up on the way here, against the moves that scored best


class Verdict(Record):
    """The network's word on a game that was stopped. All zero for one that ended."""

    values: Values
    standing: Floats = floats(MAX_SEATS)  # the worth, with whatever else tells who will win
    spread: float  # the lead in standing that makes a win e times as likely


class Judge(Record):
    """The working memory of the learned bots in one game."""

    inputs: NetworkView
    work: Activations
    values: Values  # of the state judged last
    key: int
    draws: int
    players: int
    seat: int  # who is choosing
    tolerance: float  # of this choice
    best_score: float
    best: Values
    taken_score: float
    taken: Values
    # For training.
    daring: float  # the part of the choices that try something other than the best
    noting: int
    learner: int  # the network that judges the states noted, and a game that is stopped
    # 1 for each sparring bot. Untold, the network would blame their favourite moves for the rest
    # of their play, and shun those moves. Outside training it cannot know, and a title may guess.
    handicaps: Floats = floats(MAX_SEATS)
    is_told: int  # the true handicaps
    learner_seat: int  # from which states are noted, where a title guesses the rivals' handicaps
    taken_inputs: NetworkView
    regret: Values
    step_count: int
    steps: list[NotedStep] = records(NotedStep, MAX_STEPS)


@rule
def begin_game(judge: Judge, key: int, players: int) -> None:
    judge.key, judge.players = key, players
    judge.draws = judge.step_count = 0
    _clear(judge.regret)


@rule
def _clear(values: Values) -> None:
    for seat in range(MAX_SEATS):
        values.worth[seat] = values.win[seat] = 0.0


@rule
def _draw(judge: Judge, purpose: int) -> float:
    judge.draws += 1
    return uniform(judge.key, purpose, judge.draws)


@rule
def begin_choice(judge: Judge, network: ValueNetwork, seat: int) -> None:
    judge.seat, judge.tolerance = seat, network.temperament.tolerance
    judge.best_score = judge.taken_score = _WORST
    if judge.daring > 0.0 and _draw(judge, _DARING) < judge.daring:
        # Mostly a near miss, and now and then anything at all.
        judge.tolerance = 0.05 / (_draw(judge, _DARING) + 0.02)


@rule
def judge_view(judge: Judge, network: ValueNetwork) -> None:
    appraise(network, judge.inputs, judge.players, judge.work, judge.values)


@rule
def add_to_verdict(judge: Judge, verdict: Verdict, part: float) -> None:
    """Count the state judged last for this part of the verdict."""
    spread = 1.0 / judge.work.sharpness
    verdict.spread += part * spread
    for seat in range(judge.players):
        worth, luck = judge.values.worth[seat], LUCK_PART * judge.work.outputs[seat, LUCK]
        verdict.values.worth[seat] += part * worth
        verdict.values.win[seat] += part * judge.values.win[seat]
        verdict.standing[seat] += part * (worth + spread * luck)


@rule
def score(judge: Judge, network: ValueNetwork) -> float:
    """How the choosing seat likes the state judged last, roughly in units of worth."""
    return score_for(judge, network, judge.values, judge.seat)


@rule
def score_for(judge: Judge, network: ValueNetwork, values: Values, seat: int) -> float:
    temperament, total = network.temperament, 0.0
    for other in range(judge.players):
        total += values.worth[other]
    lead = values.worth[seat] - total / judge.players
    return temperament.win_weight * values.win[seat] + temperament.worth_weight * lead


@rule
def prefers(judge: Judge, network: ValueNetwork, advice: float) -> bool:
    """Whether the state judged last beats the others of this choice. `advice` is what a rule of
    thumb sees in its move."""
    liking = score(judge, network) + network.temperament.trust * advice
    if liking > judge.best_score:
        judge.best_score = liking
        copy_into(judge.best, judge.values)
    liking += judge.tolerance * _draw(judge, _TOLERANCE)
    if liking <= judge.taken_score:
        return False
    judge.taken_score = liking
    copy_into(judge.taken, judge.values)
    if judge.noting:
        copy_into(judge.taken_inputs, judge.inputs)
    return True


@rule
def end_choice(judge: Judge) -> None:
    """A move made to explore says nothing against the state that it was made in."""
    for seat in range(judge.players if judge.noting and has_weighed(judge) else 0):
        judge.regret.worth[seat] += judge.best.worth[seat] - judge.taken.worth[seat]
        judge.regret.win[seat] += judge.best.win[seat] - judge.taken.win[seat]


@rule
def keenness(judge: Judge, network: ValueNetwork, auction: int) -> float:
    """What the choosing seat adds to its score for winning, the same throughout one auction."""
    about = 2 * (auction * MAX_SEATS + judge.seat)
    spread = network.temperament.tolerance
    if uniform(judge.key, _MOOD, about) < 2 * judge.daring:
        spread = 0.3
    return spread * (2 * uniform(judge.key, _MOOD, about + 1) - 1)


@rule
def note_step(judge: Judge, network: ValueNetwork) -> None:
    """Keep `judge.inputs`, a state that the game has really come to, for training."""
    judge_view(judge, network)
    if judge.step_count < MAX_STEPS:
        step = judge.steps[judge.step_count]
        copy_into(step.inputs, judge.inputs)
        copy_into(step.values, judge.values)
        copy_into(step.regret, judge.regret)
    judge.step_count += 1
    _clear(judge.regret)


@rule
def forget_step(judge: Judge) -> None:
    """The state noted last supposed that a turn was over, and it has gone on."""
    judge.step_count -= 1
    for seat in range(judge.players if judge.step_count < MAX_STEPS else 0):
        judge.regret.worth[seat] += judge.steps[judge.step_count].regret.worth[seat]
        judge.regret.win[seat] += judge.steps[judge.step_count].regret.win[seat]


@rule
def has_weighed(judge: Judge) -> bool:
    """Whether this choice had any candidate to judge."""
    return judge.best_score > _WORST
