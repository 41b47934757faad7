import doctest
import math
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from routes import best_run
from tests.routes.graphs import track

ROOT = Path(__file__).parents[2]


def line():
    return track({"A": "20 station", "B": "30", "C": "40"}, "A B", "B C")


def stops(run):
    return sorted("".join(min(route.stops, route.stops[::-1])) for route in run.routes)


def test_a_connection_run_gives_up_a_richer_set():
    graph = track(
        {"H": "20 station", "t": "10", "D": "20", "X": "60", "Y": "60", "Z": "50"},
        *("H t", "t D", "t X", "X Y", "H Z"),
    )
    assert best_run(graph, [3, 4]).revenue == 150 + 70
    run = best_run(graph, [3, 4], connection=("H", "D"))
    assert (run.revenue, stops(run)) == (50 + 70, ["DtH", "HZ"])


def test_a_route_that_is_best_only_by_its_end_bonus_is_found():
    graph = track({"S": "20 station", "A": "50", "B": "30 +30"}, "S A", "S B")
    assert stops(best_run(graph, [2])) == ["BS"]


def test_an_end_bonus_is_not_paid_in_passing():
    graph = track({"S": "20 station", "A": "30 +30", "B": "40"}, "S A", "A B")
    assert best_run(graph, [3]).revenue == 90


def test_the_best_set_need_not_hold_any_trains_best_route():
    graph = track({"S": "20 station", "A": "60", "B": "40", "C": "40"}, "S A x y", "S B x", "S C y")
    assert stops(best_run(graph, [2])) == ["AS"]
    assert stops(best_run(graph, [2, 2])) == ["BS", "CS"]


@pytest.mark.parametrize("trains", [[2, 3], [3, 2], [2, 3, 2]])
def test_any_train_may_be_the_idle_one(trains):
    assert [(route.train, route.revenue) for route in best_run(line(), trains).routes] == [(3, 90)]


def test_used_hexsides_are_left_alone():
    graph = track({"S": "20 station", "A": "60", "B": "40"}, "S A x", "S B y")
    assert stops(best_run(graph, [3], used=["x"])) == ["BS"]


@pytest.mark.parametrize(
    ("graph", "trains"),
    [
        (nx.MultiGraph(), [2]),
        (line(), []),
        (track({"A": "20 station", "B": "30"}, "A A"), [2]),
        (track({"A": "20", "B": "30"}, "A B"), [2]),
    ],
)
def test_no_legal_route_is_an_empty_run(graph, trains):
    run = best_run(graph, trains)
    assert (run.revenue, run.optimal, run.bound, run.routes) == (0, True, 0, [])


def test_a_plain_graph_with_defaults_and_any_names():
    graph = nx.Graph([((0, 0), "b"), ("b", 3)])
    nx.set_node_attributes(graph, {(0, 0): np.int8(100), "b": 100.0, 3: 10}, "value")
    graph.nodes["b"]["station"] = np.True_
    for diesel in ("d", math.inf, 10**30, "3"):
        (route,) = best_run(graph, [diesel]).routes
        assert (route.train, route.revenue) == (diesel, 210)
        assert all(graph.has_edge(*edge) for edge in route.edges)


def test_every_fault_is_reported_at_once():
    graph = line()
    del graph.nodes["A"]["value"]
    graph.add_node("B", value=-10, station="yes")
    graph.add_node("C", value=math.nan, end_bonus=2.5)
    graph.add_edge("A", "C", hexsides="A1/B2")
    graph.add_edge("A", "C", hexsides=[["A1", "B2"]])
    with pytest.raises(ValueError, match="stop 'A' has no 'value'") as error:
        best_run(graph, [1, "E", True], connection=("A", "Q"), time_limit=-1)
    lines = str(error.value).splitlines()
    assert [line.split()[0].rstrip(":") for line in lines] == (
        ["stop"] * 5 + ["stretch"] * 2 + ["train"] * 3 + ["connection", "time_limit"]
    )


@pytest.mark.parametrize(
    ("graph", "trains"), [({}, [2]), (nx.DiGraph(), [2]), (line(), 2), (line(), "23")]
)
def test_arguments_of_the_wrong_kind(graph, trains):
    with pytest.raises(TypeError, match="must be a"):
        best_run(graph, trains)


def test_more_than_the_search_holds_is_refused():
    long = nx.path_graph(600)
    for stop in long:
        long.add_node(stop, value=10, station=stop == 0)
    assert best_run(long, [12]).revenue == 120
    with pytest.raises(ValueError, match="at most 512 stops within reach, not 600"):
        best_run(long, ["D"])
    with pytest.raises(ValueError, match="at most 32 trains"):
        best_run(line(), [2] * 33)
    with pytest.raises(ValueError, match="at most 4,096 stretches"):
        best_run(track({"A": "20 station", "B": "30"}, *["A B"] * 4097), [2])


def test_importing_the_package_loads_no_library():
    code = "import routes, sys; print({'numba', 'numpy', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_the_manuals_examples():
    page = (ROOT / "docs" / "route-search.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "route-search.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 0
    assert failed == 0
