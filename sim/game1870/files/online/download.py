"""The outside of a download: its players, its options, and the actions that stand after undo."""

import contextlib
import datetime
from typing import Any, NamedTuple

from sim.errors import ActionNumber, InputError, quoted
from sim.files.documents import Document
from sim.files.fields import whole_number
from sim.game import Setup
from sim.game1870.components import MAX_PLAYERS
from sim.game1870.notation.names import option_name

MAX_ACTIONS = 50_000
_MAX_ID = 10**15
_NAME_LENGTH = 200  # leaves room to tell equal names apart, within what a state file takes
# Until then the site kept the operating order after a connection run, and had more 5s and 6s.
_RULES_CHANGED = datetime.date(2023, 11, 1)

OnlineAction = dict[str, Any]


class Download(NamedTuple):
    setup: Setup
    players: list[str]
    seats: dict[str, int]  # by id and by name
    actions: list[OnlineAction]
    last_id: int  # of all the actions, undone ones too
    is_old: bool | None  # None without a date


def number_or_none(value: object, most: int = _MAX_ID) -> int | None:
    """Also from 1.0 or "1", as a spreadsheet or a script may have written it."""
    with contextlib.suppress(InputError):
        return whole_number(value, 0, most)
    return None


def entity_key(entity: object) -> str:
    """One spelling for a player's id or name, or a corporation's id."""
    return str(int(entity) if isinstance(entity, float) and entity.is_integer() else entity)


def is_download(document: Document) -> bool:
    """A file of ours may say `title` for `game`, but its players are names or hold cash."""
    content, players = document.content, document.content.get("players")
    first = players[0] if isinstance(players, list) and players else None
    ours = isinstance(players, dict) or isinstance(first, str)
    ours = ours or (isinstance(first, dict) and "cash" in first)
    return "title" in content and "game" not in content and not ours


def read_download(document: Document) -> Download:
    content = document.content
    listed = content.get("players")
    if not isinstance(listed, list) or not 2 <= len(listed) <= MAX_PLAYERS:
        raise InputError(document.fault("players", f"expected 2 to {MAX_PLAYERS} players"))
    players: list[str] = []
    for seat, player in enumerate(listed, 1):
        name = player.get("name") if isinstance(player, dict) else None
        if not isinstance(name, str | int) or not str(name)[:_NAME_LENGTH].strip():
            raise InputError(document.fault(f"player {seat}", "has no name"))
        name = str(name)[:_NAME_LENGTH].encode(errors="replace").decode()
        while name in players:
            name += f" (seat {seat})"
        players.append(name)
    seats = {str(player["name"]): seat for seat, player in enumerate(listed)}
    seats |= {entity_key(each["id"]): seat for seat, each in enumerate(listed) if "id" in each}
    setup = Setup("1870", len(players), "18xx.games", _options(document))
    return Download(setup, players, seats, *_standing(document), _is_old(content.get("created_at")))


def _options(document: Document) -> tuple[str, ...]:
    settings = document.content.get("settings")
    names = (settings.get("optional_rules") if isinstance(settings, dict) else None) or []
    try:
        if not isinstance(names, list):
            raise InputError("expected a list")
        return tuple(sorted({option_name(name) for name in names}))
    except InputError as error:
        raise InputError(document.fault("settings.optional_rules", str(error))) from None


def _is_old(created: object) -> bool | None:
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if isinstance(created, str):
            return datetime.date.fromisoformat(created[:10]) < _RULES_CHANGED
        if isinstance(created, int | float):
            return datetime.datetime.fromtimestamp(created, datetime.UTC).date() < _RULES_CHANGED
    return None


def _standing(document: Document) -> tuple[list[OnlineAction], int]:
    actions = document.content.get("actions")
    if not isinstance(actions, list):
        raise InputError(document.fault("actions", "expected a list of actions"))
    if len(actions) > MAX_ACTIONS:
        raise InputError(document.fault("actions", f"more than {MAX_ACTIONS:,}, the limit"))
    standing: list[OnlineAction] = []
    messages: list[OnlineAction] = []
    undone: list[list[OnlineAction]] = []
    last = 0
    for action in actions:
        if not isinstance(action, dict) or not isinstance(action.get("type"), str):
            raise InputError(document.fault(f"the action after {last}", "has no type"))
        number = number_or_none(action.get("id", last + 1))
        if number is None or number <= last:
            cause = f"has the id {quoted(action.get('id'))}; ids are whole numbers that rise"
            raise InputError(document.fault(f"the action after {last}", cause))
        action, last = action | {"id": number}, number
        if action["type"] == "message":
            messages.append(action)
        elif action["type"] == "undo":
            undone.append(_take_back(document, standing, action))
        elif action["type"] == "redo":
            if not undone:
                raise InputError(document.fault(ActionNumber(number), "there is nothing to redo"))
            standing += undone.pop()
        else:
            standing.append(action)
            undone.clear()
    return sorted(standing + messages, key=lambda action: action["id"]), last


def _take_back(
    document: Document, standing: list[OnlineAction], undo: OnlineAction
) -> list[OnlineAction]:
    after = number_or_none(undo.get("action_id"))
    if after is None and undo.get("action_id") is not None:
        raise InputError(document.fault(ActionNumber(undo["id"]), "action_id is no whole number"))
    kept = max(0, len(standing) - 1) if after is None else len(standing)
    while after is not None and kept and standing[kept - 1]["id"] > after:
        kept -= 1
    taken = standing[kept:]
    del standing[kept:]
    return taken
