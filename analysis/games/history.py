"""`trunkline history`: worth, cash, prices and revenues through a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output.answers import Answer
from analysis.output.pictures import PALETTE, check_picture_path, save_figure
from analysis.output.plotting import own_settings
from analysis.output.spreadsheets import write_csv
from sim.errors import InputError
from sim.files.documents import read_document
from sim.files.outputs import check_output
from sim.game import Decision, Table
from sim.loading import giving_warnings, open_recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

_MOST_ROUND_LABELS = 48


@dataclass(frozen=True)
class HistoryLine:
    """An action, and the state after it."""

    action: int
    words: str
    played_in: str
    actor: Decision | None
    round: str
    figures: dict[str, dict[str, int]]
    snapshot: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return {"action": self.action} | self.snapshot | {"words": self.words}

    def render(self) -> list["RenderableType"]:
        return [f"{self.action}  {self.played_in}  {self.words}"]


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
        return {entry.played_in: entry for entry in self.entries}

    def to_json(self) -> dict[str, Any]:
        rounds = [
            {"round": name, "action": e.action} | e.figures for name, e in self.rounds.items()
        ]
        return {"rounds": rounds}

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid

        for measure, holders in self.holders.items():
            rows = [
                [name, entry.action, *(values.get(holder, "") for holder in holders)]
                for name, entry in self.rounds.items()
                if (values := entry.figures.get(measure))
            ]
            title = f"{_heading(measure)} after each round, in $"
            yield grid(Table(title, ["Round", "Action", *holders], rows))

    def rows(self) -> Iterator[list[object]]:
        """A header, then a row for each action."""
        columns = [(measure, name) for measure, names in self.holders.items() for name in names]
        headings = ["action", "round", "words", "played_in", "player", "corporation"]
        yield [*headings, *(f"{measure} {name}" for measure, name in columns)]
        for entry in self.entries:
            values = [entry.figures.get(measure, {}).get(name, "") for measure, name in columns]
            player, _, corporation = entry.actor or Decision("")
            told = [entry.action, entry.round, entry.words, entry.played_in, player, corporation]
            yield [*told, *values]

    @own_settings()
    def plot(self) -> "Figure":
        from matplotlib.figure import Figure

        measures = self.holders
        figure = Figure((11, 0.8 + 2.6 * len(measures)), layout="constrained")
        panels = figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
        actions = [entry.action for entry in self.entries]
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
        starts = {entry.played_in: entry.action for entry in reversed(self.entries)}
        marks = _spread(sorted((action, name) for name, action in starts.items()), actions[-1])
        panels[-1].set_xticks(
            [a for a, _ in marks], [name for _, name in marks], rotation=60, size=8
        )
        panels[-1].set_xlabel("Actions, marked where each round begins")
        return figure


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
) -> Iterator[Answer]:
    """An answer for each action, as it is played, or one for the whole game."""
    if plot:
        check_picture_path(plot, force)
    if csv:
        check_output(csv, file, force)
    document = read_document(file)
    recording = open_recording(document)
    if not recording.numbers:
        raise InputError(f"{document.name}: holds no actions, so it has no history; try `show`")
    entries, game = [], recording.game
    with giving_warnings(recording):
        for index, number in enumerate(recording.numbers):
            played_in, actor = game.round, recording.actor(index)
            words = recording.play(index)
            after = game.round, game.figures(), game.snapshot() if each_action else {}
            entries.append(HistoryLine(number, words, played_in, actor, *after))
            if each_action:
                yield entries[-1]
    history = History(entries)
    if csv:
        write_csv(csv, history.rows())
    if plot:
        save_figure(history.plot(), plot)
    if not each_action:
        yield history
