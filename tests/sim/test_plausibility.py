"""A state that play can hardly have led to opens with a warning; a true one opens with none."""

import functools
import operator
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from sim.files.documents import Document, read_document, write_document
from sim.loading import load_game, open_recording, steps

EXAMPLES = Path(__file__).parents[2] / "examples"
STATE, CHICAGO = "1870-state.toml", "chicago-express-state.toml"


def changed(content, changes):
    for place, value in changes.items():
        *tables, key = (int(part) if part.isdigit() else part for part in place.split("."))
        functools.reduce(operator.getitem, tables, content)[key] = value
    return content


def example(name, changes):
    return changed(read_document(EXAMPLES / name).content, changes)


def warned(content):
    return {each.place: each.cause for each in open_recording(Document("s", content)).warnings}


@pytest.mark.parametrize(
    ("name", "changes", "place", "cause"),
    [
        (STATE, {"players.Ann.cash": 14000}, "players.Ann.cash", "$3,595 below zero in phase 2"),
        (STATE, {"players.Bo.cash": 9500}, "players.Bo.cash", "is possible by OR 3.1"),
        (STATE, {"corporations.MKT.cash": 31000}, "corporations.MKT.cash", "below zero"),
        (STATE, {"bank": 100000}, "bank", "leaves it $10,265, not $100,000"),
        (STATE, {"bank_broken": True}, "bank_broken", "hardly have run out by OR 3.1"),
        (STATE, {"round": "OR 3.3"}, "round", "phase 2 has only 2 operating rounds"),
        (STATE, {"round": "OR 1.2"}, "round", "the first set has only 1 operating round,"),
        (STATE, {"set_length": 3}, "set_length", "phase 2 has only 2 operating rounds"),
        (STATE, {"round": "OR 99.1"}, "round", "no game lasts as long as OR 99.1"),
        (STATE, {"round": "SR 31", "operating_rounds": 4}, "round", "no game lasts as long"),
        (STATE, {"players.Ann.cash": 14000, "bank_broken": True}, "players.Ann.cash", "possible"),
        (STATE, {"round": "SR 31"}, "round", "no game lasts as long as SR 31"),
        (
            STATE,
            {"step": "dividend", "corporations.MKT.revenue": 160},
            "corporations.MKT.revenue",
            "$160 is above MKT's best run, which earns $150",
        ),
        (STATE, {"corporations.SLSF.revenue": 9000}, "corporations.SLSF.revenue", "any run"),
        (
            STATE,
            {"corporations.MKT.price": 350, "corporations.MKT.row": 0},
            "corporations.MKT.price",
            "risen to $350 by OR 3.1",
        ),
        (CHICAGO, {"players.Ann.cash": 140}, "players.Ann.cash", "is possible by round 2"),
        (CHICAGO, {"companies.NYC.cash": 2200}, "companies.NYC.cash", "is possible by round 2"),
        (CHICAGO, {"round": 1}, "round", "round 1 allows"),
    ],
)
def test_a_slip_is_warned_of_at_its_key(name, changes, place, cause):
    warnings = warned(example(name, changes))
    assert list(warnings) == [place]
    assert cause in warnings[place]


def test_the_best_run_itself_may_be_waiting_to_be_paid():
    assert warned(example(STATE, {"step": "dividend", "corporations.MKT.revenue": 150})) == {}


def test_a_bank_below_zero_late_in_the_game_must_be_meant():
    late = load_game(EXAMPLES / "game.json", at="SR 6").to_content()
    changed(late, {"players.1.cash": 12000})
    [cause] = warned(late).values()
    assert cause.endswith("check the cash, or add `bank_broken = true`")
    assert warned(late | {"bank_broken": True}) == {}


@pytest.mark.parametrize("name", ["game.json", "chicago-express-game.json"])
def test_the_states_of_a_whole_game_are_plausible(name):
    recording = open_recording(read_document(EXAMPLES / name))
    for index, _ in enumerate(steps(recording)):
        if index % (len(recording.numbers) // 40) == 0 or recording.game.is_over:
            assert warned(recording.game.to_content()) == {}, index


@pytest.mark.parametrize(
    "line",
    [
        "show",
        "run",
        "play",
        "play pass",
        "history",
        "odds --games 2 --bots standard --jobs 1",
        "advise --playouts 100 --bots standard --jobs 1",
        "simulate --games 2 --bots standard --jobs 1",
    ],
)
def test_every_command_warns_once(tmp_path, recwarn, line):
    path, (command, *words) = tmp_path / "state.toml", line.split()
    write_document(path, example(CHICAGO, {"players.Ann.cash": 1400, "moves": ["auction PRR"]}))
    done = CliRunner().invoke(cli.main, [command, str(path), *words], catch_exceptions=False)
    assert (done.exit_code, done.stderr.count("players.Ann.cash: with $1,400 here")) == (0, 1)
