"""The network is written three times over: interpreted, compiled, and for fitting. All agree."""

import math

import numpy as np
import pytest

from routes.jit.compiling import kernel
from sim.learning.layers import exponential
from sim.learning.lessons import lesson_type
from sim.learning.model_file import SHAPES, Model, fill_network
from sim.learning.network import (
    Activations,
    NetworkView,
    ValueNetwork,
    Values,
    appraise,
    share_the_win,
)
from sim.title import find_title

CURRICULUM = find_title("chicago-express").curriculum
compiled = kernel("the network")(appraise)


def random_network(seed, identity=1):
    chance = np.random.default_rng(seed)
    weights = {name: chance.normal(0, 0.15, shape).astype("f") for name, shape in SHAPES.items()}
    network = ValueNetwork()
    fill_network(network, CURRICULUM, Model(weights, CURRICULUM.temperament, []), identity)
    return network, weights


def random_lesson(seed, players):
    """In the 16 bits in which training keeps them, so that both forms see the same inputs."""
    chance, lesson, view = (
        np.random.default_rng(seed),
        np.zeros(1, lesson_type(CURRICULUM)),
        NetworkView(),
    )
    for name in NetworkView.dtype.names:
        lesson[name] = chance.random(lesson[name].shape)
        given = np.atleast_2d(lesson[name][0])
        view.raw[name][: given.shape[0], : given.shape[1]] = given
    lesson["players"] = players
    return lesson, view


def judged(function, network, view, players, work=None):
    values = Values()
    function(network, view, players, work or Activations(), values)
    return values.worth.tolist()[:players], values.win.tolist()[:players]


@pytest.mark.parametrize("players", [2, 4, 7])
def test_compiled_and_interpreted_give_the_same_bits(players):
    network, view = random_network(players)[0], random_lesson(players, players)[1]
    worths, wins = judged(compiled, network, view, players)
    assert (worths, wins) == judged(appraise, network, view, players)
    assert len(set(wins)) == players
    assert sum(wins) == pytest.approx(1)


@pytest.mark.parametrize("players", [2, 4, 7])
def test_the_network_that_plays_is_the_one_that_is_fitted(players):
    pytest.importorskip("jax", reason="training needs the `train` extra")
    from sim.learning.fitting import judgement

    (network, weights), (lesson, view) = random_network(1), random_lesson(2, players)
    worths, log_wins = judgement(weights, {name: lesson[name] for name in lesson.dtype.names})
    played = judged(compiled, network, view, players)
    assert np.asarray(worths)[0, :players] == pytest.approx(played[0], abs=1e-4)
    assert np.exp(log_wins)[0, :players] == pytest.approx(played[1], abs=1e-4)


def test_what_it_remembers_never_changes_a_result():
    work, view = Activations(), random_lesson(1, 6)[1]
    network, other = random_network(1)[0], random_network(2, identity=2)[0]
    seen = set()
    for change, used, players in (
        (None, network, 6),
        (("railways", 3, 17), network, 6),
        (("era", 0, 31), network, 6),
        (("stakes", 1, 0), network, 3),
        (None, other, 3),
    ):
        if change:
            view.raw[change[0]][change[1:]] += 0.5
        result = judged(compiled, used, view, players, work)
        assert result == judged(compiled, used, view, players)
        seen.add(result[0][1])
    assert len(seen) == 5


def test_a_seat_is_judged_by_what_it_has_and_not_by_its_number():
    network, view = random_network(1)[0], random_lesson(1, 4)[1]
    worths, wins = judged(compiled, network, view, 4)
    for name in ("seats", "stakes"):
        view.raw[name][:4] = view.raw[name][3::-1].copy()
    turned = judged(compiled, network, view, 4)
    assert turned[0][::-1] == pytest.approx(worths, abs=1e-5)
    assert turned[1][::-1] == pytest.approx(wins, abs=1e-5)


@pytest.mark.parametrize("power", [-40, -7.5, 0, 0.3, 12, 40])
def test_the_exponential_has_five_digits(power):
    assert exponential(power) == pytest.approx(math.exp(power), rel=1e-5)


def test_a_tie_shares_the_win():
    values = Values()
    values.raw["worth"][:4] = [3, 5, 5, 9]
    share_the_win(values, 3)
    assert values.win.tolist()[:3] == [0, 0.5, 0.5]
