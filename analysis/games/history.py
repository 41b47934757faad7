"""`trunkline history`: a game's log, and worth, cash, prices and revenues through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output.answers import Answer
from analysis.output.pictures import PALETTE, check_picture_path, save_figure
from analysis.output.plotting import own_settings
from analysis.output.spreadsheets import header_of, write_csv
from sim.errors import InputError
from sim.events import Event
from sim.files.documents import read_document
from sim.files.replacing import check_output
from sim.game import Decision, PlayedAction, Table
from sim.loading import giving_warnings, open_recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

_MOST_ROUND_LABELS = 48
_HEADINGS = ["action", "round", "words", "played_in", "player", "corporation"]
_MEASURES = ("worth ", "cash ", "price ", "revenue ", "income ", "treasury ")


@dataclass(frozen=True)
class HistoryLine:
    """An action, and the state after it."""

    played: PlayedAction
    round: str
    figures: dict[str, dict[str, int]]
    snapshot: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        played = self.played
        own = _deed_json(played.decision, played.words)
        automatic = [_deed_json(*each) for each in played.automatic]
        return {"action": played.number} | self.snapshot | own | {"automatic": automatic}

    def render(self) -> list["RenderableType"]:
        return [f"{self.played.number}  {self.played.round}  {self.played.words}"]


def _deed_json(actor: Decision | None, words: str) -> dict[str, Any]:
    player, corporation = (actor.player, actor.corporation) if actor else (None, None)
    return {"words": words, "player": player, "corporation": corporation}


@dataclass(frozen=True)
class LogLine:
    event: Event

    def to_json(self) -> dict[str, Any]:
        return self.event.to_json()

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import line

        event = self.event
        if event.kind in ("round", "end"):
            yield ""
        style = {"round": "bold", "end": "bold", "skip": "dim"}.get(event.kind, "")
        yield line(f"{event.action:>4}  {event.round:<8} {event.line}", style)


@dataclass(frozen=True)
class History:
    entries: Sequence[HistoryLine]

    @property
    def holders(self) -> dict[str, list[str]]:
        """Who has a figure at any time, by measure."""
        found: dict[str, dict[str, int]] = {}
        for entry in self.entries:
            for measure, values in entry.figures.items():
                found.setdefault(measure, {}).update(values)
        return {measure: list(values) for measure, values in found.items() if values}

    @property
    def rounds(self) -> dict[str, HistoryLine]:
        """The last action of each round."""
        return {entry.played.round: entry for entry in self.entries}

    def to_json(self) -> dict[str, Any]:
        rounds = [
            {"round": name, "action": e.played.number} | e.figures
            for name, e in self.rounds.items()
        ]
        return {"rounds": rounds}

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid

        for measure, holders in self.holders.items():
            rows = [
                [name, entry.played.number, *(values.get(holder, "") for holder in holders)]
                for name, entry in self.rounds.items()
                if (values := entry.figures.get(measure))
            ]
            title = f"{_heading(measure)} after each round, in $"
            yield grid(Table(title, ["Round", "Action", *holders], rows))

    def rows(self) -> Iterator[list[object]]:
        """A header, then a row for each action."""
        columns = [(measure, name) for measure, names in self.holders.items() for name in names]
        yield [*_HEADINGS, *(f"{measure} {name}" for measure, name in columns), "automatic"]
        for entry in self.entries:
            values = [entry.figures.get(measure, {}).get(name, "") for measure, name in columns]
            played = entry.played
            player, _, corporation = played.decision or Decision("")
            told = [played.number, entry.round, played.words, played.round, player, corporation]
            yield [*told, *values, played.automatic_words]

    @own_settings()
    def plot(self) -> "Figure":
        from matplotlib.figure import Figure

        measures = self.holders
        figure = Figure((11, 0.8 + 2.6 * len(measures)), layout="constrained")
        panels = figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
        actions = [entry.played.number for entry in self.entries]
        everyone = list(dict.fromkeys(name for names in measures.values() for name in names))
        for panel, (measure, holders) in zip(panels, measures.items(), strict=True):
            lines = []
            for holder in holders:
                values = [
                    e.figures.get(measure, {}).get(holder, float("nan")) for e in self.entries
                ]
                dashes, color = divmod(everyone.index(holder), len(PALETTE) - 1)
                style = {"color": PALETTE[color], "linestyle": ("-", "--", ":")[dashes % 3]}
                lines += panel.step(actions, values, where="post", linewidth=1.5, **style)
            labels = [holder[:24] for holder in holders]
            panel.legend(
                lines, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8
            )
            panel.set_title(f"{_heading(measure)}, in $", loc="left", weight="bold", size=11)
            panel.spines[["top", "right"]].set_visible(False)
            panel.grid(color="#e6e6e6")
        starts = {e.played.round: e.played.number for e in reversed(self.entries)}
        marks = _spread(sorted((action, name) for name, action in starts.items()), actions[-1])
        panels[-1].set_xticks(
            [a for a, _ in marks], [name for _, name in marks], rotation=60, size=8
        )
        panels[-1].set_xlabel("Actions, marked where each round begins")
        return figure


def _is_history(table: bytes) -> bool:
    """One to which the user has added no column."""
    header = header_of(table)
    is_plain = all(
        name in (*_HEADINGS, "automatic") or name.startswith(_MEASURES) for name in header
    )
    return is_plain and header[:4] == _HEADINGS[:4]


def _heading(measure: str) -> str:
    return measure.replace("_", " ").capitalize()


def _spread(marks: list[tuple[int, str]], last: int) -> list[tuple[int, str]]:
    """Without the marks that would crowd the one before."""
    kept = marks[:1]
    for mark in marks[1:]:
        if mark[0] - kept[-1][0] > last / _MOST_ROUND_LABELS:
            kept.append(mark)
    return kept


def game_history(
    file: Path,
    csv: Path | None = None,
    plot: Path | None = None,
    each_action: bool = False,
    force: bool = False,
    log: bool = False,
) -> Iterator[Answer]:
    """An answer for each event or action, as it is played, or one for the whole game."""
    if plot:
        check_picture_path(plot, force)
    if csv:
        check_output(csv, _is_history, file, force)
    document = read_document(file)
    recording = open_recording(document)
    if not recording.numbers:
        raise InputError(f"{document.name}: holds no actions, so it has no history; try `show`")
    entries, game = [], recording.game
    with giving_warnings(recording):
        for played in map(recording.logged, range(len(recording.numbers))):
            after = game.round, game.figures(), game.snapshot() if each_action else {}
            entries.append(HistoryLine(played, *after))
            if log:
                yield from map(LogLine, played.events)
            elif each_action:
                yield entries[-1]
    history = History(entries)
    if csv:
        write_csv(csv, history.rows())
    if plot:
        save_figure(history.plot(), plot)
    if not each_action and not log:
        yield history
