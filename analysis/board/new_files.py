"""The page's list of files, and the new ones that it can start."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analysis.board.saves import Saves
from analysis.board.views import NewFile, argument
from analysis.board.widgets import Block, Button, Buttons, Command, Entry, Text, do
from analysis.titles import ANALYSES, title_analysis
from sim.bot_seats import PERSON
from sim.errors import InputError
from sim.files.parsing import parse
from sim.title import find_title

_MOST_LISTED = 30
_PRACTICE = ("Player 1", "Bot 2", "Bot 3", "Bot 4")


def file_blocks(saves: Saves, given: Path | None, now: Path) -> Iterator[Block]:
    """`given` is the file named on the command line."""
    names = {title: title.replace("-", " ").title() for title in ANALYSES}
    yield Text(f"Open now: {now}", "note")
    yield Buttons([Button("New position", do("new position")), Button("Save a copy", do("copy"))])
    yield Text("Practise against three bots", "heading")
    yield Buttons(
        [Button(n, do("practise", title=t), name=f"Practise {n}") for t, n in names.items()]
    )
    yield Text("Keep a table game", "heading")
    starts = [
        Button(
            f"{name}{f', {rules}' * bool(note)}",
            do("new game", title=title, rules=rules),
            note or None,
            name=f"Start {name}{f', {rules}' * bool(note)}",
        )
        for title, name in names.items()
        for rules, note in (title_analysis(title).rule_sets() or {"": ""}).items()
    ]
    yield Entry("Players, in seat order", "Ann, Bo, Cy", starts)
    paths = [given] * bool(given) + [path for path in saves.listed() if path != given]
    buttons = [
        Button(
            path.name,
            do("open", name="" if path == given else path.name),
            str(path.parent) if path == given else None,
            pressed=path == now,
        )
        for path in paths[:_MOST_LISTED]
        if path
    ]
    yield Text("Open again", "heading")
    yield Text(f"New files are saved in {saves.folder}", "note")
    yield Buttons(buttons, style="list")


def new_position() -> NewFile:
    contents = (title_analysis(title).empty_position() for title in ANALYSES)
    return NewFile("position.toml", next(filter(None, contents)))


def new_table_game(command: Command) -> NewFile:
    players = [name.strip() for name in argument(command, "text", str).split(",") if name.strip()]
    if not players:
        raise InputError("Name the players, with commas between them.")
    title = find_title(argument(command, "title", str)).name
    rules = {"rules": argument(command, "rules", str)} if command.get("rules") else {}
    return NewFile(f"{title}-game.toml", _record(title, players) | rules)


def new_practice(command: Command) -> NewFile:
    title = find_title(argument(command, "title", str))
    seats = [PERSON, *[title.styles[0]] * (len(_PRACTICE) - 1)]
    return NewFile(f"{title.name}-practice.toml", _record(title.name, list(_PRACTICE)), seats)


def _record(title: str, players: list[str]) -> dict[str, Any]:
    return parse(find_title(title).template(players), one_line=False)
