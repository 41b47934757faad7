"""The states of one game as the network saw them, kept only in training."""

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Record, records
from sim.learning.judging import Judge, forget_choice, has_weighed, judge_features
from sim.learning.network import MAX_SEATS, Features, ValueNetwork, Values, appraise

MAX_STEPS = 4096  # a longer game teaches nothing
MAX_COMPARISONS = 1024


class LoggedStep(Record):
    features: Features
    values: Values
    regret: Values  # what was given up on the way here, against the moves that scored best


class Comparison(Record):
    """Two moves of one choice. Which of them was played came down to the toss of a coin."""

    seat: int
    step: int  # to which the move that was played has led
    advice: float  # for that move, less the other's
    features: list[Features] = records(Features, 2)  # after it, and after the other
    values: list[Values] = records(Values, 2)


class TrainingLog(Record):
    is_kept: int
    count: int
    regret: Values  # since the last step
    steps: list[LoggedStep] = records(LoggedStep, MAX_STEPS)
    compared: int
    comparisons: list[Comparison] = records(Comparison, MAX_COMPARISONS)


@rule
def log_regret(log: TrainingLog, judge: Judge) -> None:
    """After a choice. A move made to explore says nothing against the state that it was made in."""
    for seat in range(judge.players if has_weighed(judge) else 0):
        log.regret.worth[seat] += judge.best.worth[seat] - judge.taken.values.worth[seat]
        log.regret.win[seat] += judge.best.win[seat] - judge.taken.values.win[seat]
    forget_choice(judge)


@rule
def log_comparison(log: TrainingLog, judge: Judge, network: ValueNetwork) -> None:
    """After a choice whose two draws differ. The next step to be logged is the one it leads to."""
    taken, other = judge.taken, judge.other
    if taken.move == other.move or taken.is_final or other.is_final:
        return
    if log.compared < MAX_COMPARISONS:
        logged = log.comparisons[log.compared]
        logged.seat, logged.step, logged.advice = judge.seat, log.count, taken.advice - other.advice
        copy_into(logged.features[0], taken.features)
        copy_into(logged.features[1], other.features)
        for side in range(2):
            appraise(network, logged.features[side], judge.players, judge.work, logged.values[side])
        log.compared += 1


@rule
def log_step(log: TrainingLog, judge: Judge, network: ValueNetwork) -> None:
    """Keep `judge.features`, a state that the game has really come to."""
    judge_features(judge, network)
    if log.count < MAX_STEPS:
        step = log.steps[log.count]
        copy_into(step.features, judge.features)
        copy_into(step.values, judge.values)
        copy_into(step.regret, log.regret)
    log.count += 1
    for seat in range(MAX_SEATS):
        log.regret.worth[seat] = log.regret.win[seat] = 0.0


@rule
def forget_step(log: TrainingLog) -> None:
    """The state logged last supposed that a turn was over, and it has gone on."""
    log.count -= 1
    for seat in range(MAX_SEATS if log.count < MAX_STEPS else 0):
        log.regret.worth[seat] += log.steps[log.count].regret.worth[seat]
        log.regret.win[seat] += log.steps[log.count].regret.win[seat]
