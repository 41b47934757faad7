"""The luck with which a learned bot chooses between equal moves."""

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
