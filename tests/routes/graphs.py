"""Track graphs for tests."""

import random

import networkx as nx


def track(stops, *stretches):
    """Stops as `{"A": "30 station"}` (or "blocked", or "+20" for an end bonus); stretches as
    "A B", followed by the names of their hexsides."""
    graph = nx.MultiGraph()
    for name, text in stops.items():
        value, *words = text.split()
        graph.add_node(
            name,
            value=int(value),
            end_bonus=sum(int(word) for word in words if word[0] == "+"),
            station="station" in words,
            passable="blocked" not in words,
        )
    for stretch in stretches:
        one, other, *hexsides = stretch.split()
        graph.add_edge(one, other, hexsides=hexsides)
    return graph


def _add_stop(graph, stop, dice, station):
    graph.add_node(
        stop,
        value=dice.choice([0, 10, 10, 20, 20, 30, 40, 60]),
        end_bonus=dice.choice([0] * 6 + [20, 50]),
        station=station,
        passable=dice.random() < 0.85,
    )


def random_case(seed):
    """A graph, trains, and the other arguments of `best_run`."""
    dice = random.Random(seed)
    size = dice.randint(2, 9)
    graph = nx.MultiGraph()
    for stop in range(size):
        _add_stop(graph, stop, dice, stop == 0 or dice.random() < 0.25)
    for _ in range(dice.randint(size - 1, 2 * size)):
        hexsides = [dice.randrange(3 * size) for _ in range(dice.randint(0, 3))]
        graph.add_edge(dice.randrange(size), dice.randrange(size), hexsides=hexsides)
    trains = dice.choices([2, 2, 3, 3, 4, 5, 6, "D", "D"], k=dice.randint(1, 4))
    connection = tuple(dice.sample(range(size), 2)) if dice.random() < 0.3 else None
    return graph, trains, {"connection": connection, "used": range(dice.choice([0, 0, 2]))}


def lattice(rows, columns, seed=0):
    """A triangular mesh with stations spread over it, where some stretches share a hexside."""
    dice = random.Random(seed)
    graph = nx.MultiGraph()
    for stop in range(rows * columns):
        _add_stop(graph, stop, dice, stop % (rows * columns // 3) == columns // 2)
    for stop in range(rows * columns):
        for step in (1, columns, columns + 1):
            if stop + step in graph and (step == columns or (stop + 1) % columns):
                exits = [(end, dice.randrange(6)) for end in (stop, stop + step)]
                graph.add_edge(stop, stop + step, hexsides=exits)
    return graph
