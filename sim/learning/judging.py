"""Choosing between candidate moves by the states that they lead to.

A title calls `begin_choice`; then, for each candidate, it fills `judge.features`, calls
`judge_features`, and keeps the candidate if `prefers` says so.
"""

import math

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Floats, Record, floats, records
from sim.learning.network import (
    LUCK,
    LUCK_PART,
    MAX_SEATS,
    Activations,
    Features,
    ValueNetwork,
    Values,
    appraise,
    share_the_win,
)
from sim.randomness import uniform

MAX_NETWORKS = MAX_SEATS  # different ones, in one simulator

# Purposes of random numbers, clear of the titles' own.
_EXPLORES, _HOW_FAR, _MOOD, _TOLERANCE = range(1 << 20, (1 << 20) + 4)
_TAKEN, _OTHER = range((1 << 20) - 2, 1 << 20)
_WORST = -1e30
_GUMBEL_PART = 0.25  # of the tolerance, which gives about the spread of a uniform number


class ValueNetworks(Record):
    """Those that play in one simulator."""

    each: list[ValueNetwork] = records(ValueNetwork, MAX_NETWORKS)


class ValueEstimate(Record):
    """The network's word on a game that was stopped. All zero for one that ended."""

    values: Values
    standing: Floats = floats(MAX_SEATS)  # the worth, with whatever else tells who will win
    spread: float  # the lead in standing that makes a win e times as likely


class Candidate(Record):
    """The one that leads a draw so far. Outside training only its score is kept."""

    score: float  # with its luck
    move: int
    advice: float
    is_final: int  # it ends the game, and so has no features
    values: Values
    features: Features


class Judge(Record):
    """The working memory of the learned bots in one game."""

    features: Features
    work: Activations
    values: Values  # of the state judged last...
    is_final: int  # ...which was the end of the game
    key: int
    players: int
    usual_total: float  # of all the players' final worths, if a lead counts as a part of that
    estimator: int  # the network that judges a game that is stopped, or learned from
    exploration_rate: float  # the part of the choices that try something other than the best
    training_tolerance: float  # the least in training, and else 0
    draws: int  # of random numbers in training, where no two choices may share their luck
    # Of the present choice.
    seat: int
    point: int
    tolerance: float
    best_score: float
    best: Values
    taken: Candidate
    other: Candidate  # in training, a second draw with the same chances


@rule
def begin_game(judge: Judge, key: int, players: int) -> None:
    judge.key, judge.players, judge.draws = key, players, 0
    forget_choice(judge)


@rule
def begin_choice(judge: Judge, network: ValueNetwork, seat: int, point: int) -> None:
    """`point` names the place in the game, so that games which are compared share their luck."""
    point = point * MAX_SEATS + seat
    judge.seat, judge.point, judge.tolerance = seat, point, network.policy.tolerance
    judge.best_score = judge.taken.score = judge.other.score = _WORST
    if judge.training_tolerance:
        judge.draws += 1
        point = judge.draws
        judge.tolerance = judge.training_tolerance * 10.0 ** uniform(judge.key, _TOLERANCE, point)
    if uniform(judge.key, _EXPLORES, point) < judge.exploration_rate:
        # Mostly a near miss, and now and then anything at all.
        judge.tolerance = 0.05 / (uniform(judge.key, _HOW_FAR, point) + 0.02)


@rule
def judge_features(judge: Judge, network: ValueNetwork) -> None:
    appraise(network, judge.features, judge.players, judge.work, judge.values)
    judge.is_final = False


@rule
def judge_result(judge: Judge) -> None:
    """For a game that is over, once its worths are in `judge.values`."""
    share_the_win(judge.values, judge.players)
    judge.is_final = True


@rule
def fill_estimate(judge: Judge, estimate: ValueEstimate) -> None:
    """From the state judged last."""
    estimate.spread = 1.0 / judge.work.sharpness
    copy_into(estimate.values, judge.values)
    for seat in range(judge.players):
        luck = LUCK_PART * judge.work.outputs[seat, LUCK]
        estimate.standing[seat] = judge.values.worth[seat] + estimate.spread * luck


@rule
def score(judge: Judge, network: ValueNetwork) -> float:
    """How the choosing seat likes the state judged last, roughly in units of worth."""
    return score_for(judge, network, judge.values, judge.seat)


@rule
def score_for(judge: Judge, network: ValueNetwork, values: Values, seat: int) -> float:
    total = 0.0
    for other in range(judge.players):
        total += values.worth[other]
    lead = values.worth[seat] - total / judge.players
    if judge.usual_total:  # or a loser would end the game early, to lose by fewer dollars
        lead *= judge.usual_total / max(total, 0.1 * judge.usual_total)
    return network.policy.win_weight * values.win[seat] + network.policy.worth_weight * lead


@rule
def prefers(judge: Judge, network: ValueNetwork, move: int, advice: float, urge: float) -> bool:
    """Whether the state judged last beats the others of this choice.

    `move` is a number for the candidate, and `advice` what a rule of thumb sees in it. An `urge`
    makes a training game try it: as with exploring, what that gives up is made good.
    """
    liking = score(judge, network) + network.policy.trust * advice
    if liking > judge.best_score:
        judge.best_score = liking
        copy_into(judge.best, judge.values)
    if judge.training_tolerance:
        judge.draws += 1
        _leads_draw(judge, judge.other, _OTHER, move, advice, liking + urge)
        return _leads_draw(judge, judge.taken, _TAKEN, move, advice, liking + urge)
    liking += judge.tolerance * uniform(judge.key, _TOLERANCE + move % 1_000_003, judge.point)
    if liking <= judge.taken.score:
        return False
    judge.taken.score = liking
    return True


@rule
def _leads_draw(
    judge: Judge, leader: Candidate, purpose: int, move: int, advice: float, liking: float
) -> bool:
    """With Gumbel noise, so that a candidate's chance falls off exponentially with its score."""
    luck = -math.log(-math.log(1e-12 + uniform(judge.key, purpose, judge.draws)))
    liking += _GUMBEL_PART * judge.tolerance * luck
    if liking <= leader.score:
        return False
    leader.score, leader.move, leader.advice, leader.is_final = liking, move, advice, judge.is_final
    copy_into(leader.values, judge.values)
    copy_into(leader.features, judge.features)
    return True


@rule
def keenness(judge: Judge, network: ValueNetwork, auction: int) -> float:
    """What the choosing seat adds to its score for winning, the same throughout one auction."""
    about = 2 * (auction * MAX_SEATS + judge.seat)
    spread = network.policy.tolerance
    if uniform(judge.key, _MOOD, about) < 2 * judge.exploration_rate:
        spread = 0.3
    return spread * (2 * uniform(judge.key, _MOOD, about + 1) - 1)


@rule
def has_weighed(judge: Judge) -> bool:
    """Whether this choice had any candidate to judge."""
    return judge.best_score > _WORST


@rule
def forget_choice(judge: Judge) -> None:
    judge.best_score = _WORST
