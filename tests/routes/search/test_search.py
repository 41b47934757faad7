import functools
import os
import signal

import networkx as nx
import pytest

from routes import best_run
from routes.search import solving
from tests.routes.brute import assert_legal, best_total, every_route
from tests.routes.graphs import lattice, random_case, track

NEVER = 1 << 50


@pytest.fixture
def search(monkeypatch):
    """The workspace that `best_run` uses, where a test can say when the sweep starts. Branch and
    cut never does."""
    monkeypatch.setattr(solving, "_HEAD_START", NEVER)
    search = solving.ready_search()
    yield search
    search.first_turn = 0


@functools.cache
def solved_case(seed):
    graph, trains, options = random_case(seed)
    routes = every_route(graph, options["used"])
    return graph, trains, options, best_total(routes, trains, options["connection"])


@pytest.mark.parametrize("first_turn", [NEVER, 1, 25], ids=["tree", "sweep", "both"])
def test_random_graphs_equal_brute_force(search, first_turn):
    search.first_turn = first_turn
    swept = refused = 0
    for seed in range(1000):
        graph, trains, options, expected = solved_case(seed)
        if expected is None:
            with pytest.raises(ValueError, match="no train can run"):
                best_run(graph, trains, **options)
            refused += 1
            continue
        run = best_run(graph, trains, **options)
        assert (run.revenue, run.bound, run.optimal) == (expected, expected, True), seed
        assert_legal(graph, trains, run, **options)
        swept += search.turn % 2
    assert refused > 50
    assert swept == 0 if first_turn == NEVER else swept > 100


@pytest.mark.parametrize("trains", [["D"], ["D", "D"], [4, "D"], [5, 6], [3, 4, "D"], [12, 13]])
def test_tree_and_sweep_agree_where_brute_force_cannot_go(search, trains):
    for seed in range(8):
        graph = lattice(4, 4, seed)
        connection = (2, 12) if seed % 4 == 3 and "D" in trains else None
        totals = set()
        for search.first_turn in (NEVER, 1):
            run = best_run(graph, trains, connection=connection)
            assert_legal(graph, trains, run, connection)
            totals.add(run.revenue)
        assert len(totals) == 1, seed


def test_pauses_do_not_change_the_routes(search, monkeypatch):
    search.first_turn = 5000
    graph = lattice(5, 5)
    whole = best_run(graph, [6, "D"])
    assert search.turn > 0
    monkeypatch.setattr(solving, "_SLICE", 37)
    assert best_run(graph, [6, "D"]).routes == whole.routes


def test_equal_runs_are_chosen_the_same_way_whatever_came_before():
    graph = track(dict.fromkeys("ABCD", "20") | {"S": "20 station"}, "S A", "S B", "S C", "S D")
    first = best_run(graph, [2, 2])
    best_run(lattice(4, 4), ["D", 3])
    assert best_run(graph, [2, 2]).routes == first.routes


@pytest.mark.parametrize("first_turn", [NEVER, 200])
@pytest.mark.parametrize("work", [300, 3_000, 30_000])
def test_a_search_cut_short_is_legal_and_brackets_the_best(search, monkeypatch, first_turn, work):
    graph, trains = lattice(5, 5), [6, "D"]
    best = best_run(graph, trains).revenue
    search.first_turn = first_turn
    monkeypatch.setattr(solving, "_SLICE", work)
    run = best_run(graph, trains, time_limit=0)
    assert not run.optimal
    assert 0 < run.revenue <= best <= run.bound
    assert_legal(graph, trains, run)


def test_ctrl_c_returns_the_best_so_far(search, monkeypatch):
    def advance_and_interrupt(*arguments, advance=solving.advance):
        advance(*arguments)
        os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(solving, "advance", advance_and_interrupt)
    graph = lattice(9, 9)
    run = best_run(graph, ["D", "D"])
    assert not run.optimal
    assert all(route.revenue > 0 for route in run.routes)
    assert len(run.routes) == 2
    assert_legal(graph, ["D", "D"], run)
    with pytest.raises(KeyboardInterrupt):  # a proven run would hide it from a batch
        best_run(graph, [2])


@pytest.mark.parametrize("size", [12, 40])
def test_a_graph_too_wide_to_sweep_is_left_to_the_tree(search, size):
    search.first_turn = 1
    graph = nx.complete_graph(size, nx.MultiGraph)
    for stop in graph:
        graph.add_node(stop, value=stop, station=stop == 0)
    run = best_run(graph, [3, 2])
    assert search.turn == 0
    assert (run.revenue, run.optimal) == ((size - 1) + (size - 2) + (size - 1), True)


def test_hundreds_of_stops():
    graph = nx.cycle_graph(500)
    for stop in graph:
        graph.add_node(stop, value=10, station=stop == 77)
    assert best_run(graph, ["D"]).revenue == 5000
    assert best_run(graph, [150, 100]).revenue == 2500
