"""The best run of an 1870 position."""

import functools
import itertools
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from routes import best_run
from sim.errors import InputError
from sim.game1870.components import DATA, TILES
from sim.game1870.map.best_run import Workspace, best_revenue, can_connect, find_run
from sim.game1870.map.track_graph import track_graph
from tests.routes.boards import HEXES, SAMPLES, Referee, laid, lines_of, random_position, read
from tests.routes.brute import best_total, limit

ROOT = Path(__file__).parents[4]
DENSE = lines_of(SAMPLES / "dense-1870.jsonl")
MOST_ROUTES = 800  # brute force takes seconds on the few boards that have more


@functools.cache
def random_boards():
    found = []
    for seed in range(250):
        referee = Referee(random_position(seed))
        routes = list(itertools.islice(referee.every_route(), MOST_ROUTES))
        if len(routes) < MOST_ROUTES:
            found.append((seed, read(referee.position), referee, routes))
    return found


def assert_best(lines):
    work = Workspace()
    for line in lines:
        board, layout, corporation = read(line["position"])
        connection = line["position"].get("connection_run", False)
        run = find_run(board, layout, corporation, connection=connection)
        assert (run.revenue, run.bound, run.optimal) == (line["best"], line["best"], True)
        assert best_revenue(board, layout, work, corporation, int(connection)) == line["best"]
        if "station_wars" not in str(line) and "original_rules" not in str(line):
            Referee(line["position"]).assert_legal(run)
    assert (work.searches, work.cut_short) == (len(lines), 0)


def test_the_sample_positions():
    assert_best(DENSE + lines_of(SAMPLES / "runs-1870.jsonl.gz"))


def test_every_reference_position(shared):
    files = [shared / "1870" / "dense.jsonl", *shared.glob("1870/*/*.runs.jsonl.gz")]
    assert len(files) > 20
    assert_best([line for file in files for line in lines_of(file)])


def test_random_boards_equal_brute_force():
    work, earning, connected = Workspace(), 0, 0
    for seed, (board, layout, corporation), referee, routes in random_boards():
        run = find_run(board, layout, corporation)
        referee.assert_legal(run)
        assert run.revenue == best_total(routes, referee.trains), seed
        assert run.revenue == best_revenue(board, layout, work, corporation, 0)
        graph = track_graph(board, layout, corporation)
        assert run.revenue == best_run(graph, referee.trains).revenue
        earning += len(run.routes) > 1

        # Real destinations lie too far from home for so small a patch.
        home = DATA["corporations"][referee.name]["home"]
        cities = [name for name in referee.tiles if HEXES[name].get("kind") == "city"]
        destination = random.Random(seed).choice([*sorted({*cities} - {home}), "A2"][:3])
        board = board.copy()
        board.charters[corporation].destination = list(HEXES).index(destination)
        expected = best_total(routes, referee.trains, [(home, 0), (destination, 0)])
        assert can_connect(board, layout, work, corporation) == (expected is not None), seed
        assert best_revenue(board, layout, work, corporation, 1) == (expected or -1)
        if expected:
            run = find_run(board, layout, corporation, connection=True)
            referee.assert_legal(run)
            assert run.revenue == expected
            connected += 1
    assert earning > 80
    assert connected > 60


def test_random_fixed_routes_equal_brute_force():
    choices = 0
    for seed, position, referee, routes in random_boards():
        train, *others = referee.trains
        ways = {}
        for route in routes:
            if len(route.stops) <= limit(train):
                ways.setdefault(tuple(name for name, _ in route.stops), []).append(route)
        if not ways or not others:
            continue
        for hexes in (
            max(ways, key=lambda h: len(ways[h])),
            random.Random(seed).choice(list(ways)),
        ):
            totals = {
                way.revenue + best_total([r for r in routes if not r.track & way.track], others)
                for way in ways[hexes][:40]
            }
            run = find_run(*position, fixed=[(train, hexes)])
            referee.assert_legal(run)
            assert tuple(stop.hex for stop in run.routes[0].stops) == hexes
            assert run.optimal
            assert run.revenue == max(totals) or len(ways[hexes]) > 40, seed
            choices += len(totals) > 1
    assert choices > 10


def slsf(trains, **more):
    """Springfield, Memphis, Mobile and the Southeast in a line, and a branch to Kansas City."""
    tiles = laid("E12 F13 G14 G16 H17 I18 J19 K18 L19 M20 M22", "E12 D11 C12 B11 B9 C8 D7 D5")
    tiles |= {"E12": "14/2", "H17": "14/2", "D5": "63/0"}
    own = {"trains": trains, "stations": ["E12"], "destination_token": True}
    return {"phase": "3", "operating": "SLSF", "tiles": tiles, "corporations": {"SLSF": own}} | more


def test_the_port_counts_on_a_connection_run_and_is_not_doubled():
    position = slsf(["4"], port={"hex": "H17", "owner": "SLSF", "open": False})
    (route,) = find_run(*read(position), connection=True).routes
    paid = {stop.hex: stop.value for stop in route.stops}
    assert (route.revenue, paid) == (140, {"E12": 30, "H17": 50, "M20": 20, "M22": 40})


@pytest.mark.parametrize(("is_open", "revenue"), [(True, 130), (False, 120)])
def test_another_corporations_port_pays_only_while_open(is_open, revenue):
    position = slsf(["4"], port={"hex": "H17", "owner": "SP", "open": is_open})
    assert find_run(*read(position), connection=True).revenue == revenue


@pytest.mark.parametrize(("trains", "connects"), [(["4"], True), (["3", "3"], False), ([], False)])
def test_a_connection_needs_a_train_that_is_long_enough(trains, connects):
    board, layout, corporation = read(slsf(trains))
    assert can_connect(board, layout, Workspace(), corporation) == connects
    if not connects:
        with pytest.raises(InputError, match="SLSF has no train that can run from E12 to M22"):
            find_run(board, layout, corporation, connection=True)


def test_a_full_city_blocks_a_connection_in_the_middle_but_not_at_its_end():
    position = slsf(["4"])
    position["corporations"] |= {"SSW": {"stations": ["H17"]}, "IC": {"stations": ["H17"]}}
    board, layout, corporation = read(position)
    assert not can_connect(board, layout, Workspace(), corporation)
    board, layout, corporation = read(
        {
            "phase": "3",
            "operating": "SSW",
            "tiles": laid("H17 H15 I14 I12 I10 I8 I6 I4 J3"),
            "corporations": {
                "SSW": {"trains": ["4"], "stations": ["H17"]},
                "FW": {"stations": ["J3"]},
            },
        }
    )
    assert can_connect(board, layout, Workspace(), corporation)


def test_a_connection_run_gives_up_a_richer_set():
    position = read(slsf(["3", "4"]))
    assert find_run(*position).revenue == 200
    run = find_run(*position, connection=True)
    assert [(route.train, route.revenue) for route in run.routes] == [("4", 120), ("3", 70)]


def test_fixed_routes_in_a_connection_run():
    position = read(slsf(["3", "4"]))
    for fixed in [("4", ["M22", "M20", "H17", "E12"]), ("3", ["E12", "B11", "B9"])]:
        assert find_run(*position, connection=True, fixed=[fixed]).revenue == 190
    with pytest.raises(InputError, match=r"no train that can run .* beside the fixed routes"):
        find_run(*position, connection=True, fixed=[("3", ["E12", "H17"])])


def test_cattle_pays_each_route_through_austin():
    position = {
        "phase": "3",
        "operating": "SP",
        "tiles": laid("N1 M2 L3 K2 J3", "M2 N3 N5 N7 M6 L7 L9 L11"),
        "corporations": {"SP": {"trains": ["3", "4"], "stations": ["N1", "M2"]}},
    }
    fixed = [("3", ["N1", "M2", "J3"]), ("4", ["M2", "N7", "M6", "L11"])]
    without = find_run(*read(position), fixed=fixed)
    cattle = find_run(*read(position | {"cattle": {"hex": "M2", "owner": "SP"}}), fixed=fixed)
    assert [route.revenue for route in without.routes] == [70, 90]
    assert [route.revenue for route in cattle.routes] == [80, 100]


def test_no_legal_route_is_an_empty_run():
    run = find_run(*read(slsf(["4"]) | {"tiles": {"E12": "57/0"}}))
    assert (run.revenue, run.optimal, run.routes) == (0, True, [])


@pytest.mark.parametrize("fixed_stops", [0, 3])
def test_a_time_limit_says_that_a_better_total_may_exist(fixed_stops):
    position = DENSE[3]["position"]
    own = position["corporations"][position["operating"]] | {"trains": ["D", "D", "6"]}
    position = position | {"corporations": position["corporations"] | {position["operating"]: own}}
    short = find_run(*read(position), time_limit=0).routes[-1]
    fixed = [("6", [stop.hex for stop in short.stops])] if fixed_stops else []
    run = find_run(*read(position), fixed=fixed, time_limit=0)
    Referee(position).assert_legal(run)
    assert not run.optimal
    assert 0 < run.revenue < run.bound


def test_a_budget_gives_the_same_result_whatever_the_workspace_did_before():
    positions = [read(line["position"]) for line in DENSE]

    def revenues(work, order):
        work.budget, work.cut_short = 20_000, 0
        found = {at: best_revenue(*positions[at][:2], work, positions[at][2], 0) for at in order}
        return found, work.cut_short

    first, cut_short = revenues(Workspace(), range(len(DENSE)))
    assert cut_short >= 3
    assert all(0.6 * line["best"] < first[at] <= line["best"] for at, line in enumerate(DENSE))
    used = Workspace()
    for (board, layout, corporation), line in zip(positions, DENSE, strict=True):
        assert best_revenue(board, layout, used, corporation, 0) == line["best"]
    for _ in range(2):
        assert revenues(used, reversed(range(len(DENSE)))) == (first, cut_short)


def test_a_budget_never_hides_a_connection():
    board, layout, corporation = read(slsf(["3", "4"]))
    work = Workspace()
    work.budget = 1
    assert best_revenue(board, layout, work, corporation, 1) >= 120


def test_the_track_graph_holds_track_that_the_corporation_cannot_reach():
    position = slsf(["4"])
    position["tiles"] |= laid("N1 M2")
    graph = track_graph(*read(position))
    assert graph.nodes["M22-0"] == {
        **{"value": 20, "end_bonus": 20, "station": True, "passable": False},
        **{"hex": "M22", "name": "Southeast"},
    }
    assert graph["N1-0"]["M2-0"][0]["hexsides"] == ["M2/N1"]


def test_more_track_than_can_be_traced_is_reported():
    position = slsf(["D"])
    for name, hex_index in HEXES.items():
        if "kind" not in hex_index and "closed" not in hex_index:
            position["tiles"][name] = "47/0"
    board, layout, corporation = read(position)
    board = board.copy()
    for edge in range(6):  # a junction that joins every edge to every other
        board.tiles[TILES.index("47")].links[0, edge] = 63 - (1 << edge)
    with pytest.raises(InputError, match="too fine a mesh"):
        find_run(board, layout, corporation)
    work = Workspace()
    work.budget = 1000
    best_revenue(board, layout, work, corporation, 0)
    assert work.cut_short == 1


_CHECKED = """
from sim.game1870.map.best_run import Workspace, best_revenue
from tests.routes.boards import HEXES, SAMPLES, lines_of, read
work = Workspace()
for line in lines_of(SAMPLES / "dense-1870.jsonl") + lines_of(SAMPLES / "runs-1870.jsonl.gz"):
    board, layout, corporation = read(line["position"])
    connection = int(line["position"].get("connection_run", 0))
    work.search.first_turn = work.searches % 2
    assert best_revenue(board, layout, work, corporation, connection) == line["best"]
try:
    best_revenue(board, layout, work, 10, 0)
except IndexError:
    print("checked")
"""


def test_with_bounds_checks_and_then_again_from_the_cache():
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    for _ in range(2):
        command = [sys.executable, "-c", _CHECKED]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, "checked\n"), done.stderr
    assert "Compiling" not in done.stderr
