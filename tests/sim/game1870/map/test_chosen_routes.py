"""Checking and pricing the routes that someone chose."""

import json

import pytest

from sim.errors import IllegalAction, InputError
from sim.game1870.map.best_run import find_run
from sim.game1870.map.chosen_routes import PlayedRoute, check_run
from tests.routes.boards import Referee, laid, lines_of, random_position, read

# A junction at C12 leads from Kansas City to Springfield or on to the town of D17. The line from
# Kansas City by Topeka ends in Denver.
POSITION = {
    "phase": "3",
    "operating": "MKT",
    "tiles": laid(
        "A2 A4 A6 A8 B9 B11 C12 D11 E12 F13 G14 H13", "B11 C12 C14 C16 D17 C18", "H13 H15 H17"
    ),
    "corporations": {
        "MKT": {"trains": ["2", "3", "3", "6"], "stations": ["B11"]},
        "SLSF": {"stations": ["E12"]},
    },
}
TO_SPRINGFIELD = ["B11", "C12", "D11", "E12"]


def typed(train, stops):
    return PlayedRoute(train, stops=stops.split())


@pytest.mark.parametrize(
    ("routes", "rule"),
    [
        ([typed("4", "B11 B9")], "MKT has no 4-train"),
        ([typed("7", "B11 B9")], "unknown train '7'"),
        ([typed("2", "B11 B9"), typed("2", "B11 E12")], "MKT has only 1 2-train"),
        ([typed("2", "B11")], "at least two stops"),
        ([typed("2", "B11 Z9")], "unknown hex 'Z9'"),
        ([typed("2", "B11 C12")], "C12 is no city"),
        ([typed("2", "B11 B9 A2")], "3 stops, and the train can count only 2"),
        ([typed("2", "B9 A2")], "none of its stops holds a station of MKT"),
        ([typed("3", "B11 E12 H13")], "E12 is a full city"),
        ([typed("6", "B11 B9 A2 B9")], "A2 is an off-board"),
        ([typed("3", "B11 C18")], "no stop may be skipped"),
        ([typed("3", "B11 E12 D17")], "no track leads from E12 to D17"),
        ([typed("3", "B11 B9 B11")], "cannot visit B11 twice"),
        ([typed("3", "E12 B11 D17")], "hexside B11/C12 cannot be used twice"),
        ([typed("2", "B11 E12"), typed("3", "B11 D17")], "hexside B11/C12 cannot be used twice"),
        ([PlayedRoute("2", [])], "at least two stops"),
        ([PlayedRoute("2", [["B11", "E12"]])], "no track can lead from B11 to E12"),
        ([PlayedRoute("2", [["B11", "C12"]])], "meets no stop in C12"),
        ([PlayedRoute("2", [["B11", "B9", "A8", "A6", "A4", "A2"]])], "skip the stop in B9"),
        ([PlayedRoute("2", [["E12", "D11", "C12", "C14", "C16", "D17"]])], "cannot reverse"),
        ([PlayedRoute("6", [TO_SPRINGFIELD, ["D17", "C18"]])], "one continuous line"),
        ([PlayedRoute("6", [TO_SPRINGFIELD, TO_SPRINGFIELD])], "cannot visit B11 twice"),
    ],
)
def test_each_broken_rule_is_named(routes, rule):
    with pytest.raises(IllegalAction, match=rule):
        check_run(*read(POSITION), routes)
    if routes[0].stops:
        with pytest.raises(InputError, match=rule):
            find_run(*read(POSITION), fixed=[(route.train, route.stops) for route in routes])


def test_a_connection_run_needs_both_ends():
    with pytest.raises(IllegalAction, match="B11 and N1 as its two ends"):
        check_run(*read(POSITION), [typed("2", "B11 B9")], connection=True)


def test_stretches_come_in_any_order_and_direction():
    connections = [["B9", "B11"], TO_SPRINGFIELD[::-1], ["A2", "A4", "A6", "A8", "B9"]]
    (route,) = check_run(*read(POSITION), [PlayedRoute("6", connections)]).routes
    assert route.nodes == ["E12-0", "B11-0", "B9-0", "A2-0"]
    assert route.revenue == 20 + 20 + 20 + 30


def test_no_routes_pay_nothing():
    assert check_run(*read(POSITION), []).revenue == 0


def test_best_runs_pass_as_recorded_and_as_typed():
    for seed in range(80):
        position = random_position(seed)
        best = find_run(*read(position))
        for routes in (
            [PlayedRoute(route.train, route.connections, route.nodes) for route in best.routes],
            [PlayedRoute(route.train, stops=[s.hex for s in route.stops]) for route in best.routes],
        ):
            run = check_run(*read(position), routes)
            Referee(position).assert_legal(run)
            assert run.revenue == best.revenue


def test_every_run_of_the_reference_games_is_priced_as_played(shared):
    files = list(shared.glob("1870/*/*.runs.jsonl.gz"))
    assert len(files) > 20
    for file in files:
        game = json.loads(file.with_name(file.name.replace("runs.jsonl.gz", "json")).read_text())
        actions = {action["id"]: action for action in game["actions"]}
        for line in lines_of(file):
            recorded = actions[line["action"]]["routes"]
            routes = [PlayedRoute(r["train"].split("-")[0], r["connections"]) for r in recorded]
            connection = line["position"].get("connection_run", False)
            run = check_run(*read(line["position"]), routes, connection)
            assert run.revenue == line["played"]
            for ours, theirs in zip(run.routes, recorded, strict=True):
                assert set(ours.nodes) == set(theirs.get("nodes", ours.nodes))
