import dataclasses
import importlib
import inspect
from pathlib import Path

import pytest

import analysis
import routes
import sim
from tests.released.using import pinned

NAMES, RESULTS = pinned("names"), pinned("results")


def find(name):
    module, _, last = name.rpartition(".")
    return getattr(importlib.import_module(module), last)


def signature(function):
    """Each parameter as `name`, `name=default`, or with `*` first if it goes by keyword only."""
    return [
        "*" * (p.kind is p.KEYWORD_ONLY) + p.name + f"={p.default!r}" * (p.default is not p.empty)
        for p in inspect.signature(function).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def members(kind):
    """A class's public attributes, each with its parameters if it is a method."""
    found = {}
    for base in reversed(kind.__mro__):
        if base.__module__ not in ("builtins", "abc"):
            found |= dict.fromkeys(inspect.get_annotations(base))
            for name, member in vars(base).items():
                found[name] = signature(member) if inspect.isfunction(member) else None
    if not dataclasses.is_dataclass(kind):
        found.pop("__init__", None)
    return {name: found[name] for name in found if name == "__init__" or name[0] != "_"}


def assert_takes_the_same_calls(now, then, name):
    in_order = [parameter for parameter in then if parameter[0] != "*"]
    assert len(now) >= len(then), name
    for new, old in zip(now, in_order, strict=False):
        assert old in (new, new.partition("=")[0]), name
    added = {parameter.lstrip("*") for parameter in now[len(in_order) :]}
    by_keyword = {parameter[1:] for parameter in then[len(in_order) :]}
    assert by_keyword <= added, name
    assert all("=" in parameter for parameter in added - by_keyword), name


def assert_has_members(kind, then):
    now = members(kind)
    assert set(then) <= set(now)
    for name, parameters in then.items():
        if parameters is not None:
            assert_takes_the_same_calls(now[name], parameters, name)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_takes_what_it_took(name):
    found, then = find(name), NAMES[name]
    package, _, last = name.rpartition(".")
    if "." not in package:
        assert last in find(f"{package}.__all__")
    if "members" in then:
        assert_has_members(found, then["members"])
    elif "parameters" in then:
        assert_takes_the_same_calls(signature(found), then["parameters"], name)
    else:
        assert found == then["value"]


def results():
    """What the exported functions return, where its class is not exported itself."""
    position = sim.load_position("position.toml")
    run = position.best_run()
    study = analysis.Study("chicago-express", games=2, bots="standard", jobs=1)
    return {
        "position": position,
        "run": run,
        "route": run.routes[0],
        "stop": run.routes[0].stops[0],
        "setup": position.setup,
        "findings": analysis.simulate(study),
        "report": analysis.write_report("odds-chicago"),
    }


def test_results_keep_their_attributes():
    now = results()
    for name, then in RESULTS.items():
        assert_has_members(type(now[name]), then)


def test_a_game_is_played_saved_and_loaded():
    game = sim.new_game("1870", ["Ann", "Bo", "Cy"], options=["diesels"])
    assert isinstance(game, sim.Game)
    bid = next(action for action in game.legal_actions() if action.words == "bid MKT")
    assert isinstance(bid, sim.Action)
    trial = game.copy()
    assert trial.apply(bid.at(bid.prices[0])) == "bid MKT 165"
    with pytest.raises(sim.IllegalAction) as refusal:
        trial.apply("bid MKT 166")
    assert isinstance(refusal.value, sim.InputError)
    assert isinstance(refusal.value, ValueError)
    assert len(refusal.value.faults) == 1
    assert issubclass(sim.InputWarning, UserWarning)
    trial.save(Path("state.toml"))
    assert sim.load_game("state.toml").snapshot() == trial.snapshot()
    assert (game.acting, trial.acting, game.worths()) == (0, 1, [700] * 3)


def test_the_route_search_is_reached_as_the_manual_says():
    from sim.game1870 import network, played, runs

    position = sim.load_position("position.toml")
    where = position.board, position.layout, position.operating
    run = runs.find_run(*where, connection=False, fixed=(), time_limit=None)
    assert (run.revenue, run.optimal) == (position.best_run().revenue, True)
    chosen = [played.PlayedRoute(r.train, stops=[stop.hex for stop in r.stops]) for r in run.routes]
    assert played.check_run(*where, chosen).revenue == run.revenue
    graph = network.track_graph(*where)
    assert graph.nodes["B11-0"]["value"] == 30
    assert routes.best_run(graph, [4, 4, 3]).revenue == run.revenue
    workspace = runs.Workspace()
    compiled = position.board, position.layout, workspace, position.operating
    assert runs.best_revenue(*compiled, 0) == run.revenue
    assert workspace.cut_short == 0
    assert runs.can_connect(*compiled) == (runs.best_revenue(*compiled, 1) > 0)


def test_chicago_express_routes_are_reached_as_the_manual_says():
    from sim.chicago_express.names import PRR
    from sim.chicago_express.routing import best_expansion, track_graph, ways_to_chicago

    graph = track_graph(sim.load_game("chicago-express-state.toml"), PRR)
    best, way = best_expansion(graph), ways_to_chicago(graph)[-1]
    assert (best.hexes, best.cost, best.income, best.actions) == (("K4", "L5", "L6"), 10, 6, 1)
    assert (way.hexes[-1], way.cost, way.actions) == ("A2", 17, 4)


def test_the_titles_are_listed_where_the_manual_says():
    from sim.title import TITLES

    assert {"1870", "chicago-express"} <= set(TITLES)
