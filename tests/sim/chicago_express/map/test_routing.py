"""The route questions, against methods that share no code with them."""

import functools
import itertools

import networkx as nx
import pytest

from sim.chicago_express.components import COMPANIES, DATA, HEXES, PRR
from sim.chicago_express.map.routing import (
    best_expansion,
    in_reach_after,
    track_graph,
    ways_to_chicago,
)
from sim.chicago_express.variants import neighbors
from sim.errors import IllegalAction
from sim.files.documents import read_document
from sim.loading import steps
from tests.sim.chicago_express.rules.test_traces import GAMES
from tests.sim.chicago_express.setups import PRR_TO_D2, TITLE, position


@functools.cache
def positions():
    """Games with a shareholder of one company on turn and the dials at 0, and that company."""
    found = []
    for path in GAMES:
        recording = TITLE.open(read_document(path))
        for number, _ in steps(recording):
            game, company = recording.game.copy(), number % 4
            if number % 17 == 0 and "auction" not in game.snapshot() and not game.is_over:
                game.state.turn = max(range(6), key=lambda s: game.state.players[s].shares[company])
                for dial in range(3):
                    game.state.dials[dial] = 0
                found.append((game, company))
    return found


def around(hexes):
    return {HEXES[n] for name in hexes for n in neighbors(HEXES.index(name))} - set(hexes)


def built(game, company, hexes):
    """The income gained and the money spent when the engine plays this expansion."""
    before, game = game.state.companies[company], game.copy()
    game.apply(" ".join(["expand", COMPANIES[company], *hexes]))
    after = game.state.companies[company]
    return after.income - before.income, before.cash - after.cash


def test_the_best_expansion_is_the_best_that_the_engine_accepts():
    for game, company in positions()[::2]:
        own = game.snapshot()["companies"][COMPANIES[company]]["hexes"]
        best, lines = (0, 0, 0), [()]
        for _ in range(3):
            longer = {frozenset((*a, b)): (*a, b) for a in lines for b in around([*own, *a])}
            lines = []
            for line in longer.values():
                try:
                    income, cost = built(game, company, line)
                except IllegalAction:
                    continue
                lines.append(line)
                best = max(best, (income, -cost, -len(line)))
        found = best_expansion(track_graph(game, company))
        assert (found.income, -found.cost, -len(found.hexes)) == best
        assert not found.hexes or built(game, company, found.hexes) == (found.income, found.cost)


def cheapest_by_length(game, company):
    """Dijkstra over (hex, locomotives used), with the costs worked out from the snapshot."""
    track = {name: railway["hexes"] for name, railway in game.snapshot()["companies"].items()}
    own, graph = track[COMPANIES[company]], nx.DiGraph()
    for name, data in DATA["hexes"].items():
        crowd = sum(name in hexes for hexes in track.values())
        if name not in own and not (crowd and data["kind"] in ("forest", "mountain", "start")):
            for other, used in itertools.product(around([name]), range(30)):
                graph.add_edge((other, used), (name, used + 1), weight=data["cost"] * (crowd + 1))
    graph.add_nodes_from((name, 0) for name in own)
    costs = nx.multi_source_dijkstra_path_length(graph, {(name, 0) for name in own})
    return {used: cost for (name, used), cost in costs.items() if name == "A2"}


def test_the_ways_to_chicago_are_the_cheapest_of_each_length():
    choices = 0
    for game, company in positions():
        expected = []
        for used, cost in sorted(cheapest_by_length(game, company).items()):
            if not expected or cost < expected[-1][1]:
                expected.append((used, cost))
        graph = track_graph(game, company)
        ways = ways_to_chicago(graph)
        assert [(len(way.hexes), way.cost) for way in ways] == expected
        for way in ways:
            assert nx.is_path(graph, way.hexes)
            assert sum(graph.nodes[name]["cost"] for name in way.hexes) == way.cost
        choices += len(ways) > 1
    assert choices


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
def test_a_company_can_be_cut_off():
    walls = {f"hexes.{name}.kind": "forest" for name in ("B2", "A3")}
    game = position(track={"PRR": f"{PRR_TO_D2} C3 B2 A3"}, settings=walls)
    assert ways_to_chicago(track_graph(game, COMPANIES.index("NYC"))) == []
    assert ways_to_chicago(track_graph(game, PRR))[0].hexes == ("A2",)


def test_chicago_is_in_reach_after_an_expansion_just_when_the_game_then_has_a_way():
    seen = set()
    for (game, company), spare in zip(positions(), itertools.cycle(range(3))):
        game, graph = game.copy(), track_graph(game, company)
        if not (ways := ways_to_chicago(graph)) or not ways[0].hexes:
            continue
        railway = game.state.companies[company]
        railway.locomotives = min(railway.locomotives, len(ways[0].hexes) + spare)
        graph = track_graph(game, company)
        for keep in (False, True):
            after, hexes = game.copy(), best_expansion(graph, keep).hexes
            if hexes and not after.is_over:
                after.apply(" ".join(["expand", COMPANIES[company], *hexes]))
            shortest = ways_to_chicago(track_graph(after, company))[0]
            in_reach = len(shortest.hexes) <= after.state.companies[company].locomotives
            assert in_reach_after(graph, hexes) == in_reach
            assert not keep or in_reach == in_reach_after(graph, ())
            seen.add((keep, in_reach))
    assert {(False, False), (False, True), (True, True)} <= seen
