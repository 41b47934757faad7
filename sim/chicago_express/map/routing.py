"""A company's route questions, answered exactly on a networkx graph of the hexes."""

from typing import NamedTuple

import networkx as nx

from sim.chicago_express.components import CHICAGO, HEXES, MAX_BUILD
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.rules.legal_moves import expansions, occupied, open_hexes
from sim.chicago_express.state import divide_up, hex_income
from sim.chicago_express.variants import neighbors


class TrackPlan(NamedTuple):
    """Hexes to build, in an order that connects, with their cost and the income that they add."""

    hexes: tuple[str, ...]
    cost: int
    income: int

    @property
    def actions(self) -> int:
        return divide_up(len(self.hexes), MAX_BUILD)


def track_graph(game: ChicagoExpress, company: int) -> "nx.Graph[str]":
    """The hexes that the company has (`built`) or could enter (`cost`, `income`), by their ids.

    The graph itself carries the company's `cash` and `locomotives`.
    """
    board, state, railway = game.board, game.state, game.state.companies[company]
    graph: nx.Graph[str] = nx.Graph(cash=railway.cash, locomotives=railway.locomotives)
    built, costs = occupied(state, company), open_hexes(board, state, company)
    graph.add_nodes_from((HEXES[hex_index] for hex_index in built), built=True)
    for hex_index, cost in costs.items():
        graph.add_node(
            HEXES[hex_index], built=False, cost=cost, income=hex_income(board, state, hex_index)
        )
    graph.add_edges_from(
        (HEXES[hex_index], HEXES[other])
        for hex_index in (*built, *costs)
        for other in neighbors(hex_index)
        if HEXES[other] in graph
    )
    return graph


def _network(graph: "nx.Graph[str]") -> list[str]:
    return [name for name, data in graph.nodes.items() if data["built"]]


def best_expansion(graph: "nx.Graph[str]") -> TrackPlan:
    """The most income that one action can add; then the least cost, and the fewest locomotives."""
    costs, incomes = nx.get_node_attributes(graph, "cost"), nx.get_node_attributes(graph, "income")
    cash, stock = graph.graph["cash"], graph.graph["locomotives"]
    routes = [
        TrackPlan(hexes, sum(costs[name] for name in hexes), sum(incomes[name] for name in hexes))
        for hexes in [(), *expansions(_network(graph), graph.neighbors, costs, cash, stock)]
    ]
    return min(routes, key=lambda route: (-route.income, route.cost, len(route.hexes)))


def ways_to_chicago(graph: "nx.Graph[str]") -> list[TrackPlan]:
    """From the shortest way to the cheapest, each longer one saving money. Empty if cut off.

    Locomotives are limited, so the plain cheapest path is not enough: this finds the cheapest way
    of every length. Among equals, it takes the one that adds most income.
    """
    goal = HEXES[CHICAGO]
    best = dict.fromkeys(_network(graph), TrackPlan((), 0, 0))
    ways, latest = [best[goal]] if goal in best else [], dict(best)
    while latest:
        longer: dict[str, TrackPlan] = {}
        for name, route in latest.items():
            for other in graph[name]:
                data = graph.nodes[other]
                if other in best and (
                    data["built"] or best[other].cost <= route.cost + data["cost"]
                ):
                    continue
                way = TrackPlan(
                    (*route.hexes, other), route.cost + data["cost"], route.income + data["income"]
                )
                longer[other] = min(longer.get(other, way), way, key=lambda r: (r.cost, -r.income))
        best |= longer
        ways += [longer[goal]] if goal in longer else []
        latest = longer
    return ways
