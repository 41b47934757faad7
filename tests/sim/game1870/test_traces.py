"""Replay against the site's own engine, and its records written again from our log."""

import pytest

from sim.game1870.records import record_content
from sim.loading import steps
from tests.sim.game1870.references import ALL_GAMES, REAL, lines, reference
from tests.sim.game1870.tables import load, recording

pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")


def without_revenues(content):
    """So that a run can only be priced by our own rules."""
    for action in content["actions"]:
        for route in action.get("routes", ()):
            for key in ("revenue", "revenue_str", "hexes"):
                route.pop(key, None)
    return content


def forced_fields(content):
    """Each action, less the choices among equal tiles and trains, and what the site ignores."""
    for action in content["actions"]:
        for part in (action, *action.get("auto_actions", ())):
            fields = {key: part[key] for key in part.keys() - {"auto_actions", "slot"}}
            for key in fields.keys() & {"tile", "city", "train", "exchange"}:
                from_the_bank = key == "train" and part.get("price") in (80, 630, 950, 1100)
                fields[key] = part[key] if from_the_bank else part[key].split("-")[0]
            if "routes" in fields:
                fields["routes"] = [
                    (
                        route["train"].split("-")[0],
                        sorted(route["nodes"]),
                        sorted(min(hexes, hexes[::-1]) for hexes in route["connections"]),
                    )
                    for route in part["routes"]
                ]
            yield fields


@pytest.mark.parametrize("name", ALL_GAMES)
def test_a_game_agrees_with_its_trace_after_every_action(request, name):
    content, trace = reference(request, name)
    played = recording(without_revenues(content))
    start = played.game.copy()
    for number, _ in steps(played):
        if expected := trace.pop(number, None):
            snapshot = played.game.snapshot()
            assert {key: snapshot[key] for key in expected} == expected, f"action {number}"
    assert trace == {}
    if name.startswith("generated"):
        written = record_content(start, played.game.log)
        for ours, theirs in zip(forced_fields(written), forced_fields(content), strict=True):
            assert ours == theirs
        for key in ("players", "status", "result", "game_end_reason"):
            assert written[key] == content[key]


@pytest.mark.parametrize("name", REAL)
def test_a_real_game_prices_its_runs_as_the_site_and_reloads_throughout(request, shared, name):
    played = recording(without_revenues(reference(request, f"real/{name}")[0]))
    game = played.game
    for number, _ in steps(played):
        if number % 40 == 0 or game.state.connecting_count or number == played.numbers[-1]:
            twin = load(game.to_content())
            assert (twin.snapshot(), twin.to_content()) == (game.snapshot(), game.to_content())
            assert twin.state.supply.tolist() == game.state.supply.tolist()
    runs = lines(shared / "1870" / "real" / f"{name}.runs.jsonl.gz")
    assert {run.action: run.run.revenue for run in game.runs} == {
        number: line["played"] for number, line in runs.items()
    }
