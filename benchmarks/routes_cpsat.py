"""The baseline: the best run as an OR-Tools CP-SAT model, solved on one worker."""

import math
import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import networkx as nx
from ortools.sat.python import cp_model

from sim.game1870.components import HEXES, TRAIN_KINDS
from sim.game1870.files.position_file import Position

NO_BOUND = 10**9


class Answer(NamedTuple):
    total: int
    bound: int  # the total, if it is proven
    seconds: float  # of the solver's CPU, without building the model


def solve_position(position: Position, crowded: bool, limit: float = math.inf) -> Answer:
    """The operating corporation's best run, or what `limit` units of the solver's work find."""
    board, layout, corporation = position.board, position.layout, position.runner()
    lengths = [
        board.trains[kind].stops
        for kind in range(TRAIN_KINDS)
        for _ in range(layout.trains[corporation, kind])
    ]
    charter = board.charters[corporation]
    ends = f"{HEXES[charter.home]}-0", f"{HEXES[charter.destination]}-0"
    model = _model(position.track_graph(), lengths, ends if position.connection_run else None)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # Unlike the clock, this count does not depend on what else the machine is doing.
    solver.parameters.max_deterministic_time = limit
    if crowded:
        solver.parameters.linearization_level = 2  # a few times faster there than the default
    started = time.process_time()
    status = solver.solve(model)
    seconds = time.process_time() - started
    if status == cp_model.UNKNOWN:
        return Answer(0, NO_BOUND, seconds)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise RuntimeError(f"CP-SAT ended with {solver.status_name(status)}")
    return Answer(round(solver.objective_value), round(solver.best_objective_bound), seconds)


def _model(
    graph: nx.MultiGraph, lengths: Sequence[int], connection: tuple[Hashable, Hashable] | None
) -> cp_model.CpModel:
    # The search is given only track that the corporation reaches, so the baseline is too.
    stations = {stop for stop, own in graph.nodes(data="station") if own}
    parts = [part for part in nx.connected_components(graph) if part & stations]
    graph = graph.subgraph(stop for stop in graph if any(stop in part for part in parts))
    number = {stop: index for index, stop in enumerate(graph, 1)}  # 0 closes each circuit

    model = cp_model.CpModel()
    users = defaultdict(list)
    revenue, connecting = [], []
    for length in lengths:
        idle = model.new_bool_var("")
        arcs, visits, ends = [(0, 0, idle)], {}, {}
        for stop, data in graph.nodes(data=True):
            visit, first, last = (model.new_bool_var("") for _ in range(3))
            arcs += [(number[stop], number[stop], ~visit), (0, number[stop], first)]
            arcs += [(number[stop], 0, last)]
            model.add_at_most_one(first, last)
            model.add_implication(idle, ~visit)
            if not data["passable"]:
                model.add(visit == first + last)
            visits[stop], ends[stop] = visit, first + last
            revenue.append(data["value"] * visit + data["end_bonus"] * ends[stop])
        for one, other, hexsides in graph.edges(data="hexsides"):
            for tail, head in ((one, other), (other, one)):
                arcs.append((number[tail], number[head], model.new_bool_var("")))
                for hexside in hexsides:
                    users[hexside].append(arcs[-1][2])
        model.add_circuit(arcs)
        model.add(sum(visits.values()) <= length)
        model.add_bool_or([idle, *(visits[stop] for stop in graph if stop in stations)])
        if connection:
            connecting.append(model.new_bool_var(""))
            model.add(sum(ends[stop] for stop in connection) == 2).only_enforce_if(connecting[-1])
    if connection:
        model.add_bool_or(connecting)
    for literals in users.values():
        model.add_at_most_one(literals)
    model.maximize(sum(revenue))
    return model
