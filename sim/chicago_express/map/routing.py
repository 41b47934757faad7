"""A company's route questions, answered exactly on a networkx graph of the hexes."""

from collections.abc import Sequence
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


def best_expansion(graph: "nx.Graph[str]", keep_chicago: bool = False) -> TrackPlan:
    """The most income that one action can add; then the least cost, and the fewest locomotives.

    With `keep_chicago`, only among those that leave Chicago in reach, if it is in reach now.
    """
    costs, incomes = nx.get_node_attributes(graph, "cost"), nx.get_node_attributes(graph, "income")
    cash, stock = graph.graph["cash"], graph.graph["locomotives"]
    plans = [
        TrackPlan(hexes, sum(costs[name] for name in hexes), sum(incomes[name] for name in hexes))
        for hexes in [(), *expansions(_network(graph), graph.neighbors, costs, cash, stock)]
    ]
    plans.sort(key=lambda plan: (-plan.income, plan.cost, len(plan.hexes)))
    if keep_chicago and in_reach_after(graph, ()):
        return next(plan for plan in plans if in_reach_after(graph, plan.hexes))
    return plans[0]


def in_reach_after(graph: "nx.Graph[str]", hexes: Sequence[str]) -> bool:
    """Whether the locomotives left after building these hexes are enough to get to Chicago."""
    if HEXES[CHICAGO] not in graph:
        return False
    left = graph.graph["locomotives"] - len(hexes)
    near = nx.single_source_shortest_path_length(graph, HEXES[CHICAGO], cutoff=left)
    return any(name in near for name in (*_network(graph), *hexes))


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
