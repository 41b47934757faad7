from collections import defaultdict

import click
import pytest

from cli import main
from tests.released.using import answers, pinned

FLAGS, FIELDS = pinned("flags"), pinned("fields")


def parameters(name):
    """Options by each of their spellings, and arguments by their place."""
    context = click.Context(main, **main.context_settings)
    command = main if name == "trunkline" else main.get_command(context, name)
    found, place = {}, 0
    for parameter in command.get_params(context):
        spellings = parameter.opts
        if isinstance(parameter, click.Argument):
            place += 1
            spellings = [f"argument {place}"]
        for spelling in spellings:
            found[spelling] = {
                "takes_value": not getattr(parameter, "is_flag", False),
                "multiple": parameter.multiple or parameter.nargs == -1,
                "type": parameter.type.name,
                "required": parameter.required,
                "choices": list(getattr(parameter.type, "choices", ())),
            }
    return found


def fields(line):
    """The types met at each path into a command's JSON, such as `routes[].revenue`."""
    found = defaultdict(set)

    def walk(path, value):
        found[path].add("null" if value is None else type(value).__name__)
        if isinstance(value, dict):
            for key, part in value.items():
                walk(f"{path}.{key}", part)
        elif isinstance(value, list):
            for part in value:
                walk(f"{path}[]", part)

    for answer in answers(line):
        walk("", answer)
    return found


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_takes_what_it_took(command):
    now = parameters(command)
    for name, then in FLAGS[command].items():
        assert name in now
        for trait in ("takes_value", "multiple", "type"):
            assert now[name][trait] == then[trait], name
        assert set(then["choices"]) <= set(now[name]["choices"]), name
    required = {name for name, then in FLAGS[command].items() if then["required"]}
    assert {name for name in now if now[name]["required"]} <= required


@pytest.mark.parametrize("line", FIELDS)
def test_json_keeps_its_fields_and_their_types(line):
    now = fields(line)
    assert [path for path in FIELDS[line] if path not in now] == []
    for path, types in FIELDS[line].items():
        # A field that was null throughout has shown no type yet.
        if types != "null":
            assert now[path] <= set(types.split()), path
            assert now[path] != {"null"}, path
