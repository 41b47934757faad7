"""The network is written three times over: interpreted, compiled, and for fitting. All agree."""

import math
from dataclasses import replace

import numpy as np
import pytest

from routes.jit.compiling import kernel
from routes.jit.records import Record, floats
from sim.learning.features import store
from sim.learning.layers import exponential
from sim.learning.model_file import Model, fill_network, fresh_weights, grown
from sim.learning.network import (
    Activations,
    Features,
    ValueNetwork,
    Values,
    appraise,
    share_the_win,
)
from sim.learning.samples import sample_type
from sim.title import find_title

CURRICULUM = find_title("1870").curriculum
compiled = kernel("the network")(appraise)


def random_network(seed, identity=1, widths=CURRICULUM.widths):
    chance = np.random.default_rng(seed)
    fresh = fresh_weights(replace(CURRICULUM, widths=widths), chance)
    weights = {name: chance.normal(0, 0.1, each.shape).astype("f") for name, each in fresh.items()}
    return network_of(weights, identity), weights


def network_of(weights, identity=1):
    network = ValueNetwork()
    fill_network(network, CURRICULUM, Model(weights, CURRICULUM.policy, []), identity)
    return network


def random_sample(seed, players):
    """In the 16 bits in which training keeps them, so that both forms see the same inputs."""
    chance, sample, features = (
        np.random.default_rng(seed),
        np.zeros(1, sample_type(CURRICULUM)),
        Features(),
    )
    for name in Features.dtype.names:
        sample[name] = np.maximum(0, chance.uniform(-0.5, 1, sample[name].shape))
        given = np.atleast_2d(sample[name][0])
        features.raw[name][: given.shape[0], : given.shape[1]] = given
    sample["players"] = players
    return sample, features


def judged(function, network, features, players, work=None):
    values = Values()
    function(network, features, players, work or Activations(), values)
    return values.worth.tolist()[:players], values.win.tolist()[:players]


@pytest.mark.parametrize(("players", "widths"), [(2, (32, 32)), (4, (96, 32)), (7, (128, 64))])
def test_compiled_and_interpreted_give_the_same_bits(players, widths):
    network, features = random_network(players, 1, widths)[0], random_sample(players, players)[1]
    worths, wins = judged(compiled, network, features, players)
    assert (worths, wins) == judged(appraise, network, features, players)
    assert len(set(wins)) == players
    assert sum(wins) == pytest.approx(1)


@pytest.mark.parametrize("players", [2, 4, 7])
def test_the_network_that_plays_is_the_one_that_is_fitted(players):
    pytest.importorskip("jax", reason="training needs the `train` extra")
    from sim.learning.fitting import judgement

    (network, weights), (sample, features) = random_network(1), random_sample(2, players)
    worths, log_wins, _ = judgement(weights, {name: sample[name] for name in sample.dtype.names})
    played = judged(compiled, network, features, players)
    assert np.asarray(worths)[0, :players] == pytest.approx(played[0], abs=1e-4)
    assert np.exp(log_wins)[0, :players] == pytest.approx(played[1], abs=1e-4)


def test_what_it_remembers_never_changes_a_result():
    work, features = Activations(), random_sample(1, 6)[1]
    network, other = random_network(1)[0], random_network(2, 2, (64, 32))[0]
    seen = set()
    for change, used, players in (
        (None, network, 6),
        (("railways", 3, 17), network, 6),
        (("era", 0, 31), network, 6),
        (("stakes", 1, 0), network, 3),
        (None, other, 3),
    ):
        if change:
            features.raw[change[0]][change[1:]] += 0.5
        result = judged(compiled, used, features, players, work)
        assert result == judged(compiled, used, features, players)
        seen.add(result[0][1])
    assert len(seen) == 5


def test_a_network_grows_without_changing_its_judgement():
    (narrow, weights), features = random_network(1, widths=(64, 32)), random_sample(1, 4)[1]
    wider = grown(weights, fresh_weights(CURRICULUM, np.random.default_rng(2)))
    assert wider["middle"].shape == CURRICULUM.widths
    assert wider["railway"][:, 64:].any()
    assert judged(compiled, network_of(wider), features, 4) == judged(compiled, narrow, features, 4)


def test_each_network_starts_on_a_cache_line():
    assert ValueNetwork.dtype.itemsize % 64 == 0


class Named(Record):
    first: float
    rest: object = floats(2)


def store_second_row(features, named):
    store(features.seats, 1, named)


@pytest.mark.parametrize("function", [store_second_row, kernel("inputs")(store_second_row)])
def test_storing_moves_named_inputs_into_their_row(function):
    features, named = Features(), Named()
    named.first, named.rest[1] = 0.5, -2.0
    function(features, named)
    assert features.raw["seats"][:2, :4].tolist() == [[0, 0, 0, 0], [0.5, 0, -2, 0]]
    assert named == Named()


def test_a_seat_is_judged_by_what_it_has_and_not_by_its_number():
    network, features = random_network(1)[0], random_sample(1, 4)[1]
    worths, wins = judged(compiled, network, features, 4)
    for name in ("seats", "stakes"):
        features.raw[name][:4] = features.raw[name][3::-1].copy()
    turned = judged(compiled, network, features, 4)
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
