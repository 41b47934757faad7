"""Files that hold a game of 1870: a start or a download, and the actions typed after it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from typing import Any

from sim.errors import ActionNumber, Argument, Fault, IllegalAction, InputError, quoted
from sim.files.action_lists import actions_in, actions_key, edited_actions
from sim.files.documents import Document, format_version
from sim.files.fields import Faults, words
from sim.files.formatting import toml_value
from sim.files.players import read_players
from sim.game import Decision, PlayedAction, Recording
from sim.game1870.components import MAX_PLAYERS
from sim.game1870.files import position_file
from sim.game1870.files.export import record_content
from sim.game1870.files.online.download import MAX_ACTIONS, is_download
from sim.game1870.files.online.replay import OnlineReplay
from sim.game1870.files.setup import read_setup
from sim.game1870.files.state_file.reading import STATE_KEYS, read_state
from sim.game1870.files.stated_result import result_warnings
from sim.game1870.files.versions import VersionWatch, with_newest_version
from sim.game1870.game import Game1870

__all__ = [
    "Recording1870",
    "record_content",
    "template",
    "without_last_action",
]

_AFTER_DOWNLOAD = "typed_actions"
_RECORD_KEYS = ("players", "actions", "moves", "result")
_OTHER_KEYS = (
    *("game", "title", "format_version", "rules", "options", "settings"),
    *("name", "id", "note", "comment"),
)


def template(players: Sequence[str] | None) -> str:
    if players is None:
        return position_file.template()
    text = resources.files(__package__).joinpath("game.toml").read_text(encoding="utf-8")
    return text.replace("PLAYERS", toml_value(list(players)))


class Recording1870(Recording):
    """The actions in words are numbered on from those of the download, if there is one."""

    game: Game1870
    warnings: list[Fault]

    def __init__(self, document: Document) -> None:
        self.document, faults = document, Faults(document)
        self.download = OnlineReplay(document) if is_download(document) else None
        self.key = _AFTER_DOWNLOAD if self.download else actions_key(document, "actions")
        self.typed: list[Any] = []
        self.added: list[str] = []
        with faults.at(self.key):
            self.typed = _typed(document.content.get(self.key))
        if self.download:
            self.game = self.download.game
        else:
            self.game = _first_state(document, bool(self.typed), faults)
        faults.refuse()
        self.warnings = self.download.warnings if self.download else faults.warnings
        downloaded = self.download.numbers if self.download else []
        first = self.download.download.last_id + 1 if self.download else 1
        self.downloaded = len(downloaded)
        self.numbers = [*downloaded, *range(first, first + len(self.typed))]
        self.next_number = first + len(self.typed)
        is_unsaid = self.game.setup.is_version_1 and document.get("format_version") is None
        self._watch = VersionWatch(self.game) if is_unsaid else None
        self._warn_of_version(0)

    def play(self, index: int) -> str:
        if self.download and index < self.downloaded:
            return self.download.play(index)
        words = self._apply(self.numbers[index], self.typed[index - self.downloaded]).words
        if not self.download and index == len(self.numbers) - 1:
            self.warnings += result_warnings(self.document, self.game)
        return words

    def actor(self, index: int) -> Decision | None:
        if self.download and index < self.downloaded:
            return self.download.actor(index)
        return self.game.decision

    def logged(self, index: int) -> PlayedAction:
        if self.download and index < self.downloaded:
            return self.download.logged(index)
        return super().logged(index)

    def add(self, action: str) -> PlayedAction:
        number = self.next_number + len(self.added)
        with self.game.logging(number) as events:
            played = self._apply(number, action)
        self.added.append(played.words)
        return replace(played, events=events)

    def _apply(self, number: int, action: object) -> PlayedAction:
        self.game.action_number = number - 1
        try:
            if not isinstance(action, str):
                raise IllegalAction(f'expected words such as "pass", not {quoted(action)}')
            played = self.game.play_words(action)
        except IllegalAction as error:
            raise IllegalAction(self.document.fault(ActionNumber(number), str(error))) from None
        self._warn_of_version(number, action)
        return played

    def _warn_of_version(self, number: int, action: str | None = None) -> None:
        if self._watch and (rule := self._watch.difference(action)):
            when = f"at action {number}" if number else "from the start"
            cause = (
                f"missing, so the file is played as version 1, which differs from the rule book "
                f"{when}: by the book, {rule}. Add format_version = 1 to keep the game as it "
                "is, or format_version = 2 if your table followed the book"
            )
            self.warnings.append(self.document.fault("format_version", cause))
            self._watch = None

    def to_content(self) -> dict[str, Any]:
        return self.content_with([*self.typed, *self.added])

    def content_with(self, typed: Sequence[str]) -> dict[str, Any]:
        content = dict(self.document.content)
        content[self.key] = edited_actions(content.get(self.key), self.typed, typed)
        if not self.download:
            content.pop("result", None)
            if typed and not self.typed:
                return with_newest_version(self.document, content)
        elif not content[self.key]:
            del content[self.key]
        return content


def _typed(value: object) -> list[Any]:
    """A list, or one text with an action on each line."""
    if isinstance(value, str):
        value = actions_in(value)
    if value is not None and not isinstance(value, list):
        raise InputError(f"expected a list of actions in words, not {quoted(value)}")
    if len(value or []) > MAX_ACTIONS:
        raise InputError(f"more than {MAX_ACTIONS:,}, the limit")
    return value or []


def _first_state(document: Document, has_actions: bool, faults: Faults) -> Game1870:
    players = read_players(document.get("players"), "1870", MAX_PLAYERS, faults)
    setup = read_setup(document, len(players) or 4, faults)
    setup = replace(setup, is_version_1=has_actions and format_version(document) == 1)
    if not players:
        raise InputError(*faults.found)
    stated = any("_".join(words(key)) in (*STATE_KEYS, "companies") for key in document.content)
    if stated or any(players.values()):
        return read_state(document, setup, players, faults, _RECORD_KEYS)
    faults.table("", document.content, (*_OTHER_KEYS, *_RECORD_KEYS, *STATE_KEYS))
    return Game1870(setup, list(players))


def without_last_action(document: Document) -> dict[str, Any]:
    recording = Recording1870(document)
    if recording.typed:
        return recording.content_with(recording.typed[:-1])
    cause = "there is no action to take back"
    if recording.download:
        way = f"{Argument('before', 'N')} and {Argument('save', 'FILE')}"
        cause = f"a download's own actions stay; to go back, use `show` with {way}"
    raise InputError(document.fault("actions", cause))
