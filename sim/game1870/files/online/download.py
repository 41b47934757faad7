"""The outside of a download: its players, its options, and the actions that stand after undo."""

import bisect
import contextlib
import datetime
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sim.errors import ActionNumber, Fault, InputError, quoted
from sim.files.documents import Document
from sim.files.fields import Faults, whole_number
from sim.game import Setup
from sim.game1870.components import MAX_PLAYERS
from sim.game1870.notation.names import option_name

MAX_ACTIONS = 50_000
_MAX_ID = 10**15
_MOST_OPTIONS = 100
_NAME_LENGTH = 200  # leaves room to tell equal names apart, within what a state file takes
# Until then the site kept the operating order after a connection run, and had more 5s and 6s.
_RULES_CHANGED = datetime.date(2023, 11, 1)

OnlineAction = dict[str, Any]


class Download(NamedTuple):
    setup: Setup
    players: list[str]
    seats: dict[str, int]  # by id and by name
    actions: list[OnlineAction]  # each with its number as its `id`
    last_id: int  # of all the actions, undone ones too
    is_old: bool | None  # None where no date tells
    warnings: list[Fault]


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
    content, faults = document.content, Faults(document)
    if content.get("status") == "archived" and not content.get("actions"):
        cause = "the site has archived this game and deleted its moves, so it cannot be replayed"
        raise InputError(document.fault("status", cause))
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
    settings = content["settings"] if isinstance(content.get("settings"), dict) else {}
    setup = Setup("1870", len(players), "18xx.games", _options(settings, faults))
    faults.refuse()
    if settings.get("pin"):
        cause = "the game was played on an older version of the site, whose rules may differ"
        faults.warn("settings.pin", cause)
    standing, last_id = _standing(document, faults)
    return Download(setup, players, seats, standing, last_id, _is_old(content), faults.warnings)


def _options(settings: Mapping[str, Any], faults: Faults) -> tuple[str, ...]:
    place, names = "settings.optional_rules", settings.get("optional_rules") or []
    if not isinstance(names, list):
        faults.add(place, "expected a list")
        return ()
    options = set()
    for name in names[:_MOST_OPTIONS]:
        try:
            options.add(option_name(name))
        except InputError:
            faults.warn(place, f"unknown option {quoted(name)}; it is ignored, as on the site")
    return tuple(sorted(options))


def _is_old(content: Mapping[str, Any]) -> bool | None:
    """A game that was cloned or imported into hotseat bears the date of that day."""
    is_hotseat = content.get("mode") == "hotseat" or str(content.get("id")).startswith("hs_")
    is_old = _is_old_date(content.get("created_at"))
    return None if is_hotseat and not is_old else is_old


def _is_old_date(created: object) -> bool | None:
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if isinstance(created, str):
            return datetime.date.fromisoformat(created[:10]) < _RULES_CHANGED
        if isinstance(created, int | float):
            return datetime.datetime.fromtimestamp(created, datetime.UTC).date() < _RULES_CHANGED
    return None


def _standing(document: Document, faults: Faults) -> tuple[list[OnlineAction], int]:
    """The site plays actions in the order of their list, whatever their ids."""
    actions = document.content.get("actions")
    if not isinstance(actions, list):
        raise InputError(document.fault("actions", "expected a list of actions"))
    if len(actions) > MAX_ACTIONS:
        raise InputError(document.fault("actions", f"more than {MAX_ACTIONS:,}, the limit"))
    ids = _ids(document, actions)
    numbers = _numbers(ids, faults)
    standing: list[int] = []  # this and the next hold indexes into the list
    messages: list[int] = []
    undone: list[list[int]] = []
    first_with_id: dict[int | None, int] = {}
    for index, action in enumerate(actions):
        try:
            if action["type"] == "message":
                messages.append(index)
            elif action["type"] == "undo":
                kept = _kept_by_undo(action, standing, ids, first_with_id)
                undone.append(standing[kept:])
                del standing[kept:]
            elif action["type"] == "redo":
                if not undone:
                    raise InputError("there is nothing to redo")
                standing += undone.pop()
            else:
                standing.append(index)
                undone.clear()
        except InputError as error:
            raise InputError(document.fault(ActionNumber(numbers[index]), str(error))) from None
        first_with_id.setdefault(ids[index], index)
    numbered = [actions[index] | {"id": numbers[index]} for index in sorted(standing + messages)]
    return numbered, max(numbers, default=0)


def _ids(document: Document, actions: Sequence[Any]) -> list[int | None]:
    """One that is left out follows the one before; one that is no number is None."""
    ids, last = [], 0
    for action in actions:
        if not isinstance(action, dict) or not isinstance(action.get("type"), str):
            raise InputError(document.fault(f"the action after {last}", "has no type"))
        ids.append(number_or_none(action.get("id", last + 1)))
        last = ids[-1] or last
    return ids


def _numbers(ids: Sequence[int | None], faults: Faults) -> list[int]:
    """The ids, unless they would not lead to a moment of the game: then 1, 2, 3 and so on."""
    numbers = [number for number in ids if number]
    if len(numbers) < len(ids) or numbers != sorted(numbers):
        cause = "their ids are not whole numbers that rise, so they are numbered from 1 as listed"
        faults.warn("actions", cause)
        return list(range(1, len(ids) + 1))
    if repeated := [after for before, after in pairwise(numbers) if before == after]:
        others = f", like {len(set(repeated)) - 1} more" * (len(set(repeated)) > 1)
        cause = f"this id is given twice{others}; the actions are played in the order listed"
        faults.warn(ActionNumber(repeated[0]), cause)
    return numbers


def _kept_by_undo(
    undo: OnlineAction,
    standing: Sequence[int],
    ids: Sequence[int | None],
    first_with_id: Mapping[int | None, int],
) -> int:
    """How many of the standing actions stay."""
    if undo.get("action_id") is None:
        return max(0, len(standing) - 1)
    if (after := number_or_none(undo["action_id"])) is None:
        raise InputError("action_id is no whole number")
    if after and after in first_with_id:
        return bisect.bisect_right(standing, first_with_id[after])
    return bisect.bisect_right(standing, after, key=lambda index: ids[index] or 0) if after else 0
