"""What the manual says in words works. tests/test_docs.py runs its examples."""

import re
from pathlib import Path

import pytest

import trunkline
from cli import main
from sim.chicago_express.components import PRR
from sim.chicago_express.map import routing
from sim.game1870.map import best_run, chosen_routes
from sim.game1870.map.track_graph import track_graph
from tests.test_docs import PAGES, ROOT, prose


def test_every_flag_that_the_manual_names_exists():
    flags = {"--help"} | {
        spelling
        for command in (main, *main.commands.values())
        for parameter in command.params
        for spelling in (*parameter.opts, *parameter.secondary_opts)
    }
    for benchmark in ROOT.glob("benchmarks/*.py"):
        flags.update(re.findall(r'"(--[a-z-]+)"', benchmark.read_text("utf-8")))
    named = {
        flag
        for page in PAGES
        for code in re.findall(r"`([^`]+)`", prose(page))
        if code.split()[0] in ("trunkline", *main.commands) or code.startswith("--")
        for flag in re.findall(r"--[a-z-]+", code)
    }
    assert len(named) > 30
    assert named - flags == set()


def test_a_game_is_played_saved_and_loaded():
    game = trunkline.new_game("1870", ["Ann", "Bo", "Cy"], options=["diesels"])
    assert isinstance(game, trunkline.Game)
    bid = next(action for action in game.legal_actions() if action.words == "bid MKT")
    assert isinstance(bid, trunkline.Action)
    trial = game.copy()
    assert trial.apply(bid.at(bid.prices[0])) == "bid MKT 165"
    with pytest.raises(trunkline.IllegalAction) as refusal:
        trial.apply("bid MKT 166")
    assert isinstance(refusal.value, trunkline.InputError)
    assert isinstance(refusal.value, ValueError)
    assert len(refusal.value.faults) == 1
    assert issubclass(trunkline.InputWarning, UserWarning)
    trial.save(Path("state.toml"))
    assert trunkline.load_game("state.toml").snapshot() == trial.snapshot()
    assert (game.acting, trial.acting, game.worths()) == (0, 1, [700] * 3)


def test_the_route_search_is_reached_as_the_manual_says():
    position = trunkline.load_position("position.toml")
    where = position.board, position.layout, position.operating
    run = best_run.find_run(*where, connection=False, fixed=(), time_limit=None)
    assert (run.revenue, run.optimal) == (position.best_run().revenue, True)
    chosen = [
        chosen_routes.PlayedRoute(r.train, stops=[stop.hex for stop in r.stops]) for r in run.routes
    ]
    assert chosen_routes.check_run(*where, chosen).revenue == run.revenue
    graph = track_graph(*where)
    assert graph.nodes["B11-0"]["value"] == 30
    assert trunkline.best_run(graph, [4, 4, 3]).revenue == run.revenue
    workspace = best_run.Workspace()
    compiled = position.board, position.layout, workspace, position.operating
    assert best_run.best_revenue(*compiled, 0) == run.revenue
    assert workspace.cut_short == 0
    assert best_run.can_connect(*compiled) == (best_run.best_revenue(*compiled, 1) > 0)


def test_chicago_express_routes_are_reached_as_the_manual_says():
    graph = routing.track_graph(trunkline.load_game("chicago-express-state.toml"), PRR)
    best, way = routing.best_expansion(graph), routing.ways_to_chicago(graph)[-1]
    assert (best.hexes, best.cost, best.income, best.actions) == (("K4", "L5", "L6"), 10, 6, 1)
    assert (way.hexes[-1], way.cost, way.actions) == ("A2", 17, 4)
