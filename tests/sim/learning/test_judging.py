"""The luck with which a learned bot chooses between equal moves."""

from collections import Counter

import pytest

from sim.learning.judging import Judge, begin_choice, begin_game, prefers
from sim.learning.network import ValueNetwork


def choices(points):
    judge, network, chosen = Judge(), ValueNetwork(), {}
    network.policy.tolerance, judge.exploration_rate = 0.02, 0.2
    begin_game(judge, 12345, 4)
    for point in points:
        begin_choice(judge, network, 1, point)
        taken = [move for move in range(6) if prefers(judge, network, move, 0.0, 0.0)]
        chosen[point] = taken[-1], judge.tolerance
    return chosen


def test_games_that_have_differed_still_share_their_luck():
    whole, shorter = choices(range(40)), choices(range(3, 40, 2))
    assert shorter == {point: whole[point] for point in shorter}
    assert {move for move, _ in whole.values()} == set(range(6))


def test_in_training_either_of_the_two_draws_is_as_likely_to_be_the_better_move():
    judge, network, drawn = Judge(), ValueNetwork(), Counter()
    network.policy.trust, judge.training_tolerance = 1.0, 0.04
    begin_game(judge, 12345, 4)
    for _ in range(1500):
        begin_choice(judge, network, 1, 0)  # the same point, which must not give the same luck
        for move, advice in enumerate((0.03, 0.0, -5.0)):
            prefers(judge, network, move, advice, 0.0)
        drawn[judge.taken.move, judge.other.move] += 1
    assert set(drawn) == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert drawn[0, 0] > 2 * drawn[1, 1]
    assert drawn[0, 1] == pytest.approx(drawn[1, 0], rel=0.2)
