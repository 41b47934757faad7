"""Intervals on made-up data whose truth is known. Every seed is fixed."""

import numpy as np
import pytest

from analysis.studies.balance.bids import fit_bids
from analysis.studies.balance.edges import DealtGames, fit_curve, rival_weights
from analysis.studies.balance.measuring import FIRST_LOOK_BLOCKS
from analysis.studies.balance.pairs import measure_pairs
from analysis.studies.statistics import (
    Estimate,
    amount,
    games_for_precision,
    mean,
    paired_share,
    precision_to_tell,
    share,
)
from sim.experiments.designs import FACE as AT_FACE
from sim.experiments.designs import FOR_EDGES
from sim.trials import Item

SEATS, FACE = 4, 50


def covers(estimate, truth):
    _, low, high = estimate
    return (low is None or low <= truth) and (high is None or truth <= high)


def dealt(seed, blocks, edges, shared=40):
    """Worths in which each item gives its owner `edge(price)`. Seat 1 has an edge of its own."""
    random = np.random.default_rng(seed)
    shape = blocks, len(edges)
    prices = np.where(random.random(shape) < 1 / 3, FACE, random.integers(10, 101, shape))
    block = np.repeat(np.arange(blocks), SEATS)
    owners = random.random((blocks, SEATS, len(edges))).argsort(axis=1).reshape(len(block), -1)
    worths = random.normal(0, shared, (blocks, SEATS))[block]
    worths += random.normal(0, 40, worths.shape) + np.eye(SEATS)[0] * 15
    for item, edge in enumerate(edges):
        worths[np.arange(len(block)), owners[:, item]] += edge(prices[block, item])
    return DealtGames(block, owners, prices[block], worths)


def as_wins(games):
    return games._replace(results=np.eye(SEATS)[games.results.argmax(axis=1)])


def fit(games, cash=1_000):
    items = [Item("", "", FACE, 10, 100)] * games.owners.shape[1]
    return [fit_curve(games, items, cash, index) for index in range(len(items))]


def worth(value):
    return lambda price: value - price


@pytest.fixture(scope="module")
def true_win_edge():
    """Of an item worth 70 beside one worth 50, straight from the definition."""
    games = as_wins(dealt(0, 400_000, [lambda _: 70 - FACE, worth(50)]))
    owners = games.results[np.arange(len(games.blocks)), games.owners[:, 0]].mean()
    return owners - (1 - owners) / (SEATS - 1)


def test_known_intervals():
    assert share(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)
    assert share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    assert mean([1, 2, 3, 4]) == pytest.approx((2.5, 0.4457, 4.5543), abs=1e-4)
    assert amount([0, 0, 0, 40]) == pytest.approx((10, 0, 41.82), abs=0.01)
    assert mean([7]) == (7, None, None)
    assert mean([]) == share(0, 0) == (None, None, None)
    assert paired_share([0] * 10).reach > 0.2


@pytest.mark.parametrize(("games", "better", "worse"), [(20, 0.1, 0.0), (400, 0.15, 0.1)])
def test_paired_shares_cover(games, better, worse):
    chances = [better, worse, 1 - better - worse]
    gaps = np.random.default_rng(1).choice([1, -1, 0], (1_000, games), p=chances)
    assert np.mean([covers(paired_share(row), better - worse) for row in gaps]) > 0.935


@pytest.mark.parametrize(("blocks", "most"), [(30, 0.99), (300, 0.975)])
def test_edges_and_fair_prices_cover(blocks, most):
    curves = [fit(dealt(seed, blocks, [worth(70), worth(30), worth(50)]))[0] for seed in range(400)]
    assert 0.925 < np.mean([covers(curve.at_origin.estimate(), 20) for curve in curves]) < most
    # A bid's interval is rounded outward to whole dollars, so it holds more often.
    assert 0.94 < np.mean([covers(curve.fair_price().estimate, 70) for curve in curves]) < 0.998


def test_win_edges_cover_when_play_stops_at_a_precision(true_win_edge):
    found = []
    for seed in range(300):
        every = as_wins(dealt(seed, 1_500, [worth(70), worth(50)]))
        wanted, games = FIRST_LOOK_BLOCKS * FOR_EDGES.count(AT_FACE) // len(FOR_EDGES) * SEATS, 0
        while wanted > games:
            games = wanted
            edges = [c.at_origin.estimate() for c in fit(DealtGames(*(a[:games] for a in every)))]
            wanted = games_for_precision(games, max(edge.reach for edge in edges), 0.035)
        assert edges[0].reach <= 0.035
        found.append(covers(edges[0], true_win_edge))
    assert 0.92 < np.mean(found) < 0.98


def test_an_item_is_not_blamed_for_keeping_its_owner_from_another():
    games = dealt(1, 4_000, [worth(50), lambda price: 400 * (price > 60)])
    affordable = (games.owners[:, 0] != games.owners[:, 1]) | (games.prices.sum(axis=1) <= 110)
    curve = fit(DealtGames(*(column[affordable] for column in games)), cash=110)[0]
    assert curve.at_origin.value == pytest.approx(0, abs=2)
    assert fit(DealtGames(*(column[affordable] for column in games)))[
        0
    ].at_origin.value != pytest.approx(0, abs=2)


def test_a_bent_curve_is_read_at_face():
    curve = fit(dealt(1, 4_000, [lambda price: 10 - (price - 10) ** 2 / 80]))[0]
    assert curve.at_origin.value == pytest.approx(-10, abs=1.5)
    assert curve.fair_price().estimate.value == pytest.approx(10 + 800**0.5, abs=2)


def test_a_long_run_follows_a_curve_that_levels_off():
    curve = fit(dealt(1, 30_000, [lambda price: 100 * np.tanh((70 - price) / 25)]))[0]
    assert covers(curve.fair_price().estimate, 70)
    assert covers(curve.at_origin.estimate(), 100 * np.tanh(0.8))


def test_an_edge_that_jumps_through_zero_gives_its_step():
    fair = fit(dealt(1, 2_000, [lambda price: (64 - price) / 4 + 30 - 60 * (price > 64)]))[
        0
    ].fair_price()
    assert (fair.estimate, fair.step.prices) == ((64, 64, 65), (64, 65))
    assert [
        covers(edge, truth) for edge, truth in zip(fair.step.win_edges, (30, -30), strict=True)
    ] == [True] * 2
    assert fit(dealt(1, 2_000, [worth(64)]))[0].fair_price().step is None


def test_bids_are_fair_together_though_each_price_moves_the_other_edge():
    fair, found = np.array([58, 43]), []
    for seed in range(120, 220):
        games = dealt(seed, 200, [worth(58), worth(43)])
        for item, other in ((0, 1), (1, 0)):
            rows = np.arange(len(games.blocks))
            games.results[rows, games.owners[:, item]] += 0.6 * (games.prices - fair)[:, other]
        items = [Item("", "", FACE, 10, 100)] * 2
        found.append(fit_bids(games, items, 1_000, 1, (50, 50))[0].fair_price().estimate)
    assert np.mean([estimate.value for estimate in found]) == pytest.approx(58, abs=1.2)
    assert np.mean([covers(estimate, 58) for estimate in found]) > 0.925


def test_the_interval_of_a_bid_near_nothing_ends_at_zero():
    games = dealt(1, 300, [worth(17)])
    assert fit(games)[0].fair_price().estimate.low is None
    assert fit(games._replace(prices=games.prices - 10))[0].fair_price().estimate.low == 0


@pytest.mark.parametrize(("value", "side"), [(150, 1), (-20, -1)])
def test_a_fair_price_outside_the_tried_range_is_not_guessed(value, side):
    assert fit(dealt(1, 500, [worth(value)]))[0].fair_price() == (
        (None, None, None),
        side,
        True,
        None,
    )


def test_pairing_is_credited_only_with_what_it_does():
    assert fit(dealt(1, 3_000, [worth(50)], shared=0))[0].narrowing == pytest.approx(1, abs=0.05)
    assert fit(dealt(1, 3_000, [worth(50)]))[0].narrowing == pytest.approx(0.5**0.5, abs=0.05)


def test_effects_from_shared_blocks_are_compared_in_pairs():
    standard, variant, unrelated = (
        fit(dealt(seed, 300, [worth(value)]))[0].at_origin
        for seed, value in ((1, 50), (1, 53), (2, 53))
    )
    assert variant.minus(standard).estimate() == pytest.approx((3, 3, 3))
    assert unrelated.minus(standard).estimate().reach > standard.estimate().reach


def test_too_few_blocks_give_no_estimate():
    assert fit(dealt(1, 9, [worth(50)])) == [None]


def test_precision_to_tell_aims_at_the_nearer_verdict():
    assert precision_to_tell(Estimate(0.03, -0.031, 0.091), 0.02) == 0.03
    assert precision_to_tell(Estimate(0.0, -0.061, 0.061), 0.02) == 0.02


@pytest.mark.parametrize("bonus", [0, 30])
@pytest.mark.parametrize("cash", [130, 1_000])
def test_the_interval_of_a_pairs_extra_edge_holds(bonus, cash):
    items, held = [Item(name, "", FACE, 10, 100) for name in "ABC"], []
    for seed in range(150):
        games = dealt(seed, 300, [worth(55)] * 3, shared=10)
        owed = np.einsum("gis,gi->gs", np.eye(SEATS)[games.owners], games.prices)
        games = games.only(owed.max(axis=1) <= cash)
        both = np.flatnonzero(games.owners[:, 0] == games.owners[:, 1])
        games.results[both, games.owners[both, 0]] += bonus
        pairs = {each.items: each for each in measure_pairs(games, games.owners, items, cash)}
        # The other's owner gains the whole bonus, and is one of the seats that could have paid.
        able = [(rival_weights(games, items, cash, n) != 0) for n in (0, 1)]
        rows = np.arange(len(games.blocks))
        counts = np.hstack([able[n].sum(1)[able[n][rows, games.owners[:, 1 - n]]] for n in (0, 1)])
        held.append(covers(pairs["A", "B"].extra_edge, bonus * (1 - 1 / counts).mean()))
    assert 0.9 <= np.mean(held) < 1
    assert pairs["A", "B"].is_clear == bool(bonus)
    assert pairs["A", "B"].bought_together.value == pytest.approx(len(both) / len(games.blocks))
