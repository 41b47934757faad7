"""Replay against the site's own engine, and its records written again from our log."""

import pytest

from sim.game1870.files.game_record import record_content
from sim.loading import new_game
from tests.sim.game1870.references import GENERATED, REAL, lines, reference
from tests.sim.game1870.setups import ONLINE, load, recording
from tests.sim.ledger import Ledger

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


def follow_trace(content, trace):
    """Replay, giving each action's number and the game once it and its log fit the trace."""
    played = recording(without_revenues(content))
    ledger = Ledger(played.game)
    for index, number in enumerate(played.numbers):
        ledger.add(played.logged(index).events, number)
        if expected := trace.pop(number, None):
            snapshot = played.game.snapshot()
            assert {key: snapshot[key] for key in expected} == expected, f"action {number}"
            ledger.check(expected)
        yield number, played.game
    assert trace == {}
    ledger.check_end(played.game)


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_game_agrees_with_its_trace_and_is_exported_as_it_came(request, name):
    content, trace = reference(request, f"generated/{name}")
    *_, (_, game) = follow_trace(content, trace)
    written = record_content(new_game("1870", game.players, ONLINE, game.setup.options), game.log)
    for ours, theirs in zip(forced_fields(written), forced_fields(content), strict=True):
        assert ours == theirs
    for key in ("players", "status", "result", "game_end_reason"):
        assert written[key] == content[key]


@pytest.mark.parametrize("name", REAL)
def test_a_real_game_agrees_with_its_trace_and_its_revenues_and_reloads(request, shared, name):
    for number, game in follow_trace(*reference(request, f"real/{name}")):
        if number % 50 == 0 or game.state.connecting_count or game.state.ending:
            twin = load(game.to_content())
            assert (twin.snapshot(), twin.to_content()) == (game.snapshot(), game.to_content())
            assert twin.state.supply.tolist() == game.state.supply.tolist()
    runs = lines(shared / "1870" / "real" / f"{name}.runs.jsonl.gz")
    played = {number: line["played"] for number, line in runs.items()}
    assert {run.action: run.run.revenue for run in game.runs} == played
