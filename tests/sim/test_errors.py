import pickle

import click
import pytest
from click.testing import CliRunner

import cli
from sim.errors import ActionNumber, Argument, Fault, InputError, InputWarning, warn
from sim.files.documents import Document
from sim.files.fields import Faults


def test_an_error_holds_its_faults_as_text_and_as_values():
    fault = Fault("too dear", ActionNumber(7), "game.json")
    error = pickle.loads(pickle.dumps(InputError(fault, "and so on")))
    assert error.faults == error.args == ("game.json: action 7: too dear", "and so on")
    assert str(error) == "game.json: action 7: too dear\nand so on"
    assert error.details == (fault, Fault("and so on"))


def test_a_warning_holds_its_value():
    fault = Fault("joined to \x1b nothing", "tiles.B7", "map.toml", ("B7",))
    with pytest.warns(InputWarning, match="^map.toml: tiles.B7: joined to \ufffd") as caught:
        warn(fault)
    assert caught[0].message.detail == fault


def test_a_fault_keeps_its_hexes_when_it_gains_a_place():
    faults = Faults(Document("map.toml", {}))
    with faults.at("stations"):
        raise InputError(Fault("full", hexes=("B11",)))
    assert faults.found == [Fault("full", "stations", "map.toml", ("B11",))]
    assert Fault("full", "stations", hexes=("B11",)).within(file="map.toml") == faults.found[0]


def test_the_command_line_names_arguments_as_flags(monkeypatch):
    cause = f"give {Argument('out')}, {Argument('lays', 'B9=57/1')} or {Argument('no_flag')}"
    error = InputError(Fault(cause, Argument("time_limit", 3), "game.json"))
    assert str(error) == "game.json: `time_limit=3`: give `out=`, `lays=B9=57/1` or `no_flag=`"

    @click.command()
    def fail():
        raise error

    monkeypatch.setitem(cli.main.commands, "fail", fail)
    told = CliRunner().invoke(cli.main, ["fail"]).stderr
    assert told == "error: game.json: --time-limit 3: give --out, --lay B9=57/1 or `no_flag=`\n"
