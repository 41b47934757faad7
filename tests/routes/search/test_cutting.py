"""Branch and cut, alone and beside the tree and the sweep."""

import random

import networkx as nx
import pytest

from routes import best_run
from routes.search import solving
from routes.search.linear.cutting import GIVEN_UP, PROVEN
from sim.game1870.map.best_run import find_run
from tests.routes.boards import SAMPLES, Referee, lines_of, read
from tests.routes.brute import assert_legal, best_total, every_route
from tests.routes.graphs import lattice, random_case

NEVER = 1 << 50
TANGLED = lines_of(SAMPLES / "tangled.jsonl.gz")


@pytest.fixture
def cutting(monkeypatch):
    """Its workspace. It starts at once, and the others get no turn unless it gives up."""
    monkeypatch.setattr(solving, "_HEAD_START", 1)
    monkeypatch.setattr(solving, "_TURN", NEVER)
    return solving._ready_cutting(solving.ready_search())


def without_cutting(graph, trains, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solving, "_HEAD_START", NEVER)
        return best_run(graph, trains, **options)


def test_random_graphs_equal_brute_force(cutting):
    proofs = 0
    for seed in range(1000):
        graph, trains, options = random_case(seed)
        routes = every_route(graph, options["used"])
        expected = best_total(routes, trains, options["connection"])
        cutting.stage = GIVEN_UP
        if expected is None:
            with pytest.raises(ValueError, match="no train can run"):
                best_run(graph, trains, **options)
            continue
        run = best_run(graph, trains, **options)
        assert (run.revenue, run.bound, run.optimal) == (expected, expected, True), seed
        assert_legal(graph, trains, run, **options)
        proofs += cutting.stage == PROVEN
    assert proofs > 600


@pytest.mark.parametrize("trains", [["D"], ["D", "D"], [4, "D"], [5, 6], [7, 9], [3, 4, "D"]])
def test_it_agrees_with_the_others_where_brute_force_cannot_go(cutting, trains):
    for seed in range(12):
        graph = lattice(4, 4, seed)
        connection = (2, 12) if seed % 4 == 3 and "D" in trains else None
        run = best_run(graph, trains, connection=connection)
        assert cutting.stage == PROVEN
        assert_legal(graph, trains, run, connection)
        assert run.revenue == without_cutting(graph, trains, connection=connection).revenue, seed


def four_ways(seed):
    """Four stretches at most stops, so that two diesels want them all but often cannot share."""
    dice = random.Random(seed)
    graph, size = nx.MultiGraph(), dice.randint(5, 7)
    for stop in range(size):
        graph.add_node(stop, value=dice.choice([20, 30, 40]), station=stop < 1 + seed % 2)
    exits = dice.sample(list(range(size)) * 4, 4 * size)
    for one, other in zip(exits[::2], exits[1::2], strict=True):
        if dice.random() < 0.4:
            town = len(graph)
            graph.add_node(town, value=10, station=dice.random() < 0.1)
            graph.add_edge(one, town, hexsides=[town])
            graph.add_edge(one, other, hexsides=[town])
            one = town
        graph.add_edge(one, other, hexsides=[])
    nx.set_node_attributes(graph, True, "passable")
    nx.set_node_attributes(graph, 0, "end_bonus")
    return graph


@pytest.mark.parametrize("trains", [["D", "D"], [7, 8]])
def test_answers_that_two_trains_cannot_share(cutting, trains):
    unshared = 0
    for seed in range(150):
        graph = four_ways(seed)
        connection = (0, 1) if seed % 3 == 0 and nx.is_connected(graph) else None
        run = best_run(graph, trains, connection=connection)
        unshared += cutting.unshared > 0
        assert_legal(graph, trains, run, connection)
        assert run.revenue == without_cutting(graph, trains, connection=connection).revenue, seed
    assert unshared >= 5


def test_values_too_fine_for_floating_point_are_still_proven(cutting):
    for seed in range(10):
        graph = lattice(3, 4, seed)
        for stop in graph:
            graph.nodes[stop]["value"] = 999_999_000 + stop * stop % 7
        for trains in (["D", "D"], [7, 8], [3, "D"]):
            run = best_run(graph, trains)
            assert (run.revenue, run.optimal) == (without_cutting(graph, trains).revenue, True)


def test_pauses_do_not_change_the_routes(cutting, monkeypatch):
    graph = lattice(6, 6)
    whole = best_run(graph, [6, "D"])
    monkeypatch.setattr(solving, "_SLICE", 37)
    assert best_run(graph, [6, "D"]).routes == whole.routes


@pytest.mark.parametrize("case", TANGLED, ids=lambda case: case["id"])
def test_tangled_boards_are_proven_with_little_work(case):
    """The totals are CP-SAT's. The tree and the sweep alone need minutes for some of these."""

    heard = []
    board, layout, corporation = read(case["position"])
    run = find_run(board, layout, corporation, watch=lambda *news: heard.append(news))
    assert (run.revenue, run.optimal) == (case["best"], True)
    Referee(case["position"]).assert_legal(run)
    assert 0 < len(heard) < 300  # slices of work
    revenues, bounds = zip(*heard, strict=True)
    assert list(revenues) == sorted(revenues)
    assert list(bounds) == sorted(bounds, reverse=True)
    assert revenues[-1] <= case["best"] <= bounds[-1]


def test_a_search_cancelled_at_any_time_is_legal_and_brackets_the_best(cutting, monkeypatch):
    graph, trains = lattice(6, 6), ["D", "D"]
    best = best_run(graph, trains).revenue
    monkeypatch.setattr(solving, "_SLICE", 3000)
    search, unproven = solving.ready_search(), 0
    for slices in range(2, 40, 3):
        left = iter(range(slices, -1, -1))
        found = solving.solve(search, cancelled=lambda left=left: not next(left))
        assert found.revenue <= best <= found.bound
        paid = [search.network.value[stop] for path in found.paths for stop in path.stops]
        paid += [search.network.end_bonus[p.stops[end]] for p in found.paths for end in (0, -1)]
        assert sum(paid) == found.revenue
        unproven += not found.optimal
    assert unproven > 2
